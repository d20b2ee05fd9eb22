#include "doc/list.h"

rx_list rx_list_call(rx_doc *doc, const char *callee) {
    rx_doc_ascii(doc, callee);
    return rx_list_open(doc, '(', RX_LIST_ARGUMENTS);
}

void rx_list_item(rx_list *list) {
    rx_doc *doc = list->doc;
    if (list->count++) {
        rx_doc_char(doc, ',');
        rx_doc_line(doc);
        return;
    }
    list->outer = rx_doc_group(doc);
    if (list->bracket)
        rx_doc_char(doc, list->bracket);
    else
        rx_doc_if_broken(doc, '(');
    rx_doc_softline(doc, 1);
    if (list->style == RX_LIST_ARGUMENTS) list->inner = rx_doc_group(doc);
}

void rx_list_keyword(rx_list *list, const char *keyword) {
    rx_list_item(list);
    rx_doc_text(list->doc, keyword, strlen(keyword));
    rx_doc_char(list->doc, '=');
}

void rx_list_close_bracket(rx_list *list) {
    rx_doc *doc = list->doc;
    char closer = list->bracket == '[' ? ']' : list->bracket == '{' ? '}' : ')';
    if (!list->count) {
        rx_doc_char(doc, list->bracket ? list->bracket : '(');
        rx_doc_char(doc, closer);
        return;
    }
    if (list->count > 1)
        rx_doc_if_broken(doc, ',');
    else if (list->style == RX_LIST_TUPLE)
        rx_doc_char(doc, ',');
    if (list->style == RX_LIST_ARGUMENTS) rx_doc_group_end(doc, list->inner);
    rx_doc_softline(doc, -1);
    if (list->bracket)
        rx_doc_char(doc, closer);
    else
        rx_doc_if_broken(doc, closer);
}

void rx_list_close_group(rx_list *list) {
    if (list->count) rx_doc_group_end(list->doc, list->outer);
}

void rx_list_close(rx_list *list) {
    rx_list_close_bracket(list);
    rx_list_close_group(list);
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
