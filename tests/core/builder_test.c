/* Building, inferring, rewriting and printing IR that never had a source. */
#include "arith/prove.h"
#include "ir_fixture.h"

static rx_symbol *n;

static rx_var *parameter(const char *name) {
    const rx_dim *dims[] = {rx_dim_symbol(n), rx_dim_int(cx, 4)};
    return rx_var_new(cx, rx_intern(cx, name), nowhere,
                      rx_sinfo_tensor(cx, RX_FLOAT32, 2, dims, NULL));
}

static rx_expr *unary(const char *op, rx_expr *x) {
    return RX_CALL(cx, nowhere, op, RX_OPERANDS(x));
}

static const rx_module *module_of(rx_function *function) {
    rx_ir_rewriter *rw = rx_start_rewrite(cx, &work, RX_NEW(&cx->arena, rx_module), NULL);
    rx_add_member(rw, &(rx_global){RX_G_FUNCTION, function->name, .function = function});
    return rx_finish_rewrite(rw);
}

static const rx_module *build_model(void) {
    rx_builder b = rx_builder_new(cx, &work);
    rx_var *x = parameter("x");
    rx_function *f = rx_function_new(cx, rx_intern(cx, "main"), &x, 1);
    rx_builder_scope scope = rx_begin_function(&b, f);
    b.at.in_dataflow = true;
    rx_expr *y =
        rx_build_binding(&b, x->name, unary("exp", unary("nn.relu", rx_expr_var(cx, nowhere, x))));
    b.at.in_dataflow = false;
    rx_end_function(
        &b, scope, f,
        RX_CALL(cx, nowhere, "sum", RX_OPERANDS(y), RX_ATTRS({"axis", rx_attr_int(1)})));
    return module_of(f);
}

static void bind_n(rx_ir_rewriter *rw, const rx_function *input) {
    (void)input;
    rx_replace_symbol(rw, n, rx_dim_int(cx, 2));
}

static void transpose_exp(rx_ir_rewriter *rw, const rx_binding *binding) {
    if (rx_is_call_of(binding->value, "exp"))
        rx_replace_value(rw, unary("permute_dims", binding->value));
}

static void test_build_and_rewrite(void) {
    static const char built[] =
        "@I.ir_module\n"
        "class Module:\n"
        "    @R.function\n"
        "    def main(x: R.Tensor((\"n\", 4), dtype=\"float32\")) -> R.Tensor((\"n\",), "
        "dtype=\"float32\"):\n"
        "        n = T.int64()\n"
        "        with R.dataflow():\n"
        "            lv: R.Tensor((n, 4), dtype=\"float32\") = R.nn.relu(x)\n"
        "            x_1: R.Tensor((n, 4), dtype=\"float32\") = R.exp(lv)\n"
        "            R.output(x_1)\n"
        "        gv: R.Tensor((n,), dtype=\"float32\") = R.sum(x_1, axis=[1], keepdims=False)\n"
        "        return gv\n";
    const rx_module *module = build_model();
    EXPECT_TEXT(violation(module), "");
    EXPECT_TEXT(printed(module, RX_VIEW_CANONICAL), built);

    const rx_module *next = rx_rewrite_module(
        cx, &work, module,
        &(rx_rewrite_hooks){.enter_function = bind_n, .visit_binding = transpose_exp}, NULL);
    EXPECT_TEXT(violation(next), "");
    EXPECT_TEXT(
        printed(next, RX_VIEW_CANONICAL),
        "@I.ir_module\n"
        "class Module:\n"
        "    @R.function\n"
        "    def main(x: R.Tensor((2, 4), dtype=\"float32\")) -> R.Tensor((4,), "
        "dtype=\"float32\"):\n"
        "        with R.dataflow():\n"
        "            lv: R.Tensor((2, 4), dtype=\"float32\") = R.nn.relu(x)\n"
        "            lv1: R.Tensor((2, 4), dtype=\"float32\") = R.exp(lv)\n"
        "            x_1: R.Tensor((4, 2), dtype=\"float32\") = R.permute_dims(lv1, axes=None)\n"
        "            R.output(x_1)\n"
        "        gv: R.Tensor((4,), dtype=\"float32\") = R.sum(x_1, axis=[1], keepdims=False)\n"
        "        return gv\n");
    EXPECT_TEXT(printed(module, RX_VIEW_CANONICAL), built);
}

/* A branch may assume its condition, and what it defines ends with it. */
static void test_branches(void) {
    rx_builder b = rx_builder_new(cx, &work);
    rx_var *x = parameter("x");
    rx_function *f = rx_function_new(cx, rx_intern(cx, "main"), &x, 1);
    rx_builder_scope scope = rx_begin_function(&b, f);
    const rx_dim *size = rx_dim_symbol(n), *eight = rx_dim_int(cx, 8);
    rx_expr *condition = rx_expr_prim(cx, nowhere, rx_dim_binary(cx, RX_DIM_LT, size, eight));
    rx_symbol *k = rx_symbol_new(cx, n->name, RX_INT64, nowhere);
    const rx_dim *dims[] = {rx_dim_symbol(k), rx_dim_int(cx, 4)};
    rx_body *bodies = RX_NEW_ARRAY(&cx->arena, rx_body, 2);
    for (int holds = 0; holds < 2; holds++) {
        rx_builder_scope branch = rx_begin_branch(&b, &bodies[holds], condition, holds);
        EXPECT(rx_prove_assuming(cx, b.env.assumed, size, RX_DIM_LT, eight) ==
               (holds ? RX_PROVEN : RX_REFUTED));
        rx_expr *cast = rx_build_match_cast(&b, NULL, rx_expr_var(cx, nowhere, x),
                                            rx_sinfo_tensor(cx, RX_FLOAT32, 2, dims, NULL));
        EXPECT(rx_env_has(&b.env, k));
        rx_end_branch(&b, branch, cast);
    }
    EXPECT(!rx_env_has(&b.env, k) && rx_env_has(&b.env, n) && !b.env.assumed);
    rx_end_function(&b, scope, f,
                    rx_expr_if(cx, &b.env, nowhere, condition, &bodies[1], &bodies[0]));
    EXPECT(f->result == rx_sinfo_tensor(cx, RX_FLOAT32, 2, NULL, NULL));
    EXPECT_TEXT(violation(module_of(f)), "");
    EXPECT(strstr(printed(module_of(f), RX_VIEW_CANONICAL), "n_1 = T.int64()"));
}

static const char *printed_constant(uint32_t rank, const int64_t *shape) {
    rx_builder b = rx_builder_new(cx, &work);
    rx_function *f = rx_function_new(cx, rx_intern(cx, "main"), NULL, 0);
    rx_builder_scope scope = rx_begin_function(&b, f);
    rx_tensor *tensor = rx_tensor_new(&cx->arena, RX_FLOAT16, rank, shape);
    if (tensor->count) rx_tensor_set_real(tensor, 0, 0.1);
    rx_end_function(&b, scope, f,
                    rx_build_binding(&b, NULL, rx_expr_computed(cx, nowhere, tensor)));
    return printed(module_of(f), RX_VIEW_CANONICAL);
}

static void test_computed_constants(void) {
    EXPECT(
        strstr(printed_constant(2, (int64_t[]){2, 1}), "= R.const([[0.1], [0.0]], \"float16\")"));
    const char *large = printed_constant(2, (int64_t[]){1000, 1000});
    EXPECT(
        strstr(large, "(1000, 1000), dtype=\"float16\") = metadata[\"relax.expr.Constant\"][0]"));
    EXPECT(strstr(large, "# Metadata omitted."));
    /* Brackets cannot give this shape. */
    EXPECT(strstr(printed_constant(2, (int64_t[]){0, 3}), "= metadata["));
}

int main(void) {
    static rx_context context;
    cx = &context;
    n = rx_symbol_new(cx, rx_intern(cx, "n"), RX_INT64, nowhere);
    n->is_extent = true;
    test_build_and_rewrite();
    test_branches();
    test_computed_constants();
    rx_context_free(cx);
    return finish();
}
