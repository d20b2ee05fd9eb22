#include "doc/columns.h"

#include "support/arena.h"
#include "support/ascii.h"

static const uint32_t runs[] = {
#include "doc/widths.def"
};

static uint32_t width_of(uint32_t character) {
    size_t low = 0, high = RX_COUNT(runs);
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (runs[middle] >> 4 <= character)
            low = middle;
        else
            high = middle;
    }
    return runs[low] & 0xF;
}

uint32_t rx_next_character(const char *bytes, size_t length, size_t *offset) {
    uint32_t lead = (unsigned char)bytes[(*offset)++];
    size_t rest = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : lead >= 0xC0 ? 1 : 0;
    if (!rest || rest > length - *offset) return lead;
    uint32_t character = lead & (0x3FU >> rest);
    for (; rest; rest--) character = character << 6 | (bytes[(*offset)++] & 0x3F);
    return character;
}

size_t rx_columns(const char *bytes, size_t length) {
    size_t columns = rx_plain_prefix(bytes, length);
    for (size_t offset = columns; offset < length;) {
        uint32_t character = rx_next_character(bytes, length, &offset);
        columns = character == '\n' ? 0 : columns + (character < 0x300 ? 1 : width_of(character));
    }
    return columns;
}
