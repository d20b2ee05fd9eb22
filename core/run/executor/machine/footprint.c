/* Whether all that an affine access touches has been written. */
#include "run/executor/machine/machine.h"

/* Past this many bytes for each element, looking at the elements is quicker than at all between. */
enum { MOST_SPARSE = 256 };

/* Most searches end at once, because all from the lowest element to the highest is written. */
static bool search(const rx_storage *storage, const rx_footprint *footprint, uint32_t axis,
                   size_t *steps, size_t *place) {
    size_t low = *place, high = *place + footprint->size;
    double elements = 1;
    for (uint32_t i = axis; i < footprint->axis_count; i++) {
        ptrdiff_t stride = footprint->axes[i].stride;
        *(stride < 0 ? &low : &high) += (size_t)stride * (footprint->axes[i].count - 1);
        elements *= (double)footprint->axes[i].count;
    }
    bool is_dense = (double)(high - low) <= MOST_SPARSE * elements;
    if (high <= storage->written ||
        (is_dense && rx_storage_first_unwritten(storage, low, high) == high))
        return false;
    if (axis == footprint->axis_count) return true;
    size_t start = *place, stride = (size_t)footprint->axes[axis].stride;
    size_t count = stride ? footprint->axes[axis].count : 1;
    bool is_last = axis + 1 == footprint->axis_count;
    for (steps[axis] = 0; steps[axis] < count; steps[axis]++) {
        *place = start + steps[axis] * stride;
        if (is_last ? !rx_element_is_written(storage, *place, footprint->size)
                    : search(storage, footprint, axis + 1, steps, place))
            return true;
    }
    return false;
}

bool rx_find_unwritten(const rx_storage *storage, const rx_footprint *footprint, size_t *steps,
                       size_t *place) {
    *place = footprint->start;
    return search(storage, footprint, 0, steps, place);
}
