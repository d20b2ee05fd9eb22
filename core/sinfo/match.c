/* Matching a value against an annotation, a pattern or a parameter. Each part gives two answers:
 * TVM's grade, and whether it is provably impossible. */
#include "arith/prove.h"
#include "sinfo/bindings.h"
#include "sinfo/relate.h"

/* A pair that is being matched, with the way to it from the top. */
typedef struct pair {
    const rx_sinfo *expected, *found;
    const struct pair *outer;
    uint32_t index;     /* among the outer pair's fields; their count for a Callable's result */
    bool in_callable;   /* its symbols may be the Callable's own, so they prove nothing */
    bool in_parameters; /* of a Callable, where TVM takes a missing kind for a missing value */
    bool graded;        /* TVM has stopped at an earlier part of this pair */
} pair;

typedef struct {
    rx_bindings bindings;
    bool is_call; /* the expected symbols are a callee's, even those that the caller has too */
    const rx_sinfo *const *arguments;
    uint32_t unscanned;    /* of `arguments` */
    rx_map caller_symbols; /* those that the others mention */
    bool prefer_literals;
    bool met_open_symbol; /* so more arguments could change the verdict */
    rx_match match;
    rx_fit clash_grade;
} matcher;

static const char *path_to(rx_context *cx, const pair *at) {
    if (!at->outer) return "";
    rx_buffer path = {.arena = &cx->arena};
    for (; at->outer; at = at->outer) {
        const rx_sinfo *whole = at->outer->expected;
        if (path.length) rx_write(&path, " of ");
        if (at->index == whole->count) {
            rx_write(&path, "the result");
        } else {
            rx_write(&path, whole->kind == RX_S_TUPLE ? "field " : "parameter ");
            rx_write_int(&path, at->index);
        }
    }
    return rx_buffer_text(&path);
}

/* True if this is now the clash to tell of. */
static bool note(matcher *m, const pair *at, rx_part part, rx_fit fit, bool impossible) {
    if (at->in_parameters && fit == RX_FIT_NEEDS_KIND) fit = RX_FIT_NEEDS_VALUES;
    if (!at->graded && fit < m->match.fit) m->match.fit = fit;
    m->match.impossible |= impossible;
    rx_fit grade = impossible ? RX_FIT_NEVER : fit;
    if (grade >= m->clash_grade) return false;
    m->clash_grade = grade;
    m->match.clash = (rx_clash){.part = part,
                                .path = path_to(m->bindings.cx, at),
                                .expected = at->expected,
                                .found = at->found};
    return true;
}

/* A kind, dtype, rank or the like is not the expected one. */
static void note_other(matcher *m, pair *at, rx_part part, bool unknown) {
    note(m, at, part, unknown ? RX_FIT_NEEDS_KIND : RX_FIT_NEVER, !unknown);
    at->graded = true;
}

static void add_caller_symbol(void *state, rx_symbol *symbol) {
    matcher *m = state;
    rx_map_put(&m->bindings.cx->scratch, &m->caller_symbols, symbol, symbol);
}

/* As in a recursive call. */
static bool caller_has(matcher *m, const rx_symbol *symbol) {
    while (m->unscanned) rx_sinfo_visit_symbols(m->arguments[--m->unscanned], add_caller_symbol, m);
    return rx_map_get(&m->caller_symbols, symbol);
}

static const rx_dim *value_of(void *state, const rx_dim *symbol) {
    matcher *m = state;
    const rx_symbol_match *binding = rx_match_of(&m->bindings, symbol->symbol);
    m->met_open_symbol |= !binding || !binding->first;
    if (!binding) return symbol;
    if (m->prefer_literals && binding->literal) return binding->literal;
    if (binding->first) return binding->first;
    /* It may be anything. That is how the prover takes it, unless the caller has it too. */
    return caller_has(m, symbol->symbol) ? NULL : symbol;
}

static const rx_dim *filled_in(matcher *m, const rx_dim *dim, bool prefer_literals) {
    m->prefer_literals = prefer_literals;
    return rx_dim_substitute(m->bindings.cx, dim, value_of, m);
}

/* A reading of `expected` that provably differs from `found`, or NULL. */
static const rx_dim *refute(matcher *m, const rx_dim *expected, const rx_dim *found) {
    rx_context *cx = m->bindings.cx;
    if (!m->is_call && rx_dims_differ(cx, expected, found)) return expected;
    for (int prefer_literals = 0; prefer_literals < 2; prefer_literals++) {
        const rx_dim *reading = filled_in(m, expected, prefer_literals);
        if (reading && rx_dims_differ(cx, reading, found)) return reading;
    }
    return NULL;
}

static void match_dim(matcher *m, const pair *at, rx_part part, uint32_t axis,
                      const rx_dim *expected, const rx_dim *found) {
    if (expected == found && !expected->has_symbols) return;
    if (expected->kind == RX_DIM_FAULT || found->kind == RX_DIM_FAULT) return;
    const rx_dim *reading =
        m->is_call && !at->in_callable ? filled_in(m, expected, false) : expected;
    if (reading && rx_dims_equal(m->bindings.cx, reading, found)) return;

    bool provable = !at->in_callable || !(expected->has_symbols || found->has_symbols);
    const rx_dim *refuted = provable ? refute(m, expected, found) : NULL;
    bool literals = rx_dim_is_int(expected) && rx_dim_is_int(found);
    if (!note(m, at, part, literals ? RX_FIT_NEVER : RX_FIT_NEEDS_VALUES, refuted)) return;
    m->match.clash.axis = axis;
    m->match.clash.expected_dim = refuted ? refuted : reading ? reading : expected;
    m->match.clash.found_dim = found;
}

static void match_device(matcher *m, pair *at) {
    const rx_vdevice *expected = at->expected->vdevice, *found = at->found->vdevice;
    if (!expected || expected == found) return;
    if (!found || (expected->target && !found->target))
        note_other(m, at, RX_PART_DEVICE, true);
    else if (expected->target && (expected->target != found->target || expected->id != found->id ||
                                  expected->memory_scope != found->memory_scope))
        note_other(m, at, RX_PART_DEVICE, false);
}

/* Prim, Shape, Tensor and DTensor, each of which has some of these parts. */
static void match_leaf(matcher *m, pair *at) {
    const rx_sinfo *expected = at->expected, *found = at->found;
    if (expected->mesh != found->mesh || expected->placement != found->placement)
        note(m, at, RX_PART_DEVICE, RX_FIT_NEEDS_KIND, false);
    if (expected->dtype != RX_VOID && expected->dtype != found->dtype)
        note_other(m, at, RX_PART_DTYPE, found->dtype == RX_VOID);
    if (expected->rank != RX_UNKNOWN_RANK && expected->rank != found->rank)
        note_other(m, at, RX_PART_RANK, found->rank == RX_UNKNOWN_RANK);
    match_device(m, at);

    if (expected->value && found->value) {
        if (!at->graded) match_dim(m, at, RX_PART_VALUE, 0, expected->value, found->value);
    } else if (expected->value) {
        if (note(m, at, RX_PART_VALUE, RX_FIT_NEEDS_VALUES, false))
            m->match.clash.expected_dim = expected->value;
    } else if (expected->dims && found->dims && expected->rank == found->rank) {
        for (int32_t i = 0; i < expected->rank; i++)
            match_dim(m, at, RX_PART_DIMENSION, (uint32_t)i, expected->dims[i], found->dims[i]);
    } else if (expected->dims || (expected->shape_var && expected->shape_var != found->shape_var)) {
        note(m, at, RX_PART_DIMENSION, RX_FIT_NEEDS_VALUES, false);
    }
}

static void match_pair(matcher *m, pair *at);

static void match_inner(matcher *m, const pair *outer, uint32_t index) {
    bool is_result = index == outer->expected->count;
    bool is_callable = outer->expected->kind == RX_S_CALLABLE;
    pair inner = {
        .expected = is_result ? outer->expected->result : outer->expected->fields[index],
        .found = is_result ? outer->found->result : outer->found->fields[index],
        .outer = outer,
        .index = index,
        .in_callable = outer->in_callable || is_callable,
        .in_parameters = outer->in_parameters || (is_callable && !is_result),
    };
    match_pair(m, &inner);
}

static void match_fields(matcher *m, pair *at) {
    if (at->expected->count != at->found->count) {
        note_other(m, at, RX_PART_LENGTH, false);
        return;
    }
    for (uint32_t i = 0; i < at->expected->count && m->match.fit != RX_FIT_NEVER; i++)
        match_inner(m, at, i);
}

static void match_callable(matcher *m, pair *at) {
    const rx_sinfo *expected = at->expected, *found = at->found;
    if (expected->pure && !found->pure) {
        note_other(m, at, RX_PART_PURITY, false);
    } else if (expected->derived) {
        if (!found->derived) note(m, at, RX_PART_LENGTH, RX_FIT_NEEDS_VALUES, false);
    } else if (expected->opaque) {
        match_inner(m, at, expected->count);
    } else if (found->opaque) {
        note(m, at, RX_PART_LENGTH, RX_FIT_NEEDS_VALUES, false);
    } else if (!rx_same_but_for_names(m->bindings.cx, expected, found)) {
        match_fields(m, at);
        match_inner(m, at, expected->count);
    }
}

static void match_pair(matcher *m, pair *at) {
    const rx_sinfo *expected = at->expected, *found = at->found;
    if (expected == found && !(m->is_call && expected->has_symbols)) return;
    if (expected->kind == RX_S_OBJECT || rx_sinfo_is_poison(expected) || rx_sinfo_is_poison(found))
        return;
    if (expected->kind != found->kind)
        note_other(m, at, RX_PART_KIND, found->kind == RX_S_OBJECT);
    else if (expected->kind == RX_S_TUPLE)
        match_fields(m, at);
    else if (expected->kind == RX_S_CALLABLE)
        match_callable(m, at);
    else
        match_leaf(m, at);
}

static rx_match match_whole(matcher *m, const rx_sinfo *expected, const rx_sinfo *found) {
    m->match = (rx_match){.fit = RX_FIT_ALWAYS};
    m->clash_grade = RX_FIT_ALWAYS;
    match_pair(m, &(pair){.expected = expected, .found = found});
    return m->match;
}

/* A symbol that is defined already is bound too: if the two match, it equals what it meets. */
rx_match rx_sinfo_match(rx_context *cx, const rx_sinfo *expected, const rx_sinfo *found) {
    if (expected == found) return (rx_match){.fit = RX_FIT_ALWAYS};
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    matcher m = {.bindings = {.cx = cx}};
    rx_bind_symbols(&m.bindings, expected, found);
    rx_match match = match_whole(&m, expected, found);
    rx_arena_restore(&cx->scratch, mark);
    return match;
}

/* A parameter of this size costs more to match than to look up. */
enum { LARGE_PARAMETER = 64 };

typedef enum { ALL_PARAMETERS, LARGE_PARAMETERS, SMALL_PARAMETERS } selection;

static bool is_selected(selection which, const rx_sinfo *parameter) {
    bool is_large = parameter->size >= LARGE_PARAMETER && !parameter->has_shape_var;
    return which == ALL_PARAMETERS || is_large == (which == LARGE_PARAMETERS);
}

/* Leaves the result unset. */
static rx_call_match match_arguments(matcher *m, const rx_sinfo *callee, selection which) {
    /* A parameter may use a symbol that a later one defines. */
    for (uint32_t i = 0; i < callee->count; i++) {
        if (is_selected(which, callee->fields[i]))
            rx_bind_symbols(&m->bindings, callee->fields[i], m->arguments[i]);
    }
    for (uint32_t i = 0; i < callee->count; i++) {
        if (!is_selected(which, callee->fields[i])) continue;
        rx_match match = match_whole(m, callee->fields[i], m->arguments[i]);
        if (match.fit <= RX_FIT_NEEDS_KIND || match.impossible)
            return (rx_call_match){i, match, NULL};
    }
    return (rx_call_match){callee->count, {.fit = RX_FIT_ALWAYS}, NULL};
}

/* The large arguments of a call, matched by themselves. */
typedef struct {
    rx_call_match call;
    rx_map symbols;
    bool is_final; /* whatever the other arguments are */
} large_match;

/* Many calls may pass one long tuple, so it is matched once. NULL if no parameter is large. */
static const large_match *match_large_arguments(matcher m, const rx_sinfo *callee) {
    rx_context *cx = m.bindings.cx;
    const rx_sinfo **large = rx_alloc_array(&cx->scratch, callee->count, sizeof *large);
    uint32_t count = 0;
    for (uint32_t i = 0; i < callee->count; i++) {
        if (is_selected(LARGE_PARAMETERS, callee->fields[i])) large[count++] = m.arguments[i];
    }
    if (!count) return NULL;
    const rx_sinfo *key = rx_sinfo_intern(
        cx, &(rx_sinfo){.kind = RX_S_CALLABLE, .count = count, .fields = large, .result = callee});
    large_match *known = rx_map_get(&cx->long_tuples, key);
    if (known) return known;
    known = RX_NEW(&cx->arena, large_match);
    known->call = match_arguments(&m, callee, LARGE_PARAMETERS);
    known->is_final = !m.met_open_symbol;
    for (uint32_t i = 0; i < m.bindings.symbols.capacity; i++) {
        const rx_map_slot *slot = &m.bindings.symbols.slots[i];
        if (slot->key)
            rx_map_put(&cx->arena, &known->symbols, slot->key,
                       RX_COPY(&cx->arena, (rx_symbol_match *)slot->value, 1));
    }
    rx_map_put(&cx->arena, &cx->long_tuples, key, known);
    return known;
}

static rx_call_match match_call(rx_bindings bindings, const rx_sinfo *callee,
                                const rx_sinfo *const *arguments) {
    rx_context *cx = bindings.cx;
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    matcher m = {bindings, .is_call = true, .arguments = arguments, .unscanned = callee->count};
    const large_match *large = match_large_arguments(m, callee);
    bool is_settled = large && large->is_final;
    if (is_settled) m.bindings.settled = &large->symbols;
    rx_call_match call =
        match_arguments(&m, callee, is_settled ? SMALL_PARAMETERS : ALL_PARAMETERS);
    if (is_settled && large->call.rejected < call.rejected) call = large->call;
    if (call.rejected == callee->count) call.result = rx_instantiate(&m.bindings, callee->result);
    rx_arena_restore(&cx->scratch, mark);
    return call;
}

rx_call_match rx_sinfo_match_call(rx_context *cx, const rx_sinfo *callee,
                                  const rx_sinfo *const *arguments) {
    return match_call((rx_bindings){.cx = cx}, callee, arguments);
}

rx_call_match rx_sinfo_match_closure_call(rx_context *cx, const rx_sinfo *callee,
                                          const rx_sinfo *const *arguments) {
    return match_call((rx_bindings){.cx = cx, .keeps_free_symbols = true}, callee, arguments);
}
