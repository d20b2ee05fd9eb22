/* Small passes of each kind that the rewriter serves. */
#include "ir/uses.h"
#include "ir_fixture.h"

#define CLASS "@I.ir_module\nclass Module:\n"
#define DEF(signature) "    @R.function\n    def " signature ":\n"
#define X "x: R.Tensor((4,), dtype=\"float32\")"
#define RESULT " -> R.Tensor((4,), dtype=\"float32\")"

static const rx_module *rewritten(const rx_module *module, rx_rewrite_hooks hooks) {
    const char *before = printed(module, RX_VIEW_CANONICAL);
    const rx_module *next = rx_rewrite_module(cx, &work, module, &hooks, NULL);
    EXPECT_TEXT(violation(next), "");
    EXPECT_TEXT(violation(module), "");
    EXPECT_TEXT(printed(module, RX_VIEW_CANONICAL), before);
    return next;
}

static void expect_part(const rx_module *module, const char *part) {
    const char *text = printed(module, RX_VIEW_COMPACT);
    EXPECT_TEXT(strstr(text, part) ? part : text, part);
}

static void skip_exp(rx_ir_rewriter *rw, const rx_binding *binding) {
    if (!rx_is_call_of(binding->value, "exp")) return;
    rx_replace_uses(rw, binding->var, binding->value->call.operands[0]);
    rx_remove_binding(rw);
}

static void test_sharing(void) {
    const rx_module *module =
        read_module(CLASS DEF("main(" X ")" RESULT) "        return Module.middle(x)\n" DEF(
            "middle(" X
            ")" RESULT) "        return Module.middle(Module.leaf(x))\n" DEF("leaf(" X
                                                                             ")" RESULT) "        "
                                                                                         "return "
                                                                                         "R.exp(x)"
                                                                                         "\n" DEF(
                                                                                             "apart"
                                                                                             "(" X
                                                                                             ")") "        return R.abs(x)\n");
    const rx_module *next = rewritten(module, (rx_rewrite_hooks){.visit_binding = skip_exp});
    rx_global *const *before = module->globals.items, *const *after = next->globals.items;
    EXPECT(after[3] == before[3]);
    EXPECT(after[2]->revision == 1 && !after[2]->function->body.first);
    /* The callers are copies that name the new versions. */
    EXPECT(after[0] != before[0] && after[0]->revision == 0 && after[1]->revision == 0);
    EXPECT(rx_called_global(rx_first_binding(&after[0]->function->body)->value) == after[1]);
    EXPECT(rewritten(next, (rx_rewrite_hooks){.visit_binding = skip_exp}) == next);
}

static void bind_to_four(void *state, rx_symbol *symbol, bool is_extent) {
    (void)is_extent;
    rx_replace_symbol(state, symbol, rx_dim_int(cx, 4));
}

static void specialize_f(rx_ir_rewriter *rw, const rx_function *input) {
    if (rx_name_is(input->name, "f"))
        rx_sinfo_visit_definitions(input->params[0]->sinfo, bind_to_four, rw);
}

static void test_new_signature(void) {
#define CALLER(size)                                                                               \
    CLASS                                                                                          \
    DEF("main(x: R.Tensor((" size ",), \"float32\"))")                                             \
    "        y = Module.f(x)\n        return y\n" DEF(                                             \
        "f(x: R.Tensor((\"n\",), \"float32\")) -> R.Tensor((\"n * 2\",), \"float32\")") "        " \
                                                                                        "return "  \
                                                                                        "R."       \
                                                                                        "concat((" \
                                                                                        "x, x))\n"
    rx_rewrite_hooks hooks = {.enter_function = specialize_f};
    const rx_module *next = rewritten(read_module(CALLER("\"m\"")), hooks);
    EXPECT(strstr(printed(next, RX_VIEW_CANONICAL),
                  "y: R.Tensor((8,), dtype=\"float32\") = cls.f(x)"));
    const rx_module *clashing = read_module(CALLER("5"));
    EXPECT(rx_rewrite_module(cx, &work, clashing, &hooks, NULL)->has_errors);
}

static void inline_call(rx_ir_rewriter *rw, const rx_binding *binding) {
    const rx_global *callee = rx_called_global(binding->value);
    if (!callee) return;
    rx_replacement_mark mark = rx_save_replacements(rw);
    rx_replace_uses(rw, callee->function->params[0], binding->value->call.operands[0]);
    rx_expr *result = rx_copy_body(rw, &callee->function->body, NULL);
    rx_restore_replacements(rw, mark);
    rx_replace_value(rw, result);
    rx_remove_member(rw, callee);
}

static void test_inlining_twice(void) {
    const rx_module *next = rewritten(
        read_module(CLASS DEF("f(" X ")") "        y = R.exp(x)  # grows\n        return y\n" DEF(
            "main(" X ")") "        a = Module.f(x)\n        # again\n        b = Module.f(a)\n    "
                           "    return b\n"),
        (rx_rewrite_hooks){.visit_binding = inline_call});
    EXPECT(next->globals.count == 1);
    expect_part(next, "y = R.exp(x)  # grows\n        a = y\n        # again\n        y_1 = "
                      "R.exp(a)  # grows\n        b = y_1\n");
}

/* Moves each `exp` into a function of its own. */
static bool extract_exp(rx_ir_rewriter *rw, const rx_binding *input) {
    if (!rx_is_call_of(input->value, "exp")) return false;
    const rx_expr *operand = input->value->call.operands[0];
    rx_var *param = rx_var_new(cx, operand->var->name, operand->span, operand->sinfo);
    rx_function *f = rx_function_new(cx, rx_intern(cx, "part"), &param, 1);
    rx_replacement_mark mark = rx_save_replacements(rw);
    rx_replace_uses(rw, operand->var, rx_expr_var(cx, nowhere, param));
    rx_builder_scope scope = rx_begin_function(&rw->builder, f);
    rx_end_function(&rw->builder, scope, f, rx_expr_var(cx, nowhere, rx_copy_binding(rw, input)));
    rx_restore_replacements(rw, mark);

    const rx_global *part = rx_add_member(rw, &(rx_global){RX_G_FUNCTION, f->name, .function = f});
    rx_expr *argument = rx_rewritten(rw, operand);
    rx_call call = {.callee = rx_use_member(rw, nowhere, part),
                    .operands = RX_COPY(&cx->arena, &argument, 1),
                    .operand_count = 1};
    rx_replace_uses(rw, input->var,
                    rx_build_binding(&rw->builder, input->var->name,
                                     rx_expr_call(cx, input->value->span, &call)));
    return true;
}

static void test_extraction(void) {
    const rx_module *next =
        rewritten(read_module("@R.function\ndef main(" X
                              "):\n    y = R.exp(x)\n    z = R.exp(y)\n    return z\n"),
                  (rx_rewrite_hooks){.intercept = extract_exp});
    EXPECT(next->name && next->globals.count == 3);
    expect_part(next, "return cls.part1(cls.part(x))");
}

/* For a local function of one parameter that captures only symbols and itself. */
static void lift(rx_ir_rewriter *rw, const rx_binding *binding) {
    if (binding->value->kind != RX_X_FUNCTION) return;
    const rx_function *local = binding->value->function;
    const rx_var *old = local->params[0];
    rx_var *param = rx_var_new(cx, old->name, old->span, old->sinfo);
    rx_function *f = rx_function_new(cx, local->name, &param, 1);
    f->result = local->result;
    /* It is added before it has a body, so that the body can name it. */
    const rx_global *lifted =
        rx_add_member(rw, &(rx_global){RX_G_FUNCTION, f->name, .function = f});
    rx_replace_uses(rw, binding->var, rx_use_member(rw, nowhere, lifted));
    rx_replace_uses(rw, old, rx_expr_var(cx, nowhere, param));
    rx_builder_scope scope = rx_begin_function(&rw->builder, f);
    rx_end_function(&rw->builder, scope, f, rx_copy_body(rw, &local->body, NULL));
    rx_replace_member(rw, &(rx_global){RX_G_FUNCTION, lifted->name, .function = f});
    rx_remove_binding(rw);
}

static void test_lifting(void) {
    const rx_module *next = rewritten(
        read_module(CLASS DEF(
            "main(x: R.Tensor((\"n\",), \"float32\"))") "        n = T.int64()\n"
                                                        "        @R.function\n"
                                                        "        def again(y: R.Tensor((n,), "
                                                        "\"float32\")) -> R.Tensor((n,), "
                                                        "\"float32\"):\n"
                                                        "            return again(R.exp(y))\n"
                                                        "        return again(x)\n"),
        (rx_rewrite_hooks){.visit_binding = lift});
    expect_part(next, "return cls.again(R.exp(y))");
    expect_part(next, "return cls.again(x)");
}

static void group_pure(rx_ir_rewriter *rw, const rx_binding *binding) {
    rw->builder.at.in_dataflow = !rx_is_call_of(binding->value, "print");
}

static void ungroup(rx_ir_rewriter *rw, const rx_block *block) {
    (void)block;
    rw->builder.at.in_dataflow = false;
}

static void test_regrouping(void) {
    const rx_module *module = read_module(
        "@R.function(pure=False)\ndef main(" X "):\n"
        "    a = R.exp(x)\n    b = R.add(a, a)\n    R.print(b)\n    c = R.abs(b)\n    return c\n");
    const rx_module *next = rewritten(module, (rx_rewrite_hooks){.visit_binding = group_pure});
    expect_part(next, "        R.output(b)\n    R.print(");
    expect_part(next, "        R.output(c)\n    return c");
    EXPECT(rewritten(next, (rx_rewrite_hooks){.visit_binding = group_pure}) == next);
    EXPECT_TEXT(
        printed(rewritten(next, (rx_rewrite_hooks){.enter_block = ungroup}), RX_VIEW_CANONICAL),
        printed(module, RX_VIEW_CANONICAL));

    module = read_module(
        "@R.function\ndef main(" X "):\n    with R.dataflow():  # one\n"
        "        y = R.exp(x)  # two\n        R.output(y)  # three\n    return (y, y)\n");
    expect_part(rewritten(module, (rx_rewrite_hooks){.enter_block = ungroup}),
                "    # one\n    y = R.exp(x)  # two\n    # three\n");
}

static void test_uses(void) {
    const rx_function *f = read_module("@R.function\ndef main(s: R.Shape(ndim=1), c: R.Tensor((), "
                                       "\"bool\"), x: R.Tensor, u: R.Object):\n"
                                       "    y = R.match_cast(x, R.Tensor(s))\n    if c:\n        z "
                                       "= (y, y)\n    else:\n        z = (y, x)\n    return z\n")
                               ->globals.items[0]
                               ->function;
    rx_uses uses = {.arena = &work};
    rx_count_uses(&uses, f);
    EXPECT(rx_uses_of(&uses, f->params[0]) && rx_uses_of(&uses, f->params[2]) == 2 &&
           !rx_uses_of(&uses, f->params[3]));
    EXPECT(rx_uses_of(&uses, rx_first_binding(&f->body)->var) == 3);
}

int main(void) {
    test_sharing();
    test_new_signature();
    test_inlining_twice();
    test_extraction();
    test_lifting();
    test_regrouping();
    test_uses();
    return finish();
}
