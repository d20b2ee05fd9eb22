#include "check/checker.h"

enum { LONGEST_QUOTE = 48, LONGEST_LINE = 2000 };

rx_span rx_first_line(const rx_checker *ck, rx_span span) {
    const char *end = memchr(ck->program->text + span.start, '\n', rx_span_length(span));
    return end ? (rx_span){span.start, (uint32_t)(end - ck->program->text)} : span;
}

const char *rx_quote(rx_checker *ck, rx_span span) {
    const char *text = ck->program->text + span.start;
    uint32_t whole = rx_span_length(span), length = 0;
    while (length < whole && length < LONGEST_QUOTE && text[length] != '\n') length++;
    while (length && length < whole && (text[length] & 0xC0) == 0x80) length--;
    return rx_format(&ck->cx->arena, "%.*s%s", (int)length, text, length < whole ? "..." : "");
}

const char *rx_line_break(rx_checker *ck, uint32_t offset) {
    const char *text = ck->program->text;
    uint32_t start = offset, end;
    while (start && offset - start < LONGEST_LINE && text[start - 1] != '\n') start--;
    for (end = start; end < offset && (text[end] == ' ' || text[end] == '\t');) end++;
    return rx_format(&ck->cx->arena, "\n%.*s", (int)(end - start), text + start);
}

rx_value rx_needs_python(rx_checker *ck, rx_span span) {
    rx_diag *diag = rx_report(ck->cx, RX_E_NEEDS_PYTHON, rx_first_line(ck, span),
                              "`%s` has a value only when Python runs it", rx_quote(ck, span));
    rx_diag_help(
        ck->cx, diag,
        "nothing is executed here; write the value out, or paste what `mod.show()` prints");
    return rx_poison(span);
}

void rx_add_reference(rx_checker *ck, rx_reference_kind kind, rx_span span, const void *target) {
    RX_PUSH(&ck->cx->arena, ck->program->references, (rx_reference){kind, span, target});
}
