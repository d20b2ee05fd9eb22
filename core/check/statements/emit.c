#include "check/statements/emit.h"

#include "check/members/frame.h"
#include "check/names/scope.h"
#include "check/rules/purity.h"
#include "check/rules/size.h"
#include "check/rules/symbols.h"

rx_var *rx_new_var(rx_checker *ck, const rx_name *name, rx_span span, const rx_sinfo *sinfo) {
    rx_var *var = rx_alloc(&ck->cx->arena, sizeof *var);
    *var = (rx_var){.name = name, .sinfo = sinfo, .span = span, .id = ck->module->var_count++};
    return var;
}

static void open_block(rx_checker *ck, rx_insertion_point *cursor) {
    rx_block *block = RX_NEW(&ck->cx->arena, rx_block);
    block->is_dataflow = cursor->dataflow != NULL;
    block->span = cursor->dataflow ? cursor->block_span : ck->statement;
    *(cursor->block ? &cursor->block->next : &cursor->body->first) = block;
    cursor->block = block;
    cursor->last = NULL;
}

static void append(rx_checker *ck, rx_binding *binding) {
    rx_frame *frame = ck->frame;
    rx_insertion_point *cursor = &frame->cursor;
    bool in_dataflow = cursor->dataflow != NULL;
    if (!cursor->block || cursor->block->is_dataflow != in_dataflow) open_block(ck, cursor);
    *(cursor->last ? &cursor->last->next : &cursor->block->first) = binding;
    cursor->last = binding;
    cursor->block->span.end = in_dataflow ? cursor->block_span.end : ck->statement.end;
    binding->statement = ck->statement;
    binding->var->is_dataflow = in_dataflow;
    frame->fresh_count[in_dataflow]++;
    if (binding->value->kind == RX_X_CALL) rx_note_call(ck, binding->value);
    if (!rx_check_size(ck, ck->statement, binding->var->sinfo)) {
        binding->value = rx_expr_poison(ck->cx, binding->value->span);
        binding->var->sinfo = binding->value->sinfo;
    }
}

rx_binding *rx_emit(rx_checker *ck, rx_var *var, rx_expr *value) {
    rx_binding *binding = rx_alloc(&ck->cx->arena, sizeof *binding);
    *binding = (rx_binding){.var = var, .value = value};
    var->binding = binding;
    append(ck, binding);
    return binding;
}

static const rx_name *fresh_name(rx_checker *ck) {
    bool in_dataflow = ck->frame->cursor.dataflow != NULL;
    char storage[16];
    rx_buffer text = {.arena = &ck->cx->arena, .bytes = storage, .capacity = sizeof storage};
    rx_write(&text, in_dataflow ? "lv" : "gv");
    if (ck->frame->fresh_count[in_dataflow])
        rx_write_int(&text, ck->frame->fresh_count[in_dataflow]);
    return rx_intern_bytes(ck->cx, text.bytes, text.length);
}

static bool settle_use(rx_checker *ck, rx_expr *use) {
    rx_var *var = use->var;
    bool is_pending = !var->name;
    if (is_pending) {
        rx_settle(ck, var->binding->value);
        var->name = fresh_name(ck);
        var->id = ck->module->var_count++;
        append(ck, var->binding);
    }
    if (rx_sinfo_is_void(var->sinfo)) {
        *use = *rx_expr_tuple(ck->cx, use->span, NULL, 0);
        return is_pending;
    }
    var->uses++;
    /* Whether a local function may capture it is known only when its block ends. */
    if (var->is_dataflow && !ck->frame->cursor.dataflow)
        RX_PUSH(&ck->cx->arena, ck->normalizer->captures, (rx_capture){var, use->span});
    return is_pending;
}

static bool settle_all(rx_checker *ck, rx_expr *const *exprs, uint32_t count) {
    bool has_bound = false;
    for (uint32_t i = 0; i < count; i++) has_bound |= rx_settle(ck, exprs[i]);
    return has_bound;
}

static bool settle_call(rx_checker *ck, rx_expr *expr) {
    const rx_call *call = &expr->call;
    bool saw_unbound_symbol = ck->normalizer->saw_unbound_symbol,
         was_in_call = ck->normalizer->in_call;
    /* A call that failed has had its error, which an undefined symbol may have caused. */
    ck->normalizer->saw_unbound_symbol &= !rx_sinfo_is_poison(expr->sinfo);
    if (ck->normalizer->saw_unbound_symbol)
        rx_check_symbols(ck, expr->sinfo, expr->span, RX_TVM_RULE);
    bool has_bound = call->callee && rx_settle(ck, call->callee);
    ck->normalizer->in_call = true;
    has_bound |= settle_all(ck, call->operands, call->operand_count);
    ck->normalizer->in_call = was_in_call;
    for (uint32_t i = 0; ck->normalizer->saw_unbound_symbol && i < call->sinfo_arg_count; i++) {
        rx_check_symbols(ck, call->sinfo_args[i], expr->span, RX_TVM_RULE);
    }
    ck->normalizer->saw_unbound_symbol = saw_unbound_symbol;
    return has_bound;
}

static void check_scalars(rx_checker *ck, const rx_expr *leaf) {
    /* TVM does not look into a PrimValue that is an argument. */
    bool is_unseen = ck->normalizer->in_call && leaf->kind == RX_X_PRIM;
    rx_check_symbols(ck, leaf->sinfo, leaf->span, is_unseen ? RX_BEYOND_TVM : RX_TVM_RULE);
}

bool rx_settle(rx_checker *ck, rx_expr *expr) {
    switch (expr->kind) {
    case RX_X_VAR: return settle_use(ck, expr);
    case RX_X_TUPLE: return settle_all(ck, expr->tuple.fields, expr->tuple.count);
    case RX_X_FIELD: return rx_settle(ck, expr->field.tuple);
    case RX_X_POISON:
    case RX_X_CALL: return settle_call(ck, expr);
    case RX_X_SHAPE:
    case RX_X_PRIM:
        if (ck->normalizer->saw_unbound_symbol) check_scalars(ck, expr);
        return false;
    default: return false;
    }
}

rx_expr *rx_settle_leaf(rx_checker *ck, rx_expr *expr) {
    rx_expr *leaf = rx_leaf(ck->cx, expr);
    rx_settle(ck, leaf);
    return leaf;
}
