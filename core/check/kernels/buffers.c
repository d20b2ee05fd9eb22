/* The statements that define a buffer. */
#include "arith/prove.h"
#include "check/kernels/reader.h"
#include "kernel/analysis/same.h"
#include "syntax/parser.h"

enum { DEFAULT_ALIGNMENT = 64 };

/* From 0.26, a dimension of a parameter may be quoted, which declares the names in it. */
static const rx_kexpr *unquote(rx_kreader *r, const rx_kexpr *string) {
    const rx_node *tree = rx_parse_quoted(r->cx, r->ck->program->text, string->span, string->name);
    if (!tree) return string;
    r->k.in_quotes = true;
    const rx_kexpr *value = rx_kr_expr(r, tree);
    r->k.in_quotes = false;
    return value;
}

static const rx_kexpr *read_dimension(rx_kreader *r, const rx_kexpr *value, const char *what) {
    if (value->kind == RX_K_STRING && r->k.in_annotation) value = unquote(r, value);
    return rx_kr_integer(r, value, RX_E_SCALAR_DTYPE, what);
}

static rx_koutcome read_shape(rx_kreader *r, const rx_kexpr *value, rx_kexprs *shape) {
    if (rx_kr_is_poison(value)) return RX_KR_FAULT;
    if (rx_kr_is_opaque(value)) return RX_KR_UNKNOWN;
    rx_kexprs written = rx_kr_is_sequence(value) ? value->operands : (rx_kexprs){&value, 1};
    if (!rx_check_rank(r->cx, value->span, written.count)) return RX_KR_FAULT;
    const rx_kexpr **items = RX_NEW_ARRAY(&r->cx->arena, const rx_kexpr *, written.count);
    for (uint32_t i = 0; i < written.count; i++)
        items[i] = read_dimension(r, written.items[i], "an extent");
    *shape = (rx_kexprs){items, written.count};
    return RX_KR_DONE;
}

static rx_dtype index_dtype(const rx_kbuffer *buffer) {
    return buffer->shape.count && buffer->shape.items[0]->dtype ? buffer->shape.items[0]->dtype
                                                                : RX_INT32;
}

static const rx_kexpr *implicit_var(rx_kreader *r, const rx_name *name, rx_dtype dtype,
                                    uint32_t at) {
    rx_kbuilder *kb = RX_KB(r, rx_span_at(at));
    return rx_k_var(kb, rx_k_new_var(kb, name, dtype));
}

/* A string makes a variable that only `A.strides[0]` can name. */
static rx_koutcome read_strides(rx_kreader *r, const rx_kcall *call, const rx_kexpr *value,
                                rx_kbuffer *buffer) {
    if (rx_kr_is_opaque(value)) return RX_KR_UNKNOWN;
    if (!rx_kr_is_sequence(value)) {
        rx_kr_reject(r, value, "a tuple of strides");
        return RX_KR_FAULT;
    }
    uint32_t count = value->operands.count;

    const rx_kexpr **items = RX_NEW_ARRAY(&r->cx->arena, const rx_kexpr *, count);
    rx_dtype dtype = call->word->role == RX_KW_MATCH_BUFFER ? index_dtype(buffer) : RX_INT32;
    for (uint32_t i = 0; i < count; i++) {
        const rx_kexpr *stride = rx_k_operand(value, i);
        if (stride->kind != RX_K_STRING) {
            items[i] = rx_kr_scalar(r, stride);
            continue;
        }
        const char *name = rx_format(&r->cx->arena, "%s_s%u", buffer->name->text, i);
        items[i] = implicit_var(r, rx_intern(r->cx, name), dtype, stride->span.start);
    }
    buffer->strides = (rx_kexprs){items, count};
    return RX_KR_DONE;
}

static rx_koutcome read_data(rx_kreader *r, const rx_kexpr *value, rx_kbuffer *buffer) {
    if (rx_kr_is_poison(value)) return RX_KR_FAULT;
    if (value->kind == RX_K_VAR && (!value->dtype || value->dtype == RX_HANDLE)) {
        buffer->data = value->var;
        buffer->borrows_data = true;
        return RX_KR_DONE;
    }
    if (rx_kr_is_opaque(value) || value->dtype == RX_HANDLE) return RX_KR_UNKNOWN;
    rx_kr_reject(r, value, "a pointer, such as `A.data`");
    return RX_KR_FAULT;
}

static bool is_default_option(const rx_kexpr *value) {
    if (value->kind == RX_K_STRING)
        return !value->name->length || rx_name_is(value->name, "default");
    return rx_kr_is_sequence(value) && !value->operands.count;
}

static void add_option(rx_kreader *r, rx_kbuffer *buffer, const rx_name *name,
                       const rx_kexpr *value) {
    uint32_t count = buffer->options.count;
    const rx_kexpr **items = RX_NEW_ARRAY(&r->cx->arena, const rx_kexpr *, count + 1);
    for (uint32_t i = 0; i < count; i++) items[i] = buffer->options.items[i];
    items[count] = rx_kr_python(r, RX_K_KEYWORD, value->span, name, (rx_kexprs){&value, 1});
    buffer->options = (rx_kexprs){items, count + 1};
}

/* An argument after the shape and the dtype. */
static rx_koutcome read_option(rx_kreader *r, const rx_kcall *call, const rx_name *name,
                               const rx_kexpr *value, rx_kbuffer *buffer) {
    if (rx_name_is(name, "data")) return read_data(r, value, buffer);
    bool fits_rank = !rx_kr_is_sequence(value) || value->operands.count == buffer->shape.count;
    if (rx_name_is(name, "strides") && fits_rank) return read_strides(r, call, value, buffer);
    if (rx_name_is(name, "scope")) return rx_kr_string(r, value, &buffer->scope);
    if (rx_name_is(name, "align")) return rx_kr_count(r, value, &buffer->align);
    if (rx_name_is(name, "offset_factor")) return rx_kr_count(r, value, &buffer->offset_factor);
    if (rx_name_is(name, "byte_offset")) return RX_KR_UNKNOWN;
    if (rx_name_is(name, "elem_offset"))
        buffer->elem_offset = read_dimension(r, value, "an offset");
    else if (!rx_name_is(name, "annotations") && !is_default_option(value))
        add_option(r, buffer, name, value);
    return RX_KR_DONE;
}

static void settle_defaults(rx_kreader *r, const rx_kcall *call, rx_kbuffer *buffer) {
    if (buffer->scope && (!buffer->scope->length || rx_name_is(buffer->scope, "global")))
        buffer->scope = NULL;
    if (buffer->align == DEFAULT_ALIGNMENT) buffer->align = 0;
    if (buffer->offset_factor && !buffer->elem_offset) {
        buffer->elem_offset =
            implicit_var(r, rx_intern(r->cx, "elem_offset"), index_dtype(buffer), call->span.start);
    } else if (buffer->elem_offset && rx_k_is_int(buffer->elem_offset, 0) &&
               buffer->offset_factor <= 1 && buffer->shape.count &&
               buffer->elem_offset->dtype == index_dtype(buffer)) {
        buffer->elem_offset = NULL;
        buffer->offset_factor = 0;
    }
    /* `layout=None` differs from the default only where that is a layout. */
    for (uint32_t i = 0; i < call->written.count && !r->k.kernel->is_s_tir; i++) {
        const rx_kexpr *keyword = call->written.items[i];
        if (keyword->kind == RX_K_KEYWORD && rx_name_is(keyword->name, "layout") &&
            rx_kr_is_none(rx_k_operand(keyword, 0)))
            add_option(r, buffer, keyword->name, rx_k_operand(keyword, 0));
    }
}

static rx_kexprs extents_of(rx_kreader *r, const rx_kregion *region) {
    uint32_t rank = region->buffer->shape.count;
    const rx_kexpr **items = RX_NEW_ARRAY(&r->cx->arena, const rx_kexpr *, rank);
    for (uint32_t i = 0; i < rank; i++)
        items[i] = rx_kr_repeat(r, region->ranges[i].extent, region->span);
    return (rx_kexprs){items, rank};
}

rx_koutcome rx_kr_buffer(rx_kreader *r, const rx_kcall *call, rx_kname name,
                         const rx_kregion *source, rx_kbuffer **result) {
    const rx_kword *word = call->word;
    uint32_t first = word->role == RX_KW_MATCH_BUFFER;
    rx_kbuffer *buffer =
        rx_k_new_buffer(RX_KB(r, name.span), name.name, RX_FLOAT32, (rx_kexprs){0});
    buffer->span = call->span;
    rx_koutcome outcome = rx_kr_dtype(r, call->args[first + 1], &buffer->dtype);
    if (call->args[first]) {
        outcome = rx_kr_worse(outcome, read_shape(r, call->args[first], &buffer->shape));
    } else if (source) {
        buffer->shape = extents_of(r, source);
        buffer->dtype = source->buffer->dtype;
    } else {
        rx_report(r->cx, RX_E_ARGUMENT_COUNT, call->span, "`%s` needs its argument `shape`",
                  word->name->text);
        return RX_KR_FAULT;
    }
    for (uint32_t i = first + 2; i < RX_MAX_WORD_PARAMS && !outcome; i++) {
        if (call->args[i]) outcome = read_option(r, call, word->params[i], call->args[i], buffer);
    }
    settle_defaults(r, call, buffer);
    *result = buffer;
    return outcome;
}

void rx_kr_bind_buffer(rx_kreader *r, const rx_kbuffer *buffer) {
    rx_kexpr whole = {RX_K_BUFFER, .buffer = buffer};
    rx_kr_bind(r, (rx_kname){buffer->name, buffer->name_span}, RX_KB_BUFFER,
               rx_k_node(RX_KB(r, buffer->name_span), whole, NULL, 0));
}

static void define_variable(void *reader, rx_symbol *var) {
    rx_kreader *r = reader;
    rx_map_put(&r->cx->scratch, &r->k.defined, var, var);
}

static void define_in(rx_kreader *r, const rx_kexpr *value) {
    if (value && value->dim) rx_dim_visit_symbols(value->dim, define_variable, r);
}

void rx_kr_define_dimensions(rx_kreader *r, const rx_kbuffer *buffer) {
    for (uint32_t i = 0; i < buffer->shape.count; i++) {
        const rx_kexpr *extent = buffer->shape.items[i];
        if (extent->kind == RX_K_VAR) extent->var->is_extent = true;
        define_in(r, extent);
    }
    for (uint32_t i = 0; i < buffer->strides.count; i++) define_in(r, buffer->strides.items[i]);
    define_in(r, buffer->elem_offset);
    if (buffer->borrows_data) define_variable(r, buffer->data);
}

static rx_kname buffer_name(rx_kreader *r, const rx_kheader *header) {
    if (header->target) return rx_kr_name_of(header->target);
    return (rx_kname){rx_intern(r->cx, "buffer"), rx_span_at(header->span.start)};
}

static rx_koutcome match_parameter(rx_kreader *r, const rx_kheader *header,
                                   const rx_kexpr *handle) {
    const rx_kcall *call = &header->call;
    rx_kparam *param = rx_map_get(&r->k.parameters, handle->var);
    if (!param || handle->dtype != RX_HANDLE) {
        rx_report(r->cx, RX_E_BUFFER_MATCH, handle->span,
                  "`%s` is not a parameter of type `T.handle`", rx_quote(r->ck, handle->span));
        return RX_KR_FAULT;
    }
    if (param->buffer) {
        rx_diag *diag =
            rx_report(r->cx, RX_E_BUFFER_MATCH, handle->span, "`%s` is already matched to `%.60s`",
                      rx_quote(r->ck, handle->span), param->buffer->name->text);
        rx_diag_related(r->cx, diag, param->buffer->span, "it is matched here");
        return RX_KR_FAULT;
    }
    if (r->k.suite > 1) {
        rx_report(
            r->cx, RX_E_MISPLACED, call->span,
            "a parameter is matched at the top of the kernel, outside any loop, block or branch");
        return RX_KR_FAULT;
    }
    rx_kbuffer *buffer = NULL;
    rx_koutcome outcome = rx_kr_buffer(r, call, buffer_name(r, header), NULL, &buffer);
    if (outcome) {
        r->k.has_unknown_signature = true;
        return outcome;
    }
    buffer->span = header->span;
    param->buffer = buffer;
    rx_map_put(&r->cx->scratch, &r->k.parameters, buffer, param);
    rx_kr_define_dimensions(r, buffer);
    if (header->target) rx_kr_bind_buffer(r, buffer);
    return RX_KR_DONE;
}

static bool differ(rx_kreader *r, const rx_dim *a, const rx_dim *b) {
    return a && b &&
           rx_dims_differ(r->cx, rx_dim_cast(r->cx, RX_INT64, a), rx_dim_cast(r->cx, RX_INT64, b));
}

static const char *scope_of(const rx_kbuffer *buffer) {
    return buffer->scope ? buffer->scope->text : "global";
}

static void check_match(rx_kreader *r, const rx_kmatch *match) {
    const rx_kbuffer *buffer = match->buffer, *source = match->source.buffer;
    const char *name = buffer->name->text, *region = NULL;
    uint32_t rank = source->shape.count;
    if (buffer->dtype != source->dtype) {
        rx_report(r->cx, RX_E_BUFFER_MATCH, buffer->span, "`%.60s` holds %s, but `%.60s` holds %s",
                  name, rx_kr_dtype_text(r, buffer->dtype), source->name->text,
                  rx_kr_dtype_text(r, source->dtype));
        return;
    }
    if (buffer->scope != source->scope && !source->borrows_data && !buffer->borrows_data) {
        rx_report(r->cx, RX_E_BUFFER_MATCH, buffer->span,
                  "`%.60s` is in scope \"%.60s\", but `%.60s` is in \"%.60s\"", name,
                  scope_of(buffer), source->name->text, scope_of(source));
        return;
    }
    if (buffer->shape.count > rank) region = "has fewer dimensions";
    for (uint32_t i = 0; i < rank && !region; i++) {
        bool is_leading = i < rank - buffer->shape.count;
        const rx_dim *wanted = is_leading
                                   ? rx_dim_int(r->cx, 1)
                                   : buffer->shape.items[i - (rank - buffer->shape.count)]->dim;
        if (differ(r, match->source.ranges[i].extent->dim, wanted))
            region = rx_format(&r->cx->arena, "has another extent in its dimension %u", i);
    }
    if (region) {
        rx_report(r->cx, RX_E_BUFFER_MATCH, buffer->span,
                  "`%.60s` does not have the shape of `%s`, which %s", name,
                  rx_quote(r->ck, match->source.span), region);
    }
}

rx_koutcome rx_kr_match_buffer(rx_kreader *r, const rx_kheader *header) {
    const rx_kcall *call = &header->call;
    if (call->args[0]->kind == RX_K_VAR && call->args[0]->dtype)
        return match_parameter(r, header, call->args[0]);
    rx_kmatch match;
    rx_koutcome outcome = rx_kr_region(r, call->args[0], &match.source);
    if (outcome) return outcome;
    rx_kopen_block *block = rx_kr_own_block(r, call);
    if (!block) return r->k.opaque_depth ? RX_KR_UNKNOWN : RX_KR_FAULT;
    rx_kbuffer *buffer = NULL;
    outcome = rx_kr_buffer(r, call, buffer_name(r, header), &match.source, &buffer);
    if (outcome) return outcome;
    buffer->span = header->span;
    match.buffer = buffer;
    check_match(r, &match);
    RX_PUSH(&r->cx->arena, block->matches, match);
    rx_kr_define_dimensions(r, buffer);
    if (header->target) rx_kr_bind_buffer(r, buffer);
    return RX_KR_DONE;
}

static void add_to_block(rx_kreader *r, const rx_kbuffer *buffer) {
    r->k.kernel->is_s_tir = true;
    if (r->k.block)
        RX_PUSH(&r->cx->arena, r->k.block->allocations, buffer);
    else
        RX_PUSH(&r->cx->arena, r->k.allocations, buffer);
}

static void note_old_allocation(rx_kreader *r, const rx_kcall *call) {
    const rx_node *callee = call->node->first;
    if (callee->kind == RX_N_ATTRIBUTE && !call->word->variant)
        rx_kr_note_dated(r, rx_name_span(callee), "sblock_alloc_buffer");
    else
        rx_kr_note_dated(r, callee->span, NULL);
}

/* Without blocks, TVM cannot tell such a buffer from a variable, and prints it as one. */
static bool is_plain_scalar(const rx_kreader *r, const rx_kbuffer *buffer) {
    return !r->k.kernel->is_s_tir && buffer->shape.count == 1 &&
           rx_k_is_int(buffer->shape.items[0], 1) && buffer->shape.items[0]->dtype == RX_INT32 &&
           buffer->scope && rx_name_is(buffer->scope, "local") && !buffer->strides.count &&
           !buffer->elem_offset && !buffer->align && !buffer->options.count;
}

/* Unlike other attributes, those of an allocation hold no Python numbers. */
static rx_kattrs with_typed_values(rx_kreader *r, rx_kattrs attrs) {
    rx_kattr *items = RX_COPY(&r->cx->arena, attrs.items, attrs.count);
    for (uint32_t i = 0; i < attrs.count; i++) {
        if (items[i].value->is_bare) items[i].value = rx_kr_scalar(r, items[i].value);
    }
    return (rx_kattrs){items, attrs.count, attrs.span};
}

rx_koutcome rx_kr_allocate(rx_kreader *r, const rx_kheader *header) {
    const rx_kcall *call = &header->call;
    const rx_kword *word = call->word;
    rx_kbuffer *buffer = NULL;
    rx_kattrs attrs = {0};
    rx_koutcome outcome = rx_kr_buffer(r, call, buffer_name(r, header), NULL, &buffer);
    outcome = rx_kr_worse(outcome, rx_kr_add_attrs(r, rx_kr_argument(call, "annotations"), &attrs));
    if (outcome) return outcome;
    attrs = with_typed_values(r, attrs);
    if (word->role == RX_KW_BUFFER && !buffer->borrows_data) return RX_KR_UNKNOWN;
    buffer->span = header->span;
    if (word->variant && !buffer->scope)
        buffer->scope = rx_intern(r->cx, word->variant == RX_MEMORY_SHARED ? "shared" : "local");
    if (word->role == RX_KW_BLOCK_ALLOCATE || (word->role == RX_KW_ALLOCATE && r->k.is_old)) {
        if (word->role == RX_KW_ALLOCATE) note_old_allocation(r, call);
        add_to_block(r, buffer);
    } else {
        bool declares = buffer->borrows_data && word->role != RX_KW_ALLOCATE;
        rx_kr_emit(r, (rx_kstmt){declares ? RX_KS_DECLARE : RX_KS_ALLOCATE, header->span,
                                 .allocation = {
                                     buffer, attrs.count ? RX_COPY(&r->cx->arena, &attrs, 1) : NULL,
                                     !declares && !attrs.count && is_plain_scalar(r, buffer)}});
    }
    if (header->target) rx_kr_bind_buffer(r, buffer);
    return RX_KR_DONE;
}

static const rx_kbuffer *allocate_local(rx_kreader *r, rx_kname name, rx_dtype dtype,
                                        rx_kexprs shape, rx_span span, bool is_scalar) {
    rx_kbuffer *buffer = rx_k_new_buffer(RX_KB(r, name.span), name.name, dtype, shape);
    buffer->span = span;
    buffer->scope = rx_intern(r->cx, "local");
    rx_kr_emit(r, (rx_kstmt){RX_KS_ALLOCATE, span,
                             .allocation = {buffer,
                                            .is_scalar = is_scalar || is_plain_scalar(r, buffer)}});
    return buffer;
}

void rx_kr_allocate_vector(rx_kreader *r, const rx_node *statement, rx_dtype dtype) {
    const rx_node *name = statement->first;
    rx_kexprs shape;
    rx_koutcome outcome = read_shape(r, rx_kr_expr(r, name->next->first->next), &shape);
    if (outcome == RX_KR_DONE) {
        rx_kr_bind_buffer(
            r, allocate_local(r, rx_kr_name_of(name), dtype, shape, statement->span, false));
    } else {
        rx_kr_bind_in_text(r, name);
        rx_kr_text_statement(r, statement);
    }
}

const rx_kexpr *rx_kr_allocate_scalar(rx_kreader *r, rx_kname name, rx_dtype dtype, rx_span span) {
    rx_kbuilder *kb = RX_KB(r, name.span);
    const rx_kexpr *one = rx_k_int(kb, 1, RX_INT32), *zero = rx_k_int(kb, 0, RX_INT32);
    const rx_kexpr *load =
        rx_k_load(kb, allocate_local(r, name, dtype, rx_k_exprs(kb, &one, 1), span, true), &zero);
    rx_kr_bind(r, name, RX_KB_SCALAR, load);
    return load;
}
