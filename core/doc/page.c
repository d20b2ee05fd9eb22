#include "doc/page.h"

/* The flat text is copied lazily, when a break comes. */
typedef struct {
    rx_page *page;
    const rx_doc *doc;
    uint32_t copied; /* bytes of the flat text */
    int64_t shift;   /* a column of the page less its flat column */
    uint32_t levels;
} cursor;

static void copy_up_to(cursor *at, uint32_t offset, char then) {
    rx_buffer *text = &at->page->text;
    size_t length = offset - at->copied;
    char *end = rx_buffer_reserve(text, length + 1);
    if (length) memcpy(end, at->doc->text.bytes + at->copied, length);
    end[length] = then;
    text->length += length + 1;
    at->copied = offset;
}

static void indent(cursor *at, uint32_t flat_column) {
    rx_buffer *text = &at->page->text;
    size_t columns = (size_t)at->levels * RX_INDENT_COLUMNS;
    char *end = rx_buffer_reserve(text, columns + 16);
    /* Stores of a fixed size are inlined, and most lines need one. */
    for (size_t i = 0; i < columns; i += 16) memcpy(end + i, "                ", 16);
    text->length += columns;
    at->shift = (int64_t)columns - flat_column;
    at->page->overflowed |= text->length > at->page->limit;
}

static void apply_break(cursor *at, const rx_doc_command *command) {
    if (command->kind == RX_DOC_IF_BROKEN) {
        copy_up_to(at, command->offset, (char)command->value);
        at->shift++;
        return;
    }
    uint32_t space = command->kind == RX_DOC_LINE;
    copy_up_to(at, command->offset, '\n');
    at->copied += space;
    at->levels += (uint32_t)command->value;
    indent(at, command->column + space);
}

/* The flat column that the text after `command` must reach before it can break. */
static uint32_t next_break(const rx_doc *doc, const rx_doc_command *command) {
    const rx_doc_command *end = doc->commands.items + doc->commands.count;
    uint32_t added = 0;
    while (++command < end) {
        if (command->kind == RX_DOC_LINE || command->kind == RX_DOC_SOFTLINE)
            return command->column + added;
        if (command->kind == RX_DOC_GROUP_END && command->value)
            return (uint32_t)command->value + added;
        added += command->kind == RX_DOC_IF_BROKEN;
    }
    return (uint32_t)doc->text.length - doc->surplus + added;
}

/* The answer stays at the group's end, where the search stops for the groups inside it. */
static uint32_t needs_of(const rx_doc *doc, rx_doc_command *group) {
    rx_doc_command *end = group + group->value;
    end->value = (int32_t)next_break(doc, end);
    return (uint32_t)end->value - group->column;
}

static int64_t room_at(const cursor *at, const rx_doc_command *command) {
    return (int64_t)at->page->width - at->shift - command->column;
}

static void record(const cursor *at, rx_doc_command *command, bool is_flat) {
    rx_page *page = at->page;
    rx_arena *arena = page->text.arena;
    uint32_t offset = (uint32_t)page->text.length + command->offset - at->copied;
    if (page->records_marks && command->kind == RX_DOC_MARK) {
        RX_PUSH(arena, page->open_marks, page->marks.count);
        RX_PUSH(arena, page->marks, (rx_page_mark){offset, offset, (uint32_t)command->value});
    } else if (page->records_marks && command->kind == RX_DOC_MARK_END) {
        page->marks.items[page->open_marks.items[--page->open_marks.count]].to = offset;
    } else if (page->records_groups && command->kind == RX_DOC_GROUP) {
        rx_page_group group = {offset, offset, page->open_groups.count, needs_of(at->doc, command),
                               (int32_t)room_at(at, command)};
        /* `needs` counts a trailing comma, which a list that stays on one line does not have. */
        if (is_flat && group.needs > (uint32_t)group.room) group.needs = (uint32_t)group.room;
        RX_PUSH(arena, page->open_groups, page->groups.count);
        RX_PUSH(arena, page->groups, group);
    } else if (page->records_groups && command->kind == RX_DOC_GROUP_END) {
        page->groups.items[page->open_groups.items[--page->open_groups.count]].to = offset;
    }
}

static void render(rx_page *page, rx_doc *doc, uint32_t levels) {
    cursor at = {.page = page, .doc = doc, .levels = levels};
    bool records = page->records_marks || page->records_groups;
    if (doc->text.length) indent(&at, 0);
    for (uint32_t i = 0; i < doc->commands.count && !page->overflowed; i++) {
        rx_doc_command *command = &doc->commands.items[i];
        uint32_t last = i;
        if (command->kind == RX_DOC_GROUP) {
            if (needs_of(doc, command) <= room_at(&at, command)) last += (uint32_t)command->value;
        } else if (command->kind >= RX_DOC_LINE && command->kind <= RX_DOC_IF_BROKEN) {
            apply_break(&at, command);
        }
        for (bool is_flat = last > i; records && i <= last; i++)
            record(&at, &doc->commands.items[i], is_flat);
        i = last;
    }
    copy_up_to(&at, (uint32_t)doc->text.length, '\n');
}

void rx_page_render(rx_page *page, rx_doc *doc, uint32_t levels) {
    page->overflowed |= rx_doc_is_full(doc);
    if (!page->overflowed) render(page, doc, levels);
    rx_doc_clear(doc);
    if (page->overflowed) doc->limit = 0;
}

void rx_page_mark_end(rx_page *page) {
    if (!page->records_marks || page->overflowed) return;
    page->marks.items[page->open_marks.items[--page->open_marks.count]].to =
        (uint32_t)page->text.length - 1;
}

void rx_page_insert(rx_page *page, size_t offset, const char *bytes, size_t length) {
    if (page->overflowed || !length) return;
    rx_buffer_reserve(&page->text, length);
    char *place = page->text.bytes + offset;
    memmove(place + length, place, page->text.length - offset);
    memcpy(place, bytes, length);
    page->text.length += length;
    for (uint32_t i = page->marks.count; i-- && page->marks.items[i].from >= offset;) {
        page->marks.items[i].from += (uint32_t)length;
        page->marks.items[i].to += (uint32_t)length;
    }
    for (uint32_t i = page->groups.count; i-- && page->groups.items[i].from >= offset;) {
        page->groups.items[i].from += (uint32_t)length;
        page->groups.items[i].to += (uint32_t)length;
    }
}
