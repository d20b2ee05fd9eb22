#include "check/recovery.h"

#include "check/members/frame.h"
#include "check/names/scope.h"

enum { MOST_SUGGESTIONS = 500, MOST_USES_SHOWN = 3, MOST_USES_FIXED = 100 };

void rx_note_damage(rx_checker *ck) {
    ck->frame->recovery.is_damaged = true;
    if (ck->frame->dataflow) ck->frame->dataflow->is_damaged = true;
}

void rx_add_later_use(rx_context *cx, rx_diag *first, uint16_t *count, rx_span use) {
    bool renames = first->fix_title && !rx_span_is_empty(first->edits->span);
    if (*count == MOST_USES_FIXED) {
        if (renames) first->fix_title = NULL;
        return;
    }
    if (renames) rx_diag_edit(cx, first, use, first->edits->text);
    if (++*count <= MOST_USES_SHOWN) rx_diag_related(cx, first, use, "it is also used here");
}

bool rx_may_suggest(const rx_checker *ck) { return ck->cx->error_count < MOST_SUGGESTIONS; }

static void poison_block(rx_checker *ck, const rx_node *node);

void rx_poison_statement(rx_checker *ck, const rx_node *node) {
    if (node->kind == RX_N_ERROR) rx_bind_poison(ck->scopes, node);
    if (node->kind == RX_N_DEF || node->kind == RX_N_CLASS) {
        rx_bind_poison(ck->scopes, rx_child(node, RX_DEF_NAME));
        return;
    }
    bool binds = node->kind == RX_N_ASSIGN || node->kind == RX_N_ANNOTATED ||
                 node->kind == RX_N_AUGMENTED || node->kind == RX_N_FOR;
    for (const rx_node *part = rx_first(node); part; part = part->next) {
        if (binds && (part == node->first || (node->kind == RX_N_ASSIGN && part->next)))
            rx_bind_poison(ck->scopes, part);
        if (part->kind == RX_N_BLOCK) poison_block(ck, part);
        if (part->kind == RX_N_IF) rx_poison_statement(ck, part);
    }
}

static void poison_block(rx_checker *ck, const rx_node *node) {
    for (const rx_node *statement = node->first; statement; statement = statement->next)
        rx_poison_statement(ck, statement);
}

bool rx_repeats_wrong_annotation(const rx_recovery *recovery, const rx_sinfo *annotation) {
    const rx_clash *mistake = &recovery->wrong_annotation;
    if (!mistake->expected) return false;
    if (annotation == mistake->expected) return true;
    for (uint32_t i = 0; i < annotation->count; i++) {
        if (rx_repeats_wrong_annotation(recovery, annotation->fields[i])) return true;
    }
    for (int32_t i = 0; mistake->expected_dim && annotation->dims && i < annotation->rank; i++) {
        if (annotation->dims[i] == mistake->expected_dim) return true;
    }
    return (mistake->part == RX_PART_DTYPE && annotation->dtype == mistake->expected->dtype) ||
           (mistake->part == RX_PART_RANK && annotation->rank == mistake->expected->rank);
}
