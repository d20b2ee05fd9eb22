#include "print/printer.h"

/* Larger StructInfo seldom repeats, and a copy would double its memory. */
enum { LARGEST_KEPT_ANNOTATION = 256 };

typedef struct {
    const rx_doc *doc; /* NULL until it is seen again */
    uint32_t naming;
} annotation;

static const rx_name *wish_of(const rx_printer *p, const rx_symbol *symbol) {
    return rx_wished_name(p, symbol, symbol->name);
}

static rx_printed_symbol *add_symbol(rx_printer *p, const rx_symbol *symbol, const rx_name *name) {
    rx_printed_symbol *printed = RX_NEW(p->arena, rx_printed_symbol);
    *printed = (rx_printed_symbol){name, symbol, RX_SYMBOL_DECLARED};
    rx_map_put(p->arena, &p->symbols, symbol, printed);
    return printed;
}

static void declare_type_var(rx_printer *p, const rx_name *name) {
    rx_name_use *use = rx_name_use_of(&p->names, name);
    if (!use->is_declared) RX_PUSH(p->arena, p->type_vars, name);
    use->is_type_var = use->is_declared = true;
}

static const rx_printed_symbol *printed_symbol(rx_printer *p, const rx_symbol *symbol) {
    rx_printed_symbol *printed = rx_map_get(&p->symbols, symbol);
    if (printed) return printed;
    bool is_type_var =
        rx_dialect_of(p) >= RX_TVM_0_27 && p->place == RX_IN_HEADER && symbol->dtype == RX_INT64;
    rx_name_role role = is_type_var ? RX_NAME_TYPE_VAR : RX_NAME_SYMBOL;
    printed = add_symbol(p, symbol, rx_names_take(&p->names, wish_of(p, symbol), role));
    if (is_type_var) {
        printed->form = RX_SYMBOL_TYPE_VAR;
        rx_keeps_size_var(p, symbol);
        declare_type_var(p, printed->name);
    } else {
        RX_PUSH(p->arena, p->declarations, printed);
    }
    return printed;
}

static void write_symbol(rx_speller *speller, const rx_symbol *symbol) {
    rx_printer *p = (rx_printer *)speller;
    rx_link_open(p, RX_LINK_SYMBOL, symbol->span, false);
    rx_print_name(p, printed_symbol(p, symbol)->name);
    rx_link_close(p);
}

static void write_var(rx_speller *speller, const rx_var *var) {
    rx_print_var((rx_printer *)speller, var);
}

/* Whether `dim` has a symbol that Python would not know while it reads the signature. */
static bool needs_quotes(rx_printer *p, const rx_dim *dim, bool is_whole) {
    if (!dim || !dim->has_symbols) return false;
    if (dim->kind != RX_DIM_SYMBOL) {
        return needs_quotes(p, dim->operands[0], false) ||
               needs_quotes(p, dim->operands[1], false) || needs_quotes(p, dim->operands[2], false);
    }
    const rx_printed_symbol *printed = printed_symbol(p, dim->symbol);
    return printed->form == RX_SYMBOL_TYPE_VAR ? !is_whole : printed->form == RX_SYMBOL_DECLARED;
}

static bool is_quoted(rx_speller *speller, const rx_dim *dim) {
    rx_printer *p = (rx_printer *)speller;
    return p->place == RX_IN_HEADER && needs_quotes(p, dim, true);
}

typedef struct {
    rx_printer *p;
    rx_map indices, outer_names;
} index_scope;

static void note_outer_symbol(void *state, rx_symbol *symbol) {
    index_scope *scope = state;
    if (rx_map_get(&scope->indices, symbol)) return;
    rx_map_put(scope->p->arena, &scope->outer_names, printed_symbol(scope->p, symbol)->name,
               symbol);
}

void rx_name_indices(rx_printer *p, const rx_index_map *map) {
    index_scope scope = {.p = p};
    for (uint32_t i = 0; i < map->input_count; i++)
        rx_map_put(p->arena, &scope.indices, map->inputs[i], map);
    for (uint32_t i = 0; i < map->output_count; i++)
        rx_dim_visit_symbols(map->outputs[i], note_outer_symbol, &scope);
    for (uint32_t i = 0; i < map->input_count; i++) {
        const rx_name *name = rx_wished_name(p, map->inputs[i], map->inputs[i]->name);
        if (rx_map_get(&scope.outer_names, name))
            name = rx_names_take(&p->names, name, RX_NAME_SYMBOL);
        add_symbol(p, map->inputs[i], name)->form = RX_SYMBOL_VARIABLE;
    }
}

void rx_variables_install(rx_printer *p) {
    p->speller.write_symbol = write_symbol;
    p->speller.write_var = write_var;
    p->speller.is_quoted = is_quoted;
}

void rx_variables_reset(rx_printer *p) {
    p->names.function++;
    p->naming++;
    p->symbols = p->var_names = (rx_map){0};
    p->declarations.count = 0;
    p->uses_cls = false;
}

static void name_var(rx_printer *p, const rx_var *var, const rx_name *name) {
    if (name != rx_wished_name(p, var, var->name)) rx_map_put(p->arena, &p->var_names, var, name);
}

/* After 0.25 a scalar variable is itself a dimension, so one name serves it and its symbol. */
static bool define_as_symbol(rx_printer *p, const rx_var *var, const rx_symbol *symbol) {
    const rx_printed_symbol *known = rx_map_get(&p->symbols, symbol);
    bool has_left_scope = known && known->form == RX_SYMBOL_VARIABLE &&
                          !rx_name_use_of(&p->names, known->name)->is_open;
    if (known && !has_left_scope) return false;
    const rx_name *name = rx_names_take(&p->names, wish_of(p, symbol), RX_NAME_VARIABLE);
    add_symbol(p, symbol, name)->form = RX_SYMBOL_VARIABLE;
    name_var(p, var, name);
    p->naming++;
    return true;
}

void rx_define_var(rx_printer *p, const rx_var *var) {
    if (var->symbol && rx_dialect_of(p) >= RX_TVM_0_26 && define_as_symbol(p, var, var->symbol))
        return;
    if (var->symbol) printed_symbol(p, var->symbol);
    name_var(p, var, rx_names_take(&p->names, rx_wished_name(p, var, var->name), RX_NAME_VARIABLE));
}

void rx_print_var(rx_printer *p, const rx_var *var) {
    const rx_name *name = rx_map_get(&p->var_names, var);
    rx_print_name(p, name ? name : rx_wished_name(p, var, var->name));
}

static bool has_prim_value(const rx_sinfo *sinfo) {
    for (uint32_t i = 0; sinfo->kind == RX_S_TUPLE && i < sinfo->count; i++) {
        if (has_prim_value(sinfo->fields[i])) return true;
    }
    return sinfo->kind == RX_S_PRIM && sinfo->value;
}

/* Whether the variable has its name now. */
static bool define_scalar(rx_printer *p, const rx_var *var) {
    if (rx_dialect_of(p) < RX_TVM_0_26 || p->page.overflowed) return false;
    const rx_dim *value = var->sinfo->kind == RX_S_PRIM ? var->sinfo->value : NULL;
    if (value && value->kind == RX_DIM_SYMBOL && define_as_symbol(p, var, value->symbol))
        return true;
    if (has_prim_value(var->sinfo))
        rx_no_spelling(p, var->span, "a scalar's annotation cannot give its value there");
    return false;
}

void rx_define_pattern(rx_printer *p, const rx_var *var) {
    if (!define_scalar(p, var)) rx_define_var(p, var);
}

/* Parameters that share one huge StructInfo would take long to visit, and cannot be printed. */
static bool is_printable(rx_printer *p, const rx_function *function) {
    for (uint32_t i = 0; i < function->param_count; i++)
        p->visited += function->params[i]->sinfo->size;
    p->page.overflowed |= p->visited > 2 * (uint64_t)p->page.limit;
    return !p->page.overflowed;
}

static void name_symbol(void *printer, rx_symbol *symbol) { printed_symbol(printer, symbol); }

void rx_define_signature(rx_printer *p, const rx_function *function) {
    if (!is_printable(p, function)) return;
    /* Symbols go first, as their names are part of what a reader and `sizes` know them by. */
    bool *is_named = RX_NEW_ARRAY(p->arena, bool, function->param_count);
    for (uint32_t i = 0; i < function->param_count; i++) {
        const rx_var *param = function->params[i];
        is_named[i] = define_scalar(p, param);
        if (!is_named[i]) rx_sinfo_visit_symbols(param->sinfo, name_symbol, p);
    }
    for (uint32_t i = 0; i < function->param_count; i++) {
        if (!is_named[i]) rx_define_var(p, function->params[i]);
    }
}

static void reserve_type_var(void *printer, rx_symbol *symbol) {
    rx_printer *p = printer;
    rx_name_use_of(&p->names, wish_of(p, symbol))->is_type_var = true;
}

void rx_reserve_type_vars(rx_printer *p, const rx_function *function) {
    if (!is_printable(p, function)) return;
    for (uint32_t i = 0; i < function->param_count; i++) {
        const rx_sinfo *sinfo = function->params[i]->sinfo;
        if (sinfo->kind != RX_S_PRIM) rx_sinfo_visit_symbols(sinfo, reserve_type_var, p);
    }
}

bool rx_keeps_size_var(rx_printer *p, const rx_symbol *symbol) {
    if (!symbol->is_size_var || rx_dialect_of(p) == RX_TVM_0_25) return symbol->is_size_var;
    rx_no_spelling(p, symbol->span, "`is_size_var` is gone, so it becomes a plain variable");
    return false;
}

void rx_print_sinfo(rx_printer *p, const rx_sinfo *sinfo) {
    if (sinfo->size > LARGEST_KEPT_ANNOTATION || (sinfo->has_symbols && p->place != RX_IN_BODY)) {
        rx_spell_sinfo(&p->speller, sinfo);
        return;
    }
    annotation *kept = rx_map_get(&p->annotations, sinfo);
    bool is_current = kept && (!sinfo->has_symbols || kept->naming == p->naming);
    if (is_current && kept->doc) {
        rx_doc_append(&p->doc, kept->doc);
        return;
    }
    rx_doc_position start = rx_doc_here(&p->doc);
    rx_spell_sinfo(&p->speller, sinfo);
    if (!kept) rx_map_put(p->arena, &p->annotations, sinfo, kept = RX_NEW(p->arena, annotation));
    *kept = (annotation){is_current ? rx_doc_copy(p->arena, &p->doc, start) : NULL, p->naming};
}
