/* b = a; c = f(b)  becomes  c = f(a). The same goes for a field of a known tuple, a cast that
 * learns nothing, and a constant. A variable is an output of its block only if it must be. */
#include "ir/visit.h"
#include "passes/analysis/mutation.h"
#include "passes/table.h"
#include "passes/tidy/tidy.h"
#include "sinfo/relate.h"

/* What is known of a variable of the input. */
typedef struct {
    const rx_expr *value;    /* with variables and fields of known tuples seen through */
    const rx_expr *constant; /* that it is bound to directly, or as a field */
    const rx_var *root;      /* the first variable that holds the same, if this one can go */
    const rx_var *heir;   /* an alias that was the output in its place, and whose name it takes */
    uint32_t reads;       /* of it and of its aliases, by what stays */
    bool moves_into_cast; /* the one that reads it */
    bool is_used_outside; /* its block */
    bool is_altered;      /* its uses read another variable or value, or it has other StructInfo */
    bool knows_more;      /* it would be an alias, but for its annotation */
} facts;

typedef struct {
    rx_context *cx;
    rx_arena *work;
    rx_pass_run *run;
    rx_map facts;
    bool found_altered;
    RX_VEC(const rx_binding *) aliases, casts;
    RX_VEC(const rx_block *) blocks; /* the open one of each body; NULL at its result */
} planner;

static facts *facts_of(planner *p, const rx_var *var) {
    rx_map_slot *slot = rx_map_place(p->work, &p->facts, var);
    if (!slot->value) slot->value = RX_NEW(p->work, facts);
    return slot->value;
}

/* Whether uses may rely on a kind, rank or dtype that only the annotation gives. */
static bool says_more(rx_context *cx, const rx_sinfo *annotation, const rx_sinfo *value) {
    if (annotation == value) return false;
    rx_match match = rx_sinfo_match(cx, annotation, value);
    return match.fit < RX_FIT_NEEDS_VALUES && match.clash.part != RX_PART_DEVICE;
}

/* Planning */

static const rx_expr *known_value(planner *p, const rx_expr *expr) {
    const facts *known = expr->kind == RX_X_VAR ? rx_map_get(&p->facts, expr->var) : NULL;
    return known && known->value ? known->value : expr;
}

static bool is_same_value(const rx_expr *a, const rx_expr *b) {
    return a == b || (a->kind == RX_X_VAR && b->kind == RX_X_VAR && a->var == b->var);
}

/* `t` for (t[0], t[1]), if it has no other fields; else NULL. */
static const rx_expr *repacked(planner *p, const rx_expr *tuple) {
    const rx_expr *whole = NULL;
    for (uint32_t i = 0; i < tuple->tuple.count; i++) {
        const rx_expr *field = known_value(p, tuple->tuple.fields[i]);
        if (field->kind != RX_X_FIELD || field->field.index != i ||
            field->field.tuple->sinfo->count != tuple->tuple.count)
            return NULL;
        const rx_expr *source = known_value(p, field->field.tuple);
        if (whole && !is_same_value(whole, source)) return NULL;
        whole = source;
    }
    return whole;
}

static const rx_expr *unwrapped(planner *p, const rx_expr *value) {
    const rx_expr *inner = value->kind == RX_X_TUPLE ? repacked(p, value) : NULL;
    if (value->kind == RX_X_FIELD) {
        const rx_expr *tuple = known_value(p, value->field.tuple);
        if (tuple->kind == RX_X_TUPLE && value->field.index < tuple->tuple.count)
            inner = tuple->tuple.fields[value->field.index];
    }
    return inner ? inner : value;
}

static const rx_var *root_of(planner *p, const rx_var *var) {
    const rx_var *root = facts_of(p, var)->root;
    return root ? root : var;
}

static void forget_read(void *p, const rx_expr *leaf) {
    if (leaf->kind == RX_X_VAR && leaf->var->binding) facts_of(p, root_of(p, leaf->var))->reads--;
}

static void plan_binding(void *state, const rx_binding *binding) {
    planner *p = state;
    const rx_var *var = binding->var;
    const rx_expr *value = unwrapped(p, binding->value);
    facts *own = facts_of(p, var);
    own->value = known_value(p, value);
    if (binding->is_match_cast && value->kind == RX_X_VAR) RX_PUSH(p->work, p->casts, binding);
    if (var->symbol) return;
    if (value->kind == RX_X_CONSTANT && !says_more(p->cx, var->sinfo, value->sinfo))
        own->constant = value;
    if (value->kind != RX_X_VAR || (binding->is_match_cast && var->sinfo != binding->value->sinfo))
        return;
    own->knows_more = says_more(p->cx, var->sinfo, value->sinfo);
    if (own->knows_more) return;
    own->root = root_of(p, value->var);
    rx_visit_expr(&(rx_visitor){p, .leaf = forget_read}, binding->value);
    RX_PUSH(p->work, p->aliases, binding);
}

static void note_use(void *state, const rx_var *var) {
    planner *p = state;
    if (!var->binding) return;
    const rx_block *home = var->binding->block;
    facts_of(p, root_of(p, var))->reads++;
    facts_of(p, var)->is_used_outside |=
        home->is_dataflow && (!p->blocks.count || RX_LAST(p->blocks) != home);
}

static void note_leaf(void *p, const rx_expr *leaf) {
    if (leaf->kind == RX_X_VAR) note_use(p, leaf->var);
}

static bool enter_binding(void *state, const rx_binding *binding) {
    RX_LAST(((planner *)state)->blocks) = binding->block;
    return true;
}

static void leave_binding(void *state, const rx_binding *binding) {
    RX_LAST(((planner *)state)->blocks) = NULL;
    plan_binding(state, binding);
}

static void enter_body(void *state, const rx_body *body) {
    planner *p = state;
    (void)body;
    RX_PUSH(p->work, p->blocks, NULL);
}

static void leave_body(void *state, const rx_body *body) {
    (void)body;
    ((planner *)state)->blocks.count--;
}

/* In lv = f(x); gv = lv; R.output(gv), it is `gv` whose name stays. */
static void choose_heirs(planner *p) {
    for (uint32_t i = 0; i < p->aliases.count; i++) {
        const rx_var *alias = p->aliases.items[i]->var;
        const facts *own = facts_of(p, alias);
        facts *root = facts_of(p, own->root);
        if (own->is_used_outside && !root->is_used_outside && !root->heir && own->root->binding &&
            own->root->binding->block->is_dataflow)
            root->heir = alias;
    }
}

static bool is_output(const facts *own) { return own->is_used_outside || own->heir; }

/* As in TVM, lv = f(x); gv = R.match_cast(lv, ...) becomes gv = R.match_cast(f(x), ...) if `gv` is
 * an output and nothing else reads `lv`. The call moves down, which memory that changes would
 * notice. */
static void choose_nestings(planner *p, const rx_function *function) {
    if (!p->casts.count || rx_find_mutation(p->work, function).written.count) return;
    for (uint32_t i = 0; i < p->casts.count; i++) {
        const rx_binding *cast = p->casts.items[i];
        const facts *own = facts_of(p, cast->var);
        if (own->root || !is_output(own) || cast->value->kind != RX_X_VAR) continue;
        const rx_binding *source = root_of(p, cast->value->var)->binding;
        if (!source || source->block != cast->block || source->is_match_cast) continue;
        facts *inner = facts_of(p, source->var);
        inner->moves_into_cast = inner->reads == 1 && !is_output(inner) && !inner->constant &&
                                 !source->var->symbol && source->value->kind != RX_X_FUNCTION;
    }
}

/* Rewriting */

static const char *why_alias(const rx_binding *binding) {
    if (binding->is_match_cast) return "the cast learns nothing about";
    if (binding->value->kind == RX_X_FIELD) return "this field is";
    return binding->value->kind == RX_X_TUPLE ? "it only puts together again" : "it only renames";
}

static bool drop_alias(rx_ir_rewriter *rw, const rx_binding *input) {
    planner *p = rw->state;
    facts *own = facts_of(p, input->var);
    if (own->moves_into_cast && p->run)
        RX_APPLIED(p->run, input->var, "moved into the cast that alone reads it");
    if (!own->root) return own->moves_into_cast;
    own->is_altered = true;
    rx_expr root = {RX_X_VAR, input->value->span, own->root->sinfo, .var = (rx_var *)own->root};
    rx_replace_uses(rw, input->var, rx_rewritten(rw, &root));
    if (p->run && facts_of(p, own->root)->heir != input->var)
        RX_APPLIED(p->run, input->var, "removed: {text} {var}", .text = why_alias(input),
                   .var = own->root);
    return true;
}

static void settle_output(rx_ir_rewriter *rw, rx_var *var, const facts *own) {
    rx_pass_run *run = ((planner *)rw->state)->run;
    const rx_var *input = rw->input->var;
    var->is_dataflow = !is_output(own);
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

static void find_altered(void *state, const rx_expr *leaf) {
    planner *p = state;
    p->found_altered |= leaf->kind == RX_X_VAR && facts_of(p, leaf->var)->is_altered;
}

static bool reads_altered(planner *p, const rx_binding *input) {
    p->found_altered = false;
    rx_visit_expr(&(rx_visitor){p, .leaf = find_altered}, input->value);
    return p->found_altered;
}

/* As in TVM, a binding that changes in any way loses its annotation. */
static bool loses_annotation(planner *p, const rx_binding *copy, const rx_binding *input) {
    return !copy->is_match_cast && copy->var->sinfo != copy->value->sinfo &&
           (facts_of(p, input->var)->is_altered || reads_altered(p, input)) &&
           !says_more(p->cx, copy->var->sinfo, copy->value->sinfo);
}

/* A cast takes in the call that was chosen for it. Any other that changes gives up the one it
 * holds. */
static void settle_cast(rx_ir_rewriter *rw, rx_binding *cast, const facts *own) {
    planner *p = rw->state;
    const rx_binding *input = rw->input;
    const rx_var *source = input->value->kind == RX_X_VAR ? root_of(p, input->value->var) : NULL;
    bool is_demoted = input->block->is_dataflow && !input->var->is_dataflow && !is_output(own);
    if (source && facts_of(p, source)->moves_into_cast)
        cast->value = rx_rewritten(rw, source->binding->value);
    else if (!is_output(own) && (is_demoted || reads_altered(p, input)))
        cast->value = rx_leaf(rw->cx, cast->value);
}

static void visit_binding(rx_ir_rewriter *rw, const rx_binding *binding) {
    planner *p = rw->state;
    rx_var *var = binding->var;
    const rx_var *input = rw->input->var;
    facts *own = facts_of(p, input);
    if (binding->is_match_cast) settle_cast(rw, var->binding, own);
    rx_keep_binding(rw);
    if (binding->block->is_dataflow) settle_output(rw, var, own);
    own->is_altered = own->heir || var->is_dataflow != input->is_dataflow;
    if (own->knows_more && p->run)
        RX_DECLINED(p->run, input, "kept: its annotation says more than is known of {value}",
                    .value = rw->input->value);
    /* TVM overlooks a constant whose variable it has just replaced. */
    if (own->constant && !own->is_altered) {
        own->is_altered = true;
        rx_replace_uses(rw, input, (rx_expr *)own->constant);
        if (p->run && own->reads)
            RX_APPLIED(p->run, input, "its uses now hold the constant itself");
    } else if (loses_annotation(p, binding, rw->input)) {
        var->sinfo = binding->value->sinfo;
    }
    own->is_altered |= var->sinfo != input->sinfo;
}

const rx_global *rx_canonicalize_variables(rx_ir_rewriter *rw, const rx_global *global,
                                           rx_pass_run *run_or_null) {
    static const rx_rewrite_hooks hooks = {.intercept = drop_alias, .visit_binding = visit_binding};
    planner p = {rw->cx, rw->work, .run = run_or_null};
    rx_map_reserve(rw->work, &p.facts, rx_count_variables(global->function));
    rx_visit_function(&(rx_visitor){&p, .enter_body = enter_body, .leave_body = leave_body,
                                    .enter_binding = enter_binding, .binding = leave_binding,
                                    .leaf = note_leaf, .shape_var = note_use},
                      global->function);
    choose_heirs(&p);
    choose_nestings(&p, global->function);
    return rx_rewrite_member_with(rw, global, &hooks, &p);
}

const rx_global *rx_canonicalize_member(rx_ir_rewriter *rw, const rx_global *global,
                                        rx_pass_run *run_or_null) {
    return rx_canonicalize_variables(rw, rx_canonicalize_symbols(rw, global, run_or_null),
                                     run_or_null);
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
