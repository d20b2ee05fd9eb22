/* What is written about a value against what is inferred: annotations and cast patterns. */
#ifndef RX_CHECK_AGREE_H
#define RX_CHECK_AGREE_H
#include "check/members/frame.h"

/* Each is true unless it reports that no value can be both. */

/* `tvm_checks` is false where TVM 0.25 ignores the annotation. */
bool rx_check_annotation(rx_checker *ck, const rx_var *var, rx_span span, const rx_sinfo *written,
                         const rx_expr *value, bool tvm_checks);
/* `result` is the body's StructInfo, erased. */
bool rx_check_return(rx_checker *ck, const rx_frame *frame, const rx_sinfo *result);
/* Before the pattern defines its symbols. */
bool rx_check_cast(rx_checker *ck, rx_span span, const rx_sinfo *pattern, const rx_expr *value);

/* Offers to write `sinfo` in place of what the diagnostic points at. */
void rx_offer_annotation(rx_checker *ck, rx_diag *diag, const rx_sinfo *sinfo, bool in_signature);

#endif
