/* Moves each local function into the module. What it captured becomes further parameters, and then
 * `R.make_closure` takes the place of its definition and `R.invoke_pure_closure` that of a call. */
#include "ir/visit.h"
#include "ops/ops.h"
#include "passes/analysis/symbols.h"
#include "passes/table.h"
#include "passes/tidy/lambda_names.h"
#include "sinfo/relate.h"

typedef RX_VEC(rx_expr *) leaves;

/* A local function that is being lifted. */
typedef struct {
    const rx_binding *input;
    const rx_global *global;
    RX_VEC(const rx_var *) vars; /* that it captures */
    RX_VEC(rx_symbol *) symbols; /* from outside, that it mentions */
    rx_map seen;                 /* both of those, and what it binds itself */
    bool is_recursive;
    leaves captured; /* the values that its closure holds */
    leaves received; /* the parameters that take them */
    RX_VEC(rx_var *) params;
} lambda;

typedef struct {
    rx_pass_run *run;
    rx_ir_rewriter *rw;
    rx_map names;
    lambda *open; /* the innermost */
    /* Variables of the input. A closure is an R.Object, which can only be invoked, captured or
     * returned, so one that has `other_uses` is cast back to its Callable. */
    rx_map closures, other_uses;
    rx_map members; /* that stand for those which capture nothing */
} lifter;

static const rx_rewrite_hooks HOOKS;

/* Uses */

static void count_use(void *state, const rx_expr *leaf) {
    lifter *l = state;
    if (leaf->kind == RX_X_VAR && leaf->sinfo->kind == RX_S_CALLABLE)
        rx_map_place(l->run->work, &l->other_uses, leaf->var)->number++;
}

static void discount(lifter *l, const rx_expr *leaf) {
    if (leaf && leaf->kind == RX_X_VAR && leaf->sinfo->kind == RX_S_CALLABLE)
        rx_map_place(l->run->work, &l->other_uses, leaf->var)->number--;
}

static void discount_call(void *l, const rx_binding *binding) {
    if (binding->value->kind == RX_X_CALL) discount(l, binding->value->call.callee);
}

static void discount_result(void *l, const rx_function *function) {
    discount(l, function->body.result);
}

/* Captures */

static bool is_new(lifter *l, const void *var_or_symbol) {
    rx_map_slot *slot = rx_map_place(l->run->work, &l->open->seen, var_or_symbol);
    return slot->number++ == 0;
}

static void own_params(void *l, const rx_function *function) {
    for (uint32_t i = 0; i < function->param_count; i++) is_new(l, function->params[i]);
}

static bool own_binding(void *l, const rx_binding *binding) {
    is_new(l, binding->var);
    return true;
}

static void capture_var(void *state, const rx_var *var) {
    lifter *l = state;
    if (var == l->open->input->var)
        l->open->is_recursive = true;
    else if (is_new(l, var) && !rx_map_get(&l->members, var))
        RX_PUSH(l->run->work, l->open->vars, var);
}

static rx_expr *value_of(rx_ir_rewriter *rw, rx_symbol *symbol) {
    return rx_rewritten(rw, rx_expr_prim(rw->cx, symbol->span, rx_dim_symbol(symbol)));
}

static void capture_symbol(void *state, rx_symbol *symbol) {
    lifter *l = state;
    if (is_new(l, symbol) &&
        rx_env_has(&l->rw->builder.env, value_of(l->rw, symbol)->sinfo->value->symbol))
        RX_PUSH(l->run->work, l->open->symbols, symbol);
}

static void find_captures(lifter *l, const rx_function *function) {
    rx_visit_function(&(rx_visitor){l, .enter_function = own_params, .enter_binding = own_binding,
                                    .use = capture_var, .shape_var = capture_var},
                      function);
    rx_visit_mentioned_symbols(function, capture_symbol, l);
}

/* The lifted function */

/* Without shape variables, which may now be later parameters. */
static const rx_sinfo *in_signature(rx_ir_rewriter *rw, const rx_sinfo *input) {
    if (input->has_shape_var) return rx_sinfo_erase(rw->cx, &(rx_shape_env){0}, input);
    return rx_rewritten_sinfo(rw, input);
}

static rx_expr *add_param(rx_ir_rewriter *rw, lambda *f, const rx_var *like,
                          rx_shape_env *defined) {
    rx_var *param = rx_var_new(rw->cx, like->name, like->span, in_signature(rw, like->sinfo));
    rx_expr *use = rx_expr_use(rw->cx, like->span, param);
    RX_PUSH(rw->work, f->params, param);
    rx_env_define_pattern(defined, param->sinfo);
    rx_replace_uses(rw, like, use);
    return use;
}

/* A Shape where it can be, as every release of TVM can spell a symbol in one. */
static rx_expr *carrier_of(rx_context *cx, rx_expr *prim) {
    return prim->sinfo->dtype == RX_INT64 ? rx_expr_shape(cx, prim->span, &prim->sinfo->value, 1)
                                          : prim;
}

/* Its own parameters, the captured variables, and the outer symbols that none of those defines. */
static void make_params(rx_ir_rewriter *rw, lambda *f) {
    const rx_function *input = f->input->value->function;
    rx_expr **outer = RX_NEW_ARRAY(rw->work, rx_expr *, f->symbols.count);
    for (uint32_t i = 0; i < f->vars.count; i++) {
        rx_var *var = (rx_var *)f->vars.items[i];
        RX_PUSH(rw->work, f->captured,
                rx_rewritten(rw, rx_expr_var(rw->cx, input->name_span, var)));
    }
    for (uint32_t i = 0; i < f->symbols.count; i++) outer[i] = value_of(rw, f->symbols.items[i]);
    for (uint32_t i = 0; i < f->symbols.count; i++) rx_renew_symbol(rw, f->symbols.items[i]);

    rx_shape_env defined = {.arena = rw->work};
    for (uint32_t i = 0; i < input->param_count; i++) add_param(rw, f, input->params[i], &defined);
    for (uint32_t i = 0; i < f->vars.count; i++) {
        rx_expr *use = add_param(rw, f, f->vars.items[i], &defined);
        RX_PUSH(rw->work, f->received, use);
    }
    for (uint32_t i = 0; i < f->symbols.count; i++) {
        rx_symbol *symbol = f->symbols.items[i];
        rx_expr *inner = value_of(rw, symbol);
        if (rx_env_has(&defined, inner->sinfo->value->symbol)) continue;
        const rx_name *name = rx_joined_name(rw->cx, symbol->name->text, "_value");
        rx_var *param = rx_var_new(rw->cx, name, symbol->span, carrier_of(rw->cx, inner)->sinfo);
        RX_PUSH(rw->work, f->params, param);
        RX_PUSH(rw->work, f->captured, carrier_of(rw->cx, outer[i]));
        RX_PUSH(rw->work, f->received, rx_expr_var(rw->cx, symbol->span, param));
    }
}

static rx_expr *closure_of(rx_ir_rewriter *rw, const lambda *f, leaves held) {
    rx_span at = f->input->value->function->name_span;
    return RX_CALL(rw->cx, at, "make_closure",
                   RX_OPERANDS(rx_use_member(rw, at, f->global),
                               rx_expr_tuple(rw->cx, at, held.items, held.count)));
}

/* From here on `closure` stands for `var`, which was a Callable. */
static void stand_in(lifter *l, const rx_var *var, rx_expr *closure) {
    rx_ir_rewriter *rw = l->rw;
    if (rx_map_number(&l->other_uses, var))
        closure = rx_build_match_cast(&rw->builder, var->name, closure,
                                      rx_rewritten_sinfo(rw, var->sinfo));
    else
        rx_map_put(rw->work, &l->closures, var, var);
    rx_replace_uses(rw, var, closure);
}

typedef struct {
    const rx_var *var;
    uint32_t depth;
    int64_t uses;
} self_count;

static void count_self(void *state, const rx_var *var) {
    self_count *c = state;
    c->uses += var == c->var;
}

static bool enter_self(void *state, const rx_binding *binding) {
    ((self_count *)state)->depth += binding->value->kind == RX_X_FUNCTION;
    return true;
}

static void leave_self(void *state, const rx_binding *binding) {
    self_count *c = state;
    const rx_expr *callee = binding->value->kind == RX_X_CALL ? binding->value->call.callee : NULL;
    c->depth -= binding->value->kind == RX_X_FUNCTION;
    c->uses -= !c->depth && callee && callee->kind == RX_X_VAR && callee->var == c->var;
}

/* Whether a function does more with itself than to call itself. */
static bool needs_own_closure(const lambda *f) {
    self_count c = {.var = f->input->var};
    rx_visit_function(
        &(rx_visitor){&c, .enter_binding = enter_self, .binding = leave_self, .use = count_self},
        f->input->value->function);
    return c.uses > 0;
}

static void build_body(lifter *l, lambda *f, rx_function *lifted) {
    rx_ir_rewriter *rw = l->rw;
    const rx_var *self = f->input->var;
    const rx_sinfo *declared = lifted->result;
    rx_builder_scope scope = rx_begin_function(&rw->builder, lifted);
    if (!f->captured.count) {
        rx_map_put(rw->work, &l->members, self, f->global);
    } else if (f->is_recursive && needs_own_closure(f)) {
        stand_in(l, self,
                 rx_build_binding(&rw->builder, self->name, closure_of(rw, f, f->received)));
    }
    rx_expr *result = rx_copy_body(rw, &f->input->value->function->body, &HOOKS);
    rx_end_function(&rw->builder, scope, lifted, result);
    /* As in TVM, the result is the body's, unless callers would then lack a kind, rank or dtype. */
    if (declared->kind != RX_S_CALLABLE &&
        rx_sinfo_match(rw->cx, declared, lifted->result).fit < RX_FIT_NEEDS_VALUES)
        lifted->result = declared;
}

static void add_member(lifter *l, lambda *f) {
    rx_ir_rewriter *rw = l->rw;
    const rx_function *input = f->input->value->function;
    rx_replacement_mark mark = rx_save_replacements(rw);
    make_params(rw, f);
    rx_function *lifted = RX_COPY(&rw->cx->arena, input, 1);
    lifted->name = rx_map_get(&l->names, f->input);
    lifted->params = RX_COPY(&rw->cx->arena, f->params.items, f->params.count);
    lifted->param_count = f->params.count;
    lifted->result = in_signature(rw, input->result);
    lifted->is_local = false;
    lifted->is_private = true;
    /* It is added before it has its body, which may name it. */
    rx_global global = {RX_G_FUNCTION, lifted->name, input->span, input->name_span,
                        .function = lifted};
    f->global = rx_add_member(rw, &global);
    build_body(l, f, lifted);
    f->global = rx_replace_member(rw, &global);
    rx_restore_replacements(rw, mark);
}

static void explain(const lifter *l, const lambda *f) {
    const rx_var *at = f->input->var;
    const rx_name *name = f->global->name;
    if (!f->captured.count) {
        RX_APPLIED(l->run, at, "became the member {name}; it captures nothing", .name = name);
        return;
    }
    rx_buffer captured = {.arena = &l->run->cx->arena};
    for (uint32_t i = f->params.count - f->captured.count; i < f->params.count; i++)
        rx_write_format(&captured, "%s`%s`", captured.length ? ", " : "",
                        f->params.items[i]->name->text);
    RX_APPLIED(l->run, at, "became the member {name}, and a closure that holds {text}",
               .name = name, .text = rx_buffer_text(&captured));
}

/* Calls and definitions */

static void lift(lifter *l, const rx_binding *input) {
    lambda f = {.input = input}, *outer = l->open;
    l->open = &f;
    find_captures(l, input->value->function);
    add_member(l, &f);
    l->open = outer;
    explain(l, &f);
    if (f.captured.count)
        stand_in(l, input->var,
                 rx_expr_var(l->rw->cx, input->var->span,
                             rx_bind_in_place_of(l->rw, input, closure_of(l->rw, &f, f.captured))));
}

static leaves rewritten_operands(rx_ir_rewriter *rw, const rx_call *call) {
    leaves operands = {0};
    for (uint32_t i = 0; i < call->operand_count; i++) {
        rx_expr *operand = rx_rewritten(rw, call->operands[i]);
        RX_PUSH(&rw->cx->arena, operands, operand);
    }
    return operands;
}

/* A closure calls itself directly, and passes on what it received. */
static rx_expr *own_call(const lifter *l, const rx_expr *input) {
    rx_ir_rewriter *rw = l->rw;
    leaves operands = rewritten_operands(rw, &input->call);
    for (uint32_t i = 0; i < l->open->received.count; i++)
        RX_PUSH(&rw->cx->arena, operands, l->open->received.items[i]);
    rx_call call = {.callee = rx_use_member(rw, input->call.callee->span, l->open->global),
                    .operands = operands.items,
                    .operand_count = operands.count};
    return rx_expr_call(rw->cx, input->span, &call);
}

static rx_expr *invocation(rx_ir_rewriter *rw, const rx_expr *input) {
    leaves operands = rewritten_operands(rw, &input->call);
    return RX_CALL(rw->cx, input->span,
                   rx_call_is_impure(&input->call) ? "invoke_closure" : "invoke_pure_closure",
                   RX_OPERANDS(rx_rewritten(rw, input->call.callee),
                               rx_expr_tuple(rw->cx, input->span, operands.items, operands.count)),
                   RX_DECLARES(rx_rewritten_sinfo(rw, input->sinfo)));
}

static bool intercept(rx_ir_rewriter *rw, const rx_binding *input) {
    lifter *l = rw->state;
    const rx_expr *value = input->value;
    const rx_expr *callee = value->kind == RX_X_CALL ? value->call.callee : NULL;
    const rx_var *called = callee && callee->kind == RX_X_VAR ? callee->var : NULL;
    if (value->kind == RX_X_FUNCTION)
        lift(l, input);
    else if (called && l->open && called == l->open->input->var && l->open->captured.count)
        rx_bind_in_place_of(rw, input, own_call(l, value));
    else if (called && rx_map_get(&l->closures, called))
        rx_bind_in_place_of(rw, input, invocation(rw, value));
    else
        return false;
    return true;
}

/* A call of a lifted function may give a closure. */
static void visit_binding(rx_ir_rewriter *rw, const rx_binding *binding) {
    const rx_var *input = rw->input->var;
    rx_keep_binding(rw);
    if (input->sinfo->kind == RX_S_CALLABLE && binding->var->sinfo->kind == RX_S_OBJECT)
        stand_in(rw->state, input, rx_expr_var(rw->cx, input->span, binding->var));
}

static rx_expr *visit_use(rx_ir_rewriter *rw, rx_expr *use) {
    const rx_global *member = rx_map_get(&((lifter *)rw->state)->members, use->var);
    return member ? rx_use_member(rw, use->span, member) : use;
}

static const rx_rewrite_hooks HOOKS = {
    .intercept = intercept, .visit_binding = visit_binding, .visit_use = visit_use};

static const rx_module *lift_all(rx_pass_run *run) {
    const rx_module *module = run->module;
    lifter l = {run, .names = rx_name_lambdas(run->cx, run->work, module)};
    if (!l.names.count) return module;
    rx_visit_module(&(rx_visitor){&l, .leave_function = discount_result, .binding = discount_call,
                                  .leaf = count_use},
                    module);
    l.rw = rx_start_rewrite(run->cx, run->work, module, &l);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        if (module->globals.items[i]->function)
            rx_rewrite_member(l.rw, module->globals.items[i], &HOOKS);
    }
    return rx_finish_rewrite(l.rw);
}

const rx_pass rx_lambda_lift = {
    .name = "LambdaLift",
    .summary = "Moves local functions into the module, with closures for what they capture.",
    .example = "@R.function\n"
               "def main(x: R.Tensor((4,), \"float32\"), y: R.Tensor((4,), \"float32\")):\n"
               "    @R.function\n"
               "    def shift(a: R.Tensor((4,), \"float32\")) -> R.Tensor((4,), \"float32\"):\n"
               "        b = R.add(a, y)\n"
               "        return b\n"
               "\n"
               "    z = shift(x)\n"
               "    return z\n",
    .run = lift_all,
};
