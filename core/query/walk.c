#include "query/walk.h"

void rx_visit_program(const rx_visitor *visitor, const rx_program *program, rx_span within) {
    for (uint32_t m = 0; m < program->modules.count; m++) {
        const rx_module *module = program->modules.items[m];
        for (uint32_t g = 0; g < module->globals.count; g++) {
            const rx_global *global = module->globals.items[g];
            if (global->function && rx_spans_touch(global->span, within))
                rx_visit_function(visitor, global->function);
        }
    }
}
