/* Gathering statements into bodies. */
#include "check/kernels/reader.h"
#include "kernel/analysis/same.h"

void rx_kr_emit(rx_kreader *r, rx_kstmt draft) {
    const rx_kstmt *statement = rx_k_statement(RX_KB(r, draft.span), draft);
    rx_kr_note_definitions(r, statement);
    RX_PUSH(&r->cx->arena, r->pending, statement);
}

void rx_kr_open(rx_kreader *r, rx_kstmt draft) {
    if (r->open.count + r->k.suite < RX_MAX_NESTING * 2) {
        RX_PUSH(&r->cx->arena, r->open, (rx_kopen_statement){draft, r->pending.count});
    } else if (!r->k.is_damaged) {
        rx_report(r->cx, RX_E_LIMIT, rx_first_line(r->ck, draft.span),
                  "loops and other statements are more than %d deep here, which is the limit",
                  RX_MAX_NESTING * 2);
        r->k.is_damaged = true;
    }
}

void rx_kr_close(rx_kreader *r, uint32_t count, uint32_t end) {
    while (r->open.count > count) {
        rx_kopen_statement open = r->open.items[--r->open.count];
        open.draft.body = rx_kr_take_body(r, open.first);
        open.draft.header = open.draft.span;
        if (end > open.draft.span.end) open.draft.span.end = end;
        rx_kr_emit(r, open.draft);
    }
}

static bool does_nothing(const rx_kstmt *statement) {
    return statement->kind == RX_KS_EVALUATE && rx_k_is_int(statement->value, 0);
}

/* As in TVM, `T.evaluate(0)` stands only for an empty body. */
rx_kbody rx_kr_take_body(rx_kreader *r, uint32_t first) {
    rx_kbuilder *kb = RX_KB(r, (rx_span){0});
    if (r->pending.count == first)
        return rx_k_body_of(
            kb, rx_k_statement(kb, (rx_kstmt){RX_KS_EVALUATE, .value = rx_k_int(kb, 0, RX_INT32)}));
    const rx_kstmt **items = r->pending.items + first;
    uint32_t count = 0;
    for (uint32_t i = 0; i < r->pending.count - first; i++) {
        if (!does_nothing(items[i])) items[count++] = items[i];
    }
    r->pending.count = first;
    return rx_k_body(kb, items, count ? count : 1);
}
