/* Floats and strings as Python writes them. */
#ifndef RX_DOC_LITERAL_H
#define RX_DOC_LITERAL_H
#include "doc/doc.h"
#include "support/dtype.h"

/* Python's `repr`: the shortest text that reads back exactly, or `inf`, `-inf` or `nan`. */
void rx_write_float(rx_buffer *buffer, double value);
/* The shortest text that gives `value` again once it is read and rounded to `dtype`. */
void rx_write_float_as(rx_buffer *buffer, double value, rx_dtype dtype);

/* A string literal on one line. Whatever is invisible or steers a terminal is escaped. */
void rx_write_quoted(rx_buffer *buffer, const char *bytes, size_t length);
void rx_doc_quoted(rx_doc *doc, const char *bytes, size_t length);

#endif
