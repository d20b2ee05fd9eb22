/* The definitions of buffers, and their regions. */
#include "print/kernel/printer.h"

/* The dtype that TVM gives to a variable which it makes for a stride or an offset. */
static rx_dtype index_dtype(const rx_kbuffer *buffer, rx_dtype of_a_scalar) {
    return buffer->shape.count ? buffer->shape.items[0]->dtype : of_a_scalar;
}

static bool has_offset(const rx_kbuffer *buffer) {
    const rx_kexpr *offset = buffer->elem_offset;
    return offset && (!rx_k_is_int(offset, 0) || buffer->offset_factor > 1 ||
                      offset->dtype != index_dtype(buffer, RX_INT64));
}

static bool has_alignment(const rx_kbuffer *buffer) {
    return rx_k_alignment(buffer) != RX_DEFAULT_ALIGNMENT;
}

static bool has_plain_layout(const rx_kbuffer *buffer) {
    return !buffer->strides.count && !has_offset(buffer) && !has_alignment(buffer) &&
           buffer->offset_factor <= 1 && !buffer->options.count;
}

bool rx_kis_plain_buffer(const rx_kbuffer *buffer) {
    for (uint32_t i = 0; i < buffer->shape.count; i++) {
        const rx_kexpr *extent = buffer->shape.items[i];
        if (extent->kind != RX_K_POISON && (!extent->dim || extent->dim->has_symbols)) return false;
    }
    return !buffer->borrows_data && !buffer->scope && has_plain_layout(buffer);
}

static void print_shape(rx_kprinter *k, rx_list *arguments, const rx_kbuffer *buffer,
                        bool shows_usual_dtype) {
    rx_list_item(arguments);
    rx_list extents = rx_list_open(k->doc, '(', RX_LIST_TUPLE);
    for (uint32_t i = 0; i < buffer->shape.count; i++)
        rx_kprint_extent(k, &extents, buffer->shape.items[i]);
    rx_list_close(&extents);
    if (buffer->dtype == RX_FLOAT32 && !shows_usual_dtype) return;
    rx_list_item(arguments);
    rx_spell_dtype(&k->p->speller, buffer->dtype);
}

void rx_kprint_buffer_type(rx_kprinter *k, const rx_kbuffer *buffer) {
    rx_list arguments = rx_list_call(k->doc, "T.Buffer");
    print_shape(k, &arguments, buffer, true);
    rx_list_close(&arguments);
}

/* Whether the call that defines `buffer` can make this stride or offset itself. */
static bool is_own_variable(rx_kprinter *k, const rx_kbuffer *buffer, const rx_kexpr *part,
                            rx_dtype made) {
    if (part->kind != RX_K_VAR || (made != RX_VOID && part->dtype != made) ||
        part->var->is_size_var || rx_map_get(&k->names, part->var))
        return false;
    uint32_t uses = buffer->elem_offset && rx_k_mentions(buffer->elem_offset, part->var);
    for (uint32_t i = 0; i < buffer->strides.count; i++)
        uses += rx_k_mentions(buffer->strides.items[i], part->var);
    return uses == 1;
}

static void print_strides(rx_kprinter *k, rx_list *arguments, const rx_kbuffer *buffer,
                          bool is_match) {
    rx_list_keyword(arguments, "strides");
    rx_list strides = rx_list_open(k->doc, '(', RX_LIST_TUPLE);
    for (uint32_t i = 0; i < buffer->strides.count; i++) {
        const rx_kexpr *stride = buffer->strides.items[i];
        if (!is_own_variable(k, buffer, stride,
                             is_match ? index_dtype(buffer, RX_INT32) : RX_INT32)) {
            rx_kprint_item(k, &strides, stride);
            continue;
        }
        rx_list_item(&strides);
        const rx_kspelling *owner = rx_map_get(&k->names, buffer);
        rx_doc_char(k->doc, '"');
        rx_print_name(k->p, owner->name);
        rx_write_format(&k->doc->text, "_s%u\"", i);
        rx_kdefine_part(k, stride->var,
                        (rx_kspelling){.form = RX_KSPELL_STRIDE, .buffer = buffer, .dimension = i});
    }
    rx_list_close(&strides);
}

static void print_count(rx_list *arguments, const char *keyword, uint32_t count) {
    rx_list_keyword(arguments, keyword);
    rx_write_int(&arguments->doc->text, count);
}

static void print_option(rx_kprinter *k, rx_list *arguments, const rx_kexpr *option) {
    if (rx_dialect_of(k->p) >= RX_TVM_0_26 && option->kind == RX_K_KEYWORD &&
        (rx_name_is(option->name, "axis_separators") || rx_name_is(option->name, "buffer_type")))
        rx_no_spelling(k->p, option->span, "buffers no longer have this option");
    rx_kprint_item(k, arguments, option);
}

typedef enum { MATCHED, ALLOCATED, ALLOCATED_IN_SCOPE } origin;

/* All that follows the source of a match. What has its default is left out. */
static void print_fields(rx_kprinter *k, rx_list *arguments, const rx_kbuffer *buffer,
                         origin made) {
    print_shape(k, arguments, buffer, false);
    if (buffer->borrows_data) {
        rx_list_keyword(arguments, "data");
        rx_kprint_var(k, buffer->data);
    }
    if (buffer->strides.count) print_strides(k, arguments, buffer, made == MATCHED);
    bool makes_offset = buffer->elem_offset && is_own_variable(k, buffer, buffer->elem_offset,
                                                               index_dtype(buffer, RX_INT32));
    if (makes_offset) {
        rx_kdefine_part(k, buffer->elem_offset->var,
                        (rx_kspelling){.form = RX_KSPELL_OFFSET, .buffer = buffer});
    } else if (has_offset(buffer)) {
        rx_list_keyword(arguments, "elem_offset");
        rx_kprint_expr(k, buffer->elem_offset);
    }
    if (buffer->scope && made != ALLOCATED_IN_SCOPE) {
        rx_list_keyword(arguments, "scope");
        rx_print_string(k->p, buffer->scope);
    }
    if (has_alignment(buffer)) print_count(arguments, "align", buffer->align);
    if (makes_offset || buffer->offset_factor > 1)
        print_count(arguments, "offset_factor", rx_k_offset_factor(buffer));
    for (uint32_t i = 0; i < buffer->options.count; i++)
        print_option(k, arguments, buffer->options.items[i]);
}

/* `name = ` */
static void print_defined(rx_kprinter *k, const rx_kbuffer *buffer) {
    rx_kdefine_buffer(k, buffer);
    rx_kprint_buffer_name(k, buffer);
    rx_doc_ascii(k->doc, " = ");
}

static rx_list begin_definition(rx_kprinter *k, const rx_kbuffer *buffer, const char *callee) {
    print_defined(k, buffer);
    return rx_list_call(k->doc, callee);
}

void rx_kprint_param_match(rx_kprinter *k, const rx_kparam *param) {
    rx_kline line = rx_kline_begin(k, param->buffer->span);
    rx_list arguments = begin_definition(k, param->buffer, "T.match_buffer");
    rx_list_item(&arguments);
    rx_kprint_var(k, param->var);
    print_fields(k, &arguments, param->buffer, MATCHED);
    rx_list_close(&arguments);
    rx_kline_end(k, line);
}

void rx_kprint_block_match(rx_kprinter *k, const rx_kmatch *match) {
    rx_kline line = rx_kline_begin(k, match->buffer->span);
    rx_list arguments = begin_definition(k, match->buffer, "T.match_buffer");
    rx_list_item(&arguments);
    rx_kprint_region(k, &match->source);
    print_fields(k, &arguments, match->buffer, MATCHED);
    rx_list_close(&arguments);
    rx_kline_end(k, line);
}

void rx_kprint_block_allocations(rx_kprinter *k, rx_kbuffers allocations) {
    for (uint32_t i = 0; i < allocations.count; i++) {
        rx_kline line = rx_kline_begin(k, allocations.items[i]->span);
        rx_list arguments = begin_definition(k, allocations.items[i], "T.sblock_alloc_buffer");
        print_fields(k, &arguments, allocations.items[i], ALLOCATED);
        rx_list_close(&arguments);
        rx_kline_end(k, line);
    }
}

/* The two commonest scopes have a function of their own. NULL for another. */
static const char *allocator_of(const rx_name *scope) {
    if (scope && rx_name_is(scope, "shared")) return "T.alloc_shared";
    return scope && rx_name_is(scope, "local") ? "T.alloc_local" : NULL;
}

static bool same_exprs(rx_kexprs a, rx_kexprs b) {
    for (uint32_t i = 0; i < a.count && a.count == b.count; i++) {
        if (!rx_k_same(a.items[i], b.items[i])) return false;
    }
    return a.count == b.count;
}

/* The buffer of which `buffer` only changes the shape, or NULL. Without `s_tir` a view would take
 * that buffer's layout too. */
static const rx_kbuffer *viewed_by(const rx_kprinter *k, const rx_kbuffer *buffer) {
    const rx_kspelling *data = buffer->borrows_data ? rx_map_get(&k->names, buffer->data) : NULL;
    const rx_kbuffer *owner = data ? data->buffer : NULL;
    if (!owner || !k->kernel->is_s_tir || !buffer->shape.count || buffer->dtype != owner->dtype ||
        buffer->scope != owner->scope || same_exprs(buffer->shape, owner->shape))
        return NULL;
    return has_plain_layout(buffer) && has_plain_layout(owner) &&
                   index_dtype(buffer, RX_INT64) == index_dtype(owner, RX_INT64)
               ? owner
               : NULL;
}

static void print_view(rx_kprinter *k, const rx_kstmt *statement, const rx_kbuffer *owner) {
    const rx_kbuffer *buffer = statement->allocation.buffer;
    rx_kline line = rx_kline_begin(k, statement->span);
    print_defined(k, buffer);
    rx_kprint_whole_buffer(k, owner);
    rx_list extents = rx_list_call(k->doc, ".view");
    for (uint32_t i = 0; i < buffer->shape.count; i++)
        rx_kprint_item(k, &extents, buffer->shape.items[i]);
    rx_list_close(&extents);
    rx_kline_end(k, line);
}

void rx_kprint_allocation(rx_kprinter *k, const rx_kstmt *statement) {
    const rx_kbuffer *buffer = statement->allocation.buffer;
    const rx_kattrs *attrs = statement->allocation.attrs;
    bool allocates = statement->kind == RX_KS_ALLOCATE;
    const rx_kbuffer *owner = allocates ? NULL : viewed_by(k, buffer);
    if (owner) {
        print_view(k, statement, owner);
        return;
    }
    const char *in_scope = allocates ? allocator_of(buffer->scope) : NULL;
    rx_kline line = rx_kline_begin(k, statement->span);
    rx_list arguments = begin_definition(k, buffer,
                                         in_scope    ? in_scope
                                         : allocates ? "T.alloc_buffer"
                                                     : "T.decl_buffer");
    print_fields(k, &arguments, buffer, in_scope ? ALLOCATED_IN_SCOPE : ALLOCATED);
    if (attrs && attrs->count) {
        rx_list_keyword(&arguments, "annotations");
        rx_kprint_attrs(k, *attrs);
    }
    rx_list_close(&arguments);
    rx_kline_end(k, line);
}

void rx_kprint_region(rx_kprinter *k, const rx_kregion *region) {
    bool is_linked = rx_kprint_link(k, region->span);
    const rx_kspelling *spelling = rx_map_get(&k->names, region->buffer);
    /* The releases differ on how to reach a scalar's buffer, but all take its element. */
    if (k->p->speller.is_for_all && spelling && spelling->form == RX_KSPELL_SCALAR) {
        rx_kprint_buffer_name(k, region->buffer);
        rx_kprint_unlink(k, is_linked);
        return;
    }
    rx_kprint_whole_buffer(k, region->buffer);
    rx_list ranges = rx_list_open(k->doc, '[', RX_LIST_ARGUMENTS);
    for (uint32_t i = 0; i < region->buffer->shape.count; i++) {
        rx_list_item(&ranges);
        if (rx_k_is_int(region->ranges[i].extent, 1))
            rx_kprint_expr(k, region->ranges[i].min);
        else
            rx_kprint_slice(k, region->ranges[i]);
    }
    if (ranges.count)
        rx_list_close(&ranges);
    else
        rx_doc_ascii(k->doc, "[()]");
    rx_kprint_unlink(k, is_linked);
}
