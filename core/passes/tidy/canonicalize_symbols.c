/* After y = R.match_cast(x, R.Tensor((m,))), where x is a Tensor((n,)), `n` is written for `m`. */
#include "ir/visit.h"
#include "passes/analysis/symbols.h"
#include "passes/tidy/tidy.h"
#include "sinfo/describe.h"
#include "sinfo/relate.h"

typedef struct {
    uint32_t known; /* the length of the log */
    const rx_body *input;
    rx_env_mark outside;
    const rx_sinfo *joined; /* that of its `if`, as the symbols outside it stand; else NULL */
} open_body;

typedef struct {
    rx_pass_run *run;
    rx_ir_rewriter *rw;
    /* The first cast that a symbol meets settles it, up to the end of that body. */
    rx_map values;
    RX_VEC(rx_symbol *) log;
    uint32_t settled; /* how much of the log came before the cast at hand */
    rx_map positions; /* in the log, from 1 */
    RX_VEC(open_body) bodies;
} canonicalizer;

/* Of two places in one pattern the later wins, as in TVM. */
static void meet(void *state, rx_symbol *symbol, const rx_dim *value) {
    canonicalizer *c = state;
    rx_arena *work = c->rw->work;
    uint32_t position = rx_map_number(&c->positions, symbol);
    if ((position && position <= c->settled) || value->dtype != symbol->dtype) return;
    rx_map_put(work, &c->values, symbol, value);
    if (position) return;
    RX_PUSH(work, c->log, symbol);
    rx_map_place(work, &c->positions, symbol)->number = c->log.count;
}

static bool learn_from_cast(rx_ir_rewriter *rw, const rx_binding *input) {
    canonicalizer *c = rw->state;
    if (!input->is_match_cast || input->var->symbol) return false;
    c->settled = c->log.count;
    rx_visit_meetings(input->var->sinfo, rx_rewritten_sinfo(rw, input->value->sinfo), meet, c);
    for (uint32_t i = c->settled; i < c->log.count; i++) {
        const rx_symbol *symbol = c->log.items[i];
        const rx_dim *value = rx_map_get(&c->values, symbol);
        if (value->kind == RX_DIM_SYMBOL && value->symbol == symbol) continue;
        rx_replace_symbol(rw, symbol, value);
        if (c->run)
            RX_APPLIED(c->run, input->var,
                       "shows that {name} is `{text}`, which stands for it from here on",
                       .name = symbol->name, .text = rx_dim_text(rw->cx, value));
    }
    return false;
}

static void enter_body(rx_ir_rewriter *rw, const rx_body *input) {
    canonicalizer *c = rw->state;
    bool is_branch = input != &rw->function->body;
    RX_PUSH(rw->work, c->bodies,
            (open_body){c->log.count, input, rx_env_save(&rw->builder.env),
                        is_branch ? rx_rewritten_sinfo(rw, rw->input->value->sinfo) : NULL});
}

static void leave_body(rx_ir_rewriter *rw) {
    canonicalizer *c = rw->state;
    for (uint32_t known = c->bodies.items[--c->bodies.count].known; c->log.count > known;)
        rx_map_place(rw->work, &c->positions, c->log.items[--c->log.count])->number = 0;
}

static bool has_bindings(const rx_expr *choice) {
    return choice->branch.then->first || choice->branch.otherwise->first;
}

/* The branch has ended, so the symbols that it defined leave the scope and the StructInfo. */
static const rx_sinfo *seen_from_outside(rx_ir_rewriter *rw, const open_body *body,
                                         const rx_sinfo *sinfo) {
    rx_env_restore(&rw->builder.env, body->outside);
    return rx_sinfo_erase(rw->cx, &rw->builder.env, sinfo);
}

/* A branch in which `n` became 16 is cast back, or the `if` would lose its shape. As in TVM, so is
 * any other branch whose StructInfo is not that of its `if`, unless neither branch binds anything.
 */
static rx_expr *restore_branch(rx_ir_rewriter *rw, rx_expr *result) {
    const open_body *body = &RX_LAST(((canonicalizer *)rw->state)->bodies);
    if (!body->joined || !has_bindings(rw->input->value)) return result;
    if (result->sinfo == body->joined || seen_from_outside(rw, body, result->sinfo) == body->joined)
        return result;
    bool is_then = body->input == rw->input->value->branch.then;
    rw->builder.at.in_dataflow = false;
    return rx_build_match_cast(
        &rw->builder, rx_intern(rw->cx, is_then ? "then_branch_with_dyn" : "else_branch_with_dyn"),
        result, body->joined);
}

void rx_unnest_retyped_cast(rx_ir_rewriter *rw, const rx_binding *binding) {
    if (binding->is_match_cast && (binding->var->sinfo != rw->input->var->sinfo ||
                                   binding->value->sinfo != rw->input->value->sinfo))
        rx_replace_value(rw, rx_leaf(rw->cx, binding->value));
}

static bool needs_work(const rx_binding *binding) {
    return binding->value->kind == RX_X_IF ||
           (binding->is_match_cast && binding->var->sinfo->has_symbols);
}

const rx_global *rx_canonicalize_symbols(rx_ir_rewriter *rw, const rx_global *global,
                                         rx_pass_run *run_or_null) {
    static const rx_rewrite_hooks hooks = {.enter_body = enter_body,
                                           .leave_body = leave_body,
                                           .intercept = learn_from_cast,
                                           .visit_binding = rx_unnest_retyped_cast,
                                           .visit_result = restore_branch};
    if (!rx_function_has_binding(global->function, needs_work)) return global;
    return rx_rewrite_member_with(rw, global, &hooks, &(canonicalizer){run_or_null, .rw = rw});
}
