/* Spellings that only some releases of TVM read. The checker reads them all. */
#ifndef RX_CHECK_SPELLING_H
#define RX_CHECK_SPELLING_H
#include <stdint.h>

#include "support/dialect.h"

enum {
    RX_MARKS_OLD_TEXT = 1 << 0, /* it is from before April 2023 */
    /* TVM prints it, or it is a convenience of ours: it matters only to a chosen release. */
    RX_IS_TOLERATED = 1 << 1,
    RX_STATES_PURITY = 1 << 2,
    RX_COUNTS_IN_KERNELS = 1 << 3, /* a word that tells the release there too */
    /* It dates its kernel, and so decides what other parts of that mean. */
    RX_DATES_BY_BLOCK = 1 << 4,
    RX_DATES_BY_DECORATOR = 1 << 5,
};

typedef struct {
    const char *subject; /* for messages: "`R.Any`" */
    rx_releases read_by;
    rx_releases points_to; /* the releases that it is evidence for; none if it tells nothing */
    uint8_t flags;
    const char *cure; /* what to do in its place, or NULL */
} rx_spelling;

typedef enum { RX_AS_MEMBER, RX_AS_KEYWORD, RX_AS_NAME } rx_word_role;

/* A spelling that is one word in one role. */
typedef struct {
    const char *text;
    rx_word_role role;
    const char *owner; /* the member's namespace or the keyword's callee; NULL for any */
    rx_spelling spelling;
    const char *replacement[2]; /* for 0.25, and for later releases; NULL where there is none */
} rx_release_word;

/* Those of one text stand together. The last has no text. */
extern const rx_release_word rx_release_words[];

/* The spellings that are more than a word. */
typedef enum {
    RX_SCALAR_ANNOTATION,
    RX_NESTED_SCALAR_ANNOTATION,
    RX_BARE_NUMBER,
    RX_TYPE_PARAMETERS,
    RX_TYPE_VARIABLE,
    RX_DYNAMIC_VARIABLE,
    RX_QUOTED_BUFFER_EXTENT,
    RX_REDECLARED_BUFFER_EXTENT,
    RX_PARAMETER_AS_BUFFER_EXTENT,
    RX_BLOCKS_WITHOUT_S_TIR,
    RX_VOID_DTYPE,
    RX_GENERIC_CONSTANT,
    RX_SUBSCRIPTED_ANNOTATION,
    RX_BARE_MEMBER,
    RX_KERNEL_BY_STRING,
    RX_SHAPE_AND_DTYPE,
    RX_REPEATED_RESULT,
    RX_UNCALLED_RESULT,
    RX_DOCSTRING,
    RX_UNPACKED_CALL,
} rx_construct;

extern const rx_spelling rx_release_constructs[];

#endif
