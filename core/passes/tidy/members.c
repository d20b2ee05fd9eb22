/* Ways to go through the members of a module. */
#include "ir/visit.h"
#include "passes/tidy/tidy.h"

const rx_global *rx_rewrite_member_with(rx_ir_rewriter *rw, const rx_global *global,
                                        const rx_rewrite_hooks *hooks, void *state) {
    void *outer = rw->state;
    rw->state = state;
    global = rx_rewrite_member(rw, global, hooks);
    rw->state = outer;
    return global;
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
