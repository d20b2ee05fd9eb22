#include "passes/tidy/lambda_names.h"

#include "ir/visit.h"
#include "support/buffer.h"

typedef struct lambda {
    const rx_binding *binding;
    const rx_name *member;
    const struct lambda *outer;
    const rx_name *wish;
} lambda;

typedef struct {
    rx_context *cx;
    rx_arena *arena;
    const rx_name *member;
    const lambda *open;
    RX_VEC(lambda *) unnamed;
    rx_map taken, names, numbers;
} namer;

static bool enter_binding(void *state, const rx_binding *binding) {
    namer *n = state;
    if (binding->value->kind != RX_X_FUNCTION) return true;
    RX_PUSH(n->arena, n->unnamed,
            RX_COPY(n->arena, (&(lambda){binding, n->member, n->open, NULL}), 1));
    n->open = RX_LAST(n->unnamed);
    return true;
}

static void leave_binding(void *state, const rx_binding *binding) {
    namer *n = state;
    if (binding->value->kind == RX_X_FUNCTION) n->open = n->open->outer;
}

static const char *short_name(namer *n, const lambda *l) {
    return rx_format(n->arena, "%s_%s", l->member->text, l->binding->var->name->text);
}

static const char *whole_path(namer *n, const lambda *l) {
    if (!l->outer) return short_name(n, l);
    return rx_format(n->arena, "%s_%s", whole_path(n, l->outer), l->binding->var->name->text);
}

static const char *numbered(namer *n, const lambda *l) {
    const rx_name *stem = rx_intern(n->cx, short_name(n, l));
    const char *name;
    do {
        uintptr_t number = rx_map_place(n->arena, &n->numbers, stem)->number++;
        name = rx_format(n->arena, "%s_%u", stem->text, (unsigned)number);
    } while (rx_map_get(&n->taken, rx_intern(n->cx, name)));
    return name;
}

/* Grants each wish that is free and that no other shares. */
static void name_by(namer *n, const char *(*scheme)(namer *n, const lambda *l)) {
    rx_map wishes = {0};
    for (uint32_t i = 0; i < n->unnamed.count; i++) {
        lambda *l = n->unnamed.items[i];
        l->wish = rx_intern(n->cx, scheme(n, l));
        rx_map_place(n->arena, &wishes, l->wish)->number++;
    }
    uint32_t left = 0;
    for (uint32_t i = 0; i < n->unnamed.count; i++) {
        lambda *l = n->unnamed.items[i];
        if (rx_map_number(&wishes, l->wish) > 1 || rx_map_get(&n->taken, l->wish)) {
            n->unnamed.items[left++] = l;
        } else {
            rx_map_put(n->arena, &n->taken, l->wish, l);
            rx_map_put(n->arena, &n->names, l->binding, l->wish);
        }
    }
    n->unnamed.count = left;
}

rx_map rx_name_lambdas(rx_context *cx, rx_arena *arena, const rx_module *module) {
    namer n = {cx, .arena = arena};
    rx_visitor collector = {&n, .enter_binding = enter_binding, .binding = leave_binding};
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *global = module->globals.items[i];
        n.member = global->name;
        rx_map_put(arena, &n.taken, global->name, global);
        if (global->function) rx_visit_function(&collector, global->function);
    }
    name_by(&n, short_name);
    name_by(&n, whole_path);
    name_by(&n, numbered);
    return n.names;
}
