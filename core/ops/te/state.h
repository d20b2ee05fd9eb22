/* A kernel while its definition builds it. Definitions include ops/te/te.h. */
#ifndef RX_OPS_TE_STATE_H
#define RX_OPS_TE_STATE_H
#include "kernel/build.h"
#include "ops/legalize.h"
#include "ops/rule.h"
#include "support/element.h"

typedef const rx_kexpr *rx_scalar;

/* Its dimensions are the call's, not the kernel's. */
typedef struct {
    int32_t rank;
    rx_dims dims;
} rx_te_shape;

struct rx_te_tensor_node {
    rx_dtype dtype;
    rx_te_shape shape;
    const rx_kbuffer *buffer; /* NULL for a scalar, which is the same at every index */
    rx_scalar value;
};

/* Where an input of the kernel comes from. */
typedef struct {
    uint32_t operand;
    int32_t field; /* -1 for the operand itself */
} rx_input_source;

/* A loop, branch or block whose body is being written. */
typedef struct {
    rx_kstmt draft;
    uint32_t start;       /* of its body, among the statements */
    bool ends_with_inner; /* as the loops of a grid do */
    bool in_else;
} rx_open_statement;

struct rx_te {
    rx_infer *in; /* the call's operands and attributes, and arithmetic on dimensions */
    const rx_sinfo *result;
    const char *name; /* of the kernel; it starts as the entry says */
    rx_kbuilder kb;

    rx_map symbols; /* each of the call's to the kernel's */
    rx_map sizes;   /* a dimension to its scalar */
    rx_map block_names;
    RX_VEC(const rx_dim *) used_symbols;
    RX_VEC(rx_input_source) sources;
    RX_VEC(rx_te_tensor) inputs, outputs, tensors; /* the last are all that it computes */
    RX_VEC(const rx_kstmt *) statements;
    RX_VEC(rx_open_statement) open;

    rx_legalization *legalization;
};

/* `name`, with a suffix if a block has it already. */
const rx_name *rx_new_block_name(rx_te *te, const char *name);

#endif
