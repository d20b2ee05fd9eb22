#include "passes/pass.h"

#include "support/suggest.h"

uint32_t rx_pass_param_count(const rx_pass *pass) {
    uint32_t count = 0;
    while (count < RX_MAX_PASS_PARAMS && pass->params[count].name) count++;
    return count;
}

const rx_global *rx_named_member(rx_pass_run *run, const rx_name *name, bool needs_function) {
    const rx_module *module = run->module;
    rx_span place = rx_span_at(module->span.start);
    rx_suggestion near = {.word = name->text};
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *global = module->globals.items[i];
        if (global->name != name) continue;
        if (global->function || !needs_function) return global;
        rx_report(run->cx, RX_E_PASS_ARGUMENT, global->name_span,
                  "`%s` works on a Relax function, and `%s` is not one", run->pass->name,
                  name->text);
        return NULL;
    }
    for (uint32_t i = 0; i < module->globals.count; i++)
        rx_suggest(&near, module->globals.items[i]->name->text);
    rx_diag *diag = rx_report(run->cx, RX_E_PASS_ARGUMENT, place,
                              "`%s` is given `%.80s`, but the module has no function of that name",
                              run->pass->name, name->text);
    if (near.best) rx_diag_help(run->cx, diag, "Did you mean `%s`?", near.best);
    return NULL;
}

bool rx_is_exposed(const rx_module *module, const rx_global *global) {
    if (!module->name) return true;
    if (global->function) return !global->function->is_private;
    return !global->kernel || !global->kernel->is_private;
}
