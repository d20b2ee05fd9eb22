/* The forms of operators on images. */
#include "ops/python/form.h"

enum { SIZE = 1 };

static rx_value repeated(rx_infer *in, rx_value item, uint32_t count) {
    rx_value *items = RX_NEW_ARRAY(&in->cx->scratch, rx_value, count);
    for (uint32_t i = 0; i < count; i++) items[i] = item;
    return (rx_value){.kind = RX_V_LIST, .span = item.span, .count = count, .items = items};
}

/* One extent stands for all; the variant is their number. */
static void prepare_size(rx_python_call *py) {
    rx_infer *in = &py->in;
    rx_value size = py->args[SIZE];
    if (size.kind == RX_V_INT || size.kind == RX_V_DIM)
        py->args[SIZE] = repeated(in, size, in->op->variant);
}

/* In a resize, so does a list of one. */
static void prepare_resize(rx_python_call *py) {
    rx_infer *in = &py->in;
    rx_value *size = &py->args[SIZE];
    if (rx_value_is_sequence(size) && size->count == 1)
        *size = repeated(in, size->items[0], in->op->variant);
    prepare_size(py);
}

/* TVM keeps the region as float32 scalars. */
static void complete_resize(rx_python_call *py) {
    rx_infer *in = &py->in;
    rx_value *region = rx_written_arg(py, "roi");
    if (rx_is_none(region)) *region = (rx_value){.kind = RX_V_FLOAT};
    if (!rx_value_is_sequence(region)) *region = repeated(in, *region, 2u * in->op->variant);
    rx_value *items = RX_COPY(&in->cx->scratch, region->items, region->count);
    for (rx_value *item = items; item < items + region->count; item++) {
        bool is_scalar = item->kind == RX_V_DIM && item->dim->kind == RX_DIM_FLOAT;
        if (!is_scalar && item->kind != RX_V_FLOAT && item->kind != RX_V_INT) {
            rx_reject(in, rx_param_of(in, "roi"), RX_E_ARGUMENT_KIND,
                      "`roi` must hold numbers, not %s", rx_value_kind_text(item));
            return;
        }
        double real = is_scalar                ? item->dim->real
                      : item->kind == RX_V_INT ? (double)item->integer
                                               : item->real;
        item->kind = RX_V_DIM;
        item->dim = rx_dim_float(in->cx, real, RX_FLOAT32);
    }
    region->kind = RX_V_LIST;
    region->items = items;
}

const rx_python_form rx_resize_form = {.prepare = prepare_resize, .complete = complete_resize};

/* A grid is (batch, height, width, 2) in 0.25, and (batch, 2, height, width) from 0.26. */
static void complete_grid_sample(rx_python_call *py) {
    rx_written_arg(py, "coordinates_last")->integer = py->in.dialect == RX_TVM_0_25;
}

static void spell_grid_sample(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                              rx_call_spelling *out) {
    (void)cx;
    bool is_last = dialect == RX_TVM_0_25;
    if (is_last && strchr(rx_call_attr(&call->call, "layout")->string->text, 'D'))
        out->obstacle = "it samples only 2-D images";
    else if (is_last != rx_call_attr(&call->call, "coordinates_last")->integer)
        out->obstacle = "the grid is (batch, height, width, 2) in 0.25 and (batch, 2, height, "
                        "width) from 0.26";
}

const rx_python_form rx_grid_sample_form = {.complete = complete_grid_sample,
                                            .spell = spell_grid_sample};

static void complete_affine_grid(rx_python_call *py) {
    if (py->in.dialect == RX_TVM_0_25) rx_require_rank(&py->in, SIZE, 2);
}

static void spell_affine_grid(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                              rx_call_spelling *out) {
    (void)cx;
    if (dialect == RX_TVM_0_25 && call->sinfo->rank == 5) out->obstacle = "it makes only 2-D grids";
}

const rx_python_form rx_affine_grid_form = {
    .prepare = prepare_size, .complete = complete_affine_grid, .spell = spell_affine_grid};
