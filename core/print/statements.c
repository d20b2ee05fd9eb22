/* Python statements, as the unchecked members of a module hold them. */
#include "print/printer.h"
#include "syntax/parser.h"

static void print_part(rx_printer *p, const char *before, const rx_node *node_or_null) {
    if (!node_or_null) return;
    rx_doc_ascii(&p->doc, before);
    rx_print_python_value(p, node_or_null);
}

static void print_block(rx_printer *p, const rx_node *header, const rx_node *block) {
    size_t start = p->page.text.length;
    uint32_t end = 0;
    p->level++;
    for (const rx_node *node = block->first; node && !p->page.overflowed; node = node->next) {
        rx_print_statement(p, node);
        if (node->span.end > end) end = node->span.end;
    }
    rx_block_close(p, header->span.start, end, start);
}

static void end_header(rx_printer *p, uint32_t end) {
    rx_doc_char(&p->doc, ':');
    rx_line_end(p, end);
}

/* A constant that was filled in may bear the span of its definition. */
static uint32_t header_end(const rx_node *statement, const rx_node *last_part) {
    return last_part->span.end > statement->span.start ? last_part->span.end
                                                       : statement->span.start;
}

/* A header that could not be read is one ERROR node, with its keyword and any colon. */
static bool print_damaged_header(rx_printer *p, const rx_node *statement, const rx_node *part) {
    if (part->kind != RX_N_ERROR || part->span.start > statement->span.start) return false;
    rx_span span = part->span;
    span.end -= !rx_span_is_empty(span) && p->program->text[span.end - 1] == ':';
    rx_print_source(p, span);
    return true;
}

static void print_if(rx_printer *p, const rx_node *node) {
    for (const char *keyword = "if "; node->kind == RX_N_IF; keyword = "elif ") {
        uint32_t end = header_end(node, node->first);
        rx_line_begin(p, end);
        if (!print_damaged_header(p, node, node->first)) print_part(p, keyword, node->first);
        end_header(p, end);
        print_block(p, node, rx_child(node, 1));
        const rx_node *rest = rx_child(node, 2);
        if (!rest || rest->kind == RX_N_ABSENT) return;
        if (rest->kind != RX_N_IF) {
            rx_doc_ascii(&p->doc, "else");
            end_header(p, 0);
            print_block(p, node, rest);
        }
        node = rest;
    }
}

static void print_loop(rx_printer *p, const rx_node *node) {
    bool is_for = node->kind == RX_N_FOR;
    const rx_node *subject = rx_child(node, is_for);
    uint32_t end = header_end(node, subject);
    rx_line_begin(p, end);
    if (!print_damaged_header(p, node, node->first)) {
        rx_doc_ascii(&p->doc, is_for ? "for " : "while");
        if (is_for) rx_print_python_target(p, node->first);
        print_part(p, is_for ? " in " : " ", subject);
    }
    end_header(p, end);
    print_block(p, node, subject->next);
}

static void print_with(rx_printer *p, const rx_node *node) {
    const rx_node *last = node->first;
    while (last->next) last = last->next;
    uint32_t end = last == node->first ? 0 : header_end(node, last);
    rx_line_begin(p, end);
    for (const rx_node *item = node->first->next; item; item = item->next) {
        if (print_damaged_header(p, node, item->first)) break;
        /* Python would take a lone tuple's parentheses for the statement's own. */
        bool is_tuple = item->first->kind == RX_N_TUPLE;
        rx_doc_ascii(&p->doc, item == node->first->next ? "with " : ", ");
        print_part(p, is_tuple ? "(" : "", item->first);
        if (is_tuple) rx_doc_char(&p->doc, ')');
        print_part(p, " as ", rx_optional_child(item, 1));
    }
    end_header(p, end);
    print_block(p, node, node->first);
}

static void print_definition(rx_printer *p, const rx_node *node) {
    bool is_def = node->kind == RX_N_DEF;
    const rx_node *name = rx_child(node, RX_DEF_NAME);
    const rx_node *params = rx_optional_child(node, is_def ? RX_DEF_PARAMS : RX_CLASS_BASES);
    const rx_node *type_params = is_def ? rx_optional_child(node, RX_DEF_TYPE_PARAMS) : NULL;
    const rx_node *result = is_def ? rx_optional_child(node, RX_DEF_RESULT) : NULL;
    uint32_t end = header_end(node, result ? result : params ? params : name);
    rx_line_begin(p, end);
    rx_link_open(p, RX_LINK_FUNCTION, node->span, false);
    for (const rx_node *decorator = node->first->first; decorator; decorator = decorator->next) {
        print_part(p, "@", decorator);
        rx_line_plain(p);
    }
    print_part(p, is_def ? "def " : "class ", name);
    if (type_params) {
        rx_list list = rx_list_open(&p->doc, '[', RX_LIST_ARGUMENTS);
        rx_print_python_items(p, &list, type_params->first);
        rx_list_close(&list);
    }
    rx_list list = rx_list_open(&p->doc, '(', RX_LIST_ARGUMENTS);
    if (params) rx_print_python_items(p, &list, params->first);
    if (is_def || list.count) rx_list_close_bracket(&list);
    print_part(p, " -> ", result);
    rx_list_close_group(&list);
    end_header(p, end);
    print_block(p, node, rx_child(node, is_def ? RX_DEF_BODY : RX_CLASS_BODY));
    rx_page_mark_end(&p->page);
}

static void print_assign(rx_printer *p, const rx_node *node) {
    const rx_node *part = node->first;
    for (; part->next; part = part->next) {
        rx_print_python_target(p, part);
        rx_doc_ascii(&p->doc, " = ");
    }
    rx_doc_position start = rx_doc_here(&p->doc);
    /* `m, n = T.int64(), T.int64()` */
    if (node->first->kind == RX_N_TUPLE)
        rx_print_python_target(p, part);
    else
        rx_print_python_value(p, part);
    rx_end_assigned_value(p, start);
}

static void print_import(rx_printer *p, const rx_node *node) {
    if (node->name) {
        rx_doc_ascii(&p->doc, "from ");
        rx_print_name(p, node->name);
        rx_doc_char(&p->doc, ' ');
    }
    for (const rx_node *alias = node->first; alias; alias = alias->next) {
        rx_doc_ascii(&p->doc, alias == node->first ? "import " : ", ");
        rx_print_name(p, alias->name);
        if (alias->first) print_part(p, " as ", rx_optional_child(alias, 0));
    }
}

static void print_simple(rx_printer *p, const rx_node *node) {
    switch (node->kind) {
    case RX_N_ASSIGN: print_assign(p, node); break;
    case RX_N_ANNOTATED:
        print_part(p, "", node->first);
        print_part(p, ": ", node->first->next);
        print_part(p, " = ", rx_optional_child(node, 2));
        break;
    case RX_N_AUGMENTED:
        print_part(p, "", node->first);
        rx_doc_char(&p->doc, ' ');
        rx_doc_ascii(&p->doc, rx_operator_text((rx_operator)node->op));
        print_part(p, "= ", node->first->next);
        break;
    case RX_N_RETURN:
        rx_doc_ascii(&p->doc, "return");
        print_part(p, " ", rx_optional_child(node, 0));
        break;
    case RX_N_ASSERT:
        print_part(p, "assert ", node->first);
        print_part(p, ", ", rx_optional_child(node, 1));
        break;
    case RX_N_SIMPLE:
        rx_print_name(p, node->name);
        for (const rx_node *operand = node->first; operand; operand = operand->next) {
            const char *separator = rx_name_is(node->name, "raise") ? " from " : ", ";
            print_part(p, operand == node->first ? " " : separator, operand);
        }
        break;
    case RX_N_IMPORT: print_import(p, node); break;
    case RX_N_STRING: rx_doc_docstring(&p->doc, node->name->text, node->name->length); break;
    default: rx_print_python_value(p, node);
    }
}

void rx_print_statement(rx_printer *p, const rx_node *node) {
    switch (node->kind) {
    case RX_N_IF: print_if(p, node); return;
    case RX_N_FOR:
    case RX_N_WHILE: print_loop(p, node); return;
    case RX_N_WITH: print_with(p, node); return;
    case RX_N_DEF:
    case RX_N_CLASS: print_definition(p, node); return;
    default: break;
    }
    bool is_written = !rx_span_is_empty(node->span);
    rx_line_begin(p, node->span.end);
    if (is_written) rx_link_open(p, RX_LINK_EXPRESSION, node->span, false);
    if (is_written && node->flags & RX_F_RECOVERED)
        rx_print_source(p, node->span);
    else
        print_simple(p, node);
    if (is_written) rx_link_close(p);
    rx_line_end(p, node->span.end);
}
