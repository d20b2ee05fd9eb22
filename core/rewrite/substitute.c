/* What stands in the output for the variables and symbols of the input. */
#include "arith/prove.h"
#include "rewrite/steps.h"
#include "support/invariant.h"

void rx_replace_uses(rx_ir_rewriter *rw, const rx_var *var, rx_expr *leaf) {
    RX_ASSERT(rx_expr_is_leaf(leaf));
    RX_PUSH(rw->work, rw->leaf_log, (rx_replacement){var, rx_map_get(&rw->leaves, var)});
    rx_map_put(rw->work, &rw->leaves, var, leaf);
}

void rx_replace_symbol(rx_ir_rewriter *rw, const rx_symbol *symbol, const rx_dim *value) {
    RX_PUSH(rw->work, rw->dim_log, (rx_replacement){symbol, rx_map_get(&rw->dims, symbol)});
    rx_map_put(rw->work, &rw->dims, symbol, value);
    rw->substituted = (rx_map){0};
}

rx_symbol *rx_renew_symbol(rx_ir_rewriter *rw, const rx_symbol *symbol) {
    rx_symbol *fresh = rx_symbol_new(rw->cx, symbol->name, symbol->dtype, symbol->span);
    fresh->is_size_var = symbol->is_size_var;
    fresh->is_extent = symbol->is_extent;
    rx_replace_symbol(rw, symbol, rx_dim_symbol(fresh));
    return fresh;
}

rx_replacement_mark rx_save_replacements(const rx_ir_rewriter *rw) {
    return (rx_replacement_mark){rw->leaf_log.count, rw->dim_log.count};
}

static void undo(rx_ir_rewriter *rw, rx_map *map, rx_replacement replacement) {
    rx_map_put(rw->work, map, replacement.key, replacement.hidden);
}

void rx_restore_replacements(rx_ir_rewriter *rw, rx_replacement_mark mark) {
    if (rw->dim_log.count > mark.dims) rw->substituted = (rx_map){0};
    while (rw->leaf_log.count > mark.leaves)
        undo(rw, &rw->leaves, rw->leaf_log.items[--rw->leaf_log.count]);
    while (rw->dim_log.count > mark.dims)
        undo(rw, &rw->dims, rw->dim_log.items[--rw->dim_log.count]);
}

/* The latest copy of a variable, or else itself. */
static rx_var *copy_of(const rx_ir_rewriter *rw, const rx_var *var) {
    rx_var *copy = rx_map_get(&rw->copies, var);
    return copy ? copy : (rx_var *)var;
}

/* The leaf that replaces a variable or its copy, or NULL. */
static rx_expr *replacement_of(rx_ir_rewriter *rw, const rx_var *var, const rx_var *copy) {
    rx_expr *leaf = rx_map_get(&rw->leaves, var);
    if (!leaf) leaf = rx_map_get(&rw->leaves, copy);
    rw->has_new_values |= leaf != NULL;
    return leaf;
}

rx_expr *rx_rewritten_use(rx_ir_rewriter *rw, const rx_expr *use) {
    rx_var *var = copy_of(rw, use->var);
    rx_expr *leaf = rw->leaf_log.count ? replacement_of(rw, use->var, var) : NULL;
    if (leaf && leaf->kind != RX_X_VAR) return leaf;
    rx_expr *copy = rx_expr_use(rw->cx, use->span, leaf ? leaf->var : var);
    /* A recursive use knows less than its variable came to. */
    if (!leaf && use->sinfo != var->sinfo && var->sinfo == use->var->sinfo)
        copy->sinfo = rx_rewritten_sinfo(rw, use->sinfo);
    if (!rw->hooks->visit_use || copy->kind != RX_X_VAR) return copy;
    leaf = rw->hooks->visit_use(rw, copy);
    rw->has_new_values |= leaf != copy;
    return leaf;
}

static const rx_dim *value_of(void *state, const rx_dim *symbol) {
    const rx_dim *value = rx_map_get(&((rx_ir_rewriter *)state)->dims, symbol->symbol);
    return value ? value : symbol;
}

const rx_dim *rx_rewritten_dim(rx_ir_rewriter *rw, const rx_dim *dim) {
    if (!rw->dim_log.count || !dim->has_symbols) return dim;
    const rx_dim *filled = rx_dim_substitute(rw->cx, dim, value_of, rw);
    if (filled == dim) return dim;
    rw->has_new_values = true;
    return dim->kind == RX_DIM_SYMBOL ? filled : rx_simplify(rw->cx, filled);
}

static void rewrite_shape_var(rx_ir_rewriter *rw, rx_sinfo *tensor) {
    const rx_var *copy = copy_of(rw, tensor->shape_var);
    const rx_expr *leaf = replacement_of(rw, tensor->shape_var, copy);
    if (!leaf || leaf->kind == RX_X_VAR) {
        tensor->shape_var = leaf ? leaf->var : copy;
        return;
    }
    tensor->shape_var = NULL;
    tensor->dims = leaf->sinfo->dims;
    tensor->rank = leaf->sinfo->rank;
}

static const rx_sinfo *substitute(rx_ir_rewriter *rw, const rx_sinfo *sinfo) {
    rx_arena *scratch = &rw->cx->scratch;
    rx_arena_mark mark = rx_arena_save(scratch);
    rx_sinfo draft = *sinfo;
    if (sinfo->dims) {
        const rx_dim **dims = rx_alloc_array(scratch, (size_t)sinfo->rank, sizeof *dims);
        for (int32_t i = 0; i < sinfo->rank; i++) dims[i] = rx_rewritten_dim(rw, sinfo->dims[i]);
        draft.dims = dims;
    }
    const rx_sinfo **fields = rx_alloc_array(scratch, sinfo->count, sizeof *fields);
    for (uint32_t i = 0; i < sinfo->count; i++)
        fields[i] = rx_rewritten_sinfo(rw, sinfo->fields[i]);
    draft.fields = fields;
    if (sinfo->value) draft.value = rx_rewritten_dim(rw, sinfo->value);
    if (sinfo->result) draft.result = rx_rewritten_sinfo(rw, sinfo->result);
    if (sinfo->shape_var) rewrite_shape_var(rw, &draft);
    sinfo = rx_sinfo_intern(rw->cx, &draft);
    rx_arena_restore(scratch, mark);
    return sinfo;
}

const rx_sinfo *rx_substitute_sinfo(rx_ir_rewriter *rw, const rx_sinfo *sinfo) {
    if (sinfo->has_shape_var) return substitute(rw, sinfo);
    if (!sinfo->has_symbols) return sinfo;
    const rx_sinfo *known = rx_map_get(&rw->substituted, sinfo);
    if (!known) {
        known = substitute(rw, sinfo);
        rx_map_put(rw->work, &rw->substituted, sinfo, known);
    }
    rw->has_new_values |= known != sinfo;
    return known;
}

rx_var *rx_copy_var(rx_ir_rewriter *rw, const rx_var *var) {
    const rx_sinfo *sinfo = rx_rewritten_sinfo(rw, var->sinfo);
    rx_var *copy = rx_alloc(&rw->cx->arena, sizeof *copy);
    *copy = (rx_var){var->name, sinfo, var->span, .origin = var, .is_generated = var->is_generated};
    if (var->symbol) {
        const rx_dim *value = rx_rewritten_dim(rw, rx_dim_symbol(var->symbol));
        copy->symbol = value->kind == RX_DIM_SYMBOL ? value->symbol : NULL;
    }
    rx_map_put(rw->work, &rw->copies, var, copy);
    return copy;
}
