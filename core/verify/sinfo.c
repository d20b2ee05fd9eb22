/* Each StructInfo, against what its parts give. */
#include "ir/build.h"
#include "ops/ops.h"
#include "sinfo/describe.h"
#include "verify/rules.h"
#include "verify/verifier.h"

static void reject_symbol(void *v, rx_symbol *symbol) {
    rx_ensure(v, false, "nothing gives the symbolic variable `%s` a value", symbol->name->text);
}

void rx_verify_symbols(rx_verifier *v, const rx_sinfo *sinfo) {
    rx_ensure(v, !sinfo->has_fault && !rx_sinfo_is_poison(sinfo), "a StructInfo has an error");
    rx_visit_undefined(&v->env, sinfo, reject_symbol, v);
}

static void reject_sinfo(rx_verifier *v, const char *what, const rx_sinfo *recorded,
                         const rx_sinfo *actual) {
    rx_ensure(v, false, "%s has %s, but should have %s", what, rx_sinfo_text(v->cx, recorded),
              rx_sinfo_text(v->cx, actual));
}

/* A node may know less than its parts show, as a call does that was read before its callee. */
static void verify_follows(rx_verifier *v, const char *what, const rx_sinfo *recorded,
                           const rx_sinfo *actual) {
    if (rx_sinfo_match(v->cx, recorded, actual).fit != RX_FIT_ALWAYS)
        reject_sinfo(v, what, recorded, actual);
}

static void verify_judgement(rx_verifier *v, rx_judgement judgement, const char *expected) {
    if (judgement.holds) return;
    const char *first = judgement.is_reversed ? "the value" : expected,
               *second = judgement.is_reversed ? expected : "the value";
    rx_ensure(v, false, "%s", rx_clash_text(v->cx, &judgement.clash, first, second));
}

/* A use that was read before a function's body has the result that the function declared. */
static void verify_reference(rx_verifier *v, const rx_expr *leaf, const rx_sinfo *actual) {
    if (leaf->sinfo->kind == RX_S_CALLABLE)
        verify_judgement(v, rx_judge_annotation(v->cx, leaf->sinfo, actual, true), "a use");
    else
        verify_follows(v, "a use", leaf->sinfo, actual);
}

static void verify_tuple(rx_verifier *v, const rx_expr *tuple) {
    const rx_sinfo *sinfo = tuple->sinfo;
    bool agrees = sinfo->kind == RX_S_TUPLE && sinfo->count == tuple->tuple.count;
    for (uint32_t i = 0; agrees && i < sinfo->count; i++)
        agrees = sinfo->fields[i] == tuple->tuple.fields[i]->sinfo;
    rx_ensure(v, agrees, "the StructInfo of a tuple is not that of its fields");
}

static void verify_constant(rx_verifier *v, const rx_expr *constant) {
    const rx_tensor *tensor = constant->constant->tensor;
    if (!tensor || constant->sinfo->kind == RX_S_DTENSOR) return;
    rx_sinfo unplaced = *constant->sinfo;
    unplaced.vdevice = NULL;
    const rx_sinfo *actual = rx_tensor_sinfo(v->cx, tensor);
    if (rx_sinfo_intern(v->cx, &unplaced) != actual)
        reject_sinfo(v, "a constant", constant->sinfo, actual);
}

void rx_verify_leaf_sinfo(rx_verifier *v, const rx_expr *leaf) {
    const rx_sinfo *sinfo = leaf->sinfo;
    switch (leaf->kind) {
    case RX_X_VAR:
        rx_ensure(v, !rx_sinfo_is_void(leaf->var->sinfo),
                  "`()` must stand for a variable that holds nothing");
        if (sinfo != leaf->var->sinfo) verify_reference(v, leaf, leaf->var->sinfo);
        break;
    case RX_X_GLOBAL:
        if (sinfo != leaf->global->sinfo) verify_reference(v, leaf, leaf->global->sinfo);
        break;
    case RX_X_TUPLE: verify_tuple(v, leaf); break;
    case RX_X_CONSTANT: verify_constant(v, leaf); break;
    case RX_X_SHAPE:
    case RX_X_PRIM:
        rx_ensure(v,
                  leaf->kind == RX_X_SHAPE ? sinfo->kind == RX_S_SHAPE && sinfo->dims
                                           : sinfo->value != NULL,
                  "a shape or a scalar has no value");
        rx_verify_symbols(v, sinfo);
        break;
    default: break;
    }
}

static void verify_call(rx_verifier *v, const rx_expr *call) {
    for (uint32_t i = 0; i < call->call.sinfo_arg_count; i++)
        rx_verify_symbols(v, call->call.sinfo_args[i]);
    rx_expr again = *call;
    rx_diag_log outer = rx_divert_diags(v->cx);
    again.sinfo = rx_infer_call(v->cx, &call->call, call->span);
    rx_diag_log log = rx_end_diversion(v->cx, outer);
    for (uint32_t i = 0; i < log.diags.count; i++)
        rx_ensure(v, rx_code_severity(log.diags.items[i]->code) != RX_ERROR, "%s",
                  log.diags.items[i]->message);
    rx_confine_result(v->cx, &v->env, &again);
    /* What a function that was not pasted returns is taken from its use. */
    const rx_global *callee = rx_called_global(call);
    if (!callee || callee->kind != RX_G_ABSENT)
        verify_follows(v, "the call", call->sinfo, again.sinfo);
}

static void verify_field(rx_verifier *v, const rx_expr *field) {
    const rx_sinfo *tuple = field->field.tuple->sinfo;
    if (rx_ensure(v, tuple->kind == RX_S_TUPLE && field->field.index < tuple->count,
                  "the tuple has no field %u", field->field.index))
        verify_follows(v, "the field", field->sinfo, tuple->fields[field->field.index]);
}

static void verify_if(rx_verifier *v, const rx_expr *choice) {
    rx_ensure(v, rx_may_be_condition(choice->branch.condition), "the condition is not one boolean");
    const rx_sinfo *joined = rx_sinfo_of_if(v->cx, &v->env, choice->branch.then->result->sinfo,
                                            choice->branch.otherwise->result->sinfo);
    /* The last line of a branch may be annotated. */
    verify_judgement(v, rx_judge_annotation(v->cx, choice->sinfo, joined, true), "the `if`");
}

void rx_verify_value_sinfo(rx_verifier *v, const rx_expr *value) {
    if (value->kind == RX_X_CALL) verify_call(v, value);
    if (value->kind == RX_X_FIELD) verify_field(v, value);
    if (value->kind == RX_X_IF) verify_if(v, value);
    if (value->kind == RX_X_FUNCTION)
        verify_follows(v, "the function", value->sinfo,
                       rx_function_sinfo(v->cx, value->function, value->function->result));
}

void rx_verify_binding_sinfo(rx_verifier *v, const rx_binding *binding) {
    const rx_sinfo *own = binding->var->sinfo, *value = binding->value->sinfo;
    rx_verify_symbols(v, own);
    if (binding->is_match_cast)
        verify_judgement(v, rx_judge_cast(v->cx, own, value), "the pattern");
    else
        verify_judgement(v, rx_judge_annotation(v->cx, own, value, true), "the annotation");
}

void rx_verify_result_sinfo(rx_verifier *v, const rx_function *function) {
    const rx_sinfo *returned = function->body.result->sinfo;
    rx_verify_symbols(v, function->result);
    verify_judgement(v,
                     rx_judge_result(v->cx, function->result, returned,
                                     rx_sinfo_erase(v->cx, &v->env, returned)),
                     "the declared result");
}
