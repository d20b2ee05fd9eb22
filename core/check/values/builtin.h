/* The functions of TVMScript that are not operators: `R.Tensor`, `R.const`, `T.min` and so on. */
#ifndef RX_CHECK_BUILTIN_H
#define RX_CHECK_BUILTIN_H
#include "check/checker.h"

enum { RX_MOST_BUILTIN_PARAMS = 6 };

/* A call, with its arguments evaluated and in the order of the parameters. One that was not given
 * is None. With a variadic parameter, `args[0]` is a tuple. No argument is poison. */
typedef struct {
    rx_checker *ck;
    rx_context *cx;
    const struct rx_builtin *builtin;
    const rx_node *node;
    rx_span span;
    rx_value args[RX_MOST_BUILTIN_PARAMS];
} rx_builtin_call;

typedef enum {
    RX_B_VALUE,
    RX_B_STRUCT_INFO, /* it may be written without a call */
    RX_B_SYNTAX,      /* it is kept as it was written, but for one with an `apply` in a function */
    RX_B_STATEMENT,   /* it has a meaning only in one place, which `params` names */
} rx_builtin_kind;

/* The variants of RX_B_STATEMENT. */
typedef enum {
    RX_NOT_SPECIAL,
    RX_DECORATOR,
    RX_MATCH_CAST,
    RX_MATCH_SHAPE,
    RX_DATAFLOW,
    RX_OUTPUT,
    RX_FUNC_ATTR,
    RX_DECLARE_IMPURE,
    RX_DECLARE_PURE,
    RX_MODULE_ATTRS,
    RX_MODULE_GLOBAL_INFOS,
} rx_special;

typedef struct rx_builtin {
    const char *name;
    rx_builtin_kind kind;
    uint8_t required;
    uint8_t variant;    /* tells entries with one `apply` apart */
    const char *params; /* names between spaces, or "*" */
    rx_value (*apply)(const rx_builtin_call *call);
} rx_builtin;

typedef struct {
    const rx_builtin *entries;
    uint32_t count;
} rx_builtin_family;

extern const rx_builtin_family rx_annotation_builtins, rx_value_builtins, rx_scalar_builtins;

const rx_builtin *rx_find_builtin(const char *name);
uint32_t rx_builtin_count(void);
const rx_builtin *rx_builtin_at(uint32_t index);

/* Evaluates `arguments` and the siblings after it, and binds them to `builtin`'s parameters. False
 * if that fails or one of them is poison. */
bool rx_bind_builtin(rx_checker *ck, const rx_builtin *builtin, const rx_node *node,
                     const rx_node *arguments, rx_builtin_call *call);
rx_value rx_call_builtin(rx_checker *ck, const rx_builtin *builtin, const rx_node *node,
                         const rx_node *arguments);

#endif
