/* Python expressions, with the fewest parentheses that keep their tree. */
#include <math.h>

#include "print/printer.h"
#include "syntax/parser.h"
#include "syntax/precedence.h"

static rx_precedence level_of(const rx_node *node) {
    switch (node->kind) {
    case RX_N_UNARY:
    case RX_N_BINARY: return (rx_precedence)rx_operator_levels[node->op];
    case RX_N_CONDITIONAL: return RX_AT_CONDITIONAL;
    case RX_N_LAMBDA: return RX_AT_ANY;
    /* Neighbouring f-strings keep the line breaks between them, which only brackets allow. */
    case RX_N_OPAQUE: return strchr(node->name->text, '\n') ? RX_AT_ANY : RX_AT_ATOM;
    default: return RX_AT_ATOM;
    }
}

static void print_at(rx_printer *p, const rx_node *node, rx_precedence least) {
    if (level_of(node) >= least) {
        rx_print_python(p, node);
        return;
    }
    rx_list parentheses = rx_list_wrap(&p->doc, '(');
    rx_print_python(p, node);
    rx_list_close(&parentheses);
}

void rx_print_python_items(rx_printer *p, rx_list *list, const rx_node *first) {
    for (const rx_node *item = first; item && !rx_doc_is_full(&p->doc); item = item->next) {
        rx_list_item(list);
        rx_print_python(p, item);
    }
}

static void print_list(rx_printer *p, char bracket, rx_list_style style, const rx_node *first) {
    rx_list list = rx_list_open(&p->doc, bracket, style);
    rx_print_python_items(p, &list, first);
    rx_list_close(&list);
}

static bool is_simple(const rx_node *node) {
    if (node->kind == RX_N_UNARY && node->op != RX_OP_NOT) node = node->first;
    return node->kind == RX_N_NAME || node->kind == RX_N_INT || node->kind == RX_N_FLOAT ||
           node->kind == RX_N_ABSENT;
}

/* In Python's tree `a < b < c` and `a and b and c` are one node, which parentheses would split. */
static bool continues_left(const rx_node *node, rx_precedence level) {
    const rx_node *left = node->first;
    if (left->kind != RX_N_BINARY || level_of(left) != level || level == RX_AT_POWER) return false;
    if (level == RX_AT_COMPARISON) return node->flags & RX_F_CHAINED;
    return level > RX_AT_AND || !(left->flags & RX_F_PARENTHESIZED);
}

static void print_chain(rx_printer *p, const rx_node *node, rx_precedence level) {
    const rx_node *left = node->first, *right = left->next;
    if (continues_left(node, level))
        print_chain(p, left, level);
    else
        print_at(p, left, level + 1);
    bool hugs =
        level == RX_AT_POWER && level_of(left) == RX_AT_ATOM && is_simple(left) && is_simple(right);
    if (!hugs) rx_doc_line(&p->doc);
    rx_doc_ascii(&p->doc, rx_operator_text((rx_operator)node->op));
    if (!hugs) rx_doc_char(&p->doc, ' ');
    print_at(p, right, level == RX_AT_POWER ? RX_AT_SIGN : level + 1);
}

static void print_clause(rx_printer *p, const char *keyword, const rx_node *node,
                         rx_precedence least) {
    rx_doc_line(&p->doc);
    rx_doc_ascii(&p->doc, keyword);
    print_at(p, node, least);
}

static void print_comprehension(rx_printer *p, const rx_node *node) {
    rx_list brackets = rx_list_open(&p->doc, (char)node->op, RX_LIST_ARGUMENTS);
    rx_list_item(&brackets);
    rx_print_python(p, node->first);
    for (const rx_node *clause = node->first->next; clause; clause = clause->next) {
        const rx_node *target = rx_optional_child(clause, 0), *subject = rx_child(clause, 1);
        if (!target) {
            print_clause(p, "if ", subject, RX_AT_OR);
            continue;
        }
        rx_doc_line(&p->doc);
        rx_doc_ascii(&p->doc, "for ");
        rx_print_python_target(p, target);
        rx_doc_ascii(&p->doc, " in ");
        print_at(p, subject, RX_AT_OR);
    }
    rx_list_close(&brackets);
}

static void print_call(rx_printer *p, const rx_node *node) {
    const rx_node *first = node->first->next;
    print_at(p, node->first, RX_AT_ATOM);
    if (first && !first->next && first->kind == RX_N_COMPREHENSION && first->op == '(') {
        print_comprehension(p, first);
    } else if (first && !first->next && is_simple(first) && first->kind != RX_N_NAME) {
        /* A line of its own would not help the number in `T.int64(1)`. */
        rx_doc_char(&p->doc, '(');
        rx_print_python(p, first);
        rx_doc_char(&p->doc, ')');
    } else {
        print_list(p, '(', RX_LIST_ARGUMENTS, first);
    }
}

static void print_subscript(rx_printer *p, const rx_node *node) {
    const rx_node *index = node->first->next;
    print_at(p, node->first, RX_AT_ATOM);
    if (index->kind == RX_N_TUPLE && index->first)
        print_list(p, '[', index->first->next ? RX_LIST_ARGUMENTS : RX_LIST_TUPLE, index->first);
    else
        print_list(p, '[', RX_LIST_LITERAL, index);
}

static void print_slice(rx_printer *p, const rx_node *node) {
    const rx_node *lower = node->first, *upper = lower->next, *step = upper->next;
    bool is_spaced = !is_simple(lower) || !is_simple(upper) || !is_simple(step);
    for (const rx_node *part = lower; part; part = part->next) {
        bool is_written = part->kind != RX_N_ABSENT;
        if (is_written && is_spaced && part != lower) rx_doc_char(&p->doc, ' ');
        if (is_written) print_at(p, part, RX_AT_CONDITIONAL);
        if (part == step || (part == upper && step->kind == RX_N_ABSENT)) break;
        rx_doc_ascii(&p->doc, is_written && is_spaced ? " :" : ":");
    }
}

static void print_param(rx_printer *p, const rx_node *param) {
    const rx_node *annotation = rx_optional_child(param, 0), *value = rx_optional_child(param, 1);
    if (param->op) rx_doc_ascii(&p->doc, rx_operator_text((rx_operator)param->op));
    if (param->name) rx_print_name(p, param->name);
    if (!param->op && !param->name) rx_doc_char(&p->doc, '*');
    if (annotation) {
        rx_doc_ascii(&p->doc, ": ");
        rx_print_python(p, annotation);
    }
    if (value) {
        rx_doc_ascii(&p->doc, annotation ? " = " : "=");
        rx_print_python(p, value);
    }
}

static void print_lambda(rx_printer *p, const rx_node *node) {
    rx_doc_ascii(&p->doc, "lambda");
    for (const rx_node *param = node->first->first; param; param = param->next) {
        rx_doc_ascii(&p->doc, param == node->first->first ? " " : ", ");
        print_param(p, param);
    }
    rx_doc_ascii(&p->doc, ": ");
    rx_print_python(p, node->first->next);
}

static void print_attribute(rx_printer *p, const rx_node *node) {
    const rx_node *base = node->first;
    if (base->kind == RX_N_NAME && base->name->length == 1) {
        char letter = base->name->text[0];
        p->speller.uses_tir |= letter == 'T';
        p->speller.uses_ir |= letter == 'I';
        p->uses_relax |= letter == 'R';
    }
    /* Without them, `1.real` would be read as a float and a name. */
    print_at(p, base, base->kind == RX_N_INT ? RX_AT_ATOM + 1 : RX_AT_ATOM);
    rx_doc_char(&p->doc, '.');
    rx_print_name(p, node->name);
}

static void print_operation(rx_printer *p, const rx_node *node) {
    const rx_node *first = node->first;
    uint32_t group = rx_doc_group(&p->doc);
    if (node->kind == RX_N_BINARY) {
        print_chain(p, node, level_of(node));
    } else {
        print_at(p, first, RX_AT_OR);
        print_clause(p, "if ", first->next, RX_AT_OR);
        print_clause(p, "else ", first->next->next, RX_AT_ANY);
    }
    rx_doc_group_end(&p->doc, group);
}

static void print_number(rx_printer *p, const rx_node *node) {
    if (node->flags & RX_F_HUGE)
        rx_print_source(p, node->span);
    else if (node->kind == RX_N_INT)
        rx_write_int(&p->doc.text, node->integer);
    else if (isinf(node->real))
        rx_doc_ascii(&p->doc, "1e999");
    else
        rx_write_float(&p->doc.text, node->real);
}

void rx_print_python(rx_printer *p, const rx_node *node) {
    rx_doc *doc = &p->doc;
    if (rx_doc_is_full(doc)) return;
    switch (node->kind) {
    case RX_N_NAME:
    case RX_N_OPAQUE: rx_print_name(p, node->name); break;
    case RX_N_INT:
    case RX_N_FLOAT: print_number(p, node); break;
    case RX_N_STRING: rx_print_string(p, node->name); break;
    case RX_N_TRUE: rx_doc_ascii(doc, "True"); break;
    case RX_N_FALSE: rx_doc_ascii(doc, "False"); break;
    case RX_N_NONE: rx_doc_ascii(doc, "None"); break;
    case RX_N_ELLIPSIS: rx_doc_ascii(doc, "..."); break;
    case RX_N_ATTRIBUTE: print_attribute(p, node); break;
    case RX_N_CALL: print_call(p, node); break;
    case RX_N_KEYWORD:
        rx_print_name(p, node->name);
        rx_doc_char(doc, '=');
        rx_print_python(p, node->first);
        break;
    case RX_N_STARRED:
    case RX_N_UNARY:
        rx_doc_ascii(doc, rx_operator_text((rx_operator)node->op));
        if (node->op == RX_OP_NOT) rx_doc_char(doc, ' ');
        print_at(p, node->first, node->kind == RX_N_STARRED ? RX_AT_BIT_OR : level_of(node));
        break;
    case RX_N_SUBSCRIPT: print_subscript(p, node); break;
    case RX_N_SLICE: print_slice(p, node); break;
    case RX_N_TUPLE: print_list(p, '(', RX_LIST_TUPLE, node->first); break;
    case RX_N_LIST: print_list(p, '[', RX_LIST_LITERAL, node->first); break;
    case RX_N_SET:
    case RX_N_DICT: print_list(p, '{', RX_LIST_LITERAL, node->first); break;
    case RX_N_PAIR:
        print_at(p, node->first, RX_AT_CONDITIONAL);
        rx_doc_ascii(doc, ": ");
        rx_print_python(p, node->first->next);
        break;
    case RX_N_BINARY:
    case RX_N_CONDITIONAL: print_operation(p, node); break;
    case RX_N_LAMBDA: print_lambda(p, node); break;
    case RX_N_COMPREHENSION: print_comprehension(p, node); break;
    case RX_N_PARAM: print_param(p, node); break;
    default: rx_print_source(p, node->span);
    }
}

void rx_print_python_value(rx_printer *p, const rx_node *node) {
    if (level_of(node) == RX_AT_ATOM) {
        rx_print_python(p, node);
        return;
    }
    rx_list parentheses = rx_list_wrap(&p->doc, node->kind == RX_N_OPAQUE ? '(' : 0);
    rx_print_python(p, node);
    rx_list_close(&parentheses);
}

void rx_print_python_target(rx_printer *p, const rx_node *node) {
    if (node->kind == RX_N_TUPLE && node->first && node->first->next)
        print_list(p, 0, RX_LIST_LITERAL, node->first);
    else
        rx_print_python_value(p, node);
}
