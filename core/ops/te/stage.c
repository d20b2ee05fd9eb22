/* A stage as TVM lowers it: a nest of loops around one block, whose axes are bound to them. */
#include "ops/te/routine.h"

/* The axis is called v_NAME, and its loop NAME. */
static rx_scalar add_axis(rx_stage *stage, rx_kaxis_kind kind, const rx_name *name,
                          const rx_dim *extent) {
    rx_te *te = stage->te;
    rx_context *cx = te->kb.cx;
    if (extent->kind > RX_DIM_SYMBOL) extent = rx_simplify(cx, extent);
    rx_kaxis axis = {kind, rx_k_new_var(&te->kb, rx_joined_name(cx, "v_", name->text), RX_INT64),
                     rx_k_range(&te->kb, rx_scalar_of(te, extent)),
                     .value = rx_k_var(&te->kb, rx_k_new_var(&te->kb, name, RX_INT64))};
    RX_PUSH(&cx->scratch, stage->axes, axis);
    return rx_k_var(&te->kb, axis.var);
}

rx_stage *rx_begin_stage(rx_te *te, const char *name, rx_te_shape shape) {
    rx_stage *stage = RX_NEW(&te->kb.cx->scratch, rx_stage);
    rx_scalar *at = rx_new_indices(te, shape.rank);
    *stage = (rx_stage){.te = te, .name = name, .shape = shape, .at = at};
    for (int32_t i = 0; i < shape.rank; i++)
        at[i] = add_axis(stage, RX_AXIS_SPATIAL, rx_numbered_name(te->kb.cx, "ax", "", (uint32_t)i),
                         shape.dims[i]);
    return stage;
}

rx_scalar rx_reduce_axis(rx_stage *stage, const char *name, const rx_dim *extent) {
    stage->reduces_nothing |= rx_dim_is(extent, 0);
    return add_axis(stage, RX_AXIS_REDUCE, rx_intern(stage->te->kb.cx, name), extent);
}

static void end_stage(rx_stage *stage, rx_kbody body) {
    rx_te *te = stage->te;
    rx_kbuilder *kb = &te->kb;
    uint32_t loop_count = stage->axes.count;
    if (loop_count == 0) {
        /* A block without axes would be opaque. */
        rx_kaxis only = {RX_AXIS_SPATIAL, rx_k_new_var(kb, rx_intern(kb->cx, "vi"), RX_INT64),
                         rx_k_range(kb, rx_index(te, 1)), .value = rx_index(te, 0)};
        RX_PUSH(&kb->cx->scratch, stage->axes, only);
    }
    rx_kblock block = {.name = rx_new_block_name(te, stage->name),
                       .axes = RX_COPY(&kb->cx->arena, stage->axes.items, stage->axes.count),
                       .axis_count = stage->axes.count,
                       .attrs = stage->attrs};
    if (stage->inits.count) {
        rx_kbody inits = rx_k_body(kb, stage->inits.items, stage->inits.count);
        block.init = rx_k_statement(kb, (rx_kstmt){RX_KS_INIT, .body = inits});
    }
    const rx_kstmt *nest = rx_k_block(kb, &block, body);
    while (loop_count-- > 0) {
        const rx_kaxis *axis = &block.axes[loop_count];
        nest = rx_k_loop(kb, axis->value->var, axis->domain, rx_k_body_of(kb, nest));
    }
    RX_PUSH(&kb->cx->scratch, te->statements, nest);
}

rx_te_tensor rx_define(rx_stage *stage, rx_scalar value) {
    rx_te *te = stage->te;
    rx_te_tensor tensor = rx_new_tensor(te, stage->name, value->dtype, stage->shape);
    end_stage(stage,
              rx_k_body_of(&te->kb, rx_k_store(&te->kb, rx_element(te, tensor, stage->at), value)));
    return tensor;
}

rx_te_tensor rx_accumulator(rx_stage *stage, const char *name, rx_scalar start) {
    rx_te *te = stage->te;
    rx_te_tensor tensor = rx_new_tensor(te, name, start->dtype, stage->shape);
    const rx_kstmt *init = rx_k_store(&te->kb, rx_element(te, tensor, stage->at), start);
    RX_PUSH(&te->kb.cx->scratch, stage->accumulators, tensor);
    RX_PUSH(&te->kb.cx->scratch, stage->inits, init);
    return tensor;
}

/* A loop of no rounds would never reach its `T.init`, so the starts are the whole stage. */
static void end_empty_reduction(rx_stage *stage) {
    rx_kbody starts = rx_k_body(&stage->te->kb, stage->inits.items, stage->inits.count);
    stage->axes.count = (uint32_t)stage->shape.rank;
    stage->inits.count = 0;
    end_stage(stage, starts);
}

void rx_accumulate(rx_stage *stage, const rx_scalar *next) {
    if (stage->reduces_nothing) {
        end_empty_reduction(stage);
        return;
    }
    rx_te *te = stage->te;
    uint32_t count = stage->accumulators.count, first = te->statements.count;
    rx_scalar *values = RX_COPY(&te->kb.cx->scratch, next, count);
    /* Each may read the others, so all are computed before any is stored. */
    for (uint32_t i = 0; count > 1 && i < count; i++)
        values[i] = rx_let(te, rx_name_after(te, stage->accumulators.items[i], "_next"), next[i]);
    for (uint32_t i = 0; i < count; i++)
        rx_assign(te, stage->inits.items[i]->store.target, values[i]);
    rx_kbody body = rx_k_body(&te->kb, te->statements.items + first, te->statements.count - first);
    te->statements.count = first;
    end_stage(stage, body);
}

static rx_scalar identity_of(rx_te *te, rx_dim_kind op, rx_dtype dtype) {
    if (op == RX_DIM_MIN) return rx_k_highest(&te->kb, dtype);
    return op == RX_DIM_MAX ? rx_k_lowest(&te->kb, dtype) : rx_number(te, op == RX_DIM_MUL, dtype);
}

rx_te_tensor rx_reduce(rx_stage *stage, rx_dim_kind op, rx_scalar value) {
    rx_te *te = stage->te;
    if (stage->axes.count == (uint32_t)stage->shape.rank) return rx_define(stage, value);
    rx_te_tensor total = rx_accumulator(stage, stage->name, identity_of(te, op, value->dtype));
    rx_scalar next = rx_k_binary(&te->kb, op, rx_element(te, total, stage->at), value);
    rx_accumulate(stage, &next);
    return total;
}
