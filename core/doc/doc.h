/* Wadler's documents, kept as a stream: the text as it reads on one line, and beside it the places
 * where it may break. A group that fits is then copied in one piece. It knows no language. */
#ifndef RX_DOC_DOC_H
#define RX_DOC_DOC_H
#include <stdbool.h>

#include "support/buffer.h"
#include "support/name.h"
#include "support/vec.h"

typedef enum {
    RX_DOC_GROUP,
    RX_DOC_GROUP_END,
    RX_DOC_LINE,      /* a space, or a line break */
    RX_DOC_SOFTLINE,  /* nothing, or a line break */
    RX_DOC_IF_BROKEN, /* a character that shows only if its group breaks */
    RX_DOC_MARK,
    RX_DOC_MARK_END,
} rx_doc_kind;

typedef struct {
    uint32_t kind;           /* rx_doc_kind */
    uint32_t offset, column; /* in the flat text */
    /* GROUP: commands up to its end. GROUP_END: the flat column of the next break, once it is
     * needed. SOFTLINE: a change of indentation; those of a group add up to 0. IF_BROKEN: a
     * character. MARK: a tag. */
    int32_t value;
} rx_doc_command;

/* Start one with rx_doc_new. */
typedef struct {
    rx_buffer text;
    RX_VEC(rx_doc_command) commands;
    uint32_t surplus; /* the text's bytes less its columns */
    size_t limit;
} rx_doc;

static inline rx_doc rx_doc_new(rx_arena *arena, size_t limit) {
    return (rx_doc){.text = {.arena = arena}, .limit = limit};
}

/* Keeps the memory for the next document. */
static inline void rx_doc_clear(rx_doc *doc) {
    doc->text.length = 0;
    doc->commands.count = 0;
    doc->surplus = 0;
}

/* A full document is incomplete. Whoever walks a shared tree into one stops here. */
static inline bool rx_doc_is_full(const rx_doc *doc) {
    return doc->text.length + 4 * (size_t)doc->commands.count > doc->limit;
}

/* ASCII may also be written straight to `doc->text`. */
static inline void rx_doc_ascii(rx_doc *doc, const char *text) { rx_write(&doc->text, text); }
static inline void rx_doc_char(rx_doc *doc, char c) { rx_write_char(&doc->text, c); }

/* Any UTF-8. It is raw: a line break in it is not indented, and only its last line has a width. */
void rx_doc_text(rx_doc *doc, const char *bytes, size_t length);
void rx_doc_name(rx_doc *doc, const rx_name *name);
/* Measures what was written straight to `doc->text` from `start` on, if it may not be ASCII. */
void rx_doc_measure(rx_doc *doc, size_t start);

void rx_doc_add(rx_doc *doc, rx_doc_kind kind, int32_t value);

/* The lines directly in a group break all together, and only if the group does not fit with the
 * text that follows it up to the next line. Give the result to rx_doc_group_end. */
static inline uint32_t rx_doc_group(rx_doc *doc) {
    rx_doc_add(doc, RX_DOC_GROUP, 0);
    return doc->commands.count - 1;
}

static inline void rx_doc_group_end(rx_doc *doc, uint32_t group) {
    doc->commands.items[group].value = (int32_t)(doc->commands.count - group);
    rx_doc_add(doc, RX_DOC_GROUP_END, 0);
}

static inline void rx_doc_line(rx_doc *doc) {
    rx_doc_add(doc, RX_DOC_LINE, 0);
    rx_doc_char(doc, ' ');
}

/* The page records where the text up to the matching rx_doc_mark_end lands. */
static inline void rx_doc_mark(rx_doc *doc, uint32_t tag) {
    rx_doc_add(doc, RX_DOC_MARK, (int32_t)tag);
}

static inline void rx_doc_mark_end(rx_doc *doc) { rx_doc_add(doc, RX_DOC_MARK_END, 0); }

/* The flat text, cut with "..." if it is too long for a message. A document that is only for this
 * needs no larger limit than RX_EXCERPT_LIMIT, which leaves room for its breaks. */
enum { RX_EXCERPT_BYTES = 240, RX_EXCERPT_LIMIT = 32 * RX_EXCERPT_BYTES };
const char *rx_doc_excerpt(rx_doc *doc);

typedef struct {
    uint32_t offset, surplus, command;
} rx_doc_position;

static inline rx_doc_position rx_doc_here(const rx_doc *doc) {
    return (rx_doc_position){(uint32_t)doc->text.length, doc->surplus, doc->commands.count};
}

/* A copy of all from `start` on, which must hold whole groups, to be appended any number of times.
 */
const rx_doc *rx_doc_copy(rx_arena *arena, const rx_doc *doc, rx_doc_position start);
void rx_doc_append(rx_doc *doc, const rx_doc *part);

#endif
