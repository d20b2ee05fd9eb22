#include "query/explain.h"

#include "ir/build.h"
#include "ir/origin.h"
#include "ops/ops.h"
#include "query/label.h"
#include "query/loss.h"
#include "query/walk.h"
#include "query/words.h"

enum { WRITTEN_BYTES = 60, LISTED_ITEMS = 64 };

const char *rx_written(const rx_query *q, rx_span span) {
    return rx_text_excerpt(q->scratch, q->program->text, span, WRITTEN_BYTES);
}

const char *rx_var_written(const rx_query *q, const rx_var *var) {
    /* Not its name in the IR, where the last variable of a branch has a suffix. */
    return rx_written(q, rx_is_nameless(var) ? rx_binding_span(var->binding) : var->span);
}

const char *rx_callee_written(const rx_query *q, const rx_call *call) {
    return call->op ? rx_format(q->scratch, "R.%s", rx_op_name(call->op))
                    : rx_written(q, call->callee->span);
}

static const char *call_rule(const rx_query *q, const rx_call *call) {
    const char *callee = rx_callee_written(q, call);
    if (call->sinfo_arg_count)
        return rx_format(q->scratch, "The call of `%s` declares its own result.", callee);
    if (call->op) return rx_format(q->scratch, "`%s`: %s", callee, rx_op_summary(call->op));
    return rx_format(q->scratch,
                     "It is the result of `%s`, with that function's symbolic dimensions taken "
                     "from the arguments.",
                     callee);
}

static const char *value_rule(const rx_query *q, const rx_expr *value) {
    switch (value->kind) {
    case RX_X_POISON: return "The value has an error, so only what was declared for it is known.";
    case RX_X_VAR:
    case RX_X_GLOBAL: return "Another name for a value has the StructInfo of that value.";
    case RX_X_TUPLE: return "A tuple has the StructInfo of each of its fields.";
    case RX_X_FIELD:
        return rx_format(q->scratch, "It is field %u of the tuple.", value->field.index);
    case RX_X_CALL: return call_rule(q, &value->call);
    case RX_X_IF: return "An `if` keeps what is true of the results of both branches.";
    case RX_X_FUNCTION: return "A function is a Callable from its parameters to its result.";
    default:
        return rx_expr_is_omitted(value) ? "The constant was omitted from the text."
                                         : "A literal has the StructInfo of what is written.";
    }
}

static const char *rule_of(const rx_query *q, const rx_var *var) {
    const rx_binding *binding = var->binding;
    if (!binding) return "A parameter has the StructInfo of its annotation.";
    if (binding->is_match_cast)
        return "`R.match_cast` gives its pattern, and checks it when the program runs.";
    const rx_sinfo *inferred = binding->value->sinfo;
    const char *rule = value_rule(q, binding->value);
    if (rx_span_is_empty(binding->annotation) || inferred == var->sinfo ||
        rx_sinfo_is_poison(inferred))
        return rule;
    return rx_format(q->scratch, "%s The annotation takes the place of the inferred `%s`.", rule,
                     rx_sinfo_brief(q, inferred));
}

static void write_input(const rx_query *q, const rx_expr *input) {
    if (rx_span_is_empty(input->span) || rx_sinfo_is_poison(input->sinfo)) return;
    rx_json_open(q->json, NULL, '{');
    rx_json_span_fields(q->json, input->span);
    rx_json_string(q->json, "name", rx_written(q, input->span));
    rx_json_string(q->json, "structInfo", rx_sinfo_brief(q, input->sinfo));
    rx_json_close(q->json, '}');
}

static void write_inputs(const rx_query *q, const rx_binding *binding) {
    rx_json_open(q->json, "inputs", '[');
    const rx_expr *value = binding ? binding->value : NULL, *operand;
    if (value &&
        (value->kind == RX_X_VAR || value->kind == RX_X_GLOBAL || binding->is_match_cast)) {
        write_input(q, value);
    } else if (value) {
        /* An If's condition has no part in its StructInfo. */
        for (uint32_t i = value->kind == RX_X_IF;
             i < LISTED_ITEMS && (operand = rx_operand_at(value, i)); i++) {
            /* Defaults that the operator filled in have the span of the call. */
            if (!rx_span_holds(operand->span, value->span)) write_input(q, operand);
        }
    }
    rx_json_close(q->json, ']');
}

/* The axis of `var` that is `dim`, if there is just one. Else -1. */
static int32_t only_axis(const rx_var *var, const rx_dim *dim) {
    const rx_dim *const *dims = rx_known_dims(var->sinfo);
    int32_t axis = -1, count = 0;
    for (int32_t i = 0; dims && i < var->sinfo->rank; i++) {
        if (dims[i] == dim && count++ == 0) axis = i;
    }
    return count == 1 ? axis : -1;
}

static const char *origin_text(const rx_query *q, rx_origin origin, const rx_dim *dim) {
    const rx_var *var = origin.var;
    if (!var) return rx_format(q->scratch, "written in `%s`", rx_written(q, origin.span));
    const char *name = rx_var_written(q, var);
    const rx_binding *binding = var->binding;
    if (!binding) {
        int32_t axis = only_axis(var, dim);
        return axis < 0 ? rx_format(q->scratch, "from the parameter `%s`", name)
                        : rx_format(q->scratch, "axis %d of the parameter `%s`", axis, name);
    }
    const rx_expr *value = binding->value;
    if (binding->is_match_cast) return rx_format(q->scratch, "from the match_cast of `%s`", name);
    if (value->sinfo != var->sinfo && !rx_span_is_empty(binding->annotation))
        return rx_format(q->scratch, "from the annotation of `%s`", name);
    if (value->kind != RX_X_CALL) return rx_format(q->scratch, "from `%s`", name);
    const char *verb = value->call.sinfo_arg_count ? "declared in" : "computed by";
    const char *callee = rx_callee_written(q, &value->call);
    return var->is_generated ? rx_format(q->scratch, "%s `%s`", verb, callee)
                             : rx_format(q->scratch, "%s `%s` for `%s`", verb, callee, name);
}

static void write_dimensions(const rx_query *q, const rx_var *var) {
    const rx_dim *const *dims = rx_known_dims(var->sinfo);
    rx_expr use = {.kind = RX_X_VAR, .span = var->span, .sinfo = var->sinfo, .var = (rx_var *)var};
    rx_json_open(q->json, "dimensions", '[');
    for (int32_t i = 0; dims && i < var->sinfo->rank && i < LISTED_ITEMS; i++) {
        rx_origin origin = rx_dim_origin(&use, dims[i]);
        rx_json_open(q->json, NULL, '{');
        rx_json_span_fields(q->json, origin.span);
        rx_json_string(q->json, "value", rx_dim_brief(q, dims[i]));
        rx_json_string(q->json, "origin", origin_text(q, origin, dims[i]));
        rx_json_close(q->json, '}');
    }
    rx_json_close(q->json, ']');
}

void rx_json_explanation(const rx_query *q, const char *key, const rx_var *var) {
    rx_json_open(q->json, key, '{');
    rx_json_string(q->json, "name", rx_var_written(q, var));
    rx_json_string(q->json, "structInfo", rx_sinfo_brief(q, var->sinfo));
    rx_json_string(q->json, "rule", rule_of(q, var));
    write_inputs(q, var->binding);
    write_dimensions(q, var);
    rx_json_loss(q, var);
    rx_json_close(q->json, '}');
}

/* The variable that a cursor asks about: the one it names, or else that of its binding. */
static const rx_var *var_asked(const rx_reference *reference, const rx_place *place) {
    const rx_var *var = reference && reference->kind == RX_REF_VAR ? reference->target : place->var;
    return var && !rx_sinfo_is_poison(var->sinfo) ? var : NULL;
}

void rx_query_explain(const rx_query *q, uint32_t offset) {
    rx_place place = rx_place_at(q->program, offset);
    const rx_var *var = var_asked(rx_reference_at(q->program, offset), &place);
    if (var) {
        rx_json_explanation(q, NULL, var);
    } else {
        rx_json_null(q->json, NULL);
    }
}
