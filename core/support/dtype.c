#include "support/dtype.h"

#include "support/ascii.h"

typedef struct {
    const char *prefix;
    uint8_t kind, bits;
    bool sized; /* a width follows the prefix, and `bits` is its default */
} family;

/* A prefix stands before the shorter ones that it starts with. */
static const family families[] = {
    {"int", RX_KIND_INT, 32, true},        {"uint", RX_KIND_UINT, 32, true},
    {"bool", RX_KIND_BOOL, 8, false},      {"bfloat", RX_KIND_BFLOAT, 16, true},
    {"handle", RX_KIND_HANDLE, 64, false}, {"float8_e3m4", 7, 8, false},
    {"float8_e4m3b11fnuz", 9, 8, false},   {"float8_e4m3fnuz", 11, 8, false},
    {"float8_e4m3fn", 10, 8, false},       {"float8_e4m3", 8, 8, false},
    {"float8_e5m2fnuz", 13, 8, false},     {"float8_e5m2", 12, 8, false},
    {"float8_e8m0fnu", 14, 8, false},      {"float6_e2m3fn", 15, 6, false},
    {"float6_e3m2fn", 16, 6, false},       {"float4_e2m1fn", 17, 4, false},
    {"float", RX_KIND_FLOAT, 32, true},
};

static const char *after_prefix(const char *text, const char *end, const char *prefix) {
    for (; *prefix; prefix++, text++) {
        if (text == end || *text != *prefix) return NULL;
    }
    return text;
}

/* Leaves `number` alone if no digit follows. Saturates far above any valid width. */
static const char *read_number(const char *text, const char *end, uint32_t *number) {
    for (uint32_t value = 0; text < end && rx_is_digit(*text); text++) {
        if (value <= UINT16_MAX) value = value * 10 + (uint32_t)(*text - '0');
        *number = value;
    }
    return text;
}

static bool has_width(const family *of, uint32_t bits) {
    if (of->kind == RX_KIND_FLOAT)
        return bits == 8 || bits == 16 || bits == 32 || bits == 64 || bits == 128;
    if (of->kind == RX_KIND_BFLOAT) return bits == 16;
    return bits > 0 && bits <= UINT8_MAX;
}

rx_dtype_status rx_dtype_parse(const char *text, size_t length, rx_dtype *dtype) {
    const char *end = text + length;
    *dtype = RX_VOID;
    if (length == 0 || after_prefix(text, end, "void") == end) return RX_DTYPE_VALID;
    for (const family *of = families; of < families + RX_COUNT(families); of++) {
        const char *rest = after_prefix(text, end, of->prefix);
        if (!rest) continue;
        uint32_t bits = of->bits, lanes = 1;
        if (of->sized) rest = read_number(rest, end, &bits);
        if (end - rest > 1 && *rest == 'x') rest = read_number(rest + 1, end, &lanes);
        if (rest != end || lanes == 0) return RX_DTYPE_UNREADABLE;
        if (!has_width(of, bits) || lanes > INT16_MAX) return RX_DTYPE_IMPOSSIBLE;
        *dtype = RX_DTYPE(of->kind, bits, lanes);
        return RX_DTYPE_VALID;
    }
    return RX_DTYPE_UNREADABLE;
}

void rx_write_dtype(rx_buffer *buffer, rx_dtype dtype) {
    if (dtype == RX_VOID) {
        rx_write(buffer, "void");
        return;
    }
    const family *of = families;
    while (of->kind != rx_dtype_kind_of(dtype)) of++;
    rx_write(buffer, of->prefix);
    if (of->sized) rx_write_int(buffer, rx_dtype_bits(dtype));
    if (rx_dtype_lanes(dtype) > 1) {
        rx_write_char(buffer, 'x');
        rx_write_int(buffer, rx_dtype_lanes(dtype));
    }
}

const char *rx_dtype_text(rx_arena *arena, rx_dtype dtype) {
    rx_buffer buffer = {.arena = arena};
    rx_write_dtype(&buffer, dtype);
    return rx_buffer_text(&buffer);
}
