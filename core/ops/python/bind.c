/* Binding the arguments of a call to an entry's parameters, as Python does. */
#include "ops/python/form.h"
#include "ops/python/releases.h"
#include "support/ascii.h"
#include "support/suggest.h"

static const struct {
    const char *written, *reference;
} renamed_keywords[] = {
    {"out_ty", "out_sinfo"}, /* the first row for a keyword is its spelling from 0.26 */
    {"ty_args", "sinfo_args"},
    {"type_args", "sinfo_args"},
};

const char *rx_dialect_keyword(const char *keyword, rx_dialect dialect) {
    for (size_t i = 0; dialect >= RX_TVM_0_26 && i < RX_COUNT(renamed_keywords); i++)
        if (strcmp(keyword, renamed_keywords[i].reference) == 0) return renamed_keywords[i].written;
    return keyword;
}

/* A default has few digits, so one division by a power of ten rounds it rightly. */
static rx_value read_number(const char **cursor) {
    const char *c = *cursor;
    int64_t sign = *c == '-' ? -1 : 1, digits = 0, places = 0;
    for (c += sign < 0; rx_is_digit(*c); c++) digits = digits * 10 + (*c - '0');
    bool is_float = *c == '.' || *c == 'e';
    if (*c == '.')
        for (c++; rx_is_digit(*c); c++, places++) digits = digits * 10 + (*c - '0');
    if (*c == 'e') {
        c++;
        places -= read_number(&c).integer;
    }
    *cursor = c;
    if (!is_float) return rx_int_value(sign * digits);
    double scale = 1;
    for (; places > 0; places--) scale *= 10;
    return (rx_value){.kind = RX_V_FLOAT, .real = (double)(sign * digits) / scale};
}

rx_value rx_default_value(rx_context *cx, const char *text) {
    switch (*text) {
    case 'N': return (rx_value){.kind = RX_V_NONE};
    case 'T':
    case 'F': return (rx_value){.kind = RX_V_BOOL, .integer = *text == 'T'};
    case '"':
        return (rx_value){.kind = RX_V_STRING,
                          .string = rx_intern_bytes(cx, text + 1, strlen(text) - 2)};
    case '(':
    case '[': {
        rx_value *items = rx_alloc_array(&cx->scratch, strlen(text) / 2, sizeof *items);
        uint32_t count = 0;
        while (*++text)
            if (*text == '-' || rx_is_digit(*text)) items[count++] = read_number(&text);
        return (rx_value){.kind = RX_V_LIST, .count = count, .items = items};
    }
    default: return read_number(&text);
    }
}

typedef struct {
    rx_infer *in;
    const rx_call_site *site;
    rx_value *args;
    uint32_t bound; /* a bit for each parameter */
    int next;       /* the parameter after the last one bound */
} binder;

static bool is_bound(const binder *b, int param) { return b->bound >> param & 1; }

static void bind(binder *b, int param, const rx_value *value) {
    b->args[param] = *value;
    b->bound |= 1U << param;
    b->next = param + 1;
}

static bool same_text(const char *a, const char *b) {
    for (; *a == *b; a++, b++)
        if (!*a) return true;
    return false;
}

/* Keywords mostly come in order, so the search starts at `from`. */
static int find_param(const rx_op *op, const char *keyword, int from) {
    for (int left = op->param_count, i = from; left > 0; left--, i++) {
        if (i >= op->param_count) i = 0;
        if (same_text(op->params[i].name, keyword))
            return op->params[i].flags & (RX_VARIADIC | RX_OTHER_KEYWORDS | RX_IMPLIED) ? -1 : i;
    }
    return -1;
}

static int find_keyword(const binder *b, const char *keyword) {
    int param = find_param(b->in->op, keyword, b->next);
    for (size_t i = 0; param < 0 && i < RX_COUNT(renamed_keywords); i++)
        if (same_text(keyword, renamed_keywords[i].written))
            param = find_param(b->in->op, renamed_keywords[i].reference, 0);
    return param;
}

static const char *written_name(const rx_infer *in, int param) {
    return rx_dialect_keyword(in->op->params[param].name, in->dialect);
}

static void help_with_signature(rx_infer *in) {
    rx_buffer text = {.arena = &in->cx->scratch};
    for (int i = 0; i < in->op->param_count; i++) {
        const rx_param *param = &in->op->params[i];
        if (!rx_param_is_listed(param) || param->flags & RX_OTHER_KEYWORDS) continue;
        rx_write_format(&text, "%s%s%s", text.length ? ", " : "",
                        param->flags & RX_VARIADIC ? "*" : "", written_name(in, i));
        if (param->fallback) rx_write_format(&text, "=%s", param->fallback);
    }
    rx_help(in, "it is called as `R.%s(%s)`", in->op->name, rx_buffer_text(&text));
}

static bool is_written(const binder *b, int param) {
    const rx_call_site *site = b->site;
    for (uint32_t i = 0; i < site->argument_count; i++) {
        const char *keyword = site->arguments[i].keyword;
        if (keyword && find_keyword(b, keyword) == param) return true;
    }
    return is_bound(b, param);
}

/* What NumPy and PyTorch call the same parameter. */
static bool is_synonym(const char *keyword, const char *name) {
    static const char *const synonyms[][2] = {
        {"dim", "axis"},        {"dim", "axes"},        {"dims", "axes"},
        {"dims", "axis"},       {"axis", "axes"},       {"axes", "axis"},
        {"dtype", "out_dtype"}, {"out_dtype", "dtype"}, {"eps", "epsilon"},
        {"newshape", "shape"},  {"stop", "end"},        {"kernel_size", "pool_size"},
        {"data", "x"},          {"x", "data"},
    };
    for (size_t i = 0; i < RX_COUNT(synonyms); i++)
        if (same_text(keyword, synonyms[i][0]) && same_text(name, synonyms[i][1])) return true;
    return false;
}

static void reject_keyword(const binder *b, const rx_argument *argument) {
    rx_infer *in = b->in;
    rx_suggestion guess = {.word = argument->keyword};
    for (int i = 0; i < in->op->param_count; i++) {
        bool hidden = in->op->params[i].flags & (RX_OBSOLETE | RX_IMPLIED | RX_VARIADIC);
        if (hidden || is_written(b, i)) continue;
        if (is_synonym(guess.word, written_name(in, i))) {
            guess = (rx_suggestion){.word = guess.word, .best = written_name(in, i)};
            break;
        }
        rx_suggest(&guess, written_name(in, i));
    }
    rx_reject(in, RX_CALLEE, RX_E_UNKNOWN_KEYWORD, "%s has no parameter `%s`", rx_callee_text(in),
              guess.word);
    rx_span word = {argument->span.start, argument->span.start + (uint32_t)strlen(guess.word)};
    in->diag->span = word;
    if (!guess.best) {
        help_with_signature(in);
        return;
    }
    rx_help(in, "did you mean `%s`?", guess.best);
    if (!guess.tied) rx_diag_fix(in->cx, in->diag, word, guess.best, "Use `%s`", guess.best);
}

/* Returns how many arguments it took. */
static uint32_t bind_variadic(binder *b, const rx_argument *first, const rx_argument *end) {
    rx_value *items = rx_alloc_array(&b->in->cx->scratch, (size_t)(end - first), sizeof *items);
    uint32_t count = 0;
    for (; first + count < end && !first[count].keyword; count++) items[count] = first[count].value;
    rx_span span = rx_span_join(first->span, first[count - 1].span);
    bind(b, b->next, &(rx_value){.kind = RX_V_LIST, .span = span, .count = count, .items = items});
    return count;
}

static void reject_surplus(const binder *b, const rx_argument *first, const rx_argument *end) {
    rx_infer *in = b->in;
    const rx_argument *last = first;
    while (last + 1 < end && !last[1].keyword) last++;
    rx_reject(in, RX_CALLEE, RX_E_ARGUMENT_COUNT, "%s takes %s but is given %d", rx_callee_text(in),
              rx_counted(in, b->next, "positional argument", "positional arguments"),
              (int)(last - b->site->arguments) + 1);
    if (!rx_span_is_empty(first->span)) in->diag->span = first->span;
    help_with_signature(in);
}

static int keywords_param(const rx_op *op) {
    for (int i = 0; i < op->param_count; i++)
        if (op->params[i].flags & RX_OTHER_KEYWORDS) return i;
    return -1;
}

enum { MAX_OTHER_KEYWORDS = 256 };

/* Keeps the dict sorted by key. */
static void bind_other_keyword(binder *b, int param, const rx_argument *argument) {
    rx_infer *in = b->in;
    if (!is_bound(b, param)) {
        size_t room = 2 * (size_t)b->site->argument_count;
        const rx_value *items = rx_alloc_array(&in->cx->scratch, room, sizeof *items);
        bind(b, param, &(rx_value){.kind = RX_V_DICT, .span = argument->span, .items = items});
    }
    rx_value *dict = &b->args[param], *items = (rx_value *)dict->items;
    if (dict->count == 2 * MAX_OTHER_KEYWORDS) {
        rx_reject(in, RX_CALLEE, RX_E_LIMIT, "a call may have at most %d keywords of its own",
                  MAX_OTHER_KEYWORDS);
        return;
    }
    const rx_name *key = rx_intern(in->cx, argument->keyword);
    uint32_t at = dict->count;
    for (; at > 0 && rx_name_compare(items[at - 2].string, key) > 0; at -= 2)
        memcpy(&items[at], &items[at - 2], 2 * sizeof *items);
    items[at] = (rx_value){.kind = RX_V_STRING, .span = argument->span, .string = key};
    items[at + 1] = argument->value;
    dict->count += 2;
}

static void bind_keyword(binder *b, const rx_argument *argument) {
    rx_infer *in = b->in;
    int param = find_keyword(b, argument->keyword), last = in->op->param_count - 1;
    if (in->op->python && in->op->python->keywords_win && param > 0 && is_bound(b, param) &&
        !is_bound(b, last)) {
        bind(b, last, &b->args[param]);
        bind(b, param, &argument->value);
    } else if (param >= 0 && !is_bound(b, param)) {
        bind(b, param, &argument->value);
    } else if (in->failed) {
        return;
    } else if (param >= 0) {
        rx_reject(in, RX_CALLEE, RX_E_ARGUMENT_COUNT, "%s is given `%s` twice", rx_callee_text(in),
                  written_name(in, param));
        in->diag->span = argument->span;
        rx_diag_related(in->cx, in->diag, b->args[param].span, "first given here");
        help_with_signature(in);
    } else if ((param = keywords_param(in->op)) >= 0) {
        bind_other_keyword(b, param, argument);
    } else if (!rx_repeats_result(in->op, argument->keyword)) {
        reject_keyword(b, argument);
    }
}

static rx_value missing_value(rx_infer *in, int index, bool has_poison) {
    const rx_param *param = &in->op->params[index];
    if (param->fallback) return rx_default_value(in->cx, param->fallback);
    if (param->flags & RX_VARIADIC) return (rx_value){.kind = RX_V_LIST};
    if (param->flags & RX_OTHER_KEYWORDS) return (rx_value){.kind = RX_V_DICT};
    if (!has_poison && !in->failed) {
        rx_reject(in, RX_CALLEE, RX_E_ARGUMENT_COUNT, "%s is missing its argument `%s`",
                  rx_callee_text(in), written_name(in, index));
        help_with_signature(in);
    }
    return (rx_value){.kind = RX_V_POISON};
}

void rx_bind_arguments(rx_python_call *py, bool has_poison) {
    rx_infer *in = &py->in;
    const rx_op *op = in->op;
    const rx_call_site *site = py->site;
    binder b = {in, site, py->args, 0, 0};
    for (uint32_t i = 0; i < site->argument_count; i++) {
        const rx_argument *argument = &site->arguments[i];
        const rx_argument *end = site->arguments + site->argument_count;
        if (argument->keyword) {
            bind_keyword(&b, argument);
        } else if (b.next == op->param_count ||
                   op->params[b.next].flags & (RX_KEYWORD_ONLY | RX_OTHER_KEYWORDS | RX_IMPLIED)) {
            if (!has_poison && !in->failed) reject_surplus(&b, argument, end);
        } else if (op->params[b.next].flags & RX_VARIADIC) {
            i += bind_variadic(&b, argument, end) - 1;
        } else {
            bind(&b, b.next, &argument->value);
        }
    }
    for (int i = 0; i < op->param_count; i++)
        if (!is_bound(&b, i)) py->args[i] = missing_value(in, i, has_poison);
}
