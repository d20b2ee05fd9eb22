/* What lies outside the core: it is kept as it was written, with its names resolved. */
#include "check/kernels/reader.h"
#include "check/names/scope.h"

void rx_kr_note_unchecked(rx_kreader *r, rx_span span, const char *what, bool is_outer) {
    RX_PUSH(&r->cx->arena, r->k.unchecked, (rx_unchecked){what, span, is_outer});
}

void rx_kr_forget_unchecked(rx_kreader *r, rx_span span) {
    rx_unchecked *notes = r->k.unchecked.items;
    for (uint32_t i = r->k.unchecked.count; i > 0 && notes[i - 1].span.start >= span.start; i--) {
        if (notes[i - 1].span.start == span.start) notes[i - 1] = notes[--r->k.unchecked.count];
    }
}

/* The dtype of an opaque call's result, where the text says it. */
static rx_dtype result_dtype(const rx_kcall *call) {
    const rx_kword *word = call->word;
    if (word->role == RX_KW_DTYPE) return word->variant;
    if ((word->role != RX_KW_TYPED && word->role != RX_KW_EXTERNAL) || !word->variant)
        return RX_VOID;
    const rx_kexpr *given = call->written.count ? call->written.items[0] : NULL;
    for (uint32_t i = 0; i < call->written.count; i++) {
        const rx_kexpr *keyword = call->written.items[i];
        if (keyword->kind == RX_K_KEYWORD && rx_name_is(keyword->name, "dtype"))
            given = rx_k_operand(keyword, 0);
    }
    rx_dtype dtype = RX_VOID;
    bool is_valid =
        given && given->kind == RX_K_STRING &&
        rx_dtype_parse(given->name->text, given->name->length, &dtype) == RX_DTYPE_VALID;
    return is_valid ? dtype : RX_VOID;
}

/* `A[i, 0:4]`. To a function on scalars that is a load of lanes, which 0.27 spells in its own way.
 */
static bool slices_last_dimension(const rx_kexpr *value) {
    if (value->kind != RX_K_INDEX || rx_k_operand(value, 0)->kind != RX_K_BUFFER) return false;
    uint32_t rank = rx_k_operand(value, 0)->buffer->shape.count;
    for (uint32_t i = 1; i < value->operands.count; i++) {
        if ((rx_k_operand(value, i)->kind == RX_K_SLICE) != (i == rank)) return false;
    }
    return rank && value->operands.count == rank + 1;
}

const rx_kexpr *rx_kr_opaque_call(rx_kreader *r, const rx_kcall *call) {
    const rx_kword *word = call->word;
    const rx_kexpr **parts = RX_NEW_ARRAY(&r->cx->arena, const rx_kexpr *, call->written.count + 1);
    parts[0] = rx_kr_word_value(r, word, call->node->first);
    if (rx_kr_is_poison(parts[0])) return parts[0];
    if (word->role >= RX_KW_META_VAR ||
        (word->role == RX_KW_FOREIGN && parts[0]->kind == RX_K_WORD))
        rx_kr_note_unchecked(r, parts[0]->span, word->name->text, false);
    r->k.has_effects |= word->role == RX_KW_EXTERNAL;
    for (uint32_t i = 0; i < call->written.count; i++) {
        const rx_kexpr *argument = call->written.items[i];
        bool loads = word->role == RX_KW_TYPED && slices_last_dimension(argument);
        parts[i + 1] = loads ? rx_kr_vector_load(r, argument) : argument;
    }
    return rx_k_node(RX_KB(r, call->span), (rx_kexpr){RX_K_CALL, .dtype = result_dtype(call)},
                     parts, call->written.count + 1);
}

const rx_kexpr *rx_kr_lambda(rx_kreader *r, const rx_node *node) {
    const rx_node *params = node->first;
    for (const rx_node *param = params->first; param; param = param->next) {
        if (param->kind != RX_N_PARAM || !param->name || param->op || rx_optional_child(param, 1))
            return rx_kr_text(r, node);
    }
    uint32_t position = r->shadowed.count, count = 0;
    const rx_kexpr **parts =
        RX_NEW_ARRAY(&r->cx->arena, const rx_kexpr *, rx_sibling_count(params->first) + 1);
    for (const rx_node *param = params->first; param; param = param->next) {
        rx_symbol *var = rx_kr_bind_new_var(r, rx_kr_name_of(param), RX_KB_OPAQUE, RX_VOID);
        parts[count++] = rx_k_var(RX_KB(r, param->span), var);
    }
    parts[count++] = rx_kr_expr(r, params->next);
    rx_kr_end_names(r, position);
    return rx_kr_python(r, RX_K_LAMBDA, node->span, NULL, (rx_kexprs){parts, count});
}

const rx_kexpr *rx_kr_opaque_target(rx_kreader *r, const rx_node *target) {
    if (target->kind == RX_N_NAME) {
        rx_kr_bind_new_var(r, rx_kr_name_of(target), RX_KB_OPAQUE, RX_VOID);
        return rx_kr_slot(r, target->name)->binding.value;
    }
    if (target->kind == RX_N_STARRED) {
        const rx_kexpr *rest = rx_kr_opaque_target(r, target->first);
        return rx_kr_python(r, RX_K_OPERATOR, target->span, rx_intern(r->cx, "*"),
                            (rx_kexprs){&rest, 1});
    }
    if (target->kind != RX_N_TUPLE && target->kind != RX_N_LIST) return rx_kr_expr(r, target);
    uint32_t count = 0;
    const rx_kexpr **parts =
        RX_NEW_ARRAY(&r->cx->arena, const rx_kexpr *, rx_sibling_count(target->first));
    for (const rx_node *part = target->first; part; part = part->next)
        parts[count++] = rx_kr_opaque_target(r, part);
    return rx_kr_python(r, RX_K_TUPLE, target->span, NULL, (rx_kexprs){parts, count});
}
