/* Matching, joining and erasing StructInfo, and deriving the result of a call. */
#include "expect.h"
#include "read_dim.h"
#include "sinfo/relate.h"

#define LIST(...) ((const rx_sinfo *const[]){__VA_ARGS__})
#define TUPLE(...) rx_sinfo_tuple(cx, LIST(__VA_ARGS__), RX_COUNT(LIST(__VA_ARGS__)))
#define FUNCTION(result, ...)                                                                      \
    rx_sinfo_callable(cx, LIST(__VA_ARGS__), RX_COUNT(LIST(__VA_ARGS__)), result, true)
#define CALL(callee, ...) rx_sinfo_match_call(cx, callee, LIST(__VA_ARGS__))

/* It has n alone. */
static rx_shape_env env = {.arena = &context.arena};

static const rx_sinfo *typed(rx_dtype dtype, const char *shape) {
    const rx_dim *dims[4];
    int32_t rank = 0;
    do dims[rank++] = read_operation(&shape, 0);
    while (skip(&shape, ","));
    return rx_sinfo_tensor(cx, dtype, rank, dims, NULL);
}

static const rx_sinfo *tensor(const char *shape) { return typed(RX_FLOAT32, shape); }

static const rx_sinfo *ranked(int32_t rank) {
    return rx_sinfo_tensor(cx, RX_FLOAT32, rank, NULL, NULL);
}

static const rx_sinfo *impure(const rx_sinfo *callable) {
    return rx_sinfo_callable(cx, callable->fields, callable->count, callable->result, false);
}

static bool fits(const rx_sinfo *expected, const rx_sinfo *found, rx_fit fit, bool impossible) {
    rx_match match = rx_sinfo_match(cx, expected, found);
    return match.fit == fit && match.impossible == impossible;
}

static const char *clash(const rx_sinfo *expected, const rx_sinfo *found) {
    rx_match match = rx_sinfo_match(cx, expected, found);
    return rx_clash_text(cx, &match.clash, "the pattern", "the value");
}

static void test_interning(void) {
    EXPECT(TUPLE(tensor("n, 4")) == TUPLE(tensor("n, 4")));
    EXPECT(rx_sinfo_shape(cx, 0, tensor("1")->dims) != rx_sinfo_shape(cx, 0, NULL));
    const rx_sinfo *doubling = tensor("4");
    for (int i = 0; i < 100; i++) doubling = TUPLE(doubling, doubling);
    EXPECT(doubling->size == UINT32_MAX && doubling->depth == 102 && !doubling->has_symbols);
    EXPECT(rx_sinfo_erase(cx, &env, doubling) == doubling);
    EXPECT(TUPLE(tensor("n // 0"))->has_fault);
}

static void test_grades(void) {
    const rx_sinfo *object = rx_sinfo_object(cx), *poison = rx_sinfo_poison(cx);
    EXPECT(fits(object, tensor("4"), RX_FIT_ALWAYS, false));
    EXPECT(fits(tensor("4"), object, RX_FIT_NEEDS_KIND, false));
    EXPECT(fits(TUPLE(tensor("4"), poison), TUPLE(poison, object), RX_FIT_ALWAYS, false));
    EXPECT(fits(ranked(1), tensor("4"), RX_FIT_ALWAYS, false));
    EXPECT(fits(tensor("4"), ranked(1), RX_FIT_NEEDS_VALUES, false));
    EXPECT(fits(tensor("4"), ranked(RX_UNKNOWN_RANK), RX_FIT_NEEDS_KIND, false));
    EXPECT(fits(tensor("4"), tensor("5"), RX_FIT_NEVER, true));
    EXPECT(fits(tensor("n * 2"), tensor("n + n"), RX_FIT_ALWAYS, false));
    EXPECT(fits(tensor("n, m"), tensor("m, n"), RX_FIT_NEEDS_VALUES, false));
    EXPECT(fits(TUPLE(object), TUPLE(object, object), RX_FIT_NEVER, true));
    EXPECT(fits(rx_sinfo_prim(cx, RX_INT64, NULL), rx_sinfo_prim(cx, RX_INT32, NULL), RX_FIT_NEVER,
                true));
}

static void test_what_tvm_misses(void) {
    EXPECT(fits(tensor("n + 1"), tensor("n"), RX_FIT_NEEDS_VALUES, true));
    EXPECT(fits(tensor("k, k"), tensor("4, 5"), RX_FIT_NEEDS_VALUES, true));
    EXPECT(fits(tensor("k, k, k"), tensor("n, 4, 5"), RX_FIT_NEEDS_VALUES, true));
    EXPECT(fits(tensor("k * 2, k"), tensor("8, 4"), RX_FIT_NEEDS_VALUES, false));
    EXPECT(fits(ranked(3), typed(RX_VOID, "4, 8"), RX_FIT_NEEDS_KIND, true));
    EXPECT(fits(tensor("8, 4"), typed(RX_VOID, "4, 8"), RX_FIT_NEEDS_KIND, true));
}

static void test_callables(void) {
    const rx_sinfo *f = FUNCTION(tensor("n * 2"), tensor("n"));
    EXPECT(fits(f, FUNCTION(tensor("m * 2"), tensor("m")), RX_FIT_ALWAYS, false));
    EXPECT(fits(impure(f), f, RX_FIT_ALWAYS, false));
    EXPECT(fits(f, impure(f), RX_FIT_NEVER, true));
    EXPECT(fits(impure(f), rx_sinfo_extern(cx), RX_FIT_NEEDS_VALUES, false));
    EXPECT(fits(f, FUNCTION(tensor("n * 2"), rx_sinfo_object(cx)), RX_FIT_NEEDS_VALUES, false));
    EXPECT(fits(FUNCTION(ranked(1), tensor("n, n")), FUNCTION(ranked(1), tensor("m, k")),
                RX_FIT_NEEDS_VALUES, false));
}

static void test_clash_texts(void) {
    EXPECT_TEXT(clash(tensor("n, 6"), tensor("m, 5")),
                "dimension 1 is 6 in the pattern but 5 in the value");
    EXPECT_TEXT(clash(tensor("k, k * 2"), tensor("4, 6")),
                "dimension 1 is k * 2 = 8 in the pattern but 6 in the value");
    EXPECT_TEXT(clash(TUPLE(TUPLE(ranked(1), ranked(2))), TUPLE(TUPLE(ranked(1), ranked(3)))),
                "the rank of field 1 of field 0 is 2 in the pattern but 3 in the value");
    EXPECT_TEXT(clash(ranked(1), TUPLE(ranked(1))),
                "the pattern is a Tensor but the value is a Tuple");
    EXPECT_TEXT(clash(tensor("4"), typed(RX_VOID, "4")),
                "the dtype is float32 in the pattern but unknown in the value");
}

static void test_join(void) {
    EXPECT(rx_sinfo_join(cx, &env, tensor("n * 2"), tensor("n + n")) == tensor("n * 2"));
    EXPECT(rx_sinfo_join(cx, &env, tensor("n, 4"), tensor("m, 4")) == ranked(2));
    EXPECT(rx_sinfo_join(cx, &env, tensor("4"), typed(RX_INT32, "4")) == typed(RX_VOID, "4"));
    EXPECT(rx_sinfo_join(cx, &env, TUPLE(ranked(1)), TUPLE(ranked(2))) ==
           TUPLE(ranked(RX_UNKNOWN_RANK)));
    EXPECT(rx_sinfo_join(cx, &env, TUPLE(ranked(1)), ranked(1)) == rx_sinfo_object(cx));

    const rx_sinfo *f = FUNCTION(tensor("n"), tensor("n")), *two = FUNCTION(ranked(1), tensor("2"));
    EXPECT(rx_sinfo_join(cx, &env, f, impure(FUNCTION(tensor("m"), tensor("m")))) == impure(f));
    EXPECT(rx_sinfo_join(cx, &env, FUNCTION(ranked(1), ranked(1)), two) == two);
    EXPECT(rx_sinfo_join(cx, &env, two, FUNCTION(ranked(1), tensor("3")))->opaque);
}

static void test_erasure(void) {
    const rx_sinfo *f = FUNCTION(tensor("u"), tensor("u"));
    EXPECT(rx_sinfo_erase(cx, &env, TUPLE(tensor("u + 1, 4"), tensor("n"), f)) ==
           TUPLE(ranked(2), tensor("n"), f));
    EXPECT(rx_sinfo_erase(cx, &env, rx_sinfo_prim(cx, RX_INT64, dim("u"))) ==
           rx_sinfo_prim(cx, RX_INT64, NULL));
}

static void test_calls(void) {
    const rx_sinfo *concat = FUNCTION(tensor("n + m"), TUPLE(TUPLE(tensor("n")), tensor("m")));
    EXPECT(CALL(concat, TUPLE(TUPLE(tensor("k")), tensor("k"))).result == tensor("k * 2"));
    EXPECT(CALL(concat, TUPLE(TUPLE(tensor("k")), ranked(1))).result == ranked(1));

    /* In a recursive call the callee's symbols are the caller's too. */
    const rx_sinfo *grow = FUNCTION(tensor("n, c"), tensor("n * 2"), tensor("n"));
    const rx_sinfo *const *grown = LIST(tensor("n * 2 + 2"), tensor("n + 1"));
    EXPECT(rx_sinfo_match_closure_call(cx, grow, grown).result == tensor("n + 1, c"));
    EXPECT(rx_sinfo_match_call(cx, grow, grown).result == ranked(2));
    EXPECT(CALL(grow, tensor("n * 2 + 2"), ranked(1)).result == ranked(2));
    rx_call_match call = CALL(grow, tensor("n * 2"), tensor("n + 1"));
    EXPECT(call.rejected == 0 && !call.result && call.match.impossible);
    EXPECT(call.match.fit == RX_FIT_NEEDS_VALUES);

    const rx_sinfo *add = FUNCTION(tensor("n"), tensor("n"), tensor("n"));
    EXPECT(CALL(add, tensor("4"), tensor("5")).rejected == 1);
    EXPECT(CALL(add, tensor("m"), tensor("5")).result == tensor("m"));
    call = CALL(add, tensor("4"), rx_sinfo_object(cx));
    EXPECT(call.rejected == 1 && !call.match.impossible);
}

int main(void) {
    rx_env_define(&env, symbol_named('n')->symbol);
    test_interning();
    test_grades();
    test_what_tvm_misses();
    test_callables();
    test_clash_texts();
    test_join();
    test_erasure();
    test_calls();
    rx_context_free(cx);
    return EXPECT_STATUS;
}
