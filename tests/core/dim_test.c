/* What is folded, and what is refused, as a dimension is built. */
#include "expect.h"
#include "read_dim.h"
#include "sinfo/describe.h"
#include "support/bounds.h"

#define EXPECT_BUILT(text, wanted) EXPECT_TEXT(rx_dim_text(cx, dim(text)), wanted)

static bool is_fault(const rx_dim *built, rx_dim_fault fault) {
    return built->kind == RX_DIM_FAULT && built->fault == fault;
}

static void test_folding(void) {
    EXPECT(dim("n * 2 + 1") == dim("(n * 2) + 1"));
    EXPECT(dim("n + m") != dim("m + n"));
    EXPECT_BUILT("(0 + n - 0) * 1 // 1", "n");
    EXPECT_BUILT("n * 0 + m % 1 + 0 // n", "0");
    EXPECT_BUILT("T.min(n, n)", "n");
    EXPECT_BUILT("T.if_then_else(1 < 2, n, m)", "n");
    EXPECT_BUILT("-7 // 2", "-4");
    EXPECT_BUILT("7 % -2", "-1");
    EXPECT_BUILT("n + 1 + 2", "n + 1 + 2");
    EXPECT_BUILT("n * 4 // 2", "n * 4 // 2");
}

static void test_dtypes(void) {
    const rx_dim *three = rx_dim_typed_int(cx, 3, RX_INT32),
                 *half = rx_dim_float(cx, 0.5, RX_FLOAT32);
    EXPECT(rx_dim_binary(cx, RX_DIM_ADD, dim("n"), three) == dim("n + 3"));
    EXPECT(rx_dim_binary(cx, RX_DIM_MUL, three, half) == rx_dim_float(cx, 1.5, RX_FLOAT32));
    EXPECT(rx_dim_binary(cx, RX_DIM_ADD, dim("n"), half)->operands[0]->kind == RX_DIM_CAST);
    EXPECT(dim("n < 3")->dtype == RX_BOOL);
    EXPECT(is_fault(rx_dim_cast(cx, RX_INT32, dim("2147483648")), RX_FAULT_OVERFLOW));
}

static void test_faults(void) {
    EXPECT(is_fault(dim("4294967296 * 4294967296"), RX_FAULT_OVERFLOW));
    EXPECT(is_fault(dim("-9223372036854775808 // -1"), RX_FAULT_OVERFLOW));
    EXPECT_BUILT("-9223372036854775808 % -1", "0");
    EXPECT(is_fault(dim("n // 0 * 0 + 1"), RX_FAULT_ZERO_DIVISOR));
    EXPECT(is_fault(dim("n % (m - m)"), RX_FAULT_PROVEN_ZERO_DIVISOR));
    const rx_dim *doubling = dim("n");
    for (int size = 1; size <= RX_MAX_HEIGHT; size = 2 * size + 1)
        doubling = rx_dim_binary(cx, RX_DIM_ADD, doubling, doubling);
    EXPECT(is_fault(doubling, RX_FAULT_TOO_LARGE));
}

static const rx_dim *four_for_n(void *state, const rx_dim *symbol) {
    (void)state;
    return symbol == dim("n") ? dim("4") : NULL;
}

static void test_substitution(void) {
    EXPECT(rx_dim_substitute(cx, dim("n * 2 + 1"), four_for_n, NULL) == dim("9"));
    EXPECT(rx_dim_substitute(cx, dim("n + m"), four_for_n, NULL) == NULL);
    EXPECT(is_fault(rx_dim_substitute(cx, dim("8 // (n - 4)"), four_for_n, NULL),
                    RX_FAULT_ZERO_DIVISOR));
}

int main(void) {
    test_folding();
    test_dtypes();
    test_faults();
    test_substitution();
    rx_context_free(cx);
    return EXPECT_STATUS;
}
