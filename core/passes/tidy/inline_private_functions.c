/* Puts the body of a private function in place of each call of it, and tidies the caller. */
#include "ir/visit.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/mutation.h"
#include "passes/analysis/symbols.h"
#include "passes/members.h"
#include "passes/table.h"
#include "passes/tidy/tidy.h"
#include "sinfo/relate.h"
#include "support/bounds.h"
#include "verify/rules.h"

/* Calls and bodies inside one another. What is left of the limit is for the printer. */
enum { DEEPEST = RX_MAX_NESTING / 2 };

typedef struct {
    rx_pass_run *run;
    rx_ir_rewriter *rw;
    rx_call_graph graph;
    int64_t room; /* for bindings */
    uint32_t depth;
    bool is_refused;
    bool tidies;    /* as TVM does, every function, if any can be inlined */
    rx_map symbols; /* of the callee at hand, those that have been replaced */
    rx_map writers;
} inliner;

static const rx_rewrite_hooks HOOKS;

static bool is_inlinable(const inliner *in, const rx_call_node *node) {
    return node->global->function && !rx_is_exposed(in->run->module, node->global) &&
           !node->is_recursive;
}

/* If not, it says why. */
static bool may_inline(const inliner *in, const rx_var *at, const rx_call_node *node) {
    const rx_function *callee = node->global->function, *caller = in->rw->function;
    if (!is_inlinable(in, node)) {
        RX_DECLINED(in->run, at, "not inlined: {name} is {text}", .name = callee->name,
                    .text = callee->is_private ? "recursive" : "public");
        return false;
    }
    bool allows_effects = !caller->is_pure || rx_is_forced_pure(caller);
    const rx_expr *effect = allows_effects ? NULL : rx_first_impure_call_in(&callee->body);
    if (effect)
        RX_DECLINED(
            in->run, at,
            "not inlined: {name} calls {value} under `relax.force_pure`, which its caller lacks",
            .name = callee->name, .value = effect);
    return !effect;
}

static bool is_within_limits(inliner *in, const rx_binding *call) {
    if (in->is_refused || (in->room >= 0 && in->depth <= DEEPEST)) return !in->is_refused;
    in->is_refused = true;
    if (in->room < 0)
        rx_report(in->run->cx, RX_E_LIMIT, call->statement,
                  "inlining would add more bindings than the limit of %d", RX_MAX_INLINED_BINDINGS);
    else
        rx_report(in->run->cx, RX_E_LIMIT, call->statement,
                  "calls and branches are nested more deeply than the limit of %d", DEEPEST);
    return false;
}

static void take_from_argument(void *state, rx_symbol *symbol, const rx_dim *value) {
    inliner *in = state;
    if (rx_map_get(&in->symbols, symbol) || value->dtype != symbol->dtype) return;
    rx_map_put(in->rw->work, &in->symbols, symbol, value);
    rx_replace_symbol(in->rw, symbol, value);
}

/* Each copy of the callee defines symbols of its own. */
static void renew(void *state, rx_symbol *symbol) {
    inliner *in = state;
    if (!rx_map_get(&in->symbols, symbol))
        rx_map_put(in->rw->work, &in->symbols, symbol, rx_renew_symbol(in->rw, symbol));
}

typedef struct {
    const rx_shape_env *env;
    bool is_found;
} search;

static void find_undefined(void *state, rx_symbol *symbol, bool is_extent) {
    search *s = state;
    (void)is_extent;
    s->is_found |= !rx_env_has(s->env, symbol);
}

/* A cast, if the pattern has a symbol whose value the argument's StructInfo did not show. */
static void bind_param(rx_ir_rewriter *rw, const rx_var *param, rx_expr *argument) {
    const rx_sinfo *pattern = rx_rewritten_sinfo(rw, param->sinfo);
    search s = {&rw->builder.env, false};
    rx_sinfo_visit_definitions(pattern, find_undefined, &s);
    rx_expr *use = s.is_found ? rx_build_match_cast(&rw->builder, param->name, argument, pattern)
                              : rx_build_binding(&rw->builder, param->name, argument);
    rw->builder.at.last->var->is_dataflow = false;
    rx_replace_uses(rw, param, use);
}

/* As in TVM, the parameters are bound in a dataflow block, and the callee's blocks keep their
 * kinds, so that they split the block of the call. Gives the result. */
static rx_expr *copy_callee(inliner *in, const rx_function *callee, const rx_call *call) {
    rx_ir_rewriter *rw = in->rw;
    rx_replacement_mark mark = rx_save_replacements(rw);
    bool in_dataflow = rw->builder.at.in_dataflow;
    rx_span dataflow_span = rw->builder.at.dataflow_span;
    in->symbols = (rx_map){0};
    for (uint32_t i = 0; i < callee->param_count; i++)
        rx_visit_meetings(callee->params[i]->sinfo, call->operands[i]->sinfo, take_from_argument,
                          in);
    rx_visit_defined_symbols(callee, renew, in);

    rw->builder.at.in_dataflow = true;
    for (uint32_t i = 0; i < callee->param_count; i++)
        bind_param(rw, callee->params[i], call->operands[i]);
    rw->builder.at.in_dataflow = false;
    in->room -= callee->param_count + 1;
    in->depth++;
    rx_expr *result = rx_copy_body(rw, &callee->body, &HOOKS);
    in->depth--;
    rw->builder.at.in_dataflow = in_dataflow;
    rw->builder.at.dataflow_span = dataflow_span;
    rx_restore_replacements(rw, mark);
    return result;
}

static void visit_binding(rx_ir_rewriter *rw, const rx_binding *binding) {
    inliner *in = rw->state;
    const rx_expr *call = binding->value;
    const rx_global *callee = rx_called_global(call);
    in->room--;
    if (!callee || !callee->function) return;
    const rx_call_node *node = rx_call_node_of(&in->graph, callee->name);
    if (!may_inline(in, binding->var, node) || !is_within_limits(in, binding)) return;
    RX_APPLIED(in->run, binding->var, "inlined {name}, which is defined on {place}",
               .name = callee->name, .place = callee->name_span);
    rx_expr *result = copy_callee(in, node->global->function, &call->call);
    /* The callee may have declared a kind, rank or dtype that its body does not show. */
    if (rx_sinfo_match(rw->cx, call->sinfo, result->sinfo).fit < RX_FIT_NEEDS_VALUES)
        result = rx_build_match_cast(&rw->builder, NULL, result, call->sinfo);
    rx_replace_value(rw, result);
}

static void enter_body(rx_ir_rewriter *rw, const rx_body *input) {
    (void)input;
    ((inliner *)rw->state)->depth++;
}

static void leave_body(rx_ir_rewriter *rw) { ((inliner *)rw->state)->depth--; }

static const rx_rewrite_hooks HOOKS = {
    .enter_body = enter_body, .leave_body = leave_body, .visit_binding = visit_binding};

static const rx_global *inline_into(rx_ir_rewriter *rw, const rx_global *global) {
    const inliner *in = rw->state;
    global = rx_rewrite_member(rw, global, &HOOKS);
    if (!in->tidies || in->is_refused) return global;
    return rx_remove_unused_bindings(rw, rx_canonicalize_member(rw, global, NULL), in->writers,
                                     NULL);
}

static void count_binding(void *room, const rx_binding *binding) {
    const rx_expr *value = binding->value;
    *(int64_t *)room += 1 + (rx_called_global(value) ? value->call.operand_count + 1 : 0);
}

static const rx_module *inline_all(rx_pass_run *run) {
    inliner in = {run, .graph = rx_call_graph_of(run->cx, run->work, run->module),
                  .room = RX_MAX_INLINED_BINDINGS,
                  .writers = rx_find_writers(run->cx, run->work, run->module)};
    /* One copy of each function adds nothing. */
    rx_visit_module(&(rx_visitor){&in.room, .binding = count_binding}, run->module);
    bool *is_reached = RX_NEW_ARRAY(run->work, bool, in.graph.count);
    for (uint32_t i = 0; i < in.graph.count; i++) {
        is_reached[i] = !is_inlinable(&in, &in.graph.nodes[i]);
        in.tidies |= !is_reached[i];
    }
    in.rw = rx_start_rewrite(run->cx, run->work, run->module, &in);
    rx_rewrite_reachable(in.rw, &in.graph, is_reached, inline_into);
    if (in.is_refused) return NULL;
    for (uint32_t i = 0; i < in.graph.count; i++) {
        const rx_call_node *node = &in.graph.nodes[i];
        const rx_name *name = node->global->name;
        if (!is_reached[i]) {
            rx_remove_member(in.rw, node->global);
            RX_APPLIED(run, NULL, "removed: it is private, and no call of it is left",
                       .member = name);
        } else if (is_inlinable(&in, node)) {
            RX_DECLINED(run, NULL, "kept: it is still named where it could not be inlined",
                        .member = name);
        }
    }
    return rx_finish_rewrite(in.rw);
}

const rx_pass rx_inline_private_functions = {
    .name = "InlinePrivateFunctions",
    .summary =
        "Puts the body of each private function in place of its calls, unless it is recursive.",
    .example =
        "@I.ir_module\n"
        "class Module:\n"
        "    @R.function(private=True)\n"
        "    def square(x: R.Tensor((\"n\",), \"float32\")) -> R.Tensor((\"n\",), \"float32\"):\n"
        "        y = R.multiply(x, x)\n"
        "        return y\n"
        "\n"
        "    @R.function\n"
        "    def main(x: R.Tensor((4,), \"float32\")):\n"
        "        a = Module.square(x)\n"
        "        b = Module.square(a)\n"
        "        return b\n",
    .specializes = true,
    .run = inline_all,
};
