/* Steele and White's free-format algorithm. It needs no tables, and the numbers of everyday floats
 * are a few limbs long. */
#include <math.h>

#include "doc/literal.h"

enum { MAX_LIMBS = 40, MAX_DIGITS = 17, FRACTION_BITS = 52, LEAST_EXPONENT = -1074 };

typedef struct {
    uint32_t count;
    uint32_t limbs[MAX_LIMBS];
} natural;

static void multiply(natural *n, uint32_t factor) {
    uint64_t carry = 0;
    for (uint32_t i = 0; i < n->count; i++, carry >>= 32) {
        carry += (uint64_t)n->limbs[i] * factor;
        n->limbs[i] = (uint32_t)carry;
    }
    if (carry) n->limbs[n->count++] = (uint32_t)carry;
}

/* value * 2^twos * 10^tens, where a negative power counts as 0. */
static void set_scaled(natural *n, uint64_t value, int twos, int tens) {
    n->limbs[0] = (uint32_t)value;
    n->limbs[1] = (uint32_t)(value >> 32);
    n->count = n->limbs[1] ? 2 : 1;
    for (; twos > 0; twos -= 31) multiply(n, 1U << (twos < 31 ? twos : 31));
    for (; tens >= 9; tens -= 9) multiply(n, 1000000000);
    for (; tens > 0; tens--) multiply(n, 10);
}

static uint32_t limb(const natural *n, uint32_t index) {
    return n && index < n->count ? n->limbs[index] : 0;
}

/* The sign of a + b - c. `b` may be NULL. Lower limbs can only undo a difference of 0 or -1. */
static int compare_sum(const natural *a, const natural *b, const natural *c) {
    uint32_t count = a->count > c->count ? a->count : c->count;
    if (b && b->count > count) count = b->count;
    int64_t difference = 0;
    while (count-- && difference >= -1 && difference <= 0) {
        difference = difference * 0x100000000 + limb(a, count) + limb(b, count) - limb(c, count);
    }
    return (difference > 0) - (difference < 0);
}

static void subtract(natural *a, const natural *b) {
    uint64_t borrow = 0;
    for (uint32_t i = 0; i < a->count; i++) {
        uint64_t difference = (uint64_t)a->limbs[i] - limb(b, i) - borrow;
        a->limbs[i] = (uint32_t)difference;
        borrow = difference >> 63;
    }
}

/* The numbers from `value - below` to `value + above`, in units of 2^exponent, all read back. */
typedef struct {
    uint64_t value, below, above;
    int exponent;
    bool is_closed; /* the two ends do too */
} interval;

static interval interval_of(double value, rx_dtype dtype) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int biased = (int)(bits >> FRACTION_BITS);
    uint64_t fraction = bits & ((UINT64_C(1) << FRACTION_BITS) - 1);
    uint64_t mantissa = fraction | (uint64_t)(biased > 0) << FRACTION_BITS;
    int exponent = LEAST_EXPONENT + (biased ? biased - 1 : 0);

    int spare = dtype == RX_FLOAT32 ? 29 : dtype == RX_FLOAT16 ? 42 : 0;
    int subnormal_spare = (dtype == RX_FLOAT32 ? -149 : -24) - exponent;
    bool is_power = !fraction && biased > 1 && (!spare || subnormal_spare < spare);
    if (spare && subnormal_spare > spare) spare = subnormal_spare;
    /* A whole number keeps its digits: 65504.0 is as short as 65500.0. */
    bool is_whole = value < 1e16 && value == floor(value);
    if (spare && spare <= FRACTION_BITS && !is_whole && !(mantissa << (64 - spare))) {
        /* The text is read as a double first, so stay a double's step clear of a tie. */
        uint64_t half = UINT64_C(2) << spare;
        return (interval){4 * mantissa, (half >> is_power) - 4, half - 4, exponent - 2, false};
    }
    return (interval){4 * mantissa, !fraction && biased > 1 ? 1 : 2, 2, exponent - 2,
                      mantissa % 2 == 0};
}

/* The value is 0.DIGITS times ten to the `point`. */
typedef struct {
    char digits[MAX_DIGITS];
    int count, point;
} decimal;

static decimal shortest_in(interval range) {
    int top_bit = 63 - __builtin_clzll(range.value) + range.exponent;
    /* Never too high, as 0.30103 is log10(2). */
    decimal result = {.point = (int)floor(top_bit * 0.30103)};
    natural rest, below, above, unit;
    set_scaled(&rest, range.value, range.exponent, -result.point);
    set_scaled(&below, range.below, range.exponent, -result.point);
    set_scaled(&above, range.above, range.exponent, -result.point);
    set_scaled(&unit, 1, -range.exponent, result.point);
    int slack = range.is_closed;
    for (; compare_sum(&rest, &above, &unit) + slack > 0; result.point++) multiply(&unit, 10);
    for (bool done = false; !done && result.count < MAX_DIGITS;) {
        multiply(&rest, 10);
        multiply(&below, 10);
        multiply(&above, 10);
        int digit = 0;
        for (; compare_sum(&rest, NULL, &unit) >= 0; digit++) subtract(&rest, &unit);
        bool may_stay = compare_sum(&rest, NULL, &below) - slack < 0;
        bool may_rise = compare_sum(&rest, &above, &unit) + slack > 0;
        done = may_stay || may_rise;
        if (may_rise && (!may_stay || compare_sum(&rest, &rest, &unit) + digit % 2 > 0)) digit++;
        result.digits[result.count++] = (char)('0' + digit);
    }
    return result;
}

static void write_decimal(rx_buffer *buffer, const decimal *number) {
    bool is_scientific = number->point < -3 || number->point > 16;
    int point = is_scientific ? 1 : number->point;
    int end = is_scientific || number->count > point ? number->count : point + 1;
    for (int i = point > 0 ? 0 : point - 1; i < end; i++) {
        if (i == point) rx_write_char(buffer, '.');
        rx_write_char(buffer, i >= 0 && i < number->count ? number->digits[i] : '0');
    }
    if (!is_scientific) return;
    int exponent = number->point - 1, size = exponent < 0 ? -exponent : exponent;
    rx_write(buffer, exponent < 0 ? "e-" : "e+");
    if (size < 10) rx_write_char(buffer, '0');
    rx_write_int(buffer, size);
}

void rx_write_float_as(rx_buffer *buffer, double value, rx_dtype dtype) {
    if (signbit(value) && !isnan(value)) rx_write_char(buffer, '-');
    if (!isfinite(value) || value == 0) {
        rx_write(buffer, isnan(value) ? "nan" : isinf(value) ? "inf" : "0.0");
        return;
    }
    decimal number = shortest_in(interval_of(fabs(value), dtype));
    write_decimal(buffer, &number);
}

void rx_write_float(rx_buffer *buffer, double value) {
    rx_write_float_as(buffer, value, RX_FLOAT64);
}
