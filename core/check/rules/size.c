#include "check/rules/size.h"

#include "check/members/frame.h"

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

static bool reject_depth(rx_checker *ck, rx_span span) {
    if (ck->frame && ck->frame->recovery.is_too_deep) return false;
    if (ck->frame) ck->frame->recovery.is_too_deep = true;
    rx_report(ck->cx, RX_E_LIMIT, rx_first_line(ck, span),
              "with the blocks around it, the print of this could be nested more deeply than the "
              "limit of %d",
              RX_MAX_NESTING);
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
