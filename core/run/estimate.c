#include "run/estimate.h"

#include "kernel/visit.h"

typedef struct {
    rx_kvisitor visitor;
    rx_context *cx;
    rx_map sizes; /* from the kernel's symbols to literals */
    double times, operations;
} counter;

static const rx_dim *size_of(void *state, const rx_dim *symbol) {
    return rx_map_get(&((counter *)state)->sizes, symbol->symbol);
}

static double trips_of(counter *it, const rx_kloop *loop) {
    const rx_dim *extent = loop->range.extent->dim;
    if (extent) extent = rx_dim_substitute(it->cx, extent, size_of, it);
    if (!extent || !rx_dim_is_int(extent)) return 1;
    return extent->integer > 0 ? (double)extent->integer : 0;
}

static bool count_statement(rx_kvisitor *visitor, const rx_kstmt *statement) {
    counter *it = (counter *)visitor;
    if (statement->kind == RX_KS_INIT) return false;
    if (statement->kind != RX_KS_LOOP) return true;
    double outer = it->times;
    it->times *= trips_of(it, statement->loop);
    rx_k_visit_body(visitor, statement->body);
    it->times = outer;
    return false;
}

static bool count_expr(rx_kvisitor *visitor, const rx_kexpr *expr) {
    counter *it = (counter *)visitor;
    if (expr->dim) return false; /* index arithmetic */
    if (expr->kind == RX_K_BINARY || expr->kind == RX_K_INTRINSIC) it->operations += it->times;
    return true;
}

static void bind_size(counter *it, const rx_symbol *symbol, int64_t value) {
    rx_map_put(&it->cx->scratch, &it->sizes, symbol, rx_dim_int(it->cx, value));
}

void rx_estimate_kernel(rx_run *run, const rx_kernel *kernel, rx_run_values arguments) {
    counter it = {{.statement = count_statement, .expr = count_expr}, &run->cx, .times = 1};
    for (uint32_t i = 0; i < kernel->param_count && i < arguments.count; i++) {
        const rx_kparam *param = &kernel->params[i];
        const rx_run_value *value = arguments.items[i];
        if (value->kind == RX_R_SCALAR && rx_dtype_is_integer(value->dtype))
            bind_size(&it, param->var, value->scalar.integer);
        for (uint32_t k = 0; param->buffer && k < param->buffer->shape.count && k < value->count;
             k++) {
            const rx_kexpr *extent = param->buffer->shape.items[k];
            if (extent->kind == RX_K_VAR) bind_size(&it, extent->var, value->dims[k]);
        }
    }
    rx_k_visit_kernel(&it.visitor, kernel);
    double total = (double)run->cost.operations + it.operations;
    run->cost.operations = total < 0x1p62 ? (uint64_t)total : (uint64_t)1 << 62;
}

double rx_estimated_seconds(rx_cost cost) {
    const double operations_per_second = 2.5e10, bytes_per_second = 1e10;
    return (double)cost.operations / operations_per_second +
           (double)cost.traffic / bytes_per_second;
}
