#include "passes/parse.h"

#include "passes/table.h"
#include "support/bounds.h"
#include "support/suggest.h"
#include "syntax/parser.h"

typedef struct {
    rx_context *cx;
    const char *text; /* that the spans of nodes point into */
    uint32_t entry;
    rx_pass_calls *calls;
} reader;

/* The text of the passes is no part of the program, so a fault in it has no place. */
static const rx_span NOWHERE;

enum { LONGEST_QUOTE = 80 };

static const char *quoted(const reader *r, const rx_node *node) {
    uint32_t length = rx_span_length(node->span);
    return rx_format(&r->cx->scratch, "`%.*s%s`",
                     length > LONGEST_QUOTE ? LONGEST_QUOTE : (int)length,
                     r->text + node->span.start, length > LONGEST_QUOTE ? "..." : "");
}

/* As the items of a Python list, so that line breaks and a last comma do no harm. */
static const rx_node *parse_list(reader *r, const char *text) {
    rx_buffer list = {.arena = &r->cx->scratch};
    rx_write_char(&list, '[');
    for (const char *c = text; *c; c++) rx_write_bytes(&list, *c == '\r' ? "\n" : c, 1);
    rx_write(&list, "\n]");
    r->text = rx_buffer_text(&list);
    rx_diag_log outer = rx_divert_diags(r->cx);
    const rx_node *block =
        rx_parse(r->cx, r->text, (rx_span){0, (uint32_t)list.length}, &(rx_comments){0});
    bool is_sound = !rx_end_diversion(r->cx, outer).error_count;
    const rx_node *first = block->first;
    return is_sound && first && first->kind == RX_N_LIST && !first->next ? first : NULL;
}

/* Literals */

static bool read_int(const rx_node *node, rx_attr *value) {
    bool is_negative = node->kind == RX_N_UNARY && node->op == RX_OP_NEGATE;
    if (is_negative) node = node->first;
    if (node->kind != RX_N_INT || node->flags & RX_F_HUGE) return false;
    *value = rx_attr_int(is_negative ? -node->integer : node->integer);
    return true;
}

static bool read_name(const rx_node *node, rx_attr *value) {
    if (node->kind == RX_N_STRING) *value = rx_attr_string(node->name);
    return node->kind == RX_N_STRING;
}

static bool read_names(rx_context *cx, const rx_node *node, rx_attr *value) {
    if (node->kind != RX_N_LIST && node->kind != RX_N_TUPLE) return false;
    rx_attr *items = RX_NEW_ARRAY(&cx->arena, rx_attr, rx_sibling_count(node->first));
    *value = (rx_attr){.kind = RX_A_LIST, .items = items};
    for (const rx_node *item = node->first; item; item = item->next) {
        if (!read_name(item, &items[value->count++])) return false;
    }
    return true;
}

static bool read_sizes(rx_context *cx, const rx_node *node, rx_attr *value) {
    if (node->kind != RX_N_DICT) return false;
    rx_attr *items = RX_NEW_ARRAY(&cx->arena, rx_attr, 2 * (size_t)rx_sibling_count(node->first));
    *value = (rx_attr){.kind = RX_A_DICT, .items = items};
    for (const rx_node *pair = node->first; pair; pair = pair->next, value->count += 2) {
        if (pair->kind != RX_N_PAIR || !read_name(pair->first, &items[value->count]) ||
            !read_int(pair->first->next, &items[value->count + 1]))
            return false;
    }
    return true;
}

static bool read_literal(rx_context *cx, rx_pass_param_kind kind, const rx_node *node,
                         rx_attr *value) {
    bool is_none = node->kind == RX_N_NONE;
    *value = (rx_attr){.kind = RX_A_NONE};
    switch (kind) {
    case RX_TAKES_BOOL:
        *value = rx_attr_bool(node->kind == RX_N_TRUE);
        return node->kind == RX_N_TRUE || node->kind == RX_N_FALSE;
    case RX_TAKES_INT: return read_int(node, value);
    case RX_TAKES_NAME: return is_none || read_name(node, value);
    case RX_TAKES_NAMES: return is_none || read_names(cx, node, value);
    case RX_TAKES_SIZES: return read_sizes(cx, node, value);
    default: return is_none;
    }
}

const char *rx_pass_param_words(rx_pass_param_kind kind) {
    static const char *const words[] = {
        [RX_TAKES_BOOL] = "`True` or `False`",
        [RX_TAKES_INT] = "a whole number",
        [RX_TAKES_NAME] = "a name in quotes",
        [RX_TAKES_NAMES] = "a list of names in quotes",
        [RX_TAKES_SIZES] = "a dict such as `{\"n\": 4}`",
        [RX_TAKES_NONE] = "only `None`",
    };
    return words[kind];
}

/* Arguments */

RX_PRINTF(2) static bool refuse(const reader *r, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rx_vreport(r->cx, RX_E_PASS_ARGUMENT, NOWHERE, format, arguments);
    va_end(arguments);
    return false;
}

static bool refuse_keyword(const reader *r, const rx_pass *pass, const char *keyword) {
    rx_suggestion near = {.word = keyword};
    rx_buffer names = {.arena = &r->cx->scratch};
    for (uint32_t i = 0; i < rx_pass_param_count(pass); i++) {
        rx_suggest(&near, pass->params[i].name);
        rx_write_format(&names, "%s`%s`", i ? ", " : "", pass->params[i].name);
    }
    if (near.best)
        return refuse(r, "`%s` has no parameter `%.80s`; did you mean `%s`?", pass->name, keyword,
                      near.best);
    return refuse(r, "`%s` has no parameter `%.80s`; it takes %s", pass->name, keyword,
                  rx_buffer_text(&names));
}

/* Gives each parameter the node of its argument, as Python does. */
static bool match_arguments(const reader *r, const rx_pass *pass, const rx_node *argument,
                            const rx_node **given) {
    uint32_t count = rx_pass_param_count(pass);
    if (argument && !count) return refuse(r, "`%s` takes no arguments", pass->name);
    for (uint32_t position = 0; argument; argument = argument->next, position++) {
        bool is_named = argument->kind == RX_N_KEYWORD;
        uint32_t i = is_named ? 0 : position;
        while (is_named && i < count && !rx_name_is(argument->name, pass->params[i].name)) i++;
        if (i >= count && is_named) return refuse_keyword(r, pass, argument->name->text);
        if (i >= count)
            return refuse(r, "`%s` takes at most %u argument%s", pass->name, count,
                          count == 1 ? "" : "s");
        if (given[i])
            return refuse(r, "`%s` is given `%s` twice", pass->name, pass->params[i].name);
        given[i] = is_named ? argument->first : argument;
    }
    return true;
}

static bool read_argument(reader r, const rx_pass *pass, const rx_pass_param *param,
                          const rx_node *node, rx_attr *value) {
    const char *words = rx_pass_param_words(param->kind);
    if (!node && !param->fallback)
        return refuse(&r, "`%s` needs `%s`, which takes %s", pass->name, param->name, words);
    if (!node) node = parse_list(&r, param->fallback)->first;
    return read_literal(r.cx, param->kind, node, value) ||
           refuse(&r, "`%s` of `%s` takes %s, not %s", param->name, pass->name, words,
                  quoted(&r, node));
}

static bool add_call(const reader *r, const rx_pass *pass, const rx_node *arguments,
                     const char *text) {
    if (r->calls->count == RX_MAX_PASSES) {
        rx_report(r->cx, RX_E_LIMIT, NOWHERE, "there are more passes than the limit of %d",
                  RX_MAX_PASSES);
        return false;
    }
    const rx_node *given[RX_MAX_PASS_PARAMS] = {0};
    rx_pass_call call = {.pass = pass, .text = text, .entry = r->entry};
    if (!match_arguments(r, pass, arguments, given)) return false;
    for (uint32_t i = 0; i < rx_pass_param_count(pass); i++) {
        if (!read_argument(*r, pass, &pass->params[i], given[i], &call.arguments[i])) return false;
    }
    RX_PUSH(&r->cx->arena, *r->calls, call);
    return true;
}

static bool add_pipeline(const reader *r, const rx_named_pipeline *pipeline,
                         const rx_node *arguments) {
    if (arguments) return refuse(r, "the pipeline `%s` takes no arguments", pipeline->name);
    for (const rx_pass_row *row = rx_pass_table; row < rx_pass_table + rx_pass_count; row++) {
        if (rx_pipeline_has(pipeline, row) && !add_call(r, row->pass, NULL, row->pass->name))
            return false;
    }
    return true;
}

/* Passes */

/* `FuseOps`, or the same after a module's path, as in `relax.transform.FuseOps`. */
static bool is_path(const rx_node *node) {
    while (node->kind == RX_N_ATTRIBUTE) node = node->first;
    return node->kind == RX_N_NAME;
}

static bool read_pass(const reader *r, const rx_node *node) {
    bool is_call = node->kind == RX_N_CALL;
    const rx_node *path = is_call ? node->first : node, *arguments = is_call ? path->next : NULL;
    if (!is_path(path)) {
        rx_report(r->cx, RX_E_UNKNOWN_PASS, NOWHERE,
                  "%s is no pass; one is written as `FuseOps` or `FuseOps(fuse_opt_level=2)`",
                  quoted(r, node));
        return false;
    }
    const char *name = path->name->text;
    const rx_named_pipeline *pipeline = rx_find_pipeline(name);
    if (pipeline) return add_pipeline(r, pipeline, arguments);
    const rx_pass *pass = rx_find_pass(name);
    if (!pass) {
        rx_report_unknown_pass(r->cx, name);
        return false;
    }
    const char *text =
        !arguments ? pass->name
                   : rx_format(&r->cx->arena, "%s%.*s", pass->name,
                               (int)(node->span.end - path->span.end), r->text + path->span.end);
    return add_call(r, pass, arguments, text);
}

static bool read_passes(const reader *r, const rx_node *list) {
    for (const rx_node *item = list->first; item; item = item->next) {
        if (!(item->kind == RX_N_LIST ? read_passes(r, item) : read_pass(r, item))) return false;
    }
    return true;
}

bool rx_parse_passes(rx_context *cx, const char *text, uint32_t entry, rx_pass_calls *calls) {
    if (strlen(text) > RX_MAX_PASS_BYTES) {
        rx_report(cx, RX_E_LIMIT, NOWHERE, "the text of a pass is longer than the limit of %d KiB",
                  RX_MAX_PASS_BYTES >> 10);
        return false;
    }
    reader r = {cx, NULL, entry, calls};
    const rx_node *list = parse_list(&r, text);
    if (list) return read_passes(&r, list);
    rx_diag *diag =
        rx_report(cx, RX_E_UNKNOWN_PASS, NOWHERE, "`%.80s` cannot be read as passes", text);
    rx_diag_help(cx, diag,
                 "Write each as in Python, with straight quotes and commas between: "
                 "`BindSymbolicVars({\"n\": 4}), LegalizeOps`.");
    return false;
}
