/* What a name in a kernel stands for: something of its own, of TVM's, or of the Python around it.
 */
#include "check/kernels/reader.h"
#include "check/names/exposure.h"
#include "check/names/scope.h"
#include "check/names/sizes.h"
#include "check/recovery.h"
#include "check/values/evaluate.h"
#include "support/suggest.h"

enum { NAMES_SEARCHED = 200, DEEPEST_ALIAS = 8 };

rx_kword *rx_kr_word(rx_kreader *r, const rx_node *node) {
    if (node->kind == RX_N_ATTRIBUTE) {
        rx_kword *parent = rx_kr_word(r, node->first);
        return parent ? rx_kword_member(r->ck, &r->words, parent, node->name) : NULL;
    }
    if (node->kind != RX_N_NAME) return NULL;
    rx_kslot *slot = rx_kr_slot(r, node->name);
    if (slot->binding.kind) return NULL;
    if (!slot->word) slot->word = rx_kword_root(r->ck, &r->words, node);
    return slot->word;
}

/* It holds a list or a dict that other code may have changed. */
static bool is_stale(const rx_kreader *r, const rx_meaning *meaning) {
    return meaning->kind == RX_MEANS_VALUE && rx_exposure_of(r->ck, meaning->value);
}

/* Something from outside whose value only Python could give. A signature cannot do without it. */
static const rx_kexpr *outer(rx_kreader *r, const rx_node *node) {
    if (r->k.in_signature) {
        const rx_meaning *meaning = node->kind == RX_N_NAME ? rx_look_up(r->ck, node->name) : NULL;
        if (meaning && (meaning->kind == RX_MEANS_RUNTIME || is_stale(r, meaning)))
            rx_evaluate(r->ck, node);
        else
            rx_needs_python(r->ck, node->span);
        return rx_kr_poison(r, node->span);
    }
    if (node->kind == RX_N_ATTRIBUTE) {
        const rx_kexpr *owner = outer(r, node->first);
        return rx_kr_python(r, RX_K_MEMBER, node->span, node->name,
                            rx_k_exprs(RX_KB(r, node->span), &owner, 1));
    }
    rx_kr_note_unchecked(r, node->span, node->name->text, true);
    return rx_kr_python(r, RX_K_OUTER, node->span, node->name, (rx_kexprs){0});
}

static const rx_kexpr *reject_word(rx_kreader *r, const rx_kword *word, rx_span span) {
    rx_diag *diag = rx_report(r->cx, RX_E_UNKNOWN_MEMBER, span, "there is no `%.60s` in a kernel",
                              word->name->text);
    if (rx_may_suggest(r->ck)) rx_kword_suggest(r->cx, diag, word, span);
    return rx_kr_poison(r, span);
}

const rx_kexpr *rx_kr_word_value(rx_kreader *r, const rx_kword *word, const rx_node *node) {
    if (word->role == RX_KW_MISSING) return reject_word(r, word, node->span);
    if (node->kind == RX_N_ATTRIBUTE && word->path && word->path->space == RX_UNDER_R) {
        rx_diag *diag = rx_report(r->cx, RX_E_WRONG_VALUE, node->span,
                                  "`%s` belongs to Relax, which a kernel cannot use",
                                  rx_quote(r->ck, node->span));
        rx_diag_help(r->cx, diag,
                     "a kernel takes `T.Buffer`s, and computes one element at a time with the "
                     "functions of `T`");
        return rx_kr_poison(r, node->span);
    }
    if (word->path || word->is_of_package) {
        rx_diag_log log = rx_divert_diags(r->cx);
        rx_value constant = word->path ? rx_evaluate(r->ck, node) : rx_poison(node->span);
        rx_end_diversion(r->cx, log);
        return constant.kind == RX_V_FLOAT ? rx_kr_from_python(r, &constant, node->span)
                                           : outer(r, node);
    }
    if (word->role >= RX_KW_OPAQUE && word->role <= RX_KW_EXTERNAL)
        rx_kr_note_unchecked(r, node->span, word->name->text, false);
    return rx_kr_python(r, RX_K_WORD, node->span, word->name, (rx_kexprs){0});
}

const rx_kexpr *rx_kr_global(rx_kreader *r, const rx_node *node) {
    const rx_node *owner = node->first;
    if (owner->kind != RX_N_NAME || rx_kr_slot(r, owner->name)->binding.kind) return NULL;
    rx_meaning_kind kind = rx_look_up(r->ck, owner->name)->kind;
    /* A lone kernel names the module that it was taken from. */
    bool is_absent = kind == RX_MEANS_NOTHING && !r->ck->module->name &&
                     (rx_name_is(owner->name, "Module") || rx_name_is(owner->name, "cls"));
    if (is_absent) return outer(r, node);
    if (kind != RX_MEANS_MODULE) return NULL;

    RX_PUSH(&r->cx->arena, r->globals_used, (rx_kname){node->name, rx_name_span(node)});
    const char *text =
        rx_format(&r->cx->arena, "%s.%s", r->ck->module->name->text, node->name->text);
    rx_kr_note_unchecked(r, node->span, text, false);
    return rx_kr_python(r, RX_K_WORD, node->span, rx_intern(r->cx, text), (rx_kexprs){0});
}

/* A tree from above the kernel, which is read where it is used. */
static const rx_kexpr *expand(rx_kreader *r, const rx_node *tree, rx_span span) {
    if (r->k.alias_depth == DEEPEST_ALIAS) return NULL;
    r->k.alias_depth++;
    const rx_kexpr *value = rx_kr_expr(r, tree);
    r->k.alias_depth--;
    return rx_kr_repeat(r, value, span);
}

static const rx_kexpr *from_container(rx_kreader *r, const rx_value *value, rx_span span) {
    const rx_kexpr **items = RX_NEW_ARRAY(&r->cx->arena, const rx_kexpr *, value->count);
    for (uint32_t i = 0; i < value->count; i++) {
        items[i] = rx_kr_from_python(r, &value->items[i], span);
        if (!items[i]) return NULL;
    }
    rx_kexpr_kind kind = value->kind == RX_V_DICT    ? RX_K_DICT
                         : value->kind == RX_V_TUPLE ? RX_K_TUPLE
                                                     : RX_K_LIST;
    return rx_kr_python(r, kind, span, NULL, (rx_kexprs){items, value->count});
}

const rx_kexpr *rx_kr_from_python(rx_kreader *r, const rx_value *value, rx_span span) {
    rx_kbuilder *kb = RX_KB(r, span);
    switch (value->kind) {
    case RX_V_POISON: return rx_kr_poison(r, span);
    case RX_V_NONE:
        return rx_kr_python(r, RX_K_WORD, span, rx_intern(r->cx, "None"), (rx_kexprs){0});
    case RX_V_BOOL: return rx_k_bare_bool(kb, value->integer);
    case RX_V_INT: return rx_k_bare_int(kb, value->integer);
    case RX_V_FLOAT: return rx_k_bare_float(kb, value->real);
    case RX_V_STRING: return rx_k_string(kb, value->string);
    case RX_V_TUPLE:
    case RX_V_LIST:
    case RX_V_DICT: return from_container(r, value, span);
    case RX_V_DIM: return rx_k_from_dim(kb, value->dim);
    case RX_V_SYNTAX: return expand(r, value->syntax, span);
    default: return NULL;
    }
}

static void suggest_name(rx_kreader *r, rx_diag *diag, const rx_node *node) {
    rx_suggestion near = {.word = node->name->text};
    for (uint32_t i = r->shadowed.count; i > 0 && r->shadowed.count - i < NAMES_SEARCHED; i--)
        rx_suggest(&near, r->shadowed.items[i - 1].name->text);
    const rx_kword *word =
        r->words.script ? rx_kword_member(r->ck, &r->words, r->words.script, node->name) : NULL;
    bool is_word = word && word->role >= RX_KW_DTYPE;
    if (is_word) near = (rx_suggestion){.best = word->name->text};
    bool is_value = r->ck->program->text[node->span.end] != '(' && !r->k.in_type;
    if (word && word->role == RX_KW_DTYPE && is_value)
        near.best = rx_format(&r->cx->arena, "\"%s\"", node->name->text);
    rx_diag_suggest(r->cx, diag, node->span, near.best, is_word || rx_is_slip(&near));
}

static const rx_kexpr *reject_name(rx_kreader *r, const rx_node *node) {
    if (r->k.is_damaged || rx_kr_join_complaint(r, rx_kr_name_of(node)))
        return rx_kr_poison(r, node->span);
    rx_span ended = rx_kr_slot(r, node->name)->ended;
    rx_diag *diag = rx_report(r->cx, RX_E_UNDEFINED_NAME, node->span, "`%.60s` is not defined%s",
                              node->name->text, rx_span_is_empty(ended) ? "" : " here");
    rx_kr_slot(r, node->name)->complaint = diag;
    if (!rx_span_is_empty(ended)) {
        rx_diag_related(r->cx, diag, ended, "it is defined here");
        rx_diag_help(r->cx, diag, "a name ends with the loop, block or branch that defines it");
    } else if (rx_may_suggest(r->ck)) {
        suggest_name(r, diag, node);
    }
    if (!diag->help && r->k.in_signature) {
        rx_diag_help(r->cx, diag,
                     "assign it a number above the program, or for a symbolic size declare "
                     "`%.60s = T.int64()` before a `T.match_buffer` that uses it",
                     node->name->text);
    }
    return rx_kr_poison(r, node->span);
}

/* The size that the user gave a symbolic variable, or else the variable. */
static const rx_kexpr *with_size(rx_kreader *r, const rx_kexpr *use) {
    bool takes_size = r->k.is_entry && rx_dtype_is_integer(use->dtype);
    const rx_dim *size = takes_size ? rx_map_get(&r->ck->sizing->sizes, use->var->name) : NULL;
    return size ? rx_kr_cast(r, use->span, use->dtype, rx_k_from_dim(RX_KB(r, use->span), size))
                : use;
}

static const rx_kexpr *use_binding(rx_kreader *r, const rx_node *node, rx_kbinding binding) {
    if (binding.kind == RX_KB_ALIAS) {
        const rx_kexpr *value = rx_kr_repeat(r, binding.value, node->span);
        rx_kr_check_loop_uses(r, value);
        return value;
    }
    rx_kr_refer(r, node->span, binding);
    rx_kexpr *value = RX_COPY(&r->cx->arena, binding.value, 1);
    value->span = node->span;
    if (binding.kind == RX_KB_LOOP) rx_kr_check_loop_uses(r, value);
    if (binding.kind != RX_KB_DECLARED) return value;
    const rx_kexpr *sized = with_size(r, value);
    if (sized == value && !rx_map_get(&r->k.defined, value->var))
        RX_PUSH(&r->cx->scratch, r->k.declared_uses, value);
    return sized;
}

const rx_kexpr *rx_kr_name(rx_kreader *r, const rx_node *node) {
    rx_kbinding binding = rx_kr_slot(r, node->name)->binding;
    if (binding.kind) return use_binding(r, node, binding);
    rx_meaning meaning = *rx_look_up(r->ck, node->name);
    if (meaning.kind == RX_MEANS_NOTHING && rx_kr_declare_dimension(r, node))
        return rx_kr_name(r, node);
    const rx_kword *word = rx_kr_word(r, node);
    if (word) return rx_kr_word_value(r, word, node);
    const rx_kexpr *value = NULL;
    switch (meaning.kind) {
    case RX_MEANS_NOTHING: return reject_name(r, node);
    case RX_MEANS_POISON: return rx_kr_poison(r, node->span);
    case RX_MEANS_SYMBOL:
        r->k.has_untyped_sizes = true;
        rx_add_reference(r->ck, RX_REF_SYMBOL, node->span, meaning.symbol);
        return with_size(r, rx_k_var(RX_KB(r, node->span), meaning.symbol));
    case RX_MEANS_VALUE:
    case RX_MEANS_DEFERRED:
        if (meaning.cost > 1 && !rx_spend(r->ck, node->span, meaning.cost))
            return rx_kr_poison(r, node->span);
        if (is_stale(r, &meaning)) break;
        value = meaning.kind == RX_MEANS_VALUE ? rx_kr_from_python(r, meaning.value, node->span)
                                               : expand(r, meaning.node, node->span);
        break;
    default: break;
    }
    return value ? value : outer(r, node);
}
