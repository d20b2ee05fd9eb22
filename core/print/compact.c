/* Chooses what the Compact view leaves out, so that it still normalizes to the same program. */
#include "ops/ops.h"
#include "print/printer.h"

/* Past this, nesting is harder to read than a name. */
enum { DEEPEST_FOLD = 6 };

/* The bindings of a block that come before the statement at hand. */
typedef RX_VEC(const rx_binding *) binding_stack;

static bool shows_its_shape(const rx_constant *constant) {
    return constant->tensor && !constant->is_computed;
}

bool rx_is_inferable(const rx_binding *binding) {
    const rx_expr *value = binding->value;
    if (binding->is_match_cast) return true;
    if (value->kind == RX_X_CONSTANT && !shows_its_shape(value->constant)) return false;
    /* This call saw less of its callee than the printed signature tells. */
    const rx_expr *callee = value->kind == RX_X_CALL ? value->call.callee : NULL;
    if (callee && callee->kind == RX_X_GLOBAL && callee->sinfo != callee->global->sinfo)
        return false;
    return binding->var->sinfo == value->sinfo;
}

static bool is_foldable(rx_printer *p, const rx_binding *binding, bool in_dataflow) {
    const rx_var *var = binding->var;
    const rx_expr *value = binding->value;
    bool is_pure =
        value->kind == RX_X_FIELD || (value->kind == RX_X_CALL && !rx_call_is_impure(&value->call));
    /* Other StructInfo may name a variable that holds a shape. */
    bool has_plain_value = var->sinfo->kind != RX_S_SHAPE && !rx_sinfo_is_poison(var->sinfo) &&
                           !rx_sinfo_is_void(var->sinfo);
    return is_pure && has_plain_value && !var->symbol && rx_printed_uses(p, var) == 1 &&
           var->is_dataflow == in_dataflow && !binding->is_match_cast && rx_is_inferable(binding);
}

typedef struct {
    rx_printer *printer;
    binding_stack earlier;
    bool in_dataflow;
} folder;

static void fold_operands(folder *f, const rx_expr *expr, uint32_t depth);

/* Normalization binds operands from left to right, just before their statement. So an operand can
 * be folded, going from the right, only while its binding is the nearest one left. */
static void fold_operand(folder *f, const rx_expr *operand, uint32_t depth) {
    if (operand->kind != RX_X_VAR) {
        fold_operands(f, operand, depth);
        return;
    }
    if (!f->earlier.count || depth >= DEEPEST_FOLD) return;
    const rx_binding *nearest = RX_LAST(f->earlier);
    if (nearest->var != operand->var || !is_foldable(f->printer, nearest, f->in_dataflow)) return;
    rx_map_put(f->printer->arena, &f->printer->folded, nearest->var, nearest);
    f->earlier.count--;
    fold_operands(f, nearest->value, depth + 1);
}

static void fold_operands(folder *f, const rx_expr *expr, uint32_t depth) {
    if (expr->kind == RX_X_TUPLE) {
        for (uint32_t i = expr->tuple.count; i--;) {
            /* A tuple in a tuple counts as a level, so that brackets cannot pile up. */
            const rx_expr *field = expr->tuple.fields[i];
            fold_operand(f, field, depth + (field->kind == RX_X_TUPLE));
        }
    } else if (expr->kind == RX_X_CALL) {
        for (uint32_t i = expr->call.operand_count; i--;)
            fold_operand(f, expr->call.operands[i], depth);
    } else if (expr->kind == RX_X_FIELD) {
        fold_operand(f, expr->field.tuple, depth);
    } else if (expr->kind == RX_X_IF) {
        fold_operand(f, expr->branch.condition, depth);
    }
}

static void fold_body(void *state, const rx_body *body) {
    folder *f = state;
    RX_EACH_BINDING(binding, body) {
        RX_PUSH(f->printer->arena, f->earlier, binding);
        if (binding->next) continue;
        f->in_dataflow = binding->block->is_dataflow;
        if (!binding->block->next && !f->in_dataflow) fold_operand(f, body->result, 0);
        while (f->earlier.count) {
            const rx_binding *last = f->earlier.items[--f->earlier.count];
            /* TVM ignores the annotation of a call that has another nested in it. */
            if (rx_is_inferable(last)) fold_operands(f, last->value, 0);
        }
    }
}

void rx_plan_compact(rx_printer *p) {
    rx_visit_module(&(rx_visitor){&(folder){.printer = p}, .enter_body = fold_body}, p->module);
}

uint32_t rx_printed_uses(rx_printer *p, const void *var_or_global) {
    if (!p->uses.arena) {
        p->uses.arena = p->arena;
        rx_count_module_uses(&p->uses, p->module);
    }
    return rx_uses_of(&p->uses, var_or_global);
}
