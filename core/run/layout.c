#include "run/layout.h"

#include "ir/visit.h"

typedef struct {
    rx_run *run;
    rx_frame_layout *layout;
    RX_VEC(rx_frame_slot *) readers; /* for each open body, the binding that is being walked */
    uint32_t functions;              /* that are open, its own included */
    rx_map foreign;                  /* the variables of its local functions */
} planner;

static bool is_named_at(const rx_var *var, uint32_t offset) {
    for (const rx_var *it = var; it; it = it->origin)
        if (!rx_span_is_empty(it->span) && rx_span_touches(it->span, offset)) return true;
    const rx_binding *binding = var->binding;
    return binding && binding->value->kind < RX_X_IF && !var->is_generated &&
           rx_span_touches(binding->statement, offset);
}

static bool is_watched(const rx_run *run, const rx_var *var) {
    for (size_t i = 0; i < run->options.watch_count; i++) {
        const rx_watch *watch = &run->options.watches[i];
        if (watch->name ? rx_name_is(var->name, watch->name) : is_named_at(var, watch->offset))
            return true;
    }
    return run->options.watches_all;
}

static rx_frame_slot *add_slot(planner *it, const rx_var *var, uint32_t depth) {
    rx_arena *arena = &it->run->cx.arena;
    rx_frame_slot *slot = RX_NEW(arena, rx_frame_slot);
    *slot = (rx_frame_slot){.var = var,
                            .index = it->layout->slots.count,
                            .depth = depth,
                            .is_watched = is_watched(it->run, var)};
    RX_PUSH(arena, it->layout->slots, slot);
    rx_map_put(arena, &it->layout->by_var, var, slot);
    return slot;
}

static void mark_foreign(planner *it, const rx_var *var) {
    rx_map_put(&it->run->cx.scratch, &it->foreign, var, var);
}

static void enter_function(void *state, const rx_function *function) {
    planner *it = state;
    bool is_own = it->functions++ == 0;
    for (uint32_t i = 0; i < function->param_count; i++) {
        if (is_own)
            add_slot(it, function->params[i], 0);
        else
            mark_foreign(it, function->params[i]);
    }
}

static void leave_function(void *state, const rx_function *function) {
    (void)function;
    ((planner *)state)->functions--;
}

static void enter_body(void *state, const rx_body *body) {
    planner *it = state;
    (void)body;
    RX_PUSH(&it->run->cx.scratch, it->readers, NULL);
}

static void leave_body(void *state, const rx_body *body) {
    (void)body;
    ((planner *)state)->readers.count--;
}

static bool enter_binding(void *state, const rx_binding *binding) {
    planner *it = state;
    if (it->functions > 1) {
        mark_foreign(it, binding->var);
        return true;
    }
    rx_frame_slot *slot = add_slot(it, binding->var, it->readers.count - 1);
    RX_LAST(it->readers) = slot->last_reader = slot;
    return true;
}

static void leave_binding(void *state, const rx_binding *binding) {
    (void)binding;
    RX_LAST(((planner *)state)->readers) = NULL;
}

static void read_var(void *state, const rx_var *var) {
    planner *it = state;
    rx_frame_slot *slot = rx_frame_slot_of(it->layout, var);
    if (!slot && rx_map_get(&it->foreign, var)) return;
    if (!slot) {
        slot = add_slot(it, var, 0);
        slot->is_captured = true;
        RX_PUSH(&it->run->cx.arena, it->layout->captures, slot);
    }
    slot->last_reader = slot->depth < it->readers.count ? it->readers.items[slot->depth] : NULL;
}

static void read_leaf(void *state, const rx_expr *leaf) {
    if (leaf->kind == RX_X_VAR) read_var(state, leaf->var);
}

rx_frame_layout *rx_frame_layout_of(rx_run *run, const rx_function *function) {
    rx_arena *arena = &run->cx.arena;
    rx_frame_layout *layout = rx_map_get(&run->layouts, function);
    if (layout) return layout;
    layout = RX_NEW(arena, rx_frame_layout);
    layout->function = function;
    rx_map_reserve(arena, &layout->by_var, rx_count_variables(function));
    planner it = {.run = run, .layout = layout};
    rx_visitor visitor = {.state = &it,
                          .enter_function = enter_function,
                          .leave_function = leave_function,
                          .enter_body = enter_body,
                          .leave_body = leave_body,
                          .enter_binding = enter_binding,
                          .binding = leave_binding,
                          .leaf = read_leaf,
                          .shape_var = read_var};
    rx_visit_function(&visitor, function);
    rx_visit_sinfo(&visitor, function->result); /* it is checked last */
    for (uint32_t i = 0; i < layout->slots.count; i++) {
        rx_frame_slot *slot = layout->slots.items[i];
        if (!slot->last_reader) continue;
        slot->next_dying = slot->last_reader->first_dying;
        slot->last_reader->first_dying = slot;
    }
    rx_map_put(arena, &run->layouts, function, layout);
    RX_PUSH(arena, run->entered, layout);
    return layout;
}
