/* One element of a dtype in memory, and the rounding and wrapping that storing it implies. An
 * element takes `rx_dtype_bytes` little-endian bytes, so one narrower than a byte has its own. */
#ifndef RX_SUPPORT_ELEMENT_H
#define RX_SUPPORT_ELEMENT_H
#include "support/dtype.h"

/* `float`, `bfloat`, or one of the 8-, 6- and 4-bit formats. */
static inline bool rx_dtype_is_real(rx_dtype dtype) {
    return rx_dtype_is_float(dtype) || rx_dtype_kind_of(dtype) > RX_KIND_BOOL;
}

/* Whether the functions below take it: one lane of a bool, of an integer of up to 64 bits, or of a
 * float format of up to 64 bits. */
bool rx_dtype_has_elements(rx_dtype dtype);

/* A float format's bit pattern. Encoding rounds to nearest, ties to even. Past the largest value it
 * gives infinity, or NaN in a format without one, or the largest value in a format with neither. */
uint64_t rx_float_encode(rx_dtype dtype, double value);
double rx_float_decode(rx_dtype dtype, uint64_t bits);

static inline double rx_float_round(rx_dtype dtype, double value) {
    return rx_float_decode(dtype, rx_float_encode(dtype, value));
}

/* `value` modulo the width of an integer dtype, extended by its sign or by zeros. A bool is 0 or 1.
 * A uint64 keeps its bit pattern. */
int64_t rx_int_wrap(rx_dtype dtype, int64_t value);

/* Each takes any dtype, and converts as a cast does. A float becomes an integer by dropping its
 * fraction; NaN gives 0, and a value past 64 bits the nearest that fits them, before it wraps. */
double rx_load_real(rx_dtype dtype, const void *element);
int64_t rx_load_int(rx_dtype dtype, const void *element);
void rx_store_real(rx_dtype dtype, void *element, double value);
void rx_store_int(rx_dtype dtype, void *element, int64_t value);

#endif
