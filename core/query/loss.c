#include "query/loss.h"

#include "ir/build.h"
#include "ops/ops.h"
#include "query/explain.h"
#include "query/label.h"
#include "query/walk.h"
#include "query/words.h"

enum { SHAPE = 1, DTYPE = 2, SEARCHED_FIELDS = 16 };

static unsigned unknown_in_value(const rx_sinfo *sinfo) {
    if (sinfo->kind != RX_S_TENSOR && sinfo->kind != RX_S_SHAPE) return 0;
    return (rx_known_dims(sinfo) ? 0 : SHAPE) |
           (sinfo->kind == RX_S_TENSOR && sinfo->dtype == RX_VOID ? DTYPE : 0);
}

static unsigned unknown_in(const rx_sinfo *sinfo) {
    if (sinfo->kind == RX_S_OBJECT) return SHAPE | DTYPE;
    unsigned unknown = unknown_in_value(sinfo);
    for (uint32_t i = 0; sinfo->kind == RX_S_TUPLE && i < sinfo->count && i < SEARCHED_FIELDS; i++)
        unknown |= unknown_in_value(sinfo->fields[i]);
    return unknown;
}

/* Whether a call's result is stated somewhere, and so owes nothing to its operands. */
static bool states_its_result(const rx_expr *value, unsigned part) {
    const rx_call *call = &value->call;
    if (call->sinfo_arg_count || value->sinfo->kind == RX_S_OBJECT) return true;
    const rx_sinfo *result = call->op ? NULL : call->callee->sinfo->result;
    return result && (unknown_in(result) & part);
}

/* The variable through which `value` came to lack `part`, or NULL if it loses that itself. */
static const rx_var *lacking_source(const rx_expr *value, unsigned part) {
    if (value->kind == RX_X_VAR) return value->var;
    if (value->kind == RX_X_FIELD) {
        const rx_expr *tuple = value->field.tuple;
        const rx_expr *bound =
            tuple->kind == RX_X_VAR && tuple->var->binding && !tuple->var->binding->is_match_cast
                ? tuple->var->binding->value
                : tuple;
        const rx_expr *field =
            bound->kind == RX_X_TUPLE ? rx_operand_at(bound, value->field.index) : NULL;
        return lacking_source(field ? field : tuple, part);
    }
    if (value->kind == RX_X_CALL && states_its_result(value, part)) return NULL;
    const rx_expr *operand;
    for (uint32_t i = value->kind == RX_X_IF; (operand = rx_operand_at(value, i)); i++) {
        bool is_setting = value->kind != RX_X_IF && operand->sinfo->kind == RX_S_OBJECT;
        if (is_setting || !(unknown_in(operand->sinfo) & part)) continue;
        const rx_var *source = lacking_source(operand, part);
        if (source) return source;
    }
    return NULL;
}

typedef struct {
    const rx_var *first; /* where it was lost */
    /* Where to cast: the same, unless the end of a branch, or a later annotation that says more
     * than was inferred, would drop what the cast adds. */
    const rx_var *cast;
} loss;

static loss trace(const rx_var *var, unsigned part) {
    loss found = {var, var};
    bool is_pinned = false;
    for (const rx_binding *binding; (binding = found.first->binding);) {
        const rx_expr *value = binding->value;
        const rx_var *source = unknown_in(value->sinfo) & part || value->sinfo->kind == RX_S_TUPLE
                                   ? lacking_source(value, part)
                                   : NULL;
        if (!source) break;
        is_pinned |=
            binding->is_match_cast || value->kind == RX_X_IF ||
            (!rx_span_is_empty(binding->annotation) && binding->var->sinfo != value->sinfo);
        /* A tensor is easier to cast than the tuple around it. */
        is_pinned |= source->sinfo->kind == RX_S_TUPLE && found.cast->sinfo->kind != RX_S_TUPLE;
        found.first = source;
        if (!is_pinned) found.cast = source;
    }
    return found;
}

static const char *broadcast_reason(const rx_query *q, const rx_call *call) {
    if (call->operand_count < 2) return NULL;
    const rx_sinfo *a = call->operands[call->operand_count - 2]->sinfo;
    const rx_sinfo *b = call->operands[call->operand_count - 1]->sinfo;
    const rx_dim *const *a_dims = rx_known_dims(a), *const *b_dims = rx_known_dims(b);
    for (int32_t back = 1; a_dims && b_dims && back <= a->rank && back <= b->rank; back++) {
        const rx_dim *x = a_dims[a->rank - back], *y = b_dims[b->rank - back];
        if (x != y && !rx_dim_is(x, 1) && !rx_dim_is(y, 1))
            return rx_format(q->scratch,
                             "`%s` and `%s` are not known to be equal, and either may be 1, so "
                             "the shape that they broadcast to depends on their values.",
                             rx_dim_brief(q, x), rx_dim_brief(q, y));
    }
    return NULL;
}

static const char *call_reason(const rx_query *q, const rx_expr *value, unsigned part,
                               const char *what) {
    const rx_call *call = &value->call;
    const char *callee = rx_callee_written(q, call);

    if (call->sinfo_arg_count)
        return rx_format(q->scratch, "The result that this call declares has no %s.", what);
    if (!call->op && states_its_result(value, part))
        return rx_format(q->scratch, "The signature of `%s` does not give the %s of its result.",
                         callee, what);
    if (value->sinfo->kind == RX_S_OBJECT)
        return rx_call_has(call, RX_CALLS)
                   ? rx_format(q->scratch, "This call of `%s` declares no result.", callee)
                   : NULL;
    if (rx_call_has(call, RX_SHAPE_FROM_DATA))
        return rx_format(q->scratch,
                         "The %s that `%s` gives depends on the elements of a tensor, which are "
                         "known only when the program runs.",
                         what, callee);
    const char *reason = rx_call_has(call, RX_BROADCASTS) ? broadcast_reason(q, call) : NULL;
    if (reason) return reason;
    return rx_format(q->scratch, "`%s` cannot work out the %s from these operands.", callee, what);
}

/* NULL where nothing was lost: a string or an `R.Object` parameter never had a shape. */
static const char *reason_for(const rx_query *q, const rx_var *var, unsigned part) {
    const char *what = part == SHAPE ? "shape" : part == DTYPE ? "dtype" : "shape or dtype";
    const rx_binding *binding = var->binding;
    if (!binding && var->sinfo->kind == RX_S_OBJECT) return NULL;
    if (!binding) return rx_format(q->scratch, "The parameter's annotation gives no %s.", what);
    const rx_expr *value = binding->value;
    if (binding->is_match_cast) return rx_format(q->scratch, "The pattern gives no %s.", what);
    if (value->kind == RX_X_POISON || rx_sinfo_is_poison(value->sinfo)) return NULL;
    if (!(unknown_in(value->sinfo) & part) && !rx_span_is_empty(binding->annotation))
        return rx_format(q->scratch,
                         "The annotation gives no %s, and takes the place of the inferred `%s`.",
                         what, rx_sinfo_brief(q, value->sinfo));
    if (value->kind == RX_X_CALL) return call_reason(q, value, part, what);
    if (rx_expr_is_omitted(value)) return "The constant was omitted when the program was printed.";
    if (value->kind != RX_X_IF) return NULL;
    const rx_sinfo *then = value->branch.then->result->sinfo;
    const rx_sinfo *otherwise = value->branch.otherwise->result->sinfo;
    if (then == otherwise)
        return rx_format(q->scratch, "`%s` has a dimension that is defined only in the branches.",
                         rx_sinfo_brief(q, then));
    return rx_format(q->scratch, "One branch gives `%s` and the other `%s`.",
                     rx_sinfo_brief(q, then), rx_sinfo_brief(q, otherwise));
}

typedef struct {
    rx_arena *arena;
    rx_map gaining; /* the variables that owe a gap in their StructInfo to the one that is cast */
    rx_binding_list *pinned;
} beneficiaries;

static bool gains(const beneficiaries *b, const rx_expr *value) {
    if (value->kind == RX_X_VAR) return rx_map_get(&b->gaining, value->var);
    const rx_expr *operand;
    for (uint32_t i = 0; value->kind != RX_X_FUNCTION && (operand = rx_operand_at(value, i)); i++)
        if (gains(b, operand)) return true;
    return false;
}

static void note_gain(void *state, const rx_binding *binding) {
    beneficiaries *b = state;
    const rx_var *var = binding->var;
    const rx_expr *value = binding->value;
    unsigned part = unknown_in(var->sinfo);
    if (!part || binding->is_match_cast || var->sinfo != value->sinfo || !gains(b, value) ||
        (value->kind == RX_X_CALL && states_its_result(value, part)))
        return;
    rx_map_put(b->arena, &b->gaining, var, var);
    if (!rx_span_is_empty(binding->annotation)) RX_PUSH(b->arena, *b->pinned, binding);
}

rx_binding_list rx_vague_annotations_after(const rx_query *q, const rx_function *function,
                                           const rx_var *var) {
    rx_binding_list pinned = {0};
    beneficiaries b = {.arena = q->scratch, .pinned = &pinned};
    rx_map_put(b.arena, &b.gaining, var, var);
    rx_visit_function(&(rx_visitor){&b, .binding = note_gain}, function);
    return pinned;
}

void rx_json_loss(const rx_query *q, const rx_var *var) {
    unsigned part = unknown_in(var->sinfo);
    if (!part) return;
    loss found = trace(var, part);
    unsigned lost = unknown_in(found.first->sinfo) & part;
    const char *reason = reason_for(q, found.first, lost ? lost : part);
    if (!reason) return;
    rx_json_open(q->json, "lost", '{');
    rx_json_span_fields(q->json, found.first->span);
    rx_json_string(q->json, "name", rx_var_written(q, found.first));
    if (!rx_json_cast_fix(q, found.cast))
        reason = rx_format(q->scratch,
                           "%s To restore it, state what you know with "
                           "`R.match_cast(value, R.Tensor(shape, dtype))`.",
                           reason);
    rx_json_string(q->json, "reason", reason);
    rx_json_close(q->json, '}');
}
