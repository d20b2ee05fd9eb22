/* Comparing modules, and the texts that hold them. */
#include "equal/state.h"

static bool is_present(const rx_global *member) { return member->kind != RX_G_ABSENT; }

rx_members rx_members_of(rx_arena *arena, const rx_module *module) {
    return rx_members_by_name(arena, module, is_present);
}

static const char *member_in_words(const rx_global *member) {
    static const char *const kinds[] = {
        [RX_G_FUNCTION] = "a Relax function",
        [RX_G_KERNEL] = "a kernel",
        [RX_G_EXTERN] = "an extern function",
        [RX_G_PYTHON] = "a Python function",
    };
    return member ? kinds[member->kind] : "nothing";
}

/* One of them may be NULL. */
static bool same_member(rx_comparer *c, const rx_step *at, const rx_global *a, const rx_global *b) {
    rx_step step = rx_step_into(at, (a ? a : b)->name->text, RX_UNNUMBERED,
                                a ? a->name_span : at->a, b ? b->name_span : at->b);
    if (!a || !b || a->kind != b->kind)
        return rx_differ(c, &step, member_in_words(a), member_in_words(b));
    if (a->kind == RX_G_FUNCTION) return rx_same_function(c, &step, a->function, b->function);
    if (a->kind == RX_G_EXTERN) return rx_same_name(c, &step, a->extern_symbol, b->extern_symbol);
    if (a->kind == RX_G_KERNEL) return rx_same_kernel(c, &step, a, b);
    return rx_same_python(c, &step, a->python, b->python);
}

static bool same_members(rx_comparer *c, const rx_step *at, const rx_module *a,
                         const rx_module *b) {
    rx_members x = rx_members_of(c->arena, a), y = rx_members_of(c->arena, b);
    /* A missing member comes first: it explains the differences in those that call it. */
    for (uint32_t i = 0; a->name && (i < x.count || i < y.count); i++) {
        int order = i == x.count   ? 1
                    : i == y.count ? -1
                                   : rx_name_compare(x.items[i]->name, y.items[i]->name);
        if (order)
            return same_member(c, at, order < 0 ? x.items[i] : NULL, order > 0 ? y.items[i] : NULL);
    }
    if (!rx_same_count(c, at, x.count, y.count, "function")) return false;
    for (uint32_t i = 0; i < x.count; i++) {
        if (!same_member(c, at, x.items[i], y.items[i])) return false;
    }
    return true;
}

/* Devices are compared as they were read, since a target has many spellings. */
static bool same_global_infos(rx_comparer *c, const rx_step *at, const rx_module *a,
                              const rx_module *b) {
    rx_step infos =
        rx_step_into(at, "global infos", RX_UNNUMBERED, a->global_infos.span, b->global_infos.span);
    if (!rx_same_count(c, &infos, a->vdevices.count, b->vdevices.count, "device")) return false;
    for (uint32_t i = 0; i < a->vdevices.count; i++) {
        rx_step device = rx_step_named(&infos, "vdevice", i);
        if (!rx_same_vdevice(c, &device, a->vdevices.items[i], b->vdevices.items[i])) return false;
    }
    return rx_same_entries(c, &infos, &a->global_infos, &b->global_infos,
                           a->vdevices.count ? "vdevice" : NULL);
}

static bool same_module(rx_comparer *c, const rx_step *at, const rx_module *a, const rx_module *b) {
    c->a_module = a;
    c->b_module = b;
    rx_step attrs = rx_step_named(at, "module attributes", RX_UNNUMBERED);
    rx_step bases = rx_step_named(at, "base classes", RX_UNNUMBERED);
    return rx_same_flag(c, at, a->name, b->name, "a module", "a lone function") &&
           rx_same_python(c, &bases, a->bases, b->bases) &&
           rx_same_entries(c, &attrs, &a->attrs, &b->attrs, NULL) &&
           same_global_infos(c, at, a, b) && same_members(c, at, a, b);
}

rx_comparison rx_compare(rx_arena *arena, rx_compared first, rx_compared second, double tolerance) {
    const rx_program *a = first.program, *b = second.program;
    rx_comparer c = {.arena = arena, .a = first, .b = second, .tolerance = tolerance};
    rx_step text = {NULL, NULL, RX_UNNUMBERED, {0, a->length}, {0, b->length}};
    bool same = rx_same_count(&c, &text, a->modules.count, b->modules.count, "program");
    for (uint32_t i = 0; same && i < a->modules.count; i++) {
        const rx_module *x = a->modules.items[i], *y = b->modules.items[i];
        rx_step step =
            rx_step_into(&text, a->modules.count > 1 ? "program" : NULL, i + 1, x->span, y->span);
        same = same_module(&c, &step, x, y);
    }
    return c.result;
}
