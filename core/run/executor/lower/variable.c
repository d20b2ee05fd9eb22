/* Variables: sizes, lets, block axes and handles. */
#include "run/executor/lower/state.h"

/* Such a value is held. Else a chain of lets could make a term too deep to walk, or double its code
 * on each line, since each arm of a choice has its own. */
static bool is_too_large_to_inline(const rx_plan_term *value) {
    enum { MOST_HEIGHT = 100, MOST_CHOICES = 32 };
    return value->height > MOST_HEIGHT || value->choices > MOST_CHOICES;
}

rx_lowered_variable *rx_find_lowered(rx_kernel_lowering *kl, const rx_symbol *var) {
    return rx_map_get(&kl->variables, var);
}

rx_lowered_variable *rx_bind_lowered(rx_kernel_lowering *kl, const rx_symbol *var,
                                     rx_plan_term *value) {
    rx_lowered_variable *bound = RX_NEW(kl->planner->scratch, rx_lowered_variable);
    *bound = (rx_lowered_variable){value, .statement = kl->statement, .depth = kl->depth};
    rx_map_put(kl->planner->scratch, &kl->variables, var, bound);
    return bound;
}

void rx_bind_if_new(rx_kernel_lowering *kl, const rx_kexpr *expr, rx_plan_term *value) {
    if (expr->kind == RX_K_VAR && !rx_find_lowered(kl, expr->var))
        rx_bind_lowered(kl, expr->var, value);
}

static const rx_plan_view *open_temporary(rx_kernel_lowering *kl, rx_span span, rx_lane_type type,
                                          uint32_t lanes) {
    const rx_plan_view *temporary = rx_new_temporary(kl->planner, span, type, lanes);
    rx_lower_step(kl, span, (rx_plan_step){RX_STEP_FRESH, .memory = temporary->memory});
    return temporary;
}

static rx_plan_term *hold(rx_kernel_lowering *kl, rx_span span, rx_plan_term *value) {
    rx_plan_term *element = rx_temporary_element(
        kl->planner, open_temporary(kl, span, value->type, 1), rx_term_index(kl->planner, 0));
    rx_lower_write(kl, span, element, value);
    return element;
}

rx_plan_term *rx_lower_held_index(rx_kernel_lowering *kl, const rx_kexpr *expr) {
    rx_plan_term *value = rx_lower_index(kl, expr);
    return rx_term_is_pure(value) ? value : hold(kl, expr->span, value);
}

static const rx_plan_view *hold_lanes(rx_kernel_lowering *kl, const rx_kexpr *value) {
    rx_lane_type type = rx_lane_type_of(rx_runnable_dtype(kl, value->dtype, value->span));
    const rx_plan_view *temporary =
        open_temporary(kl, value->span, type, rx_dtype_lanes(value->dtype));
    rx_lane_steps lanes;
    rx_open_lanes(kl, &lanes, rx_dtype_lanes(value->dtype));
    rx_plan_term *lane = rx_term_cast(kl->planner, rx_lower_expr(kl, value), type);
    rx_lower_write(kl, value->span, rx_temporary_element(kl->planner, temporary, kl->lane), lane);
    rx_close_lanes(kl, &lanes, value->span);
    return temporary;
}

void rx_lower_let(rx_kernel_lowering *kl, const rx_symbol *var, const rx_kexpr *value) {
    const rx_lowered_variable *handle =
        value->kind == RX_K_VAR ? rx_find_lowered(kl, value->var) : NULL;
    if (handle && handle->memory) {
        rx_bind_lowered(kl, var, NULL)->memory = handle->memory;
        return;
    }
    if (rx_dtype_lanes(value->dtype) > 1) {
        const rx_plan_view *temporary = hold_lanes(kl, value);
        rx_bind_lowered(kl, var, NULL)->temporary = temporary;
        return;
    }
    rx_plan_term *term = rx_lower_expr(kl, value);
    bool is_held = is_too_large_to_inline(term) ||
                   (!rx_term_is_pure(term) && (kl->holds_all || rx_map_get(&kl->held, var)));
    const rx_plan_view *temporary = is_held ? hold(kl, value->span, term)->view : NULL;
    rx_bind_lowered(kl, var, is_held ? NULL : term)->temporary = temporary;
    if (!is_held && !rx_term_is_pure(term)) kl->last_let = var;
}

/* In a deeper loop, a write that comes later in the text may come earlier in the run. */
static bool is_stale(const rx_kernel_lowering *kl, const rx_lowered_variable *bound) {
    if (rx_term_is_pure(bound->value) || kl->holds_all) return false;
    for (uint64_t bits = bound->value->reads; bits; bits &= bits - 1)
        if (kl->last_writes[__builtin_ctzll(bits)] > bound->statement) return true;
    return kl->depth > bound->depth;
}

static void hold_next_time(rx_kernel_lowering *kl, const void *let) {
    rx_map_put(kl->planner->scratch, &kl->held, let, let);
    kl->must_repeat = true;
}

void rx_settle_operations(rx_kernel_lowering *kl) {
    if (kl->operations && kl->last_let) hold_next_time(kl, kl->last_let);
    kl->operations = 0;
    kl->last_let = NULL;
}

rx_plan_term *rx_lower_variable(rx_kernel_lowering *kl, const rx_kexpr *use) {
    const rx_lowered_variable *bound = rx_find_lowered(kl, use->var);
    rx_plan_term *zero = rx_term_index(kl->planner, 0);
    if (!bound || bound->memory) {
        rx_refuse_kernel(kl, RX_KERNEL_CANNOT_RUN, use->span,
                         bound ? "the address `%s` cannot be computed with"
                               : "no argument gives `%s` a value",
                         use->var->name->text);
        return zero;
    }
    if (bound->temporary)
        return rx_temporary_element(kl->planner, bound->temporary,
                                    rx_dtype_lanes(use->dtype) > 1 ? kl->lane : zero);
    if (is_stale(kl, bound)) hold_next_time(kl, use->var);
    return bound->value;
}

bool rx_lower_as_let(rx_kernel_lowering *kl, const rx_kbuffer *buffer, const rx_plan_term *element,
                     rx_plan_term *bits) {
    const rx_plan_memory *memory = element->view->memory;
    const rx_lowered_variable *bound = rx_map_get(&kl->variables, memory);
    if (bound) hold_next_time(kl, bound->scalar);
    bool is_just_allocated = kl->out->count && RX_LAST(*kl->out)->memory == memory;
    if (!is_just_allocated || memory->size != rx_dtype_bytes(buffer->dtype) || element->may_fault ||
        bits->may_fault || (bits->reads & memory->bit) || bits->type != element->type ||
        is_too_large_to_inline(bits) || kl->holds_all || rx_map_get(&kl->held, buffer))
        return false;
    kl->out->count--;
    if (!rx_term_is_pure(bits)) kl->last_let = buffer;
    rx_lowered_variable let = {bits, .statement = kl->statement, .depth = kl->depth,
                               .scalar = buffer};
    rx_map_put(kl->planner->scratch, &kl->variables, memory,
               RX_COPY(kl->planner->scratch, &let, 1));
    return true;
}

rx_plan_term *rx_lower_loaded(rx_kernel_lowering *kl, const rx_kbuffer *buffer,
                              rx_plan_term *element) {
    const rx_lowered_variable *bound = rx_map_get(&kl->variables, element->view->memory);
    if (!bound) return element;
    if (bound->scalar != buffer || element->may_fault || is_stale(kl, bound))
        hold_next_time(kl, bound->scalar);
    return bound->scalar == buffer ? bound->value : element;
}
