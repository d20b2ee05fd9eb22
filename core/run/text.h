/* The values of a run in words, for messages and for `R.print`. */
#ifndef RX_RUN_TEXT_H
#define RX_RUN_TEXT_H
#include "run/value.h"

/* (2, 3) */
const char *rx_extents_text(rx_arena *arena, const int64_t *dims, uint32_t count);
/* [1, 0]: the indices of the element at a flat index. */
const char *rx_position_text(rx_arena *arena, const int64_t *dims, uint32_t count, size_t flat);
/* 1.5 MiB */
const char *rx_bytes_text(rx_arena *arena, uint64_t bytes);
/* "a tensor" */
const char *rx_run_kind_text(rx_run_kind kind);
/* "a float32 tensor of shape (2, 3)", "a tuple of 2" */
const char *rx_value_description(rx_arena *arena, const rx_run_value *value);

void rx_write_scalar(rx_buffer *out, rx_kernel_scalar scalar);
/* As a Python literal, with the middle of a large tensor left out. Its elements must be written. */
void rx_write_run_value(rx_buffer *out, const rx_run_value *value);

#endif
