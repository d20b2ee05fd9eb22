/* The dtypes that each operation on scalars takes. */
#include "check/kernels/reader.h"
#include "support/element.h"

static rx_diag *reject_operand(rx_kreader *r, rx_koperation at, const rx_kexpr *operand,
                               const char *takes) {
    return rx_report(r->cx, RX_E_SCALAR_DTYPE, operand->span, "`%s` takes %s, but `%s` is %s",
                     at.what, takes, rx_quote(r->ck, operand->span),
                     rx_kr_dtype_text(r, operand->dtype));
}

static rx_diag *reject_pair(rx_kreader *r, rx_koperation at, const rx_kexpr *a, const rx_kexpr *b,
                            const char *takes) {
    return rx_report(r->cx, RX_E_SCALAR_DTYPE, at.span,
                     "`%s` takes %s, but `%s` is %s and `%s` is %s", at.what, takes,
                     rx_quote(r->ck, a->span), rx_kr_dtype_text(r, a->dtype),
                     rx_quote(r->ck, b->span), rx_kr_dtype_text(r, b->dtype));
}

static bool can_promote(rx_kreader *r, rx_koperation at, const rx_kexpr *a, const rx_kexpr *b) {
    if (a->dtype == b->dtype) return true;
    uint32_t left = rx_dtype_lanes(a->dtype), right = rx_dtype_lanes(b->dtype);
    if (a->dtype == RX_HANDLE || b->dtype == RX_HANDLE) {
        rx_diag *diag = reject_operand(r, at, a->dtype == RX_HANDLE ? a : b, "numbers");
        rx_diag_help(r->cx, diag, "`T.match_buffer` makes a buffer of a handle");
        return false;
    }
    if (left == right || left == 1 || right == 1) return true;
    reject_pair(r, at, a, b, "vectors of one length");
    return false;
}

bool rx_kr_require_integers(rx_kreader *r, rx_koperation at, const rx_kexpr *a, const rx_kexpr *b) {
    const rx_kexpr *wrong = rx_dtype_is_integer(a->dtype) ? b : a;
    if (rx_dtype_is_integer(wrong->dtype)) return true;
    reject_operand(r, at, wrong, "integers");
    return false;
}

static bool divides_by_zero(rx_kreader *r, rx_koperation at, const rx_kexpr *divisor) {
    bool is_zero = divisor->kind == RX_K_INT ? divisor->integer == 0
                                             : divisor->kind == RX_K_FLOAT && divisor->real == 0;
    if (is_zero) rx_report(r->cx, RX_E_ARITHMETIC, at.span, "this divides by zero");
    return is_zero;
}

const rx_kexpr *rx_kr_arithmetic(rx_kreader *r, rx_koperation at, rx_dim_kind op, const rx_kexpr *a,
                                 const rx_kexpr *b) {
    bool floors = op == RX_DIM_FLOORDIV || op == RX_DIM_FLOORMOD;
    if ((floors && !rx_kr_require_integers(r, at, a, b)) || !can_promote(r, at, a, b) ||
        ((floors || op == RX_DIM_DIV) && divides_by_zero(r, at, b)))
        return rx_kr_poison(r, at.span);
    return rx_k_binary(RX_KB(r, at.span), op, a, b);
}

static bool have_one_dtype(rx_kreader *r, rx_koperation at, const rx_kexpr *a, const rx_kexpr *b) {
    if (a->dtype == b->dtype) return true;
    rx_diag *diag = reject_pair(r, at, a, b, "two values of one dtype");
    rx_diag_help(r->cx, diag, "unlike arithmetic, it promotes neither; convert one with `T.Cast`");
    return false;
}

const rx_kexpr *rx_kr_exact(rx_kreader *r, rx_koperation at, rx_dim_kind op,
                            const rx_kexpr *const *operands) {
    uint32_t count = op == RX_DIM_NOT ? 1 : op == RX_DIM_SELECT ? 3 : 2;
    uint32_t booleans = op == RX_DIM_AND || op == RX_DIM_OR ? 2 : count != 2;
    for (uint32_t i = 0; i < booleans; i++) {
        if (rx_kr_is_poison(rx_kr_boolean(r, operands[i], at.what)))
            return rx_kr_poison(r, at.span);
    }
    const rx_kexpr *last = operands[count - 1];
    if (count > 1 && !have_one_dtype(r, at, operands[count - 2], last))
        return rx_kr_poison(r, at.span);
    rx_kexpr draft = {count == 1   ? RX_K_NOT
                      : count == 2 ? RX_K_BINARY
                                   : RX_K_SELECT,
                      .dtype = last->dtype, .op = op};
    if (op >= RX_DIM_EQ && op <= RX_DIM_GE)
        draft.dtype = rx_k_with_lanes(RX_BOOL, rx_dtype_lanes(last->dtype));
    return rx_k_node(RX_KB(r, at.span), draft, operands, count);
}

const rx_kexpr *rx_kr_choice(rx_kreader *r, rx_koperation at, const rx_kexpr *const *operands) {
    if (rx_kr_is_poison(rx_kr_boolean(r, operands[0], at.what)) ||
        !can_promote(r, at, operands[1], operands[2]))
        return rx_kr_poison(r, at.span);
    return rx_k_if_then_else(RX_KB(r, at.span), operands[0], operands[1], operands[2]);
}

static bool suits_intrinsic(rx_kreader *r, rx_koperation at, rx_intrinsic intrinsic,
                            const rx_kexpr *a, const rx_kexpr *b) {
    const rx_kexpr *real = rx_dtype_is_real(a->dtype) ? a : b;
    bool has_real = rx_dtype_is_real(real->dtype);
    switch (rx_intrinsics[intrinsic].typing) {
    case RX_TYPING_FLOAT: {
        if (rx_dtype_is_real(a->dtype)) return true;
        rx_diag *diag = reject_operand(r, at, a, "a float");
        rx_diag_help(r->cx, diag, "convert it with `T.Cast(\"float32\", ...)`");
        return false;
    }
    case RX_TYPING_PROMOTED:
        if (!has_real) reject_operand(r, at, a, "floats");
        return has_real && can_promote(r, at, a, b);
    case RX_TYPING_INTEGER:
        if (intrinsic == RX_I_TRUNCMOD)
            return can_promote(r, at, a, b) && !divides_by_zero(r, at, b);
        return rx_kr_require_integers(r, at, a, b) && can_promote(r, at, a, b);
    case RX_TYPING_BITS:
    case RX_TYPING_COUNT:
        if (has_real) reject_operand(r, at, real, "integers");
        return !has_real && can_promote(r, at, a, b);
    default: return true;
    }
}

const rx_kexpr *rx_kr_intrinsic(rx_kreader *r, rx_koperation at, rx_intrinsic intrinsic,
                                const rx_kexpr *a, const rx_kexpr *b_or_null) {
    if (!suits_intrinsic(r, at, intrinsic, a, b_or_null ? b_or_null : a))
        return rx_kr_poison(r, at.span);
    return rx_k_intrinsic(RX_KB(r, at.span), intrinsic, a, b_or_null);
}
