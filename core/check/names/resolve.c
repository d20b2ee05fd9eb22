#include "check/names/resolve.h"

#include <math.h>

#include "check/names/exposure.h"
#include "check/names/path.h"
#include "check/names/scope.h"
#include "check/values/evaluate.h"
#include "syntax/parser.h"

typedef struct {
    rx_checker *ck;
    rx_map locals; /* names that the tree binds itself */
} resolver;

static rx_node *make(const resolver *r, rx_node_kind kind, rx_span span, const rx_name *name,
                     rx_node *first) {
    rx_node *node = RX_NEW(&r->ck->cx->arena, rx_node);
    *node = (rx_node){.kind = kind, .span = span, .first = first, .name = name};
    for (; first; first = first->next) {
        if (first->height >= node->height) node->height = first->height + 1;
    }
    return node;
}

static rx_node *dotted_tree(const resolver *r, const char *text, rx_span span) {
    for (rx_node *node = NULL;; text++) {
        size_t length = strcspn(text, ".");
        node = make(r, node ? RX_N_ATTRIBUTE : RX_N_NAME, span,
                    rx_intern_bytes(r->ck->cx, text, length), node);
        if (!*(text += length)) return node;
    }
}

static rx_node *call_tree(const resolver *r, const char *callee, rx_span span, rx_node *arguments) {
    rx_node *head = dotted_tree(r, callee, span);
    head->next = arguments;
    return make(r, RX_N_CALL, span, NULL, head);
}

static rx_node *number_tree(const resolver *r, const rx_value *value, rx_span span) {
    bool is_float = value->kind == RX_V_FLOAT,
         is_negative = is_float ? signbit(value->real) : value->integer < 0;
    if (is_float ? !isfinite(value->real) : value->integer == INT64_MIN) return NULL;
    rx_node *node = make(r, is_float ? RX_N_FLOAT : RX_N_INT, span, NULL, NULL);
    if (is_float) node->real = fabs(value->real);
    if (!is_float) node->integer = is_negative ? -value->integer : value->integer;
    if (!is_negative) return node;
    node = make(r, RX_N_UNARY, span, NULL, node);
    node->op = RX_OP_NEGATE;
    return node;
}

static rx_node *value_tree(const resolver *r, const rx_value *value, rx_span span);

static rx_node *container_tree(const resolver *r, const rx_value *value, rx_span span) {
    bool is_dict = value->kind == RX_V_DICT;
    rx_node *first = NULL, **link = &first;
    for (uint32_t i = 0; i < value->count; i += is_dict ? 2 : 1) {
        rx_node *item = value_tree(r, &value->items[i], span);
        if (!item || (is_dict && !(item->next = value_tree(r, &value->items[i + 1], span))))
            return NULL;
        *link = is_dict ? make(r, RX_N_PAIR, span, NULL, item) : item;
        link = &(*link)->next;
    }
    return make(r,
                is_dict                     ? RX_N_DICT
                : value->kind == RX_V_TUPLE ? RX_N_TUPLE
                                            : RX_N_LIST,
                span, NULL, first);
}

static rx_node *dim_tree(const resolver *r, const rx_dim *dim, rx_span span) {
    if (dim->kind != RX_DIM_INT && dim->kind != RX_DIM_FLOAT) return NULL;
    rx_arena *arena = &r->ck->cx->arena;
    rx_value number = rx_dim_is_int(dim) ? (rx_value){RX_V_INT, .integer = dim->integer}
                                         : (rx_value){RX_V_FLOAT, .real = dim->real};
    rx_node *literal = number_tree(r, &number, span);
    return literal ? call_tree(r, rx_format(arena, "T.%s", rx_dtype_text(arena, dim->dtype)), span,
                               literal)
                   : NULL;
}

static rx_node *copy_tree(const resolver *r, const rx_node *node, rx_span span) {
    rx_node *copy = RX_COPY(&r->ck->cx->arena, node, 1), **link = &copy->first;
    copy->span = span;
    copy->next = NULL;
    for (const rx_node *child = rx_first(node); child; child = child->next, link = &(*link)->next)
        *link = copy_tree(r, child, span);
    return copy;
}

/* NULL if the value has no literal form. */
static rx_node *value_tree(const resolver *r, const rx_value *value, rx_span span) {
    switch (value->kind) {
    case RX_V_NONE: return make(r, RX_N_NONE, span, NULL, NULL);
    case RX_V_BOOL: return make(r, value->integer ? RX_N_TRUE : RX_N_FALSE, span, NULL, NULL);
    case RX_V_INT:
    case RX_V_FLOAT: return number_tree(r, value, span);
    case RX_V_STRING: return make(r, RX_N_STRING, span, value->string, NULL);
    case RX_V_TUPLE:
    case RX_V_LIST:
    case RX_V_DICT: return container_tree(r, value, span);
    case RX_V_DIM: return dim_tree(r, value->dim, span);
    case RX_V_SYNTAX: return copy_tree(r, value->syntax, span);
    case RX_V_PATH:
        return value->path->kind == RX_PATH_FOREIGN ? NULL
                                                    : dotted_tree(r, value->path->text, span);
    default: return NULL;
    }
}

static void note_targets(resolver *r, const rx_node *target) {
    if (target->kind == RX_N_NAME)
        rx_map_put(&r->ck->cx->scratch, &r->locals, target->name, target);
    for (const rx_node *part = rx_first_target(target); part; part = part->next)
        note_targets(r, part);
}

static void find_locals(resolver *r, const rx_node *node) {
    if (node->kind == RX_N_PARAM && node->name)
        rx_map_put(&r->ck->cx->scratch, &r->locals, node->name, node);
    if (node->kind == RX_N_CLAUSE) note_targets(r, node->first);
    for (const rx_node *child = rx_first(node); child; child = child->next) find_locals(r, child);
}

static void resolve_name(resolver *r, rx_node *node, uint32_t depth) {
    rx_checker *ck = r->ck;
    rx_meaning meaning = *rx_look_up(ck, node->name);
    if (meaning.kind == RX_MEANS_NOTHING || rx_map_get(&r->locals, node->name)) return;
    bool is_annotation = meaning.kind == RX_MEANS_DEFERRED;
    if (meaning.kind != RX_MEANS_VALUE && !is_annotation) return;
    if (!is_annotation && meaning.value->kind == RX_V_PATH &&
        rx_name_is(node->name, meaning.value->path->text))
        return;
    if (meaning.cost > 1 && !rx_spend(ck, node->span, meaning.cost)) return;
    if (!is_annotation && rx_exposure_of(ck, meaning.value)) return;
    rx_node *tree = is_annotation ? copy_tree(r, meaning.node, node->span)
                                  : value_tree(r, meaning.value, node->span);
    if (!tree || depth + tree->height > RX_MAX_HEIGHT) return;
    tree->next = node->next;
    *node = *tree;
}

static void resolve(resolver *r, rx_node *node, uint32_t depth) {
    if (node->kind == RX_N_NAME) {
        resolve_name(r, node, depth);
    } else if (node->kind != RX_N_STRING) {
        for (rx_node *child = rx_first(node); child; child = child->next) {
            resolve(r, child, depth + 1);
            if (child->height >= node->height) node->height = child->height + 1;
        }
    }
}

uint32_t rx_tree_size(const rx_node *tree) {
    uint32_t size = 1;
    for (const rx_node *child = rx_first(tree); child; child = child->next)
        size += rx_tree_size(child);
    return size;
}

static void expand_repeats(rx_checker *ck, rx_node *node) {
    if (node->kind == RX_N_REPEATED) {
        rx_node *next = node->next;
        *node = *rx_repeated_tree(ck->cx, ck->program->text, node);
        node->next = next;
    }
    for (rx_node *child = rx_first(node); child; child = child->next) expand_repeats(ck, child);
}

const rx_node *rx_resolve_names(rx_checker *ck, const rx_node *tree) {
    if (ck->frame) expand_repeats(ck, (rx_node *)tree);
    if (!ck->scopes->has_aliases) return tree;
    rx_arena_mark mark = rx_arena_save(&ck->cx->scratch);
    resolver r = {.ck = ck};
    find_locals(&r, tree);
    resolve(&r, (rx_node *)tree, 0);
    rx_arena_restore(&ck->cx->scratch, mark);
    return tree;
}
