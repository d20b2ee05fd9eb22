/* The Tree view: the IR itself, a node on each line, under TVM's names for its kinds. */
#include "ops/ops.h"
#include "print/kernel/print.h"

/* Larger StructInfo is shown where a name is bound, and not again at each use. */
enum { LARGEST_REPEATED_SINFO = 64 };

static void print_node(rx_printer *p, const char *role, const rx_expr *expr);

static void print_line(rx_printer *p, const char *text) {
    rx_doc_ascii(&p->doc, text);
    rx_line_plain(p);
}

static void begin_field(rx_printer *p, const char *name) {
    rx_doc_ascii(&p->doc, name);
    rx_doc_ascii(&p->doc, " = ");
}

static void print_field(rx_printer *p, const char *name, const rx_attr *value) {
    begin_field(p, name);
    rx_print_value(p, value);
    rx_line_plain(p);
}

/* Ends the node's line and starts its children. */
static void descend(rx_printer *p, const rx_sinfo *sinfo_or_null) {
    rx_print_annotation(p, sinfo_or_null);
    rx_line_plain(p);
    p->level++;
}

/* Ends its children and its link. */
static void ascend(rx_printer *p) {
    p->level--;
    rx_page_mark_end(&p->page);
}

static void print_var(rx_printer *p, const rx_var *var) {
    rx_doc_ascii(&p->doc, var->is_dataflow || var->is_assumed_output ? "DataflowVar " : "Var ");
    rx_print_var(p, var);
}

static void print_binding(rx_printer *p, const rx_binding *binding) {
    const rx_var *var = binding->var;
    rx_link_open_binding(p, binding);
    rx_doc_ascii(&p->doc, binding->is_match_cast ? "MatchCast " : "VarBinding ");
    rx_define_var(p, var);
    print_var(p, var);
    descend(p, var->sinfo);
    print_node(p, NULL, binding->value);
    ascend(p);
}

static void print_body(rx_printer *p, const char *role, const rx_body *body) {
    uint32_t scope = rx_names_scope(&p->names);
    begin_field(p, role);
    print_line(p, "SeqExpr");
    p->level++;
    for (const rx_block *block = body->first; block; block = block->next) {
        print_line(p, block->is_dataflow ? "DataflowBlock" : "BindingBlock");
        p->level++;
        for (const rx_binding *binding = block->first; binding; binding = binding->next)
            print_binding(p, binding);
        p->level--;
    }
    print_node(p, "result", body->result);
    p->level--;
    rx_names_close(&p->names, scope);
}

static void print_function_parts(rx_printer *p, const rx_function *function) {
    uint32_t scope = rx_names_scope(&p->names);
    if (!function->is_pure) print_line(p, "pure = False");
    if (function->is_private && !function->is_local) print_line(p, "private = True");
    if (function->attrs.count) print_field(p, "attrs", &function->attrs);
    for (uint32_t i = 0; i < function->param_count; i++) {
        const rx_var *param = function->params[i];
        rx_define_var(p, param);
        rx_link_open(p, RX_LINK_BINDING, param->span, false);
        begin_field(p, "param");
        print_var(p, param);
        descend(p, param->sinfo);
        ascend(p);
    }
    print_body(p, "body", &function->body);
    rx_names_close(&p->names, scope);
}

static void print_call_parts(rx_printer *p, const rx_call *call) {
    if (call->callee) print_node(p, "callee", call->callee);
    for (uint32_t i = 0; i < call->operand_count; i++) print_node(p, NULL, call->operands[i]);
    for (uint32_t i = 0; i < call->attr_count; i++)
        print_field(p, call->attrs[i].name, &call->attrs[i].value);
    for (uint32_t i = 0; i < call->sinfo_arg_count; i++)
        print_field(p, "sinfo_arg", &(rx_attr){.kind = RX_A_SINFO, .sinfo = call->sinfo_args[i]});
}

static void print_children(rx_printer *p, const rx_expr *expr) {
    if (expr->kind == RX_X_TUPLE) {
        for (uint32_t i = 0; i < expr->tuple.count; i++) print_node(p, NULL, expr->tuple.fields[i]);
    } else if (expr->kind == RX_X_FIELD) {
        print_node(p, NULL, expr->field.tuple);
    } else if (expr->kind == RX_X_CALL) {
        print_call_parts(p, &expr->call);
    } else if (expr->kind == RX_X_IF) {
        print_node(p, "condition", expr->branch.condition);
        print_body(p, "then", expr->branch.then);
        print_body(p, "else", expr->branch.otherwise);
    } else if (expr->kind == RX_X_FUNCTION) {
        print_function_parts(p, expr->function);
    }
}

static void print_label(rx_printer *p, const rx_expr *expr) {
    static const char *const kinds[] = {
        [RX_X_POISON] = "Error",       [RX_X_GLOBAL] = "GlobalVar ",
        [RX_X_CONSTANT] = "Constant ", [RX_X_SHAPE] = "ShapeExpr ",
        [RX_X_PRIM] = "PrimValue ",    [RX_X_STRING] = "StringImm ",
        [RX_X_DTYPE] = "DataTypeImm ", [RX_X_EXTERN] = "ExternFunc ",
        [RX_X_TUPLE] = "Tuple",        [RX_X_FIELD] = "TupleGetItem ",
        [RX_X_CALL] = "Call",          [RX_X_IF] = "If",
        [RX_X_FUNCTION] = "Function",
    };
    if (expr->kind == RX_X_VAR) {
        print_var(p, expr->var);
        return;
    }
    rx_doc_ascii(&p->doc, kinds[expr->kind]);
    if (expr->kind == RX_X_GLOBAL) {
        rx_print_name(p, expr->global->name);
    } else if (expr->kind == RX_X_STRING || expr->kind == RX_X_EXTERN) {
        rx_print_string(p, expr->string);
    } else if (expr->kind == RX_X_FIELD) {
        rx_write_int(&p->doc.text, expr->field.index);
    } else if (expr->kind == RX_X_CALL && expr->call.op) {
        rx_doc_ascii(&p->doc, " relax.");
        rx_doc_ascii(&p->doc, rx_op_name(expr->call.op));
    } else if (expr->kind >= RX_X_CONSTANT && expr->kind <= RX_X_DTYPE) {
        rx_print_expr(p, expr, RX_AS_EXPLICIT);
    }
}

static void print_node(rx_printer *p, const char *role, const rx_expr *expr) {
    if (p->page.overflowed) return;
    if (role) begin_field(p, role);
    rx_link_open(p, RX_LINK_EXPRESSION, expr->span, false);
    print_label(p, expr);
    bool is_named = expr->kind == RX_X_VAR || expr->kind == RX_X_GLOBAL;
    descend(p, is_named && expr->sinfo->size > LARGEST_REPEATED_SINFO ? NULL : expr->sinfo);
    print_children(p, expr);
    ascend(p);
}

static void print_global(rx_printer *p, const rx_global *global) {
    static const char *const kinds[] = {
        [RX_G_FUNCTION] = "Function ",
        [RX_G_KERNEL] = "PrimFunc ",
        [RX_G_EXTERN] = "ExternFunc ",
        [RX_G_PYTHON] = "PythonFunction ",
    };
    rx_variables_reset(p);
    rx_link_open(p, RX_LINK_FUNCTION, global->span, false);
    if (p->links.count) RX_LAST(p->links).subject = global;
    rx_doc_ascii(&p->doc, kinds[global->kind]);
    rx_print_name(p, global->name);
    descend(p, global->sinfo);
    if (global->kind == RX_G_FUNCTION) print_function_parts(p, global->function);
    if (global->kernel) rx_print_kernel_tree(p, global->kernel);
    if (global->kind == RX_G_EXTERN)
        print_field(p, "symbol", &(rx_attr){.kind = RX_A_STRING, .string = global->extern_symbol});
    ascend(p);
}

void rx_print_tree(rx_printer *p) {
    const rx_module *module = p->module;
    p->place = RX_IN_BODY;
    if (module->name) {
        rx_link_open(p, RX_LINK_MODULE, module->span, false);
        rx_doc_ascii(&p->doc, "IRModule ");
        rx_print_name(p, module->name);
        descend(p, NULL);
    }
    if (module->attrs.count) print_field(p, "attrs", &module->attrs);
    if (module->global_infos.count) print_field(p, "global_infos", &module->global_infos);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        if (module->globals.items[i]->kind != RX_G_ABSENT)
            print_global(p, module->globals.items[i]);
    }
    if (module->name) ascend(p);
}
