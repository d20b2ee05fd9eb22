#include "run/finite.h"

#include <math.h>

#include "run/executor/simd/vector.h"
#include "run/fault.h"
#include "run/text.h"

enum { INFINITE = 1, NOT_A_NUMBER = 2 };

static unsigned class_of(double value) {
    return isnan(value) ? NOT_A_NUMBER : isinf(value) ? INFINITE : 0;
}

/* An exponent of all ones carries into the sign bit when one is added to it. Each mask has the
 * bits of all elements in a word. Every result passes through this, so it takes four vectors a
 * step. It goes backwards, since the end was written last and is still in the cache. */
static bool has_full_exponent(const rx_tensor *tensor, uint64_t exponents, uint64_t signs) {
    rx_u64v mask = rx_u64_splat(exponents), one = mask & ~(mask << 1), carries = {0};
    rx_u64v rest[4] = {0};
    size_t size = rx_tensor_bytes(tensor), blocks = size / sizeof rest;
    memcpy(rest, (const char *)tensor->data + blocks * sizeof rest, size % sizeof rest);
    for (const rx_u64v *at = rest, *all = tensor->data;; at = all + 4 * blocks) {
        carries |= (((at[0] & mask) + one) | ((at[1] & mask) + one)) |
                   (((at[2] & mask) + one) | ((at[3] & mask) + one));
        if (!blocks--) return (carries[0] | carries[1]) & signs;
    }
}

static bool may_hold_any(const rx_tensor *tensor) {
    if (!tensor->count) return false;
    switch (tensor->dtype) {
    case RX_FLOAT16: return has_full_exponent(tensor, 0x7C007C007C007C00, 0x8000800080008000);
    case RX_FLOAT32: return has_full_exponent(tensor, 0x7F8000007F800000, 0x8000000080000000);
    case RX_FLOAT64: return has_full_exponent(tensor, 0x7FF0000000000000, 0x8000000000000000);
    default: return rx_dtype_is_real(tensor->dtype);
    }
}

/* The classes that it holds. `first` gets the index of the first element of a `wanted` one. */
static unsigned classes_in(rx_run *run, const rx_run_value *value, unsigned wanted, size_t *first) {
    enum { SCREENED_PER_WORK = 16, WORK_PER_ELEMENT = 8 };
    if (value->kind == RX_R_SCALAR) return class_of(rx_scalar_real(value->scalar));
    rx_tensor tensor = rx_elements_of(value);
    tensor.count = rx_first_unwritten(value);
    if (!rx_run_spend(run, tensor.count / SCREENED_PER_WORK) || !may_hold_any(&tensor) ||
        !rx_run_spend(run, (uint64_t)tensor.count * WORK_PER_ELEMENT))
        return 0;
    unsigned classes = 0;
    for (size_t i = tensor.count; i--;) {
        unsigned class = class_of(rx_tensor_real(&tensor, i));
        classes |= class;
        if (class & wanted) *first = i;
    }
    return classes;
}

static bool is_fresh(const rx_run_value *value) {
    return value->kind == RX_R_TENSOR && value->tensor.is_fresh;
}

static void warn(rx_run *run, const rx_run_value *tensor, size_t index) {
    rx_arena *arena = &run->cx.scratch;
    rx_tensor elements = rx_elements_of(tensor);
    const rx_var *var = run->binding ? run->binding->var : NULL;
    bool is_named = var && !var->is_generated && !rx_sinfo_is_void(var->sinfo);
    run->saw_non_finite = true;
    rx_diag *diag =
        rx_report(&run->cx, RX_E_NOT_FINITE, run->place, "%s is the first to make %s%s%s",
                  is_named ? rx_format(arena, "`%s`", var->name->text) : "this",
                  isnan(rx_tensor_real(&elements, index)) ? "a NaN" : "an infinity",
                  tensor->count ? ", at " : "",
                  tensor->count ? rx_position_text(arena, tensor->dims, tensor->count, index) : "");
    diag->basis = RX_SEEN_IN_RUN;
}

/* A scalar constant is written into its operator's kernel, so it is not among the arguments. */
static unsigned classes_of_literals(const rx_binding *binding) {
    unsigned classes = 0;
    const rx_expr *call = binding ? binding->value : NULL;
    for (uint32_t i = 0; call && call->kind == RX_X_CALL && i < call->call.operand_count; i++) {
        const rx_expr *operand = call->call.operands[i];
        const rx_tensor *tensor = operand->kind == RX_X_CONSTANT ? operand->constant->tensor : NULL;
        if (tensor && tensor->count == 1) classes |= class_of(rx_tensor_real(tensor, 0));
    }
    return classes;
}

bool rx_notice_non_finite(rx_run *run, rx_run_values arguments) {
    size_t index = 0;
    for (uint32_t i = 0; i < arguments.count && !run->saw_non_finite; i++) {
        const rx_run_value *output = arguments.items[i];
        if (!is_fresh(output) || !classes_in(run, output, 0, &index)) continue;
        unsigned given = classes_of_literals(run->binding);
        for (uint32_t k = 0; k < arguments.count; k++)
            if (!is_fresh(arguments.items[k]))
                given |= classes_in(run, arguments.items[k], 0, &index);
        unsigned made = (INFINITE | NOT_A_NUMBER) & ~given;
        if (classes_in(run, output, made, &index) & made) warn(run, output, index);
    }
    return !run->has_stopped;
}
