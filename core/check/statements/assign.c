/* Assignments: bindings, aliases, declarations of symbols, and unpacking. */
#include "check/members/function.h"
#include "check/members/module.h"
#include "check/names/path.h"
#include "check/names/scope.h"
#include "check/recovery.h"
#include "check/rules/agree.h"
#include "check/rules/symbols.h"
#include "check/statements/emit.h"
#include "check/statements/statement.h"
#include "check/values/evaluate.h"
#include "ir/origin.h"
#include "sinfo/describe.h"

typedef struct {
    rx_span span; /* empty if there is none */
    const rx_sinfo *sinfo;
} annotation;

static void reject_renaming(rx_checker *ck, const rx_node *name, const rx_symbol *symbol) {
    rx_diag *diag = rx_report(ck->cx, RX_E_SYMBOL_DECLARATION, name->span,
                              "the symbolic variable `%.60s` cannot take a second name, `%.60s`",
                              symbol->name->text, name->name->text);
    rx_diag_help(ck->cx, diag, "use `%.60s` itself", symbol->name->text);
}

void rx_bind_declaration(rx_checker *ck, const rx_node *name, const rx_value *value) {
    rx_context *cx = ck->cx;
    rx_symbol *declared = value->dim->symbol;
    rx_meaning known = *rx_look_up(ck, name->name);
    bool is_local =
        ck->frame && rx_is_bound_since(ck->scopes, name->name, ck->scopes->module_position);
    if (ck->frame && declared->name != name->name && !rx_name_is(declared->name, "_"))
        reject_renaming(ck, name, declared);
    if (ck->frame && known.kind == RX_MEANS_SYMBOL) {
        rx_add_reference(ck, RX_REF_SYMBOL, name->span, known.symbol);
        known.symbol->is_size_var |= declared->is_size_var;
        if (known.symbol->dtype == declared->dtype) return;
        rx_diag *diag = rx_report(cx, RX_E_SYMBOL_DECLARATION, value->span,
                                  "`%.60s` is %s, so it cannot be declared as %s", name->name->text,
                                  rx_dtype_text(&cx->arena, known.symbol->dtype),
                                  rx_dtype_text(&cx->arena, declared->dtype));
        rx_diag_related(cx, diag, known.symbol->span, "it was introduced here");
        rx_diag_fix(cx, diag, value->span,
                    rx_format(&cx->arena, "T.%s()", rx_dtype_text(&cx->arena, known.symbol->dtype)),
                    "Declare the same dtype");
        return;
    }
    if (is_local && known.kind == RX_MEANS_VAR && known.var->potential_symbol &&
        known.var->sinfo->dtype == declared->dtype)
        return;
    if (is_local && known.kind != RX_MEANS_POISON) {
        rx_diag *diag =
            rx_report(cx, RX_E_SYMBOL_DECLARATION, name->span,
                      "`%.60s` already names a value, so it cannot name a symbolic variable",
                      name->name->text);
        rx_diag_related(cx, diag, known.span, "it is bound here");
        rx_bind_poison(ck->scopes, name);
        return;
    }
    rx_symbol *symbol = rx_declare_symbol(ck->scopes, name->name, declared->dtype, name->span);
    symbol->is_size_var = declared->is_size_var;
    rx_add_reference(ck, RX_REF_SYMBOL, name->span, symbol);
    const void *spelling = rx_map_get(&ck->eval->symbol_spellings, declared);
    if (spelling) rx_map_put(&cx->arena, &ck->eval->symbol_spellings, symbol, spelling);
}

/* The StructInfo that the variable takes, as TVM decides it: only a plain call takes its
 * annotation. */
static const rx_sinfo *annotated(rx_checker *ck, const rx_var *var, const annotation *written,
                                 const rx_expr *value, bool had_nested) {
    const rx_sinfo *sinfo = written->sinfo;
    if (sinfo == value->sinfo || rx_sinfo_is_poison(sinfo)) return value->sinfo;
    if (!rx_check_annotation(ck, var, written->span, sinfo, value, !had_nested))
        return rx_sinfo_poison(ck->cx);
    bool is_poisoned = rx_sinfo_has_poison(value->sinfo);
    if (is_poisoned && rx_repeats_wrong_annotation(&ck->frame->recovery, sinfo))
        return value->sinfo;
    bool is_unknown =
        is_poisoned || rx_expr_is_omitted(value) || rx_is_recursive_value(ck, sinfo, value);
    if (!is_unknown && (value->kind != RX_X_CALL || had_nested)) return value->sinfo;
    if (ck->normalizer->saw_unbound_symbol) rx_check_symbols(ck, sinfo, written->span, RX_TVM_RULE);
    return sinfo;
}

static bool calls_unread_function(const rx_expr *value) {
    const rx_global *callee = rx_called_global(value);
    return callee && callee->function && !callee->function->result;
}

static void bind_expr(rx_checker *ck, const rx_node *name, const annotation *written,
                      rx_expr *value) {
    bool had_nested = rx_settle(ck, value);
    rx_var *var = rx_var_new(ck->cx, name->name, name->span, value->sinfo);
    if (written->sinfo) var->sinfo = annotated(ck, var, written, value, had_nested);
    rx_allow_as_dimension(ck, var);
    rx_binding *binding = rx_emit_binding(ck, var, value);
    binding->annotation = written->span;
    binding->is_as_annotated = var->sinfo == written->sinfo;
    if (var->sinfo == written->sinfo && calls_unread_function(value))
        RX_PUSH(&ck->cx->arena, ck->members->early_calls, binding);
    rx_add_reference(ck, RX_REF_VAR, name->span, var);
    rx_bind_var(ck->scopes, var);
}

/* A list makes no binding, but each call in it is made once, here. */
static rx_value settle_items(rx_checker *ck, const rx_value *value) {
    rx_value settled = *value;
    if (value->kind == RX_V_EXPR) {
        if (value->expr->kind != RX_X_FIELD) settled.expr = rx_leaf(ck->cx, value->expr);
        rx_settle(ck, settled.expr);
    } else if (rx_value_is_sequence(value) || value->kind == RX_V_DICT) {
        rx_value *items = rx_alloc_array(&ck->cx->arena, value->count, sizeof *items);
        for (uint32_t i = 0; i < value->count; i++) items[i] = settle_items(ck, &value->items[i]);
        settled.items = items;
    }
    return settled;
}

static void bind_scalar(rx_checker *ck, const rx_node *name, const annotation *written,
                        const rx_value *value) {
    const rx_symbol *symbol = value->dim->kind == RX_DIM_SYMBOL ? value->dim->symbol : NULL;
    if (rx_is_new_symbol(value)) {
        rx_bind_declaration(ck, name, value);
    } else if (ck->module->dialect >= RX_TVM_0_26) {
        bind_expr(ck, name, written, rx_value_to_expr(ck->cx, value));
    } else if (!symbol || symbol->name != name->name) {
        if (symbol) reject_renaming(ck, name, symbol);
        rx_bind_alias(ck, name, value);
    }
}

static void bind_name(rx_checker *ck, const rx_node *name, const annotation *written,
                      rx_value value) {
    rx_context *cx = ck->cx;
    bool is_number = value.kind == RX_V_INT || value.kind == RX_V_FLOAT || value.kind == RX_V_BOOL;
    if (is_number && written->sinfo && written->sinfo->kind == RX_S_PRIM &&
        ck->module->dialect >= RX_TVM_0_26) {
        value = rx_cast_scalar(ck, value.span, written->sinfo->dtype, &value);
    } else if (is_number) {
        value = rx_expr_value(rx_value_to_constant(cx, value.span, &value, RX_VOID));
    }
    if (value.kind == RX_V_DIM) {
        bind_scalar(ck, name, written, &value);
    } else if (value.kind == RX_V_EXPR || value.kind == RX_V_TUPLE || value.kind == RX_V_POISON) {
        bind_expr(ck, name, written, rx_to_expr(ck, &value));
    } else {
        value = settle_items(ck, &value);
        rx_bind_alias(ck, name, &value);
    }
}

static bool spread_for(rx_checker *ck, const rx_node *target, const rx_value *value,
                       rx_value *items) {
    rx_context *cx = ck->cx;
    uint32_t count = 0, stars = 0;
    for (const rx_node *part = target->first; part; part = part->next, count++)
        stars += part->kind == RX_N_STARRED;
    if (rx_value_is_poison(value)) return false;
    const char *label =
        value->kind == RX_V_EXPR ? rx_expr_label(cx, value->expr, "the value") : "the value";
    if (!rx_spread(ck, value, items)) {
        rx_diag *diag =
            rx_report(cx, RX_E_UNPACKING, value->span,
                      "only a tuple of known length can be unpacked, but %s is %s", label,
                      value->kind == RX_V_EXPR ? rx_sinfo_text(cx, value->expr->sinfo)
                                               : rx_value_kind_text(value));
        if (value->kind == RX_V_EXPR && value->expr->sinfo->kind == RX_S_OBJECT)
            rx_diag_help(cx, diag, "say what it holds with `R.match_cast(value, R.Tuple(...))`");
        return false;
    }
    if (stars > 1) {
        rx_report(cx, RX_E_UNPACKING, target->span, "only one name may be starred");
        return false;
    }
    if (stars ? items->count + 1 >= count : items->count == count) return true;
    rx_diag *diag = rx_report(cx, RX_E_UNPACKING, target->span,
                              "%s has %u field%s, but is unpacked into %s%u name%s", label,
                              items->count, items->count == 1 ? "" : "s", stars ? "at least " : "",
                              count - stars, count - stars == 1 ? "" : "s");
    rx_diag_related(cx, diag, rx_first_line(ck, value->span), "this is the tuple");
    return false;
}

static void assign(rx_checker *ck, const rx_node *target, const annotation *written,
                   const rx_value *value, uint32_t position);

static void unpack(rx_checker *ck, const rx_node *target, const rx_value *value,
                   uint32_t position) {
    rx_value items;
    if (!spread_for(ck, target, value, &items)) {
        if (value->kind == RX_V_EXPR) rx_settle_leaf(ck, value->expr);
        rx_bind_poison(ck->scopes, target);
        return;
    }
    const rx_value *item = items.items;
    uint32_t starred = items.count + 1 - rx_sibling_count(target->first);
    for (const rx_node *part = target->first; part; part = part->next) {
        bool is_star = part->kind == RX_N_STARRED;
        rx_value field =
            is_star ? (rx_value){RX_V_LIST, value->span, starred, .items = item} : *item;
        item += is_star ? starred : 1;
        assign(ck, is_star ? part->first : part, &(annotation){0}, &field, position);
    }
}

/* `position` is the count of names where the statement began. */
static void assign(rx_checker *ck, const rx_node *target, const annotation *written,
                   const rx_value *value, uint32_t position) {
    if (target->kind == RX_N_TUPLE || target->kind == RX_N_LIST) {
        unpack(ck, target, value, position);
    } else if (target->kind == RX_N_NAME) {
        if (rx_scope_position(ck->scopes) > position &&
            rx_is_bound_since(ck->scopes, target->name, position) && !rx_name_is(target->name, "_"))
            rx_report(ck->cx, RX_E_UNPACKING, target->span,
                      "`%.60s` is bound twice in one statement", target->name->text);
        bind_name(ck, target, written, *value);
    } else if (target->kind != RX_N_ERROR) {
        rx_diag *diag =
            rx_report(ck->cx, RX_E_NOT_RELAX, target->span,
                      "only a name can be assigned to, not `%s`", rx_quote(ck, target->span));
        rx_diag_help(ck->cx, diag,
                     "values never change in Relax; compute a new one and bind it to a name");
        rx_note_damage(ck);
    }
}

/* `k = I.meta_var(value)` names the value, and makes no binding. */
static bool is_meta_var(rx_checker *ck, const rx_node *value) {
    const rx_node *head = value->kind == RX_N_CALL ? value->first : NULL;
    return head && head->kind == RX_N_ATTRIBUTE && rx_name_is(head->name, "meta_var") &&
           rx_path_of(ck, head);
}

void rx_check_assignment(rx_checker *ck, const rx_node *target, const rx_node *annotation_or_null,
                         const rx_node *value) {
    if (target->kind == RX_N_NAME && value->kind == RX_N_NAME && rx_names_module(ck, value) &&
        (ck->module->name || rx_name_is(target->name, "cls"))) {
        rx_bind(ck->scopes, target->name,
                (rx_meaning){.kind = RX_MEANS_MODULE, .span = target->span});
        return;
    }
    rx_special special = rx_special_call(ck, value);
    if (target->kind == RX_N_NAME && (special == RX_MATCH_CAST || special == RX_MATCH_SHAPE)) {
        rx_check_match_cast(ck, target, annotation_or_null, value);
        return;
    }
    annotation written = {0};
    if (annotation_or_null)
        written = (annotation){annotation_or_null->span, rx_evaluate_sinfo(ck, annotation_or_null)};
    rx_value result = rx_evaluate(ck, value);
    if (target->kind == RX_N_NAME && is_meta_var(ck, value) && !rx_is_new_symbol(&result)) {
        result = settle_items(ck, &result);
        rx_bind_alias(ck, target, &result);
        return;
    }
    assign(ck, target, &written, &result, rx_scope_position(ck->scopes));
}
