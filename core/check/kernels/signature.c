/* A kernel's decorator and parameters, and the Callable that they make. */
#include "kernel/signature.h"
#include "check/kernels/reader.h"
#include "check/names/scope.h"
#include "check/values/evaluate.h"

static void read_decorator(rx_kreader *r, const rx_node *decorator) {
    rx_kernel *kernel = r->k.kernel;
    RX_VEC(const rx_kexpr *) kept = {0};
    rx_kexprs options = rx_kr_items(r, decorator->first->next, NULL);
    for (uint32_t i = 0; i < options.count; i++) {
        const rx_kexpr *option = options.items[i];
        if (option->kind != RX_K_KEYWORD) continue;
        const rx_kexpr *value = rx_k_operand(option, 0);
        bool is_set = value->kind != RX_K_INT || value->integer;
        if (rx_name_is(option->name, "private")) {
            kernel->is_private = is_set;
        } else if (rx_name_is(option->name, "s_tir")) {
            kernel->is_s_tir = is_set;
            r->k.states_s_tir = true;
        } else {
            if (rx_name_is(option->name, "check_well_formed"))
                r->k.is_verified = value->kind == RX_K_INT && is_set;
            RX_PUSH(&r->cx->arena, kept, option);
        }
    }
    kernel->options = (rx_kexprs){kept.items, kept.count};
}

/* `Buf = T.Buffer(...)` above the kernel is read where it is used. */
static const rx_node *through_alias(rx_kreader *r, const rx_node *node) {
    if (node->kind != RX_N_NAME || rx_kr_slot(r, node->name)->binding.kind) return node;
    rx_meaning meaning = *rx_look_up(r->ck, node->name);
    return meaning.kind == RX_MEANS_DEFERRED && rx_spend(r->ck, node->span, meaning.cost)
               ? meaning.node
               : node;
}

/* The word that an annotation calls, subscripts or is. */
static const rx_kword *head_of(rx_kreader *r, const rx_node *annotation) {
    bool has_arguments = annotation->kind == RX_N_CALL || annotation->kind == RX_N_SUBSCRIPT;
    return rx_kr_word(r, has_arguments ? annotation->first : annotation);
}

static bool is_pointer_word(const rx_kword *word) {
    return word && (rx_name_is(word->name, "T.Ptr") || rx_name_is(word->name, "T.ptr") ||
                    rx_name_is(word->name, "T.TensorMap"));
}

rx_ktype rx_kr_type(rx_kreader *r, const rx_node *annotation) {
    const rx_kword *word = rx_kr_word(r, annotation);
    if (word && word->role == RX_KW_DTYPE) return (rx_ktype){.dtype = word->variant};
    r->k.in_type = true;
    const rx_kexpr *value = rx_kr_expr(r, annotation);
    r->k.in_type = false;
    if (rx_kr_is_new_var(value))
        return (rx_ktype){value->dtype, .is_size_var = value->var->is_size_var};
    if (value->dtype == RX_HANDLE || is_pointer_word(head_of(r, annotation)))
        return (rx_ktype){RX_HANDLE, .spelling = value};
    return (rx_ktype){.spelling = rx_kr_is_opaque(value)
                                      ? value
                                      : rx_kr_reject(r, value, "a type, such as `T.int32`")};
}

static void note_promises(rx_kreader *r, const rx_node *target, const rx_node *value) {
    if (target->kind == RX_N_TUPLE && value->kind == RX_N_TUPLE) {
        for (target = target->first, value = value->first; target && value;
             target = target->next, value = value->next)
            note_promises(r, target, value);
        return;
    }
    const rx_kword *word = target->kind == RX_N_NAME ? rx_kr_callee(r, value) : NULL;
    if (word && word->role == RX_KW_DTYPE &&
        (!value->first->next || value->first->next->kind == RX_N_KEYWORD))
        rx_map_put(&r->cx->scratch, &r->k.promised, target->name, word);
}

bool rx_kr_declare_dimension(rx_kreader *r, const rx_node *name) {
    if (!r->k.in_annotation || rx_kr_word(r, name)) return false;
    if (!r->k.has_read_promises) {
        r->k.has_read_promises = true;
        for (const rx_node *node = rx_child(r->k.def, RX_DEF_BODY)->first; node;
             node = node->next) {
            if (node->kind == RX_N_ASSIGN) note_promises(r, node->first, node->first->next);
        }
    }
    const rx_kword *promised = rx_map_get(&r->k.promised, name->name);
    if (!promised && !r->k.in_quotes) return false;
    r->k.has_untyped_sizes |= !promised;
    rx_kname unplaced = {name->name, rx_span_at(name->span.start)}; /* its use is the reference */
    rx_kr_bind_new_var(r, unplaced, RX_KB_DECLARED, promised ? promised->variant : RX_INT32)->span =
        name->span;
    return true;
}

/* `def f[n, k: T.int32]` */
static void read_type_params(rx_kreader *r, const rx_node *params) {
    for (const rx_node *param = params->first; param; param = param->next) {
        if (param->kind != RX_N_PARAM || !param->name) continue;
        r->k.has_untyped_sizes = true;
        const rx_kword *bound = rx_kr_word(r, param->first);
        rx_kname name = {param->name, rx_name_span(param)};
        rx_kr_bind_new_var(r, name, RX_KB_DECLARED,
                           bound && bound->role == RX_KW_DTYPE ? bound->variant : RX_INT64);
    }
}

static rx_kname name_of_param(rx_kreader *r, const rx_node *param) {
    if (param->kind != RX_N_PARAM || !param->name)
        return (rx_kname){rx_intern(r->cx, "_"), rx_span_at(param->span.start)};
    return (rx_kname){param->name, rx_name_span(param)};
}

/* The `T.Buffer(...)` of a parameter. */
typedef struct {
    const rx_node *annotation;
    const rx_kword *word; /* NULL if the parameter is something else */
} buffer_type;

static buffer_type buffer_type_of(rx_kreader *r, const rx_node *param) {
    if (param->kind != RX_N_PARAM || !param->name) return (buffer_type){0};
    const rx_node *annotation = through_alias(r, param->first);
    bool has_arguments = annotation->kind == RX_N_CALL || annotation->kind == RX_N_SUBSCRIPT;
    const rx_kword *word = has_arguments ? head_of(r, annotation) : NULL;
    return (buffer_type){annotation, word && word->role == RX_KW_BUFFER ? word : NULL};
}

/* A parameter whose type is not known, or could not be read. */
static void read_unknown(rx_kreader *r, rx_kname name, const rx_kexpr *spelling, rx_kparam *param) {
    param->var = rx_kr_bind_new_var(r, name, RX_KB_OPAQUE, RX_VOID);
    param->pointer_type = spelling;
    r->k.has_unknown_signature = true;
    if (rx_kr_is_poison(spelling)) rx_kr_bind(r, name, RX_KB_ALIAS, spelling);
}

static void read_scalar_param(rx_kreader *r, const rx_node *node, rx_kparam *param) {
    rx_kname name = name_of_param(r, node);
    if (rx_span_is_empty(name.span) || !rx_optional_child(node, 0)) {
        if (node->kind == RX_N_PARAM) {
            rx_diag *diag =
                rx_report(r->cx, RX_E_MISSING_ANNOTATION, node->span,
                          "the parameter `%s` has no type", rx_quote(r->ck, node->span));
            rx_diag_help(r->cx, diag,
                         "give it one such as `T.Buffer((4,), \"float32\")` or `T.int32`");
        }
        read_unknown(r, name, rx_kr_poison(r, rx_span_at(node->span.end)), param);
        return;
    }
    rx_ktype type = rx_kr_type(r, node->first);
    if (!type.dtype) {
        read_unknown(r, name, type.spelling, param);
        return;
    }
    param->var = rx_kr_bind_new_var(r, name, RX_KB_VAR, type.dtype);
    param->var->is_extent = param->var->is_size_var = type.is_size_var;
    param->pointer_type = type.spelling;
    rx_map_put(&r->cx->scratch, &r->k.parameters, param->var, param);
}

static void read_buffer_param(rx_kreader *r, const rx_node *node, buffer_type type,
                              rx_kparam *param) {
    rx_kname name = name_of_param(r, node);
    rx_kcall call;
    rx_kbuffer *buffer = NULL;
    r->k.alias_depth += type.annotation != node->first;
    rx_kr_read_call(r, type.word, type.annotation, &call);
    rx_koutcome outcome = rx_kr_outcome_of(&call);
    if (!outcome) outcome = rx_kr_buffer(r, &call, name, NULL, &buffer);
    r->k.alias_depth = 0;
    if (outcome) {
        read_unknown(r, name,
                     outcome == RX_KR_FAULT ? rx_kr_poison(r, node->first->span)
                                            : rx_kr_opaque_call(r, &call),
                     param);
        return;
    }
    buffer->span = node->span;
    *param = rx_k_buffer_param(RX_KB(r, node->span), buffer, NULL);
    rx_map_put(&r->cx->scratch, &r->k.parameters, buffer, param);
    rx_kr_define_dimensions(r, buffer);
    rx_kr_bind_buffer(r, buffer);
}

static void check_unique(rx_kreader *r, rx_map *names, const rx_node *param) {
    if (param->kind != RX_N_PARAM || !param->name) return;
    const rx_node *earlier = rx_map_get(names, param->name);
    rx_map_put(&r->cx->scratch, names, param->name, param);
    if (!earlier) return;
    rx_diag *diag = rx_report(r->cx, RX_E_DUPLICATE_NAME, name_of_param(r, param).span,
                              "the kernel has two parameters named `%.60s`", param->name->text);
    rx_diag_related(r->cx, diag, name_of_param(r, earlier).span, "the first is here");
    r->k.is_damaged = true; /* one of them was meant to have another name */
}

/* Scalars come first, since a buffer's shape may name one that stands after it. */
static void read_params(rx_kreader *r, const rx_node *first) {
    uint32_t count = rx_sibling_count(first), i = 0;
    rx_kparam *params = RX_NEW_ARRAY(&r->cx->arena, rx_kparam, count);
    rx_map names = {0};
    buffer_type *buffers = RX_NEW_ARRAY(&r->cx->scratch, buffer_type, count);
    for (const rx_node *node = first; node; node = node->next, i++) {
        params[i].span = node->span;
        buffers[i] = buffer_type_of(r, node);
        check_unique(r, &names, node);
        if (!buffers[i].word) read_scalar_param(r, node, &params[i]);
    }
    r->k.in_annotation = true;
    i = 0;
    for (const rx_node *node = first; node; node = node->next, i++) {
        if (buffers[i].word) read_buffer_param(r, node, buffers[i], &params[i]);
    }
    r->k.in_annotation = false;
    r->k.kernel->params = params;
    r->k.kernel->param_count = count;
}

void rx_kr_signature(rx_kreader *r) {
    const rx_node *def = r->k.def, *params = rx_child(def, RX_DEF_PARAMS);
    const rx_node *type_params = rx_optional_child(def, RX_DEF_TYPE_PARAMS),
                  *result = rx_optional_child(def, RX_DEF_RESULT);
    for (const rx_node *decorator = def->first->first; decorator; decorator = decorator->next) {
        const rx_kword *word = rx_kr_callee(r, decorator);
        if (word && rx_name_is(word->name, "T.prim_func")) read_decorator(r, decorator);
    }
    r->k.kernel->is_s_tir |= r->k.has_blocks && !r->k.states_s_tir;
    r->k.in_signature = true;
    if (type_params) read_type_params(r, type_params);
    read_params(r, params->first);
    if (result && result->kind != RX_N_NONE) r->k.kernel->result = rx_kr_type(r, result).dtype;
    r->k.in_signature = false;
    r->k.kernel->header = (rx_span){def->span.start, result ? result->span.end : params->span.end};
}

const rx_sinfo *rx_kr_callable(rx_kreader *r) {
    rx_context *cx = r->cx;
    const rx_kernel *kernel = r->k.kernel;
    const rx_sinfo *unknown =
        kernel->has_errors ? rx_sinfo_poison(cx) : rx_sinfo_unknown_callable(cx);
    if (r->k.has_unknown_signature || r->k.is_damaged) return unknown;
    const rx_sinfo *callable = rx_kernel_sinfo(cx, kernel, !r->k.has_effects);
    return callable ? callable : unknown;
}
