/* Tensors whose lifetimes do not overlap are placed in one storage. The whole function is planned
 * first, since a storage grows when a larger tensor takes it. */
#include "ir/visit.h"
#include "ops/ops.h"
#include "passes/memory/explicit.h"
#include "passes/memory/pool.h"
#include "passes/memory/upper_bounds.h"
#include "passes/progress.h"
#include "passes/table.h"

static const char PLANS_OUTPUTS[] = "relax.memory_plan_dynamic_func_output";

typedef struct {
    rx_pass_run *run;
    rx_lifetimes lifetimes;
    const rx_assumptions *bounds;
    rx_map sizes; /* a StructInfo to its most bytes under `bounds` */
    bool plans_outputs;
    rx_storage_pool pool;
    rx_map storages;                   /* by allocation */
    RX_VEC(rx_planned_storage *) made; /* in the bodies that are open */
    RX_VEC(uint32_t) marks;
    RX_VEC(const rx_function *) functions;
} planner;

static void explain_escape(planner *p, const rx_lifetime *tensor) {
    static const char *const wordings[] = {
        [RX_RETURNED] = "not planned: it is returned, so it outlives the call",
        [RX_DECIDES_BRANCH] = "not planned: it is the condition of the `if` on {place}",
        [RX_USED_ELSEWHERE] = "not planned: it is used in another block, on {place}",
        [RX_HANDED_ON] = "not planned: it is passed to {value} on {place}, which may keep it"};
    const rx_binding *user = tensor->last_use;
    RX_DECLINED(p->run, tensor->allocation->var, wordings[tensor->escape],
                .value = user ? user->value : NULL, .place = user ? user->statement : (rx_span){0});
}

static rx_planned_storage *new_storage(planner *p, rx_storage_kind kind, const rx_dim *bytes) {
    rx_planned_storage *storage = RX_NEW(p->run->work, rx_planned_storage);
    *storage = (rx_planned_storage){kind, .bytes = bytes};
    RX_PUSH(p->run->work, p->made, storage);
    return storage;
}

static rx_planned_storage *find_storage(planner *p, const rx_lifetime *tensor, rx_storage_kind kind,
                                        const rx_dim *bytes) {
    const rx_var *var = tensor->allocation->var;
    bool had_others = false;
    rx_planned_storage *storage =
        tensor->last_use ? rx_pool_take(&p->pool, kind, bytes, &had_others) : NULL;
    if (!storage) {
        RX_APPLIED(p->run, var, "gets a new storage: {text}",
                   .text = !tensor->last_use ? "nothing uses it"
                           : had_others
                               ? "no free one is near its size, or equal where one is symbolic"
                               : "none of its dtype is free here");
        return new_storage(p, kind, bytes);
    }
    bool grows = rx_dim_is_int(bytes) && bytes->integer > storage->bytes->integer;
    if (grows) storage->bytes = bytes;
    RX_APPLIED(p->run, var, "reuses the storage of {var}, last read on {place}{text}",
               .var = storage->tenant->holder, .place = storage->tenant->last_use->statement,
               .text = grows ? ", which grows to fit" : "");
    return storage;
}

static const rx_dim *most_bytes(planner *p, const rx_sinfo *tensor) {
    const rx_dim *bytes = rx_map_get(&p->sizes, tensor);
    if (!bytes) {
        bytes = rx_most_bytes(p->run->cx, p->run->work, p->bounds, tensor);
        rx_map_put(p->run->work, &p->sizes, tensor, bytes);
    }
    return bytes;
}

static void plan_allocation(planner *p, const rx_lifetime *tensor) {
    const rx_binding *binding = tensor->allocation;
    const rx_expr *value = binding->value;
    bool is_planned_alone = p->plans_outputs && value->sinfo->has_symbols;
    if (tensor->escape && !is_planned_alone) {
        explain_escape(p, tensor);
        return;
    }
    const rx_dim *bytes = most_bytes(p, value->sinfo);
    if (bytes->kind == RX_DIM_FAULT) {
        RX_DECLINED(p->run, binding->var, "not planned: its size in bytes overflows");
        return;
    }
    rx_storage_kind kind = {value->sinfo->dtype,
                            value->call.operands[RX_ALLOC_DEVICE]->sinfo->value,
                            value->call.operands[RX_ALLOC_SCOPE]->string, RX_LAST(p->functions)};
    if (tensor->escape)
        RX_APPLIED(p->run, binding->var, "gets a storage of the largest size that it can have");
    rx_planned_storage *storage =
        tensor->escape ? new_storage(p, kind, bytes) : find_storage(p, tensor, kind, bytes);
    storage->tenant = tensor;
    rx_map_put(p->run->work, &p->storages, binding, storage);
}

static void plan_binding(void *state, const rx_binding *binding) {
    planner *p = state;
    if (binding->value->kind != RX_X_CALL) return;
    const rx_lifetime *begun = rx_map_get(&p->lifetimes.begun, binding);
    if (begun) plan_allocation(p, begun);
    const rx_lifetime_list *ended = rx_map_get(&p->lifetimes.ended, binding);
    for (uint32_t i = 0; ended && i < ended->count; i++) {
        rx_planned_storage *storage = rx_map_get(&p->storages, ended->items[i]->allocation);
        if (storage) rx_pool_release(&p->pool, storage);
    }
}

static void open_body(void *state, const rx_body *body) {
    planner *p = state;
    (void)body;
    RX_PUSH(p->run->work, p->marks, p->made.count);
}

/* The variable of a storage ends with the branch that it is made in. */
static void close_body(void *state, const rx_body *body) {
    planner *p = state;
    (void)body;
    for (uint32_t mark = p->marks.items[--p->marks.count]; p->made.count > mark;)
        rx_pool_withdraw(p->made.items[--p->made.count]);
}

static void open_function(void *state, const rx_function *function) {
    planner *p = state;
    RX_PUSH(p->run->work, p->functions, function);
}

static void close_function(void *state, const rx_function *function) {
    (void)function;
    ((planner *)state)->functions.count--;
}

static void plan_function(rx_ir_rewriter *rw, const rx_function *input) {
    planner *p = rw->state;
    if (input->is_local) return;
    const rx_attr *outputs = rx_dict_get(&input->attrs, PLANS_OUTPUTS);
    p->plans_outputs =
        outputs && (outputs->kind == RX_A_BOOL || outputs->kind == RX_A_INT) && outputs->integer;
    p->lifetimes = rx_find_lifetimes(rw->work, input);
    p->bounds = rx_stated_bounds(rw->cx, rw->work, input);
    p->sizes = (rx_map){0};
    rx_visit_function(&(rx_visitor){p, open_function, close_function, open_body, close_body,
                                    .binding = plan_binding},
                      input);
}

static void place_tensor(rx_ir_rewriter *rw, const rx_binding *binding) {
    rx_planned_storage *storage = rx_map_get(&((planner *)rw->state)->storages, rw->input);
    if (!storage) return;
    if (!storage->built)
        storage->built = rx_build_storage(rw, binding->value, storage->bytes, storage->kind.dtype);
    rx_place_in_storage(rw, binding,
                        rx_expr_var(rw->cx, binding->value->span, storage->built->var));
}

static void drop_request(rx_ir_rewriter *rw, rx_function *output) {
    if (((planner *)rw->state)->plans_outputs && !output->is_local)
        output->attrs = rx_dict_without(rw->cx, &output->attrs, PLANS_OUTPUTS);
}

static const rx_module *plan(rx_pass_run *run) {
    static const rx_rewrite_hooks hooks = {.enter_function = plan_function,
                                           .leave_function = drop_request,
                                           .visit_binding = place_tensor};
    planner p = {run, .pool = {.cx = run->cx, .arena = run->work}};
    return rx_rewrite_module(run->cx, run->work, run->module, &hooks, &p);
}

const rx_pass rx_static_plan_block_memory = {
    .name = "StaticPlanBlockMemory",
    .summary = "Lets tensors share a storage when one is done with before the next is made.",
    .needs = {{"LegalizeOps", "it plans what kernels write, and operators have none yet",
               rx_needs_legalizing},
              {"CallTIRRewrite", "it plans explicit allocations", rx_has_implicit_outputs}},
    .example = "@R.function\n"
               "def main(x: R.Tensor((4,), \"float32\")):\n"
               "    a = R.exp(x)\n"
               "    b = R.exp(a)\n"
               "    c = R.exp(b)\n"
               "    d = R.exp(c)\n"
               "    return d\n",
    .example_passes = "LegalizeOps, RemovePurityChecking, CallTIRRewrite, StaticPlanBlockMemory",
    .run = plan,
};
