/* The pieces of a paste as they are found, with their margins and indentation still on. */
#ifndef RX_PASTE_REGION_H
#define RX_PASTE_REGION_H
#include "paste/lines.h"
#include "paste/paste.h"

typedef struct {
    rx_piece_kind kind;
    const rx_line_layout *layout;
    rx_span span;    /* from the first character of code */
    uint32_t header; /* decorators and comments before this offset lose all their indentation */
    int32_t indent;  /* what the other lines lose */
} rx_region;

typedef struct {
    rx_line_layout layout;
    rx_region region;
    bool has_function, has_kernel;
    bool is_plain; /* it has no margin, tab or indentation to take away */
    bool has_return;
    uint32_t misfits; /* lines whose indentation makes no sense in this layout */
} rx_found_program;

/* The search for programs. Set `text` and `length`, and zero the rest. */
typedef struct {
    const char *text;
    uint32_t length;
    uint32_t at, floor; /* the next line to look at, and the first that no program has taken */
    char triple;        /* of a string that is open at `at` */
    uint64_t retried;   /* bytes read in trying other layouts */
} rx_program_search;

/* start.c. False when there are no more. */
bool rx_find_program(rx_program_search *search, rx_found_program *program);

/* extent.c. Reads on from the `def` or `class` line at `region.header`, and fills in the rest. The
 * program is inside a string with the quote `triple`, unless that is 0. */
void rx_find_extent(rx_found_program *program, char triple);

/* definitions.c: the Python around the programs. Set `cx`, and zero the rest. */
typedef struct {
    rx_context *cx;
    RX_VEC(struct rx_scoped_region) regions;
    RX_VEC(struct rx_python_scope) scopes;
    uint32_t settled; /* regions up to the last program */
    rx_map latest;    /* by name, one more than the index of the region that binds it */
} rx_surroundings;

struct rx_scoped_region {
    rx_region region;
    uint32_t hidden;   /* one more than the index of the region whose name this one took, or 0 */
    uint32_t reprises; /* the same for an earlier region that this one makes visible again */
    bool is_plain;
    bool is_gone; /* its function has ended */
};

/* Adds what `program` can see of the text from `start` on, and then the program. */
void rx_add_program(rx_surroundings *around, uint32_t start, const rx_region *program);

#endif
