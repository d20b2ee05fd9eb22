#include "doc/doc.h"

#include "doc/columns.h"

void rx_doc_measure(rx_doc *doc, size_t start) {
    size_t length = doc->text.length - start;
    if (length) doc->surplus += (uint32_t)(length - rx_columns(doc->text.bytes + start, length));
}

void rx_doc_text(rx_doc *doc, const char *bytes, size_t length) {
    if (rx_doc_is_full(doc)) return;
    size_t start = doc->text.length;
    rx_write_bytes(&doc->text, bytes, length);
    rx_doc_measure(doc, start);
}

void rx_doc_name(rx_doc *doc, const rx_name *name) {
    if (rx_doc_is_full(doc)) return;
    size_t start = doc->text.length, length = name->length;
    char *end = rx_buffer_reserve(&doc->text, length + RX_NAME_PADDING);
    for (size_t i = 0; i < length; i += RX_NAME_PADDING)
        memcpy(end + i, name->text + i, RX_NAME_PADDING);
    doc->text.length = start + length;
    if (!name->is_plain) rx_doc_measure(doc, start);
}

void rx_doc_add(rx_doc *doc, rx_doc_kind kind, int32_t value) {
    uint32_t offset = (uint32_t)doc->text.length;
    RX_PUSH(doc->text.arena, doc->commands,
            (rx_doc_command){kind, offset, offset - doc->surplus, value});
}

const char *rx_doc_excerpt(rx_doc *doc) {
    rx_buffer *text = &doc->text;
    if (text->length > RX_EXCERPT_BYTES) {
        text->length = RX_EXCERPT_BYTES;
        while ((text->bytes[text->length] & 0xC0) == 0x80) text->length--;
        rx_write(text, "...");
    }
    return rx_buffer_text(text);
}

static void move_commands(rx_doc_command *to, const rx_doc_command *from, uint32_t count,
                          uint32_t bytes, uint32_t columns) {
    for (uint32_t i = 0; i < count; i++) {
        to[i] = (rx_doc_command){from[i].kind, from[i].offset + bytes, from[i].column + columns,
                                 from[i].value};
    }
}

const rx_doc *rx_doc_copy(rx_arena *arena, const rx_doc *doc, rx_doc_position start) {
    rx_doc *copy = RX_NEW(arena, rx_doc);
    copy->text.length = doc->text.length - start.offset;
    if (copy->text.length)
        copy->text.bytes = RX_COPY(arena, doc->text.bytes + start.offset, copy->text.length);
    copy->surplus = doc->surplus - start.surplus;
    uint32_t count = copy->commands.count = doc->commands.count - start.command;
    if (count) {
        copy->commands.items = rx_alloc_array(arena, count, sizeof(rx_doc_command));
        move_commands(copy->commands.items, doc->commands.items + start.command, count,
                      -start.offset, start.surplus - start.offset);
    }
    return copy;
}

void rx_doc_append(rx_doc *doc, const rx_doc *part) {
    if (rx_doc_is_full(doc)) return;
    uint32_t offset = (uint32_t)doc->text.length, count = part->commands.count;
    while (doc->commands.capacity - doc->commands.count <= count) {
        doc->commands.items = rx_vec_grow(doc->text.arena, doc->commands.items,
                                          &doc->commands.capacity, sizeof(rx_doc_command));
    }
    move_commands(doc->commands.items + doc->commands.count, part->commands.items, count, offset,
                  offset - doc->surplus);
    doc->commands.count += count;
    if (part->text.length) rx_write_bytes(&doc->text, part->text.bytes, part->text.length);
    doc->surplus += part->surplus;
}
