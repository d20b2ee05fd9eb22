#include "check/members/calls.h"

#include "check/members/module.h"
#include "check/members/signature.h"
#include "check/names/path.h"

typedef struct {
    rx_checker *ck;
    rx_map nodes;
    bool is_lone;
    rx_call_graph_node *caller;
    RX_VEC(rx_call_graph_node *) impure; /* each after the callee that made it so */
} graph;

static void mark_impure(graph *g, rx_call_graph_node *function) {
    if (function->has_effects) return;
    function->has_effects = true;
    RX_PUSH(&g->ck->cx->arena, g->impure, function);
}

/* `f`, `cls.f` or `Module.f` */
static rx_call_graph_node *named_member(const graph *g, const rx_node *node) {
    bool is_qualified = node->kind == RX_N_ATTRIBUTE && node->first->kind == RX_N_NAME &&
                        !rx_path_of(g->ck, node->first);
    return is_qualified || node->kind == RX_N_NAME ? rx_map_get(&g->nodes, node->name) : NULL;
}

static bool is_impure_callee(const graph *g, const rx_node *head) {
    const rx_path *path = rx_path_of(g->ck, head);
    if (rx_path_is(path, "R.is_impure")) return true;
    if (path) return path->kind == RX_PATH_OPERATOR && rx_op_has(path->op, RX_HAS_EFFECTS);
    const rx_call_graph_node *member = named_member(g, head);
    /* A kernel or an external function is called for its effects. */
    return member && !member->is_relax;
}

static void add_calls(graph *g, const rx_node *node, bool in_dataflow) {
    rx_call_graph_node *callee = named_member(g, node);
    if (callee) {
        /* A bare name is more often a variable, and only an old text means a function by it. */
        callee->is_called |= node->kind == RX_N_ATTRIBUTE || g->ck->members->is_old || g->is_lone;
        if (!in_dataflow) RX_PUSH(&g->ck->cx->arena, callee->callers, g->caller);
        return;
    }
    if (node->kind == RX_N_CALL && !in_dataflow && is_impure_callee(g, node->first))
        mark_impure(g, g->caller);
    const rx_node *child = rx_first(node);
    if (node->kind == RX_N_ASSIGN || node->kind == RX_N_ANNOTATED) child = child->next;
    for (; child; child = child->next) add_calls(g, child, in_dataflow || node->kind == RX_N_WITH);
}

static const rx_name *name_of(const rx_node *member) {
    const rx_node *name = member->kind == RX_N_DEF      ? rx_child(member, RX_DEF_NAME)
                          : member->kind == RX_N_ASSIGN ? member->first
                                                        : NULL;
    return name && name->kind == RX_N_NAME ? name->name : NULL;
}

rx_map rx_build_call_graph(rx_checker *ck, const rx_node *module) {
    bool is_lone = module->kind == RX_N_DEF;
    graph g = {.ck = ck, .is_lone = is_lone};
    const rx_node *first = is_lone ? module : rx_child(module, RX_CLASS_BODY)->first,
                  *end = is_lone ? module->next : NULL, *decorator;
    for (const rx_node *member = first; member != end; member = member->next) {
        if (!name_of(member)) continue;
        rx_call_graph_node *node = RX_NEW(&ck->cx->arena, rx_call_graph_node);
        node->is_relax =
            member->kind == RX_N_DEF && rx_kind_of_def(ck, member, &decorator) == RX_DEF_RELAX;
        rx_map_put(&ck->cx->arena, &g.nodes, name_of(member), node);
    }
    for (const rx_node *member = first; member != end; member = member->next) {
        g.caller = member->kind == RX_N_DEF && name_of(member)
                       ? rx_map_get(&g.nodes, name_of(member))
                       : NULL;
        if (g.caller && g.caller->is_relax) add_calls(&g, rx_child(member, RX_DEF_BODY), false);
    }
    for (uint32_t i = 0; i < g.impure.count; i++) {
        const rx_call_graph_node *callee = g.impure.items[i];
        for (uint32_t k = 0; k < callee->callers.count; k++)
            mark_impure(&g, callee->callers.items[k]);
    }
    return g.nodes;
}
