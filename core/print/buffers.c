/* A buffer with symbolic dimensions has a spelling for each dialect, and all read the first:
 *
 *     0.25   a: T.handle, and in the body n = T.int64() and A = T.match_buffer(a, (n, n * 2))
 *     0.26   A: T.Buffer(("n", n * 2))
 *     0.27   A: T.Buffer((n, "n * 2")), where n is a TypeVar */
#include "print/rewrite.h"
#include "support/buffer.h"
#include "syntax/parser.h"

typedef struct {
    const rx_name *name;
    const rx_node *dtype; /* the `T.int32` of `def f[n: T.int32]`, or NULL */
    bool is_parameter, is_declared, is_seen, was_quoted;
} kernel_symbol;

typedef struct {
    rx_respelling *job;
    rx_map by_name;
    RX_VEC(kernel_symbol *) used; /* by the buffers, in order */
    uint32_t mentions;
    bool has_early_use; /* 0.26 would meet a bare name that nothing has declared yet */
} signature;

static kernel_symbol *symbol_named(signature *s, const rx_name *name) {
    kernel_symbol *symbol = rx_map_get(&s->by_name, name);
    if (!symbol) {
        symbol = RX_NEW(s->job->arena, kernel_symbol);
        symbol->name = name;
        rx_map_put(s->job->arena, &s->by_name, name, symbol);
    }
    return symbol;
}

static void find_symbols(signature *s, const rx_node *node, bool is_quoted) {
    if (node->kind == RX_N_NAME) {
        kernel_symbol *symbol = symbol_named(s, node->name);
        s->mentions++;
        if (symbol->is_seen) return;
        symbol->is_seen = true;
        symbol->was_quoted = is_quoted;
        s->has_early_use |= !is_quoted && !symbol->is_parameter;
        RX_PUSH(s->job->arena, s->used, symbol);
    } else if (node->kind != RX_N_ATTRIBUTE) {
        const rx_node *child = node->kind == RX_N_CALL ? node->first->next : rx_first(node);
        for (; child; child = child->next) find_symbols(s, child, is_quoted);
    }
}

/* A copy of a shape, of strides or of one dimension, without quotes. */
static rx_node *unquote(signature *s, const rx_node *node) {
    rx_respelling *job = s->job;
    if (node->kind == RX_N_STRING) {
        rx_node *parsed = rx_parse_quoted(job->cx, job->text, node);
        if (parsed) find_symbols(s, parsed, true);
        return rx_node_copy(job, parsed ? parsed : node);
    }
    rx_node *copy = rx_node_copy(job, node), **tail = &copy->first;
    if (node->kind != RX_N_TUPLE && node->kind != RX_N_LIST && node->kind != RX_N_KEYWORD) {
        find_symbols(s, node, false);
        return copy;
    }
    for (const rx_node *item = node->first; item; item = item->next, tail = &(*tail)->next)
        *tail = unquote(s, item);
    return copy;
}

static bool holds_dimensions(const rx_node *argument, bool is_first) {
    if (argument->kind != RX_N_KEYWORD) return is_first || argument->kind == RX_N_TUPLE;
    return rx_name_is(argument->name, "shape") || rx_name_is(argument->name, "strides") ||
           rx_name_is(argument->name, "elem_offset");
}

static bool is_static(const rx_node *node) {
    if (node->kind == RX_N_NAME || node->kind == RX_N_STRING) return false;
    if (node->kind == RX_N_ATTRIBUTE) return true;
    for (const rx_node *child = rx_first(node); child; child = child->next) {
        if (!is_static(child)) return false;
    }
    return true;
}

/* The arguments of a parameter's `T.Buffer` without quotes, or NULL if they have no symbol. */
static rx_node *symbolic_arguments(signature *s, const rx_node *param) {
    const rx_node *buffer = param->first;
    if (!param->name || !rx_calls_tir(buffer, "Buffer")) return NULL;
    const rx_node *first = buffer->first->next, *argument = first;
    while (argument && (!holds_dimensions(argument, argument == first) || is_static(argument)))
        argument = argument->next;
    if (!argument) return NULL;
    uint32_t mentions = s->mentions;
    rx_node *arguments = NULL, **tail = &arguments;
    for (argument = first; argument; argument = argument->next, tail = &(*tail)->next) {
        *tail = holds_dimensions(argument, argument == first) ? unquote(s, argument)
                                                              : rx_node_copy(s->job, argument);
    }
    return s->mentions > mentions ? arguments : NULL;
}

static bool is_declaration(const rx_node *value) {
    if (value->kind == RX_N_TUPLE) return value->first && is_declaration(value->first);
    const rx_node *argument = value->kind == RX_N_CALL ? value->first->next : NULL;
    return value->kind == RX_N_CALL && rx_tir_name(value->first) &&
           (!argument || argument->kind == RX_N_KEYWORD);
}

/* Notes the symbols that the body declares, and gives the number of statements that open it. */
static uint32_t read_prelude(signature *s, const rx_node *body) {
    uint32_t count = 0, length = 0;
    for (const rx_node *statement = body->first; statement; statement = statement->next) {
        const rx_node *value = statement->kind == RX_N_ASSIGN ? statement->first->next : statement;
        count++;
        if (rx_calls_tir(value, "match_buffer")) continue;
        if (statement->kind == RX_N_ASSIGN && is_declaration(value)) {
            const rx_node *target = statement->first;
            bool is_tuple = target->kind == RX_N_TUPLE;
            for (target = is_tuple ? target->first : target; target;
                 target = is_tuple ? target->next : NULL) {
                if (target->kind == RX_N_NAME) symbol_named(s, target->name)->is_declared = true;
            }
        } else if (statement->kind != RX_N_STRING && !rx_calls_tir(statement, "func_attr")) {
            break;
        }
        length = count;
    }
    return length;
}

static bool is_readable(const signature *s) {
    const rx_respelling *job = s->job;
    if (job->to == RX_TVM_0_25) return false;
    if (job->to == RX_TVM_0_26) return !s->has_early_use && job->from != RX_TVM_0_27;
    for (uint32_t i = 0; i < s->used.count; i++) {
        const kernel_symbol *symbol = s->used.items[i];
        bool is_type_var = job->from == RX_TVM_0_27 && !symbol->is_declared && !symbol->dtype;
        if (!symbol->is_parameter && !is_type_var) return false;
    }
    return true;
}

static rx_node *name_node(rx_respelling *job, const rx_name *name) {
    return rx_node_new(job, RX_N_NAME, name->text, NULL, NULL);
}

static rx_node **append_assignment(rx_respelling *job, rx_node **tail, const rx_name *target,
                                   rx_node *callee, rx_node *arguments) {
    rx_node *call = rx_node_new(job, RX_N_CALL, NULL, callee, arguments);
    *tail = rx_node_new(job, RX_N_ASSIGN, NULL, name_node(job, target), call);
    return &(*tail)->next;
}

static void note_names(signature *s, rx_map *names, const rx_node *node) {
    if (node->kind == RX_N_NAME || (node->kind == RX_N_PARAM && node->name))
        rx_map_put(s->job->arena, names, node->name, node);
    for (const rx_node *child = rx_first(node); child; child = child->next)
        note_names(s, names, child);
}

static const rx_name *handle_name(signature *s, rx_map *names, const rx_name *buffer) {
    rx_buffer text = {.arena = s->job->arena};
    rx_write(&text, buffer->text);
    for (rx_write(&text, "_handle");; rx_write_char(&text, '_')) {
        const rx_name *name = rx_intern_bytes(s->job->cx, text.bytes, text.length);
        if (rx_map_get(names, name) || rx_map_get(&s->by_name, name)) continue;
        rx_map_put(s->job->arena, names, name, name);
        return name;
    }
}

/* Turns each parameter that has `arguments` into a handle, which the body then matches. */
static void match_buffers(signature *s, rx_node *def, rx_node *const *arguments,
                          uint32_t prelude_length) {
    rx_respelling *job = s->job;
    rx_map names = {0};
    note_names(s, &names, def);
    rx_node *body = rx_child(def, RX_DEF_BODY), *rest = body->first, **tail = &body->first;
    for (; prelude_length--; rest = rest->next, tail = &(*tail)->next)
        *tail = rx_node_copy(job, rest);
    for (uint32_t i = 0; i < s->used.count; i++) {
        const kernel_symbol *symbol = s->used.items[i];
        if (symbol->is_parameter || symbol->is_declared) continue;
        bool is_int32 = symbol->was_quoted && job->from != RX_TVM_0_27;
        rx_node *dtype = symbol->dtype ? rx_node_copy(job, symbol->dtype)
                                       : rx_node_tir(job, is_int32 ? "int32" : "int64");
        tail = append_assignment(job, tail, symbol->name, dtype, NULL);
    }
    for (rx_node *param = rx_child(def, RX_DEF_PARAMS)->first; param; param = param->next) {
        rx_node *shape = *arguments++;
        if (!shape) continue;
        const rx_name *buffer = param->name;
        rx_node *annotation = rx_node_tir(job, "handle");
        annotation->next = param->first->next;
        param->first = annotation;
        param->name = handle_name(s, &names, buffer);
        rx_node *handle = name_node(job, param->name);
        handle->next = shape;
        tail = append_assignment(job, tail, buffer, rx_node_tir(job, "match_buffer"), handle);
    }
    *tail = rest;
}

static void move_scalars(const rx_respelling *job, rx_node *params, uint32_t count) {
    if (!job->moved_count || job->moved_position + job->moved_count >= count) return;
    rx_node **place =
        job->moved_position ? &rx_child(params, job->moved_position - 1)->next : &params->first;
    rx_node *last_kept = rx_child(params, count - job->moved_count - 1);
    rx_child(params, count - 1)->next = *place;
    *place = last_kept->next;
    last_kept->next = NULL;
}

static void copy_children(rx_respelling *job, rx_node *node) {
    rx_node **tail = &node->first;
    for (const rx_node *child = node->first; child; child = child->next, tail = &(*tail)->next)
        *tail = rx_node_copy(job, child);
}

/* No dialect is printed with `def f[n]`, which needs Python 3.12. */
static void read_type_params(signature *s, const rx_node *type_params) {
    for (const rx_node *param = type_params->first; param; param = param->next) {
        if (!param->name) continue;
        const rx_name *dtype = rx_tir_name(param->first);
        if (dtype && !rx_name_is(dtype, "int64"))
            symbol_named(s, param->name)->dtype = param->first;
    }
}

const rx_node *rx_respell_signature(rx_respelling *job, const rx_node *def) {
    signature s = {.job = job};
    const rx_node *params = rx_child(def, RX_DEF_PARAMS);
    const rx_node *type_params = rx_optional_child(def, RX_DEF_TYPE_PARAMS);
    if (type_params) read_type_params(&s, type_params);
    uint32_t count = rx_sibling_count(params->first), index = 0;
    rx_node **arguments = RX_NEW_ARRAY(job->arena, rx_node *, count);
    for (const rx_node *param = params->first; param; param = param->next) {
        arguments[index++] = symbolic_arguments(&s, param);
        if (param->name && !rx_calls_tir(param->first, "Buffer"))
            symbol_named(&s, param->name)->is_parameter = true;
    }
    if (!s.used.count && !job->moved_count && !type_params) return def;

    rx_node *copy = rx_node_copy(job, def);
    copy_children(job, copy);
    copy_children(job, rx_child(copy, RX_DEF_PARAMS));
    rx_node *absent = rx_child(copy, RX_DEF_TYPE_PARAMS);
    *absent = (rx_node){.kind = RX_N_ABSENT, .next = absent->next};
    uint32_t prelude_length = read_prelude(&s, rx_child(def, RX_DEF_BODY));
    if (!is_readable(&s)) {
        match_buffers(&s, copy, arguments, prelude_length);
    } else if (job->to == RX_TVM_0_27) {
        for (uint32_t i = 0; i < s.used.count; i++) {
            if (!s.used.items[i]->is_parameter)
                RX_PUSH(job->arena, job->type_vars, s.used.items[i]->name);
        }
    }
    move_scalars(job, rx_child(copy, RX_DEF_PARAMS), count);
    return copy;
}
