/* Python that a kernel keeps as its text, cut into pieces at the names that the kernel knows. */
#include "check/kernels/reader.h"
#include "check/names/scope.h"
#include "syntax/comments.h"

void rx_kr_bind_in_text(rx_kreader *r, const rx_node *target) {
    if (target->kind == RX_N_NAME) {
        rx_kr_bind(r, rx_kr_name_of(target), RX_KB_ALIAS,
                   rx_kr_python(r, RX_K_WORD, target->span, target->name, (rx_kexprs){0}));
    }
    for (const rx_node *part = rx_first_target(target); part; part = part->next)
        rx_kr_bind_in_text(r, part);
}

typedef struct {
    rx_kreader *r;
    RX_VEC(const rx_kexpr *) pieces;
    rx_map own_names; /* that the text binds itself */
    uint32_t copied, column;
    uint32_t comment; /* the first of the program's that is not before `copied` */
} text_cutter;

/* The printer writes a statement's comments above it, so its text leaves them out. */
static bool skip_comment(text_cutter *t, rx_buffer *piece) {
    const rx_comments *comments = &t->r->ck->program->comments;
    if (t->comment == comments->count || comments->items[t->comment].span.start != t->copied)
        return false;
    rx_comment comment = comments->items[t->comment++];
    while (piece->length && piece->bytes[piece->length - 1] == ' ') piece->length--;
    if (comment.own_line && piece->length) piece->length--;
    t->copied = comment.span.end - 1;
    return true;
}

/* Adds the text up to `end`, without the statement's own indentation. */
static void copy_text(text_cutter *t, uint32_t end) {
    rx_context *cx = t->r->cx;
    const char *text = t->r->ck->program->text;
    rx_buffer piece = {.arena = &cx->arena};
    rx_span span = {t->copied, end};
    for (uint32_t skip = 0; t->copied < end; t->copied++) {
        char c = text[t->copied];
        if (c == '#' && skip_comment(t, &piece)) continue;
        skip = c == '\n' ? t->column + 1 : c == ' ' && skip ? skip - 1 : 0;
        if (c != ' ' || !skip) rx_write_char(&piece, c);
    }
    if (!piece.length) return;
    const rx_name *name = rx_intern_bytes(cx, piece.bytes, piece.length);
    const rx_kexpr *word = rx_kr_python(t->r, RX_K_WORD, span, name, (rx_kexprs){0});
    RX_PUSH(&cx->arena, t->pieces, word);
}

static void note_own_names(text_cutter *t, const rx_node *node, bool is_target) {
    if ((node->kind == RX_N_NAME && is_target) || (node->kind == RX_N_PARAM && node->name))
        rx_map_put(&t->r->cx->scratch, &t->own_names, node->name, node);
    bool spreads = is_target && (node->kind == RX_N_TUPLE || node->kind == RX_N_LIST);
    bool binds = node->kind == RX_N_CLAUSE || node->kind == RX_N_FOR;
    for (const rx_node *child = rx_first(node); child; child = child->next)
        note_own_names(t, child, spreads || (binds && child == node->first));
}

static void cut_name(text_cutter *t, const rx_node *node) {
    rx_kreader *r = t->r;
    bool is_known = rx_kr_slot(r, node->name)->binding.kind ||
                    rx_look_up(r->ck, node->name)->kind != RX_MEANS_NOTHING;
    if (!is_known || rx_name_is(node->name, "metadata") || rx_map_get(&t->own_names, node->name) ||
        node->span.start < t->copied)
        return;
    const rx_kexpr *value = rx_kr_name(r, node);
    copy_text(t, node->span.start);
    RX_PUSH(&r->cx->arena, t->pieces, value);
    t->copied = node->span.end;
}

static void cut(text_cutter *t, const rx_node *node) {
    if (node->kind == RX_N_NAME) cut_name(t, node);
    /* A `with` holds its body before its items. */
    const rx_node *first = rx_first(node), *body = node->kind == RX_N_WITH ? first : NULL;
    for (const rx_node *child = body ? body->next : first; child; child = child->next)
        cut(t, child);
    if (body) cut(t, body);
}

static const char *describe(const rx_node *node) {
    switch (node->kind) {
    case RX_N_COMPREHENSION: return "a comprehension";
    case RX_N_SUBSCRIPT: return "[...]";
    case RX_N_ASSERT: return "assert";
    case RX_N_DEF: return "a nested `def`";
    default: return "Python";
    }
}

const rx_kexpr *rx_kr_text(rx_kreader *r, const rx_node *node) {
    text_cutter t = {r, .copied = node->span.start};
    const char *text = r->ck->program->text;
    t.comment = rx_first_comment_past(&r->ck->program->comments, t.copied);
    while (node->kind >= RX_N_BLOCK && t.column < t.copied && text[t.copied - t.column - 1] == ' ')
        t.column++;
    /* An f-string hides the names in it. */
    rx_kr_note_unchecked(r, rx_first_line(r->ck, node->span), describe(node),
                         node->kind == RX_N_OPAQUE);
    note_own_names(&t, node, false);
    cut(&t, node);
    copy_text(&t, node->span.end);
    return rx_kr_python(r, RX_K_TEXT, node->span, NULL,
                        (rx_kexprs){t.pieces.items, t.pieces.count});
}
