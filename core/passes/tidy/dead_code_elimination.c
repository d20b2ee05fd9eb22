/* Removes the bindings that nothing reads, and the private members that nothing calls. */
#include "ir/visit.h"
#include "ops/ops.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/mutation.h"
#include "passes/members.h"
#include "passes/table.h"
#include "passes/tidy/tidy.h"

enum { ENTRY_FUNCTIONS };

typedef enum { UNREAD, READ_BY_DEAD, LIVE } liveness;

typedef struct {
    rx_arena *work;
    rx_pass_run *run;
    rx_mutation mutation; /* only its writers */
    rx_map lives;         /* a variable to its liveness */
    rx_map dead;          /* bindings */
    liveness reader;
    RX_VEC(const rx_binding *) stack;
    bool writes_live;
    rx_map
        reasons; /* an unread binding that stays, to the call that keeps it; to itself if a cast */
} sweeper;

static void mark_var(void *state, const rx_var *var) {
    sweeper *s = state;
    rx_map_slot *life = rx_map_place(s->work, &s->lives, var);
    if (life->number < s->reader) life->number = s->reader;
}

static rx_visitor marker(sweeper *s, liveness reader) {
    s->reader = reader;
    return (rx_visitor){s, .use = mark_var, .shape_var = mark_var};
}

static void find_live(void *state, const rx_var *var) {
    sweeper *s = state;
    s->writes_live |= rx_map_number(&s->lives, var) == LIVE;
}

/* What keeps a binding that nothing reads, or NULL. As in TVM, a local function stays if calling it
 * would have an effect. Unlike in TVM, so does an in-place call on a tensor that is read later. */
static const void *reason_to_keep(sweeper *s, const rx_binding *binding) {
    const rx_expr *value = binding->value;
    if (binding->is_match_cast || binding->var->symbol) return binding;
    if (value->kind == RX_X_FUNCTION) return rx_first_impure_call_in(&value->function->body);
    s->writes_live = false;
    rx_visit_written(&s->mutation, value, find_live, s);
    return s->writes_live ? value : rx_first_impure_call(value);
}

static void sweep_body(sweeper *s, const rx_body *body);

static void sweep_function(sweeper *s, const rx_function *function) {
    rx_visitor live = marker(s, LIVE);
    for (uint32_t i = 0; i < function->param_count; i++)
        rx_visit_sinfo(&live, function->params[i]->sinfo);
    rx_visit_sinfo(&live, function->result);
    sweep_body(s, &function->body);
}

static void sweep_binding(sweeper *s, const rx_binding *binding) {
    const rx_expr *value = binding->value;
    /* As in TVM, what a local function needs stays even if that function goes. */
    if (value->kind == RX_X_FUNCTION) sweep_function(s, value->function);
    bool is_read = rx_map_number(&s->lives, binding->var) == LIVE;
    const void *reason = is_read ? NULL : reason_to_keep(s, binding);
    if (reason) rx_map_put(s->work, &s->reasons, binding, reason);
    if (!is_read && !reason) {
        rx_visitor dead = marker(s, READ_BY_DEAD);
        rx_map_put(s->work, &s->dead, binding, binding);
        if (value->kind != RX_X_FUNCTION) rx_visit_expr(&dead, value);
        return;
    }
    if (value->kind == RX_X_IF) {
        sweep_body(s, value->branch.then);
        sweep_body(s, value->branch.otherwise);
        value = value->branch.condition;
    }
    rx_visitor live = marker(s, LIVE);
    if (value->kind != RX_X_FUNCTION) rx_visit_expr(&live, value);
    rx_visit_sinfo(&live, binding->var->sinfo);
}

/* From the result backwards. */
static void sweep_body(sweeper *s, const rx_body *body) {
    rx_visitor live = marker(s, LIVE);
    rx_visit_expr(&live, body->result);
    uint32_t floor = s->stack.count;
    RX_EACH_BINDING(binding, body) RX_PUSH(s->work, s->stack, binding);
    while (s->stack.count > floor) sweep_binding(s, s->stack.items[--s->stack.count]);
}

static void explain(const sweeper *s, const rx_binding *binding, bool is_dead) {
    const rx_var *var = binding->var;
    const void *reason = rx_map_get(&s->reasons, binding);
    const rx_expr *call = reason;
    if (is_dead && rx_map_number(&s->lives, var) == UNREAD)
        RX_APPLIED(s->run, var, "removed: nothing reads it");
    else if (is_dead)
        RX_APPLIED(s->run, var, "removed: only dead code reads it");
    else if (reason == binding)
        RX_DECLINED(s->run, var, "kept: it checks its value, or gives symbolic variables theirs");
    else if (reason && rx_call_is_impure(&call->call))
        RX_DECLINED(s->run, var, "kept: {value} has an effect", .value = call);
    else if (reason)
        RX_DECLINED(s->run, var, "kept: {value} overwrites a tensor that is read later",
                    .value = call);
}

static bool drop_dead(rx_ir_rewriter *rw, const rx_binding *input) {
    const sweeper *s = rw->state;
    bool is_dead = rx_map_get(&s->dead, input);
    if (s->run) explain(s, input, is_dead);
    return is_dead;
}

const rx_global *rx_remove_unused_bindings(rx_ir_rewriter *rw, const rx_global *global,
                                           rx_map writers, rx_pass_run *run_or_null) {
    static const rx_rewrite_hooks hooks = {.intercept = drop_dead};
    sweeper s = {rw->work, .run = run_or_null, .mutation.writers = writers};
    rx_map_reserve(rw->work, &s.lives, rx_count_variables(global->function));
    sweep_function(&s, global->function);
    if (!s.dead.count && !(s.run && s.reasons.count)) return global;
    return rx_rewrite_member_with(rw, global, &hooks, &s);
}

typedef struct {
    rx_pass_run *run;
    rx_map writers;
} eliminator;

static const rx_global *tidy_member(rx_ir_rewriter *rw, const rx_global *global) {
    const eliminator *e = rw->state;
    return rx_remove_unused_bindings(rw, global, e->writers, e->run);
}

static bool mark_entries(rx_pass_run *run, const rx_call_graph *graph, bool *is_reached) {
    const rx_attr *names = &run->arguments[ENTRY_FUNCTIONS];
    for (uint32_t i = 0; i < graph->count; i++) {
        const rx_call_node *node = &graph->nodes[i];
        is_reached[i] = rx_is_exposed(run->module, node->global);
        bool is_code = node->global->function || node->global->kernel;
        if (is_reached[i] && is_code && !node->caller_count && run->module->name &&
            !rx_name_is(node->global->name, "main"))
            RX_DECLINED(run, NULL, "kept: nothing here calls it, but it is public",
                        .member = node->global->name);
    }
    for (uint32_t i = 0; i < names->count; i++) {
        const rx_call_node *node = rx_call_node_of(graph, names->items[i].string);
        if (!node) return rx_named_member(run, names->items[i].string, false);
        is_reached[node->index] = true;
    }
    return true;
}

static const rx_module *eliminate(rx_pass_run *run) {
    rx_call_graph graph = rx_call_graph_of(run->cx, run->work, run->module);
    bool *is_reached = RX_NEW_ARRAY(run->work, bool, graph.count);
    if (!mark_entries(run, &graph, is_reached)) return NULL;
    eliminator e = {run, rx_find_writers(run->cx, run->work, run->module)};
    rx_ir_rewriter *rw = rx_start_rewrite(run->cx, run->work, run->module, &e);
    rx_rewrite_reachable(rw, &graph, is_reached, tidy_member);
    for (uint32_t i = 0; i < graph.count; i++) {
        const rx_call_node *node = &graph.nodes[i];
        if (is_reached[i]) continue;
        rx_remove_member(rw, node->global);
        RX_APPLIED(run, NULL, "removed: it is private, and {text} calls it",
                   .member = node->global->name,
                   .text = node->caller_count ? "only dead code" : "nothing");
    }
    return rx_finish_rewrite(rw);
}

const rx_pass rx_dead_code_elimination = {
    .name = "DeadCodeElimination",
    .summary = "Removes bindings that nothing reads, and private members that nothing calls.",
    .params = {{"entry_functions", RX_TAKES_NAMES, "None",
                "Private members to keep, as if they were public."}},
    .example = "@R.function(pure=False)\n"
               "def main(x: R.Tensor((4,), \"float32\")):\n"
               "    a = R.exp(x)\n"
               "    b = R.add(a, a)\n"
               "    R.print(x)\n"
               "    return x\n",
    .run = eliminate,
};
