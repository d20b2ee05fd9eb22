/* Finds the programs in a paste and takes away what is not Python: prose, fences, margins, colours,
 * quoting, extra indentation. Every later stage sees only the clean text, and its spans count bytes
 * of that text. */
#ifndef RX_PASTE_PASTE_H
#define RX_PASTE_PASTE_H
#include "support/name.h"
#include "support/span.h"

typedef enum {
    /* One module class or lone function, with its decorators and the comments that belong to it.
     * A kernel outside a module is one too. */
    RX_PIECE_PROGRAM,
    /* An import or an assignment that a later program can see. It may be any Python: the checker
     * looks at it only if a program needs its value. */
    RX_PIECE_DEFINITION,
    /* From here on, only running code gives `name` a value, as for a loop variable. */
    RX_PIECE_RUNTIME_NAME,
    /* Code that is not followed gets hold of the value of `name`, and may change a list in it. */
    RX_PIECE_EXPOSED_NAME,
    /* A Python function or class begins, or it ends and its names with it. */
    RX_PIECE_SCOPE_START,
    RX_PIECE_SCOPE_END,
} rx_piece_kind;

typedef struct {
    rx_piece_kind kind;
    /* Whole statements whose first line has no indentation; for a name, the place of the cause. */
    rx_span span;
    const rx_name *name;
    const char *cause; /* why its value is unknown, said of that place */
} rx_piece;

typedef struct {
    /* Valid UTF-8 with LF line ends, followed by a NUL. It is the source itself if that was clean.
     */
    const char *text;
    uint32_t length;
    RX_VEC(rx_piece) pieces; /* to be read in this order */
    RX_VEC(rx_span) skipped; /* what was passed over, in bytes of the source, not of `text` */
    const struct rx_offset_map *offsets;
} rx_paste;

/* `source[length]` is a NUL, and `source` outlives the result. Without a program, it reports what
 * the text looks like. */
const rx_paste *rx_read_paste(rx_context *cx, const char *source, uint32_t length);

/* Where a span of the clean text stands in the source, and the other way round for a cursor. */
rx_span rx_paste_source_span(const rx_paste *paste, rx_span clean);
uint32_t rx_paste_clean_offset(const rx_paste *paste, uint32_t source_offset);

/* `replacement` as it must be written at `clean` in the source: a line break in it gets the margin,
 * the indentation and the line end that the paste has there. */
const char *rx_paste_source_text(rx_arena *arena, const rx_paste *paste, rx_span clean,
                                 const char *replacement);

/* Whether the text at a `#` is a comment that TVM's printer writes by itself, as ours does. */
bool rx_is_generated_comment(const char *comment);

#endif
