/* What is under the cursor: a name, an operator or any other expression. */
#include "query/cursor.h"
#include "query/explain.h"
#include "query/kernel.h"
#include "query/label.h"
#include "query/operators.h"
#include "query/walk.h"
#include "query/words.h"

typedef struct {
    rx_span span;
    const char *title;
    const rx_sinfo *sinfo;
    const rx_op *op;
    const rx_var *var; /* to be explained */
} hover;

static hover on_name(const rx_query *q, const rx_reference *reference) {
    hover h = {.span = reference->span, .title = rx_reference_name(reference)->text};
    if (reference->kind == RX_REF_VAR) {
        h.var = reference->target;
        h.sinfo = h.var->sinfo;
    } else if (reference->kind == RX_REF_GLOBAL) {
        h.sinfo = ((const rx_global *)reference->target)->sinfo;
    } else if (reference->kind != RX_REF_BUFFER) {
        const rx_symbol *symbol = reference->target;
        rx_sinfo *scalar = RX_NEW(q->scratch, rx_sinfo);
        *scalar =
            (rx_sinfo){.kind = RX_S_PRIM, .dtype = symbol->dtype, .value = rx_dim_symbol(symbol)};
        h.sinfo = scalar;
    }
    return h;
}

static hover on_expression(const rx_query *q, const rx_place *place, uint32_t offset) {
    const rx_expr *expr = place->expr;
    const rx_var *var = place->var;
    hover h = {0};
    if (expr && (!var || rx_span_holds(var->binding ? rx_binding_span(var->binding) : var->span,
                                       expr->span))) {
        h = (hover){expr->span, rx_written(q, expr->span), expr->sinfo, NULL, NULL};
        if (expr->kind == RX_X_CALL) h.op = expr->call.op;
        if (var && var->binding && var->binding->value == expr && !var->binding->is_match_cast)
            h.var = var;
    } else if (var && !var->binding) {
        h = (hover){var->span, var->name->text, var->sinfo, NULL, var};
        h.span.end = offset > h.span.end ? rx_skip_word(q->program->text, offset) : h.span.end;
    } else if (var && var->binding->value->kind < RX_X_IF) {
        h = (hover){rx_binding_span(var->binding), rx_var_written(q, var), var->sinfo, NULL, var};
    }
    return h;
}

/* The operator is read from the text: its call may be half typed, or a helper that left no call. */
static void add_operator(const rx_query *q, hover *h, uint32_t offset) {
    const char *text = q->program->text;
    rx_span path = {rx_path_start(text, offset), rx_path_end(text, offset)};
    const rx_op *op = rx_op_written(q, path);
    if (!op) return;
    rx_cursor cursor = rx_cursor_at(q, path.end);
    if (cursor.in_comment || cursor.in_string) return;
    bool is_its_call = h->title && h->span.start == path.start;
    *h = (hover){path, rx_written(q, path), is_its_call ? h->sinfo : NULL, op,
                 is_its_call ? h->var : NULL};
}

void rx_query_hover(const rx_query *q, uint32_t offset) {
    rx_place place = rx_place_at(q->program, offset);
    const rx_kernel *kernel = place.global ? place.global->kernel : NULL;
    if (kernel && rx_json_kernel_hover(q, kernel, offset)) return;
    const rx_reference *reference = rx_reference_at(q->program, offset);
    hover h;
    if (reference) {
        h = on_name(q, reference);
    } else {
        h = on_expression(q, &place, offset);
        if (place.function) add_operator(q, &h, offset);
    }
    bool is_known = h.sinfo && !rx_sinfo_is_poison(h.sinfo);
    if (!is_known && !h.op && !reference) {
        rx_json_null(q->json, NULL);
        return;
    }
    rx_json_open(q->json, NULL, '{');
    rx_json_span_fields(q->json, h.span);
    rx_json_string(q->json, "title", h.title);
    if (is_known) rx_json_string(q->json, "structInfo", rx_sinfo_brief(q, h.sinfo));
    if (h.op) rx_json_operator(q, "operator", h.op);
    if (h.var && !rx_sinfo_is_poison(h.var->sinfo)) rx_json_explanation(q, "explanation", h.var);
    rx_json_close(q->json, '}');
}
