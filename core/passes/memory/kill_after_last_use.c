/* Each tensor, storage and object is released right after the last binding that uses it. */
#include "ir/uses.h"
#include "ir/visit.h"
#include "ops/ops.h"
#include "passes/memory/explicit.h"
#include "passes/progress.h"
#include "passes/table.h"
#include "passes/tidy/tidy.h"

typedef enum { TENSOR, STORAGE, OBJECT, KIND_COUNT, NOT_HELD = KIND_COUNT } kind;

typedef struct {
    RX_VEC(rx_var *) of_kind[KIND_COUNT];
} releases;

typedef struct {
    rx_pass_run *run;
    rx_uses uses;
    RX_VEC(const rx_binding *) open; /* NULL stands for the result of a body */
    rx_map last_users;               /* by variable */
    rx_map released;                 /* by the program itself */
    rx_map due;                      /* a binding to the releases after it */
} killer;

static void count_uses(rx_ir_rewriter *rw, const rx_function *input) {
    if (!input->is_local) rx_count_uses(&((killer *)rw->state)->uses, input);
}

static bool is_alias(const rx_binding *binding) { return binding->value->kind == RX_X_VAR; }

/* It would hold on to what it names. */
static bool drop_unused_alias(rx_ir_rewriter *rw, const rx_binding *input) {
    killer *k = rw->state;
    if (!is_alias(input) || rx_uses_of(&k->uses, input->var)) return false;
    return !input->is_match_cast || input->var->sinfo == input->value->sinfo;
}

static bool enter_binding(void *state, const rx_binding *binding) {
    killer *k = state;
    const rx_expr *value = binding->value;
    bool releases_operand = value->kind == RX_X_CALL && rx_call_has(&value->call, RX_RELEASES);
    if (releases_operand && value->call.operands[0]->kind == RX_X_VAR)
        rx_map_put(k->run->work, &k->released, value->call.operands[0]->var, binding);
    RX_PUSH(k->run->work, k->open, binding);
    return true;
}

static void leave_binding(void *state, const rx_binding *binding) {
    (void)binding;
    ((killer *)state)->open.count--;
}

static void note_use(void *state, const rx_var *var) {
    killer *k = state;
    rx_map_put(k->run->work, &k->last_users, var, k->open.count ? RX_LAST(k->open) : NULL);
}

static kind kind_of(const rx_binding *binding) {
    const rx_expr *value = binding->value;
    rx_sinfo_kind held = binding->var->sinfo->kind;
    if (rx_is_call_of(value, "memory.alloc_storage") || rx_is_call_of(value, "vm.alloc_storage"))
        return STORAGE;
    if ((value->kind == RX_X_CONSTANT && !binding->is_match_cast) || held == RX_S_CALLABLE ||
        held == RX_S_SHAPE || held == RX_S_PRIM)
        return NOT_HELD;
    return held == RX_S_TENSOR ? TENSOR : OBJECT;
}

/* As in TVM, nothing in a body is released from its first `if` or local function on. */
static void schedule_body(rx_ir_rewriter *rw, const rx_body *body) {
    killer *k = rw->state;
    const rx_binding *barrier = rx_first_binding(body);
    for (; barrier && !rx_expr_holds_body(barrier->value); barrier = rx_next_binding(barrier))
        rx_map_put(rw->work, &k->due, barrier, RX_NEW(rw->work, releases));
    RX_EACH_BINDING(binding, body) {
        kind held = kind_of(binding);
        const rx_binding *user = rx_map_get(&k->last_users, binding->var);
        if (held == NOT_HELD || !user || rx_map_get(&k->released, binding->var)) continue;
        releases *due = rx_map_get(&k->due, user);
        if (due) {
            RX_PUSH(rw->work, due->of_kind[held], binding->var);
        } else if (barrier) {
            RX_DECLINED(k->run, binding->var,
                        "not released: TVM releases nothing from the {text} on {place} on",
                        .text = barrier->value->kind == RX_X_IF ? "`if`" : "local function",
                        .place = barrier->statement);
        }
    }
}

static void find_last_users(rx_ir_rewriter *rw, const rx_function *input) {
    if (input->is_local) return;
    killer *k = rw->state;
    uint32_t count = rx_count_variables(input);
    rx_map_reserve(rw->work, &k->last_users, count);
    rx_map_reserve(rw->work, &k->due, count);
    rx_visit_function(
        &(rx_visitor){k, .enter_binding = enter_binding, .binding = leave_binding, .use = note_use},
        input);
}

static void release_after(rx_ir_rewriter *rw, const rx_binding *binding) {
    static const char *const operators[] = {"memory.kill_tensor", "memory.kill_storage",
                                            "vm.kill_object"};
    killer *k = rw->state;
    const releases *due = rx_map_get(&k->due, rw->input);
    const char *bar = rx_bar_to_effects(rw);
    rx_span span = binding->value->span;
    rx_keep_binding(rw);
    for (kind held = TENSOR; due && held < KIND_COUNT; held++) {
        for (uint32_t i = 0; i < due->of_kind[held].count; i++) {
            rx_var *var = due->of_kind[held].items[i];
            if (bar) {
                RX_DECLINED(k->run, var, "not released: {text}", .text = bar);
                continue;
            }
            RX_APPLIED(k->run, var, "released after its last use, on {place}",
                       .place = binding->statement);
            rx_expr *use = rx_rewritten(rw, &(rx_expr){RX_X_VAR, span, var->sinfo, .var = var});
            /* An object may be a DTensor, which the rule refuses. */
            rx_build_binding(
                &rw->builder, rx_intern(rw->cx, "_"),
                RX_NORMAL_CALL(rw->cx, span, operators[held], RX_OPERANDS(use),
                               .result = held == OBJECT ? NULL : rx_sinfo_tuple(rw->cx, NULL, 0)));
        }
    }
}

static const rx_module *release_all(rx_pass_run *run) {
    static const rx_rewrite_hooks tidying = {.enter_function = count_uses,
                                             .intercept = drop_unused_alias};
    static const rx_rewrite_hooks releasing = {.enter_function = find_last_users,
                                               .enter_body = schedule_body,
                                               .visit_binding = release_after};
    killer k = {run, .uses.arena = run->work};
    run->has_specialized = rx_canonical_form_may_specialize(run->module);
    rx_ir_rewriter *rw = rx_start_rewrite(run->cx, run->work, run->module, &k);
    for (uint32_t i = 0; i < run->module->globals.count; i++) {
        const rx_global *global = run->module->globals.items[i];
        if (!global->function) continue;
        global = rx_canonicalize_member(rw, global, NULL);
        if (rx_function_has_binding(global->function, is_alias))
            global = rx_rewrite_member(rw, global, &tidying);
        rx_rewrite_member(rw, global, &releasing);
    }
    return rx_finish_rewrite(rw);
}

const rx_pass rx_kill_after_last_use = {
    .name = "KillAfterLastUse",
    .summary = "Releases each tensor and storage right after its last use.",
    .needs = {{"ToNonDataflow", "a release is an effect", rx_has_dataflow},
              {"RemovePurityChecking", "a release is an effect", rx_checks_purity}},
    .example = "@R.function(pure=False)\n"
               "def main(x: R.Tensor((4,), \"float32\")):\n"
               "    a = R.exp(x)\n"
               "    b = R.exp(a)\n"
               "    return b\n",
    .run = release_all,
};
