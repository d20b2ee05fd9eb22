/* Moves a group into a function of its own, and calls that in its place. */
#include "ops/infer.h"
#include "passes/analysis/sinfo_key.h"
#include "passes/lower/fuse_ops/interface.h"
#include "passes/lower/kernels.h"

typedef struct {
    rx_ir_rewriter *rw;
    const rx_fusion_group *group;
    rx_group_interface interface;
    rx_span span;
} outliner;

static rx_expr *symbol_as_leaf(rx_context *cx, rx_span span, rx_symbol *symbol) {
    return rx_expr_prim(cx, span, rx_dim_symbol(symbol));
}

/* The symbols that no parameter defines come in a last one, the Shape `tir_vars`. TVM lists them in
 * the order of a hash table, which is most often from the last to the first. */
static void pass_free_symbols(outliner *o) {
    rx_context *cx = o->rw->cx;
    rx_arena *work = o->rw->work;
    rx_free_symbols *symbols = &o->interface.symbols;
    RX_VEC(const rx_dim *) sizes = {0};
    for (uint32_t i = symbols->found.count; i > 0; i--) {
        rx_symbol *symbol = symbols->found.items[i - 1];
        rx_env_define(&symbols->env, symbol);
        if (symbol->dtype == RX_INT64) {
            RX_PUSH(work, sizes, rx_dim_symbol(symbol));
            continue;
        }
        rx_group_value scalar = {symbol_as_leaf(cx, o->span, symbol),
                                 .number = o->interface.params.count};
        RX_PUSH(work, o->interface.params, RX_COPY(work, &scalar, 1));
    }
    if (!sizes.count) return;
    rx_group_value shape = {rx_expr_shape(cx, o->span, sizes.items, sizes.count),
                            .name = rx_intern(cx, "tir_vars")};
    RX_PUSH(work, o->interface.params, RX_COPY(work, &shape, 1));
}

/* ---- Telling like groups, before a function is built. */

static void spell_member(const outliner *o, rx_keys *keys, const rx_fusion_node *member) {
    const rx_expr *value = member->binding->value;
    uint32_t count;
    rx_expr *const *operands = rx_member_operands(member, &count);
    rx_key_word(keys, (uint64_t)count << 8 | value->kind);
    for (uint32_t i = 0; i < count; i++) {
        const rx_group_value *operand = rx_value_of_leaf(o->rw->cx, &o->interface, operands[i]);
        rx_key_address(keys, operand ? NULL : operands[i]->sinfo);
        if (operand) rx_key_local(keys, operand);
    }
    rx_key_local(keys, rx_value_of_member(&o->interface, member));
    rx_key_sinfo(keys, member->binding->var->sinfo);
    if (value->kind == RX_X_FIELD) {
        rx_key_word(keys, value->field.index);
        return;
    }
    const rx_call *call = &value->call;
    const rx_attr *in_place = rx_call_attr(call, "inplace_indices");
    rx_key_address(keys, rx_called_kernel(value)->name);
    rx_key_word(keys, (uint64_t)(in_place ? in_place->count : 0) << 8 | call->operand_count);
    for (uint32_t i = 0; in_place && i < in_place->count; i++)
        rx_key_word(keys, (uint64_t)in_place->items[i].integer);
    if (call->operand_count > RX_TIR_VARS) rx_key_sinfo(keys, call->operands[RX_TIR_VARS]->sinfo);
}

static const void **entry_of(const outliner *o, rx_keys *keys) {
    const rx_group_interface *interface = &o->interface;
    rx_key_word(keys, (uint64_t)interface->params.count << 32 | o->group->outputs.count);
    for (uint32_t i = 0; i < interface->params.count; i++) {
        rx_key_local(keys, interface->params.items[i]);
        rx_key_sinfo(keys, interface->params.items[i]->argument->sinfo);
    }
    for (uint32_t i = 0; i < o->group->members.count; i++) {
        const rx_fusion_node *member = o->group->members.items[i];
        if (!rx_value_of_member(interface, member)->argument) spell_member(o, keys, member);
    }
    for (uint32_t i = 0; i < o->group->outputs.count; i++)
        rx_key_local(keys, rx_value_of_member(interface, o->group->outputs.items[i]));
    return rx_key_entry(keys);
}

/* ---- The function */

static const rx_name *function_name(const outliner *o) {
    rx_buffer name = {.arena = o->rw->work};
    rx_write(&name, "fused");
    for (uint32_t i = 0; i < o->group->members.count; i++) {
        const rx_global *kernel = rx_called_kernel(o->group->members.items[i]->binding->value);
        if (!kernel) continue;
        rx_write_char(&name, '_');
        rx_write(&name, kernel->name->text);
    }
    return rx_intern_bytes(o->rw->cx, name.bytes, name.length);
}

static rx_var *new_param(rx_ir_rewriter *rw, rx_group_value *param) {
    const rx_expr *argument = param->argument;
    const rx_name *name = param->name;
    if (!name || argument->kind == RX_X_FIELD)
        name = rx_numbered_name(rw->cx, name ? name->text : "param", "_",
                                name ? argument->field.index : param->number);
    rx_var *var = rx_var_new(rw->cx, name, argument->span, rx_rewritten_sinfo(rw, argument->sinfo));
    param->use = rx_expr_use(rw->cx, argument->span, var);
    return var;
}

static rx_expr *inner_value(const outliner *o, const rx_fusion_node *member) {
    rx_ir_rewriter *rw = o->rw;
    rx_context *cx = rw->cx;
    const rx_expr *value = member->binding->value;
    uint32_t count;
    rx_expr *const *operands = rx_member_operands(member, &count);
    rx_expr **inner = RX_COPY(rw->work, operands, count);
    for (uint32_t i = 0; i < count; i++) {
        const rx_group_value *operand = rx_value_of_leaf(cx, &o->interface, operands[i]);
        if (operand) inner[i] = operand->use;
    }
    if (value->kind == RX_X_FIELD)
        return rx_expr_field(cx, value->span, inner[0], value->field.index);
    rx_call call = value->call;
    call.operands = RX_COPY(&cx->arena, call.operands, call.operand_count);
    for (uint32_t i = 0; i < call.operand_count; i++)
        call.operands[i] = i == RX_KERNEL_INPUTS ? rx_expr_tuple(cx, value->span, inner, count)
                                                 : rx_rewritten(rw, call.operands[i]);
    const rx_sinfo **outputs = RX_COPY(&cx->arena, call.sinfo_args, call.sinfo_arg_count);
    for (uint32_t i = 0; i < call.sinfo_arg_count; i++)
        outputs[i] = rx_rewritten_sinfo(rw, outputs[i]);
    call.sinfo_args = outputs;
    /* An omitted constant fitted any parameter. Otherwise only names have changed. */
    if (rx_expr_is_omitted(value->call.operands[RX_KERNEL_INPUTS]))
        return rx_expr_call(cx, value->span, &call);
    return rx_inferred_call(cx, value->span, &call, rx_rewritten_sinfo(rw, value->sinfo));
}

static rx_expr *build_body(const outliner *o) {
    rx_ir_rewriter *rw = o->rw;
    const rx_fusion_group *group = o->group;
    rw->builder.at.in_dataflow = true;
    for (uint32_t i = 0; i < group->members.count; i++) {
        const rx_fusion_node *member = group->members.items[i];
        rx_group_value *result = rx_value_of_member(&o->interface, member);
        if (result->argument) continue;
        rw->builder.statement = member->binding->statement;
        result->use =
            rx_build_binding(&rw->builder, member->binding->var->name, inner_value(o, member));
        if (member->parent && result->use->kind == RX_X_VAR)
            result->use->var->origin = member->binding->var;
    }
    rx_expr **results = RX_NEW_ARRAY(rw->work, rx_expr *, group->outputs.count);
    for (uint32_t i = 0; i < group->outputs.count; i++)
        results[i] = rx_value_of_member(&o->interface, group->outputs.items[i])->use;
    return group->outputs.count == 1
               ? results[0]
               : rx_expr_tuple(rw->cx, o->span, results, group->outputs.count);
}

static const rx_global *add_function(const outliner *o) {
    rx_ir_rewriter *rw = o->rw;
    const rx_group_interface *interface = &o->interface;
    rx_replacement_mark mark = rx_save_replacements(rw);
    for (uint32_t i = 0; i < interface->symbols.env.definitions.count; i++)
        rx_renew_symbol(rw, interface->symbols.env.definitions.items[i].symbol);
    rx_var **params = RX_NEW_ARRAY(rw->work, rx_var *, interface->params.count);
    for (uint32_t i = 0; i < interface->params.count; i++)
        params[i] = new_param(rw, interface->params.items[i]);
    rx_function *function =
        rx_function_new(rw->cx, function_name(o), params, interface->params.count);
    function->is_private = true;
    function->attrs = rx_dict_with(rw->cx, &function->attrs, "Primitive", rx_attr_bool(true));
    rx_builder_scope scope = rx_begin_function(&rw->builder, function);
    rx_end_function(&rw->builder, scope, function, build_body(o));
    rx_restore_replacements(rw, mark);
    return rx_add_member(
        rw, &(rx_global){RX_G_FUNCTION, function->name, o->span, .function = function});
}

/* ---- The call */

static rx_expr *call_of(const outliner *o, const rx_global *callee) {
    rx_ir_rewriter *rw = o->rw;
    rx_call call = {.callee = rx_use_member(rw, o->span, callee),
                    .operands = RX_NEW_ARRAY(&rw->cx->arena, rx_expr *, o->interface.params.count),
                    .operand_count = o->interface.params.count};
    for (uint32_t i = 0; i < call.operand_count; i++)
        call.operands[i] =
            rx_leaf(rw->cx, rx_rewritten(rw, o->interface.params.items[i]->argument));
    return rx_expr_call(rw->cx, o->span, &call);
}

/* Like groups share a function, so the comments of all members stay with the call. */
static const rx_node_comments *comments_of(rx_arena *arena, const rx_fusion_group *group) {
    const rx_node_comments *comments = RX_LAST(group->members)->binding->comments;
    for (uint32_t i = group->members.count - 1; i > 0; i--) {
        const rx_node_comments *earlier = group->members.items[i - 1]->binding->comments;
        if (earlier) comments = rx_comments_under(arena, comments, earlier);
    }
    return comments;
}

static void place_call(const outliner *o, rx_expr *call) {
    rx_ir_rewriter *rw = o->rw;
    const rx_fusion_group *group = o->group;
    rx_var *var;
    if (group->outputs.count == 1) {
        var = rx_bind_in_place_of(rw, group->outputs.items[0]->binding, call);
    } else {
        rx_expr *tuple = rx_build_binding(&rw->builder, NULL, call);
        var = tuple->var;
        for (uint32_t i = 0; i < group->members.count; i++) {
            for (uint32_t j = 0; j < group->outputs.count; j++) {
                if (group->outputs.items[j] != group->members.items[i]) continue;
                rx_expr *field = rx_expr_field(rw->cx, o->span, tuple, j);
                rx_bind_in_place_of(rw, group->members.items[i]->binding, field)
                    ->binding->comments = NULL;
            }
        }
    }
    var->binding->comments = comments_of(&rw->cx->arena, group);
}

const rx_global *rx_outline_group(rx_ir_rewriter *rw, rx_keys *functions,
                                  const rx_fusion_group *group) {
    outliner o = {rw, group, rx_interface_of(rw->cx, rw->work, group),
                  RX_LAST(group->members)->binding->value->span};
    pass_free_symbols(&o);
    const void **callee = entry_of(&o, functions);
    if (!*callee) *callee = add_function(&o);
    place_call(&o, call_of(&o, *callee));
    return *callee;
}
