/* Resizing and sampling images. */
#include "ops/nn/layout.h"

enum { DATA, SIZE };

static rx_value repeated(rx_infer *in, rx_value item, uint32_t count) {
    rx_value *items = RX_NEW_ARRAY(&in->cx->arena, rx_value, count);
    for (uint32_t i = 0; i < count; i++) items[i] = item;
    return (rx_value){.kind = RX_V_LIST, .span = item.span, .count = count, .items = items};
}

/* One extent stands for all; the variant is their number. */
static void prepare_size(rx_infer *in) {
    rx_value size = in->args[SIZE];
    if (size.kind == RX_V_INT || size.kind == RX_V_DIM)
        in->args[SIZE] = repeated(in, size, in->op->variant);
}

/* In a resize, so does a list of one. */
static void prepare_resize(rx_infer *in) {
    rx_value *size = &in->args[SIZE];
    if (rx_value_is_sequence(size) && size->count == 1)
        *size = repeated(in, size->items[0], in->op->variant);
    prepare_size(in);
}

/* The extents that were asked for. TVM uses them only where they are written in place. */
static rx_dims written_size(rx_infer *in) {
    return rx_operand(in, SIZE)->kind == RX_X_SHAPE ? rx_arg(in, SIZE)->dims : NULL;
}

enum { ROI = 2, RESIZE_LAYOUT, RESIZE_DTYPE = 10 };

/* TVM keeps the region as float32 scalars. */
static void convert_region(rx_infer *in) {
    rx_value *region = &in->args[ROI];
    if (!rx_given(in, ROI)) *region = (rx_value){.kind = RX_V_FLOAT};
    if (!rx_value_is_sequence(region)) *region = repeated(in, *region, 2u * in->op->variant);
    rx_value *items = RX_COPY(&in->cx->arena, region->items, region->count);
    for (rx_value *item = items; item < items + region->count; item++) {
        bool is_scalar = item->kind == RX_V_DIM && item->dim->kind == RX_DIM_FLOAT;
        if (!is_scalar && item->kind != RX_V_FLOAT && item->kind != RX_V_INT) {
            rx_reject(in, ROI, RX_E_ARGUMENT_KIND, "`roi` must hold numbers, not %s",
                      rx_value_kind_text(item));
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

/* The data with other spatial extents. */
static const rx_sinfo *resample(rx_infer *in, int layout_param, int spatial, rx_dims extents,
                                rx_dtype dtype) {
    rx_layout layout;
    if (!rx_read_layout(in, layout_param, "NC", spatial, &layout)) return NULL;
    const rx_dim **dims = rx_canonical_dims(in, DATA, &layout);
    if (dims && extents) memcpy(dims + 2, extents, (size_t)spatial * sizeof *dims);
    return rx_result_in_layout(in, dtype, &layout, extents ? dims : NULL);
}

static const rx_sinfo *infer_resize(rx_infer *in) {
    convert_region(in);
    if (!rx_require_known_rank(in, SIZE, in->op->variant)) return NULL;
    return resample(in, RESIZE_LAYOUT, in->op->variant, written_size(in),
                    rx_dtype_or(in, RESIZE_DTYPE, rx_arg(in, DATA)->dtype));
}

enum { GRID = 1, SAMPLE_LAYOUT = 3 };

/* A grid is (batch, height, width, 2) in 0.25, and (batch, 2, height, width) from 0.26. */
static int32_t first_grid_extent(rx_dialect dialect) { return dialect == RX_TVM_0_25 ? 1 : 2; }

static const rx_sinfo *infer_grid_sample(rx_infer *in) {
    const rx_sinfo *grid = rx_arg(in, GRID);
    rx_dialect dialect = in->site->module->dialect;
    int spatial = dialect > RX_TVM_0_25 && rx_string_is(in, SAMPLE_LAYOUT, "NCDHW") ? 3 : 2;
    int32_t first = first_grid_extent(dialect);
    if (grid->rank >= 0 && grid->rank != spatial + 2) {
        bool tvm_notices = grid->dims && rx_arg(in, DATA)->dims && grid->rank < first + spatial;
        rx_fault(in, !tvm_notices, GRID, RX_E_OPERAND_RANK, "%s has %s, but a grid has %d",
                 rx_label(in, GRID), rx_counted(in, grid->rank, "axis", "axes"), spatial + 2);
    }
    bool is_known = grid->dims && grid->rank == spatial + 2;
    return resample(in, SAMPLE_LAYOUT, spatial, is_known ? grid->dims + first : NULL,
                    rx_arg(in, DATA)->dtype);
}

static void spell_grid_sample(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                              rx_call_spelling *out) {
    const rx_sinfo *grid = call->call.operands[GRID]->sinfo;
    const char *layout = call->call.attrs[SAMPLE_LAYOUT - 2].string->text;
    if (dialect == RX_TVM_0_25 && strchr(layout, 'D')) out->obstacle = "it samples only 2-D images";
    if (!grid->dims || grid->rank != 4 || !call->sinfo->dims || call->sinfo->rank != 4) return;
    for (int32_t i = 0; i < 2; i++) {
        const rx_dim *extent = call->sinfo->dims[strchr(layout, "HW"[i]) - layout];
        if (rx_dims_equal(cx, extent, grid->dims[first_grid_extent(dialect) + i])) continue;
        out->obstacle = "the grid is (batch, height, width, 2) in 0.25 and (batch, 2, height, "
                        "width) from 0.26";
    }
}

/* (batch, d, d + 1) -> (batch, d, size...), where d is 2, or from 0.26 also 3. */
static const rx_sinfo *infer_affine_grid(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA);
    int32_t spatial =
        in->site->module->dialect > RX_TVM_0_25 && rx_arg(in, SIZE)->rank == 3 ? 3 : 2;
    if (!rx_require_known_rank(in, SIZE, spatial) || !rx_require_rank(in, DATA, 3)) return NULL;
    rx_require_extent(in, DATA, 1, rx_lit(in, spatial));
    rx_require_extent(in, DATA, 2, rx_lit(in, spatial + 1));
    rx_dims size = written_size(in);
    if (!data->dims || !size) return rx_result(in, data->dtype, spatial + 2, NULL);
    const rx_dim *dims[] = {data->dims[0], rx_lit(in, spatial), size[0], size[1],
                            size[spatial - 1]};
    return rx_result(in, data->dtype, spatial + 2, dims);
}

static void spell_affine_grid(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                              rx_call_spelling *out) {
    (void)cx;
    if (dialect == RX_TVM_0_25 && call->sinfo->rank == 5) out->obstacle = "it makes only 2-D grids";
}

#define RESIZE(layout, rounding)                                                                   \
    {                                                                                              \
        RX_TENSOR("data"), RX_PARAM(SHAPE, "size"),                                                \
            RX_PARAM(RAW, "roi", .fallback = "None", .words = "list of float"),                    \
            RX_OPTIONAL(STRING, "layout", #layout),                                                \
            RX_CHOICE("method", "linear", "!nearest_neighbor linear cubic"),                       \
            RX_CHOICE("coordinate_transformation_mode", "half_pixel",                              \
                      "!half_pixel align_corners asymmetric pytorch_half_pixel "                   \
                      "tf_half_pixel_for_nn tf_crop_and_resize"),                                  \
            RX_OPTIONAL(STRING, "rounding_method", #rounding),                                     \
            RX_OPTIONAL(FLOAT, "cubic_alpha", "-0.75"), RX_OPTIONAL(INT, "cubic_exclude", "0"),    \
            RX_OPTIONAL(FLOAT, "extrapolation_value", "0.0"),                                      \
            RX_OPTIONAL(DTYPE, "out_dtype", "None")                                                \
    }

static const rx_param resize2d[] = RESIZE("NCHW", "round"), resize3d[] = RESIZE("NCDHW", "");
static const rx_param grid_sample[] = {
    RX_TENSOR("data"),
    RX_TENSOR("grid"),
    RX_CHOICE("method", "bilinear", "!nearest bilinear bicubic"),
    RX_OPTIONAL(STRING, "layout", "\"NCHW\""),
    RX_CHOICE("padding_mode", "zeros", "!zeros border reflection"),
    RX_OPTIONAL(BOOL, "align_corners", "False")};
static const rx_param affine_grid[] = {
    RX_TENSOR("data"), RX_PARAM(SHAPE, "size"),
    RX_PARAM(BOOL, "align_corners", .flags = RX_SINCE_0_26, .fallback = "True")};

static const rx_op ops[] = {
    RX_OP("image.resize2d", "Scales images to a height and a width.", resize2d, infer_resize,
          .variant = 2, RX_HOOKS(.prepare = prepare_resize)),
    RX_OP("image.resize3d", "Scales volumes to a depth, a height and a width.", resize3d,
          infer_resize, .variant = 3, RX_HOOKS(.prepare = prepare_resize)),
    RX_OP("image.grid_sample", "Reads images at the positions that a grid gives.", grid_sample,
          infer_grid_sample, RX_HOOKS(.spell = spell_grid_sample)),
    RX_OP("image.affine_grid", "The sampling grid of each affine matrix in a batch.", affine_grid,
          infer_affine_grid, .variant = 2,
          RX_HOOKS(.prepare = prepare_size, .spell = spell_affine_grid)),
};
RX_DEFINE_FAMILY(image, "Images", ops);
