#include "ops/python/convert.h"

#include "ir/build.h"
#include "sinfo/describe.h"
#include "support/diag.h"
#include "support/suggest.h"

const char *rx_value_kind_text(const rx_value *value) {
    switch (value->kind) {
    case RX_V_NONE: return "None";
    case RX_V_BOOL: return "a boolean";
    case RX_V_INT: return "an integer";
    case RX_V_FLOAT: return "a float";
    case RX_V_STRING: return "a string";
    case RX_V_DTYPE: return "a dtype";
    case RX_V_TUPLE: return "a tuple";
    case RX_V_LIST: return "a list";
    case RX_V_DICT: return "a dictionary";
    case RX_V_DIM: return "a scalar expression";
    case RX_V_SINFO: return "a StructInfo";
    case RX_V_EXPR: return rx_sinfo_kind_text(value->expr->sinfo);
    case RX_V_PATH: return "a name from TVM that is not called";
    default: return "a Python object";
    }
}

bool rx_value_is_poison(const rx_value *value) {
    return value->kind == RX_V_POISON ||
           (value->kind == RX_V_EXPR && rx_sinfo_is_poison(value->expr->sinfo));
}

rx_diag *rx_reject_value(rx_context *cx, const rx_value *value, const char *wanted) {
    if (rx_value_is_poison(value)) return NULL;
    return rx_report(cx, RX_E_WRONG_VALUE, value->span, "%s is needed here, but this is %s", wanted,
                     rx_value_kind_text(value));
}

const rx_dim *rx_value_as_scalar(rx_context *cx, const rx_value *value) {
    if (value->kind == RX_V_DIM) return value->dim;
    if (value->kind != RX_V_EXPR) return NULL;
    const rx_expr *expr = value->expr;
    if (expr->kind == RX_X_PRIM) return expr->sinfo->value;
    if (expr->kind != RX_X_VAR || !expr->var->potential_symbol) return NULL;
    rx_var *var = expr->var;
    if (!var->symbol) {
        var->symbol = var->potential_symbol;
        if (!var->binding)
            var->sinfo = rx_sinfo_prim(cx, var->sinfo->dtype, rx_dim_symbol(var->symbol));
    }
    return rx_dim_symbol(var->symbol);
}

static void reject_dim(rx_context *cx, const rx_value *value) {
    rx_diag *diag = rx_reject_value(cx, value, "an integer or a symbolic dimension");
    if (!diag) return;
    if (value->kind == RX_V_STRING) {
        rx_diag_help(cx, diag,
                     "dimensions are quoted only in a signature; in a body, leave the quotes out");
    } else if (value->kind == RX_V_EXPR && rx_expr_resolve(value->expr)->kind == RX_X_CONSTANT) {
        rx_diag_help(cx, diag,
                     "a number that is assigned inside a function becomes a tensor; write the "
                     "number here, or assign it above the module");
    } else if (value->kind == RX_V_EXPR && value->expr->sinfo->kind == RX_S_PRIM) {
        rx_diag_help(cx, diag,
                     "give its value a name with `R.Prim(value=\"n\")` or `R.match_cast`, and use "
                     "that name");
    }
}

const rx_dim *rx_value_to_dim(rx_context *cx, const rx_value *value) {
    if (value->kind == RX_V_INT || value->kind == RX_V_BOOL) return rx_dim_int(cx, value->integer);
    const rx_dim *dim = rx_value_as_scalar(cx, value);
    if (!dim) {
        reject_dim(cx, value);
        return NULL;
    }
    if (dim->dtype == RX_INT64) return dim;
    if (rx_dim_is_int(dim)) return rx_dim_int(cx, dim->integer);
    rx_report(cx, RX_E_WRONG_VALUE, value->span, "a dimension must be int64, but %s is %s",
              rx_dim_text(cx, dim), rx_dtype_text(&cx->arena, dim->dtype));
    return NULL;
}

rx_expr *rx_value_to_shape(rx_context *cx, const rx_value *value) {
    if (!rx_value_is_sequence(value)) {
        rx_reject_value(cx, value, "a tuple or list of dimensions");
        return rx_expr_poison(cx, value->span);
    }
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    const rx_dim **dims = rx_alloc_array(&cx->scratch, value->count, sizeof *dims);
    bool valid = rx_check_rank(cx, value->span, value->count);
    for (uint32_t i = 0; valid && i < value->count; i++) {
        dims[i] = rx_value_to_dim(cx, &value->items[i]);
        valid = dims[i] && rx_check_dim(cx, value->items[i].span, dims[i]);
    }
    rx_expr *shape = valid ? rx_expr_shape(cx, value->span, dims, value->count)
                           : rx_expr_poison(cx, value->span);
    rx_arena_restore(&cx->scratch, mark);
    return shape;
}

static rx_expr *sequence_to_tuple(rx_context *cx, const rx_value *value) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    rx_expr **fields = rx_alloc_array(&cx->scratch, value->count, sizeof *fields);
    for (uint32_t i = 0; i < value->count; i++) fields[i] = rx_value_to_expr(cx, &value->items[i]);
    rx_expr *tuple = rx_expr_tuple(cx, value->span, fields, value->count);
    rx_arena_restore(&cx->scratch, mark);
    return tuple;
}

rx_expr *rx_value_to_expr(rx_context *cx, const rx_value *value) {
    switch (value->kind) {
    case RX_V_EXPR: return value->expr;
    case RX_V_BOOL:
    case RX_V_INT: return rx_expr_prim(cx, value->span, rx_dim_int(cx, value->integer));
    case RX_V_FLOAT:
        return rx_expr_prim(cx, value->span, rx_dim_float(cx, value->real, RX_FLOAT64));
    case RX_V_DIM: return rx_expr_prim(cx, value->span, value->dim);
    case RX_V_STRING: return rx_expr_string(cx, value->span, value->string);
    case RX_V_DTYPE: return rx_expr_dtype(cx, value->span, value->dtype);
    case RX_V_TUPLE:
    case RX_V_LIST: return sequence_to_tuple(cx, value);
    default: rx_reject_value(cx, value, "a Relax value"); return rx_expr_poison(cx, value->span);
    }
}

static void reject_dtype(rx_context *cx, const rx_value *value, rx_dtype_status status) {
    static const char *const usual[] = {"float32", "float16", "float64", "bfloat16",
                                        "int32",   "int64",   "int16",   "int8",
                                        "uint8",   "uint32",  "bool"};
    rx_diag *diag = rx_report(cx, RX_E_UNKNOWN_DTYPE, value->span, "there is no dtype `%.40s`",
                              value->string->text);
    diag->basis = status == RX_DTYPE_IMPOSSIBLE ? RX_BEYOND_TVM : RX_TVM_RULE;
    rx_suggestion near = {.word = value->string->text};
    for (size_t i = 0; i < RX_COUNT(usual); i++) rx_suggest(&near, usual[i]);
    if (rx_is_slip(&near)) {
        rx_diag_fix(cx, diag, value->span, rx_format(&cx->arena, "\"%s\"", near.best), "Use `%s`",
                    near.best);
    } else {
        rx_diag_help(cx, diag,
                     "dtypes are written like `float32`, `bfloat16`, `int64`, `uint8` or `bool`");
    }
}

bool rx_value_to_dtype(rx_context *cx, const rx_value *value, rx_dtype *dtype) {
    *dtype = value->kind == RX_V_DTYPE ? value->dtype : RX_VOID;
    if (value->kind == RX_V_NONE || value->kind == RX_V_DTYPE) return true;
    if (value->kind != RX_V_STRING) {
        rx_reject_value(cx, value, "a dtype such as \"float32\"");
        return false;
    }
    if ((*dtype = value->string->dtype)) return true;
    rx_dtype_status status = rx_dtype_parse(value->string->text, value->string->length, dtype);
    ((rx_name *)value->string)->dtype = *dtype;
    if (status != RX_DTYPE_VALID) reject_dtype(cx, value, status);
    return status == RX_DTYPE_VALID;
}
