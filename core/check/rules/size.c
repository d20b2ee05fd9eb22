#include "check/rules/size.h"

enum { LARGEST_STRUCT_INFO = 4 * RX_MAX_GENERATED_FIELDS };

bool rx_check_size(rx_checker *ck, rx_span span, const rx_sinfo *sinfo) {
    bool is_too_large = sinfo->size > LARGEST_STRUCT_INFO && sinfo->size > ck->program->length;
    if (!is_too_large && sinfo->height <= RX_MAX_NESTING) return true;
    /* It has grown again from one that was refused. */
    if (rx_sinfo_has_poison(sinfo)) return false;
    if (!is_too_large) {
        rx_report(ck->cx, RX_E_LIMIT, rx_first_line(ck, span),
                  "this StructInfo is nested more deeply than the limit of %d", RX_MAX_NESTING);
    } else {
        rx_report(ck->cx, RX_E_LIMIT, rx_first_line(ck, span),
                  "this StructInfo has more parts than the limit of %d", LARGEST_STRUCT_INFO);
    }
    return false;
}
