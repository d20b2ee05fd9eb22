/* Dimensions and StructInfo as TVMScript, for the output and for messages alike. */
#ifndef RX_SINFO_SPELL_H
#define RX_SINFO_SPELL_H
#include "doc/list.h"
#include "sinfo/sinfo.h"
#include "support/dialect.h"

typedef struct rx_speller rx_speller;

/* Set `doc` and the dialect. The callbacks are optional: without them, names are the source's. */
struct rx_speller {
    rx_doc *doc;
    rx_dialect dialect;
    bool is_for_all; /* the dialect is 0.25, less what later releases do not read */
    void (*write_symbol)(rx_speller *speller, const rx_symbol *symbol);
    void (*write_var)(rx_speller *speller, const rx_var *var);
    /* Whether a dimension with symbols is a string, as in a signature. */
    bool (*is_quoted)(rx_speller *speller, const rx_dim *dim);
    bool uses_tir, uses_ir; /* set once a `T.` or an `I.` is written */
    bool omits_dtypes;      /* of integers, and casts between them, as a message may */
    bool in_string;         /* nothing may break */
};

/* Its operators may break, so it belongs inside brackets. An int64 literal is bare. */
void rx_spell_dim(rx_speller *speller, const rx_dim *dim);
/* `(n, 4)` or `[n, 4]`. */
void rx_spell_dims(rx_speller *speller, char bracket, const rx_dim *const *dims, uint32_t count);
/* Poison is written as Object. */
void rx_spell_sinfo(rx_speller *speller, const rx_sinfo *sinfo);
/* As it stands inside another StructInfo or a call. */
void rx_spell_part(rx_speller *speller, const rx_sinfo *part);
/* `"mesh[0]"`, or the call that makes an inline one. */
void rx_spell_mesh(rx_speller *speller, const rx_mesh *mesh);
/* With its quotes. */
void rx_spell_dtype(rx_speller *speller, rx_dtype dtype);
/* A literal with its dtype, even if that is int64: `T.int64(3)`. */
void rx_spell_typed(rx_speller *speller, const rx_dim *dim);

#endif
