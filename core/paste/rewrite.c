#include "paste/rewrite.h"

static void copy_until(rx_rewriter *rewriter, uint32_t offset) {
    const rx_text_version *earlier = rewriter->made.earlier;
    if (!rewriter->buffer.bytes) rx_buffer_reserve(&rewriter->buffer, earlier->length);
    rx_write_bytes(&rewriter->buffer, earlier->bytes + rewriter->copied, offset - rewriter->copied);
}

void rx_rewrite(rx_rewriter *rewriter, rx_span before, const char *after, size_t length) {
    if (rx_span_is_empty(before) && !length) return;
    copy_until(rewriter, before.start);
    uint32_t start = (uint32_t)rewriter->buffer.length;
    rx_write_bytes(&rewriter->buffer, after, length);
    rewriter->copied = before.end;
    if (length == rx_span_length(before)) return;
    rx_edit *last = rewriter->made.edits.count ? &RX_LAST(rewriter->made.edits) : NULL;
    if (last && !length && rx_span_is_empty(last->after) && last->before.end == before.start) {
        last->before.end = before.end;
    } else {
        RX_PUSH(rewriter->buffer.arena, rewriter->made.edits,
                (rx_edit){{start, start + (uint32_t)length}, before});
    }
}

const rx_text_version *rx_rewrite_finish(rx_rewriter *rewriter) {
    if (!rewriter->buffer.bytes) return rewriter->made.earlier;
    copy_until(rewriter, rewriter->made.earlier->length);
    rewriter->made.bytes = rx_buffer_text(&rewriter->buffer);
    rewriter->made.length = (uint32_t)rewriter->buffer.length;
    return RX_COPY(rewriter->buffer.arena, &rewriter->made, 1);
}

/* An end stays before what was removed at its offset, and a start goes after it. */
static uint32_t map_offset(const rx_text_version *text, uint32_t offset, bool backward,
                           bool is_end) {
    uint32_t low = 0, high = text->edits.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const rx_edit *edit = &text->edits.items[middle];
        if ((backward ? edit->after : edit->before).start + is_end <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (!low) return offset;
    rx_edit edit = text->edits.items[low - 1];
    rx_span from = backward ? edit.after : edit.before, to = backward ? edit.before : edit.after;
    if (offset >= from.end) return to.end + (offset - from.end);
    return is_end ? to.end : to.start;
}

rx_span rx_span_in_source(const rx_text_version *text, rx_span span) {
    /* A point clings to the code before it, unless there is only a margin. */
    bool is_point = rx_span_is_empty(span);
    bool clings =
        is_point && span.start && span.start <= text->length && text->bytes[span.start - 1] != '\n';
    for (; text->earlier; text = text->earlier) {
        span.start = map_offset(text, span.start, true, clings);
        span.end = is_point ? span.start : map_offset(text, span.end, true, true);
    }
    return span;
}

rx_span rx_span_from_earlier(const rx_text_version *text, rx_span span) {
    return (rx_span){map_offset(text, span.start, false, false),
                     map_offset(text, span.end, false, true)};
}

uint32_t rx_offset_from_source(const rx_text_version *text, uint32_t offset) {
    if (!text->earlier) return offset;
    return map_offset(text, rx_offset_from_source(text->earlier, offset), false, false);
}
