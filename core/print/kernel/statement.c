/* The statements of kernels, apart from loops and blocks. */
#include "print/kernel/printer.h"

static void print_assigned(rx_kprinter *k, const rx_kexpr *value) {
    rx_doc_ascii(k->doc, " = ");
    rx_doc_position start = rx_doc_here(k->doc);
    rx_kprint_value(k, value);
    rx_end_assigned_value(k->p, start);
}

static void print_let(rx_kprinter *k, const rx_kstmt *statement) {
    const rx_symbol *var = statement->let.var;
    rx_kdefine_var(k, var);
    rx_kprint_var(k, var);
    rx_doc_ascii(k->doc, ": T.let");
    if (var->dtype != RX_VOID || statement->let.pointer_type) {
        rx_doc_char(k->doc, '[');
        rx_kprint_annotation(k, var, statement->let.pointer_type);
        rx_doc_char(k->doc, ']');
    }
    print_assigned(k, statement->let.value);
}

void rx_kprint_annotation(rx_kprinter *k, const rx_symbol *var, const rx_kexpr *pointer_type) {
    if (pointer_type)
        rx_kprint_expr(k, pointer_type);
    else
        rx_kprint_type(k, var->dtype);
}

/* `x: T.int32`, with the store that follows it if that gives it a first value. Gives the number of
 * statements that it has printed. */
static uint32_t print_scalar(rx_kprinter *k, const rx_kstmt *allocation, const rx_kstmt *next) {
    const rx_kbuffer *buffer = allocation->allocation.buffer;
    bool has_value = next && next->kind == RX_KS_STORE && next->store.target->buffer == buffer &&
                     !rx_k_mentions(next->store.value, buffer->data);
    rx_kline line =
        rx_kline_begin(k, rx_span_join(allocation->span, (has_value ? next : allocation)->span));
    rx_kdefine_buffer(k, buffer)->form = RX_KSPELL_SCALAR;
    rx_kprint_buffer_name(k, buffer);
    rx_doc_ascii(k->doc, ": ");
    rx_kprint_type(k, buffer->dtype);
    if (has_value) print_assigned(k, next->store.value);
    rx_kline_end(k, line);
    return 1 + has_value;
}

static void print_assertion(rx_kprinter *k, const rx_kstmt *statement) {
    rx_doc_ascii(k->doc, "assert ");
    rx_kprint_value(k, statement->assertion.condition);
    rx_doc_ascii(k->doc, ", ");
    rx_list pair = rx_list_open(k->doc, '(', RX_LIST_TUPLE);
    rx_list_item(&pair);
    rx_print_string(k->p, statement->assertion.error);
    rx_list_item(&pair);
    rx_list parts = rx_list_open(k->doc, '[', RX_LIST_LITERAL);
    for (uint32_t i = 0; i < statement->assertion.message.count; i++)
        rx_kprint_item(k, &parts, statement->assertion.message.items[i]);
    rx_list_close(&parts);
    rx_list_close(&pair);
}

/* Whether TVM has a Call node for it. Some of what is written as a call has a node of its own. */
static bool is_call_node(const rx_kexpr *value) {
    static const char *const others[] = {"T.Let",       "T.Shuffle", "T.Ramp",
                                         "T.Broadcast", "T.ret",     "vload"};
    if (value->kind == RX_K_INTRINSIC) return value->intrinsic != RX_I_TRUNCMOD;
    if (value->kind != RX_K_CALL) return value->kind == RX_K_IF_THEN_ELSE;
    const rx_kexpr *callee = rx_k_operand(value, 0);
    for (size_t i = 0; i < RX_COUNT(others); i++) {
        if ((callee->kind == RX_K_WORD || callee->kind == RX_K_MEMBER) &&
            rx_name_is(callee->name, others[i]))
            return false;
    }
    return true;
}

/* A call stands as a statement by itself. */
static void print_evaluation(rx_kprinter *k, const rx_kexpr *value) {
    if (value->kind == RX_K_POISON || is_call_node(value)) {
        rx_kprint_expr(k, value);
        return;
    }
    rx_list arguments = rx_list_call(k->doc, "T.evaluate");
    rx_kprint_item(k, &arguments, value);
    rx_list_close(&arguments);
}

/* What an opaque statement binds, or assigns to. */
static void print_target(rx_kprinter *k, const rx_kexpr *target, bool is_outermost) {
    if (target->kind == RX_K_TUPLE) {
        bool is_bare = is_outermost && target->operands.count > 1;
        rx_list items = rx_list_open(k->doc, is_bare ? 0 : '(', RX_LIST_TUPLE);
        for (uint32_t i = 0; i < target->operands.count; i++) {
            rx_list_item(&items);
            print_target(k, rx_k_operand(target, i), false);
        }
        rx_list_close(&items);
        return;
    }
    if (target->kind == RX_K_VAR && !rx_map_get(&k->names, target->var))
        rx_kdefine_var(k, target->var);
    if (target->kind == RX_K_BUFFER) rx_kdefine_buffer(k, target->buffer);
    rx_kprint_expr(k, target);
}

/* Its lines after the first are indented from the statement's column. */
static void print_text(rx_kprinter *k, const rx_kexpr *text) {
    for (uint32_t i = 0; i < text->operands.count; i++) {
        const rx_kexpr *piece = rx_k_operand(text, i);
        if (piece->kind != RX_K_WORD) {
            rx_kprint_expr(k, piece);
            continue;
        }
        const char *at = piece->name->text, *end = at + piece->name->length;
        for (const char *stop; (stop = memchr(at, '\n', (size_t)(end - at))); at = stop + 1) {
            rx_doc_text(k->doc, at, (size_t)(stop - at));
            rx_line_plain(k->p);
        }
        rx_doc_text(k->doc, at, (size_t)(end - at));
    }
}

static void print_simple(rx_kprinter *k, const rx_kstmt *statement) {
    rx_kline line = rx_kline_begin(k, statement->span);
    switch (statement->kind) {
    case RX_KS_STORE:
        rx_kprint_expr(k, statement->store.target);
        print_assigned(k, statement->store.value);
        break;
    case RX_KS_LET: print_let(k, statement); break;
    case RX_KS_ASSERT: print_assertion(k, statement); break;
    case RX_KS_RETURN:
        rx_doc_ascii(k->doc, "return ");
        rx_kprint_value(k, statement->value);
        break;
    case RX_KS_BREAK: rx_doc_ascii(k->doc, "T.break_loop()"); break;
    case RX_KS_CONTINUE: rx_doc_ascii(k->doc, "T.continue_loop()"); break;
    case RX_KS_OPAQUE_ASSIGN:
        print_target(k, statement->opaque.target, true);
        print_assigned(k, statement->opaque.value);
        break;
    case RX_KS_OPAQUE_TEXT: print_text(k, statement->value); break;
    default: print_evaluation(k, statement->value);
    }
    rx_kline_end(k, line);
}

/* ---- Statements with a body */

void rx_kprint_scoped(rx_kprinter *k, rx_kline suite, rx_kbody body, bool is_flat) {
    if (is_flat)
        rx_kline_end(k, suite);
    else
        rx_ksuite_open(k, &suite);
    rx_kprint_body(k, body);
    if (!is_flat) rx_ksuite_close(k, suite);
}

static void print_if(rx_kprinter *k, const rx_kstmt *statement) {
    rx_kline whole = rx_ksuite_begin(k, statement->span, statement->header.end);
    rx_kline branch = whole;
    branch.is_linked = false;
    for (const char *keyword = "if ";; keyword = "elif ") {
        rx_kbody then = statement->body, otherwise = statement->branch.otherwise;
        rx_doc_ascii(k->doc, keyword);
        const rx_kexpr *condition = statement->branch.condition;
        /* A bare number would pick a branch when it is read. */
        if (condition->kind == RX_K_INT)
            rx_kprint_literal(k, condition);
        else
            rx_kprint_value(k, condition);
        if (otherwise.count)
            branch.span.end = then.count ? then.items[then.count - 1]->span.end : 0;
        rx_kprint_scoped(k, branch, then, false);
        branch.span.end = whole.span.end;
        if (!otherwise.count) break;
        if (otherwise.count > 1 || otherwise.items[0]->kind != RX_KS_IF) {
            branch.header_end = 0;
            rx_doc_ascii(k->doc, "else");
            rx_kprint_scoped(k, branch, otherwise, false);
            break;
        }
        statement = otherwise.items[0];
        branch.header_end = statement->header.end;
        rx_line_begin(k->p, branch.header_end);
    }
    if (whole.is_linked) rx_page_mark_end(&k->p->page);
}

static bool is_entry(const rx_kstmt *statement) {
    return statement->kind == RX_KS_ATTR && rx_k_is_int(statement->attr.node, 0);
}

/* Attributes of nothing, one inside another, share a dict as long as their keys differ. */
static const rx_kstmt *last_entry(const rx_kstmt *first) {
    const rx_kstmt *last = first;
    while (is_entry(first) && last->body.count == 1 && is_entry(last->body.items[0])) {
        const rx_kstmt *next = last->body.items[0];
        for (const rx_kstmt *it = first; it != next; it = it->body.items[0]) {
            if (it->attr.key == next->attr.key) return last;
        }
        last = next;
    }
    return last;
}

/* That of a "reduce_scope" says nothing. It was a null handle until 0.25, and then became 0. */
static void print_attr_value(rx_kprinter *k, const rx_kstmt *statement) {
    if (rx_dialect_of(k->p) >= RX_TVM_0_26 && statement->attr.value->dtype == RX_HANDLE &&
        rx_name_is(statement->attr.key, "reduce_scope"))
        rx_doc_char(k->doc, '0');
    else
        rx_kprint_expr(k, statement->attr.value);
}

static void print_attr(rx_kprinter *k, const rx_kstmt *statement, bool is_alone) {
    const rx_kstmt *last = last_entry(statement);
    rx_kline suite = rx_ksuite_begin(k, statement->span, last->header.end);
    rx_list arguments = rx_list_call(k->doc, is_alone ? "T.attr" : "with T.attr");
    rx_list_item(&arguments);
    if (is_entry(statement)) {
        rx_list entries = rx_list_open(k->doc, '{', RX_LIST_LITERAL);
        for (const rx_kstmt *it = statement;; it = it->body.items[0]) {
            rx_list_item(&entries);
            rx_print_string(k->p, it->attr.key);
            rx_doc_ascii(k->doc, ": ");
            rx_kprint_expr(k, it->attr.value);
            if (it == last) break;
        }
        rx_list_close(&entries);
    } else {
        rx_kprint_expr(k, statement->attr.node);
        rx_list_item(&arguments);
        rx_print_string(k->p, statement->attr.key);
        rx_list_item(&arguments);
        print_attr_value(k, statement);
    }
    rx_list_close(&arguments);
    rx_kprint_scoped(k, suite, last->body, is_alone);
}

static void print_compound(rx_kprinter *k, const rx_kstmt *statement) {
    rx_kline suite = rx_ksuite_begin(k, statement->span, statement->header.end);
    if (statement->kind == RX_KS_WHILE) {
        rx_doc_ascii(k->doc, "while ");
        rx_kprint_value(k, statement->value);
    } else if (statement->kind == RX_KS_OPAQUE_FOR) {
        rx_doc_ascii(k->doc, "for ");
        print_target(k, statement->opaque.target, true);
        rx_doc_ascii(k->doc, " in ");
        rx_kprint_value(k, statement->opaque.value);
    } else {
        rx_doc_ascii(k->doc, "with ");
        rx_kprint_value(k, statement->opaque.value);
        if (statement->opaque.target) {
            rx_doc_ascii(k->doc, " as ");
            print_target(k, statement->opaque.target, false);
        }
    }
    rx_kprint_scoped(k, suite, statement->body, false);
}

void rx_kprint_body(rx_kprinter *k, rx_kbody body) {
    for (uint32_t i = 0; i < body.count && !k->p->page.overflowed; i++) {
        const rx_kstmt *statement = body.items[i];
        switch (statement->kind) {
        case RX_KS_LOOP: rx_kprint_loop(k, statement, body.count == 1); break;
        case RX_KS_BLOCK: rx_kprint_block(k, statement); break;
        case RX_KS_IF: print_if(k, statement); break;
        case RX_KS_ATTR: print_attr(k, statement, body.count == 1); break;
        case RX_KS_WHILE:
        case RX_KS_OPAQUE_WITH:
        case RX_KS_OPAQUE_FOR: print_compound(k, statement); break;
        case RX_KS_ALLOCATE:
        case RX_KS_DECLARE:
            if (statement->allocation.is_scalar)
                i += print_scalar(k, statement, i + 1 < body.count ? body.items[i + 1] : NULL) - 1;
            else
                rx_kprint_allocation(k, statement);
            break;
        default: print_simple(k, statement);
        }
    }
}
