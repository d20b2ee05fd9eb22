/* Single instructions of WebAssembly that its compiler does not find from plain C. */
#ifndef RX_RUN_EXECUTOR_SIMD_TARGET_H
#define RX_RUN_EXECUTOR_SIMD_TARGET_H
#include <math.h>

#include "run/executor/simd/vector.h"

/* RX_LESSER and RX_GREATER give `a` if either is a NaN. RX_LANEWISE applies a float function of the
 * C library, which the instruction names in its own way. */
#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#define RX_LESSER(a, b) ((rx_f32v)wasm_f32x4_pmin((v128_t)(a), (v128_t)(b)))
#define RX_GREATER(a, b) ((rx_f32v)wasm_f32x4_pmax((v128_t)(a), (v128_t)(b)))
#define RX_LANEWISE(function, instruction, x) ((rx_f32v)wasm_f32x4_##instruction((v128_t)(x)))
#else
#define RX_LESSER(a, b) RX_BLEND(rx_f32v, (b) < (a), b, a)
#define RX_GREATER(a, b) RX_BLEND(rx_f32v, (a) < (b), b, a)
#define RX_LANEWISE(function, instruction, x)                                                      \
    ((rx_f32v){function((x)[0]), function((x)[1]), function((x)[2]), function((x)[3])})
#endif

#endif
