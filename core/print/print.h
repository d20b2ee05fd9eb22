/* IR to text: the canonical form and the other views, with the way back to the source. */
#ifndef RX_PRINT_PRINT_H
#define RX_PRINT_PRINT_H
#include "doc/page.h"
#include "ir/module.h"
#include "syntax/tree.h"

typedef enum { RX_VIEW_CANONICAL, RX_VIEW_COMPACT, RX_VIEW_TREE } rx_view;

/* What to print in place of a program's own names, which are left as they are. */
typedef struct {
    rx_map names; /* what has a name, to another of the program's context */
} rx_renaming;

typedef struct {
    uint32_t width;
    rx_view view;
    bool follows_input; /* each module keeps its own dialect */
    rx_dialect dialect;
    bool reports; /* `no-spelling` and `limit-exceeded` go to the context's diagnostics */
    bool omits_comments;
    bool indents_lone_members; /* as those of a class are, to be read against one */
    bool records_links, records_groups;
    rx_renaming renaming;
} rx_print_options;

typedef enum {
    RX_LINK_MODULE,
    RX_LINK_FUNCTION,
    RX_LINK_BINDING,
    RX_LINK_EXPRESSION,
    RX_LINK_SYMBOL,
} rx_link_kind;

/* What a stretch of the output stands for. */
typedef struct {
    rx_span source;
    rx_span name;        /* of a binding, which tells apart those of one statement */
    const void *subject; /* the variable of a binding, or the global of a member; else NULL */
    uint8_t kind;        /* rx_link_kind */
    bool is_generated;   /* a binding that normalization made */
} rx_link;

typedef struct {
    rx_page page;         /* it is empty if it overflowed */
    const rx_link *links; /* by the tag of a mark of the page */
} rx_printed;

/* The result and all working memory are in `arena`, which is not one of the context's. */
rx_printed rx_print(rx_context *cx, rx_arena *arena, const rx_program *program,
                    const rx_print_options *options);

/* On one line, with the source's names, and cut with "..." if it is long. `arena`
 * is not the scratch arena. */
const char *rx_value_text(rx_context *cx, rx_arena *arena, const rx_program *program,
                          const rx_attr *value);

#endif
