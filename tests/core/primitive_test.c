/* The executor's vector forms agree with the C library and with support/element.h, on floats from
 * all over their range. */
#include <math.h>

#include "arith/checked.h"
#include "expect.h"
#include "run/executor/simd/primitive.h"
#include "support/element.h"

static uint32_t applied(rx_primitive primitive, rx_lane_type type, uint32_t bits, rx_dtype format) {
    rx_u32v in = rx_u32_splat(bits), second = rx_u32_splat(format), out;
    rx_find_primitive(primitive, type)
        .loop((char *)&out, &(rx_lanes){(char *)&in, 0}, &(rx_lanes){(char *)&second, 0}, NULL, 1);
    return out[0];
}

static double decoded(uint32_t bits) { return rx_float_decode(RX_FLOAT32, bits); }

static bool is_same(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static bool is_near(double found, double exact) {
    float rounded = (float)exact, size = fabsf(rounded);
    if (!isfinite(rounded) || exact == 0) return is_same(found, rounded);
    return fabs(found - exact) <= 2 * (nextafterf(size, INFINITY) - size);
}

/* Every exponent, the zeros and the infinities, and for each a few fractions. */
static uint32_t sample(uint32_t number) {
    uint32_t fraction = number % 64 ? number * 2654435761U >> 9 : 0;
    return number / 64 << 23 | fraction;
}

enum { SAMPLES = 512 * 64 };

static void check_function(rx_primitive primitive, double (*exact)(double)) {
    for (uint32_t i = 0; i < SAMPLES; i++) {
        double x = decoded(sample(i));
        if (EXPECT(is_near(decoded(applied(primitive, RX_F32, sample(i), 0)), exact(x)))) continue;
        (void)fprintf(stderr, "primitive %d at %a\n", primitive, x);
        return;
    }
}

static double binary_log(double x) {
    rx_f64v in = {x, x}, out;
    rx_find_primitive(RX_P_LOG2, RX_F64)
        .loop((char *)&out, &(rx_lanes){(char *)&in, 0}, NULL, NULL, 1);
    return out[0];
}

static void check_binary_log(void) {
    for (int exponent = -1074; exponent < 1024; exponent++)
        EXPECT(binary_log(ldexp(1, exponent)) == exponent);
    for (uint32_t i = 0; i < SAMPLES && !expect_failures; i++) {
        double x = decoded(sample(i)), found = binary_log(x), exact = log2(x);
        EXPECT(is_same(found, exact) || fabs(found - exact) <= 0x1p-51 * fabs(exact));
    }
}

static bool divides_exactly(rx_i32v dividends, int32_t divisor) {
    rx_i32v divisors = {divisor, divisor, divisor, divisor}, quotients, rests;
    rx_lanes a = {(char *)&dividends, RX_VECTOR_BYTES}, b = {(char *)&divisors, 0};
    rx_find_primitive(RX_P_FLOORDIV, RX_I32).loop((char *)&quotients, &a, &b, NULL, 4);
    rx_find_primitive(RX_P_FLOORMOD, RX_I32).loop((char *)&rests, &a, &b, NULL, 4);
    for (int i = 0; i < 4; i++)
        if (quotients[i] != rx_floor_div(dividends[i], divisor) ||
            rests[i] != rx_floor_mod(dividends[i], divisor))
            return false;
    return true;
}

/* A reciprocal is furthest off for the largest dividends, on either side of a multiple. */
static void check_division(void) {
    for (uint32_t i = 1; i < SAMPLES && !expect_failures; i++) {
        int32_t divisor = (int32_t)(i < 1025 ? i : (i * 2654435761U >> (1 + i % 24)) | 1);
        int32_t last = INT32_MAX / divisor * divisor;
        EXPECT(divides_exactly((rx_i32v){last, last - 1, -last, -last - 1}, divisor));
        EXPECT(divides_exactly((rx_i32v){INT32_MIN, INT32_MAX, 0, -1}, divisor));
    }
    EXPECT(divides_exactly((rx_i32v){INT32_MIN, INT32_MAX, 0, -1}, INT32_MAX));
}

static bool encodes(rx_dtype format, uint32_t bits) {
    uint32_t found = applied(RX_P_ENCODE, RX_F32, bits, format);
    return is_same(rx_float_decode(format, found), rx_float_round(format, decoded(bits)));
}

/* `half_step` is the bit of a float32 that is half of the format's last place. */
static void check_format(rx_dtype format, uint32_t half_step) {
    for (uint32_t i = 0; i < 1 << 16 && !expect_failures; i++) {
        uint32_t bits = applied(RX_P_DECODE, RX_I32, i, format), tie = bits + half_step;
        EXPECT(is_same(decoded(bits), rx_float_decode(format, i)));
        EXPECT(encodes(format, tie - 1) && encodes(format, tie) && encodes(format, tie + 1));
        EXPECT(encodes(format, sample(i % SAMPLES)));
    }
}

int main(void) {
    check_function(RX_P_EXP, exp);
    check_function(RX_P_LOG, log);
    check_function(RX_P_TANH, tanh);
    check_function(RX_P_ERF, erf);
    check_function(RX_P_SIN, sin);
    check_function(RX_P_COS, cos);
    check_binary_log();
    check_division();
    check_format(RX_FLOAT16, 1 << 12);
    check_format(RX_DTYPE(RX_KIND_BFLOAT, 16, 1), 1 << 15);
    return EXPECT_STATUS;
}
