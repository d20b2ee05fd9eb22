/* From what was written to what a construct needs: a scalar, a dtype, a string, a range. */
#include <math.h>

#include "arith/prove.h"
#include "check/kernels/reader.h"
#include "kernel/analysis/same.h"
#include "support/element.h"

static bool is_buffer_access(const rx_kexpr *value) {
    return value->kind == RX_K_INDEX && rx_k_operand(value, 0)->kind == RX_K_BUFFER;
}

bool rx_kr_is_opaque(const rx_kexpr *value) {
    switch (value->kind) {
    case RX_K_POISON:
    case RX_K_STRING:
    case RX_K_BUFFER:
    case RX_K_SLICE:
    case RX_K_TUPLE:
    case RX_K_LIST:
    case RX_K_DICT:
    case RX_K_LAMBDA: return false;
    case RX_K_WORD: return !rx_kr_is_none(value) && !rx_is_core_word(value->name);
    default: return !value->dtype;
    }
}

static const char *describe(const rx_kexpr *value) {
    switch (value->kind) {
    case RX_K_STRING: return "a string";
    case RX_K_BUFFER: return "a whole buffer";
    case RX_K_SLICE: return "a slice";
    case RX_K_TUPLE: return "a tuple";
    case RX_K_LIST: return "a list";
    case RX_K_DICT: return "a dict";
    case RX_K_LAMBDA: return "a lambda";
    case RX_K_WORD: return rx_kr_is_none(value) ? "no value" : "a function that is not called";
    default: return value->is_bare ? "a number" : "a scalar";
    }
}

const rx_kexpr *rx_kr_reject(rx_kreader *r, const rx_kexpr *value, const char *expected) {
    if (rx_kr_is_poison(value)) return value;
    rx_diag *diag = rx_report(r->cx, RX_E_WRONG_VALUE, value->span, "expected %s, but `%s` is %s",
                              expected, rx_quote(r->ck, value->span), describe(value));
    if (value->kind == RX_K_BUFFER) {
        uint32_t rank = value->buffer->shape.count;
        rx_diag_help(r->cx, diag, "a kernel works on one element at a time; give it %u ind%s%s",
                     rank, rank == 1 ? "ex" : "ices", rank ? "" : ", written `[()]`");
        rx_diag_related(r->cx, diag, value->buffer->name_span, "it is defined here");
    }
    return rx_kr_poison(r, value->span);
}

const rx_kexpr *rx_kr_scalar(rx_kreader *r, const rx_kexpr *value) {
    if (value->is_bare) {
        rx_kexpr *typed = RX_COPY(&r->cx->arena, value, 1);
        typed->is_bare = false;
        return typed;
    }
    /* `T.int64()` as an operand declares a variable and uses it at once. */
    if (rx_kr_is_new_var(value)) RX_PUSH(&r->cx->scratch, r->k.declared_uses, value);
    if (!rx_k_is_python(value) || value->dtype) return value;
    if (is_buffer_access(value)) return rx_kr_vector_load(r, value);
    return rx_kr_is_opaque(value) ? value : rx_kr_reject(r, value, "a scalar");
}

const rx_kexpr *rx_kr_integer(rx_kreader *r, const rx_kexpr *value, rx_code code,
                              const char *what) {
    value = rx_kr_scalar(r, value);
    if (!value->dtype || rx_dtype_is_integer(value->dtype)) return value;
    rx_diag *diag = rx_report(r->cx, code, value->span, "%s is an integer, but `%s` is %s", what,
                              rx_quote(r->ck, value->span), rx_kr_dtype_text(r, value->dtype));
    rx_diag_help(r->cx, diag, "convert it with `T.Cast(\"int32\", ...)`");
    if (code == RX_E_INDEX_TYPE)
        diag->basis = RX_BEYOND_TVM; /* it fails only when it is compiled */
    return rx_kr_poison(r, value->span);
}

const rx_kexpr *rx_kr_boolean(rx_kreader *r, const rx_kexpr *value, const char *what) {
    value = rx_kr_scalar(r, value);
    if (!value->dtype || rx_dtype_kind_of(value->dtype) == RX_KIND_BOOL) return value;
    rx_diag *diag =
        rx_report(r->cx, RX_E_SCALAR_DTYPE, value->span, "`%s` needs a bool, but `%s` is %s", what,
                  rx_quote(r->ck, value->span), rx_kr_dtype_text(r, value->dtype));
    rx_diag_help(r->cx, diag, "compare it, as with `!= 0`");
    return rx_kr_poison(r, value->span);
}

static bool literal_fits(rx_kreader *r, const rx_kexpr *literal, rx_dtype dtype) {
    if (!rx_dtype_has_elements(dtype) || dtype == RX_BOOL) return true;
    bool is_int = literal->kind == RX_K_INT;
    bool is_unsigned = rx_dtype_kind_of(dtype) == RX_KIND_UINT;
    if (is_int && !rx_dtype_is_real(dtype)) {
        if (!literal->dim) return is_unsigned && rx_dtype_bits(dtype) == 64;
        return rx_int_wrap(dtype, literal->integer) == literal->integer &&
               (!is_unsigned || literal->integer >= 0);
    }
    double value = is_int ? (double)literal->integer : literal->real;
    if (!rx_dtype_is_real(dtype)) return isfinite(value);
    if (!isfinite(value) || !rx_dtype_is_float(dtype) || fabs(value) <= 1) return true;
    return fabs(value) <= rx_k_highest(RX_KB(r, literal->span), dtype)->real;
}

const rx_kexpr *rx_kr_cast(rx_kreader *r, rx_span span, rx_dtype dtype, const rx_kexpr *value) {
    if (!value->dtype || value->dtype == dtype) return value;
    uint32_t lanes = rx_dtype_lanes(value->dtype);
    bool is_literal = value->kind == RX_K_INT || value->kind == RX_K_FLOAT;
    if (is_literal && !literal_fits(r, value, rx_k_with_lanes(dtype, 1))) {
        rx_report(r->cx, RX_E_SCALAR_DTYPE, value->span, "`%s` does not fit in %s",
                  rx_quote(r->ck, value->span), rx_kr_dtype_text(r, dtype));
    } else if (value->dtype == RX_HANDLE || (lanes > 1 && lanes != rx_dtype_lanes(dtype))) {
        rx_report(r->cx, RX_E_SCALAR_DTYPE, value->span, "`%s` is %s, which cannot be cast to %s",
                  rx_quote(r->ck, value->span), rx_kr_dtype_text(r, value->dtype),
                  rx_kr_dtype_text(r, dtype));
    } else {
        return rx_k_cast(RX_KB(r, span), dtype, value);
    }
    return rx_kr_poison(r, span);
}

static rx_koutcome mismatch(rx_kreader *r, const rx_kexpr *value, const char *expected) {
    if (rx_kr_is_opaque(value)) return RX_KR_UNKNOWN;
    rx_kr_reject(r, value, expected);
    return RX_KR_FAULT;
}

rx_koutcome rx_kr_string(rx_kreader *r, const rx_kexpr *value, const rx_name **string) {
    if (!value) return RX_KR_DONE;
    if (value->kind != RX_K_STRING) return mismatch(r, value, "a string");
    *string = value->name;
    return RX_KR_DONE;
}

rx_koutcome rx_kr_dtype(rx_kreader *r, const rx_kexpr *value, rx_dtype *dtype) {
    if (!value) return RX_KR_DONE;
    if (value->kind != RX_K_STRING) return mismatch(r, value, "a dtype, such as \"float32\"");

    const rx_name *text = value->name;
    if (!text->dtype && rx_is_exotic_dtype(text->text)) return RX_KR_UNKNOWN;
    rx_value string = {RX_V_STRING, value->span, .string = text};
    if (!rx_value_to_dtype(r->cx, &string, dtype)) return RX_KR_FAULT;
    return *dtype ? RX_KR_DONE : RX_KR_UNKNOWN;
}

rx_koutcome rx_kr_count(rx_kreader *r, const rx_kexpr *value, uint32_t *count) {
    if (!value) return RX_KR_DONE;
    if (value->kind != RX_K_INT) return mismatch(r, value, "a whole number");
    if (value->integer > INT32_MAX) return RX_KR_UNKNOWN;
    *count = value->integer < 0 ? 0 : (uint32_t)value->integer;
    return RX_KR_DONE;
}

/* With a division, a minimum or a maximum, arith/ may simplify further than TVM, which would then
 * read the print as another kernel. */
static bool is_polynomial(const rx_kexpr *expr) {
    if (expr->kind != RX_K_BINARY) return !expr->height;
    return expr->op <= RX_DIM_MUL && is_polynomial(rx_k_operand(expr, 0)) &&
           is_polynomial(rx_k_operand(expr, 1));
}

static const rx_kexpr *extent_between(rx_kreader *r, rx_span span, const rx_kexpr *start,
                                      const rx_kexpr *stop) {
    rx_kbuilder *kb = RX_KB(r, stop->span);
    if (rx_kr_is_poison(start)) return start;
    if (!start->dtype || !stop->dtype)
        return rx_k_is_int(start, 0) ? stop : rx_kr_apply(r, span, RX_OP_SUB, stop, start);
    const rx_kexpr *extent = rx_k_is_int(start, 0) && start->dtype == stop->dtype
                                 ? stop
                                 : rx_k_binary(kb, RX_DIM_SUB, stop, start);
    if (!extent->height || (extent == stop && !is_polynomial(stop))) return extent;
    if (extent->dim) {
        const rx_dim *simple = rx_simplify(r->cx, extent->dim);
        return simple == extent->dim || simple->kind == RX_DIM_FAULT ? extent
                                                                     : rx_k_from_dim(kb, simple);
    }
    /* arith/ knows no loads, and `A[i] : A[i] + 4` is how such a range is printed. */
    bool is_sum = stop->kind == RX_K_BINARY && stop->op == RX_DIM_ADD;
    return is_sum && rx_k_same(rx_k_operand(stop, 0), start) ? rx_k_operand(stop, 1) : extent;
}

rx_krange rx_kr_range(rx_kreader *r, rx_span span, const rx_kexpr *start, const rx_kexpr *stop) {
    return (rx_krange){start, extent_between(r, span, start, stop)};
}
