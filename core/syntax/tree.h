/* The Python that TVMScript uses, as a tree. It knows nothing of Relax. */
#ifndef RX_SYNTAX_TREE_H
#define RX_SYNTAX_TREE_H
#include "support/comment.h"
#include "support/name.h"
#include "support/span.h"

/* Each comment lists the node's children in order. A child marked `?` is RX_N_ABSENT when it was
 * not written, and `*` means any number. Parentheses leave no node: a tuple's span includes its
 * own, and a node's span includes those around its children. */
typedef enum {
    RX_N_ERROR, /* already reported. As a statement: NAME* that it probably meant to bind */
    RX_N_ABSENT,

    RX_N_NAME,   /* .name */
    RX_N_INT,    /* .integer, at least 0; with RX_F_HUGE, a uint64 that saturates */
    RX_N_FLOAT,  /* .real, at least 0 */
    RX_N_STRING, /* .name is the decoded text; neighbours are joined */
    RX_N_OPAQUE, /* an f-string, bytes or an imaginary number: .name is its source text */
    RX_N_TRUE,
    RX_N_FALSE,
    RX_N_NONE,
    RX_N_ELLIPSIS,
    RX_N_ATTRIBUTE,     /* value; .name */
    RX_N_CALL,          /* callee, argument* */
    RX_N_KEYWORD,       /* value; .name. An argument `name=value` */
    RX_N_STARRED,       /* value; .op is RX_OP_MUL for `*` and RX_OP_POW for `**` */
    RX_N_SUBSCRIPT,     /* value, index */
    RX_N_SLICE,         /* lower?, upper?, step? */
    RX_N_TUPLE,         /* item* */
    RX_N_LIST,          /* item* */
    RX_N_SET,           /* item* */
    RX_N_DICT,          /* (PAIR or STARRED)* */
    RX_N_PAIR,          /* key, value */
    RX_N_UNARY,         /* operand; .op */
    RX_N_BINARY,        /* left, right; .op. Comparisons, `and` and `or` too */
    RX_N_CONDITIONAL,   /* then, condition, otherwise */
    RX_N_LAMBDA,        /* PARAMS, body */
    RX_N_COMPREHENSION, /* element, CLAUSE*; .op is its bracket: '(', '[' or '{' */
    RX_N_CLAUSE, /* target?, iterable or condition: `for t in e`, or `if e` without a target */

    /* An annotation such as `R.Tensor(...)` in an `@R.function`; .name is its text. It is parsed
     * only where that text first stands, so read it through rx_repeated_tree. */
    RX_N_REPEATED,

    RX_N_BLOCK,      /* statement*; an expression is a statement as it is */
    RX_N_ASSIGN,     /* target, target*, value */
    RX_N_ANNOTATED,  /* target, annotation, value? */
    RX_N_AUGMENTED,  /* target, value; .op */
    RX_N_RETURN,     /* value? */
    RX_N_ASSERT,     /* condition, message? */
    RX_N_SIMPLE,     /* operand*; .name is pass, break, continue, del, raise, global or nonlocal */
    RX_N_IF,         /* condition, BLOCK, (BLOCK, or IF for an `elif`)? */
    RX_N_FOR,        /* target, iterable, BLOCK */
    RX_N_WHILE,      /* condition, BLOCK */
    RX_N_WITH,       /* BLOCK, WITH_ITEM* */
    RX_N_WITH_ITEM,  /* value, target? */
    RX_N_DEF,        /* DECORATORS, NAME, PARAMS? (`def f[n]`), PARAMS, result?, BLOCK */
    RX_N_CLASS,      /* DECORATORS, NAME, LIST? of bases, BLOCK */
    RX_N_DECORATORS, /* expression* */
    RX_N_PARAMS,     /* PARAM* */
    RX_N_PARAM,      /* annotation?, default?; .name, NULL for a bare `*`; .op as for STARRED */
    RX_N_IMPORT,     /* ALIAS*; .name is the dotted module after `from`, or NULL */
    RX_N_ALIAS,      /* NAME? after `as`; .name is the dotted name, or `*` */
} rx_node_kind;

typedef enum {
    RX_OP_NONE,
    RX_OP_ADD,
    RX_OP_SUB,
    RX_OP_MUL,
    RX_OP_DIV,
    RX_OP_FLOORDIV,
    RX_OP_MOD,
    RX_OP_POW,
    RX_OP_MATMUL,
    RX_OP_SHIFT_LEFT,
    RX_OP_SHIFT_RIGHT,
    RX_OP_BIT_AND,
    RX_OP_BIT_OR,
    RX_OP_BIT_XOR,
    RX_OP_LT,
    RX_OP_LE,
    RX_OP_GT,
    RX_OP_GE,
    RX_OP_EQ,
    RX_OP_NE,
    RX_OP_IN,
    RX_OP_NOT_IN,
    RX_OP_IS,
    RX_OP_IS_NOT,
    RX_OP_AND,
    RX_OP_OR,
    RX_OP_NOT,
    RX_OP_NEGATE,
    RX_OP_PLUS,
    RX_OP_INVERT,
} rx_operator;

enum {
    RX_F_PARENTHESIZED = 1,
    RX_F_HUGE = 2,
    /* The statement, or the header of this compound one, had a syntax error and is a best guess. */
    RX_F_RECOVERED = 4,
    /* The comparison continues its left operand: `a < b < c`. */
    RX_F_CHAINED = 8,
    /* The block lost statements to a syntax error or a cut, so nothing may be called missing. The
       statement that lost them has the flag too. */
    RX_F_INCOMPLETE = 16,
    /* A method of ordinary Python, which was passed over: it has only decorators and a name. */
    RX_F_VERBATIM = 32,
};

typedef struct rx_node {
    uint8_t kind; /* rx_node_kind */
    uint8_t op;   /* rx_operator */
    uint16_t flags : 6;
    uint16_t height : 10; /* 0 without children; at most RX_MAX_HEIGHT */
    rx_span span;
    struct rx_node *next; /* sibling */
    union {
        struct {
            struct rx_node *first; /* read it through rx_first unless the kind is known */
            const rx_name *name;
        };
        int64_t integer;
        double real;
    };
} rx_node;

static inline rx_node *rx_first(const rx_node *node) {
    return node->kind == RX_N_INT || node->kind == RX_N_FLOAT ? NULL : node->first;
}

static inline rx_node *rx_child(const rx_node *node, unsigned index) {
    rx_node *child = node->first;
    for (; index; index--) child = child->next;
    return child;
}

/* NULL for a child that was not written. */
static inline rx_node *rx_optional_child(const rx_node *node, unsigned index) {
    rx_node *child = rx_child(node, index);
    return child->kind == RX_N_ABSENT ? NULL : child;
}

/* Where the `.name` of an ATTRIBUTE, a KEYWORD or a plain PARAM is written. */
static inline rx_span rx_name_span(const rx_node *node) {
    rx_span span = node->span;
    uint32_t length = node->name->length;
    return node->kind == RX_N_ATTRIBUTE ? (rx_span){span.end - length, span.end}
                                        : (rx_span){span.start, span.start + length};
}

/* What a decorator or an annotation names, whether it is called or not. */
static inline const rx_node *rx_head_of(const rx_node *node) {
    return node->kind == RX_N_CALL ? node->first : node;
}

/* The first part of a target that unpacks, or of a broken statement's names; else NULL. */
static inline const rx_node *rx_first_target(const rx_node *target) {
    bool has_parts = target->kind == RX_N_TUPLE || target->kind == RX_N_LIST ||
                     target->kind == RX_N_STARRED || target->kind == RX_N_ERROR;
    return has_parts ? target->first : NULL;
}

static inline uint32_t rx_sibling_count(const rx_node *node) {
    uint32_t count = 0;
    for (; node; node = node->next) count++;
    return count;
}

enum {
    RX_DEF_DECORATORS,
    RX_DEF_NAME,
    RX_DEF_TYPE_PARAMS,
    RX_DEF_PARAMS,
    RX_DEF_RESULT,
    RX_DEF_BODY
};
enum { RX_CLASS_DECORATORS, RX_CLASS_NAME, RX_CLASS_BASES, RX_CLASS_BODY };

#endif
