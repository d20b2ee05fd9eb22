/* The StructInfo of each binding, to be shown after its statement. */
#include "ir/build.h"
#include "query/label.h"
#include "query/walk.h"

enum { SIZE_DIGITS = 80 };

/* Multiplies a decimal number in place. False if the product does not fit. */
static bool multiply(uint8_t digits[SIZE_DIGITS], uint64_t factor) {
    uint32_t sums[SIZE_DIGITS + 20] = {0};
    for (int shift = 0; factor; shift++, factor /= 10) {
        for (int i = 0; i < SIZE_DIGITS; i++) sums[i + shift] += digits[i] * (factor % 10);
    }
    uint32_t carry = 0;
    for (size_t i = 0; i < RX_COUNT(sums); i++, carry /= 10) {
        carry += sums[i];
        if (i >= SIZE_DIGITS && carry) return false;
        if (i < SIZE_DIGITS) digits[i] = carry % 10;
    }
    return true;
}

static void write_size(rx_json *json, const rx_sinfo *sinfo) {
    if ((sinfo->kind != RX_S_TENSOR && sinfo->kind != RX_S_DTENSOR) || sinfo->dtype == RX_VOID)
        return;
    const rx_dim *const *dims = rx_known_dims(sinfo);
    if (!dims) return;
    uint8_t digits[SIZE_DIGITS] = {1}; /* the least significant first */
    uint64_t pending = rx_dtype_bytes(sinfo->dtype), product;
    for (int32_t i = 0; i < sinfo->rank; i++) {
        if (!rx_dim_is_int(dims[i]) || dims[i]->integer < 0) return;
        uint64_t extent = (uint64_t)dims[i]->integer;
        bool overflows = __builtin_mul_overflow(pending, extent, &product);
        if (overflows && !multiply(digits, pending)) return;
        pending = overflows ? extent : product;
    }
    if (!multiply(digits, pending)) return;
    char text[SIZE_DIGITS];
    size_t length = SIZE_DIGITS;
    while (length > 1 && !digits[length - 1]) length--;
    for (size_t i = 0; i < length; i++) text[i] = (char)('0' + digits[length - 1 - i]);
    rx_json_bytes(json, "bytes", text, length);
}

typedef struct {
    const rx_query *q;
    rx_span within;
} request;

static void write_hint(void *state, const rx_binding *binding) {
    const request *r = state;
    const rx_var *var = binding->var;
    if (!rx_span_touches(r->within, binding->statement.end) || var->is_generated ||
        rx_sinfo_is_poison(var->sinfo) || rx_sinfo_is_void(var->sinfo) ||
        binding->value->kind == RX_X_FUNCTION)
        return;
    rx_json *json = r->q->json;
    rx_json_open(json, NULL, '{');
    rx_json_offset(json, "offset", binding->statement.end);
    rx_json_string(json, "name", var->name->text);
    rx_json_label(r->q, var->sinfo);
    write_size(json, var->sinfo);
    rx_json_close(json, '}');
}

void rx_query_hints(const rx_query *q, rx_span within) {
    rx_json_open(q->json, NULL, '[');
    rx_visit_program(q->program, within, write_hint, &(request){q, within});
    rx_json_close(q->json, ']');
}
