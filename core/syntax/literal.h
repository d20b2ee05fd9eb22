/* The values of number and string tokens. */
#ifndef RX_SYNTAX_LITERAL_H
#define RX_SYNTAX_LITERAL_H
#include "paste/unicode.h"
#include "syntax/tree.h"

/* Makes `node` the INT or FLOAT that `text` spells, correctly rounded. An imaginary number is
 * OPAQUE, without its name. False if it is no number. */
bool rx_read_number(const char *text, uint32_t length, rx_node *node);

typedef enum { RX_STRING_DECODED, RX_STRING_OPAQUE, RX_STRING_BAD_ESCAPE } rx_string_status;

/* Appends the content of a closed string token. */
rx_string_status rx_read_string(const char *text, uint32_t length, rx_buffer *content);

#endif
