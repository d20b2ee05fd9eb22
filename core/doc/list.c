#include "doc/list.h"

rx_list rx_list_call(rx_doc *doc, const char *callee) {
    rx_doc_ascii(doc, callee);
    return rx_list_open(doc, '(', RX_LIST_ARGUMENTS);
}

/* Most of a document is lists. So each step here makes room once for all that it adds, and writes
 * with a pen: a local copy of the document's end, which the compiler can keep in registers. */
typedef struct {
    rx_doc_command *commands;
    char *text;
    uint32_t index, offset, surplus;
} pen;

static inline pen take_pen(rx_doc *doc) {
    enum { MOST_COMMANDS = 5, MOST_CHARACTERS = 2 };
    if (doc->commands.capacity - doc->commands.count < MOST_COMMANDS) {
        doc->commands.items = rx_vec_grow(doc->text.arena, doc->commands.items,
                                          &doc->commands.capacity, sizeof(rx_doc_command));
    }
    rx_buffer_reserve(&doc->text, MOST_CHARACTERS);
    return (pen){doc->commands.items, doc->text.bytes, doc->commands.count,
                 (uint32_t)doc->text.length, doc->surplus};
}

static inline void put_down(rx_doc *doc, const pen *p) {
    doc->commands.count = p->index;
    doc->text.length = p->offset;
}

static inline void add(pen *p, rx_doc_kind kind, int32_t value) {
    p->commands[p->index++] = (rx_doc_command){kind, p->offset, p->offset - p->surplus, value};
}

static inline void add_char(pen *p, char c) { p->text[p->offset++] = c; }

static inline void end_group(pen *p, uint32_t group) {
    p->commands[group].value = (int32_t)(p->index - group);
    add(p, RX_DOC_GROUP_END, 0);
}

void rx_list_item(rx_list *list) {
    pen p = take_pen(list->doc);
    if (list->count++) {
        add_char(&p, ',');
        add(&p, RX_DOC_LINE, 0);
        add_char(&p, ' ');
    } else {
        list->outer = p.index;
        add(&p, RX_DOC_GROUP, 0);
        if (list->bracket)
            add_char(&p, list->bracket);
        else
            add(&p, RX_DOC_IF_BROKEN, '(');
        add(&p, RX_DOC_SOFTLINE, 1);
        list->inner = p.index;
        if (list->style == RX_LIST_ARGUMENTS) add(&p, RX_DOC_GROUP, 0);
    }
    put_down(list->doc, &p);
}

void rx_list_keyword(rx_list *list, const char *keyword) {
    rx_list_item(list);
    rx_doc_text(list->doc, keyword, strlen(keyword));
    rx_doc_char(list->doc, '=');
}

static void close_list(rx_list *list, bool ends_group) {
    pen p = take_pen(list->doc);
    char closer = list->bracket == '[' ? ']' : list->bracket == '{' ? '}' : ')';
    if (!list->count) {
        add_char(&p, list->bracket ? list->bracket : '(');
        add_char(&p, closer);
        put_down(list->doc, &p);
        return;
    }
    if (list->count > 1)
        add(&p, RX_DOC_IF_BROKEN, ',');
    else if (list->style == RX_LIST_TUPLE)
        add_char(&p, ',');
    if (list->style == RX_LIST_ARGUMENTS) end_group(&p, list->inner);
    add(&p, RX_DOC_SOFTLINE, -1);
    if (list->bracket)
        add_char(&p, closer);
    else
        add(&p, RX_DOC_IF_BROKEN, closer);
    if (ends_group) end_group(&p, list->outer);
    put_down(list->doc, &p);
}

void rx_list_close(rx_list *list) { close_list(list, true); }
void rx_list_close_bracket(rx_list *list) { close_list(list, false); }

void rx_list_close_group(rx_list *list) {
    if (list->count) rx_doc_group_end(list->doc, list->outer);
}

rx_list rx_list_wrap(rx_doc *doc, char bracket) {
    rx_list list = rx_list_open(doc, bracket, RX_LIST_LITERAL);
    rx_list_item(&list);
    return list;
}

void rx_list_enclose(rx_doc *doc, rx_doc_position start) {
    enum { OPENING = 3 }; /* the commands of rx_list_wrap */
    rx_list list = rx_list_wrap(doc, 0);
    rx_doc_command *commands = doc->commands.items, opening[OPENING];
    memcpy(opening, commands + list.outer, sizeof opening);
    memmove(commands + start.command + OPENING, commands + start.command,
            (list.outer - start.command) * sizeof *commands);
    for (uint32_t i = 0; i < OPENING; i++) {
        commands[start.command + i] = (rx_doc_command){
            opening[i].kind, start.offset, start.offset - start.surplus, opening[i].value};
    }
    list.outer = start.command;
    rx_list_close(&list);
}
