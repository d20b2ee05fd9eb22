#include "run/frame.h"

#include "ir/visit.h"
#include "run/fault.h"

static rx_activation *enter(rx_run *run, const rx_body *body, size_t footprint) {
    rx_activation *activation = rx_run_allocate(run, footprint);
    if (!activation) return NULL;
    memset(activation, 0, footprint);
    *activation = (rx_activation){.caller = run->top,
                                  .body = body,
                                  .binding = rx_first_binding(body),
                                  .symbol_count = run->symbols.definitions.count,
                                  .symbol_base = run->symbols.base,
                                  .footprint = footprint};
    return run->top = activation;
}

bool rx_enter_call(rx_run *run, rx_frame_layout *layout) {
    if (run->depth == RX_MAX_CALL_DEPTH) {
        rx_run_fail(run, RX_E_RUN_DEPTH, "calls are nested deeper than the limit of %d",
                    RX_MAX_CALL_DEPTH);
        rx_diag_help(&run->cx, rx_run_fault(run), "`%s` may be a recursion that never ends",
                     layout->function->name->text);
        return false;
    }
    size_t footprint =
        sizeof(rx_activation) + sizeof(rx_run_frame) + layout->slots.count * sizeof(rx_run_value *);
    rx_activation *call =
        rx_run_spend(run, footprint) ? enter(run, &layout->function->body, footprint) : NULL;
    if (!call) return false;
    call->is_call = true;
    call->frame = (rx_run_frame *)(call + 1);
    *call->frame = (rx_run_frame){layout, (rx_run_value **)(call->frame + 1)};
    run->symbols.base = call->symbol_count;
    run->depth++;
    return true;
}

bool rx_enter_branch(rx_run *run, const rx_body *body) {
    rx_activation *branch = enter(run, body, sizeof *branch);
    if (branch) branch->frame = branch->caller->frame;
    return branch;
}

void rx_leave_body(rx_run *run) {
    rx_activation *top = run->top;
    const rx_run_frame *frame = top->frame;
    if (top->is_call) {
        for (uint32_t i = 0; i < frame->layout->slots.count; i++)
            rx_release_value(run, frame->values[i]);
        run->depth--;
    } else {
        RX_EACH_BINDING(binding, top->body)
            rx_store_slot(run, rx_frame_slot_of(frame->layout, binding->var), NULL);
    }
    rx_forget_symbols(run, top->symbol_count);
    run->symbols.base = top->symbol_base;
    run->top = top->caller;
    rx_budget_free(&run->budget, top, top->footprint);
}

void rx_store_slot(rx_run *run, const rx_frame_slot *slot, rx_run_value *value) {
    rx_run_value **place = &run->top->frame->values[slot->index], *old = *place;
    *place = value ? rx_retain(value) : NULL;
    rx_release_value(run, old);
}

bool rx_bind_slot(rx_run *run, rx_frame_slot *slot, rx_run_value *value) {
    rx_store_slot(run, slot, value);
    const rx_symbol *symbol = slot->var->symbol;
    if (symbol && value->kind == RX_R_SCALAR && !rx_value_of_symbol(run, symbol))
        rx_give_symbol(run, symbol, value->scalar);
    slot->times++;
    slot->bytes = rx_value_bytes(value);
    return !slot->is_watched || run->options.is_dry || rx_watch_slot(run, slot, value);
}

bool rx_watch_slot(rx_run *run, rx_frame_slot *slot, rx_run_value *value) {
    rx_release_value(run, slot->snapshot);
    slot->snapshot = rx_snapshot(run, value);
    return slot->snapshot && rx_retain(slot->snapshot);
}
