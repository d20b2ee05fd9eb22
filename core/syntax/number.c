/* Python's number literals. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "syntax/literal.h"

/* No double lies halfway between two decimals that agree in this many digits. */
enum { MAX_DIGITS = 780 };

/* A double holds such an integer and such a power of ten, so one operation rounds rightly. With
 * strtod alone, a large constant takes twice as long to read. */
enum { EXACT_DIGITS = 15, EXACT_EXPONENT = 22 };

static double scale_exactly(double value, int exponent) {
    double power = 1;
    for (int i = abs(exponent); i; i--) power *= 10;
    return exponent < 0 ? value / power : value * power;
}

/* 64 bits hold such an integer, and twice such a power of five. TVM prints 17 digits, as in
 * 1.0000000000000001e-05, for which strtod emulates 128-bit floats in WebAssembly. */
enum { WORD_DIGITS = 19, WORD_PLACES = 27 };

/* Long division to 63 bits, of which the last says whether more would follow. */
static double divide_exactly(uint64_t value, int places) {
    uint64_t divisor = 1;
    for (int i = 0; i < places; i++) divisor *= 5;
    uint64_t quotient = value / divisor, rest = value % divisor;
    for (; !(quotient >> 62); places++) {
        bool fits = 2 * rest >= divisor;
        quotient = 2 * quotient + fits;
        rest = 2 * rest - (fits ? divisor : 0);
    }
    return ldexp((double)(quotient | (rest != 0)), -places);
}

/* strtod gets digits and an exponent alone, since its decimal point depends on the locale. */
static double read_float(const char *text, const char *end, int exponent) {
    char digits[MAX_DIGITS + sizeof "1e-2147483648"];
    int count = 0;
    for (bool fraction = false; text < end; text++) {
        fraction |= *text == '.';
        if (*text == '.' || *text == '_') continue;
        /* Past the limit, one digit that is not 0 stands for all the rest. */
        if (count < MAX_DIGITS || (count == MAX_DIGITS && *text != '0')) {
            digits[count] = *text;
            count += count || *text != '0';
            exponent -= fraction;
        } else {
            exponent += !fraction;
        }
    }
    if (!count) return 0;
    uint64_t value = 0;
    for (int i = 0; i < count && i < WORD_DIGITS; i++) value = 10 * value + (digits[i] - '0');
    if (count <= EXACT_DIGITS && abs(exponent) <= EXACT_EXPONENT)
        return scale_exactly((double)value, exponent);
    if (count <= WORD_DIGITS && exponent <= 0 && exponent >= -WORD_PLACES)
        return divide_exactly(value, -exponent);
    (void)snprintf(digits + count, sizeof digits - (size_t)count, "e%d", exponent);
    return strtod(digits, NULL);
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
