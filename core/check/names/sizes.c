#include "check/names/sizes.h"

#include "check/members/frame.h"
#include "check/rules/symbols.h"

const rx_dim *rx_size_of(const rx_checker *ck, const rx_symbol *symbol) {
    if (!ck->frame || !ck->frame->is_sized || symbol->dtype != RX_INT64 ||
        rx_map_get(&ck->sizing->unsized, symbol))
        return NULL;
    const rx_dim *given = rx_map_get(&ck->sizing->sizes, symbol->name);
    return given || !rx_is_defined(ck, symbol) ? given : rx_map_get(&ck->sizing->sizes, symbol);
}

/* Two branches may each define one symbol, with different sizes. */
static void forget_size(void *state, rx_symbol *symbol, bool is_extent) {
    rx_checker *ck = state;
    (void)is_extent;
    if (!rx_is_defined(ck, symbol)) rx_map_put(&ck->cx->arena, &ck->sizing->sizes, symbol, NULL);
}

static const rx_dim *size_or_symbol(void *checker, const rx_dim *dim) {
    const rx_dim *size = rx_size_of(checker, dim->symbol);
    return size ? size : dim;
}

const rx_sinfo *rx_define_sized_symbols(rx_checker *ck, const rx_sinfo *pattern,
                                        const rx_sinfo *found) {
    bool is_sized = ck->frame->is_sized && pattern->has_symbols;
    if (is_sized) rx_sinfo_visit_definitions(pattern, forget_size, ck);
    is_sized &= pattern->dims && found->dims && pattern->rank == found->rank;
    for (int32_t i = 0; is_sized && i < pattern->rank; i++) {
        const rx_dim *dim = pattern->dims[i];
        if (dim->kind == RX_DIM_SYMBOL && !rx_is_defined(ck, dim->symbol) &&
            rx_dim_is_int(found->dims[i]))
            rx_map_put(&ck->cx->arena, &ck->sizing->sizes, dim->symbol, found->dims[i]);
    }
    rx_define_symbols(ck, pattern);
    if (!is_sized) return pattern;

    const rx_dim **dims = RX_NEW_ARRAY(&ck->cx->arena, const rx_dim *, pattern->rank);
    for (int32_t i = 0; i < pattern->rank; i++)
        dims[i] = rx_dim_substitute(ck->cx, pattern->dims[i], size_or_symbol, ck);
    rx_sinfo draft = *pattern;
    draft.dims = dims;
    const rx_sinfo *sized = rx_sinfo_intern(ck->cx, &draft);
    return sized->has_fault ? pattern : sized;
}
