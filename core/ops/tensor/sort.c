/* The definitions of operators that sort along axes. */
#include "ops/tensor/sort.h"

#include "ops/tensor/rules.h"

enum { X };

rx_scalar rx_sorts_below(rx_te *te, rx_scalar a, rx_scalar b) {
    rx_scalar only_b_is_nan =
        rx_both(te, rx_math(te, RX_I_ISNAN, b), rx_k_not(&te->kb, rx_math(te, RX_I_ISNAN, a)));
    return rx_either(te, rx_below(te, a, b), only_b_is_nan);
}

/* A merge sort from the bottom up: each round merges neighbouring runs of `width`. */
rx_te_tensor rx_sorted_positions(rx_te *te, const rx_dim *length, rx_item_order precedes,
                                 const void *items) {
    rx_te_tensor order = rx_new_tensor(te, "order", RX_INT64, rx_vector_shape(te, length));
    rx_te_tensor merged = rx_new_tensor(te, "merged", RX_INT64, order->shape);
    rx_scalar count = rx_scalar_of(te, length), one = rx_index(te, 1);
    rx_scalar p = rx_begin_loop(te, "p", count);
    rx_assign(te, RX_AT(te, order, p), p);
    rx_end(te);

    rx_scalar width = rx_variable(te, "width", one);
    rx_begin_while(te, rx_below(te, width, count));
    rx_scalar next = rx_variable(te, "next", rx_index(te, 0));
    rx_begin_while(te, rx_below(te, next, count));
    rx_scalar middle = rx_let(te, "middle", rx_smaller(te, rx_plus(te, next, width), count));
    rx_scalar end = rx_let(te, "end", rx_smaller(te, rx_plus(te, middle, width), count));
    rx_scalar left = rx_variable(te, "left", next), right = rx_variable(te, "right", middle);
    rx_begin_while(te, rx_below(te, next, end));
    rx_scalar takes_right = rx_variable(te, "takes_right", rx_at_least(te, left, middle));
    rx_begin_if(te, rx_both(te, rx_below(te, left, middle), rx_below(te, right, end)));
    rx_scalar later = rx_let(te, "later", RX_AT(te, order, right));
    rx_scalar earlier = rx_let(te, "earlier", RX_AT(te, order, left));
    rx_assign(te, takes_right, precedes(te, items, later, earlier));
    rx_end(te);
    rx_assign(te, RX_AT(te, merged, next),
              RX_AT(te, order, rx_select(te, takes_right, right, left)));
    rx_begin_if(te, takes_right);
    rx_increment(te, right);
    rx_else(te);
    rx_increment(te, left);
    rx_end(te);
    rx_increment(te, next);
    rx_end(te);
    rx_end(te);

    p = rx_begin_loop(te, "p", count);
    rx_assign(te, RX_AT(te, order, p), RX_AT(te, merged, p));
    rx_end(te);
    rx_assign(te, width, rx_times(te, width, rx_index(te, 2)));
    rx_end(te);
    return order;
}

static rx_scalar ascends(rx_te *te, const void *keys, rx_scalar i, rx_scalar j) {
    return rx_sorts_below(te, RX_AT(te, keys, i), RX_AT(te, keys, j));
}

static rx_scalar descends(rx_te *te, const void *keys, rx_scalar i, rx_scalar j) {
    return ascends(te, keys, j, i);
}

/* The elements of a tensor that differ only in the sorted axes. */
typedef struct {
    const rx_scalar *at; /* where it lies; 0 on the sorted axes */
    rx_te_tensor keys;   /* its elements, in a vector */
    rx_te_tensor order;
} lane;

/* Begins a routine and, inside it, the loops over all lanes. */
static lane begin_lanes(rx_te *te, rx_te_tensor x, const bool *is_sorted, rx_item_order precedes) {
    int32_t rank = x->shape.rank;
    const rx_dim **outer = rx_new_dims(te->in, rank), **inner = rx_new_dims(te->in, rank);
    for (int32_t i = 0; i < rank; i++) {
        outer[i] = is_sorted[i] ? rx_lit(te->in, 1) : x->shape.dims[i];
        inner[i] = is_sorted[i] ? x->shape.dims[i] : rx_lit(te->in, 1);
    }
    const rx_dim *length = rx_product(te->in, inner, rank);
    lane one = {.keys = rx_new_tensor(te, "keys", x->dtype, rx_vector_shape(te, length))};
    rx_begin_routine(te, "sort");
    one.at = rx_begin_grid(te, "i", (rx_te_shape){rank, outer});
    const rx_scalar *within = rx_begin_grid(te, "j", (rx_te_shape){rank, inner});
    rx_scalar *from = rx_new_indices(te, rank);
    for (int32_t i = 0; i < rank; i++) from[i] = is_sorted[i] ? within[i] : one.at[i];
    rx_assign(te, RX_AT(te, one.keys, rx_ravel(te, (rx_te_shape){rank, inner}, within)),
              rx_element(te, x, from));
    rx_end(te);
    one.order = rx_sorted_positions(te, length, precedes, one.keys);
    return one;
}

/* What an operator gives of the sorted elements. Either may be NULL. */
typedef struct {
    rx_te_tensor values, positions;
} ranking;

static ranking new_ranking(rx_te *te, bool has_values, bool has_positions) {
    const rx_sinfo *const *results = has_values && has_positions ? te->result->fields : &te->result;
    ranking out = {0};
    if (has_values)
        out.values = rx_new_tensor(te, "values", results[0]->dtype, rx_tensor_shape(results[0]));
    if (has_positions) {
        const rx_sinfo *last = results[has_values];
        out.positions = rx_new_tensor(te, "positions", last->dtype, rx_tensor_shape(last));
    }
    return out;
}

/* Stores the element of the lane that has this place in the order. */
static void store_ranked(rx_te *te, ranking out, const rx_scalar *at, lane from, rx_scalar place) {
    rx_scalar position = RX_AT(te, from.order, place);
    if (out.values) rx_assign(te, rx_element(te, out.values, at), RX_AT(te, from.keys, position));
    if (out.positions) rx_assign(te, rx_element(te, out.positions, at), position);
}

static rx_te_tensor end_lanes(rx_te *te, ranking out) {
    rx_end(te);
    rx_end(te);
    if (out.values) rx_output(te, out.values);
    return out.positions;
}

/* The first elements along `axis`, as many as the result holds. */
static rx_te_tensor define_first(rx_te *te, ranking out, bool is_descending) {
    rx_te_tensor x = rx_input(te, X);
    int32_t rank = x->shape.rank, axis = rx_axis(te->in, "axis", rank);
    lane one = begin_lanes(te, x, rx_listed_axes(te, rx_attr_of(te->in, "axis"), rank),
                           is_descending ? descends : ascends);
    rx_scalar place =
        rx_begin_loop(te, "place", rx_extent(te, out.values ? out.values : out.positions, axis));
    store_ranked(te, out, rx_indices_with(te, one.at, rank, axis, place), one, place);
    rx_end(te);
    return end_lanes(te, out);
}

rx_te_tensor rx_define_sort(rx_te *te) {
    return define_first(te, new_ranking(te, true, false), rx_int(te->in, "descending"));
}

rx_te_tensor rx_define_argsort(rx_te *te) {
    return define_first(te, new_ranking(te, false, true), rx_int(te->in, "descending"));
}

rx_te_tensor rx_define_topk(rx_te *te) {
    ranking out = new_ranking(te, !rx_string_is(te->in, "ret_type", "indices"),
                              !rx_string_is(te->in, "ret_type", "values"));
    return define_first(te, out, rx_int(te->in, "largest"));
}

/* Of an even number of elements it is the lower of the middle two. */
rx_te_tensor rx_define_median(rx_te *te) {
    rx_te_tensor x = rx_input(te, X);
    const bool *is_sorted = rx_listed_axes(te, rx_attr_of(te->in, "axis"), x->shape.rank);
    ranking out = new_ranking(te, true, te->result->kind == RX_S_TUPLE);
    lane one = begin_lanes(te, x, is_sorted, ascends);
    rx_scalar *at = rx_new_indices(te, x->shape.rank);
    for (int32_t i = 0, next = 0; i < x->shape.rank; i++)
        if (!is_sorted[i] || rx_int(te->in, "keepdims")) at[next++] = one.at[i];
    rx_scalar last = rx_minus(te, rx_extent(te, one.keys, 0), rx_index(te, 1));
    store_ranked(te, out, at, one, rx_quotient(te, last, rx_index(te, 2)));
    return end_lanes(te, out);
}
