#include "check/rules/agree.h"

#include "check/members/frame.h"
#include "ir/origin.h"
#include "sinfo/describe.h"
#include "sinfo/spell.h"
#include "verify/rules.h"

enum { LONGEST_FIX = 4000 };

static bool always(rx_speller *speller, const rx_dim *dim) {
    (void)speller, (void)dim;
    return true;
}

void rx_offer_annotation(rx_checker *ck, rx_diag *diag, const rx_sinfo *sinfo, bool in_signature) {
    rx_context *cx = ck->cx;
    if (sinfo->size > LONGEST_FIX / 16 || sinfo->shape_var || rx_sinfo_has_poison(sinfo)) return;
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    rx_doc doc = rx_doc_new(&cx->scratch, SIZE_MAX / 2);
    rx_speller speller = {
        .doc = &doc, .dialect = ck->module->dialect, .is_quoted = in_signature ? always : NULL};
    rx_spell_sinfo(&speller, sinfo);
    rx_diag_fix(cx, diag, diag->span, rx_buffer_text(&doc.text), "Correct the annotation");
    rx_arena_restore(&cx->scratch, mark);
}

static void explain_clash(rx_checker *ck, rx_diag *diag, const rx_clash *clash,
                          const rx_expr *value) {
    rx_diag_help(ck->cx, diag, "the value is %s", rx_sinfo_text(ck->cx, value->sinfo));
    if (clash->part == RX_PART_DIMENSION) rx_relate_dim(ck->cx, diag, value, clash->found_dim);
}

bool rx_check_annotation(rx_checker *ck, const rx_var *var, rx_span span, const rx_sinfo *written,
                         const rx_expr *value, bool tvm_checks) {
    if (written == value->sinfo) return true;
    rx_context *cx = ck->cx;
    rx_judgement judgement = rx_judge_annotation(cx, written, value->sinfo, tvm_checks);
    if (judgement.holds) return true;
    rx_diag *diag = rx_report(cx, RX_E_ANNOTATION_MISMATCH, span,
                              "`%.60s` does not match its annotation: %s", var->name->text,
                              rx_clash_text(cx, &judgement.clash, "the annotation", "the value"));
    diag->basis = judgement.basis;
    explain_clash(ck, diag, &judgement.clash, value);
    rx_offer_annotation(ck, diag, value->sinfo, false);
    if (ck->frame) ck->frame->recovery.wrong_annotation = judgement.clash;
    return false;
}

bool rx_check_return(rx_checker *ck, const rx_frame *frame, const rx_sinfo *result) {
    rx_context *cx = ck->cx;
    const rx_expr *value = frame->function->body.result;
    rx_judgement judgement = rx_judge_result(cx, frame->header.result, value->sinfo, result);
    if (judgement.holds) return true;
    rx_diag *diag =
        rx_report(cx, RX_E_RETURN_MISMATCH, rx_child(frame->def, RX_DEF_RESULT)->span,
                  "`%.60s` does not return what it declares: %s", frame->function->name->text,
                  rx_clash_text(cx, &judgement.clash, "the annotation", "the returned value"));
    diag->basis = judgement.basis;
    rx_diag_related(cx, diag, rx_first_line(ck, value->span), "this is returned");
    explain_clash(ck, diag, &judgement.clash, value);
    rx_offer_annotation(ck, diag, result, true);
    return false;
}

bool rx_check_cast(rx_checker *ck, rx_span span, const rx_sinfo *pattern, const rx_expr *value) {
    rx_context *cx = ck->cx;
    rx_judgement judgement = rx_judge_cast(cx, pattern, value->sinfo);
    if (judgement.holds) return true;
    const char *label = rx_expr_label(cx, value, "the value");
    rx_diag *diag = rx_report(cx, RX_E_IMPOSSIBLE_CAST, span, "this cast can never succeed: %s",
                              judgement.is_reversed
                                  ? rx_clash_text(cx, &judgement.clash, label, "the pattern")
                                  : rx_clash_text(cx, &judgement.clash, "the pattern", label));
    diag->basis = judgement.basis;
    if (!judgement.is_reversed) explain_clash(ck, diag, &judgement.clash, value);
    return false;
}
