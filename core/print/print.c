/* A whole program: one module after another. */
#include "print/portable.h"
#include "print/printer.h"
#include "support/diag.h"

enum {
    /* Annotations make a program longer, but only StructInfo that doubles makes it this long. */
    OUTPUT_ALLOWANCE = 16 << 20,
    OUTPUT_PER_SOURCE_BYTE = 64,
    LARGEST_OUTPUT = 512 << 20,
    UNLIMITED_WIDTH = INT32_MAX / 2,
};

static size_t output_limit(const rx_program *program) {
    uint64_t limit = OUTPUT_ALLOWANCE + (uint64_t)OUTPUT_PER_SOURCE_BYTE * program->length;
    return limit < LARGEST_OUTPUT ? (size_t)limit : LARGEST_OUTPUT;
}

static void begin(rx_printer *p, rx_context *cx, rx_arena *arena, const rx_program *program,
                  size_t limit) {
    *p = (rx_printer){.cx = cx,
                      .arena = arena,
                      .program = program,
                      .doc = rx_doc_new(arena, limit),
                      .names = {.cx = cx, .arena = arena, .function = 1}};
    p->speller.doc = &p->doc;
}

static void reserve(rx_printer *p, const rx_name *name) {
    if (!rx_name_use_of(&p->names, name)->is_open) rx_names_take(&p->names, name, RX_NAME_VARIABLE);
}

/* No variable may hide what the printed text relies on. */
static void reserve_builtins(rx_printer *p) {
    static const char *const builtins[] = {"R", "T", "I", "cls", "metadata", "float", "TypeVar"};
    for (size_t i = 0; i < RX_COUNT(builtins); i++) reserve(p, rx_intern(p->cx, builtins[i]));
}

static void enter_module(rx_printer *p, const rx_module *module) {
    p->module = module;
    p->speller.dialect = p->options.follows_input ? module->dialect : p->options.dialect;
    p->speller.is_for_all = p->options.follows_input && rx_has_form_for_all(p->cx, module);
    p->uses = (rx_uses){0};
    p->folded = p->omitted = p->annotations = (rx_map){0};
    const rx_name *wish = rx_wished_name(p, module, module->name);
    bool keeps_name = wish && !rx_name_use_of(&p->names, wish)->is_open;
    p->module_name = keeps_name ? wish : rx_intern(p->cx, "Module");
    reserve(p, p->module_name);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *global = module->globals.items[i];
        if (global->is_above || (!module->name && !i)) reserve(p, global->name);
    }
}

static void print_metadata(rx_printer *p, const rx_module *previous) {
    rx_span metadata = p->module->metadata;
    if (rx_span_is_empty(metadata) || (previous && previous->metadata.end == metadata.end)) return;
    rx_print_source(p, metadata);
    rx_line_plain(p);
    if (rx_dialect_of(p) != p->module->metadata_release && !p->module->has_errors) {
        rx_no_spelling(p, rx_span_at(metadata.start),
                       "the constants stay in the JSON of the release that wrote them");
    }
}

static void print_script(rx_printer *p, const rx_module *previous) {
    print_metadata(p, previous);
    rx_print_module(p);
    if (!p->module->has_omitted_constants && !p->omitted.count) return;
    rx_line_plain(p);
    rx_doc_ascii(&p->doc, "# Metadata omitted. Use show_meta=True in script() method to show it.");
    rx_line_plain(p);
}

static void refuse(rx_printer *p) {
    rx_page *page = &p->page;
    page->text.length = page->marks.count = page->groups.count = 0;
    if (!p->options.reports) return;
    rx_diag *diag = rx_report(p->cx, RX_E_LIMIT, rx_span_at(p->module->span.start),
                              "the printed program would be longer than the limit of %d MiB",
                              (int)(page->limit >> 20));
    rx_diag_help(p->cx, diag,
                 "Each binding is printed with its whole StructInfo; the Compact view leaves "
                 "that out where it can be inferred.");
}

rx_printed rx_print(rx_context *cx, rx_arena *arena, const rx_program *program,
                    const rx_print_options *options) {
    rx_printer printer, *p = &printer;
    begin(p, cx, arena, program, output_limit(program));
    rx_variables_install(p);
    p->options = *options;
    bool is_tree = options->view == RX_VIEW_TREE;
    bool has_width = !is_tree && options->width < UNLIMITED_WIDTH;
    p->page = (rx_page){.text = {.arena = arena},
                        .width = has_width ? options->width : UNLIMITED_WIDTH,
                        .limit = p->doc.limit,
                        .records_marks = options->records_links,
                        .records_groups = options->records_groups};
    rx_buffer_reserve(&p->page.text, (size_t)program->length + program->length / 2 + 1024);
    reserve_builtins(p);

    for (uint32_t i = 0; i < program->modules.count && !p->page.overflowed; i++) {
        const rx_module *previous = p->module;
        uint32_t scope = rx_names_scope(&p->names);
        for (int blank = 0; i && blank < 2; blank++) rx_line_plain(p);
        enter_module(p, program->modules.items[i]);
        if (is_tree)
            rx_print_tree(p);
        else
            print_script(p, previous);
        rx_names_close(&p->names, scope);
    }
    if (p->page.overflowed) refuse(p);
    return (rx_printed){p->page, p->links.items};
}

const char *rx_value_text(rx_context *cx, rx_arena *arena, const rx_program *program,
                          const rx_attr *value) {
    rx_printer printer;
    begin(&printer, cx, arena, program, RX_EXCERPT_LIMIT);
    printer.place = RX_IN_ATTRS;
    rx_print_value(&printer, value);
    return rx_doc_excerpt(&printer.doc);
}
