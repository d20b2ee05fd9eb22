/* The pattern of a match_cast that restores a variable's shape and dtype. */
#include "ir/build.h"
#include "ops/ops.h"
#include "query/loss.h"
#include "query/walk.h"

enum { LARGEST_PATTERN = 64 };

/* What the later uses of a variable say of its rank and dtype. */
typedef struct {
    const rx_query *q;
    rx_map reached; /* the variable, and those that are computed from it */
    bool reads_reached, is_doubtful;
    rx_dtype dtype;
    int32_t operand_rank, stated_rank;
} evidence;

static void note_use(void *state, const rx_expr *use) {
    evidence *e = state;
    if (use->kind == RX_X_VAR && rx_map_get(&e->reached, use->var)) e->reads_reached = true;
}

static void note_dtype(evidence *e, const rx_sinfo *sinfo) {
    if (sinfo->dtype == RX_VOID || sinfo->dtype == RX_BOOL) return;
    e->is_doubtful |= e->dtype != RX_VOID && e->dtype != sinfo->dtype;
    e->dtype = sinfo->dtype;
}

static void note_result(evidence *e, const rx_sinfo *sinfo) {
    if (sinfo->kind == RX_S_OBJECT) return;
    e->is_doubtful |= sinfo->kind != RX_S_TENSOR;
    note_dtype(e, sinfo);
    if (sinfo->rank == RX_UNKNOWN_RANK) return;
    e->is_doubtful |= e->stated_rank != RX_UNKNOWN_RANK && e->stated_rank != sinfo->rank;
    e->stated_rank = sinfo->rank;
}

/* Whether the operator takes floats of any rank, as long as its operands agree. */
static bool is_lenient(const rx_expr *value) {
    if (value->kind != RX_X_CALL || !value->call.op || value->call.operand_count > 2) return false;
    if (rx_call_has(&value->call, RX_ON_BITS) || rx_call_attr(&value->call, "dtype")) return false;
    return rx_call_has(&value->call, RX_ELEMENTWISE) || rx_is_call_of(value, "matmul");
}

static void note_binding(void *state, const rx_binding *binding) {
    evidence *e = state;
    const rx_expr *value = binding->value, *operand;
    e->reads_reached = false;
    rx_visit_expr(&(rx_visitor){e, .enter_binding = rx_skip_value, .leaf = note_use}, value);
    if (!e->reads_reached) return;
    rx_map_put(e->q->scratch, &e->reached, binding->var, binding->var);
    e->is_doubtful |= binding->is_match_cast || (value->kind != RX_X_VAR && !is_lenient(value));
    note_result(e, binding->var->sinfo);
    for (uint32_t i = 0; (operand = rx_operand_at(value, i)); i++) {
        note_dtype(e, operand->sinfo);
        if (operand->sinfo->rank > e->operand_rank) e->operand_rank = operand->sinfo->rank;
    }
}

/* Fills in an unknown rank or dtype. False if a later use might reject the guess. */
static bool guess(const rx_query *q, const rx_function *function, const rx_var *var,
                  rx_sinfo *tensor) {
    evidence e = {.q = q, .stated_rank = RX_UNKNOWN_RANK};
    rx_map_put(q->scratch, &e.reached, var, var);
    rx_visit_function(&(rx_visitor){&e, .binding = note_binding}, function);
    e.reads_reached = false;
    rx_visit_expr(&(rx_visitor){&e, .leaf = note_use}, function->body.result);
    if (e.reads_reached && function->result != function->body.result->sinfo)
        note_result(&e, function->result);
    if (e.is_doubtful) return false;
    if (tensor->rank == RX_UNKNOWN_RANK) {
        int32_t widest = e.operand_rank ? e.operand_rank : 1;
        tensor->rank = e.stated_rank == RX_UNKNOWN_RANK ? widest : e.stated_rank;
    }
    if (tensor->dtype == RX_VOID) tensor->dtype = e.dtype == RX_VOID ? RX_FLOAT32 : e.dtype;
    return true;
}

/* The dimension, counted from the back, on which the branches or the broadcast operands agree. */
static const rx_dim *agreed_dim(const rx_expr *value, int32_t back) {
    bool is_if = value->kind == RX_X_IF;
    if (!is_if && !(value->kind == RX_X_CALL && rx_call_has(&value->call, RX_BROADCASTS)))
        return NULL;
    const rx_dim *agreed = NULL;
    const rx_expr *operand;
    for (uint32_t i = is_if; (operand = rx_operand_at(value, i)); i++) {
        const rx_dim *const *dims = rx_known_dims(operand->sinfo);
        if (!dims) return NULL;
        if (back > operand->sinfo->rank) continue;
        const rx_dim *dim = dims[operand->sinfo->rank - back];
        /* A branch's symbols may end with it. */
        if (is_if && dim->has_symbols) return NULL;
        if (!agreed || (!is_if && rx_dim_is(agreed, 1))) agreed = dim;
        if (dim != agreed && (is_if || !rx_dim_is(dim, 1))) return NULL;
    }
    return agreed;
}

/* `value` is what gave `draft`, or NULL. False if a rank is unknown. */
static bool open_dims(const rx_query *q, rx_sinfo *draft, const rx_expr *value) {
    if (draft->kind == RX_S_TUPLE) {
        const rx_sinfo **fields = RX_NEW_ARRAY(q->scratch, const rx_sinfo *, draft->count);
        for (uint32_t i = 0; i < draft->count; i++) {
            rx_sinfo *field = RX_COPY(q->scratch, draft->fields[i], 1);
            if (!open_dims(q, field, NULL)) return false;
            fields[i] = field;
        }
        draft->fields = fields;
    }
    if (draft->kind != RX_S_TENSOR && draft->kind != RX_S_SHAPE) return true;
    if (draft->rank == RX_UNKNOWN_RANK || draft->rank > LARGEST_PATTERN) return false;
    const rx_dim *const *known = rx_known_dims(draft);
    const rx_dim **dims = RX_NEW_ARRAY(q->scratch, const rx_dim *, (size_t)draft->rank + 1);
    for (int32_t i = 0; i < draft->rank; i++)
        dims[i] = known ? known[i] : value ? agreed_dim(value, draft->rank - i) : NULL;
    draft->dims = dims;
    draft->shape_var = NULL;
    return true;
}

rx_pattern rx_pattern_for(const rx_query *q, const rx_function *function, const rx_var *var) {
    const rx_expr *value = var->binding ? var->binding->value : NULL;
    rx_sinfo *draft = RX_COPY(q->scratch, var->sinfo, 1);
    const rx_sinfo *inferred = value ? value->sinfo : draft;
    if (draft->kind == RX_S_OBJECT || (draft->kind == RX_S_TUPLE && inferred->kind == RX_S_TUPLE))
        *draft = *inferred;
    if (draft->kind == RX_S_OBJECT)
        *draft = (rx_sinfo){.kind = RX_S_TENSOR, .rank = RX_UNKNOWN_RANK};
    if (draft->kind == inferred->kind) {
        if (draft->dtype == RX_VOID) draft->dtype = inferred->dtype;
        if (draft->rank == RX_UNKNOWN_RANK) draft->rank = inferred->rank;
        if (!draft->dims && draft->rank == inferred->rank) draft->dims = inferred->dims;
    }
    if (draft->kind == RX_S_TUPLE && draft->size > LARGEST_PATTERN) return (rx_pattern){0};

    bool is_vague =
        draft->kind == RX_S_TENSOR && (draft->dtype == RX_VOID || draft->rank == RX_UNKNOWN_RANK);
    bool is_guess = is_vague && guess(q, function, var, draft);
    bool adds_nothing = is_vague && !is_guess && var->sinfo->dims;
    if (adds_nothing || !open_dims(q, draft, value)) return (rx_pattern){0};
    return (rx_pattern){draft, is_guess};
}
