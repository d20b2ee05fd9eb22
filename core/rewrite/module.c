/* The members of the module that is being made, and the references between them. */
#include "ir/visit.h"
#include "rewrite/steps.h"
#include "support/invariant.h"

typedef struct reference {
    struct reference *next;
    rx_expr *expr;
    rx_member *user; /* the member that was at hand, or NULL */
} reference;

struct rx_member {
    rx_global *input;  /* NULL if it was added */
    rx_global *latest; /* NULL if it was removed */
    /* A copy of a function that did not change. It is needed only if a callee does. */
    rx_function *spare;
    reference *references;
};

static rx_member *member_named(const rx_ir_rewriter *rw, const rx_name *name) {
    return rx_map_get(&rw->members_by_name, name);
}

static rx_member *new_member(rx_ir_rewriter *rw, const rx_name *name, rx_global *input) {
    rx_member *member = rx_alloc(rw->work, sizeof *member);
    *member = (rx_member){.input = input, .latest = input};
    RX_PUSH(rw->work, rw->members, member);
    rx_map_put(rw->work, &rw->members_by_name, name, member);
    return member;
}

rx_ir_rewriter *rx_start_rewrite(rx_context *cx, rx_arena *work, const rx_module *module,
                                 void *state) {
    RX_ASSERT(!module->has_errors && work != &cx->scratch);
    rx_ir_rewriter *rw = RX_NEW(work, rx_ir_rewriter);
    *rw = (rx_ir_rewriter){cx,
                           work,
                           state,
                           rx_builder_new(cx, work),
                           &rx_no_hooks,
                           module,
                           .error_count = cx->error_count};
    rx_map_reserve(work, &rw->members_by_name, module->globals.count);
    for (uint32_t i = 0; i < module->globals.count; i++)
        new_member(rw, module->globals.items[i]->name, module->globals.items[i]);
    return rw;
}

const rx_global *rx_find_member(const rx_ir_rewriter *rw, const rx_name *name) {
    const rx_member *member = member_named(rw, name);
    return member ? member->latest : NULL;
}

rx_expr *rx_use_member(rx_ir_rewriter *rw, rx_span span, const rx_global *global) {
    rx_member *member = member_named(rw, global->name);
    RX_ASSERT(member);
    reference use = {member->references,
                     rx_expr_global(rw->cx, span, member->latest ? member->latest : global),
                     rw->member};
    member->references = RX_COPY(rw->work, &use, 1);
    return use.expr;
}

static rx_global *with_function(rx_ir_rewriter *rw, const rx_global *global,
                                rx_function *function) {
    rx_global *copy = RX_COPY(&rw->cx->arena, global, 1);
    copy->function = function;
    if (function) copy->sinfo = rx_function_sinfo(rw->cx, function, function->result);
    return copy;
}

static const rx_global *revise(rx_member *member, rx_global *global) {
    global->revision = member->input ? member->input->revision + 1 : 0;
    return member->latest = global;
}

/* As TVM numbers them. */
static const rx_name *unused_name(rx_ir_rewriter *rw, const rx_name *wish) {
    const rx_name *name = wish;
    while (rx_find_member(rw, name)) {
        uintptr_t suffix = ++rx_map_place(rw->work, &rw->suffixes, wish)->number;
        name = rx_numbered_name(rw->cx, wish->text, "", (int64_t)suffix);
    }
    return name;
}

static const rx_global *put_member(rx_ir_rewriter *rw, const rx_name *name,
                                   const rx_global *global) {
    rx_function *function = global->function;
    if (function && function->name != name) {
        function = RX_COPY(&rw->cx->arena, function, 1);
        function->name = name;
    }
    rx_global *copy = with_function(rw, global, function);
    copy->name = name;
    rx_member *member = member_named(rw, name);
    return revise(member ? member : new_member(rw, name, NULL), copy);
}

const rx_global *rx_add_member(rx_ir_rewriter *rw, const rx_global *global) {
    return put_member(rw, unused_name(rw, global->name), global);
}

const rx_global *rx_replace_member(rx_ir_rewriter *rw, const rx_global *global) {
    RX_ASSERT(rx_find_member(rw, global->name));
    return put_member(rw, global->name, global);
}

void rx_remove_member(rx_ir_rewriter *rw, const rx_global *global) {
    RX_ASSERT(member_named(rw, global->name));
    member_named(rw, global->name)->latest = NULL;
}

/* Gives the copy, and whether it differs. All that concerns another member waits meanwhile. */
static rx_function *copy_member(rx_ir_rewriter *rw, rx_member *member,
                                const rx_rewrite_hooks *hooks, bool *differs) {
    const rx_ir_rewriter outer = *rw;
    const rx_function *input = member->latest->function;
    rw->member = member;
    rw->global = member->latest;
    rw->hooks = hooks;
    rw->input = NULL;
    rw->has_new_values = false;
    rw->copies = rw->leaves = rw->dims = rw->substituted = (rx_map){0};
    rx_map_reserve(rw->work, &rw->copies, rx_count_variables(input));
    rx_function *copy = rx_copy_function(rw, input);
    *differs = rw->has_new_values || !rx_has_same_form(copy, input);
    rw->member = outer.member;
    rw->global = outer.global;
    rw->hooks = outer.hooks;
    rw->input = outer.input;
    rw->has_new_values = outer.has_new_values;
    rw->copies = outer.copies;
    rw->leaves = outer.leaves;
    rw->dims = outer.dims;
    rw->substituted = outer.substituted;
    return copy;
}

const rx_global *rx_rewrite_member(rx_ir_rewriter *rw, const rx_global *global,
                                   const rx_rewrite_hooks *hooks) {
    rx_member *member = member_named(rw, global->name);
    RX_ASSERT(member && member->latest && member->latest->function);
    bool differs;
    rx_function *copy = copy_member(rw, member, hooks, &differs);
    if (!member->latest) return NULL;
    if (differs || member->latest != member->input)
        return revise(member, with_function(rw, member->latest, copy));
    member->spare = copy;
    return member->latest;
}

const rx_global *rx_rewrite_member_with(rx_ir_rewriter *rw, const rx_global *global,
                                        const rx_rewrite_hooks *hooks, void *state) {
    void *outer = rw->state;
    rw->state = state;
    global = rx_rewrite_member(rw, global, hooks);
    rw->state = outer;
    return global;
}

static bool is_new(const rx_member *member) { return member->latest != member->input; }

/* Whether some use was copied while its member had another signature. */
static bool has_outdated_use(const rx_member *member) {
    for (const reference *use = member->references; use && member->latest; use = use->next) {
        if (use->expr->global->sinfo != member->latest->sinfo) return true;
    }
    return false;
}

/* Gives every function a copy that agrees with the last signatures. Those stay as they are, which
 * is sound, so that one round is enough. */
static void copy_callers(rx_ir_rewriter *rw) {
    bool is_outdated = false, has_revision = false;
    for (uint32_t i = 0; i < rw->members.count; i++) {
        const rx_member *member = rw->members.items[i];
        is_outdated |= has_outdated_use(member);
        has_revision |= member->input && member->latest && is_new(member);
    }
    /* No function of the input names a member that was only added or removed. */
    if (!is_outdated && !has_revision) return;
    rw->keeps_results = true;
    for (uint32_t i = 0; i < rw->members.count; i++) {
        const rx_member *member = rw->members.items[i];
        if (member->latest && member->latest->function &&
            (is_outdated || !(is_new(member) || member->spare)))
            rx_rewrite_member(rw, member->latest, &rx_no_hooks);
    }
}

/* A function that names a new version of a member needs a new version itself. */
static void follow_callees(rx_ir_rewriter *rw) {
    RX_VEC(rx_member *) renewed = {0};
    for (uint32_t i = 0; i < rw->members.count; i++) {
        if (is_new(rw->members.items[i])) RX_PUSH(rw->work, renewed, rw->members.items[i]);
    }
    while (renewed.count) {
        for (const reference *use = renewed.items[--renewed.count]->references; use;
             use = use->next) {
            if (!use->user || is_new(use->user)) continue;
            use->user->latest = with_function(rw, use->user->input, use->user->spare);
            RX_PUSH(rw->work, renewed, use->user);
        }
    }
}

static const rx_module *assemble(rx_ir_rewriter *rw) {
    rx_module *module = RX_COPY(&rw->cx->arena, rw->module, 1);
    module->globals.items = rx_alloc_array(&rw->cx->arena, rw->members.count, sizeof(rx_global *));
    module->globals.capacity = rw->members.count;
    module->globals.count = 0;
    bool has_company = false;
    for (uint32_t i = 0; i < rw->members.count; i++) {
        const rx_member *member = rw->members.items[i];
        if (!member->latest) continue;
        module->globals.items[module->globals.count++] = member->latest;
        for (const reference *use = member->references; use; use = use->next)
            use->expr->global = member->latest;
        has_company |= !member->input;
    }
    if (!module->name && (has_company || !rw->members.items[0]->latest))
        module->name = rx_intern(rw->cx, "Module");
    module->has_errors = rw->cx->error_count > rw->error_count;
    return module;
}

const rx_module *rx_finish_rewrite(rx_ir_rewriter *rw) {
    bool has_changed = false;
    for (uint32_t i = 0; i < rw->members.count; i++) has_changed |= is_new(rw->members.items[i]);
    if (!has_changed) return rw->module;
    copy_callers(rw);
    follow_callees(rw);
    return assemble(rw);
}

const rx_module *rx_rewrite_module(rx_context *cx, rx_arena *work, const rx_module *module,
                                   const rx_rewrite_hooks *hooks, void *state) {
    rx_ir_rewriter *rw = rx_start_rewrite(cx, work, module, state);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *global = rx_find_member(rw, module->globals.items[i]->name);
        if (global && global->function) rx_rewrite_member(rw, global, hooks);
    }
    return rx_finish_rewrite(rw);
}
