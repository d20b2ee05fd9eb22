/* What a kernel holds outside the core, and its attributes: Python, as it was written. */
#include "print/kernel/printer.h"
#include "syntax/parser.h"

static rx_precedence operator_level(const rx_kexpr *expr) {
    bool is_unary = expr->operands.count == 1;
    for (rx_operator op = is_unary ? RX_OP_NOT : RX_OP_ADD; op <= RX_OP_INVERT; op++) {
        if (rx_name_is(expr->name, rx_operator_text(op))) return rx_operator_levels[op];
    }
    return RX_AT_ANY;
}

rx_precedence rx_kopaque_level(const rx_kexpr *expr) {
    if (expr->kind == RX_K_OPERATOR) return operator_level(expr);
    return expr->kind == RX_K_LAMBDA || expr->kind == RX_K_TEXT ? RX_AT_ANY : RX_AT_ATOM;
}

static void print_python(rx_kprinter *k, const rx_kexpr *expr) {
    if (expr->kind == RX_K_INT && !expr->is_bare)
        rx_kprint_literal(k, expr);
    else
        rx_kprint_expr(k, expr);
}

static void print_items(rx_kprinter *k, const rx_kexpr *expr, uint32_t first, char bracket,
                        rx_list_style style) {
    rx_list list = rx_list_open(k->doc, bracket, style);
    for (uint32_t i = first; i < expr->operands.count; i++) {
        rx_list_item(&list);
        print_python(k, rx_k_operand(expr, i));
        if (expr->kind != RX_K_DICT) continue;
        rx_doc_ascii(k->doc, ": ");
        print_python(k, rx_k_operand(expr, ++i));
    }
    rx_list_close(&list);
}

void rx_kprint_attrs(rx_kprinter *k, rx_kattrs attrs) {
    rx_list entries = rx_list_open(k->doc, '{', RX_LIST_LITERAL);
    for (uint32_t i = 0; i < attrs.count; i++) {
        rx_list_item(&entries);
        rx_print_string(k->p, attrs.items[i].key);
        rx_doc_ascii(k->doc, ": ");
        print_python(k, attrs.items[i].value);
    }
    rx_list_close(&entries);
}

static void print_slice(rx_kprinter *k, const rx_kexpr *slice) {
    for (uint32_t i = 0; i < 3; i++) {
        const rx_kexpr *part = rx_k_operand(slice, i);
        bool is_written = part->kind != RX_K_WORD || !rx_name_is(part->name, "None");
        if (i == 1 || (i == 2 && is_written)) rx_doc_char(k->doc, ':');
        if (is_written) rx_kprint_at(k, part, RX_AT_CONDITIONAL);
    }
}

static void print_lambda(rx_kprinter *k, const rx_kexpr *lambda) {
    uint32_t scope = rx_names_scope(&k->p->names), last = lambda->operands.count - 1;
    rx_doc_ascii(k->doc, "lambda");
    for (uint32_t i = 0; i < last; i++) {
        rx_doc_ascii(k->doc, i ? ", " : " ");
        rx_kdefine_var(k, rx_k_operand(lambda, i)->var);
        rx_kprint_expr(k, rx_k_operand(lambda, i));
    }
    rx_doc_ascii(k->doc, ": ");
    print_python(k, rx_k_operand(lambda, last));
    rx_names_close(&k->p->names, scope);
}

static void print_operator(rx_kprinter *k, const rx_kexpr *expr) {
    rx_precedence level = operator_level(expr);
    if (expr->operands.count == 1) {
        rx_print_name(k->p, expr->name);
        if (level == RX_AT_NOT) rx_doc_char(k->doc, ' ');
        rx_kprint_at(k, rx_k_operand(expr, 0), level);
        return;
    }
    bool leans_left = level != RX_AT_COMPARISON && level != RX_AT_POWER;
    uint32_t group = rx_doc_group(k->doc);
    rx_kprint_at(k, rx_k_operand(expr, 0), leans_left ? level : level + 1);
    rx_doc_line(k->doc);
    rx_print_name(k->p, expr->name);
    rx_doc_char(k->doc, ' ');
    rx_kprint_at(k, rx_k_operand(expr, 1), level == RX_AT_POWER ? RX_AT_SIGN : level + 1);
    rx_doc_group_end(k->doc, group);
}

/* What comes before a dot or a bracket. */
static void print_head(rx_kprinter *k, const rx_kexpr *expr) {
    const rx_kexpr *head = rx_k_operand(expr, 0);
    if (head->kind == RX_K_INT && !head->is_bare)
        rx_kprint_literal(k, head);
    else
        rx_kprint_at(k, head, head->kind == RX_K_INT ? RX_AT_ATOM + 1 : RX_AT_ATOM);
}

static void print_word(rx_kprinter *k, const rx_name *word) {
    static const struct {
        const char *before, *in_0_27;
    } moved[] = {{"T.ptx.ldmatrix_legacy", "T.ptx_legacy.ldmatrix"},
                 {"T.ptx.mma.legacy", "T.ptx_legacy.mma"}};
    for (size_t i = 0; rx_dialect_of(k->p) >= RX_TVM_0_27 && i < RX_COUNT(moved); i++) {
        if (!rx_name_is(word, moved[i].before)) continue;
        rx_doc_ascii(k->doc, moved[i].in_0_27);
        return;
    }
    rx_print_name(k->p, word);
}

void rx_kprint_opaque(rx_kprinter *k, const rx_kexpr *expr) {
    switch (expr->kind) {
    case RX_K_STRING: rx_print_string(k->p, expr->name); break;
    case RX_K_WORD: print_word(k, expr->name); break;
    case RX_K_BUFFER: rx_kprint_whole_buffer(k, expr->buffer); break;
    case RX_K_CALL:
    case RX_K_INDEX:
        print_head(k, expr);
        if (expr->kind == RX_K_INDEX && expr->operands.count == 1)
            rx_doc_ascii(k->doc, "[()]");
        else
            print_items(k, expr, 1, expr->kind == RX_K_CALL ? '(' : '[', RX_LIST_ARGUMENTS);
        break;
    case RX_K_KEYWORD:
        rx_print_name(k->p, expr->name);
        rx_doc_char(k->doc, '=');
        print_python(k, rx_k_operand(expr, 0));
        break;
    case RX_K_MEMBER:
        print_head(k, expr);
        rx_doc_char(k->doc, '.');
        rx_print_name(k->p, expr->name);
        break;
    case RX_K_SLICE: print_slice(k, expr); break;
    case RX_K_TUPLE: print_items(k, expr, 0, '(', RX_LIST_TUPLE); break;
    case RX_K_LIST: print_items(k, expr, 0, '[', RX_LIST_LITERAL); break;
    case RX_K_DICT: print_items(k, expr, 0, '{', RX_LIST_LITERAL); break;
    case RX_K_LAMBDA: print_lambda(k, expr); break;
    case RX_K_OPERATOR: print_operator(k, expr); break;
    case RX_K_TEXT:
        for (uint32_t i = 0; i < expr->operands.count; i++)
            rx_kprint_at(k, rx_k_operand(expr, i), RX_AT_ATOM);
        break;
    default: rx_print_name(k->p, expr->name);
    }
}
