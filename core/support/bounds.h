/* The stated limits. Past one, the core refuses quickly and names it. */
#ifndef RX_SUPPORT_BOUNDS_H
#define RX_SUPPORT_BOUNDS_H

enum {
    RX_MAX_SOURCE_BYTES = 64 << 20,
    /* Brackets, blocks and `elif`s inside one another. */
    RX_MAX_NESTING = 256,
    /* The height of any tree that a pass walks by recursion; `a + b + ...` is a tall tree. */
    RX_MAX_HEIGHT = 1000,
    RX_MAX_RANK = 1024,
    /* Of a tensor in an operator's kernel, which has a loop for each axis. */
    RX_MAX_KERNEL_RANK = 64,
    /* Elements that `R.arange` is legalized to as a constant; a longer range gets a kernel. */
    RX_MAX_CONSTANT_RANGE = 1 << 18,
    /* Fields that an operator may produce from a count, as `R.split` does. */
    RX_MAX_GENERATED_FIELDS = 65536,
    /* Parts of one StructInfo, unless the text is longer still. */
    RX_MAX_STRUCT_INFO = 4 * RX_MAX_GENERATED_FIELDS,
    RX_MAX_DIAGNOSTICS = 100000,
    /* In one list, where a pipeline counts as its passes. Every step is kept. */
    RX_MAX_PASSES = 200,
    RX_MAX_PASS_BYTES = 64 << 10,
    /* Bindings that one pass may add by inlining, as calls of calls multiply. */
    RX_MAX_INLINED_BINDINGS = 100000,
};

#endif
