#include "passes/lower/op_pattern.h"

#include "kernel/analysis/regions.h"
#include "kernel/analysis/same.h"
#include "kernel/build.h"
#include "kernel/visit.h"

#define BECAUSE(clause) "`op_pattern` {number}, {text}: " clause
#define BLOCK(does) BECAUSE("the block {name} " does)

typedef struct {
    rx_kvisitor visitor;
    rx_context *cx;
    rx_map params; /* buffers */
    rx_pattern_verdict verdict;
    /* Since the last block began. */
    const rx_kexpr *target;
    RX_VEC(const rx_kexpr *) loads;
} analysis;

/* As in TVM, only variables are compared: two indices `0`, or two `i + 1`, count as different. */
static bool is_same_index(const rx_kexpr *a, const rx_kexpr *b) {
    return a->kind == RX_K_VAR && b->kind == RX_K_VAR && a->var == b->var;
}

static bool has_same_indices(const rx_kexpr *a, const rx_kexpr *b) {
    if (a->operands.count != b->operands.count) return false;
    for (uint32_t i = 0; i < a->operands.count; i++) {
        if (!is_same_index(rx_k_operand(a, i), rx_k_operand(b, i))) return false;
    }
    return true;
}

/* out[i, j, k] = in[i, 0, k] */
static bool is_broadcast(const rx_kexpr *target, const rx_kexpr *load) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < load->operands.count; i++) {
        const rx_kexpr *index = rx_k_operand(load, i);
        if (rx_k_is_int(index, 0) && rx_k_is_int(load->buffer->shape.items[i], 1)) continue;
        while (next < target->operands.count && !is_same_index(rx_k_operand(target, next), index))
            next++;
        if (next == target->operands.count) return false;
    }
    return true;
}

static bool has_plain_indices(const rx_kexpr *target) {
    for (uint32_t i = 0; i < target->operands.count; i++) {
        if (rx_k_operand(target, i)->kind != RX_K_VAR) return false;
    }
    return true;
}

static bool is_index_of(const rx_kexpr *target, const rx_kexpr *var) {
    for (uint32_t i = 0; i < target->operands.count; i++) {
        if (is_same_index(rx_k_operand(target, i), var)) return true;
    }
    return false;
}

/* Whether the operands of `expr` are made of literals and the indices of `target` alone. */
static bool follows_from(const rx_kexpr *target, const rx_kexpr *expr) {
    for (uint32_t i = 0; i < expr->operands.count; i++) {
        const rx_kexpr *part = rx_k_operand(expr, i);
        if (part->kind == RX_K_LOAD || (part->kind == RX_K_VAR && !is_index_of(target, part)) ||
            !follows_from(target, part))
            return false;
    }
    return true;
}

static rx_op_pattern pattern_of_load(const rx_kexpr *target, const rx_kexpr *load) {
    if (has_same_indices(target, load)) return RX_PATTERN_ELEMENTWISE;
    if (is_broadcast(target, load)) return RX_PATTERN_BROADCAST;
    return has_plain_indices(target) && follows_from(target, load) ? RX_PATTERN_INJECTIVE
                                                                   : RX_PATTERN_OPAQUE;
}

static rx_op_pattern pattern_of_loads(const analysis *a) {
    rx_op_pattern worst = RX_PATTERN_ELEMENTWISE;
    bool has_elementwise = false;
    for (uint32_t i = 0; i < a->loads.count && worst != RX_PATTERN_OPAQUE; i++) {
        rx_op_pattern pattern = pattern_of_load(a->target, a->loads.items[i]);
        has_elementwise |= pattern == RX_PATTERN_ELEMENTWISE;
        if (pattern > worst) worst = pattern;
    }
    return worst == RX_PATTERN_BROADCAST && has_elementwise ? RX_PATTERN_ELEMENTWISE : worst;
}

static const rx_kexpr *without_casts(const rx_kexpr *expr) {
    while (expr->kind == RX_K_CAST) expr = rx_k_operand(expr, 0);
    return expr;
}

static bool is_binary(const rx_kexpr *expr, rx_dim_kind op) {
    return expr->kind == RX_K_BINARY && expr->op == op;
}

/* Whether it is a load whose elements each serve several of the target's. */
static bool is_reused(const rx_kexpr *target, const rx_kexpr *load) {
    if (load->kind != RX_K_LOAD || !has_plain_indices(target)) return false;
    for (uint32_t i = 0; i < target->operands.count; i++) {
        if (!rx_k_mentions(load, rx_k_operand(target, i)->var)) return true;
    }
    return false;
}

/* out[i, j] = out[i, j] + a[i, k] * b[k, j] */
static bool is_sum_of_products(rx_kbody body) {
    if (body.count != 1 || body.items[0]->kind != RX_KS_STORE) return false;
    const rx_kexpr *target = body.items[0]->store.target;
    const rx_kexpr *sum = without_casts(body.items[0]->store.value);
    if (!is_binary(sum, RX_DIM_ADD)) return false;
    const rx_kexpr *total = without_casts(rx_k_operand(sum, 0));
    const rx_kexpr *product = without_casts(rx_k_operand(sum, 1));
    return total->kind == RX_K_LOAD && total->buffer == target->buffer &&
           has_same_indices(total, target) && is_binary(product, RX_DIM_MUL) &&
           is_reused(target, without_casts(rx_k_operand(product, 0))) &&
           is_reused(target, without_casts(rx_k_operand(product, 1)));
}

/* Whether some index is computed from an axis of reduction, as in a[i * 2 + k]. */
static bool slides_window(const analysis *a, const rx_kblock *block) {
    for (uint32_t i = 0; i < a->loads.count; i++) {
        rx_kexprs indices = a->loads.items[i]->operands;
        for (uint32_t j = 0; j < indices.count; j++) {
            for (uint32_t k = 0; indices.items[j]->kind != RX_K_VAR && k < block->axis_count; k++) {
                const rx_kaxis *axis = &block->axes[k];
                if (axis->kind == RX_AXIS_REDUCE && rx_k_mentions(indices.items[j], axis->var))
                    return true;
            }
        }
    }
    return false;
}

static bool reduces(const rx_kblock *block) {
    for (uint32_t i = 0; i < block->axis_count; i++) {
        if (block->axes[i].kind == RX_AXIS_REDUCE) return true;
    }
    return false;
}

static bool writes_result(analysis *a, const rx_kstmt *block) {
    const rx_kregions *writes = rx_k_writes(a->cx, block);
    for (uint32_t i = 0; writes && i < writes->count; i++) {
        if (rx_map_get(&a->params, writes->items[i].buffer)) return true;
    }
    return false;
}

static void raise_to(analysis *a, rx_op_pattern pattern, const rx_kblock *block,
                     const char *wording) {
    if (pattern > a->verdict.pattern)
        a->verdict = (rx_pattern_verdict){pattern, wording, block->name};
}

static void judge_block(analysis *a, const rx_kstmt *statement) {
    const rx_kblock *block = statement->block;
    if (!a->target) {
        raise_to(a, RX_PATTERN_OPAQUE, block, BLOCK("stores no element itself"));
        return;
    }
    rx_op_pattern pattern = pattern_of_loads(a);
    if (pattern != RX_PATTERN_OPAQUE) {
        if (a->verdict.pattern == RX_PATTERN_REDUCTION && writes_result(a, statement))
            raise_to(a, RX_PATTERN_COMPLEX, block, BLOCK("works on the result of a reduction"));
        raise_to(a, pattern, block,
                 pattern == RX_PATTERN_BROADCAST
                     ? BLOCK("reads at some of the indices that it writes at, in their order")
                     : BLOCK("reads at indices that it computes from those that it writes at"));
    } else if (!reduces(block)) {
        raise_to(a, RX_PATTERN_OPAQUE, block,
                 has_plain_indices(a->target)
                     ? BLOCK("reads at an index that depends on data, a size or a loop of its own")
                     : BLOCK("writes at indices that are not plain variables"));
    } else if (is_sum_of_products(statement->body)) {
        raise_to(a, RX_PATTERN_COMPLEX, block, BLOCK("sums products, as a matrix product does"));
    } else if (slides_window(a, block)) {
        raise_to(a, RX_PATTERN_COMPLEX, block, BLOCK("reduces over a window, as pooling does"));
    } else {
        raise_to(a, RX_PATTERN_REDUCTION, block, BLOCK("combines the elements along an axis"));
    }
}

static bool visit_statement(rx_kvisitor *visitor, const rx_kstmt *statement) {
    analysis *a = (analysis *)visitor;
    if (statement->kind == RX_KS_STORE) {
        const rx_kexpr *target = statement->store.target;
        if (!a->target || has_same_indices(a->target, target)) {
            a->target = target;
            return true;
        }
        a->verdict = (rx_pattern_verdict){RX_PATTERN_OPAQUE,
                                          BECAUSE("it stores at more than one place"), NULL};
        return false;
    }
    if (statement->kind != RX_KS_BLOCK) return true;
    bool is_root = rx_name_is(statement->block->name, "root");
    if (!is_root) {
        a->target = NULL;
        a->loads.count = 0;
    }
    rx_k_visit_body(visitor, statement->body);
    if (!is_root) judge_block(a, statement);
    return false;
}

static bool visit_expr(rx_kvisitor *visitor, const rx_kexpr *expr) {
    analysis *a = (analysis *)visitor;
    if (expr->kind == RX_K_LOAD) RX_PUSH(&a->cx->scratch, a->loads, expr);
    return !expr->dim; /* plain arithmetic holds no load */
}

rx_pattern_verdict rx_find_op_pattern(rx_context *cx, const rx_kernel *kernel) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    analysis a = {{.statement = visit_statement, .expr = visit_expr},
                  cx,
                  .verdict = {RX_PATTERN_ELEMENTWISE,
                              BECAUSE("each element needs only the matching ones of the inputs"),
                              NULL}};
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const rx_kbuffer *buffer = kernel->params[i].buffer;
        if (buffer) rx_map_put(&cx->scratch, &a.params, buffer, buffer);
    }
    rx_k_visit_body(&a.visitor, kernel->body);
    rx_arena_restore(&cx->scratch, mark);
    return a.verdict;
}

int64_t rx_stated_op_pattern(const rx_kernel *kernel) {
    const rx_kexpr *value = rx_k_attr(kernel->attrs, "op_pattern");
    return value && value->kind == RX_K_INT ? value->integer : -1;
}

const char *rx_op_pattern_name(rx_op_pattern pattern) {
    static const char *const names[] = {"elementwise", "a broadcast", "injective", "a reduction",
                                        "a complex reduction"};
    return pattern < RX_COUNT(names) ? names[pattern] : "opaque";
}
