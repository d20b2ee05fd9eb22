/* Private to verify/: the state of a walk. */
#ifndef RX_VERIFY_VERIFIER_H
#define RX_VERIFY_VERIFIER_H
#include "sinfo/env.h"
#include "support/buffer.h"
#include "verify/verify.h"

typedef struct {
    rx_context *cx;
    rx_arena *work;
    rx_violation first;
    rx_map members; /* by name */
    rx_shape_env env;
    rx_map lives; /* each variable that was bound, to whether it is in scope still */
    RX_VEC(const rx_var *) scope;

    const rx_global *global;
    const rx_function *function; /* the innermost */
    const rx_binding *binding;   /* NULL in a signature or a result */
} rx_verifier;

/* Records a violation at the place at hand unless `holds`, which it gives back. */
RX_PRINTF(3) bool rx_ensure(rx_verifier *v, bool holds, const char *format, ...);

/* sinfo.c. Each takes it that the parts of its subject passed. */
void rx_verify_symbols(rx_verifier *v, const rx_sinfo *sinfo);
void rx_verify_leaf_sinfo(rx_verifier *v, const rx_expr *leaf);
void rx_verify_value_sinfo(rx_verifier *v, const rx_expr *value);
void rx_verify_binding_sinfo(rx_verifier *v, const rx_binding *binding);
/* Where only the symbols of its signature are defined. */
void rx_verify_result_sinfo(rx_verifier *v, const rx_function *function);

#endif
