/* Each test breaks one thing in a sound module. */
#include "ir_fixture.h"

static rx_module *module;
static rx_function *function;
static rx_binding *a, *b, *c, *effect, *choice;

static void start(void) {
    module = read_module(
        "@I.ir_module\nclass Module:\n"
        "    @R.function\n    def f(x: R.Tensor((\"m\",), \"float32\")):\n        return x\n"
        "    @R.function(pure=False)\n"
        "    def main(x: R.Tensor((4,), \"float32\"), y: R.Tensor((5,), \"float32\"), p: "
        "R.Tensor((), \"bool\")):\n"
        "        with R.dataflow():\n"
        "            a = R.add(x, x)\n"
        "            b = Module.f(a)\n"
        "            R.output(b)\n"
        "        c = R.match_cast(b, R.Tensor((4,)))\n"
        "        effect = R.call_packed(\"g\", c, sinfo_args=R.Object)\n"
        "        if p:\n            choice = R.exp(x)\n        else:\n            choice = x\n"
        "        return choice\n");
    function = module->globals.items[1]->function;
    a = rx_first_binding(&function->body);
    b = rx_next_binding(a);
    c = rx_next_binding(b);
    effect = rx_next_binding(c);
    choice = rx_next_binding(effect);
    EXPECT_TEXT(violation(module), "");
}

static rx_expr *use(rx_var *var) { return rx_expr_var(cx, nowhere, var); }

#define EXPECT_VIOLATION(damage, part)                                                             \
    do {                                                                                           \
        start();                                                                                   \
        damage;                                                                                    \
        expect_violation(part);                                                                    \
    } while (0)

static void expect_violation(const char *part) {
    uint32_t diag_count = cx->diags.count;
    const char *message = violation(module);
    EXPECT_TEXT(strstr(message, part) ? part : message, part);
    EXPECT(cx->diags.count == diag_count);
}

static void test_structure(void) {
    EXPECT_VIOLATION(a->value->call.operands[0] = use(c->var), "main, a: `c` is not in scope");
    EXPECT_VIOLATION(function->body.result = choice->value->branch.then->result, "is not in scope");
    EXPECT_VIOLATION(c->value = use(a->var), "`a` is used outside its dataflow block");
    EXPECT_VIOLATION(function->params[1] = function->params[0];
                     module->globals.items[1]->sinfo =
                         rx_function_sinfo(cx, function, function->result),
                     "`x` is bound twice");
    EXPECT_VIOLATION(b->value->call.operands[0] = a->value, "is not a leaf");
    EXPECT_VIOLATION(a->var->binding = b, "do not point to one another");
    EXPECT_VIOLATION(c->block->is_dataflow = true, "two blocks of one kind");
    EXPECT_VIOLATION(b->value = effect->value, "an impure call stands in a dataflow block");
    EXPECT_VIOLATION(function->is_pure = true; module->globals.items[1]->sinfo = rx_function_sinfo(
                                                   cx, function, function->result),
                                               "an impure call stands in a pure function");
    EXPECT_VIOLATION(b->value = choice->value, "an `if` stands in a dataflow block");
    EXPECT_VIOLATION(module->globals.items[0] = RX_COPY(&cx->arena, module->globals.items[0], 1),
                     "`f` is an older version");
}

static void test_sinfo(void) {
    EXPECT_VIOLATION(a->value->call.operands[1] = use(function->params[1]), "broadcast");
    EXPECT_VIOLATION(a->value->sinfo = function->params[1]->sinfo, "the call has R.Tensor((5,)");
    EXPECT_VIOLATION(a->var->sinfo = function->params[1]->sinfo, "5 in the annotation");
    EXPECT_VIOLATION(c->value = use(function->params[1]), "in the pattern");
    EXPECT_VIOLATION(a->var->sinfo = module->globals.items[0]->function->result,
                     "nothing gives the symbolic variable `m` a value");
    EXPECT_VIOLATION(choice->value->branch.condition = use(function->params[0]), "not one boolean");
    EXPECT_VIOLATION(function->body.result = use(function->params[1]), "in the declared result");
}

int main(void) {
    test_structure();
    test_sinfo();
    return finish();
}
