#include "run/builtins/builtin.h"

#include "run/interpret.h"
#include "run/text.h"

static const rx_run_builtin *find(rx_run *run, const void *key, const char *name) {
    static const rx_run_builtin *const tables[] = {rx_call_builtins, rx_effect_builtins,
                                                   rx_memory_builtins, rx_shape_builtins,
                                                   rx_vm_builtins};
    static const rx_run_builtin none;
    rx_map_slot *known = rx_map_place(&run->cx.arena, &run->builtins, key);
    for (size_t i = 0; i < RX_COUNT(tables) && !known->value; i++)
        for (const rx_run_builtin *row = tables[i]; row->name; row++)
            if (strcmp(row->name, name) == 0) known->value = (void *)row;
    if (!known->value) known->value = (void *)&none;
    return known->value == &none ? NULL : known->value;
}

/* In the tables an operator has its `R.`, so no packed function can pass for one. */
const rx_run_builtin *rx_builtin_for(rx_run *run, const rx_op *op) {
    bool is_known = rx_map_get(&run->builtins, op);
    return find(run, op, is_known ? "" : rx_format(&run->cx.scratch, "R.%s", rx_op_name(op)));
}

rx_run_value *rx_builtin_argument(rx_run *run, const rx_invocation *in, uint32_t index,
                                  rx_run_kind kind) {
    if (index >= in->count)
        return rx_run_fail(run, RX_E_RUN_ARGUMENT, "`%s` needs more than %u arguments",
                           in->builtin->name, in->count);
    rx_run_value *value = in->args[index];
    bool is_integer = kind == RX_R_SCALAR;
    if (kind == RX_R_ANY ||
        (value->kind == kind && !(is_integer && rx_dtype_is_real(value->dtype))))
        return value;
    return rx_run_fail(run, RX_E_RUN_ARGUMENT, "argument %u of `%s` is %s, but it must be %s",
                       index + 1, in->builtin->name, rx_value_description(&run->cx.scratch, value),
                       is_integer ? "an integer" : rx_run_kind_text(kind));
}

static rx_run_value *invoke(rx_run *run, const rx_invocation *in) {
    for (uint32_t i = 0; i < in->builtin->takes; i++)
        if (!rx_builtin_argument(run, in, i, in->builtin->kinds[i])) return NULL;
    return in->builtin->run(run, in);
}

/* The call of the operator that a packed call stands for, or NULL. */
static const rx_expr *unpacked(rx_run *run, const rx_expr *call) {
    const rx_expr *known = rx_map_get(&run->unpacked_calls, call);
    if (!known) {
        known = rx_unpack_call(&run->cx, call);
        rx_map_put(&run->cx.arena, &run->unpacked_calls, call, known = known ? known : call);
    }
    return known == call ? NULL : known;
}

rx_run_value *rx_invoke_builtin(rx_run *run, const rx_run_builtin *builtin, const rx_expr *call) {
    const rx_expr *of_operator = rx_call_has(&call->call, RX_CALLS) ? unpacked(run, call) : NULL;
    if (of_operator) return rx_run_expr(run, of_operator);
    rx_run_values values = rx_run_exprs(run, call->call.operands, call->call.operand_count);
    if (!values.items) return NULL;
    return invoke(run,
                  &(rx_invocation){builtin, &call->call, values.items, values.count, call->sinfo});
}

rx_run_value *rx_call_packed(rx_run *run, const rx_name *name, rx_run_values arguments) {
    const rx_run_builtin *builtin =
        strncmp(name->text, "R.", 2) ? find(run, name, name->text) : NULL;
    if (builtin)
        return invoke(run, &(rx_invocation){builtin, NULL, arguments.items, arguments.count, NULL});
    const rx_global *exported = rx_exported_as(run, name);
    if (exported) {
        rx_run_value *callee = rx_run_global(run, exported);
        return callee ? rx_call_value(run, callee, arguments) : NULL;
    }
    if (run->has_stopped) return NULL;
    rx_run_fail(run, RX_E_CANNOT_RUN, "the packed function `%.200s` is unknown", name->text);
    rx_diag_help(&run->cx, rx_run_fault(run),
                 "it is registered outside the program; write it as a `@T.prim_func` to run it");
    return NULL;
}

rx_run_value *rx_field_of(rx_run *run, rx_run_value *tuple, int64_t index) {
    if (tuple->kind == RX_R_TUPLE && index >= 0 && index < tuple->count)
        return tuple->fields[index];
    return rx_run_fail(run, RX_E_RUN_INDEX, "%s has no field %lld",
                       rx_value_description(&run->cx.scratch, tuple), (long long)index);
}
