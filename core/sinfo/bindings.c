/* Binding symbols, filling them in, and erasing those that have no meaning outside. */
#include "sinfo/bindings.h"
#include "arith/prove.h"
#include "sinfo/relate.h"

const rx_symbol_match *rx_match_of(const rx_bindings *bindings, const rx_symbol *symbol) {
    const rx_symbol_match *own = rx_map_get(&bindings->symbols, symbol);
    const rx_symbol_match *settled =
        bindings->settled ? rx_map_get(bindings->settled, symbol) : NULL;
    return settled && (settled->first || !own) ? settled : own;
}

static void bind_dim(rx_bindings *bindings, const rx_dim *expected, const rx_dim *found) {
    if (expected->kind != RX_DIM_SYMBOL) return;
    rx_symbol_match *binding = rx_map_get(&bindings->symbols, expected->symbol);
    if (!binding) {
        binding = RX_NEW(&bindings->cx->scratch, rx_symbol_match);
        rx_map_put(&bindings->cx->scratch, &bindings->symbols, expected->symbol, binding);
    }
    if (!binding->first) binding->first = found;
    if (!binding->literal && found && rx_dim_is_int(found)) binding->literal = found;
}

void rx_bind_symbols(rx_bindings *bindings, const rx_sinfo *expected, const rx_sinfo *found) {
    if (!expected->has_symbols || expected->kind == RX_S_CALLABLE) return;
    if (found && (found->kind != expected->kind || found->count != expected->count)) found = NULL;
    for (uint32_t i = 0; i < expected->count; i++)
        rx_bind_symbols(bindings, expected->fields[i], found ? found->fields[i] : NULL);
    if (expected->value)
        bind_dim(bindings, expected->value,
                 found && found->dtype == expected->dtype ? found->value : NULL);
    bool paired = found && found->dims && found->rank == expected->rank;
    for (int32_t i = 0; expected->dims && i < expected->rank; i++)
        bind_dim(bindings, expected->dims[i], paired ? found->dims[i] : NULL);
    if (expected->shape_var && found && (found->dims || found->shape_var) &&
        !rx_map_get(&bindings->shapes, expected->shape_var))
        rx_map_put(&bindings->cx->scratch, &bindings->shapes, expected->shape_var, found);
}

static const rx_dim *meaning_of(void *state, const rx_dim *symbol) {
    const rx_bindings *bindings = state;
    const rx_symbol_match *binding = rx_match_of(bindings, symbol->symbol);
    if (binding) return binding->first;
    bool lasts =
        bindings->env ? rx_env_has(bindings->env, symbol->symbol) : bindings->keeps_free_symbols;
    return lasts ? symbol : NULL;
}

static const rx_dim *instantiate_dim(rx_bindings *bindings, const rx_dim *dim) {
    const rx_dim *filled = rx_dim_substitute(bindings->cx, dim, meaning_of, bindings);
    return filled && filled != dim ? rx_simplify(bindings->cx, filled) : filled;
}

/* NULL if any is lost. */
static const rx_dim *const *instantiate_dims(rx_bindings *bindings, const rx_sinfo *sinfo) {
    const rx_dim **dims = RX_NEW_ARRAY(&bindings->cx->scratch, const rx_dim *, (size_t)sinfo->rank);
    for (int32_t i = 0; i < sinfo->rank; i++) {
        dims[i] = instantiate_dim(bindings, sinfo->dims[i]);
        if (!dims[i]) return NULL;
    }
    return dims;
}

const rx_sinfo *rx_instantiate(rx_bindings *bindings, const rx_sinfo *sinfo) {
    if (!sinfo->has_symbols || sinfo->kind == RX_S_CALLABLE) return sinfo;
    rx_context *cx = bindings->cx;
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    rx_sinfo draft = *sinfo;
    if (sinfo->count) {
        const rx_sinfo **fields = RX_NEW_ARRAY(&cx->scratch, const rx_sinfo *, sinfo->count);
        for (uint32_t i = 0; i < sinfo->count; i++) {
            bool repeats = i && sinfo->fields[i] == sinfo->fields[i - 1];
            fields[i] = repeats ? fields[i - 1] : rx_instantiate(bindings, sinfo->fields[i]);
        }
        draft.fields = fields;
    }
    if (sinfo->value) draft.value = instantiate_dim(bindings, sinfo->value);
    if (sinfo->dims) draft.dims = instantiate_dims(bindings, sinfo);
    if (sinfo->shape_var && !bindings->keeps_shape_vars) {
        const rx_sinfo *met = rx_map_get(&bindings->shapes, sinfo->shape_var);
        draft.shape_var = met ? met->shape_var : NULL;
        draft.dims = met ? met->dims : NULL;
        if (met) draft.rank = met->rank;
    }
    sinfo = rx_sinfo_intern(cx, &draft);
    rx_arena_restore(&cx->scratch, mark);
    return sinfo;
}

const rx_sinfo *rx_sinfo_erase(rx_context *cx, const rx_shape_env *env, const rx_sinfo *sinfo) {
    return rx_instantiate(&(rx_bindings){.cx = cx, .env = env}, sinfo);
}

const rx_sinfo *rx_sinfo_erase_symbols(rx_context *cx, const rx_shape_env *env,
                                       const rx_sinfo *sinfo) {
    return rx_instantiate(&(rx_bindings){.cx = cx, .env = env, .keeps_shape_vars = true}, sinfo);
}
