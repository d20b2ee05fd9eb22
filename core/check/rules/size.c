#include "check/rules/size.h"

#include "check/members/frame.h"
#include "kernel/build.h"
#include "kernel/visit.h"

enum {
    /* What a print may put around a part: its module, calls such as `R.prim_value`, the layout's
     * parentheses, and the calls that the Compact view nests. */
    PRINTED_LEVELS = 24,
};

/* Depths are those of the IR, so the print of a program is as deep as the program. */
static bool is_shallow(const rx_checker *ck, uint32_t depth) {
    const rx_frame *frame = ck->frame;
    uint32_t blocks = frame ? frame->depth + frame->returns.branch_depth : 0;
    return blocks + depth + PRINTED_LEVELS <= RX_MAX_NESTING;
}

static void report_depth(rx_checker *ck, rx_span span) {
    rx_report(ck->cx, RX_E_LIMIT, rx_first_line(ck, span),
              "with the blocks around it, the print of this could be nested more deeply than the "
              "limit of %d",
              RX_MAX_NESTING);
}

static bool reject_depth(rx_checker *ck, rx_span span) {
    if (ck->frame && ck->frame->recovery.is_too_deep) return false;
    if (ck->frame) ck->frame->recovery.is_too_deep = true;
    report_depth(ck, span);
    return false;
}

bool rx_check_size(rx_checker *ck, rx_span span, const rx_sinfo *sinfo) {
    bool is_too_large = sinfo->size > RX_MAX_STRUCT_INFO && sinfo->size > ck->program->length;
    if (!is_too_large && is_shallow(ck, sinfo->depth)) return true;
    /* It has grown again from one that was refused. */
    if (rx_sinfo_has_poison(sinfo)) return false;
    if (!is_too_large) return reject_depth(ck, span);
    rx_report(ck->cx, RX_E_LIMIT, rx_first_line(ck, span),
              "this StructInfo has more parts than the limit of %d", RX_MAX_STRUCT_INFO);
    return false;
}

static uint32_t deeper(uint32_t a, uint32_t b) { return a > b ? a : b; }

static uint32_t expr_depth(rx_context *cx, const rx_expr *expr);

static uint32_t attr_depth(rx_context *cx, const rx_attr *attr) {
    uint32_t depth = 0;
    switch (attr->kind) {
    case RX_A_LIST:
    case RX_A_TUPLE:
    case RX_A_DICT:
        for (uint32_t i = 0; i < attr->count; i++)
            depth = deeper(depth, attr_depth(cx, &attr->items[i]));
        return depth + 1;
    case RX_A_DIM: return rx_sinfo_prim(cx, attr->dim->dtype, attr->dim)->depth;
    case RX_A_SINFO: return attr->sinfo->depth;
    case RX_A_EXPR: return expr_depth(cx, attr->expr);
    default: return 0;
    }
}

static uint32_t expr_depth(rx_context *cx, const rx_expr *expr) {
    uint32_t depth = 0;
    switch (expr->kind) {
    case RX_X_CONSTANT: return expr->constant->index < 0 ? (uint32_t)expr->sinfo->rank : 0;
    case RX_X_SHAPE:
    case RX_X_PRIM: return expr->sinfo->depth;
    case RX_X_FIELD: return expr_depth(cx, expr->field.tuple);
    case RX_X_IF: return expr_depth(cx, expr->branch.condition);
    case RX_X_TUPLE:
        for (uint32_t i = 0; i < expr->tuple.count; i++)
            depth = deeper(depth, expr_depth(cx, expr->tuple.fields[i]));
        return depth + 1;
    case RX_X_CALL:
        for (uint32_t i = 0; i < expr->call.operand_count; i++)
            depth = deeper(depth, expr_depth(cx, expr->call.operands[i]));
        for (uint32_t i = 0; i < expr->call.attr_count; i++)
            depth = deeper(depth, attr_depth(cx, &expr->call.attrs[i].value));
        return depth;
    default: return 0;
    }
}

bool rx_check_value_size(rx_checker *ck, rx_span span, const rx_expr *value,
                         const rx_sinfo *sinfo) {
    return rx_check_size(ck, span, sinfo) &&
           (is_shallow(ck, expr_depth(ck->cx, value)) || reject_depth(ck, span));
}

bool rx_check_attrs_size(rx_checker *ck, const rx_attr *attrs) {
    return is_shallow(ck, attr_depth(ck->cx, attrs)) || reject_depth(ck, attrs->span);
}

/* ---- Kernels */

typedef struct {
    rx_kvisitor visitor;
    rx_checker *ck;
    uint32_t blocks;
    rx_span statement; /* the last one that was written */
    bool is_too_deep;
} kernel_walk;

/* The operators that are written in a row without brackets, as in `a + b - c`, share a number. */
static int chain_of(rx_context *cx, const rx_kexpr *expr) {
    static const uint8_t chains[RX_DIM_OR + 1] = {
        [RX_DIM_ADD] = 1,      [RX_DIM_SUB] = 1,      [RX_DIM_MUL] = 2, [RX_DIM_DIV] = 2,
        [RX_DIM_FLOORDIV] = 2, [RX_DIM_FLOORMOD] = 2, [RX_DIM_AND] = 3, [RX_DIM_OR] = 4};
    if (expr->kind != RX_K_BINARY || rx_k_folds(cx, expr)) return 0;
    return expr->op == RX_DIM_DIV && rx_dtype_is_integer(expr->dtype) ? 0 : chains[expr->op];
}

static uint32_t kexpr_depth(rx_context *cx, const rx_kexpr *expr) {
    uint32_t depth = 0;
    for (uint32_t i = 0; i < expr->operands.count; i++) {
        const rx_kexpr *operand = rx_k_operand(expr, i);
        int chain = i ? 0 : chain_of(cx, expr);
        depth =
            deeper(depth, kexpr_depth(cx, operand) + (!chain || chain != chain_of(cx, operand)));
    }
    return depth;
}

/* Attributes directly inside one another are printed in a row. */
static bool indents(const rx_kstmt *statement) {
    rx_kbody body = statement->body;
    return body.count &&
           !(statement->kind == RX_KS_ATTR && body.count == 1 && body.items[0]->kind == RX_KS_ATTR);
}

static bool enter_statement(rx_kvisitor *visitor, const rx_kstmt *statement) {
    kernel_walk *walk = (kernel_walk *)visitor;
    if (walk->is_too_deep) return false;
    if (!rx_span_is_empty(statement->span)) walk->statement = statement->span;
    walk->blocks += indents(statement);
    walk->is_too_deep = walk->blocks + PRINTED_LEVELS > RX_MAX_NESTING;
    return true;
}

static void leave_statement(rx_kvisitor *visitor, const rx_kstmt *statement) {
    ((kernel_walk *)visitor)->blocks -= indents(statement);
}

static bool measure_kexpr(rx_kvisitor *visitor, const rx_kexpr *expr) {
    kernel_walk *walk = (kernel_walk *)visitor;
    uint32_t around = walk->blocks + PRINTED_LEVELS;
    /* The parser counts a block twice towards the height of an expression. */
    walk->is_too_deep |= around + expr->height > RX_MAX_NESTING &&
                         (around + walk->blocks + expr->height > RX_MAX_HEIGHT ||
                          around + kexpr_depth(walk->ck->cx, expr) > RX_MAX_NESTING);
    return false;
}

void rx_check_kernel_depth(rx_checker *ck, const rx_kernel *kernel) {
    kernel_walk walk = {
        {enter_statement, leave_statement, .expr = measure_kexpr}, ck, .statement = kernel->span};
    rx_k_visit_kernel(&walk.visitor, kernel);
    if (walk.is_too_deep) report_depth(ck, walk.statement);
}
