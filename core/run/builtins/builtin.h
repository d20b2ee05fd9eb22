/* What the interpreter knows by itself: the operators that have no kernel, and the packed functions
 * of TVM's runtime that lowered programs call. Each is a row in a table. */
#ifndef RX_RUN_BUILTINS_BUILTIN_H
#define RX_RUN_BUILTINS_BUILTIN_H
#include "run/fault.h"

typedef struct rx_run_builtin rx_run_builtin;

typedef struct {
    const rx_run_builtin *builtin;
    const rx_call *call;       /* of the operator; NULL for a packed function */
    rx_run_value *const *args; /* at least as many as it takes, and of those kinds */
    uint32_t count;
    const rx_sinfo *result; /* of the operator's call */
} rx_invocation;

enum { RX_MAX_CHECKED_ARGUMENTS = 4 };

struct rx_run_builtin {
    const char *name;
    rx_run_value *(*run)(rx_run *run, const rx_invocation *in); /* as in run/interpret.h */
    uint8_t takes;
    uint8_t kinds[RX_MAX_CHECKED_ARGUMENTS]; /* rx_run_kind */
};

#define RX_RUN_BUILTIN(name, run, ...)                                                             \
    {                                                                                              \
        name, run, sizeof((uint8_t[]){__VA_ARGS__}), { __VA_ARGS__ }                               \
    }

/* Each ends at a row without a name. */
extern const rx_run_builtin rx_call_builtins[], rx_effect_builtins[], rx_memory_builtins[],
    rx_shape_builtins[], rx_vm_builtins[];

/* NULL for an operator that runs through its definition. */
const rx_run_builtin *rx_builtin_for(rx_run *run, const rx_op *op);
rx_run_value *rx_invoke_builtin(rx_run *run, const rx_run_builtin *builtin, const rx_expr *call);
rx_run_value *rx_call_packed(rx_run *run, const rx_name *name, rx_run_values arguments);

/* The argument at `index`; NULL after a fault. A SCALAR must be an integer. */
rx_run_value *rx_builtin_argument(rx_run *run, const rx_invocation *in, uint32_t index,
                                  rx_run_kind kind);

static inline rx_run_values rx_arguments_from(const rx_invocation *in, uint32_t first) {
    return (rx_run_values){in->args + first, in->count - first};
}

static inline rx_run_values rx_fields_of(const rx_run_value *tuple) {
    return (rx_run_values){tuple->fields, tuple->count};
}

rx_run_value *rx_field_of(rx_run *run, rx_run_value *tuple, int64_t index);

#endif
