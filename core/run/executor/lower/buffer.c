/* Buffers become views of memory, and their indices one offset, with a check on each that neither
 * ranges nor the conditions around it prove. */
#include "run/executor/lower/state.h"

static rx_plan_term **new_terms(rx_kernel_lowering *kl, uint32_t count) {
    return RX_NEW_ARRAY(kl->planner->scratch, rx_plan_term *, count);
}

static int64_t largest(const rx_plan_term *extent) {
    return extent->range.most > 0 ? extent->range.most : 0;
}

static uint64_t saturating_product(uint64_t a, uint64_t b) {
    return b && a > INT64_MAX / b ? INT64_MAX : a * b;
}

rx_plan_view *rx_lower_view(rx_kernel_lowering *kl, const rx_kbuffer *buffer) {
    rx_plan_view *view = RX_NEW(kl->planner->scratch, rx_plan_view);
    view->name = buffer->name->text;
    view->dtype = rx_runnable_dtype(kl, buffer->dtype, buffer->span);
    view->lanes = rx_dtype_lanes(buffer->dtype) ? rx_dtype_lanes(buffer->dtype) : 1;
    view->rank = buffer->shape.count;
    view->shape = new_terms(kl, view->rank);
    view->strides = new_terms(kl, view->rank);
    rx_plan_term *dense = rx_term_index(kl->planner, 1);
    for (uint32_t i = view->rank; i--;) {
        view->shape[i] = rx_lower_held_index(kl, buffer->shape.items[i]);
        view->strides[i] =
            i < buffer->strides.count ? rx_lower_held_index(kl, buffer->strides.items[i]) : dense;
        dense = rx_term_product(kl->planner, dense, view->shape[i]);
    }
    view->offset = buffer->elem_offset ? rx_lower_held_index(kl, buffer->elem_offset)
                                       : rx_term_index(kl->planner, 0);
    rx_map_put(kl->planner->scratch, &kl->views, buffer, view);
    return view;
}

void rx_give_memory(rx_kernel_lowering *kl, const rx_kbuffer *buffer, rx_plan_view *view,
                    rx_plan_memory *memory) {
    int64_t *strides = RX_NEW_ARRAY(kl->planner->arena, int64_t, view->rank);
    for (uint32_t i = 0; i < view->rank; i++)
        strides[i] = (int64_t)saturating_product((uint64_t)largest(view->strides[i]), view->lanes);
    memory->rank = view->rank;
    memory->strides = strides;
    memory->element_bytes = rx_dtype_bytes(view->dtype);
    view->memory = memory;
    rx_bind_lowered(kl, buffer->data, NULL)->memory = memory;
}

static bool is_shared_scope(const rx_name *scope) {
    return scope && (rx_name_is(scope, "shared") || rx_name_is(scope, "shared.dyn") ||
                     rx_name_is(scope, "warp"));
}

/* A shape that depends on a loop gets the room that its largest value needs. */
void rx_lower_allocation(rx_kernel_lowering *kl, const rx_kbuffer *buffer) {
    rx_plan_term *zero = rx_term_index(kl->planner, 0);
    if (buffer->elem_offset) rx_bind_if_new(kl, buffer->elem_offset, zero);
    rx_plan_view *view = rx_lower_view(kl, buffer);
    uint64_t count = 1;
    for (uint32_t i = view->rank; i--;) {
        uint64_t extent = (uint64_t)largest(view->shape[i]);
        uint64_t stride = i < buffer->strides.count ? (uint64_t)largest(view->strides[i]) : count;
        uint64_t reach = saturating_product(extent, stride);
        if (i >= buffer->strides.count)
            view->strides[i] = rx_term_index(kl->planner, (int64_t)stride);
        if (reach > count || !extent) count = reach;
    }
    view->is_whole = !buffer->strides.count && view->offset == zero;
    uint64_t size = saturating_product(count + (uint64_t)largest(view->offset),
                                       view->lanes * rx_dtype_bytes(view->dtype));
    rx_give_memory(kl, buffer, view, rx_new_memory(kl->planner, view->name, buffer->span, size));
    view->memory->is_shared = is_shared_scope(buffer->scope);
    rx_lower_step(kl, buffer->span, (rx_plan_step){RX_STEP_FRESH, .memory = view->memory});
}

void rx_lower_declaration(rx_kernel_lowering *kl, const rx_kbuffer *buffer) {
    if (!buffer->borrows_data) {
        rx_lower_allocation(kl, buffer);
        return;
    }
    const rx_lowered_variable *handle = rx_find_lowered(kl, buffer->data);
    if (!handle || !handle->memory) return;
    rx_plan_view *view = rx_lower_view(kl, buffer);
    view->memory = handle->memory;
    view->memory->is_reinterpreted |= view->memory->element_bytes != rx_dtype_bytes(view->dtype);
}

/* NULL if it has no memory, which is refused. */
static const rx_plan_view *view_of(rx_kernel_lowering *kl, const rx_kbuffer *buffer, rx_span use) {
    const rx_plan_view *view = rx_map_get(&kl->views, buffer);
    if (!view && buffer->borrows_data) {
        rx_lower_declaration(kl, buffer);
        view = rx_map_get(&kl->views, buffer);
        rx_map_put(kl->planner->scratch, &kl->views, buffer, NULL); /* it has no scope to keep */
    }
    if (!view)
        rx_refuse_kernel(kl, RX_KERNEL_CANNOT_RUN, use, "nothing gives `%s` any memory",
                         buffer->name->text);
    return view;
}

void rx_lower_match(rx_kernel_lowering *kl, const rx_kmatch *match) {
    const rx_kbuffer *buffer = match->buffer;
    const rx_plan_view *parent = view_of(kl, match->source.buffer, match->source.span);
    if (!parent) return;
    if (buffer->dtype != match->source.buffer->dtype || buffer->shape.count > parent->rank) {
        rx_refuse_kernel(kl, RX_KERNEL_CANNOT_RUN, buffer->span,
                         "`%s` does not have the dtype and rank of its region", buffer->name->text);
        return;
    }
    uint32_t dropped = parent->rank - buffer->shape.count;
    rx_plan_term **origin = new_terms(kl, parent->rank), *offset = parent->offset;
    for (uint32_t i = 0; i < parent->rank; i++) {
        rx_krange range = match->source.ranges[i];
        origin[i] = rx_lower_held_index(kl, range.min);
        offset = rx_term_add_times(kl->planner, offset, 1,
                                   rx_term_product(kl->planner, origin[i], parent->strides[i]));
        if (i < dropped) continue;
        rx_bind_if_new(kl, buffer->shape.items[i - dropped], rx_lower_held_index(kl, range.extent));
        if (i - dropped < buffer->strides.count)
            rx_bind_if_new(kl, buffer->strides.items[i - dropped], parent->strides[i]);
    }
    if (buffer->elem_offset) rx_bind_if_new(kl, buffer->elem_offset, offset);
    rx_plan_view *view = rx_lower_view(kl, buffer);
    view->memory = parent->memory;
    view->strides = parent->strides + dropped;
    view->offset = offset;
    view->parent = parent;
    view->origin = origin;
    rx_bind_lowered(kl, buffer->data, NULL)->memory = parent->memory;
}

/* Whether `index` is at least 0: by its range, or because it is no less than some fact. */
static bool is_proven(rx_kernel_lowering *kl, rx_plan_term *index) {
    enum { MOST_FACTS = 32 };
    if (!rx_range_is_bounded(index->range)) return false;
    if (index->range.least >= 0) return true;
    int left = MOST_FACTS;
    for (const rx_index_fact *fact = kl->facts; fact && left--; fact = fact->next)
        if ((fact->index->variables & index->variables) &&
            rx_range_is_bounded(fact->index->range) &&
            rx_term_add_times(kl->planner, index, -1, fact->index)->range.least >= 0)
            return true;
    return false;
}

static rx_plan_term *checked(rx_kernel_lowering *kl, const rx_plan_view *view, int64_t axis,
                             rx_plan_term *index, rx_plan_term *extent, rx_span span) {
    rx_planner *planner = kl->planner;
    if (index->range.least >= 0 && index->range.most < extent->range.least) return index;
    if (is_proven(kl, index) && rx_range_is_bounded(extent->range) &&
        is_proven(kl,
                  rx_term_add_times(planner, rx_term_add_constant(planner, extent, -1), -1, index)))
        return index;
    return rx_term_make(planner, (rx_plan_term){RX_TERM_CHECKED, RX_I64, .count = 2,
                                                .operands = (rx_plan_term *[]){index, extent},
                                                .constant = axis, .view = view,
                                                .statement = kl->statement, .span = span});
}

static rx_plan_term *element_at(rx_kernel_lowering *kl, const rx_plan_view *view,
                                rx_plan_term **indices, rx_plan_term *lane, rx_span span) {
    rx_planner *planner = kl->planner;
    rx_plan_term **operands = new_terms(kl, view->rank + 2),
                 **parts = new_terms(kl, view->rank + 2);
    int64_t *factors = RX_NEW_ARRAY(planner->scratch, int64_t, view->rank + 2);
    for (uint32_t i = 0; i < view->rank; i++) {
        rx_plan_term *stride = view->strides[i];
        bool is_constant = rx_term_is_constant(stride);
        operands[i + 1] = indices[i];
        parts[i] = is_constant ? indices[i] : rx_term_product(planner, indices[i], stride);
        factors[i] = (int64_t)((is_constant ? (uint64_t)stride->constant : 1) * view->lanes);
    }
    parts[view->rank] = view->offset, factors[view->rank] = view->lanes;
    parts[view->rank + 1] = operands[view->rank + 1] = lane, factors[view->rank + 1] = 1;
    operands[0] = rx_term_sum(planner, (rx_index_sum){0, view->rank + 2, parts, factors});
    rx_plan_memory *memory = view->memory;
    if (!view->is_whole) {
        int64_t count = (int64_t)(memory->copy_size / rx_dtype_bytes(view->dtype));
        operands[0] =
            checked(kl, view, RX_FLAT_AXIS, operands[0], rx_term_index(planner, count), span);
    }
    if (!memory->first_statement) memory->first_statement = kl->statement;
    memory->last_statement = kl->statement;
    rx_lane_type type = rx_dtype_bytes(view->dtype) < 4 ? RX_I32 : rx_lane_type_of(view->dtype);
    return rx_term_intern(planner, (rx_plan_term){RX_TERM_ELEMENT, type,
                                                  .count = view->rank + 1 + (view->lanes > 1),
                                                  .operands = operands, .view = view,
                                                  .statement = kl->statement, .span = span});
}

rx_plan_term *rx_lower_element(rx_kernel_lowering *kl, const rx_kexpr *load) {
    const rx_plan_view *view = view_of(kl, load->buffer, load->span);
    if (!view) return NULL;
    rx_plan_term **indices = new_terms(kl, view->rank), *lane = kl->lane;
    kl->lane = rx_term_quotient(kl->planner, lane, view->lanes);
    for (uint32_t i = 0; i < view->rank; i++)
        indices[i] = rx_lower_index(kl, rx_k_operand(load, i));
    kl->lane = lane;
    for (;; view = view->parent) {
        for (uint32_t i = 0; i < view->rank; i++)
            indices[i] = checked(kl, view, i, indices[i], view->shape[i], load->span);
        if (!view->parent) break;
        uint32_t dropped = view->parent->rank - view->rank;
        rx_plan_term **outer = RX_COPY(kl->planner->scratch, view->origin, view->parent->rank);
        for (uint32_t i = 0; i < view->rank; i++)
            outer[i + dropped] = rx_term_add_times(kl->planner, outer[i + dropped], 1, indices[i]);
        indices = outer;
    }
    return element_at(kl, view, indices, rx_term_remainder(kl->planner, lane, view->lanes),
                      load->span);
}
