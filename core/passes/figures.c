#include "passes/figures.h"

#include "arith/prove.h"
#include "ir/call_graph.h"
#include "ir/visit.h"
#include "ops/ops.h"
#include "passes/members.h"

typedef struct {
    int64_t bytes, unsized, kernel_calls;
} cost;

typedef struct {
    rx_context *cx;
    rx_sizes sizes;
    rx_figures figures;
    rx_call_graph graph;
    cost *of_member;
} meter;

static int64_t capped(int64_t value) {
    return value > RX_LARGEST_FIGURE ? RX_LARGEST_FIGURE : value;
}

static cost sum(cost a, cost b) {
    return (cost){capped(a.bytes + b.bytes), capped(a.unsized + b.unsized),
                  capped(a.kernel_calls + b.kernel_calls)};
}

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

static const rx_dim *size_of(void *state, const rx_dim *symbol) {
    const meter *m = state;
    for (uint32_t i = 0; i < m->sizes.count; i++) {
        if (m->sizes.items[i].name == symbol->symbol->name)
            return rx_dim_typed_int(m->cx, m->sizes.items[i].value, symbol->dtype);
    }
    return NULL;
}

int64_t rx_bytes_at(rx_context *cx, const rx_sinfo *sinfo, rx_dtype dtype, rx_sizes sizes) {
    const rx_dim *const *dims = rx_known_dims(sinfo);
    if (!dims || dtype == RX_VOID) return -1;
    int64_t bytes = rx_dtype_bytes(dtype);
    for (int32_t i = 0; i < sinfo->rank; i++) {
        const rx_dim *extent = dims[i];
        if (extent->has_symbols)
            extent = rx_dim_substitute(cx, extent, size_of, &(meter){cx, .sizes = sizes});
        if (extent && !rx_dim_is_int(extent)) extent = rx_simplify(cx, extent);
        if (!extent || !rx_dim_is_int(extent) || extent->integer < 0) return -1;
        bytes = __builtin_mul_overflow(bytes, extent->integer, &bytes) ? RX_LARGEST_FIGURE
                                                                       : capped(bytes);
    }
    return bytes;
}

static cost one_block(const meter *m, const rx_sinfo *sinfo, rx_dtype dtype) {
    int64_t bytes = rx_bytes_at(m->cx, sinfo, dtype, m->sizes);
    return bytes < 0 ? (cost){.unsized = 1} : (cost){.bytes = bytes};
}

static cost of_result(const meter *m, const rx_sinfo *sinfo) {
    if (sinfo->kind == RX_S_TENSOR || sinfo->kind == RX_S_DTENSOR)
        return one_block(m, sinfo, sinfo->dtype);
    cost total = {0};
    for (uint32_t i = 0; sinfo->kind == RX_S_TUPLE && i < sinfo->count; i++)
        total = sum(total, of_result(m, sinfo->fields[i]));
    return total;
}

static cost of_call(const meter *m, const rx_expr *value) {
    const rx_call *call = &value->call;
    const rx_global *callee = rx_called_global(value);
    if (callee && callee->function)
        return m->of_member[rx_call_node_of(&m->graph, callee->name)->index];
    if (rx_call_has(call, RX_ALIASES | RX_WRITES_IN_PLACE)) return (cost){0};
    /* A storage is asked for in bytes. */
    if (rx_call_has(call, RX_ALLOCATES) && value->sinfo->kind == RX_S_OBJECT)
        return one_block(m, call->operands[0]->sinfo, RX_DTYPE(RX_KIND_UINT, 8, 1));
    return of_result(m, value->sinfo);
}

static bool calls_kernel(const rx_expr *value) {
    const rx_expr *first = rx_operand_at(value, 0);
    return rx_call_has(&value->call, RX_CALLS_KERNEL) ||
           (first && first->kind == RX_X_GLOBAL && first->global->kind == RX_G_KERNEL);
}

static cost of_body(const meter *m, const rx_body *body) {
    cost total = {0};
    RX_EACH_BINDING(binding, body) {
        const rx_expr *value = binding->value;
        if (value->kind == RX_X_CALL) {
            total = sum(total, of_call(m, value));
            total = sum(total, (cost){.kernel_calls = calls_kernel(value)});
        }
        if (value->kind != RX_X_IF) continue;
        cost a = of_body(m, value->branch.then), b = of_body(m, value->branch.otherwise);
        total = sum(total, (cost){larger(a.bytes, b.bytes), larger(a.unsized, b.unsized),
                                  larger(a.kernel_calls, b.kernel_calls)});
    }
    return total;
}

static void count_binding(void *state, const rx_binding *binding) {
    rx_figures *figures = state;
    (void)binding;
    figures->bindings++;
}

static void measure_module(meter *m, rx_arena *work, const rx_module *module) {
    rx_figures *figures = &m->figures;
    rx_visit_module(&(rx_visitor){figures, .binding = count_binding}, module);
    m->graph = rx_call_graph_of(m->cx, work, module);
    m->of_member = RX_NEW_ARRAY(work, cost, m->graph.count);
    for (uint32_t i = 0; i < m->graph.count; i++) {
        const rx_call_node *node = m->graph.order[i];
        figures->kernels += node->global->kind == RX_G_KERNEL;
        if (!node->global->function) continue;
        figures->functions++;
        cost own = m->of_member[node->index] = of_body(m, &node->global->function->body);
        if (!rx_is_exposed(module, node->global)) continue;
        figures->bytes = capped(figures->bytes + own.bytes);
        figures->kernel_calls = capped(figures->kernel_calls + own.kernel_calls);
        figures->unsized = capped(figures->unsized + own.unsized);
    }
}

rx_figures rx_figures_of(rx_context *cx, rx_arena *work, const rx_program *program,
                         rx_sizes sizes) {
    meter m = {cx, .sizes = sizes};
    for (uint32_t i = 0; i < program->modules.count; i++)
        measure_module(&m, work, program->modules.items[i]);
    return m.figures;
}
