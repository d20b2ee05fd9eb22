/* Finds sums of products in the structure of a nest: C[m, n] += A[m, k] * B[k, n], where each of m,
 * n and k is any number of loops, told apart by the accesses that move along them. That covers
 * batched and tiled matrix products and convolutions alike. A factor that is more than an affine
 * load, such as a cast or a padded image, is first computed into a table. Other sums and
 * maxima of plain loads, as in pools, become reductions. */
#include "run/executor/code/state.h"
#include "run/executor/plan/table.h"

/* Below these, packing costs more than it saves. */
enum { LEAST_SIDE = 2, LEAST_PRODUCTS = 512, WHOLE_TILE = 8 };
enum { MOST_TABLE_BYTES = 32 << 20, LEAST_USES = 8 };

typedef enum { BATCH, ROWS, DEPTH, COLUMNS, GROUP_COUNT } group_kind;

typedef struct {
    const rx_plan_step *loops[RX_MOST_NESTED];
    uint32_t count;
    double iterations;
} group;

typedef struct {
    const rx_loop_nest *nest;
    rx_plan_term *accesses[3];
    group groups[GROUP_COUNT];
} contraction;

static bool is_plain_load(const rx_loop_nest *nest, const rx_plan_term *factor) {
    return factor->kind == RX_TERM_ELEMENT && rx_is_affine_in(nest, factor) &&
           rx_dtype_bytes(factor->view->dtype) == rx_lane_bytes(factor->type);
}

static bool moves_along(const rx_loop_nest *nest, const rx_plan_term *factor,
                        const rx_plan_step *loop) {
    return is_plain_load(nest, factor) ? rx_stride_along(factor, loop) != 0
                                       : (factor->variables & loop->variable->variables) != 0;
}

static uint64_t total_stride(const contraction *c, const rx_plan_step *loop) {
    return rx_magnitude(rx_stride_along(c->accesses[RX_TOTAL], loop));
}

/* Loops go by the total's strides, so those of the depth keep their order. */
static void join(contraction *c, group_kind kind, const rx_plan_step *loop) {
    group *g = &c->groups[kind];
    uint32_t at = g->count++;
    for (; at && total_stride(c, g->loops[at - 1]) < total_stride(c, loop); at--)
        g->loops[at] = g->loops[at - 1];
    g->loops[at] = loop;
    g->iterations *= (double)rx_trip_count(loop);
}

/* Of a loop that the total moves along. */
typedef group_kind (*role_finder)(const contraction *c, const rx_plan_step *loop);

static group_kind role_in_product(const contraction *c, const rx_plan_step *loop) {
    bool left = moves_along(c->nest, c->accesses[RX_LEFT_FACTOR], loop);
    bool right = moves_along(c->nest, c->accesses[RX_RIGHT_FACTOR], loop);
    return left == right ? BATCH : left ? ROWS : COLUMNS;
}

static group_kind role_in_reduction(const contraction *c, const rx_plan_step *loop) {
    return rx_stride_along(c->accesses[RX_TOTAL], loop) == 1 && !c->groups[COLUMNS].count ? COLUMNS
                                                                                          : ROWS;
}

static bool classify(contraction *c, role_finder role_of) {
    const rx_loop_nest *nest = c->nest;
    for (int kind = 0; kind < GROUP_COUNT; kind++) c->groups[kind].iterations = 1;
    for (uint32_t i = 0; i < nest->depth; i++) {
        const rx_plan_step *loop = nest->loops[i];
        bool is_depth = !total_stride(c, loop);
        if (rx_trip_count(loop) < 0 || (!is_depth && !nest->is_parallel[i])) return false;
        join(c, is_depth ? DEPTH : role_of(c, loop), loop);
    }
    double columns = c->groups[COLUMNS].iterations, depth = c->groups[DEPTH].iterations;
    double steps = c->groups[ROWS].iterations * columns * depth;
    return columns >= LEAST_SIDE && depth >= LEAST_SIDE && steps >= LEAST_PRODUCTS &&
           steps < 0x1p53;
}

/* Vectors run along the columns, so those should be many, and adjacent in the total. */
static void orient(contraction *c) {
    group rows = c->groups[ROWS], columns = c->groups[COLUMNS];
    bool are_rows_closer = total_stride(c, rows.loops[rows.count - 1]) <
                           total_stride(c, columns.loops[columns.count - 1]);
    bool are_both_wide = rows.iterations >= WHOLE_TILE && columns.iterations >= WHOLE_TILE;
    if (are_both_wide ? !are_rows_closer : rows.iterations <= columns.iterations) return;
    rx_plan_term *left = c->accesses[RX_LEFT_FACTOR];
    c->accesses[RX_LEFT_FACTOR] = c->accesses[RX_RIGHT_FACTOR];
    c->accesses[RX_RIGHT_FACTOR] = left;
    c->groups[ROWS] = columns;
    c->groups[COLUMNS] = rows;
}

static double table_elements(const contraction *c, const rx_plan_term *factor) {
    double count = 1;
    for (uint32_t i = 0; i < c->nest->depth; i++)
        if (moves_along(c->nest, factor, c->nest->loops[i]))
            count *= (double)rx_trip_count(c->nest->loops[i]);
    return count;
}

static bool has_room_for(const contraction *c, const rx_plan_term *factor) {
    return is_plain_load(c->nest, factor) ||
           table_elements(c, factor) * rx_lane_bytes(factor->type) <= MOST_TABLE_BYTES;
}

/* Computes a factor into a table, and gives its element. The table is laid out as a matrix of the
 * factor's groups, which is how it will be packed. */
static rx_plan_term *emit_table(rx_emitter *e, const contraction *c, rx_plan_term *factor) {
    rx_table table = {factor, .like = c->nest->accumulation.store};
    for (const group *g = c->groups; g < c->groups + GROUP_COUNT; g++)
        for (uint32_t i = 0; i < g->count; i++)
            if (moves_along(c->nest, factor, g->loops[i])) table.loops[table.depth++] = g->loops[i];
    rx_plan_steps filling = {0};
    rx_plan_term *element = rx_fill_table(e->planner, &table, &filling);
    rx_emit_steps(e, filling);
    return element;
}

static rx_code_axes open_axes(rx_emitter *e, const contraction *c, const group *g) {
    rx_code_axis *axes = RX_NEW_ARRAY(e->planner->arena, rx_code_axis, g->count);
    for (uint32_t i = 0; i < g->count; i++) {
        axes[i] = rx_open_axis(e, g->loops[i]);
        for (int access = RX_TOTAL; access <= RX_RIGHT_FACTOR; access++)
            axes[i].strides[access] =
                (ptrdiff_t)((uint64_t)rx_stride_along(c->accesses[access], g->loops[i]) *
                            rx_lane_bytes(c->accesses[access]->type));
    }
    return (rx_code_axes){axes, g->count};
}

static void emit_instruction(rx_emitter *e, const contraction *c, const rx_product_loops *loops,
                             rx_primitive primitive) {
    const rx_plan_step *store = c->nest->accumulation.store;
    rx_code_contraction *code = RX_NEW(e->planner->arena, rx_code_contraction);
    code->loops = loops;
    code->primitive = primitive;
    code->operations = store->operations;
    code->rows = open_axes(e, c, &c->groups[ROWS]);
    code->depth = open_axes(e, c, &c->groups[DEPTH]);
    code->columns = open_axes(e, c, &c->groups[COLUMNS]);
    rx_enter_scope(e, store->scope);
    for (int access = RX_TOTAL; access <= RX_RIGHT_FACTOR; access++) {
        code->accesses[access] = rx_emit_access(e, c->accesses[access]);
        code->sites[access] = rx_site_of_term(e, c->accesses[access]);
    }
    rx_emit(e, (rx_instruction){RX_DO_CONTRACT, .contraction = code,
                                .site = rx_new_site(e, c->nest->loops[0]->span)});
    rx_count_work(e, rx_contraction_work(code));
    rx_note_writes(e, code->accesses[RX_TOTAL].memory->bit);
}

static void load_factors_plainly(rx_emitter *e, contraction *c) {
    for (int access = RX_LEFT_FACTOR; access <= RX_RIGHT_FACTOR; access++)
        if (!is_plain_load(c->nest, c->accesses[access]))
            c->accesses[access] = emit_table(e, c, c->accesses[access]);
}

static bool emit_product(rx_emitter *e, const rx_loop_nest *nest) {
    rx_accumulation sum = nest->accumulation;
    contraction c = {nest,
                     .accesses = {sum.total, sum.operand->operands[0], sum.operand->operands[1]}};
    if (!classify(&c, role_in_product) || c.groups[ROWS].iterations < LEAST_SIDE ||
        !has_room_for(&c, c.accesses[RX_LEFT_FACTOR]) ||
        !has_room_for(&c, c.accesses[RX_RIGHT_FACTOR]))
        return false;
    orient(&c);
    load_factors_plainly(e, &c);
    const group *batch = &c.groups[BATCH];
    rx_code_region regions[RX_MOST_NESTED];
    for (uint32_t i = 0; i < batch->count; i++) regions[i] = rx_open_plain_loop(e, batch->loops[i]);
    emit_instruction(e, &c, rx_find_product(sum.total->type), RX_P_ADD_PRODUCT);
    for (uint32_t i = batch->count; i--;) rx_close_plain_loop(e, batch->loops[i], regions[i]);
    return true;
}

/* A table pays if each of its elements serves many steps, as a constant weight does. */
static bool is_worth_reducing(const contraction *c, const rx_plan_term *factor) {
    double steps =
        c->groups[ROWS].iterations * c->groups[COLUMNS].iterations * c->groups[DEPTH].iterations;
    return is_plain_load(c->nest, factor) ||
           (c->accesses[RX_LEFT_FACTOR] != c->accesses[RX_RIGHT_FACTOR] &&
            has_room_for(c, factor) && LEAST_USES * table_elements(c, factor) <= steps);
}

static bool emit_reduction(rx_emitter *e, const rx_loop_nest *nest, rx_primitive primitive) {
    rx_accumulation sum = nest->accumulation;
    contraction c = {nest, .accesses = {sum.total, sum.operand, sum.operand}};
    if (primitive == RX_P_ADD_PRODUCT)
        memcpy(c.accesses + RX_LEFT_FACTOR, sum.operand->operands, 2 * sizeof *c.accesses);
    if (sum.total->type != RX_F32 || !classify(&c, role_in_reduction) ||
        c.groups[COLUMNS].iterations < RX_LEAST_REDUCED_COLUMNS ||
        !is_worth_reducing(&c, c.accesses[RX_LEFT_FACTOR]) ||
        !is_worth_reducing(&c, c.accesses[RX_RIGHT_FACTOR]))
        return false;
    load_factors_plainly(e, &c);
    rx_plan_term *left = c.accesses[RX_LEFT_FACTOR], *right = c.accesses[RX_RIGHT_FACTOR];
    if (!rx_stride_along(left, c.groups[COLUMNS].loops[0]))
        c.accesses[RX_LEFT_FACTOR] = right, c.accesses[RX_RIGHT_FACTOR] = left;
    emit_instruction(e, &c, NULL, primitive);
    return true;
}

bool rx_emit_contraction(rx_emitter *e, const rx_loop_nest *nest) {
    rx_accumulation sum = nest->accumulation;
    if (!sum.total || sum.lag || sum.weight || sum.is_scattered || !is_plain_load(nest, sum.total))
        return false;
    rx_primitive primitive = sum.store->value->primitive;
    if (primitive != RX_P_ADD && primitive != RX_P_MAX) return false;
    if (primitive == RX_P_ADD && rx_term_applies(sum.operand, RX_P_MUL))
        primitive = RX_P_ADD_PRODUCT;
    if (!(primitive == RX_P_ADD_PRODUCT && emit_product(e, nest)) &&
        !emit_reduction(e, nest, primitive))
        return false;
    for (uint32_t i = 0; i < nest->depth; i++) nest->loops[i]->variable->value = NULL;
    return true;
}
