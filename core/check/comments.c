#include "check/comments.h"

#include "ir/visit.h"
#include "paste/paste.h"
#include "paste/scan.h"
#include "support/buffer.h"
#include "support/sort.h"
#include "syntax/comments.h"

typedef struct {
    rx_context *cx;
    rx_comment_cursor cursor;
    rx_function *function; /* the member whose body this is, or NULL */
    rx_map declared;       /* the names among its `declaration_comments` */
} attacher;

static void write_line(const attacher *a, rx_buffer *lines, const rx_comment *comment) {
    const char *text = a->cursor.text;
    if (rx_is_generated_comment(text + comment->span.start)) return;
    rx_write_bytes(lines, text + comment->span.start, rx_comment_length(text, comment));
    rx_write_char(lines, '\n');
}

static const char *text_of(rx_buffer *lines) {
    return lines->length ? rx_buffer_text(lines) : NULL;
}

static const char *line_of(const attacher *a, const rx_comment *comment_or_null) {
    rx_buffer line = {.arena = &a->cx->arena};
    if (comment_or_null) write_line(a, &line, comment_or_null);
    return text_of(&line);
}

/* The name that a line declares, as `n = T.int64()` and `cls = Module` do. */
static const rx_name *declared_name(rx_context *cx, const char *line) {
    size_t length = strcspn(line, " =,:(#\n");
    const char *value = line + strcspn(line, "=:(#\n");
    if (!length || *value != '=') return NULL;
    value += 1 + strspn(value + 1, " ");
    const char *arguments = value + strcspn(value, "(#\n");
    bool is_symbol = rx_starts_with(value, "T.") && rx_starts_with(arguments, "()");
    bool is_alias = length == 3 && memcmp(line, "cls", 3) == 0 && *arguments != '(';
    return is_symbol || is_alias ? rx_intern_bytes(cx, line, length) : NULL;
}

/* The code that the next comment stands above or beside. Sets `*end` past that code's comments. */
static const char *commented_code(const rx_comment_cursor *cursor, const rx_comment **end) {
    const char *text = cursor->text, *code = text + cursor->next->span.start;
    while (code > text && code[-1] != '\n') code--;
    code += strspn(code, " \t\f");
    const rx_comment *comment = cursor->next;
    for (; comment < cursor->end && text + comment->span.start == code; comment++) {
        code = text + comment->span.end;
        code += strspn(code, " \t\f\n");
    }
    if (comment < cursor->end && !comment->own_line &&
        !memchr(code, '\n', (size_t)(text + comment->span.start - code)))
        comment++;
    *end = comment > cursor->next ? comment : cursor->next + 1;
    return code;
}

static void take_declaration(attacher *a, const rx_name *name, const rx_comment *end) {
    rx_buffer above = {.arena = &a->cx->arena};
    while (a->cursor.next < end && a->cursor.next->own_line)
        write_line(a, &above, a->cursor.next++);
    const char *beside = line_of(a, a->cursor.next < end ? a->cursor.next++ : NULL);
    rx_map_put(&a->cx->arena, &a->declared, name, name);
    RX_PUSH(&a->cx->arena, a->function->declaration_comments,
            (rx_declaration_comments){name, {text_of(&above), beside, NULL}});
}

/* The comments that start before `offset`, but for those of declarations. */
static const char *take_lines(attacher *a, uint32_t offset) {
    rx_comment_cursor *cursor = &a->cursor;
    rx_buffer lines = {.arena = &a->cx->arena};
    const rx_comment *examined = cursor->next;
    while (rx_has_comments(cursor) && cursor->next->span.start < offset) {
        const rx_name *name = a->function && cursor->next >= examined
                                  ? declared_name(a->cx, commented_code(cursor, &examined))
                                  : NULL;
        if (name && !rx_map_get(&a->declared, name))
            take_declaration(a, name, examined);
        else
            write_line(a, &lines, cursor->next++);
    }
    return text_of(&lines);
}

static const rx_node_comments *keep(attacher *a, rx_node_comments comments) {
    return comments.above || comments.beside || comments.below
               ? RX_COPY(&a->cx->arena, &comments, 1)
               : NULL;
}

/* For a statement or a header that ends at `end`; 0 takes none. Those inside it go above it. */
static const rx_node_comments *take_statement(attacher *a, uint32_t end) {
    if (!end || !rx_has_comments(&a->cursor)) return NULL;
    const char *above = take_lines(a, rx_statement_end(&a->cursor, end));
    return keep(
        a, (rx_node_comments){above, line_of(a, rx_take_comment_beside(&a->cursor, end)), NULL});
}

static const rx_node_comments *add_below(attacher *a, const rx_node_comments *comments,
                                         uint32_t offset) {
    return rx_comments_over(&a->cx->arena, comments,
                            keep(a, (rx_node_comments){.below = take_lines(a, offset)}));
}

static const rx_node_comments *add_block_end(attacher *a, const rx_node_comments *comments,
                                             uint32_t header, uint32_t end) {
    return rx_has_comments(&a->cursor)
               ? add_below(a, comments, rx_block_end(a->cursor.text, header, end))
               : comments;
}

static void attach_to_function(attacher *a, rx_function *function);
static void attach_to_body(attacher *a, rx_body *body, uint32_t header, uint32_t end);

/* Where the line of the binding ends in the text, or 0 if another binding ends its statement. */
static uint32_t line_end(const rx_binding *binding, const rx_body *body) {
    const rx_expr *value = binding->value;
    if (value->kind == RX_X_IF) {
        /* The condition may be an alias of something written elsewhere. */
        uint32_t end = value->branch.condition->span.end;
        return value->span.start <= end && end <= value->span.end ? end : 0;
    }
    rx_span own = binding->statement;
    rx_span next = binding->next ? binding->next->statement : body->result_statement;
    return next.start >= own.end || next.end <= own.start ? own.end : 0;
}

static void attach_to_binding(attacher *a, rx_binding *binding, const rx_body *body) {
    const rx_expr *value = binding->value;
    if (value->kind == RX_X_FUNCTION) {
        attach_to_function(a, value->function);
        return;
    }
    uint32_t end = line_end(binding, body);
    binding->comments =
        end ? take_statement(a, end)
            : keep(a, (rx_node_comments){.above = take_lines(a, binding->statement.start)});
    if (value->kind != RX_X_IF) return;
    attach_to_body(a, value->branch.then, value->span.start, value->branch.then->span.end);
    attach_to_body(a, value->branch.otherwise, value->span.start,
                   value->branch.otherwise->span.end);
}

static void attach_to_header(attacher *a, rx_block *block) {
    const char *text = a->cursor.text;
    uint32_t start = block->span.start, first = block->first->statement.start;
    const char *colon = start < first ? memchr(text + start, ':', first - start) : NULL;
    if (colon) block->comments = take_statement(a, (uint32_t)(colon - text));
}

static void attach_to_output(attacher *a, rx_block *block, const rx_body *body) {
    block->output_comments = take_statement(a, block->output.end);
    /* A `return` inside the block is printed after it, and takes its comments along. */
    if (body->result_statement.start >= block->span.end)
        block->output_comments =
            add_block_end(a, block->output_comments, block->span.start, block->span.end);
}

static void attach_to_body(attacher *a, rx_body *body, uint32_t header, uint32_t end) {
    for (rx_binding *binding = rx_first_binding(body); binding && rx_has_comments(&a->cursor);
         binding = rx_next_binding(binding)) {
        rx_block *block = binding->block;
        if (block->is_dataflow && binding == block->first) attach_to_header(a, block);
        attach_to_binding(a, binding, body);
        if (block->is_dataflow && !binding->next) attach_to_output(a, block, body);
    }
    body->comments = add_block_end(a, take_statement(a, body->result_statement.end), header, end);
}

static void attach_to_function(attacher *a, rx_function *function) {
    function->comments = take_statement(a, function->header.end);
    if (!function->is_local) a->function = function;
    /* Attributes that are hoisted above other statements leave their comments behind. */
    const rx_binding *first = rx_first_binding(&function->body);
    uint32_t limit = (first ? first->statement : function->body.result_statement).start;
    if (function->attrs.count && function->attrs.span.end <= limit)
        function->attr_comments = take_statement(a, function->attrs.span.end);
    attach_to_body(a, &function->body, function->span.start, function->span.end);
}

/* A statement of the class. */
typedef struct {
    rx_span span;
    rx_global *global;                 /* NULL for the attributes and the global infos */
    const rx_node_comments **comments; /* NULL for a `def` */
} member;

typedef RX_VEC(member *) member_list;

static bool is_written_before(const void *a, const void *b) {
    return ((const member *)a)->span.start < ((const member *)b)->span.start;
}

static void add_member(rx_arena *arena, member_list *members, member item) {
    RX_PUSH(arena, *members, RX_COPY(arena, &item, 1));
}

static member_list members_of(rx_arena *arena, rx_module *module) {
    member_list members = {0};
    if (module->attrs.count)
        add_member(arena, &members, (member){module->attrs.span, NULL, &module->attr_comments});
    if (module->global_infos.count)
        add_member(arena, &members,
                   (member){module->global_infos.span, NULL, &module->info_comments});
    for (uint32_t i = 0; i < module->globals.count; i++) {
        rx_global *global = module->globals.items[i];
        if (global->kind != RX_G_ABSENT)
            add_member(arena, &members,
                       (member){global->span, global,
                                global->kind == RX_G_EXTERN ? &global->comments : NULL});
    }
    rx_sort(arena, members.items, members.count, is_written_before);
    return members;
}

/* Members are printed in another order, so each takes all comments up to its own end. */
static void attach_to_member(attacher *a, const member *item) {
    rx_comment_cursor *cursor = &a->cursor;
    uint32_t end = item->comments ? rx_end_with_comment(cursor->text, item->span.end)
                                  : rx_block_end(cursor->text, item->span.start, item->span.end);
    rx_comment_cursor rest = *cursor;
    while (rx_take_comment_before(&rest, end)) continue;
    cursor->end = rest.next;
    if (item->comments) {
        *item->comments = add_below(a, take_statement(a, item->span.end), end);
    } else if (item->global->function) {
        attach_to_function(a, item->global->function);
    } else {
        item->global->placed_comments = (rx_comment_range){cursor->next, cursor->end};
    }
    *a = (attacher){.cx = a->cx, .cursor = rest};
}

static void attach_to_module(attacher *a, rx_module *module) {
    rx_arena_mark mark = rx_arena_save(&a->cx->scratch);
    member_list members = members_of(&a->cx->scratch, module);
    if (module->name) {
        uint32_t first = members.count ? members.items[0]->span.start : module->span.end,
                 header_end = module->span.start;
        for (const rx_comment *comment = a->cursor.next;
             comment < a->cursor.end && comment->span.start < first; comment++) {
            if (!comment->own_line && comment->span.end > header_end)
                header_end = comment->span.end;
        }
        module->comments = keep(a, (rx_node_comments){.above = take_lines(a, header_end)});
    }
    for (uint32_t i = 0; i < members.count && rx_has_comments(&a->cursor); i++)
        attach_to_member(a, members.items[i]);
    if (module->name)
        module->comments = add_block_end(a, module->comments, module->span.start, module->span.end);
    rx_arena_restore(&a->cx->scratch, mark);
}

void rx_attach_comments(rx_context *cx, rx_program *program) {
    const rx_comments *all = &program->comments;
    if (!all->count || !program->modules.count) return;
    attacher a = {
        .cx = cx,
        .cursor = {.text = program->text, .next = all->items, .end = all->items + all->count}};
    for (uint32_t i = 0; i < program->modules.count && rx_has_comments(&a.cursor); i++)
        attach_to_module(&a, program->modules.items[i]);
    rx_module *last = RX_LAST(program->modules);
    last->comments = add_below(&a, last->comments, UINT32_MAX);
}
