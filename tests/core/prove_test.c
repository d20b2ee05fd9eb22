/* What the simplifier writes and what the prover decides, by example. */
#include "arith/prove.h"
#include "expect.h"
#include "read_dim.h"
#include "sinfo/describe.h"

static void test_simplification(void) {
    static const char *const cases[][2] = {
        {"n + n", "n * 2"},
        {"n * 4 // 2", "n * 2"},
        {"1 + n + 2", "n + 3"},
        {"n - n", "0"},
        {"2 * (n + m * 4)", "m * 8 + n * 2"},
        {"(h + 2 - 1 * (3 - 1) - 1) // 2 + 1", "(h - 1) // 2 + 1"},
        {"(w - 1 * (k - 1) - 1) // 1 + 1", "w + 1 - k"},
        {"((n + 3) // 4 + 1) // 2", "(n + 7) // 8"},
        {"(n * 4 + 6) // 8", "(n + 1) // 2"},
        {"n * (h - 2) * (w - 2) * 64 // (n * 8)", "(h - 2) * (w - 2) * 8"},
        {"(n * m + n) // (m + 1)", "n"},
        {"n * (m + 1) * 4 // (m * 2 + 2)", "n * 2"},
        {"n * m + k * m", "m * (n + k)"},
        {"n * 7 % 2", "n % 2"},
        {"n % 8 % 4", "n % 4"},
        {"n - n // 4 * 4", "n % 4"},
        {"T.min(T.min(n, 5), 3)", "T.min(n, 3)"},
        {"n - T.max(n - 3, 0)", "T.min(3, n)"},
        {"T.min(T.max(9223372036854775807, 0), n) - T.min(0, n)", "n"},
        {"T.if_then_else(n < 0, n + m, n)", "n"},
        {"T.if_then_else(n // 2 * 2 >= n + 1, n // 2, n // 2 + 1)", "n // 2 + 1"},
        {"T.max(n, 0)", "n"},
        {"T.max(K, 0)", "T.max(K, 0)"},
        {"n * 4294967296 * 4294967296", "n * 4294967296 * 4294967296"},
    };
    for (size_t i = 0; i < RX_COUNT(cases); i++) {
        const rx_dim *simple = rx_simplify(cx, dim(cases[i][0]));
        if (simple != dim(cases[i][1])) EXPECT_TEXT(rx_dim_text(cx, simple), cases[i][1]);
    }
}

static void expect_verdicts(rx_verdict wanted, const char *const *claims) {
    for (; *claims; claims++) {
        const rx_dim *claim = dim(*claims);
        rx_verdict verdict = rx_prove(cx, claim->operands[0], claim->kind, claim->operands[1]);
        expect_that(verdict == wanted, *claims, __FILE__, __LINE__);
    }
}

static void test_verdicts(void) {
    static const char *const proven[] = {"n * m * k == k * (m * n)",
                                         "(n + 1) * m == n * m + m",
                                         "(n + m) * (n + m) == n * n + 2 * n * m + m * m",
                                         "(n * 4 + 3) // 4 == n",
                                         "(n + 4) // 4 == n // 4 + 1",
                                         "(n - 1) // 2 + 1 == (n + 1) // 2",
                                         "(n + 1) // 2 + n // 2 == n",
                                         "n // 2 // 2 == n // 4",
                                         "K // 4 * 4 + K % 4 == K",
                                         "n * m // m == n",
                                         "n * 4 % 2 == 0",
                                         "T.min(n, n + 1) == n",
                                         "T.min(n + 1, m + 1) == T.min(m, n) + 1",
                                         "n % 4 <= n",
                                         "(n + 3) // 4 * 4 >= n",
                                         "T.min(8, n) >= T.min(1, n)",
                                         "n > -1",
                                         NULL};
    static const char *const refuted[] = {"n == n + 1",         "n + 5 == 3", "n + m + 1 == n",
                                          "n * m + 1 == 0",     "n % 4 == 5", "n * 2 == 5",
                                          "n * 2 == m * 2 + 1", "n < 0",      NULL};
    static const char *const undecided[] = {
        "n == m", "n == n * 2", "n // 2 == n + 1", "n > 0",
        "K >= 0", "K + 5 == 3", "n * m >= n",      "n * 4294967296 * 4294967296 == 0",
        NULL};
    expect_verdicts(RX_PROVEN, proven);
    expect_verdicts(RX_REFUTED, refuted);
    expect_verdicts(RX_UNDECIDED, undecided);
}

static void test_symbol_defined_later(void) {
    rx_symbol *symbol = symbol_named('Z')->symbol;
    EXPECT(rx_prove(cx, dim("Z + 5"), RX_DIM_EQ, dim("3")) == RX_UNDECIDED);
    EXPECT(rx_simplify(cx, dim("T.max(Z, 0)")) == dim("T.max(Z, 0)"));
    symbol->is_extent = true;
    EXPECT(rx_prove(cx, dim("Z + 5"), RX_DIM_EQ, dim("3")) == RX_REFUTED);
    EXPECT(rx_simplify(cx, dim("T.max(Z, 0)")) == dim("Z"));
}

/* Multiplied out, this has 2^100 terms. */
static void test_product_of_many_sums(void) {
    const rx_dim *forward = dim("1"), *backward = forward, *sums[100];
    for (int i = 0; i < 100; i++) {
        sums[i] = rx_dim_binary(cx, RX_DIM_ADD, symbol_named((char)('a' + i % 10)),
                                symbol_named((char)('k' + i / 10)));
    }
    for (int i = 0; i < 100; i++) {
        forward = rx_dim_binary(cx, RX_DIM_MUL, forward, sums[i]);
        backward = rx_dim_binary(cx, RX_DIM_MUL, backward, sums[99 - i]);
    }
    EXPECT(rx_prove(cx, forward, RX_DIM_EQ, backward) == RX_PROVEN);
    EXPECT(rx_prove(cx, forward, RX_DIM_EQ, dim("n")) == RX_UNDECIDED);
    EXPECT(rx_simplify(cx, forward)->size == forward->size);
}

/* Every level may double the work of finding a bound. */
static void test_deep_nesting(void) {
    const rx_dim *nest = dim("n");
    for (int i = 0; i < 120; i++) {
        const rx_dim *letter = symbol_named((char)('a' + i % 26));
        nest = rx_dim_binary(cx, i % 2 ? RX_DIM_MIN : RX_DIM_MAX, nest, letter);
        nest = rx_dim_binary(cx, RX_DIM_ADD, nest,
                             rx_dim_binary(cx, RX_DIM_FLOORDIV, letter, dim("3")));
    }
    EXPECT(nest->kind == RX_DIM_ADD);
    EXPECT(rx_prove(cx, nest, RX_DIM_EQ, dim("m")) == RX_UNDECIDED);
    EXPECT(rx_simplify(cx, nest)->size <= nest->size);
}

int main(void) {
    test_simplification();
    test_verdicts();
    test_symbol_defined_later();
    test_product_of_many_sums();
    test_deep_nesting();
    rx_context_free(cx);
    return EXPECT_STATUS;
}
