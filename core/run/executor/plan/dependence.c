#include "run/executor/plan/dependence.h"

typedef struct {
    rx_plan_walker walker;
    rx_plan_accesses found;
} collector;

static void note(collector *c, rx_plan_access access) {
    RX_PUSH(c->walker.planner->scratch, c->found.list, access);
    *(access.is_write ? &c->found.writes : &c->found.reads) |= access.memory->bit;
}

static void collect_step(rx_plan_walker *walker, const rx_plan_step *step) {
    collector *c = (collector *)walker;
    if (step->kind == RX_STEP_LOOP) c->found.variables |= step->variable->variables;
    if (step->kind == RX_STEP_FRESH) note(c, (rx_plan_access){step->memory, NULL, true});
    if (step->kind == RX_STEP_STORE)
        note(c, (rx_plan_access){step->target->view->memory, step->target, true});
}

/* A store's target is met here as well, which adds no dependence that the store lacks. */
static bool collect_term(rx_plan_walker *walker, rx_plan_term *term) {
    if (term->kind == RX_TERM_ELEMENT)
        note((collector *)walker, (rx_plan_access){term->view->memory, term, false});
    return term->reads;
}

rx_plan_accesses rx_accesses_of(rx_planner *planner, rx_plan_steps steps) {
    collector c = {.walker = {planner, collect_step, collect_term}};
    rx_walk_steps(&c.walker, steps);
    return c.found;
}

/* The difference of two indices, as `stride * (v - v') + small + a multiple of period`. */
typedef struct {
    const rx_plan_term *variable;
    uint64_t varying, stride, period;
    rx_term_range small, whole;
} difference;

static uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

static void add_side(difference *d, const rx_plan_term *index, const rx_plan_term *other,
                     int64_t sign) {
    rx_index_sum form = rx_addends_of(index);
    rx_term_range constant = {form.constant, form.constant};
    d->small = rx_range_add_times(d->small, sign, constant);
    d->whole = rx_range_add_times(d->whole, sign, constant);
    for (uint32_t i = 0; i < form.count; i++) {
        const rx_plan_term *addend = form.operands[i];
        int64_t factor = form.factors[i];
        bool is_fixed = !addend->reads && !(addend->variables & d->varying);
        if (is_fixed && rx_factor_of(other, addend) == factor) continue;
        rx_term_range part = rx_range_add_times((rx_term_range){0, 0}, factor, addend->range);
        d->whole = rx_range_add_times(d->whole, sign, part);
        if (addend == d->variable) continue;
        if (rx_magnitude(factor) > d->stride)
            d->period = common_divisor(rx_magnitude(factor), d->period);
        else
            d->small = rx_range_add_times(d->small, sign, part);
    }
}

static const rx_plan_term *unchecked(const rx_plan_term *index) {
    return index->kind == RX_TERM_CHECKED ? index->operands[0] : index;
}

/* They stay apart if they are never equal, or if the variable is a digit of both: what is smaller
 * than its stride cannot reach that stride, and all of it cannot reach what is larger. */
static bool indices_stay_apart(const rx_plan_term *a, const rx_plan_term *b,
                               const rx_plan_term *variable, uint64_t varying) {
    if (a == variable && b == variable) return true;
    if (!rx_range_is_bounded(a->range) || !rx_range_is_bounded(b->range)) return false;
    int64_t stride = rx_factor_of(a, variable);
    difference d = {variable, varying, .stride = rx_magnitude(stride)};
    add_side(&d, a, b, 1);
    add_side(&d, b, a, -1);
    if (d.whole.least > 0 || d.whole.most < 0) return true;
    if (!stride || stride != rx_factor_of(b, variable)) return false;
    uint64_t below = rx_magnitude(d.small.least), above = rx_magnitude(d.small.most);
    uint64_t reach = below > above ? below : above;
    uint64_t span = (uint64_t)variable->range.most - (uint64_t)variable->range.least;
    if (reach >= d.stride) return false;
    return !d.period || (reach < d.period && (d.period - reach - 1) / d.stride >= span);
}

bool rx_accesses_stay_apart(rx_plan_access a, rx_plan_access b, const rx_plan_term *variable,
                            uint64_t varying) {
    if (a.memory->alias != b.memory->alias) return true;
    if (a.memory != b.memory || !a.element || !b.element) return false;
    const rx_plan_view *view = a.element->view, *other = b.element->view;
    if (rx_dtype_bytes(view->dtype) != rx_dtype_bytes(other->dtype)) return false;
    /* Different indices are different elements only within one view without strides of its own. */
    uint32_t count = view == other && view->is_whole ? a.element->count : 1;
    for (uint32_t i = count; i--;)
        if (indices_stay_apart(unchecked(a.element->operands[i]), unchecked(b.element->operands[i]),
                               variable, varying | variable->variables))
            return true;
    return false;
}

bool rx_are_independent(rx_planner *planner, const rx_plan_accesses *a, const rx_plan_accesses *b,
                        const rx_plan_term *variable, uint64_t varying) {
    uint64_t shared = (a->writes & (b->reads | b->writes)) | (a->reads & b->writes);
    for (uint32_t i = 0; shared && i < a->list.count; i++) {
        rx_plan_access first = a->list.items[i];
        if (!(first.memory->bit & shared) || (a == b && !first.is_write)) continue;
        if ((planner->effort -= b->list.count) < 0) return false;
        for (uint32_t j = 0; j < b->list.count; j++) {
            rx_plan_access second = b->list.items[j];
            if ((first.is_write || second.is_write) &&
                !rx_accesses_stay_apart(first, second, variable, varying))
                return false;
        }
    }
    return true;
}
