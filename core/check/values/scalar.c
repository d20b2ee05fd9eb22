/* Scalar expressions from TIR: `T.int64(3)`, `T.min(n, m)`, `T.Cast("float32", n)`. */
#include "check/fixes.h"
#include "check/release/spelling.h"
#include "check/statements/emit.h"
#include "check/values/builtin.h"
#include "check/values/evaluate.h"
#include "sinfo/describe.h"

static bool is_fractional(rx_dtype dtype) {
    return dtype != RX_BOOL && !rx_dtype_is_integer(dtype);
}

const rx_dim *rx_to_scalar(rx_checker *ck, const rx_value *value, const rx_value *other_or_null) {
    rx_context *cx = ck->cx;
    const rx_dim *other = other_or_null ? rx_value_as_scalar(cx, other_or_null) : NULL;
    if (value->kind == RX_V_BOOL) return rx_dim_typed_int(cx, value->integer, RX_BOOL);
    if (value->kind == RX_V_FLOAT) return rx_dim_float(cx, value->real, RX_FLOAT32);
    if (value->kind == RX_V_INT) {
        bool is_narrow =
            other && other->dtype != RX_INT64 && value->integer == (int32_t)value->integer;
        return rx_dim_typed_int(cx, value->integer, is_narrow ? RX_INT32 : RX_INT64);
    }
    const rx_dim *dim = rx_value_as_scalar(cx, value);
    if (!dim) rx_reject_value(cx, value, "a number or a scalar expression");
    return dim;
}

static rx_value checked(rx_checker *ck, rx_span span, const rx_dim *dim) {
    return dim && rx_check_dim(ck->cx, span, dim) ? rx_dim_value(span, dim) : rx_poison(span);
}

static bool require_boolean(rx_checker *ck, rx_span span, const rx_dim *dim) {
    if (dim->dtype == RX_BOOL) return true;
    rx_report(ck->cx, RX_E_WRONG_VALUE, span, "a condition is needed here, but %s is %s",
              rx_dim_text(ck->cx, dim), rx_dtype_text(&ck->cx->arena, dim->dtype));
    return false;
}

static rx_value combine(rx_checker *ck, rx_span span, rx_dim_kind kind, const rx_value *a,
                        const rx_value *b) {
    const rx_dim *x = rx_to_scalar(ck, a, b), *y = x ? rx_to_scalar(ck, b, a) : NULL;
    if (!y) return rx_poison(span);
    if ((kind == RX_DIM_AND || kind == RX_DIM_OR) &&
        !(require_boolean(ck, a->span, x) && require_boolean(ck, b->span, y)))
        return rx_poison(span);
    if ((kind == RX_DIM_FLOORDIV || kind == RX_DIM_FLOORMOD) &&
        (is_fractional(x->dtype) || is_fractional(y->dtype))) {
        rx_report(ck->cx, RX_E_WRONG_VALUE, span,
                  "`//` and `%%` need integers, but an operand here is a float");
        return rx_poison(span);
    }
    return checked(ck, span, rx_dim_binary(ck->cx, kind, x, y));
}

rx_value rx_combine_scalars(rx_checker *ck, rx_span span, rx_dim_kind kind, const rx_value *a,
                            const rx_value *b) {
    rx_value result = combine(ck, span, kind, a, b);
    if (kind != RX_DIM_DIV || result.kind != RX_V_DIM || is_fractional(result.dim->dtype))
        return result;
    rx_diag *diag = rx_report(ck->cx, RX_E_NOT_RELAX, span, "`/` on integers is ambiguous in TVM");
    rx_diag_help(ck->cx, diag, "write `//`, which rounds down");
    rx_offer_floor_division(ck->cx, diag, ck->program->text, a->span, b->span);
    return rx_poison(span);
}

rx_value rx_negate_scalar(rx_checker *ck, rx_span span, const rx_value *value) {
    const rx_dim *dim = rx_to_scalar(ck, value, NULL);
    return dim && require_boolean(ck, span, dim) ? checked(ck, span, rx_dim_not(ck->cx, dim))
                                                 : rx_poison(span);
}

rx_value rx_choose_scalar(rx_checker *ck, rx_span span, rx_dim_kind kind, const rx_value *parts) {
    const rx_dim *dims[3];
    for (int i = 0; i < 3; i++) {
        if (!(dims[i] = rx_to_scalar(ck, &parts[i], i ? &parts[3 - i] : NULL)))
            return rx_poison(span);
    }
    if (!require_boolean(ck, parts[0].span, dims[0])) return rx_poison(span);
    return checked(ck, span, rx_dim_choice(ck->cx, kind, dims[0], dims[1], dims[2]));
}

rx_value rx_cast_scalar(rx_checker *ck, rx_span span, rx_dtype dtype, const rx_value *value) {
    rx_context *cx = ck->cx;
    double real;
    if (is_fractional(dtype) && value->kind == RX_V_STRING &&
        rx_parse_non_finite(value->string, &real))
        return rx_dim_value(span, rx_dim_float(cx, real, dtype));
    if (is_fractional(dtype) && (value->kind == RX_V_FLOAT || value->kind == RX_V_INT))
        return checked(ck, span,
                       rx_dim_float(cx,
                                    value->kind == RX_V_INT ? (double)value->integer : value->real,
                                    dtype));
    const rx_dim *dim = rx_to_scalar(ck, value, NULL);
    return checked(ck, span, dim ? rx_dim_cast(cx, dtype, dim) : NULL);
}

rx_value rx_call_intrinsic(rx_checker *ck, rx_span span, const char *name, const rx_value *a,
                           const rx_value *b_or_null) {
    const rx_dim *x = rx_to_scalar(ck, a, b_or_null),
                 *y = x && b_or_null ? rx_to_scalar(ck, b_or_null, a) : NULL;
    if (!x || (b_or_null && !y)) return rx_poison(span);
    return checked(ck, span, rx_dim_intrinsic(ck->cx, rx_intern(ck->cx, name), x->dtype, x, y));
}

static rx_value declaration(rx_checker *ck, rx_span span, const rx_value *name, rx_dtype dtype) {
    const rx_name *text = name && name->kind == RX_V_STRING ? name->string : rx_intern(ck->cx, "_");
    ck->normalizer->saw_unbound_symbol = true;
    return rx_dim_value(span, rx_dim_symbol(rx_symbol_new(ck->cx, text, dtype, span)));
}

bool rx_is_new_symbol(const rx_value *value) {
    return value->kind == RX_V_DIM && value->dim->kind == RX_DIM_SYMBOL &&
           value->dim->symbol->span.start == value->span.start &&
           value->dim->symbol->span.end == value->span.end;
}

rx_value rx_call_dtype(rx_checker *ck, rx_dtype dtype, const rx_node *call) {
    const rx_node *argument = call->first->next;
    bool is_option =
        argument && argument->kind == RX_N_KEYWORD && rx_name_is(argument->name, "is_size_var");
    if (!argument || dtype == RX_HANDLE || is_option) {
        rx_value declared = declaration(ck, call->span, NULL, dtype);
        declared.dim->symbol->is_size_var = is_option && argument->first->kind == RX_N_TRUE;
        return declared;
    }
    if (argument->next) {
        rx_report(ck->cx, RX_E_ARGUMENT_COUNT, argument->next->span,
                  "`%s` takes one argument at most", rx_quote(ck, call->first->span));
        return rx_poison(call->span);
    }
    rx_value value = rx_evaluate(ck, argument);
    if (value.kind == RX_V_INT && dtype == RX_INT64)
        return rx_dim_value(call->span, rx_dim_int(ck->cx, value.integer));
    if (value.kind == RX_V_STRING && !is_fractional(dtype))
        return declaration(ck, call->span, &value, dtype);
    return rx_cast_scalar(ck, call->span, dtype, &value);
}

enum { NAMED_VARIABLE, TYPE_VARIABLE, DYNAMIC_VARIABLE, UNNAMED_VARIABLE };

/* T.Var("n", "int64"); TypeVar("n") and T.dynamic("n") after 0.26; T.var("int64") before April
 * 2023. */
static rx_value apply_variable(const rx_builtin_call *call) {
    bool has_name = call->builtin->variant != UNNAMED_VARIABLE;
    rx_dtype dtype = RX_VOID;
    if (call->builtin->variant != TYPE_VARIABLE &&
        !rx_value_to_dtype(call->cx, &call->args[has_name], &dtype))
        return rx_poison(call->span);
    rx_value symbol =
        declaration(call->ck, call->span, &call->args[!has_name], dtype ? dtype : RX_INT64);
    bool is_dynamic = call->builtin->variant == DYNAMIC_VARIABLE;
    if (is_dynamic || call->builtin->variant == TYPE_VARIABLE)
        rx_map_put(&call->cx->arena, &call->ck->eval->symbol_spellings, symbol.dim->symbol,
                   &rx_release_constructs[is_dynamic ? RX_DYNAMIC_VARIABLE : RX_TYPE_VARIABLE]);
    return symbol;
}

static rx_value apply_binary(const rx_builtin_call *call) {
    return combine(call->ck, call->span, call->builtin->variant, &call->args[0], &call->args[1]);
}

/* Python's own `min` and `max` keep numbers as numbers. */
static rx_value apply_extreme(const rx_builtin_call *call) {
    rx_value result = apply_binary(call);
    bool are_numbers = call->args[0].kind == RX_V_INT && call->args[1].kind == RX_V_INT;
    return are_numbers && result.kind == RX_V_DIM
               ? (rx_value){RX_V_INT, call->span, .integer = result.dim->integer}
               : result;
}

static rx_value apply_ceildiv(const rx_builtin_call *call) {
    rx_value one = {RX_V_INT, call->span, .integer = 1};
    rx_value sum = combine(call->ck, call->span, RX_DIM_ADD, &call->args[0], &call->args[1]);
    sum = combine(call->ck, call->span, RX_DIM_SUB, &sum, &one);
    return combine(call->ck, call->span, RX_DIM_FLOORDIV, &sum, &call->args[1]);
}

static rx_value apply_abs(const rx_builtin_call *call) {
    rx_value zero = {RX_V_INT, call->span, .integer = 0}, parts[3];
    parts[0] = combine(call->ck, call->span, RX_DIM_GE, &call->args[0], &zero);
    if (parts[0].kind == RX_V_POISON) return parts[0];
    parts[1] = call->args[0];
    parts[2] = combine(call->ck, call->span, RX_DIM_SUB, &zero, &call->args[0]);
    return rx_choose_scalar(call->ck, call->span, RX_DIM_SELECT, parts);
}

static rx_value apply_not(const rx_builtin_call *call) {
    return rx_negate_scalar(call->ck, call->span, &call->args[0]);
}

static rx_value apply_choice(const rx_builtin_call *call) {
    return rx_choose_scalar(call->ck, call->span, call->builtin->variant, call->args);
}

/* `variant` is the index of the dtype. */
static rx_value apply_cast(const rx_builtin_call *call) {
    rx_dtype dtype;
    const rx_value *name = &call->args[call->builtin->variant];
    if (!rx_value_to_dtype(call->cx, name, &dtype)) return rx_poison(call->span);
    if (dtype)
        return rx_cast_scalar(call->ck, call->span, dtype, &call->args[!call->builtin->variant]);
    rx_reject_value(call->cx, name, "a dtype that is not void");
    return rx_poison(call->span);
}

static rx_value apply_intrinsic(const rx_builtin_call *call) {
    return rx_call_intrinsic(call->ck, call->span, call->builtin->name + strlen("T."),
                             &call->args[0], call->builtin->required == 2 ? &call->args[1] : NULL);
}

static const rx_builtin entries[] = {
    {"T.Var", RX_B_VALUE, 1, NAMED_VARIABLE, "name dtype", apply_variable},
    {"T.var", RX_B_VALUE, 1, UNNAMED_VARIABLE, "dtype name", apply_variable},
    {"T.dynamic", RX_B_VALUE, 1, DYNAMIC_VARIABLE, "name dtype", apply_variable},
    {"typing.TypeVar", RX_B_VALUE, 1, TYPE_VARIABLE, "name bound", apply_variable},
    {"T.min", RX_B_VALUE, 2, RX_DIM_MIN, "a b", apply_binary},
    {"T.max", RX_B_VALUE, 2, RX_DIM_MAX, "a b", apply_binary},
    {"min", RX_B_VALUE, 2, RX_DIM_MIN, "a b", apply_extreme},
    {"max", RX_B_VALUE, 2, RX_DIM_MAX, "a b", apply_extreme},
    {"T.Add", RX_B_VALUE, 2, RX_DIM_ADD, "a b", apply_binary},
    {"T.Sub", RX_B_VALUE, 2, RX_DIM_SUB, "a b", apply_binary},
    {"T.Mul", RX_B_VALUE, 2, RX_DIM_MUL, "a b", apply_binary},
    {"T.floordiv", RX_B_VALUE, 2, RX_DIM_FLOORDIV, "a b", apply_binary},
    {"T.floormod", RX_B_VALUE, 2, RX_DIM_FLOORMOD, "a b", apply_binary},
    {"T.truncdiv", RX_B_VALUE, 2, RX_DIM_DIV, "a b", apply_binary},
    {"T.And", RX_B_VALUE, 2, RX_DIM_AND, "a b", apply_binary},
    {"T.Or", RX_B_VALUE, 2, RX_DIM_OR, "a b", apply_binary},
    {"T.Not", RX_B_VALUE, 1, 0, "a", apply_not},
    {"T.ceildiv", RX_B_VALUE, 2, 0, "a b", apply_ceildiv},
    {"T.abs", RX_B_VALUE, 1, 0, "x", apply_abs},
    {"T.Select", RX_B_VALUE, 3, RX_DIM_SELECT, "condition true_value false_value", apply_choice},
    {"T.if_then_else", RX_B_VALUE, 3, RX_DIM_IF_THEN_ELSE, "cond t f", apply_choice},
    {"T.Cast", RX_B_VALUE, 2, 0, "dtype value", apply_cast},
    {"T.IntImm", RX_B_VALUE, 2, 0, "dtype value", apply_cast},
    {"T.FloatImm", RX_B_VALUE, 2, 0, "dtype value", apply_cast},
    {"T.cast", RX_B_VALUE, 2, 1, "value dtype", apply_cast},
    {"T.const", RX_B_VALUE, 2, 1, "value dtype", apply_cast},
    {"T.ceil", RX_B_VALUE, 1, 0, "x", apply_intrinsic},
    {"T.floor", RX_B_VALUE, 1, 0, "x", apply_intrinsic},
    {"T.round", RX_B_VALUE, 1, 0, "x", apply_intrinsic},
    {"T.trunc", RX_B_VALUE, 1, 0, "x", apply_intrinsic},
    {"T.sqrt", RX_B_VALUE, 1, 0, "x", apply_intrinsic},
    {"T.exp", RX_B_VALUE, 1, 0, "x", apply_intrinsic},
    {"T.log", RX_B_VALUE, 1, 0, "x", apply_intrinsic},
    {"T.log2", RX_B_VALUE, 1, 0, "x", apply_intrinsic},
    {"T.bitwise_not", RX_B_VALUE, 1, 0, "x", apply_intrinsic},
    {"T.pow", RX_B_VALUE, 2, 0, "x y", apply_intrinsic},
    {"T.truncmod", RX_B_VALUE, 2, 0, "x y", apply_intrinsic},
    {"T.shift_left", RX_B_VALUE, 2, 0, "x y", apply_intrinsic},
    {"T.shift_right", RX_B_VALUE, 2, 0, "x y", apply_intrinsic},
    {"T.bitwise_and", RX_B_VALUE, 2, 0, "x y", apply_intrinsic},
    {"T.bitwise_or", RX_B_VALUE, 2, 0, "x y", apply_intrinsic},
    {"T.bitwise_xor", RX_B_VALUE, 2, 0, "x y", apply_intrinsic},
};

const rx_builtin_family rx_scalar_builtins = {entries, RX_COUNT(entries)};
