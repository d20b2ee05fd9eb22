#include "passes/tidy/aliases.h"

#include "ir/visit.h"
#include "ops/ops.h"
#include "passes/analysis/mutation.h"
#include "sinfo/relate.h"

typedef struct {
    rx_context *cx;
    rx_arena *work;
    rx_aliases found;
    rx_mutation mutation;
    RX_VEC(const rx_binding *) aliases, casts;
    RX_VEC(const rx_block *) blocks; /* the open one of each body; NULL at its result */
} planner;

rx_alias_facts *rx_alias_facts_of(rx_aliases *aliases, const rx_var *var) {
    rx_map_slot *slot = rx_map_place(aliases->arena, &aliases->facts, var);
    if (!slot->value) slot->value = RX_NEW(aliases->arena, rx_alias_facts);
    return slot->value;
}

const rx_var *rx_root_of(rx_aliases *aliases, const rx_var *var) {
    const rx_var *root = rx_alias_facts_of(aliases, var)->root;
    return root ? root : var;
}

bool rx_says_more(rx_context *cx, const rx_sinfo *annotation, const rx_sinfo *value) {
    if (annotation == value) return false;
    rx_match match = rx_sinfo_match(cx, annotation, value);
    return match.fit < RX_FIT_NEEDS_VALUES && match.clash.part != RX_PART_DEVICE;
}

static const rx_expr *known_value(planner *p, const rx_expr *expr) {
    const rx_alias_facts *known =
        expr->kind == RX_X_VAR ? rx_map_get(&p->found.facts, expr->var) : NULL;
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

/* Reads of an alias count as those of its root. */
static uint32_t *reads_of(planner *p, rx_alias_facts *own) {
    return &(own->root ? rx_alias_facts_of(&p->found, own->root) : own)->reads;
}

static void forget_read(void *state, const rx_var *var) {
    planner *p = state;
    if (var->binding) --*reads_of(p, rx_alias_facts_of(&p->found, var));
}

static void plan_binding(void *state, const rx_binding *binding) {
    planner *p = state;
    const rx_var *var = binding->var;
    const rx_expr *value = unwrapped(p, binding->value);
    rx_alias_facts *own = rx_alias_facts_of(&p->found, var);
    own->value = known_value(p, value);
    if (binding->is_match_cast && value->kind == RX_X_VAR) RX_PUSH(p->work, p->casts, binding);
    if (var->symbol) {
        /* Its uses as a dimension are not followed. */
        own->is_used_outside |= binding->block->is_dataflow && !var->is_dataflow;
        return;
    }
    if (value->kind == RX_X_CONSTANT && !rx_says_more(p->cx, var->sinfo, value->sinfo))
        own->constant = value;
    if (value->kind != RX_X_VAR || (binding->is_match_cast && var->sinfo != binding->value->sinfo))
        return;
    own->knows_more = rx_says_more(p->cx, var->sinfo, value->sinfo);
    if (own->knows_more) return;
    const rx_var *root = rx_root_of(&p->found, value->var);
    /* A release ends one variable, and leaves the others that hold its value. */
    own->is_released_apart =
        rx_is_released(&p->mutation, var) || rx_outlives(&p->mutation, var, root);
    if (own->is_released_apart) return;
    own->root = root;
    rx_visit_expr(&(rx_visitor){p, .use = forget_read}, binding->value);
    RX_PUSH(p->work, p->aliases, binding);
}

static void note_use(void *state, const rx_var *var) {
    planner *p = state;
    if (!var->binding) return;
    const rx_block *home = var->binding->block;
    rx_alias_facts *own = rx_alias_facts_of(&p->found, var);
    ++*reads_of(p, own);
    own->is_used_outside |= home->is_dataflow && (!p->blocks.count || RX_LAST(p->blocks) != home);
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
        const rx_alias_facts *own = rx_alias_facts_of(&p->found, alias);
        rx_alias_facts *root = rx_alias_facts_of(&p->found, own->root);
        if (own->is_used_outside && !root->is_used_outside && !root->heir && own->root->binding &&
            own->root->binding->block->is_dataflow)
            root->heir = alias;
    }
}

/* As in TVM, lv = f(x); gv = R.match_cast(lv, ...) becomes gv = R.match_cast(f(x), ...) if `gv` is
 * an output and nothing else reads `lv`. The call moves down, which memory that changes would
 * notice. */
static void choose_nestings(planner *p) {
    if (p->mutation.written.count) return;
    for (uint32_t i = 0; i < p->casts.count; i++) {
        const rx_binding *cast = p->casts.items[i];
        const rx_alias_facts *own = rx_alias_facts_of(&p->found, cast->var);
        if (own->root || !rx_must_be_output(own) || cast->value->kind != RX_X_VAR) continue;
        const rx_binding *source = rx_root_of(&p->found, cast->value->var)->binding;
        if (!source || source->block != cast->block || source->is_match_cast) continue;
        rx_alias_facts *inner = rx_alias_facts_of(&p->found, source->var);
        inner->moves_into_cast = inner->reads == 1 && !rx_must_be_output(inner) &&
                                 !inner->constant && !source->var->symbol &&
                                 source->value->kind != RX_X_FUNCTION;
    }
}

static bool casts_or_releases(const rx_binding *binding) {
    const rx_expr *value = binding->value;
    return binding->is_match_cast ||
           (value->kind == RX_X_CALL && rx_call_has(&value->call, RX_RELEASES));
}

rx_aliases rx_find_aliases(rx_context *cx, rx_arena *arena, const rx_function *function) {
    planner p = {cx, arena, .found = {.arena = arena}};
    /* Nothing else here depends on what happens to memory. */
    if (rx_function_has_binding(function, casts_or_releases))
        p.mutation = rx_find_mutation(arena, function, (rx_map){0});
    rx_map_reserve(arena, &p.found.facts, rx_count_variables(function));
    rx_visit_function(&(rx_visitor){&p, .enter_body = enter_body, .leave_body = leave_body,
                                    .enter_binding = enter_binding, .binding = leave_binding,
                                    .use = note_use, .shape_var = note_use},
                      function);
    choose_heirs(&p);
    choose_nestings(&p);
    return p.found;
}
