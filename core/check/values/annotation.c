/* StructInfo as it is written: `R.Tensor(...)`, `R.Tuple(...)` and the rest. */
#include <stdlib.h>

#include "check/members/module.h"
#include "check/members/signature.h"
#include "check/names/path.h"
#include "check/names/scope.h"
#include "check/rules/size.h"
#include "check/values/builtin.h"
#include "check/values/evaluate.h"
#include "sinfo/describe.h"
#include "support/bounds.h"
#include "syntax/parser.h"

static rx_value sinfo_value(const rx_builtin_call *call, const rx_sinfo *draft) {
    return (rx_value){RX_V_SINFO, call->span, .sinfo = rx_sinfo_intern(call->cx, draft)};
}

static rx_value invalid(const rx_builtin_call *call, rx_span span, const char *message) {
    rx_report(call->cx, RX_E_INVALID_STRUCT_INFO, span, "%s", message);
    return rx_poison(call->span);
}

const rx_sinfo *rx_to_sinfo(rx_checker *ck, const rx_value *value) {
    rx_context *cx = ck->cx;
    if (value->kind == RX_V_SINFO) return value->sinfo;
    if (value->kind == RX_V_NONE) return rx_sinfo_tuple(cx, NULL, 0);
    if (value->kind == RX_V_PATH && value->path->kind == RX_PATH_DTYPE) {
        return rx_sinfo_prim(cx, value->path->dtype, NULL);
    }
    if (value->kind == RX_V_PATH && value->path->kind == RX_PATH_BUILTIN &&
        value->path->builtin->kind == RX_B_STRUCT_INFO) {
        rx_value called =
            rx_call_builtin(ck, value->path->builtin, &(rx_node){.span = value->span}, NULL);
        return rx_to_sinfo(ck, &called);
    }
    rx_reject_value(cx, value, "a StructInfo such as `R.Tensor((2, 3), \"float32\")`");
    return rx_sinfo_poison(cx);
}

const rx_sinfo *rx_evaluate_sinfo(rx_checker *ck, const rx_node *node) {
    rx_value value = rx_evaluate(ck, node);
    const rx_sinfo *sinfo = rx_to_sinfo(ck, &value);
    return rx_check_size(ck, node->span, sinfo) ? sinfo : rx_sinfo_poison(ck->cx);
}

/* An item of a shape: quoted text is read as an expression. */
static rx_value unquote(rx_checker *ck, const rx_value *value) {
    if (value->kind != RX_V_STRING || ck->eval->place == RX_IN_STATEMENT ||
        ck->eval->place == RX_IN_PATTERN)
        return *value;
    if (ck->eval->place == RX_IN_DEFINITION) {
        ck->eval->needs_its_use = true;
        return rx_poison(value->span);
    }
    ck->eval->unquoted++;
    rx_span span = value->span;
    const char *text = ck->program->text;
    rx_node name = {RX_N_NAME, .span = rx_span_at(span.start), .name = value->string};
    const rx_node *tree = &name;
    if (rx_look_up(ck, value->string)->kind == RX_MEANS_SYMBOL) { /* no need to parse */
        if (rx_is_quoted_at(text, span, value->string))
            name.span = (rx_span){span.start + 1, span.end - 1};
    } else if (!(tree = rx_parse_quoted(ck->cx, text, span, value->string))) {
        rx_report(ck->cx, RX_E_INVALID_STRUCT_INFO, span, "the dimension %s is not an expression",
                  rx_quote(ck, span));
        return rx_poison(span);
    }
    rx_declare_quoted_names(ck, tree, true);
    bool was_in_sequence = ck->eval->in_sequence;
    ck->eval->in_sequence = tree->kind != RX_N_CALL;
    rx_value result = rx_evaluate(ck, tree);
    ck->eval->in_sequence = was_in_sequence;
    result.span = span;
    return result;
}

static bool read_dims(rx_checker *ck, const rx_value *shape, rx_sinfo *draft) {
    rx_context *cx = ck->cx;
    if (!rx_check_rank(cx, shape->span, shape->count)) return false;
    const rx_dim **dims = rx_alloc_array(&cx->scratch, shape->count, sizeof *dims);
    bool valid = true, is_known = true;
    for (uint32_t i = 0; i < shape->count; i++) {
        rx_value item = unquote(ck, &shape->items[i]);
        if (item.kind == RX_V_NONE && ck->members->is_old) {
            is_known = false; /* `_`, in 2022 */
            continue;
        }

        /* Every name is still declared after a fault, but there is one message. */
        valid =
            valid && (dims[i] = rx_value_to_dim(cx, &item)) &&
            (draft->kind == RX_S_SHAPE ? rx_check_dim : rx_check_extent)(cx, item.span, dims[i]);
    }
    draft->rank = (int32_t)shape->count;
    draft->dims = is_known ? dims : NULL;
    return valid;
}

static void reject_shape(rx_checker *ck, const rx_value *shape) {
    if (shape->kind != RX_V_INT && shape->kind != RX_V_DIM && shape->kind != RX_V_STRING) {
        rx_reject_value(ck->cx, shape, "a tuple of dimensions or a variable that holds a shape");
        return;
    }
    const char *text = ck->program->text, *quoted = rx_quote(ck, shape->span);
    rx_diag *diag = rx_report(ck->cx, RX_E_INVALID_STRUCT_INFO, shape->span,
                              "a shape is a tuple, but `%s` is one dimension", quoted);
    rx_diag_help(ck->cx, diag, "a tuple of one needs a comma: `(%s,)`", quoted);
    uint32_t start = shape->span.start;
    bool has_brackets = start > 1 && text[start - 1] == '(' && strchr("(= ", text[start - 2]) &&
                        text[shape->span.end] == ')';
    rx_diag_fix(ck->cx, diag, rx_span_at(shape->span.end), has_brackets ? "," : ",)",
                "Write `(%s,)`", quoted);
    if (!has_brackets) rx_diag_edit(ck->cx, diag, rx_span_at(start), "(");
    (void)unquote(ck, shape);
}

static bool read_shape(rx_checker *ck, const rx_value *shape, const rx_value *ndim,
                       rx_sinfo *draft) {
    rx_context *cx = ck->cx;
    draft->rank = RX_UNKNOWN_RANK;
    if (ndim->kind != RX_V_NONE && ndim->kind != RX_V_INT) {
        rx_reject_value(cx, ndim, "an integer");
        return false;
    }
    if (ndim->kind == RX_V_INT && ndim->integer != RX_UNKNOWN_RANK) {
        if (ndim->integer < 0 || shape->kind != RX_V_NONE) {
            rx_report(cx, RX_E_INVALID_STRUCT_INFO, ndim->span, "%s",
                      ndim->integer < 0 ? "`ndim` is a rank, or -1 for an unknown one"
                                        : "give either a shape or `ndim`, not both");
            return false;
        }
        draft->rank = (int32_t)(ndim->integer % (RX_MAX_RANK + 1));
        return rx_check_rank(cx, ndim->span, ndim->integer);
    }
    if (shape->kind == RX_V_NONE) return true;
    if (rx_value_is_sequence(shape)) return read_dims(ck, shape, draft);
    const rx_expr *expr = shape->kind == RX_V_EXPR ? shape->expr : NULL;
    bool is_var = expr && expr->kind == RX_X_VAR && expr->sinfo->kind == RX_S_SHAPE &&
                  draft->kind == RX_S_TENSOR;
    if (!is_var && (!expr || expr->kind != RX_X_SHAPE)) {
        reject_shape(ck, shape);
        return false;
    }
    draft->rank = expr->sinfo->rank;
    if (is_var) {
        draft->shape_var = expr->var;
    } else {
        draft->dims = expr->sinfo->dims;
    }
    return true;
}

/* The shape and the dtype, which may also stand alone: `R.Tensor("float32")`. */
static bool read_tensor(const rx_builtin_call *call, const rx_value *ndim, rx_sinfo *draft) {
    bool dtype_first = call->args[0].kind == RX_V_STRING && call->args[1].kind == RX_V_NONE;
    bool valid = read_shape(call->ck, &call->args[dtype_first], ndim, draft);
    return valid && rx_value_to_dtype(call->cx, &call->args[!dtype_first], &draft->dtype);
}

static rx_value apply_tensor(const rx_builtin_call *call) {
    rx_sinfo draft = {.kind = RX_S_TENSOR};
    const rx_value *device = &call->args[2];
    if (!read_tensor(call, &call->args[3], &draft)) return rx_poison(call->span);
    if (device->kind != RX_V_NONE) {
        call->ck->eval->needs_its_use |= !call->ck->module;
        if (!call->ck->module ||
            !(draft.vdevice = rx_value_to_vdevice(call->cx, call->ck->module, device)))
            return rx_poison(call->span);
    }
    return sinfo_value(call, &draft);
}

static rx_value apply_dtensor(const rx_builtin_call *call) {
    rx_context *cx = call->cx;
    rx_sinfo draft = {.kind = RX_S_DTENSOR};
    call->ck->eval->needs_its_use |= !call->ck->module;
    if (!call->ck->module || !read_tensor(call, &call->args[4], &draft) ||
        !(draft.mesh = rx_value_to_mesh(cx, call->ck->module, &call->args[2])) ||
        !(draft.placement = rx_value_to_placement(cx, &call->args[3])))
        return rx_poison(call->span);
    uint32_t count = 0;
    for (const char *at = draft.placement->text; *at; at++) {
        count += *at == 'R' || *at == 'S';
        long axis = *at == 'S' ? strtol(at + 2, NULL, 10) : -1;
        if (axis >= 0 && axis >= draft.rank)
            return invalid(call, call->args[3].span,
                           rx_format(&cx->arena,
                                     "this shards axis %ld, which the tensor is not known to have",
                                     axis));
    }
    if (count == draft.mesh->rank) return sinfo_value(call, &draft);
    return invalid(call, call->args[3].span,
                   rx_format(&cx->arena, "the mesh has rank %u, but the placement is for rank %u",
                             draft.mesh->rank, count));
}

/* Kernels have a reader of their own, which also reads one that is named above the module. */
static rx_value apply_buffer(const rx_builtin_call *call) {
    call->ck->eval->needs_its_use |= call->ck->eval->place == RX_IN_DEFINITION;
    return invalid(call, call->span,
                   "`T.Buffer` belongs in a kernel; a Relax function has `R.Tensor`");
}

static rx_value apply_shape(const rx_builtin_call *call) {
    rx_sinfo draft = {.kind = RX_S_SHAPE};
    return read_shape(call->ck, &call->args[0], &call->args[1], &draft) ? sinfo_value(call, &draft)
                                                                        : rx_poison(call->span);
}

static rx_value apply_prim(const rx_builtin_call *call) {
    rx_checker *ck = call->ck;
    rx_sinfo draft = {.kind = RX_S_PRIM};
    rx_value value = unquote(ck, &call->args[1]);
    if (!rx_value_to_dtype(call->cx, &call->args[0], &draft.dtype)) return rx_poison(call->span);
    if (value.kind == RX_V_NONE)
        return draft.dtype ? sinfo_value(call, &draft)
                           : invalid(call, call->span, "`R.Prim` needs a dtype or a value");
    if (value.kind == RX_V_BOOL) value.kind = RX_V_INT;
    if (!(draft.value = rx_to_scalar(ck, &value, NULL))) return rx_poison(call->span);
    if (draft.dtype && draft.dtype != draft.value->dtype) {
        return invalid(call, value.span,
                       rx_format(&call->cx->arena, "the value %s is %s, but the dtype is %s",
                                 rx_dim_text(call->cx, draft.value),
                                 rx_dtype_text(&call->cx->arena, draft.value->dtype),
                                 rx_dtype_text(&call->cx->arena, draft.dtype)));
    }
    draft.dtype = draft.value->dtype;
    return sinfo_value(call, &draft);
}

/* One StructInfo or a sequence of them. False if one is poison. */
static bool read_fields(rx_checker *ck, const rx_value *value, rx_sinfo *draft) {
    const rx_value *items = rx_value_is_sequence(value) ? value->items : value;
    draft->count = rx_value_is_sequence(value) ? value->count : 1;
    const rx_sinfo **fields = rx_alloc_array(&ck->cx->scratch, draft->count, sizeof *fields);
    for (uint32_t i = 0; i < draft->count; i++) {
        if (rx_sinfo_is_poison(fields[i] = rx_to_sinfo(ck, &items[i]))) return false;
    }
    draft->fields = fields;
    return true;
}

static rx_value apply_tuple(const rx_builtin_call *call) {
    rx_sinfo draft = {.kind = RX_S_TUPLE};
    const rx_value *fields = call->args[0].count == 1 ? call->args[0].items : &call->args[0];
    if (!read_fields(call->ck, fields, &draft)) return rx_poison(call->span);
    return (rx_value){RX_V_SINFO, call->span,
                      .sinfo = rx_sinfo_tuple(call->cx, draft.fields, draft.count)};
}

static rx_value apply_callable(const rx_builtin_call *call) {
    const rx_value *params = &call->args[0], *result = &call->args[1], *purity = &call->args[2];
    rx_sinfo draft = {.kind = RX_S_CALLABLE,
                      .opaque = params->kind == RX_V_NONE,
                      .derived = call->args[3].kind != RX_V_NONE};
    if (purity->kind != RX_V_NONE && purity->kind != RX_V_BOOL)
        return invalid(call, purity->span, "`purity` is True or False");
    if (draft.derived && (!draft.opaque || result->kind != RX_V_NONE))
        return invalid(call, call->args[3].span,
                       "a Callable with `derive_func` has no parameters and no result");
    if (!draft.opaque && result->kind == RX_V_NONE)
        return invalid(call, call->span, "a Callable with parameters needs its result too");
    draft.pure = purity->kind == RX_V_BOOL ? purity->integer : !draft.opaque;
    if (!draft.opaque && !read_fields(call->ck, params, &draft)) return rx_poison(call->span);
    draft.result =
        result->kind == RX_V_NONE ? rx_sinfo_object(call->cx) : rx_to_sinfo(call->ck, result);
    if (rx_sinfo_is_poison(draft.result)) return rx_poison(call->span);
    if (draft.opaque) return sinfo_value(call, &draft);
    return (rx_value){
        RX_V_SINFO, call->span,
        .sinfo = rx_sinfo_callable(call->cx, draft.fields, draft.count, draft.result, draft.pure)};
}

static rx_value apply_object(const rx_builtin_call *call) {
    return (rx_value){RX_V_SINFO, call->span, .sinfo = rx_sinfo_object(call->cx)};
}

static const rx_builtin entries[] = {
    {"R.Tensor", RX_B_STRUCT_INFO, 0, 0, "shape dtype vdevice ndim", apply_tensor},
    {"R.Tuple", RX_B_STRUCT_INFO, 0, 0, "*", apply_tuple},
    {"R.Shape", RX_B_STRUCT_INFO, 0, 0, "values ndim", apply_shape},
    {"R.Prim", RX_B_STRUCT_INFO, 0, 0, "dtype value", apply_prim},
    {"R.Object", RX_B_STRUCT_INFO, 0, 0, "", apply_object},
    {"R.Any", RX_B_STRUCT_INFO, 0, 0, "", apply_object},
    {"R.Callable", RX_B_STRUCT_INFO, 0, 0, "params ret purity derive_func", apply_callable},
    {"R.DTensor", RX_B_STRUCT_INFO, 0, 0, "shape dtype device_mesh placement ndim", apply_dtensor},
    {"T.Buffer", RX_B_STRUCT_INFO, 1, 0, "shape dtype", apply_buffer},
};

const rx_builtin_family rx_annotation_builtins = {entries, RX_COUNT(entries)};
