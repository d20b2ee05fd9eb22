/* How wide text is in a terminal or a monospaced font. */
#ifndef RX_DOC_COLUMNS_H
#define RX_DOC_COLUMNS_H
#include <stddef.h>
#include <stdint.h>

/* The columns of the text's last line: 2 for a wide character, 0 for a combining one. */
size_t rx_columns(const char *bytes, size_t length);

/* The character at `*offset`, which it moves past. A byte that starts none stands for itself. */
uint32_t rx_next_character(const char *bytes, size_t length, size_t *offset);

#endif
