/* y = R.exp(x)  becomes  y = R.call_tir(cls.tir_exp, (x,), ...), and the module gains that kernel.
 * What each operator computes is in ops/legalize.h. */
#include "ir/visit.h"
#include "passes/analysis/kernel_key.h"
#include "passes/lower/kernels.h"
#include "passes/lower/target.h"
#include "passes/members.h"
#include "passes/table.h"
#include "support/suggest.h"

enum { CUSTOMIZE_LEGALIZE_MAP, SKIP_OPS, ENABLE_WARNING };

typedef struct {
    rx_pass_run *run;
    rx_legalizer legalizer;
    rx_map skipped; /* operators */
    rx_keys keys;   /* to the member that holds a kernel */
    rx_map members; /* the same by a kernel's address, which like calls share */
    rx_map called;  /* members */
    RX_VEC(const rx_global *) untargeted;
} lowering;

/* Kernels that differ only in names are one member. */
static const rx_global *member_for(rx_ir_rewriter *rw, const char *name, rx_span span,
                                   const rx_kernel *kernel, bool *is_added) {
    lowering *l = rw->state;
    const rx_global *member = rx_map_get(&l->members, kernel);
    *is_added = false;
    if (member) return member;
    const void **entry = rx_kernel_entry(&l->keys, kernel);
    if (!*entry) {
        rx_global added = rx_kernel_member(rw->cx, rx_intern(rw->cx, name), span, kernel);
        *entry = rx_add_member(rw, &added);
        *is_added = true;
    }
    rx_map_put(rw->work, &l->members, kernel, *entry);
    return *entry;
}

/* On a virtual device `add` is `add_llvm`. Its number is that of the kernel without a target. */
static const rx_global *callee_for(rx_ir_rewriter *rw, const rx_kernel_call *call, rx_span span,
                                   bool *is_added) {
    lowering *l = rw->state;
    const rx_global *member = member_for(rw, call->name, span, call->kernel, is_added);
    const rx_vdevice *device = call->outputs[0]->vdevice;
    if (device && device->kind) {
        if (*is_added) RX_PUSH(rw->work, l->untargeted, member);
        const char *name = rx_format(rw->work, "%s_%s", member->name->text, device->kind->text);
        member =
            member_for(rw, name, span,
                       rx_kernel_for_device(rw->cx, rw->module, call->kernel, device), is_added);
    }
    rx_map_put(rw->work, &l->called, member, member);
    return member;
}

/* Gives values to the sizes that only a run knows. */
static void match_sizes(rx_ir_rewriter *rw, const rx_legalization *lowered, rx_span span) {
    rx_context *cx = rw->cx;
    int32_t rank = (int32_t)lowered->size_count;
    rx_expr *shape = lowered->sizing_shape;
    if (!shape) {
        bool is_added;
        const rx_kernel_call *sizing = &lowered->sizing;
        const rx_global *callee = callee_for(rw, sizing, span, &is_added);
        rx_expr *sizes =
            rx_call_kernel(cx, rx_use_member(rw, span, callee), sizing, NULL, sizing->outputs[0]);
        rx_expr *converter = rx_expr_extern(cx, span, rx_intern(cx, "vm.builtin.tensor_to_shape"));
        shape = RX_CALL(cx, span, "call_pure_packed", RX_OPERANDS(converter, rx_leaf(cx, sizes)),
                        RX_DECLARES(rx_sinfo_shape(cx, rank, NULL)));
    }
    rx_build_match_cast(&rw->builder, NULL, rx_build_binding(&rw->builder, NULL, shape),
                        rx_sinfo_shape(cx, rank, lowered->sizes));
}

static rx_expr *call_of_kernel(rx_ir_rewriter *rw, const rx_var *var, const rx_expr *call,
                               const rx_legalization *lowered) {
    rx_pass_run *run = ((lowering *)rw->state)->run;
    bool is_added;
    if (lowered->sizes) match_sizes(rw, lowered, call->span);
    const rx_global *callee = callee_for(rw, &lowered->call, call->span, &is_added);
    RX_APPLIED(run, var,
               is_added ? "{value} becomes a call of the new kernel {name}{text}"
                        : "{value} becomes a call of {name}, which has the same loops{text}",
               .value = call, .name = callee->name,
               .text = lowered->form == RX_FORM_OF_OUR_OWN
                           ? "; it gives TVM's values, but TVM writes its loops in another way"
                           : "");
    rx_kernel_call passed = rx_with_known_fields(rw->work, lowered->call);
    return rx_call_own_kernel(rw->cx, rx_use_member(rw, call->span, callee), &passed, call->sinfo);
}

static rx_expr *legalized(rx_ir_rewriter *rw, const rx_var *var, rx_expr *value);

/* A replacement may hold calls that are not bound yet. */
static void legalize_pending(void *state, const rx_var *var) {
    rx_ir_rewriter *rw = state;
    if (var->name) return;
    rx_binding *pending = var->binding;
    rx_visit_expr(&(rx_visitor){rw, .use = legalize_pending}, pending->value);
    pending->value = legalized(rw, rw->input->var, pending->value);
    rx_build_existing(&rw->builder, pending);
}

static rx_expr *replacement_of(rx_ir_rewriter *rw, const rx_var *var, const rx_expr *call,
                               rx_expr *replacement) {
    RX_APPLIED(((lowering *)rw->state)->run, var,
               "{text} needs no kernel of its own: it is written with {value}",
               .text = rx_format(&rw->cx->arena, "`R.%s`", rx_op_name(call->call.op)),
               .value = replacement);
    rx_visit_expr(&(rx_visitor){rw, .use = legalize_pending}, replacement);
    return legalized(rw, var, replacement);
}

/* `value` itself if it stays. Remarks go to `var`. */
static rx_expr *legalized(rx_ir_rewriter *rw, const rx_var *var, rx_expr *value) {
    lowering *l = rw->state;
    const rx_op *op = value->kind == RX_X_CALL ? value->call.op : NULL;
    if (!op || rx_op_has(op, RX_CALLS)) return value;
    if (rx_map_get(&l->skipped, op)) {
        RX_DECLINED(l->run, var, "kept: `skip_ops` names {value}", .value = value);
        return value;
    }
    rx_legalization lowered = rx_legalize_call(&l->legalizer, value);
    if (lowered.replacement) return replacement_of(rw, var, value, lowered.replacement);
    if (lowered.form == RX_FORM_ONLY_TO_RUN)
        RX_DECLINED(l->run, var, "kept: TVM makes no kernel for {value} in this pass",
                    .value = value);
    else if (lowered.call.kernel)
        return call_of_kernel(rw, var, value, &lowered);
    else
        RX_DECLINED(l->run, var,
                    lowered.lacks_sinfo
                        ? "kept: {text}, and a kernel needs it; `R.match_cast` can state it"
                        : "kept: {text}",
                    .text = lowered.reason);
    return value;
}

static void visit_binding(rx_ir_rewriter *rw, const rx_binding *binding) {
    rx_expr *value = legalized(rw, binding->var, binding->value);
    if (value == binding->value) return;
    ((lowering *)rw->state)->run->has_specialized |= value->sinfo != binding->var->sinfo;
    if (!binding->is_match_cast) {
        binding->var->sinfo = value->sinfo;
        rx_replace_value(rw, value);
        return;
    }
    rx_remove_binding(rw);
    /* As in TVM, the call gets a binding of its own, where it can be fused. */
    rx_bind_in_place_of(rw, rw->input, rx_leaf(rw->cx, value));
}

/* TVM names an operator `relax.nn.relu`. */
static bool skip(lowering *l, const rx_name *name) {
    static const char prefix[] = "relax.";
    rx_context *cx = l->run->cx;
    bool has_prefix = strncmp(name->text, prefix, strlen(prefix)) == 0;
    const char *bare = has_prefix ? name->text + strlen(prefix) : name->text;
    const rx_op *op = rx_op_find(bare);
    if (op && has_prefix) {
        rx_map_put(l->run->work, &l->skipped, op, op);
        return true;
    }
    rx_suggestion near = {.word = bare};
    for (uint32_t i = 0; i < rx_op_count(); i++) rx_suggest(&near, rx_op_name(rx_op_at(i)));
    rx_diag *diag =
        rx_report(cx, RX_E_PASS_ARGUMENT, rx_span_at(0),
                  "`skip_ops` of `LegalizeOps` has `%.80s`, which names no operator", name->text);
    if (op || near.best)
        rx_diag_help(cx, diag, "Did you mean `%s%s`?", prefix, op ? bare : near.best);
    return false;
}

static const rx_module *legalize(rx_pass_run *run) {
    static const rx_rewrite_hooks hooks = {.visit_binding = visit_binding};
    lowering l = {run, .legalizer = {.cx = run->cx}, .keys = {.arena = run->work}};
    const rx_attr *skipped = &run->arguments[SKIP_OPS];
    for (uint32_t i = 0; i < skipped->count; i++) {
        if (!skip(&l, skipped->items[i].string)) return run->module;
    }
    for (uint32_t i = 0; i < run->module->globals.count; i++) {
        const rx_global *global = run->module->globals.items[i];
        if (!global->kernel || !global->kernel->is_private) continue;
        const void **entry = rx_kernel_entry(&l.keys, global->kernel);
        if (!*entry || rx_name_compare(global->name, ((const rx_global *)*entry)->name) < 0)
            *entry = global;
    }
    rx_ir_rewriter *rw = rx_start_rewrite(run->cx, run->work, run->module, &l);
    rx_members functions = rx_functions_by_name(run->work, run->module);
    for (uint32_t i = 0; i < functions.count; i++)
        rx_rewrite_member(rw, functions.items[i], &hooks);
    for (uint32_t i = 0; i < l.untargeted.count; i++) {
        if (!rx_map_get(&l.called, l.untargeted.items[i]))
            rx_remove_member(rw, l.untargeted.items[i]);
    }
    return rx_finish_rewrite(rw);
}

const rx_pass rx_legalize_ops = {
    .name = "LegalizeOps",
    .summary = "Turns each operator into a call of a kernel that spells out its loops.",
    .params = {{"customize_legalize_map", RX_TAKES_NONE, "None",
                "TVM takes Python functions here, so it can only be `None`."},
               {"skip_ops", RX_TAKES_NAMES, "None",
                "Operators to leave as they are, such as `\"relax.nn.relu\"`."},
               {"enable_warning", RX_TAKES_BOOL, "False",
                "Has no effect: a remark always says why an operator stays."}},
    .example = "@R.function\n"
               "def main(x: R.Tensor((2, 3), \"float32\"), w: R.Tensor((3, 4), \"float32\")):\n"
               "    y = R.matmul(x, w)\n"
               "    return y\n",
    .run = legalize,
};
