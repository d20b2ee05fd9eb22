/* Ordinary Python in a module, which is kept as its text. */
#ifndef RX_IR_PYTHON_H
#define RX_IR_PYTHON_H
#include "support/name.h"
#include "support/span.h"

/* A logical line, without its layout and comments. */
typedef struct {
    rx_span span;
    uint32_t depth; /* blocks around it */
    const rx_name *tokens;
} rx_python_line;

typedef struct {
    rx_span span;
    uint32_t margin; /* the bytes of indentation before its first line */
    RX_VEC(rx_python_line) lines;
    RX_VEC(rx_span) long_strings; /* those with a line break, which must not be indented anew */
    const rx_name *outer;         /* a name that it takes from outside the module, or NULL */
} rx_python;

/* A name whose definition is no part of the module, and a place where the module uses it. */
typedef struct {
    const rx_name *name;
    rx_span span;
} rx_outer_name;

#endif
