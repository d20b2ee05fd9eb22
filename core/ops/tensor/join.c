/* Joining tensors, and splitting one. */
#include "ops/te/te.h"
#include "ops/tensor/rules.h"
#include "support/bounds.h"

enum { TENSORS };

/* The rank that the fields share, starting from `rank`, which may be unknown. */
static int32_t common_rank(rx_infer *in, rx_tensor_list list, int32_t rank) {
    uint32_t first = list.count;
    for (uint32_t i = 0; i < list.count && !in->failed; i++) {
        int32_t found = list.fields[i]->rank;
        if (rank == RX_UNKNOWN_RANK) {
            rank = found;
            first = i;
        } else if (found != RX_UNKNOWN_RANK && found != rank) {
            const char *other =
                first < list.count
                    ? rx_format(&in->cx->scratch, "%s has", rx_field_label(in, TENSORS, first))
                    : rx_format(&in->cx->scratch, "%s needs", rx_callee_text(in));
            rx_reject(in, TENSORS, RX_E_OPERAND_RANK, "%s has %s, but %s %d",
                      rx_field_label(in, TENSORS, i), rx_counted(in, found, "axis", "axes"), other,
                      (int)rank);
            rx_blame_field(in, TENSORS, i, NULL);
        }
    }
    return rank;
}

/* Whether all the shapes are written out and provably agree, but for the axis `skipped`. */
static bool shapes_agree(rx_infer *in, rx_tensor_list list, int32_t skipped) {
    bool agree = true;
    rx_dims model = NULL;
    for (uint32_t i = 0, first = 0; i < list.count && !in->failed; i++) {
        rx_dims dims = rx_known_dims(list.fields[i]);
        agree &= list.fields[i]->dims != NULL;
        if (!model) {
            model = dims;
            first = i;
        }
        for (int32_t axis = 0; dims && dims != model && axis < list.fields[i]->rank; axis++) {
            if (axis == skipped || rx_dims_equal(in->cx, model[axis], dims[axis])) continue;
            agree = false;
            if (!rx_dims_differ(in->cx, model[axis], dims[axis])) continue;
            rx_reject(in, TENSORS, RX_E_SHAPE_MISMATCH, "axis %d is %s in %s but %s in %s",
                      (int)axis, rx_dim_text(in->cx, model[axis]),
                      rx_field_label(in, TENSORS, first), rx_dim_text(in->cx, dims[axis]),
                      rx_field_label(in, TENSORS, i));
            if (skipped < 0)
                rx_help(in, "%s needs tensors of one shape", rx_callee_text(in));
            else
                rx_help(in, "tensors that are joined along axis %d may differ only there",
                        (int)skipped);
            rx_blame_field(in, TENSORS, first, model[axis]);
            rx_blame_field(in, TENSORS, i, dims[axis]);
        }
    }
    return agree;
}

static const rx_dim *total_extent(rx_infer *in, rx_tensor_list list, int32_t axis) {
    const rx_dim *total = list.fields[0]->dims[axis];
    uint32_t same = 1;
    while (same < list.count && list.fields[same]->dims[axis] == total) same++;
    if (same == list.count) return rx_mul(in, total, rx_lit(in, same));
    /* TVM leaves the sum as it is, but a long one must not outgrow the limit on a dimension. */
    enum { LONG_SUM = 200 };
    for (uint32_t i = 1; i < list.count; i++) {
        total = rx_add(in, total, list.fields[i]->dims[axis]);
        if (total->size > LONG_SUM) total = rx_simplify(in->cx, total);
    }
    return total;
}

static const rx_sinfo *infer_concat(rx_infer *in) {
    rx_tensor_list list = rx_tensor_list_of(in, TENSORS, RX_ALL_FIELDS);
    rx_dtype dtype = list.has_unknown_dtype ? RX_VOID : list.dtype;
    int32_t rank = common_rank(in, list, rx_is_set(in, "axis") ? RX_UNKNOWN_RANK : 1);
    if (in->failed || !rx_require_axis(in, RX_TVM_RULE, "axis", rank)) return NULL;
    if (list.count == 1) return list.fields[0];
    if (rank == RX_UNKNOWN_RANK) return rx_result(in, dtype, rank, NULL);
    int32_t axis = rx_axis(in, "axis", rank);
    if (!shapes_agree(in, list, axis)) return rx_result(in, dtype, rank, NULL);
    const rx_dim **dims = rx_copy_dims(in, list.fields[0]);
    dims[axis] = total_extent(in, list, axis);
    return rx_result(in, dtype, rank, dims);
}

static rx_te_tensor define_concat(rx_te *te) {
    rx_infer *in = te->in;
    uint32_t count;
    const rx_te_tensor *parts = rx_input_fields(te, TENSORS, &count);
    rx_te_shape shape = rx_result_shape(te);
    int32_t axis = rx_axis(in, "axis", shape.rank);
    rx_stage *y = rx_begin_stage(
        te, "T_concat", rx_shape_with(te, shape, axis, rx_simplify(in->cx, shape.dims[axis])));
    rx_scalar *starts = rx_new_indices(te, (int32_t)count),
              *values = rx_new_indices(te, (int32_t)count);
    const rx_dim *start = rx_lit(in, 0);
    for (uint32_t i = 0; i < count; i++) {
        starts[i] = rx_scalar_of(te, start);
        rx_scalar within = rx_minus(te, y->at[axis], starts[i]);
        values[i] = rx_element(te, parts[i], rx_indices_with(te, y->at, shape.rank, axis, within));
        start = rx_simplify(in->cx, rx_add(in, start, parts[i]->shape.dims[axis]));
    }
    return rx_define(y, rx_piecewise(te, y->at[axis], starts, values, count));
}

static const rx_sinfo *infer_stack(rx_infer *in) {
    rx_tensor_list list = rx_tensor_list_of(in, TENSORS, RX_ALL_FIELDS);
    rx_dtype dtype = list.has_unknown_dtype ? RX_VOID : list.dtype;
    int32_t rank = common_rank(in, list, RX_UNKNOWN_RANK);
    if (in->failed || rank == RX_UNKNOWN_RANK) return rx_result(in, dtype, RX_UNKNOWN_RANK, NULL);
    int32_t axis = rx_axis(in, "axis", rank + 1);
    if (axis < 0) return NULL;
    bool has_dims =
        list.count == 1 ? rx_known_dims(list.fields[0]) != NULL : shapes_agree(in, list, -1);
    const rx_dim *count = rx_lit(in, list.count);
    return rx_result(in, dtype, rank + 1,
                     has_dims ? rx_splice_dims(in, list.fields[0], axis, 0, &count, 1) : NULL);
}

static rx_te_tensor define_stack(rx_te *te) {
    uint32_t count;
    const rx_te_tensor *parts = rx_input_fields(te, TENSORS, &count);
    rx_stage *y = rx_begin_stage(te, "T_stack", rx_result_shape(te));
    int32_t axis = rx_axis(te->in, "axis", y->shape.rank);
    const rx_scalar *within = rx_indices_without(te, y->at, y->shape.rank, axis);
    rx_scalar *values = rx_new_indices(te, (int32_t)count);
    for (uint32_t i = 0; i < count; i++) values[i] = rx_element(te, parts[i], within);
    return rx_define(y, rx_piecewise(te, y->at[axis], NULL, values, count));
}

static const rx_sinfo **copies(rx_infer *in, const rx_sinfo *field, uint32_t count) {
    const rx_sinfo **fields = rx_alloc_array(&in->cx->scratch, count, sizeof(rx_sinfo *));
    for (uint32_t i = 0; i < count; i++) fields[i] = field;
    return fields;
}

/* The axis that a vector runs along. "xy" swaps the first two. */
static uint32_t grid_axis(const rx_infer *in, uint32_t vector) {
    bool swaps = rx_arg(in, TENSORS)->count > 1 && rx_is_set(in, "indexing") &&
                 rx_string_is(in, "indexing", "xy");
    return swaps && vector < 2 ? 1 - vector : vector;
}

static const rx_sinfo *infer_meshgrid(rx_infer *in) {
    rx_tensor_list list = rx_tensor_list_of(in, TENSORS, RX_ALL_FIELDS);
    common_rank(in, list, 1);
    if (in->failed) return NULL;
    const rx_dim **dims = rx_new_dims(in, (int32_t)list.count);
    bool has_dims = !list.has_unknown_dtype;
    for (uint32_t i = 0; i < list.count; i++) {
        const rx_sinfo *field = list.fields[i];
        if (field->rank == RX_UNKNOWN_RANK && !rx_expr_is_omitted(rx_field_expr(in, TENSORS, i)))
            return rx_reject(in, TENSORS, RX_E_SHAPE_NEEDED,
                             "%s needs vectors, but the rank of %s is unknown", rx_callee_text(in),
                             rx_field_label(in, TENSORS, i));
        if (field->dims)
            dims[grid_axis(in, i)] = field->dims[0];
        else
            has_dims = false;
    }
    const rx_sinfo *grid = rx_result(in, list.dtype, (int32_t)list.count, has_dims ? dims : NULL);
    return rx_sinfo_tuple(in->cx, copies(in, grid, list.count), list.count);
}

static rx_te_tensor define_meshgrid(rx_te *te) {
    uint32_t count;
    const rx_te_tensor *vectors = rx_input_fields(te, TENSORS, &count);
    for (uint32_t i = 0; i < count; i++) {
        rx_stage *grid = rx_begin_stage(te, "T_meshgrid", rx_tensor_shape(te->result->fields[i]));
        rx_output(te, rx_define(grid, RX_AT(te, vectors[i], grid->at[grid_axis(te->in, i)])));
    }
    return NULL;
}

enum { X };

/* How many sections `indices_or_sections` asks for, or 0 after rejecting it. */
static uint32_t section_count(rx_infer *in) {
    const rx_attr *cuts = rx_attr_of(in, "indices_or_sections");
    bool is_list = cuts->kind == RX_A_LIST;
    if (!is_list && !rx_require_at_least(in, RX_TVM_RULE, "indices_or_sections", 1)) return 0;
    int64_t count = is_list ? (int64_t)cuts->count + 1 : cuts->integer;
    if (count <= RX_MAX_GENERATED_FIELDS) return (uint32_t)count;
    rx_reject(in, rx_param_of(in, "indices_or_sections"), RX_E_LIMIT,
              "this would give %" PRId64 " sections, and the limit is %d", count,
              RX_MAX_GENERATED_FIELDS);
    return 0;
}

static const rx_sinfo *section(rx_infer *in, int32_t axis, const rx_dim *extent) {
    const rx_sinfo *x = rx_arg(in, X);
    return rx_result(in, x->dtype, x->rank, rx_splice_dims(in, x, axis, 1, &extent, 1));
}

/* Each has ceil(n / count) but the last, which has what is left. */
static const rx_sinfo **even_sections(rx_infer *in, int32_t axis, uint32_t count) {
    rx_context *cx = in->cx;
    const rx_dim *whole = rx_arg(in, X)->dims[axis];
    const rx_dim *each = rx_simplify(cx, rx_ceildiv(in, whole, rx_lit(in, count)));
    const rx_dim *last =
        rx_simplify(cx, rx_sub(in, whole, rx_mul(in, each, rx_lit(in, count - 1))));
    if (rx_proves(in, last, RX_DIM_LT, rx_lit(in, 0))) {
        rx_refute(in, rx_param_of(in, "indices_or_sections"), RX_E_NEGATIVE_EXTENT,
                  "cutting %s into %u sections of %s leaves %s for the last",
                  rx_dim_text(cx, whole), (unsigned)count, rx_dim_text(cx, each),
                  rx_dim_text(cx, last));
        rx_help(in, "give the positions to cut at as a list");
        rx_blame(in, X, whole);
    }
    const rx_sinfo **fields = copies(in, section(in, axis, each), count);
    fields[count - 1] = section(in, axis, last);
    return fields;
}

static const rx_sinfo **cut_sections(rx_infer *in, int32_t axis, uint32_t count) {
    rx_context *cx = in->cx;
    const rx_dim *whole = rx_arg(in, X)->dims[axis], *zero = rx_lit(in, 0), *left = zero;
    const rx_sinfo **fields = copies(in, NULL, count);
    for (uint32_t i = 0; i < count; i++) {
        const rx_dim *right = whole;
        if (i + 1 < count)
            right = rx_int_at(in, "indices_or_sections", i) > 0
                        ? rx_dim_binary(cx, RX_DIM_MIN,
                                        rx_lit(in, rx_int_at(in, "indices_or_sections", i)), whole)
                        : zero;
        const rx_dim *extent = rx_dim_binary(cx, RX_DIM_MAX, rx_sub(in, right, left), zero);
        fields[i] = section(in, axis, rx_simplify(cx, extent));
        left = right;
    }
    return fields;
}

static const rx_sinfo *infer_split(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X), **fields;
    uint32_t count = section_count(in);
    if (count == 0 || !rx_require_axis(in, RX_TVM_RULE, "axis", x->rank)) return NULL;
    if (count == 1) return x;
    if (x->dims) {
        int32_t axis = rx_axis(in, "axis", x->rank);
        fields = rx_attr_of(in, "indices_or_sections")->kind == RX_A_INT
                     ? even_sections(in, axis, count)
                     : cut_sections(in, axis, count);
    } else {
        fields = copies(in, rx_result(in, x->dtype, x->rank, NULL), count);
    }
    return rx_sinfo_tuple(in->cx, fields, count);
}

/* Where a section starts, spelled as in TVM's kernel. That takes a symbolic axis to reach each cut.
 */
static const rx_dim *section_start(rx_infer *in, const rx_dim *whole, uint32_t index,
                                   uint32_t count) {
    const rx_attr *cuts = rx_attr_of(in, "indices_or_sections");
    if (index == 0 || index == count) return index ? whole : rx_lit(in, 0);
    if (cuts->kind == RX_A_INT) {
        const rx_dim *sections = rx_lit(in, count);
        const rx_dim *each =
            rx_floordiv(in, rx_sub(in, rx_add(in, whole, sections), rx_lit(in, 1)), sections);
        return rx_mul(in, each, rx_lit(in, index));
    }
    int64_t cut = cuts->items[index - 1].integer;
    return rx_lit(in, cut < 0                                        ? 0
                      : rx_dim_is_int(whole) && cut > whole->integer ? whole->integer
                                                                     : cut);
}

static rx_te_tensor define_split(rx_te *te) {
    rx_infer *in = te->in;
    rx_te_tensor x = rx_input(te, X);
    int32_t rank = x->shape.rank, axis = rx_axis(in, "axis", rank);
    uint32_t count = section_count(in);
    for (uint32_t i = 0; i < count; i++) {
        const rx_dim *start = section_start(in, x->shape.dims[axis], i, count);
        const rx_dim *extent =
            rx_sub(in, section_start(in, x->shape.dims[axis], i + 1, count), start);
        if (rx_dim_is_int(extent) && extent->integer < 0) extent = rx_lit(in, 0);
        rx_stage *y = rx_begin_stage(te, "T_split", rx_shape_with(te, x->shape, axis, extent));
        rx_scalar from = rx_plus(te, y->at[axis], rx_scalar_of(te, rx_simplify(in->cx, start)));
        rx_output(te,
                  rx_define(y, rx_element(te, x, rx_indices_with(te, y->at, rank, axis, from))));
    }
    return NULL;
}

static const rx_param join[] = {RX_PARAM(TENSORS, "tensors"),
                                RX_PARAM(INT, "axis", .fallback = "0", .flags = RX_NULLABLE)};
static const rx_param meshgrid[] = {
    RX_PARAM(TENSORS, "tensors"),
    RX_PARAM(STRING, "indexing", .fallback = "\"ij\"", .flags = RX_NULLABLE),
};
static const rx_param split[] = {
    RX_UNNAMED("x"), RX_PARAM(CUSTOM, "indices_or_sections", .words = "int or list of ints"),
    RX_OPTIONAL(INT, "axis", "0")};

static const rx_op ops[] = {
    RX_OP("concat", "Joins tensors along an axis that they have.", join, infer_concat,
          .fusion = RX_FUSION_INJECTIVE, .define = define_concat, .kernel = "concatenate"),
    RX_OP("stack", "Joins tensors of one shape along a new axis.", join, infer_stack,
          .fusion = RX_FUSION_INJECTIVE, .define = define_stack),
    RX_OP("split",
          "Cuts an axis into a number of sections, or at listed positions, and gives a tuple.",
          split, infer_split, .python = &rx_split_form, .fusion = RX_FUSION_INJECTIVE,
          .define = define_split),
    RX_OP("meshgrid", "A tuple of coordinate grids, one for each vector.", meshgrid, infer_meshgrid,
          .fusion = RX_FUSION_BROADCAST, .define = define_meshgrid),
};

RX_DEFINE_FAMILY(join, "Joining and splitting", ops);
