/* Copying the body of one kernel into the merged one. */
#include "arith/prove.h"
#include "kernel/analysis/same.h"
#include "kernel/copy.h"
#include "kernel/visit.h"
#include "passes/lower/fuse_tir/steps.h"
#include "support/ascii.h"

/* Gives a variable its value if it has none. `n * 2` against `m * 2` does so only if
 * `looks_inside`.
 */
static void bind(rx_kcopier *copier, const rx_kexpr *pattern, const rx_kexpr *value,
                 bool looks_inside) {
    if (pattern->kind == RX_K_VAR && !rx_map_get(&copier->vars, pattern->var))
        rx_k_replace_var(copier, pattern->var,
                         rx_k_cast(&(rx_kbuilder){.cx = copier->cx}, pattern->dtype, value));
    if (!looks_inside || pattern->kind != RX_K_BINARY || value->kind != RX_K_BINARY ||
        pattern->op != value->op)
        return;
    for (uint32_t i = 0; i < 2; i++)
        bind(copier, rx_k_operand(pattern, i), rx_k_operand(value, i), true);
}

/* The merged kernel's buffers are compact, and start where their memory does. */
static void bind_layout(rx_kcopier *copier, const rx_kbuffer *param, rx_kexprs shape) {
    rx_kbuilder kb = {.cx = copier->cx};
    if (param->elem_offset) bind(copier, param->elem_offset, rx_k_int(&kb, 0, RX_INT64), false);
    if (!param->strides.count) return;
    const rx_kexpr *stride = rx_k_int(&kb, 1, RX_INT64);
    for (uint32_t i = param->strides.count; i > 0; i--) {
        bind(copier, param->strides.items[i - 1], stride, false);
        stride = rx_k_binary(&kb, RX_DIM_MUL, shape.items[i - 1], stride);
    }
}

static bool is_proven_equal(rx_context *cx, const rx_kexpr *a, const rx_kexpr *b) {
    return rx_k_same(a, b) || (a->dim && b->dim && rx_dims_equal(cx, a->dim, b->dim));
}

static const char *bind_params(rx_kcopier *copier, const rx_kernel *kernel,
                               const rx_splice_argument *arguments) {
    rx_kbuilder kb = {.cx = copier->cx};
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const rx_kparam *param = &kernel->params[i];
        const rx_kbuffer *given = arguments[i].buffer;
        if (!param->buffer != !given ||
            (given && given->shape.count != param->buffer->shape.count) ||
            (!given && param->var->dtype == RX_HANDLE))
            return "has a parameter that is neither a buffer nor a number";
        if (!given) bind(copier, rx_k_var(&kb, param->var), arguments[i].scalar, false);
    }
    enum { ALONE, INSIDE, CHECK };
    for (int round = ALONE; round <= CHECK; round++) {
        for (uint32_t i = 0; i < kernel->param_count; i++) {
            const rx_kbuffer *given = arguments[i].buffer, *param = kernel->params[i].buffer;
            for (uint32_t j = 0; given && j < given->shape.count; j++) {
                const rx_kexpr *wanted = param->shape.items[j], *found = given->shape.items[j];
                if (round != CHECK)
                    bind(copier, wanted, found, round == INSIDE);
                else if (!is_proven_equal(copier->cx, rx_k_copy_size(copier, wanted), found))
                    return "needs sizes that only a run can check";
            }
            if (!given || round != CHECK) continue;
            bind_layout(copier, param, given->shape);
            rx_k_replace_buffer(copier, param, given);
        }
    }
    return NULL;
}

/* As TVM numbers them: `T_add` is followed by `T_add1`, and that by `T_add2`. */
static const rx_name *unused_block_name(rx_splice *splice, const rx_name *wish) {
    rx_context *cx = splice->cx;
    uint32_t stem = wish->length;
    while (stem && rx_is_digit(wish->text[stem - 1])) stem--;
    const rx_name *name = wish;
    while (rx_map_number(&splice->block_names, name)) {
        uintptr_t number = rx_map_place(&cx->scratch, &splice->block_names, wish)->number++;
        name =
            rx_numbered_name(cx, rx_intern_bytes(cx, wish->text, stem)->text, "", (int64_t)number);
    }
    rx_map_place(&cx->scratch, &splice->block_names, name)->number = 1;
    return name;
}

/* Two parameters may have become one buffer, whose regions are then inferred again. */
static void forget_if_repeated(rx_arena *scratch, rx_kregions *regions) {
    rx_map seen = {0};
    for (uint32_t i = 0; regions->count > 1 && i < regions->count; i++) {
        if (rx_map_place(scratch, &seen, regions->items[i].buffer)->number++)
            *regions = (rx_kregions){0};
    }
}

typedef struct {
    rx_kvisitor visitor;
    rx_splice *splice;
    bool returns;
} finisher;

static bool skip_expr(rx_kvisitor *visitor, const rx_kexpr *expr) {
    (void)visitor;
    (void)expr;
    return false;
}

/* The statement is a copy that nothing else has seen yet. */
static void finish_statement(rx_kvisitor *visitor, const rx_kstmt *statement) {
    finisher *f = (finisher *)visitor;
    f->returns |= statement->kind == RX_KS_RETURN;
    if (statement->kind != RX_KS_BLOCK) return;
    rx_kblock *block = (rx_kblock *)statement->block;
    block->name = unused_block_name(f->splice, block->name);
    forget_if_repeated(&f->splice->cx->scratch, &block->reads);
    forget_if_repeated(&f->splice->cx->scratch, &block->writes);
}

/* The root block, where it is written out; else NULL. */
static const rx_kstmt *written_root(const rx_kernel *kernel) {
    if (kernel->allocations.count || kernel->body.count != 1 ||
        kernel->body.items[0]->kind != RX_KS_BLOCK)
        return NULL;
    const rx_kblock *block = kernel->body.items[0]->block;
    return block->axis_count || block->match_count || block->where || block->init
               ? NULL
               : kernel->body.items[0];
}

const char *rx_splice_kernel(rx_splice *splice, const rx_kernel *kernel,
                             const rx_splice_argument *arguments) {
    rx_arena *scratch = &splice->cx->scratch;
    rx_kcopier copier = {.cx = splice->cx};
    const char *obstacle = bind_params(&copier, kernel, arguments);
    if (obstacle) return obstacle;
    const rx_kstmt *root = written_root(kernel);
    rx_kbuffers allocations = root ? root->block->allocations : kernel->allocations;
    for (uint32_t i = 0; i < allocations.count; i++) {
        const rx_kbuffer *copy = rx_k_copy_buffer(&copier, allocations.items[i]);
        RX_PUSH(scratch, splice->allocations, copy);
    }
    rx_kbody body = rx_k_copy_body(&copier, root ? root->body : kernel->body);
    finisher f = {{.leave = finish_statement, .expr = skip_expr}, .splice = splice};
    rx_k_visit_body(&f.visitor, body);
    for (uint32_t i = 0; i < body.count; i++) RX_PUSH(scratch, splice->statements, body.items[i]);
    for (uint32_t i = 0; i < kernel->unchecked_count; i++)
        RX_PUSH(scratch, splice->unchecked, kernel->unchecked[i]);
    return f.returns ? "returns, which would skip the kernels after it" : NULL;
}
