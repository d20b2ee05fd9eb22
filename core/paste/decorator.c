/* What a decorator makes, and whether it is TVMScript's. Other libraries have a `function` too. */
#include "paste/decorator.h"
#include "paste/region.h"
#include "support/suggest.h"

enum { SIGNATURE_BYTES = 400 };

/* What an alias stands for: a decorator, or else a namespace. */
static const rx_decorator_kind meanings[] = {RX_DECORATES_OTHER, RX_DECORATES_MODULE,
                                             RX_DECORATES_FUNCTION, RX_DECORATES_KERNEL};

rx_decorator_kind rx_decorator_named(const char *text, rx_span word, bool may_be_misspelt) {
    static const char *const names[] = {[RX_DECORATES_MODULE] = "ir_module",
                                        [RX_DECORATES_FUNCTION] = "function",
                                        [RX_DECORATES_KERNEL] = "prim_func"};
    char copy[sizeof "prim_function"] = "";
    if (rx_span_length(word) >= sizeof copy) return RX_DECORATES_OTHER;
    memcpy(copy, text + word.start, rx_span_length(word));
    for (rx_decorator_kind kind = RX_DECORATES_MODULE; kind <= RX_DECORATES_KERNEL; kind++) {
        rx_suggestion near = {.word = copy};
        if (may_be_misspelt) rx_suggest(&near, names[kind]);
        if (near.best || strcmp(copy, names[kind]) == 0) return kind;
    }
    return RX_DECORATES_OTHER;
}

rx_decorator_kind rx_read_decorator(const char *text, uint32_t *at) {
    const char *first = text + rx_skip_blanks(text, *at + 1), *last;
    *at = (uint32_t)(first - text) - 1;
    do {
        last = text + *at + 1;
        *at = rx_skip_word(text, *at + 1);
    } while (text[*at] == '.');
    return rx_decorator_named(text, (rx_span){(uint32_t)(last - text), *at}, false);
}

static const rx_name *name_at(const rx_program_search *search, rx_span word) {
    return rx_intern_bytes(search->cx, search->text + word.start, rx_span_length(word));
}

static rx_span word_at(const char *text, uint32_t at) {
    at = rx_skip_blanks(text, at);
    return (rx_span){at, rx_skip_word(text, at)};
}

static rx_span word_before(const char *text, rx_span line, uint32_t end) {
    while (end > line.start && rx_is_blank(text[end - 1])) end--;
    uint32_t start = end;
    while (start > line.start && rx_is_word(text[start - 1])) start--;
    return (rx_span){start, end};
}

static bool is_usual_root(const char *word) {
    static const char roots[][8] = {"R",   "I",   "T",    "Tx",    "Ts",    "r",
                                    "tvm", "tir", "tirx", "relax", "script"};
    for (size_t i = 0; i < RX_COUNT(roots); i++)
        if (rx_starts_with_word(word, roots[i])) return true;
    return false;
}

static void add_alias(rx_program_search *search, rx_span alias, rx_span original) {
    rx_map_put(&search->cx->arena, &search->aliases, name_at(search, alias),
               &meanings[rx_decorator_named(search->text, original, false)]);
}

void rx_note_aliases(rx_program_search *search, rx_span line) {
    const char *text = search->text;
    if (rx_contains(text, line, "import ")) search->in_tvm_import = rx_contains(text, line, "tvm");
    for (uint32_t at = line.start;
         search->in_tvm_import && (at = rx_find(text, (rx_span){at, line.end}, " as ")) < line.end;
         at++)
        add_alias(search, word_at(text, at + 3), word_before(text, line, at));

    /* `function = R.function` */
    rx_span target = word_at(text, line.start);
    uint32_t sign = rx_skip_blanks(text, target.end), end = sign;
    if (text[sign] == '=' && is_usual_root(text + rx_skip_blanks(text, sign + 1)) &&
        rx_read_decorator(text, &end))
        add_alias(search, target, word_before(text, line, end));
}

/* `@rx.function` without its import still gives itself away by `rx.Tensor(`. */
static bool is_used_for_annotations(const rx_program_search *search, rx_span root) {
    const char *text = search->text;
    rx_span below = {root.end, search->length - root.end > SIGNATURE_BYTES
                                   ? root.end + SIGNATURE_BYTES
                                   : search->length};
    for (; (below.start = rx_find_byte(text, below, '.')) < below.end; below.start++) {
        const char *member = text + below.start;
        if ((rx_starts_with(member, ".Tensor(") || rx_starts_with(member, ".Buffer")) &&
            name_at(search, word_before(text, (rx_span){root.end, below.end}, below.start)) ==
                name_at(search, root))
            return true;
    }
    return false;
}

rx_decorator_kind rx_judge_decorator(const rx_program_search *search, uint32_t *at) {
    const char *text = search->text;
    rx_span root = word_at(text, *at + 1);
    rx_decorator_kind kind = rx_read_decorator(text, at);
    rx_span last = word_before(text, (rx_span){root.start, *at}, *at);
    const rx_decorator_kind *alias = rx_map_get(&search->aliases, name_at(search, root));
    if (last.start == root.start) return alias && *alias ? *alias : kind;
    if (alias || is_usual_root(text + root.start))
        return kind || last.start > root.end + 1 ? kind : rx_decorator_named(text, last, true);
    return kind != RX_DECORATES_FUNCTION || is_used_for_annotations(search, root)
               ? kind
               : RX_DECORATES_OTHER;
}
