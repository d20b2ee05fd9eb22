#include "json/positions.h"

#include "support/bytes.h"

enum { STRIDE = 64 };

static uint32_t units_in_byte(const rx_units *units, unsigned char byte) {
    if (!units->utf16 || byte < 0x80) return 1;
    return byte < 0xC0 ? 0 : byte < 0xF0 ? 1 : 2;
}

static bool is_in_byte_order_mark(const rx_units *units, uint32_t byte) {
    return byte < 3 && units->length >= 3 && memcmp(units->text, "\xEF\xBB\xBF", 3) == 0;
}

static rx_position advance_by_bytes(const rx_units *units, rx_position at, uint32_t from,
                                    uint32_t to) {
    for (uint32_t i = from; i < to; i++) {
        unsigned char byte = (unsigned char)units->text[i];
        uint32_t count = units_in_byte(units, byte);
        at.offset += count;
        if (byte == '\n' ||
            (byte == '\r' && (i + 1 == units->length || units->text[i + 1] != '\n'))) {
            at.line++;
            at.column = 1;
        } else if (!is_in_byte_order_mark(units, i)) {
            at.column += count;
        }
    }
    return at;
}

static rx_position advance(const rx_units *units, rx_position at, uint32_t from, uint32_t to) {
    for (; from + RX_CHUNK_BYTES <= to; from += RX_CHUNK_BYTES) {
        rx_chunk chunk = rx_load_chunk(units->text + from, RX_CHUNK_BYTES);
        if (rx_chunk_bits((chunk < 0) | (chunk == '\r'))) break;
        uint32_t breaks = rx_chunk_bits(chunk == '\n');
        at.offset += RX_CHUNK_BYTES;
        at.line += (uint32_t)__builtin_popcount(breaks);
        /* The zeros above the last break stand for the bytes after it. */
        at.column = breaks ? 1 + (uint32_t)__builtin_clz(breaks << (32 - RX_CHUNK_BYTES))
                           : at.column + RX_CHUNK_BYTES;
    }
    return from < to ? advance_by_bytes(units, at, from, to) : at;
}

static const rx_position *checkpoints_to(rx_units *units, uint32_t last) {
    rx_position *points = units->checkpoints;
    if (!points) {
        points = rx_alloc_array(units->arena, units->length / STRIDE + 1, sizeof *points);
        points[0] = (rx_position){0, 1, 1};
        units->checkpoints = points;
    }
    for (uint32_t i; (i = units->last_checkpoint) < last; units->last_checkpoint++)
        points[i + 1] = advance(units, points[i], i * STRIDE, (i + 1) * STRIDE);
    return points;
}

rx_position rx_position_at(rx_units *units, uint32_t byte) {
    if (byte > units->length) byte = units->length;
    uint32_t last = byte / STRIDE;
    return advance(units, checkpoints_to(units, last)[last], last * STRIDE, byte);
}

uint32_t rx_byte_at(rx_units *units, uint32_t offset) {
    uint32_t low = 0, high = units->length / STRIDE;
    const rx_position *points = checkpoints_to(units, high);
    while (low < high) {
        uint32_t middle = (low + high + 1) / 2;
        if (points[middle].offset <= offset) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    uint32_t byte = low * STRIDE;
    for (uint32_t at = points[low].offset; byte < units->length; byte++) {
        at += units_in_byte(units, (unsigned char)units->text[byte]);
        if (at > offset) break;
    }
    return byte;
}

uint32_t rx_clean_offset(rx_source *source, uint32_t offset) {
    return rx_paste_clean_offset(source->paste, rx_byte_at(&source->units, offset));
}
