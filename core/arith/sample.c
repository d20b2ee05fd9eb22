#include "arith/sample.h"

#include "arith/node.h"

enum { MOST_INDICES = 32, LEAST_SIZE = 64 };

/* A value for each variable. With a `spread` of 0, all sizes are alike and each index is at its
 * first value. With 1, they all differ as far as they can. */
typedef struct {
    int64_t spread;
    bool has_failed; /* something had no value here, so the sample shows nothing */
    uint32_t index_count;
    const rx_dim **indices;
    int64_t *values;
} sample;

static int64_t value_of(sample *s, const rx_dim *dim) {
    if (!dim || !rx_dtype_is_index(dim->dtype) || dim->kind > RX_DIM_MAX) {
        s->has_failed = true;
        return 0;
    }
    if (dim->kind == RX_DIM_INT) return dim->integer;
    if (dim->kind == RX_DIM_SYMBOL) {
        for (uint32_t i = 0; i < s->index_count; i++) {
            if (s->indices[i] == dim) return s->values[i];
        }
        return LEAST_SIZE + s->spread * 37 * (dim->symbol->id % 61);
    }
    int64_t a = value_of(s, dim->operands[0]), b = value_of(s, dim->operands[1]), result = 0;
    s->has_failed |= !rx_compute(dim->kind, a, b, &result);
    return result;
}

/* Outer indices come first, as the range of an inner one may depend on them. */
static void choose_indices(sample *s, const rx_assumptions *assumed, uint32_t depth) {
    if (!assumed) return;
    s->has_failed |= !assumed->is_index || depth == MOST_INDICES;
    if (s->has_failed) return;
    choose_indices(s, assumed->outer, depth + 1);
    int64_t value = value_of(s, assumed->interval.low), last = value_of(s, assumed->interval.high);
    s->has_failed |= last < value;
    for (int64_t steps = s->spread * (depth + 1); steps && value < last; steps--) value++;
    s->indices[s->index_count] = assumed->subject;
    s->values[s->index_count++] = value;
}

static bool is_seen(const rx_assumptions *assumed, const rx_dim *a, const rx_dim *b, bool differ) {
    int64_t values[MOST_INDICES];
    const rx_dim *indices[MOST_INDICES];
    sample s = {differ, .indices = indices, .values = values};
    choose_indices(&s, assumed, 0);
    return (value_of(&s, a) != value_of(&s, b)) == differ && !s.has_failed;
}

bool rx_seen_to_differ(const rx_assumptions *assumed, const rx_dim *a, const rx_dim *b) {
    return is_seen(assumed, a, b, true);
}

bool rx_seen_to_agree(const rx_dim *a, const rx_dim *b) { return is_seen(NULL, a, b, false); }
