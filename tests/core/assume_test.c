/* Proofs, simplifications and bounds under assumptions: by example, and against enumeration. The
 * first argument, if any, is the number of random nests. */
#include "arith/prove.h"
#include "expect.h"
#include "random_dim.h"
#include "sinfo/describe.h"

enum { NESTS = 3000, MOST_TRIPS = 12 };

static const rx_assumptions *loop(const rx_assumptions *outer, char index, const rx_dim *end) {
    return rx_assume_index(cx, &cx->arena, outer, symbol_named(index)->symbol, dim("0"), end);
}

static const rx_assumptions *guard(const rx_assumptions *outer, const char *condition) {
    return rx_assume(cx, &cx->arena, outer, dim(condition), true);
}

static void expect_claim(const rx_assumptions *assumed, const char *text, rx_verdict wanted) {
    const rx_dim *claim = dim(text);
    rx_verdict verdict =
        rx_prove_assuming(cx, assumed, claim->operands[0], claim->kind, claim->operands[1]);
    expect_that(verdict == wanted, text, __FILE__, __LINE__);
}

static void expect_bounds(const rx_assumptions *assumed, const char *text, const char *low,
                          const char *high) {
    rx_interval found = rx_bounds(cx, assumed, dim(text));
    EXPECT_TEXT(found.low ? rx_dim_text(cx, found.low) : "none", low);
    EXPECT_TEXT(found.high ? rx_dim_text(cx, found.high) : "none", high);
}

static void test_examples(void) {
    const rx_assumptions *grid = loop(loop(NULL, 'I', dim("n")), 'J', dim("4"));
    expect_claim(grid, "I * 4 + J < n * 4", RX_PROVEN);
    expect_claim(grid, "I + 1 < n", RX_UNDECIDED);
    expect_claim(grid, "I >= n", RX_REFUTED);
    expect_claim(grid, "n > 0", RX_PROVEN);
    expect_claim(NULL, "I < n", RX_UNDECIDED);
    EXPECT(rx_simplify_assuming(cx, grid, dim("(I * 4 + J) // 4")) == dim("I"));
    EXPECT(rx_simplify_assuming(cx, grid, dim("(I * 4 + J) % 4")) == dim("J"));
    expect_bounds(grid, "I * 4 + J", "0", "n * 4 - 1");
    expect_bounds(grid, "m - J", "m - 3", "m");

    const rx_assumptions *symbolic = loop(loop(NULL, 'I', dim("N")), 'J', dim("M"));
    expect_claim(symbolic, "I * M + J < N * M", RX_PROVEN);
    EXPECT(rx_simplify_assuming(cx, symbolic, dim("(I * M + J) // M")) == dim("I"));
    EXPECT(rx_simplify_assuming(cx, symbolic, dim("(I * M + J) % M")) == dim("J"));

    const rx_assumptions *fused = loop(NULL, 'F', dim("n * m"));
    expect_claim(fused, "F % m < m", RX_PROVEN);
    expect_claim(loop(NULL, 'F', dim("n * 8")), "F // 8 < n", RX_PROVEN);

    const rx_assumptions *triangle = loop(loop(NULL, 'I', dim("n")), 'J', dim("I + 1"));
    expect_bounds(triangle, "I - J", "0", "n - 1");

    const rx_assumptions *split = loop(loop(NULL, 'I', dim("(n + 31) // 32")), 'J', dim("32"));
    expect_claim(split, "I * 32 + J < n", RX_UNDECIDED);
    expect_claim(guard(split, "I * 32 + J < n"), "I * 32 + J < n", RX_PROVEN);
    expect_claim(guard(split, "I * 32 + J < n"), "(I * 32 + J) // 2 < n", RX_PROVEN);
    const rx_assumptions *tiles = loop(loop(NULL, 'I', dim("4")), 'J', dim("32"));
    expect_bounds(guard(tiles, "I * 32 + J < 100"), "(I * 32 + J) // 10", "0", "9");
    expect_claim(guard(split, "1 <= J"), "J - 1 >= 0", RX_PROVEN);
    expect_claim(rx_assume(cx, &cx->arena, split, dim("J < 8"), false), "J - 8 >= 0", RX_PROVEN);
}

typedef struct {
    const rx_dim *ends[2], *condition, *a, *b;
    const rx_dim *simple;
    rx_interval bounds;
    rx_verdict verdicts[6];
} nest;

static bool value_of(const rx_dim *node, wide *value) {
    return node && evaluate(node, value) == HAS_VALUE;
}

static bool holds_at_point(const nest *it) {
    wide guarded, a, b, other;
    if (!value_of(it->condition, &guarded) || !guarded || !value_of(it->a, &a)) return true;
    if (value_of(it->simple, &other) && other != a) return false;
    if (value_of(it->bounds.low, &other) && other > a) return false;
    if (value_of(it->bounds.high, &other) && other < a) return false;
    for (int i = 0; i < 6 && value_of(it->b, &b); i++) {
        rx_verdict truth = operate((rx_dim_kind)(RX_DIM_EQ + i), a, b) ? RX_PROVEN : RX_REFUTED;
        if (it->verdicts[i] != RX_UNDECIDED && it->verdicts[i] != truth) return false;
    }
    return true;
}

static bool holds_throughout(const nest *it, int depth) {
    wide end;
    if (depth == 2) return holds_at_point(it);
    if (!value_of(it->ends[depth], &end)) return true;
    for (wide i = 0; i < end; i = i == MOST_TRIPS && end > i + 2 ? end - 1 : i + 1) {
        values[(int)"IJ"[depth]] = i;
        if (!holds_throughout(it, depth + 1)) return false;
    }
    return true;
}

static void reject_index(void *state, rx_symbol *symbol) {
    *(bool *)state |= symbol->id == 'I' || symbol->id == 'J';
}

static const rx_dim *random_over(const char *names, int depth) {
    letters = names;
    for (;;) {
        const rx_dim *result = random_dim(depth);
        if (result->kind != RX_DIM_FAULT) return result;
    }
}

/* Gives the number of proofs that were checked. */
static int check_random_nest(void) {
    nest it = {.ends[0] = random_over("nmnP", below(3))};
    it.ends[1] = random_over("nImP", below(3));
    const rx_dim *left = random_over("IJnm", 2);
    it.condition =
        rx_dim_binary(cx, (rx_dim_kind)(RX_DIM_EQ + below(6)), left, random_over("nmIP", 1));
    it.a = below(3) ? random_over("IJnP", 1 + below(3)) : random_relative(left);
    it.b = below(2) ? random_over("nmIJ", 1) : it.ends[below(2)];
    if (it.a->kind == RX_DIM_FAULT) return 0;

    const rx_assumptions *assumed = loop(loop(NULL, 'I', it.ends[0]), 'J', it.ends[1]);
    assumed = rx_assume(cx, &cx->arena, assumed, it.condition, true);
    it.simple = rx_simplify_assuming(cx, assumed, it.a);
    it.bounds = rx_bounds(cx, assumed, it.a);
    bool has_index = false;
    if (it.bounds.low) rx_dim_visit_symbols(it.bounds.low, reject_index, &has_index);
    if (it.bounds.high) rx_dim_visit_symbols(it.bounds.high, reject_index, &has_index);
    EXPECT(!has_index);
    int proofs = 0;
    for (int i = 0; i < 6; i++) {
        it.verdicts[i] = rx_prove_assuming(cx, assumed, it.a, (rx_dim_kind)(RX_DIM_EQ + i), it.b);
        proofs += it.verdicts[i] != RX_UNDECIDED;
    }
    letters = "nmP";
    for (int i = 0; i < 4; i++) {
        pick_point();
        if (EXPECT(holds_throughout(&it, 0))) continue;
        (void)fprintf(stderr, "  I < %s, J < %s, %s: %s against %s\n", rx_dim_text(cx, it.ends[0]),
                      rx_dim_text(cx, it.ends[1]), rx_dim_text(cx, it.condition),
                      rx_dim_text(cx, it.a), rx_dim_text(cx, it.b));
        break;
    }
    return proofs;
}

int main(int count, char **arguments) {
    test_examples();
    long nests = count > 1 ? strtol(arguments[1], NULL, 10) : NESTS, proofs = 0;
    for (long i = 0; i < nests && expect_failures < 10; i++) proofs += check_random_nest();
    EXPECT(proofs > nests);
    rx_context_free(cx);
    return EXPECT_STATUS;
}
