/* Renaming a variable, a symbol or a global. It refuses whenever the meaning might change. */
#include "query/place.h"
#include "query/references.h"
#include "query/walk.h"
#include "query/words.h"
#include "syntax/parser.h"

/* Names that TVMScript gives a meaning to, even where no import shows it. */
static const char reserved[] = "R T I Ts Tx cls tvm relax metadata";

typedef struct {
    const rx_query *q;
    const rx_reference *renamed;
    rx_occurrences occurrences;
    const char *name;
    rx_span region;          /* where the new name could meet another */
    RX_VEC(rx_span) quoted;  /* strings that repeat the name, in text order */
    bool is_named_from_afar; /* by a string that is not written in its function */
    bool has_errors;
} renaming;

/* In a context of its own, so that a name that is only tried does not stay in the analysis. */
static bool is_identifier(const rx_query *q, const char *name) {
    rx_context reader = {.arena = *q->scratch, .scratch.escape = q->scratch->escape};
    bool is_valid = rx_is_identifier(&reader, rx_intern(&reader, name));
    *q->scratch = reader.arena;
    rx_arena_free(&reader.scratch);
    return is_valid;
}

static rx_span region_of(const renaming *r) {
    const rx_program *program = r->q->program;
    rx_place first = rx_place_at(program, r->occurrences.items[0]->span.start);
    rx_place last = rx_place_at(program, RX_LAST(r->occurrences)->span.start);
    if (!first.global || !last.global) return (rx_span){0, program->length};
    if (r->renamed->kind == RX_REF_GLOBAL) return first.module->span;
    return rx_span_join(first.global->span, last.global->span);
}

/* From where on the name stands for the variable. */
static uint32_t birth_of(const rx_var *var) {
    const rx_binding *binding = var->binding;
    if (!binding) return var->span.start;
    return binding->value->kind >= RX_X_IF ? binding->statement.start : binding->statement.end;
}

static bool is_member_access(const char *text, rx_span name) {
    return name.start && text[name.start - 1] == '.';
}

/* Whether a global is ever called without `cls.`, as the oldest TVMScript does. */
static bool has_bare_use(const renaming *r) {
    const rx_global *global = r->renamed->target;
    for (uint32_t i = 0; i < r->occurrences.count; i++) {
        rx_span span = r->occurrences.items[i]->span;
        if (span.start != global->name_span.start && !is_member_access(r->q->program->text, span))
            return true;
    }
    return false;
}

static bool on_one_line(const char *text, uint32_t a, uint32_t b) {
    return rx_line_start(text, a) == rx_line_start(text, b);
}

/* One that a loop, an axis or a let binds. Any other may be assigned to, which a new definition of
 * its name would be taken for. */
static bool is_kernel_constant(const renaming *r, const rx_reference *name) {
    if (name->kind != RX_REF_KERNEL_VAR) return false;
    const rx_symbol *var = name->target;
    const rx_global *global = rx_place_at(r->q->program, var->span.start).global;
    return var->dtype && global && global->kernel && var->span.start >= global->kernel->header.end;
}

/* `other` has the new name already. Two variables may share it if one is done with before the other
 * is bound. */
static bool clashes(const renaming *r, const rx_reference *other) {
    if (other->kind == RX_REF_GLOBAL && r->renamed->kind != RX_REF_GLOBAL) {
        const rx_global *global = other->target;
        return other->span.start != global->name_span.start &&
               !is_member_access(r->q->program->text, other->span);
    }
    if (is_kernel_constant(r, other) && is_kernel_constant(r, r->renamed)) {
        uint32_t other_born = rx_definition_span(other).start;
        return on_one_line(r->q->program->text, other_born, r->occurrences.items[0]->span.start) ||
               (other->span.start > r->occurrences.items[0]->span.start &&
                other_born < RX_LAST(r->occurrences)->span.start);
    }
    if (other->kind != RX_REF_VAR || r->renamed->kind != RX_REF_VAR) return true;
    const rx_var *mine = r->renamed->target, *theirs = other->target;
    if ((!mine->binding && !theirs->binding) || mine->symbol || theirs->symbol) return true;
    uint32_t born = birth_of(mine), other_born = birth_of(theirs);
    if (other_born < born) return other->span.start > born;
    return other_born == born || other_born < RX_LAST(r->occurrences)->span.start;
}

/* Whether `word` stands in `rest` as a name that has no reference: a constant, an alias, an
 * undefined name, or one in a statement that could not be read. */
static bool has_stray(const renaming *r, rx_span rest, const char *word,
                      const rx_occurrences *known) {
    const char *text = r->q->program->text;
    uint32_t next = 0;
    char before = '\n';
    for (rx_word w; (w = rx_next_word(text, &rest)).kind != RX_W_END;) {
        char after = text[rx_skip_blanks(text, w.span.end)];
        bool is_label = before == '.' || (after == '=' && (before == '(' || before == ','));
        if (w.kind != RX_W_NEWLINE && w.kind != RX_W_COMMENT) before = text[w.span.start];
        if (w.kind != RX_W_WORD || is_label || !rx_text_is(text, w.span, word)) continue;
        while (next < known->count && known->items[next]->span.start < w.span.start) next++;
        if (next == known->count || known->items[next]->span.start != w.span.start) return true;
    }
    return false;
}

static rx_occurrences named_in_region(const renaming *r, const char *name) {
    const rx_query *q = r->q;
    rx_occurrences found = {0};
    for (uint32_t i = 0; i < q->program->references.count; i++) {
        const rx_reference *reference = &q->program->references.items[i];
        if (rx_span_holds(r->region, reference->span) &&
            rx_name_is(rx_reference_name(reference), name))
            RX_PUSH(q->scratch, found, reference);
    }
    rx_sort_occurrences(q->scratch, &found);
    return found;
}

/* `cls.f` or `self.f`, but no member of one of TVMScript's namespaces, such as `R.add`. */
static bool is_use_of_global(const char *text, rx_span word) {
    if (!is_member_access(text, word)) return false;
    uint32_t root = rx_path_start(text, word.start);
    return rx_skip_word(text, root) + 1 == word.start &&
           !rx_lists_bytes("R T I Ts Tx tvm relax", text + root, word.start - 1 - root);
}

/* The same for the old name, which a statement with an error may also hold as `cls.f` or `"n"`. */
static bool would_be_left(const renaming *r, const char *old) {
    const char *text = r->q->program->text;
    rx_occurrences known = named_in_region(r, old);
    if (r->renamed->kind != RX_REF_GLOBAL && has_stray(r, r->region, old, &known)) return true;
    uint32_t next = 0, extra = 0;
    for (rx_span rest = r->region, word;
         !rx_span_is_empty(word = rx_next_word(text, &rest).span);) {
        bool is_quoted = rx_is_one_of(text[word.start], "\"'");
        bool counts = r->renamed->kind == RX_REF_GLOBAL
                          ? rx_is_word(text[word.start]) && is_use_of_global(text, word)
                          : r->renamed->kind == RX_REF_SYMBOL && is_quoted && r->has_errors;
        for (uint32_t at = word.start, end; counts && at < word.end; at = end + 1) {
            end = rx_skip_word(text, at);
            if (!rx_text_is(text, (rx_span){at, end}, old)) continue;
            while (next < known.count && known.items[next]->span.end <= at) next++;
            while (extra < r->quoted.count && r->quoted.items[extra].end <= at) extra++;
            if ((next == known.count || known.items[next]->span.start > at) &&
                (extra == r->quoted.count || r->quoted.items[extra].start > at))
                return true;
        }
    }
    return false;
}

static bool is_defined_above(const renaming *r) {
    const rx_paste *paste = r->q->json->source->paste;
    for (uint32_t i = 0; i < paste->pieces.count; i++) {
        rx_piece piece = paste->pieces.items[i];
        if (piece.kind == RX_PIECE_DEFINITION && piece.span.start < r->region.end &&
            has_stray(r, piece.span, r->name, &(rx_occurrences){0}))
            return true;
    }
    return false;
}

static const char *objection(const renaming *r) {
    const rx_query *q = r->q;
    const char *old = rx_reference_name(r->renamed)->text;
    if (strcmp(old, r->name) == 0) return NULL;
    if (!is_identifier(q, r->name)) return "That is not a name that Python allows.";
    const rx_module *module = rx_place_at(q->program, r->renamed->span.start).module;
    bool is_global = r->renamed->kind == RX_REF_GLOBAL;
    if (rx_is_listed(reserved, r->name) ||
        (module && module->name && rx_name_is(module->name, r->name)))
        return rx_format(q->scratch, "`%s` has a meaning of its own in TVMScript.", r->name);
    for (uint32_t i = 0; i < r->occurrences.count; i++) {
        if (r->is_named_from_afar ||
            !rx_text_is(q->program->text, r->occurrences.items[i]->span, old))
            return rx_format(q->scratch,
                             "`%s` is also written in a form that cannot be renamed, such as an "
                             "alias or a string with escapes.",
                             old);
    }

    bool meets_locals = !is_global || has_bare_use(r);
    rx_occurrences others = named_in_region(r, r->name);
    bool is_taken = meets_locals && has_stray(r, r->region, r->name, &others);
    /* A quoted dimension may name a constant from above. */
    if (r->renamed->kind == RX_REF_SYMBOL || r->renamed->kind == RX_REF_KERNEL_SIZE)
        is_taken |= is_defined_above(r);
    for (uint32_t i = 0; i < others.count && !is_taken; i++)
        is_taken =
            (meets_locals || others.items[i]->kind == RX_REF_GLOBAL) && clashes(r, others.items[i]);
    if (is_taken)
        return rx_format(q->scratch,
                         "`%s` is already in use here, so one name could be taken for the other.",
                         r->name);

    if (would_be_left(r, old))
        return rx_format(q->scratch,
                         "`%s` also stands where it could not be read, as in a statement with an "
                         "error; repair that first.",
                         old);
    return NULL;
}

/* The name where a string repeats it: in `"global_symbol": "f"` and in `n = TypeVar("n")`. Empty if
 * there is none. */
static rx_span quoted_name(const renaming *r) {
    const rx_program *program = r->q->program;
    const char *text = program->text, *name = rx_reference_name(r->renamed)->text;
    bool is_global = r->renamed->kind == RX_REF_GLOBAL;
    uint32_t first = r->occurrences.items[0]->span.end;
    rx_span rest = {first, rx_find_byte(text, (rx_span){first, program->length}, '\n')};
    if (is_global) rest = ((const rx_global *)r->renamed->target)->span;
    bool follows_key = false;
    for (rx_word word; (word = rx_next_word(text, &rest)).kind != RX_W_END;) {
        if (word.kind == RX_W_MARK || word.kind == RX_W_NEWLINE) continue;
        rx_span content = word.span;
        if (word.kind == RX_W_STRING) content = (rx_span){content.start + 1, content.end - 1};
        if (follows_key && word.kind == RX_W_STRING && rx_text_is(text, content, name))
            return content;
        follows_key = is_global ? rx_text_is(text, content, "global_symbol")
                                : r->renamed->kind == RX_REF_SYMBOL && word.kind == RX_W_WORD &&
                                      rx_is_listed("TypeVar Var dynamic",
                                                   rx_text_copy(r->q->scratch, text, content));
    }
    return (rx_span){0};
}

static void add_quoted(renaming *r, rx_span span) {
    RX_PUSH(r->q->scratch, r->quoted, span);
    rx_span *items = r->quoted.items;
    for (uint32_t i = r->quoted.count - 1; i && items[i - 1].start > span.start; i--) {
        items[i] = items[i - 1];
        items[i - 1] = span;
    }
}

/* `R.func_attr({"tir_var_upper_bound": {"n": 1024}})` names a dimension by a string. */
static void find_bounds(renaming *r, const rx_function *function) {
    static const char *const keys[] = {"tir_var_upper_bound", "tir_var_lower_bound",
                                       "tir_non_negative_var"};
    for (size_t i = 0; i < RX_COUNT(keys); i++) {
        const rx_attr *names = rx_dict_get(&function->attrs, keys[i]);
        for (uint32_t k = 0; names && k < names->count; k++) {
            const rx_attr *item = &names->items[k];
            if (item->kind != RX_A_STRING || item->string != rx_reference_name(r->renamed))
                continue;
            rx_span content = {item->span.start + 1, item->span.end - 1};
            bool is_in_place = rx_span_holds(function->span, item->span) &&
                               content.start < content.end &&
                               rx_text_is(r->q->program->text, content, item->string->text);
            r->is_named_from_afar |= !is_in_place;
            if (is_in_place) add_quoted(r, content);
        }
    }
}

static void find_quoted(renaming *r) {
    rx_span repeated = quoted_name(r);
    if (repeated.end) add_quoted(r, repeated);
    const rx_global *searched = NULL;
    for (uint32_t i = 0; i < r->occurrences.count && r->renamed->kind == RX_REF_SYMBOL; i++) {
        uint32_t offset = r->occurrences.items[i]->span.start;
        if (searched && offset < searched->span.end) continue;
        searched = rx_place_at(r->q->program, offset).global;
        if (searched && searched->function) find_bounds(r, searched->function);
    }
}

static void write_edits(const renaming *r) {
    rx_json *json = r->q->json;
    rx_json_open(json, "edits", '[');
    for (uint32_t i = 0, k = 0; i < r->occurrences.count || k < r->quoted.count;) {
        bool is_quoted =
            i == r->occurrences.count ||
            (k < r->quoted.count && r->quoted.items[k].start < r->occurrences.items[i]->span.start);
        rx_json_edit(json, is_quoted ? r->quoted.items[k++] : r->occurrences.items[i++]->span,
                     r->name);
    }
    rx_json_close(json, ']');
}

void rx_query_rename(const rx_query *q, uint32_t offset, const char *name) {
    renaming r = {.q = q, .renamed = rx_reference_at(q->program, offset), .name = name};
    const char *refusal = "There is no variable, dimension or function here to rename.";
    if (r.renamed) {
        r.occurrences = rx_occurrences_of(q, r.renamed);
        r.region = region_of(&r);
        const rx_module *module = rx_place_at(q->program, r.region.start).module;
        r.has_errors = q->program->has_syntax_errors || (module && module->has_errors);
        find_quoted(&r);
        refusal = objection(&r);
    }
    rx_json_open(q->json, NULL, '{');
    if (refusal) {
        rx_json_string(q->json, "refusal", refusal);
    } else {
        write_edits(&r);
    }
    rx_json_close(q->json, '}');
}
