/* The functions of `T` that give a scalar, and the few of Python's that kernels use. */
#include <math.h>

#include "check/kernels/reader.h"
#include "support/element.h"

static const rx_kexpr *unless_done(rx_kreader *r, const rx_kcall *call, rx_koutcome outcome) {
    return outcome == RX_KR_FAULT ? rx_kr_poison(r, call->span) : NULL;
}

static rx_koutcome read_scalars(rx_kreader *r, const rx_kexpr *const *written, uint32_t count,
                                const rx_kexpr **scalars) {
    rx_koutcome outcome = RX_KR_DONE;
    for (uint32_t i = 0; i < count; i++) {
        scalars[i] = rx_kr_scalar(r, written[i]);
        if (rx_kr_is_poison(scalars[i])) return RX_KR_FAULT;
        if (!scalars[i]->dtype) outcome = RX_KR_UNKNOWN;
    }
    return outcome;
}

bool rx_kr_is_new_var(const rx_kexpr *value) {
    return value->kind == RX_K_VAR && value->var->span.start == value->span.start &&
           value->var->span.end == value->span.end;
}

static const rx_kexpr *new_var(rx_kreader *r, const rx_kcall *call, rx_dtype dtype, bool is_size) {
    rx_symbol *var = rx_k_new_var(RX_KB(r, call->span), rx_intern(r->cx, "v"), dtype);
    var->is_extent = var->is_size_var = is_size;
    return rx_k_var(RX_KB(r, call->span), var);
}

static const rx_kexpr *convert(rx_kreader *r, const rx_kcall *call, rx_dtype dtype,
                               const rx_kexpr *value) {
    double real;
    if (value->kind == RX_K_STRING && rx_parse_non_finite(value->name, &real))
        value = rx_k_bare_float(RX_KB(r, value->span), real);
    value = rx_kr_scalar(r, value);
    if (rx_kr_is_poison(value)) return value;
    if (!value->dtype) return NULL;
    if (value->dtype != dtype) return rx_kr_cast(r, call->span, dtype, value);
    rx_kexpr *whole = RX_COPY(&r->cx->arena, value, 1);
    whole->span = call->span;
    return whole;
}

/* `T.handle("float32")` is `T.handle("float32", "global")`. */
static const rx_kexpr *pointer_type(rx_kreader *r, const rx_kcall *call) {
    const rx_kexpr *scope = call->args[1] ? call->args[1]
                                          : rx_k_string(RX_KB(r, rx_span_at(call->span.end)),
                                                        rx_intern(r->cx, "global"));
    const rx_kexpr *arguments[] = {call->args[0], scope};
    rx_kcall whole = *call;
    if (!call->args[2]) whole.written = (rx_kexprs){arguments, 2};
    return rx_kr_opaque_call(r, &whole);
}

static const rx_kexpr *apply_dtype(rx_kreader *r, const rx_kcall *call) {
    rx_dtype dtype = call->word->variant;
    if (call->args[0])
        return dtype == RX_HANDLE ? pointer_type(r, call) : convert(r, call, dtype, call->args[0]);
    const rx_kexpr *is_size = rx_kr_argument(call, "is_size_var");
    return new_var(r, call, dtype, is_size && is_size->kind == RX_K_INT && is_size->integer);
}

static const rx_kexpr *apply_cast(rx_kreader *r, const rx_kcall *call) {
    const rx_kexpr *value = rx_kr_argument(call, "value");
    rx_dtype dtype = value->dtype;
    rx_koutcome outcome = rx_kr_dtype(r, rx_kr_argument(call, "dtype"), &dtype);
    if (outcome || !dtype) return unless_done(r, call, outcome);
    if (call->word->role == RX_KW_IMMEDIATE || call->word->variant)
        return convert(r, call, dtype, value);
    value = rx_kr_scalar(r, value);
    if (rx_kr_is_poison(value)) return value;
    if (value->dtype && rx_dtype_lanes(value->dtype) != rx_dtype_lanes(dtype)) {
        rx_report(r->cx, RX_E_SCALAR_DTYPE, call->span,
                  "`T.Cast` keeps the lanes, so %s cannot become %s",
                  rx_kr_dtype_text(r, value->dtype), rx_kr_dtype_text(r, dtype));
        return rx_kr_poison(r, call->span);
    }
    return rx_k_node(RX_KB(r, call->span), (rx_kexpr){RX_K_CAST, .dtype = dtype}, &value, 1);
}

static const rx_kexpr *apply_reinterpret(rx_kreader *r, const rx_kcall *call) {
    rx_dtype dtype = RX_VOID;
    const rx_kexpr *value = NULL;
    rx_koutcome outcome = rx_kr_dtype(r, call->args[0], &dtype);
    if (!outcome)
        outcome = call->args[1]->kind == RX_K_STRING || call->args[1]->kind == RX_K_BUFFER
                      ? RX_KR_UNKNOWN
                      : read_scalars(r, &call->args[1], 1, &value);
    if (outcome) return unless_done(r, call, outcome);
    if (rx_dtype_bytes(dtype) == rx_dtype_bytes(value->dtype) || rx_dtype_bits(dtype) < 8 ||
        rx_dtype_bits(value->dtype) < 8)
        return rx_k_reinterpret(RX_KB(r, call->span), dtype, value);
    rx_report(r->cx, RX_E_SCALAR_DTYPE, call->span,
              "`T.reinterpret` keeps the bits, but %s and %s differ in size",
              rx_kr_dtype_text(r, value->dtype), rx_kr_dtype_text(r, dtype));
    return rx_kr_poison(r, call->span);
}

static const rx_kexpr *apply_limit(rx_kreader *r, const rx_kcall *call) {
    rx_dtype dtype = RX_VOID;
    rx_koutcome outcome = rx_kr_dtype(r, call->args[0], &dtype);
    if (outcome) return unless_done(r, call, outcome);
    rx_kbuilder *kb = RX_KB(r, call->span);
    if (call->word->variant == RX_LIMIT_LOWEST) return rx_k_lowest(kb, dtype);
    if (call->word->variant == RX_LIMIT_HIGHEST) return rx_k_highest(kb, dtype);
    if (rx_dtype_is_real(dtype)) return rx_k_float(kb, INFINITY, dtype);
    rx_report(r->cx, RX_E_SCALAR_DTYPE, call->span, "%s has no infinity",
              rx_kr_dtype_text(r, dtype));
    return rx_kr_poison(r, call->span);
}

static const rx_kexpr *apply_variable(rx_kreader *r, const rx_kcall *call) {
    rx_dtype dtype = RX_INT64;
    rx_koutcome outcome = rx_kr_dtype(r, rx_kr_argument(call, "dtype"), &dtype);
    return outcome ? unless_done(r, call, outcome) : new_var(r, call, dtype, call->word->variant);
}

static const rx_kexpr *apply_every(rx_kreader *r, const rx_kcall *call) {
    const rx_kexpr *all = NULL;
    for (uint32_t i = 0; i < call->written.count; i++) {
        const rx_kexpr *next = rx_kr_boolean(r, call->written.items[i], call->word->name->text);
        if (!next->dtype || (all && all->height >= RX_MAX_HEIGHT)) return NULL;
        all = all ? rx_k_binary(RX_KB(r, call->span), call->word->variant, all, next) : next;
    }
    return all;
}

static const rx_kexpr *make_vector(rx_kreader *r, const rx_kcall *call, const rx_kexpr *const *of) {
    const rx_kexpr *lanes = of[call->word->required - 1];
    if (lanes->kind != RX_K_INT || lanes->integer < 2 || lanes->integer > INT16_MAX ||
        rx_dtype_lanes(of[0]->dtype) > 1 || rx_dtype_lanes(of[1]->dtype) > 1)
        return NULL;
    rx_kbuilder *kb = RX_KB(r, call->span);
    return call->word->variant == RX_K_RAMP ? rx_k_ramp(kb, of[0], of[1], (uint32_t)lanes->integer)
                                            : rx_k_broadcast(kb, of[0], (uint32_t)lanes->integer);
}

static const rx_kexpr *make_ceildiv(rx_kreader *r, rx_koperation at, const rx_kexpr *const *of) {
    if (!rx_kr_require_integers(r, at, of[0], of[1])) return rx_kr_poison(r, at.span);
    const rx_kexpr *divisor = rx_kr_repeat(r, of[1], of[1]->span);
    const rx_kexpr *sum = rx_kr_apply(r, at.span, RX_OP_ADD, of[0], divisor);
    if (rx_kr_is_poison(sum)) return sum;
    rx_kbuilder *kb = RX_KB(r, at.span);
    sum = rx_k_binary(kb, RX_DIM_SUB, sum, rx_k_int(kb, 1, sum->dtype));
    return rx_kr_arithmetic(r, at, RX_DIM_FLOORDIV, sum, divisor);
}

static const rx_kexpr *make_infinity_test(rx_kbuilder *kb, const rx_kexpr *x, bool asks_finite) {
    if (!rx_dtype_is_real(x->dtype))
        return rx_k_int(kb, asks_finite, rx_k_with_lanes(RX_BOOL, rx_dtype_lanes(x->dtype)));
    const rx_kexpr *is_number = rx_k_not(kb, rx_k_intrinsic(kb, RX_I_ISNAN, x, NULL));
    const rx_kexpr *is_large =
        rx_k_binary(kb, RX_DIM_EQ, rx_k_abs(kb, x), rx_k_float(kb, INFINITY, x->dtype));
    const rx_kexpr *is_infinite = rx_k_binary(kb, RX_DIM_AND, is_large, is_number);
    return asks_finite ? rx_k_binary(kb, RX_DIM_AND, rx_k_not(kb, is_infinite), is_number)
                       : is_infinite;
}

/* These write their operand three times. */
static const rx_kexpr *make_repeating(rx_kreader *r, const rx_kcall *call, const rx_kexpr *x) {
    bool is_abs = call->word->role == RX_KW_ABS;
    for (int i = 0; i < 2 && is_abs != rx_dtype_is_real(x->dtype); i++)
        x = rx_kr_repeat(r, x, x->span);
    if (rx_kr_is_poison(x)) return x;
    rx_kbuilder *kb = RX_KB(r, call->span);
    return is_abs ? rx_k_abs(kb, x) : make_infinity_test(kb, x, call->word->variant);
}

/* A function of scalars alone. */
static const rx_kexpr *apply_to_scalars(rx_kreader *r, const rx_kcall *call) {
    const rx_kword *word = call->word;
    const rx_kexpr *of[3] = {0};
    rx_koutcome outcome = read_scalars(r, call->args, word->required, of);
    if (outcome || !of[0]) return unless_done(r, call, outcome);
    rx_koperation at = {call->span, word->name->text};
    switch (word->role) {
    case RX_KW_INTRINSIC: return rx_kr_intrinsic(r, at, word->variant, of[0], of[1]);
    case RX_KW_MOD: return rx_kr_intrinsic(r, at, RX_I_TRUNCMOD, of[0], of[1]);
    case RX_KW_NODE: return rx_kr_exact(r, at, word->variant, of);
    case RX_KW_CEILDIV: return make_ceildiv(r, at, of);
    case RX_KW_VECTOR: return make_vector(r, call, of);
    case RX_KW_OPERATOR:
        if (word->variant == RX_DIM_IF_THEN_ELSE) return rx_kr_choice(r, at, of);
        if (word->variant == RX_DIM_DIV && !rx_kr_require_integers(r, at, of[0], of[1]))
            return rx_kr_poison(r, call->span);
        return rx_kr_arithmetic(r, at, word->variant, of[0], of[1]);
    default: return make_repeating(r, call, of[0]);
    }
}

static const rx_kexpr *reject_statement(rx_kreader *r, const rx_kcall *call) {
    rx_report(r->cx, RX_E_MISPLACED, call->span, "`%s` makes a statement, and has no value here",
              call->word->name->text);
    return rx_kr_poison(r, call->span);
}

const rx_kexpr *rx_kr_function(rx_kreader *r, const rx_kcall *call) {
    const rx_kword *word = call->word;
    switch (word->role) {
    case RX_KW_DTYPE: return apply_dtype(r, call);
    case RX_KW_CAST:
    case RX_KW_IMMEDIATE: return apply_cast(r, call);
    case RX_KW_LIMIT: return apply_limit(r, call);
    case RX_KW_VARIABLE: return apply_variable(r, call);
    case RX_KW_EVERY: return apply_every(r, call);
    case RX_KW_META_VAR: return call->args[0];
    case RX_KW_WHERE:
    case RX_KW_REGIONS:
    case RX_KW_INIT:
    case RX_KW_BLOCK:
    case RX_KW_BLOCK_ATTR:
    case RX_KW_FUNC_ATTR: return reject_statement(r, call);
    default: break;
    }
    if (word->role < RX_KW_DTYPE || word->role > RX_KW_VARIABLE) return NULL;
    bool reinterprets = word->role == RX_KW_INTRINSIC && word->variant == RX_I_REINTERPRET;
    return reinterprets ? apply_reinterpret(r, call) : apply_to_scalars(r, call);
}

static const rx_kexpr *reject_builtin(rx_kreader *r, const rx_kcall *call, const char *verb,
                                      const char *ours) {
    rx_span callee = call->node->first->span;
    rx_diag *diag =
        rx_report(r->cx, RX_E_WRONG_VALUE, callee,
                  "Python's `%s` cannot %s the scalars of a kernel", call->word->name->text, verb);
    rx_diag_fix(r->cx, diag, callee, ours, "Use `%s`", ours);
    return rx_kr_poison(r, call->span);
}

static const rx_kexpr *python_extreme(rx_kreader *r, const rx_kcall *call, bool is_max) {
    const rx_kexpr *a = call->written.items[0], *b = call->written.items[1];
    if (!a->dtype || !b->dtype) return NULL;
    if (a->is_bare && b->is_bare) {
        const rx_kexpr *is_less = rx_kr_apply(r, call->span, RX_OP_LT, a, b);
        return is_less->kind != RX_K_INT ? NULL : (is_less->integer != 0) == is_max ? b : a;
    }
    return reject_builtin(r, call, "compare", is_max ? "T.max" : "T.min");
}

const rx_kexpr *rx_kr_python_function(rx_kreader *r, const rx_kcall *call) {
    const rx_name *name = call->word->name;
    rx_kbuilder *kb = RX_KB(r, call->span);
    if (call->written.count == 2 && (rx_name_is(name, "min") || rx_name_is(name, "max")))
        return python_extreme(r, call, rx_name_is(name, "max"));
    if (call->written.count != 1) return NULL;
    const rx_kexpr *x = call->written.items[0];
    const rx_path *path = call->word->path;
    if (path && rx_path_is(path->parent, "math") && x->kind == RX_K_LOAD) {
        rx_diag *diag =
            rx_report(r->cx, RX_E_WRONG_VALUE, call->node->first->span,
                      "`%s` takes Python's numbers, not the scalars of a kernel", path->text);
        rx_diag_help(r->cx, diag, "`T` has `T.exp`, `T.sqrt` and the like");
        return rx_kr_poison(r, call->span);
    }
    if (rx_name_is(name, "abs") && x->dtype && x->kind != RX_K_INT && x->kind != RX_K_FLOAT)
        return reject_builtin(r, call, "take", "T.abs");
    if (rx_kr_is_sequence(x)) {
        if (rx_name_is(name, "len")) return rx_k_bare_int(kb, x->operands.count);
        return rx_name_is(name, "tuple") || rx_name_is(name, "list") ? x : NULL;
    }
    double real = x->kind == RX_K_FLOAT ? x->real : x->kind == RX_K_INT ? (double)x->integer : 0;
    if (x->kind == RX_K_STRING ? !rx_parse_non_finite(x->name, &real) : !x->is_bare) return NULL;
    if (rx_name_is(name, "float")) return rx_k_bare_float(kb, real);
    if (!rx_name_is(name, "int") || !(fabs(real) < 0x1p53)) return NULL;
    return rx_k_bare_int(kb, (int64_t)real);
}
