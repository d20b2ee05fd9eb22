/* The lines of a paste, as they read once a margin is taken away. */
#ifndef RX_PASTE_LINES_H
#define RX_PASTE_LINES_H
#include "paste/scan.h"

/* How the lines of one program were laid out. */
typedef struct {
    const char *text;
    uint32_t length;
    rx_span margin;  /* one line's, without its last blanks; others have the same shape */
    char diff_drops; /* in a diff, the marker of the lines of the other version; or 0 */
    uint8_t tab;     /* in columns */
    bool padded;     /* the margin's own width counts as indentation, as in `9  x` and `10 x` */
} rx_line_layout;

typedef struct {
    uint32_t start, end; /* without the line feed */
    uint32_t content;    /* after the margin */
    uint32_t code;       /* after the indentation too; `end` in a blank or dropped line */
    uint32_t column;     /* of `content` */
    int32_t indent;      /* the column of `code`; -1 if the line lacks the margin */
} rx_paste_line;

/* Past the end of the text, the line is blank and starts at `length`. */
rx_paste_line rx_read_line(const rx_line_layout *layout, uint32_t start);

static inline rx_paste_line rx_line_after(const rx_line_layout *layout, const rx_paste_line *line) {
    return rx_read_line(layout, line->end + 1);
}

/* `line` must not be the first. */
static inline rx_paste_line rx_line_before(const rx_line_layout *layout,
                                           const rx_paste_line *line) {
    return rx_read_line(layout, rx_line_start(layout->text, line->start - 1));
}

static inline rx_span rx_line_code(const rx_paste_line *line) {
    return (rx_span){line->code, line->end};
}

/* Neither blank, nor a comment, nor an underline. */
static inline bool rx_line_has_code(const rx_line_layout *layout, const rx_paste_line *line) {
    return line->code < line->end && layout->text[line->code] != '#' &&
           !rx_underline_length(layout->text + line->code);
}

/* The next line with code, or the blank one past the end. */
rx_paste_line rx_next_code_line(const rx_line_layout *layout, const rx_paste_line *line);

static inline uint32_t rx_column_after(const rx_line_layout *layout, uint32_t column, char blank) {
    return blank == '\t' ? column + layout->tab - column % layout->tab : column + 1;
}

typedef struct {
    int32_t balance; /* opening brackets less closing ones */
    char last;       /* the last character before any comment */
    char triple;     /* the quote of a triple-quoted string that is open at the end, or 0 */
} rx_line_shape;

/* `triple` is that of the line before. */
rx_line_shape rx_shape_of(const char *text, rx_span code, char triple);

/* A Markdown fence. */
static inline bool rx_is_fence(const char *code) {
    return rx_starts_with(code, "```") || rx_starts_with(code, "~~~");
}

/* A comment that TVM's printer writes, and ours too. */
bool rx_is_printers_comment(const char *text, rx_span line);

#endif
