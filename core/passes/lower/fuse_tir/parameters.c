/* A kernel takes tensors and scalars, so the parameters of private functions are first made plain.
 */
#include "ir/uses.h"
#include "ops/ops.h"
#include "passes/analysis/free_symbols.h"
#include "passes/lower/fuse_tir/steps.h"
#include "passes/members.h"

typedef RX_VEC(rx_expr *) leaves;

typedef struct {
    const rx_function *old;
    RX_VEC(rx_var *) params;
    const bool *is_used;         /* of each old one; only when removing */
    RX_VEC(rx_symbol *) symbols; /* that come as scalars, last */
} change;

typedef struct {
    /* Whether the function changes. If so it fills in the rest of `c`. */
    bool (*plan)(rx_pass_run *run, const rx_global *global, change *c);
    /* The new arguments for the old, both of the output. */
    void (*pass)(rx_ir_rewriter *rw, const change *c, rx_expr *const *old, leaves *arguments);
    void (*enter_body)(rx_ir_rewriter *rw, const rx_body *input);
    /* Whether a call can give what the new signature needs. NULL if any can. */
    bool (*suits)(rx_arena *work, const change *c, const rx_expr *call);
} method;

typedef struct {
    const method *method;
    rx_map changes; /* by name */
} changer;

static bool call_anew(rx_ir_rewriter *rw, const rx_binding *input) {
    const changer *state = rw->state;
    const change *c = rx_entry_of_callee(&state->changes, input);
    if (!c) return false;
    const rx_expr *value = input->value;
    rx_call call = value->call;
    rx_expr **old = RX_NEW_ARRAY(rw->work, rx_expr *, call.operand_count);
    for (uint32_t i = 0; i < call.operand_count; i++) old[i] = rx_rewritten(rw, call.operands[i]);
    leaves arguments = {0};
    state->method->pass(rw, c, old, &arguments);
    call.callee = rx_use_member(rw, call.callee->span, call.callee->global);
    call.operands = RX_COPY(&rw->cx->arena, arguments.items, arguments.count);
    call.operand_count = arguments.count;
    rx_bind_in_place_of(rw, input, rx_expr_call(rw->cx, value->span, &call));
    return true;
}

static bool can_change(rx_arena *work, const method *m, const change *c,
                       const rx_call_sites *sites) {
    for (uint32_t i = 0; m->suits && i < sites->calls.count; i++) {
        if (!m->suits(work, c, sites->calls.items[i])) return false;
    }
    return sites->mentions == sites->calls.count;
}

/* A member first gets its new parameters over its old body, and is then copied like any other. */
static const rx_module *change_signatures(rx_pass_run *run, const rx_module *module,
                                          const method *m) {
    changer state = {.method = m};
    rx_map sites = {0};
    rx_ir_rewriter *rw = rx_start_rewrite(run->cx, run->work, module, &state);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        rx_global global = *module->globals.items[i];
        change c = {.old = global.function};
        uint32_t remark_count = run->remarks->count;
        if (!c.old || rx_is_exposed(module, &global) || !m->plan(run, &global, &c)) continue;
        if (!sites.count) sites = rx_find_call_sites(run->work, module);
        if (!can_change(run->work, m, &c, rx_map_get(&sites, global.name))) {
            run->remarks->count = remark_count;
            continue;
        }
        global.function = RX_COPY(&run->cx->arena, c.old, 1);
        global.function->params = RX_COPY(&run->cx->arena, c.params.items, c.params.count);
        global.function->param_count = c.params.count;
        rx_replace_member(rw, &global);
        rx_map_put(run->work, &state.changes, global.name, RX_COPY(run->work, &c, 1));
    }
    rx_rewrite_hooks hooks = {.enter_body = m->enter_body, .intercept = call_anew};
    for (uint32_t i = 0; state.changes.count && i < module->globals.count; i++) {
        if (module->globals.items[i]->function)
            rx_rewrite_member(rw, module->globals.items[i], &hooks);
    }
    return rx_finish_rewrite(rw);
}

/* ---- Tuples */

static void add_fields(rx_pass_run *run, change *c, rx_var *param) {
    const rx_sinfo *sinfo = param->sinfo;
    if (sinfo->kind != RX_S_TUPLE) RX_PUSH(run->work, c->params, param);
    for (uint32_t i = 0; sinfo->kind == RX_S_TUPLE && i < sinfo->count; i++) {
        const rx_name *name = rx_numbered_name(run->cx, param->name->text, "_", i);
        add_fields(run, c, rx_var_new(run->cx, name, param->span, sinfo->fields[i]));
    }
}

static bool plan_expansion(rx_pass_run *run, const rx_global *global, change *c) {
    bool has_tuple = false;
    for (uint32_t i = 0; i < c->old->param_count; i++) {
        rx_var *param = c->old->params[i];
        add_fields(run, c, param);
        if (param->sinfo->kind != RX_S_TUPLE) continue;
        has_tuple = true;
        RX_APPLIED(run, NULL, "takes the fields of {var} one by one, as a kernel takes no tuple",
                   .member = global->name, .var = param);
    }
    return has_tuple;
}

static void pass_fields(rx_ir_rewriter *rw, const rx_sinfo *param, rx_expr *value,
                        leaves *arguments) {
    value = rx_leaf(rw->cx, value);
    if (param->kind != RX_S_TUPLE) RX_PUSH(rw->work, *arguments, value);
    for (uint32_t i = 0; param->kind == RX_S_TUPLE && i < param->count; i++)
        pass_fields(rw, param->fields[i],
                    value->kind == RX_X_TUPLE ? value->tuple.fields[i]
                                              : rx_expr_field(rw->cx, value->span, value, i),
                    arguments);
}

static void pass_expanded(rx_ir_rewriter *rw, const change *c, rx_expr *const *old,
                          leaves *arguments) {
    for (uint32_t i = 0; i < c->old->param_count; i++)
        pass_fields(rw, c->old->params[i]->sinfo, old[i], arguments);
}

/* The value of an old parameter, from the new ones at `*next`. */
static rx_expr *gathered(rx_ir_rewriter *rw, const rx_var *old, const rx_sinfo *sinfo,
                         rx_var *const **next) {
    if (sinfo->kind != RX_S_TUPLE)
        return rx_rewritten(rw, rx_expr_var(rw->cx, old->span, *(*next)++));
    rx_expr **fields = RX_NEW_ARRAY(rw->work, rx_expr *, sinfo->count);
    for (uint32_t i = 0; i < sinfo->count; i++)
        fields[i] = gathered(rw, old, sinfo->fields[i], next);
    return rx_build_binding(&rw->builder, old->name,
                            rx_expr_tuple(rw->cx, old->span, fields, sinfo->count));
}

static void gather_tuples(rx_ir_rewriter *rw, const rx_body *input) {
    const change *c = rx_map_get(&((changer *)rw->state)->changes, rw->global->name);
    if (!c || input != &rw->global->function->body) return;
    rx_var *const *next = c->params.items;
    for (uint32_t i = 0; i < c->old->param_count; i++) {
        const rx_var *old = c->old->params[i];
        rx_expr *value = gathered(rw, old, old->sinfo, &next);
        if (old->sinfo->kind == RX_S_TUPLE) rx_replace_uses(rw, old, value);
    }
}

const rx_module *rx_expand_tuple_parameters(rx_pass_run *run, const rx_module *module) {
    return change_signatures(run, module,
                             &(method){plan_expansion, pass_expanded, .enter_body = gather_tuples});
}

/* ---- Unused parameters */

static void add_scalars(rx_pass_run *run, change *c) {
    rx_context *cx = run->cx;
    rx_free_symbols needed = {.env = {.arena = run->work}};
    for (uint32_t i = 0; i < c->params.count; i++)
        rx_define_symbols_of(&needed.env, c->params.items[i]);
    for (uint32_t i = 0; i < c->params.count; i++)
        rx_search_sinfo(&needed, c->params.items[i]->sinfo);
    rx_search_body(&needed, &c->old->body);
    rx_search_sinfo(&needed, c->old->result);
    for (uint32_t i = needed.found.count; i > 0; i--) {
        rx_symbol *symbol = needed.found.items[i - 1];
        const rx_name *name = rx_joined_name(cx, "param_", symbol->name->text);
        const rx_sinfo *sinfo = rx_sinfo_prim(cx, symbol->dtype, rx_dim_symbol(symbol));
        RX_PUSH(run->work, c->symbols, symbol);
        RX_PUSH(run->work, c->params, rx_var_new(cx, name, symbol->span, sinfo));
    }
}

static bool plan_removal(rx_pass_run *run, const rx_global *global, change *c) {
    rx_uses uses = {.arena = run->work};
    rx_count_uses(&uses, c->old);
    bool *is_used = RX_NEW_ARRAY(run->work, bool, c->old->param_count);
    for (uint32_t i = 0; i < c->old->param_count; i++) {
        rx_var *param = c->old->params[i];
        is_used[i] = rx_uses_of(&uses, param) > 0;
        if (is_used[i])
            RX_PUSH(run->work, c->params, param);
        else
            RX_APPLIED(run, NULL, "no longer takes {var}, which it does not read",
                       .member = global->name, .var = param);
    }
    if (c->params.count == c->old->param_count) return false;
    c->is_used = is_used;
    add_scalars(run, c);
    return true;
}

static bool gives_scalars(rx_arena *work, const change *c, const rx_expr *call) {
    if (!c->symbols.count) return true;
    rx_map sizes = rx_sizes_at_call(work, c->old, call->call.operands);
    for (uint32_t i = 0; i < c->symbols.count; i++) {
        if (!rx_map_get(&sizes, c->symbols.items[i])) return false;
    }
    return true;
}

static void pass_used(rx_ir_rewriter *rw, const change *c, rx_expr *const *old, leaves *arguments) {
    for (uint32_t i = 0; i < c->old->param_count; i++) {
        if (c->is_used[i]) RX_PUSH(rw->work, *arguments, old[i]);
    }
    if (!c->symbols.count) return;
    rx_map sizes = rx_sizes_at_call(rw->work, c->old, old);
    for (uint32_t i = 0; i < c->symbols.count; i++)
        RX_PUSH(
            rw->work, *arguments,
            rx_expr_prim(rw->cx, rw->input->value->span, rx_map_get(&sizes, c->symbols.items[i])));
}

const rx_module *rx_remove_unused_parameters(rx_pass_run *run, const rx_module *module) {
    return change_signatures(run, module,
                             &(method){plan_removal, pass_used, .suits = gives_scalars});
}
