#include <math.h>

#include "expect.h"
#include "ir/tensor.h"

static rx_dtype named(const char *text) {
    rx_dtype dtype;
    EXPECT(rx_dtype_parse(text, strlen(text), &dtype) == RX_DTYPE_VALID);
    return dtype;
}

/* The limits are those of the formats' specifications. */
static const struct {
    const char *name;
    double largest, smallest, overflow;
} formats[] = {
    {"float16", 65504, 0x1p-24, INFINITY},
    {"bfloat16", 0x1.fep127, 0x1p-133, INFINITY},
    {"float8_e3m4", 15.5, 0x1p-6, INFINITY},
    {"float8_e4m3", 240, 0x1p-9, INFINITY},
    {"float8_e4m3b11fnuz", 30, 0x1p-13, NAN},
    {"float8_e4m3fn", 448, 0x1p-9, NAN},
    {"float8_e4m3fnuz", 240, 0x1p-10, NAN},
    {"float8_e5m2", 57344, 0x1p-16, INFINITY},
    {"float8_e5m2fnuz", 57344, 0x1p-17, NAN},
    {"float8_e8m0fnu", 0x1p127, 0x1p-127, NAN},
    {"float6_e2m3fn", 7.5, 0.125, 7.5},
    {"float6_e3m2fn", 28, 0.0625, 28},
    {"float4_e2m1fn", 6, 0.5, 6},
};

static void every_pattern_survives_decoding(void) {
    for (size_t i = 0; i < RX_COUNT(formats); i++) {
        rx_dtype dtype = named(formats[i].name);
        double largest = 0, smallest = INFINITY;
        for (uint64_t bits = 0; bits >> rx_dtype_bits(dtype) == 0; bits++) {
            double value = rx_float_decode(dtype, bits);
            if (!isnan(value)) EXPECT(rx_float_encode(dtype, value) == bits);
            if (isfinite(value) && value > largest) largest = value;
            if (value > 0 && value < smallest) smallest = value;
        }
        EXPECT(largest == formats[i].largest && smallest == formats[i].smallest);
        double overflow = rx_float_round(dtype, 4 * largest);
        EXPECT(isnan(formats[i].overflow) ? isnan(overflow) : overflow == formats[i].overflow);
    }
}

static void ties_round_to_even(void) {
    EXPECT(rx_float_round(RX_FLOAT16, 2049) == 2048);
    EXPECT(rx_float_round(RX_FLOAT16, 2051) == 2052);
    EXPECT(rx_float_round(RX_FLOAT16, 0x1p-25) == 0);
    EXPECT(rx_float_round(RX_FLOAT16, 65519) == 65504);
    EXPECT(rx_float_round(RX_FLOAT16, -65520) == -INFINITY);
    EXPECT(isnan(rx_float_round(RX_FLOAT16, NAN)));
    EXPECT(rx_float_round(named("float8_e4m3fnuz"), -1e-9) == 0);
}

static void integers_wrap(void) {
    EXPECT(rx_int_wrap(named("int8"), 200) == -56);
    EXPECT(rx_int_wrap(named("uint8"), -1) == 255);
    EXPECT(rx_int_wrap(named("int4"), 8) == -8);
    EXPECT(rx_int_wrap(RX_BOOL, 256) == 1);
}

static void tensors_hold_elements(void) {
    rx_arena arena = {0};
    rx_tensor *a = rx_tensor_new(&arena, named("int16"), 2, (int64_t[]){2, 3});
    rx_tensor *b = rx_tensor_new(&arena, named("int16"), 2, (int64_t[]){2, 3});
    EXPECT(a->count == 6 && rx_tensor_bytes(a) == 12 && rx_tensors_identical(a, b));
    rx_tensor_set_real(a, 5, -7.9);
    EXPECT(rx_tensor_int(a, 5) == -7 && rx_tensor_real(a, 4) == 0 && !rx_tensors_identical(a, b));

    rx_tensor *wide = rx_tensor_new(&arena, named("uint64"), 0, NULL);
    rx_tensor_set_real(wide, 0, 0x1p63);
    EXPECT(rx_tensor_real(wide, 0) == 0x1p63);

    EXPECT(!rx_tensor_new(&arena, RX_FLOAT32, 2, (int64_t[]){INT64_MAX, 4}));
    EXPECT(!rx_tensor_new(&arena, RX_FLOAT32, 1, (int64_t[]){-1}));
    EXPECT(rx_tensor_new(&arena, RX_FLOAT32, 3, (int64_t[]){INT64_MAX, 4, 0})->count == 0);
    rx_arena_free(&arena);
}

int main(void) {
    every_pattern_survives_decoding();
    ties_round_to_even();
    integers_wrap();
    tensors_hold_elements();
    return EXPECT_STATUS;
}
