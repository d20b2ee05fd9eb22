/* Comparing dimensions and StructInfo. Dimensions are trees: `n + m` is not `m + n`. */
#include <math.h>

#include "doc/literal.h"
#include "equal/state.h"
#include "sinfo/describe.h"

static const char *float_text(rx_comparer *c, double value) {
    rx_buffer text = {.arena = c->arena};
    rx_write_float(&text, value);
    return rx_buffer_text(&text);
}

static bool is_identical(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && signbit(a) == signbit(b);
}

bool rx_same_float(rx_comparer *c, const rx_step *at, double a, double b) {
    if (is_identical(a, b)) return true;
    if (!c->in_attribute || c->tolerance == 0 || !(fabs(a - b) <= c->tolerance))
        return rx_differ(c, at, float_text(c, a), float_text(c, b));
    rx_tolerate(c, at, float_text(c, a), float_text(c, b));
    return true;
}

/* Two symbols pair where they first meet. */
static bool pair_symbols(rx_comparer *c, const rx_symbol *a, const rx_symbol *b) {
    const void *partner = rx_map_get(&c->forth, a);
    if (partner || rx_map_get(&c->back, b)) return partner == b;
    rx_pair(c, a, b);
    return true;
}

static bool dims_match(rx_comparer *c, const rx_dim *a, const rx_dim *b) {
    if (!a || !b) return a == b;
    if (a->kind != b->kind || a->dtype != b->dtype) return false;
    if (a->kind == RX_DIM_INT) return a->integer == b->integer;
    if (a->kind == RX_DIM_FLOAT) return is_identical(a->real, b->real);
    if (a->kind == RX_DIM_SYMBOL)
        return pair_symbols(c, a->symbol, b->symbol) &&
               a->symbol->is_size_var == b->symbol->is_size_var;
    if (a->kind == RX_DIM_FAULT) return false;
    if (a->kind == RX_DIM_INTRINSIC && rx_name_compare(a->intrinsic, b->intrinsic)) return false;
    for (size_t i = 0; i < RX_COUNT(a->operands); i++) {
        if (!dims_match(c, a->operands[i], b->operands[i])) return false;
    }
    return true;
}

bool rx_same_dim(rx_comparer *c, const rx_step *at, const rx_dim *a, const rx_dim *b) {
    if (a && b && a->kind == RX_DIM_FLOAT && b->kind == RX_DIM_FLOAT && a->dtype == b->dtype)
        return rx_same_float(c, at, a->real, b->real);
    if (dims_match(c, a, b)) return true;
    const char *a_text = a ? rx_dim_text(c->a.cx, a) : "unknown";
    const char *b_text = b ? rx_dim_text(c->b.cx, b) : "unknown";
    const rx_symbol *partner =
        b && b->kind == RX_DIM_SYMBOL ? rx_map_get(&c->back, b->symbol) : NULL;
    if (partner) b_text = rx_name_with_partner(c, b->symbol->name, partner->name);
    if (partner && a && a->kind == RX_DIM_SYMBOL && a->symbol == partner && a->dtype == b->dtype)
        return rx_same_flag(c, at, partner->is_size_var, b->symbol->is_size_var, "a size variable",
                            "a plain variable");
    if (strcmp(a_text, b_text) == 0)
        b_text = rx_format(c->arena, "%s (with other symbols or dtypes)", b_text);
    return rx_differ(c, at, a_text, b_text);
}

void rx_pair_definitions(rx_comparer *c, const rx_sinfo *a, const rx_sinfo *b) {
    if (!a->has_symbols || a->kind != b->kind || a->rank != b->rank) return;
    const rx_dim *const *a_dims = a->value ? &a->value : a->dims;
    const rx_dim *const *b_dims = b->value ? &b->value : b->dims;
    for (int32_t i = 0; a_dims && b_dims && i < (a->value ? 1 : a->rank); i++) {
        if (a_dims[i]->kind == RX_DIM_SYMBOL && b_dims[i]->kind == RX_DIM_SYMBOL)
            pair_symbols(c, a_dims[i]->symbol, b_dims[i]->symbol);
    }
    if (a->kind != RX_S_TUPLE || rx_map_get(&c->back, b) == a) return;
    rx_remember(c, &c->back, b, a);
    for (uint32_t i = 0; i < a->count && i < b->count; i++)
        rx_pair_definitions(c, a->fields[i], b->fields[i]);
}

bool rx_same_vdevice(rx_comparer *c, const rx_step *at, const rx_vdevice *a, const rx_vdevice *b) {
    if (!a || !b) return rx_same_name(c, at, a ? a->label : NULL, b ? b->label : NULL);
    rx_step id = rx_step_named(at, "id", RX_UNNUMBERED);
    return rx_same_name(c, at, a->label, b->label) &&
           (!a->target || !b->target || rx_name_compare(a->target, b->target) == 0 ||
            rx_differ(c, at, "a target", "one with other settings")) &&
           (a->id == b->id || rx_differ(c, &id, rx_format(c->arena, "%lld", (long long)a->id),
                                        rx_format(c->arena, "%lld", (long long)b->id)));
}

static bool differ_whole(rx_comparer *c, const rx_step *at, const rx_sinfo *a, const rx_sinfo *b) {
    return rx_differ(c, at, rx_sinfo_text(c->a.cx, a), rx_sinfo_text(c->b.cx, b));
}

static const char *dtype_text(rx_comparer *c, rx_dtype dtype) {
    return dtype == RX_VOID ? "unknown" : rx_dtype_text(c->arena, dtype);
}

static bool same_flat(rx_comparer *c, const rx_step *at, const rx_sinfo *a, const rx_sinfo *b) {
    rx_step part = rx_step_named(at, "dtype", RX_UNNUMBERED);
    if (a->dtype != b->dtype)
        return rx_differ(c, &part, dtype_text(c, a->dtype), dtype_text(c, b->dtype));
    const rx_var *shape_var = a->shape_var ? rx_map_get(&c->forth, a->shape_var) : NULL;
    if (a->rank != b->rank || !a->dims != !b->dims || !a->shape_var != !b->shape_var ||
        shape_var != b->shape_var)
        return differ_whole(c, at, a, b);
    for (int32_t i = 0; a->dims && i < a->rank; i++) {
        part = rx_step_named(at, "dimension", i);
        if (!rx_same_dim(c, &part, a->dims[i], b->dims[i])) return false;
    }
    part = rx_step_named(at, "device", RX_UNNUMBERED);
    return rx_same_dim(c, at, a->value, b->value) &&
           rx_same_vdevice(c, &part, a->vdevice, b->vdevice) &&
           (!a->mesh || rx_same_name(c, &part, a->mesh->label, b->mesh->label)) &&
           rx_same_name(c, &part, a->placement, b->placement);
}

static bool same_fields(rx_comparer *c, const rx_step *at, const rx_sinfo *a, const rx_sinfo *b) {
    bool is_tuple = a->kind == RX_S_TUPLE;
    const char *noun = is_tuple ? "field" : "parameter";
    if (!rx_same_count(c, at, a->count, b->count, noun)) return false;
    for (uint32_t i = 0; i < a->count; i++) {
        rx_step field = rx_step_named(at, noun, is_tuple ? i : i + 1);
        if (!rx_same_sinfo(c, &field, a->fields[i], b->fields[i])) return false;
    }
    return true;
}

/* The symbols that its parameters define are its own, and pair anew each time. */
static bool same_callable(rx_comparer *c, const rx_step *at, const rx_sinfo *a, const rx_sinfo *b) {
    if (a->opaque != b->opaque || a->derived != b->derived) return differ_whole(c, at, a, b);
    uint32_t scope = c->trail.count;
    for (uint32_t i = 0; i < a->count && i < b->count; i++)
        rx_pair_definitions(c, a->fields[i], b->fields[i]);
    bool has_own_symbols = c->trail.count > scope;
    rx_step result = rx_step_named(at, "result", RX_UNNUMBERED);
    bool same = rx_same_flag(c, at, a->pure, b->pure, "pure", "impure") &&
                same_fields(c, at, a, b) && rx_same_sinfo(c, &result, a->result, b->result);
    if (has_own_symbols) rx_unwind(c, scope);
    return same;
}

bool rx_same_sinfo(rx_comparer *c, const rx_step *at, const rx_sinfo *a, const rx_sinfo *b) {
    if (rx_map_get(&c->forth, a) == b) return true;
    if (a->kind != b->kind) return differ_whole(c, at, a, b);
    /* StructInfo is compared exactly wherever it stands, so that one answer serves every use. */
    bool in_attribute = c->in_attribute;
    c->in_attribute = false;
    bool same = a->kind == RX_S_TUPLE      ? same_fields(c, at, a, b)
                : a->kind == RX_S_CALLABLE ? same_callable(c, at, a, b)
                                           : same_flat(c, at, a, b);
    c->in_attribute = in_attribute;
    if (!same) return false;
    if (a->has_symbols) {
        rx_remember(c, &c->forth, a, b);
    } else {
        rx_map_put(c->arena, &c->forth, a, b);
    }
    return true;
}
