#include "ir/call_graph.h"

#include "ir/visit.h"
#include "kernel/visit.h"

typedef struct {
    rx_kvisitor visitor;
    rx_context *cx;
    rx_arena *arena;
    const rx_name *module;
    rx_call_graph *graph;
    rx_call_node *caller;
} collector;

static void add_edge(collector *c, const rx_name *name) {
    rx_call_node *callee = rx_call_node_of(c->graph, name);
    if (!callee) return;
    RX_PUSH(c->arena, c->caller->callees, callee);
    callee->caller_count++;
    callee->is_recursive |= callee == c->caller;
}

static void visit_leaf(void *state, const rx_expr *leaf) {
    if (leaf->kind == RX_X_GLOBAL) add_edge(state, leaf->global->name);
}

/* A kernel holds a member as the word `Module.name`. */
static bool visit_word(rx_kvisitor *visitor, const rx_kexpr *expr) {
    collector *c = (collector *)visitor;
    uint32_t length = c->module->length;
    if (expr->kind == RX_K_WORD && strncmp(expr->name->text, c->module->text, length) == 0 &&
        expr->name->text[length] == '.')
        add_edge(c, rx_intern(c->cx, expr->name->text + length + 1));
    return true;
}

/* Tarjan's algorithm, with a stack of its own: a chain of calls may be as long as the module. */
typedef struct {
    uint32_t number, lowest; /* 0 until it is reached, and DONE once it is in the order */
    uint32_t next_callee;
} visit;

static const uint32_t DONE = UINT32_MAX;

typedef struct {
    rx_arena *arena;
    rx_call_graph *graph;
    visit *visits;
    RX_VEC(rx_call_node *) path, open;
    uint32_t reached, ordered;
} search;

static void reach(search *s, rx_call_node *node) {
    s->reached++;
    s->visits[node->index] = (visit){s->reached, s->reached, 0};
    RX_PUSH(s->arena, s->path, node);
    RX_PUSH(s->arena, s->open, node);
}

static void close_component(search *s, const rx_call_node *root) {
    bool is_cycle = RX_LAST(s->open) != root;
    for (rx_call_node *node = NULL; node != root;) {
        node = s->open.items[--s->open.count];
        node->is_recursive |= is_cycle;
        s->visits[node->index].number = s->visits[node->index].lowest = DONE;
        s->graph->order[s->ordered++] = node;
    }
}

static void search_from(search *s, rx_call_node *start) {
    for (reach(s, start); s->path.count;) {
        rx_call_node *node = RX_LAST(s->path);
        visit *own = &s->visits[node->index];
        if (own->next_callee == node->callees.count) {
            s->path.count--;
            if (own->lowest == own->number) close_component(s, node);
            continue;
        }
        rx_call_node *callee = node->callees.items[own->next_callee];
        const visit *other = &s->visits[callee->index];
        if (!other->number) {
            reach(s, callee);
            continue;
        }
        if (other->lowest < own->lowest) own->lowest = other->lowest;
        own->next_callee++;
    }
}

rx_call_graph rx_call_graph_of(rx_context *cx, rx_arena *arena, const rx_module *module) {
    uint32_t count = module->globals.count;
    rx_call_graph graph = {.nodes = RX_NEW_ARRAY(arena, rx_call_node, count),
                           .order = RX_NEW_ARRAY(arena, rx_call_node *, count),
                           .count = count};
    rx_map_reserve(arena, &graph.by_name, count);
    for (uint32_t i = 0; i < count; i++) {
        graph.nodes[i] = (rx_call_node){.global = module->globals.items[i], .index = i};
        rx_map_put(arena, &graph.by_name, module->globals.items[i]->name, &graph.nodes[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const rx_global *global = module->globals.items[i];
        collector c = {{.expr = visit_word}, cx, arena, module->name, &graph, &graph.nodes[i]};
        if (global->function)
            rx_visit_function(&(rx_visitor){&c, .leaf = visit_leaf}, global->function);
        /* Only what is unchecked can be such a word. */
        if (global->kernel && global->kernel->unchecked_count && module->name)
            rx_k_visit_kernel(&c.visitor, global->kernel);
    }
    search s = {arena, &graph, .visits = RX_NEW_ARRAY(arena, visit, count)};
    for (uint32_t i = 0; i < count; i++) {
        if (!s.visits[i].number) search_from(&s, &graph.nodes[i]);
    }
    return graph;
}
