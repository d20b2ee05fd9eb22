#include "passes/analysis/kernel_key.h"

#include "kernel/visit.h"

/* The visitor gives the parts in order; each node adds what tells how many follow, and its data. */
typedef struct {
    rx_kvisitor visitor;
    rx_keys *keys;
} speller;

static rx_keys *keys_of(rx_kvisitor *visitor) { return ((speller *)visitor)->keys; }

static void add_pair(rx_keys *keys, uint32_t high, uint32_t low) {
    rx_key_word(keys, (uint64_t)high << 32 | low);
}

static void add_attr_names(rx_keys *keys, rx_kattrs attrs) {
    rx_key_word(keys, attrs.count);
    for (uint32_t i = 0; i < attrs.count; i++) rx_key_address(keys, attrs.items[i].key);
}

static bool add_expr(rx_kvisitor *visitor, const rx_kexpr *expr) {
    rx_keys *keys = keys_of(visitor);
    add_pair(keys, expr->dtype, expr->operands.count << 8 | expr->kind);
    switch (expr->kind) {
    case RX_K_INT:
    case RX_K_FLOAT: rx_key_word(keys, (uint64_t)expr->integer); break;
    case RX_K_VAR: rx_key_local(keys, expr->var); break;
    case RX_K_BINARY: rx_key_word(keys, expr->op); break;
    case RX_K_INTRINSIC: rx_key_word(keys, expr->intrinsic); break;
    case RX_K_LOAD:
    case RX_K_BUFFER: rx_key_local(keys, expr->buffer); break;
    default:
        if (rx_k_is_python(expr)) rx_key_address(keys, expr->name);
    }
    return true;
}

static void add_target(rx_kvisitor *visitor, const rx_kexpr *target) { add_expr(visitor, target); }

static void add_var(rx_kvisitor *visitor, rx_symbol *var) {
    rx_key_local(keys_of(visitor), var);
    rx_key_word(keys_of(visitor), var->dtype);
}

static void add_buffer(rx_kvisitor *visitor, const rx_kbuffer *buffer) {
    rx_keys *keys = keys_of(visitor);
    rx_key_local(keys, buffer);
    rx_key_local(keys, buffer->data);
    rx_key_address(keys, buffer->scope);
    add_pair(keys, buffer->dtype, buffer->shape.count);
    add_pair(keys, buffer->strides.count, buffer->options.count << 1 | !buffer->elem_offset);
    add_pair(keys, rx_k_alignment(buffer), rx_k_offset_factor(buffer));
}

static bool skip_region(rx_kvisitor *visitor, const rx_kregion *region) {
    (void)visitor;
    (void)region;
    return false;
}

static void add_block(rx_keys *keys, const rx_kblock *block) {
    add_pair(keys, block->axis_count,
             block->allocations.count << 2 | !block->where << 1 | !block->init);
    for (uint32_t i = 0; i < block->axis_count; i++) rx_key_word(keys, block->axes[i].kind);
    add_attr_names(keys, block->attrs);
    /* The sources of matches are regions, which are skipped, so such a block equals only itself. */
    rx_key_address(keys, block->match_count ? block : NULL);
}

static bool add_statement(rx_kvisitor *visitor, const rx_kstmt *statement) {
    rx_keys *keys = keys_of(visitor);
    add_pair(keys, statement->kind, statement->body.count);
    switch (statement->kind) {
    case RX_KS_STORE:
    case RX_KS_INIT:
    case RX_KS_WHILE:
    case RX_KS_LET:
    case RX_KS_EVALUATE: break;
    case RX_KS_IF: rx_key_word(keys, statement->branch.otherwise.count); break;
    case RX_KS_BLOCK: add_block(keys, statement->block); break;
    case RX_KS_LOOP:
        add_pair(keys, statement->loop->kind, !statement->loop->step);
        rx_key_address(keys, statement->loop->thread);
        add_attr_names(keys, statement->loop->attrs);
        break;
    case RX_KS_ALLOCATE:
        rx_key_word(keys, statement->allocation.is_scalar);
        rx_key_address(keys, statement->allocation.attrs);
        break;
    case RX_KS_ASSERT:
        rx_key_address(keys, statement->assertion.error);
        rx_key_word(keys, statement->assertion.message.count);
        for (uint32_t i = 0; i < statement->assertion.message.count; i++)
            add_expr(visitor, statement->assertion.message.items[i]);
        break;
    default: rx_key_address(keys, statement); /* No operator's kernel holds these. */
    }
    return true;
}

static const void **full_entry(rx_keys *keys, const rx_kernel *kernel) {
    speller s = {{.statement = add_statement,
                  .expr = add_expr,
                  .target = add_target,
                  .define_var = add_var,
                  .define_buffer = add_buffer,
                  .region = skip_region},
                 keys};
    add_pair(keys, kernel->param_count, kernel->allocations.count);
    add_pair(keys, kernel->result, (uint32_t)kernel->is_private << 1 | kernel->is_s_tir);
    for (uint32_t i = 0; i < kernel->param_count; i++) rx_key_word(keys, !kernel->params[i].buffer);
    add_attr_names(keys, kernel->attrs);
    rx_k_visit_kernel(&s.visitor, kernel);
    return rx_key_entry(keys);
}

/* The kernels whose buffers have the same dtypes and fixed extents. */
typedef struct {
    const rx_kernel *only; /* NULL once there are two */
    const void *value;     /* its entry */
} family;

static family *family_of(rx_keys *keys, const rx_kernel *kernel) {
    rx_key_address(keys, keys); /* No full key starts so. */
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const rx_kbuffer *buffer = kernel->params[i].buffer;
        rx_key_word(keys, buffer ? buffer->dtype : RX_VOID);
        for (uint32_t j = 0; buffer && j < buffer->shape.count; j++) {
            const rx_kexpr *extent = buffer->shape.items[j];
            add_pair(keys, extent->kind, extent->kind == RX_K_INT ? (uint32_t)extent->integer : 0);
        }
    }
    const void **entry = rx_key_entry(keys);
    if (!*entry) *entry = RX_COPY(keys->arena, &(family){.only = kernel}, 1);
    return (family *)*entry;
}

/* Most kernels are alone in their family, and are never spelt in full. */
const void **rx_kernel_entry(rx_keys *keys, const rx_kernel *kernel) {
    family *kin = family_of(keys, kernel);
    if (kin->only == kernel) return &kin->value;
    if (kin->only) *full_entry(keys, kin->only) = kin->value;
    kin->only = NULL;
    return full_entry(keys, kernel);
}
