/* Resizing and sampling images. */
#include "ops/nn/definitions.h"
#include "ops/nn/layout.h"

enum { DATA, SIZE };

/* The extents that were asked for. TVM uses them only where they are written in place. */
static rx_dims written_size(rx_infer *in) {
    return rx_operand(in, SIZE)->kind == RX_X_SHAPE ? rx_arg(in, SIZE)->dims : NULL;
}

/* The data with other spatial extents. */
static const rx_sinfo *resample(rx_infer *in, int spatial, rx_dims extents, rx_dtype dtype) {
    rx_layout layout;
    if (!rx_read_layout(in, "layout", "NC", spatial, &layout)) return NULL;
    const rx_dim **dims = rx_canonical_dims(in, DATA, &layout);
    if (dims && extents) memcpy(dims + 2, extents, (size_t)spatial * sizeof *dims);
    return rx_result_in_layout(in, dtype, &layout, extents ? dims : NULL);
}

static const rx_sinfo *infer_resize(rx_infer *in) {
    if (!rx_require_known_rank(in, SIZE, in->op->variant)) return NULL;
    return resample(in, in->op->variant, written_size(in),
                    rx_dtype_or(in, "out_dtype", rx_arg(in, DATA)->dtype));
}

enum { GRID = 1 };

/* A grid is (batch, height, width, 2) with `coordinates_last`, and else (batch, 2, height, width).
 */
static const rx_sinfo *infer_grid_sample(rx_infer *in) {
    const rx_sinfo *grid = rx_arg(in, GRID);
    bool is_last = rx_int(in, "coordinates_last");
    int spatial = !is_last && rx_string_is(in, "layout", "NCDHW") ? 3 : 2;
    int32_t first = is_last ? 1 : 2;
    if (grid->rank >= 0 && grid->rank != spatial + 2) {
        bool tvm_notices = grid->dims && rx_arg(in, DATA)->dims && grid->rank < first + spatial;
        rx_fault(in, rx_tvm_rule_if(tvm_notices), GRID, RX_E_OPERAND_RANK,
                 "%s has %s, but a grid has %d", rx_label(in, GRID),
                 rx_counted(in, grid->rank, "axis", "axes"), spatial + 2);
    }
    bool is_known = grid->dims && grid->rank == spatial + 2;
    return resample(in, spatial, is_known ? grid->dims + first : NULL, rx_arg(in, DATA)->dtype);
}

/* (batch, d, d + 1) -> (batch, d, size...), where d is 2 or 3. */
static const rx_sinfo *infer_affine_grid(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA);
    int32_t spatial = rx_arg(in, SIZE)->rank == 3 ? 3 : 2;
    if (!rx_require_known_rank(in, SIZE, spatial) || !rx_require_rank(in, DATA, 3)) return NULL;
    rx_require_extent(in, DATA, 1, rx_lit(in, spatial));
    rx_require_extent(in, DATA, 2, rx_lit(in, spatial + 1));
    rx_dims size = written_size(in);
    if (!data->dims || !size) return rx_result(in, data->dtype, spatial + 2, NULL);
    const rx_dim *dims[] = {data->dims[0], rx_lit(in, spatial), size[0], size[1],
                            size[spatial - 1]};
    return rx_result(in, data->dtype, spatial + 2, dims);
}

#define RESIZE(layout, rounding)                                                                   \
    {                                                                                              \
        RX_TENSOR("data"), RX_PARAM(SHAPE, "size"),                                                \
            RX_PARAM(CUSTOM, "roi", .fallback = "None", .words = "list of float"),                 \
            RX_OPTIONAL(STRING, "layout", #layout),                                                \
            RX_CHOICE("method", "linear", RX_ALWAYS_FAILS_LATER, "nearest_neighbor", "linear",     \
                      "cubic"),                                                                    \
            RX_CHOICE("coordinate_transformation_mode", "half_pixel", RX_ALWAYS_FAILS_LATER,       \
                      "half_pixel", "align_corners", "asymmetric", "pytorch_half_pixel",           \
                      "tf_half_pixel_for_nn", "tf_crop_and_resize"),                               \
            RX_OPTIONAL(STRING, "rounding_method", #rounding),                                     \
            RX_OPTIONAL(FLOAT, "cubic_alpha", "-0.75"), RX_OPTIONAL(INT, "cubic_exclude", "0"),    \
            RX_OPTIONAL(FLOAT, "extrapolation_value", "0.0"),                                      \
            RX_OPTIONAL(DTYPE, "out_dtype", "None")                                                \
    }

static const rx_param resize2d[] = RESIZE("NCHW", "round"), resize3d[] = RESIZE("NCDHW", "");
static const rx_param grid_sample[] = {
    RX_TENSOR("data"),
    RX_TENSOR("grid"),
    RX_CHOICE("method", "bilinear", RX_ALWAYS_FAILS_LATER, "nearest", "bilinear", "bicubic"),
    RX_OPTIONAL(STRING, "layout", "\"NCHW\""),
    RX_CHOICE("padding_mode", "zeros", RX_ALWAYS_FAILS_LATER, "zeros", "border", "reflection"),
    RX_OPTIONAL(BOOL, "align_corners", "False"),
    RX_PARAM(BOOL, "coordinates_last", .flags = RX_IMPLIED, .fallback = "True")};
static const rx_param affine_grid[] = {
    RX_TENSOR("data"), RX_PARAM(SHAPE, "size"),
    RX_PARAM(BOOL, "align_corners", .since = RX_TVM_0_26, .fallback = "True")};

static const rx_op ops[] = {
    RX_OP("image.resize2d", "Scales images to a height and a width.", resize2d, infer_resize,
          .variant = 2, .python = &rx_resize_form, .define = rx_define_resize,
          .form = RX_FORM_OF_OUR_OWN),
    RX_OP("image.resize3d", "Scales volumes to a depth, a height and a width.", resize3d,
          infer_resize, .variant = 3, .python = &rx_resize_form, .define = rx_define_resize,
          .form = RX_FORM_OF_OUR_OWN),
    RX_OP("image.grid_sample", "Reads images at the positions that a grid gives.", grid_sample,
          infer_grid_sample, .python = &rx_grid_sample_form, .define = rx_define_grid_sample,
          .form = RX_FORM_OF_OUR_OWN),
    RX_OP("image.affine_grid", "The sampling grid of each affine matrix in a batch.", affine_grid,
          infer_affine_grid, .variant = 2, .python = &rx_affine_grid_form,
          .define = rx_define_affine_grid, .form = RX_FORM_OF_OUR_OWN),
};
RX_DEFINE_FAMILY(image, "Images", ops);
