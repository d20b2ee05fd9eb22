#include "run/convert.h"

#include <string.h>

#include "run/executor/simd/copy.h"
#include "run/executor/simd/primitive.h"

enum { CHUNK = 256 };

/* `format` is the second operand of the primitive. */
static void convert_in_vectors(rx_tensor *to, const rx_tensor *from, rx_primitive primitive,
                               rx_lane_type type, rx_dtype format) {
    rx_u64v given[CHUNK / 2], converted[CHUNK / 2];
    rx_u32v formats = rx_u32_splat(format);
    uint32_t in = rx_dtype_bytes(from->dtype), out = rx_dtype_bytes(to->dtype);
    rx_lane_loop loop = rx_find_primitive(primitive, type).loop;
    for (size_t done = 0; done < to->count; done += CHUNK) {
        uint32_t count = to->count - done < CHUNK ? (uint32_t)(to->count - done) : CHUNK;
        rx_read_grid((char *)given, rx_tensor_element(from, done), &(rx_grid){1, count, 0, in, in});
        loop((char *)converted, &(rx_lanes){(char *)given, RX_VECTOR_BYTES},
             &(rx_lanes){(char *)&formats, 0}, NULL, count);
        rx_write_grid(rx_tensor_element(to, done), (char *)converted,
                      &(rx_grid){1, count, 0, out, out});
    }
}

void rx_convert_elements(rx_tensor *to, const rx_tensor *from) {
    if (from->dtype == to->dtype) {
        memcpy(to->data, from->data, rx_tensor_bytes(to));
    } else if (from->dtype == RX_FLOAT32 && rx_is_narrow_real(to->dtype)) {
        convert_in_vectors(to, from, RX_P_ENCODE, RX_F32, to->dtype);
    } else if (to->dtype == RX_FLOAT32 && rx_is_narrow_real(from->dtype)) {
        convert_in_vectors(to, from, RX_P_DECODE, RX_I32, from->dtype);
    } else if (to->dtype == RX_FLOAT32 && from->dtype == RX_FLOAT64) {
        convert_in_vectors(to, from, RX_P_TO_F32, RX_F64, RX_VOID);
    } else if (rx_dtype_is_real(to->dtype) || rx_dtype_is_real(from->dtype)) {
        for (size_t i = 0; i < to->count; i++) rx_tensor_set_real(to, i, rx_tensor_real(from, i));
    } else {
        for (size_t i = 0; i < to->count; i++) rx_tensor_set_int(to, i, rx_tensor_int(from, i));
    }
}
