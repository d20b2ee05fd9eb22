#include "run/inputs/constants.h"

#include "ir/build.h"
#include "run/fault.h"
#include "run/inputs/made_up.h"
#include "run/interpret.h"
#include "run/match.h"
#include "run/operator.h"

typedef struct {
    int64_t index;
    rx_run_value *value; /* NULL until it is made */
} made_constant;

static bool has_index(const void *item, const void *key) {
    return ((const made_constant *)item)->index == *(const int64_t *)key;
}

static made_constant *entry_of(rx_run *run, const rx_expr *constant) {
    int64_t index = constant->constant->index;
    rx_arena *arena = &run->cx.arena;
    void **place =
        rx_set_place(arena, &run->constants, rx_hash_mix(0, (uint64_t)index), &index, has_index);
    if (!*place) *place = RX_COPY(arena, (&(made_constant){index, NULL}), 1);
    return *place;
}

static bool is_omitted(const rx_expr *leaf) {
    return leaf->kind == RX_X_CONSTANT && !leaf->constant->tensor;
}

static void tell(rx_run *run, const rx_expr *constant) {
    if (run->constants_note) return;
    rx_diag *note = run->constants_note =
        rx_report(&run->cx, RX_E_MADE_UP_CONSTANT, constant->span,
                  "the contents of the constants were omitted, so this run made them up");
    note->basis = RX_SEEN_IN_RUN;
    rx_diag_help(&run->cx, note, "print the module with `show_meta=True` to keep them");
}

/* Its value if it has one, in this run or in the lender. */
static rx_run_value *known_value(rx_run *run, const rx_expr *constant) {
    made_constant *entry = entry_of(run, constant);
    const rx_run_value *lent = run->lender ? entry_of(run->lender, constant)->value : NULL;
    if (!entry->value && lent && (entry->value = rx_borrow_value(run, lent))) {
        rx_retain(entry->value);
        tell(run, constant);
    }
    return entry->value;
}

static bool make_up(rx_run *run, const rx_expr *constant, const rx_sinfo *sinfo) {
    enum { FIRST_STREAM = 1 << 30 };
    if (!is_omitted(constant) || known_value(run, constant) || sinfo->kind != RX_S_TENSOR ||
        !sinfo->dims)
        return !run->has_stopped;
    if (!run->needs) rx_find_needs(run, run->entry);
    rx_making making = {rx_need_of(run, constant->constant),
                        FIRST_STREAM + (uint32_t)constant->constant->index, .is_weight = true};
    rx_run_value *value = rx_make_up(run, sinfo, making);
    if (!value) return false;
    entry_of(run, constant)->value = rx_retain(value);
    tell(run, constant);
    return true;
}

bool rx_make_up_annotated(rx_run *run, const rx_expr *expr, const rx_sinfo *annotation) {
    bool is_pair = expr->kind == RX_X_TUPLE && annotation->kind == RX_S_TUPLE;
    for (uint32_t i = 0; is_pair && i < expr->tuple.count && i < annotation->count; i++)
        if (!rx_make_up_annotated(run, expr->tuple.fields[i], annotation->fields[i])) return false;
    return make_up(run, expr, annotation);
}

rx_run_value *rx_omitted_constant(rx_run *run, const rx_expr *constant) {
    const rx_run_value *value = known_value(run, constant);
    if (value) return rx_borrow_value(run, value);
    if (run->has_stopped) return NULL;
    if (!rx_span_is_empty(constant->span)) run->place = constant->span;
    rx_run_fail(run, RX_E_CANNOT_RUN,
                "this constant was omitted, and its use does not tell its shape");
    rx_diag_help(&run->cx, rx_run_fault(run),
                 "bind it to an annotated variable, or print the module with `show_meta=True`");
    return NULL;
}

/* ---- For an operator, shapes are tried until the call has the StructInfo of its annotation */

typedef struct {
    rx_run *run;
    const rx_expr *call;
    const rx_sinfo *wanted;
    const rx_sinfo *given; /* the first operand that is a tensor with a value; or the result */
    rx_expr **operands;
    const rx_sinfo *found;
} search;

/* `leaf` as the run knows it, with `guess` for a constant that is still to be made. */
static rx_expr *guessed(search *it, rx_expr *leaf, const rx_sinfo *guess) {
    rx_context *cx = &it->run->cx;
    if (leaf->kind == RX_X_TUPLE) {
        rx_expr **fields = RX_NEW_ARRAY(&cx->scratch, rx_expr *, leaf->tuple.count);
        for (uint32_t i = 0; i < leaf->tuple.count; i++)
            fields[i] = guessed(it, leaf->tuple.fields[i], guess);
        return rx_expr_tuple(cx, leaf->span, fields, leaf->tuple.count);
    }
    bool is_open = is_omitted(leaf) && !known_value(it->run, leaf);
    const rx_run_value *value = is_open ? NULL : rx_run_expr(it->run, leaf);
    const rx_sinfo *exact = value ? rx_value_sinfo(cx, value) : guess;
    if (value && value->kind == RX_R_TENSOR && !it->given) it->given = exact;
    if (!is_omitted(leaf)) return rx_specialize_leaf(cx, leaf, exact);
    return rx_expr_var(cx, leaf->span,
                       rx_var_new(cx, rx_intern(cx, "constant"), leaf->span, exact));
}

static bool fits(search *it, rx_dtype dtype, const rx_dim *const *dims, int32_t rank) {
    rx_context *cx = &it->run->cx;
    const rx_sinfo *guess = rx_sinfo_tensor(cx, dtype, rank, dims, NULL);
    rx_call call = it->call->call;
    for (uint32_t i = 0; i < call.operand_count; i++)
        it->operands[i] = guessed(it, call.operands[i], guess);
    if (it->run->has_stopped) return true;
    call.operands = it->operands;
    rx_diag_log outer = rx_divert_diags(cx);
    const rx_sinfo *result = rx_infer_call(cx, &call, it->call->span);
    rx_end_diversion(cx, outer);
    if (result->kind == RX_S_TUPLE && result->count) result = result->fields[0];
    bool is_same = result->kind == RX_S_TENSOR && result->dims &&
                   result->rank == it->wanted->rank && result->dtype == it->wanted->dtype &&
                   memcmp(result->dims, it->wanted->dims, (size_t)result->rank * sizeof *dims) == 0;
    if (is_same) it->found = guess;
    return is_same;
}

/* The weights of a convolution: channels in either order, before or after a square window. */
static bool fits_window(search *it, rx_dtype dtype, const rx_dim *a, const rx_dim *b) {
    enum { MOST_AXES = 5 };
    static const int64_t windows[] = {3, 1, 5, 7, 2, 4, 11, 16};
    int32_t rank = it->wanted->rank;
    const rx_dim *dims[MOST_AXES + 2];
    for (size_t i = 0; i < RX_COUNT(windows) && rank > 2 && rank <= MOST_AXES; i++) {
        for (int32_t k = 2; k < rank; k++) dims[k] = rx_dim_int(&it->run->cx, windows[i]);
        dims[0] = dims[rank] = a;
        dims[1] = dims[rank + 1] = b;
        if (fits(it, dtype, dims, rank) || fits(it, dtype, dims + 2, rank)) return true;
    }
    return false;
}

static bool search_shapes(search *it, rx_dtype dtype) {
    enum { MOST_EXTENTS = 12 };
    rx_context *cx = &it->run->cx;
    const rx_sinfo *wanted = it->wanted;
    if (fits(it, dtype, wanted->dims, wanted->rank)) return true;
    const rx_sinfo *given = it->given ? it->given : wanted;
    if (wanted->rank + given->rank + 2 > MOST_EXTENTS) return false;
    const rx_dim *pool[MOST_EXTENTS];
    int32_t count = 0;
    for (int32_t i = wanted->rank; i--;) pool[count++] = wanted->dims[i];
    if (fits(it, dtype, pool, count)) return true; /* as for a transpose */
    for (int32_t i = given->rank; i--;) pool[count++] = given->dims[i];
    const rx_attr *groups = rx_call_attr(&it->call->call, "groups");
    pool[count++] = rx_dim_int(cx, 1);
    if (groups && groups->integer > 1 && given->rank > 1)
        pool[count++] = rx_dim_int(cx, given->dims[1]->integer / groups->integer);
    for (int32_t i = 0; i < count; i++)
        if (fits(it, dtype, &pool[i], 1)) return true;
    for (int32_t i = 0; i < count * count; i++) {
        const rx_dim *pair[] = {pool[i / count], pool[i % count]};
        if (groups ? fits_window(it, dtype, pair[0], pair[1]) : fits(it, dtype, pair, 2))
            return true;
    }
    return false;
}

static bool make_up_all(rx_run *run, const rx_expr *leaf, const rx_sinfo *sinfo) {
    for (uint32_t i = 0; leaf->kind == RX_X_TUPLE && i < leaf->tuple.count; i++)
        if (!make_up_all(run, leaf->tuple.fields[i], sinfo)) return false;
    return make_up(run, leaf, sinfo);
}

static bool guess_operands(rx_run *run, const rx_expr *call) {
    rx_context *cx = &run->cx;
    const rx_sinfo *declared = run->binding->var->sinfo;
    if (declared->kind == RX_S_TUPLE && declared->count) declared = declared->fields[0];
    if (declared->kind != RX_S_TENSOR || !declared->dims) return true;
    const rx_run_value *shape = rx_evaluate_shape(run, declared->dims, (uint32_t)declared->rank);
    if (!shape) return false;
    search it = {
        run, call,
        rx_sinfo_tensor(cx, declared->dtype, declared->rank, rx_value_sinfo(cx, shape)->dims, NULL),
        .operands = RX_NEW_ARRAY(&cx->scratch, rx_expr *, call->call.operand_count)};
    if (!search_shapes(&it, declared->dtype) &&
        !(it.given && it.given->dtype != declared->dtype && search_shapes(&it, it.given->dtype)))
        search_shapes(&it, RX_INT64);
    for (uint32_t i = 0; it.found && i < call->call.operand_count; i++)
        if (!make_up_all(run, call->call.operands[i], it.found)) return false;
    return !run->has_stopped;
}

/* ---- For a function or a kernel, the signature has them */

static bool take_from_signature(rx_run *run, const rx_sinfo *signature, rx_expr *const *arguments,
                                uint32_t count) {
    if (signature->kind != RX_S_CALLABLE || signature->opaque || signature->count < count)
        return true;
    uint32_t symbol_count = run->symbols.definitions.count;
    for (uint32_t i = 0; i < count && !run->has_stopped; i++) {
        if (rx_expr_is_omitted(arguments[i])) continue;
        rx_value_match match = {rx_run_expr(run, arguments[i]), signature->fields[i],
                                .label = "an argument"};
        rx_define_by_values(run, RX_E_RUN_ARGUMENT, &match, 1);
    }
    for (uint32_t i = 0; i < count && !run->has_stopped; i++)
        rx_make_up_annotated(run, arguments[i], signature->fields[i]);
    rx_forget_symbols(run, symbol_count);
    return !run->has_stopped;
}

static bool is_open(rx_run *run, const rx_expr *leaf) {
    for (uint32_t i = 0; leaf->kind == RX_X_TUPLE && i < leaf->tuple.count; i++)
        if (is_open(run, leaf->tuple.fields[i])) return true;
    return is_omitted(leaf) && !known_value(run, leaf);
}

bool rx_make_up_operands(rx_run *run, const rx_expr *expr) {
    const rx_call *call = &expr->call;
    bool has_open = false;
    for (uint32_t i = 0; run->binding && i < call->operand_count && !has_open; i++)
        has_open = is_open(run, call->operands[i]);
    if (!has_open) return !run->has_stopped;
    if (!call->op)
        return take_from_signature(run, call->callee->sinfo, call->operands, call->operand_count);
    if (!rx_call_has(call, RX_CALLS_KERNEL)) return guess_operands(run, expr);
    const rx_expr *arguments = call->operands[1];
    return take_from_signature(run, call->operands[0]->sinfo, arguments->tuple.fields,
                               arguments->tuple.count);
}
