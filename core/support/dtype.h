/* Element types, as DLPack defines them: a kind, a width in bits and a number of lanes. */
#ifndef RX_SUPPORT_DTYPE_H
#define RX_SUPPORT_DTYPE_H
#include <stdbool.h>

#include "support/buffer.h"

/* The numbers are DLPack's, which `x.dtype.type_code` shows. Those past RX_KIND_BOOL are the
 * 8-, 6- and 4-bit float formats. */
typedef enum {
    RX_KIND_INT,
    RX_KIND_UINT,
    RX_KIND_FLOAT,
    RX_KIND_HANDLE,
    RX_KIND_BFLOAT,
    RX_KIND_BOOL = 6,
} rx_dtype_kind;

/* Equal dtypes are equal numbers. */
typedef uint32_t rx_dtype;

#define RX_DTYPE(kind, bits, lanes)                                                                \
    ((rx_dtype)(kind) | (rx_dtype)(bits) << 8 | (rx_dtype)(lanes) << 16)
#define RX_VOID ((rx_dtype)0) /* unknown */
#define RX_BOOL RX_DTYPE(RX_KIND_BOOL, 8, 1)
#define RX_INT32 RX_DTYPE(RX_KIND_INT, 32, 1)
#define RX_INT64 RX_DTYPE(RX_KIND_INT, 64, 1)
#define RX_FLOAT16 RX_DTYPE(RX_KIND_FLOAT, 16, 1)
#define RX_FLOAT32 RX_DTYPE(RX_KIND_FLOAT, 32, 1)
#define RX_FLOAT64 RX_DTYPE(RX_KIND_FLOAT, 64, 1)
#define RX_HANDLE RX_DTYPE(RX_KIND_HANDLE, 64, 1)

static inline rx_dtype_kind rx_dtype_kind_of(rx_dtype dtype) {
    return (rx_dtype_kind)(dtype & 0xFF);
}
static inline uint32_t rx_dtype_bits(rx_dtype dtype) { return dtype >> 8 & 0xFF; }
static inline uint32_t rx_dtype_lanes(rx_dtype dtype) { return dtype >> 16; }

static inline uint32_t rx_dtype_bytes(rx_dtype dtype) {
    return (rx_dtype_bits(dtype) * rx_dtype_lanes(dtype) + 7) / 8;
}

/* Signed or unsigned. */
static inline bool rx_dtype_is_integer(rx_dtype dtype) {
    return dtype != RX_VOID && rx_dtype_kind_of(dtype) <= RX_KIND_UINT;
}

/* `float` or `bfloat`, as TVM's operators mean it: the narrow formats do not count. */
static inline bool rx_dtype_is_float(rx_dtype dtype) {
    return rx_dtype_kind_of(dtype) == RX_KIND_FLOAT || rx_dtype_kind_of(dtype) == RX_KIND_BFLOAT;
}

typedef enum {
    RX_DTYPE_VALID,
    RX_DTYPE_IMPOSSIBLE, /* TVM reads it, but there is no such type: `float33`, `int0` */
    RX_DTYPE_UNREADABLE,
} rx_dtype_status;

/* "" and "void" are RX_VOID. */
rx_dtype_status rx_dtype_parse(const char *text, size_t length, rx_dtype *dtype);
void rx_write_dtype(rx_buffer *buffer, rx_dtype dtype);
const char *rx_dtype_text(rx_arena *arena, rx_dtype dtype);

#endif
