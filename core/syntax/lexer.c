#include "syntax/lexer.h"

#include "paste/scan.h"
#include "paste/unicode.h"
#include "support/bytes.h"

/* What a byte begins: a token kind where one byte is the whole token, or else one of these. */
enum {
    SPACE = 64,
    LINE_BREAK,
    HASH,
    BACKSLASH,
    QUOTE,
    SIGN,
    NON_ASCII,
    DIGIT = 128,
    LETTER,
};

#define FIVE(class) class, class, class, class, class
#define ALPHABET FIVE(LETTER), FIVE(LETTER), FIVE(LETTER), FIVE(LETTER), FIVE(LETTER), LETTER
#define SIXTEEN(class) FIVE(class), FIVE(class), FIVE(class), class
#define SIXTY_FOUR(class) SIXTEEN(class), SIXTEEN(class), SIXTEEN(class), SIXTEEN(class)

/* clang-format off */
static const uint8_t classes[256] = {
    [' '] = SPACE, ['\t'] = SPACE, ['\f'] = SPACE, ['\n'] = LINE_BREAK,
    ['#'] = HASH, ['\\'] = BACKSLASH, ['"'] = QUOTE, ['\''] = QUOTE,
    ['('] = RX_T_OPEN_PAREN, ['['] = RX_T_OPEN_SQUARE, ['{'] = RX_T_OPEN_CURLY,
    [')'] = RX_T_CLOSE_PAREN, [']'] = RX_T_CLOSE_SQUARE, ['}'] = RX_T_CLOSE_CURLY,
    [','] = RX_T_COMMA, [':'] = RX_T_COLON, [';'] = RX_T_SEMICOLON, ['.'] = RX_T_DOT,
    ['='] = RX_T_EQUALS,
    ['+'] = SIGN, ['-'] = SIGN, ['*'] = SIGN, ['/'] = SIGN, ['%'] = SIGN, ['@'] = SIGN,
    ['<'] = SIGN, ['>'] = SIGN, ['&'] = SIGN, ['|'] = SIGN, ['^'] = SIGN, ['~'] = SIGN,
    ['!'] = SIGN,
    ['0'] = FIVE(DIGIT), FIVE(DIGIT),
    ['A'] = ALPHABET, ['a'] = ALPHABET, ['_'] = LETTER,
    [128] = SIXTY_FOUR(NON_ASCII), SIXTY_FOUR(NON_ASCII),
};

static const struct {
    char text[9];
    uint8_t kind, op;
} keywords[] = {
    {"True", RX_T_TRUE, 0}, {"False", RX_T_FALSE, 0}, {"None", RX_T_NONE, 0},
    {"and", RX_T_OPERATOR, RX_OP_AND}, {"or", RX_T_OPERATOR, RX_OP_OR},
    {"not", RX_T_OPERATOR, RX_OP_NOT}, {"in", RX_T_OPERATOR, RX_OP_IN},
    {"is", RX_T_OPERATOR, RX_OP_IS},
    {"lambda", RX_T_LAMBDA, 0}, {"as", RX_T_AS, 0},
    {"yield", RX_T_SUSPEND, 0}, {"await", RX_T_SUSPEND, 0},
    {"if", RX_T_IF, 0}, {"elif", RX_T_ELIF, 0}, {"else", RX_T_ELSE, 0},
    {"for", RX_T_FOR, 0}, {"while", RX_T_WHILE, 0}, {"with", RX_T_WITH, 0},
    {"def", RX_T_DEF, 0}, {"class", RX_T_CLASS, 0},
    {"try", RX_T_UNSUPPORTED, 0}, {"except", RX_T_UNSUPPORTED, 0},
    {"finally", RX_T_UNSUPPORTED, 0}, {"async", RX_T_UNSUPPORTED, 0},
    {"return", RX_T_RETURN, 0}, {"assert", RX_T_ASSERT, 0},
    {"pass", RX_T_SIMPLE, 0}, {"break", RX_T_SIMPLE, 0}, {"continue", RX_T_SIMPLE, 0},
    {"del", RX_T_SIMPLE, 0}, {"raise", RX_T_SIMPLE, 0}, {"global", RX_T_SIMPLE, 0},
    {"nonlocal", RX_T_SIMPLE, 0},
    {"import", RX_T_IMPORT, 0}, {"from", RX_T_FROM, 0},
};

/* The blocks of punctuation, symbols and emoji. Every other character may stand in a name. */
static const uint32_t symbol_ranges[][2] = {
    {0x80, 0xA9}, {0xAB, 0xB4}, {0xB6, 0xB9}, {0xBB, 0xBF}, {0xD7, 0xD7}, {0xF7, 0xF7},
    {0x2C2, 0x2C5}, {0x2D2, 0x2DF}, {0x37E, 0x37E}, {0x2000, 0x2070}, {0x2072, 0x207E},
    {0x2080, 0x208F}, {0x20A0, 0x2101}, {0x2122, 0x2123}, {0x2150, 0x215F}, {0x2189, 0x2BFF},
    {0x2E00, 0x3004}, {0x3008, 0x3020}, {0x3030, 0x3030}, {0x3200, 0x33FF}, {0xE000, 0xF8FF},
    {0xFE10, 0xFE6F}, {0xFEFF, 0xFF20}, {0xFF3B, 0xFF40}, {0xFF5B, 0xFF65}, {0xFFE0, 0xFFFF},
    {0x1F000, 0x1FFFF}, {0xE0000, 0x10FFFF},
};
/* clang-format on */

static unsigned class_at(const char *text, uint32_t at) { return classes[(uint8_t)text[at]]; }

static uint32_t name_end(const char *text, uint32_t at) {
    for (;;) {
        while (class_at(text, at) >= DIGIT) at++;
        if (class_at(text, at) != NON_ASCII) return at;
        uint32_t next = at, code = rx_next_code_point(text, &next);
        for (size_t i = 0; i < RX_COUNT(symbol_ranges); i++) {
            if (symbol_ranges[i][0] <= code && code <= symbol_ranges[i][1]) return at;
        }
        at = next;
    }
}

static uint32_t line_end(const rx_lexer *lexer, uint32_t at) {
    return rx_find_byte(lexer->text, (rx_span){at, lexer->end}, '\n');
}

static uint32_t skip_comment(rx_lexer *lexer, uint32_t start) {
    rx_comment comment = {.span = {start, line_end(lexer, start)}};
    rx_comments *comments = lexer->comments;
    /* Error recovery may read a line twice. */
    if (comments && (!comments->count || RX_LAST(*comments).span.end <= start)) {
        while (start && class_at(lexer->text, start - 1) == SPACE) start--;
        comment.own_line = !start || lexer->text[start - 1] == '\n';
        RX_PUSH(&lexer->cx->arena, *comments, comment);
    }
    return comment.span.end;
}

static uint32_t skip_spaces(const rx_lexer *lexer, uint32_t at) {
    for (;; at += RX_CHUNK_BYTES) {
        uint32_t others = rx_chunk_bits(rx_load_chunk(lexer->text + at, lexer->end - at) != ' ');
        if (others) return at + (uint32_t)__builtin_ctz(others);
    }
}

static void find_next_line(rx_lexer *lexer, uint32_t at) {
    const char *text = lexer->text;
    at += at < lexer->end && text[at] == '\n';
    for (uint32_t column = 0; at < lexer->end;) {
        uint32_t start = at;
        at = skip_spaces(lexer, at);
        column += at - start;
        if (at >= lexer->end) break;
        if (text[at] == '#') {
            at = skip_comment(lexer, at);
        } else if (rx_underline_length(text + at)) {
            at += rx_underline_length(text + at);
        } else if (text[at] == '\t') {
            column = (column | 7) + 1;
            at++;
        } else if (text[at] == '\n' || text[at] == '\f') {
            column = 0;
            at++;
        } else {
            lexer->at = at;
            lexer->indent = (int32_t)column;
            return;
        }
    }
    lexer->at = lexer->end;
    lexer->indent = RX_NO_LINE;
}

void rx_lex_line_break(rx_lexer *lexer, uint32_t offset) {
    lexer->token = (rx_token){.kind = RX_T_NEWLINE, .span = rx_span_at(offset)};
    lexer->depth = 0;
    find_next_line(lexer, offset);
}

static void emit(rx_lexer *lexer, unsigned kind, unsigned op, uint32_t start, uint32_t end) {
    lexer->token.kind = (uint8_t)kind;
    lexer->token.op = (uint8_t)op;
    lexer->token.span = (rx_span){start, end};
    lexer->at = end;
}

/* The offset after the closing quotes, or 0. */
static uint32_t triple_quoted_end(rx_lexer *lexer, uint32_t at, char quote) {
    const char *text = lexer->text;
    uint32_t *unclosed = &lexer->unclosed_triples[quote == '"'];
    if (*unclosed >= lexer->end) return 0;
    for (bool many_lines = false; at + 2 < lexer->end; at++) {
        if (text[at] == '\\') {
            at++;
        } else if (text[at] == '\n') {
            many_lines = true;
        } else if (text[at] == quote && text[at + 1] == quote && text[at + 2] == quote) {
            /* Quotes that a word follows open the next docstring. */
            return many_lines && class_at(text, at + 3) == LETTER ? 0 : at + 3;
        }
    }
    *unclosed = lexer->end;
    return 0;
}

static void lex_string(rx_lexer *lexer, uint32_t start, uint32_t quote_at) {
    const char *text = lexer->text;
    char quote = text[quote_at];
    uint32_t at = quote_at + 1;
    lexer->token.plain = false;
    if (at + 1 < lexer->end && text[at] == quote && text[at + 1] == quote) {
        uint32_t end = triple_quoted_end(lexer, at + 2, quote);
        emit(lexer, end ? RX_T_STRING : RX_T_OPEN_STRING, 0, start,
             end ? end : line_end(lexer, at));
        return;
    }
    bool plain = start == quote_at;
    for (; at < lexer->end && text[at] != quote && text[at] != '\n'; at++) {
        if (text[at] != '\\') continue;
        plain = false;
        at += at + 1 < lexer->end;
    }
    bool closed = at < lexer->end && text[at] == quote;
    lexer->token.plain = plain;
    emit(lexer, closed ? RX_T_STRING : RX_T_OPEN_STRING, 0, start, at + closed);
}

static bool is_string_prefix(const char *text, uint32_t length) {
    int first = text[0] | 0x20, second = text[1] | 0x20;
    if (length == 1) return first == 'r' || first == 'b' || first == 'f' || first == 'u';
    int other = first == 'r' ? second : second == 'r' ? first : 0;
    return length == 2 && (other == 'b' || other == 'f');
}

static void learn_word(rx_lexer *lexer, rx_cached_word *word, uint32_t start, uint32_t end) {
    word->name = rx_intern_bytes(lexer->cx, lexer->text + start, end - start);
    word->kind = RX_T_NAME;
    word->op = RX_OP_NONE;
    const char *text = word->name->text;
    if (class_at(lexer->text, end - 1) != LETTER) return;
    for (size_t i = 0; i < RX_COUNT(keywords); i++) {
        const char *keyword = keywords[i].text;
        if (keyword[0] != text[0] || keyword[1] != text[1] || strcmp(keyword, text) != 0) continue;
        word->kind = keywords[i].kind;
        word->op = keywords[i].op;
        return;
    }
}

static void lex_word(rx_lexer *lexer, uint32_t start) {
    const char *text = lexer->text;
    uint32_t at = start;
    uint64_t bytes = 0;
    for (; class_at(text, at) >= DIGIT; at++) bytes = bytes << 8 | (uint8_t)text[at];
    if (class_at(text, at) == QUOTE && at < lexer->end &&
        is_string_prefix(text + start, at - start)) {
        lex_string(lexer, start, at);
        return;
    }
    uint32_t end = class_at(text, at) == NON_ASCII ? name_end(text, at) : at;
    if (end == start) {
        rx_next_code_point(text, &end);
        emit(lexer, RX_T_BAD, 0, start, end);
        return;
    }
    if (end > at || end - start > sizeof bytes) {
        lexer->token.name = rx_intern_bytes(lexer->cx, text + start, end - start);
        emit(lexer, RX_T_NAME, 0, start, end);
        return;
    }
    rx_cached_word *word = &lexer->words[(bytes * 0x9E3779B97F4A7C15U >> 56) & lexer->word_mask];
    if (word->bytes != bytes) {
        word->bytes = bytes;
        learn_word(lexer, word, start, at);
    }
    lexer->token.name = word->name;
    emit(lexer, word->kind, word->op, start, at);
}

/* Takes all that clings to the digits, so that `2x` and `1.2.3` are one bad number. */
static void lex_number(rx_lexer *lexer, uint32_t start) {
    const char *text = lexer->text;
    uint32_t at = start;
    bool has_dot = false;
    for (;; at++) {
        while (class_at(text, at) >= DIGIT) at++;
        if (text[at] == '.' && (!has_dot || class_at(text, at + 1) == DIGIT)) {
            has_dot = true;
            continue;
        }
        bool is_exponent_sign = (text[at] == '+' || text[at] == '-') &&
                                (text[at - 1] | 0x20) == 'e' && (text[start + 1] | 0x20) != 'x';
        if (!is_exponent_sign) break;
    }
    emit(lexer, RX_T_NUMBER, 0, start, at);
}

static void lex_sign(rx_lexer *lexer, uint32_t start) {
    static const char signs[] = "+-*/%@&|^<>~!";
    /* Each sign alone, doubled, and before `=` where that makes a comparison. */
    static const uint8_t meanings[][3] = {
        {RX_OP_ADD},
        {RX_OP_SUB},
        {RX_OP_MUL, RX_OP_POW},
        {RX_OP_DIV, RX_OP_FLOORDIV},
        {RX_OP_MOD},
        {RX_OP_MATMUL},
        {RX_OP_BIT_AND},
        {RX_OP_BIT_OR},
        {RX_OP_BIT_XOR},
        {RX_OP_LT, RX_OP_SHIFT_LEFT, RX_OP_LE},
        {RX_OP_GT, RX_OP_SHIFT_RIGHT, RX_OP_GE},
        {RX_OP_INVERT},
        {RX_OP_NONE, RX_OP_NONE, RX_OP_NE},
    };
    const char *text = lexer->text + start;
    size_t row = 0;
    while (signs[row] != text[0]) row++;
    if (text[0] == '-' && text[1] == '>') {
        emit(lexer, RX_T_ARROW, 0, start, start + 2);
    } else if (text[1] == '=' && meanings[row][2]) {
        emit(lexer, RX_T_OPERATOR, meanings[row][2], start, start + 2);
    } else {
        uint32_t doubled = text[1] == text[0] && meanings[row][1];
        uint32_t assigns = text[1 + doubled] == '=' && text[0] != '~';
        unsigned op = meanings[row][doubled];
        unsigned kind = assigns ? RX_T_AUGMENTED : op ? RX_T_OPERATOR : RX_T_BAD;
        emit(lexer, kind, op, start, start + 1 + doubled + assigns);
    }
}

void rx_lex(rx_lexer *lexer) {
    const char *text = lexer->text;
    lexer->previous_end = lexer->token.span.end;
    for (uint32_t at = lexer->at;;) {
        at += text[at] == ' ';
        if (at >= lexer->end) {
            emit(lexer, lexer->depth ? RX_T_END : RX_T_NEWLINE, 0, lexer->end, lexer->end);
            lexer->indent = RX_NO_LINE;
            return;
        }
        unsigned class = class_at(text, at);
        switch (class) {
        case LETTER:
        case NON_ASCII: lex_word(lexer, at); return;
        case DIGIT: lex_number(lexer, at); return;
        case QUOTE: lex_string(lexer, at, at); return;
        case SIGN: lex_sign(lexer, at); return;
        case SPACE: at++; continue;
        case HASH: at = skip_comment(lexer, at); continue;
        case LINE_BREAK:
            if (!lexer->depth) {
                rx_lex_line_break(lexer, at);
                return;
            }
            at = skip_spaces(lexer, at + 1);
            at += rx_underline_length(text + at);
            continue;
        case BACKSLASH:
            if (text[at + 1] == '\n') {
                at += 2;
                continue;
            }
            class = RX_T_BAD;
            break;
        case RX_T_OPEN_PAREN:
        case RX_T_OPEN_SQUARE:
        case RX_T_OPEN_CURLY: lexer->depth++; break;
        case RX_T_CLOSE_PAREN:
        case RX_T_CLOSE_SQUARE:
        case RX_T_CLOSE_CURLY: lexer->depth -= lexer->depth > 0; break;
        case RX_T_EQUALS:
            if (text[at + 1] != '=') break;
            emit(lexer, RX_T_OPERATOR, RX_OP_EQ, at, at + 2);
            return;
        case RX_T_DOT:
            if (class_at(text, at + 1) == DIGIT) {
                lex_number(lexer, at);
                return;
            }
            if (text[at + 1] != '.' || text[at + 2] != '.') break;
            emit(lexer, RX_T_ELLIPSIS, 0, at, at + 3);
            return;
        default: break;
        }
        emit(lexer, class, 0, at, at + 1);
        return;
    }
}
