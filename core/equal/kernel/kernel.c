/* Comparing two kernels. */
#include "equal/kernel/compare.h"
#include "kernel/build.h"

/* What the kernel takes from outside itself, and we could not resolve; or NULL. */
static const char *outer_part(const rx_kernel *kernel) {
    for (uint32_t i = 0; i < kernel->unchecked_count; i++) {
        if (kernel->unchecked[i].is_outer) return kernel->unchecked[i].what;
    }
    return NULL;
}

static bool same_param(rx_comparer *c, const rx_step *at, const rx_kparam *a, const rx_kparam *b) {
    bool same = rx_same_flag(c, at, a->buffer, b->buffer, "a buffer", "a scalar");
    same &= rx_same_kdefinition(c, at, a->var, b->var);
    return same && rx_same_kexpr(c, at, NULL, a->pointer_type, b->pointer_type);
}

/* `check_well_formed` tells TVM's parser what to do, and is no part of the kernel. */
static rx_kexprs counted_options(rx_comparer *c, rx_kexprs options) {
    const rx_kexpr **kept = RX_NEW_ARRAY(c->arena, const rx_kexpr *, options.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < options.count; i++) {
        const rx_kexpr *option = options.items[i];
        if (option->kind != RX_K_KEYWORD || !rx_name_is(option->name, "check_well_formed"))
            kept[count++] = option;
    }
    return (rx_kexprs){kept, count};
}

static bool same_contents(rx_comparer *c, const rx_step *at, const rx_kernel *a,
                          const rx_kernel *b) {
    uint32_t count = a->param_count < b->param_count ? a->param_count : b->param_count;
    bool same = true;
    /* Scalars go first, as a shape may mention one that comes after it. */
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < count && rx_goes_on(c, same); i++) {
            const rx_kparam *x = &a->params[i], *y = &b->params[i];
            rx_step param = rx_step_into(at, "parameter", i + 1, x->span, y->span);
            if (round == 0) same &= same_param(c, &param, x, y);
            if (round == 1 && x->buffer && y->buffer)
                same &= rx_same_kbuffer(c, &param, x->buffer, y->buffer);
        }
    }
    rx_step result = rx_step_named(at, "result", RX_UNNUMBERED);
    rx_step attrs = rx_step_named(at, "attributes", RX_UNNUMBERED);
    same =
        same && rx_same_kdtype(c, &result, a->result, b->result) &&
        rx_same_kattrs(c, &attrs, a->attrs, b->attrs) &&
        rx_same_karguments(c, at, counted_options(c, a->options), counted_options(c, b->options));
    if (rx_goes_on(c, same)) same &= rx_same_kallocations(c, at, a->allocations, b->allocations);
    if (rx_goes_on(c, same)) same &= rx_same_kbody(c, at, a->body, b->body);
    return same && rx_same_flag(c, at, a->is_s_tir, b->is_s_tir, "s_tir=True", "no s_tir");
}

/* A public kernel is known by its name, unless an attribute gives it another. */
static bool same_symbol(rx_comparer *c, const rx_step *at, const rx_global *a, const rx_global *b) {
    rx_step symbol = rx_step_named(at, "global_symbol", RX_UNNUMBERED);
    if (!rx_same_flag(c, at, a->kernel->is_private, b->kernel->is_private, "private", "public"))
        return false;
    return a->kernel->is_private || rx_k_attr(a->kernel->attrs, "global_symbol") ||
           rx_k_attr(b->kernel->attrs, "global_symbol") ||
           rx_same_name(c, &symbol, a->name, b->name);
}

bool rx_same_kernel(rx_comparer *c, const rx_step *at, const rx_global *first,
                    const rx_global *second) {
    const rx_kernel *a = first->kernel, *b = second->kernel;
    bool same = same_symbol(c, at, first, second) &&
                rx_same_count(c, at, a->param_count, b->param_count, "parameter");
    /* A helper may expand to anything, so neither a difference nor its absence would be certain. */
    const char *outer = outer_part(a) ? outer_part(a) : outer_part(b);
    if (outer && !c->kernel_names) {
        rx_leave_unresolved(c, rx_format(c->arena, "`%s` takes `%s` from outside itself",
                                         first->name->text, outer));
        return same;
    }
    uint32_t scope = c->trail.count;
    if (rx_goes_on(c, same)) same &= same_contents(c, at, a, b);
    rx_unwind(c, scope);
    return same;
}
