#include "kernel/analysis/facts.h"

#include "kernel/analysis/as_dim.h"
#include "kernel/build.h"

/* ---- What variables stand for */

static rx_kknown *set_binding(rx_kwalk *walk, const rx_symbol *var, rx_kknown binding) {
    rx_kknown *copy = RX_COPY(&walk->cx->scratch, &binding, 1);
    rx_map_put(&walk->cx->scratch, &walk->bindings, var, copy);
    return copy;
}

static void bind_size(void *state, rx_symbol *size) {
    rx_kwalk *walk = state;
    if (!rx_dtype_is_integer(size->dtype) || rx_map_get(&walk->bindings, size)) return;
    set_binding(walk, size,
                (rx_kknown){rx_dim_symbol(size), {RX_SAMPLE_SIZE, RX_SAMPLE_SIZE}, true});
}

static void bind_sizes(rx_kwalk *walk, rx_kparam param) {
    bind_size(walk, param.var);
    for (uint32_t i = 0; param.buffer && i < param.buffer->shape.count; i++) {
        const rx_dim *extent = param.buffer->shape.items[i]->dim;
        if (extent && extent->has_symbols) rx_dim_visit_symbols(extent, bind_size, walk);
    }
}

static const rx_dim *value_of(void *state, const rx_dim *symbol) {
    const rx_kknown *binding = rx_map_get(&((rx_kwalk *)state)->bindings, symbol->symbol);
    return binding ? binding->value : NULL;
}

const rx_dim *rx_k_resolve(rx_kwalk *walk, const rx_dim *dim) {
    if (dim) dim = rx_dim_substitute(walk->cx, dim, value_of, walk);
    return dim && dim->kind != RX_DIM_FAULT ? dim : NULL;
}

static void bind_alias(rx_kwalk *walk, const rx_symbol *var, const rx_kexpr *value) {
    const rx_dim *dim = rx_k_dim_at(walk, value);
    dim = dim ? rx_k_resolve(walk, rx_dim_cast(walk->cx, var->dtype, dim)) : NULL;
    if (dim) set_binding(walk, var, (rx_kknown){dim, rx_evaluate_box(&walk->bindings, dim), false});
}

/* ---- Scalars. In TVM `k = i + 1` makes a buffer, which is a let if that is its only store. */

typedef struct {
    uint32_t changes; /* stores, and uses as a whole buffer */
    rx_symbol *stand_in;
} scalar;

typedef struct {
    rx_kvisitor visitor;
    rx_kwalk *walk;
} store_counter;

static void count_change(rx_kvisitor *visitor, const rx_symbol *data) {
    scalar *known = rx_map_get(&((store_counter *)visitor)->walk->scalars, data);
    if (known) known->changes++;
}

static void count_store(rx_kvisitor *visitor, const rx_kexpr *target) {
    if (target->kind == RX_K_LOAD) count_change(visitor, target->buffer->data);
}

static bool count_in_expr(rx_kvisitor *visitor, const rx_kexpr *expr) {
    if (expr->kind == RX_K_BUFFER) count_change(visitor, expr->buffer->data);
    if (expr->kind == RX_K_VAR) count_change(visitor, expr->var);
    /* An opaque call may take an element's address. */
    for (uint32_t i = 0; rx_k_is_python(expr) && i < expr->operands.count; i++)
        count_store(visitor, rx_k_operand(expr, i));
    return !expr->dim;
}

static bool count_in_statement(rx_kvisitor *visitor, const rx_kstmt *statement) {
    rx_kwalk *walk = ((store_counter *)visitor)->walk;
    if (statement->kind == RX_KS_ALLOCATE && statement->allocation.is_scalar)
        rx_map_put(&walk->cx->scratch, &walk->scalars, statement->allocation.buffer->data,
                   RX_NEW(&walk->cx->scratch, scalar));
    return true;
}

static void define_scalar(rx_kwalk *walk, const rx_kstmt *allocation, const rx_kstmt *next) {
    const rx_kbuffer *buffer = allocation->allocation.buffer;
    if (!allocation->allocation.is_scalar || !rx_dtype_is_integer(buffer->dtype) ||
        next->kind != RX_KS_STORE || next->store.target->buffer != buffer)
        return;
    if (!walk->has_counted_stores) {
        store_counter counter = {
            {.statement = count_in_statement, .expr = count_in_expr, .target = count_store}, walk};
        rx_k_visit_kernel(&counter.visitor, walk->kernel);
        walk->has_counted_stores = true;
    }
    scalar *known = rx_map_get(&walk->scalars, buffer->data);
    if (known->changes != 1) return;
    rx_symbol *stand_in = rx_k_new_var(&(rx_kbuilder){.cx = walk->cx}, buffer->name, buffer->dtype);
    bind_alias(walk, stand_in, next->store.value);
    known->stand_in = stand_in;
}

static const rx_dim *scalar_as_dim(void *state, const rx_kexpr *load) {
    rx_kwalk *walk = state;
    const scalar *known = rx_map_get(&walk->scalars, load->buffer->data);
    return known && known->stand_in ? rx_dim_symbol(known->stand_in) : NULL;
}

const rx_dim *rx_k_dim_at(rx_kwalk *walk, const rx_kexpr *expr) {
    return expr->dim ? expr->dim : rx_k_as_dim(walk->cx, expr, scalar_as_dim, walk);
}

/* ---- Facts */

static void add(rx_kwalk *walk, rx_kfact fact) {
    fact.outer = walk->facts;
    walk->facts = RX_COPY(&walk->cx->scratch, &fact, 1);
}

static void add_unknown(rx_kwalk *walk) { add(walk, (rx_kfact){.kind = RX_FACT_UNKNOWN}); }

static void add_guard(rx_kwalk *walk, const rx_dim *condition, bool holds) {
    if (!condition) {
        add_unknown(walk);
        return;
    }
    if (condition->dtype != RX_BOOL)
        condition = rx_dim_binary(walk->cx, RX_DIM_NE, condition,
                                  rx_dim_typed_int(walk->cx, 0, condition->dtype));
    add(walk, (rx_kfact){.kind = RX_FACT_GUARD, .condition = condition, .holds = holds});
}

/* Where a part of a conjunction depends on data, the rest still narrows the ranges. */
static void add_condition(rx_kwalk *walk, const rx_kexpr *condition, bool holds) {
    if (!condition->dim && condition->kind == RX_K_BINARY &&
        condition->op == (holds ? RX_DIM_AND : RX_DIM_OR)) {
        add_condition(walk, rx_k_operand(condition, 0), holds);
        add_condition(walk, rx_k_operand(condition, 1), holds);
    } else {
        add_guard(walk, rx_k_dim_at(walk, condition), holds);
    }
}

rx_kknown *rx_k_bind_loop(rx_kwalk *walk, const rx_kfact *loop) {
    int64_t first = rx_evaluate_box(&walk->bindings, loop->begin).low;
    int64_t end = rx_evaluate_box(&walk->bindings, loop->end).high;
    rx_kvalues values = {first, end > first ? end - 1 : first};
    return set_binding(walk, loop->var, (rx_kknown){rx_dim_symbol(loop->var), values, false});
}

void rx_k_enter_loop(rx_kwalk *walk, rx_symbol *var, const rx_dim *begin, const rx_dim *end) {
    add(walk, (rx_kfact){.kind = RX_FACT_LOOP, .var = var, .begin = begin, .end = end});
    rx_k_bind_loop(walk, walk->facts);
}

/* Nothing from here on is sure to run, nor is the next round of any loop. */
static void may_end(rx_kwalk *walk) {
    if (walk->may_have_ended) return;
    walk->may_have_ended = true;
    for (rx_kfact *fact = walk->facts; fact; fact = fact->outer) fact->may_stop_early = true;
}

const rx_assumptions *rx_k_assumptions(rx_kwalk *walk, const rx_kfact *facts) {
    rx_context *cx = walk->cx;
    RX_VEC(const rx_kfact *) inward = {0};
    for (; facts; facts = facts->outer) RX_PUSH(&cx->scratch, inward, facts);
    const rx_assumptions *assumed = NULL;
    while (inward.count--) {
        const rx_kfact *fact = inward.items[inward.count];
        const rx_dim *begin = rx_k_resolve(walk, fact->begin), *end = rx_k_resolve(walk, fact->end);
        const rx_dim *condition = rx_k_resolve(walk, fact->condition);
        if (begin && end)
            assumed = rx_assume_index(cx, &cx->scratch, assumed, fact->var, begin, end);
        if (condition) assumed = rx_assume(cx, &cx->scratch, assumed, condition, fact->holds);
    }
    return assumed;
}

/* ---- The walk */

static void walk_guarded(rx_kwalk *walk, const rx_kexpr *expr, uint32_t operand, bool holds) {
    rx_kfact *outer = walk->facts;
    add_condition(walk, rx_k_operand(expr, 0), holds);
    rx_k_visit_expr(&walk->visitor, rx_k_operand(expr, operand));
    walk->facts = outer;
}

/* A Select, `and` and `or` may evaluate all their operands, but need not; so they guard too. */
static bool walk_expr(rx_kvisitor *visitor, const rx_kexpr *expr) {
    rx_kwalk *walk = (rx_kwalk *)visitor;
    if (!walk->expr(walk, expr)) return false;
    bool chooses = expr->kind == RX_K_SELECT || expr->kind == RX_K_IF_THEN_ELSE;
    if (chooses || (expr->kind == RX_K_BINARY && expr->op >= RX_DIM_AND)) {
        rx_k_visit_expr(visitor, rx_k_operand(expr, 0));
        walk_guarded(walk, expr, 1, chooses || expr->op == RX_DIM_AND);
        if (chooses) walk_guarded(walk, expr, 2, false);
        return false;
    }
    if (!rx_k_is_python(expr)) return true;
    if (expr->kind == RX_K_OUTER || expr->kind == RX_K_TEXT) may_end(walk);
    rx_kfact *outer = walk->facts;
    add_unknown(walk);
    for (uint32_t i = 0; i < expr->operands.count; i++)
        rx_k_visit_expr(visitor, rx_k_operand(expr, i));
    walk->facts = outer;
    return false;
}

static void walk_target(rx_kvisitor *visitor, const rx_kexpr *target) {
    rx_kwalk *walk = (rx_kwalk *)visitor;
    walk->expr(walk, target);
}

static void walk_body(rx_kwalk *walk, rx_kbody body) {
    rx_kfact *outer = walk->facts;
    for (uint32_t i = 0; i < body.count; i++) {
        const rx_kstmt *statement = body.items[i];
        if (statement->kind == RX_KS_ALLOCATE && i + 1 < body.count)
            define_scalar(walk, statement, body.items[i + 1]);
        rx_k_visit_statement(&walk->visitor, statement);
    }
    walk->facts = outer;
}

static void walk_repeated(rx_kwalk *walk, rx_kfact *loop, rx_kbody body) {
    rx_kfact *outer = walk->loop;
    walk->loop = loop;
    walk_body(walk, body);
    walk->loop = outer;
}

static void walk_loop(rx_kwalk *walk, const rx_kstmt *statement) {
    rx_context *cx = walk->cx;
    const rx_kloop *loop = statement->loop;
    rx_k_visit_expr(&walk->visitor, loop->range.min);
    rx_k_visit_expr(&walk->visitor, loop->range.extent);
    const rx_dim *begin = rx_k_dim_at(walk, loop->range.min);
    const rx_dim *extent = rx_k_dim_at(walk, loop->range.extent);
    if (begin && extent) {
        rx_k_enter_loop(walk, loop->var, begin,
                        rx_dim_is(begin, 0) ? extent
                                            : rx_dim_binary(cx, RX_DIM_ADD, begin, extent));
    } else {
        rx_map_put(&cx->scratch, &walk->bindings, loop->var, NULL);
        add_unknown(walk);
    }
    rx_kfact *fact = walk->facts;
    if (loop->step && begin && loop->step->kind == RX_K_INT && loop->step->integer > 0) {
        const rx_dim *covered = rx_dim_binary(cx, RX_DIM_SUB, rx_dim_symbol(loop->var), begin);
        add_guard(walk, rx_dim_binary(cx, RX_DIM_FLOORMOD, covered, loop->step->dim), false);
    } else if (loop->step) {
        add_unknown(walk);
    }
    walk_repeated(walk, fact, statement->body);
}

static void walk_init(rx_kwalk *walk, const rx_kblock *block) {
    rx_kfact *outer = walk->facts;
    for (uint32_t i = 0; i < block->axis_count; i++) {
        const rx_kaxis *axis = &block->axes[i];
        if (axis->kind != RX_AXIS_REDUCE) continue;
        const rx_dim *first = axis->domain.min->dim, *var = rx_dim_symbol(axis->var);
        add_guard(walk, first ? rx_dim_binary(walk->cx, RX_DIM_EQ, var, first) : NULL, true);
    }
    walk_body(walk, block->init->body);
    walk->facts = outer;
}

static void walk_regions(rx_kwalk *walk, const rx_kregion *regions, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < regions[i].buffer->shape.count; j++)
            rx_k_visit_expr(&walk->visitor, regions[i].ranges[j].min);
    }
}

static void walk_block(rx_kwalk *walk, const rx_kstmt *statement) {
    const rx_kblock *block = statement->block;
    for (uint32_t i = 0; i < block->axis_count; i++)
        bind_alias(walk, block->axes[i].var, block->axes[i].value);
    rx_k_visit_expr(&walk->visitor, block->where);
    if (block->where) add_condition(walk, block->where, true);
    for (uint32_t i = 0; i < block->axis_count; i++)
        rx_k_visit_expr(&walk->visitor, block->axes[i].value);
    for (uint32_t i = 0; i < block->match_count; i++)
        rx_map_put(&walk->cx->scratch, &walk->matches, block->matches[i].buffer,
                   &block->matches[i]);
    if (walk->meets_regions) {
        walk_regions(walk, block->reads.items, block->reads.count);
        walk_regions(walk, block->writes.items, block->writes.count);
    }
    if (block->init) walk_init(walk, block);
    walk_body(walk, statement->body);
}

static void walk_branches(rx_kwalk *walk, const rx_kstmt *statement) {
    rx_kfact *outer = walk->facts;
    rx_k_visit_expr(&walk->visitor, statement->branch.condition);
    add_condition(walk, statement->branch.condition, true);
    walk_body(walk, statement->body);
    walk->facts = outer;
    add_condition(walk, statement->branch.condition, false);
    walk_body(walk, statement->branch.otherwise);
}

/* One that stands under no loop or guard is a condition on the kernel's arguments. */
static void walk_assertion(rx_kwalk *walk, const rx_kstmt *statement) {
    rx_k_visit_expr(&walk->visitor, statement->assertion.condition);
    if (walk->facts != walk->preconditions) may_end(walk);
    add_condition(walk, statement->assertion.condition, true);
    walk->preconditions = walk->facts;
}

/* An opaque call without arguments may be control flow, as `T.thread_return()` is. */
static bool may_be_exit(const rx_kexpr *value) {
    return value->kind == RX_K_CALL && value->operands.count == 1;
}

static bool walk_statement(rx_kvisitor *visitor, const rx_kstmt *statement) {
    rx_kwalk *walk = (rx_kwalk *)visitor;
    rx_kfact *outer = walk->facts;
    switch (statement->kind) {
    case RX_KS_LOOP: walk_loop(walk, statement); break;
    case RX_KS_BLOCK: walk_block(walk, statement); break;
    case RX_KS_IF: walk_branches(walk, statement); break;
    case RX_KS_ATTR: walk_body(walk, statement->body); break;
    case RX_KS_WHILE:
    case RX_KS_OPAQUE_WITH:
    case RX_KS_OPAQUE_FOR:
        rx_k_visit_expr(visitor, statement->kind == RX_KS_WHILE ? statement->value
                                                                : statement->opaque.value);
        add_unknown(walk);
        walk_repeated(walk, statement->kind == RX_KS_OPAQUE_WITH ? walk->loop : walk->facts,
                      statement->body);
        break;
    case RX_KS_ASSERT: walk_assertion(walk, statement); return false;
    case RX_KS_LET: bind_alias(walk, statement->let.var, statement->let.value); return true;
    case RX_KS_BREAK:
    case RX_KS_CONTINUE:
        if (walk->loop) walk->loop->may_stop_early = true;
        break;
    case RX_KS_RETURN:
    case RX_KS_EVALUATE:
        rx_k_visit_expr(visitor, statement->value);
        if (statement->kind == RX_KS_RETURN || may_be_exit(statement->value)) may_end(walk);
        break;
    default: return true;
    }
    walk->facts = outer;
    return false;
}

void rx_k_walk(rx_kwalk *walk, const rx_kernel *kernel) {
    walk->visitor =
        (rx_kvisitor){.statement = walk_statement, .expr = walk_expr, .target = walk_target};
    walk->kernel = kernel;
    for (uint32_t i = 0; i < kernel->param_count; i++) bind_sizes(walk, kernel->params[i]);
    walk_body(walk, kernel->body);
}
