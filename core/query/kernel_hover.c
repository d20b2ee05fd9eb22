/* Hovers in a kernel: the type of what is under the cursor, what it is, and an index's range. */
#include "arith/prove.h"
#include "check/kernels/vocabulary.h"
#include "kernel/analysis/range.h"
#include "kernel/visit.h"
#include "query/cursor.h"
#include "query/explain.h"
#include "query/kernel.h"
#include "query/words.h"
#include "sinfo/spell.h"

typedef struct {
    rx_kvisitor visitor;
    uint32_t offset;
    const rx_symbol *var;   /* the one under the cursor, or NULL */
    const rx_kexpr *expr;   /* the innermost at the offset */
    const char *role;       /* of the variable */
    const rx_krange *range; /* of its loop or axis */
} search;

static bool find_expr(rx_kvisitor *visitor, const rx_kexpr *expr) {
    search *s = (search *)visitor;
    bool suits =
        s->var ? expr->kind == RX_K_VAR && expr->var == s->var : expr->dtype && !expr->is_bare;
    /* Among equals the last wins: a cast that promotion added shares the span of its operand. */
    if (suits && !rx_span_is_empty(expr->span) && rx_span_touches(expr->span, s->offset) &&
        (!s->expr || rx_span_length(expr->span) < rx_span_length(s->expr->span) ||
         (rx_span_length(expr->span) == rx_span_length(s->expr->span) &&
          s->expr->kind == RX_K_CAST)))
        s->expr = expr;
    return true;
}

static void find_target(rx_kvisitor *visitor, const rx_kexpr *target) {
    find_expr(visitor, target);
}

static bool find_definition(rx_kvisitor *visitor, const rx_kstmt *statement) {
    static const char *const axes[] = {
        [RX_AXIS_SPATIAL] = "A spatial axis of its block.",
        [RX_AXIS_REDUCE] = "An axis along which its block reduces.",
        [RX_AXIS_SCAN] = "An axis of its block whose values come in order.",
        [RX_AXIS_OPAQUE] = "An opaque axis of its block.",
    };
    search *s = (search *)visitor;
    if (statement->kind == RX_KS_LOOP && statement->loop->var == s->var) {
        s->role = statement->loop->thread ? "The index of a thread." : "A loop variable.";
        s->range = statement->loop->step ? NULL : &statement->loop->range;
    }
    for (uint32_t i = 0; statement->kind == RX_KS_BLOCK && i < statement->block->axis_count; i++) {
        const rx_kaxis *axis = &statement->block->axes[i];
        if (axis->var != s->var) continue;
        s->role = axes[axis->kind];
        s->range = &axis->domain;
    }
    return true;
}

/* As rx_index_text, but in the scratch arena, so that hovering keeps no memory. */
static const char *index_text(const rx_query *q, const rx_dim *index) {
    rx_doc doc = rx_doc_new(q->scratch, RX_EXCERPT_LIMIT);
    rx_spell_dim(&(rx_speller){.doc = &doc, .omits_dtypes = true}, index);
    return rx_doc_excerpt(&doc);
}

static rx_interval interval_of(rx_context *cx, rx_krange range) {
    if (!range.min->dim || !range.extent->dim) return (rx_interval){0};
    const rx_dim *end = rx_dim_binary(cx, RX_DIM_ADD, range.min->dim, range.extent->dim);
    const rx_dim *last = rx_dim_binary(cx, RX_DIM_SUB, end, rx_dim_typed_int(cx, 1, end->dtype));
    return (rx_interval){range.min->dim, last->kind == RX_DIM_FAULT ? NULL : rx_simplify(cx, last)};
}

static void write_range(const rx_query *q, const rx_kernel *kernel, const search *s) {
    rx_interval range = {0};
    if (s->expr && rx_dtype_is_integer(s->expr->dtype) && s->expr->kind != RX_K_INT)
        range = rx_k_range_of(q->cx, kernel, s->expr);
    if (!range.low && !range.high && s->range) range = interval_of(q->cx, *s->range);
    /* A size is its own range. */
    if ((!range.low && !range.high) ||
        (s->expr && range.low == range.high && range.low == s->expr->dim))
        return;
    rx_json_open(q->json, "range", '{');
    if (range.low) rx_json_string(q->json, "low", index_text(q, range.low));
    if (range.high) rx_json_string(q->json, "high", index_text(q, range.high));
    rx_json_close(q->json, '}');
}

static const char *scalar_type(const rx_query *q, rx_dtype dtype) {
    return dtype ? rx_format(q->scratch, "T.%s", rx_dtype_text(q->scratch, dtype)) : NULL;
}

static const char *buffer_type(const rx_query *q, const rx_kbuffer *buffer) {
    enum { MOST_EXTENTS = 16 };
    rx_buffer text = {.arena = q->scratch};
    rx_write(&text, "T.Buffer((");
    for (uint32_t i = 0; i < buffer->shape.count && i <= MOST_EXTENTS; i++) {
        const rx_kexpr *extent = buffer->shape.items[i];
        rx_write(&text, i ? ", " : "");
        bool is_spelled = i < MOST_EXTENTS && extent->dim;
        rx_write(&text, is_spelled          ? index_text(q, extent->dim)
                        : i == MOST_EXTENTS ? "..."
                                            : rx_written(q, extent->span));
    }
    rx_write(&text, buffer->shape.count == 1 ? ",), \"" : "), \"");
    rx_write_dtype(&text, buffer->dtype);
    if (buffer->scope) rx_write_format(&text, "\", scope=\"%.60s", buffer->scope->text);
    rx_write(&text, "\")");
    return rx_buffer_text(&text);
}

const char *rx_kernel_name_type(const rx_query *q, const rx_reference *name) {
    if (name->kind == RX_REF_BUFFER) return buffer_type(q, name->target);
    return scalar_type(q, ((const rx_symbol *)name->target)->dtype);
}

static void open_hover(const rx_query *q, rx_span span, const char *type, const char *summary) {
    rx_json_open(q->json, NULL, '{');
    rx_json_span_fields(q->json, span);
    rx_json_string(q->json, "title", rx_written(q, span));
    if (type) rx_json_string(q->json, "structInfo", type);
    if (summary) rx_json_string(q->json, "summary", summary);
}

/* Read from the text, since its statement may be half typed. */
static bool write_word(const rx_query *q, uint32_t offset) {
    const char *text = q->program->text;
    rx_span path = {rx_path_start(text, offset), rx_path_end(text, offset)};
    if (!rx_starts_with(text + path.start, "T.") || rx_span_length(path) <= strlen("T."))
        return false;
    rx_cursor cursor = rx_cursor_at(q, path.end);
    rx_kterm term = rx_find_kterm(rx_text_copy(q->scratch, text, path) + strlen("T."));
    if (!term.summary || cursor.in_comment || cursor.in_string) return false;
    open_hover(q, path, NULL, term.summary);
    rx_json_close(q->json, '}');
    return true;
}

bool rx_json_kernel_hover(const rx_query *q, const rx_kernel *kernel, uint32_t offset) {
    const rx_reference *name = rx_reference_at(q->program, offset);
    if (name && name->kind == RX_REF_GLOBAL) return false;
    if (!name && write_word(q, offset)) return true;
    search s = {{.statement = find_definition, .expr = find_expr, .target = find_target},
                .offset = offset};
    if (name && name->kind != RX_REF_BUFFER) s.var = name->target;
    if (!name || s.var) rx_k_visit_kernel(&s.visitor, kernel);
    if (name)
        open_hover(q, name->span, rx_kernel_name_type(q, name), s.role);
    else if (s.expr)
        open_hover(q, s.expr->span, scalar_type(q, s.expr->dtype), NULL);
    else
        return false;
    write_range(q, kernel, &s);
    rx_json_close(q->json, '}');
    return true;
}
