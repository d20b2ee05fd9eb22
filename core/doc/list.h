/* Bracketed lists, laid out as Black lays them out:
 *
 *     f(a, b)     f(          f(
 *                     a, b        a,
 *                 )               b,
 *                             )
 *
 * Only arguments take the middle form; a literal goes from the first straight to the last. */
#ifndef RX_DOC_LIST_H
#define RX_DOC_LIST_H
#include "doc/doc.h"

typedef enum {
    RX_LIST_ARGUMENTS,
    RX_LIST_LITERAL,
    RX_LIST_TUPLE, /* a literal whose only item keeps its comma */
} rx_list_style;

typedef struct {
    rx_doc *doc;
    rx_list_style style;
    char bracket;
    uint32_t count;
    uint32_t outer, inner; /* groups, once there is an item */
} rx_list;

/* `bracket` is one of `([{`, or 0 for parentheses that show only when the list breaks. */
static inline rx_list rx_list_open(rx_doc *doc, char bracket, rx_list_style style) {
    return (rx_list){.doc = doc, .style = style, .bracket = bracket};
}

/* Writes `callee` first. */
rx_list rx_list_call(rx_doc *doc, const char *callee);

/* Call one of these before each item. */
void rx_list_item(rx_list *list);
void rx_list_keyword(rx_list *list, const char *keyword);

void rx_list_close(rx_list *list);

/* Closes it in two steps, so that the list breaks before anything written between them does. */
void rx_list_close_bracket(rx_list *list);
void rx_list_close_group(rx_list *list);

/* A list whose one item comes next: `(a + b)`, or with no bracket a value that may break. */
rx_list rx_list_wrap(rx_doc *doc, char bracket);

/* Makes all from `start` on the one item of a list without a bracket. */
void rx_list_enclose(rx_doc *doc, rx_doc_position start);

#endif
