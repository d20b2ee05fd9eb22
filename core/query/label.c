#include "query/label.h"

#include "ir/build.h"
#include "sinfo/spell.h"

/* Dimensions and fields that a label shows. */
enum { LABEL_ITEMS = 16 };

static const char *spell_briefly(const rx_query *q, const rx_dim *dim, const rx_sinfo *sinfo) {
    rx_doc doc = rx_doc_new(q->scratch, RX_EXCERPT_LIMIT);
    rx_speller speller = {.doc = &doc, .dialect = q->program->modules.items[0]->dialect};
    if (dim) {
        rx_spell_dim(&speller, dim);
    } else {
        rx_spell_sinfo(&speller, sinfo);
    }
    return rx_doc_excerpt(&doc);
}

const char *rx_dim_brief(const rx_query *q, const rx_dim *dim) {
    return spell_briefly(q, dim, NULL);
}

const char *rx_sinfo_brief(const rx_query *q, const rx_sinfo *sinfo) {
    return spell_briefly(q, NULL, sinfo);
}

typedef struct {
    const rx_query *q;
    rx_buffer plain; /* text that is not written yet, so that neighbours make one part */
    int room;
} label;

static void write_part(rx_json *json, const char *text, bool is_symbol) {
    rx_json_open(json, NULL, '{');
    rx_json_string(json, "text", text);
    if (is_symbol) rx_json_bool(json, "symbol", true);
    rx_json_close(json, '}');
}

static void flush(label *l) {
    if (l->plain.length) write_part(l->q->json, rx_buffer_text(&l->plain), false);
    l->plain.length = 0;
}

static void add_dim(label *l, const rx_dim *dim) {
    const char *text = dim ? rx_dim_brief(l->q, dim) : "?";
    if (dim && dim->has_symbols) {
        flush(l);
        write_part(l->q->json, text, true);
    } else {
        rx_write(&l->plain, text);
    }
}

static bool start_item(label *l, uint32_t index) {
    if (index) rx_write(&l->plain, ", ");
    if (l->room-- > 0) return true;
    rx_write(&l->plain, "…");
    return false;
}

static void add_shape(label *l, const rx_sinfo *sinfo) {
    const rx_dim *const *dims = rx_known_dims(sinfo);
    if (!dims && sinfo->shape_var) {
        rx_write(&l->plain, sinfo->shape_var->name->text);
        return;
    }
    rx_write(&l->plain, sinfo->rank == RX_UNKNOWN_RANK ? "(…" : "(");
    for (int32_t i = 0; i < sinfo->rank && start_item(l, (uint32_t)i); i++)
        add_dim(l, dims ? dims[i] : NULL);
    rx_write(&l->plain, sinfo->rank == 1 ? ",)" : ")");
}

static void add_sinfo(label *l, const rx_sinfo *sinfo) {
    rx_buffer *plain = &l->plain;
    switch ((rx_sinfo_kind)sinfo->kind) {
    case RX_S_POISON: rx_write(plain, "?"); break;
    case RX_S_OBJECT: rx_write(plain, "Object"); break;
    case RX_S_PRIM:
        rx_write_dtype(plain, sinfo->dtype);
        if (!sinfo->value) break;
        rx_write(plain, " = ");
        add_dim(l, sinfo->value);
        break;
    case RX_S_SHAPE:
        rx_write(plain, "Shape ");
        add_shape(l, sinfo);
        break;
    case RX_S_TENSOR:
    case RX_S_DTENSOR:
        add_shape(l, sinfo);
        rx_write(plain, sinfo->dtype == RX_VOID ? " ?" : " ");
        if (sinfo->dtype != RX_VOID) rx_write_dtype(plain, sinfo->dtype);
        if (sinfo->vdevice) rx_write_format(plain, " on %s", sinfo->vdevice->label->text);
        if (sinfo->placement) rx_write_format(plain, " as %s", sinfo->placement->text);
        break;
    case RX_S_TUPLE:
        rx_write(plain, "Tuple[");
        for (uint32_t i = 0; i < sinfo->count && start_item(l, i); i++)
            add_sinfo(l, sinfo->fields[i]);
        rx_write(plain, "]");
        break;
    case RX_S_CALLABLE:
        rx_write(plain, "Callable → ");
        if (start_item(l, 0)) add_sinfo(l, sinfo->result);
        break;
    }
}

void rx_json_label(const rx_query *q, const rx_sinfo *sinfo) {
    rx_arena_mark mark = rx_arena_save(q->scratch);
    label l = {q, {.arena = q->scratch}, LABEL_ITEMS};
    rx_json_open(q->json, "label", '[');
    if (!rx_sinfo_is_poison(sinfo)) add_sinfo(&l, sinfo);
    flush(&l);
    rx_json_close(q->json, ']');
    rx_arena_restore(q->scratch, mark);
}
