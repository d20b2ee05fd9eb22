/* Lays documents out to a width, one after another, in time linear in their size. */
#ifndef RX_DOC_PAGE_H
#define RX_DOC_PAGE_H
#include "doc/doc.h"

enum { RX_INDENT_COLUMNS = 4 };

/* `from` and `to` count bytes of the page's text. */
typedef struct {
    uint32_t from, to, tag;
} rx_page_mark;

typedef struct {
    uint32_t from, to;
    uint32_t depth; /* groups around it */
    uint32_t needs; /* columns on one line, with what must follow it there */
    int32_t room;   /* columns that were left where it starts; it broke if it needs more */
} rx_page_group;

/* Set the text's arena, the width and the limit, and leave the rest zero. */
typedef struct {
    rx_buffer text;
    uint32_t width;
    size_t limit;
    bool overflowed; /* the text passed the limit, or a document was full; no more is written */
    bool records_marks, records_groups;
    /* Both are in the order in which they open, so outer ones come first. */
    RX_VEC(rx_page_mark) marks;
    RX_VEC(rx_page_group) groups;
    RX_VEC(uint32_t) open_marks, open_groups;
} rx_page;

/* Writes `doc` on a new line, `levels` deep, and clears it. A mark may end in a later document. */
void rx_page_render(rx_page *page, rx_doc *doc, uint32_t levels);

/* Ends the innermost open mark at the end of the last line. */
void rx_page_mark_end(rx_page *page);

/* Puts whole lines at `offset`, the start of a line, for what is known only later. */
void rx_page_insert(rx_page *page, size_t offset, const char *bytes, size_t length);

#endif
