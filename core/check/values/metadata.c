#include "check/values/metadata.h"

#include "check/members/module.h"
#include "check/names/path.h"
#include "check/names/scope.h"
#include "check/values/evaluate.h"
#include "check/values/saved_graph.h"

struct rx_metadata {
    rx_span statement;
    const rx_name *json;
    rx_dialect release;
    rx_saved_graph *graph; /* NULL if the JSON is not TVM's */
    bool is_read;          /* by the first use */
};

/* Each release loads only the JSON that it writes, and none loads the layout from before 0.22. */
static rx_dialect release_of(const char *json) {
    if (!strstr(json, "\"root_index\"")) return RX_DIALECT_COUNT;
    if (strstr(json, "\"struct_info_\"")) return RX_TVM_0_25;
    return strstr(json, "\"ir.GenericConst\"") ? RX_TVM_0_27 : RX_TVM_0_26;
}

bool rx_read_metadata_section(rx_checker *ck, const rx_node *statement, const rx_node *value) {
    const rx_node *target = statement->first;
    if (target->kind != RX_N_NAME || !rx_name_is(target->name, "metadata") ||
        value->kind != RX_N_CALL)
        return false;
    const rx_node *json = value->first->next;
    if (!rx_path_is(rx_path_of(ck, value->first), "tvm.ir.load_json") || !json ||
        json->kind != RX_N_STRING)
        return false;
    ck->eval->metadata = RX_NEW(&ck->cx->arena, struct rx_metadata);
    *ck->eval->metadata = (struct rx_metadata){
        .statement = statement->span, .json = json->name, .release = release_of(json->name->text)};
    return true;
}

bool rx_is_metadata_reference(rx_checker *ck, const rx_node *node) {
    const rx_node *table = node->first, *root = table->kind == RX_N_SUBSCRIPT ? table->first : NULL;
    if (!root || root->kind != RX_N_NAME || !ck->module) return false;
    if (!rx_name_is(root->name, "metadata") && !rx_name_is(root->name, "meta")) return false;
    rx_meaning_kind kind = rx_look_up(ck, root->name)->kind;
    return kind == RX_MEANS_NOTHING || kind == RX_MEANS_RUNTIME;
}

static const rx_sinfo *read_constant(rx_checker *ck, rx_span span, rx_constant *constant) {
    rx_context *cx = ck->cx;
    struct rx_metadata *metadata = ck->eval->metadata;

    if (!metadata->is_read) metadata->graph = rx_read_saved_graph(cx, metadata->json);
    metadata->is_read = true;
    const rx_sinfo *sinfo =
        metadata->graph ? rx_saved_constant(cx, metadata->graph, constant) : NULL;
    if (sinfo) return sinfo;
    if (metadata->graph) {
        rx_report(cx, RX_E_METADATA, span,
                  "the metadata section has no constant %lld under `%.60s`",
                  (long long)constant->index, constant->table->text);
    } else if (!ck->members->has_unread_metadata) {
        rx_diag *diag = rx_report(cx, RX_E_METADATA, rx_first_line(ck, metadata->statement),
                                  "the metadata section is not the JSON that TVM writes");
        rx_diag_help(
            cx, diag,
            "it may have been cut short; without it, annotations supply the shapes of constants");
        ck->members->has_unread_metadata = true;
    }
    return NULL;
}

/* TVM puts whatever it has no syntax for into a table named after its class. */
static bool holds_constants(const rx_name *table) {
    return rx_name_is(table, "relax.expr.Constant") || rx_name_is(table, "relay.Constant") ||
           rx_name_is(table, "ir.GenericConst");
}

rx_value rx_evaluate_metadata(rx_checker *ck, const rx_node *node) {
    rx_context *cx = ck->cx;
    const rx_node *key = node->first->first->next;
    bool is_old = rx_name_is(node->first->first->name, "meta");

    rx_value table =
        is_old ? (rx_value){RX_V_STRING, key->span, .string = rx_intern(cx, "relax.expr.Constant")}
               : rx_evaluate(ck, key);
    rx_value index = rx_evaluate(ck, node->first->next);
    if (table.kind != RX_V_STRING || index.kind != RX_V_INT || index.integer < 0) {
        rx_reject_value(cx, table.kind != RX_V_STRING ? &table : &index,
                        table.kind != RX_V_STRING ? "a string" : "an index from 0");
        return rx_poison(node->span);
    }

    rx_constant *constant = RX_NEW(&cx->arena, rx_constant);
    *constant = (rx_constant){.index = index.integer, .table = table.string};
    const struct rx_metadata *section = ck->eval->metadata;
    if (section) {
        ck->module->metadata = section->statement;
        ck->module->metadata_release = section->release;
    }
    ck->module->has_omitted_constants |= !section;

    const rx_sinfo *sinfo = !holds_constants(table.string) ? rx_sinfo_object(cx)
                            : section                      ? read_constant(ck, node->span, constant)
                                      : rx_sinfo_tensor(cx, RX_VOID, RX_UNKNOWN_RANK, NULL, NULL);
    if (!sinfo) return rx_poison(node->span);
    rx_expr *expr = rx_expr_new(cx, RX_X_CONSTANT, node->span, sinfo);
    expr->constant = constant;
    return rx_expr_value(expr);
}
