#include "passes/members.h"

#include "ir/visit.h"
#include "support/suggest.h"

const rx_global *rx_named_member(rx_pass_run *run, const rx_name *name, bool needs_function) {
    const rx_module *module = run->module;
    rx_span place = rx_span_at(module->span.start);
    rx_suggestion near = {.word = name->text};
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *global = module->globals.items[i];
        if (global->name != name) continue;
        if (global->function || !needs_function) return global;
        rx_report(run->cx, RX_E_PASS_ARGUMENT, global->name_span,
                  "`%s` works on a Relax function, and `%s` is not one", run->pass->name,
                  name->text);
        return NULL;
    }
    for (uint32_t i = 0; i < module->globals.count; i++)
        rx_suggest(&near, module->globals.items[i]->name->text);
    rx_diag *diag = rx_report(run->cx, RX_E_PASS_ARGUMENT, place,
                              "`%s` is given `%.80s`, but the module has no function of that name",
                              run->pass->name, name->text);
    if (near.best) rx_diag_help(run->cx, diag, "Did you mean `%s`?", near.best);
    return NULL;
}

bool rx_is_exposed(const rx_module *module, const rx_global *global) {
    if (!module->name) return true;
    if (global->function) return !global->function->is_private;
    return !global->kernel || !global->kernel->is_private;
}

static bool is_function(const rx_global *member) { return member->function; }

rx_members rx_functions_by_name(rx_arena *arena, const rx_module *module) {
    return rx_members_by_name(arena, module, is_function);
}

typedef struct {
    rx_arena *arena;
    const rx_call_graph *graph;
    bool *is_reached;
    RX_VEC(const rx_call_node *) queue;
} search;

static void reach(search *s, const rx_call_node *node) {
    if (!node || s->is_reached[node->index]) return;
    s->is_reached[node->index] = true;
    RX_PUSH(s->arena, s->queue, node);
}

static void reach_leaf(void *state, const rx_expr *leaf) {
    search *s = state;
    if (leaf->kind == RX_X_GLOBAL) reach(s, rx_call_node_of(s->graph, leaf->global->name));
}

void rx_rewrite_reachable(rx_ir_rewriter *rw, const rx_call_graph *graph, bool *is_reached,
                          const rx_global *(*rewrite)(rx_ir_rewriter *rw,
                                                      const rx_global *global)) {
    search s = {rw->work, graph, .is_reached = is_reached};
    for (uint32_t i = 0; i < graph->count; i++) {
        if (is_reached[i]) RX_PUSH(rw->work, s.queue, &graph->nodes[i]);
    }
    for (uint32_t next = 0; next < s.queue.count; next++) {
        const rx_call_node *node = s.queue.items[next];
        const rx_global *latest = node->global->function ? rewrite(rw, node->global) : node->global;
        if (latest != node->global) {
            rx_visit_function(&(rx_visitor){&s, .leaf = reach_leaf}, latest->function);
        } else {
            for (uint32_t i = 0; i < node->callees.count; i++) reach(&s, node->callees.items[i]);
        }
    }
}
