/* Python expressions to values, without running anything. A fault is reported and gives poison. */
#ifndef RX_CHECK_EVALUATE_H
#define RX_CHECK_EVALUATE_H
#include "check/names/scope.h"
#include "ops/ops.h"

/* What a name in a shape may do. */
typedef enum {
    RX_IN_STATEMENT,
    RX_IN_PATTERN,    /* of a match_cast */
    RX_IN_PARAMETERS, /* quoted names declare symbols */
    RX_IN_RESULT,     /* quoted names use them */
    RX_IN_DEFINITION, /* above the module */
} rx_name_context;

typedef struct rx_evaluator {
    rx_name_context place;
    bool in_sequence; /* directly inside a tuple or list, where a name may be a dimension */

    bool needs_its_use; /* this definition has a meaning only where it is used */
    rx_arena *values;   /* for the items of sequences */
    uint32_t depth;     /* of aliases that are being expanded */
    uint32_t unquoted;  /* counts the quoted dimensions that were read */
    uint64_t budget;    /* nodes that aliases may still expand to */
    rx_span overspent;  /* the last statement that was refused for passing the budget */
    rx_map annotations; /* of repeated.c */
    /* A symbol to the rx_spelling that made it, if only some releases read that. */
    rx_map symbol_spellings;
    struct rx_metadata *metadata;
} rx_evaluator;

/* evaluate.c */
rx_value rx_evaluate(rx_checker *ck, const rx_node *node);
/* As rx_value_to_expr, but in a text of 2022 a tuple of dimensions is a shape. */
rx_expr *rx_to_expr(rx_checker *ck, const rx_value *value);
rx_expr *rx_evaluate_expr(rx_checker *ck, const rx_node *node);
/* The items of a Python sequence or the fields of a Relax tuple. False if `value` has none. */
bool rx_spread(rx_checker *ck, const rx_value *value, rx_value *sequence);
/* Sorts pairs of keys and values, keeping the last of equal keys. */
rx_value rx_make_dict(rx_checker *ck, rx_span span, const rx_value *items, uint32_t count);
/* Takes from the budget for expanding aliases. False, with an error, when that is spent. */
bool rx_spend(rx_checker *ck, rx_span span, uint64_t cost);

/* names/name.c */
rx_value rx_evaluate_name(rx_checker *ck, const rx_node *node);
/* The same where a function is expected, which a lone function may name without having it. */
rx_value rx_evaluate_callee_name(rx_checker *ck, const rx_node *node);
rx_value rx_use_var(rx_checker *ck, rx_var *var, rx_span span);
/* The symbol as a dimension, or the size that the user gave it. */
const rx_dim *rx_symbol_value(rx_checker *ck, rx_symbol *symbol);
rx_value rx_use_symbol(rx_checker *ck, rx_symbol *symbol, rx_span span);
rx_value rx_use_global(rx_checker *ck, const rx_name *name, rx_span name_span, rx_span span);
/* A bare name for a member of the module, or for a lone function above it. */
bool rx_names_function(rx_checker *ck, const rx_name *name);
rx_value rx_use_function(rx_checker *ck, const rx_node *name);
bool rx_names_module(rx_checker *ck, const rx_node *node);

/* names/unbound.c */
rx_value rx_evaluate_unbound(rx_checker *ck, const rx_node *node);

/* names/alias.c */
rx_value rx_expand_alias(rx_checker *ck, const rx_node *node, rx_meaning meaning);
rx_value rx_reject_runtime(rx_checker *ck, const rx_node *node, rx_meaning meaning);
/* The nodes of a value, up to UINT32_MAX, which also stands for one that is nested too deeply. */
uint32_t rx_measure(const rx_value *value);
/* Gives a name a value that makes no binding. */
void rx_bind_alias(rx_checker *ck, const rx_node *name, const rx_value *value);

/* access.c */
rx_value rx_evaluate_attribute(rx_checker *ck, const rx_node *node);
rx_value rx_evaluate_subscript(rx_checker *ck, const rx_node *node);
rx_value rx_index_tuple(rx_checker *ck, rx_span span, rx_expr *tuple, const rx_value *index);

/* arithmetic.c */
rx_value rx_evaluate_unary(rx_checker *ck, const rx_node *node);
rx_value rx_evaluate_binary(rx_checker *ck, const rx_node *node);
rx_value rx_evaluate_conditional(rx_checker *ck, const rx_node *node);

/* call.c */
rx_value rx_evaluate_call(rx_checker *ck, const rx_node *node);
/* Appends `first` and its siblings, in the scratch arena. False if their number is unknown. */
bool rx_evaluate_arguments(rx_checker *ck, const rx_node *first, rx_arguments *arguments);
/* A call of an operator that is written as sugar. */
rx_value rx_call_sugar(rx_checker *ck, const char *name, rx_span span, const rx_value *a,
                       const rx_value *b_or_null);

/* scalar.c */
/* A Python number or a scalar expression as an rx_dim; a number takes its dtype from `other` where
 * it can. NULL, with an error, for anything else. */
const rx_dim *rx_to_scalar(rx_checker *ck, const rx_value *value, const rx_value *other_or_null);
rx_value rx_combine_scalars(rx_checker *ck, rx_span span, rx_dim_kind kind, const rx_value *a,
                            const rx_value *b);
rx_value rx_choose_scalar(rx_checker *ck, rx_span span, rx_dim_kind kind, const rx_value *parts);
rx_value rx_cast_scalar(rx_checker *ck, rx_span span, rx_dtype dtype, const rx_value *value);
rx_value rx_negate_scalar(rx_checker *ck, rx_span span, const rx_value *value);
rx_value rx_call_intrinsic(rx_checker *ck, rx_span span, const char *name, const rx_value *a,
                           const rx_value *b_or_null);
/* `T.int64()`, `T.int64(3)`, `T.float32(n)` */
rx_value rx_call_dtype(rx_checker *ck, rx_dtype dtype, const rx_node *call);
/* Whether the value is a symbol that its own expression has just made, as `T.int64()` does. */
bool rx_is_new_symbol(const rx_value *value);

/* repeated.c */
rx_value rx_evaluate_repeated(rx_checker *ck, const rx_node *node);

/* annotation.c */
/* Poison after an error; never NULL. */
const rx_sinfo *rx_to_sinfo(rx_checker *ck, const rx_value *value);
const rx_sinfo *rx_evaluate_sinfo(rx_checker *ck, const rx_node *node);

#endif
