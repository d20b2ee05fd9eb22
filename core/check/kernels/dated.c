/* The parts of an older kernel that a fix of its spelling must take along. */
#include "check/kernels/reader.h"
#include "check/members/module.h"

void rx_kr_note_dated(rx_kreader *r, rx_span span, const char *update) {
    rx_dated_parts *dated = r->ck->members->dated;
    /* Text that is read a second time must not be edited twice. */
    if (dated->count && span.start <= RX_LAST(*dated).span.start) update = NULL;
    RX_PUSH(&r->cx->arena, *dated,
            (rx_dated_part){r->k.is_old ? RX_DATES_BY_BLOCK : RX_DATES_BY_DECORATOR, span, update});
}
