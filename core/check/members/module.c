#include "check/members/module.h"

#include "check/kernels/kernel.h"
#include "check/members/attributes.h"
#include "check/members/calls.h"
#include "check/members/frame.h"
#include "check/members/function.h"
#include "check/members/python.h"
#include "check/members/signature.h"
#include "check/names/path.h"
#include "check/names/scope.h"
#include "check/names/sizes.h"
#include "check/recovery.h"
#include "check/rules/accesses.h"
#include "check/rules/agree.h"
#include "check/rules/purity.h"
#include "check/rules/unused.h"
#include "check/statements/emit.h"
#include "check/statements/statement.h"
#include "check/values/evaluate.h"
#include "sinfo/relate.h"

static rx_global *add_global(rx_checker *ck, rx_global_kind kind, const rx_node *name,
                             rx_span span) {
    rx_context *cx = ck->cx;
    rx_global *global = RX_NEW(&cx->arena, rx_global);
    *global = (rx_global){kind, name->kind == RX_N_NAME ? name->name : rx_intern(cx, "_"), span,
                          name->span, .sinfo = rx_sinfo_poison(cx)};
    RX_PUSH(&cx->arena, ck->module->globals, global);
    rx_add_reference(ck, RX_REF_GLOBAL, name->span, global);
    const rx_global *earlier = rx_map_get(&ck->members->globals, global->name);
    if (name->kind != RX_N_NAME) {
        ck->members->has_lost_members = true;
    } else if (earlier) {
        rx_diag *diag = rx_report(cx, RX_E_DUPLICATE_NAME, name->span,
                                  "the module has two functions named `%.60s`", global->name->text);
        rx_diag_related(cx, diag, earlier->name_span, "the first is here");
    } else {
        rx_map_put(&cx->arena, &ck->members->globals, global->name, global);
    }
    return global;
}

/* Without a decorator to say so, annotations from `T` show a kernel. */
static bool looks_like_kernel(rx_checker *ck, const rx_node *def) {
    const rx_node *param = rx_child(def, RX_DEF_PARAMS)->first;
    const rx_node *annotation = param && param->kind == RX_N_PARAM ? param->first : NULL;
    const rx_path *path = annotation ? rx_path_of(ck, rx_head_of(annotation)) : NULL;
    return rx_path_is(path, "T.Buffer") || rx_path_is(path, "T.handle");
}

static void declare_def(rx_checker *ck, const rx_node *def, bool has_base) {
    const rx_node *decorator, *name = rx_child(def, RX_DEF_NAME);
    rx_def_kind kind = rx_kind_of_def(ck, def, &decorator);
    if (def->flags & RX_F_VERBATIM || (kind == RX_DEF_UNDECORATED && has_base))
        kind = RX_DEF_PYTHON;
    if ((kind == RX_DEF_UNDECORATED || kind == RX_DEF_UNKNOWN) && looks_like_kernel(ck, def)) {
        if (!(def->flags & RX_F_RECOVERED) && !(decorator && decorator->kind == RX_N_ERROR))
            rx_report(ck->cx, RX_E_DECORATOR, name->span,
                      "the kernel `%s` needs the decorator `@T.prim_func`",
                      rx_quote(ck, name->span));
        kind = RX_DEF_KERNEL;
    }
    if (kind == RX_DEF_KERNEL) {
        rx_read_kernel(ck, add_global(ck, RX_G_KERNEL, name, def->span), def);
        return;
    }
    if (kind == RX_DEF_PYTHON) {
        rx_global *global = add_global(ck, RX_G_PYTHON, name, def->span);
        global->sinfo = rx_sinfo_extern(ck->cx);
        global->python = rx_read_python(ck, def->span);
        return;
    }
    rx_global *global = add_global(ck, RX_G_FUNCTION, name, def->span);
    rx_forget_history(ck->scopes);
    const rx_frame *frame = rx_read_signature(ck, def);
    global->function = frame->function;
    global->sinfo = rx_declared_callable(ck, frame);
}

static void check_member(rx_checker *ck, const rx_node *node) {
    rx_special special = rx_special_call(ck, node);
    if (special == RX_MODULE_ATTRS) {
        rx_check_module_attrs(ck, node);
        return;
    }
    if (special == RX_MODULE_GLOBAL_INFOS) {
        rx_check_global_infos(ck, node);
        return;
    }
    if (node->kind == RX_N_STRING || (node->kind == RX_N_SIMPLE && rx_name_is(node->name, "pass")))
        return;
    bool is_assignment =
        node->kind == RX_N_ASSIGN && node->first->kind == RX_N_NAME && !node->first->next->next;
    rx_value value =
        is_assignment ? rx_evaluate(ck, node->first->next) : (rx_value){.kind = RX_V_NONE};
    if (node->kind == RX_N_ERROR || node->kind == RX_N_ELLIPSIS) value = rx_evaluate(ck, node);
    if (value.kind == RX_V_EXPR && value.expr->kind == RX_X_EXTERN) {
        rx_global *global = add_global(ck, RX_G_EXTERN, node->first, node->span);
        global->sinfo = value.expr->sinfo;
        global->extern_symbol = value.expr->string;
        return;
    }
    ck->members->has_lost_members = ck->module->has_unread_infos = true;
    if (is_assignment) rx_bind_poison(ck->scopes, node->first);
    if (rx_value_is_poison(&value) || ck->members->has_stray_member) return;
    ck->members->has_stray_member = true;
    rx_diag *diag =
        rx_report(ck->cx, RX_E_NOT_RELAX, rx_first_line(ck, node->span),
                  "a module holds functions and its own attributes, but this is neither");
    rx_diag_help(ck->cx, diag, "%s",
                 is_assignment ? "assign a constant above the module"
                               : "if it belongs to the function above, indent it further");
}

/* Another library's decorator may wrap a module, so only a name that TVM lacks is a fault. */
static void check_class_decorators(rx_checker *ck, const rx_node *node) {
    for (const rx_node *decorator = node->first->first; decorator; decorator = decorator->next) {
        const rx_node *callee = rx_head_of(decorator);
        const rx_path *path = rx_path_of(ck, callee);
        if (path && path->kind == RX_PATH_MISSING) rx_reject_path(ck, path, callee->span);
    }
}

static void declare_class(rx_checker *ck, const rx_node *node) {
    const rx_node *name = rx_child(node, RX_CLASS_NAME), *body = rx_child(node, RX_CLASS_BODY),
                  *bases = rx_optional_child(node, RX_CLASS_BASES);
    ck->module->name = name->kind == RX_N_NAME ? name->name : rx_intern(ck->cx, "Module");
    ck->members->has_lost_members = body->flags & RX_F_INCOMPLETE;
    check_class_decorators(ck, node);
    if (bases && bases->first && !(node->flags & RX_F_RECOVERED))
        ck->module->bases = rx_read_python(ck, bases->span);
    if (body->first && body->first->kind == RX_N_STRING) ck->module->docstring = body->first->span;
    rx_bind(ck->scopes, ck->module->name,
            (rx_meaning){.kind = RX_MEANS_MODULE, .span = name->span});
    for (const rx_node *member = body->first; member; member = member->next) {
        if (member->kind == RX_N_DEF) {
            ck->members->has_stray_member = false;
            continue;
        }
        rx_guess guess = rx_begin_guess(ck->cx, member);
        check_member(ck, member);
        rx_end_guess(ck->cx, guess);
    }
    for (const rx_node *member = body->first; member && !rx_should_stop(ck);
         member = member->next) {
        if (member->kind != RX_N_DEF) continue;
        declare_def(ck, member, bases && bases->first);
        /* Its end may have been taken for statements of the module. */
        const rx_function *function = RX_LAST(ck->module->globals)->function;
        if (function && member->next && member->next->kind != RX_N_DEF &&
            ck->members->has_lost_members)
            ((rx_frame *)rx_map_get(&ck->members->frames, function))->recovery.is_damaged = true;
    }
}

/* Calls of functions further down saw only what those declared. TVM checks them again at the end.
 */
static void check_early_calls(rx_checker *ck) {
    for (uint32_t i = 0; i < ck->members->early_calls.count; i++) {
        const rx_binding *binding = ck->members->early_calls.items[i];
        const rx_call *call = &binding->value->call;
        const rx_sinfo *callee = call->callee->global->sinfo;
        if (callee->kind != RX_S_CALLABLE || callee->count != call->operand_count ||
            callee == call->callee->sinfo)
            continue;
        rx_arena_mark mark = rx_arena_save(&ck->cx->scratch);
        const rx_sinfo **arguments =
            rx_alloc_array(&ck->cx->scratch, callee->count, sizeof *arguments);
        for (uint32_t k = 0; k < callee->count; k++) arguments[k] = call->operands[k]->sinfo;
        rx_expr value = *binding->value;
        value.sinfo = rx_sinfo_match_call(ck->cx, callee, arguments).result;
        if (value.sinfo)
            rx_check_annotation(ck, binding->var, binding->annotation, binding->var->sinfo, &value,
                                true);
        rx_arena_restore(&ck->cx->scratch, mark);
    }
}

static void check_functions(rx_checker *ck) {
    rx_module *module = ck->module;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        rx_global *global = module->globals.items[i];
        if (!global->function) continue;
        uint32_t errors = ck->cx->error_count, first = ck->members->finished.count;
        rx_frame *frame = rx_map_get(&ck->members->frames, global->function);
        global->sinfo = rx_check_body(ck, frame);
        bool is_sound = ck->cx->error_count == errors;
        for (uint32_t k = first; k < ck->members->finished.count; k++)
            is_sound &= !ck->members->finished.items[k]->recovery.is_damaged &&
                        !ck->members->finished.items[k]->recovery.has_broken_header;
        if (is_sound) rx_warn_unused(ck, global->function);
    }

    check_early_calls(ck);
    for (uint32_t i = 0; i < ck->members->finished.count; i++)
        rx_check_purity(ck, ck->members->finished.items[i]);
}

rx_module *rx_check_module(rx_checker *ck, const rx_node *node, rx_dialect dialect,
                           const rx_survey *survey, rx_dated_parts *dated) {
    uint32_t position = rx_scope_position(ck->scopes);
    rx_module *module = ck->module = RX_NEW(&ck->cx->arena, rx_module);
    *module = (rx_module){.span = node->span,
                          .attrs = {.kind = RX_A_DICT},
                          .global_infos = {.kind = RX_A_DICT},
                          .dialect = dialect};
    *ck->members = (rx_module_state){.is_old = survey->is_old,
                                     .infers_purity = survey->is_old && !survey->states_purity,
                                     .dated = dated};
    if (ck->members->infers_purity || ck->sizing->sizes.count)
        ck->members->calls = rx_build_call_graph(ck, node);
    ck->normalizer->captures.count = 0;
    ck->eval->annotations = (rx_map){0};

    rx_forget_history(ck->scopes);
    if (node->kind == RX_N_CLASS) {
        declare_class(ck, node);
    } else {
        declare_def(ck, node, false);
    }
    rx_link_kernels(ck);
    rx_note_outer_names_of_kernels(ck);
    check_functions(ck);
    rx_check_accesses(ck->cx, module, ck->program->text, ck->sizing->sizes.count > 0);
    rx_end_names(ck->scopes, position, NULL);
    ck->module = NULL;
    *ck->members = (rx_module_state){0};
    return module;
}
