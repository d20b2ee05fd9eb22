/* `if` and `else`: both branches end by binding one name, which becomes the variable of the If. */
#include "check/members/frame.h"
#include "check/names/scope.h"
#include "check/recovery.h"
#include "check/statements/emit.h"
#include "check/statements/statement.h"
#include "check/values/evaluate.h"
#include "ir/origin.h"
#include "sinfo/describe.h"
#include "verify/rules.h"

typedef struct {
    rx_body *body;
    const rx_sinfo *sinfo;
    rx_var *last;        /* the variable that it binds last, or NULL */
    const rx_name *name; /* the name that its last statement binds, or NULL */
    rx_span name_span;
    uint32_t first_reference, end_reference;
    bool is_damaged;
} branch;

static void check_condition(rx_checker *ck, const rx_expr *condition) {
    const rx_sinfo *sinfo = condition->sinfo;
    if (rx_may_be_condition(condition)) return;
    rx_diag *diag =
        rx_report(ck->cx, RX_E_CONDITION, rx_first_line(ck, condition->span),
                  "a condition is one boolean, but %s is %s",
                  rx_expr_label(ck->cx, condition, "this"), rx_sinfo_text(ck->cx, sinfo));
    diag->basis = RX_BEYOND_TVM;
    if (sinfo->kind == RX_S_TENSOR)
        rx_diag_help(ck->cx, diag,
                     "compare or reduce it to a scalar of dtype bool, or use `R.where` to choose "
                     "element by element");
}

/* A last binding of a leaf becomes the result; any other stays, under another name. */
static void take_result(rx_checker *ck, branch *side, const char *suffix) {
    rx_binding *last = ck->builder->at.last;
    side->last = last->var;
    side->name = last->var->name;
    side->name_span = last->var->span;
    side->body->result_statement = last->statement;
    if (!last->is_match_cast && last->value->kind != RX_X_POISON && rx_expr_is_leaf(last->value)) {
        rx_remove_last_binding(ck->builder);
        side->body->result = last->value;
    } else {
        last->var->name =
            rx_intern(ck->cx, rx_format(&ck->cx->arena, "%s%s", side->name->text, suffix));
        side->body->result = rx_expr_use(ck->cx, last->var->span, last->var);
    }
    side->sinfo = side->last->sinfo;
}

/* The name that a branch without a usable result most probably meant to bind. */
static void guess_name(rx_checker *ck, branch *side, uint32_t position) {
    if (rx_scope_position(ck->scopes) > position) side->name = RX_LAST(ck->scopes->shadowed).name;
}

static branch check_branch(rx_checker *ck, const rx_node *node, const rx_expr *condition,
                           bool holds) {
    rx_context *cx = ck->cx;
    rx_frame *frame = ck->frame;
    branch side = {RX_NEW(&cx->arena, rx_body), rx_sinfo_poison(cx),
                   .first_reference = ck->program->references.count};
    rx_dataflow *dataflow = frame->dataflow;
    uint32_t position = rx_scope_position(ck->scopes), returns = frame->returns.count;
    bool was_damaged = frame->recovery.is_damaged;
    side.body->span = node->span;
    rx_builder_scope scope = rx_begin_branch(ck->builder, side.body, condition, holds);
    frame->dataflow = NULL;
    frame->recovery.is_damaged = false;
    frame->returns.branch_depth++;
    if (node->kind == RX_N_IF) {
        ck->builder->statement = node->span;
        rx_check_if(ck, node);
    } else {
        rx_check_block(ck, node);
    }
    frame->returns.branch_depth--;
    side.is_damaged = frame->recovery.is_damaged || frame->returns.count > returns;
    frame->recovery.is_damaged |= was_damaged;

    const rx_binding *last = ck->builder->at.last;
    if (last && !last->var->is_dataflow && !last->var->is_generated) {
        take_result(ck, &side, holds ? "_then" : "_else");
    } else {
        guess_name(ck, &side, position);
        side.body->result = rx_expr_poison(cx, rx_span_at(node->span.end));
        if (frame->returns.in_branch) frame->returns.in_branch->basis = RX_TVM_RULE;
        if (!side.is_damaged) {
            rx_diag *diag = rx_report(
                cx, RX_E_BRANCH_RESULT, rx_first_line(ck, last ? last->statement : node->span),
                "%s",
                last ? "a branch must end with a variable that outlives its dataflow block"
                     : "a branch must end by binding a name");
            rx_diag_help(cx, diag,
                         "the value of an `if` is that of the name which both branches bind last");
        }
        side.is_damaged = true;
    }
    if (side.is_damaged) guess_name(ck, &side, position);
    side.end_reference = ck->program->references.count;
    rx_end_names(ck->scopes, position, NULL);
    rx_leave_branch(ck->builder, scope);
    frame->dataflow = dataflow;
    return side;
}

static void redirect_references(rx_checker *ck, const branch *side, const rx_var *var) {
    /* The branch binds it last, so its references are among the last: its name, and `R.output`. */
    for (uint32_t i = side->end_reference; side->last && i-- > side->first_reference;) {
        rx_reference *reference = &ck->program->references.items[i];
        if (reference->target == side->last) reference->target = var;
    }
}

static bool check_names(rx_checker *ck, const rx_node *node, const branch *then,
                        const branch *otherwise) {
    rx_context *cx = ck->cx;
    if (then->is_damaged || otherwise->is_damaged) return false;
    if (!otherwise->body->first && !otherwise->last) {
        rx_diag *diag = rx_report(
            cx, RX_E_BRANCH_RESULT, rx_first_line(ck, node->span),
            "this `if` has no `else`, so `%.60s` would have no value when the condition is false",
            then->name->text);
        rx_diag_help(cx, diag,
                     "an `if` is an expression in Relax; add an `else` that also binds `%.60s`",
                     then->name->text);
        return false;
    }
    if (then->name == otherwise->name) return true;
    rx_diag *diag = rx_report(
        cx, RX_E_BRANCH_RESULT,
        rx_first_line(ck, rx_span_is_empty(otherwise->name_span) ? otherwise->body->result_statement
                                                                 : otherwise->name_span),
        "both branches must bind the same name last, but one binds `%.60s` and the other `%.60s`",
        then->name->text, otherwise->name->text);
    rx_diag_related(cx, diag, rx_first_line(ck, then->body->result_statement),
                    "the first branch ends here");
    return false;
}

void rx_check_if(rx_checker *ck, const rx_node *node) {
    rx_context *cx = ck->cx;
    rx_dataflow *dataflow = ck->frame->dataflow;
    if (dataflow) {
        rx_diag *diag = rx_report(cx, RX_E_DATAFLOW_CONTROL, rx_first_line(ck, node->span),
                                  "a dataflow block cannot hold an `if`");
        rx_diag_help(cx, diag,
                     "end the block with `R.output` before the `if`, or choose element by element "
                     "with `R.where`");
    }
    rx_guess guess = rx_begin_guess(cx, node);
    rx_expr *condition = rx_settle_leaf(ck, rx_evaluate_expr(ck, node->first));
    check_condition(ck, condition);
    rx_end_guess(cx, guess);

    uint32_t captures = ck->normalizer->captures.count;
    branch then = check_branch(ck, node->first->next, condition, true), otherwise;
    if (rx_optional_child(node, 2)) {
        otherwise = check_branch(ck, rx_child(node, 2), condition, false);
    } else {
        otherwise = (branch){RX_NEW(&cx->arena, rx_body), rx_sinfo_poison(cx),
                             .is_damaged = node->flags & RX_F_RECOVERED ||
                                           (node->next && node->next->kind == RX_N_ERROR)};
        otherwise.body->span = rx_span_at(node->span.end);
        otherwise.body->result = rx_expr_poison(cx, otherwise.body->span);
    }
    if (dataflow)
        ck->normalizer->captures.count = captures; /* a branch there is no local function */
    bool agree = check_names(ck, node, &then, &otherwise);

    rx_expr *value =
        rx_expr_new(cx, RX_X_IF, node->span,
                    agree ? rx_sinfo_of_if(cx, &ck->builder->env, then.sinfo, otherwise.sinfo)
                          : rx_sinfo_poison(cx));
    value->branch.condition = condition;
    value->branch.then = then.body;
    value->branch.otherwise = otherwise.body;
    const branch *named = then.name ? &then : &otherwise;
    rx_var *var =
        rx_var_new(ck->cx, named->name ? named->name : rx_intern(cx, "_"),
                   named->last ? named->name_span : rx_span_at(node->span.start), value->sinfo);
    rx_allow_as_dimension(ck, var);
    ck->builder->statement = node->span;
    rx_emit_binding(ck, var, value);
    if (!agree) {
        ck->frame->recovery.is_damaged = true;
        if (otherwise.name)
            rx_bind(ck->scopes, otherwise.name,
                    (rx_meaning){.kind = RX_MEANS_POISON, .span = otherwise.name_span});
    }
    redirect_references(ck, &then, var);
    redirect_references(ck, &otherwise, var);
    rx_bind_var(ck->scopes, var);
}
