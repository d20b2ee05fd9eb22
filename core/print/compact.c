/* Chooses what the Compact view leaves out, so that it still normalizes to the same program. */
#include "ops/ops.h"
#include "print/printer.h"

/* Past this, nesting is harder to read than a name. */
enum { DEEPEST_FOLD = 6 };

/* The bindings of a block that come before the statement at hand. */
typedef RX_VEC(const rx_binding *) binding_stack;

bool rx_is_inferable(const rx_binding *binding) {
    const rx_expr *value = binding->value;
    if (binding->is_match_cast) return true;
    if (value->kind == RX_X_CONSTANT && value->constant->is_omitted) return false;
    /* This call saw less of its callee than the printed signature tells. */
    const rx_expr *callee = value->kind == RX_X_CALL ? value->call.callee : NULL;
    if (callee && callee->kind == RX_X_GLOBAL && callee->sinfo != callee->global->sinfo)
        return false;
    return binding->var->sinfo == value->sinfo;
}

static bool is_foldable(const rx_binding *binding, bool in_dataflow) {
    const rx_var *var = binding->var;
    const rx_expr *value = binding->value;
    bool is_pure =
        value->kind == RX_X_FIELD || (value->kind == RX_X_CALL && !rx_call_is_impure(&value->call));
    /* Other StructInfo may name a variable that holds a shape. */
    bool has_plain_value = var->sinfo->kind != RX_S_SHAPE && !rx_sinfo_is_poison(var->sinfo) &&
                           !rx_sinfo_is_void(var->sinfo);
    return is_pure && has_plain_value && !var->symbol && var->uses == 1 &&
           var->is_dataflow == in_dataflow && !binding->is_match_cast && rx_is_inferable(binding);
}

typedef struct {
    rx_printer *printer;
    binding_stack *earlier;
    bool in_dataflow;
} folder;

static void fold_operands(const folder *f, const rx_expr *expr, uint32_t depth);

/* Normalization binds operands from left to right, just before their statement. So an operand can
 * be folded, going from the right, only while its binding is the nearest one left. */
static void fold_operand(const folder *f, const rx_expr *operand, uint32_t depth) {
    if (operand->kind != RX_X_VAR) {
        fold_operands(f, operand, depth);
        return;
    }
    if (!f->earlier->count || depth == DEEPEST_FOLD) return;
    const rx_binding *nearest = RX_LAST(*f->earlier);
    if (nearest->var != operand->var || !is_foldable(nearest, f->in_dataflow)) return;
    f->printer->is_folded[nearest->var->id] = true;
    f->earlier->count--;
    fold_operands(f, nearest->value, depth + 1);
}

static void fold_operands(const folder *f, const rx_expr *expr, uint32_t depth) {
    if (expr->kind == RX_X_TUPLE) {
        for (uint32_t i = expr->tuple.count; i--;) fold_operand(f, expr->tuple.fields[i], depth);
    } else if (expr->kind == RX_X_CALL) {
        for (uint32_t i = expr->call.operand_count; i--;)
            fold_operand(f, expr->call.operands[i], depth);
    } else if (expr->kind == RX_X_FIELD) {
        fold_operand(f, expr->field.tuple, depth);
    } else if (expr->kind == RX_X_IF) {
        fold_operand(f, expr->branch.condition, depth);
    }
}

static void fold_body(rx_printer *p, const rx_body *body, void *stack) {
    for (const rx_block *block = body->first; block; block = block->next) {
        folder f = {p, stack, block->is_dataflow};
        for (const rx_binding *binding = block->first; binding; binding = binding->next)
            RX_PUSH(p->arena, *f.earlier, binding);
        if (!block->next && !block->is_dataflow) fold_operand(&f, body->result, 0);
        while (f.earlier->count) fold_operands(&f, f.earlier->items[--f.earlier->count]->value, 0);
    }
}

void rx_plan_compact(rx_printer *p) {
    binding_stack stack = {0};
    p->is_folded = RX_NEW_ARRAY(p->arena, bool, p->module->var_count + 1);
    rx_visit_bodies(p, fold_body, &stack);
}

void rx_find_used_globals(rx_printer *p) {
    for (uint32_t i = 0; i < p->program->references.count; i++) {
        const rx_reference *reference = &p->program->references.items[i];
        const rx_global *global = reference->kind == RX_REF_GLOBAL ? reference->target : NULL;
        if (global && reference->span.start != global->name_span.start)
            rx_map_put(p->arena, &p->used_globals, global, global);
    }
}
