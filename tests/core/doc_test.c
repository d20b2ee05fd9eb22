#include <math.h>
#include <stdlib.h>

#include "doc/columns.h"
#include "doc/list.h"
#include "doc/literal.h"
#include "doc/page.h"
#include "expect.h"

static rx_arena arena;

static void add_items(rx_list list, const char *first, const char *second) {
    rx_list_item(&list);
    rx_doc_text(list.doc, first, strlen(first));
    if (second) rx_list_item(&list);
    if (second) rx_doc_text(list.doc, second, strlen(second));
    rx_list_close(&list);
}

static rx_page page_of(uint32_t width) {
    return (rx_page){.text = {.arena = &arena}, .width = width, .limit = 1 << 26};
}

static const char *call_at(uint32_t width, const char *first, const char *second) {
    rx_doc doc = rx_doc_new(&arena, 1000);
    rx_page page = page_of(width);
    add_items(rx_list_call(&doc, "call"), first, second);
    rx_page_render(&page, &doc, 0);
    return rx_buffer_text(&page.text);
}

static void test_lists(void) {
    EXPECT_TEXT(call_at(12, "aa", "bb"), "call(aa, bb)\n");
    EXPECT_TEXT(call_at(11, "aa", "bb"), "call(\n    aa, bb\n)\n");
    EXPECT_TEXT(call_at(9, "aa", "bb"), "call(\n    aa,\n    bb,\n)\n");
    EXPECT_TEXT(call_at(1, "aa", NULL), "call(\n    aa\n)\n");
}

static void test_columns(void) {
    EXPECT(rx_columns("e\u0301", 3) == 1);
    EXPECT(rx_columns("\U0001F600", 4) == 2);
    EXPECT(rx_columns("abc\nd", 5) == 1);
    EXPECT_TEXT(call_at(12, "\u5F20", "\u00E9\u00E9"), "call(\u5F20, \u00E9\u00E9)\n");
    EXPECT_TEXT(call_at(11, "\u5F20", "\u00E9\u00E9"), "call(\n    \u5F20, \u00E9\u00E9\n)\n");
}

static void test_records_and_copies(void) {
    rx_doc doc = rx_doc_new(&arena, 1000);
    rx_page page = page_of(10);
    page.records_marks = page.records_groups = true;
    rx_list outer = rx_list_open(&doc, 0, RX_LIST_TUPLE);
    rx_list_item(&outer);
    rx_doc_position start = rx_doc_here(&doc);
    rx_doc_mark(&doc, 7);
    add_items(rx_list_open(&doc, '(', RX_LIST_TUPLE), "\u00E9x", NULL);
    rx_doc_mark_end(&doc);
    const rx_doc *copy = rx_doc_copy(&arena, &doc, start);
    rx_list_item(&outer);
    rx_doc_append(&doc, copy);
    rx_list_close(&outer);
    rx_page_render(&page, &doc, 0);
    rx_page_insert(&page, 0, "#\n", 2);

    EXPECT_TEXT(rx_buffer_text(&page.text), "#\n(\n    (\u00E9x,),\n    (\u00E9x,),\n)\n");
    if (!EXPECT(page.marks.count == 2 && page.groups.count == 3)) return;
    rx_page_mark mark = page.marks.items[1];
    EXPECT(mark.tag == 7 && mark.from == 20 && mark.to == 26);
    EXPECT(page.groups.items[0].needs == 12 && page.groups.items[0].room == 10);
    rx_page_group last = page.groups.items[2];
    EXPECT(last.depth == 1 && last.needs == 6 && last.room == 6 && last.from == 20);
}

static void test_depth_and_limit(void) {
    enum { DEPTH = 200000 };
    rx_doc doc = rx_doc_new(&arena, 1 << 26);
    rx_page page = page_of(0);
    for (uint32_t i = 0; i < DEPTH; i++) rx_doc_group(&doc);
    rx_doc_char(&doc, 'x');
    for (uint32_t i = DEPTH; i--;) rx_doc_group_end(&doc, i);
    rx_page_render(&page, &doc, 1);
    EXPECT_TEXT(rx_buffer_text(&page.text), "    x\n");

    page.limit = 1000;
    for (uint32_t i = 0; i < DEPTH; i++) rx_doc_add(&doc, RX_DOC_SOFTLINE, 1);
    rx_page_render(&page, &doc, 0);
    EXPECT(page.overflowed && page.text.length < 2000);
}

static const char *float_text(double value, rx_dtype dtype) {
    rx_buffer text = {.arena = &arena};
    rx_write_float_as(&text, value, dtype);
    return rx_buffer_text(&text);
}

static void test_floats(void) {
    static const char *const texts[] = {"0.0",
                                        "-0.0",
                                        "1.0",
                                        "0.1",
                                        "100.0",
                                        "0.0001",
                                        "1e-05",
                                        "1e+16",
                                        "1e+23",
                                        "5e-324",
                                        "-1.5e+300",
                                        "inf",
                                        "-inf",
                                        "nan",
                                        "0.30000000000000004",
                                        "1000000000000000.0",
                                        "5.684341886080802e-14",
                                        "2.2250738585072014e-308",
                                        "1.7976931348623157e+308"};
    for (size_t i = 0; i < RX_COUNT(texts); i++)
        EXPECT_TEXT(float_text(strtod(texts[i], NULL), RX_FLOAT64), texts[i]);
    EXPECT_TEXT(float_text(1e-5F, RX_FLOAT32), "1e-05");
    EXPECT_TEXT(float_text(0.0999755859375, RX_FLOAT16), "0.1");
    EXPECT_TEXT(float_text(65504, RX_FLOAT16), "65504.0");

    uint64_t bits = 1;
    for (int i = 0; i < 5000; i++) {
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        uint32_t high = (uint32_t)(bits >> 32);
        double wide;
        float narrow;
        memcpy(&wide, &bits, sizeof wide);
        memcpy(&narrow, &high, sizeof narrow);
        EXPECT(isnan(wide) || strtod(float_text(wide, RX_FLOAT64), NULL) == wide);
        EXPECT(isnan(narrow) || (float)strtod(float_text(narrow, RX_FLOAT32), NULL) == narrow);
    }
}

static const char *quoted(const char *bytes) {
    rx_buffer text = {.arena = &arena};
    rx_write_quoted(&text, bytes, strlen(bytes));
    return rx_buffer_text(&text);
}

static void test_strings(void) {
    EXPECT_TEXT(quoted("it's"), "\"it's\"");
    EXPECT_TEXT(quoted("a \"b\""), "'a \"b\"'");
    EXPECT_TEXT(quoted("'\"\\\n\x1b"), "\"'\\\"\\\\\\n\\x1b\"");
    EXPECT_TEXT(quoted("\u00E9\u00A0\u2028"), "\"\u00E9\\xa0\\u2028\"");
}

int main(void) {
    test_lists();
    test_columns();
    test_records_and_copies();
    test_depth_and_limit();
    test_floats();
    test_strings();
    rx_arena_free(&arena);
    return EXPECT_STATUS;
}
