/* Assignments: stores, lets, scalars that change, declarations and aliases. */
#include "check/kernels/reader.h"
#include "check/names/scope.h"
#include "kernel/analysis/same.h"

static void emit_store(rx_kreader *r, rx_span span, const rx_kexpr *target,
                       const rx_kexpr *written) {
    const rx_kexpr *value = rx_kr_scalar(r, written);
    if (target->kind == RX_K_INDEX) target = rx_kr_scalar(r, target);
    if (target->kind != RX_K_LOAD) {
        bool is_valid = rx_kr_is_opaque(target) || rx_kr_is_poison(target);
        if (!is_valid) target = rx_kr_reject(r, target, "an element of a buffer");
        rx_kr_emit(r, (rx_kstmt){RX_KS_OPAQUE_ASSIGN, span,
                                 .opaque = {target, rx_kr_is_poison(value) ? value : written}});
        return;
    }
    if (value->dtype && rx_dtype_lanes(value->dtype) != rx_dtype_lanes(target->dtype) &&
        !r->k.unchecked.count) {
        rx_report(r->cx, RX_E_SCALAR_DTYPE, span, "`%s` takes %s, but is given %s",
                  rx_quote(r->ck, target->span), rx_kr_dtype_text(r, target->dtype),
                  rx_kr_dtype_text(r, value->dtype));
        value = rx_kr_poison(r, value->span);
    }
    if (rx_dtype_lanes(value->dtype) == rx_dtype_lanes(target->dtype))
        value = rx_kr_cast(r, value->span, target->dtype, value);
    r->k.has_effects |= rx_map_get(&r->k.parameters, target->buffer) != NULL;
    rx_kr_emit(r, (rx_kstmt){RX_KS_STORE, span, .store = {target, value}});
}

/* `type` has no dtype if the value's is to be taken. */
static void emit_let(rx_kreader *r, rx_span span, const rx_node *name, rx_ktype type,
                     const rx_kexpr *value) {
    if (value->kind != RX_K_STRING) value = rx_kr_scalar(r, value);
    rx_dtype given = value->kind == RX_K_STRING ? RX_HANDLE : value->dtype;
    if (type.dtype && given && given != type.dtype) {
        rx_diag *diag = rx_report(
            r->cx, RX_E_SCALAR_DTYPE, span, "`%.60s` is declared as %s, but its value is %s",
            name->name->text, rx_kr_dtype_text(r, type.dtype), rx_kr_dtype_text(r, given));
        rx_diag_help(r->cx, diag, "a let converts nothing; use `T.Cast`");
        value = rx_kr_poison(r, value->span);
    }
    if (rx_kr_is_poison(value) && !type.dtype) {
        rx_kr_bind_poison(r, name);
        rx_kr_emit(r, (rx_kstmt){RX_KS_EVALUATE, span, .value = rx_kr_poison(r, span)});
        return;
    }
    rx_symbol *var =
        rx_kr_bind_new_var(r, rx_kr_name_of(name), RX_KB_VAR, type.dtype ? type.dtype : given);
    var->is_size_var = type.is_size_var;
    rx_kr_emit(r, (rx_kstmt){RX_KS_LET, span, .let = {var, value, type.spelling}});
}

static void emit_opaque(rx_kreader *r, rx_span span, const rx_node *target, const rx_kexpr *value) {
    rx_kr_emit(r, (rx_kstmt){RX_KS_OPAQUE_ASSIGN, span,
                             .opaque = {rx_kr_opaque_target(r, target), value}});
}

/* `n = T.int64()`. From 0.26 it may only repeat what the signature declared. */
static void declare(rx_kreader *r, const rx_node *name, const rx_kexpr *value) {
    rx_kbinding known = rx_kr_slot(r, name->name)->binding;
    if (known.kind == RX_KB_DECLARED && rx_map_get(&r->k.promised, name->name) && r->k.suite == 1 &&
        known.value->var->span.start < rx_child(r->k.def, RX_DEF_BODY)->span.start) {
        rx_kr_refer(r, name->span, known);
        return;
    }
    value->var->name = name->name;
    value->var->span = name->span;
    rx_kr_bind(r, rx_kr_name_of(name), RX_KB_DECLARED, value);
}

static bool has_one_element(const rx_kbuffer *buffer) {
    return buffer->shape.count == 1 && rx_k_is_int(buffer->shape.items[0], 1);
}

/* Assigning to a scalar, or to a buffer of one element, stores. False if the name is neither. */
static bool reassign(rx_kreader *r, rx_span span, const rx_node *name, const rx_kexpr *value) {
    rx_kbinding known = rx_kr_slot(r, name->name)->binding;
    if (known.kind == RX_KB_OPAQUE) {
        rx_kr_emit(r,
                   (rx_kstmt){RX_KS_OPAQUE_ASSIGN, span, .opaque = {rx_kr_name(r, name), value}});
        return true;
    }
    bool is_single =
        known.kind == RX_KB_BUFFER && has_one_element(known.value->buffer) && value->dtype;
    if (!is_single && (known.kind != RX_KB_SCALAR || value->kind == RX_K_BUFFER)) return false;
    const rx_kexpr *target = rx_kr_name(r, name);
    if (is_single) {
        const rx_kexpr *zero = rx_k_int(RX_KB(r, name->span), 0, RX_INT32);
        target = rx_k_load(RX_KB(r, name->span), target->buffer, &zero);
    }
    emit_store(r, span, target, value);
    return true;
}

static void assign_name(rx_kreader *r, rx_span span, const rx_node *name, const rx_kexpr *value) {
    if (rx_kr_is_new_var(value)) {
        declare(r, name, value);
        return;
    }
    if (rx_kr_view(r, span, name, value) || reassign(r, span, name, value)) return;
    if (value->kind == RX_K_INDEX) value = rx_kr_scalar(r, value);
    if (rx_kr_is_poison(value) || (r->k.is_old && value->dtype)) {
        if (value->dtype) rx_kr_note_dated(r, span, NULL);
        emit_let(r, span, name, (rx_ktype){0}, value);
    } else if (rx_kr_is_opaque(value) || value->dtype == RX_HANDLE || value->kind == RX_K_LAMBDA) {
        emit_opaque(r, span, name, value);
    } else if (value->dtype) {
        emit_store(r, span, rx_kr_allocate_scalar(r, rx_kr_name_of(name), value->dtype, span),
                   value);
    } else {
        rx_kr_bind(r, rx_kr_name_of(name), RX_KB_ALIAS, value);
    }
}

static bool has_starred_part(const rx_node *target) {
    for (const rx_node *part = target->first; part; part = part->next) {
        if (part->kind == RX_N_STARRED) return true;
    }
    return false;
}

/* `is_alias`: the value came from `T.meta_var`, so it only gets a name. */
static void assign_to(rx_kreader *r, rx_span span, const rx_node *target, const rx_kexpr *value,
                      bool is_alias) {
    if (target->kind == RX_N_NAME) {
        if (is_alias)
            rx_kr_bind(r, rx_kr_name_of(target), RX_KB_ALIAS, value);
        else
            assign_name(r, span, target, value);
    } else if (target->kind != RX_N_TUPLE && target->kind != RX_N_LIST) {
        emit_store(r, span, rx_kr_expr(r, target), value);
    } else if (rx_kr_is_opaque(value) || has_starred_part(target)) {
        emit_opaque(r, span, target, value);
    } else if (rx_kr_is_sequence(value) &&
               value->operands.count == rx_sibling_count(target->first)) {
        uint32_t i = 0;
        for (const rx_node *part = target->first; part; part = part->next)
            assign_to(r, span, part, rx_k_operand(value, i++), is_alias);
    } else {
        if (!rx_kr_is_poison(value))
            rx_report(r->cx, RX_E_UNPACKING, span, "`%s` is not %u values",
                      rx_quote(r->ck, value->span), rx_sibling_count(target->first));
        rx_kr_bind_poison(r, target);
    }
}

/* Whether a tuple or a list holds a call that is a statement, as `T.match_buffer(...)` is. */
static bool holds_statement(rx_kreader *r, const rx_node *value) {
    if (value->kind != RX_N_TUPLE && value->kind != RX_N_LIST) return false;
    for (const rx_node *item = value->first; item; item = item->next) {
        const rx_kword *word = rx_kr_callee(r, item);
        if (word ? word->role >= RX_KW_BUFFER : holds_statement(r, item)) return true;
    }
    return false;
}

void rx_kr_assign(rx_kreader *r, const rx_node *node) {
    const rx_node *target = node->first, *value = target->next;
    if (value->next) {
        rx_report(r->cx, RX_E_WRONG_VALUE, rx_first_line(r->ck, node->span),
                  "an assignment in a kernel has one target");
        for (; target->next; target = target->next) rx_kr_bind_poison(r, target);
    } else if (value->kind == RX_N_NAME && target->kind == RX_N_NAME &&
               rx_look_up(r->ck, value->name)->kind == RX_MEANS_MODULE) {
        rx_bind(r->ck->scopes, target->name, *rx_look_up(r->ck, value->name)); /* `cls = Module` */
    } else if (holds_statement(r, value)) {
        r->k.has_unknown_signature |= r->k.suite == 1; /* it may match a parameter */
        rx_kr_bind_in_text(r, target);
        rx_kr_text_statement(r, node);
    } else if (!rx_kr_call_statement(r, node, target, value)) {
        assign_to(r, node->span, target, rx_kr_expr(r, value), false);
    }
}

void rx_kr_annotated(rx_kreader *r, const rx_node *node) {
    const rx_node *name = node->first, *annotation = name->next,
                  *written = rx_optional_child(node, 2);
    bool has_brackets = annotation->kind == RX_N_SUBSCRIPT;
    const rx_kword *word = rx_kr_word(r, has_brackets ? annotation->first : annotation);
    bool is_let = word && word->role == RX_KW_LET;
    if (name->kind != RX_N_NAME) {
        rx_kr_text_statement(r, node);
        return;
    }
    if (has_brackets && word && word->role == RX_KW_DTYPE && !written) {
        rx_kr_allocate_vector(r, node, word->variant);
        return;
    }
    rx_ktype type = !is_let        ? rx_kr_type(r, annotation)
                    : has_brackets ? rx_kr_type(r, annotation->first->next)
                                   : (rx_ktype){0};
    is_let |= type.dtype == RX_HANDLE;
    if (!is_let && r->k.is_old && written) {
        rx_kr_note_dated(r, node->span, NULL);
        is_let = true;
    }
    if (type.spelling && rx_kr_is_poison(type.spelling)) {
        rx_kr_bind_poison(r, name);
    } else if (is_let && written) {
        emit_let(r, node->span, name, type, rx_kr_expr(r, written));
    } else if (is_let) {
        rx_report(r->cx, RX_E_WRONG_VALUE, node->span,
                  "`%.60s` cannot change, so it needs its value here", name->name->text);
        rx_kr_bind_poison(r, name);
    } else if (type.dtype) {
        const rx_kexpr *value = written ? rx_kr_expr(r, written) : NULL;
        const rx_kexpr *target =
            rx_kr_allocate_scalar(r, rx_kr_name_of(name), type.dtype, node->span);
        if (value) emit_store(r, node->span, target, value);
    } else {
        rx_kr_bind_in_text(r, name);
        rx_kr_text_statement(r, node);
    }
}

void rx_kr_augmented(rx_kreader *r, const rx_node *node) {
    const rx_kexpr *target = rx_kr_expr(r, node->first);
    const rx_kexpr *value =
        rx_kr_apply(r, node->span, node->op, target, rx_kr_expr(r, node->first->next));
    if (node->first->kind == RX_N_NAME)
        assign_name(r, node->span, node->first, value);
    else
        emit_store(r, node->span, rx_kr_is_poison(value) ? rx_kr_poison(r, target->span) : target,
                   value);
}

static rx_koutcome store_by_call(rx_kreader *r, const rx_kheader *header) {
    const rx_kexpr *const *args = header->call.args;
    if (args[0]->kind != RX_K_BUFFER || args[3]) return RX_KR_UNKNOWN;
    rx_kexprs indices = rx_kr_is_sequence(args[2]) ? args[2]->operands : (rx_kexprs){&args[2], 1};
    emit_store(r, header->span, rx_kr_index_buffer(r, header->call.span, args[0], indices),
               args[1]);
    return RX_KR_DONE;
}

rx_koutcome rx_kr_binding_call(rx_kreader *r, const rx_kheader *header) {
    const rx_kcall *call = &header->call;
    const rx_node *target = header->target;
    if (call->word->role == RX_KW_STORE) return store_by_call(r, header);
    if (!target) return RX_KR_UNKNOWN;
    if (call->word->role == RX_KW_META_VAR) {
        assign_to(r, header->span, target, call->args[0], true);
        return RX_KR_DONE;
    }
    if (call->word->role == RX_KW_BIND) {
        if (call->args[1] || call->args[2] || !call->args[0]->dtype) return RX_KR_UNKNOWN;
        emit_let(r, header->span, target, (rx_ktype){0}, call->args[0]);
        return RX_KR_DONE;
    }
    rx_dtype dtype = RX_FLOAT32;
    rx_koutcome outcome = rx_kr_dtype(r, call->args[0], &dtype);
    if (!outcome) rx_kr_allocate_scalar(r, rx_kr_name_of(target), dtype, header->span);
    return outcome;
}
