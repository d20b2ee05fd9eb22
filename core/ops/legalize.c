#include "ops/legalize.h"

#include "ops/infer.h"
#include "ops/packed.h"
#include "ops/te/finish.h"
#include "support/bounds.h"

/* The part of `sinfo` that a kernel needs and it lacks, or NULL. */
static const char *missing_part(const rx_sinfo *sinfo, bool needs_shape) {
    for (uint32_t i = 0; sinfo->kind == RX_S_TUPLE && i < sinfo->count; i++) {
        const char *part = missing_part(sinfo->fields[i], needs_shape);
        if (part) return part;
    }
    switch (sinfo->kind) {
    case RX_S_TUPLE:
    case RX_S_PRIM: return NULL;
    case RX_S_SHAPE: return sinfo->dims || (!needs_shape && sinfo->rank >= 0) ? NULL : "value";
    case RX_S_TENSOR:
        return needs_shape && !sinfo->dims ? "shape" : sinfo->dtype == RX_VOID ? "dtype" : NULL;
    default: return "shape";
    }
}

/* Why no kernel can hold a value of this StructInfo, or NULL. */
static const char *obstacle(rx_context *cx, const rx_sinfo *sinfo) {
    for (uint32_t i = 0; sinfo->kind == RX_S_TUPLE && i < sinfo->count; i++) {
        const char *reason = obstacle(cx, sinfo->fields[i]);
        if (reason) return reason;
    }
    if (sinfo->kind == RX_S_DTENSOR) return "a distributed tensor has no one kernel";
    if (sinfo->rank > RX_MAX_KERNEL_RANK)
        return rx_format(&cx->arena, "a tensor has %d axes, and the limit for a kernel is %d",
                         (int)sinfo->rank, RX_MAX_KERNEL_RANK);
    if (sinfo->dtype == RX_VOID || rx_dtype_has_elements(sinfo->dtype)) return NULL;
    return rx_format(&cx->arena, "there is no arithmetic on %s",
                     rx_dtype_text(&cx->arena, sinfo->dtype));
}

/* Whether the definition can be run. If not, it sets the reason. */
static bool is_definable(rx_infer *in, const rx_sinfo *result, rx_legalization *out) {
    for (int i = 0; i <= in->op->param_count && !out->reason; i++) {
        bool is_result = i == in->op->param_count;
        if (!is_result && !rx_given(in, i)) continue;
        const rx_sinfo *sinfo = is_result ? result : rx_arg(in, i);
        if ((out->reason = obstacle(in->cx, sinfo))) break;
        bool is_worked_out =
            (is_result && rx_op_has(in->op, RX_SHAPE_FROM_DATA)) ||
            (in->op->reads_shape_variable && (is_result || sinfo->kind == RX_S_SHAPE));
        const char *part = missing_part(sinfo, !is_worked_out);
        if (!part) continue;
        out->lacks_sinfo = true;
        out->reason = rx_format(&in->cx->arena, "the %s of %s is unknown", part,
                                is_result ? "the result" : rx_label(in, i));
    }
    return !out->reason;
}

typedef struct {
    const rx_expr *call;
    rx_legalization legalization;
    const rx_input_source *sources;
} known_call;

/* A kernel depends on these alone, but for the names of its buffers. */
static uint32_t hash_call(const rx_expr *expr) {
    const rx_call *call = &expr->call;
    uint32_t hash = rx_hash_pointer(rx_hash_pointer(0, call->op), expr->sinfo);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const rx_tensor *literal = rx_scalar_constant(call->operands[i]);
        hash = rx_hash_pointer(hash, call->operands[i]->sinfo);
        for (size_t k = 0; literal && k < rx_tensor_bytes(literal); k++)
            hash = rx_hash_mix(hash, ((const uint8_t *)literal->data)[k]);
    }
    for (uint32_t i = 0; i < call->attr_count; i++)
        hash = rx_hash_attr(hash, &call->attrs[i].value);
    return hash;
}

static bool is_like(const void *item, const void *key) {
    const rx_expr *known = ((const known_call *)item)->call, *other = key;
    const rx_call *a = &known->call, *b = &other->call;
    if (a->op != b->op || known->sinfo != other->sinfo || a->operand_count != b->operand_count)
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++) {
        const rx_tensor *x = rx_scalar_constant(a->operands[i]),
                        *y = rx_scalar_constant(b->operands[i]);
        if (a->operands[i]->sinfo != b->operands[i]->sinfo ||
            (x && y ? !rx_tensors_identical(x, y) : x != y))
            return false;
    }
    for (uint32_t i = 0; i < a->attr_count; i++)
        if (!rx_attrs_identical(&a->attrs[i].value, &b->attrs[i].value)) return false;
    return true;
}

static void define_call(rx_context *cx, const rx_expr *call, known_call *known) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    rx_infer in = rx_inference_of(cx, &call->call, call->span);
    rx_operands_by_param(&call->call, in.operands);
    *known = (known_call){.call = call};
    if (is_definable(&in, call->sinfo, &known->legalization))
        known->sources = rx_run_definition(&in, call->sinfo, &known->legalization);
    rx_arena_restore(&cx->scratch, mark);
}

static rx_legalization legalize_by_definition(rx_legalizer *legalizer, const rx_expr *call) {
    rx_context *cx = legalizer->cx;
    known_call **place =
        (known_call **)rx_set_place(&cx->arena, &legalizer->known, hash_call(call), call, is_like);
    /* A replacement and a reason speak of one call's operands, and sizes are new symbols. */
    bool is_reusable =
        *place && (*place)->legalization.call.kernel && !(*place)->legalization.sizes;
    if (!*place) *place = RX_NEW(&cx->arena, known_call);
    if (!is_reusable) define_call(cx, call, *place);
    rx_legalization legalization = (*place)->legalization;
    rx_pass_inputs(cx, &call->call, (*place)->sources, &legalization.call);
    return legalization;
}

bool rx_op_can_legalize(const rx_op *op) { return op->define || op->rewrite || op->packed; }

rx_legalization rx_legalize_call(rx_legalizer *legalizer, const rx_expr *call) {
    rx_context *cx = legalizer->cx;
    const rx_op *op = call->call.op;
    rx_legalization legalization = {0};
    if (op->rewrite)
        legalization.replacement = op->rewrite(cx, call);
    else if (op->define)
        legalization = legalize_by_definition(legalizer, call);
    else if (!op->packed)
        legalization.reason = rx_format(&cx->arena, "`R.%s` has no kernel", op->name);
    if (op->packed) {
        legalization.replacement = rx_pack_call(cx, call);
        legalization.reason = NULL;
    }
    return legalization;
}
