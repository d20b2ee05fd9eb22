#include "kernel/analysis/bounds.h"

#include "arith/prove.h"
#include "kernel/analysis/witness.h"
#include "kernel/build.h"
#include "sinfo/describe.h"
#include "support/diag.h"

/* What the searches of one kernel may spend, so that the check stays linear in it. */
enum { STEPS_PER_KERNEL = 2000000, STEPS_PER_SUSPECT = 4000, MOST_MATCHES_FOLLOWED = 16 };
enum { LONGEST_QUOTE = 60 };

/* An index that its box does not clear. It is examined after the walk, since a `break` further on
 * may still cut its loop short. */
typedef struct {
    const rx_kexpr *access,
        *written; /* the second is NULL if the buffer is the source of a match */
    const rx_kbuffer *buffer;
    uint32_t dimension;
    const rx_dim *index;
    const rx_kfact *facts;
    bool is_above; /* it may pass the end; else it may fall before the start */
} suspect;

typedef struct reported {
    const struct reported *next;
    const rx_kbuffer *buffer;
    uint32_t dimension;
} reported;

typedef struct {
    rx_kwalk walk;
    const char *text;
    RX_VEC(suspect) suspects;
    rx_map reported; /* by the resolved index */
    int64_t steps;
} checker;

/* ---- The walk */

static void look_at_index(checker *ck, suspect access) {
    const rx_dim *extent = access.buffer->shape.items[access.dimension]->dim;
    if (!access.index || !extent) return;
    rx_kvalues values = rx_evaluate_box(&ck->walk.bindings, access.index);
    access.facts = ck->walk.facts;
    if (values.high >= rx_evaluate_box(&ck->walk.bindings, extent).low) {
        access.is_above = true;
        RX_PUSH(&ck->walk.cx->scratch, ck->suspects, access);
    }
    access.is_above = false;
    if (values.low < 0) RX_PUSH(&ck->walk.cx->scratch, ck->suspects, access);
}

static const rx_dim *first_lane(rx_kwalk *walk, const rx_kexpr *index) {
    return rx_k_dim_at(walk, index->kind == RX_K_RAMP ? rx_k_operand(index, 0) : index);
}

/* An element of a matched buffer is one of its source too, and of that buffer's source. */
static void look_at_sources(checker *ck, const rx_kexpr *access) {
    rx_kwalk *walk = &ck->walk;
    const rx_kbuffer *buffer = access->buffer;
    const rx_dim **indices = NULL;
    for (int followed = 0; followed < MOST_MATCHES_FOLLOWED; followed++) {
        const rx_kmatch *match = rx_map_get(&walk->matches, buffer);
        if (!match) return;
        const rx_kbuffer *source = match->source.buffer;
        uint32_t dropped = source->shape.count - buffer->shape.count;
        const rx_dim **moved =
            RX_NEW_ARRAY(&walk->cx->scratch, const rx_dim *, source->shape.count);
        for (uint32_t i = 0; i < source->shape.count; i++) {
            const rx_dim *start = rx_k_dim_at(walk, match->source.ranges[i].min);
            const rx_dim *within = i < dropped ? rx_dim_int(walk->cx, 0)
                                   : indices   ? indices[i - dropped]
                                             : first_lane(walk, rx_k_operand(access, i - dropped));
            if (start && within) moved[i] = rx_dim_binary(walk->cx, RX_DIM_ADD, start, within);
            look_at_index(ck, (suspect){access, NULL, source, i, .index = moved[i]});
        }
        buffer = source;
        indices = moved;
    }
}

/* The lanes of a vector are one more loop. They may run on from one row into the next, as TVM's
 * tensor intrinsics let them, so only those in a buffer of one dimension can be at fault. */
static void look_at_lanes(checker *ck, suspect access) {
    rx_kwalk *walk = &ck->walk;
    rx_context *cx = walk->cx;
    const rx_dim *stride = rx_k_operand(access.written, 1)->dim;
    const rx_dim *lanes = rx_k_operand(access.written, 2)->dim;
    rx_kfact *outer = walk->facts;
    if (access.index && stride && lanes && access.buffer->shape.count == 1) {
        rx_dtype dtype = access.index->dtype;
        rx_symbol *lane = rx_k_new_var(&(rx_kbuilder){.cx = cx}, rx_intern(cx, "lane"), dtype);
        rx_k_enter_loop(walk, lane, rx_dim_typed_int(cx, 0, dtype), lanes);
        access.index = rx_dim_binary(cx, RX_DIM_ADD, access.index,
                                     rx_dim_binary(cx, RX_DIM_MUL, rx_dim_symbol(lane), stride));
    }
    look_at_index(ck, access);
    walk->facts = outer;
}

static bool look_at(rx_kwalk *walk, const rx_kexpr *expr) {
    if (expr->kind != RX_K_LOAD || walk->may_have_ended) return !expr->dim;
    checker *ck = (checker *)walk;
    for (uint32_t i = 0; i < expr->operands.count; i++) {
        const rx_kexpr *index = rx_k_operand(expr, i);
        suspect access = {expr, index, expr->buffer, i, .index = first_lane(walk, index)};
        if (index->kind == RX_K_RAMP)
            look_at_lanes(ck, access);
        else
            look_at_index(ck, access);
    }
    if (walk->matches.count) look_at_sources(ck, expr);
    return true;
}

/* ---- The message */

typedef struct {
    const suspect *access;
    rx_krounds rounds;
    const rx_assumptions *assumed;
    const rx_dim *index, *extent; /* resolved */
    bool has_sizes;
} fault;

static const char *index_text(checker *ck, const suspect *access) {
    rx_span span = access->written ? access->written->span : (rx_span){0};
    uint32_t length = rx_span_length(span);
    if (!length || length > LONGEST_QUOTE || memchr(ck->text + span.start, '\n', length))
        return rx_index_text(ck->walk.cx, access->index);
    return rx_format(&ck->walk.cx->scratch, "%.*s", (int)length, ck->text + span.start);
}

static const char *range_text(rx_context *cx, rx_interval range) {
    if (range.low && range.low == range.high)
        return rx_format(&cx->scratch, "is %s", rx_index_text(cx, range.low));
    if (!range.low || !range.high)
        return rx_format(&cx->scratch, "reaches %s",
                         rx_index_text(cx, range.low ? range.low : range.high));
    return rx_format(&cx->scratch, "runs from %s to %s", rx_index_text(cx, range.low),
                     rx_index_text(cx, range.high));
}

/* "i = 3 and j = 0" */
static const char *round_text(rx_context *cx, const rx_krounds *rounds) {
    rx_buffer text = {.arena = &cx->scratch};
    for (uint32_t i = 0; i < rounds->loops.count; i++) {
        const rx_kround_loop *loop = &rounds->loops.items[i];
        if (!loop->general) continue;
        rx_write_format(&text, "%s`%s` is %s", text.length ? " and " : "", loop->var->name->text,
                        rx_index_text(cx, loop->general));
    }
    return rx_buffer_text(&text);
}

static void report(checker *ck, fault *found, rx_interval range) {
    rx_context *cx = ck->walk.cx;
    const suspect *access = found->access;
    const rx_kbuffer *buffer = access->buffer;
    const char *index =
        access->index->has_symbols ? rx_format(&cx->scratch, " `%s`", index_text(ck, access)) : "";
    rx_span span = access->written ? access->written->span : (rx_span){0};
    rx_diag *diag = rx_report(
        cx, RX_E_OUT_OF_BOUNDS, rx_span_is_empty(span) ? access->access->span : span,
        "the index%s %s, but dimension %u of `%s` has extent %s", index, range_text(cx, range),
        access->dimension, buffer->name->text, rx_index_text(cx, found->extent));
    diag->basis = RX_BEYOND_TVM;
    const char *round = round_text(cx, &found->rounds);
    rx_diag_help(cx, diag, "The access %s the buffer%s%s.",
                 found->access->is_above ? "passes the end of" : "falls before the start of",
                 *round ? " when " : "", round);
    rx_diag_related(cx, diag, buffer->name_span, "`%s` is defined here", buffer->name->text);
}

/* ---- The proof */

static void note_size(void *state, rx_symbol *symbol) {
    fault *found = state;
    const rx_kknown *binding = rx_map_get(&found->rounds.walk->bindings, symbol);
    found->has_sizes |= binding->is_size;
}

static bool was_reported(checker *ck, const fault *found) {
    for (const reported *it = rx_map_get(&ck->reported, found->index); it && --ck->steps > 0;
         it = it->next) {
        if (it->buffer == found->access->buffer && it->dimension == found->access->dimension)
            return true;
    }
    return false;
}

static const rx_dim *compare(rx_context *cx, const fault *found, const rx_dim *limit) {
    return rx_dim_binary(cx, found->access->is_above ? RX_DIM_GE : RX_DIM_LE, found->index, limit);
}

/* Whether the index leaves its dimension on that side. If so, it is reported. */
static bool leaves(checker *ck, fault *found) {
    rx_context *cx = ck->walk.cx;
    rx_krounds *rounds = &found->rounds;
    const rx_dim *limit = found->access->is_above ? found->extent : rx_dim_int(cx, -1);
    const rx_dim *goal = compare(cx, found, limit);
    if (goal->kind == RX_DIM_FAULT || !rx_evaluate_box(&ck->walk.bindings, goal).high) return false;
    if (rx_prove_assuming(cx, found->assumed, found->index,
                          found->access->is_above ? RX_DIM_LT : RX_DIM_GT, limit) == RX_PROVEN ||
        rx_k_find_round(rounds, goal) != RX_ROUND_FOUND)
        return false;

    rx_interval range = {rx_dim_int(cx, rx_k_extreme(rounds, found->index, false)),
                         rx_dim_int(cx, rx_k_extreme(rounds, found->index, true))};
    /* The round that goes furthest is the one most likely to leave at every size. */
    const rx_dim *furthest = rx_dim_binary(
        cx, RX_DIM_AND, goal,
        found->has_sizes ? compare(cx, found, found->access->is_above ? range.high : range.low)
                         : goal);
    if (rx_k_find_round(rounds, furthest) != RX_ROUND_FOUND) return false;
    if (!rx_k_generalize(rounds, found->has_sizes ? found->assumed : NULL, goal) &&
        found->has_sizes)
        return false;
    if (found->has_sizes) {
        range = rx_bounds(cx, found->assumed, found->index);
        const rx_dim **end = found->access->is_above ? &range.high : &range.low;
        if (!*end) *end = rx_simplify(cx, rx_k_in_general_round(rounds, found->index));
    }
    report(ck, found, range);
    return true;
}

static void examine(checker *ck, const suspect *access) {
    rx_kwalk *walk = &ck->walk;
    rx_arena *scratch = &walk->cx->scratch;
    ck->steps += STEPS_PER_SUSPECT;
    fault found = {access, .rounds = {.walk = walk, .steps = &ck->steps}};
    if (!rx_k_list_rounds(&found.rounds, access->facts)) return;
    found.index = rx_k_resolve(walk, access->index);
    found.extent = rx_k_resolve(walk, access->buffer->shape.items[access->dimension]->dim);
    if (!found.index || !found.extent || was_reported(ck, &found)) return;
    found.assumed = rx_k_assumptions(walk, access->facts);
    rx_dim_visit_symbols(found.index, note_size, &found);
    rx_dim_visit_symbols(found.extent, note_size, &found);
    for (uint32_t i = 0; i < found.rounds.conditions.count; i++)
        rx_dim_visit_symbols(found.rounds.conditions.items[i], note_size, &found);
    if (!leaves(ck, &found)) return;
    reported entry = {rx_map_get(&ck->reported, found.index), access->buffer, access->dimension};
    rx_map_put(scratch, &ck->reported, found.index, RX_COPY(scratch, &entry, 1));
}

void rx_check_kernel_bounds(rx_context *cx, const rx_kernel *kernel, const char *text) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    checker ck = {.walk = {.cx = cx, .expr = look_at}, .text = text, .steps = STEPS_PER_KERNEL};
    rx_k_walk(&ck.walk, kernel);
    for (uint32_t i = 0; i < ck.suspects.count; i++) examine(&ck, &ck.suspects.items[i]);
    rx_arena_restore(&cx->scratch, mark);
}
