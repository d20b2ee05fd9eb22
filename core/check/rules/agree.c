#include "check/rules/agree.h"

#include "check/members/frame.h"
#include "ir/origin.h"
#include "sinfo/describe.h"
#include "sinfo/relate.h"
#include "sinfo/spell.h"

enum { LONGEST_FIX = 4000 };

static bool always(rx_speller *speller, const rx_dim *dim) {
    (void)speller, (void)dim;
    return true;
}

static void offer_annotation(rx_checker *ck, rx_diag *diag, const rx_sinfo *sinfo,
                             bool in_signature) {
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

/* A function that is not known to be pure may still be. */
static bool is_proof(const rx_match *match) {
    return match->impossible && match->clash.part != RX_PART_PURITY;
}

bool rx_check_annotation(rx_checker *ck, const rx_var *var, rx_span span, const rx_sinfo *written,
                         const rx_expr *value, bool tvm_checks) {
    if (written == value->sinfo) return true;
    rx_context *cx = ck->cx;
    rx_match match = rx_sinfo_match(cx, written, value->sinfo);
    bool tvm_rejects = tvm_checks && match.fit == RX_FIT_NEVER;
    if (!tvm_rejects && !is_proof(&match)) return true;
    rx_diag *diag =
        rx_report(cx, RX_E_ANNOTATION_MISMATCH, span, "`%.60s` does not match its annotation: %s",
                  var->name->text, rx_clash_text(cx, &match.clash, "the annotation", "the value"));
    diag->basis = tvm_rejects ? RX_TVM_RULE : RX_BEYOND_TVM;
    explain_clash(ck, diag, &match.clash, value);
    offer_annotation(ck, diag, value->sinfo, false);
    return false;
}

bool rx_check_return(rx_checker *ck, const rx_frame *frame, const rx_sinfo *result, bool *is_base) {
    rx_context *cx = ck->cx;
    const rx_expr *value = frame->function->body.result;
    rx_match match = rx_sinfo_match(cx, frame->header.result, result);
    *is_base = match.fit == RX_FIT_ALWAYS && !rx_sinfo_has_poison(result);
    if (!match.impossible && result != value->sinfo)
        match = rx_sinfo_match(cx, frame->header.result, value->sinfo);
    if (!is_proof(&match)) return true;
    rx_diag *diag =
        rx_report(cx, RX_E_RETURN_MISMATCH, rx_child(frame->def, RX_DEF_RESULT)->span,
                  "`%.60s` does not return what it declares: %s", frame->function->name->text,
                  rx_clash_text(cx, &match.clash, "the annotation", "the returned value"));
    diag->basis = RX_BEYOND_TVM;
    rx_diag_related(cx, diag, rx_first_line(ck, value->span), "this is returned");
    explain_clash(ck, diag, &match.clash, value);
    offer_annotation(ck, diag, result, true);
    return false;
}

bool rx_check_cast(rx_checker *ck, rx_span span, const rx_sinfo *pattern, const rx_expr *value) {
    rx_context *cx = ck->cx;
    rx_match match = rx_sinfo_match(cx, pattern, value->sinfo);
    rx_match tvm = rx_sinfo_match(cx, value->sinfo, pattern);
    if (tvm.fit != RX_FIT_NEVER && !is_proof(&match)) return true;
    const char *label = rx_expr_label(cx, value, "the value");
    rx_diag *diag =
        rx_report(cx, RX_E_IMPOSSIBLE_CAST, span, "this cast can never succeed: %s",
                  match.impossible ? rx_clash_text(cx, &match.clash, "the pattern", label)
                                   : rx_clash_text(cx, &tvm.clash, label, "the pattern"));
    diag->basis = tvm.fit != RX_FIT_NEVER ? RX_BEYOND_TVM : RX_TVM_RULE;
    if (match.impossible) explain_clash(ck, diag, &match.clash, value);
    return false;
}
