/* Writes numbers for symbolic variables, and infers all that follows again. */
#include "passes/analysis/symbols.h"
#include "passes/members.h"
#include "passes/table.h"
#include "passes/tidy/tidy.h"
#include "support/suggest.h"

enum { BINDING_MAP, FUNC_NAME };

typedef struct {
    rx_pass_run *run;
    rx_ir_rewriter *rw;
    rx_map values; /* a name to its entry of the dict */
    rx_map met;    /* the names that some function has */
    rx_map bound;  /* symbols, to the last function in which they were replaced */
    RX_VEC(const rx_name *) names;
} binder;

static void note_name(void *state, rx_symbol *symbol) {
    binder *b = state;
    if (rx_map_get(&b->met, symbol->name)) return;
    rx_map_put(b->run->work, &b->met, symbol->name, symbol);
    RX_PUSH(b->run->work, b->names, symbol->name);
}

static void report_unknown(const binder *b, const rx_name *name, const rx_global *only) {
    rx_context *cx = b->run->cx;
    rx_suggestion near = {.word = name->text};
    rx_buffer names = {.arena = b->run->work};
    for (uint32_t i = 0; i < b->names.count; i++) {
        rx_suggest(&near, b->names.items[i]->text);
        rx_write_format(&names, "%s`%s`", i ? ", " : "", b->names.items[i]->text);
    }
    rx_diag *diag = rx_report(
        cx, RX_E_PASS_ARGUMENT, only ? only->name_span : rx_span_at(b->run->module->span.start),
        "`BindSymbolicVars` is given `%.80s`, but %s has no symbolic variable of that name",
        name->text, only ? rx_format(b->run->work, "`%s`", only->name->text) : "the module");
    if (near.best)
        rx_diag_help(cx, diag, "Did you mean `%s`?", near.best);
    else if (b->names.count)
        rx_diag_help(cx, diag, "It has %.400s.", rx_buffer_text(&names));
}

/* NULL if the symbol cannot have that value. */
static const rx_dim *value_for(rx_context *cx, const rx_symbol *symbol, int64_t value) {
    if (rx_dtype_is_real(symbol->dtype)) return rx_dim_float(cx, (double)value, symbol->dtype);
    bool fits = rx_int_wrap(symbol->dtype, value) == value && (value >= 0 || !symbol->is_extent);
    return fits ? rx_dim_typed_int(cx, value, symbol->dtype) : NULL;
}

static void bind_symbol(void *state, rx_symbol *symbol) {
    binder *b = state;
    rx_ir_rewriter *rw = b->rw;
    const rx_attr *value = rx_map_get(&b->values, symbol->name);
    if (!value || rx_map_get(&b->bound, symbol) == rw->global) return;
    rx_map_put(rw->work, &b->bound, symbol, rw->global);
    const rx_dim *dim = value_for(rw->cx, symbol, value->integer);
    if (!dim) {
        rx_report(rw->cx, RX_E_PASS_ARGUMENT, symbol->span,
                  "`BindSymbolicVars` cannot give `%s` the value %lld, as it is %s",
                  symbol->name->text, (long long)value->integer,
                  symbol->is_extent && value->integer < 0
                      ? "a dimension"
                      : rx_format(rw->work, "of dtype %s", rx_dtype_text(rw->work, symbol->dtype)));
        return;
    }
    rx_replace_symbol(rw, symbol, dim);
    RX_APPLIED(b->run, NULL, "{name} is now {number}", .member = rw->global->name,
               .name = symbol->name, .number = value->integer);
}

static void enter_function(rx_ir_rewriter *rw, const rx_function *input) {
    if (!input->is_local) rx_visit_defined_symbols(input, bind_symbol, rw->state);
}

static bool is_chosen(const rx_global *global, const rx_global *only) {
    return global->function && (!only || global == only);
}

static const rx_module *bind_all(rx_pass_run *run) {
    static const rx_rewrite_hooks hooks = {.enter_function = enter_function,
                                           .visit_binding = rx_unnest_retyped_cast};
    const rx_module *module = run->module;
    const rx_attr *dict = &run->arguments[BINDING_MAP], *name = &run->arguments[FUNC_NAME];
    const rx_global *only = NULL;
    if (name->kind == RX_A_STRING && !(only = rx_named_member(run, name->string, true)))
        return NULL;

    binder b = {.run = run};
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *global = module->globals.items[i];
        if (is_chosen(global, only)) rx_visit_defined_symbols(global->function, note_name, &b);
    }
    for (uint32_t i = 0; i < dict->count; i += 2) {
        const rx_name *key = dict->items[i].string;
        rx_map_put(run->work, &b.values, key, &dict->items[i + 1]);
        if (rx_map_get(&b.met, key)) continue;
        report_unknown(&b, key, only);
        return NULL;
    }
    b.rw = rx_start_rewrite(run->cx, run->work, module, &b);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *global = module->globals.items[i];
        if (is_chosen(global, only)) rx_rewrite_member(b.rw, global, &hooks);
    }
    return rx_finish_rewrite(b.rw);
}

const rx_pass rx_bind_symbolic_vars = {
    .name = "BindSymbolicVars",
    .summary = "Writes numbers for symbolic variables, and infers the shapes again.",
    .params = {{"binding_map", RX_TAKES_SIZES, NULL, "The value for each name."},
               {"func_name", RX_TAKES_NAME, "None", "The only function to change."}},
    .example = "@R.function\n"
               "def main(x: R.Tensor((\"n\", 3), \"float32\")):\n"
               "    y = R.flatten(x)\n"
               "    return y\n",
    .example_passes = "BindSymbolicVars({\"n\": 4})",
    .specializes = true,
    .run = bind_all,
};
