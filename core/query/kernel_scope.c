/* The names that a cursor in a kernel can use. Indentation decides, since the line at the cursor is
 * half typed and may have cost the IR its statement. */
#include "query/kernel.h"
#include "query/words.h"

static rx_occurrences definitions_before(const rx_query *q, const rx_kernel *kernel, uint32_t end) {
    rx_occurrences found = {0};
    for (uint32_t i = 0; i < q->program->references.count; i++) {
        const rx_reference *reference = &q->program->references.items[i];
        if (reference->kind != RX_REF_GLOBAL && reference->span.start >= kernel->span.start &&
            reference->span.end <= end &&
            rx_definition_span(reference).start == reference->span.start)
            RX_PUSH(q->scratch, found, reference);
    }
    rx_sort_occurrences(q->scratch, &found);
    return found;
}

rx_occurrences rx_kernel_names_at(const rx_query *q, const rx_kernel *kernel, uint32_t offset) {
    const char *text = q->program->text;
    uint32_t line = rx_line_start(text, offset), code = rx_skip_blanks(text, line);
    /* The least indentation of the lines after `line`, down to the cursor's. */
    uint32_t least = (code < offset ? code : offset) - line;
    rx_occurrences defined =
        definitions_before(q, kernel, line > kernel->header.end ? line : offset);
    rx_occurrences visible = {0};
    bool counts = false; /* the line at hand has code that `least` does not include yet */
    for (uint32_t i = defined.count; i-- > 0;) {
        const rx_reference *name = defined.items[i];
        while (line > name->span.start) {
            if (counts && code - line < least) least = code - line;
            line = rx_line_start(text, line - 1);
            code = rx_skip_blanks(text, line);
            counts = text[code] != '\n' && text[code] != '#';
        }
        bool is_header =
            rx_starts_with_word(text + code, "for") || rx_starts_with_word(text + code, "with");
        if (name->span.start < kernel->header.end || code - line + is_header <= least)
            RX_PUSH(q->scratch, visible, name);
    }
    return visible;
}
