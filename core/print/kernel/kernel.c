/* A whole kernel: its decorator, its signature and what opens its body. */
#include "ops/kernel_call.h"
#include "print/kernel/printer.h"

static void print_decorator(rx_kprinter *k) {
    const rx_kernel *kernel = k->kernel;
    rx_list options = rx_list_call(k->doc, "@T.prim_func");
    const bool flags[] = {kernel->is_private, kernel->is_s_tir};
    for (size_t i = 0; i < RX_COUNT(flags); i++) {
        if (!flags[i]) continue;
        rx_list_item(&options);
        rx_doc_ascii(k->doc, i ? "s_tir=True" : "private=True");
    }
    for (uint32_t i = 0; i < kernel->options.count; i++)
        rx_kprint_item(k, &options, kernel->options.items[i]);
    if (options.count) rx_list_close(&options);
    rx_line_plain(k->p);
}

/* The parameter that is printed at `position`, once the scalars are where calls now put them. */
static const rx_kparam *param_at(const rx_kernel *kernel, const rx_moved_scalars *move,
                                 uint32_t position) {
    if (!move || position < move->position || move->position + move->count >= kernel->param_count)
        return &kernel->params[position];
    uint32_t past = position - move->position;
    return &kernel->params[past < move->count ? kernel->param_count - move->count + past
                                              : position - move->count];
}

/* Whether `name: T.Buffer(...)` can stand for it. TVM 0.26 prints symbolic shapes that way too, but
 * cannot read them back; `T.match_buffer` is read by every release. */
static bool is_inlined(rx_kprinter *k, const rx_kparam *param) {
    if (!param->buffer || !rx_kis_plain_buffer(param->buffer)) return false;
    /* Only a text that matches the buffer in its body has a name for the handle. */
    return param->buffer->span.start < k->kernel->header.end || !k->kernel->header.end ||
           !rx_kis_handle_used(k, param->var);
}

static void print_params(rx_kprinter *k, const rx_moved_scalars *move) {
    const rx_kernel *kernel = k->kernel;
    rx_list params = rx_list_open(k->doc, '(', RX_LIST_ARGUMENTS);
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const rx_kparam *param = param_at(kernel, move, i);
        rx_list_item(&params);
        bool is_linked = rx_kprint_link(k, param->span);
        if (is_inlined(k, param)) {
            rx_kdefine_buffer(k, param->buffer);
            rx_kprint_buffer_name(k, param->buffer);
            rx_doc_ascii(k->doc, ": ");
            rx_kprint_buffer_type(k, param->buffer);
        } else {
            /* One of unknown type gets its name where it first stands, which may be earlier. */
            if (param->var->dtype != RX_VOID) rx_kdefine_var(k, param->var);
            rx_kprint_var(k, param->var);
            rx_doc_ascii(k->doc, ": ");
            rx_kprint_annotation(k, param->var, param->pointer_type);
        }
        rx_kprint_unlink(k, is_linked);
    }
    rx_list_close_bracket(&params);
    if (kernel->result != RX_VOID) {
        rx_doc_ascii(k->doc, " -> ");
        rx_kprint_type(k, kernel->result);
    }
    rx_list_close_group(&params);
}

static bool holds_block(rx_kbody body) {
    for (uint32_t i = 0; i < body.count; i++) {
        const rx_kstmt *statement = body.items[i];
        if (statement->kind == RX_KS_BLOCK || holds_block(statement->body) ||
            (statement->kind == RX_KS_IF && holds_block(statement->branch.otherwise)))
            return true;
    }
    return false;
}

static bool has_implicit_root(const rx_kernel *kernel) {
    const rx_kstmt *only = kernel->body.count == 1 ? kernel->body.items[0] : NULL;
    if (kernel->allocations.count) return true;
    return only && only->kind == RX_KS_BLOCK ? only->block->axis_count : holds_block(kernel->body);
}

static void print_docstring(rx_kprinter *k) {
    if (!k->kernel->docstring) return;
    rx_line_begin(k->p, k->kernel->docstring_span.end);
    rx_print_docstring(k->p, k->kernel->docstring_span);
}

static void declare_size(void *printer, rx_symbol *size) { rx_kprint_declaration(printer, size); }

static void declare_sizes(rx_kprinter *k, const rx_kbuffer *buffer) {
    for (uint32_t i = 0; buffer && i < buffer->shape.count; i++) {
        const rx_dim *extent = buffer->shape.items[i]->dim;
        if (extent && extent->has_symbols) rx_dim_visit_symbols(extent, declare_size, k);
    }
}

/* Whether its buffer is left for the body to define. */
static bool is_matched(const rx_kprinter *k, const rx_kparam *param) {
    return param->buffer && !rx_map_get(&k->names, param->buffer);
}

static void print_body(rx_kprinter *k, const rx_moved_scalars *move) {
    rx_printer *p = k->p;
    const rx_kernel *kernel = k->kernel;
    /* Comments stand right above a statement, so with none before it the root's note comes first.
     */
    bool has_prelude = kernel->attrs.count;
    for (uint32_t i = 0; i < kernel->param_count; i++)
        has_prelude |= is_matched(k, &kernel->params[i]);
    if (has_prelude) print_docstring(k);
    rx_kprint_attrs_line(k, "T.func_attr", kernel->attrs);
    for (uint32_t i = 0; i < kernel->param_count; i++)
        declare_sizes(k, param_at(kernel, move, i)->buffer);
    size_t after_sizes = p->page.text.length;
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const rx_kparam *param = param_at(kernel, move, i);
        if (is_matched(k, param)) rx_kprint_param_match(k, param);
    }
    if (!rx_kprint_is_compact(k) && has_implicit_root(kernel)) {
        rx_doc_ascii(k->doc, "# with T.sblock(\"root\"):");
        rx_line_plain(p);
    }
    if (!has_prelude) print_docstring(k);
    rx_kprint_block_allocations(k, kernel->allocations);
    rx_kprint_body(k, kernel->body);
    rx_kinsert_declarations(k, after_sizes);
}

void rx_print_kernel(rx_printer *p, const rx_global *global) {
    const rx_kernel *kernel = global->kernel;
    const rx_moved_scalars *move = rx_map_get(&p->moved_scalars, global);
    rx_arena_mark mark = rx_arena_save(&p->cx->scratch);
    rx_line_begin(p, kernel->header.end);
    rx_link_open(p, RX_LINK_FUNCTION, global->span, false);
    rx_kline suite = {.span = kernel->span,
                      .header_end = kernel->header.end,
                      .scope = rx_names_scope(&p->names),
                      .is_linked = true};
    rx_kprinter k = rx_kprinter_open(p, kernel);
    p->speller.uses_tir = true;
    print_decorator(&k);
    rx_doc_ascii(&p->doc, "def ");
    rx_print_name(p, global->name);
    print_params(&k, move);
    rx_ksuite_open(&k, &suite);
    print_body(&k, move);
    rx_ksuite_close(&k, suite);
    rx_arena_restore(&p->cx->scratch, mark);
}
