#include "run/inputs/needs.h"

#include <math.h>

#include "arith/prove.h"
#include "ir/build.h"
#include "ir/visit.h"
#include "kernel/visit.h"

enum { DEEPEST_STUDIED_CALL = 16, LARGEST_BOUND = 32 /* in nodes */ };

typedef struct rx_needs {
    rx_run *run;
    rx_map by_key, studied;
    uint32_t depth;
} rx_needs;

static const rx_need no_need;

const rx_need *rx_need_of(const rx_run *run, const void *key) {
    const rx_need *need = run->needs ? rx_map_get(&run->needs->by_key, key) : NULL;
    return need ? need : &no_need;
}

const rx_need *rx_field_need(const rx_need *tuple, uint32_t index) {
    return index < tuple->field_count && tuple->fields[index] ? tuple->fields[index] : &no_need;
}

static rx_need *need_for(rx_needs *needs, const void *key) {
    rx_arena *arena = &needs->run->cx.arena;
    rx_map_slot *slot = rx_map_place(arena, &needs->by_key, key);
    if (!slot->value) slot->value = RX_NEW(arena, rx_need);
    return slot->value;
}

static rx_need *field_for(rx_arena *arena, rx_need *tuple, uint32_t index, uint32_t count) {
    if (!tuple->fields) {
        tuple->fields = RX_NEW_ARRAY(arena, rx_need *, count);
        tuple->field_count = count;
    }
    if (index >= tuple->field_count) return RX_NEW(arena, rx_need);
    if (!tuple->fields[index]) tuple->fields[index] = RX_NEW(arena, rx_need);
    return tuple->fields[index];
}

/* Either may be NULL. */
static const rx_dim *tighter(rx_context *cx, const rx_dim *a, const rx_dim *b) {
    if (!a || !b || a == b) return a ? a : b;
    const rx_dim *least = rx_simplify(cx, rx_dim_binary(cx, RX_DIM_MIN, a, b));
    return least->size <= LARGEST_BOUND ? least : rx_dim_int(cx, 1);
}

static void merge(rx_context *cx, rx_need *into, const rx_need *from) {
    if (into == from) return;
    into->is_positive |= from->is_positive;
    into->is_passed_on |= from->is_passed_on;
    if (from->pattern) into->pattern = from->pattern;
    if (from->likeness) into->likeness = from->likeness;
    into->bound = tighter(cx, into->bound, from->bound);
    for (uint32_t i = 0; i < from->field_count; i++)
        if (from->fields[i])
            merge(cx, field_for(&cx->arena, into, i, from->field_count), from->fields[i]);
}

static bool is_new(rx_needs *needs, const void *subject) {
    return !rx_map_place(&needs->run->cx.arena, &needs->studied, subject)->number++;
}

/* ---- In a kernel */

typedef struct {
    const void *target; /* a variable, or the data of a buffer */
    const rx_kexpr *value;
} assignment;

typedef struct {
    rx_kvisitor visitor;
    rx_needs *needs;
    RX_VEC(assignment) assignments;
} kernel_study;

static void ask_of_kexpr(rx_needs *needs, const rx_kexpr *expr, const rx_need *need) {
    rx_context *cx = &needs->run->cx;
    bool is_choice = expr->kind == RX_K_SELECT || expr->kind == RX_K_IF_THEN_ELSE;
    bool is_sum = expr->kind == RX_K_BINARY && expr->op == RX_DIM_ADD;
    if (expr->kind == RX_K_LOAD)
        merge(cx, need_for(needs, expr->buffer->data), need);
    else if (expr->kind == RX_K_VAR)
        merge(cx, need_for(needs, expr->var), need);
    else if (expr->kind == RX_K_CAST || is_choice || is_sum)
        for (uint32_t i = is_choice; i < expr->operands.count; i++)
            ask_of_kexpr(needs, rx_k_operand(expr, i), need);
}

static void note_indices(rx_kvisitor *visitor, const rx_kexpr *access) {
    rx_kexprs shape = access->buffer->shape;
    for (uint32_t i = 0; i < access->operands.count && i < shape.count; i++)
        if (shape.items[i]->dim)
            ask_of_kexpr(((kernel_study *)visitor)->needs, rx_k_operand(access, i),
                         &(rx_need){.bound = shape.items[i]->dim});
}

/* The operand that had best be positive, or NULL. */
static const rx_kexpr *positive_operand(const rx_kexpr *expr) {
    if (expr->kind == RX_K_BINARY)
        return expr->op >= RX_DIM_DIV && expr->op <= RX_DIM_FLOORMOD ? rx_k_operand(expr, 1) : NULL;
    if (expr->kind != RX_K_INTRINSIC) return NULL;
    switch (expr->intrinsic) {
    case RX_I_POW:
        return rx_k_operand(expr, 1)->kind == RX_K_FLOAT &&
                       rx_k_operand(expr, 1)->real == floor(rx_k_operand(expr, 1)->real)
                   ? NULL
                   : rx_k_operand(expr, 0);
    case RX_I_LOG:
    case RX_I_LOG2:
    case RX_I_LOG10:
    case RX_I_SQRT:
    case RX_I_RSQRT: return rx_k_operand(expr, 0);
    case RX_I_FMOD:
    case RX_I_TRUNCMOD: return rx_k_operand(expr, 1);
    default: return NULL;
    }
}

static bool note_kexpr(rx_kvisitor *visitor, const rx_kexpr *expr) {
    const rx_kexpr *positive = positive_operand(expr);
    if (positive)
        ask_of_kexpr(((kernel_study *)visitor)->needs, positive, &(rx_need){.is_positive = true});
    if (expr->kind == RX_K_LOAD) note_indices(visitor, expr);
    return true;
}

static bool note_statement(rx_kvisitor *visitor, const rx_kstmt *statement) {
    kernel_study *study = (kernel_study *)visitor;
    rx_arena *scratch = &study->needs->run->cx.scratch;
    if (statement->kind == RX_KS_LET)
        RX_PUSH(scratch, study->assignments,
                (assignment){statement->let.var, statement->let.value});
    if (statement->kind != RX_KS_STORE) return true;
    const rx_symbol *data = statement->store.target->buffer->data;
    need_for(study->needs, data)->is_written = true;
    RX_PUSH(scratch, study->assignments, (assignment){data, statement->store.value});
    return true;
}

static bool skip_region(rx_kvisitor *visitor, const rx_kregion *region) {
    (void)visitor, (void)region;
    return false;
}

static void study_kernel(rx_needs *needs, const rx_kernel *kernel) {
    if (!is_new(needs, kernel)) return;
    kernel_study study = {{.statement = note_statement,
                           .expr = note_kexpr,
                           .target = note_indices,
                           .region = skip_region},
                          .needs = needs};
    rx_k_visit_kernel(&study.visitor, kernel);
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        if (!kernel->params[i].buffer) continue;
        rx_need *need = need_for(needs, kernel->params[i].buffer->data);
        need->is_passed_on = need->is_written;
    }
    for (uint32_t i = study.assignments.count; i--;) {
        assignment it = study.assignments.items[i];
        ask_of_kexpr(needs, it.value, rx_need_of(needs->run, it.target));
    }
}

/* ---- In a function, from its result back to its parameters */

static void ask_of(rx_needs *needs, const rx_expr *expr, const rx_need *need) {
    rx_context *cx = &needs->run->cx;
    if (need == &no_need) return;
    if (expr->kind == RX_X_VAR) merge(cx, need_for(needs, expr->var), need);
    if (expr->kind == RX_X_CONSTANT) merge(cx, need_for(needs, expr->constant), need);
    for (uint32_t i = 0; expr->kind == RX_X_TUPLE && i < expr->tuple.count; i++)
        ask_of(needs, expr->tuple.fields[i], need->fields ? rx_field_need(need, i) : need);
    if (expr->kind != RX_X_FIELD) return;
    const rx_expr *tuple = expr->field.tuple;
    if (tuple->kind == RX_X_VAR) {
        rx_need *whole = need_for(needs, tuple->var);
        merge(cx, field_for(&cx->arena, whole, expr->field.index, tuple->sinfo->count), need);
    }
}

/* A callee's bounds are in its own symbols. `sizes` maps those to the dimensions of its caller. */
static void meet(rx_needs *needs, rx_map *sizes, const rx_dim *own, const rx_sinfo *given,
                 uint32_t axis) {
    if (own && own->kind == RX_DIM_SYMBOL && given->dims && (int32_t)axis < given->rank)
        rx_map_put(&needs->run->cx.scratch, sizes, own->symbol, given->dims[axis]);
}

static const rx_dim *callers_size(void *sizes, const rx_dim *symbol) {
    const rx_dim *size = rx_map_get(sizes, symbol->symbol);
    return size ? size : symbol;
}

static rx_need in_callers_symbols(rx_needs *needs, rx_map *sizes, rx_need need) {
    if (need.bound)
        need.bound = rx_dim_substitute(&needs->run->cx, need.bound, callers_size, sizes);
    return need;
}

static void pass_to_kernel(rx_needs *needs, const rx_kernel *kernel, rx_expr *const *arguments,
                           uint32_t count, const rx_need *of_result) {
    study_kernel(needs, kernel);
    if (count > kernel->param_count) return;
    rx_map sizes = {0};
    for (uint32_t i = 0; i < count; i++) {
        const rx_kbuffer *buffer = kernel->params[i].buffer;
        for (uint32_t axis = 0; buffer && axis < buffer->shape.count; axis++)
            meet(needs, &sizes, buffer->shape.items[axis]->dim, arguments[i]->sinfo, axis);
    }
    rx_need of_outputs = *of_result;
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            const rx_kparam *param = &kernel->params[i];
            rx_need need =
                *rx_need_of(needs->run, param->buffer ? param->buffer->data : param->var);
            /* A lowered call has its outputs among its arguments. */
            if (pass == 0 && need.is_written && arguments[i]->kind == RX_X_VAR)
                of_outputs = *rx_need_of(needs->run, arguments[i]->var);
            if (pass == 0 || need.is_written) continue;
            need = in_callers_symbols(needs, &sizes, need);
            if (need.is_passed_on) {
                need.is_positive |= of_outputs.is_positive;
                if (!need.bound) need.bound = of_outputs.bound;
            }
            if (need.is_positive || need.bound) ask_of(needs, arguments[i], &need);
        }
    }
}

/* An operand of unknown dtype or shape is best made like the one that it is combined with. */
static void liken_operands(rx_needs *needs, const rx_call *call) {
    for (uint32_t i = 0; i < 2 && call->operand_count == 2; i++) {
        const rx_sinfo *own = call->operands[i]->sinfo, *other = call->operands[1 - i]->sinfo;
        if ((own->dtype == RX_VOID || !own->dims) && other->dtype != RX_VOID && !other->has_symbols)
            ask_of(needs, call->operands[i], &(rx_need){.likeness = other});
    }
}

static void study_operator(rx_needs *needs, const rx_expr *expr, const rx_need *of_result) {
    const rx_call *call = &expr->call;
    rx_context *cx = &needs->run->cx;
    rx_need elements = {.is_positive = of_result->is_positive, .bound = of_result->bound};
    if (rx_call_has(call, RX_ALIASES)) ask_of(needs, call->operands[0], &elements);
    if (rx_call_has(call, RX_BROADCASTS)) liken_operands(needs, call);
    if (!rx_op_can_legalize(call->op) || rx_call_has(call, RX_HAS_EFFECTS)) return;
    rx_kernel_call made = rx_legalize_call(&needs->run->legalizer, expr).call;
    if (made.kernel) {
        pass_to_kernel(needs, made.kernel, made.inputs, made.input_count, &elements);
        return;
    }
    /* With no kernel to show the bound, the shortest axis of the data is a safe one. */
    for (uint32_t i = 1; i < call->operand_count; i++) {
        const rx_expr *operand = call->operands[i];
        if (!rx_operand_holds_indices(call, i)) continue;
        const rx_sinfo *data = call->operands[0]->sinfo;
        if (!data->dims) ask_of(needs, operand, &(rx_need){.bound = rx_dim_int(cx, 1)});
        for (int32_t axis = 0; data->dims && axis < data->rank; axis++)
            ask_of(needs, operand, &(rx_need){.bound = data->dims[axis]});
    }
}

static void study_function(rx_needs *needs, const rx_function *function);

static void study_call(rx_needs *needs, const rx_expr *expr, const rx_need *of_result) {
    const rx_call *call = &expr->call;
    const rx_expr *callee = rx_call_has(call, RX_CALLS_KERNEL) ? call->operands[0] : call->callee;
    if (!callee) {
        study_operator(needs, expr, of_result);
        return;
    }
    callee = rx_expr_resolve(callee);
    const rx_global *global = callee->kind == RX_X_GLOBAL ? callee->global : NULL;
    rx_expr *const *arguments = call->op ? call->operands[1]->tuple.fields : call->operands;
    uint32_t count = call->op ? call->operands[1]->tuple.count : call->operand_count;
    if (global && global->kernel)
        pass_to_kernel(needs, global->kernel, arguments, count, of_result);
    const rx_function *function = global                          ? global->function
                                  : callee->kind == RX_X_FUNCTION ? callee->function
                                                                  : NULL;
    if (!function) return;
    study_function(needs, function);
    if (count != function->param_count) return;
    rx_map sizes = {0};
    for (uint32_t i = 0; i < count; i++) {
        const rx_sinfo *own = function->params[i]->sinfo;
        for (int32_t axis = 0; own->dims && axis < own->rank; axis++)
            meet(needs, &sizes, own->dims[axis], arguments[i]->sinfo, (uint32_t)axis);
    }
    for (uint32_t i = 0; i < count; i++) {
        rx_need need =
            in_callers_symbols(needs, &sizes, *rx_need_of(needs->run, function->params[i]));
        ask_of(needs, arguments[i], &need);
    }
}

typedef struct {
    rx_arena *arena;
    RX_VEC(const rx_binding *) all;
} binding_list;

static void add_binding(void *state, const rx_binding *binding) {
    binding_list *list = state;
    RX_PUSH(list->arena, list->all, binding);
}

static void study_function(rx_needs *needs, const rx_function *function) {
    if (needs->depth == DEEPEST_STUDIED_CALL || !is_new(needs, function)) return;
    needs->depth++;
    binding_list bindings = {.arena = &needs->run->cx.scratch};
    rx_visit_function(&(rx_visitor){.state = &bindings, .binding = add_binding}, function);
    for (uint32_t i = bindings.all.count; i--;) {
        const rx_binding *binding = bindings.all.items[i];
        if (binding->is_match_cast) need_for(needs, binding->var)->pattern = binding->var->sinfo;
        const rx_need *need = rx_need_of(needs->run, binding->var);
        if (binding->value->kind == RX_X_CALL)
            study_call(needs, binding->value, need);
        else
            ask_of(needs, binding->value, need);
    }
    needs->depth--;
}

void rx_find_needs(rx_run *run, const rx_global *entry) {
    run->needs = RX_NEW(&run->cx.arena, rx_needs);
    run->needs->run = run;
    if (entry->kernel)
        study_kernel(run->needs, entry->kernel);
    else
        study_function(run->needs, entry->function);
}
