/* Relax expressions and functions, in normal form, each with its StructInfo and its source span. */
#ifndef RX_IR_EXPR_H
#define RX_IR_EXPR_H
#include "ir/attr.h"
#include "ir/comments.h"
#include "ir/tensor.h"

typedef struct rx_op rx_op;
typedef struct rx_global rx_global;
typedef struct rx_binding rx_binding;
typedef struct rx_block rx_block;
typedef struct rx_function rx_function;

struct rx_var {
    const rx_name *name; /* `lv3` or `gv` if normalization made it; names may repeat */
    const rx_sinfo *sinfo;
    rx_span span;        /* its name where it is bound, or the sub-expression that it stands for */
    rx_binding *binding; /* NULL for a parameter */
    /* From TVM 0.26 a scalar variable may itself be a dimension; this is that dimension, of the
     * same name. A parameter's StructInfo then has it as its value. */
    rx_symbol *symbol;
    rx_symbol *potential_symbol; /* what `symbol` becomes if the text uses it so; else NULL */
    const rx_var *origin;        /* the variable that a rewriter copied it from, or NULL */
    bool is_dataflow;
    bool is_generated;      /* normalization made it */
    bool is_assumed_output; /* an error said that `R.output` lacks it */
};

/* Checking goes on as if the error had been fixed, but the printer must not hide it. */
static inline void rx_assume_output(rx_var *var) {
    var->is_assumed_output |= var->is_dataflow;
    var->is_dataflow = false;
}

struct rx_binding {
    rx_binding *next; /* in its block */
    rx_block *block;  /* NULL until it is placed */
    rx_var *var;
    rx_expr *value;
    bool is_match_cast;   /* the pattern is the variable's StructInfo */
    bool is_as_annotated; /* inference did not overrule the annotation */
    rx_span statement;    /* several bindings may come from one */
    rx_span annotation;   /* empty if none was written */
    const rx_node_comments *comments;
};

/* Neighbouring blocks differ in kind. The outputs of a dataflow block are those of its variables
 * that are not dataflow. */
struct rx_block {
    rx_block *next;
    rx_binding *first; /* never NULL */
    bool is_dataflow;
    rx_span span;
    rx_span output; /* the `R.output(...)` statement; empty if there is none */
    const rx_node_comments *comments, *output_comments;
};

/* A SeqExpr: a function's body or a branch. */
typedef struct {
    rx_block *first;
    rx_expr *result; /* a leaf; poison if it is missing */
    rx_span span;
    rx_span result_statement;
    const rx_node_comments *comments; /* of that statement */
} rx_body;

struct rx_function {
    const rx_name *name;
    rx_span span, name_span;
    rx_span header;    /* from the first decorator to the end of the signature */
    rx_span docstring; /* empty without one */
    rx_var **params;
    uint32_t param_count;
    uint32_t binding_count; /* as the builder placed them, in branches too */
    const rx_sinfo *result;
    bool is_pure, is_private, is_local;
    rx_attr
        attrs; /* a dict, without an implied `global_symbol`; its span is the first R.func_attr */
    rx_body body;
    const rx_node_comments *comments, *attr_comments;
    RX_VEC(rx_declaration_comments) declaration_comments;
};

typedef enum {
    RX_X_POISON, /* `.call.operands` keeps what could be read, for hovers and the graph */
    RX_X_VAR,
    RX_X_GLOBAL,
    RX_X_CONSTANT,
    RX_X_SHAPE, /* its dimensions are its StructInfo's */
    RX_X_PRIM,  /* its value is its StructInfo's */
    RX_X_STRING,
    RX_X_DTYPE,
    RX_X_EXTERN,
    RX_X_TUPLE,
    RX_X_FIELD, /* the kinds from here on are not leaves */
    RX_X_CALL,
    RX_X_IF,
    RX_X_FUNCTION,
} rx_expr_kind;

typedef struct {
    /* `metadata["relax.expr.Constant"][index]`, or -1 if it was written out or computed. */
    int64_t index;
    const rx_name *table;    /* the key in `metadata` */
    const rx_tensor *tensor; /* NULL if its contents were omitted: there is no metadata section */
    bool is_computed;        /* by a pass, so it may be too large to print */
} rx_constant;

typedef struct {
    const rx_op *op;    /* NULL in a call of a function */
    rx_expr *callee;    /* a leaf; NULL in a call of an operator */
    rx_expr **operands; /* leaves, as in TVM's Call::args */
    uint32_t operand_count;
    uint16_t attr_count, sinfo_arg_count;
    const rx_named_attr *attrs; /* in the order of the operator's entry, defaults filled in */
    const rx_sinfo *const *sinfo_args;
} rx_call;

struct rx_expr {
    rx_expr_kind kind;
    rx_span span;
    const rx_sinfo *sinfo; /* as inferred; a variable's annotation may say otherwise */
    union {
        rx_var *var;
        const rx_global *global;
        const rx_constant *constant;
        const rx_name *string; /* RX_X_STRING, RX_X_EXTERN */
        rx_dtype dtype;
        struct {
            rx_expr **fields; /* leaves */
            uint32_t count;
        } tuple;
        struct {
            rx_expr *tuple; /* a leaf */
            uint32_t index;
        } field;
        rx_call call;
        struct {
            rx_expr *condition; /* a leaf */
            rx_body *then, *otherwise;
        } branch;
        rx_function *function;
    };
};

static inline bool rx_expr_is_leaf(const rx_expr *expr) { return expr->kind < RX_X_FIELD; }

#endif
