/* b = a; c = f(b)  becomes  c = f(a). The same goes for a field of a known tuple, a cast that
 * learns nothing, and a constant. A variable is an output of its block only if it must be. */
#include "ir/visit.h"
#include "passes/table.h"
#include "passes/tidy/aliases.h"
#include "passes/tidy/tidy.h"

typedef struct {
    rx_context *cx;
    rx_pass_run *run;
    rx_aliases found;
    rx_map altered; /* variables whose uses read something else now, or other StructInfo */
    bool found_altered;
} canonicalizer;

static void mark_altered(rx_ir_rewriter *rw, const rx_var *input) {
    rx_map_put(rw->work, &((canonicalizer *)rw->state)->altered, input, input);
}

static const char *why_alias(const rx_binding *binding) {
    if (binding->is_match_cast) return "the cast learns nothing about";
    if (binding->value->kind == RX_X_FIELD) return "this field is";
    return binding->value->kind == RX_X_TUPLE ? "it only puts together again" : "it only renames";
}

static bool drop_alias(rx_ir_rewriter *rw, const rx_binding *input) {
    canonicalizer *c = rw->state;
    const rx_alias_facts *own = rx_alias_facts_of(&c->found, input->var);
    if (own->moves_into_cast && c->run)
        RX_APPLIED(c->run, input->var, "moved into the cast that alone reads it");
    if (!own->root) return own->moves_into_cast;
    mark_altered(rw, input->var);
    rx_expr root = {RX_X_VAR, input->value->span, own->root->sinfo, .var = (rx_var *)own->root};
    rx_replace_uses(rw, input->var, rx_rewritten(rw, &root));
    if (c->run && rx_alias_facts_of(&c->found, own->root)->heir != input->var)
        RX_APPLIED(c->run, input->var, "removed: {text} {var}", .text = why_alias(input),
                   .var = own->root);
    return true;
}

static void settle_output(rx_ir_rewriter *rw, rx_var *var, const rx_alias_facts *own) {
    rx_pass_run *run = ((canonicalizer *)rw->state)->run;
    const rx_var *input = rw->input->var;
    var->is_dataflow = !rx_must_be_output(own);
    if (own->heir) {
        var->name = own->heir->name;
        var->is_generated = own->heir->is_generated;
    }
    if (run && own->heir)
        RX_APPLIED(run, var, "takes the place of {var} as an output, which only renamed {name}",
                   .var = own->heir, .name = input->name);
    /* One that has just moved into its block was never shown as an output. */
    bool was_output = !input->is_dataflow && !(input->origin && input->origin->binding &&
                                               !input->origin->binding->block->is_dataflow);
    if (run && var->is_dataflow && was_output)
        RX_APPLIED(run, var, "no longer an output: nothing outside its block reads it");
}

static void find_altered(void *state, const rx_var *var) {
    canonicalizer *c = state;
    c->found_altered |= rx_map_get(&c->altered, var) != NULL;
}

static bool reads_altered(canonicalizer *c, const rx_binding *input) {
    c->found_altered = false;
    rx_visit_expr(&(rx_visitor){c, .use = find_altered}, input->value);
    return c->found_altered;
}

/* As in TVM, a binding that changes in any way loses its annotation. */
static bool loses_annotation(canonicalizer *c, const rx_binding *copy, const rx_binding *input) {
    return !copy->is_match_cast && copy->var->sinfo != copy->value->sinfo &&
           (rx_map_get(&c->altered, input->var) || reads_altered(c, input)) &&
           !rx_says_more(c->cx, copy->var->sinfo, copy->value->sinfo);
}

/* A cast takes in the call that was chosen for it. Any other that changes gives up the one it
 * holds. */
static void settle_cast(rx_ir_rewriter *rw, rx_binding *cast, const rx_alias_facts *own) {
    canonicalizer *c = rw->state;
    const rx_binding *input = rw->input;
    const rx_var *source =
        input->value->kind == RX_X_VAR ? rx_root_of(&c->found, input->value->var) : NULL;
    bool is_demoted =
        input->block->is_dataflow && !input->var->is_dataflow && !rx_must_be_output(own);
    if (source && rx_alias_facts_of(&c->found, source)->moves_into_cast)
        cast->value = rx_rewritten(rw, source->binding->value);
    else if (!rx_must_be_output(own) && (is_demoted || reads_altered(c, input)))
        cast->value = rx_leaf(rw->cx, cast->value);
}

static void visit_binding(rx_ir_rewriter *rw, const rx_binding *binding) {
    canonicalizer *c = rw->state;
    rx_var *var = binding->var;
    const rx_var *input = rw->input->var;
    const rx_alias_facts *own = rx_alias_facts_of(&c->found, input);
    if (binding->is_match_cast) settle_cast(rw, var->binding, own);
    rx_keep_binding(rw);
    if (binding->block->is_dataflow) settle_output(rw, var, own);
    bool is_replaced = own->heir || var->is_dataflow != input->is_dataflow;
    if (is_replaced) mark_altered(rw, input);
    if (own->knows_more && c->run)
        RX_DECLINED(c->run, input,
                    "kept: more is known of it than of the variable that it stands for");
    if (own->is_released_apart && c->run)
        RX_DECLINED(c->run, input,
                    "kept: it and the variable that it stands for are released apart");
    /* TVM overlooks a constant whose variable it has just replaced. */
    if (own->constant && !is_replaced) {
        mark_altered(rw, input);
        rx_replace_uses(rw, input, (rx_expr *)own->constant);
        if (c->run && own->reads)
            RX_APPLIED(c->run, input, "its uses now hold the constant itself");
    } else if (loses_annotation(c, binding, rw->input)) {
        var->sinfo = binding->value->sinfo;
    }
    if (var->sinfo != input->sinfo) mark_altered(rw, input);
}

static const rx_global *canonicalize_variables(rx_ir_rewriter *rw, const rx_global *global,
                                               rx_pass_run *run_or_null) {
    static const rx_rewrite_hooks hooks = {.intercept = drop_alias, .visit_binding = visit_binding};
    canonicalizer c = {rw->cx, run_or_null,
                       .found = rx_find_aliases(rw->cx, rw->work, global->function)};
    return rx_rewrite_member_with(rw, global, &hooks, &c);
}

const rx_global *rx_canonicalize_member(rx_ir_rewriter *rw, const rx_global *global,
                                        rx_pass_run *run_or_null) {
    return canonicalize_variables(rw, rx_canonicalize_symbols(rw, global, run_or_null),
                                  run_or_null);
}

static bool may_hide_knowledge(const rx_binding *binding) {
    return binding->is_match_cast || binding->var->sinfo != binding->value->sinfo ||
           binding->value->kind == RX_X_IF;
}

bool rx_canonical_form_may_specialize(const rx_module *module) {
    return rx_module_has_binding(module, may_hide_knowledge);
}

static const rx_module *canonicalize(rx_pass_run *run) {
    rx_ir_rewriter *rw = rx_start_rewrite(run->cx, run->work, run->module, NULL);
    for (uint32_t i = 0; i < run->module->globals.count; i++) {
        const rx_global *global = run->module->globals.items[i];
        if (global->function) rx_canonicalize_member(rw, global, run);
    }
    return rx_finish_rewrite(rw);
}

const rx_pass rx_canonicalize_bindings = {
    .name = "CanonicalizeBindings",
    .summary = "Removes bindings that only rename, and casts and outputs that are not needed.",
    .example = "@R.function\n"
               "def main(x: R.Tensor((\"n\",), \"float32\")):\n"
               "    m = T.int64()\n"
               "    y = R.match_cast(x, R.Tensor((m,), \"float32\"))\n"
               "    pair = (y, x)\n"
               "    first = pair[0]\n"
               "    z = R.exp(first)\n"
               "    return z\n",
    .specializes = true,
    .run = canonicalize,
};
