/* Makes one text from another by edits from left to right, and remembers them to map offsets. */
#ifndef RX_PASTE_REWRITE_H
#define RX_PASTE_REWRITE_H
#include "support/buffer.h"
#include "support/span.h"
#include "support/vec.h"

typedef struct {
    rx_span after, before;
} rx_edit;

/* A text, and how it was made from the `earlier` one. The source has no earlier one. */
typedef struct rx_offset_map {
    const char *bytes; /* followed by a NUL */
    uint32_t length;
    const struct rx_offset_map *earlier;
    RX_VEC(rx_edit) edits;
} rx_text_version;

/* Start one with rx_rewrite_start. It copies nothing until the first edit. */
typedef struct {
    rx_text_version made;
    rx_buffer buffer;
    uint32_t copied; /* of the earlier text */
} rx_rewriter;

static inline rx_rewriter rx_rewrite_start(rx_arena *arena, const rx_text_version *text) {
    return (rx_rewriter){.made.earlier = text, .buffer.arena = arena};
}

void rx_rewrite(rx_rewriter *rewriter, rx_span before, const char *after, size_t length);

/* The earlier text itself if nothing was edited. */
const rx_text_version *rx_rewrite_finish(rx_rewriter *rewriter);

/* Where an offset of the earlier text, past all edits so far, will be. */
static inline uint32_t rx_rewritten_offset(const rx_rewriter *rewriter, uint32_t offset) {
    return (uint32_t)rewriter->buffer.length + offset - rewriter->copied;
}

rx_span rx_span_in_source(const rx_text_version *text, rx_span span);
rx_span rx_span_from_earlier(const rx_text_version *text, rx_span span);
uint32_t rx_offset_from_source(const rx_text_version *text, uint32_t offset);

/* characters.c: line ends, colours, odd spaces and bytes that are not UTF-8. */
const rx_text_version *rx_clean_characters(rx_arena *arena, const rx_text_version *text,
                                           bool *has_escapes);
/* escapes.c: replaces the escapes in `content`. `character` is room to work in. */
void rx_unescape(rx_rewriter *out, rx_buffer *character, rx_span content);
/* Programs inside strings with `\n` escapes. */
const rx_text_version *rx_unescape_programs(rx_arena *arena, const rx_text_version *version);

#endif
