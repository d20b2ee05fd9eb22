/* `R.const`: Python numbers and lists as a tensor of a dtype, converted as NumPy converts them. */
#include <math.h>

#include "ir/build.h"
#include "ops/python/convert.h"
#include "support/bounds.h"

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

static bool store_number(rx_context *cx, const rx_value *number, rx_tensor *tensor, size_t index) {
    bool is_float = number->kind == RX_V_FLOAT;
    if (rx_dtype_is_integer(tensor->dtype) &&
        !(is_float ? fabs(number->real) < 0x1p63 && fits((int64_t)number->real, tensor->dtype)
                   : fits(number->integer, tensor->dtype))) {
        rx_report(cx, RX_E_ARITHMETIC, number->span, "this number does not fit in %s",
                  rx_dtype_text(&cx->arena, tensor->dtype));
        return false;
    }
    if (is_float)
        rx_tensor_set_real(tensor, index, number->real);
    else
        rx_tensor_set_int(tensor, index, number->integer);
    return true;
}

/* Calls itself on each row. Without a tensor it only checks the shape. */
static bool convert(rx_context *cx, const rx_value *value, const int64_t *shape, uint32_t rank,
                    rx_tensor *tensor, size_t *next) {
    bool is_row = rx_value_is_sequence(value);
    if (value->kind == RX_V_POISON) return false;
    if (is_row != (rank > 0) || (is_row && value->count != *shape)) {
        rx_report(cx, RX_E_WRONG_VALUE, value->span,
                  "the rows of a constant must all have the same shape");
        return false;
    }
    rx_value number;
    if (!is_row)
        return !tensor ||
               (read_number(cx, value, &number) && store_number(cx, &number, tensor, (*next)++));
    for (uint32_t i = 0; i < value->count; i++) {
        if (!convert(cx, &value->items[i], shape + 1, rank - 1, tensor, next)) return false;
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
    int64_t shape[RX_MAX_NESTING];
    uint32_t rank = 0;
    for (const rx_value *row = value; rx_value_is_sequence(row) && rank < RX_MAX_NESTING;
         row = row->items) {
        shape[rank++] = row->count;
        if (row->count == 0) break;
    }
    if (!dtype) dtype = default_dtype(value);
    if (!rx_dtype_has_elements(dtype)) {
        rx_report(cx, RX_E_WRONG_VALUE, span, "a constant cannot be written with the dtype %s",
                  rx_dtype_text(&cx->arena, dtype));
        return rx_expr_poison(cx, span);
    }
    /* The first rows may promise far more elements than are written. */
    rx_tensor *tensor = convert(cx, value, shape, rank, NULL, NULL)
                            ? rx_tensor_new(&cx->arena, dtype, rank, shape)
                            : NULL;
    return tensor && convert(cx, value, shape, rank, tensor, &(size_t){0})
               ? rx_expr_constant(cx, span, tensor)
               : rx_expr_poison(cx, span);
}
