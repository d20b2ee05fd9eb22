#include "ops/packed.h"

#include "ir/build.h"
#include "ops/entry.h"
#include "ops/legalize.h"

/* A packed function takes a format before the values, and a call of the operator has it last. This
 * is its index among the function's arguments, or -1 for an operator without one. */
static int format_position(const rx_op *op) {
    return rx_param_index(op, "format") < 0 ? -1 : rx_param_index(op, "values");
}

rx_expr *rx_pack_call(rx_context *cx, const rx_expr *expr) {
    const rx_call *call = &expr->call;
    rx_expr **operands = RX_NEW_ARRAY(&cx->arena, rx_expr *, call->operand_count + 1);
    operands[0] = rx_expr_extern(cx, expr->span, rx_intern(cx, call->op->packed));
    int format = format_position(call->op);
    for (uint32_t i = 0, next = 0; i < call->operand_count; i++)
        operands[i + 1] = call->operands[(int)i == format ? call->operand_count - 1 : next++];
    return RX_CALL(cx, expr->span, rx_call_is_impure(call) ? "call_packed" : "call_pure_packed",
                   .operands = operands, .operand_count = call->operand_count + 1,
                   RX_DECLARES(expr->sinfo));
}

static const rx_op *packed_op(const rx_name *name) {
    for (uint32_t i = 0, count = rx_op_count(); i < count; i++) {
        const rx_op *op = rx_op_at(i);
        if (op->packed && rx_name_is(name, op->packed)) return op;
    }
    return NULL;
}

rx_expr *rx_unpack_call(rx_context *cx, const rx_expr *expr) {
    if (!rx_is_call_of(expr, "call_packed") && !rx_is_call_of(expr, "call_pure_packed"))
        return NULL;
    const rx_op *op = packed_op(expr->call.operands[0]->string);
    if (!op) return NULL;
    uint32_t count = expr->call.operand_count - 1;
    rx_expr **operands = RX_NEW_ARRAY(&cx->arena, rx_expr *, count);
    int format = format_position(op);
    for (uint32_t i = 0, next = 0; i < count; i++)
        operands[(int)i == format ? count - 1 : next++] = expr->call.operands[i + 1];
    return RX_CALL(cx, expr->span, op->name, .operands = operands, .operand_count = count);
}
