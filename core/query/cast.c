/* The edits that put a match_cast into the text. */
#include "check/fixes.h"
#include "query/explain.h"
#include "query/loss.h"
#include "query/place.h"
#include "query/walk.h"
#include "query/words.h"
#include "sinfo/spell.h"

enum { LONGEST_CAST = 1 << 16 };

typedef struct {
    const rx_query *q;
    const char *line_break; /* with the indentation */
    uint32_t next_symbol;
    rx_buffer text; /* the new statements, so far the declarations */
} cast;

/* The least number from which on no name in the text is `letter` and a number. */
static uint32_t first_free_number(const rx_program *program, char letter) {
    const char *text = program->text;
    uint32_t free_from = 0;
    for (const char *at = text; (at = memchr(at, letter, program->length - (size_t)(at - text)));
         at++) {
        if (at > text && rx_is_word(at[-1])) continue;
        uint32_t number = 0, digits = 0;
        while (digits < 9 && rx_is_digit(at[digits + 1]))
            number = number * 10 + (uint32_t)(at[++digits] - '0');
        if (digits && number >= free_from) free_from = number + 1;
    }
    return free_from;
}

static const rx_dim *declare_symbol(cast *c) {
    rx_arena *scratch = c->q->scratch;
    const char *text = rx_format(scratch, "d%u", c->next_symbol++);
    rx_write_format(&c->text, "%s = T.int64()%s", text, c->line_break);
    /* Made by hand: interning would grow the analysis with each question. */
    size_t length = strlen(text);
    rx_name *name = rx_alloc_zeroed(scratch, 1, sizeof *name + length + RX_NAME_PADDING);
    name->length = (uint32_t)length;
    memcpy(name->text, text, length + 1);
    rx_symbol *symbol = RX_NEW(scratch, rx_symbol);
    rx_symbol_init(symbol, name, RX_INT64);
    return rx_dim_symbol(symbol);
}

static void fill_dims(cast *c, const rx_sinfo *pattern) {
    for (uint32_t i = 0; pattern->kind == RX_S_TUPLE && i < pattern->count; i++)
        fill_dims(c, pattern->fields[i]);
    for (int32_t i = 0; pattern->dims && i < pattern->rank; i++) {
        if (!pattern->dims[i]) ((const rx_dim **)pattern->dims)[i] = declare_symbol(c);
    }
}

/* The statement that the cast goes next to. */
static rx_span neighbour(const rx_function *function, const rx_var *var) {
    if (var->binding) return var->binding->statement;
    const rx_block *block = function->body.first;
    if (!block) return function->body.result_statement;
    return block->is_dataflow ? block->span : block->first->statement;
}

static bool has_its_own_lines(const char *text, rx_span statement) {
    char next = text[rx_skip_blanks(text, statement.end)];
    return !rx_span_is_empty(statement) && (next == '\n' || next == '#' || next == '\0') &&
           rx_skip_blanks(text, rx_line_start(text, statement.start)) == statement.start &&
           !rx_text_is(text, (rx_span){statement.start, rx_skip_word(text, statement.start)},
                       "elif");
}

/* Adds the edits that turn `y: R.Tensor(ndim=1) = ...` into `y = ...`. */
static void drop_annotations(const rx_query *q, rx_binding_list bindings, rx_note *last) {
    const char *text = q->program->text;
    for (uint32_t i = 0; i < bindings.count; i++) {
        const rx_binding *binding = bindings.items[i];
        rx_span span = {rx_skip_word(text, binding->statement.start), binding->annotation.end};
        bool is_plain =
            text[rx_skip_blanks(text, span.end)] == '=' &&
            text[rx_skip_blanks(text, span.start)] == ':' &&
            rx_skip_blanks(text, rx_skip_blanks(text, span.start) + 1) == binding->annotation.start;
        if (!is_plain || span.start < last->span.end ||
            rx_touches_comment(&q->program->comments, span))
            continue;
        last = last->next = RX_COPY(q->scratch, (&(rx_note){NULL, span, ""}), 1);
    }
}

/* Whether a word of the pattern, such as `R` or the dimension `n`, is a variable's name there. */
static bool is_captured(const rx_query *q, const rx_function *function, const char *code) {
    for (uint32_t i = 0; i < q->program->references.count; i++) {
        const rx_reference *reference = &q->program->references.items[i];
        if (reference->kind != RX_REF_VAR || ((const rx_var *)reference->target)->symbol ||
            !rx_span_holds(function->span, reference->span))
            continue;
        const char *name = rx_reference_name(reference)->text;
        if (strcmp(name, "T") == 0 || rx_code_uses_name(code, name)) return true;
    }
    return false;
}

bool rx_json_cast_fix(const rx_query *q, const rx_var *var) {
    const char *text = q->program->text;
    rx_place place = rx_place_at(q->program, var->span.start);
    const rx_function *function = place.function;
    if (!function || rx_span_is_empty(var->span)) return false;
    rx_span statement = neighbour(function, var);
    rx_pattern pattern = rx_pattern_for(q, function, var);
    if (!pattern.sinfo || !has_its_own_lines(text, statement)) return false;

    rx_span indentation = {rx_line_start(text, statement.start), statement.start};
    cast c = {q,
              rx_format(q->scratch, "\n%s", rx_text_copy(q->scratch, text, indentation)),
              first_free_number(q->program, 'd'),
              {.arena = q->scratch}};
    bool goes_after = var->binding && !var->is_generated;
    if (goes_after) rx_write(&c.text, c.line_break);
    fill_dims(&c, pattern.sinfo);
    rx_doc doc = rx_doc_new(q->scratch, LONGEST_CAST);
    rx_spell_sinfo(&(rx_speller){.doc = &doc, .dialect = place.module->dialect}, pattern.sinfo);
    if (rx_doc_is_full(&doc) || is_captured(q, function, rx_buffer_text(&doc.text))) return false;

    /* A named variable is bound again, so that later uses see the cast. A nested call moves into
     * the cast, and a new name takes its place. */
    const char *name = rx_text_copy(q->scratch, text, var->span), *value = name,
               *spelled = rx_buffer_text(&doc.text);
    rx_note replacement = {0}, insertion = {.span = rx_span_at(statement.start)};
    if (var->is_generated) {
        name = rx_format(q->scratch, "v%u", first_free_number(q->program, 'v'));
        replacement = (rx_note){NULL, rx_binding_span(var->binding), name};
        if (replacement.span.start == statement.start) return false;
        value = rx_text_copy(q->scratch, text, replacement.span);
        insertion.next = &replacement;
    }
    rx_write_format(&c.text, "%s = R.match_cast(%s, %s)%s", name, value, spelled,
                    goes_after ? "" : c.line_break);
    if (goes_after)
        insertion.span = rx_span_at(statement.end + (uint32_t)strcspn(text + statement.end, "\n"));
    insertion.text = rx_buffer_text(&c.text);
    drop_annotations(q, rx_vague_annotations_after(q, function, var),
                     insertion.next ? insertion.next : &insertion);
    const char *title =
        rx_format(q->scratch, "Cast `%s` to `%s`%s", rx_var_written(q, var), spelled,
                  pattern.is_guess ? " (a guess, checked when the program runs)" : "");
    rx_json_fix(q->json, "fix", title, &insertion);
    return true;
}
