/* A dense, row-major tensor: a constant of the IR, or a value in a run. */
#ifndef RX_IR_TENSOR_H
#define RX_IR_TENSOR_H
#include "ir/attr.h"
#include "support/element.h"

typedef struct {
    rx_dtype dtype;
    uint32_t rank;
    const int64_t *shape;
    size_t count; /* of elements: the product of `shape` */
    void *data;   /* `count` elements, as support/element.h lays them out */
} rx_tensor;

/* Fills in all but `data`, and keeps `shape` by reference. False if an extent is negative or the
 * bytes would not fit in memory. */
bool rx_tensor_init(rx_tensor *tensor, rx_dtype dtype, uint32_t rank, const int64_t *shape);

/* Zeros, with a copy of `shape`. NULL where rx_tensor_init is false. */
rx_tensor *rx_tensor_new(rx_arena *arena, rx_dtype dtype, uint32_t rank, const int64_t *shape);

const rx_sinfo *rx_tensor_sinfo(rx_context *cx, const rx_tensor *tensor);

/* An element as a bool, an int or a float. */
rx_attr rx_tensor_item(const rx_tensor *tensor, size_t index);

/* The same dtype, shape and bytes. */
bool rx_tensors_identical(const rx_tensor *a, const rx_tensor *b);

static inline size_t rx_tensor_bytes(const rx_tensor *tensor) {
    return tensor->count * rx_dtype_bytes(tensor->dtype);
}

static inline void *rx_tensor_element(const rx_tensor *tensor, size_t index) {
    return (char *)tensor->data + index * rx_dtype_bytes(tensor->dtype);
}

/* By flat index, for a dtype that rx_dtype_has_elements. They convert as a cast does. */
static inline double rx_tensor_real(const rx_tensor *tensor, size_t index) {
    return rx_load_real(tensor->dtype, rx_tensor_element(tensor, index));
}

static inline int64_t rx_tensor_int(const rx_tensor *tensor, size_t index) {
    return rx_load_int(tensor->dtype, rx_tensor_element(tensor, index));
}

static inline void rx_tensor_set_real(rx_tensor *tensor, size_t index, double value) {
    rx_store_real(tensor->dtype, rx_tensor_element(tensor, index), value);
}

static inline void rx_tensor_set_int(rx_tensor *tensor, size_t index, int64_t value) {
    rx_store_int(tensor->dtype, rx_tensor_element(tensor, index), value);
}

#endif
