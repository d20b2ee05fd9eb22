/* Operands against the kinds of their parameters. */
#include "ops/infer.h"

bool rx_operands_by_param(const rx_call *call, rx_expr **operands) {
    const rx_op *op = call->op;
    uint32_t next = 0;
    bool is_whole = true;
    for (int i = 0; i < op->param_count; i++) {
        const rx_param *param = &op->params[i];
        operands[i] = NULL;
        if (!rx_param_is_operand(param)) continue;
        if (param->flags & RX_VARIADIC) {
            uint32_t later = 0;
            for (int k = i + 1; k < op->param_count; k++)
                later += rx_param_is_operand(&op->params[k]);
            if (next + later < call->operand_count) next = call->operand_count - later;
        } else if (next < call->operand_count) {
            operands[i] = call->operands[next++];
        } else {
            is_whole &= param->fallback != NULL;
        }
    }
    return is_whole && next == call->operand_count;
}

const char *rx_describe_operand(rx_infer *in, const rx_expr *operand) {
    const char *label = rx_expr_label(in->cx, operand, "");
    const char *kind = rx_sinfo_kind_text(operand->sinfo);
    return *label ? rx_format(&in->cx->scratch, "%s, %s", label, kind) : kind;
}

void rx_reject_argument(rx_infer *in, int index, const char *finding, const rx_expr *found) {
    const rx_param *param = &in->op->params[index];
    const char *kind = rx_param_kind_text(param);
    rx_reject(in, index, RX_E_ARGUMENT_KIND, "%s needs %s %s for `%s`, but %s", rx_callee_text(in),
              strchr("aeiou", *kind) ? "an" : "a", kind, param->name, finding);
    if (!in->last || !found) return;
    const rx_sinfo *sinfo = found->sinfo;
    if (rx_is_any_tensor(sinfo) && param->kind == RX_P_TENSORS) {
        rx_help(in, "put the tensors in one tuple, as in `(a, b)` or `(a,)`");
    } else if (sinfo->kind == RX_S_OBJECT) {
        rx_help(in, "nothing is known of an Object; say what it holds with `R.match_cast`");
    } else if (sinfo->kind == RX_S_TUPLE && sinfo->count && param->kind == RX_P_TENSOR) {
        rx_help(in, "pick one of its fields, as with `[0]`");
    }
    if (found->kind == RX_X_VAR && !found->var->is_generated)
        rx_diag_related(in->cx, in->last, found->var->span, "defined here as %s",
                        rx_sinfo_text(in->cx, sinfo));
}

static void reject_operand(rx_infer *in, int param, const rx_expr *operand) {
    rx_reject_argument(in, param,
                       rx_format(&in->cx->scratch, "is given %s", rx_describe_operand(in, operand)),
                       operand);
}

const rx_sinfo *rx_reject_kind(rx_infer *in, int param) {
    reject_operand(in, param, rx_operand(in, param));
    return NULL;
}

static void require_tensor_fields(rx_infer *in, int index, const rx_sinfo *tuple) {
    for (uint32_t i = 0; i < tuple->count && !in->failed; i++) {
        if (tuple->fields[i]->kind == RX_S_TENSOR) continue;
        if (rx_sinfo_is_poison(tuple->fields[i])) in->failed = true;
        rx_reject(in, index, RX_E_ARGUMENT_KIND,
                  "%s needs a tuple of Tensors, but field %u of %s is %s", rx_callee_text(in),
                  (unsigned)i, rx_label(in, index), rx_sinfo_kind_text(tuple->fields[i]));
    }
}

static bool sinfo_fits(rx_param_kind kind, const rx_sinfo *sinfo) {
    switch (kind) {
    case RX_P_TENSOR: return rx_is_any_tensor(sinfo);
    case RX_P_TENSORS:
    case RX_P_ARGUMENTS: return sinfo->kind == RX_S_TUPLE;
    case RX_P_SHAPE: return sinfo->kind == RX_S_SHAPE;
    case RX_P_PRIM: return sinfo->kind == RX_S_PRIM;
    default: return true;
    }
}

void rx_check_operand(rx_infer *in, int param, const rx_expr *operand) {
    rx_param_kind kind = in->op->params[param].kind;
    if (rx_sinfo_is_poison(operand->sinfo))
        in->failed = true;
    else if (!sinfo_fits(kind, operand->sinfo))
        reject_operand(in, param, operand);
    else if (kind == RX_P_TENSORS && !operand->sinfo->has_only_tensors)
        require_tensor_fields(in, param, operand->sinfo);
}
