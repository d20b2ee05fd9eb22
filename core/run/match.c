#include "run/match.h"

#include "run/fault.h"
#include "run/interpret.h"
#include "run/text.h"
#include "sinfo/describe.h"

typedef struct field_path {
    const struct field_path *outer;
    uint32_t index;
} field_path;

typedef struct {
    rx_run *run;
    rx_code code;
    const rx_value_match *match;
    bool computes; /* dimensions that are more than a symbol */
} matcher;

static const char *path_text(rx_arena *arena, const field_path *path) {
    return path ? rx_format(arena, "%s[%u]", path_text(arena, path->outer), path->index) : "";
}

/* A value, and what it must be. */
typedef struct {
    const rx_run_value *value;
    const rx_sinfo *pattern;
    const field_path *path;
} part;

static bool reject(const matcher *m, part it, const char *detail) {
    rx_run *run = m->run;
    rx_arena *arena = &run->cx.scratch;
    const char *path = path_text(arena, it.path);
    const char *label = m->match->name ? rx_format(arena, "`%s%s`", m->match->name->text, path)
                        : *path        ? rx_format(arena, "field %s of %s", path, m->match->label)
                                       : m->match->label;
    rx_buffer found = {.arena = arena};
    if (it.value->kind == RX_R_SCALAR && it.value->dtype == it.pattern->dtype)
        rx_write_scalar(&found, it.value->scalar);
    else
        rx_write(&found, rx_value_description(arena, it.value));
    if (!rx_span_is_empty(m->match->place)) run->place = m->match->place;
    return rx_run_fail(run, m->code, "%s is %s, but it must be %s%s", label, rx_buffer_text(&found),
                       rx_sinfo_text(&run->cx, it.pattern), detail);
}

static bool match_dim(const matcher *m, part it, const rx_dim *dim, rx_kernel_scalar found) {
    rx_run *run = m->run;
    if (dim->kind == RX_DIM_SYMBOL && !rx_value_of_symbol(run, dim->symbol)) {
        rx_give_symbol(run, dim->symbol, found);
        return true;
    }
    if (dim->has_symbols && dim->kind != RX_DIM_SYMBOL && !m->computes) return true;
    rx_kernel_scalar wanted;
    if (!rx_evaluate_dim(run, dim, &wanted)) return false;
    if (wanted.integer == found.integer) return true;
    if (rx_dtype_is_real(found.dtype) && rx_float_round(found.dtype, rx_scalar_real(wanted)) ==
                                             rx_float_round(found.dtype, found.real))
        return true;
    rx_buffer detail = {.arena = &run->cx.scratch};
    if (dim->has_symbols) {
        rx_write_format(&detail, ", where `%s` is ", rx_dim_text(&run->cx, dim));
        rx_write_scalar(&detail, wanted);
    }
    return reject(m, it, rx_buffer_text(&detail));
}

static bool match_shape_var(const matcher *m, part it) {
    const rx_run_value *shape = rx_read_var(m->run, it.pattern->shape_var), *value = it.value;
    if (!shape) return false;
    if (shape->kind == RX_R_SHAPE && shape->count == value->count &&
        memcmp(shape->dims, value->dims, value->count * sizeof *value->dims) == 0)
        return true;
    rx_arena *arena = &m->run->cx.scratch;
    return reject(m, it,
                  rx_format(arena, ", where `%s` is %s", it.pattern->shape_var->name->text,
                            rx_value_description(arena, shape)));
}

static bool match_extents(const matcher *m, part it) {
    const rx_sinfo *pattern = it.pattern;
    if (pattern->rank != RX_UNKNOWN_RANK && (uint32_t)pattern->rank != it.value->count)
        return reject(m, it, "");
    for (uint32_t i = 0; pattern->dims && i < it.value->count; i++) {
        rx_kernel_scalar extent = {RX_INT64, .integer = it.value->dims[i]};
        if (!match_dim(m, it, pattern->dims[i], extent)) return false;
    }
    return !pattern->shape_var || !m->computes || match_shape_var(m, it);
}

static bool match_part(const matcher *m, part it) {
    const rx_run_value *value = it.value;
    const rx_sinfo *pattern = it.pattern;
    bool has_dtype = pattern->dtype == RX_VOID || pattern->dtype == value->dtype;
    switch (pattern->kind) {
    case RX_S_TENSOR:
        return value->kind == RX_R_TENSOR && has_dtype ? match_extents(m, it) : reject(m, it, "");
    case RX_S_SHAPE: return value->kind == RX_R_SHAPE ? match_extents(m, it) : reject(m, it, "");
    case RX_S_PRIM:
        /* The virtual machine holds a scalar as an int64 or a double, whatever its width. */
        if (value->kind != RX_R_SCALAR ||
            rx_dtype_is_real(value->dtype) != rx_dtype_is_real(pattern->dtype))
            return reject(m, it, "");
        return !pattern->value || match_dim(m, it, pattern->value, value->scalar);
    case RX_S_TUPLE:
        if (value->kind == RX_R_NULL && pattern->count == 0) return true; /* TVM has one for both */
        if (value->kind != RX_R_TUPLE || value->count != pattern->count) return reject(m, it, "");
        for (uint32_t i = 0; i < value->count; i++) {
            field_path path = {it.path, i};
            if (!match_part(m, (part){value->fields[i], pattern->fields[i], &path})) return false;
        }
        return true;
    case RX_S_CALLABLE: return value->kind >= RX_R_EXTERN || reject(m, it, "");
    case RX_S_DTENSOR:
        return rx_run_fail(m->run, RX_E_CANNOT_RUN, "a distributed tensor needs several workers");
    default: return true;
    }
}

static bool match_all(matcher m, const rx_value_match *matches, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        m.match = &matches[i];
        if (!m.match->value || (m.computes && !m.match->pattern->has_symbols)) continue;
        if (!rx_run_spend(m.run, m.match->pattern->size) ||
            !match_part(&m, (part){m.match->value, m.match->pattern, NULL}))
            return false;
    }
    return true;
}

bool rx_define_by_values(rx_run *run, rx_code code, const rx_value_match *matches, uint32_t count) {
    return match_all((matcher){.run = run, .code = code}, matches, count);
}

bool rx_match_values(rx_run *run, rx_code code, const rx_value_match *matches, uint32_t count) {
    return rx_define_by_values(run, code, matches, count) &&
           match_all((matcher){.run = run, .code = code, .computes = true}, matches, count);
}
