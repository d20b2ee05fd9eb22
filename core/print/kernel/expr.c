/* The expressions of kernels, each in the spelling that TVM reads back as the same node. */
#include <math.h>

#include "kernel/build.h"
#include "print/kernel/printer.h"

/* `call` makes the node as it is, where the operator would fold it or mean something else. */
static const struct {
    char sign[6], call[11]; /* the sign of a minimum or a maximum is a call too */
    uint8_t level;
} operators[RX_DIM_OR + 1] = {
    [RX_DIM_ADD] = {"+ ", "T.Add", RX_AT_SUM},
    [RX_DIM_SUB] = {"- ", "T.Sub", RX_AT_SUM},
    [RX_DIM_MUL] = {"* ", "T.Mul", RX_AT_PRODUCT},
    [RX_DIM_DIV] = {"/ ", "T.Div", RX_AT_PRODUCT},
    [RX_DIM_FLOORDIV] = {"// ", "T.FloorDiv", RX_AT_PRODUCT},
    [RX_DIM_FLOORMOD] = {"% ", "T.FloorMod", RX_AT_PRODUCT},
    [RX_DIM_MIN] = {"T.min", "T.Min", RX_AT_ATOM},
    [RX_DIM_MAX] = {"T.max", "T.Max", RX_AT_ATOM},
    [RX_DIM_EQ] = {"== ", "T.EQ", RX_AT_COMPARISON},
    [RX_DIM_NE] = {"!= ", "T.NE", RX_AT_COMPARISON},
    [RX_DIM_LT] = {"< ", "T.LT", RX_AT_COMPARISON},
    [RX_DIM_LE] = {"<= ", "T.LE", RX_AT_COMPARISON},
    [RX_DIM_GT] = {"> ", "T.GT", RX_AT_COMPARISON},
    [RX_DIM_GE] = {">= ", "T.GE", RX_AT_COMPARISON},
    [RX_DIM_AND] = {"and ", "T.And", RX_AT_AND},
    [RX_DIM_OR] = {"or ", "T.Or", RX_AT_OR},
};

static bool is_literal(const rx_kexpr *expr) {
    return expr->kind == RX_K_INT || expr->kind == RX_K_FLOAT;
}

/* Only 0 and 1 settle an operation by themselves. */
static bool may_settle(const rx_kexpr *expr) {
    return expr->kind == RX_K_INT
               ? (uint64_t)expr->integer <= 1
               : expr->kind == RX_K_FLOAT && (expr->real == 0 || expr->real == 1);
}

static bool needs_constructor(const rx_kprinter *k, const rx_kexpr *expr) {
    const rx_kexpr *a = rx_k_operand(expr, 0), *b = rx_k_operand(expr, 1);
    if (expr->op == RX_DIM_DIV && rx_dtype_is_integer(expr->dtype)) return true;
    bool may_fold = may_settle(a) || may_settle(b) || (is_literal(a) && is_literal(b)) ||
                    operators[expr->op].level == RX_AT_ATOM;
    return may_fold && rx_k_folds(k->p->cx, expr);
}

static rx_precedence level_of(const rx_kprinter *k, const rx_kexpr *expr) {
    switch (expr->kind) {
    case RX_K_BINARY:
        return needs_constructor(k, expr) ? RX_AT_ATOM : (rx_precedence)operators[expr->op].level;
    case RX_K_NOT: return is_literal(rx_k_operand(expr, 0)) ? RX_AT_ATOM : RX_AT_NOT;
    case RX_K_INT:
        return expr->integer < 0 && (expr->is_bare || expr->dtype == RX_INT32) ? RX_AT_SIGN
                                                                               : RX_AT_ATOM;
    case RX_K_FLOAT: return expr->is_bare && signbit(expr->real) ? RX_AT_SIGN : RX_AT_ATOM;
    default: return rx_k_is_python(expr) ? rx_kopaque_level(expr) : RX_AT_ATOM;
    }
}

/* ---- Literals */

void rx_kprint_type(rx_kprinter *k, rx_dtype dtype) {
    if (dtype == RX_INT64) {
        rx_doc_ascii(k->doc, "T.int64");
        return;
    }
    rx_doc_ascii(k->doc, "T.");
    rx_write_dtype(&k->doc->text, dtype);
}

static void print_number(rx_kprinter *k, const rx_kexpr *literal) {
    rx_buffer *text = &k->doc->text;
    if (literal->kind == RX_K_FLOAT && isfinite(literal->real)) {
        rx_write_float(text, literal->real);
    } else if (literal->kind == RX_K_FLOAT) {
        rx_write(text, literal->is_bare ? "float(\"" : "\"");
        rx_write_float(text, literal->real);
        rx_write(text, literal->is_bare ? "\")" : "\"");
    } else if (literal->dtype == RX_BOOL) {
        rx_write(text, literal->integer ? "True" : "False");
    } else if (literal->integer < 0 && rx_dtype_kind_of(literal->dtype) == RX_KIND_UINT) {
        rx_write_format(text, "%llu", (unsigned long long)literal->integer);
    } else {
        rx_write_int(text, literal->integer);
    }
}

void rx_kprint_literal(rx_kprinter *k, const rx_kexpr *literal) {
    rx_kprint_type(k, literal->dtype);
    rx_doc_char(k->doc, '(');
    print_number(k, literal);
    rx_doc_char(k->doc, ')');
}

/* ---- Ranges, whose ends are put together on the stack so that printing makes no node */

typedef struct {
    rx_kexpr node;
    const rx_kexpr *operands[2];
} sum;

/* Where an end is opaque, nothing simplified the extent, which is still `end - min`. */
static bool holds_end(rx_krange range) {
    const rx_kexpr *extent = range.extent;
    bool subtracts = extent->kind == RX_K_OPERATOR
                         ? extent->operands.count == 2 && rx_name_is(extent->name, "-")
                         : extent->kind == RX_K_BINARY && extent->op == RX_DIM_SUB;
    return subtracts && !extent->dtype && rx_k_same(rx_k_operand(extent, 1), range.min);
}

static const rx_kexpr *end_of(rx_krange range, sum *room) {
    if (rx_k_is_int(range.min, 0)) return range.extent;
    if (holds_end(range)) return rx_k_operand(range.extent, 0);
    if (rx_k_is_int(range.extent, 0)) return range.min;
    rx_dtype dtype = range.min->dtype == RX_INT32 ? range.extent->dtype : range.min->dtype;
    *room = (sum){{RX_K_INT, .dtype = dtype}, {range.min, range.extent}};
    if (range.min->kind != RX_K_INT || range.extent->kind != RX_K_INT ||
        __builtin_add_overflow(range.min->integer, range.extent->integer, &room->node.integer))
        room->node = (rx_kexpr){RX_K_BINARY, .dtype = dtype, .operands = {room->operands, 2},
                                .op = RX_DIM_ADD};
    return &room->node;
}

void rx_kprint_end(rx_kprinter *k, rx_krange range) { rx_kprint_expr(k, end_of(range, &(sum){0})); }

void rx_kprint_slice(rx_kprinter *k, rx_krange range) {
    rx_kprint_expr(k, range.min);
    rx_doc_char(k->doc, ':');
    rx_kprint_end(k, range);
}

/* ---- Loads and calls */

/* From 0.27 a slice is a region, and no longer a load of several lanes. */
static void print_index(rx_kprinter *k, const rx_kexpr *index) {
    bool may_slice = index->kind == RX_K_RAMP && !rx_kprint_reaches_0_27(k);
    const rx_kexpr *stride = may_slice ? rx_k_operand(index, 1) : NULL;
    const rx_kexpr *lanes = stride ? rx_k_operand(index, 2) : NULL;
    rx_kexpr covered = {RX_K_INT, .dtype = stride ? stride->dtype : RX_VOID};
    if (!stride || stride->kind != RX_K_INT || stride->integer <= 0 || lanes->kind != RX_K_INT ||
        __builtin_mul_overflow(stride->integer, lanes->integer, &covered.integer)) {
        rx_kprint_expr(k, index);
        return;
    }
    rx_kprint_slice(k, (rx_krange){rx_k_operand(index, 0), &covered});
    if (stride->integer == 1) return;
    rx_doc_char(k->doc, ':');
    rx_kprint_expr(k, stride);
}

static void print_load(rx_kprinter *k, const rx_kexpr *load) {
    if (rx_kprint_buffer_name(k, load->buffer)) return;
    if (!load->operands.count) {
        rx_doc_ascii(k->doc, "[()]");
        return;
    }
    rx_list indices = rx_list_open(k->doc, '[', RX_LIST_ARGUMENTS);
    for (uint32_t i = 0; i < load->operands.count; i++) {
        rx_list_item(&indices);
        print_index(k, rx_k_operand(load, i));
    }
    rx_list_close(&indices);
}

void rx_kprint_item(rx_kprinter *k, rx_list *list, const rx_kexpr *expr) {
    rx_list_item(list);
    rx_kprint_expr(k, expr);
}

typedef struct {
    const rx_kexpr *expr;
    const rx_doc *doc;
} printed_extent;

void rx_kprint_extent(rx_kprinter *k, rx_list *list, const rx_kexpr *extent) {
    rx_list_item(list);
    /* Each mention has links of its own. */
    if (!extent->dim || !extent->operands.count || k->p->page.records_marks) {
        rx_kprint_expr(k, extent);
        return;
    }
    const printed_extent *known = rx_map_get(&k->extents, extent->dim);
    if (known && rx_k_same(known->expr, extent)) {
        rx_doc_append(k->doc, known->doc);
        return;
    }
    rx_arena *scratch = &k->p->cx->scratch;
    rx_doc_position start = rx_doc_here(k->doc);
    rx_kprint_expr(k, extent);
    printed_extent printed = {extent, rx_doc_copy(scratch, k->doc, start)};
    rx_map_put(scratch, &k->extents, extent->dim, RX_COPY(scratch, &printed, 1));
}

static void print_call(rx_kprinter *k, const char *callee, const rx_kexpr *expr, bool names_dtype) {
    rx_list arguments = rx_list_call(k->doc, callee);
    if (names_dtype) {
        rx_list_item(&arguments);
        rx_spell_dtype(&k->p->speller, expr->dtype);
    }
    for (uint32_t i = 0; i < expr->operands.count; i++)
        rx_kprint_item(k, &arguments, rx_k_operand(expr, i));
    rx_list_close(&arguments);
}

/* ---- Operators */

/* Operators of one level share a group: `a + b - c` breaks before both or before neither. */
static void print_chain(rx_kprinter *k, const rx_kexpr *expr, rx_precedence level) {
    const rx_kexpr *left = rx_k_operand(expr, 0);
    if (level != RX_AT_COMPARISON && left->kind == RX_K_BINARY && level_of(k, left) == level)
        print_chain(k, left, level);
    else
        rx_kprint_at(k, left, level + 1);
    rx_doc_line(k->doc);
    rx_doc_ascii(k->doc, operators[expr->op].sign);
    rx_kprint_at(k, rx_k_operand(expr, 1), level + 1);
}

static void print_binary(rx_kprinter *k, const rx_kexpr *expr, rx_precedence level) {
    if (level == RX_AT_ATOM) {
        print_call(k,
                   needs_constructor(k, expr) ? operators[expr->op].call : operators[expr->op].sign,
                   expr, false);
        return;
    }
    uint32_t group = rx_doc_group(k->doc);
    print_chain(k, expr, level);
    rx_doc_group_end(k->doc, group);
}

static void print_node(rx_kprinter *k, const rx_kexpr *expr, rx_precedence level) {
    switch (expr->kind) {
    case RX_K_POISON: rx_print_source(k->p, expr->span); break;
    case RX_K_BINARY: print_binary(k, expr, level); break;
    case RX_K_NOT:
        if (level == RX_AT_ATOM) {
            print_call(k, "T.Not", expr, false);
        } else {
            rx_doc_ascii(k->doc, "not ");
            rx_kprint_at(k, rx_k_operand(expr, 0), RX_AT_NOT);
        }
        break;
    case RX_K_CAST: print_call(k, "T.Cast", expr, true); break;
    case RX_K_SELECT: print_call(k, "T.Select", expr, false); break;
    case RX_K_IF_THEN_ELSE: print_call(k, "T.if_then_else", expr, false); break;
    case RX_K_LOAD: print_load(k, expr); break;
    case RX_K_INTRINSIC:
        rx_doc_ascii(k->doc, "T.");
        print_call(k, rx_intrinsics[expr->intrinsic].name, expr,
                   rx_intrinsics[expr->intrinsic].typing == RX_TYPING_GIVEN);
        break;
    case RX_K_RAMP: print_call(k, "T.Ramp", expr, false); break;
    case RX_K_BROADCAST: print_call(k, "T.Broadcast", expr, false); break;
    default: rx_kprint_opaque(k, expr);
    }
}

void rx_kprint_at(rx_kprinter *k, const rx_kexpr *expr, rx_precedence least) {
    if (expr->kind == RX_K_VAR) {
        rx_kprint_var(k, expr->var);
        return;
    }
    if (rx_doc_is_full(k->doc)) return;
    rx_precedence level = level_of(k, expr);
    if (level < least) {
        rx_list parentheses = rx_list_wrap(k->doc, '(');
        rx_kprint_at(k, expr, RX_AT_ANY);
        rx_list_close(&parentheses);
    } else if (!is_literal(expr)) {
        bool is_linked = rx_kprint_link(k, expr->span);
        print_node(k, expr, level);
        rx_kprint_unlink(k, is_linked);
    } else if (expr->is_bare || expr->dtype == RX_INT32) {
        print_number(k, expr);
    } else {
        rx_kprint_literal(k, expr);
    }
}

void rx_kprint_value(rx_kprinter *k, const rx_kexpr *expr) {
    if (level_of(k, expr) == RX_AT_ATOM || is_literal(expr) || expr->kind == RX_K_TEXT) {
        rx_kprint_expr(k, expr);
        return;
    }
    rx_list parentheses = rx_list_wrap(k->doc, 0);
    rx_kprint_expr(k, expr);
    rx_list_close(&parentheses);
}

const char *rx_kexpr_text(rx_context *cx, rx_arena *arena, const rx_program *program,
                          const rx_kexpr *expr) {
    rx_printer p = {
        .cx = cx, .arena = arena, .program = program, .doc = rx_doc_new(arena, RX_EXCERPT_LIMIT)};
    p.speller.doc = &p.doc;
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    rx_kprint_expr(&(rx_kprinter){.p = &p, .doc = &p.doc}, expr);
    rx_arena_restore(&cx->scratch, mark);
    return rx_doc_excerpt(&p.doc);
}
