#include "passes/lower/fuse_ops/graph.h"

#include "ir/visit.h"
#include "passes/analysis/free_symbols.h"
#include "passes/lower/kernels.h"

typedef struct {
    rx_arena *arena;
    const rx_shape_env *env;
    rx_fusion_node *node; /* at hand */
    rx_map nodes;         /* by variable */
    rx_map definers;      /* a symbol to the cast that defines it */
    rx_map readers;       /* a memory to those that have read it since it was last overwritten */
    rx_mutation *mutation;
} grapher;

static const char *opacity_of_kernel_call(const rx_expr *call, const rx_kernel *kernel) {
    int64_t pattern = rx_stated_op_pattern(kernel);
    if (pattern < 0) return "has no `op_pattern`";
    if (pattern > RX_PATTERN_COMPLEX) return "is opaque, as its `op_pattern` says";
    if (call->call.operands[RX_KERNEL_INPUTS]->sinfo->has_shape_var)
        return "reads a tensor whose shape is held in a variable";
    if (call->call.operand_count > RX_TIR_VARS &&
        call->call.operands[RX_TIR_VARS]->kind != RX_X_SHAPE)
        return "takes its `tir_vars` from a variable";
    return NULL;
}

/* NULL if it can be fused. */
static const char *opacity_of(const rx_binding *binding, const rx_map *weights) {
    const rx_expr *value = binding->value;
    if (binding->is_match_cast) return "is checked by `R.match_cast`, which is no call of a kernel";
    if (value->kind == RX_X_VAR) return "is only given another name, which is no call of a kernel";
    if (value->kind == RX_X_FIELD) {
        const rx_expr *tuple = value->field.tuple;
        if (tuple->kind != RX_X_VAR || tuple->sinfo->kind != RX_S_TUPLE ||
            tuple->sinfo->has_shape_var)
            return "is no call of a kernel";
        return rx_map_get(weights, tuple->var) ? "holds a weight, as `num_input` says" : NULL;
    }
    const rx_global *callee = rx_called_kernel(value);
    if (callee) return opacity_of_kernel_call(value, callee->kernel);
    if (value->kind != RX_X_CALL || !value->call.op) return "is no call of a kernel";
    if (rx_op_can_legalize(value->call.op))
        return "is still an operator, and only calls of kernels are fused";
    return rx_op_has(value->call.op, RX_CALLS_KERNEL)
               ? "is not a kernel of this module that `R.call_tir` calls"
               : "is no call of a kernel";
}

static rx_op_pattern pattern_of(const rx_fusion_node *node) {
    const rx_expr *value = node->binding->value;
    if (node->opacity) return RX_PATTERN_OPAQUE;
    if (value->kind == RX_X_FIELD) return RX_PATTERN_INJECTIVE;
    return (rx_op_pattern)rx_stated_op_pattern(rx_called_kernel(value)->kernel);
}

static void add_once(rx_arena *arena, rx_fusion_nodes *nodes, rx_fusion_node *node) {
    if (!nodes->count || RX_LAST(*nodes) != node) RX_PUSH(arena, *nodes, node);
}

static rx_fusion_nodes *readers_of(grapher *g, const rx_var *var) {
    rx_map_slot *slot = rx_map_place(g->arena, &g->readers, rx_memory_of(g->mutation, var));
    if (!slot->value) slot->value = RX_NEW(g->arena, rx_fusion_nodes);
    return slot->value;
}

static void add_use(void *state, const rx_var *var) {
    grapher *g = state;
    if (rx_may_be_written(g->mutation, var)) add_once(g->arena, readers_of(g, var), g->node);
    rx_fusion_node *input = rx_map_get(&g->nodes, var);
    if (!input) return;
    add_once(g->arena, &g->node->inputs, input);
    if (g->node->binding->is_match_cast)
        input->cast = g->node;
    else
        add_once(g->arena, &input->users, g->node);
}

static void follow_readers(void *state, const rx_var *written) {
    grapher *g = state;
    rx_fusion_nodes *readers = readers_of(g, written);
    for (uint32_t i = 0; i < readers->count; i++)
        RX_PUSH(g->arena, g->node->precursors, readers->items[i]);
    readers->count = 0;
}

static void follow_definers(grapher *g) {
    rx_free_symbols used = {.env = {.arena = g->arena}};
    rx_search_sinfo(&used, g->node->binding->var->sinfo);
    rx_search_binding(&used, g->node->binding);
    for (uint32_t i = 0; i < used.found.count; i++) {
        rx_fusion_node *definer = rx_map_get(&g->definers, used.found.items[i]);
        if (definer) RX_PUSH(g->arena, g->node->precursors, definer);
    }
}

static void add_definition(void *state, rx_symbol *symbol, bool is_extent) {
    grapher *g = state;
    (void)is_extent;
    if (!rx_env_has(g->env, symbol) && !rx_map_get(&g->definers, symbol))
        rx_map_put(g->arena, &g->definers, symbol, g->node);
}

static void add_edges(grapher *g, rx_fusion_node *node) {
    const rx_binding *binding = node->binding;
    g->node = node;
    if (g->definers.count) follow_definers(g);
    rx_visit_written(g->mutation, binding->value, follow_readers, g);
    rx_visit_binding(&(rx_visitor){g, .use = add_use, .shape_var = add_use}, binding);
    if (binding->is_match_cast) rx_sinfo_visit_definitions(binding->var->sinfo, add_definition, g);
    if (binding->var->symbol) add_definition(g, binding->var->symbol, false);
    rx_map_put(g->arena, &g->nodes, binding->var, node);
}

rx_fusion_graph rx_fusion_graph_of(rx_arena *arena, const rx_block *block, const rx_map *weights,
                                   const rx_shape_env *env, rx_mutation *mutation) {
    rx_fusion_graph graph = {.arena = arena};
    grapher g = {arena, env, .mutation = mutation};
    for (const rx_binding *binding = block->first; binding; binding = binding->next) graph.count++;
    rx_fusion_node *node = graph.nodes = RX_NEW_ARRAY(arena, rx_fusion_node, graph.count);
    rx_map_reserve(arena, &g.nodes, graph.count);
    for (const rx_binding *binding = block->first; binding; binding = binding->next, node++) {
        node->binding = binding;
        node->opacity = opacity_of(binding, weights);
        node->pattern = pattern_of(node);
        add_edges(&g, node);
    }
    return graph;
}

void rx_complete_fusion_graph(rx_fusion_graph *graph) {
    for (rx_fusion_node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
        if (node->cast) RX_PUSH(graph->arena, node->users, node->cast);
        for (uint32_t i = 0; i < node->precursors.count; i++)
            RX_PUSH(graph->arena, node->precursors.items[i]->users, node);
    }
}
