#include "ops/te/routine.h"

static void emit(rx_te *te, const rx_kstmt *statement) {
    RX_PUSH(&te->kb.cx->scratch, te->statements, statement);
}

static void begin(rx_te *te, rx_kstmt draft) {
    rx_open_statement open = {.draft = draft, .start = te->statements.count};
    RX_PUSH(&te->kb.cx->scratch, te->open, open);
}

static rx_kbody take_body(rx_te *te, uint32_t start) {
    rx_kbody body = rx_k_body(&te->kb, te->statements.items + start, te->statements.count - start);
    te->statements.count = start;
    return body;
}

void rx_begin_routine(rx_te *te, const char *name) {
    rx_kblock block = {.name = rx_new_block_name(te, name)};
    begin(te, (rx_kstmt){RX_KS_BLOCK, .block = RX_COPY(&te->kb.cx->arena, &block, 1)});
}

static rx_scalar begin_loop(rx_te *te, const rx_name *name, rx_scalar extent) {
    rx_kloop loop = {RX_LOOP_SERIAL, rx_k_new_var(&te->kb, name, RX_INT64),
                     .range = rx_k_range(&te->kb, extent)};
    begin(te, (rx_kstmt){RX_KS_LOOP, .loop = RX_COPY(&te->kb.cx->arena, &loop, 1)});
    return rx_k_var(&te->kb, loop.var);
}

rx_scalar rx_begin_loop(rx_te *te, const char *name, rx_scalar extent) {
    return begin_loop(te, rx_intern(te->kb.cx, name), extent);
}

const rx_scalar *rx_begin_grid(rx_te *te, const char *name, rx_te_shape shape) {
    rx_scalar *indices = rx_new_indices(te, shape.rank);
    if (shape.rank == 0) rx_begin_loop(te, name, rx_index(te, 1));
    for (int32_t axis = 0; axis < shape.rank; axis++) {
        if (axis > 0) RX_LAST(te->open).ends_with_inner = true;
        indices[axis] = begin_loop(te, rx_numbered_name(te->kb.cx, name, "", (uint32_t)axis),
                                   rx_scalar_of(te, shape.dims[axis]));
    }
    return indices;
}

void rx_begin_while(rx_te *te, rx_scalar condition) {
    begin(te, (rx_kstmt){RX_KS_WHILE, .value = condition});
}

void rx_begin_if(rx_te *te, rx_scalar condition) {
    begin(te, (rx_kstmt){RX_KS_IF, .branch.condition = condition});
}

void rx_else(rx_te *te) {
    rx_open_statement *open = &RX_LAST(te->open);
    open->draft.body = take_body(te, open->start);
    open->in_else = true;
}

void rx_end(rx_te *te) {
    do {
        rx_open_statement open = te->open.items[--te->open.count];
        *(open.in_else ? &open.draft.branch.otherwise : &open.draft.body) =
            take_body(te, open.start);
        emit(te, rx_k_statement(&te->kb, open.draft));
    } while (te->open.count && RX_LAST(te->open).ends_with_inner);
}

void rx_assign(rx_te *te, rx_scalar target, rx_scalar value) {
    emit(te, rx_k_store(&te->kb, target, value));
}

rx_scalar rx_variable(rx_te *te, const char *name, rx_scalar value) {
    rx_scalar variable =
        rx_element(te, rx_new_tensor(te, name, value->dtype, (rx_te_shape){0}), NULL);
    rx_assign(te, variable, value);
    return variable;
}

rx_scalar rx_let(rx_te *te, const char *name, rx_scalar value) {
    rx_symbol *var = rx_k_new_var(&te->kb, rx_intern(te->kb.cx, name), value->dtype);
    emit(te, rx_k_statement(&te->kb, (rx_kstmt){RX_KS_LET, .let = {var, value, NULL}}));
    return rx_k_var(&te->kb, var);
}
