/* Tensor constants: written out, or as a place in the metadata. */
#include <math.h>

#include "print/printer.h"

void rx_print_float(rx_printer *p, double value, rx_dtype dtype) {
    if (!isfinite(value)) rx_doc_ascii(&p->doc, "float(\"");
    rx_write_float_as(&p->doc.text, value, dtype);
    if (!isfinite(value)) rx_doc_ascii(&p->doc, "\")");
}

static void print_element(rx_printer *p, const rx_tensor *tensor, size_t index) {
    if (rx_dtype_is_real(tensor->dtype)) {
        rx_print_float(p, rx_tensor_real(tensor, index), tensor->dtype);
        return;
    }
    int64_t value = rx_tensor_int(tensor, index);
    if (tensor->dtype == RX_BOOL)
        rx_doc_ascii(&p->doc, value ? "True" : "False");
    else if (value < 0 && rx_dtype_kind_of(tensor->dtype) == RX_KIND_UINT)
        rx_write_format(&p->doc.text, "%llu", (unsigned long long)value);
    else
        rx_write_int(&p->doc.text, value);
}

static void print_rows(rx_printer *p, const rx_tensor *tensor, uint32_t axis, size_t *next) {
    if (axis == tensor->rank) {
        print_element(p, tensor, (*next)++);
        return;
    }
    rx_list rows = rx_list_open(&p->doc, '[', RX_LIST_LITERAL);
    for (int64_t i = 0; i < tensor->shape[axis] && !rx_doc_is_full(&p->doc); i++) {
        rx_list_item(&rows);
        print_rows(p, tensor, axis + 1, next);
    }
    rx_list_close(&rows);
}

static void print_reference(rx_printer *p, const rx_name *table_or_null, int64_t index) {
    rx_doc_ascii(&p->doc, "metadata[");
    if (table_or_null)
        rx_print_string(p, table_or_null);
    else if (rx_dialect_of(p) >= RX_TVM_0_27)
        rx_doc_ascii(&p->doc, "\"ir.GenericConst\"");
    else
        rx_doc_ascii(&p->doc, "\"relax.expr.Constant\"");
    rx_doc_ascii(&p->doc, "][");
    rx_write_int(&p->doc.text, index);
    rx_doc_char(&p->doc, ']');
}

void rx_print_constant(rx_printer *p, const rx_expr *expr) {
    const rx_constant *constant = expr->constant;
    if (constant->index >= 0) {
        print_reference(p, constant->tensor ? constant->table : NULL, constant->index);
        return;
    }
    bool is_distributed = expr->sinfo->kind == RX_S_DTENSOR;
    rx_list arguments = rx_list_call(&p->doc, is_distributed ? "R.dist.const" : "R.const");
    rx_list_item(&arguments);
    print_rows(p, constant->tensor, 0, &(size_t){0});
    rx_list_item(&arguments);
    if (is_distributed)
        rx_print_sinfo(p, expr->sinfo);
    else
        rx_spell_dtype(&p->speller, expr->sinfo->dtype);
    rx_list_close(&arguments);
}
