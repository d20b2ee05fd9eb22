/* How a variable got its StructInfo. */
#ifndef RX_QUERY_EXPLAIN_H
#define RX_QUERY_EXPLAIN_H
#include "query/place.h"
#include "query/query.h"

/* `var` has StructInfo that is not poison. */
void rx_json_explanation(const rx_query *q, const char *key, const rx_var *var);

/* As the user wrote them, cut if they are long. A variable that normalization made is its value. */
const char *rx_written(const rx_query *q, rx_span span);
const char *rx_var_written(const rx_query *q, const rx_var *var);

/* `R.matmul`, `cls.f` */
const char *rx_callee_written(const rx_query *q, const rx_call *call);

#endif
