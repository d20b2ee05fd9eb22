/* What the parts of the printer share. A statement is built in `doc` and rendered at once. */
#ifndef RX_PRINT_PRINTER_H
#define RX_PRINT_PRINTER_H
#include "doc/literal.h"
#include "ir/uses.h"
#include "ir/visit.h"
#include "print/names.h"
#include "print/print.h"
#include "sinfo/spell.h"
#include "syntax/comments.h"

/* A symbolic variable as one top-level function prints it. */
typedef struct {
    const rx_name *name;
    const rx_symbol *symbol;
    enum {
        RX_SYMBOL_DECLARED, /* `n = T.int64()` opens the body, and a signature quotes it */
        RX_SYMBOL_TYPE_VAR, /* `n = TypeVar("n")` stands above the module */
        RX_SYMBOL_VARIABLE, /* it is the Relax variable `n: T.int64` */
    } form;
} rx_printed_symbol;

typedef enum { RX_IN_MODULE, RX_IN_HEADER, RX_IN_ATTRS, RX_IN_BODY } rx_printer_place;

typedef struct {
    rx_speller speller; /* first, so that its callbacks can reach the printer */
    rx_context *cx;
    rx_arena *arena;
    const rx_program *program;
    rx_print_options options;
    rx_doc doc;
    rx_page page;
    uint64_t visited; /* nodes of parameters' StructInfo */
    uint32_t level;   /* of indentation */
    RX_VEC(rx_link) links;
    rx_comment_cursor comments; /* of the kernel or Python member at hand */
    rx_names names;

    /* Of the module. */
    const rx_module *module;
    const rx_name *module_name;
    rx_map folded;        /* variables, in the Compact view */
    rx_uses uses;         /* counted when first needed */
    rx_map annotations;   /* StructInfo that was spelled before */
    rx_map moved_scalars; /* by kernel */
    RX_VEC(const rx_name *) type_vars;
    rx_map omitted;           /* a computed tensor that was left out, to its number from 1 */
    int64_t first_free_index; /* in the metadata */
    bool uses_relax;

    /* Of the top-level function. */
    rx_map var_names; /* of the variables that cannot keep their own */
    rx_map symbols;
    RX_VEC(rx_printed_symbol *) declarations;
    uint32_t naming; /* changes whenever a symbol's name may */
    rx_printer_place place;
    bool uses_cls;
} rx_printer;

static inline rx_dialect rx_dialect_of(const rx_printer *p) { return p->speller.dialect; }

/* The name to start from for `owner`, a variable, a symbol or a module that is called `own`. */
static inline const rx_name *rx_wished_name(const rx_printer *p, const void *owner,
                                            const rx_name *own) {
    const rx_map *names = &p->options.renaming.names;
    const rx_name *other = names->count ? rx_map_get(names, owner) : NULL;
    return other ? other : own;
}

static inline void rx_print_name(rx_printer *p, const rx_name *name) { rx_doc_name(&p->doc, name); }

static inline void rx_print_string(rx_printer *p, const rx_name *string) {
    rx_doc_quoted(&p->doc, string->text, string->length);
}

/* lines.c: lines on the page, and their links to the source. */
void rx_line_plain(rx_printer *p); /* takes no comment */
void rx_line_blank(rx_printer *p); /* unless there is one already */
void rx_link_open(rx_printer *p, rx_link_kind kind, rx_span source, bool is_generated);
void rx_link_open_binding(rx_printer *p, const rx_binding *binding);
void rx_link_close(rx_printer *p);
/* Call it after the value of an assignment, which began at `start`. */
void rx_end_assigned_value(rx_printer *p, rx_doc_position start);
/* The source as it stands, for what could not be read. */
void rx_print_source(rx_printer *p, rx_span span);
void rx_no_spelling(rx_printer *p, rx_span span, const char *reason);

/* comments.c: those of a node, which may be NULL. */
void rx_print_above(rx_printer *p, const rx_node_comments *comments);
void rx_end_line(rx_printer *p, const rx_node_comments *comments);
void rx_print_below(rx_printer *p, const rx_node_comments *comments);
/* All of them on lines of their own, where the statement has no line. */
void rx_print_comments_alone(rx_printer *p, const rx_node_comments *comments);
/* TVM's form has no docstrings, so the lines of one become comments. */
void rx_print_docstring(rx_printer *p, rx_span span);
/* Prints `pass` if the page has not grown past `start`. */
void rx_fill_empty_block(rx_printer *p, size_t start);

/* The declarations that open a function. It lives in the scratch arena. */
typedef struct {
    const rx_function *function;
    rx_map unclaimed; /* a name to the comments of its declaration */
} rx_prelude;
rx_prelude rx_begin_prelude(rx_printer *p, const rx_function *function);
/* The line `name = value`, with its comments. */
void rx_write_declaration(rx_printer *p, rx_prelude *prelude, rx_buffer *out, const rx_name *name,
                          const char *value);
/* The comments of declarations that the function turned out not to need. */
void rx_write_unclaimed_comments(rx_printer *p, rx_prelude *prelude, rx_buffer *out);

/* Comments that are taken by position. This prints those that start before `offset`, each on a
 * line. */
void rx_comments_before(rx_printer *p, uint32_t offset);
/* Around a statement that ends at `end`, or just before closing brackets and a header's colon.
 * Comments before that end go above it, and one that follows on its line stays there. With 0 for
 * `end`, it takes none. */
void rx_line_begin(rx_printer *p, uint32_t end);
void rx_line_end(rx_printer *p, uint32_t end);
/* Ends a block whose text began at `start`: prints `pass` if it is empty, then the comments after
 * it that are indented deeper than its header, and goes up a level. */
void rx_block_close(rx_printer *p, uint32_t header, uint32_t end, size_t start);

/* variables.c: the names of variables and symbols, and the StructInfo that mentions them. */
void rx_variables_install(rx_printer *p);
void rx_variables_reset(rx_printer *p); /* for the next top-level function */
void rx_define_var(rx_printer *p, const rx_var *var);
/* The same for a parameter or a match_cast, whose StructInfo may define symbols. */
void rx_define_pattern(rx_printer *p, const rx_var *var);
/* Names a top-level function's parameters and their symbols. */
void rx_define_signature(rx_printer *p, const rx_function *function);
/* Keeps the names that will be TypeVars from symbols that a body declares. */
void rx_reserve_type_vars(rx_printer *p, const rx_function *function);
/* Whether its declaration is to say `is_size_var=True`. A release without that gets a remark. */
bool rx_keeps_size_var(rx_printer *p, const rx_symbol *symbol);
/* The parameters of a lambda keep their names, unless one would hide a symbol that it uses. */
void rx_name_indices(rx_printer *p, const rx_index_map *map);
void rx_print_var(rx_printer *p, const rx_var *var);
void rx_print_sinfo(rx_printer *p, const rx_sinfo *sinfo);

/* expr.c */
typedef enum {
    RX_AS_OPERAND,   /* inside brackets, where later dialects take a bare number as a PrimValue */
    RX_AS_ARGUMENT,  /* the same, and `True` stays a bool */
    RX_AS_RESULT,    /* the same as an operand, but outside brackets */
    RX_AS_ANNOTATED, /* outside brackets, after a Prim annotation */
    RX_AS_EXPLICIT,  /* wherever a bare number would mean something else */
    RX_AS_RELAX,     /* the same, and a Python tuple would too: `R.tuple(a, b)` */
} rx_expr_place;
void rx_print_expr(rx_printer *p, const rx_expr *expr, rx_expr_place place);
/* Prints an optional `: annotation`, then ` = ` and the call, which is spelled only once. */
void rx_print_assigned_call(rx_printer *p, const rx_expr *call, const rx_sinfo *annotation);
void rx_print_annotation(rx_printer *p, const rx_sinfo *sinfo_or_null);

/* attr.c */
void rx_print_value(rx_printer *p, const rx_attr *value);
/* `callee({...})` on a line, unless the dict is empty. */
void rx_print_attrs(rx_printer *p, const char *callee, const rx_attr *attrs,
                    const rx_node_comments *comments);

/* function.c, module.c, tree.c */
void rx_print_function(rx_printer *p, const rx_global *global);
void rx_print_module(rx_printer *p);
void rx_print_tree(rx_printer *p);

/* python.c. The first leaves the last line of the code open. */
void rx_print_python(rx_printer *p, const rx_python *code);
void rx_print_python_member(rx_printer *p, const rx_global *global);
/* The lines above a module that stand in for definitions which are no part of it. */
void rx_print_outer_names(rx_printer *p);

/* constant.c. A float takes the fewest digits that tell it apart in `dtype`. */
void rx_print_float(rx_printer *p, double value, rx_dtype dtype);
void rx_print_constant(rx_printer *p, const rx_expr *expr);

/* compact.c */
/* How often the module reads a variable or a member. */
uint32_t rx_printed_uses(rx_printer *p, const void *var_or_global);
void rx_plan_compact(rx_printer *p);
bool rx_is_inferable(const rx_binding *binding);
/* Whether its value is printed at its one use, in place of its name. */
static inline bool rx_is_folded(const rx_printer *p, const rx_var *var) {
    return p->folded.count && rx_map_get(&p->folded, var);
}

#endif
