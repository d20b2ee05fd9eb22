/* Between spans of the clean text and the offsets, lines and columns that the user sees. */
#ifndef RX_JSON_POSITIONS_H
#define RX_JSON_POSITIONS_H
#include "paste/paste.h"

typedef struct {
    uint32_t offset; /* from 0, in the caller's units */
    uint32_t line, column;
} rx_position;

/* Counts units in one UTF-8 text, the source or an output. Fill in the first four fields; the index
 * is built in `arena`, as far as the questions reach. */
typedef struct {
    rx_arena *arena;
    const char *text;
    uint32_t length;
    bool utf16;
    rx_position *checkpoints;
    uint32_t last_checkpoint;
} rx_units;

rx_position rx_position_at(rx_units *units, uint32_t byte);
/* The byte at an offset in the caller's units. Past the end, it is the end. */
uint32_t rx_byte_at(rx_units *units, uint32_t offset);

/* The source, with the way from the clean text back to it. */
typedef struct {
    rx_units units;
    const rx_paste *paste;
} rx_source;

/* A caller's offset in the source, as an offset in the clean text. */
uint32_t rx_clean_offset(rx_source *source, uint32_t offset);

#endif
