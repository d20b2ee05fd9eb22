/* The Python around the programs. It is not parsed, since it may be anything, prose included: each
 * statement is only searched for what it could do to a name. */
#ifndef RX_PASTE_PYTHON_H
#define RX_PASTE_PYTHON_H
#include "paste/region.h"

typedef enum {
    RX_USE_READ,      /* by a definition */
    RX_USE_EXPOSE,    /* by code that is not followed, which may change a list or a dict in it */
    RX_USE_DEFINE,    /* `name = value` */
    RX_USE_IMPORT,    /* as a statement of its own */
    RX_USE_REBIND,    /* in any other way */
    RX_USE_PARAMETER, /* of the function that the statement opens */
    RX_USE_SHARE,     /* `global` or `nonlocal` */
} rx_use_kind;

typedef struct {
    rx_use_kind kind;
    const rx_name *name;
    rx_span span;
} rx_outer_use;

typedef enum {
    RX_OPENS_NOTHING,
    RX_OPENS_BRANCH,
    RX_OPENS_LOOP,
    RX_OPENS_FUNCTION,
    RX_OPENS_CLASS,
    RX_OPENS_ASIDE, /* a part of a notebook that was not run */
} rx_suite_kind;

typedef struct {
    rx_suite_kind opens;
    bool defines, imports;
    bool is_dynamic;  /* it may assign any name, as `exec` and `import *` do */
    bool is_deferred; /* a part of it runs later, as a lambda does */
    RX_VEC(rx_outer_use) uses;
} rx_python_effects;

/* effects.c. `code` is one logical line, which starts in `first`. Prose has no effects. */
rx_python_effects rx_find_effects(rx_context *cx, const rx_line_layout *layout,
                                  const rx_paste_line *first, rx_span code);

typedef struct rx_suite {
    rx_suite_kind kind; /* RX_OPENS_NOTHING for the whole text */
    int32_t indent;
    uint32_t depth;
    struct rx_suite *parent;
    struct rx_suite *scope; /* itself, unless it is a branch or a loop */
    uint32_t first_program; /* its position, or 0 */
    /* Of a scope: each name that it binds to its last rx_outer_binding, and all of those. */
    rx_map last_bindings;
    RX_VEC(struct rx_outer_binding *) bindings;
} rx_suite;

typedef struct rx_outer_binding {
    const rx_name *name;
    rx_span span;
    uint32_t position;
} rx_outer_binding;

/* A statement, a program, or the end of a suite. Its position counts from 1. */
typedef struct {
    rx_region region;
    rx_python_effects effects;
    rx_suite *suite; /* that it stands in */
    rx_suite *opened, *closed;
} rx_outer_statement;

/* Set `cx`, and zero the rest. */
typedef struct {
    rx_context *cx;
    RX_VEC(rx_outer_statement) statements;
    rx_suite top, *suite;
    uint32_t last_program;
    rx_map last_mentions, shared;    /* a name to an rx_outer_binding */
    rx_outer_binding last_dynamic;   /* at the top level */
    rx_outer_binding dynamic_inside; /* a function, which may be called at any time */
} rx_surroundings;

/* surroundings.c. Adds the statements from `start` to the program, and then the program. */
void rx_add_program(rx_surroundings *around, uint32_t start, const rx_region *program);
/* Adds the statements after the last program. */
void rx_add_ending(rx_surroundings *around, uint32_t start);

typedef RX_VEC(rx_region) rx_regions;

/* visibility.c: the programs, and between them what gives or takes away the values of names. */
rx_regions rx_list_pieces(rx_surroundings *around);

#endif
