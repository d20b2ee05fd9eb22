/* The shape of the tree, the values of literals, and bytes that JavaScript cannot send. */
#include <math.h>
#include <stdlib.h>

#include "expect.h"
#include "paste/paste.h"
#include "support/diag.h"
#include "syntax/parser.h"

static rx_context cx;

static const rx_node *parse(const char *text) {
    rx_diags_rewind(&cx, 0);
    return rx_parse(&cx, text, (rx_span){0, (uint32_t)strlen(text)}, NULL)->first;
}

/* Operators get parentheses, and all else is copied from its span. */
static const char *bracketed(const char *text, const rx_node *node) {
    const char *op =
        node->kind == RX_N_UNARY || node->kind == RX_N_BINARY ? rx_operator_text(node->op) : NULL;
    if (!op)
        return rx_format(&cx.arena, "%.*s", (int)(node->span.end - node->span.start),
                         text + node->span.start);
    const char *first = bracketed(text, node->first);
    if (node->kind == RX_N_UNARY) return rx_format(&cx.arena, "(%s %s)", op, first);
    return rx_format(&cx.arena, "(%s %s %s)", first, op, bracketed(text, node->first->next));
}

static void test_precedence(void) {
    static const char *const cases[][2] = {
        {"a - b - c * d // e", "((a - b) - ((c * d) // e))"},
        {"-a ** -b ** c", "(- (a ** (- (b ** c))))"},
        {"not a is not b or c and d not in e", "((not (a is not b)) or (c and (d not in e)))"},
        {"a | b ^ c & d << e + ~f", "(a | (b ^ (c & (d << (e + (~ f))))))"},
        {"(a + b) * \\\n  (c).d[1:, ::2](*e, f=1)", "((a + b) * (c).d[1:, ::2](*e, f=1))"},
    };
    for (size_t i = 0; i < RX_COUNT(cases); i++)
        EXPECT_TEXT(bracketed(cases[i][0], parse(cases[i][0])), cases[i][1]);
    EXPECT(parse("a < b <= c")->flags & RX_F_CHAINED);
    EXPECT(!(parse("(a < b) <= c")->flags & RX_F_CHAINED));
}

static void test_statements(void) {
    const rx_node *branch = parse("if a: b = 1; c = 2;\nelif d: pass\nelse:\n\te\n");
    EXPECT(!cx.diags.count && rx_sibling_count(rx_child(branch, 1)->first) == 2);
    EXPECT(rx_child(branch, 2)->kind == RX_N_IF);
    EXPECT(!rx_optional_child(parse("if a: b"), 2));
    const rx_node *def = parse("def f[n, m: int](a, *, b=1): return\n");
    EXPECT(rx_sibling_count(rx_child(def, RX_DEF_TYPE_PARAMS)->first) == 2);
    EXPECT(rx_sibling_count(rx_child(def, RX_DEF_PARAMS)->first) == 3);
    const rx_node *broken = parse("a, b = f(\nc = 1\n");
    EXPECT(broken->kind == RX_N_ERROR && rx_sibling_count(broken->first) == 2);
    EXPECT(broken->next->kind == RX_N_ASSIGN && cx.diags.count == 1);
}

static void test_integers(void) {
    EXPECT(parse("0x_fF")->integer == 255 && parse("0o17")->integer == 15);
    EXPECT(parse("0b1_01")->integer == 5 && parse("1_000")->integer == 1000);
    EXPECT(!parse("9223372036854775807")->flags);
    const rx_node *least = parse("-9223372036854775808")->first;
    EXPECT(least->flags == RX_F_HUGE && least->integer == INT64_MIN);
    EXPECT(parse("27670116110564327424")->integer != INT64_MIN);
    static const char *const bad[] = {"01", "1_", "1__0", "0x", "0b2", "1e", "1e+", "1.2.3", "2n"};
    for (size_t i = 0; i < RX_COUNT(bad); i++) EXPECT(parse(bad[i])->kind == RX_N_ERROR);
}

static void test_floats(void) {
    static const char *const edges[] = {
        "0.0",
        ".5",
        "5.",
        "1e999",
        "1e-999",
        "9007199254740993.0",
        "9007199254740993.001",
        "9007199254740993.00000001",
        "2.4703282292062327e-324",
        "2.4703282292062328e-324",
        "1.7976931348623158e308",
        "1.7976931348623159e308",
    };
    for (size_t i = 0; i < RX_COUNT(edges); i++)
        EXPECT(parse(edges[i])->real == strtod(edges[i], NULL));
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        uint64_t bits = seed >> 1;
        double value;
        memcpy(&value, &bits, sizeof value);
        if (!isfinite(value)) continue;
        char text[48];
        (void)snprintf(text, sizeof text, "%.*e", i % 25, value);
        EXPECT(parse(text)->real == strtod(text, NULL));
        (void)snprintf(text, sizeof text, "%llue-%d", (unsigned long long)(seed >> i % 16), i % 31);
        EXPECT(parse(text)->real == strtod(text, NULL));
    }
}

static void test_strings(void) {
    EXPECT_TEXT(parse("'\\x41\\101\\u00e9\\U0001F642\\q\\\n\\''")->name->text, "AAé🙂\\q'");
    EXPECT_TEXT(parse("r'\\n' \"\"\"a\n\"b\"\"\" u''")->name->text, "\\na\n\"b");
    EXPECT(parse("'a' f'{b}'")->kind == RX_N_OPAQUE && parse("'\\x4'")->kind == RX_N_ERROR);
    const char *text = "'n * 2', 'n *', '\\x6e'";
    const rx_node *string = parse(text)->first;
    EXPECT_TEXT(bracketed(text, rx_parse_quoted(&cx, text, string->span, string->name)), "(n * 2)");
    EXPECT(!rx_parse_quoted(&cx, text, string->next->span, string->next->name) && !cx.diags.count);
    EXPECT_TEXT(bracketed(text, rx_parse_quoted(&cx, text, string->next->next->span,
                                                string->next->next->name)),
                "");
}

static void test_bytes(void) {
    static const char clean[] = "@R.function\ndef f(x):\n    return x # é\n";
    EXPECT(rx_read_paste(&cx, clean, sizeof clean - 1)->text == clean);
    static const char latin[] = "@R.function\ndef f(x): # caf\xE9 \xED\xA0\x80\n    return x\xC3";
    const rx_paste *paste = rx_read_paste(&cx, latin, sizeof latin - 1);
    EXPECT_TEXT(paste->text, "@R.function\ndef f(x): # caf\uFFFD \uFFFD\n    return x\uFFFD");
    rx_span last = rx_paste_source_span(paste, (rx_span){paste->length - 3, paste->length});
    EXPECT(last.start == sizeof latin - 2 && last.end == sizeof latin - 1);
}

static void test_inserted_lines(void) {
    static const char quoted[] = "> @R.function\r\n> def f(x):\r\n>     return x\r\n";
    const rx_paste *paste = rx_read_paste(&cx, quoted, sizeof quoted - 1);
    rx_span at = rx_span_at((uint32_t)(strstr(paste->text, "return") - paste->text));
    EXPECT_TEXT(rx_paste_source_text(&cx.arena, paste, at, "y = x\n    "), "y = x\r\n>     ");
    EXPECT(rx_paste_clean_offset(paste, rx_paste_source_span(paste, at).start) == at.start);
}

int main(void) {
    test_precedence();
    test_statements();
    test_integers();
    test_floats();
    test_strings();
    test_bytes();
    test_inserted_lines();
    rx_context_free(&cx);
    return EXPECT_STATUS;
}
