/* The names of a kernel's variables and buffers. */
#include "print/kernel/printer.h"

/* ---- Definitions */

static rx_kspelling *remember(rx_kprinter *k, const void *owner, rx_kspelling name) {
    rx_kspelling *copy = RX_COPY(&k->p->cx->scratch, &name, 1);
    rx_map_slot *slot = rx_map_place(&k->p->cx->scratch, &k->names, owner);
    if (slot->value) k->extents = (rx_map){0}; /* they may hold its former name */
    slot->value = copy;
    return copy;
}

static rx_kspelling *define(rx_kprinter *k, const void *owner, const rx_name *own,
                            rx_name_role role) {
    if (k->kernel) own = rx_names_take(&k->p->names, rx_wished_name(k->p, owner, own), role);
    return remember(k, owner, (rx_kspelling){.name = own});
}

rx_kspelling *rx_kdefine_var(rx_kprinter *k, const rx_symbol *var) {
    return define(k, var, var->name, RX_NAME_VARIABLE);
}

void rx_kdefine_part(rx_kprinter *k, const rx_symbol *var, rx_kspelling part) {
    remember(k, var, part);
}

rx_kspelling *rx_kdefine_buffer(rx_kprinter *k, const rx_kbuffer *buffer) {
    if (!buffer->borrows_data)
        remember(k, buffer->data, (rx_kspelling){.form = RX_KSPELL_DATA, .buffer = buffer});
    return define(k, buffer, buffer->name, RX_NAME_VARIABLE);
}

void rx_kdeclare(rx_kprinter *k, const rx_symbol *var, const rx_name *thread_or_null) {
    /* A kernel's own declaration may hide a TypeVar of the module. */
    const rx_name *name = define(k, var, var->name, RX_NAME_TYPE_VAR)->name;
    RX_PUSH(&k->p->cx->scratch, k->declarations, (rx_kdeclaration){var, name, thread_or_null});
}

static void write_declaration(const rx_kprinter *k, rx_buffer *out, rx_kdeclaration it) {
    rx_write_bytes(out, it.name->text, it.name->length);
    rx_write(out, " = T.");
    if (it.thread) {
        rx_write(out, "env_thread(");
        rx_write_quoted(out, it.thread->text, it.thread->length);
        if (it.var->dtype != RX_INT32) {
            rx_write(out, ", \"");
            rx_write_dtype(out, it.var->dtype);
            rx_write_char(out, '"');
        }
    } else {
        rx_write_dtype(out, it.var->dtype);
        rx_write_char(out, '(');
        if (rx_keeps_size_var(k->p, it.var)) rx_write(out, "is_size_var=True");
    }
    rx_write_char(out, ')');
}

/* The IR has no statement for it, so its text is taken to run from its name to the line's end. */
static rx_span declaring_line(const rx_kprinter *k, const rx_symbol *var) {
    rx_span line = var->span;
    if (line.start < k->kernel->header.end || line.end > k->kernel->span.end ||
        rx_span_is_empty(line))
        return (rx_span){0};
    const char *text = k->p->program->text;
    while (line.end < k->kernel->span.end && !strchr("#;\n", text[line.end])) line.end++;
    while (text[line.end - 1] == ' ' || text[line.end - 1] == '\t') line.end--;
    return line;
}

void rx_kprint_declaration(rx_kprinter *k, const rx_symbol *var) {
    if (rx_map_get(&k->names, var)) return;
    rx_kdeclare(k, var, NULL);
    rx_kline line = rx_kline_begin(k, declaring_line(k, var));
    size_t start = k->doc->text.length;
    write_declaration(k, &k->doc->text, k->declarations.items[--k->declarations.count]);
    rx_doc_measure(k->doc, start);
    rx_kline_end(k, line);
}

void rx_kinsert_declarations(rx_kprinter *k, size_t offset) {
    rx_buffer lines = {.arena = &k->p->cx->scratch};
    for (uint32_t i = 0; i < k->declarations.count; i++) {
        for (uint32_t j = 0; j < k->p->level * RX_INDENT_COLUMNS; j++) rx_write_char(&lines, ' ');
        write_declaration(k, &lines, k->declarations.items[i]);
        rx_write_char(&lines, '\n');
    }
    rx_page_insert(&k->p->page, offset, lines.bytes, lines.length);
}

/* ---- Uses */

static inline void print_name(rx_kprinter *k, const rx_name *name, rx_span definition) {
    bool is_linked = k->p->page.records_marks;
    if (is_linked) rx_link_open(k->p, RX_LINK_SYMBOL, definition, false);
    rx_print_name(k->p, name);
    rx_kprint_unlink(k, is_linked);
}

bool rx_kprint_buffer_name(rx_kprinter *k, const rx_kbuffer *buffer) {
    const rx_kspelling *known = rx_map_get(&k->names, buffer);
    if (!known) known = rx_kdefine_buffer(k, buffer);
    print_name(k, known->name, buffer->name_span);
    return known->form == RX_KSPELL_SCALAR;
}

void rx_kprint_whole_buffer(rx_kprinter *k, const rx_kbuffer *buffer) {
    if (rx_kprint_buffer_name(k, buffer))
        rx_doc_ascii(k->doc, rx_dialect_of(k->p) < RX_TVM_0_27 ? ".buffer" : ".source");
}

void rx_kprint_var(rx_kprinter *k, const rx_symbol *var) {
    const rx_kspelling *known = rx_map_get(&k->names, var);
    /* One without a dtype is bound by the opaque text in which it first stands. */
    if (!known && var->dtype == RX_VOID) known = rx_kdefine_var(k, var);
    if (!known) {
        rx_kdeclare(k, var, NULL);
        known = rx_map_get(&k->names, var);
    }
    if (known->form == RX_KSPELL_PLAIN) {
        print_name(k, known->name, var->span);
        return;
    }
    rx_kprint_whole_buffer(k, known->buffer);
    if (known->form == RX_KSPELL_STRIDE)
        rx_write_format(&k->doc->text, ".strides[%u]", known->dimension);
    else
        rx_doc_ascii(k->doc, known->form == RX_KSPELL_DATA ? ".data" : ".elem_offset");
}
