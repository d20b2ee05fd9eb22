#include "support/element.h"

#include <math.h>

/* What a format does with its last bit patterns. */
typedef enum {
    IEEE,          /* the top exponent holds infinity and NaN */
    TOP_IS_NAN,    /* `fn`: only the pattern of all ones is NaN */
    NO_MINUS_ZERO, /* `fnuz`: the pattern of -0 is NaN */
    ALL_FINITE,    /* `fn` below 8 bits */
    POWERS_OF_TWO, /* `fnu`: no sign and no zero; all ones is NaN */
} encoding;

typedef struct {
    int exponent_bits, fraction_bits, bias;
    encoding encoding;
} format;

static format format_of(rx_dtype dtype) {
    /* In the order of DLPack's type codes, from float8_e3m4 to float4_e2m1fn. */
    static const format narrow[] = {
        {3, 4, 3, IEEE},           {4, 3, 7, IEEE},
        {4, 3, 11, NO_MINUS_ZERO}, {4, 3, 7, TOP_IS_NAN},
        {4, 3, 8, NO_MINUS_ZERO},  {5, 2, 15, IEEE},
        {5, 2, 16, NO_MINUS_ZERO}, {8, 0, 127, POWERS_OF_TWO},
        {2, 3, 1, ALL_FINITE},     {3, 2, 3, ALL_FINITE},
        {2, 1, 1, ALL_FINITE},
    };
    rx_dtype_kind kind = rx_dtype_kind_of(dtype);
    if (kind > RX_KIND_BOOL) return narrow[kind - RX_KIND_BOOL - 1];
    return kind == RX_KIND_BFLOAT ? (format){8, 7, 127, IEEE} : (format){5, 10, 15, IEEE};
}

bool rx_dtype_has_elements(rx_dtype dtype) {
    uint32_t bits = rx_dtype_bits(dtype);
    if (rx_dtype_lanes(dtype) != 1 || bits > 64) return false;
    if (rx_dtype_kind_of(dtype) == RX_KIND_FLOAT) return bits >= 16;
    return rx_dtype_kind_of(dtype) != RX_KIND_HANDLE;
}

static uint64_t sign_bit(format f) { return (uint64_t)1 << (f.exponent_bits + f.fraction_bits); }

static uint64_t largest_finite(format f) {
    uint64_t ones = sign_bit(f) - 1;
    if (f.encoding == IEEE) return ones - ((uint64_t)1 << f.fraction_bits);
    return f.encoding == TOP_IS_NAN || f.encoding == POWERS_OF_TWO ? ones - 1 : ones;
}

static uint64_t not_a_number(format f) {
    if (f.encoding == IEEE) return largest_finite(f) + 1 + ((uint64_t)1 << (f.fraction_bits - 1));
    return f.encoding == ALL_FINITE ? 0 : largest_finite(f) + 1;
}

/* Patterns count up with magnitude, so a fraction that rounds up carries into the exponent. */
static uint64_t encode_magnitude(format f, double magnitude) {
    if (isinf(magnitude)) return UINT64_MAX;
    int least = (f.encoding != POWERS_OF_TWO) - f.bias;
    int exponent = magnitude < ldexp(1, least) ? least : ilogb(magnitude);
    uint64_t steps = (uint64_t)rint(ldexp(magnitude, f.fraction_bits - exponent));
    if (f.encoding == POWERS_OF_TWO && steps) steps--;
    return ((uint64_t)(exponent - least) << f.fraction_bits) + steps;
}

static uint64_t encode_narrow(format f, double value) {
    if (isnan(value) || (f.encoding == POWERS_OF_TWO && value <= 0)) return not_a_number(f);
    uint64_t bits = encode_magnitude(f, fabs(value)), largest = largest_finite(f);
    if (bits > largest) bits = f.encoding == ALL_FINITE ? largest : largest + 1;
    bool has_sign = signbit(value) && (bits || f.encoding != NO_MINUS_ZERO);
    return has_sign ? bits | sign_bit(f) : bits;
}

static double decode_narrow(format f, uint64_t bits) {
    uint64_t magnitude = bits & (sign_bit(f) - 1), one = (uint64_t)1 << f.fraction_bits;
    if (f.encoding == NO_MINUS_ZERO && bits == sign_bit(f)) return NAN;
    int exponent = (int)(magnitude >> f.fraction_bits);
    uint64_t fraction = magnitude & (one - 1);
    double value;
    if (magnitude > largest_finite(f))
        value = f.encoding == IEEE && !fraction ? INFINITY : NAN;
    else if (exponent || f.encoding == POWERS_OF_TWO)
        value = ldexp((double)(one + fraction), exponent - f.bias - f.fraction_bits);
    else
        value = ldexp((double)fraction, 1 - f.bias - f.fraction_bits);
    return bits & sign_bit(f) ? -value : value;
}

typedef union {
    float real;
    uint32_t bits;
} word32;

typedef union {
    double real;
    uint64_t bits;
} word64;

uint64_t rx_float_encode(rx_dtype dtype, double value) {
    if (dtype == RX_FLOAT32) return (word32){.real = (float)value}.bits;
    if (dtype == RX_FLOAT64) return (word64){.real = value}.bits;
    return encode_narrow(format_of(dtype), value);
}

double rx_float_decode(rx_dtype dtype, uint64_t bits) {
    if (dtype == RX_FLOAT32) return (word32){.bits = (uint32_t)bits}.real;
    if (dtype == RX_FLOAT64) return (word64){.bits = bits}.real;
    return decode_narrow(format_of(dtype), bits);
}

int64_t rx_int_wrap(rx_dtype dtype, int64_t value) {
    if (dtype == RX_BOOL) return value != 0;
    if (rx_dtype_bits(dtype) >= 64) return value;
    uint64_t modulus = (uint64_t)1 << rx_dtype_bits(dtype);
    uint64_t sign = rx_dtype_kind_of(dtype) == RX_KIND_INT ? modulus / 2 : 0;
    return (int64_t)((((uint64_t)value & (modulus - 1)) ^ sign) - sign);
}

static uint64_t load_bits(rx_dtype dtype, const unsigned char *bytes) {
    uint64_t bits = 0;
    for (uint32_t i = rx_dtype_bytes(dtype); i--;) bits = bits << 8 | bytes[i];
    return bits;
}

static void store_bits(rx_dtype dtype, unsigned char *bytes, uint64_t bits) {
    for (uint32_t i = 0; i < rx_dtype_bytes(dtype); i++) bytes[i] = (unsigned char)(bits >> 8 * i);
}

static int64_t truncate_real(rx_dtype dtype, double value) {
    if (dtype == RX_BOOL) return value != 0;
    if (isnan(value)) return 0;
    if (value < 0x1p63) return value < -0x1p63 ? INT64_MIN : (int64_t)value;
    if (rx_dtype_kind_of(dtype) != RX_KIND_UINT) return INT64_MAX;
    return (int64_t)(value < 0x1p64 ? (uint64_t)value : UINT64_MAX);
}

double rx_load_real(rx_dtype dtype, const void *element) {
    if (rx_dtype_is_real(dtype)) return rx_float_decode(dtype, load_bits(dtype, element));
    int64_t value = rx_load_int(dtype, element);
    return rx_dtype_kind_of(dtype) == RX_KIND_UINT ? (double)(uint64_t)value : (double)value;
}

int64_t rx_load_int(rx_dtype dtype, const void *element) {
    uint64_t bits = load_bits(dtype, element);
    return rx_dtype_is_real(dtype) ? truncate_real(RX_INT64, rx_float_decode(dtype, bits))
                                   : rx_int_wrap(dtype, (int64_t)bits);
}

void rx_store_real(rx_dtype dtype, void *element, double value) {
    store_bits(dtype, element,
               rx_dtype_is_real(dtype) ? rx_float_encode(dtype, value)
                                       : (uint64_t)rx_int_wrap(dtype, truncate_real(dtype, value)));
}

void rx_store_int(rx_dtype dtype, void *element, int64_t value) {
    store_bits(dtype, element,
               rx_dtype_is_real(dtype) ? rx_float_encode(dtype, (double)value)
                                       : (uint64_t)rx_int_wrap(dtype, value));
}
