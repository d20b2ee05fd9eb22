/* A node joins its post-dominator, with all that lies between the two, if their patterns allow it.
 * No walk goes further than a group can be large, so the time is linear. */
#include "passes/lower/fuse_ops/graph.h"

typedef struct {
    rx_arena *arena;
    uint32_t walks;
    /* The nodes after the one at hand, up to and with its post-dominator. */
    rx_fusion_nodes path;
} partitioner;

static const char BLAMES[] = "not fused with {var}: {value} {text}";
static const char TOO_MANY[] = "not fused with {var}: a group holds at most {number} bindings";

rx_fusion_node *rx_group_root(rx_fusion_node *node) {
    while (node->parent) {
        if (node->parent->parent) node->parent = node->parent->parent;
        node = node->parent;
    }
    return node;
}

/* NULL if there is none, or if more nodes lie on the way than a group can hold. */
static rx_fusion_node *meeting_point(rx_fusion_node *a, rx_fusion_node *b, bool *is_far) {
    for (uint32_t steps = 0; a != b; steps++) {
        rx_fusion_node **deeper = a->depth >= b->depth ? &a : &b;
        *is_far = steps > RX_MAX_GROUP_SIZE || (*deeper)->is_far;
        if (*is_far || !(*deeper)->post_dominator) return NULL;
        *deeper = (*deeper)->post_dominator;
    }
    return a;
}

static void find_post_dominator(rx_fusion_node *node) {
    bool is_inner = node->binding->var->is_dataflow && node->users.count;
    rx_fusion_node *meeting = is_inner ? node->users.items[0] : NULL;
    for (uint32_t i = 1; meeting && i < node->users.count; i++)
        meeting = meeting_point(meeting, node->users.items[i], &node->is_far);
    node->post_dominator = meeting;
    node->depth = meeting ? meeting->depth + 1 : 0;
}

/* False if no group could hold it. */
static bool walk_path(partitioner *p, rx_fusion_node *source) {
    p->walks++;
    p->path.count = 0;
    for (uint32_t next = 0; next <= p->path.count; next++) {
        const rx_fusion_node *from = next ? p->path.items[next - 1] : source;
        for (uint32_t i = 0; from != source->post_dominator && i < from->users.count; i++) {
            rx_fusion_node *user = from->users.items[i];
            if (user->last_walk == p->walks) continue;
            if (p->path.count == RX_MAX_GROUP_SIZE) return false;
            user->last_walk = p->walks;
            RX_PUSH(p->arena, p->path, user);
        }
    }
    return true;
}

/* Each gives what `node`, on the path, has against it; or NULL. */

static const char *objection_to_complex(rx_op_pattern own, rx_op_pattern group) {
    if (own >= RX_PATTERN_REDUCTION) return "is a reduction, and a group holds one reduction";
    if (group >= RX_PATTERN_REDUCTION)
        return "has joined another reduction, and a group holds one reduction";
    if (own != RX_PATTERN_ELEMENTWISE)
        return "is not elementwise, and only elementwise work can follow a reduction in its group";
    if (group == RX_PATTERN_INJECTIVE)
        return "has joined injective work, and only elementwise work can follow a reduction in its "
               "group";
    return NULL;
}

static const char *objection(rx_op_pattern source, rx_fusion_node *node, bool is_last) {
    rx_op_pattern group = rx_group_root(node)->group_pattern;
    if (node->opacity) return node->opacity;
    if (source == RX_PATTERN_COMPLEX) return objection_to_complex(node->pattern, group);
    if (node->pattern == RX_PATTERN_COMPLEX)
        return "is a complex reduction, which takes in work after it but none before it";
    if (group <= RX_PATTERN_INJECTIVE || (is_last && source <= RX_PATTERN_BROADCAST)) return NULL;
    if (node->pattern == RX_PATTERN_REDUCTION)
        return is_last ? "is a reduction, which takes in no injective work"
                       : "lies between the two, and is a reduction, which ends its group";
    return is_last ? "has joined a reduction, and such a group takes in no injective work"
                   : "lies between the two, and has joined a reduction";
}

/* TVM counts a node as often as it has been merged into another on the path. */
static uint32_t merged_size(const partitioner *p, rx_fusion_node *source) {
    uint32_t size = source->size + rx_group_root(source->post_dominator)->size;
    for (uint32_t i = 0; i < p->path.count; i++) {
        if (p->path.items[i] != source->post_dominator) size += p->path.items[i]->size;
    }
    return size;
}

static void merge(rx_fusion_node *node, rx_fusion_node *root) {
    node = rx_group_root(node);
    if (node == root) return;
    node->parent = root;
    root->size += node->size;
    if (node->group_pattern == RX_PATTERN_COMPLEX) root->group_pattern = RX_PATTERN_COMPLEX;
}

static void try_joining(partitioner *p, rx_fusion_node *source) {
    rx_fusion_node *sink = source->post_dominator, *root = rx_group_root(sink);
    if (rx_group_root(source) == root) return;
    bool is_near = walk_path(p, source);
    for (uint32_t i = 0; i < p->path.count; i++) {
        rx_fusion_node *node = p->path.items[i];
        const char *text = objection(source->group_pattern, node, node == sink);
        if (!text) continue;
        source->boundary = (rx_boundary){BLAMES, sink, node, text};
        return;
    }
    if (!is_near || merged_size(p, source) > RX_MAX_GROUP_SIZE) {
        source->boundary = (rx_boundary){TOO_MANY, .partner = sink};
        return;
    }
    merge(source, root);
    for (uint32_t i = 0; i < p->path.count; i++) merge(p->path.items[i], root);
}

static rx_boundary opaque_boundary(const rx_fusion_node *node) {
    for (uint32_t i = 0; i < node->users.count; i++) {
        if (!node->users.items[i]->opacity)
            return (rx_boundary){BLAMES, node->users.items[i], node, node->opacity};
    }
    if (node->binding->value->kind != RX_X_CALL) return (rx_boundary){0};
    return (rx_boundary){"not fused: {value} {text}", NULL, node, node->opacity};
}

/* Of a node that never tries to join another. */
static rx_boundary fixed_boundary(const rx_fusion_node *node) {
    const rx_fusion_node *user = node->users.count ? node->users.items[0] : node->cast;
    if (node->opacity) return opaque_boundary(node);
    if (!node->binding->var->is_dataflow)
        return (rx_boundary){
            user ? "not fused with {var}: it is an output of the dataflow block, so it is stored"
                 : "not fused with what follows: it is an output of the dataflow block",
            .partner = user};
    if (!user) return (rx_boundary){.wording = "not fused with what follows: nothing uses it"};
    if (node->pattern == RX_PATTERN_REDUCTION)
        return (rx_boundary){BLAMES, user, node, "is a reduction, which ends its group"};
    if (!node->users.count) return (rx_boundary){BLAMES, user, user, user->opacity};
    return (rx_boundary){node->is_far ? "not fused with {var}: it has other uses too, and they do "
                                        "not meet in one call within {number} bindings"
                                      : "not fused with {var}: it has other uses too, and they do "
                                        "not all lead to one call",
                         .partner = user};
}

void rx_partition(rx_fusion_graph *graph) {
    rx_fusion_node *first = graph->nodes, *end = first + graph->count;
    for (uint32_t i = graph->count; i > 0; i--) {
        rx_fusion_node *node = &first[i - 1];
        node->parent = NULL;
        node->size = 1;
        node->group_pattern = node->pattern;
        node->last_walk = 0;
        node->is_far = false;
        find_post_dominator(node);
        node->boundary = fixed_boundary(node);
    }
    /* Injective nodes wait, so that complex reductions first take the elementwise work after them.
     */
    partitioner p = {.arena = graph->arena};
    for (int round = 0; round < 2; round++) {
        rx_op_pattern invited = round ? RX_PATTERN_INJECTIVE : RX_PATTERN_COMPLEX;
        for (rx_fusion_node *node = first; node < end; node++) {
            if (node->post_dominator &&
                (node->group_pattern <= RX_PATTERN_BROADCAST || node->group_pattern == invited))
                try_joining(&p, node);
        }
    }
}
