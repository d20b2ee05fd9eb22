/* A kernel in the Tree view, under TVM's names for its nodes. */
#include "kernel/analysis/regions.h"
#include "print/kernel/printer.h"

static void print_body(rx_kprinter *k, const char *role, rx_kbody body);

/* Starts a node's line. Give the result to `ascend`. */
static bool begin(rx_kprinter *k, const char *role, const char *label, rx_span span) {
    if (role) {
        rx_doc_ascii(k->doc, role);
        rx_doc_ascii(k->doc, " = ");
    }
    bool is_linked = rx_kprint_link(k, span);
    rx_doc_ascii(k->doc, label);
    return is_linked;
}

/* Ends the line with the dtype, if there is one, and starts the node's children. */
static void descend(rx_kprinter *k, rx_dtype dtype) {
    if (dtype != RX_VOID) {
        rx_doc_ascii(k->doc, ": ");
        rx_write_dtype(&k->doc->text, dtype);
    }
    rx_line_plain(k->p);
    k->p->level++;
}

static void ascend(rx_kprinter *k, bool is_linked) {
    k->p->level--;
    if (is_linked) rx_page_mark_end(&k->p->page);
}

static void print_attrs(rx_kprinter *k, rx_kattrs attrs) {
    if (!attrs.count) return;
    begin(k, "attrs", "", (rx_span){0});
    rx_kprint_attrs(k, attrs);
    rx_line_plain(k->p);
}

/* ---- Expressions */

static const char *label_of(const rx_kexpr *expr) {
    static const char *const operators[] = {"Add", "Sub", "Mul", "Div", "FloorDiv", "FloorMod",
                                            "Min", "Max", "EQ",  "NE",  "LT",       "LE",
                                            "GT",  "GE",  "And", "Or"};
    static const char *const kinds[] = {
        [RX_K_POISON] = "Error",     [RX_K_INT] = "IntImm ",
        [RX_K_FLOAT] = "FloatImm ",  [RX_K_VAR] = "Var ",
        [RX_K_NOT] = "Not",          [RX_K_CAST] = "Cast",
        [RX_K_SELECT] = "Select",    [RX_K_IF_THEN_ELSE] = "Call T.if_then_else",
        [RX_K_LOAD] = "BufferLoad ", [RX_K_INTRINSIC] = "Call T.",
        [RX_K_RAMP] = "Ramp",        [RX_K_BROADCAST] = "Broadcast",
    };
    if (rx_k_is_python(expr)) return "Opaque ";
    return expr->kind == RX_K_BINARY ? operators[expr->op - RX_DIM_ADD] : kinds[expr->kind];
}

static void print_expr(rx_kprinter *k, const char *role, const rx_kexpr *expr) {
    if (!expr || k->p->page.overflowed) return;
    bool is_linked = begin(k, role, label_of(expr), expr->span);
    if (expr->kind == RX_K_INT || expr->kind == RX_K_FLOAT) {
        rx_kexpr bare = *expr;
        bare.is_bare = true;
        rx_kprint_expr(k, &bare);
    } else if (expr->kind == RX_K_VAR || rx_k_is_python(expr)) {
        rx_kprint_expr(k, expr);
    } else if (expr->kind == RX_K_LOAD) {
        rx_kprint_buffer_name(k, expr->buffer);
    } else if (expr->kind == RX_K_INTRINSIC) {
        rx_doc_ascii(k->doc, rx_intrinsics[expr->intrinsic].name);
    }
    descend(k, expr->dtype);
    for (uint32_t i = 0; i < expr->operands.count && !rx_k_is_python(expr); i++)
        print_expr(k, NULL, rx_k_operand(expr, i));
    ascend(k, is_linked);
}

static void print_exprs(rx_kprinter *k, const char *role, rx_kexprs exprs) {
    for (uint32_t i = 0; i < exprs.count; i++) print_expr(k, role, exprs.items[i]);
}

static void print_range(rx_kprinter *k, rx_krange range) {
    print_expr(k, "min", range.min);
    print_expr(k, "extent", range.extent);
}

static void define_var(rx_kprinter *k, const rx_symbol *var) {
    rx_kdefine_var(k, var);
    rx_kprint_var(k, var);
    descend(k, var->dtype);
}

/* ---- Buffers and blocks */

static void print_region(rx_kprinter *k, const char *role, const rx_kregion *region) {
    bool is_linked = begin(k, role, "BufferRegion ", region->span);
    rx_kprint_region(k, region);
    descend(k, RX_VOID);
    ascend(k, is_linked);
}

static void print_buffer(rx_kprinter *k, const char *role, const rx_kbuffer *buffer,
                         const rx_kregion *source) {
    bool is_linked = begin(k, role, "Buffer ", buffer->span);
    rx_kdefine_buffer(k, buffer);
    rx_kprint_buffer_name(k, buffer);
    if (buffer->scope) {
        rx_doc_ascii(k->doc, " in ");
        rx_print_string(k->p, buffer->scope);
    }
    descend(k, buffer->dtype);
    print_exprs(k, "extent", buffer->shape);
    print_exprs(k, "stride", buffer->strides);
    print_expr(k, "elem_offset", buffer->elem_offset);
    if (buffer->borrows_data)
        print_expr(k, "data", &(rx_kexpr){RX_K_VAR, .dtype = RX_HANDLE, .var = buffer->data});
    print_exprs(k, NULL, buffer->options);
    if (source) print_region(k, "source", source);
    ascend(k, is_linked);
}

static void print_allocations(rx_kprinter *k, rx_kbuffers buffers) {
    for (uint32_t i = 0; i < buffers.count; i++) print_buffer(k, "alloc", buffers.items[i], NULL);
}

static void print_regions(rx_kprinter *k, const char *role, const rx_kregions *regions) {
    for (uint32_t i = 0; regions && i < regions->count; i++)
        print_region(k, role, &regions->items[i]);
}

static void print_block(rx_kprinter *k, const rx_kstmt *statement) {
    const rx_kblock *block = statement->block;
    rx_print_string(k->p, block->name);
    descend(k, RX_VOID);
    for (uint32_t i = 0; i < block->axis_count; i++) {
        const rx_kaxis *axis = &block->axes[i];
        bool is_linked = begin(k, rx_k_axis_kind_name(axis->kind), "IterVar ", axis->span);
        define_var(k, axis->var);
        print_range(k, axis->domain);
        print_expr(k, "value", axis->value);
        ascend(k, is_linked);
    }
    print_expr(k, "where", block->where);
    print_regions(k, "reads", rx_k_reads(k->p->cx, statement));
    print_regions(k, "writes", rx_k_writes(k->p->cx, statement));
    print_attrs(k, block->attrs);
    print_allocations(k, block->allocations);
    for (uint32_t i = 0; i < block->match_count; i++)
        print_buffer(k, "match", block->matches[i].buffer, &block->matches[i].source);
    if (block->init) print_body(k, "init", block->init->body);
}

/* ---- Statements */

static void print_loop(rx_kprinter *k, const rx_kloop *loop) {
    rx_doc_ascii(k->doc, rx_k_loop_kind_name(loop->kind));
    rx_doc_char(k->doc, ' ');
    if (loop->thread) {
        rx_print_string(k->p, loop->thread);
        rx_doc_char(k->doc, ' ');
    }
    define_var(k, loop->var);
    print_range(k, loop->range);
    print_expr(k, "step", loop->step);
    print_attrs(k, loop->attrs);
}

/* The rest of the statement's line, and all its children but the body. */
static void print_parts(rx_kprinter *k, const rx_kstmt *statement) {
    switch (statement->kind) {
    case RX_KS_LOOP: print_loop(k, statement->loop); return;
    case RX_KS_BLOCK: print_block(k, statement); return;
    case RX_KS_LET:
        define_var(k, statement->let.var);
        print_expr(k, "value", statement->let.value);
        return;
    case RX_KS_STORE: rx_kprint_buffer_name(k, statement->store.target->buffer); break;
    case RX_KS_ATTR: rx_print_string(k->p, statement->attr.key); break;
    default: break;
    }
    descend(k, RX_VOID);
    switch (statement->kind) {
    case RX_KS_STORE:
        print_exprs(k, "index", statement->store.target->operands);
        print_expr(k, "value", statement->store.value);
        break;
    case RX_KS_IF: print_expr(k, "condition", statement->branch.condition); break;
    case RX_KS_ALLOCATE:
    case RX_KS_DECLARE: print_buffer(k, NULL, statement->allocation.buffer, NULL); break;
    case RX_KS_ASSERT:
        print_expr(k, "condition", statement->assertion.condition);
        print_exprs(k, "message", statement->assertion.message);
        break;
    case RX_KS_ATTR:
        print_expr(k, "node", statement->attr.node);
        print_expr(k, "value", statement->attr.value);
        break;
    case RX_KS_OPAQUE_ASSIGN:
    case RX_KS_OPAQUE_WITH:
    case RX_KS_OPAQUE_FOR:
        print_expr(k, "target", statement->opaque.target);
        print_expr(k, "value", statement->opaque.value);
        break;
    case RX_KS_BREAK:
    case RX_KS_CONTINUE: break;
    default: print_expr(k, statement->kind == RX_KS_WHILE ? "condition" : NULL, statement->value);
    }
}

static void print_body(rx_kprinter *k, const char *role, rx_kbody body) {
    static const char *const kinds[RX_KS_OPAQUE_TEXT + 1] = {
        [RX_KS_STORE] = "BufferStore ",   [RX_KS_LOOP] = "For ",
        [RX_KS_BLOCK] = "SBlock ",        [RX_KS_IF] = "IfThenElse",
        [RX_KS_WHILE] = "While",          [RX_KS_LET] = "Bind ",
        [RX_KS_ALLOCATE] = "AllocBuffer", [RX_KS_DECLARE] = "DeclBuffer",
        [RX_KS_ASSERT] = "AssertStmt",    [RX_KS_ATTR] = "AttrStmt ",
        [RX_KS_EVALUATE] = "Evaluate",    [RX_KS_RETURN] = "Return",
        [RX_KS_BREAK] = "Break",          [RX_KS_CONTINUE] = "Continue",
    };
    if (body.count > 1) {
        begin(k, role, "SeqStmt", (rx_span){0});
        descend(k, RX_VOID);
    }
    for (uint32_t i = 0; i < body.count && !k->p->page.overflowed; i++) {
        const rx_kstmt *statement = body.items[i];
        const char *label = kinds[statement->kind] ? kinds[statement->kind] : "OpaqueStmt";
        uint32_t scope = rx_names_scope(&k->p->names);
        bool is_linked = begin(k, body.count > 1 ? NULL : role, label, statement->span);
        print_parts(k, statement);
        print_body(k, statement->kind == RX_KS_IF ? "then" : "body", statement->body);
        if (statement->kind == RX_KS_IF) print_body(k, "else", statement->branch.otherwise);
        if (statement->body.count) rx_names_close(&k->p->names, scope);
        ascend(k, is_linked);
    }
    if (body.count > 1) ascend(k, false);
}

void rx_print_kernel_tree(rx_printer *p, const rx_kernel *kernel) {
    rx_arena_mark mark = rx_arena_save(&p->cx->scratch);
    uint32_t scope = rx_names_scope(&p->names);
    rx_kprinter k = rx_kprinter_open(p, kernel);
    if (kernel->is_private) {
        begin(&k, "private", "True", (rx_span){0});
        rx_line_plain(p);
    }
    print_attrs(&k, kernel->attrs);
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const rx_kparam *param = &kernel->params[i];
        if (param->buffer) {
            print_buffer(&k, "param", param->buffer, NULL);
            continue;
        }
        bool is_linked = begin(&k, "param", "Var ", param->span);
        define_var(&k, param->var);
        ascend(&k, is_linked);
    }
    print_allocations(&k, kernel->allocations);
    print_body(&k, "body", kernel->body);
    rx_names_close(&p->names, scope);
    rx_arena_restore(&p->cx->scratch, mark);
}
