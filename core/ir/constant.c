/* `R.const`: Python numbers and lists as a tensor of a dtype, converted as NumPy converts them. */
#include <math.h>

#include "ir/build.h"
#include "ir/convert.h"
#include "support/bounds.h"

/* The nearest value with `digits` significant bits, no finer than 2^`least`, and below 2^`most`. */
static double round_to_format(double value, int digits, int least, int most) {
    int exponent;
    if (!isfinite(value)) return value;
    (void)frexp(value, &exponent);
    int step = exponent - digits < least ? least : exponent - digits;
    double rounded = ldexp(rint(ldexp(value, -step)), step);
    return fabs(rounded) >= ldexp(1, most) ? copysign(INFINITY, value) : rounded;
}

static double round_to_dtype(double value, rx_dtype dtype) {
    if (rx_dtype_kind_of(dtype) == RX_KIND_BFLOAT) return round_to_format(value, 8, -133, 128);
    if (dtype == RX_FLOAT16) return round_to_format(value, 11, -24, 16);
    return dtype == RX_FLOAT32 ? round_to_format(value, 24, -149, 128) : value;
}

bool rx_parse_non_finite(const rx_name *text, double *value) {
    static const char *const spellings[] = {"nan", "inf", "+inf", "infinity", "Infinity", "-inf"};
    for (size_t i = 0; i < RX_COUNT(spellings); i++) {
        if (!rx_name_is(text, spellings[i])) continue;
        *value = i == 0 ? NAN : text->text[0] == '-' ? -INFINITY : INFINITY;
        return true;
    }
    return false;
}

/* As a BOOL, an INT or a FLOAT. */
static bool read_number(rx_context *cx, const rx_value *value, rx_value *number) {
    *number = *value;
    if (value->kind == RX_V_DIM && value->dim->kind == RX_DIM_INT) {
        *number = (rx_value){RX_V_INT, value->span, .integer = value->dim->integer};
    } else if (value->kind == RX_V_DIM && value->dim->kind == RX_DIM_FLOAT) {
        *number = (rx_value){RX_V_FLOAT, value->span, .real = value->dim->real};
    } else if (value->kind == RX_V_STRING && rx_parse_non_finite(value->string, &number->real)) {
        number->kind = RX_V_FLOAT;
    }
    if (number->kind == RX_V_BOOL || number->kind == RX_V_INT || number->kind == RX_V_FLOAT)
        return true;
    rx_reject_value(cx, value, "a number or a list of numbers");
    return false;
}

static bool fits(int64_t value, rx_dtype dtype) {
    uint32_t bits = rx_dtype_bits(dtype);
    if (rx_dtype_kind_of(dtype) == RX_KIND_UINT)
        return value >= 0 && (bits >= 63 || value >> bits == 0);
    return bits >= 64 || value >> (bits - 1) == 0 || value >> (bits - 1) == -1;
}

static bool convert_number(rx_context *cx, rx_value *number, rx_dtype dtype) {
    double real = number->kind == RX_V_FLOAT ? number->real : (double)number->integer;
    if (dtype == RX_BOOL) {
        *number = (rx_value){RX_V_BOOL, number->span, .integer = real != 0};
    } else if (!rx_dtype_is_integer(dtype)) {
        *number = (rx_value){RX_V_FLOAT, number->span, .real = round_to_dtype(real, dtype)};
    } else {
        bool whole = number->kind != RX_V_FLOAT || fabs(real) < 0x1p63;
        if (number->kind == RX_V_FLOAT) number->integer = whole ? (int64_t)real : 0;
        number->kind = RX_V_INT;
        if (!whole || !fits(number->integer, dtype)) {
            rx_report(cx, RX_E_ARITHMETIC, number->span, "this number does not fit in %s",
                      rx_dtype_text(&cx->arena, dtype));
            return false;
        }
    }
    return true;
}

static bool convert(rx_context *cx, const rx_value *value, const rx_sinfo *tensor, int32_t axis,
                    rx_value *out) {
    bool is_row = rx_value_is_sequence(value);
    if (value->kind == RX_V_POISON) return false;
    if (is_row != (axis < tensor->rank) ||
        (is_row && value->count != tensor->dims[axis]->integer)) {
        rx_report(cx, RX_E_WRONG_VALUE, value->span,
                  "the rows of a constant must all have the same shape");
        return false;
    }
    if (!is_row) return read_number(cx, value, out) && convert_number(cx, out, tensor->dtype);
    rx_value *items = rx_alloc_array(&cx->arena, value->count, sizeof *items);
    *out = (rx_value){RX_V_LIST, value->span, value->count, .items = items};
    for (uint32_t i = 0; i < value->count; i++) {
        if (!convert(cx, &value->items[i], tensor, axis + 1, &items[i])) return false;
    }
    return true;
}

static rx_dtype default_dtype(const rx_value *value) {
    if (value->kind == RX_V_BOOL) return RX_BOOL;
    if (value->kind == RX_V_INT || (value->kind == RX_V_DIM && rx_dim_is_int(value->dim)))
        return RX_INT32;
    if (!rx_value_is_sequence(value) || value->count == 0) return RX_FLOAT32;
    rx_dtype widest = RX_BOOL;
    for (uint32_t i = 0; i < value->count && widest != RX_FLOAT32; i++) {
        rx_dtype dtype = default_dtype(&value->items[i]);
        if (dtype != RX_BOOL) widest = dtype;
    }
    return widest;
}

rx_expr *rx_value_to_constant(rx_context *cx, rx_span span, const rx_value *value, rx_dtype dtype) {
    const rx_dim *dims[RX_MAX_NESTING];
    int32_t rank = 0;
    for (const rx_value *row = value; rx_value_is_sequence(row) && rank < RX_MAX_NESTING;
         row = row->items) {
        dims[rank++] = rx_dim_int(cx, row->count);
        if (row->count == 0) break;
    }
    const rx_sinfo *tensor =
        rx_sinfo_tensor(cx, dtype ? dtype : default_dtype(value), rank, dims, NULL);
    rx_constant *constant = RX_NEW(&cx->arena, rx_constant);
    constant->index = -1;
    if (!convert(cx, value, tensor, 0, &constant->data)) return rx_expr_poison(cx, span);
    rx_expr *expr = rx_expr_new(cx, RX_X_CONSTANT, span, tensor);
    expr->constant = constant;
    return expr;
}
