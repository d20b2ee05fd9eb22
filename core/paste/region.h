/* The pieces of a paste as they are found, with their margins and indentation still on. */
#ifndef RX_PASTE_REGION_H
#define RX_PASTE_REGION_H
#include "paste/decorator.h"
#include "paste/lines.h"
#include "paste/paste.h"

typedef struct {
    rx_piece_kind kind;
    const rx_line_layout *layout;
    rx_span span;        /* from the first character of code */
    uint32_t header;     /* decorators and comments before this offset lose all their indentation */
    int32_t indent;      /* what the other lines lose */
    bool is_plain;       /* it has no margin, tab or indentation to take away */
    const rx_name *name; /* as in rx_piece */
    const char *cause;
} rx_region;

typedef struct {
    rx_line_layout layout;
    rx_region region;
    bool is_kernel; /* its first decorator is a kernel's */
    bool has_return;
    uint32_t misfits; /* lines whose indentation makes no sense in this layout */
} rx_found_program;

/* The search for programs. Set `text`, `length` and `cx`, and zero the rest. */
typedef struct {
    const char *text;
    uint32_t length;
    rx_context *cx;
    rx_map aliases;     /* the names that imports gave to TVMScript's namespaces and decorators */
    bool in_tvm_import; /* the last `import` was of TVM */
    uint32_t at, floor; /* the next line to look at, and the first that no program has taken */
    char triple;        /* of a string that is open at `at` */
    uint64_t retried;   /* bytes read in trying other layouts */
} rx_program_search;

/* start.c. False when there are no more. */
bool rx_find_program(rx_program_search *search, rx_found_program *program);

/* decorator.c. Notes the aliases in a line outside the programs. */
void rx_note_aliases(rx_program_search *search, rx_span line);
/* What the decorator at `*at` makes of the definition below it. It steps over the name. */
rx_decorator_kind rx_judge_decorator(const rx_program_search *search, uint32_t *at);

/* extent.c. Reads on from the `def` or `class` line at `region.header`, and fills in the rest. The
 * program is inside a string with the quote `triple`, unless that is 0. */
void rx_find_extent(rx_found_program *program, char triple);

#endif
