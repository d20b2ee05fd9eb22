/* Assertions for the native unit tests. Each *_test.c is a program that returns EXPECT_STATUS. */
#ifndef TESTS_EXPECT_H
#define TESTS_EXPECT_H
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static int expect_failures;

static inline bool expect_that(bool holds, const char *claim, const char *file, int line) {
    if (!holds) (void)fprintf(stderr, "%s:%d: expected %s\n", file, line, claim);
    expect_failures += !holds;
    return holds;
}

static inline void expect_text(const char *found, const char *wanted, const char *file, int line) {
    if (!expect_that(strcmp(found, wanted) == 0, wanted, file, line))
        (void)fprintf(stderr, "but found %s\n", found);
}

#define EXPECT(claim) expect_that(claim, #claim, __FILE__, __LINE__)
#define EXPECT_TEXT(found, wanted) expect_text(found, wanted, __FILE__, __LINE__)
#define EXPECT_STATUS (expect_failures > 0)

#endif
