/* Converting an argument to its parameter's kind, with the shorthands of TVM's Python layer. */
#include "ops/python/form.h"
#include "support/suggest.h"

static bool is_number(const rx_value *value) {
    return value->kind == RX_V_BOOL || value->kind == RX_V_INT || value->kind == RX_V_FLOAT;
}

/* From 0.26 a scalar is a Relax value as it stands. */
static bool scalars_are_values(const rx_infer *in) { return in->dialect >= RX_TVM_0_26; }

static const char *description(rx_infer *in, const rx_value *value) {
    rx_arena *scratch = &in->cx->scratch;
    if (value->kind == RX_V_DIM)
        return rx_format(scratch, "the scalar expression `%s`", rx_dim_text(in->cx, value->dim));
    return value->kind == RX_V_EXPR ? rx_describe_operand(in, value->expr)
                                    : rx_value_kind_text(value);
}

/* The dtype that a Python number should have to stand beside the call's other operands. */
static rx_dtype neighbouring_dtype(const rx_python_call *py) {
    for (int i = 0; i < py->in.op->param_count; i++) {
        if (py->args[i].kind != RX_V_EXPR) continue;
        const rx_sinfo *sinfo = py->args[i].expr->sinfo;
        if (rx_is_any_tensor(sinfo) && sinfo->dtype != RX_BOOL) return sinfo->dtype;
    }
    return RX_VOID;
}

static void offer_constant(rx_python_call *py, const rx_param *param, const rx_value *number) {
    rx_infer *in = &py->in;
    rx_dtype dtype = param->flags & RX_HOLDS_INDICES ? RX_INT64 : neighbouring_dtype(py);
    bool fits =
        rx_dtype_is_float(dtype) || (rx_dtype_is_integer(dtype) && number->kind == RX_V_INT);
    const char *close =
        fits ? rx_format(&in->cx->scratch, ", \"%s\")", rx_dtype_text(&in->cx->scratch, dtype))
             : ")";
    rx_help(in, "a Python number is not a tensor; write `R.const(...%s`", close);
    if (!fits || !(param->flags & RX_ANY_SHAPE) || !in->last || rx_span_is_empty(number->span))
        return;
    rx_diag_fix(in->cx, in->last, rx_span_at(number->span.start), "R.const(",
                "Wrap it in `R.const`");
    rx_diag_edit(in->cx, in->last, rx_span_at(number->span.end), close);
}

void rx_reject_written(rx_python_call *py, int index, const rx_value *found) {
    rx_infer *in = &py->in;
    const rx_param *param = &in->op->params[index];
    const char *finding =
        rx_format(&in->cx->scratch, "%s %s", found == &py->args[index] ? "is given" : "it holds",
                  description(in, found));
    rx_reject_argument(in, index, finding, found->kind == RX_V_EXPR ? found->expr : NULL);
    if (!in->last) return;
    if (!rx_span_is_empty(found->span)) in->last->span = found->span;
    if (!rx_param_is_operand(param)) {
        if (found->kind == RX_V_EXPR || found->kind == RX_V_DIM)
            rx_help(in, "`%s` is an attribute, so it is written as a Python literal", param->name);
    } else if (is_number(found) && param->kind == RX_P_SHAPE) {
        rx_help(in, "a shape of one dimension is written with a comma, as in `(6,)`");
    } else if (is_number(found) && (param->kind == RX_P_TENSOR || param->kind == RX_P_EXPR)) {
        offer_constant(py, param, found);
    }
}

/* Unlike convert_to_expr, the PrimValue constructor of 0.25 makes a float a float32. */
static rx_expr *scalar_operand(rx_infer *in, const rx_value *value) {
    rx_context *cx = in->cx;
    if (value->kind == RX_V_FLOAT && !scalars_are_values(in))
        return rx_expr_prim(cx, value->span, rx_dim_float(cx, value->real, RX_FLOAT32));
    if (value->kind == RX_V_BOOL && scalars_are_values(in))
        return rx_expr_prim(cx, value->span, rx_dim_typed_int(cx, value->integer, RX_BOOL));
    return rx_value_to_expr(cx, value);
}

/* NULL if the kind has no shorthand for this Python value. */
static rx_expr *operand_from_python(rx_infer *in, rx_param_kind kind, const rx_value *value) {
    rx_context *cx = in->cx;
    bool is_string = value->kind == RX_V_STRING, is_sequence = rx_value_is_sequence(value);
    bool is_scalar = is_number(value) || value->kind == RX_V_DIM;
    rx_dtype dtype;
    switch (kind) {
    case RX_P_TENSORS: return is_sequence ? rx_value_to_expr(cx, value) : NULL;
    case RX_P_SHAPE: return is_sequence ? rx_value_to_shape(cx, value) : NULL;
    case RX_P_PRIM: return is_scalar ? scalar_operand(in, value) : NULL;
    case RX_P_EXPR:
        /* 0.26 prints an operand as `T.float32(1.0)`, even where nothing else shows the dialect. */
        if (value->kind == RX_V_DIM && !value->dim->has_symbols) return scalar_operand(in, value);
        /* An operator of one operand takes any value, and TVM prints a tuple there bare. */
        if (value->kind == RX_V_TUPLE && in->op->param_count == 1)
            return rx_value_to_expr(cx, value);
        return is_scalar && scalars_are_values(in) ? scalar_operand(in, value) : NULL;
    case RX_P_VALUE:
        return is_scalar || is_string || is_sequence ? rx_value_to_expr(cx, value) : NULL;
    case RX_P_ARGUMENTS:
        return is_sequence || (is_scalar && scalars_are_values(in)) ? rx_value_to_expr(cx, value)
                                                                    : NULL;
    case RX_P_STRING_EXPR: return is_string ? rx_expr_string(cx, value->span, value->string) : NULL;
    case RX_P_FUNCTION: return is_string ? rx_expr_extern(cx, value->span, value->string) : NULL;
    case RX_P_DTYPE_EXPR:
        if (!is_string) return NULL;
        return rx_value_to_dtype(cx, value, &dtype) ? rx_expr_dtype(cx, value->span, dtype)
                                                    : rx_expr_poison(cx, value->span);
    default: return NULL;
    }
}

static void coerce_operand(rx_python_call *py, int index, rx_value *value) {
    rx_infer *in = &py->in;
    const rx_param *param = &in->op->params[index];
    rx_expr *expr =
        value->kind == RX_V_EXPR ? value->expr : operand_from_python(in, param->kind, value);
    if (!expr) {
        rx_reject_written(py, index, value);
        return;
    }
    if (param->kind == RX_P_ARGUMENTS && expr->sinfo->kind != RX_S_TUPLE &&
        !rx_sinfo_is_poison(expr->sinfo))
        expr = rx_expr_tuple(in->cx, value->span, &expr, 1);
    value->kind = RX_V_EXPR;
    value->expr = expr = rx_expr_is_leaf(expr) ? expr : rx_leaf(in->cx, expr);
    if (!(param->flags & RX_VARIADIC)) in->operands[index] = expr;
    rx_check_operand(in, index, expr);
    if (param->flags & RX_NO_VARIABLE && expr->sinfo->kind == RX_S_PRIM &&
        expr->kind != RX_X_PRIM && !scalars_are_values(in))
        rx_reject_variable(in, index);
}

/* `kind` is RX_V_BOOL, RX_V_INT or RX_V_FLOAT. */
static void coerce_number(rx_python_call *py, int index, rx_value *value, rx_value_kind kind) {
    if (value->kind == kind) return;
    if (value->kind != RX_V_INT && value->kind != RX_V_BOOL) {
        rx_reject_written(py, index, value);
        return;
    }
    if (kind == RX_V_FLOAT) value->real = (double)value->integer;
    if (kind == RX_V_BOOL) value->integer = value->integer != 0;
    value->kind = kind;
}

static void reject_length(rx_infer *in, int index, uint32_t count) {
    const rx_param *param = &in->op->params[index];
    rx_buffer lengths = {.arena = &in->cx->scratch};
    bool is_padding = param->kind == RX_P_PADDING;
    if (param->size > 1) rx_write(&lengths, is_padding ? "1, " : "1 or ");
    rx_write_int(&lengths, param->size);
    if (is_padding) rx_write_format(&lengths, " or %d", 2 * param->size);
    rx_reject(in, index, RX_E_ARGUMENT_VALUE, "`%s` has %s, but %s takes %s", param->name,
              rx_counted(in, count, "value", "values"), rx_callee_text(in),
              rx_buffer_text(&lengths));
}

static void coerce_numbers(rx_python_call *py, int index, rx_value *value) {
    rx_infer *in = &py->in;
    const rx_param *param = &in->op->params[index];
    rx_value_kind kind = param->kind == RX_P_FLOATS ? RX_V_FLOAT : RX_V_INT;
    bool is_list = rx_value_is_sequence(value);
    if (!is_list) {
        if (param->flags & RX_LIST_ONLY)
            rx_reject_written(py, index, value);
        else
            coerce_number(py, index, value, kind);
        if (in->failed) return;
    }
    uint32_t given = is_list ? value->count : 1;
    uint32_t count = param->kind == RX_P_PADDING ? 2U * param->size : param->size;
    if (count == 0) count = given;
    if (given != count && given != 1 && given != param->size) {
        reject_length(in, index, given);
        return;
    }
    rx_value *items = rx_alloc_array(&in->cx->scratch, count, sizeof *items);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = i >= given ? items[i - given] : is_list ? value->items[i] : *value;
        coerce_number(py, index, &items[i], kind);
    }
    *value = (rx_value){.kind = RX_V_LIST, .span = value->span, .count = count, .items = items};
}

static void require_choice(rx_infer *in, int index, const rx_value *value) {
    const rx_param *param = &in->op->params[index];
    for (const char *const *choice = param->choices; *choice; choice++)
        if (rx_name_is(value->string, *choice)) return;
    rx_arena *scratch = &in->cx->scratch;
    rx_buffer choices = {.arena = scratch};
    rx_suggestion guess = {.word = value->string->text};
    for (const char *const *choice = param->choices; *choice; choice++) {
        if (choices.length) rx_write(&choices, choice[1] ? ", " : " or ");
        rx_write_format(&choices, "\"%s\"", *choice);
        rx_suggest(&guess, *choice);
    }
    const char *message = rx_format(scratch, "`%s` is \"%.60s\", but must be %s", param->name,
                                    guess.word, rx_buffer_text(&choices));
    rx_diag *diag;
    if (param->wrong_choice == RX_MAY_FAIL_LATER) {
        diag = rx_report(in->cx, RX_E_UNKNOWN_OPTION, value->span, "%s", message);
        rx_diag_help(in->cx, diag, "TVM reads this call, but fails when it lowers it");
    } else {
        rx_fault(in, rx_tvm_rule_if(param->wrong_choice == RX_REFUSED_AT_ONCE), index,
                 RX_E_ARGUMENT_VALUE, "%s", message);
        diag = in->last;
    }
    if (diag && rx_is_slip(&guess))
        rx_diag_fix(in->cx, diag, value->span, rx_format(scratch, "\"%s\"", guess.best),
                    "Use \"%s\"", guess.best);
}

static void coerce_dtype(rx_python_call *py, int index, rx_value *value) {
    rx_infer *in = &py->in;
    rx_dtype dtype = RX_VOID;
    if (value->kind == RX_V_DTYPE) return;
    if (value->kind == RX_V_SINFO && value->sinfo->kind == RX_S_PRIM && scalars_are_values(in))
        dtype = value->sinfo->dtype;
    else if (value->kind != RX_V_STRING)
        rx_reject_written(py, index, value);
    else if (!rx_value_to_dtype(in->cx, value, &dtype))
        in->failed = true;
    *value = (rx_value){.kind = RX_V_DTYPE, .span = value->span, .dtype = dtype};
}

static void coerce_place(rx_python_call *py, int index, rx_value *value) {
    rx_context *cx = py->in.cx;
    const rx_module *module = py->site->module;
    rx_param_kind kind = py->in.op->params[index].kind;
    rx_attr place = {kind == RX_P_MESH ? RX_A_MESH : RX_A_VDEVICE, value->span, .vdevice = NULL};
    if (kind != RX_P_PLACEMENT && value->kind == RX_V_ATTR && value->attr->kind == place.kind)
        return;
    if (value->kind != RX_V_STRING || (!module && kind != RX_P_PLACEMENT)) {
        rx_reject_written(py, index, value);
    } else if (kind == RX_P_PLACEMENT) {
        py->in.failed = !(value->string = rx_value_to_placement(cx, value));
    } else {
        py->in.failed = kind == RX_P_MESH
                            ? !(place.mesh = rx_value_to_mesh(cx, module, value))
                            : !(place.vdevice = rx_value_to_vdevice(cx, module, value));
        *value = (rx_value){RX_V_ATTR, value->span, .attr = RX_COPY(&cx->scratch, &place, 1)};
    }
}

bool rx_coerce_sinfos(rx_context *cx, rx_value *value) {
    if (value->kind == RX_V_SINFO) {
        value->items = RX_COPY(&cx->scratch, value, 1);
        value->count = 1;
    } else if (!rx_value_is_sequence(value)) {
        return false;
    }
    value->kind = RX_V_LIST;
    for (uint32_t i = 0; i < value->count; i++)
        if (value->items[i].kind != RX_V_SINFO) return false;
    return true;
}

static void reject_sinfos(rx_python_call *py, int index, const rx_value *value) {
    if (value->kind == RX_V_LIST)
        for (value = value->items; value->kind == RX_V_SINFO;) value++;
    rx_reject_written(py, index, value);
}

static void coerce_value(rx_python_call *py, int index, rx_value *value) {
    rx_infer *in = &py->in;
    const rx_param *param = &in->op->params[index];
    switch (param->kind) {
    case RX_P_INT: coerce_number(py, index, value, RX_V_INT); break;
    case RX_P_FLOAT: coerce_number(py, index, value, RX_V_FLOAT); break;
    case RX_P_BOOL: coerce_number(py, index, value, RX_V_BOOL); break;
    case RX_P_STRING:
        if (value->kind != RX_V_STRING)
            rx_reject_written(py, index, value);
        else if (param->choices)
            require_choice(in, index, value);
        break;
    case RX_P_DTYPE: coerce_dtype(py, index, value); break;
    case RX_P_INTS:
    case RX_P_PADDING:
    case RX_P_FLOATS: coerce_numbers(py, index, value); break;
    case RX_P_VDEVICE:
    case RX_P_MESH:
    case RX_P_PLACEMENT: coerce_place(py, index, value); break;
    case RX_P_CUSTOM: break;
    case RX_P_SINFOS:
        if (!rx_coerce_sinfos(in->cx, value)) reject_sinfos(py, index, value);
        break;
    default: coerce_operand(py, index, value);
    }
}

void rx_coerce_argument(rx_python_call *py, int index) {
    rx_infer *in = &py->in;
    const rx_param *param = &in->op->params[index];
    rx_value *value = &py->args[index];
    if (param->flags & RX_OBSOLETE) return;
    if (value->kind == RX_V_NONE &&
        (param->flags & RX_NULLABLE || (param->fallback && param->fallback[0] == 'N'))) {
        *value = (rx_value){.kind = param->kind == RX_P_DTYPE ? RX_V_DTYPE : RX_V_NONE,
                            .span = value->span};
    } else if (param->flags & RX_VARIADIC) {
        rx_value *items = RX_COPY(&in->cx->scratch, value->items, value->count);
        for (uint32_t i = 0; i < value->count && !in->failed; i++)
            coerce_value(py, index, &items[i]);
        value->items = items;
    } else {
        coerce_value(py, index, value);
    }
}
