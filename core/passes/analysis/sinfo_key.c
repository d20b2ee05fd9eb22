#include "passes/analysis/sinfo_key.h"

/* What has no symbols is interned as it stands. The address of `keys` marks any other. */

static void add_dim(rx_keys *keys, const rx_dim *dim) {
    bool is_fixed = !dim || !dim->has_symbols;
    rx_key_address(keys, is_fixed ? dim : (const void *)keys);
    if (is_fixed) return;
    rx_key_word(keys, (uint64_t)dim->dtype << 8 | dim->kind);
    if (dim->kind == RX_DIM_SYMBOL) {
        rx_key_local(keys, dim->symbol);
        return;
    }
    rx_key_address(keys, dim->intrinsic);
    for (size_t i = 0; i < RX_COUNT(dim->operands); i++) add_dim(keys, dim->operands[i]);
}

void rx_key_sinfo(rx_keys *keys, const rx_sinfo *sinfo) {
    bool is_fixed = !sinfo->has_symbols || sinfo->kind == RX_S_CALLABLE ||
                    sinfo->kind == RX_S_DTENSOR || sinfo->shape_var;
    rx_key_address(keys, is_fixed ? sinfo : NULL);
    if (is_fixed) return;
    rx_key_word(keys, (uint64_t)sinfo->dtype << 8 | sinfo->kind);
    rx_key_word(keys, (uint64_t)sinfo->count << 32 | (uint32_t)sinfo->rank);
    rx_key_address(keys, sinfo->vdevice);
    add_dim(keys, sinfo->value);
    for (int32_t i = 0; sinfo->dims && i < sinfo->rank; i++) add_dim(keys, sinfo->dims[i]);
    for (uint32_t i = 0; i < sinfo->count; i++) rx_key_sinfo(keys, sinfo->fields[i]);
}
