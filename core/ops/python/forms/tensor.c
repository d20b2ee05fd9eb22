/* The forms of operators on tensors: defaults that depend on other arguments, and conversions. */
#include "ops/python/form.h"

static void prepare_eye(rx_python_call *py) {
    rx_value *m = rx_written_arg(py, "m");
    if (rx_is_none(m)) *m = *rx_written_arg(py, "n");
}

const rx_python_form rx_eye_form = {.prepare = prepare_eye};

enum { START, END, STEP };

static void prepare_arange(rx_python_call *py) {
    if (!rx_is_none(&py->args[END])) return;
    py->args[END] = py->args[START];
    py->args[START] = rx_int_value(0);
}

static void complete_arange(rx_python_call *py) {
    rx_value *dtype = rx_written_arg(py, "dtype");
    if (dtype->dtype != RX_VOID) return;
    dtype->dtype = RX_INT64;
    for (int i = START; i <= STEP; i++)
        if (rx_dtype_kind_of(rx_arg(&py->in, i)->dtype) != RX_KIND_INT) dtype->dtype = RX_FLOAT32;
}

const rx_python_form rx_arange_form = {.prepare = prepare_arange, .complete = complete_arange};

static void complete_split(rx_python_call *py) {
    int param = rx_param_of(&py->in, "indices_or_sections");
    rx_value *cuts = &py->args[param], *items = cuts;
    bool is_list = rx_value_is_sequence(cuts);
    if (is_list) {
        cuts->kind = RX_V_LIST;
        cuts->items = items = RX_COPY(&py->in.cx->scratch, cuts->items, cuts->count);
    }
    for (uint32_t i = 0; i < (is_list ? cuts->count : 1) && !py->in.failed; i++) {
        rx_untype_int(&items[i]);
        if (items[i].kind != RX_V_INT) rx_reject_written(py, param, &items[i]);
    }
}

const rx_python_form rx_split_form = {.complete = complete_split};

/* Older releases print `exclusive=None`. */
static void complete_scan(rx_python_call *py) { rx_written_arg(py, "exclusive")->kind = RX_V_BOOL; }

const rx_python_form rx_scan_form = {.complete = complete_scan};

/* `k` may be a constant of one element. */
static void prepare_topk(rx_python_call *py) {
    rx_value *k = rx_written_arg(py, "k");
    if (k->kind != RX_V_EXPR || k->expr->kind != RX_X_CONSTANT) return;
    const rx_tensor *data = k->expr->constant->tensor;
    if (data && data->count == 1 && rx_dtype_has_elements(data->dtype) &&
        rx_dtype_is_integer(data->dtype))
        *k = (rx_value){RX_V_INT, k->span, .integer = rx_tensor_int(data, 0)};
}

const rx_python_form rx_topk_form = {.prepare = prepare_topk};

/* 0.25 holds the flags as int64, and later releases as bool. */
static void spell_unique(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                         rx_call_spelling *out) {
    enum { SORTED = 1, RETURN_COUNTS = 4 };
    (void)cx;
    for (int i = SORTED; i <= RETURN_COUNTS && dialect >= RX_TVM_0_26; i++) {
        const rx_dim *flag = call->call.operands[i]->sinfo->value;
        if (rx_dim_is(flag, 0) || rx_dim_is(flag, 1))
            out->arguments.items[i].value = (rx_attr){.kind = RX_A_BOOL, .integer = flag->integer};
    }
}

const rx_python_form rx_unique_form = {.spell = spell_unique};

const rx_python_form rx_quantize_form = {.printed_order = RX_NAMES("out_dtype", "axis")};

/* A Python number takes `dtype` if it can. NULL for anything but a scalar. */
static const rx_dim *pad_scalar(rx_context *cx, const rx_value *pad, rx_dtype dtype) {
    switch (pad->kind) {
    case RX_V_DIM: return pad->dim;
    case RX_V_EXPR: return pad->expr->kind == RX_X_PRIM ? pad->expr->sinfo->value : NULL;
    case RX_V_FLOAT:
        return rx_dim_float(cx, pad->real, rx_dtype_is_float(dtype) ? dtype : RX_FLOAT32);
    case RX_V_INT:
        if (rx_dtype_is_float(dtype)) return rx_dim_float(cx, (double)pad->integer, dtype);
        return rx_dim_typed_int(cx, pad->integer, rx_dtype_is_integer(dtype) ? dtype : RX_INT64);
    default: return NULL;
    }
}

static void complete_layout_transform(rx_python_call *py) {
    rx_infer *in = &py->in;
    rx_value *map = rx_written_arg(py, "index_map"), *pad = rx_written_arg(py, "pad_value");
    if (map->kind != RX_V_ATTR || map->attr->kind != RX_A_INDEX_MAP)
        rx_reject_written(py, rx_param_of(in, "index_map"), map);
    const rx_dim *scalar = pad_scalar(in->cx, pad, rx_arg(in, 0)->dtype);
    if (scalar)
        *pad = rx_expr_value(rx_expr_prim(in->cx, pad->span, scalar));
    else if (!rx_is_none(pad))
        rx_reject_written(py, rx_param_of(in, "pad_value"), pad);
    rx_written_arg(py, "axis_separators")->kind = RX_V_LIST;
    rx_written_arg(py, "input_axis_separators")->kind = RX_V_LIST;
}

const rx_python_form rx_layout_transform_form = {.complete = complete_layout_transform};
