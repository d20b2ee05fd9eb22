/* How a variable got its StructInfo. */
#ifndef RX_QUERY_EXPLAIN_H
#define RX_QUERY_EXPLAIN_H
#include "query/place.h"
#include "query/query.h"

/* The variable that a cursor asks about: the one it names, or else that of its binding. */
const rx_var *rx_var_asked(const rx_reference *reference, const rx_place *place);

/* `var` has StructInfo that is not poison. */
void rx_json_explanation(const rx_query *q, const char *key, const rx_var *var);

/* As the user wrote them, cut if they are long. A variable that normalization made is its value. */
const char *rx_written(const rx_query *q, rx_span span);
const char *rx_var_written(const rx_query *q, const rx_var *var);

/* `R.matmul`, `cls.f` */
const char *rx_callee_written(const rx_query *q, const rx_call *call);

#endif
