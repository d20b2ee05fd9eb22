/* The checks that many rules share. */
#include "ops/infer.h"

void rx_reject_variable(rx_infer *in, int param) {
    rx_reject(in, param, RX_E_ARGUMENT_KIND,
              "%s needs a number or a dimension for `%s`, but is given the Relax variable %s",
              rx_callee_text(in), in->op->params[param].name, rx_label(in, param));
    rx_help(in, "name its value, as in `R.Prim(value=\"k\")`, and pass `k`");
}

const rx_dim *rx_prim_value(rx_infer *in, int param) {
    if (!rx_arg(in, param)->value) rx_reject_variable(in, param);
    return rx_arg(in, param)->value;
}

bool rx_require_known(rx_infer *in, int param, bool is_known, const char *part) {
    if (is_known || rx_expr_is_omitted(rx_operand(in, param))) return is_known;
    rx_reject(in, param, RX_E_SHAPE_NEEDED, "%s needs to know the %s of %s, which is only %s",
              rx_callee_text(in), part, rx_label(in, param),
              rx_sinfo_text(in->cx, rx_arg(in, param)));
    rx_help(in, "state its %s in an annotation, or with `R.match_cast`", part);
    return false;
}

bool rx_require_same_rank(rx_infer *in, rx_basis basis, int a, int b) {
    int32_t left = rx_arg(in, a)->rank, right = rx_arg(in, b)->rank;
    if (left == right || left == RX_UNKNOWN_RANK || right == RX_UNKNOWN_RANK) return true;
    rx_fault(in, basis, b, RX_E_OPERAND_RANK,
             "%s has %s but %s has %d, and %s needs one rank for both", rx_label(in, a),
             rx_counted(in, left, "axis", "axes"), rx_label(in, b), (int)right, rx_callee_text(in));
    return false;
}

static bool reject_rank(rx_infer *in, int param, const char *bound, int32_t rank) {
    rx_reject(in, param, RX_E_OPERAND_RANK, "%s has %s, but %s needs %s%d", rx_label(in, param),
              rx_counted(in, rx_arg(in, param)->rank, "axis", "axes"), rx_callee_text(in), bound,
              (int)rank);
    return false;
}

bool rx_require_rank(rx_infer *in, int param, int32_t rank) {
    int32_t found = rx_arg(in, param)->rank;
    return found == RX_UNKNOWN_RANK || found == rank || reject_rank(in, param, "", rank);
}

bool rx_require_min_rank(rx_infer *in, int param, int32_t rank) {
    int32_t found = rx_arg(in, param)->rank;
    return found == RX_UNKNOWN_RANK || found >= rank || reject_rank(in, param, "at least ", rank);
}

bool rx_fault_dtype(rx_infer *in, rx_basis basis, int param, const char *needed) {
    rx_fault(in, basis, param, RX_E_OPERAND_DTYPE, "%s is %s, but %s needs %s", rx_label(in, param),
             rx_arg_dtype_text(in, param), rx_callee_text(in), needed);
    if (rx_arg(in, param)->kind != RX_S_PRIM)
        rx_help(in, "`R.astype` gives a tensor another dtype");
    return false;
}

bool rx_require_float(rx_infer *in, int param) {
    rx_dtype dtype = rx_arg(in, param)->dtype;
    return dtype == RX_VOID || rx_dtype_is_float(dtype) ||
           rx_fault_dtype(in, RX_TVM_RULE, param, "a float dtype");
}

bool rx_require_integer(rx_infer *in, int param) {
    rx_dtype dtype = rx_arg(in, param)->dtype;
    return dtype == RX_VOID || rx_dtype_is_integer(dtype) ||
           rx_fault_dtype(in, RX_TVM_RULE, param, "an integer dtype");
}

bool rx_require_bits(rx_infer *in, int param) {
    return !rx_dtype_is_float(rx_arg(in, param)->dtype) ||
           rx_fault_dtype(in, RX_BEYOND_TVM, param, "integers or bools");
}

static void relate_dtype(rx_infer *in, int param) {
    const rx_expr *operand = rx_operand(in, param);
    if (!in->last || operand->kind != RX_X_VAR || operand->var->is_generated) return;
    rx_diag_related(in->cx, in->last, operand->var->span, "%s is defined here as %s",
                    rx_label(in, param), rx_arg_dtype_text(in, param));
}

bool rx_require_same_dtype(rx_infer *in, int a, int b) {
    rx_dtype left = rx_arg(in, a)->dtype, right = rx_arg(in, b)->dtype;
    if (left == right || left == RX_VOID || right == RX_VOID) return true;
    rx_reject(in, b, RX_E_DTYPE_MISMATCH, "%s is %s but %s is %s, and %s needs one dtype for both",
              rx_label(in, a), rx_arg_dtype_text(in, a), rx_label(in, b), rx_arg_dtype_text(in, b),
              rx_callee_text(in));
    rx_help(in, "Relax never converts by itself; %s",
            rx_operand(in, a)->kind == RX_X_CONSTANT || rx_operand(in, b)->kind == RX_X_CONSTANT
                ? "give the constant the other's dtype"
                : "convert one of them with `R.astype`");
    relate_dtype(in, a);
    relate_dtype(in, b);
    return false;
}

bool rx_fault_extents(rx_infer *in, rx_basis basis, int a, int32_t i, int b, int32_t j) {
    const rx_dim *left = rx_known_dims(rx_arg(in, a))[i], *right = rx_known_dims(rx_arg(in, b))[j];
    rx_fault(in, basis, b, RX_E_SHAPE_MISMATCH,
             "axis %d of %s is %s but axis %d of %s is %s, and %s needs them %sequal", (int)i,
             rx_label(in, a), rx_dim_text(in->cx, left), (int)j, rx_label(in, b),
             rx_dim_text(in->cx, right), rx_callee_text(in),
             rx_dims_differ(in->cx, left, right) ? "" : "provably ");
    rx_blame(in, a, left);
    rx_blame(in, b, right);
    return false;
}

bool rx_require_same_extent(rx_infer *in, rx_basis basis, int a, int32_t i, int b, int32_t j) {
    return !rx_dims_differ(in->cx, rx_known_dims(rx_arg(in, a))[i],
                           rx_known_dims(rx_arg(in, b))[j]) ||
           rx_fault_extents(in, basis, a, i, b, j);
}

bool rx_require_at_least(rx_infer *in, rx_basis basis, const char *name, int64_t least) {
    const rx_attr *value = rx_attr_of(in, name);
    bool is_list = value->kind == RX_A_LIST;
    for (uint32_t i = 0; i < (is_list ? value->count : 1); i++) {
        int64_t found = is_list ? value->items[i].integer : value->integer;
        if (found >= least) continue;
        rx_fault(in, basis, rx_param_of(in, name), RX_E_ARGUMENT_VALUE,
                 "`%s` %s %" PRId64 ", but %s needs at least %" PRId64, name,
                 is_list ? "holds" : "is", found, rx_callee_text(in), least);
        return false;
    }
    return true;
}

bool rx_require_known_rank(rx_infer *in, int param, int32_t rank) {
    bool is_known = rx_arg(in, param)->rank != RX_UNKNOWN_RANK;
    rx_require_known(in, param, is_known, "rank");
    return !in->failed && rx_require_rank(in, param, rank);
}

bool rx_require_ieee_float(rx_infer *in, int param) {
    if (rx_dtype_kind_of(rx_arg(in, param)->dtype) != RX_KIND_BFLOAT)
        return rx_require_float(in, param);
    return rx_fault_dtype(in, RX_TVM_RULE, param, "float16, float32 or float64");
}

bool rx_require_multiple(rx_infer *in, rx_basis basis, int param, const rx_dim *extent,
                         const char *things, const rx_dim *divisor, const char *divisor_name) {
    if (rx_dim_is(divisor, 1) || extent == divisor) return true;
    const rx_dim *remainder = rx_dim_binary(in->cx, RX_DIM_FLOORMOD, extent, divisor);
    if (!rx_dims_differ(in->cx, remainder, rx_lit(in, 0))) return true;
    rx_fault(in, basis, param, RX_E_NOT_DIVISIBLE,
             "%s has %s %s, which is not a multiple of %s (%s)", rx_label(in, param),
             rx_dim_text(in->cx, extent), things, rx_dim_text(in->cx, divisor), divisor_name);
    rx_blame(in, param, extent);
    return false;
}

bool rx_require_extent(rx_infer *in, int param, int32_t axis, const rx_dim *expected) {
    rx_dims dims = rx_arg(in, param)->dims;
    if (!dims || !rx_dims_differ(in->cx, dims[axis], expected)) return true;
    rx_fault(in, rx_tvm_rule_if(!dims[axis]->has_symbols && !expected->has_symbols), param,
             RX_E_SHAPE_MISMATCH, "axis %d of %s is %s, but %s needs %s there", axis,
             rx_label(in, param), rx_dim_text(in->cx, dims[axis]), rx_callee_text(in),
             rx_dim_text(in->cx, expected));
    rx_blame(in, param, dims[axis]);
    return false;
}

bool rx_require_literal(rx_infer *in, int param, rx_expr_kind kind, const char *spelling) {
    if (rx_operand(in, param)->kind == kind) return true;
    rx_reject(in, param, RX_E_ARGUMENT_KIND, "`%s` of %s must be written in place, as %s",
              in->op->params[param].name, rx_callee_text(in), spelling);
    return false;
}

static bool is_axis(int64_t axis, int32_t rank) { return axis >= -rank && axis < rank; }

static int32_t checked_axis(rx_infer *in, rx_basis basis, int param, int64_t axis, int32_t rank) {
    if (is_axis(axis, rank)) return rx_from_front(axis, rank);
    bool of_operand =
        rx_given(in, 0) && rx_arg(in, 0)->rank == rank && rx_arg(in, 0)->kind != RX_S_TUPLE;
    rx_fault(in, basis, param, RX_E_AXIS, "there is no axis %" PRId64 ", as %s has %s", axis,
             of_operand ? rx_label(in, 0) : "the result", rx_counted(in, rank, "axis", "axes"));
    if (rank == 1) rx_help(in, "its only axis is 0, or -1 counted from the end");
    if (rank > 1)
        rx_help(in, "an axis is from 0 to %d, or from %d to -1 to count from the end",
                (int)rank - 1, (int)-rank);
    return -1;
}

int32_t rx_axis_from(rx_infer *in, int param, int64_t axis, int32_t rank) {
    return checked_axis(in, RX_TVM_RULE, param, axis, rank);
}

int32_t rx_axis(rx_infer *in, const char *name, int32_t rank) {
    int64_t axis = rx_int(in, name);
    if (is_axis(axis, rank)) return rx_from_front(axis, rank);
    return rx_axis_from(in, rx_param_of(in, name), axis, rank);
}

bool rx_require_axis(rx_infer *in, rx_basis basis, const char *name, int32_t rank) {
    const rx_attr *axis = rx_attr_of(in, name);
    if (rank == RX_UNKNOWN_RANK || axis->kind == RX_A_NONE || is_axis(axis->integer, rank))
        return true;
    return checked_axis(in, basis, rx_param_of(in, name), axis->integer, rank) >= 0;
}

static void fault_repeated_axis(rx_infer *in, rx_basis basis, int param, int64_t axis) {
    rx_fault(in, basis, param, RX_E_AXIS, "`%s` names axis %" PRId64 " twice",
             in->op->params[param].name, axis);
}

const int32_t *rx_axes_checked(rx_infer *in, rx_basis basis, int param, const rx_attr *list,
                               int32_t rank) {
    rx_arena *scratch = &in->cx->scratch;
    if (rank == RX_UNKNOWN_RANK) {
        rx_map seen = {0};
        for (uint32_t i = 0; i < list->count; i++) {
            const rx_dim *axis = rx_lit(in, list->items[i].integer);
            if (rx_map_get(&seen, axis))
                fault_repeated_axis(in, RX_BEYOND_TVM, param, axis->integer);
            rx_map_put(scratch, &seen, axis, axis);
        }
        return NULL;
    }
    int32_t *axes = rx_alloc_array(scratch, list->count, sizeof *axes);
    bool *seen = RX_NEW_ARRAY(scratch, bool, (size_t)rank);
    for (uint32_t i = 0; i < list->count; i++) {
        axes[i] = checked_axis(in, basis, param, list->items[i].integer, rank);
        if (axes[i] < 0) return NULL;
        if (seen[axes[i]]) {
            fault_repeated_axis(in, basis, param, axes[i]);
            return NULL;
        }
        seen[axes[i]] = true;
    }
    return axes;
}

const int32_t *rx_axes(rx_infer *in, const char *name, int32_t rank) {
    return rx_axes_checked(in, RX_TVM_RULE, rx_param_of(in, name), rx_attr_of(in, name), rank);
}

rx_dtype rx_join_dtypes(rx_infer *in, int a, int b) {
    rx_dtype left = rx_arg(in, a)->dtype, right = rx_arg(in, b)->dtype;
    if (left == RX_VOID || right == RX_VOID) return RX_VOID;
    if (left != right && left != RX_BOOL && right != RX_BOOL) rx_require_same_dtype(in, a, b);
    return left;
}

void rx_join_vdevices(rx_infer *in, int a, int b) {
    const rx_vdevice *left = rx_arg(in, a)->vdevice, *right = rx_arg(in, b)->vdevice;
    in->vdevice = left && left->kind ? left : right;
    if (in->vdevice == right || !right || !right->kind) return;
    rx_reject(in, b, RX_E_DEVICE_MISMATCH, "%s is on \"%s\" but %s is on \"%s\"", rx_label(in, a),
              left->label->text, rx_label(in, b), right->label->text);
    rx_help(in, "copy one of them to the other's device with `R.to_vdevice`");
}

void rx_share_vdevice(rx_infer *in, const rx_sinfo *const *tensors, uint32_t count) {
    in->vdevice = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const rx_vdevice *vdevice = tensors[i]->vdevice;
        if (!in->vdevice) {
            in->vdevice = vdevice;
        } else if (vdevice && vdevice->kind && vdevice != in->vdevice) {
            in->vdevice = NULL;
            return;
        }
    }
}
