/* Loops, with `T.grid` for a nest of plain ones. */
#include "print/kernel/printer.h"

static bool has_step(const rx_kloop *loop) { return loop->step && !rx_k_is_int(loop->step, 1); }

static bool is_plain(const rx_kstmt *statement) {
    if (statement->kind != RX_KS_LOOP) return false;
    const rx_kloop *loop = statement->loop;
    return loop->kind == RX_LOOP_SERIAL && rx_k_is_int(loop->range.min, 0) && !loop->attrs.count &&
           !has_step(loop);
}

static const rx_kstmt *inner_of(const rx_kstmt *loop) { return loop->body.items[0]; }

/* The innermost loop that can share a `T.grid` with `outermost`, which may be that loop itself. */
static const rx_kstmt *end_of_grid(const rx_kstmt *outermost) {
    const rx_kstmt *last = outermost;
    if (!is_plain(outermost)) return last;
    while (last->body.count == 1 && is_plain(inner_of(last))) {
        const rx_kexpr *extent = inner_of(last)->loop->range.extent;
        for (const rx_kstmt *it = outermost; extent->kind != RX_K_INT && it != inner_of(last);
             it = inner_of(it)) {
            if (rx_k_mentions(extent, it->loop->var)) return last;
        }
        last = inner_of(last);
    }
    return last;
}

static void print_variable(rx_kprinter *k, const rx_kloop *loop) {
    rx_kdefine_var(k, loop->var)->loop = loop;
    rx_kprint_var(k, loop->var);
}

static void print_grid(rx_kprinter *k, const rx_kstmt *first, const rx_kstmt *last) {
    rx_list variables = rx_list_open(k->doc, 0, RX_LIST_ARGUMENTS);
    for (const rx_kstmt *it = first;; it = inner_of(it)) {
        rx_list_item(&variables);
        print_variable(k, it->loop);
        if (it == last) break;
    }
    rx_list_close(&variables);
    rx_list extents = rx_list_call(k->doc, " in T.grid");
    for (const rx_kstmt *it = first;; it = inner_of(it)) {
        rx_kprint_extent(k, &extents, it->loop->range.extent);
        if (it == last) break;
    }
    rx_list_close(&extents);
}

static void print_annotations(rx_kprinter *k, rx_list *arguments, const rx_kloop *loop) {
    const rx_kattr *first = loop->attrs.items;
    bool is_flag = loop->kind == RX_LOOP_SERIAL && loop->attrs.count == 1 &&
                   first->value->dtype == RX_BOOL && rx_k_is_int(first->value, 1);
    bool unrolls = is_flag && rx_name_is(first->key, "pragma_unroll");
    if (unrolls || (is_flag && rx_name_is(first->key, "disable_unroll"))) {
        rx_list_keyword(arguments, "unroll");
        rx_doc_ascii(k->doc, unrolls ? "True" : "False");
    } else {
        rx_list_keyword(arguments, "annotations");
        rx_kprint_attrs(k, loop->attrs);
    }
}

static void print_single(rx_kprinter *k, const rx_kloop *loop) {
    bool is_range = loop->kind == RX_LOOP_SERIAL && !loop->attrs.count;
    print_variable(k, loop);
    rx_doc_ascii(k->doc, is_range ? " in " : " in T.");
    rx_list arguments = rx_list_call(k->doc, is_range ? "range" : rx_k_loop_kind_name(loop->kind));
    if (!rx_k_is_int(loop->range.min, 0) || has_step(loop))
        rx_kprint_item(k, &arguments, loop->range.min);
    rx_list_item(&arguments);
    rx_kprint_end(k, loop->range);
    if (loop->thread) {
        rx_list_keyword(&arguments, "thread");
        rx_print_string(k->p, loop->thread);
    }
    if (loop->attrs.count) print_annotations(k, &arguments, loop);
    if (has_step(loop)) {
        rx_list_item(&arguments);
        if (!is_range) rx_doc_ascii(k->doc, "step=");
        rx_kprint_expr(k, loop->step);
    }
    rx_list_close(&arguments);
}

static void print_launch(rx_kprinter *k, const rx_kstmt *statement, bool is_alone) {
    const rx_kloop *loop = statement->loop;
    bool is_shared = rx_kis_thread_shared(k, loop->var);
    if (is_shared && !rx_map_get(&k->names, loop->var)) rx_kdeclare(k, loop->var, loop->thread);
    rx_kline suite = rx_ksuite_begin(k, statement->span, statement->header.end);
    if (!is_shared) rx_kdefine_var(k, loop->var);
    if (!is_alone) rx_doc_ascii(k->doc, "with ");
    if (is_alone && !is_shared) {
        rx_kprint_var(k, loop->var);
        rx_doc_ascii(k->doc, " = ");
    }
    rx_list arguments = rx_list_call(k->doc, "T.launch_thread");
    rx_list_item(&arguments);
    if (is_shared)
        rx_kprint_var(k, loop->var);
    else
        rx_print_string(k->p, loop->thread);
    rx_kprint_item(k, &arguments, loop->range.extent);
    rx_list_close(&arguments);
    if (!is_alone && !is_shared) {
        rx_doc_ascii(k->doc, " as ");
        rx_kprint_var(k, loop->var);
    }
    rx_kprint_scoped(k, suite, statement->body, is_alone);
}

void rx_kprint_loop(rx_kprinter *k, const rx_kstmt *statement, bool is_alone) {
    if (statement->loop->kind == RX_LOOP_LAUNCH_THREAD) {
        print_launch(k, statement, is_alone);
        return;
    }
    const rx_kstmt *last = end_of_grid(statement);
    rx_kline suite = rx_ksuite_begin(k, statement->span, last->header.end);
    rx_doc_ascii(k->doc, "for ");
    if (last == statement)
        print_single(k, statement->loop);
    else
        print_grid(k, statement, last);
    rx_kprint_scoped(k, suite, last->body, false);
}
