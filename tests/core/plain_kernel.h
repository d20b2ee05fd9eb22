/* The executor's oracle: it walks a kernel's tree an element at a time, in the order of the text,
 * and checks each access. It shares nothing with the executor but support/element.h. */
#ifndef TESTS_PLAIN_KERNEL_H
#define TESTS_PLAIN_KERNEL_H
#include <math.h>

#include "kernel/kernel.h"
#include "support/element.h"

enum { PLAIN_LANES = 8, PLAIN_RANK = 8 };

/* The one that suits its dtype is set. */
typedef struct {
    int64_t integer;
    double real;
} plain_value;

typedef struct {
    char *bytes;
    bool *is_written;
    int64_t offset, shape[PLAIN_RANK], strides[PLAIN_RANK], count;
} plain_buffer;

typedef enum { PLAIN_GOES_ON, PLAIN_BREAKS, PLAIN_CONTINUES, PLAIN_FAULTS } plain_flow;

typedef struct {
    rx_arena *arena;
    rx_map places; /* of variables and buffers */
    plain_flow flow;
    bool faults_in_let; /* the executor may never need that value */
    bool starts_scalar; /* the next store is a let, too */
} plain_run;

static inline void *plain_place(plain_run *run, const void *key, size_t size) {
    void *place = rx_map_get(&run->places, key);
    if (!place)
        rx_map_put(run->arena, &run->places, key, place = rx_alloc_zeroed(run->arena, 1, size));
    return place;
}

static inline plain_value *plain_variable(plain_run *run, const rx_symbol *var) {
    return plain_place(run, var, sizeof(plain_value));
}

static inline plain_value plain_fault(plain_run *run) {
    run->flow = PLAIN_FAULTS;
    return (plain_value){0};
}

static inline rx_dtype plain_lane(rx_dtype dtype) { return rx_k_with_lanes(dtype, 1); }

static inline plain_value plain_integer(rx_dtype dtype, uint64_t bits) {
    return (plain_value){.integer = rx_int_wrap(plain_lane(dtype), (int64_t)bits)};
}

static inline plain_value plain_real(rx_dtype dtype, double value) {
    return (plain_value){.real = rx_float_round(plain_lane(dtype), value)};
}

static inline plain_value plain_expr(plain_run *run, const rx_kexpr *expr, uint32_t lane);

/* -1 after a fault. */
static inline int64_t plain_offset(plain_run *run, const rx_kexpr *load, uint32_t lane) {
    const plain_buffer *buffer = rx_map_get(&run->places, load->buffer);
    int64_t offset = buffer->offset;
    for (uint32_t i = 0; i < load->operands.count; i++) {
        int64_t index = plain_expr(run, rx_k_operand(load, i), lane).integer;
        if (index < 0 || index >= buffer->shape[i]) run->flow = PLAIN_FAULTS;
        if (run->flow == PLAIN_FAULTS) return -1;
        offset += index * buffer->strides[i];
    }
    if (offset >= buffer->count) run->flow = PLAIN_FAULTS;
    return run->flow == PLAIN_FAULTS ? -1 : offset;
}

static inline plain_value plain_load(plain_run *run, const rx_kexpr *load, uint32_t lane) {
    const plain_buffer *buffer = rx_map_get(&run->places, load->buffer);
    rx_dtype dtype = load->buffer->dtype;
    int64_t offset = plain_offset(run, load, lane);
    if (offset < 0 || !buffer->is_written[offset]) return plain_fault(run);
    const char *element = buffer->bytes + offset * rx_dtype_bytes(dtype);
    return rx_dtype_is_real(dtype) ? (plain_value){.real = rx_load_real(dtype, element)}
                                   : (plain_value){.integer = rx_load_int(dtype, element)};
}

static inline plain_value plain_real_binary(rx_dim_kind op, rx_dtype dtype, double a, double b) {
    switch (op) {
    case RX_DIM_ADD: return plain_real(dtype, a + b);
    case RX_DIM_SUB: return plain_real(dtype, a - b);
    case RX_DIM_MUL: return plain_real(dtype, a * b);
    case RX_DIM_DIV: return plain_real(dtype, a / b);
    case RX_DIM_MIN: return plain_real(dtype, a < b ? a : b);
    case RX_DIM_MAX: return plain_real(dtype, a > b ? a : b);
    case RX_DIM_EQ: return plain_integer(RX_BOOL, a == b);
    case RX_DIM_NE: return plain_integer(RX_BOOL, a != b);
    case RX_DIM_LT: return plain_integer(RX_BOOL, a < b);
    case RX_DIM_LE: return plain_integer(RX_BOOL, a <= b);
    case RX_DIM_GT: return plain_integer(RX_BOOL, a > b);
    default: return plain_integer(RX_BOOL, a >= b);
    }
}

__extension__ typedef __int128 plain_wide;

static inline plain_wide plain_widen(rx_dtype dtype, int64_t bits) {
    return rx_dtype_kind_of(dtype) == RX_KIND_UINT ? (plain_wide)(uint64_t)bits : bits;
}

static inline plain_value plain_integer_binary(plain_run *run, rx_dim_kind op, rx_dtype dtype,
                                               int64_t left, int64_t right) {
    plain_wide a = plain_widen(dtype, left), b = plain_widen(dtype, right);
    if (op >= RX_DIM_DIV && op <= RX_DIM_FLOORMOD && !b) return plain_fault(run);
    plain_wide down = b ? a / b - (a % b != 0 && (a < 0) != (b < 0)) : 0;
    switch (op) {
    case RX_DIM_ADD: return plain_integer(dtype, (uint64_t)(a + b));
    case RX_DIM_SUB: return plain_integer(dtype, (uint64_t)(a - b));
    case RX_DIM_MUL: return plain_integer(dtype, (uint64_t)a * (uint64_t)b);
    case RX_DIM_DIV: return plain_integer(dtype, (uint64_t)(a / b));
    case RX_DIM_FLOORDIV: return plain_integer(dtype, (uint64_t)down);
    case RX_DIM_FLOORMOD: return plain_integer(dtype, (uint64_t)(a - down * b));
    case RX_DIM_MIN: return plain_integer(dtype, (uint64_t)(a < b ? a : b));
    case RX_DIM_MAX: return plain_integer(dtype, (uint64_t)(a > b ? a : b));
    default: return plain_real_binary(op, dtype, (a > b) - (a < b), 0);
    }
}

static inline plain_value plain_binary(plain_run *run, const rx_kexpr *expr, uint32_t lane) {
    rx_dtype dtype = rx_k_operand(expr, 0)->dtype;
    plain_value a = plain_expr(run, rx_k_operand(expr, 0), lane);
    if (expr->op == RX_DIM_AND || expr->op == RX_DIM_OR)
        return a.integer == (expr->op == RX_DIM_OR) ? a
                                                    : plain_expr(run, rx_k_operand(expr, 1), lane);
    plain_value b = plain_expr(run, rx_k_operand(expr, 1), lane);
    return rx_dtype_is_real(dtype)
               ? plain_real_binary(expr->op, dtype, a.real, b.real)
               : plain_integer_binary(run, expr->op, dtype, a.integer, b.integer);
}

static inline plain_value plain_cast(rx_dtype from, rx_dtype to, plain_value value) {
    if (rx_dtype_is_real(from) && rx_dtype_is_real(to)) return plain_real(to, value.real);
    if (rx_dtype_is_real(to)) {
        plain_wide whole = plain_widen(from, value.integer);
        return plain_real(to, rx_dtype_bits(to) == 64 ? (double)whole : (float)whole);
    }
    if (!rx_dtype_is_real(from)) return plain_integer(to, (uint64_t)value.integer);
    int64_t element = 0;
    rx_store_real(rx_dtype_bits(to) == 64 ? plain_lane(to) : RX_INT64, &element, value.real);
    return plain_integer(to, (uint64_t)element);
}

/* Only those that have one right answer. */
static inline plain_value plain_intrinsic(plain_run *run, const rx_kexpr *call, uint32_t lane) {
    plain_value a = plain_expr(run, rx_k_operand(call, 0), lane), b = a;
    if (call->operands.count > 1) b = plain_expr(run, rx_k_operand(call, 1), lane);
    uint64_t x = (uint64_t)a.integer, y = (uint64_t)b.integer;
    switch (call->intrinsic) {
    case RX_I_SQRT: return plain_real(call->dtype, sqrt(a.real));
    case RX_I_FABS: return plain_real(call->dtype, fabs(a.real));
    case RX_I_FLOOR: return plain_real(call->dtype, floor(a.real));
    case RX_I_ROUND: return plain_real(call->dtype, nearbyint(a.real));
    case RX_I_BITWISE_AND: return plain_integer(call->dtype, x & y);
    case RX_I_BITWISE_OR: return plain_integer(call->dtype, x | y);
    case RX_I_BITWISE_XOR: return plain_integer(call->dtype, x ^ y);
    case RX_I_SHIFT_LEFT: return plain_integer(call->dtype, x << y);
    default:
        return plain_integer(call->dtype, (uint64_t)(plain_widen(call->dtype, a.integer) >> y));
    }
}

static inline plain_value plain_expr(plain_run *run, const rx_kexpr *expr, uint32_t lane) {
    const rx_kexpr *const *of = expr->operands.items;
    switch (expr->kind) {
    case RX_K_INT: return (plain_value){.integer = expr->integer};
    case RX_K_FLOAT: return plain_real(expr->dtype, expr->real);
    case RX_K_VAR: return *plain_variable(run, expr->var);
    case RX_K_BINARY: return plain_binary(run, expr, lane);
    case RX_K_NOT: return plain_integer(RX_BOOL, !plain_expr(run, of[0], lane).integer);
    case RX_K_CAST: return plain_cast(of[0]->dtype, expr->dtype, plain_expr(run, of[0], lane));
    case RX_K_SELECT: {
        plain_value then = plain_expr(run, of[1], lane), otherwise = plain_expr(run, of[2], lane);
        return plain_expr(run, of[0], lane).integer ? then : otherwise;
    }
    case RX_K_IF_THEN_ELSE:
        return plain_expr(run, of[plain_expr(run, of[0], lane).integer ? 1 : 2], lane);
    case RX_K_LOAD: return plain_load(run, expr, lane);
    case RX_K_INTRINSIC: return plain_intrinsic(run, expr, lane);
    case RX_K_RAMP:
        return plain_integer(expr->dtype, (uint64_t)(plain_expr(run, of[0], 0).integer +
                                                     lane * plain_expr(run, of[1], 0).integer));
    default: return plain_expr(run, of[0], 0);
    }
}

static inline int64_t plain_index(plain_run *run, const rx_kexpr *expr) {
    return plain_expr(run, expr, 0).integer;
}

/* Nothing of it is written. */
static inline plain_buffer *plain_allocate(plain_run *run, const rx_kbuffer *source) {
    plain_buffer *buffer = plain_place(run, source, sizeof *buffer);
    buffer->count = 1;
    for (uint32_t i = source->shape.count; i--; buffer->count *= buffer->shape[i]) {
        buffer->shape[i] = plain_index(run, source->shape.items[i]);
        buffer->strides[i] = buffer->count;
    }
    if (!buffer->bytes) {
        buffer->bytes = rx_alloc_zeroed(run->arena, buffer->count, rx_dtype_bytes(source->dtype));
        buffer->is_written = rx_alloc(run->arena, buffer->count);
    }
    memset(buffer->is_written, 0, buffer->count);
    return buffer;
}

/* Both have one axis. */
static inline void plain_match(plain_run *run, const rx_kmatch *match) {
    plain_buffer *window = plain_place(run, match->buffer, sizeof *window);
    *window = *(const plain_buffer *)rx_map_get(&run->places, match->source.buffer);
    for (uint32_t i = 0; i < match->buffer->shape.count; i++) {
        window->offset += plain_index(run, match->source.ranges[i].min) * window->strides[i];
        window->shape[i] = plain_index(run, match->buffer->shape.items[i]);
    }
}

static inline void plain_store(plain_run *run, const rx_kexpr *target, const rx_kexpr *source) {
    const plain_buffer *buffer = rx_map_get(&run->places, target->buffer);
    rx_dtype dtype = target->buffer->dtype;
    plain_value values[PLAIN_LANES];
    uint32_t lanes = rx_dtype_lanes(target->dtype);
    for (uint32_t lane = 0; lane < lanes; lane++) values[lane] = plain_expr(run, source, lane);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        int64_t offset = plain_offset(run, target, lane);
        if (run->flow == PLAIN_FAULTS) return;
        char *element = buffer->bytes + offset * rx_dtype_bytes(dtype);
        if (rx_dtype_is_real(dtype))
            rx_store_real(dtype, element, values[lane].real);
        else
            rx_store_int(dtype, element, values[lane].integer);
        buffer->is_written[offset] = true;
    }
}

static inline void plain_body(plain_run *run, rx_kbody body);

/* Runs one iteration, and says whether the loop goes on. */
static inline bool plain_iterate(plain_run *run, rx_kbody body) {
    plain_body(run, body);
    plain_flow flow = run->flow;
    if (flow != PLAIN_FAULTS) run->flow = PLAIN_GOES_ON;
    return flow == PLAIN_GOES_ON || flow == PLAIN_CONTINUES;
}

static inline void plain_loop(plain_run *run, const rx_kloop *loop, rx_kbody body) {
    int64_t start = plain_index(run, loop->range.min);
    int64_t end = start + plain_index(run, loop->range.extent);
    int64_t step = loop->step ? plain_index(run, loop->step) : 1;
    plain_value *variable = plain_variable(run, loop->var);
    for (variable->integer = start; variable->integer < end; variable->integer += step)
        if (!plain_iterate(run, body)) return;
}

static inline void plain_block(plain_run *run, const rx_kblock *block, rx_kbody body) {
    if (block->where && !plain_index(run, block->where)) return;
    bool is_first = true;
    for (const rx_kaxis *axis = block->axes; axis < block->axes + block->axis_count; axis++) {
        int64_t value = plain_variable(run, axis->var)->integer = plain_index(run, axis->value);
        is_first &= axis->kind != RX_AXIS_REDUCE || value == plain_index(run, axis->domain.min);
    }
    for (uint32_t i = 0; i < block->allocations.count; i++)
        plain_allocate(run, block->allocations.items[i]);
    for (uint32_t i = 0; i < block->match_count; i++) plain_match(run, &block->matches[i]);
    if (block->init && is_first) plain_body(run, block->init->body);
    plain_body(run, body);
}

static inline void plain_statement(plain_run *run, const rx_kstmt *s) {
    switch (s->kind) {
    case RX_KS_STORE:
        plain_store(run, s->store.target, s->store.value);
        run->faults_in_let = run->starts_scalar && run->flow == PLAIN_FAULTS;
        run->starts_scalar = false;
        break;
    case RX_KS_LOOP: plain_loop(run, s->loop, s->body); break;
    case RX_KS_BLOCK: plain_block(run, s->block, s->body); break;
    case RX_KS_IF:
        plain_body(run, plain_index(run, s->branch.condition) ? s->body : s->branch.otherwise);
        break;
    case RX_KS_WHILE:
        while (plain_index(run, s->value) && plain_iterate(run, s->body)) continue;
        break;
    case RX_KS_LET:
        *plain_variable(run, s->let.var) = plain_expr(run, s->let.value, 0);
        run->faults_in_let = run->flow == PLAIN_FAULTS;
        break;
    case RX_KS_ALLOCATE:
        plain_allocate(run, s->allocation.buffer);
        run->starts_scalar = s->allocation.is_scalar;
        break;
    case RX_KS_ASSERT:
        if (!plain_index(run, s->assertion.condition)) run->flow = PLAIN_FAULTS;
        break;
    case RX_KS_BREAK: run->flow = PLAIN_BREAKS; break;
    case RX_KS_CONTINUE: run->flow = PLAIN_CONTINUES; break;
    default: break;
    }
}

static inline void plain_body(plain_run *run, rx_kbody body) {
    for (uint32_t i = 0; i < body.count && run->flow == PLAIN_GOES_ON; i++)
        plain_statement(run, body.items[i]);
}

/* The caller has allocated and filled the parameters. */
static inline void plain_kernel(plain_run *run, const rx_kernel *source) {
    for (uint32_t i = 0; i < source->allocations.count; i++)
        plain_allocate(run, source->allocations.items[i]);
    plain_body(run, source->body);
}

#endif
