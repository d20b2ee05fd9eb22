/* Converting an argument to its parameter's kind, with the shorthands of TVM's Python layer. */
#include "ops/steps.h"
#include "support/suggest.h"

static bool is_number(const rx_value *value) {
    return value->kind == RX_V_BOOL || value->kind == RX_V_INT || value->kind == RX_V_FLOAT;
}

static bool is_tensor(const rx_sinfo *sinfo) {
    return sinfo->kind == RX_S_TENSOR || sinfo->kind == RX_S_DTENSOR;
}

/* From 0.26 a scalar is a Relax value as it stands. */
static bool scalars_are_values(const rx_infer *in) {
    return in->site->module->dialect >= RX_TVM_0_26;
}

static const char *description(rx_infer *in, const rx_value *value) {
    rx_arena *scratch = &in->cx->scratch;
    if (value->kind == RX_V_DIM)
        return rx_format(scratch, "the scalar expression `%s`", rx_dim_text(in->cx, value->dim));
    if (value->kind != RX_V_EXPR) return rx_value_kind_text(value);
    const char *label = rx_expr_label(in->cx, value->expr, "");
    const char *kind = rx_sinfo_kind_text(value->expr->sinfo);
    return *label ? rx_format(scratch, "%s, %s", label, kind) : kind;
}

/* The dtype that a Python number should have to stand beside the call's other operands. */
static rx_dtype neighbouring_dtype(const rx_infer *in) {
    for (int i = 0; i < in->op->param_count; i++) {
        if (in->args[i].kind != RX_V_EXPR || !is_tensor(rx_arg(in, i))) continue;
        if (rx_arg(in, i)->dtype != RX_BOOL) return rx_arg(in, i)->dtype;
    }
    return RX_VOID;
}

static void offer_constant(rx_infer *in, const rx_param *param, const rx_value *number) {
    rx_dtype dtype = strcmp(param->name, "indices") == 0 ? RX_INT64 : neighbouring_dtype(in);
    bool fits =
        rx_dtype_is_float(dtype) || (rx_dtype_is_integer(dtype) && number->kind == RX_V_INT);
    const char *close =
        fits ? rx_format(&in->cx->scratch, ", \"%s\")", rx_dtype_text(&in->cx->scratch, dtype))
             : ")";
    rx_help(in, "a Python number is not a tensor; write `R.const(...%s`", close);
    /* A scalar fits only where any shape does. */
    bool broadcasts = param->name[0] == 'x' || strcmp(param->name, "fill_value") == 0;
    if (!fits || !broadcasts || !in->last || rx_span_is_empty(number->span)) return;
    rx_diag_fix(in->cx, in->last, rx_span_at(number->span.start), "R.const(",
                "Wrap it in `R.const`");
    rx_diag_edit(in->cx, in->last, rx_span_at(number->span.end), close);
}

void rx_reject_item(rx_infer *in, int index, const rx_value *found) {
    const rx_param *param = &in->op->params[index];
    const char *kind = rx_param_kind_text(param);
    rx_reject(in, index, RX_E_ARGUMENT_KIND, "%s needs %s %s for `%s`, but %s %s",
              rx_callee_text(in), strchr("aeiou", *kind) ? "an" : "a", kind, param->name,
              found == &in->args[index] ? "is given" : "it holds", description(in, found));
    if (!in->last) return;
    if (!rx_span_is_empty(found->span)) in->last->span = found->span;
    const rx_sinfo *sinfo = found->kind == RX_V_EXPR ? found->expr->sinfo : NULL;
    if (!rx_param_is_operand(param)) {
        if (sinfo || found->kind == RX_V_DIM)
            rx_help(in, "`%s` is an attribute, so it is written as a Python literal", param->name);
    } else if (is_number(found) && param->kind == RX_P_SHAPE) {
        rx_help(in, "a shape of one dimension is written with a comma, as in `(6,)`");
    } else if (is_number(found) && (param->kind == RX_P_TENSOR || param->kind == RX_P_EXPR)) {
        offer_constant(in, param, found);
    } else if (sinfo && is_tensor(sinfo) && param->kind == RX_P_TENSORS) {
        rx_help(in, "put the tensors in one tuple, as in `(a, b)` or `(a,)`");
    } else if (sinfo && sinfo->kind == RX_S_OBJECT) {
        rx_help(in, "nothing is known of an Object; say what it holds with `R.match_cast`");
    } else if (sinfo && sinfo->kind == RX_S_TUPLE && sinfo->count && param->kind == RX_P_TENSOR) {
        rx_help(in, "pick one of its fields, as with `[0]`");
    }
    if (sinfo && found->expr->kind == RX_X_VAR && !found->expr->var->is_generated)
        rx_diag_related(in->cx, in->last, found->expr->var->span, "defined here as %s",
                        rx_sinfo_text(in->cx, sinfo));
}

const rx_sinfo *rx_reject_kind(rx_infer *in, int param) {
    rx_reject_item(in, param, &in->args[param]);
    return NULL;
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
    case RX_P_EXPR: /* `T.float32(1.0)` is how 0.26 prints an operand, even where nothing else shows
                       the dialect. */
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

static void require_tensor_fields(rx_infer *in, int index) {
    const rx_sinfo *tuple = rx_arg(in, index);
    for (uint32_t i = 0; i < tuple->count && !in->failed; i++) {
        if (tuple->fields[i]->kind == RX_S_TENSOR) continue;
        if (rx_sinfo_is_poison(tuple->fields[i])) in->failed = true;
        rx_reject(in, index, RX_E_ARGUMENT_KIND,
                  "%s needs a tuple of Tensors, but field %u of %s is %s", rx_callee_text(in),
                  (unsigned)i, rx_label(in, index), rx_sinfo_kind_text(tuple->fields[i]));
    }
}

static bool sinfo_fits(rx_param_kind kind, const rx_sinfo *sinfo) {
    switch (kind) {
    case RX_P_TENSOR: return is_tensor(sinfo);
    case RX_P_TENSORS: return sinfo->kind == RX_S_TUPLE;
    case RX_P_SHAPE: return sinfo->kind == RX_S_SHAPE;
    case RX_P_PRIM: return sinfo->kind == RX_S_PRIM;
    default: return true;
    }
}

static void coerce_operand(rx_infer *in, int index, rx_value *value) {
    rx_param_kind kind = in->op->params[index].kind;
    rx_expr *expr = value->kind == RX_V_EXPR ? value->expr : operand_from_python(in, kind, value);
    if (expr && rx_sinfo_is_poison(expr->sinfo)) {
        in->failed = true;
    } else if (!expr || !sinfo_fits(kind, expr->sinfo)) {
        rx_reject_item(in, index, value);
    } else {
        if (kind == RX_P_ARGUMENTS && expr->sinfo->kind != RX_S_TUPLE)
            expr = rx_expr_tuple(in->cx, value->span, &expr, 1);
        value->kind = RX_V_EXPR;
        value->expr = rx_expr_is_leaf(expr) ? expr : rx_leaf(in->cx, expr);
        if (kind == RX_P_TENSORS) require_tensor_fields(in, index);
    }
}

/* `kind` is RX_V_BOOL, RX_V_INT or RX_V_FLOAT. */
static void coerce_number(rx_infer *in, int index, rx_value *value, rx_value_kind kind) {
    if (value->kind == kind) return;
    if (value->kind != RX_V_INT && value->kind != RX_V_BOOL) {
        rx_reject_item(in, index, value);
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

static void coerce_numbers(rx_infer *in, int index, rx_value *value) {
    const rx_param *param = &in->op->params[index];
    rx_value_kind kind = param->kind == RX_P_FLOATS ? RX_V_FLOAT : RX_V_INT;
    bool is_list = rx_value_is_sequence(value);
    if (!is_list) {
        if (param->flags & RX_LIST_ONLY)
            rx_reject_item(in, index, value);
        else
            coerce_number(in, index, value, kind);
        if (in->failed) return;
    }
    uint32_t given = is_list ? value->count : 1;
    uint32_t count = param->kind == RX_P_PADDING ? 2U * param->size : param->size;
    if (count == 0) count = given;
    if (given != count && given != 1 && given != param->size) {
        reject_length(in, index, given);
        return;
    }
    rx_value *items = rx_alloc_array(&in->cx->arena, count, sizeof *items);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = i >= given ? items[i - given] : is_list ? value->items[i] : *value;
        coerce_number(in, index, &items[i], kind);
    }
    *value = (rx_value){.kind = RX_V_LIST, .span = value->span, .count = count, .items = items};
}

static bool is_among(const rx_name *word, const char *words) {
    for (const char *start = words, *c = words;; c++) {
        if (*c && *c != ' ') continue;
        if ((size_t)(c - start) == word->length && memcmp(start, word->text, word->length) == 0)
            return true;
        if (!*c) return false;
        start = c + 1;
    }
}

static void require_choice(rx_infer *in, int index, const rx_value *value) {
    const rx_param *param = &in->op->params[index];
    bool beyond_tvm = param->words[0] == '!', only_warns = param->words[0] == '?';
    const char *words = param->words + (beyond_tvm || only_warns);
    if (is_among(value->string, words)) return;
    rx_arena *scratch = &in->cx->scratch;
    rx_buffer choices = {.arena = scratch};
    rx_suggestion guess = {.word = value->string->text};
    while (*words) {
        int length = (int)strcspn(words, " ");
        const char *choice = rx_format(scratch, "%.*s", length, words);
        words += length + (words[length] == ' ');
        rx_write_format(&choices, "%s\"%s\"",
                        !choices.length ? ""
                        : *words        ? ", "
                                        : " or ",
                        choice);
        rx_suggest(&guess, choice);
    }
    const char *message = rx_format(scratch, "`%s` is \"%.60s\", but must be %s", param->name,
                                    guess.word, rx_buffer_text(&choices));
    rx_diag *diag;
    if (only_warns) {
        diag = rx_report(in->cx, RX_E_UNKNOWN_OPTION, value->span, "%s", message);
        rx_diag_help(in->cx, diag, "TVM reads this call, but fails when it lowers it");
    } else {
        rx_fault(in, beyond_tvm, index, RX_E_ARGUMENT_VALUE, "%s", message);
        diag = in->last;
    }
    if (diag && guess.best && !guess.tied)
        rx_diag_fix(in->cx, diag, value->span, rx_format(scratch, "\"%s\"", guess.best),
                    "Use \"%s\"", guess.best);
}

static void coerce_dtype(rx_infer *in, int index, rx_value *value) {
    rx_dtype dtype = RX_VOID;
    if (value->kind == RX_V_DTYPE) return;
    if (value->kind == RX_V_SINFO && value->sinfo->kind == RX_S_PRIM && scalars_are_values(in))
        dtype = value->sinfo->dtype;
    else if (value->kind != RX_V_STRING)
        rx_reject_item(in, index, value);
    else if (!rx_value_to_dtype(in->cx, value, &dtype))
        in->failed = true;
    *value = (rx_value){.kind = RX_V_DTYPE, .span = value->span, .dtype = dtype};
}

static void keep_items(rx_context *cx, rx_value *value) {
    if (!rx_value_is_sequence(value) && value->kind != RX_V_DICT) return;
    rx_value *items = RX_COPY(&cx->arena, value->items, value->count);
    for (uint32_t i = 0; i < value->count; i++) keep_items(cx, &items[i]);
    value->items = items;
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

static void reject_sinfos(rx_infer *in, int index, const rx_value *value) {
    if (value->kind == RX_V_LIST)
        for (value = value->items; value->kind == RX_V_SINFO;) value++;
    rx_reject_item(in, index, value);
}

static void coerce_value(rx_infer *in, int index, rx_value *value) {
    const rx_param *param = &in->op->params[index];
    switch (param->kind) {
    case RX_P_INT: coerce_number(in, index, value, RX_V_INT); break;
    case RX_P_FLOAT: coerce_number(in, index, value, RX_V_FLOAT); break;
    case RX_P_BOOL: coerce_number(in, index, value, RX_V_BOOL); break;
    case RX_P_STRING:
        if (value->kind != RX_V_STRING)
            rx_reject_item(in, index, value);
        else if (param->words)
            require_choice(in, index, value);
        break;
    case RX_P_DTYPE: coerce_dtype(in, index, value); break;
    case RX_P_INTS:
    case RX_P_PADDING:
    case RX_P_FLOATS: coerce_numbers(in, index, value); break;
    case RX_P_RAW: keep_items(in->cx, value); break;
    case RX_P_SINFOS:
        if (!rx_coerce_sinfos(in->cx, value)) reject_sinfos(in, index, value);
        break;
    default: coerce_operand(in, index, value);
    }
}

void rx_coerce_argument(rx_infer *in, int index) {
    const rx_param *param = &in->op->params[index];
    rx_value *value = &in->args[index];
    if (param->flags & RX_OBSOLETE) return;
    if (value->kind == RX_V_NONE &&
        (param->flags & RX_NULLABLE || (param->fallback && param->fallback[0] == 'N'))) {
        *value = (rx_value){.kind = param->kind == RX_P_DTYPE ? RX_V_DTYPE : RX_V_NONE,
                            .span = value->span};
    } else if (param->flags & RX_VARIADIC) {
        rx_value *items = RX_COPY(&in->cx->scratch, value->items, value->count);
        for (uint32_t i = 0; i < value->count && !in->failed; i++)
            coerce_value(in, index, &items[i]);
        value->items = items;
    } else {
        coerce_value(in, index, value);
    }
}
