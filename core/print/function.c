/* Relax functions: signatures, blocks and bindings. */
#include "print/printer.h"

static void print_body(rx_printer *p, const rx_body *body, const rx_binding *choice);

static const rx_sinfo *annotation_of(const rx_printer *p, const rx_binding *binding) {
    return p->options.view == RX_VIEW_COMPACT && rx_is_inferable(binding) ? NULL
                                                                          : binding->var->sinfo;
}

/* `: annotation = value` */
static void print_assignment(rx_printer *p, const rx_sinfo *annotation, const rx_expr *value) {
    if (value->kind == RX_X_CALL) {
        rx_print_assigned_call(p, value, annotation);
        return;
    }
    rx_print_annotation(p, annotation);
    rx_doc_ascii(&p->doc, " = ");
    bool is_prim = annotation && annotation->kind == RX_S_PRIM;
    rx_doc_position start = rx_doc_here(&p->doc);
    rx_print_expr(p, value, is_prim ? RX_AS_ANNOTATED : RX_AS_EXPLICIT);
    rx_end_assigned_value(p, start);
}

/* `: annotation = R.match_cast(value, pattern)` */
static void print_cast(rx_printer *p, const rx_sinfo *annotation, const rx_expr *value,
                       const rx_sinfo *pattern) {
    rx_print_annotation(p, annotation);
    rx_doc_ascii(&p->doc, " = ");
    rx_doc_position start = rx_doc_here(&p->doc);
    rx_list arguments = rx_list_call(&p->doc, "R.match_cast");
    rx_list_item(&arguments);
    rx_print_expr(p, value, RX_AS_RELAX);
    rx_list_item(&arguments);
    rx_print_sinfo(p, pattern);
    rx_list_close(&arguments);
    rx_end_assigned_value(p, start);
}

static void close_body(rx_printer *p, const rx_body *body, size_t start) {
    rx_fill_empty_block(p, start);
    rx_print_below(p, body->comments);
    p->level--;
}

static void print_if(rx_printer *p, const rx_binding *binding) {
    const rx_expr *choice = binding->value;
    rx_print_above(p, binding->comments);
    rx_define_var(p, binding->var);
    rx_link_open_binding(p, binding);
    rx_doc_ascii(&p->doc, "if ");
    const rx_expr *condition = choice->branch.condition;
    bool is_literal = condition->kind == RX_X_PRIM && !condition->sinfo->has_symbols;
    rx_print_expr(p, condition, is_literal ? RX_AS_EXPLICIT : RX_AS_RESULT);
    rx_doc_char(&p->doc, ':');
    rx_end_line(p, binding->comments);
    const rx_body *branches[] = {choice->branch.then, choice->branch.otherwise};
    for (size_t i = 0; i < RX_COUNT(branches); i++) {
        if (i) {
            rx_doc_ascii(&p->doc, "else:");
            rx_line_plain(p);
        }
        uint32_t scope = rx_names_scope(&p->names);
        size_t start = p->page.text.length;
        p->level++;
        print_body(p, branches[i], binding);
        close_body(p, branches[i], start);
        rx_names_close(&p->names, scope);
    }
    rx_page_mark_end(&p->page);
}

static void print_decorator(rx_printer *p, const rx_function *function) {
    rx_list arguments = rx_list_call(&p->doc, "@R.function");
    if (!function->is_pure) {
        rx_list_item(&arguments);
        rx_doc_ascii(&p->doc, "pure=False");
    }
    if (function->is_private && !function->is_local) {
        rx_list_item(&arguments);
        rx_doc_ascii(&p->doc, "private=True");
    }
    if (arguments.count) rx_list_close(&arguments);
    rx_line_plain(p);
}

/* Leaves the doc at the start of the `def` line, and the link open: that of the binding for a local
 * function. */
static void begin_function(rx_printer *p, const rx_function *function,
                           const rx_binding *binding_or_null) {
    p->uses_relax = true;
    rx_print_above(p, function->comments);
    if (binding_or_null)
        rx_link_open_binding(p, binding_or_null);
    else
        rx_link_open(p, RX_LINK_FUNCTION, function->span, false);
    print_decorator(p, function);
    rx_doc_ascii(&p->doc, "def ");
}

static void print_signature(rx_printer *p, const rx_function *function, bool shows_result) {
    rx_list params = rx_list_open(&p->doc, '(', RX_LIST_ARGUMENTS);
    for (uint32_t i = 0; i < function->param_count; i++) {
        const rx_var *param = function->params[i];
        if (function->is_local) rx_define_pattern(p, param);
        rx_list_item(&params);
        rx_link_open(p, RX_LINK_BINDING, param->span, false);
        rx_print_var(p, param);
        rx_print_annotation(p, param->sinfo);
        rx_link_close(p);
    }
    rx_list_close_bracket(&params);
    if (shows_result && !rx_sinfo_is_poison(function->result)) {
        rx_doc_ascii(&p->doc, " -> ");
        rx_print_sinfo(p, function->result);
    }
    rx_doc_char(&p->doc, ':');
    rx_list_close_group(&params);
    rx_end_line(p, function->comments);
    p->level++;
}

static void print_function_attrs(rx_printer *p, const rx_function *function) {
    rx_printer_place place = p->place;
    p->place = RX_IN_ATTRS;
    rx_print_attrs(p, "R.func_attr", &function->attrs, function->attr_comments);
    p->place = place;
}

static void print_local_function(rx_printer *p, const rx_binding *binding, bool opens_block) {
    const rx_function *function = binding->value->function;
    if (!opens_block) rx_line_blank(p);
    rx_print_above(p, binding->comments);
    begin_function(p, function, binding);
    rx_define_var(p, binding->var);
    rx_print_var(p, binding->var);
    uint32_t scope = rx_names_scope(&p->names);
    print_signature(p, function, true);
    rx_print_docstring(p, function->docstring);
    size_t start = p->page.text.length;
    print_function_attrs(p, function);
    print_body(p, &function->body, NULL);
    close_body(p, &function->body, start);
    rx_page_mark_end(&p->page);
    rx_names_close(&p->names, scope);
    rx_line_blank(p);
}

/* Nothing names a variable that holds nothing, as `()` stands for it, unless it is an output. */
static bool is_bare_statement(rx_printer *p, const rx_binding *binding) {
    const rx_var *var = binding->var;
    if (binding->value->kind == RX_X_POISON)
        return rx_name_is(var->name, "_") && !rx_printed_uses(p, var);
    return rx_sinfo_is_void(var->sinfo) && rx_sinfo_is_void(binding->value->sinfo) &&
           binding->block->is_dataflow == var->is_dataflow;
}

static void print_binding(rx_printer *p, const rx_binding *binding) {
    rx_print_above(p, binding->comments);
    rx_link_open_binding(p, binding);
    if (binding->is_match_cast) {
        rx_define_pattern(p, binding->var);
        rx_print_var(p, binding->var);
        print_cast(p, annotation_of(p, binding), binding->value, binding->var->sinfo);
    } else if (is_bare_statement(p, binding)) {
        rx_print_expr(p, binding->value, RX_AS_EXPLICIT);
    } else {
        rx_define_var(p, binding->var);
        rx_print_var(p, binding->var);
        print_assignment(p, annotation_of(p, binding), binding->value);
    }
    rx_link_close(p);
    rx_end_line(p, binding->comments);
}

/* In 0.25 only a match_cast can make a dimension of a scalar variable. */
static void print_symbol_definition(rx_printer *p, const rx_var *scalar) {
    const rx_sinfo *pattern =
        rx_sinfo_prim(p->cx, scalar->symbol->dtype, rx_dim_symbol(scalar->symbol));
    const rx_name *wish = rx_wished_name(p, scalar->symbol, scalar->symbol->name);
    rx_print_name(p, rx_names_take(&p->names, wish, RX_NAME_VARIABLE));
    print_cast(p, pattern, &(rx_expr){.kind = RX_X_VAR, .var = (rx_var *)scalar}, pattern);
    rx_line_plain(p);
}

static void print_bindings(rx_printer *p, const rx_block *block, const rx_body *body) {
    for (const rx_binding *binding = block->first; binding && !p->page.overflowed;
         binding = binding->next) {
        if (rx_is_folded(p, binding->var)) {
            rx_print_comments_alone(p, binding->comments);
            continue;
        }
        if (binding->value->kind == RX_X_IF)
            print_if(p, binding);
        else if (binding->value->kind == RX_X_FUNCTION)
            print_local_function(p, binding,
                                 binding == block->first &&
                                     (block->is_dataflow || block == body->first));
        else
            print_binding(p, binding);
        rx_print_below(p, binding->comments);
        if (binding->var->symbol && rx_dialect_of(p) == RX_TVM_0_25)
            print_symbol_definition(p, binding->var);
    }
}

static void print_dataflow(rx_printer *p, const rx_block *block, const rx_body *body) {
    rx_print_above(p, block->comments);
    rx_doc_ascii(&p->doc, "with R.dataflow():");
    rx_end_line(p, block->comments);
    p->level++;
    print_bindings(p, block, body);

    rx_print_above(p, block->output_comments);
    rx_list outputs = rx_list_call(&p->doc, "R.output");
    for (const rx_binding *binding = block->first; binding; binding = binding->next) {
        if (binding->var->is_dataflow || binding->var->is_assumed_output) continue;
        rx_list_item(&outputs);
        rx_print_var(p, binding->var);
    }
    rx_list_close(&outputs);
    rx_end_line(p, block->output_comments);
    rx_print_below(p, block->output_comments);
    p->level--;
}

/* `choice` binds the If that `body` is a branch of, or is NULL for a function's body. */
static void print_body(rx_printer *p, const rx_body *body, const rx_binding *choice) {
    for (const rx_block *block = body->first; block; block = block->next) {
        if (block->is_dataflow)
            print_dataflow(p, block, body);
        else
            print_bindings(p, block, body);
    }
    if (body->result->kind == RX_X_POISON && rx_span_is_empty(body->result->span)) return;
    rx_print_above(p, body->comments);
    if (choice) {
        rx_print_var(p, choice->var);
        print_assignment(p, annotation_of(p, choice), body->result);
    } else {
        rx_doc_ascii(&p->doc, "return ");
        rx_print_expr(p, body->result, RX_AS_RESULT);
    }
    rx_end_line(p, body->comments);
}

/* The symbols and `cls` that a body uses are known only once it is printed. */
static void insert_prelude(rx_printer *p, const rx_function *function, size_t before_attrs,
                           size_t after_attrs) {
    rx_arena *scratch = &p->cx->scratch;
    rx_arena_mark mark = rx_arena_save(scratch);
    rx_prelude prelude = rx_begin_prelude(p, function);
    rx_buffer symbols = {.arena = scratch}, rest = {.arena = scratch}, value = {.arena = scratch};
    for (uint32_t i = 0; i < p->declarations.count; i++) {
        p->speller.uses_tir = true;
        value.length = 0;
        rx_write(&value, "T.");
        rx_write_dtype(&value, p->declarations.items[i]->symbol->dtype);
        rx_write(&value, rx_keeps_size_var(p, p->declarations.items[i]->symbol)
                             ? "(is_size_var=True)"
                             : "()");
        rx_write_declaration(p, &prelude, &symbols, p->declarations.items[i]->name,
                             rx_buffer_text(&value));
    }
    if (p->uses_cls)
        rx_write_declaration(p, &prelude, &rest, rx_intern(p->cx, "cls"), p->module_name->text);
    rx_write_unclaimed_comments(p, &prelude, &rest);
    rx_page_insert(&p->page, after_attrs, rest.bytes, rest.length);
    rx_page_insert(&p->page, before_attrs, symbols.bytes, symbols.length);
    rx_arena_restore(scratch, mark);
}

/* A call that is read before the function's body sees only the annotation. */
static bool is_result_inferable(rx_printer *p, const rx_global *global) {
    const rx_function *function = global->function;
    /* After 0.25 a scalar parameter becomes a dimension only by being written as one. */
    for (uint32_t i = 0; rx_dialect_of(p) >= RX_TVM_0_26 && i < function->param_count; i++) {
        if (function->params[i]->sinfo->kind == RX_S_PRIM && function->result->has_symbols)
            return false;
    }
    return function->result == function->body.result->sinfo && !rx_printed_uses(p, global);
}

void rx_print_function(rx_printer *p, const rx_global *global) {
    const rx_function *function = global->function;
    uint32_t scope = rx_names_scope(&p->names);
    rx_variables_reset(p);
    p->place = RX_IN_HEADER;
    begin_function(p, function, NULL);
    rx_print_name(p, global->name);
    rx_define_signature(p, function);
    print_signature(p, function,
                    p->options.view != RX_VIEW_COMPACT || !is_result_inferable(p, global));

    p->place = RX_IN_BODY;
    rx_print_docstring(p, function->docstring);
    size_t before_attrs = p->page.text.length;
    print_function_attrs(p, function);
    size_t after_attrs = p->page.text.length;
    print_body(p, &function->body, NULL);
    insert_prelude(p, function, before_attrs, after_attrs);
    p->place = RX_IN_MODULE;
    close_body(p, &function->body, before_attrs);
    rx_page_mark_end(&p->page);
    rx_names_close(&p->names, scope);
}
