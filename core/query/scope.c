#include "query/scope.h"

#include "ir/visit.h"
#include "query/place.h"
#include "query/words.h"

enum { TARGET_BYTES = 200 };

typedef struct {
    const rx_query *q;
    uint32_t offset;
    rx_visible visible;
    rx_map scanned; /* StructInfo whose symbols are listed */
} gathering;

static void add_symbol(void *state, rx_symbol *symbol, bool is_extent) {
    gathering *g = state;
    (void)is_extent;
    RX_PUSH(g->q->scratch, g->visible.symbols, symbol);
}

static void add_definitions(gathering *g, const rx_sinfo *sinfo) {
    if (!sinfo->has_symbols || rx_map_get(&g->scanned, sinfo)) return;
    rx_map_put(g->q->scratch, &g->scanned, sinfo, sinfo);
    rx_sinfo_visit_definitions(sinfo, add_symbol, g);
}

static void enter_function(gathering *g, const rx_function *function);
static void enter_body(gathering *g, const rx_body *body);

static void enter_branch(gathering *g, const rx_expr *branching) {
    const char *text = g->q->program->text;
    const rx_body *then = branching->branch.then, *otherwise = branching->branch.otherwise;
    if (!rx_span_is_empty(otherwise->span) && g->offset >= otherwise->span.start) {
        enter_body(g, otherwise);
    } else if (rx_continues(text, then->span, rx_indentation(text, then->span.start), g->offset)) {
        enter_body(g, then);
    }
}

/* False if the binding is not over at the cursor. */
static bool pass_binding(gathering *g, const rx_binding *binding, bool in_its_block) {
    const rx_expr *value = binding->value;
    const rx_var *var = binding->var;
    if (binding->statement.start >= g->offset) return false;
    bool is_compound = value->kind == RX_X_IF || value->kind == RX_X_FUNCTION;
    bool is_open = is_compound ? rx_is_inside(g->q->program->text, binding->statement, g->offset)
                               : g->offset <= binding->statement.end;
    if (var->is_generated && !is_compound) return true;
    if (is_open && value->kind == RX_X_IF) enter_branch(g, value);
    if (is_open && value->kind != RX_X_FUNCTION) return false;

    if (binding->is_match_cast) add_definitions(g, var->sinfo);
    if (!var->is_generated && (in_its_block || !var->is_dataflow) && !rx_name_is(var->name, "_"))
        RX_PUSH(g->q->scratch, g->visible.vars, var);
    if (is_open) enter_function(g, value->function);
    return !is_open;
}

/* Neighbouring dataflow blocks are one in the IR. This is where the one at the cursor starts. */
static uint32_t last_opening(const char *text, rx_span block, uint32_t offset) {
    uint32_t indentation = rx_indentation(text, block.start), opening = block.start;
    rx_span rest = {block.start, offset < block.end ? offset : block.end};
    while ((rest.start = rx_find(text, rest, "with")) < rest.end) {
        bool starts_line = rest.start > indentation && text[rest.start - indentation - 1] == '\n' &&
                           rx_skip_blanks(text, rest.start - indentation) == rest.start;
        if (starts_line) opening = rest.start;
        rest.start++;
    }
    return opening;
}

static void enter_body(gathering *g, const rx_body *body) {
    const char *text = g->q->program->text;
    uint32_t opening = UINT32_MAX;
    RX_EACH_BINDING(binding, body) {
        const rx_block *block = binding->block;
        if (binding == block->first) {
            bool inside = block->is_dataflow && rx_is_inside(text, block->span, g->offset);
            opening = inside ? last_opening(text, block->span, g->offset) : UINT32_MAX;
        }
        if (!pass_binding(g, binding, binding->statement.start > opening)) return;
    }
}

static void enter_function(gathering *g, const rx_function *function) {
    /* A local function cannot capture a dataflow variable. */
    uint32_t kept = 0;
    for (uint32_t i = 0; i < g->visible.vars.count; i++) {
        const rx_var *var = g->visible.vars.items[i];
        if (!var->is_dataflow) g->visible.vars.items[kept++] = var;
    }
    g->visible.vars.count = kept;
    for (uint32_t i = 0; i < function->param_count; i++) {
        RX_PUSH(g->q->scratch, g->visible.vars, function->params[i]);
        add_definitions(g, function->params[i]->sinfo);
    }
    enter_body(g, &function->body);
}

/* Whether the name is a target of an assignment, as in `k = ...` or `k, m = ...`. */
static bool is_declared(const rx_program *program, rx_span name) {
    uint32_t at = name.end, limit = at + TARGET_BYTES;
    while (at < limit &&
           (rx_is_word(program->text[at]) || program->text[at] == ' ' || program->text[at] == ','))
        at++;
    return program->text[at] == '=';
}

/* Symbols that `k = T.int64()` declared, and that a match_cast at the cursor may define. */
static void add_declared(gathering *g, const rx_function *function) {
    const rx_program *program = g->q->program;
    for (uint32_t i = 0; i < program->references.count; i++) {
        const rx_reference *reference = &program->references.items[i];
        rx_span span = reference->span;
        if (reference->kind != RX_REF_SYMBOL || span.start < function->header.end ||
            span.end >= g->offset)
            continue;
        const rx_symbol *symbol = reference->target;
        bool is_undefined = symbol->span.end >= g->offset ||
                            (symbol->span.start == span.start && is_declared(program, span));
        if (is_undefined) RX_PUSH(g->q->scratch, g->visible.symbols, symbol);
    }
}

rx_visible rx_visible_at(const rx_query *q, const rx_function *function, uint32_t offset) {
    gathering g = {.q = q, .offset = offset};
    enter_function(&g, function);
    add_declared(&g, function);
    return g.visible;
}
