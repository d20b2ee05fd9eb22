/* `R.layout_transform`. Its shape has the extent of each index of its map. */
#include "ops/te/routine.h"
#include "ops/tensor/rules.h"

enum { X };

typedef struct {
    rx_infer *in;
    const rx_index_map *map;
    rx_dims dims;
} mapping;

/* What an index takes as the inputs run over their extents. A NULL `first` means "cannot tell". */
typedef struct {
    const rx_dim *first;  /* its value when all inputs are 0 */
    const rx_dim *extent; /* how many values it spans from there; NULL for a constant */
} index_range;

static const index_range unknown_range;

static index_range range_of_symbol(const mapping *m, const rx_dim *symbol) {
    for (uint32_t i = 0; i < m->map->input_count; i++)
        if (m->map->inputs[i] == symbol->symbol) return (index_range){rx_lit(m->in, 0), m->dims[i]};
    return (index_range){symbol, NULL};
}

/* `i * c` has the extent of `i` times `c` alone, but in a sum only its last value counts. */
static index_range range_of(const mapping *m, const rx_dim *index, bool in_sum);

static index_range range_of_binary(const mapping *m, const rx_dim *index, bool in_sum) {
    rx_infer *in = m->in;
    bool is_sum = index->kind == RX_DIM_ADD || index->kind == RX_DIM_SUB;
    index_range a = range_of(m, index->operands[0], is_sum || in_sum),
                b = range_of(m, index->operands[1], is_sum || in_sum);
    if (!a.first || !b.first) return unknown_range;
    const rx_dim *one = rx_lit(in, 1);
    if (index->kind == RX_DIM_MUL && !a.extent) {
        index_range constant = a;
        a = b;
        b = constant;
    }
    if (is_sum) {
        const rx_dim *first =
            index->kind == RX_DIM_ADD ? rx_add(in, a.first, b.first) : rx_sub(in, a.first, b.first);
        if (index->kind == RX_DIM_SUB && b.extent) return (index_range){first, b.extent};
        if (!a.extent || !b.extent) return (index_range){first, a.extent ? a.extent : b.extent};
        return (index_range){first, rx_add(in, rx_sub(in, a.extent, one), b.extent)};
    }
    /* A negative factor or divisor turns the range round. */
    if (b.extent || (a.extent && rx_dim_is_int(b.first) && b.first->integer < 0))
        return unknown_range;
    switch (index->kind) {
    case RX_DIM_MUL:
        if (a.extent && in_sum)
            a.extent = rx_add(in, rx_mul(in, rx_sub(in, a.extent, one), b.first), one);
        else if (a.extent)
            a.extent = rx_mul(in, a.extent, b.first);
        return (index_range){rx_mul(in, a.first, b.first), a.extent};
    case RX_DIM_FLOORDIV:
        if (a.extent) a.extent = rx_ceildiv(in, rx_add(in, a.first, a.extent), b.first);
        return (index_range){rx_floordiv(in, a.first, b.first), a.extent};
    case RX_DIM_FLOORMOD:
        if (a.extent) return (index_range){rx_lit(in, 0), b.first};
        return (index_range){rx_dim_binary(in->cx, RX_DIM_FLOORMOD, a.first, b.first), NULL};
    default: return unknown_range;
    }
}

static index_range range_of(const mapping *m, const rx_dim *index, bool in_sum) {
    switch (index->kind) {
    case RX_DIM_INT: return (index_range){rx_lit(m->in, index->integer), NULL};
    case RX_DIM_SYMBOL: return range_of_symbol(m, index);
    case RX_DIM_CAST: return range_of(m, index->operands[0], in_sum);
    case RX_DIM_ADD:
    case RX_DIM_SUB:
    case RX_DIM_MUL:
    case RX_DIM_FLOORDIV:
    case RX_DIM_FLOORMOD: return range_of_binary(m, index, in_sum);
    default: return unknown_range;
    }
}

static rx_dims map_shape(const mapping *m, int32_t rank) {
    rx_infer *in = m->in;
    const rx_dim **dims = rx_new_dims(in, rank);
    for (int32_t i = 0; i < rank; i++) {
        index_range range = range_of(m, m->map->outputs[i], false);
        if (!range.first) return NULL;
        if (rx_dims_differ(in->cx, range.first, rx_lit(in, 0))) {
            rx_reject(in, rx_param_of(in, "index_map"), RX_E_ARGUMENT_VALUE,
                      "index %d of the map starts at %s, but each must start at 0", (int)i,
                      rx_dim_text(in->cx, range.first));
            return NULL;
        }
        dims[i] = range.extent ? rx_simplify(in->cx, range.extent) : rx_lit(in, 1);
    }
    return dims;
}

static void require_pad_dtype(rx_infer *in) {
    rx_dtype dtype = rx_attr_of(in, "pad_value")->expr->sinfo->dtype;
    if (dtype == rx_arg(in, X)->dtype) return;
    rx_reject(in, rx_param_of(in, "pad_value"), RX_E_DTYPE_MISMATCH,
              "%s is %s but `pad_value` is %s, and %s needs one dtype for both", rx_label(in, X),
              rx_arg_dtype_text(in, X), rx_dtype_text(&in->cx->scratch, dtype), rx_callee_text(in));
}

const rx_sinfo *rx_infer_layout_transform(rx_infer *in) {
    const rx_sinfo *x = rx_arg(in, X);
    mapping m = {in, rx_attr_of(in, "index_map")->index_map, rx_known_dims(x)};
    int32_t inputs = (int32_t)m.map->input_count, rank = (int32_t)m.map->output_count;
    if (rx_is_set(in, "pad_value") && rx_require_known(in, X, x->dtype != RX_VOID, "dtype"))
        require_pad_dtype(in);
    if (x->rank != RX_UNKNOWN_RANK && x->rank != inputs)
        return rx_reject(in, rx_param_of(in, "index_map"), RX_E_OPERAND_RANK,
                         "the map takes %s, but %s has %s",
                         rx_counted(in, inputs, "index", "indices"), rx_label(in, X),
                         rx_counted(in, x->rank, "axis", "axes"));
    return rx_result(in, x->dtype, rank, m.dims ? map_shape(&m, rank) : NULL);
}

typedef struct {
    rx_te *te;
    const rx_index_map *map;
    const rx_scalar *at;
} position;

static const rx_dim *value_at(void *state, const rx_dim *symbol) {
    const position *p = state;
    for (uint32_t i = 0; i < p->map->input_count; i++)
        if (p->map->inputs[i] == symbol->symbol) return p->at[i]->dim;
    return rx_scalar_of(p->te, symbol)->dim;
}

/* Each element is put where the map says, so the map need not be inverted. */
rx_te_tensor rx_define_layout_transform(rx_te *te) {
    rx_infer *in = te->in;
    rx_te_tensor x = rx_input(te, X),
                 y = rx_new_tensor(te, "transformed", x->dtype, rx_result_shape(te));
    const rx_attr *pad = rx_attr_of(in, "pad_value");
    rx_begin_routine(te, "te_layout_transform");
    rx_assign(te, rx_element(te, y, rx_begin_grid(te, "j", y->shape)),
              pad->kind == RX_A_NONE ? rx_index(te, 0) : rx_scalar_of(te, pad->expr->sinfo->value));
    rx_end(te);

    position from = {te, rx_attr_of(in, "index_map")->index_map, rx_begin_grid(te, "i", x->shape)};
    rx_scalar *to = rx_new_indices(te, y->shape.rank);
    for (int32_t i = 0; i < y->shape.rank; i++)
        to[i] = rx_k_from_dim(&te->kb,
                              rx_dim_substitute(in->cx, from.map->outputs[i], value_at, &from));
    rx_assign(te, rx_element(te, y, to), rx_element(te, x, from.at));
    rx_end(te);
    rx_end(te);
    return y;
}
