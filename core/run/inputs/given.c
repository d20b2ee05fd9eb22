#include "run/inputs/given.h"

#include "run/convert.h"
#include "run/fault.h"
#include "run/inputs/made_up.h"
#include "run/text.h"
#include "support/bounds.h"

bool rx_store_number(rx_run *run, rx_tensor *tensor, size_t index, rx_kernel_scalar number,
                     const char *label) {
    if (rx_dtype_is_real(number.dtype) || rx_dtype_is_real(tensor->dtype))
        rx_tensor_set_real(tensor, index, rx_scalar_real(number));
    else
        rx_tensor_set_int(tensor, index, number.integer);
    if (rx_dtype_is_real(tensor->dtype) || rx_tensor_real(tensor, index) == rx_scalar_real(number))
        return true;
    rx_buffer text = {.arena = &run->cx.scratch};
    rx_write_scalar(&text, number);
    return rx_run_fail(run, RX_E_RUN_INPUT, "%s has the number %s, which %s cannot hold", label,
                       rx_buffer_text(&text), rx_dtype_text(&run->cx.scratch, tensor->dtype));
}

rx_run_value *rx_read_number_as(rx_run *run, rx_kernel_scalar number, const rx_sinfo *wanted,
                                const char *label) {
    rx_dtype dtype = rx_dtype_has_elements(wanted->dtype) ? wanted->dtype : number.dtype;
    if (wanted->kind == RX_S_TENSOR && !wanted->dtype && dtype == RX_FLOAT64) dtype = RX_FLOAT32;
    rx_tensor one = {.dtype = dtype, .count = 1, .data = &(int64_t){0}};
    if (!rx_store_number(run, &one, 0, number, label)) return NULL;
    if (wanted->kind != RX_S_TENSOR) return rx_new_scalar(run, rx_scalar_at(&one, 0));
    const rx_sinfo *filled =
        rx_sinfo_tensor(&run->cx, dtype, wanted->rank < 0 ? 0 : wanted->rank, wanted->dims, NULL);
    rx_run_value *tensor =
        rx_make_up(run, filled, (rx_making){rx_need_of(run, filled), .is_zero = true});
    rx_tensor elements = tensor ? rx_elements_of(tensor) : (rx_tensor){0};
    for (size_t i = 0; elements.data && i < elements.count; i++)
        memcpy(rx_tensor_element(&elements, i), one.data, rx_dtype_bytes(dtype));
    return tensor;
}

/* RX_VOID after a fault. */
static rx_dtype read_dtype(rx_run *run, const char *text, const char *label) {
    rx_dtype dtype = RX_VOID;
    if (text && rx_dtype_parse(text, strlen(text), &dtype) == RX_DTYPE_VALID &&
        rx_dtype_has_elements(dtype))
        return dtype;
    rx_run_fail(run, RX_E_RUN_INPUT, "%s has the dtype `%.60s`, which no tensor can have", label,
                text ? text : "");
    return RX_VOID;
}

/* The elements as they are stored. False after a fault. */
static bool read_stored(rx_run *run, const relax_value *given, const char *label,
                        rx_tensor *stored) {
    rx_arena *arena = &run->cx.scratch;
    uint32_t rank = given->kind == RELAX_TENSOR ? (uint32_t)given->count : 0;
    rx_dtype dtype = read_dtype(run, given->stored_as ? given->stored_as : given->dtype, label);
    if (dtype == RX_VOID) return false;
    if (!rx_tensor_init(stored, dtype, rank, given->dims) || rx_tensor_bytes(stored) != given->size)
        return rx_run_fail(
            run, RX_E_RUN_INPUT, "%s has %zu elements, which do not fill its shape %s", label,
            given->size / rx_dtype_bytes(dtype), rx_extents_text(arena, given->dims, rank));
    stored->data = (void *)given->data;
    return true;
}

static rx_run_value *read_tensor(rx_run *run, const relax_value *given, const char *label) {
    rx_tensor stored, elements;
    rx_dtype dtype = read_dtype(run, given->dtype, label);
    if (dtype == RX_VOID || !read_stored(run, given, label, &stored)) return NULL;
    if (stored.dtype == dtype) return rx_borrow_tensor(run, &stored);
    rx_run_value *tensor = rx_new_filled(run, dtype, stored.shape, stored.rank, &elements);
    if (tensor) rx_convert_elements(&elements, &stored);
    return tensor;
}

const rx_sinfo *rx_wanted_field(rx_run *run, const rx_sinfo *wanted, size_t index) {
    bool has_it = wanted->kind == RX_S_TUPLE && index < wanted->count;
    return has_it ? wanted->fields[index] : rx_sinfo_object(&run->cx);
}

static rx_run_value *read_value(rx_run *run, const relax_value *given, const rx_sinfo *wanted,
                                const char *label, uint32_t depth) {
    rx_tensor stored;
    bool has_axes = given->kind == RELAX_TENSOR || given->kind == RELAX_SHAPE;
    if (depth > RX_MAX_NESTING || given->count > (has_axes ? RX_MAX_RANK : RX_MAX_GENERATED_FIELDS))
        return rx_run_fail(run, RX_E_LIMIT,
                           "%s passes the limit of %d levels, %d axes or %d fields", label,
                           RX_MAX_NESTING, RX_MAX_RANK, RX_MAX_GENERATED_FIELDS);
    switch (given->kind) {
    case RELAX_TENSOR: return read_tensor(run, given, label);
    case RELAX_SHAPE: return rx_new_shape(run, given->dims, (uint32_t)given->count);
    case RELAX_LITERAL: return rx_read_literal(run, given->data, given->size, wanted, label);
    case RELAX_SCALAR:
        if (!read_stored(run, given, label, &stored)) return NULL;
        return rx_read_number_as(run, rx_scalar_at(&stored, 0), wanted, label);
    case RELAX_TUPLE: break;
    default: return rx_new_value(run, RX_R_NULL, 0);
    }
    rx_run_value **fields = rx_value_array(run, (uint32_t)given->count);
    for (size_t i = 0; i < given->count; i++) {
        fields[i] =
            read_value(run, &given->fields[i], rx_wanted_field(run, wanted, i), label, depth + 1);
        if (!fields[i]) return NULL;
    }
    return rx_new_compound(run, RX_R_TUPLE, (rx_run_values){fields, (uint32_t)given->count});
}

rx_run_value *rx_read_input(rx_run *run, const relax_value *given, const rx_sinfo *wanted,
                            const char *label) {
    return read_value(run, given, wanted, label, 0);
}
