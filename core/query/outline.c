/* What a text holds: its programs, and what was skipped or left unchecked. */
#include "ir/call_graph.h"
#include "print/portable.h"
#include "query/member.h"
#include "query/place.h"
#include "query/references.h"

static void write_release(rx_json *json, const char *key, const rx_module *module) {
    static const char *const reasons[] = {[RX_RELEASE_SPELLED] = "spelling",
                                          [RX_RELEASE_FITS] = "validity",
                                          [RX_RELEASE_CHOSEN] = "chosen",
                                          [RX_RELEASE_OPEN] = "open"};
    rx_json_open(json, key, '{');
    rx_json_string(json, "version", rx_dialect_name(module->dialect));
    rx_json_string(json, "reason", reasons[module->release_reason]);
    if (module->release_reason == RX_RELEASE_SPELLED)
        rx_json_range(json, "evidence", module->release_evidence);
    rx_json_close(json, '}');
}

void rx_query_release(const rx_query *q) {
    if (q->program->modules.count)
        write_release(q->json, NULL, q->program->modules.items[0]);
    else
        rx_json_null(q->json, NULL);
}

static void write_module(const rx_query *q, const rx_module *module) {
    rx_json *json = q->json;
    bool is_lone = !module->name && module->globals.count;
    const rx_name *name = is_lone ? module->globals.items[0]->name : module->name;
    rx_json_open(json, NULL, '{');
    rx_json_span_fields(json, module->span);
    rx_json_string(json, "name", name ? name->text : "");
    write_release(json, "release", module);
    rx_call_graph calls = rx_call_graph_of(q->cx, q->scratch, module);
    rx_json_open(json, "functions", '[');
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *global = module->globals.items[i];
        if (global->kind == RX_G_ABSENT) continue;
        rx_json_open(json, NULL, '{');
        rx_json_member_fields(json, global);
        rx_json_int(json, "calls", calls.nodes[i].caller_count);
        rx_json_close(json, '}');
    }
    rx_json_close(json, ']');
    rx_json_close(json, '}');
}

static void write_unchecked_part(const rx_query *q, rx_span span, const char *what,
                                 const char *reason) {
    rx_json_open(q->json, NULL, '{');
    rx_json_span_fields(q->json, span);
    rx_json_string(q->json, "what", what);
    rx_json_string(q->json, "reason", reason);
    rx_json_close(q->json, '}');
}

static void write_unchecked(const rx_query *q, const rx_module *module) {
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *global = module->globals.items[i];
        if (global->kind == RX_G_PYTHON) {
            write_unchecked_part(q, global->span, global->name->text,
                                 "Python is kept as is, and is neither checked nor run.");
        }
        for (uint32_t k = 0; global->kernel && k < global->kernel->unchecked_count; k++) {
            const rx_unchecked *part = &global->kernel->unchecked[k];
            write_unchecked_part(
                q, part->span, part->what,
                part->is_outer ? "This comes from outside the kernel, and only running Python "
                                 "would give its value."
                               : "This is kept as written; only the names in it are checked.");
        }
    }
}

static bool has_functions(const rx_program *program) {
    for (uint32_t i = 0; i < program->modules.count; i++) {
        const rx_module *module = program->modules.items[i];
        for (uint32_t k = 0; k < module->globals.count; k++) {
            if (module->globals.items[k]->function) return true;
        }
    }
    return false;
}

/* Beside Relax functions, a kernel takes its sizes from their calls. */
static void write_symbols(const rx_query *q) {
    bool only_kernels = !has_functions(q->program);
    rx_occurrences firsts = {0};
    rx_map seen = {0};
    for (uint32_t i = 0; i < q->program->references.count; i++) {
        const rx_reference *reference = &q->program->references.items[i];
        if (reference->kind != RX_REF_SYMBOL &&
            !(only_kernels && reference->kind == RX_REF_KERNEL_SIZE))
            continue;
        const rx_name *name = rx_reference_name(reference);
        if (rx_map_get(&seen, name)) continue;
        rx_map_put(q->scratch, &seen, name, name);
        RX_PUSH(q->scratch, firsts, reference);
    }
    rx_sort_occurrences(q->scratch, &firsts);
    rx_json_open(q->json, "symbols", '[');
    for (uint32_t i = 0; i < firsts.count; i++)
        rx_json_string(q->json, NULL, rx_reference_name(firsts.items[i])->text);
    rx_json_close(q->json, ']');
}

void rx_query_outline(const rx_query *q) {
    rx_json *json = q->json;
    rx_module *const *modules = q->program->modules.items;
    uint32_t count = q->program->modules.count;
    rx_dialect dialect = count ? modules[0]->dialect : RX_TVM_0_25;

    rx_json_open(json, NULL, '{');
    rx_json_string(json, "dialect", rx_dialect_name(dialect));
    rx_json_bool(json, "printsForAll", count && rx_has_form_for_all(q->cx, modules[0]));
    rx_json_bool(json, "hasSyntaxErrors", q->program->has_syntax_errors);
    rx_json_open(json, "programs", '[');
    for (uint32_t i = 0; i < count; i++) write_module(q, modules[i]);
    rx_json_close(json, ']');

    const rx_paste *paste = json->source->paste;
    rx_json_open(json, "skipped", '[');
    for (uint32_t i = 0; i < paste->skipped.count; i++)
        rx_json_stretch(json, NULL, &json->source->units, paste->skipped.items[i]);
    rx_json_close(json, ']');

    rx_json_open(json, "unchecked", '[');
    for (uint32_t i = 0; i < count; i++) write_unchecked(q, modules[i]);
    rx_json_close(json, ']');
    write_symbols(q);
    rx_write_log(q);
    rx_json_close(json, '}');
}
