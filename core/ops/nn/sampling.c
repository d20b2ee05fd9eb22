/* The definitions of operators that read an image between its pixels. Along each axis, a coordinate
 * is interpolated from a few neighbouring pixels, its taps. */
#include "kernel/analysis/same.h"
#include "ops/nn/definitions.h"
#include "ops/nn/window.h"

enum { DATA, GRID };
enum { LINEAR_TAPS = 2, CUBIC_TAPS = 4, MOST_AXES = 3 };

static rx_scalar real(rx_te *te, double value) { return rx_number(te, value, RX_FLOAT32); }

static rx_scalar whole(rx_te *te, rx_intrinsic rounding, rx_scalar x) {
    return rx_cast(te, RX_INT64, rx_math(te, rounding, x));
}

static rx_scalar last_of(rx_te *te, rx_scalar extent) {
    return rx_minus(te, extent, rx_index(te, 1));
}

static rx_scalar tap_index(rx_te *te, rx_scalar coordinate, rx_scalar tap, int taps) {
    return rx_plus(te, whole(te, RX_I_FLOOR, coordinate),
                   rx_minus(te, tap, rx_index(te, taps / 2 - 1)));
}

/* For a tap at this distance: a tent, or Keys' cubic with the parameter `a`. */
static rx_scalar tap_weight(rx_te *te, rx_scalar offset, int taps, double a) {
    rx_scalar d = rx_k_abs(&te->kb, offset), one = real(te, 1);
    if (taps == LINEAR_TAPS) return rx_minus(te, one, d);
    rx_scalar near = rx_minus(te, rx_times(te, real(te, a + 2), d), real(te, a + 3));
    near = rx_plus(te, rx_times(te, rx_times(te, near, d), d), one);
    rx_scalar far = rx_plus(te, rx_times(te, rx_minus(te, d, real(te, 5)), d), real(te, 8));
    far = rx_times(te, rx_minus(te, rx_times(te, far, d), real(te, 4)), real(te, a));
    return rx_select(te, rx_at_most(te, d, one), near, far);
}

/* Resizing */

static bool mode_is(const rx_te *te, const char *mode) {
    return rx_string_is(te->in, "coordinate_transformation_mode", mode);
}

/* One spatial axis of a resize. */
typedef struct {
    uint32_t number;
    int32_t position;
    rx_scalar from, to; /* the extents */
} resized_axis;

/* TVM reads the region of a volume from its last axis to its first. */
static rx_scalar cropped_coordinate(rx_te *te, resized_axis axis, rx_scalar i) {
    const rx_attr *region = rx_attr_of(te->in, "roi")->items;
    uint32_t count = te->in->op->variant,
             at = count == MOST_AXES ? count - 1 - axis.number : axis.number;
    double start = region[at].dim->real, end = region[count + at].dim->real;
    rx_scalar last = last_of(te, axis.from),
              steps = rx_larger(te, last_of(te, axis.to), rx_index(te, 1));
    rx_scalar moved =
        rx_over(te, rx_times(te, rx_times(te, i, real(te, end - start)), last), steps);
    return rx_guarded(te, rx_above(te, axis.to, rx_index(te, 1)),
                      rx_plus(te, rx_times(te, real(te, start), last), moved),
                      rx_times(te, real(te, (start + end) / 2), last));
}

/* Where pixel `i` of the result lies in the data. */
static rx_scalar source_coordinate(rx_te *te, resized_axis axis, rx_scalar i) {
    if (mode_is(te, "tf_crop_and_resize")) return cropped_coordinate(te, axis, i);
    if (mode_is(te, "align_corners")) {
        rx_scalar steps = rx_larger(te, last_of(te, axis.to), rx_index(te, 1));
        return rx_times(te, rx_over(te, rx_cast(te, RX_FLOAT32, last_of(te, axis.from)), steps), i);
    }
    /* An empty result has no pixel, but the division by its extent would still be an error. */
    if (rx_k_is_int(axis.to, 0)) return real(te, 0);
    rx_scalar scale = rx_over(te, rx_cast(te, RX_FLOAT32, axis.from), axis.to);
    if (mode_is(te, "asymmetric")) return rx_times(te, scale, i);
    rx_scalar centre = rx_times(te, rx_plus(te, i, real(te, 0.5)), scale);
    if (mode_is(te, "tf_half_pixel_for_nn")) return centre;
    centre = rx_minus(te, centre, real(te, 0.5));
    return mode_is(te, "half_pixel")
               ? centre
               : rx_guarded(te, rx_above(te, axis.to, rx_index(te, 1)), centre, real(te, 0));
}

static const struct {
    const char *method;
    double shift;
    rx_intrinsic function;
} roundings[] = {
    {"round", 0, RX_I_ROUND},
    {"round_prefer_floor", -0.5, RX_I_CEIL},
    {"round_prefer_ceil", 0.5, RX_I_FLOOR},
    {"floor", 1e-5, RX_I_FLOOR},
    {"ceil", -1e-5, RX_I_CEIL},
};

/* NULL if `rounding_method` names nothing. */
static rx_scalar nearest_pixel(rx_te *te, resized_axis axis, rx_scalar i) {
    const char *method = rx_attr_of(te->in, "rounding_method")->string->text;
    if (!*method) method = mode_is(te, "align_corners") ? "round" : "floor";
    if (mode_is(te, "asymmetric") && strcmp(method, "floor") == 0)
        return rx_quotient(te, rx_times(te, i, axis.from), rx_larger(te, axis.to, rx_index(te, 1)));
    for (size_t k = 0; k < RX_COUNT(roundings); k++) {
        if (strcmp(method, roundings[k].method) != 0) continue;
        rx_scalar shifted =
            rx_plus(te, source_coordinate(te, axis, i), real(te, roundings[k].shift));
        return rx_clamp(te, whole(te, roundings[k].function, shifted), rx_index(te, 0),
                        last_of(te, axis.from));
    }
    return NULL;
}

/* The weight of each tap of each pixel along an axis. */
static rx_te_tensor resize_weights(rx_te *te, resized_axis axis, int taps) {
    rx_te_shape shape =
        rx_shape_with(te, (rx_te_shape){2, (const rx_dim *[]){NULL, rx_lit(te->in, taps)}}, 0,
                      te->result->dims[axis.position]);
    rx_stage *w = rx_begin_stage(te, "weights", shape);
    rx_scalar coordinate = source_coordinate(te, axis, w->at[0]),
              index = tap_index(te, coordinate, w->at[1], taps);
    rx_scalar weight = tap_weight(te, rx_minus(te, coordinate, index), taps,
                                  rx_attr_of(te->in, "cubic_alpha")->real);
    if (taps != CUBIC_TAPS || !rx_int(te->in, "cubic_exclude")) return rx_define(w, weight);
    rx_te_tensor inside =
        rx_define(w, rx_select(te, rx_is_within(te, index, axis.from), weight, real(te, 0)));
    rx_reduction over_taps = {(const bool[]){false, true}, true};
    return rx_zip_elements(te, "T_divide", inside, rx_reduced(te, RX_DIM_ADD, inside, over_taps),
                           rx_over);
}

/* `x` with one axis resized. */
static rx_te_tensor interpolated(rx_te *te, rx_te_tensor x, resized_axis axis, int taps) {
    rx_te_tensor weights = resize_weights(te, axis, taps);
    rx_stage *y = rx_begin_stage(
        te, "resize", rx_shape_with(te, x->shape, axis.position, weights->shape.dims[0]));
    rx_scalar i = y->at[axis.position], tap = rx_reduce_axis(y, "tap", weights->shape.dims[1]);
    rx_scalar index = tap_index(te, source_coordinate(te, axis, i), tap, taps);
    index = rx_clamp(te, index, rx_index(te, 0), last_of(te, axis.from));
    rx_scalar pixel =
        rx_element(te, x, rx_indices_with(te, y->at, y->shape.rank, axis.position, index));
    return rx_reduce(y, RX_DIM_ADD, rx_times(te, pixel, RX_AT(te, weights, i, tap)));
}

rx_te_tensor rx_define_resize(rx_te *te) {
    rx_infer *in = te->in;
    uint32_t count = in->op->variant;
    rx_layout layout = rx_layout_of(te, "layout", "NC");
    bool crops = mode_is(te, "tf_crop_and_resize"),
         is_nearest = rx_string_is(in, "method", "nearest_neighbor");
    if (!rx_is_unsplit(te, &layout, 2)) return NULL;
    if (crops && rx_attr_of(in, "roi")->count != 2 * count)
        return rx_decline(te, "`roi` needs a start and an end for each spatial axis");

    rx_te_tensor x = rx_input(te, DATA);
    resized_axis axes[MOST_AXES];
    for (uint32_t i = count; i-- > 0;) {
        int32_t position = layout.position[2 + i];
        axes[i] = (resized_axis){i, position, rx_extent(te, x, position),
                                 rx_scalar_of(te, te->result->dims[position])};
        if (!is_nearest)
            x = interpolated(te, x, axes[i],
                             rx_string_is(in, "method", "cubic") ? CUBIC_TAPS : LINEAR_TAPS);
    }
    if (!is_nearest && !crops) return x;

    rx_stage *y = rx_begin_stage(te, "resize", rx_result_shape(te));
    rx_scalar *from = RX_COPY(&in->cx->scratch, y->at, (size_t)y->shape.rank),
              is_outside = rx_number(te, 0, RX_BOOL);
    for (const resized_axis *axis = axes; axis < axes + count; axis++) {
        rx_scalar i = y->at[axis->position], coordinate = source_coordinate(te, *axis, i);
        if (is_nearest && !(from[axis->position] = nearest_pixel(te, *axis, i)))
            return rx_decline(te, "there is no rounding \"%.60s\"",
                              rx_attr_of(in, "rounding_method")->string->text);
        if (crops)
            is_outside = rx_either(te, is_outside,
                                   rx_either(te, rx_below(te, coordinate, real(te, 0)),
                                             rx_above(te, coordinate, last_of(te, axis->from))));
    }
    rx_dtype dtype = te->result->dtype;
    return rx_define(y, rx_guarded(te, is_outside, rx_setting(te, "extrapolation_value", dtype),
                                   rx_cast(te, dtype, rx_element(te, x, from))));
}

/* Grids */

/* Mirrors a coordinate at the edges of the image until it is inside. */
static rx_scalar reflected(rx_te *te, rx_scalar x, rx_scalar extent) {
    bool aligns = rx_int(te->in, "align_corners");
    rx_scalar edge = real(te, aligns ? 0 : -0.5);
    rx_scalar width = rx_cast(
        te, x->dtype, rx_larger(te, aligns ? last_of(te, extent) : extent, rx_index(te, 1)));
    rx_scalar distance = rx_k_abs(&te->kb, rx_minus(te, x, edge));
    rx_scalar phase = rx_k_intrinsic(&te->kb, RX_I_FMOD, distance, rx_plus(te, width, width));
    return rx_minus(te, rx_plus(te, edge, width), rx_k_abs(&te->kb, rx_minus(te, phase, width)));
}

static rx_scalar by_padding_mode(rx_te *te, rx_scalar x, rx_scalar extent) {
    if (rx_string_is(te->in, "padding_mode", "zeros")) return x;
    if (rx_string_is(te->in, "padding_mode", "reflection"))
        x = rx_cast(te, x->dtype, reflected(te, rx_plus(te, x, real(te, 0)), extent));
    return rx_clamp(te, x, rx_index(te, 0), last_of(te, extent));
}

/* From -1 to 1 in the grid, to pixels, for each (batch, position...) of the result. */
static rx_te_tensor grid_coordinates(rx_te *te, rx_te_tensor grid, int32_t axis, rx_scalar extent) {
    int32_t rank = grid->shape.rank, place = rx_int(te->in, "coordinates_last") ? rank - 1 : 1;
    const rx_dim **dims = rx_splice_dims(te->in, rx_arg(te->in, GRID), place, 1, NULL, 0);
    rx_stage *y = rx_begin_stage(te, "coordinates", (rx_te_shape){rank - 1, dims});
    rx_scalar *from = rx_new_indices(te, rank);
    for (int32_t i = 0; i < rank; i++)
        from[i] = i == place ? rx_index(te, rank - 3 - axis) : y->at[i < place ? i : i - 1];
    rx_scalar share =
        rx_times(te, rx_plus(te, rx_element(te, grid, from), real(te, 1)), real(te, 0.5));
    rx_scalar x = rx_int(te->in, "align_corners")
                      ? rx_times(te, share, last_of(te, extent))
                      : rx_minus(te, rx_times(te, share, extent), real(te, 0.5));
    /* A cubic pads each of its taps instead. */
    return rx_define(y, rx_string_is(te->in, "method", "bicubic") ? x
                                                                  : by_padding_mode(te, x, extent));
}

rx_te_tensor rx_define_grid_sample(rx_te *te) {
    rx_infer *in = te->in;
    rx_te_tensor x = rx_input(te, DATA), grid = rx_input(te, GRID), coordinates[MOST_AXES];
    int32_t count = grid->shape.rank - 2;
    rx_layout layout;
    rx_read_layout(in, "layout", "NC", count, &layout);
    if (!rx_is_unsplit(te, &layout, 0)) return NULL;
    for (int32_t axis = 0; axis < count; axis++)
        coordinates[axis] =
            grid_coordinates(te, grid, axis, rx_extent(te, x, layout.position[2 + axis]));

    int taps = rx_string_is(in, "method", "nearest")    ? 1
               : rx_string_is(in, "method", "bilinear") ? LINEAR_TAPS
                                                        : CUBIC_TAPS;
    rx_stage *y = rx_begin_stage(te, "grid_sample", rx_result_shape(te));
    rx_scalar place[MOST_AXES + 1] = {y->at[layout.position[0]]};
    for (int32_t axis = 0; axis < count; axis++) place[1 + axis] = y->at[layout.position[2 + axis]];
    rx_scalar *from = RX_COPY(&in->cx->scratch, y->at, (size_t)y->shape.rank);
    rx_scalar weight = real(te, 1), is_inside = rx_number(te, 1, RX_BOOL);
    for (int32_t axis = 0; axis < count; axis++) {
        rx_scalar coordinate = rx_element(te, coordinates[axis], place),
                  index = whole(te, RX_I_NEARBYINT, coordinate);
        rx_scalar extent = rx_extent(te, x, layout.position[2 + axis]);
        if (taps > 1) {
            rx_scalar tap = rx_reduce_axis(
                y, rx_numbered_name(te->kb.cx, "tap", "", (uint32_t)axis)->text, rx_lit(in, taps));
            index = tap_index(te, coordinate, tap, taps);
            weight =
                rx_times(te, weight, tap_weight(te, rx_minus(te, coordinate, index), taps, -0.75));
        }
        if (taps == CUBIC_TAPS) index = by_padding_mode(te, index, extent);
        from[layout.position[2 + axis]] = index;
        is_inside = rx_both(te, is_inside, rx_is_within(te, index, extent));
    }
    rx_scalar term = rx_times(te, rx_element(te, x, from), weight);
    return rx_reduce(y, RX_DIM_ADD, rx_guarded(te, is_inside, term, rx_number(te, 0, term->dtype)));
}

/* y[n, :, i, j] = theta[n] @ (x, y, 1), where x and y run from -1 to 1 with j and i. */
rx_te_tensor rx_define_affine_grid(rx_te *te) {
    rx_te_tensor theta = rx_input(te, DATA);
    rx_stage *y = rx_begin_stage(te, "affine_grid", rx_result_shape(te));
    int32_t count = y->shape.rank - 2;
    rx_scalar sum = RX_AT(te, theta, y->at[0], y->at[1], rx_index(te, count));
    for (int32_t k = 0; k < count; k++) {
        int32_t axis = y->shape.rank - 1 - k;
        rx_scalar extent = rx_scalar_of(te, y->shape.dims[axis]), last = last_of(te, extent);
        rx_scalar span =
            rx_int(te->in, "align_corners") ? rx_larger(te, last, rx_index(te, 1)) : extent;
        rx_scalar from_centre = rx_minus(te, rx_times(te, y->at[axis], real(te, 2)), last);
        rx_scalar coefficient = RX_AT(te, theta, y->at[0], y->at[1], rx_index(te, k));
        sum = rx_plus(te, sum, rx_times(te, coefficient, rx_over(te, from_centre, span)));
    }
    return rx_define(y, rx_cast(te, theta->dtype, sum));
}
