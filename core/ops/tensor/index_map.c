/* The shape that `R.layout_transform` gives: the extent of each index of its map. */
#include "ops/tensor/rules.h"

enum { X, INDEX_MAP, PAD_VALUE, AXIS_SEPARATORS, INPUT_AXIS_SEPARATORS };

typedef struct {
    rx_infer *in;
    const rx_node *params;
    rx_dims dims;
} index_map;

/* What an index takes as the inputs run over their extents. A NULL `first` means "cannot tell". */
typedef struct {
    const rx_dim *first;  /* its value when all inputs are 0 */
    const rx_dim *extent; /* how many values it spans from there; NULL for a constant */
} index_range;

static const index_range unknown_range;

typedef struct {
    const rx_name *name;
    rx_symbol *found;
} symbol_search;

static void match_symbol(void *state, rx_symbol *symbol) {
    symbol_search *search = state;
    if (symbol->name == search->name) search->found = symbol;
}

static index_range range_of_name(const index_map *map, const rx_name *name) {
    rx_dims dim = map->dims;
    for (const rx_node *param = map->params; param; param = param->next, dim++)
        if (param->name == name) return (index_range){rx_lit(map->in, 0), *dim};
    symbol_search search = {.name = name};
    for (rx_dims each = map->dims; each < dim; each++)
        rx_dim_visit_symbols(*each, match_symbol, &search);
    return search.found ? (index_range){rx_dim_symbol(map->in->cx, search.found), NULL}
                        : unknown_range;
}

/* `i * c` has the extent of `i` times `c` alone, but in a sum only its last value counts. */
static index_range range_of(const index_map *map, const rx_node *node, bool in_sum);

static index_range range_of_binary(const index_map *map, const rx_node *node, bool in_sum) {
    rx_infer *in = map->in;
    bool is_sum = node->op == RX_OP_ADD || node->op == RX_OP_SUB;
    index_range a = range_of(map, node->first, is_sum || in_sum),
                b = range_of(map, node->first->next, is_sum || in_sum);
    if (!a.first || !b.first) return unknown_range;
    const rx_dim *one = rx_lit(in, 1);
    if (node->op == RX_OP_MUL && !a.extent) {
        index_range constant = a;
        a = b;
        b = constant;
    }
    if (is_sum) {
        const rx_dim *first =
            node->op == RX_OP_ADD ? rx_add(in, a.first, b.first) : rx_sub(in, a.first, b.first);
        if (node->op == RX_OP_SUB && b.extent) return (index_range){first, b.extent};
        if (!a.extent || !b.extent) return (index_range){first, a.extent ? a.extent : b.extent};
        return (index_range){first, rx_add(in, rx_sub(in, a.extent, one), b.extent)};
    }
    if (b.extent) return unknown_range;
    if (rx_dim_is(b.first, 0) && (node->op == RX_OP_FLOORDIV || node->op == RX_OP_MOD)) {
        rx_reject(in, INDEX_MAP, RX_E_ARGUMENT_VALUE, "an index of the map divides by 0");
        return unknown_range;
    }
    switch (node->op) {
    case RX_OP_MUL:
        if (a.extent && in_sum)
            a.extent = rx_add(in, rx_mul(in, rx_sub(in, a.extent, one), b.first), one);
        else if (a.extent)
            a.extent = rx_mul(in, a.extent, b.first);
        return (index_range){rx_mul(in, a.first, b.first), a.extent};
    case RX_OP_FLOORDIV:
        if (a.extent) a.extent = rx_ceildiv(in, rx_add(in, a.first, a.extent), b.first);
        return (index_range){rx_floordiv(in, a.first, b.first), a.extent};
    case RX_OP_MOD:
        if (a.extent) return (index_range){rx_lit(in, 0), b.first};
        return (index_range){rx_dim_binary(in->cx, RX_DIM_FLOORMOD, a.first, b.first), NULL};
    default: return unknown_range;
    }
}

static bool calls(const rx_node *node, const char *name) {
    return node->kind == RX_N_CALL && node->first->kind == RX_N_ATTRIBUTE && node->first->next &&
           rx_name_is(node->first->name, name);
}

static index_range range_of(const index_map *map, const rx_node *node, bool in_sum) {
    if (calls(node, "int64") || calls(node, "int32"))
        return range_of(map, node->first->next, in_sum);
    switch (node->kind) {
    case RX_N_INT: return (index_range){rx_lit(map->in, node->integer), NULL};
    case RX_N_NAME: return range_of_name(map, node->name);
    case RX_N_BINARY: return range_of_binary(map, node, in_sum);
    default: return unknown_range;
    }
}

static rx_dims map_shape(const index_map *map, const rx_node *index, int32_t rank) {
    rx_infer *in = map->in;
    const rx_dim **dims = rx_new_dims(in, rank);
    for (int32_t i = 0; i < rank; i++, index = index->next) {
        index_range range = range_of(map, index, false);
        if (!range.first) return NULL;
        if (rx_dims_differ(in->cx, range.first, rx_lit(in, 0))) {
            rx_reject(in, INDEX_MAP, RX_E_ARGUMENT_VALUE,
                      "index %d of the map starts at %s, but each must start at 0", (int)i,
                      rx_dim_text(in->cx, range.first));
            return NULL;
        }
        dims[i] = range.extent ? rx_simplify(in->cx, range.extent) : rx_lit(in, 1);
    }
    return dims;
}

static rx_node *new_node(rx_infer *in, rx_node_kind kind, const char *name, rx_node *first) {
    rx_node *node = RX_NEW(&in->cx->arena, rx_node);
    *node = (rx_node){.kind = kind, .span = in->args[INDEX_MAP].span, .first = first};
    node->name = name ? rx_intern(in->cx, name) : NULL;
    return node;
}

static rx_node *copy_node(rx_infer *in, const rx_node *node, rx_node *next) {
    rx_node *copy = RX_COPY(&in->cx->arena, node, 1);
    copy->next = next;
    return copy;
}

/* Gives the lambda, and stores the map as TVM prints it: in `T.index_map`, with a tuple as its
 * body. */
static const rx_node *normalize_map(rx_infer *in) {
    rx_value *value = &in->args[INDEX_MAP];
    if (value->kind != RX_V_SYNTAX) return NULL;
    bool is_wrapped = calls(value->syntax, "index_map");
    const rx_node *lambda = is_wrapped ? value->syntax->first->next : value->syntax;
    if (lambda->kind != RX_N_LAMBDA) return NULL;
    const rx_node *body = lambda->first->next;
    if (is_wrapped && body->kind == RX_N_TUPLE) return lambda;

    bool is_sequence = body->kind == RX_N_TUPLE || body->kind == RX_N_LIST;
    rx_node *indices =
        new_node(in, RX_N_TUPLE, NULL, is_sequence ? body->first : copy_node(in, body, NULL));
    rx_node *callee = new_node(in, RX_N_ATTRIBUTE, "index_map", new_node(in, RX_N_NAME, "T", NULL));
    indices->flags = RX_F_PARENTHESIZED;
    callee->next = copy_node(in, lambda, is_wrapped ? lambda->next : NULL);
    callee->next->first = copy_node(in, lambda->first, indices);
    value->syntax = new_node(in, RX_N_CALL, NULL, callee);
    return callee->next;
}

/* A Python number takes the dtype of `x` if it can. */
static void normalize_pad_value(rx_infer *in) {
    rx_context *cx = in->cx;
    rx_value *pad = &in->args[PAD_VALUE];
    rx_dtype dtype = rx_arg(in, X)->dtype;
    const rx_dim *value = pad->kind == RX_V_DIM ? pad->dim : NULL;
    if (pad->kind == RX_V_EXPR && pad->expr->kind == RX_X_PRIM) value = pad->expr->sinfo->value;
    if (pad->kind == RX_V_FLOAT)
        value = rx_dim_float(cx, pad->real, rx_dtype_is_float(dtype) ? dtype : RX_FLOAT32);
    if (pad->kind == RX_V_INT)
        value =
            rx_dtype_is_float(dtype)
                ? rx_dim_float(cx, (double)pad->integer, dtype)
                : rx_dim_typed_int(cx, pad->integer, rx_dtype_is_integer(dtype) ? dtype : RX_INT64);
    if (!value) {
        rx_reject_kind(in, PAD_VALUE);
        return;
    }
    *pad = rx_expr_value(rx_expr_prim(cx, pad->span, value));
    if (rx_require_known(in, X, dtype != RX_VOID, "dtype")) rx_require_same_dtype(in, X, PAD_VALUE);
}

const rx_sinfo *rx_infer_layout_transform(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X);
    const rx_node *lambda = normalize_map(in);
    if (!lambda) return rx_reject_kind(in, INDEX_MAP);
    if (rx_given(in, PAD_VALUE)) normalize_pad_value(in);
    in->args[AXIS_SEPARATORS].kind = in->args[INPUT_AXIS_SEPARATORS].kind = RX_V_LIST;

    index_map map = {in, lambda->first->first, rx_known_dims(x)};
    const rx_node *indices = lambda->first->next->first;
    int32_t inputs = (int32_t)rx_sibling_count(map.params),
            rank = (int32_t)rx_sibling_count(indices);
    if (x->rank != RX_UNKNOWN_RANK && x->rank != inputs)
        return rx_reject(in, INDEX_MAP, RX_E_OPERAND_RANK, "the map takes %s, but %s has %s",
                         rx_counted(in, inputs, "index", "indices"), rx_label(in, X),
                         rx_counted(in, x->rank, "axis", "axes"));
    return rx_result(in, x->dtype, rank, map.dims ? map_shape(&map, indices, rank) : NULL);
}
