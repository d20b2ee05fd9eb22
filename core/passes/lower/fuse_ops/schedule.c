/* A group runs where its first binding stood, and so do the groups that it still waits for. */
#include "passes/lower/fuse_ops/graph.h"

typedef enum { UNSEEN, WAITING, PLACED } progress;

typedef struct task {
    rx_fusion_group group;
    RX_VEC(struct task *) needs;
    uint32_t needs_met;
    progress progress;
    struct task *waiter; /* the one below it on the stack of the search */
} task;

typedef struct {
    rx_fusion_graph *graph;
    task **tasks;    /* for each node, that of its group */
    bool *is_output; /* for each node */
} scheduler;

static task *task_of(const scheduler *s, const rx_fusion_node *node) {
    return s->tasks[node - s->graph->nodes];
}

static void add_output(const scheduler *s, rx_fusion_node *node) {
    bool *is_output = &s->is_output[node - s->graph->nodes];
    if (!*is_output) RX_PUSH(s->graph->arena, task_of(s, node)->group.outputs, node);
    *is_output = true;
}

static void add_needs(const scheduler *s, task *user, rx_fusion_nodes nodes, bool are_read) {
    for (uint32_t i = 0; i < nodes.count; i++) {
        task *need = task_of(s, nodes.items[i]);
        if (need == user) continue;
        RX_PUSH(s->graph->arena, user->needs, need);
        if (are_read) add_output(s, nodes.items[i]);
    }
}

static void make_tasks(const scheduler *s) {
    rx_fusion_graph *graph = s->graph;
    for (uint32_t i = 0; i < graph->count; i++) {
        rx_fusion_node *node = &graph->nodes[i];
        task **shared = &s->tasks[rx_group_root(node) - graph->nodes];
        if (!*shared) *shared = RX_NEW(graph->arena, task);
        s->tasks[i] = *shared;
        RX_PUSH(graph->arena, (*shared)->group.members, node);
        if (!node->binding->var->is_dataflow) add_output(s, node);
    }
    for (uint32_t i = 0; i < graph->count; i++)
        add_needs(s, s->tasks[i], graph->nodes[i].inputs, true);
    for (uint32_t i = 0; i < graph->count; i++)
        add_needs(s, s->tasks[i], graph->nodes[i].precursors, false);
}

/* A search in depth, without recursion, as a chain may be as long as the block. */
static bool place(rx_arena *arena, task *wanted, rx_fusion_schedule *schedule) {
    for (task *top = wanted; top;) {
        top->progress = WAITING;
        if (top->needs_met == top->needs.count) {
            top->progress = PLACED;
            RX_PUSH(arena, *schedule, &top->group);
            top = top->waiter;
            continue;
        }
        task *need = top->needs.items[top->needs_met++];
        if (need->progress == WAITING) return false;
        if (need->progress == PLACED) continue;
        need->waiter = top;
        top = need;
    }
    return true;
}

bool rx_schedule_groups(rx_fusion_graph *graph, rx_fusion_schedule *schedule) {
    scheduler s = {graph, RX_NEW_ARRAY(graph->arena, task *, graph->count),
                   RX_NEW_ARRAY(graph->arena, bool, graph->count)};
    make_tasks(&s);
    schedule->count = 0;
    for (uint32_t i = 0; i < graph->count; i++) {
        if (s.tasks[i]->progress == UNSEEN && !place(graph->arena, s.tasks[i], schedule))
            return false;
    }
    return true;
}
