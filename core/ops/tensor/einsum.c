/* An Einstein sum such as "...ij,jk->...ik". */
#include "ops/te/te.h"
#include "ops/tensor/rules.h"
#include "support/bounds.h"

enum { OPERANDS };
enum { ELLIPSIS = '.', LABEL_LIMIT = 128 };

/* The labels of one tensor, with `...` as one ELLIPSIS. */
typedef struct {
    const char *labels;
    int32_t length;
    bool has_ellipsis;
} term;

typedef struct {
    rx_infer *in;
    bool has_shapes; /* TVM reads the subscripts only if it knows every shape */
    RX_VEC(term) inputs;
    term output;
    uint32_t uses[LABEL_LIMIT];
    const rx_dim *extents[LABEL_LIMIT];
    const rx_dim **batch; /* what `...` stands for, last axis first */
    int32_t batch_rank;
} equation;

static bool fault(equation *e, const char *problem) {
    rx_fault(e->in, rx_tvm_rule_if(e->has_shapes), rx_param_of(e->in, "subscripts"),
             RX_E_ARGUMENT_VALUE, "the subscripts \"%.60s\" %s",
             rx_attr_of(e->in, "subscripts")->string->text, problem);
    return false;
}

static bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

/* Without `->`, the result has `...` and then the labels that occur once, in order. */
static term implied_output(equation *e) {
    char *labels = rx_alloc(&e->in->cx->scratch, LABEL_LIMIT);
    term output = {.labels = labels};
    for (int c = 0; c < LABEL_LIMIT; c++)
        if (c == ELLIPSIS || e->uses[c] == 1) labels[output.length++] = (char)c;
    return output;
}

static bool read_equation(equation *e, const rx_name *text) {
    rx_arena *scratch = &e->in->cx->scratch;
    char *labels = rx_alloc(scratch, text->length);
    term current = {.labels = labels};
    bool after_arrow = false;
    for (const char *c = text->text; c < text->text + text->length; c++) {
        bool is_arrow = c[0] == '-' && c[1] == '>', is_ellipsis = strncmp(c, "...", 3) == 0;
        if ((is_arrow || *c == ',') && !after_arrow) {
            RX_PUSH(scratch, e->inputs, current);
            current = (term){.labels = labels};
            after_arrow = is_arrow;
            c += is_arrow;
        } else if (is_letter(*c) || (is_ellipsis && !current.has_ellipsis)) {
            *labels++ = *c;
            current.length++;
            current.has_ellipsis |= is_ellipsis;
            e->uses[(int)*c] += !after_arrow;
            c += is_ellipsis ? 2 : 0;
        } else if (*c != ' ') {
            return fault(
                e, "are not of the form \"ij,jk->ik\", with at most one `...` for each tensor");
        }
    }
    if (!after_arrow) RX_PUSH(scratch, e->inputs, current);
    e->output = after_arrow ? current : implied_output(e);
    return true;
}

/* As TVM merges them: for a label a symbolic extent wins over a literal, and in `...` it loses. */
static void merge(equation *e, uint32_t operand, char label, const rx_dim **slot,
                  const rx_dim *next) {
    rx_infer *in = e->in;
    const rx_dim *known = *slot;
    if (!known || rx_dim_is(known, 1)) {
        *slot = next;
    } else if (known == next || rx_dim_is(next, 1)) {
        return;
    } else if (rx_cannot_broadcast(in, known, next)) {
        bool tvm_sees = e->has_shapes && rx_dim_is_int(known) && rx_dim_is_int(next);
        rx_fault(in, rx_tvm_rule_if(tvm_sees), OPERANDS, RX_E_SHAPE_MISMATCH,
                 "`%s` stands for %s, but in %s it is %s",
                 label == ELLIPSIS ? "..." : (char[]){label, 0}, rx_dim_text(in->cx, known),
                 rx_field_label(in, OPERANDS, operand), rx_dim_text(in->cx, next));
        rx_blame_field(in, OPERANDS, operand, next);
    } else if (!rx_dim_is_int(known) && !rx_dim_is_int(next)) {
        *slot = rx_dims_equal(in->cx, known, next) ? known
                                                   : rx_dim_binary(in->cx, RX_DIM_MAX, known, next);
    } else if (rx_dim_is_int(next) == (label == ELLIPSIS)) {
        *slot = next;
    }
}

static bool read_operand(equation *e, uint32_t index, const rx_sinfo *tensor) {
    rx_infer *in = e->in;
    term input = e->inputs.items[index];
    int32_t named = input.length - input.has_ellipsis, spare = tensor->rank - named;
    if (spare < 0 || (spare > 0 && !input.has_ellipsis))
        return fault(e, rx_format(&in->cx->scratch, "name %s of %s, which has %d",
                                  rx_counted(in, named, "axis", "axes"),
                                  rx_field_label(in, OPERANDS, index), (int)tensor->rank));
    for (; e->batch_rank < spare; e->batch_rank++) e->batch[e->batch_rank] = NULL;
    rx_dims dim = tensor->dims;
    for (int32_t i = 0; dim && i < input.length; i++) {
        char label = input.labels[i];
        if (label != ELLIPSIS) merge(e, index, label, &e->extents[(int)label], *dim++);
        for (int32_t back = spare - 1; label == ELLIPSIS && back >= 0; back--)
            merge(e, index, label, &e->batch[back], *dim++);
    }
    return true;
}

static const rx_sinfo *build_result(equation *e, rx_dtype dtype, bool has_batch_rank) {
    rx_infer *in = e->in;
    const rx_dim **dims = rx_new_dims(in, e->output.length + e->batch_rank);
    int32_t rank = 0;
    for (int32_t i = 0; i < e->output.length; i++) {
        char label = e->output.labels[i];
        if (label == ELLIPSIS) {
            if (!has_batch_rank) return rx_result(in, dtype, RX_UNKNOWN_RANK, NULL);
            for (int32_t back = e->batch_rank - 1; back >= 0; back--) dims[rank++] = e->batch[back];
        } else if (e->uses[(int)label]) {
            dims[rank++] = e->extents[(int)label];
        } else {
            fault(e, rx_format(&in->cx->scratch, "give the result an axis `%c` that no input has",
                               label));
            return NULL;
        }
    }
    return rx_result(in, dtype, rank, e->has_shapes ? dims : NULL);
}

/* TVM stops at the first tensor whose shape it does not know, and until then wants one dtype even
 * where that is unknown. */
static rx_tensor_list operands_of(rx_infer *in) {
    const rx_sinfo *tuple = rx_arg(in, OPERANDS);
    uint32_t tvm_sees = 0;
    while (tvm_sees < tuple->count && tuple->fields[tvm_sees++]->dims) continue;
    rx_tensor_list list = rx_tensor_list_of(in, OPERANDS, tvm_sees);
    for (uint32_t i = 1; i < tvm_sees && !rx_expr_is_omitted(rx_operand(in, OPERANDS)); i++) {
        if (list.fields[i]->dtype == list.fields[0]->dtype) continue;
        rx_reject(in, OPERANDS, RX_E_DTYPE_MISMATCH,
                  "%s needs one dtype for all, but that of %s is unknown", rx_callee_text(in),
                  rx_field_label(in, OPERANDS, list.fields[i]->dtype == RX_VOID ? i : 0));
        break;
    }
    return list;
}

const rx_sinfo *rx_infer_einsum(rx_infer *in) {
    rx_tensor_list list = operands_of(in);
    equation e = {.in = in, .has_shapes = true};
    int32_t highest_rank = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        e.has_shapes &= list.fields[i]->dims != NULL;
        if (list.fields[i]->rank > highest_rank) highest_rank = list.fields[i]->rank;
    }
    if (in->failed || !read_equation(&e, rx_attr_of(in, "subscripts")->string)) return NULL;
    if (e.inputs.count != list.count) {
        fault(&e,
              rx_format(&in->cx->scratch, "are for %s, but the tuple has %u",
                        rx_counted(in, e.inputs.count, "tensor", "tensors"), (unsigned)list.count));
        return NULL;
    }
    e.batch = rx_new_dims(in, highest_rank);
    bool has_batch_rank = true;
    for (uint32_t i = 0; i < list.count; i++) {
        if (list.fields[i]->rank == RX_UNKNOWN_RANK)
            has_batch_rank &= !e.inputs.items[i].has_ellipsis;
        else if (!read_operand(&e, i, list.fields[i]))
            return NULL;
    }
    return build_result(&e, list.fields[0]->dtype, has_batch_rank);
}

/* The index that each label stands for, and those of `...` from its last axis. */
typedef struct {
    rx_scalar labels[LABEL_LIMIT];
    rx_scalar *batch;
} assignment;

static void assign_indices(const equation *e, rx_stage *sum, assignment *index) {
    const rx_scalar *next = sum->at;
    index->batch = RX_NEW_ARRAY(&e->in->cx->scratch, rx_scalar, (size_t)e->batch_rank);
    for (int32_t i = 0; i < e->output.length; i++) {
        char label = e->output.labels[i];
        if (label != ELLIPSIS) index->labels[(int)label] = *next++;
        for (int32_t back = e->batch_rank - 1; label == ELLIPSIS && back >= 0; back--)
            index->batch[back] = *next++;
    }
    for (int32_t back = e->batch_rank - 1; back >= 0; back--)
        if (!index->batch[back]) index->batch[back] = rx_reduce_axis(sum, "batch", e->batch[back]);
    for (int label = 0; label < LABEL_LIMIT; label++) {
        if (e->extents[label] && !index->labels[label])
            index->labels[label] = rx_reduce_axis(sum, (char[]){(char)label, 0}, e->extents[label]);
    }
}

static rx_scalar factor(rx_te *te, rx_te_tensor x, term input, const assignment *index) {
    rx_scalar *at = rx_new_indices(te, x->shape.rank), *next = at;
    for (int32_t i = 0; i < input.length; i++) {
        char label = input.labels[i];
        if (label != ELLIPSIS) *next++ = index->labels[(int)label];
        for (int32_t back = x->shape.rank - input.length; label == ELLIPSIS && back >= 0; back--)
            *next++ = index->batch[back];
    }
    for (int32_t axis = 0; axis < x->shape.rank; axis++)
        if (rx_dim_is(x->shape.dims[axis], 1)) at[axis] = rx_index(te, 0);
    return rx_element(te, x, at);
}

rx_te_tensor rx_define_einsum(rx_te *te) {
    uint32_t count;
    const rx_te_tensor *operands = rx_input_fields(te, OPERANDS, &count);
    if (count > RX_MAX_NESTING)
        return rx_decline(te, "it has %u operands, and the limit for a kernel is %d",
                          (unsigned)count, RX_MAX_NESTING);
    equation e = {
        .in = te->in, .has_shapes = true, .batch = rx_new_dims(te->in, RX_MAX_KERNEL_RANK)};
    read_equation(&e, rx_attr_of(te->in, "subscripts")->string);
    for (uint32_t i = 0; i < e.inputs.count; i++)
        read_operand(&e, i, rx_arg(te->in, OPERANDS)->fields[i]);

    rx_stage *sum = rx_begin_stage(te, "T_einsum", rx_result_shape(te));
    assignment index = {0};
    assign_indices(&e, sum, &index);
    rx_scalar product = rx_number(te, 1, te->result->dtype);
    for (uint32_t i = 0; i < e.inputs.count; i++)
        product = rx_times(te, product, factor(te, operands[i], e.inputs.items[i], &index));
    return rx_reduce(sum, RX_DIM_ADD, product);
}
