/* Attributes and subscripts: `R.nn`, `cls.f`, `x.ndim`, `t[0]`, `x.shape[1]`. */
#include "check/members/module.h"
#include "check/names/path.h"
#include "check/names/scope.h"
#include "check/values/builtin.h"
#include "check/values/evaluate.h"
#include "check/values/metadata.h"
#include "ir/origin.h"
#include "sinfo/describe.h"

typedef struct {
    const char *attribute, *op;
} property;

static const property tensor_properties[] = {
    {"ndim", "inspect.tensor_ndim"},
    {"byte_offset", "inspect.tensor_byte_offset"},
    {"elem_offset", "inspect.tensor_elem_offset"},
};
static const property dtype_properties[] = {
    {"type_code", "inspect.tensor_dtype_code"},
    {"bits", "inspect.tensor_dtype_bits"},
    {"lanes", "inspect.tensor_dtype_lanes"},
};
static const property indexed_properties[] = {
    {"shape", "inspect.tensor_shape_i"},
    {"strides", "inspect.tensor_stride_i"},
};
/* What NumPy and PyTorch users write. */
static const property habits[] = {
    {"T", "R.permute_dims"}, {"shape", "R.shape_of"}, {"size", "R.size"}};

static const char *find_property(const property *table, size_t count, const rx_node *node) {
    for (size_t i = 0; node->kind == RX_N_ATTRIBUTE && i < count; i++) {
        if (rx_name_is(node->name, table[i].attribute)) return table[i].op;
    }
    return NULL;
}

static rx_value reject_attribute(rx_checker *ck, const rx_node *node, const rx_value *owner) {
    rx_context *cx = ck->cx;
    if (rx_value_is_poison(owner)) return rx_poison(node->span);
    rx_diag *diag =
        rx_report(cx, RX_E_NOT_RELAX, node->span, "`%s` is %s, which has no `.%.60s` in Relax",
                  rx_quote(ck, owner->span), rx_value_kind_text(owner), node->name->text);
    if (owner->kind != RX_V_EXPR) return rx_poison(node->span);
    const char *habit = find_property(habits, RX_COUNT(habits), node);
    const rx_op *op = rx_op_find(node->name->text);
    if (habit) {
        rx_diag_help(cx, diag, "write `%s(%s)`", habit, rx_quote(ck, owner->span));
        rx_diag_fix(cx, diag, rx_span_at(node->span.start), rx_format(&cx->arena, "%s(", habit),
                    "Use `%s`", habit);
        rx_diag_edit(cx, diag, (rx_span){rx_name_span(node).start - 1, node->span.end}, ")");
    } else if (op) {
        rx_diag_help(cx, diag, "operators are functions: write `R.%s(%s, ...)`", rx_op_name(op),
                     rx_quote(ck, owner->span));
    }
    return rx_poison(node->span);
}

/* `x.struct_info.shape` and the like. */
static rx_value part_of_sinfo(rx_checker *ck, const rx_node *node, const rx_value *owner) {
    const rx_sinfo *sinfo = owner->sinfo;
    if (rx_sinfo_is_poison(sinfo)) return rx_poison(node->span);
    if (rx_name_is(node->name, "dtype"))
        return (rx_value){RX_V_STRING, node->span,
                          .string = rx_intern(ck->cx, rx_dtype_text(&ck->cx->arena, sinfo->dtype))};
    if (rx_name_is(node->name, "ndim"))
        return (rx_value){RX_V_INT, node->span, .integer = sinfo->rank};
    if (rx_name_is(node->name, "shape") && sinfo->dims)
        return rx_expr_value(rx_expr_shape(ck->cx, node->span, sinfo->dims, (uint32_t)sinfo->rank));
    return reject_attribute(ck, node, owner);
}

rx_value rx_evaluate_attribute(rx_checker *ck, const rx_node *node) {
    rx_path *path = rx_path_of(ck, node);
    if (path && path->kind == RX_PATH_FOREIGN && rx_path_value(path, node->span).kind != RX_V_PATH)
        return rx_path_value(path, node->span);
    if (path && (path->kind == RX_PATH_MISSING ||
                 (path->kind == RX_PATH_FOREIGN && ck->eval->place != RX_IN_DEFINITION))) {
        rx_reject_path(ck, path, node->span);
        return rx_poison(node->span);
    }
    if (path) return (rx_value){RX_V_PATH, node->span, .path = path};
    if (rx_names_module(ck, node->first))
        return rx_use_global(ck, node->name, rx_name_span(node), node->span);

    const char *op = find_property(dtype_properties, RX_COUNT(dtype_properties), node);
    bool through_dtype =
        op && node->first->kind == RX_N_ATTRIBUTE && rx_name_is(node->first->name, "dtype");
    if (!through_dtype) op = find_property(tensor_properties, RX_COUNT(tensor_properties), node);
    bool is_namespace = node->first->kind == RX_N_NAME && rx_name_is(node->first->name, "nn");
    rx_value owner = is_namespace
                         ? rx_evaluate_callee_name(ck, node->first)
                         : rx_evaluate(ck, through_dtype ? node->first->first : node->first);
    if (owner.kind == RX_V_PATH)
        return (rx_value){RX_V_PATH, node->span,
                          .path = rx_path_member(ck, owner.path, node->name)};
    if (owner.kind == RX_V_SINFO) return part_of_sinfo(ck, node, &owner);
    if (owner.kind != RX_V_EXPR || rx_value_is_poison(&owner))
        return reject_attribute(ck, node, &owner);
    if (op) return rx_call_sugar(ck, op, node->span, &owner, NULL);
    if (rx_name_is(node->name, "struct_info") || rx_name_is(node->name, "ty"))
        return (rx_value){RX_V_SINFO, node->span, .sinfo = owner.expr->sinfo};
    if (rx_name_is(node->name, "shape") && ck->members->is_old)
        return rx_call_sugar(ck, "shape_of", node->span, &owner, NULL);
    return reject_attribute(ck, node, &owner);
}

static bool read_index(rx_checker *ck, const rx_value *index, int64_t *number) {
    bool is_literal = index->kind == RX_V_DIM && rx_dim_is_int(index->dim);
    if (index->kind == RX_V_INT || is_literal) {
        *number = is_literal ? index->dim->integer : index->integer;
        return true;
    }
    if (!rx_value_is_poison(index))
        rx_report(ck->cx, RX_E_TUPLE_INDEX, index->span,
                  "an index must be a literal integer, but this is %s", rx_value_kind_text(index));
    return false;
}

static rx_diag *reject_index(rx_checker *ck, rx_span span, const char *label, uint32_t count,
                             int64_t index) {
    rx_diag *diag =
        rx_report(ck->cx, RX_E_TUPLE_INDEX, span, "%s has %u field%s, so it has no field %lld",
                  label, count, count == 1 ? "" : "s", (long long)index);
    if (count) rx_diag_help(ck->cx, diag, "its fields are numbered from 0 to %u", count - 1);
    return diag;
}

rx_value rx_index_tuple(rx_checker *ck, rx_span span, rx_expr *tuple, const rx_value *index) {
    rx_context *cx = ck->cx;
    const rx_sinfo *sinfo = tuple->sinfo;
    int64_t number;
    if (sinfo->kind != RX_S_TUPLE && !rx_sinfo_is_poison(sinfo)) {
        rx_diag *diag =
            rx_report(cx, RX_E_TUPLE_INDEX, span, "only a tuple can be indexed, but %s is %s",
                      rx_expr_label(cx, tuple, "this"), rx_sinfo_text(cx, sinfo));
        rx_diag_help(cx, diag, "%s",
                     sinfo->kind == RX_S_TENSOR
                         ? "to index a tensor, use `R.take` or `R.strided_slice`"
                         : "`R.match_cast` gives a value a more precise StructInfo");
    } else if (read_index(ck, index, &number) && !rx_sinfo_is_poison(sinfo)) {
        if (number >= 0 && number < sinfo->count)
            return rx_expr_value(rx_expr_field(cx, span, tuple, (uint32_t)number));
        rx_diag *diag =
            reject_index(ck, span, rx_expr_label(cx, tuple, "the tuple"), sinfo->count, number);
        if (number < 0 && number >= -(int64_t)sinfo->count) {
            const char *text = rx_format(&cx->arena, "%lld", (long long)number + sinfo->count);
            rx_diag_fix(cx, diag, index->span, text, "Use %s", text);
        }
    }
    return rx_poison(span);
}

static bool read_bound(rx_checker *ck, const rx_node *node, uint32_t count, int64_t *bound) {
    if (node->kind == RX_N_ABSENT) return true;
    rx_value value = rx_evaluate(ck, node);
    if (!read_index(ck, &value, bound)) return false;
    if (*bound < 0) *bound += count;
    *bound = *bound < 0 ? 0 : *bound > count ? count : *bound;
    return true;
}

static rx_value index_sequence(rx_checker *ck, const rx_node *node, const rx_value *sequence) {
    const rx_node *index = node->first->next;
    int64_t from = 0, to = sequence->count;
    if (index->kind == RX_N_SLICE && !rx_optional_child(index, 2)) {
        if (!read_bound(ck, index->first, sequence->count, &from) ||
            !read_bound(ck, index->first->next, sequence->count, &to))
            return rx_poison(node->span);
        return (rx_value){sequence->kind, node->span, to > from ? (uint32_t)(to - from) : 0,
                          .items = sequence->items + (to > from ? from : 0)};
    }
    rx_value value = rx_evaluate(ck, index);
    if (!read_index(ck, &value, &from)) return rx_poison(node->span);
    if (from < -to || from >= to) {
        reject_index(ck, node->span, "the sequence", sequence->count, from);
        return rx_poison(node->span);
    }
    value = sequence->items[from < 0 ? from + to : from];
    value.span = node->span;
    return value;
}

static rx_value index_dict(rx_checker *ck, const rx_node *node, const rx_value *dict) {
    rx_value key = rx_evaluate(ck, node->first->next);
    for (uint32_t i = 0; i < dict->count; i += 2) {
        const rx_value *known = &dict->items[i];
        if (known->kind != key.kind ||
            (key.kind == RX_V_STRING ? known->string != key.string : known->integer != key.integer))
            continue;
        rx_value value = known[1];
        value.span = node->span;
        return value;
    }
    if (!rx_value_is_poison(&key))
        rx_report(ck->cx, RX_E_WRONG_VALUE, key.span, "the dictionary has no key `%s`",
                  rx_quote(ck, key.span));
    return rx_poison(node->span);
}

/* `R.Tensor[(n, 4), "float32"]` and `T.Buffer[8, "float32"]`, from 2022. */
static rx_value subscripted_annotation(rx_checker *ck, const rx_node *node,
                                       const rx_builtin *builtin) {
    const rx_node *index = node->first->next;
    bool is_list = index->kind == RX_N_TUPLE && !(index->flags & RX_F_PARENTHESIZED) &&
                   ck->program->text[index->span.start - 1] != '(';
    if (is_list && index->first && index->first->span.start != index->span.start &&
        index->first->kind != RX_N_TUPLE)
        is_list = false;

    return rx_call_builtin(ck, builtin, node, is_list ? index->first : index);
}

rx_value rx_evaluate_subscript(rx_checker *ck, const rx_node *node) {
    const rx_node *base = node->first, *index_node = base->next;
    if (rx_is_metadata_reference(ck, node)) return rx_evaluate_metadata(ck, node);
    const char *op = find_property(indexed_properties, RX_COUNT(indexed_properties), base);
    if (op && base->first->kind == RX_N_ATTRIBUTE) op = NULL;
    rx_value owner = rx_evaluate(ck, op ? base->first : base), sequence;
    if (owner.kind == RX_V_PATH && owner.path->kind == RX_PATH_BUILTIN &&
        owner.path->builtin->kind == RX_B_STRUCT_INFO)
        return subscripted_annotation(ck, node, owner.path->builtin);
    if (owner.kind == RX_V_DICT && !op) return index_dict(ck, node, &owner);
    bool is_literal =
        owner.kind != RX_V_EXPR || owner.expr->kind == RX_X_TUPLE || owner.expr->kind == RX_X_SHAPE;
    if (!op && is_literal && rx_spread(ck, &owner, &sequence))
        return index_sequence(ck, node, &sequence);
    if (owner.kind != RX_V_EXPR) {
        rx_reject_value(ck->cx, &owner, op ? "a tensor" : "a tuple");
        return rx_poison(node->span);
    }
    bool is_tuple = owner.expr->sinfo->kind == RX_S_TUPLE;
    rx_value index = op || is_tuple ? rx_evaluate(ck, index_node) : rx_poison(index_node->span);
    return op ? rx_call_sugar(ck, op, node->span, &owner, &index)
              : rx_index_tuple(ck, node->span, owner.expr, &index);
}
