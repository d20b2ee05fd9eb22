/* Simplifications and proofs of random expressions agree with evaluation at random points. The
 * first argument, if any, is the number of expressions. */
#include "arith/prove.h"
#include "expect.h"
#include "random_dim.h"
#include "sinfo/describe.h"

enum { EXPRESSIONS = 6000, POINTS = 24 };

static void show(const rx_dim *a, const rx_dim *b) {
    (void)fprintf(stderr, "  with %s\n  and %s\n", rx_dim_text(cx, a), rx_dim_text(cx, b));
}

static void check_simplification(const rx_dim *original) {
    const rx_dim *simple = rx_simplify(cx, original);
    if (!EXPECT(simple->kind != RX_DIM_FAULT)) return;
    if (!EXPECT(rx_simplify(cx, simple) == simple)) show(original, simple);
    for (int i = 0; i < POINTS; i++) {
        pick_point();
        wide before, after;
        if (evaluate(original, &before) != HAS_VALUE) continue;
        outcome result = evaluate(simple, &after);
        if (result == OVERFLOWS || EXPECT(result == HAS_VALUE && before == after)) continue;
        show(original, simple);
        return;
    }
}

/* True if there was a proof to check. */
static bool check_proof(const rx_dim *a, rx_dim_kind relation, const rx_dim *b) {
    rx_verdict verdict = rx_prove(cx, a, relation, b);
    for (int i = 0; i < POINTS && verdict != RX_UNDECIDED; i++) {
        pick_point();
        wide left, right;
        if (evaluate(a, &left) != HAS_VALUE || evaluate(b, &right) != HAS_VALUE) continue;
        if (EXPECT(operate(relation, left, right) == (verdict == RX_PROVEN))) continue;
        show(a, b);
        break;
    }
    return verdict != RX_UNDECIDED;
}

int main(int count, char **arguments) {
    long expressions = count > 1 ? strtol(arguments[1], NULL, 10) : EXPRESSIONS, proofs = 0;
    for (long i = 0; i < expressions && expect_failures < 10; i++) {
        const rx_dim *a = random_dim(1 + below(5));
        const rx_dim *b = below(4) ? random_relative(a) : random_dim(2);
        if (a->kind == RX_DIM_FAULT || b->kind == RX_DIM_FAULT) continue;
        check_simplification(a);
        const rx_dim *difference = rx_dim_binary(cx, RX_DIM_SUB, a, b);
        if (difference->kind != RX_DIM_FAULT) check_simplification(difference);
        for (rx_dim_kind relation = RX_DIM_EQ; relation <= RX_DIM_GE; relation++)
            proofs += check_proof(a, relation, b);
    }
    EXPECT(proofs > expressions);
    rx_context_free(cx);
    return EXPECT_STATUS;
}
