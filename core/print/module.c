/* A module: its imports, its attributes, and its members in TVM's order. */
#include "print/kernel/print.h"
#include "support/diag.h"
#include "support/sort.h"

typedef enum { ATTRS, GLOBAL_INFOS, KERNEL, EXTERN, PYTHON, FUNCTION, MAIN } member_rank;

typedef struct {
    member_rank rank;
    const rx_global *global;
} member;

typedef RX_VEC(member *) member_list;

static member_rank rank_of(const rx_global *global) {
    if (rx_name_is(global->name, "main")) return MAIN;
    switch (global->kind) {
    case RX_G_KERNEL: return KERNEL;
    case RX_G_EXTERN: return EXTERN;
    case RX_G_PYTHON: return PYTHON;
    default: return FUNCTION;
    }
}

static void add_member(rx_printer *p, member_list *members, member item) {
    RX_PUSH(p->arena, *members, RX_COPY(p->arena, &item, 1));
}

/* A lone function may call what was not pasted, but a class may not, and a pass can make one. */
static void remark_on_absent(rx_printer *p, const rx_global *absent) {
    if (!p->module->name || !p->options.reports) return;
    for (uint32_t i = 0; absent->is_above && i < p->program->modules.count; i++) {
        const rx_module *other = p->program->modules.items[i];
        if (!other->name && other->globals.items[0]->name == absent->name) return;
    }
    rx_report(p->cx, RX_E_OUTER_NAME, absent->span,
              "the output calls `%.60s`, and does not hold its definition", absent->name->text);
}

static member_list members_of(rx_printer *p) {
    const rx_module *module = p->module;
    member_list members = {0};
    if (module->attrs.count) add_member(p, &members, (member){.rank = ATTRS});
    if (module->global_infos.count) add_member(p, &members, (member){.rank = GLOBAL_INFOS});
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *global = module->globals.items[i];
        if (global->kind == RX_G_ABSENT)
            remark_on_absent(p, global);
        else
            add_member(p, &members, (member){.rank = rank_of(global), .global = global});
    }
    return members;
}

static bool is_printed_before(const void *a, const void *b) {
    const member *x = a, *y = b;
    if (x->rank != y->rank || !x->global) return x->rank < y->rank;
    return rx_name_compare(x->global->name, y->global->name) < 0;
}

static void print_extern(rx_printer *p, const rx_global *global) {
    p->uses_relax = true;
    rx_print_above(p, global->comments);
    rx_link_open(p, RX_LINK_FUNCTION, global->span, false);
    rx_print_name(p, global->name);
    rx_doc_ascii(&p->doc, " = ");
    rx_print_expr(p, &(rx_expr){.kind = RX_X_EXTERN, .string = global->extern_symbol},
                  RX_AS_EXPLICIT);
    rx_link_close(p);
    rx_end_line(p, global->comments);
    rx_print_below(p, global->comments);
}

static void print_member(rx_printer *p, const member *item) {
    const rx_global *global = item->global;
    uint32_t first_link = p->links.count;
    rx_comment_range placed =
        global && !p->options.omits_comments ? global->placed_comments : (rx_comment_range){0};
    p->comments =
        (rx_comment_cursor){.text = p->program->text, .next = placed.first, .end = placed.end};
    if (item->rank == ATTRS)
        rx_print_attrs(p, "I.module_attrs", &p->module->attrs, p->module->attr_comments);
    else if (item->rank == GLOBAL_INFOS)
        rx_print_attrs(p, "I.module_global_infos", &p->module->global_infos,
                       p->module->info_comments);
    else if (global->kind == RX_G_FUNCTION)
        rx_print_function(p, global);
    else if (global->kind == RX_G_KERNEL)
        rx_print_kernel(p, global);
    else if (global->kind == RX_G_EXTERN)
        print_extern(p, global);
    else
        rx_print_python_member(p, global);
    rx_comments_before(p, UINT32_MAX);
    if (global && p->links.count > first_link) p->links.items[first_link].subject = global;
}

static void print_members(rx_printer *p, const member_list *members) {
    rx_sort(&p->cx->scratch, members->items, members->count, is_printed_before);
    for (uint32_t i = 0; i < members->count && !p->page.overflowed; i++) {
        if (i && members->items[i]->global) rx_line_blank(p);
        print_member(p, members->items[i]);
    }
}

static void print_lone_members(rx_printer *p, const member_list *members) {
    p->level += p->options.indents_lone_members;
    print_members(p, members);
    p->level -= p->options.indents_lone_members;
}

static void print_class(rx_printer *p, const member_list *members) {
    const rx_module *module = p->module;
    rx_print_above(p, module->comments);
    p->speller.uses_ir = true;
    rx_link_open(p, RX_LINK_MODULE, module->span, false);
    rx_doc_ascii(&p->doc, "@I.ir_module");
    rx_line_plain(p);
    rx_doc_ascii(&p->doc, "class ");
    rx_print_name(p, p->module_name);
    if (module->bases) rx_print_python(p, module->bases);
    rx_doc_char(&p->doc, ':');
    rx_line_plain(p);
    p->level++;
    /* A docstring is printed as comments, and those of an empty class stand below its `pass`. */
    if (!members->count) rx_fill_empty_block(p, p->page.text.length);
    rx_print_docstring(p, module->docstring);
    print_members(p, members);
    p->level--;
    rx_page_mark_end(&p->page);
}

/* Which imports and TypeVars the module needs is known only once it is printed. */
static void insert_imports(rx_printer *p, size_t offset) {
    rx_buffer lines = {.arena = p->arena};
    if (p->type_vars.count) rx_write(&lines, "# from typing import TypeVar\n");
    if (p->speller.uses_ir) rx_write(&lines, "# from tvm.script import ir as I\n");
    if (p->speller.uses_tir) {
        rx_write(&lines, "# from tvm.script import tirx as T\n"
                         "# from tvm.tirx.layout import Axis\n");
    }
    if (p->uses_relax) rx_write(&lines, "# from tvm.script import relax as R\n");
    if (lines.length) rx_write_char(&lines, '\n');
    for (uint32_t i = 0; i < p->type_vars.count; i++) {
        const rx_name *name = p->type_vars.items[i];
        rx_write(&lines, name->text);
        rx_write(&lines, " = TypeVar(");
        rx_write_quoted(&lines, name->text, name->length);
        rx_write(&lines, i + 1 < p->type_vars.count ? ")\n" : ")\n\n");
        rx_name_use_of(&p->names, name)->is_declared = false;
    }
    rx_page_insert(&p->page, offset, lines.bytes, lines.length);
}

static void reserve_all_type_vars(rx_printer *p) {
    for (uint32_t i = 0; i < p->module->globals.count; i++) {
        const rx_global *global = p->module->globals.items[i];
        if (global->kind == RX_G_FUNCTION) rx_reserve_type_vars(p, global->function);
    }
}

void rx_print_module(rx_printer *p) {
    const rx_module *module = p->module;
    size_t start = p->page.text.length;
    p->type_vars.count = 0;
    p->speller.uses_ir = p->uses_relax = p->speller.uses_tir = false;
    if (rx_dialect_of(p) >= RX_TVM_0_27) reserve_all_type_vars(p);
    rx_plan_kernels(p);
    if (p->options.view == RX_VIEW_COMPACT) rx_plan_compact(p);

    rx_print_outer_names(p);
    member_list members = members_of(p);
    if (module->name)
        print_class(p, &members);
    else
        print_lone_members(p, &members);
    /* Indented, as a comment at the margin after a module is no part of the program. */
    p->level++;
    rx_print_below(p, module->comments);
    p->level--;
    insert_imports(p, start);
}
