#include "kernel/analysis/regions.h"

#include "arith/prove.h"
#include "kernel/analysis/hull.h"
#include "kernel/visit.h"

/* Each access would walk a longer one again. */
enum { LONGEST_CHAIN_OF_MATCHES = 16 };

typedef struct {
    const rx_kbuffer *buffer;
    rx_khull *hulls; /* one for each dimension */
} access;

typedef struct {
    RX_VEC(access) list;
    rx_map hulls; /* by buffer */
} accesses;

typedef struct {
    rx_kvisitor visitor;
    rx_context *cx;
    rx_khulls known;
    rx_map matches; /* of the block itself, by their buffers */
    accesses reads, writes;
    bool is_unknown;
} finder;

static rx_khull *new_hulls(finder *f, const rx_kbuffer *buffer) {
    return RX_NEW_ARRAY(&f->cx->scratch, rx_khull, buffer->shape.count);
}

/* The same elements, as indices of the match's source. */
static rx_khull *in_source(finder *f, const rx_kmatch *match, const rx_khull *hulls) {
    rx_khull *result = new_hulls(f, match->source.buffer);
    uint32_t rank = match->source.buffer->shape.count, dropped = rank - match->buffer->shape.count;
    for (uint32_t i = 0; i < rank; i++) {
        rx_krange range = match->source.ranges[i];
        if (i >= dropped) {
            rx_krange part = rx_hull_range(&f->known, hulls[i - dropped], range.extent);
            range = (rx_krange){rx_k_binary(&f->known.kb, RX_DIM_ADD, range.min, part.min),
                                part.extent};
        }
        result[i] = rx_hull_of_range(&f->known, range);
    }
    return result;
}

static void note(finder *f, accesses *into, const rx_kbuffer *buffer, rx_khull *hulls) {
    uint32_t followed = 0;
    for (const rx_kmatch *match; !f->is_unknown && (match = rx_map_get(&f->matches, buffer));) {
        f->is_unknown = ++followed > LONGEST_CHAIN_OF_MATCHES;
        hulls = in_source(f, match, hulls);
        buffer = match->source.buffer;
    }
    if (rx_map_get(&f->known.locals, buffer)) return;
    rx_khull *so_far = rx_map_get(&into->hulls, buffer);
    for (uint32_t i = 0; so_far && i < buffer->shape.count; i++)
        so_far[i] = rx_hull_union(&f->known, so_far[i], hulls[i]);
    if (so_far) return;
    rx_map_put(&f->cx->scratch, &into->hulls, buffer, hulls);
    RX_PUSH(&f->cx->scratch, into->list, (access){buffer, hulls});
}

static void note_element(finder *f, accesses *into, const rx_kexpr *element) {
    rx_khull *hulls = new_hulls(f, element->buffer);
    for (uint32_t i = 0; i < element->operands.count; i++)
        hulls[i] = rx_hull_of(&f->known, rx_k_operand(element, i));
    note(f, into, element->buffer, hulls);
}

static void note_regions(finder *f, accesses *into, const rx_kregions *regions) {
    f->is_unknown |= !regions;
    for (uint32_t i = 0; regions && i < regions->count; i++) {
        const rx_kregion *region = &regions->items[i];
        rx_khull *hulls = new_hulls(f, region->buffer);
        for (uint32_t j = 0; j < region->buffer->shape.count; j++)
            hulls[j] = rx_hull_of_range(&f->known, region->ranges[j]);
        note(f, into, region->buffer, hulls);
    }
}

static void note_local(finder *f, const rx_kbuffer *buffer) {
    rx_map_put(&f->cx->scratch, &f->known.locals, buffer, buffer);
}

static void note_locals(finder *f, const rx_kblock *block) {
    for (uint32_t i = 0; i < block->allocations.count; i++)
        note_local(f, block->allocations.items[i]);
}

/* ---- Guards. One narrows a loop only if it is about that loop's variable alone. */

typedef struct {
    rx_symbol *var;
    bool has_others;
} subject;

static void find_subject(void *state, rx_symbol *symbol) {
    subject *found = state;
    found->has_others |= found->var && found->var != symbol;
    found->var = symbol;
}

typedef struct {
    const rx_symbol *var;
    rx_khull hull;
} saved_hull;

typedef RX_VEC(saved_hull) saved_hulls;

static void narrow(finder *f, const rx_dim *condition, bool holds, saved_hulls *saved) {
    rx_context *cx = f->cx;
    if (condition->kind == (holds ? RX_DIM_AND : RX_DIM_OR)) {
        narrow(f, condition->operands[0], holds, saved);
        narrow(f, condition->operands[1], holds, saved);
        return;
    }
    subject about = {0};
    rx_dim_visit_symbols(condition, find_subject, &about);
    const rx_khull *hull =
        about.var && !about.has_others ? rx_map_get(&f->known.hulls, about.var) : NULL;
    if (!hull || !hull->low || hull->low->kind != RX_K_INT || hull->high->kind != RX_K_INT ||
        hull->high->integer == INT64_MAX)
        return;
    const rx_assumptions *loop = rx_assume_index(cx, &cx->scratch, NULL, about.var, hull->low->dim,
                                                 rx_dim_int(cx, hull->high->integer + 1));
    rx_interval left = rx_bounds(cx, rx_assume(cx, &cx->scratch, loop, condition, holds),
                                 rx_dim_symbol(about.var));
    if (!left.low || !left.high || !rx_dim_is_int(left.low) || !rx_dim_is_int(left.high) ||
        left.low->integer > left.high->integer)
        return;
    RX_PUSH(&cx->scratch, *saved, (saved_hull){about.var, *hull});
    const rx_kexpr *low = rx_k_int(&f->known.kb, left.low->integer, about.var->dtype);
    const rx_kexpr *high = rx_k_int(&f->known.kb, left.high->integer, about.var->dtype);
    rx_hull_bind(&f->known, about.var, (rx_khull){low, left.low == left.high ? low : high});
}

static saved_hulls enter_guard(finder *f, const rx_kexpr *condition, bool holds) {
    saved_hulls saved = {0};
    if (condition->kind == RX_K_INTRINSIC && condition->intrinsic == RX_I_LIKELY)
        condition = rx_k_operand(condition, 0);
    if (condition->dim && f->known.hulls.count) narrow(f, condition->dim, holds, &saved);
    return saved;
}

static void leave_guard(finder *f, saved_hulls saved) {
    while (saved.count--)
        rx_hull_bind(&f->known, saved.items[saved.count].var, saved.items[saved.count].hull);
}

/* ---- The walk */

static bool find_in_expr(rx_kvisitor *visitor, const rx_kexpr *expr) {
    finder *f = (finder *)visitor;
    switch (expr->kind) {
    case RX_K_LOAD: note_element(f, &f->reads, expr); return true;
    case RX_K_IF_THEN_ELSE:
        rx_k_visit_expr(visitor, rx_k_operand(expr, 0));
        for (uint32_t branch = 1; branch <= 2; branch++) {
            saved_hulls saved = enter_guard(f, rx_k_operand(expr, 0), branch == 1);
            rx_k_visit_expr(visitor, rx_k_operand(expr, branch));
            leave_guard(f, saved);
        }
        return false;
    case RX_K_VAR: f->is_unknown |= expr->dtype == RX_HANDLE; return false;
    case RX_K_POISON:
    case RX_K_OUTER:
    case RX_K_BUFFER:
    case RX_K_TEXT: f->is_unknown = true; return false;
    default: return !expr->dim;
    }
}

static void find_in_branches(finder *f, const rx_kstmt *statement) {
    rx_k_visit_expr(&f->visitor, statement->branch.condition);
    for (int branch = 1; branch <= 2; branch++) {
        saved_hulls saved = enter_guard(f, statement->branch.condition, branch == 1);
        rx_k_visit_body(&f->visitor, branch == 1 ? statement->body : statement->branch.otherwise);
        leave_guard(f, saved);
    }
}

/* A block inside stands for what its own regions say. */
static void find_in_block(finder *f, const rx_kstmt *statement) {
    const rx_kblock *block = statement->block;
    for (uint32_t i = 0; i < block->axis_count; i++)
        rx_hull_bind(&f->known, block->axes[i].var, rx_hull_of(&f->known, block->axes[i].value));
    note_locals(f, block);
    note_regions(f, &f->reads, rx_k_reads(f->cx, statement));
    note_regions(f, &f->writes, rx_k_writes(f->cx, statement));
}

static bool find_in_statement(rx_kvisitor *visitor, const rx_kstmt *statement) {
    finder *f = (finder *)visitor;
    switch (statement->kind) {
    case RX_KS_STORE: {
        const rx_kexpr *target = statement->store.target;
        if (target->kind == RX_K_LOAD) note_element(f, &f->writes, target);
        f->is_unknown |= target->kind != RX_K_LOAD;
        rx_k_visit_expr(visitor, statement->store.value);
        for (uint32_t i = 0; i < target->operands.count; i++)
            rx_k_visit_expr(visitor, rx_k_operand(target, i));
        return false;
    }
    case RX_KS_LOOP:
        rx_hull_bind(&f->known, statement->loop->var,
                     rx_hull_of_range(&f->known, statement->loop->range));
        return true;
    case RX_KS_LET:
        rx_hull_bind(&f->known, statement->let.var, rx_hull_of(&f->known, statement->let.value));
        return true;
    case RX_KS_IF: find_in_branches(f, statement); return false;
    case RX_KS_BLOCK: find_in_block(f, statement); return false;
    case RX_KS_ALLOCATE: note_local(f, statement->allocation.buffer); return true;
    case RX_KS_DECLARE:
    case RX_KS_OPAQUE_ASSIGN:
    case RX_KS_OPAQUE_WITH:
    case RX_KS_OPAQUE_FOR:
    case RX_KS_OPAQUE_TEXT: f->is_unknown = true; return false;
    default: return true;
    }
}

static rx_kregions regions_of(finder *f, const accesses *found, const rx_map *left_out) {
    rx_arena *arena = &f->cx->arena;
    rx_kregion *regions = RX_NEW_ARRAY(arena, rx_kregion, found->list.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < found->list.count; i++) {
        access item = found->list.items[i];
        if (left_out && rx_map_get(left_out, item.buffer)) continue;
        rx_kexprs shape = item.buffer->shape;
        rx_krange *ranges = RX_NEW_ARRAY(arena, rx_krange, shape.count);
        for (uint32_t j = 0; j < shape.count; j++)
            ranges[j] = rx_hull_range(&f->known, item.hulls[j], shape.items[j]);
        regions[count++] = (rx_kregion){.buffer = item.buffer, .ranges = ranges};
    }
    return (rx_kregions){.items = regions, .count = count};
}

typedef struct {
    rx_kfootprint footprint;
    bool is_unknown;
} answer;

static answer infer(rx_context *cx, const rx_kstmt *statement) {
    const rx_kblock *block = statement->block;
    finder f = {.visitor = {.statement = find_in_statement, .expr = find_in_expr},
                .cx = cx,
                .known = {.kb = {.cx = cx}}};
    note_locals(&f, block);
    for (uint32_t i = 0; i < block->match_count; i++)
        rx_map_put(&cx->scratch, &f.matches, block->matches[i].buffer, &block->matches[i]);
    if (block->init) rx_k_visit_body(&f.visitor, block->init->body);
    rx_k_visit_body(&f.visitor, statement->body);
    if (f.is_unknown) return (answer){.is_unknown = true};
    /* What a reduction reads of its own output, it has written itself. */
    return (answer){.footprint = {regions_of(&f, &f.reads, block->init ? &f.writes.hulls : NULL),
                                  regions_of(&f, &f.writes, NULL)}};
}

const rx_kfootprint *rx_k_infer_regions(rx_context *cx, const rx_kstmt *block) {
    const answer *known = rx_map_get(&cx->inferred_regions, block);
    if (!known) {
        rx_arena_mark mark = rx_arena_save(&cx->scratch);
        answer found = infer(cx, block);
        rx_arena_restore(&cx->scratch, mark);
        known = RX_COPY(&cx->arena, &found, 1);
        rx_map_put(&cx->arena, &cx->inferred_regions, block, known);
    }
    return known->is_unknown ? NULL : &known->footprint;
}

const rx_kregions *rx_k_reads(rx_context *cx, const rx_kstmt *block) {
    if (block->block->reads.is_given) return &block->block->reads;
    if (block->block->reads.is_opaque) return NULL;
    const rx_kfootprint *inferred = rx_k_infer_regions(cx, block);
    return inferred ? &inferred->reads : NULL;
}

const rx_kregions *rx_k_writes(rx_context *cx, const rx_kstmt *block) {
    if (block->block->writes.is_given) return &block->block->writes;
    if (block->block->writes.is_opaque) return NULL;
    const rx_kfootprint *inferred = rx_k_infer_regions(cx, block);
    return inferred ? &inferred->writes : NULL;
}
