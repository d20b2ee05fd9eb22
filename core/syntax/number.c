/* Numbers without strtod, which depends on the locale and is slow in WebAssembly. */
#include "syntax/literal.h"

enum {
    /* No double lies halfway between two decimals that agree in this many digits. */
    MAX_DIGITS = 780,
    LIMB_COUNT = 96,
    FIVE_TO_THE_13 = 1220703125,
};

typedef struct {
    uint32_t limbs[LIMB_COUNT]; /* least significant first */
    int count;
    bool inexact; /* something nonzero was dropped below the last bit */
} big;

static void multiply_add(big *number, uint32_t factor, uint64_t carry) {
    for (int i = 0; i < number->count; i++, carry >>= 32) {
        carry += (uint64_t)number->limbs[i] * factor;
        number->limbs[i] = (uint32_t)carry;
    }
    if (carry) number->limbs[number->count++] = (uint32_t)carry;
}

static void divide(big *number, uint32_t divisor) {
    uint64_t rest = 0;
    for (int i = number->count; i--; rest %= divisor) {
        rest = rest << 32 | number->limbs[i];
        number->limbs[i] = (uint32_t)(rest / divisor);
    }
    number->count -= !number->limbs[number->count - 1];
    number->inexact |= rest != 0;
}

static uint32_t power_of_five(int exponent) {
    if (exponent >= 13) return FIVE_TO_THE_13;
    uint32_t power = 1;
    while (exponent--) power *= 5;
    return power;
}

/* Pads `number` with low zero limbs up to `count` limbs, and says by how many bits it grew. */
static int widen(big *number, int count) {
    int extra = count - number->count;
    if (extra <= 0) return 0;
    for (int i = count; i--;) number->limbs[i] = i >= extra ? number->limbs[i - extra] : 0;
    number->count = count;
    return 32 * extra;
}

/* The double nearest to number * 2^exponent. */
static double round_to_double(big *number, int exponent) {
    exponent -= widen(number, 2);
    int shift = __builtin_clz(number->limbs[number->count - 1]);
    multiply_add(number, 1U << shift, 0);
    int low = number->count - 2;
    uint64_t top = (uint64_t)number->limbs[low + 1] << 32 | number->limbs[low];
    for (int i = 0; i < low; i++) number->inexact |= number->limbs[i] != 0;
    int biased = exponent - shift + 32 * low + 63 + 1023;
    int dropped = biased > 0 ? 11 : 12 - biased;
    if (dropped > 64) return 0;
    uint64_t bits = top >> (dropped - 1), half = bits & 1;
    bool above_half = number->inexact || bits << (dropped - 1) != top;
    bits >>= 1;
    bits += half && (above_half || (bits & 1));
    /* The leading bit adds the last one to the exponent. */
    if (biased > 0) bits += (uint64_t)(biased - 1) << 52;
    if (bits > 0x7FF0000000000000U) bits = 0x7FF0000000000000U;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double scale(big *digits, int exponent) {
    if (digits->count == 1 && exponent >= -22 && exponent <= 22) {
        /* Both operands are exact, so one rounding gives the nearest double. */
        double power = 1;
        for (int i = exponent < 0 ? -exponent : exponent; i; i--) power *= 10;
        return exponent < 0 ? digits->limbs[0] / power : digits->limbs[0] * power;
    }
    for (int left = exponent; left > 0; left -= 13) multiply_add(digits, power_of_five(left), 0);
    /* A limb holds 13 factors of five, and three more leave the quotient over 64 bits. */
    int padding = exponent < 0 ? widen(digits, (12 - exponent) / 13 + 3) : 0;
    for (int left = -exponent; left > 0; left -= 13) divide(digits, power_of_five(left));
    return round_to_double(digits, exponent - padding);
}

static double read_float(const char *text, const char *end, int exponent) {
    big digits;
    digits.count = 0;
    digits.inexact = false;
    int count = 0;
    for (bool fraction = false; text < end; text++) {
        fraction |= *text == '.';
        if (*text == '.' || *text == '_') continue;
        if (count < MAX_DIGITS) {
            multiply_add(&digits, 10, rx_digit_value(*text));
            count += digits.count > 0;
            exponent -= fraction;
        } else {
            digits.inexact |= *text != '0';
            exponent += !fraction;
        }
    }
    if (!count || count + exponent < -324) return 0;
    return count + exponent > 310 ? __builtin_inf() : scale(&digits, exponent);
}

/* Steps over digits with single underscores between them, and reads them up to 2^64 - 1. */
static const char *read_digits(const char *at, const char *end, unsigned base, uint64_t *value) {
    *value = 0;
    for (const char *start = at; at < end; at++) {
        if (*at == '_' && at > start && at + 1 < end && rx_digit_value(at[1]) < base) at++;
        unsigned digit = rx_digit_value(*at);
        if (digit >= base) break;
        bool overflows = *value >> 59 && *value > (UINT64_MAX - digit) / base;
        *value = overflows ? UINT64_MAX : *value * base + digit;
    }
    return at;
}

static bool make_integer(rx_node *node, uint64_t value) {
    node->kind = RX_N_INT;
    node->integer = (int64_t)value;
    if (value > INT64_MAX) node->flags |= RX_F_HUGE;
    return true;
}

bool rx_read_number(const char *text, uint32_t length, rx_node *node) {
    const char *end = text + length;
    uint64_t value;
    const char *at = read_digits(text, end, 10, &value);
    if (at == end) return (text[0] != '0' || !value) && make_integer(node, value);

    int letter = text[1] | 0x20;
    unsigned base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
    if (text[0] == '0' && base) {
        at = text + 2 + (text[2] == '_');
        return at < end && read_digits(at, end, base, &value) == end && make_integer(node, value);
    }

    if (*at == '.') at = read_digits(at + 1, end, 10, &value);
    const char *digits_end = at;
    int exponent = 0;
    if (at < end && (*at | 0x20) == 'e') {
        const char *start = at + 1 + (at + 1 < end && (at[1] == '-' || at[1] == '+'));
        at = read_digits(start, end, 10, &value);
        if (at == start) return false;
        exponent = value < 1000000000 ? (int)value : 1000000000;
        if (start[-1] == '-') exponent = -exponent;
    }
    if (at + 1 == end && (*at | 0x20) == 'j') {
        node->kind = RX_N_OPAQUE;
        return true;
    }
    node->kind = RX_N_FLOAT;
    node->real = read_float(text, digits_end, exponent);
    return at == end;
}
