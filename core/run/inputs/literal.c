/* Inputs typed as Python literals: `[[1, 2], [3, 4]]`, `0.5`, `(True, [nan, -inf])`. */
#include <math.h>

#include "run/fault.h"
#include "run/inputs/given.h"
#include "support/bounds.h"
#include "syntax/parser.h"

typedef struct {
    rx_run *run;
    const char *text, *label;
} reader;

static bool is_row(const rx_node *node) {
    return node->kind == RX_N_LIST || node->kind == RX_N_TUPLE;
}

static uint32_t count_items(const rx_node *row) {
    uint32_t count = 0;
    for (const rx_node *item = row->first; item; item = item->next) count++;
    return count;
}

static bool read_number(const reader *in, const rx_node *node, rx_kernel_scalar *number) {
    enum { LONGEST_QUOTE = 40 };
    bool is_negative = node->kind == RX_N_UNARY && node->op == RX_OP_NEGATE;
    const rx_node *digits = is_negative ? node->first : node;
    bool is_name = digits->kind == RX_N_NAME, is_huge = digits->flags & RX_F_HUGE;
    if (digits->kind == RX_N_TRUE || digits->kind == RX_N_FALSE) {
        *number = (rx_kernel_scalar){RX_BOOL, .integer = digits->kind == RX_N_TRUE};
    } else if (digits->kind == RX_N_INT && !(is_huge && is_negative)) {
        *number = (rx_kernel_scalar){is_huge ? RX_DTYPE(RX_KIND_UINT, 64, 1) : RX_INT64,
                                     .integer = is_negative ? -digits->integer : digits->integer};
    } else if (digits->kind == RX_N_FLOAT ||
               (is_name && (rx_name_is(digits->name, "nan") || rx_name_is(digits->name, "inf")))) {
        double real = !is_name ? digits->real : rx_name_is(digits->name, "nan") ? NAN : INFINITY;
        *number = (rx_kernel_scalar){RX_FLOAT64, .real = is_negative ? -real : real};
    } else {
        uint32_t length = rx_span_length(node->span);
        return rx_run_fail(in->run, RX_E_RUN_INPUT, "%s has `%.*s` where a number must stand",
                           in->label, length < LONGEST_QUOTE ? (int)length : LONGEST_QUOTE,
                           in->text + node->span.start);
    }
    return true;
}

typedef struct {
    RX_VEC(rx_kernel_scalar) numbers;
    int64_t shape[RX_MAX_NESTING];
    uint32_t rank;
    rx_dtype dtype; /* the one that NumPy would choose, but float32 for floats */
} array;

static bool read_rows(const reader *in, const rx_node *node, array *out, uint32_t axis) {
    if (is_row(node) != (axis < out->rank) ||
        (is_row(node) && count_items(node) != out->shape[axis]))
        return rx_run_fail(in->run, RX_E_RUN_INPUT, "the rows of %s must all have the same length",
                           in->label);
    for (const rx_node *item = is_row(node) ? node->first : NULL; item; item = item->next)
        if (!read_rows(in, item, out, axis + 1)) return false;
    if (is_row(node)) return true;
    rx_kernel_scalar number;
    if (!read_number(in, node, &number)) return false;
    if (out->dtype != RX_FLOAT32 && number.dtype != RX_BOOL)
        out->dtype = number.dtype == RX_FLOAT64 ? RX_FLOAT32 : number.dtype;
    RX_PUSH(&in->run->cx.scratch, out->numbers, number);
    return true;
}

static rx_run_value *read_array(const reader *in, const rx_node *node, const rx_sinfo *wanted) {
    rx_run *run = in->run;
    array *it = RX_NEW(&run->cx.scratch, array);
    it->dtype = RX_BOOL;
    for (const rx_node *row = node; row && is_row(row) && it->rank < RX_MAX_NESTING;
         row = row->first)
        it->shape[it->rank++] = count_items(row);
    if (!read_rows(in, node, it, 0)) return NULL;
    bool is_shape = wanted->kind == RX_S_SHAPE && it->rank == 1;
    rx_run_value *value;
    rx_tensor elements = {.dtype = RX_INT64, .count = it->numbers.count};
    if (!is_shape)
        value = rx_new_filled(run, wanted->dtype ? wanted->dtype : it->dtype, it->shape, it->rank,
                              &elements);
    else if ((value = rx_new_value(run, RX_R_SHAPE, it->numbers.count)))
        elements.data = value->dims;
    for (size_t i = 0; value && i < elements.count; i++)
        if (!rx_store_number(run, &elements, i, it->numbers.items[i], in->label)) return NULL;
    return value;
}

static rx_run_value *read_node(const reader *in, const rx_node *node, const rx_sinfo *wanted) {
    rx_run *run = in->run;
    if (!is_row(node)) {
        rx_kernel_scalar number;
        return read_number(in, node, &number) ? rx_read_number_as(run, number, wanted, in->label)
                                              : NULL;
    }
    if (wanted->kind != RX_S_TUPLE && (wanted->kind != RX_S_OBJECT || node->kind == RX_N_LIST))
        return read_array(in, node, wanted);
    rx_run_value **fields = rx_value_array(run, count_items(node));
    uint32_t count = 0;
    for (const rx_node *item = node->first; item; item = item->next, count++)
        if (!(fields[count] = read_node(in, item, rx_wanted_field(run, wanted, count))))
            return NULL;
    return rx_new_compound(run, RX_R_TUPLE, (rx_run_values){fields, count});
}

/* Line ends, indentation and comments mean nothing, and no text is the empty tuple. */
static rx_buffer on_one_line(rx_arena *arena, const char *text, size_t length) {
    rx_buffer line = {.arena = arena};
    bool is_comment = false;
    for (size_t i = 0; i < length; i++) {
        bool ends_line = text[i] == '\n' || text[i] == '\r';
        is_comment = text[i] == '#' || (is_comment && !ends_line);
        if (!is_comment && !ends_line && text[i] != ' ' && text[i] != '\t')
            rx_write_char(&line, text[i]);
        else if (line.length)
            rx_write_char(&line, ' ');
    }
    rx_write(&line, line.length ? "\n" : "()\n");
    return line;
}

rx_run_value *rx_read_literal(rx_run *run, const char *text, size_t length, const rx_sinfo *wanted,
                              const char *label) {
    rx_context *cx = &run->cx;
    if (length > RX_MAX_LITERAL_BYTES)
        return rx_run_fail(run, RX_E_LIMIT, "the text of %s is longer than the limit of %d MiB",
                           label, RX_MAX_LITERAL_BYTES >> 20);
    rx_buffer source = on_one_line(&cx->arena, text, length);
    reader in = {run, rx_buffer_text(&source), label};
    rx_diag_log outer = rx_divert_diags(cx);
    rx_comments comments = {0};
    const rx_node *block = rx_parse(cx, in.text, (rx_span){0, (uint32_t)source.length}, &comments);
    rx_diag_log faults = rx_end_diversion(cx, outer);
    if (!faults.error_count && block->first && !block->first->next)
        return read_node(&in, block->first, wanted);
    rx_run_fail(run, RX_E_RUN_INPUT, "the text of %s is not a Python literal%s%s", label,
                faults.diags.count ? ": " : "",
                faults.diags.count ? faults.diags.items[0]->message : "");
    rx_diag_help(cx, rx_run_fault(run), "write a number, or lists such as `[[1, 2], [3, 4]]`");
    return NULL;
}
