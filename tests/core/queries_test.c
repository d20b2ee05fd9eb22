/* Every query at every offset, of whole programs and of each way to cut one short. */
#include <stdlib.h>

#include "../fuzz/json_check.h"
#include "api/handle.h"
#include "expect.h"

static const char module[] =
    "N = 4\n"
    "@I.ir_module\n"
    "class M:\n"
    "    @T.prim_func\n"
    "    def k(A: T.Buffer((4,), 'float32'), B: T.Buffer((4,), 'float32')):\n"
    "        for i in range(4):\n"
    "            B[i] = A[i]\n"
    "    @R.function\n"
    "    def main(x: R.Tensor(('n', N), 'float32'), c: R.Tensor((), 'bool'), é: R.Tensor):\n"
    "        m = T.int64()\n"
    "        with R.dataflow():\n"
    "            a, b = R.split(R.exp(x), 2, axis=1)  # 😀\n"
    "            u = R.match_cast(R.unique(a), R.Tensor((m,)))\n"
    "            R.output(u)\n"
    "        if c:\n"
    "            r = R.call_tir(M.k, (R.sum(x, 0),), R.Tensor((4,), 'float32'))\n"
    "        else:\n"
    "            r = u + é\n"
    "        @R.function\n"
    "        def f(p: R.Tensor):\n"
    "            return (p, r)\n"
    "        return f(x)[1]\n";

static const char *const others[] = {
    "",
    "Only prose (with a bracket.",
    "> ```\r\n> @R.function\r\n> def f(x: R.Tensor(ndim=1)):\r\n> \ty = R.exp(x)\r\n> \treturn "
    "y\r\n",
    "@R.function\ndef f(x, x: R.Tensor(('n',), y: = ):\n  y = R.add(z, 'a\n  if y:\n    y = "
    "cls.g(\n",
};

static void expect_json(relax_text text) { EXPECT(text.bytes && is_json(text.bytes, text.length)); }

static void ask_at(relax_analysis *analysis, uint32_t offset) {
    expect_json(relax_hints(analysis, offset, offset + 40));
    expect_json(relax_symbols(analysis, offset, offset + 40));
    expect_json(relax_hover(analysis, offset));
    expect_json(relax_explain(analysis, offset));
    expect_json(relax_complete(analysis, offset));
    expect_json(relax_signature(analysis, offset));
    expect_json(relax_references(analysis, offset));
    expect_json(relax_rename(analysis, offset, offset % 2 ? "x" : "fresh"));
    expect_json(relax_graph(analysis, offset, 5));
}

/* Asks from the offset `first` on. The copy is exact, so that a read past its end is caught. */
static void ask_all(const char *text, uint32_t length, uint32_t first, relax_analysis *other) {
    char *source = calloc(length + 1, 1);
    memcpy(source, text, length);
    relax_analysis *analysis = relax_analyze(source, length, NULL);
    /* The first round builds the index of positions, and interns the bounds of indices. */
    for (uint32_t offset = first; offset <= length + 1; offset++) ask_at(analysis, offset);
    const char *used = analysis->cx->arena.next;
    for (uint32_t offset = first; offset <= length + 1; offset++) ask_at(analysis, offset);
    expect_json(relax_outline(analysis));
    EXPECT(analysis->cx->arena.next == used);

    relax_style style = {.width = 80};
    expect_json(relax_compare(other, analysis, 0));
    expect_json(relax_align(analysis, other, &style));
    relax_free(analysis);
    free(source);
}

int main(void) {
    uint32_t length = sizeof module - 1;
    relax_analysis *whole = relax_analyze(module, length, NULL);
    EXPECT(relax_is_ok(whole));
    relax_style style = {.width = 80};
    relax_text printed = relax_print(whole, &style);
    char *before = memcpy(malloc(printed.length + 1), printed.bytes, printed.length + 1);

    ask_all(module, length, 0, whole);
    for (uint32_t cut = 2; cut < length; cut++) ask_all(module, cut, cut - 2, whole);
    for (size_t i = 0; i < RX_COUNT(others); i++)
        ask_all(others[i], (uint32_t)strlen(others[i]), 0, whole);

    /* An analysis may be compared with itself, and aligning leaves it as it was. */
    EXPECT(strstr(relax_compare(whole, whole, 0).bytes, "\"equal\":true"));
    expect_json(relax_align(whole, whole, &style));
    EXPECT_TEXT(relax_print(whole, &style).bytes, before);
    free(before);
    relax_free(whole);
    return EXPECT_STATUS;
}
