/* Object detection: boxes and regions of interest. */
#include "ops/nn/layout.h"

enum { DATA };

/* A Tensor with the listed dimensions, which are evaluated only if `known`. */
#define TENSOR(dtype, known, rank, ...)                                                            \
    rx_result(in, dtype, rank, (known) ? (const rx_dim *[]){__VA_ARGS__} : NULL)

static const rx_sinfo *infer_all_class_suppression(rx_infer *in) {
    enum { BOXES, SCORES };
    if (!rx_require_known_rank(in, BOXES, 3) || !rx_require_known_rank(in, SCORES, 3)) return NULL;
    rx_dims boxes = rx_arg(in, BOXES)->dims, scores = rx_arg(in, SCORES)->dims;
    bool known = boxes && scores;
    if (rx_string_is(in, "output_format", "onnx")) {
        const rx_sinfo *fields[] = {TENSOR(RX_INT64, known, 2,
                                           rx_mul(in, rx_mul(in, boxes[0], scores[1]), boxes[1]),
                                           rx_lit(in, 3)),
                                    TENSOR(RX_INT64, true, 1, rx_lit(in, 1))};
        return rx_sinfo_tuple(in->cx, fields, RX_COUNT(fields));
    }
    const rx_dim *per_image = known ? rx_mul(in, scores[1], boxes[1]) : NULL;
    const rx_sinfo *fields[] = {TENSOR(RX_INT64, known, 3, boxes[0], per_image, rx_lit(in, 2)),
                                TENSOR(RX_FLOAT32, known, 2, boxes[0], per_image),
                                TENSOR(RX_INT64, boxes, 1, boxes[0])};
    return rx_sinfo_tuple(in->cx, fields, RX_COUNT(fields));
}

/* The attribute `name` is where `width` fields start in the record of a box. */
static void check_field(rx_infer *in, const char *name, int64_t lowest, int64_t width) {
    rx_dims dims = rx_arg(in, DATA)->dims;
    int64_t index = rx_int(in, name);
    bool is_literal = dims && rx_dim_is_int(dims[2]);
    int param = rx_param_of(in, name);
    if (index < lowest) {
        rx_fault(in, rx_tvm_rule_if(is_literal), param, RX_E_ARGUMENT_VALUE,
                 "`%s` must be at least %" PRId64 ", not %" PRId64, name, lowest, index);
    } else if (is_literal && index > dims[2]->integer - width) {
        rx_reject(in, param, RX_E_ARGUMENT_VALUE,
                  "`%s` is %" PRId64 " and selects %s, but each box of %s has only %" PRId64, name,
                  index, rx_counted(in, width, "field", "fields"), rx_label(in, DATA),
                  dims[2]->integer);
        rx_blame(in, DATA, dims[2]);
    }
}

static const rx_sinfo *infer_valid_counts(rx_infer *in) {
    if (!rx_require_rank(in, DATA, 3)) return NULL;
    check_field(in, "score_index", 0, 1);
    check_field(in, "id_index", -1, 1);
    const rx_sinfo *data = rx_arg(in, DATA);
    const rx_sinfo *fields[] = {rx_result(in, RX_INT32, 1, data->dims),
                                rx_result(in, data->dtype, 3, data->dims),
                                rx_result(in, RX_INT32, 2, data->dims)};
    return rx_sinfo_tuple(in->cx, fields, RX_COUNT(fields));
}

/* An int32 operand with the first `rank` extents of the data. TVM demands a proof of that. */
static void check_indices(rx_infer *in, int param, int32_t rank) {
    const rx_sinfo *indices = rx_arg(in, param);
    rx_dims dims = rx_arg(in, DATA)->dims;
    if (indices->dtype != RX_VOID && indices->dtype != RX_INT32) {
        rx_reject(in, param, RX_E_OPERAND_DTYPE, "%s is %s, but %s needs int32",
                  rx_label(in, param), rx_arg_dtype_text(in, param), rx_callee_text(in));
    }
    if (!rx_require_rank(in, param, rank) || !dims || !indices->dims) return;
    for (int32_t axis = 0; axis < rank; axis++) {
        if (rx_dims_equal(in->cx, dims[axis], indices->dims[axis])) continue;
        rx_reject(in, param, RX_E_SHAPE_MISMATCH, "%s has shape %s, but %s calls for %s",
                  rx_label(in, param), rx_shape_text(in, param), rx_label(in, DATA),
                  rx_dims_text(in->cx, dims, (uint32_t)rank));
        rx_blame(in, DATA, dims[axis]);
        rx_blame(in, param, indices->dims[axis]);
    }
}

static const rx_sinfo *infer_suppression(rx_infer *in) {
    enum { COUNTS = 1, INDICES };
    if (!rx_require_rank(in, DATA, 3)) return NULL;
    check_indices(in, COUNTS, 1);
    check_indices(in, INDICES, 2);
    check_field(in, "score_index", 0, 1);
    check_field(in, "coord_start", 0, 4);
    check_field(in, "id_index", -1, 1);
    rx_dims dims = rx_arg(in, DATA)->dims;
    const rx_sinfo *fields[] = {rx_result(in, rx_arg(in, DATA)->dtype, 3, dims),
                                rx_result(in, RX_INT32, 2, dims),
                                TENSOR(RX_INT32, dims, 2, dims[0], rx_lit(in, 1))};
    if (!rx_int(in, "return_indices")) return fields[0];
    /* Soft suppression changes the scores, so it gives the boxes too. */
    bool is_soft = rx_attr_of(in, "soft_nms_sigma")->real > 0;
    return rx_sinfo_tuple(in->cx, fields + !is_soft, 2 + is_soft);
}

/* (batch, classes, n), (batch, 4 * n), (1, n, 4) -> (batch, n, 4), (batch, classes, n) */
static const rx_sinfo *infer_multibox(rx_infer *in) {
    enum { CLASSES, OFFSETS, ANCHORS };
    if (rx_attr_of(in, "variances")->count != 4) {
        return rx_reject(in, rx_param_of(in, "variances"), RX_E_ARGUMENT_VALUE,
                         "`variances` needs 4 numbers, not %u", rx_attr_of(in, "variances")->count);
    }
    if (!rx_require_rank(in, CLASSES, 3) || !rx_require_rank(in, OFFSETS, 2) ||
        !rx_require_rank(in, ANCHORS, 3) || !rx_require_same_dtype(in, CLASSES, OFFSETS) ||
        !rx_require_same_dtype(in, CLASSES, ANCHORS)) {
        return NULL;
    }
    rx_dims classes = rx_arg(in, CLASSES)->dims, offsets = rx_arg(in, OFFSETS)->dims;
    const rx_dim *four = rx_lit(in, 4);
    if (offsets) {
        rx_require_multiple(in, rx_tvm_rule_if(!offsets[1]->has_symbols), OFFSETS, offsets[1],
                            "columns", four, "the coordinates of a box");
    }
    rx_require_extent(in, ANCHORS, 0, rx_lit(in, 1));
    rx_require_extent(in, ANCHORS, 2, four);
    if (classes) {
        rx_require_extent(in, OFFSETS, 0, classes[0]);
        rx_require_extent(in, OFFSETS, 1, rx_mul(in, classes[2], four));
        rx_require_extent(in, ANCHORS, 1, classes[2]);
    }
    rx_dtype dtype = rx_arg(in, CLASSES)->dtype;
    const rx_sinfo *fields[] = {TENSOR(dtype, classes, 3, classes[0], classes[2], four),
                                rx_result(in, dtype, 3, classes)};
    return rx_sinfo_tuple(in->cx, fields, RX_COUNT(fields));
}

/* A region is a batch index and four coordinates. */
static const rx_sinfo *infer_regions(rx_infer *in) {
    enum { REGIONS = 1 };
    rx_layout layout;
    if (!rx_require_rank(in, REGIONS, 2) || !rx_read_layout(in, "layout", "NC", 2, &layout)) {
        return NULL;
    }
    rx_require_extent(in, REGIONS, 1, rx_lit(in, 5));
    rx_dims data = rx_canonical_dims(in, DATA, &layout), regions = rx_arg(in, REGIONS)->dims;
    rx_dtype dtype = rx_arg(in, DATA)->dtype;
    if (!data || !regions) return rx_result(in, dtype, 4, NULL);
    const rx_dim *dims[] = {regions[0], data[1], rx_lit(in, rx_int_at(in, "pooled_size", 0)),
                            rx_lit(in, rx_int_at(in, "pooled_size", 1))};
    return rx_result_in_layout(in, dtype, &layout, dims);
}

#define REGIONS                                                                                    \
    RX_TENSOR("data"), RX_TENSOR("rois"), RX_PARAM(INTS, "pooled_size", .size = 2),                \
        RX_PARAM(FLOAT, "spatial_scale")
#define SCORE_THRESHOLD RX_OPTIONAL(FLOAT, "score_threshold", "0.0")

static const rx_param all_class_suppression[] = {
    RX_TENSOR("boxes"),
    RX_TENSOR("scores"),
    RX_TENSOR("max_output_boxes_per_class"),
    RX_TENSOR("iou_threshold"),
    RX_TENSOR("score_threshold"),
    RX_CHOICE("output_format", "onnx", RX_ALWAYS_FAILS_LATER, "onnx", "tensorflow")};
static const rx_param valid_counts[] = {RX_TENSOR("data"), SCORE_THRESHOLD,
                                        RX_OPTIONAL(INT, "id_index", "0"),
                                        RX_OPTIONAL(INT, "score_index", "1")};
static const rx_param suppression[] = {RX_TENSOR("data"),
                                       RX_TENSOR("valid_count"),
                                       RX_TENSOR("indices"),
                                       RX_OPTIONAL(INT, "max_output_size", "-1"),
                                       RX_OPTIONAL(FLOAT, "iou_threshold", "0.5"),
                                       RX_OPTIONAL(BOOL, "force_suppress", "False"),
                                       RX_OPTIONAL(INT, "top_k", "-1"),
                                       RX_OPTIONAL(INT, "coord_start", "2"),
                                       RX_OPTIONAL(INT, "score_index", "1"),
                                       RX_OPTIONAL(INT, "id_index", "0"),
                                       RX_OPTIONAL(BOOL, "return_indices", "True"),
                                       RX_OPTIONAL(BOOL, "invalid_to_bottom", "False"),
                                       RX_OPTIONAL(FLOAT, "soft_nms_sigma", "0.0"),
                                       SCORE_THRESHOLD};
static const rx_param multibox[] = {
    RX_TENSOR("cls_pred"),
    RX_TENSOR("loc_pred"),
    RX_TENSOR("anchor"),
    RX_OPTIONAL(BOOL, "clip", "False"),
    RX_OPTIONAL(FLOAT, "threshold", "0.0"),
    RX_PARAM(FLOATS, "variances", .flags = RX_LIST_ONLY, .fallback = "(1.0, 1.0, 1.0, 1.0)"),
    RX_OPTIONAL(BOOL, "keep_background", "True"),
    RX_PARAM(BOOL, "apply_softmax", .since = RX_TVM_0_27, .fallback = "True")};
static const rx_param roi_align[] = {
    REGIONS, RX_OPTIONAL(INT, "sample_ratio", "-1"), RX_OPTIONAL(BOOL, "aligned", "False"),
    RX_CHOICE("layout", "NCHW", RX_REFUSED_AT_ONCE, "NCHW", "NHWC"),
    RX_CHOICE("mode", "avg", RX_REFUSED_AT_ONCE, "avg", "max")};
static const rx_param roi_pool[] = {REGIONS,
                                    RX_CHOICE("layout", "NCHW", RX_REFUSED_AT_ONCE, "NCHW")};

static const rx_op ops[] = {
    RX_OP("vision.all_class_non_max_suppression", "Drops overlapping boxes, class by class.",
          all_class_suppression, infer_all_class_suppression),
    RX_OP("vision.get_valid_counts", "Counts the boxes above a score and moves them to the front.",
          valid_counts, infer_valid_counts),
    RX_OP("vision.non_max_suppression", "Drops each box that overlaps a better one.", suppression,
          infer_suppression),
    RX_OP("vision.multibox_transform_loc", "Decodes anchors and offsets into boxes and scores.",
          multibox, infer_multibox),
    RX_OP("vision.roi_align", "Samples each region of interest to a fixed size.", roi_align,
          infer_regions),
    RX_OP("vision.roi_pool", "Max-pools each region of interest to a fixed size.", roi_pool,
          infer_regions),
};
RX_DEFINE_FAMILY(vision, "Object detection", ops);
