#include "check/statements/statement.h"

#include "check/members/attributes.h"
#include "check/members/frame.h"
#include "check/members/function.h"
#include "check/names/path.h"
#include "check/names/scope.h"
#include "check/recovery.h"
#include "check/rules/size.h"
#include "check/statements/emit.h"
#include "check/values/builtin.h"
#include "check/values/evaluate.h"
#include "sinfo/describe.h"
#include "syntax/parser.h"

rx_special rx_special_call(rx_checker *ck, const rx_node *node) {
    const rx_path *path = node->kind == RX_N_CALL ? rx_path_of(ck, node->first) : NULL;
    return path && path->kind == RX_PATH_BUILTIN && path->builtin->kind == RX_B_STATEMENT
               ? path->builtin->variant
               : RX_NOT_SPECIAL;
}

static void check_value_statement(rx_checker *ck, const rx_node *node) {
    rx_context *cx = ck->cx;
    rx_value value = rx_evaluate(ck, node);
    if (value.kind == RX_V_NONE) return;
    if (rx_value_is_poison(&value)) rx_note_damage(ck);
    if (value.kind == RX_V_POISON) return;
    if (value.kind != RX_V_EXPR) {
        rx_report(cx, RX_E_DROPPED_VALUE, rx_first_line(ck, node->span),
                  "this is %s, which does nothing as a statement", rx_value_kind_text(&value));
        rx_note_damage(ck);
        return;
    }
    rx_settle(ck, value.expr);
    const rx_sinfo *sinfo = value.expr->sinfo;
    rx_emit_binding(ck, rx_var_new(ck->cx, rx_intern(cx, "_"), rx_span_at(node->span.start), sinfo),
                    value.expr);
    if (rx_sinfo_is_void(sinfo) || rx_sinfo_is_poison(sinfo)) return;
    rx_diag *diag =
        rx_report(cx, RX_E_DROPPED_VALUE, rx_first_line(ck, node->span),
                  "this gives %s, which must be bound to a name", rx_sinfo_text(cx, sinfo));
    rx_diag_help(cx, diag,
                 "only a call that gives nothing can stand alone; to drop a value, bind it to `_`");
    rx_diag_fix(cx, diag, rx_span_at(node->span.start), "_ = ", "Bind it to `_`");
    if (value.expr->kind == RX_X_VAR) rx_note_damage(ck); /* probably what is left of a `return` */
}

static void check_expression_statement(rx_checker *ck, const rx_node *node) {
    switch (rx_special_call(ck, node)) {
    case RX_OUTPUT: rx_check_output(ck, node); break;
    case RX_FUNC_ATTR: rx_check_function_attrs(ck, node); break;
    case RX_MATCH_CAST:
    case RX_MATCH_SHAPE: rx_check_match_cast(ck, NULL, NULL, node); break;
    case RX_DECLARE_PURE: rx_force_pure(ck, node->span); break;
    case RX_DECLARE_IMPURE: ck->frame->function->is_pure = false; break;
    default: check_value_statement(ck, node);
    }
}

static void check_return(rx_checker *ck, const rx_node *node) {
    rx_context *cx = ck->cx;
    rx_frame *frame = ck->frame;
    const rx_node *value = rx_optional_child(node, 0);
    rx_span keyword = {node->span.start, node->span.start + (uint32_t)strlen("return")};
    if (!value) {
        rx_diag *diag =
            rx_report(cx, RX_E_MISSING_RETURN, node->span, "a Relax function must return a value");
        rx_diag_fix(cx, diag, rx_span_at(node->span.end), " R.tuple()", "Return the empty tuple");
    }
    rx_expr *result =
        rx_settle_leaf(ck, value ? rx_evaluate_expr(ck, value) : rx_expr_poison(cx, node->span));
    if (!rx_check_value_size(ck, node->span, result, result->sinfo))
        result = rx_expr_poison(cx, result->span);
    frame->returns.count++;
    if (frame->returns.in_branch) {
        frame->returns.in_branch->basis = RX_TVM_RULE;
    } else if (frame->returns.branch_depth) {
        frame->returns.in_branch =
            rx_report(cx, RX_E_RETURN, keyword, "`return` cannot stand in a branch");
        frame->returns.in_branch->basis = frame->returns.count == 1 ? RX_BEYOND_TVM : RX_TVM_RULE;
        rx_diag_help(cx, frame->returns.in_branch,
                     "end both branches by binding the same name, and return it after the `if`");
    }
    if (frame->returns.branch_depth || frame->function->body.result) return;
    if (frame->dataflow) rx_output_result(ck, result);
    frame->function->body.result = result;
    frame->function->body.result_statement = node->span;
}

static void reject_statement(rx_checker *ck, const rx_node *node) {
    rx_context *cx = ck->cx;
    const char *what = node->kind == RX_N_SIMPLE ? node->name->text : "";
    const char *help = NULL;
    switch (node->kind) {
    case RX_N_FOR:
    case RX_N_WHILE:
        what = "loops",
        help = "write the steps out, use recursion, or put the loop in a `T.prim_func` kernel";
        break;
    case RX_N_ASSIGN: what = "chained assignments", help = "bind one name at a time"; break;
    case RX_N_ANNOTATED:
        what = "annotation without a value", help = "write `name: StructInfo = value`";
        break;
    case RX_N_AUGMENTED: what = rx_format(&cx->arena, "`%s=`", rx_operator_text(node->op)); break;
    case RX_N_ASSERT:
        what = "`assert`", help = "use `R.assert_op`, in a function that is declared `pure=False`";
        break;
    case RX_N_CLASS: what = "classes in functions"; break;
    case RX_N_IMPORT: what = "imports in functions"; break;
    default: what = rx_format(&cx->arena, "`%s`", what);
    }
    rx_diag *diag =
        rx_report(cx, RX_E_NOT_RELAX, rx_first_line(ck, node->span), "Relax has no %s", what);
    if (help) rx_diag_help(cx, diag, "%s", help);
    if (node->kind == RX_N_AUGMENTED) {
        const char *name = rx_quote(ck, node->first->span);
        rx_diag_help(cx, diag, "values never change; bind the name again: `%s = %s %s %s`", name,
                     name, rx_operator_text(node->op), rx_quote(ck, node->first->next->span));
    }
    rx_poison_statement(ck, node);
    rx_note_damage(ck);
}

/* TVM prints `name: R.Tuple` ahead of a variable that holds nothing and so is never assigned. */
static bool declares_void(rx_checker *ck, const rx_node *node) {
    const rx_node *annotation = node->first->next;
    if (node->first->kind != RX_N_NAME || !rx_path_is(rx_path_of(ck, annotation), "R.Tuple"))
        return false;
    rx_value nothing = rx_expr_value(rx_expr_tuple(ck->cx, node->span, NULL, 0));
    rx_bind_alias(ck, node->first, &nothing);
    return true;
}

static void check_statement(rx_checker *ck, const rx_node *node) {
    switch (node->kind) {
    case RX_N_ASSIGN:
        if (node->first->next->next) break;
        rx_check_assignment(ck, node->first, NULL, node->first->next);
        return;
    case RX_N_ANNOTATED:
        if (rx_optional_child(node, 2)) {
            rx_check_assignment(ck, node->first, node->first->next, rx_child(node, 2));
        } else if (!declares_void(ck, node)) {
            break;
        }
        return;
    case RX_N_RETURN: check_return(ck, node); return;
    case RX_N_WITH: rx_check_with(ck, node); return;
    case RX_N_IF: rx_check_if(ck, node); return;
    case RX_N_DEF: rx_check_local_function(ck, node); return;
    case RX_N_STRING: return; /* a docstring */
    case RX_N_ERROR:
        ck->frame->recovery.lost_names += !node->first;
        rx_bind_poison(ck->scopes, node);
        rx_note_damage(ck);
        return;
    case RX_N_SIMPLE:
        if (rx_name_is(node->name, "pass") || rx_name_is(node->name, "nonlocal") ||
            rx_name_is(node->name, "global"))
            return;
        break;
    case RX_N_ELLIPSIS:
        ck->frame->recovery.has_broken_header = true; /* any name may have been left out */
        check_value_statement(ck, node);
        return;
    default:
        if (node->kind >= RX_N_BLOCK) break;
        check_expression_statement(ck, node);
        return;
    }
    reject_statement(ck, node);
}

static void check_position(rx_checker *ck, const rx_node *node) {
    rx_frame *frame = ck->frame;
    rx_dataflow *dataflow = frame->dataflow;
    if (node->kind == RX_N_ERROR || node->kind == RX_N_STRING || rx_special_call(ck, node)) return;
    if (frame->function->body.result && !frame->returns.has_late_statement) {
        frame->returns.has_late_statement = true;
        rx_diag *diag = rx_report(ck->cx, RX_E_RETURN, rx_first_line(ck, node->span),
                                  "this comes after the function's `return`");
        rx_diag_related(ck->cx, diag, rx_first_line(ck, frame->function->body.result_statement),
                        "the function returns here");
        diag->basis = node->kind != RX_N_RETURN ? RX_BEYOND_TVM : RX_TVM_RULE;
        rx_diag_help(ck->cx, diag, "a function has one `return`, and it comes last");
    } else if (dataflow && dataflow->output && !dataflow->is_damaged && node->kind != RX_N_RETURN) {
        dataflow->is_damaged = true;
        rx_diag *diag = rx_report(ck->cx, RX_E_DATAFLOW_OUTPUT, rx_first_line(ck, node->span),
                                  "this comes after `R.output`, which must end its block");
        rx_diag_related(ck->cx, diag, rx_first_line(ck, dataflow->output->span),
                        "the block ends here");
    }
}

void rx_check_block(rx_checker *ck, const rx_node *block) {
    rx_frame *frame = ck->frame;
    if (block->flags & RX_F_INCOMPLETE) rx_note_damage(ck);
    for (const rx_node *node = block->first; node && !rx_should_stop(ck); node = node->next) {
        /* A compound statement guesses only its header, and sees to that itself. */
        bool has_body = node->kind == RX_N_WITH || node->kind == RX_N_IF || node->kind == RX_N_DEF;
        rx_guess guess = has_body ? (rx_guess){0} : rx_begin_guess(ck->cx, node);
        rx_dataflow *dataflow = frame->dataflow;
        ck->builder->statement = node->span;
        ck->normalizer->saw_unbound_symbol = false;

        if (frame->function->body.result || (dataflow && dataflow->output))
            check_position(ck, node);
        check_statement(ck, node);
        if (dataflow) dataflow->last_statement = node->span;
        rx_end_guess(ck->cx, guess);
        if (guess.is_guess) rx_note_damage(ck);
    }
}
