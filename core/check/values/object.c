#include "check/values/object.h"

#include "check/names/path.h"
#include "check/names/scope.h"
#include "check/names/sizes.h"
#include "check/rules/symbols.h"
#include "check/values/evaluate.h"

static bool declare_indices(rx_checker *ck, const rx_node *params, rx_index_map *map) {
    rx_symbol **inputs = RX_NEW_ARRAY(&ck->cx->arena, rx_symbol *, rx_sibling_count(params));
    map->inputs = inputs;
    for (const rx_node *param = params; param; param = param->next) {
        if (!param->name || param->op != RX_OP_NONE) {
            rx_report(ck->cx, RX_E_WRONG_VALUE, param->span,
                      "an index map must name each of its indices");
            return false;
        }
        rx_symbol *index = rx_declare_symbol(ck->scopes, param->name, RX_INT64, param->span);
        rx_add_reference(ck, RX_REF_SYMBOL, param->span, index);
        rx_env_define(&ck->builder->env, index);
        rx_map_put(&ck->cx->arena, &ck->sizing->unsized, index, index);
        inputs[map->input_count++] = index;
    }
    return true;
}

static bool read_indices(rx_checker *ck, const rx_node *body, rx_index_map *map) {
    rx_value value = rx_evaluate(ck, body);
    bool is_list = rx_value_is_sequence(&value);
    map->output_count = is_list ? value.count : 1;
    const rx_dim **outputs = RX_NEW_ARRAY(&ck->cx->arena, const rx_dim *, map->output_count);
    map->outputs = outputs;
    for (uint32_t i = 0; i < map->output_count; i++) {
        const rx_value *index = is_list ? &value.items[i] : &value;
        if (!(outputs[i] = rx_value_to_dim(ck->cx, index))) return false;
    }
    return true;
}

/* NULL after an error. */
static rx_index_map *read_lambda(rx_checker *ck, const rx_node *lambda) {
    if (lambda->kind != RX_N_LAMBDA) {
        rx_report(ck->cx, RX_E_WRONG_VALUE, lambda->span, "a lambda is needed here");
        return NULL;
    }
    rx_index_map *map = RX_NEW(&ck->cx->arena, rx_index_map);
    uint32_t names = rx_scope_position(ck->scopes);
    rx_env_mark symbols = rx_env_save(&ck->builder->env);
    bool is_read = declare_indices(ck, lambda->first->first, map) &&
                   read_indices(ck, lambda->first->next, map);
    rx_env_restore(&ck->builder->env, symbols);
    rx_end_names(ck->scopes, names, NULL);
    return is_read ? map : NULL;
}

/* T.index_map(lambda, inverse_index_map=lambda). An index is an int64, whatever else it says. */
static const rx_index_map *read_index_map(rx_checker *ck, const rx_node *call) {
    const rx_node *first = call->first->next;
    if (first && first->kind == RX_N_KEYWORD && rx_name_is(first->name, "mapping"))
        first = first->first;
    rx_index_map *map = read_lambda(ck, first ? first : call);
    for (const rx_node *other = call->first->next; map && other; other = other->next) {
        if (other->kind == RX_N_KEYWORD && rx_name_is(other->name, "inverse_index_map") &&
            other->first->kind != RX_N_NONE && !(map->inverse = read_lambda(ck, other->first)))
            return NULL;
    }
    return map;
}

static bool is_plain_data(rx_checker *ck, const rx_value *value) {
    if (value->kind == RX_V_POISON || value->kind == RX_V_PATH || value->kind == RX_V_EXPR) {
        rx_reject_value(ck->cx, value, "a Python literal");
        return false;
    }
    for (uint32_t i = 0; i < value->count; i++)
        if (!is_plain_data(ck, &value->items[i])) return false;
    return true;
}

static const rx_object *read_object(rx_checker *ck, const rx_path *constructor,
                                    const rx_node *call) {
    rx_context *cx = ck->cx;
    rx_arguments written = {0};
    if (!rx_evaluate_arguments(ck, call->first->next, &written)) return NULL;
    rx_named_attr *arguments = RX_NEW_ARRAY(&cx->arena, rx_named_attr, written.count);
    for (uint32_t i = 0; i < written.count; i++) {
        rx_value *value = &written.items[i].value;
        if (!rx_read_objects(ck, value) || !is_plain_data(ck, value)) return NULL;
        arguments[i] = (rx_named_attr){written.items[i].keyword, rx_value_to_attr(cx, value)};
    }
    rx_object object = {constructor->text, arguments, written.count};
    return RX_COPY(&cx->arena, &object, 1);
}

static rx_value read_syntax(rx_checker *ck, const rx_node *node, rx_span span) {
    const rx_path *callee = node->kind == RX_N_CALL ? rx_path_of(ck, node->first) : NULL;
    rx_attr attr = {.kind = RX_A_INDEX_MAP, .span = span};
    bool is_read;
    if (!callee) {
        is_read = (attr.index_map = read_lambda(ck, node));
    } else if (rx_path_is(callee, "T.index_map")) {
        is_read = (attr.index_map = read_index_map(ck, node));
    } else {
        attr.kind = RX_A_OBJECT;
        is_read = (attr.object = read_object(ck, callee, node));
    }
    if (!is_read) return rx_poison(span);
    return (rx_value){RX_V_ATTR, span, .attr = RX_COPY(&ck->cx->arena, &attr, 1)};
}

static bool holds_syntax(const rx_value *value) {
    for (uint32_t i = 0; i < value->count; i++)
        if (holds_syntax(&value->items[i])) return true;
    return value->kind == RX_V_SYNTAX;
}

bool rx_read_objects(rx_checker *ck, rx_value *value) {
    if (!holds_syntax(value)) return true;
    if (value->kind == RX_V_SYNTAX) {
        *value = read_syntax(ck, value->syntax, value->span);
        return value->kind != RX_V_POISON;
    }
    /* The items may be those of an alias. */
    rx_value *items = RX_COPY(&ck->cx->arena, value->items, value->count);
    value->items = items;
    for (uint32_t i = 0; i < value->count; i++) {
        if (rx_read_objects(ck, &items[i])) continue;
        *value = rx_poison(value->span);
        return false;
    }
    return true;
}
