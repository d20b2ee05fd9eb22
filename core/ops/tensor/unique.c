/* The definition of `R.unique`. Its items are the slices along `axis`, or else the elements. */
#include "ops/tensor/rules.h"
#include "ops/tensor/sort.h"

enum { X, SORTED, RETURN_INDEX, RETURN_INVERSE, RETURN_COUNTS, AXIS };

typedef struct {
    rx_te_tensor x; /* flattened, if there is no `axis` */
    int32_t axis;
    rx_te_shape slice;
} items;

static items items_of(rx_te *te) {
    rx_infer *in = te->in;
    rx_te_tensor x = rx_input(te, X);
    int32_t axis =
        rx_given(in, AXIS) ? rx_from_front(rx_arg(in, AXIS)->value->integer, x->shape.rank) : 0;
    if (!rx_given(in, AXIS) && x->shape.rank != 1)
        x = rx_reshaped(te, x, rx_vector_shape(te, rx_product(in, x->shape.dims, x->shape.rank)));
    return (items){x, axis, rx_shape_with(te, x->shape, axis, rx_lit(in, 1))};
}

static rx_scalar part_of(rx_te *te, const items *all, rx_scalar item, const rx_scalar *within) {
    return rx_element(te, all->x, rx_indices_with(te, within, all->slice.rank, all->axis, item));
}

/* The first elements that differ decide. */
static rx_scalar precedes(rx_te *te, const void *state, rx_scalar i, rx_scalar j) {
    const items *all = state;
    rx_scalar sign = rx_variable(te, "sign", rx_index(te, 0));
    const rx_scalar *within = rx_begin_grid(te, "e", all->slice);
    rx_scalar a = part_of(te, all, i, within), b = part_of(te, all, j, within);
    rx_begin_if(te, rx_equals(te, sign, rx_index(te, 0)));
    rx_assign(te, sign,
              rx_minus(te, rx_cast(te, RX_INT64, rx_sorts_below(te, b, a)),
                       rx_cast(te, RX_INT64, rx_sorts_below(te, a, b))));
    rx_end(te);
    rx_end(te);
    return rx_below(te, sign, rx_index(te, 0));
}

/* Equal items make a group. Groups are numbered in sorted order. */
typedef struct {
    rx_scalar count;
    rx_te_tensor of_item, first_item;
} groups;

/* Begins the routine. */
static groups find_groups(rx_te *te, const items *all) {
    rx_te_shape shape = rx_vector_shape(te, all->x->shape.dims[all->axis]);
    rx_scalar zero = rx_index(te, 0), one = rx_index(te, 1);
    rx_begin_routine(te, "unique");
    rx_te_tensor order = rx_sorted_positions(te, shape.dims[0], precedes, all);
    groups found = {.count = rx_variable(te, "group_count", zero)};
    found.of_item = rx_new_tensor(te, "group", RX_INT64, shape);
    found.first_item = rx_new_tensor(te, "first_item", RX_INT64, shape);
    rx_scalar place = rx_begin_loop(te, "place", rx_extent(te, order, 0));
    rx_scalar item = rx_let(te, "item", RX_AT(te, order, place));
    rx_scalar previous =
        rx_let(te, "previous", RX_AT(te, order, rx_larger(te, rx_minus(te, place, one), zero)));
    rx_begin_if(te, rx_either(te, rx_equals(te, place, zero), precedes(te, all, previous, item)));
    rx_assign(te, RX_AT(te, found.first_item, found.count), item);
    rx_increment(te, found.count);
    rx_end(te);
    rx_assign(te, RX_AT(te, found.of_item, item), rx_minus(te, found.count, one));
    rx_end(te);
    return found;
}

static rx_te_tensor define_group_count(rx_te *te) {
    items all = items_of(te);
    rx_te_tensor count =
        rx_new_tensor(te, "count", RX_INT64, rx_vector_shape(te, rx_lit(te->in, 1)));
    rx_scalar found = find_groups(te, &all).count;
    rx_assign(te, RX_AT(te, count, rx_index(te, 0)), found);
    rx_end(te);
    return count;
}

rx_te_tensor rx_define_unique(rx_te *te) {
    rx_infer *in = te->in;
    if (rx_given(in, AXIS) && !rx_dim_is_int(rx_arg(in, AXIS)->value)) {
        te->legalization->lacks_sinfo = true;
        return rx_decline(te, "`axis` is not a number");
    }
    items all = items_of(te);
    rx_te_shape each_group = {1, rx_sizes_from_data(te, "unique_count", define_group_count, 1)};
    rx_te_tensor values = rx_new_tensor(te, "values", all.x->dtype,
                                        rx_shape_with(te, all.slice, all.axis, each_group.dims[0]));
    rx_te_tensor index = rx_new_tensor(te, "index", RX_INT64, each_group);
    rx_te_tensor counts = rx_new_tensor(te, "counts", RX_INT64, each_group);
    rx_te_tensor places = rx_new_tensor(te, "places", RX_INT64, each_group);
    groups found = find_groups(te, &all);
    rx_te_tensor inverse = rx_new_tensor(te, "inverse", RX_INT64, found.of_item->shape);

    /* A group takes its place in the result when its first item is met. */
    rx_scalar met = rx_variable(te, "met", rx_index(te, 0));
    rx_scalar item = rx_begin_loop(te, "item", rx_extent(te, inverse, 0));
    rx_scalar group = rx_let(te, "own_group", RX_AT(te, found.of_item, item)),
              place = RX_AT(te, places, group);
    rx_begin_if(te, rx_equals(te, RX_AT(te, found.first_item, group), item));
    rx_assign(te, place,
              rx_guarded(te, rx_cast(te, RX_BOOL, rx_input_scalar(te, SORTED)), group, met));
    rx_increment(te, met);
    rx_assign(te, RX_AT(te, index, place), item);
    rx_assign(te, RX_AT(te, counts, place), rx_index(te, 0));
    const rx_scalar *within = rx_begin_grid(te, "e", all.slice);
    rx_assign(te,
              rx_element(te, values, rx_indices_with(te, within, all.slice.rank, all.axis, place)),
              part_of(te, &all, item, within));
    rx_end(te);
    rx_end(te);
    rx_assign(te, RX_AT(te, inverse, item), place);
    rx_increment(te, RX_AT(te, counts, place));
    rx_end(te);
    rx_end(te);

    rx_output(te, values);
    if (rx_arg(in, RETURN_INDEX)->value->integer) rx_output(te, index);
    if (rx_arg(in, RETURN_INVERSE)->value->integer) rx_output(te, inverse);
    if (rx_arg(in, RETURN_COUNTS)->value->integer) rx_output(te, counts);
    return NULL;
}
