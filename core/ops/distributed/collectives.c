/* Communication between workers, and changes of placement. */
#include "ops/distributed/placement.h"

enum { DATA };

static const rx_sinfo *infer_allreduce(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA);
    return data->kind == RX_S_DTENSOR ? rx_distribute(in->cx, data, data->mesh, NULL) : data;
}

static const rx_dim **known_dims(rx_infer *in) {
    return rx_known_dims(rx_arg(in, DATA)) ? rx_copy_dims(in, rx_arg(in, DATA)) : NULL;
}

static const rx_sinfo *infer_allgather(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA);
    const rx_dim **dims = known_dims(in);
    if (dims && !rx_require_min_rank(in, DATA, 1)) return NULL;
    rx_require_at_least(in, RX_BEYOND_TVM, "num_workers", 1);
    if (dims) dims[0] = rx_mul(in, dims[0], rx_lit(in, rx_int(in, "num_workers")));
    return rx_result(in, data->dtype, data->rank, dims);
}

static const rx_sinfo *shard_replica(rx_infer *in, int32_t axis) {
    const rx_sinfo *data = rx_arg(in, DATA);
    if (rx_name_is(data->placement, "R")) return rx_distribute(in->cx, data, data->mesh, &axis);
    return rx_reject(in, DATA, RX_E_DISTRIBUTED,
                     "%s must be replicated over a mesh of one axis, but its placement is \"%s\"",
                     rx_label(in, DATA), data->placement->text);
}

static const rx_sinfo *infer_scatter(rx_infer *in) {
    const rx_sinfo *data = rx_arg(in, DATA);
    const rx_dim **dims = known_dims(in);
    if (!rx_require_known(in, DATA, dims, "shape"))
        return rx_result(in, data->dtype, data->rank, NULL);
    if (rx_int(in, "axis") < 0) {
        return rx_reject(in, rx_param_of(in, "axis"), RX_E_AXIS,
                         "%s counts axes from 0, so `axis` cannot be %" PRId64, rx_callee_text(in),
                         rx_int(in, "axis"));
    }
    int32_t axis = rx_axis(in, "axis", data->rank);
    rx_require_at_least(in, rx_tvm_rule_if(rx_int(in, "num_workers") >= 0), "num_workers", 1);
    if (in->failed) return NULL;
    const rx_dim *workers = rx_lit(in, rx_int(in, "num_workers"));
    rx_require_multiple(in, RX_TVM_RULE, DATA, dims[axis],
                        rx_format(&in->cx->scratch, "elements along axis %d", axis), workers,
                        "`num_workers`");
    if (data->kind == RX_S_DTENSOR) return shard_replica(in, axis);
    dims[axis] = rx_dim_binary(in->cx, RX_DIM_DIV, dims[axis], workers);
    return rx_result(in, data->dtype, data->rank, dims);
}

/* Gives the input as it would be placed. */
static const rx_sinfo *place(rx_infer *in, rx_basis basis) {
    rx_context *cx = in->cx;
    const rx_sinfo *data = rx_arg(in, DATA);
    const rx_mesh *mesh = rx_attr_of(in, "device_mesh")->mesh;
    const rx_name *placement = rx_attr_of(in, "placement")->string;
    uint32_t count;
    const int32_t *shards = rx_shards_of(cx, placement, &count);
    if (count != mesh->rank) {
        return rx_fault(in, basis, rx_param_of(in, "placement"), RX_E_DISTRIBUTED,
                        "the placement has %s, but %s has %s",
                        rx_counted(in, count, "entry", "entries"), mesh->label->text,
                        rx_counted(in, mesh->rank, "axis", "axes"));
    }
    for (uint32_t i = 0; i < count; i++) {
        if (shards[i] < data->rank || data->rank == RX_UNKNOWN_RANK) continue;
        return rx_fault(in, basis, rx_param_of(in, "placement"), RX_E_DISTRIBUTED,
                        "the placement shards axis %d, but %s has %s", shards[i],
                        rx_label(in, DATA), rx_counted(in, data->rank, "axis", "axes"));
    }
    return rx_distribute(cx, data, mesh, shards);
}

static const rx_sinfo *infer_annotation(rx_infer *in) {
    place(in, RX_BEYOND_TVM);
    return rx_arg(in, DATA);
}

static const rx_sinfo *infer_redistribute(rx_infer *in) {
    if (rx_arg(in, DATA)->kind == RX_S_DTENSOR) return place(in, RX_TVM_RULE);
    rx_reject(in, DATA, RX_E_DISTRIBUTED, "%s needs a DTensor, but %s is a Tensor",
              rx_callee_text(in), rx_label(in, DATA));
    rx_help(in, "`R.dist.annotate_sharding` asks for a placement of an ordinary Tensor");
    return NULL;
}

#define IN_GROUP RX_OPTIONAL(BOOL, "in_group", "True")
#define NUM_WORKERS RX_PARAM(INT, "num_workers")

static const rx_param allreduce[] = {
    RX_UNNAMED("x"),
    RX_CHOICE("op_type", "sum", RX_REFUSED_AT_ONCE, "sum", "prod", "min", "max", "avg"), IN_GROUP};
static const rx_param allgather[] = {RX_UNNAMED("x"), NUM_WORKERS, IN_GROUP};
static const rx_param broadcast[] = {RX_UNNAMED("x")};
static const rx_param scatter[] = {RX_UNNAMED("x"), NUM_WORKERS, RX_OPTIONAL(INT, "axis", "0")};
static const rx_param to_shard[] = {RX_TENSOR("input"), NUM_WORKERS, RX_PARAM(INT, "axis")};
static const rx_param placed[] = {RX_TENSOR("value"), RX_PARAM(MESH, "device_mesh"),
                                  RX_PARAM(PLACEMENT, "placement")};
static const rx_param constant[] = {RX_PARAM(CUSTOM, "value", .words = "number or list"),
                                    RX_PARAM(CUSTOM, "struct_info", .words = "R.DTensor")};

static const rx_op ops[] = {
    RX_OP("ccl.allreduce", "Reduces a tensor over all workers, and gives each the result.",
          allreduce, infer_allreduce, .sharding = RX_SHARDING_BY_RULE),
    RX_OP("ccl.allgather", "Joins the workers' tensors along the first axis.", allgather,
          infer_allgather, .python = &rx_allgather_form),
    RX_OP("ccl.broadcast_from_worker0", "Gives every worker the first worker's tensor.", broadcast,
          rx_infer_same),
    RX_OP("ccl.scatter_from_worker0",
          "Gives every worker an equal part of the first worker's tensor.", scatter, infer_scatter),
    RX_OP("dist.annotate_sharding", "Asks for a tensor to be placed on a mesh in a certain way.",
          placed, infer_annotation, .sharding = RX_SHARDING_BY_RULE),
    RX_OP("dist.redistribute", "Moves a DTensor to another mesh or placement.", placed,
          infer_redistribute, .sharding = RX_SHARDING_BY_RULE),
    RX_OP("dist.redistribute_replica_to_shard",
          "Keeps each worker's own part of a replicated tensor.", to_shard, infer_scatter,
          .sharding = RX_SHARDING_BY_RULE),
    RX_OP("dist.const", "A constant that is placed on a mesh.", constant, NULL,
          .python = &rx_dist_const_form),
};
RX_DEFINE_FAMILY(distributed, "Distributed tensors and collectives", ops);
