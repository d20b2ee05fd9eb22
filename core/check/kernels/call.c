/* Calls: matching the arguments with a word's parameters, and finding what gives the value. */
#include "check/kernels/reader.h"
#include "support/suggest.h"

const rx_kword *rx_kr_callee(rx_kreader *r, const rx_node *node) {
    return node->kind == RX_N_CALL ? rx_kr_word(r, node->first) : NULL;
}

static uint32_t find_param(const rx_kword *word, const rx_name *name) {
    uint32_t i = 0;
    while (i < RX_MAX_WORD_PARAMS && word->params[i] != name) i++;
    return i;
}

const rx_kexpr *rx_kr_argument(const rx_kcall *call, const char *name) {
    for (uint32_t i = 0; i < RX_MAX_WORD_PARAMS && call->word->params[i]; i++) {
        if (call->args[i] && rx_name_is(call->word->params[i], name)) return call->args[i];
    }
    return NULL;
}

static void reject_keyword(rx_kreader *r, const rx_kcall *call, const rx_kexpr *keyword) {
    rx_diag *diag =
        rx_report(r->cx, RX_E_UNKNOWN_KEYWORD, keyword->span, "`%s` has no parameter `%.60s`",
                  call->word->name->text, keyword->name->text);
    rx_suggestion near = {.word = keyword->name->text};
    for (uint32_t i = 0; i < RX_MAX_WORD_PARAMS && call->word->params[i]; i++)
        rx_suggest(&near, call->word->params[i]->text);
    rx_diag_suggest(r->cx, diag, keyword->span, near.best, false);
}

/* Texts from before 2023 give most functions their result's dtype, which TVM now drops. */
static bool is_dropped(const rx_kword *word, const rx_kexpr *keyword) {
    return (word->role < RX_KW_META_VAR || word->role == RX_KW_STATEMENT) &&
           (rx_name_is(keyword->name, "dtype") || rx_name_is(keyword->name, "span"));
}

/* False after an error. Keywords come first, since `T.reinterpret(x, dtype=...)` shifts the rest.
 */
static bool match_arguments(rx_kreader *r, rx_kcall *call) {
    const rx_kword *word = call->word;
    uint32_t given = 0, position = 0;
    for (uint32_t i = 0; i < call->written.count; i++) {
        const rx_kexpr *keyword = call->written.items[i];
        if (keyword->kind != RX_K_KEYWORD) continue;
        uint32_t index = find_param(word, keyword->name);
        if (index < RX_MAX_WORD_PARAMS) {
            call->args[index] = rx_k_operand(keyword, 0);
            given |= 1U << index;
        } else if (!is_dropped(word, keyword)) {
            reject_keyword(r, call, keyword);
            return false;
        }
    }
    if (word->role == RX_KW_INTRINSIC && word->variant == RX_I_REINTERPRET) position = given & 1;
    for (uint32_t i = 0; i < call->written.count && !word->is_variadic; i++) {
        const rx_kexpr *argument = call->written.items[i];
        if (argument->kind == RX_K_KEYWORD) continue;
        if (position == word->param_count) {
            rx_report(r->cx, RX_E_ARGUMENT_COUNT, argument->span, "`%s` takes %u argument%s%s",
                      word->name->text, position, position == 1 ? "" : "s",
                      word->required < position ? " at most" : "");
            return false;
        }
        if (given >> position & 1) {
            rx_report(r->cx, RX_E_ARGUMENT_COUNT, argument->span, "`%s` is given its `%s` twice",
                      word->name->text, word->params[position]->text);
            return false;
        }
        call->args[position++] = argument;
    }
    return true;
}

static bool has_required(rx_kreader *r, rx_kcall *call) {
    const rx_kword *word = call->word;
    if (word->is_variadic) {
        if (call->written.count >= word->required) return true;
        rx_report(r->cx, RX_E_ARGUMENT_COUNT, call->span, "`%s` needs an argument",
                  word->name->text);
        return false;
    }
    for (uint32_t i = 0; i < RX_MAX_WORD_PARAMS && word->params[i]; i++) {
        if (i >= word->required && call->args[i] && rx_kr_is_none(call->args[i]))
            call->args[i] = NULL;
        if (i >= word->required || call->args[i]) continue;
        rx_report(r->cx, RX_E_ARGUMENT_COUNT, call->span, "`%s` needs its argument `%s`",
                  word->name->text, word->params[i]->text);
        return false;
    }
    return true;
}

void rx_kr_read_call(rx_kreader *r, const rx_kword *word, const rx_node *node, rx_kcall *call) {
    *call = (rx_kcall){word, node, .span = node->span};
    const rx_node *first = node->first->next;
    if (node->kind == RX_N_SUBSCRIPT && first->kind == RX_N_TUPLE) first = first->first;
    /* TVM's own passes hand a thread's loop variable to an intrinsic inside a block, and a misspelt
     * word may have been meant to bind an axis. */
    uint32_t block_depth = r->k.block_depth;
    if (word->role == RX_KW_OPAQUE || word->role == RX_KW_MISSING) r->k.block_depth = 0;
    call->written = rx_kr_items(r, first, &call->is_unknown);
    r->k.block_depth = block_depth;
    bool has_poison = false;
    for (uint32_t i = 0; i < call->written.count; i++)
        has_poison |= rx_kr_is_poison(call->written.items[i]);
    if (word->role < RX_KW_DTYPE || call->is_unknown) {
        call->has_fault = has_poison && call->is_unknown && word->role != RX_KW_MISSING;
        return;
    }
    /* An argument that could not be read may have been any number of them. */
    rx_diag_log outer = has_poison ? rx_divert_diags(r->cx) : (rx_diag_log){0};
    call->has_fault = !match_arguments(r, call) || !has_required(r, call);
    if (has_poison) rx_end_diversion(r->cx, outer);
}

static const rx_kexpr *call_value(rx_kreader *r, const rx_node *node, const rx_kexpr *callee,
                                  rx_kexprs arguments) {
    if (rx_kr_is_poison(callee)) return callee;
    if (callee->kind == RX_K_BUFFER) {
        rx_diag *diag =
            rx_report(r->cx, RX_E_WRONG_VALUE, node->span, "`%s` is a buffer, which is not called",
                      rx_quote(r->ck, callee->span));
        rx_diag_help(r->cx, diag, "its indices go in square brackets");
        return rx_kr_poison(r, node->span);
    }
    if (!rx_kr_is_opaque(callee) && callee->kind != RX_K_LAMBDA && callee->kind != RX_K_WORD)
        return rx_kr_reject(r, callee, "a function");
    const rx_kexpr **parts = RX_NEW_ARRAY(&r->cx->arena, const rx_kexpr *, arguments.count + 1);
    parts[0] = callee;
    for (uint32_t i = 0; i < arguments.count; i++) parts[i + 1] = arguments.items[i];
    return rx_kr_python(r, RX_K_CALL, node->span, NULL, (rx_kexprs){parts, arguments.count + 1});
}

static const rx_kexpr *call_callee(rx_kreader *r, const rx_node *node, const rx_kexpr *callee) {
    return call_value(r, node, callee, rx_kr_items(r, node->first->next, NULL));
}

/* `x.astype("float16")`, and the methods that stay opaque. */
static const rx_kexpr *call_method(rx_kreader *r, const rx_node *node) {
    const rx_node *method = node->first;
    const rx_kexpr *global = rx_kr_global(r, method);
    if (global) return call_callee(r, node, global);
    const rx_kexpr *owner = rx_kr_expr(r, method->first);
    rx_kexprs arguments = rx_kr_items(r, method->next, NULL);
    if (rx_name_is(method->name, "astype") && owner->dtype && arguments.count == 1) {
        const rx_kexpr *given = arguments.items[0];
        rx_dtype dtype = RX_VOID;
        rx_koutcome outcome =
            rx_kr_dtype(r, given->kind == RX_K_KEYWORD ? rx_k_operand(given, 0) : given, &dtype);
        if (outcome == RX_KR_FAULT) return rx_kr_poison(r, node->span);
        if (outcome == RX_KR_DONE) return rx_kr_cast(r, node->span, dtype, rx_kr_scalar(r, owner));
    }
    return call_value(r, node, rx_kr_member(r, method, owner), arguments);
}

/* `T.int64(8)`, which is every second expression of a printed kernel. */
static const rx_kexpr *typed_integer(rx_kreader *r, const rx_kword *word, const rx_node *node) {
    const rx_node *literal = node->first->next;
    bool applies = word->role == RX_KW_DTYPE && word->variant == RX_INT64 && literal &&
                   literal->kind == RX_N_INT && !literal->next && !(literal->flags & RX_F_HUGE);
    return applies ? rx_k_int(RX_KB(r, node->span), literal->integer, RX_INT64) : NULL;
}

const rx_kexpr *rx_kr_call(rx_kreader *r, const rx_node *node) {
    const rx_kword *word = rx_kr_callee(r, node);
    if (!word && node->first->kind == RX_N_ATTRIBUTE) return call_method(r, node);
    if (!word) return call_callee(r, node, rx_kr_expr(r, node->first));

    const rx_kexpr *value = typed_integer(r, word, node);
    if (value) return value;
    rx_kcall call;
    rx_kr_read_call(r, word, node, &call);
    if (call.has_fault) return rx_kr_poison(r, node->span);
    if (!call.is_unknown)
        value = word->role == RX_KW_FOREIGN ? rx_kr_python_function(r, &call)
                                            : rx_kr_function(r, &call);
    return value ? value : rx_kr_opaque_call(r, &call);
}
