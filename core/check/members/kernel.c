#include "check/members/kernel.h"

#include "check/names/path.h"
#include "check/names/scope.h"
#include "check/values/builtin.h"
#include "check/values/evaluate.h"

typedef struct {
    rx_checker *ck;
    const rx_builtin *buffer;
    const rx_sinfo **params;
    uint32_t count;
    rx_map slots;   /* a parameter's name to its place in `params` */
    rx_map buffers; /* the names through which a store reaches a parameter */
} kernel;

/* The dtype of `T.int64`, `T.int64()` or `T.var("int64")`; else void. */
static rx_dtype scalar_dtype(rx_checker *ck, const rx_node *node) {
    bool is_call = node->kind == RX_N_CALL;
    const rx_node *argument = is_call ? node->first->next : NULL;
    const rx_path *path = rx_path_of(ck, is_call ? node->first : node);
    rx_dtype dtype = RX_VOID;
    if (path && path->kind == RX_PATH_DTYPE &&
        (!argument || argument->kind == RX_N_KEYWORD || path->dtype == RX_HANDLE))
        return path->dtype;
    if (argument && argument->kind == RX_N_STRING && rx_path_is(path, "T.var"))
        rx_dtype_parse(argument->name->text, argument->name->length, &dtype);
    return dtype;
}

/* Declares `n = T.int64()`, and hides what any other assignment binds. */
static void declare(rx_checker *ck, const rx_node *target, const rx_node *value) {
    if (target->kind == RX_N_TUPLE && value->kind == RX_N_TUPLE) {
        for (target = target->first, value = value->first; target && value;
             target = target->next, value = value->next)
            declare(ck, target, value);
        return;
    }
    rx_dtype dtype =
        target->kind == RX_N_NAME && value->kind == RX_N_CALL ? scalar_dtype(ck, value) : RX_VOID;
    if (dtype) {
        rx_declare_symbol(ck->scopes, target->name, dtype, target->span);
    } else {
        rx_bind_poison(ck->scopes, target);
    }
}

/* The Tensor that `shape` and the arguments after it describe. Strides and the like are left out.
 */
static const rx_sinfo *read_buffer(const kernel *k, const rx_node *call, const rx_node *shape) {
    rx_checker *ck = k->ck;
    rx_node kept[2];
    uint32_t count = 0, position = 0;
    for (const rx_node *argument = shape; argument && count < 2;
         argument = argument->next, position++) {
        bool is_keyword = argument->kind == RX_N_KEYWORD;
        if (is_keyword ? rx_name_is(argument->name, "shape") || rx_name_is(argument->name, "dtype")
                       : position < 2)
            kept[count++] = *argument;
    }
    if (!count) return rx_sinfo_poison(ck->cx);
    kept[0].next = &kept[1];
    kept[count - 1].next = NULL;
    rx_value value = rx_call_builtin(ck, k->buffer, call, kept);
    return rx_to_sinfo(ck, &value);
}

static const rx_sinfo *read_parameter(const kernel *k, const rx_node *annotation) {
    rx_checker *ck = k->ck;
    if (!annotation) return rx_sinfo_poison(ck->cx);
    const rx_path *path = annotation->kind == RX_N_CALL ? rx_path_of(ck, annotation->first) : NULL;
    if (rx_path_is(path, "T.Buffer") || rx_path_is(path, "T.Tensor"))
        return read_buffer(k, annotation, annotation->first->next);
    rx_dtype dtype = scalar_dtype(ck, annotation);
    if (dtype == RX_HANDLE || rx_path_is(path, "T.Ptr")) return rx_sinfo_object(ck->cx);
    return dtype ? rx_sinfo_prim(ck->cx, dtype, NULL) : rx_evaluate_sinfo(ck, annotation);
}

static void read_match_buffer(kernel *k, const rx_node *target, const rx_node *value) {
    if (value->kind != RX_N_CALL || value->first->kind != RX_N_ATTRIBUTE ||
        !rx_name_is(value->first->name, "match_buffer"))
        return;
    const rx_node *handle = value->first->next;
    const rx_sinfo **slot =
        handle && handle->kind == RX_N_NAME ? rx_map_get(&k->slots, handle->name) : NULL;
    if (!slot) return;
    *slot = read_buffer(k, value, handle->next);
    if (target && target->kind == RX_N_NAME)
        rx_map_put(&k->ck->cx->scratch, &k->buffers, target->name, target);
}

static bool has_effects(const kernel *k, const rx_node *node) {
    if (node->kind == RX_N_ASSIGN || node->kind == RX_N_AUGMENTED) {
        const rx_node *target = node->first;
        return target->kind == RX_N_SUBSCRIPT && target->first->kind == RX_N_NAME &&
               rx_map_get(&k->buffers, target->first->name);
    }
    if (node->kind == RX_N_CALL) {
        const rx_node *callee = node->first;
        return callee->kind == RX_N_ATTRIBUTE &&
               (rx_name_is(callee->name, "call_packed") || rx_name_is(callee->name, "call_extern"));
    }
    for (const rx_node *child =
             node->kind >= RX_N_BLOCK && node->kind != RX_N_WITH_ITEM ? node->first : NULL;
         child; child = child->next) {
        if (has_effects(k, child)) return true;
    }
    return false;
}

static void read_parameters(kernel *k, const rx_node *params, const rx_node *body) {
    rx_checker *ck = k->ck;
    rx_arena *scratch = &ck->cx->scratch;
    for (const rx_node *node = body->first; node; node = node->next) {
        if (node->kind == RX_N_ASSIGN || node->kind == RX_N_ANNOTATED)
            declare(ck, node->first, node->first->next);
        if (node->kind == RX_N_ERROR) rx_bind_poison(ck->scopes, node);
    }
    for (const rx_node *param = params->first; param; param = param->next) {
        const rx_node *annotation =
            param->kind == RX_N_PARAM && param->name ? rx_optional_child(param, 0) : NULL;
        rx_dtype dtype = annotation ? scalar_dtype(ck, annotation) : RX_VOID;
        if (dtype) rx_declare_symbol(ck->scopes, param->name, dtype, param->span);
    }
    for (const rx_node *param = params->first; param; param = param->next) {
        bool is_named = param->kind == RX_N_PARAM && param->name;
        const rx_sinfo **slot = &k->params[k->count++];
        *slot = read_parameter(k, is_named ? rx_optional_child(param, 0) : NULL);
        if (!is_named) continue;
        rx_map_put(scratch, (*slot)->kind == RX_S_TENSOR ? &k->buffers : &k->slots, param->name,
                   slot);
    }
    for (const rx_node *node = body->first; node; node = node->next) {
        bool is_assignment = node->kind == RX_N_ASSIGN;
        read_match_buffer(k, is_assignment ? node->first : NULL,
                          is_assignment ? node->first->next : node);
    }
}

/* Whatever else a signature may hold is TIR's business, and only makes the kernel opaque. */
static void keep_our_faults(rx_context *cx, uint32_t first) {
    uint32_t kept = first;
    for (uint32_t i = first; i < cx->diags.count; i++) {
        rx_diag *diag = cx->diags.items[i];
        if (diag->code != RX_E_NEEDS_PYTHON && diag->code != RX_E_UNDEFINED_NAME &&
            diag->code != RX_E_UNKNOWN_DTYPE && diag->code != RX_E_LIMIT)
            continue;
        cx->diags.items[i] = cx->diags.items[kept];
        cx->diags.items[kept++] = diag;
    }
    rx_diags_rewind(cx, kept);
}

const rx_sinfo *rx_read_kernel(rx_checker *ck, const rx_node *def) {
    rx_context *cx = ck->cx;
    const rx_node *params = rx_child(def, RX_DEF_PARAMS), *body = rx_child(def, RX_DEF_BODY);
    const rx_node *type_params = rx_optional_child(def, RX_DEF_TYPE_PARAMS),
                  *result = rx_optional_child(def, RX_DEF_RESULT);
    if (def->flags & RX_F_RECOVERED || body->flags & RX_F_INCOMPLETE) return rx_sinfo_poison(cx);
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    uint32_t position = rx_scope_position(ck->scopes), diag_count = cx->diags.count,
             reference_count = ck->program->references.count;
    kernel k = {
        ck, rx_find_builtin("T.Buffer"),
        .params = rx_alloc_array(&cx->scratch, rx_sibling_count(params->first), sizeof *k.params)};
    rx_forget_history(ck->scopes);
    ck->scopes->function_position = position;
    ck->eval->in_kernel = true;
    ck->eval->place = RX_IN_PARAMETERS;
    for (const rx_node *param = type_params ? type_params->first : NULL; param;
         param = param->next) {
        if (param->kind == RX_N_PARAM && param->name)
            rx_declare_symbol(ck->scopes, param->name, RX_INT64, param->span);
    }
    read_parameters(&k, params, body);
    const rx_sinfo *returned = result ? read_parameter(&k, result) : rx_sinfo_tuple(cx, NULL, 0);
    bool is_known = !rx_sinfo_is_poison(returned);
    for (const rx_node *node = body->first; node; node = node->next)
        is_known &= node->kind != RX_N_ERROR;
    for (uint32_t i = 0; i < k.count; i++) is_known &= !rx_sinfo_is_poison(k.params[i]);
    const rx_sinfo *callable =
        is_known ? rx_sinfo_callable(cx, k.params, k.count, returned, !has_effects(&k, body))
                 : rx_sinfo_unknown_callable(cx);
    ck->eval->place = RX_IN_STATEMENT;
    ck->eval->in_kernel = false;
    ck->program->references.count =
        reference_count; /* its body is not read, so they would be partial */
    keep_our_faults(cx, diag_count);
    rx_end_names(ck->scopes, position, NULL);
    rx_arena_restore(&cx->scratch, mark);
    return cx->diags.count > diag_count ? rx_sinfo_poison(cx) : callable;
}
