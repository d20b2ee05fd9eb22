/* Whether JSON.parse would take a text. Each skip_ returns the end of what it read, or NULL. */
#ifndef TESTS_JSON_CHECK_H
#define TESTS_JSON_CHECK_H
#include <stdbool.h>
#include <string.h>

static const char *skip_string(const char *at) {
    if (*at++ != '"') return NULL;
    for (; *at != '"'; at++) {
        if ((unsigned char)*at < ' ') return NULL;
        if (*at != '\\') continue;
        if (!*++at || !strchr("\"\\/bfnrtu", *at)) return NULL;
        if (*at == 'u' && strspn(at + 1, "0123456789abcdefABCDEF") < 4) return NULL;
    }
    return at + 1;
}

static const char *skip_scalar(const char *at) {
    if (!strncmp(at, "true", 4) || !strncmp(at, "null", 4)) return at + 4;
    if (!strncmp(at, "false", 5)) return at + 5;
    const char *start = at;
    while (*at && strchr("0123456789+-.e", *at)) at++;
    return at > start ? at : NULL;
}

static const char *skip_value(const char *at) {
    if (*at == '"') return skip_string(at);
    if (*at != '[' && *at != '{') return skip_scalar(at);
    char close = *at == '[' ? ']' : '}';
    if (at[1] == close) return at + 2;
    do {
        at++;
        if (close == '}' && (!(at = skip_string(at)) || *at++ != ':')) return NULL;
        if (!(at = skip_value(at))) return NULL;
    } while (*at == ',');
    return *at == close ? at + 1 : NULL;
}

static bool is_json(const char *text, size_t length) { return skip_value(text) == text + length; }

#endif
