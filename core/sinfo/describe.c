#include "sinfo/describe.h"

#include "sinfo/spell.h"

typedef struct {
    rx_arena_mark mark;
    rx_doc doc;
    rx_speller speller;
} description;

static rx_speller *begin(rx_context *cx, description *draft) {
    draft->mark = rx_arena_save(&cx->scratch);
    draft->doc = rx_doc_new(&cx->scratch, RX_EXCERPT_LIMIT);
    draft->speller = (rx_speller){.doc = &draft->doc};
    return &draft->speller;
}

static const char *finish(rx_context *cx, description *draft) {
    const char *text = rx_doc_excerpt(&draft->doc);
    const char *copy = rx_alloc_copy(&cx->arena, text, draft->doc.text.length + 1, 1);
    rx_arena_restore(&cx->scratch, draft->mark);
    return copy;
}

const char *rx_dim_text(rx_context *cx, const rx_dim *dim) {
    description draft;
    rx_spell_dim(begin(cx, &draft), dim);
    return finish(cx, &draft);
}

const char *rx_index_text(rx_context *cx, const rx_dim *index) {
    description draft;
    begin(cx, &draft)->omits_dtypes = true;
    rx_spell_dim(&draft.speller, index);
    return finish(cx, &draft);
}

const char *rx_dims_text(rx_context *cx, const rx_dim *const *dims, uint32_t count) {
    description draft;
    rx_spell_dims(begin(cx, &draft), '(', dims, count);
    return finish(cx, &draft);
}

const char *rx_sinfo_text(rx_context *cx, const rx_sinfo *sinfo) {
    description draft;
    rx_spell_sinfo(begin(cx, &draft), sinfo);
    return finish(cx, &draft);
}

const char *rx_sinfo_kind_text(const rx_sinfo *sinfo) {
    static const char *const texts[] = {
        [RX_S_POISON] = "an unknown value",
        [RX_S_OBJECT] = "an Object",
        [RX_S_PRIM] = "a Prim",
        [RX_S_SHAPE] = "a Shape",
        [RX_S_TENSOR] = "a Tensor",
        [RX_S_DTENSOR] = "a DTensor",
        [RX_S_TUPLE] = "a Tuple",
        [RX_S_CALLABLE] = "a Callable",
    };
    return texts[sinfo->kind];
}
