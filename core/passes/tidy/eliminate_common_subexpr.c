/* a = f(x); b = f(x)  becomes  a = f(x); b = a */
#include "ir/visit.h"
#include "ops/ops.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/mutation.h"
#include "passes/analysis/numbering.h"
#include "passes/table.h"
#include "sinfo/relate.h"

enum { CALL_ONLY };

/* The variables that hold one value. */
typedef struct {
    rx_var *first;
    rx_var *first_output; /* the first that outlives its dataflow block */
    const rx_function *function;
} holders;

typedef struct {
    holders *entry;
    holders before;
} change;

typedef struct {
    rx_pass_run *run;
    rx_numbering numbering;
    rx_map writers;
    rx_mutation mutation;
    rx_map available;   /* a value's number to its holders */
    RX_VEC(change) log; /* undone at the end of each body */
    RX_VEC(uint32_t) marks;
    /* A use of a repeat becomes one of the first variable, wherever that is in scope. */
    rx_map replacements;
} eliminator;

static void enter_function(rx_ir_rewriter *rw, const rx_function *input) {
    eliminator *e = rw->state;
    if (!input->is_local) e->mutation = rx_find_mutation(rw->work, input, e->writers);
}

static void enter_body(rx_ir_rewriter *rw, const rx_body *input) {
    eliminator *e = rw->state;
    (void)input;
    RX_PUSH(rw->work, e->marks, e->log.count);
}

static void leave_body(rx_ir_rewriter *rw) {
    eliminator *e = rw->state;
    for (uint32_t mark = e->marks.items[--e->marks.count]; e->log.count > mark; e->log.count--)
        *RX_LAST(e->log).entry = RX_LAST(e->log).before;
}

static bool is_in_open_block(const rx_ir_rewriter *rw, const rx_var *var) {
    return rw->input && rw->input->block == var->origin->binding->block;
}

/* As in TVM, a repeat in a dataflow block is replaced only up to the end of that block. */
static rx_expr *use_first(rx_ir_rewriter *rw, rx_expr *use) {
    const eliminator *e = rw->state;
    rx_var *first = rx_map_get(&e->replacements, use->var);
    if (!first || (use->var->binding->block->is_dataflow && !is_in_open_block(rw, use->var)))
        return use;
    return rx_expr_use(rw->cx, use->span, first);
}

static holders *holders_of(rx_ir_rewriter *rw, const rx_binding *binding) {
    eliminator *e = rw->state;
    rx_map_slot *slot =
        rx_map_place(rw->work, &e->available, rx_value_number(&e->numbering, binding));
    if (!slot->value) slot->value = RX_NEW(rw->work, holders);
    holders *entry = slot->value;
    RX_PUSH(rw->work, e->log, (change){entry, *entry});
    /* A local function captures nothing that it did not capture before. */
    if (entry->function != rw->function) *entry = (holders){.function = rw->function};
    if (entry->first && entry->first->origin->is_dataflow && !is_in_open_block(rw, entry->first))
        entry->first = entry->first_output;
    return entry;
}

typedef struct {
    rx_mutation *mutation;
    const rx_var *found;
} search;

static void find_written(void *state, const rx_var *var) {
    search *s = state;
    if (rx_may_be_written(s->mutation, var)) s->found = var;
}

/* A variable that holds the value or one of its inputs, and does not keep it; else NULL. */
static const rx_var *unstable_var(rx_ir_rewriter *rw, const rx_var *earlier) {
    rx_mutation *mutation = &((eliminator *)rw->state)->mutation;
    const rx_expr *value = rw->input->value;
    const rx_var *both[] = {earlier->origin, rw->input->var};
    bool computes = value->kind == RX_X_IF ||
                    (value->kind == RX_X_CALL && !rx_call_has(&value->call, RX_ALIASES));
    for (size_t i = 0; i < RX_COUNT(both); i++) {
        if (rx_is_released(mutation, both[i]) || (computes && rx_may_be_written(mutation, both[i])))
            return both[i];
    }
    search s = {mutation, NULL};
    if (computes) rx_visit_expr(&(rx_visitor){&s, .use = find_written}, value);
    return s.found;
}

/* If not, it says why. */
static bool may_reuse(rx_ir_rewriter *rw, const rx_binding *binding, const rx_var *earlier) {
    rx_pass_run *run = ((eliminator *)rw->state)->run;
    const rx_expr *value = binding->value, *impure = rx_first_impure_call(value);
    const rx_var *unstable = unstable_var(rw, earlier);
    if (impure)
        RX_DECLINED(run, binding->var, "kept, though it repeats {var}: {value} has an effect",
                    .var = earlier, .value = impure);
    else if (value->kind == RX_X_CALL && rx_call_has(&value->call, RX_ALLOCATES))
        RX_DECLINED(run, binding->var,
                    "kept, though it repeats {var}: each allocation gives memory of its own",
                    .var = earlier);
    else if (run->arguments[CALL_ONLY].integer && value->kind != RX_X_CALL)
        RX_DECLINED(run, binding->var,
                    "kept, though it repeats {var}: it is no call, and `call_only` is set",
                    .var = earlier);
    else if (unstable)
        RX_DECLINED(
            run, binding->var,
            "kept, though it repeats {var}: the memory of {name} is overwritten or released",
            .var = earlier, .name = unstable->name);
    else
        return true;
    return false;
}

static void reuse(rx_ir_rewriter *rw, const rx_binding *binding, rx_var *earlier) {
    eliminator *e = rw->state;
    rx_var *var = binding->var;
    const rx_sinfo *own = var->sinfo;
    RX_APPLIED(e->run, var, "reuses {var}, which computes the same on {place}", .var = earlier,
               .place = earlier->binding->statement);
    /* Two annotations of one value may contradict each other. */
    e->run->has_specialized |= own != earlier->sinfo;
    rx_drop_cast(rw);
    rx_replace_value(rw, rx_expr_use(rw->cx, binding->value->span, earlier));
    var->sinfo = own;
    /* An annotation may have made the first one know less than the uses of this one need. */
    if (rx_sinfo_match(rw->cx, own, earlier->sinfo).fit == RX_FIT_ALWAYS)
        rx_map_put(rw->work, &e->replacements, var, earlier);
}

static void visit_binding(rx_ir_rewriter *rw, const rx_binding *binding) {
    holders *entry = holders_of(rw, binding);
    if (entry->first && !may_reuse(rw, binding, entry->first)) return;
    if (entry->first)
        reuse(rw, binding, entry->first);
    else
        entry->first = binding->var;
    if (!entry->first_output && !rw->input->var->is_dataflow) entry->first_output = binding->var;
}

static const rx_module *eliminate(rx_pass_run *run) {
    static const rx_rewrite_hooks hooks = {.enter_function = enter_function,
                                           .enter_body = enter_body,
                                           .leave_body = leave_body,
                                           .visit_binding = visit_binding,
                                           .visit_use = use_first};
    eliminator e = {run, .numbering = {.arena = run->work},
                    .writers = rx_find_writers(run->cx, run->work, run->module)};
    return rx_rewrite_module(run->cx, run->work, run->module, &hooks, &e);
}

const rx_pass rx_eliminate_common_subexpr = {
    .name = "EliminateCommonSubexpr",
    .summary = "Computes a repeated value once, unless it has an effect or allocates.",
    .params = {{"call_only", RX_TAKES_BOOL, "False", "Leave all repeats but those of calls."}},
    .example = "@R.function\n"
               "def main(x: R.Tensor((4,), \"float32\")):\n"
               "    a = R.exp(x)\n"
               "    b = R.exp(x)\n"
               "    c = R.add(a, b)\n"
               "    return c\n",
    .run = eliminate,
};
