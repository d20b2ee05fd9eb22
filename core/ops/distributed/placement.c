/* Ordinary operators on DTensors: the usual rule gives the tensor, and each sharded axis of an
 * operand is followed to the axis of the result that it becomes. */
#include "ops/distributed/placement.h"

#include "ops/infer.h"

int32_t *rx_shards_of(rx_context *cx, const rx_name *placement, uint32_t *count) {
    int32_t *shards = RX_NEW_ARRAY(&cx->scratch, int32_t, placement->length + 1);
    *count = 0;
    for (const char *c = placement->text; *c; c++) {
        if (*c == 'R' || *c == 'S') shards[(*count)++] = *c == 'R' ? RX_REPLICATED : 0;
        if (*c < '0' || *c > '9' || !*count) continue;
        int32_t *axis = &shards[*count - 1];
        if (*axis < INT32_MAX / 16) *axis = *axis * 10 + (*c - '0');
    }
    return shards;
}

const rx_sinfo *rx_distribute(rx_context *cx, const rx_sinfo *tensor, const rx_mesh *mesh,
                              const int32_t *shards) {
    rx_buffer text = {.arena = &cx->scratch};
    for (uint32_t i = 0; i < mesh->rank; i++) {
        if (i) rx_write(&text, ", ");
        if (shards && shards[i] != RX_REPLICATED)
            rx_write_format(&text, "S[%d]", shards[i]);
        else
            rx_write_char(&text, 'R');
    }
    rx_sinfo draft = *tensor;
    draft.kind = RX_S_DTENSOR;
    draft.mesh = mesh;
    draft.placement = rx_intern(cx, rx_buffer_text(&text));
    return rx_sinfo_intern(cx, &draft);
}

/* The axis of `result` that an axis of an operand becomes, or -1 if it is consumed. */
typedef int32_t (*axis_map)(rx_infer *in, const rx_sinfo *result, int operand, int32_t axis);

static int32_t follow_aligned(rx_infer *in, const rx_sinfo *result, int operand, int32_t axis,
                              int32_t target) {
    const rx_dim *extent = rx_arg(in, operand)->dims[axis];
    return rx_dims_equal(in->cx, extent, result->dims[target]) ? target : -1;
}

static int32_t follow_broadcast(rx_infer *in, const rx_sinfo *result, int operand, int32_t axis) {
    return follow_aligned(in, result, operand, axis,
                          axis + result->rank - rx_arg(in, operand)->rank);
}

static int32_t follow_matmul(rx_infer *in, const rx_sinfo *result, int operand, int32_t axis) {
    bool has_rows = rx_arg(in, 0)->rank > 1, has_columns = rx_arg(in, 1)->rank > 1;
    int32_t batch = result->rank - has_rows - has_columns, own = rx_arg(in, operand)->rank - 2;
    if (axis < own) return follow_aligned(in, result, operand, axis, axis + batch - own);
    if (own < 0 || axis != own + operand) return -1;
    return operand ? result->rank - 1 : batch;
}

/* The index of `axis` among `axes`, which is one axis, a list of them, or None. */
static int32_t listed_at(rx_infer *in, const rx_attr *axes, int32_t axis) {
    bool is_list = rx_attr_is_sequence(axes);
    for (uint32_t i = 0; axes->kind != RX_A_NONE && i < (is_list ? axes->count : 1); i++) {
        int64_t listed = is_list ? axes->items[i].integer : axes->integer;
        if (listed == axis || listed == axis - rx_arg(in, 0)->rank) return (int32_t)i;
    }
    return -1;
}

static int32_t follow_reduction(rx_infer *in, const rx_sinfo *result, int operand, int32_t axis) {
    const rx_attr *axes = rx_attr_of(in, "axis");
    if (listed_at(in, axes, axis) >= 0 || !result->rank) return -1;
    if (result->rank == rx_arg(in, operand)->rank) return axis;
    int32_t target = 0;
    for (int32_t i = 0; i < axis; i++) target += listed_at(in, axes, i) < 0;
    return target;
}

static int32_t follow_permutation(rx_infer *in, const rx_sinfo *result, int operand, int32_t axis) {
    (void)operand;
    return rx_is_set(in, "axes") ? listed_at(in, rx_attr_of(in, "axes"), axis)
                                 : result->rank - 1 - axis;
}

/* From the back, two axes correspond where as many elements lie behind each. */
static int32_t follow_reshape(rx_infer *in, const rx_sinfo *result, int operand, int32_t axis) {
    const rx_sinfo *data = rx_arg(in, operand);
    const rx_dim *old_size = rx_lit(in, 1), *new_size = old_size;
    for (int32_t i = data->rank, j = result->rank; i > 0 && j > 0;) {
        bool new_is_larger = rx_proves(in, new_size, RX_DIM_GT, old_size);
        bool old_is_larger = !new_is_larger && rx_proves(in, new_size, RX_DIM_LT, old_size);
        if (!new_is_larger && !old_is_larger && i == axis) return j;
        if (!old_is_larger) old_size = rx_mul(in, old_size, data->dims[--i]);
        if (!new_is_larger) new_size = rx_mul(in, new_size, result->dims[--j]);
    }
    return -1;
}

static const struct {
    int operand_count;
    axis_map follow; /* NULL if the placement stays as it is */
} rules[] = {
    [RX_SHARDING_KEPT] = {1, NULL},
    [RX_SHARDING_BROADCAST] = {2, follow_broadcast},
    [RX_SHARDING_MATMUL] = {2, follow_matmul},
    [RX_SHARDING_REDUCED] = {1, follow_reduction},
    [RX_SHARDING_PERMUTED] = {1, follow_permutation},
    [RX_SHARDING_RESHAPED] = {1, follow_reshape},
};

static bool same_mesh(const rx_mesh *a, const rx_mesh *b) { return a == b || a->label == b->label; }

static bool check_operands(rx_infer *in, int count) {
    for (int operand = 0; operand < count; operand++) {
        const rx_sinfo *sinfo = rx_arg(in, operand);
        if (sinfo->kind != RX_S_DTENSOR) {
            rx_reject(in, operand, RX_E_DISTRIBUTED,
                      "%s is %s, but another operand is a DTensor, and one call cannot mix them",
                      rx_label(in, operand), rx_sinfo_kind_text(sinfo));
            return false;
        }
        if (!same_mesh(rx_arg(in, 0)->mesh, sinfo->mesh)) {
            rx_reject(in, operand, RX_E_DISTRIBUTED, "%s is on %s but %s is on %s", rx_label(in, 0),
                      rx_arg(in, 0)->mesh->label->text, rx_label(in, operand),
                      sinfo->mesh->label->text);
            rx_help(in, "move one of them with `R.dist.redistribute`");
            return false;
        }
    }
    return true;
}

static const rx_sinfo *propagate(rx_infer *in, const rx_sinfo *result, int count, axis_map follow) {
    const rx_mesh *mesh = rx_arg(in, 0)->mesh;
    /* For each axis of the result, 1 more than the mesh axis that shards it. */
    uint32_t *sharded_by = RX_NEW_ARRAY(&in->cx->scratch, uint32_t, (size_t)result->rank);
    for (int operand = 0; operand < count; operand++) {
        const rx_sinfo *tensor = rx_arg(in, operand);
        bool *is_followed = RX_NEW_ARRAY(&in->cx->scratch, bool, (size_t)tensor->rank);
        uint32_t entries;
        const int32_t *shards = rx_shards_of(in->cx, tensor->placement, &entries);
        /* Of several mesh axes that shard one axis, TVM keeps the last. */
        for (uint32_t by = entries < mesh->rank ? entries : mesh->rank; by > 0; by--) {
            int32_t axis = shards[by - 1];
            if (axis == RX_REPLICATED || axis >= tensor->rank || is_followed[axis]) continue;
            is_followed[axis] = true;
            int32_t target = follow(in, result, operand, axis);
            if (target < 0) continue;
            if (sharded_by[target] && sharded_by[target] != by) {
                return rx_reject(in, operand, RX_E_DISTRIBUTED,
                                 "%s shards axis %d of the result over mesh axis %u, but %s over "
                                 "mesh axis %u",
                                 rx_label(in, 0), target, sharded_by[target] - 1,
                                 rx_label(in, operand), by - 1);
            }
            sharded_by[target] = by;
        }
    }
    int32_t *shards = RX_NEW_ARRAY(&in->cx->scratch, int32_t, mesh->rank);
    for (uint32_t i = 0; i < mesh->rank; i++) shards[i] = RX_REPLICATED;
    for (int32_t axis = 0; axis < result->rank; axis++) {
        if (sharded_by[axis]) shards[sharded_by[axis] - 1] = axis;
    }
    return rx_distribute(in->cx, result, mesh, shards);
}

const rx_sinfo *rx_infer_distributed(rx_infer *in) {
    rx_sharding rule = in->op->sharding;
    if (rule == RX_SHARDING_REFUSED) {
        rx_reject(in, RX_CALLEE, RX_E_DISTRIBUTED, "%s has no rule for a DTensor",
                  rx_callee_text(in));
        rx_help(in, "call a kernel with `R.dist.call_tir`, which states the result's placement");
        return NULL;
    }
    int count = rules[rule].operand_count;
    if (!check_operands(in, count)) return NULL;
    const rx_sinfo *first = rx_arg(in, 0), *result = in->op->rule(in);
    if (in->diag || in->failed) return NULL;
    if (!rules[rule].follow) {
        rx_sinfo draft = *first;
        draft.dtype = result->dtype;
        return rx_sinfo_intern(in->cx, &draft);
    }
    if (!first->dims || !rx_arg(in, count - 1)->dims || !result->dims) {
        return rx_reject(in, RX_CALLEE, RX_E_SHAPE_NEEDED,
                         "%s can place its result on the mesh only if every extent is known",
                         rx_callee_text(in));
    }
    return propagate(in, result, count, rules[rule].follow);
}
