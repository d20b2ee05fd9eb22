/* FuseOps works on one dataflow block at a time, in four steps:
 *     graph.c      a node for each binding, and an edge for each use
 *     partition.c  which nodes form a group, and why each group ends where it does
 *     schedule.c   an order in which the groups can run
 *     outline.c    a function for each group, and a call of it */
#ifndef RX_PASSES_LOWER_FUSE_OPS_GRAPH_H
#define RX_PASSES_LOWER_FUSE_OPS_GRAPH_H
#include "passes/analysis/key.h"
#include "passes/analysis/mutation.h"
#include "passes/lower/op_pattern.h"
#include "passes/pass.h"

enum { RX_MAX_GROUP_SIZE = 256 }; /* TVM's default for `relax.FuseOps.max_depth` */

typedef struct rx_fusion_node rx_fusion_node;
typedef RX_VEC(rx_fusion_node *) rx_fusion_nodes;

/* Why a node does not join the group of what follows it. */
typedef struct {
    const char *wording;                     /* of a remark; NULL if there is nothing to say */
    const rx_fusion_node *partner, *culprit; /* {var} and {value} */
    const char *text;
} rx_boundary;

struct rx_fusion_node {
    const rx_binding *binding;
    rx_op_pattern pattern;
    const char *opacity;    /* of an opaque node, why it is so: "has no `op_pattern`" */
    rx_fusion_nodes inputs; /* whose variables it reads, in that order */
    /* Others that it must follow: the casts that define its symbols, and the readers of what it
     * overwrites. */
    rx_fusion_nodes precursors;
    /* The edges that decide on fusion. As in TVM they leave out casts and precursors at first. */
    rx_fusion_nodes users;
    rx_fusion_node *cast; /* that reads it, or NULL */

    /* The nearest node that all its uses lead to. NULL if there is none, or it `is_far`. */
    rx_fusion_node *post_dominator;
    uint32_t depth; /* in the tree of those */
    bool is_far;

    /* Groups are disjoint sets, whose root is their last node. */
    rx_fusion_node *parent;
    uint32_t size;
    rx_op_pattern group_pattern;
    rx_boundary boundary;
    uint32_t last_walk;
};

typedef struct {
    rx_arena *arena;
    rx_fusion_node *nodes; /* in the order of the block */
    uint32_t count;
} rx_fusion_graph;

typedef struct {
    rx_fusion_nodes members; /* in the order of the block */
    rx_fusion_nodes outputs; /* the members that are read outside it */
} rx_fusion_group;

typedef RX_VEC(rx_fusion_group *) rx_fusion_schedule;

/* `weights` holds the parameters past the function's `num_input`; `env` is that of the block. */
rx_fusion_graph rx_fusion_graph_of(rx_arena *arena, const rx_block *block, const rx_map *weights,
                                   const rx_shape_env *env, rx_mutation *mutation);
/* Adds the edges that were left out, after which no groups can wait for one another. */
void rx_complete_fusion_graph(rx_fusion_graph *graph);

void rx_partition(rx_fusion_graph *graph);
rx_fusion_node *rx_group_root(rx_fusion_node *node);

/* False if some groups wait for one another. */
bool rx_schedule_groups(rx_fusion_graph *graph, rx_fusion_schedule *schedule);

/* Places the call, and gives the callee. `functions` makes like groups share one. */
const rx_global *rx_outline_group(rx_ir_rewriter *rw, rx_keys *functions,
                                  const rx_fusion_group *group);

#endif
