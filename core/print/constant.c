/* Tensor constants: written out, or as a place in the metadata. */
#include <math.h>

#include "print/printer.h"

/* A computed constant with more elements is left out, as TVM leaves out all but scalars. */
enum { MOST_COMPUTED_ELEMENTS = 4096 };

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

static bool can_be_written(const rx_printer *p, const rx_tensor *tensor) {
    /* Brackets tell nothing of the axes after an empty one. */
    for (uint32_t axis = 0; axis + 1 < tensor->rank; axis++) {
        if (!tensor->shape[axis]) return false;
    }
    /* A text that holds its constants goes on holding them all. */
    bool has_section = !rx_span_is_empty(p->module->metadata);
    return rx_dtype_has_elements(tensor->dtype) &&
           (has_section || tensor->count <= MOST_COMPUTED_ELEMENTS);
}

static void pass_index(void *printer, const rx_expr *leaf) {
    rx_printer *p = printer;
    if (leaf->kind == RX_X_CONSTANT && leaf->constant->index >= p->first_free_index &&
        leaf->constant->index < INT32_MAX)
        p->first_free_index = leaf->constant->index + 1;
}

static void print_omitted(rx_printer *p, const rx_expr *expr) {
    if (!p->omitted.count) {
        p->first_free_index = 0;
        rx_visit_module(&(rx_visitor){p, .leaf = pass_index}, p->module);
    }
    rx_map_slot *place = rx_map_place(p->arena, &p->omitted, expr->constant->tensor);
    if (!place->number) {
        place->number = p->omitted.count;
        rx_no_spelling(p, expr->span, "the elements of this computed constant are left out");
    }
    print_reference(p, NULL, p->first_free_index + (int64_t)place->number - 1);
}

void rx_print_constant(rx_printer *p, const rx_expr *expr) {
    const rx_constant *constant = expr->constant;
    if (constant->index >= 0) {
        bool is_tensor = expr->sinfo->kind != RX_S_OBJECT;
        print_reference(p, constant->tensor || !is_tensor ? constant->table : NULL,
                        constant->index);
        return;
    }
    if (constant->is_computed && p->module && !can_be_written(p, constant->tensor)) {
        print_omitted(p, expr);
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
