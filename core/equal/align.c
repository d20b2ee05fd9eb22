#include "equal/align.h"

#include "equal/parameters.h"
#include "ir/visit.h"
#include "kernel/visit.h"
#include "support/buffer.h"

/* How many bindings are passed over, on both sides together, in search of two that are alike. */
enum { LOOKAHEAD = 48, COMPARED_OPERANDS = 8 };

typedef struct {
    rx_comparer c; /* its maps pair variables and symbols */
    rx_alignment result;
    /* Of the functions at hand: the texts of the names in `a`, interned in `b`, and what `b` names.
     */
    rx_map taken, listed;
    RX_VEC(const rx_var *) vars;
    RX_VEC(const rx_symbol *) symbols;
} aligner;

typedef RX_VEC(const rx_binding *) bindings;

static const rx_name *in_b(aligner *g, const rx_name *name) {
    return rx_intern_bytes(g->c.b.cx, name->text, name->length);
}

static void take(aligner *g, const rx_name *name) {
    rx_map_put(g->c.arena, &g->taken, in_b(g, name), name);
}

/* What has no partner must not push a name of `a` aside. */
static const rx_name *name_for(aligner *g, const rx_name *own, const rx_name *partner) {
    if (partner) return in_b(g, partner);
    while (rx_map_get(&g->taken, own))
        own = rx_intern(g->c.b.cx, rx_format(g->c.arena, "%s_b", own->text));
    return own;
}

static bindings bindings_of(rx_arena *arena, const rx_body *body) {
    bindings list = {0};
    RX_EACH_BINDING(binding, body) RX_PUSH(arena, list, binding);
    return list;
}

static void take_symbol(void *state, rx_symbol *symbol, bool is_extent) {
    (void)is_extent;
    take(state, symbol->name);
}

static void list_symbol(void *state, rx_symbol *symbol, bool is_extent) {
    aligner *g = state;
    (void)is_extent;
    if (!rx_map_get(&g->listed, symbol)) RX_PUSH(g->c.arena, g->symbols, symbol);
    rx_map_put(g->c.arena, &g->listed, symbol, symbol);
}

typedef struct {
    aligner *g;
    bool is_b;
} survey;

static void survey_var(const survey *s, const rx_var *var) {
    aligner *g = s->g;
    if (s->is_b) RX_PUSH(g->c.arena, g->vars, var);
    if (!s->is_b) take(g, var->name);
    if (!var->binding || var->binding->is_match_cast)
        rx_sinfo_visit_definitions(var->sinfo, s->is_b ? list_symbol : take_symbol, g);
    if (var->symbol && s->is_b) list_symbol(g, var->symbol, false);
}

static void survey_binding(void *s, const rx_binding *binding) { survey_var(s, binding->var); }

static void survey_parameters(void *s, const rx_function *function) {
    for (uint32_t i = 0; i < function->param_count; i++) survey_var(s, function->params[i]);
}

static void survey_function(aligner *g, const rx_function *function, bool is_b) {
    rx_visit_function(&(rx_visitor){&(survey){g, is_b}, .enter_function = survey_parameters,
                                    .binding = survey_binding},
                      function);
}

/* Whether one could be the other, edited around it: a variable that has no partner fits any. */
static bool are_alike(const aligner *g, const rx_binding *first, const rx_binding *second) {
    const rx_expr *a = first->value, *b = second->value;
    if (a->kind != b->kind || first->is_match_cast != second->is_match_cast) return false;
    if (a->kind == RX_X_FIELD) return a->field.index == b->field.index;
    if (a->kind != RX_X_CALL) return true;
    if (a->call.op != b->call.op || a->call.operand_count != b->call.operand_count) return false;
    for (uint32_t i = 0; i < a->call.operand_count && i < COMPARED_OPERANDS; i++) {
        const rx_expr *x = a->call.operands[i], *y = b->call.operands[i];
        if (x->kind != y->kind) return false;
        if (x->kind == RX_X_GLOBAL && rx_name_compare(x->global->name, y->global->name))
            return false;
        const void *partner = x->kind == RX_X_VAR ? rx_map_get(&g->c.forth, x->var) : NULL;
        if (partner && partner != y->var && rx_map_get(&g->c.back, y->var)) return false;
    }
    return true;
}

static void pair_vars(aligner *g, const rx_var *a, const rx_var *b) {
    rx_pair(&g->c, a, b);
    if (!b->binding || b->binding->is_match_cast) rx_pair_definitions(&g->c, a->sinfo, b->sinfo);
    if (a->symbol && b->symbol) rx_pair(&g->c, a->symbol, b->symbol);
}

static void pair_functions(aligner *g, const rx_function *a, const rx_function *b);
static void pair_bodies(aligner *g, const rx_body *first, const rx_body *second);

static void pair_bindings(aligner *g, const rx_binding *first, const rx_binding *second) {
    const rx_expr *a = first->value, *b = second->value;
    pair_vars(g, first->var, second->var);
    if (a->kind != b->kind) return;
    if (a->kind == RX_X_FUNCTION) pair_functions(g, a->function, b->function);
    if (a->kind != RX_X_IF) return;
    pair_bodies(g, a->branch.then, b->branch.then);
    pair_bodies(g, a->branch.otherwise, b->branch.otherwise);
}

static void pair_bodies(aligner *g, const rx_body *first, const rx_body *second) {
    bindings a = bindings_of(g->c.arena, first), b = bindings_of(g->c.arena, second);
    for (uint32_t i = 0, j = 0; i < a.count && j < b.count;) {
        uint32_t a_skip = 0, b_skip = 0;
        bool found = false;
        for (uint32_t distance = 0; distance < LOOKAHEAD && !found; distance++) {
            for (uint32_t skip = 0; skip <= distance && !found; skip++) {
                a_skip = skip;
                b_skip = distance - skip;
                found = i + a_skip < a.count && j + b_skip < b.count &&
                        are_alike(g, a.items[i + a_skip], b.items[j + b_skip]);
            }
        }
        if (!found) a_skip = b_skip = 0;
        /* What was passed over on both sides was changed in place. */
        for (uint32_t k = 0; k < a_skip && k < b_skip; k++)
            pair_bindings(g, a.items[i + k], b.items[j + k]);
        pair_bindings(g, a.items[i + a_skip], b.items[j + b_skip]);
        i += a_skip + 1;
        j += b_skip + 1;
    }
}

static void pair_functions(aligner *g, const rx_function *a, const rx_function *b) {
    rx_parameter_pairs pairs = rx_pair_parameters(&g->c, a, b);
    for (uint32_t i = 0; i < a->param_count; i++) {
        if (pairs.of_a[i]) pair_vars(g, a->params[i], pairs.of_a[i]);
    }
    pair_bodies(g, &a->body, &b->body);
}

static void rename_to(aligner *g, const void *owner, const rx_name *name) {
    rx_map_put(g->c.arena, &g->result.renaming.names, owner, name);
}

static void align_functions(aligner *g, const rx_function *a, const rx_function *b) {
    g->vars.count = g->symbols.count = 0;
    survey_function(g, a, false);
    survey_function(g, b, true);
    pair_functions(g, a, b);
    for (uint32_t i = 0; i < g->vars.count; i++) {
        const rx_var *var = g->vars.items[i], *partner = rx_map_get(&g->c.back, var);
        rename_to(g, var, name_for(g, var->name, partner ? partner->name : NULL));
    }
    for (uint32_t i = 0; i < g->symbols.count; i++) {
        const rx_symbol *symbol = g->symbols.items[i], *partner = rx_map_get(&g->c.back, symbol);
        rename_to(g, symbol, name_for(g, symbol->name, partner ? partner->name : NULL));
    }
    rx_unwind(&g->c, 0);
}

typedef struct {
    rx_kvisitor visitor;
    aligner *g;
    const rx_map *partners; /* of `b`, the name in `a` of what each part met; NULL while in `a` */
} kernel_namer;

static void name_part(rx_kvisitor *visitor, const void *part, const rx_name *own) {
    kernel_namer *namer = (kernel_namer *)visitor;
    if (namer->partners)
        rename_to(namer->g, part, name_for(namer->g, own, rx_map_get(namer->partners, part)));
    else
        take(namer->g, own);
}

static void name_var(rx_kvisitor *visitor, rx_symbol *var) { name_part(visitor, var, var->name); }

static void name_buffer(rx_kvisitor *visitor, const rx_kbuffer *buffer) {
    name_part(visitor, buffer, buffer->name);
}

static bool name_used(rx_kvisitor *visitor, const rx_kexpr *expr) {
    if (expr->kind == RX_K_VAR) name_var(visitor, expr->var);
    if (expr->kind == RX_K_BUFFER) name_buffer(visitor, expr->buffer);
    return true;
}

/* A block's name is a label, which need not differ from any other. */
static bool name_block(rx_kvisitor *visitor, const rx_kstmt *statement) {
    kernel_namer *namer = (kernel_namer *)visitor;
    const rx_name *partner = namer->partners && statement->kind == RX_KS_BLOCK
                                 ? rx_map_get(namer->partners, statement->block)
                                 : NULL;
    if (partner) rename_to(namer->g, statement->block, in_b(namer->g, partner));
    return true;
}

static void align_kernels(aligner *g, const rx_global *a, const rx_global *b) {
    rx_map partners = {0};
    g->c.kernel_names = &partners;
    rx_same_kernel(&g->c, &(rx_step){.number = RX_UNNUMBERED}, a, b);
    kernel_namer namer = {{.statement = name_block,
                           .expr = name_used,
                           .define_var = name_var,
                           .define_buffer = name_buffer},
                          .g = g};
    rx_k_visit_kernel(&namer.visitor, a->kernel);
    namer.partners = &partners;
    rx_k_visit_kernel(&namer.visitor, b->kernel);
}

/* Either may be NULL. */
static void align_members(aligner *g, const rx_global *a, const rx_global *b) {
    if (a && b && a->kind != b->kind) {
        align_members(g, a, NULL);
        align_members(g, NULL, b);
        return;
    }
    RX_PUSH(g->c.arena, g->result.members, (rx_member_pair){a, b});
    if (!a || !b) return;
    g->taken = (rx_map){0};
    if (a->function && b->function) align_functions(g, a->function, b->function);
    if (a->kernel && b->kernel) align_kernels(g, a, b);
}

/* Either may be NULL. */
static void align_modules(aligner *g, const rx_module *a, const rx_module *b) {
    g->c.a_module = a;
    g->c.b_module = b;
    if (a && b && a->name && b->name) rename_to(g, b, in_b(g, a->name));
    rx_members x = a ? rx_members_of(g->c.arena, a) : (rx_members){0};
    rx_members y = b ? rx_members_of(g->c.arena, b) : (rx_members){0};
    bool are_alone = x.count == 1 && y.count == 1;
    for (uint32_t i = 0, j = 0; i < x.count || j < y.count;) {
        int order = i == x.count   ? 1
                    : j == y.count ? -1
                    : are_alone    ? 0
                                   : rx_name_compare(x.items[i]->name, y.items[j]->name);
        align_members(g, order <= 0 ? x.items[i] : NULL, order >= 0 ? y.items[j] : NULL);
        i += order <= 0;
        j += order >= 0;
    }
}

static const rx_module *module_at(rx_compared side, uint32_t index) {
    return index < side.program->modules.count ? side.program->modules.items[index] : NULL;
}

rx_alignment rx_align(rx_arena *arena, rx_compared a, rx_compared b) {
    aligner g = {.c = {.arena = arena, .a = a, .b = b}};
    for (uint32_t i = 0; module_at(a, i) || module_at(b, i); i++)
        align_modules(&g, module_at(a, i), module_at(b, i));
    return g.result;
}
