#include "equal/parameters.h"

typedef enum { BY_NAME = 1, BY_SINFO = 2 } clues;

/* The parameters of `b` that look the same and have no partner yet, in order. */
typedef struct {
    uint32_t look;
    RX_VEC(uint32_t) indices;
    uint32_t taken;
} queue;

typedef struct {
    rx_comparer *c;
    const rx_function *a, *b;
    rx_parameter_pairs pairs;
    uint32_t *partner_end; /* by the index in `a`: that of its partner plus 1, or 0 */
} matcher;

/* The same for StructInfo that differs only in its symbols. A Tuple counts by its size alone. */
static uint32_t hash_sinfo(const rx_sinfo *sinfo) {
    uint32_t hash = rx_hash_mix(rx_hash_mix(sinfo->kind, sinfo->dtype), (uint32_t)sinfo->rank);
    for (int32_t i = 0; sinfo->dims && i < sinfo->rank; i++) {
        const rx_dim *dim = sinfo->dims[i];
        hash = rx_hash_mix(hash, rx_dim_is_int(dim) ? (uint64_t)dim->integer : UINT64_MAX - 1);
    }
    return rx_hash_mix(hash, sinfo->size);
}

/* A hash is enough: two that merely collide make a longer diff, not a false one. */
static uint32_t look_of(const rx_var *param, clues by) {
    uint32_t hash = by & BY_SINFO ? hash_sinfo(param->sinfo) : 0;
    for (uint32_t i = 0; by & BY_NAME && i < param->name->length; i++)
        hash = rx_hash_mix(hash, (uint8_t)param->name->text[i]);
    return hash;
}

static bool has_look(const void *item, const void *look) {
    return ((const queue *)item)->look == *(const uint32_t *)look;
}

static queue *queue_for(rx_arena *arena, rx_set *queues, uint32_t look) {
    void **slot = rx_set_place(arena, queues, look, &look, has_look);
    if (!*slot) *slot = RX_COPY(arena, &(queue){.look = look}, 1);
    return *slot;
}

static void pair(matcher *m, uint32_t i, uint32_t j) {
    m->pairs.of_a[i] = m->b->params[j];
    m->pairs.of_b[j] = m->a->params[i];
    m->partner_end[i] = j + 1;
}

static void pair_by(matcher *m, clues by) {
    rx_arena *arena = m->c->arena;
    rx_set queues = {0};
    for (uint32_t j = 0; j < m->b->param_count; j++) {
        if (m->pairs.of_b[j]) continue;
        queue *alike = queue_for(arena, &queues, look_of(m->b->params[j], by));
        RX_PUSH(arena, alike->indices, j);
    }
    for (uint32_t i = 0; i < m->a->param_count; i++) {
        if (m->pairs.of_a[i]) continue;
        queue *alike = queue_for(arena, &queues, look_of(m->a->params[i], by));
        if (alike->taken < alike->indices.count) pair(m, i, alike->indices.items[alike->taken++]);
    }
}

/* What follows partners on both sides was changed in place. */
static void pair_by_position(matcher *m) {
    for (uint32_t i = 0, j = 0; i < m->a->param_count; i++) {
        if (!m->pairs.of_a[i] && j < m->b->param_count && !m->pairs.of_b[j]) pair(m, i, j);
        if (m->pairs.of_a[i]) j = m->partner_end[i];
    }
}

/* Whether the lists match position by position, while some name has moved to other StructInfo:
 * then the names were dealt anew, and say nothing. */
static bool are_only_renamed(const rx_function *a, const rx_function *b, const matcher *by_name) {
    bool has_misled = false;
    for (uint32_t i = 0; a->param_count == b->param_count && i < a->param_count; i++) {
        uint32_t look = hash_sinfo(a->params[i]->sinfo);
        if (look != hash_sinfo(b->params[i]->sinfo)) return false;
        const rx_var *namesake = by_name->pairs.of_a[i];
        has_misled |= namesake && hash_sinfo(namesake->sinfo) != look;
    }
    return has_misled;
}

rx_parameter_pairs rx_pair_parameters(rx_comparer *c, const rx_function *a, const rx_function *b) {
    matcher m = {c,
                 a,
                 b,
                 {RX_NEW_ARRAY(c->arena, const rx_var *, a->param_count + 1),
                  RX_NEW_ARRAY(c->arena, const rx_var *, b->param_count + 1)},
                 RX_NEW_ARRAY(c->arena, uint32_t, a->param_count + 1)};
    pair_by(&m, BY_NAME | BY_SINFO);
    pair_by(&m, BY_NAME);
    if (are_only_renamed(a, b, &m)) {
        for (uint32_t i = 0; i < a->param_count; i++) pair(&m, i, i);
    }
    pair_by(&m, BY_SINFO);
    pair_by_position(&m);
    return m.pairs;
}
