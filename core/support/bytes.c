#include "support/bytes.h"

#include <string.h>

rx_chunk rx_load_last_chunk(const char *text, size_t length) {
    rx_chunk chunk = {0};
    memcpy(&chunk, text, length);
    return chunk;
}
