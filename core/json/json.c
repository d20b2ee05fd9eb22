#include "json/json.h"

static void start_value(rx_json *json, const char *key) {
    if (json->needs_comma) rx_write_char(&json->out, ',');
    json->needs_comma = true;
    if (!key) return;
    rx_write_char(&json->out, '"');
    rx_write(&json->out, key);
    rx_write(&json->out, "\":");
}

void rx_json_open(rx_json *json, const char *key, char bracket) {
    start_value(json, key);
    rx_write_char(&json->out, bracket);
    json->needs_comma = false;
}

void rx_json_close(rx_json *json, char bracket) {
    rx_write_char(&json->out, bracket);
    json->needs_comma = true;
}

void rx_json_null(rx_json *json, const char *key) {
    start_value(json, key);
    rx_write(&json->out, "null");
}

void rx_json_bool(rx_json *json, const char *key, bool value) {
    start_value(json, key);
    rx_write(&json->out, value ? "true" : "false");
}

void rx_json_int(rx_json *json, const char *key, int64_t value) {
    start_value(json, key);
    rx_write_int(&json->out, value);
}

void rx_json_bytes(rx_json *json, const char *key, const char *bytes, size_t length) {
    start_value(json, key);
    rx_write_char(&json->out, '"');
    size_t written = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte >= ' ' && byte != '"' && byte != '\\') continue;
        rx_write_bytes(&json->out, bytes + written, i - written);
        written = i + 1;
        rx_write_char(&json->out, '\\');
        if (byte >= ' ' || byte == '\n') {
            rx_write_char(&json->out, byte == '\n' ? 'n' : bytes[i]);
        } else {
            rx_write_format(&json->out, "u%04x", byte);
        }
    }
    if (length > written) rx_write_bytes(&json->out, bytes + written, length - written);
    rx_write_char(&json->out, '"');
}

void rx_json_string(rx_json *json, const char *key, const char *text) {
    rx_json_bytes(json, key, text, strlen(text));
}

void rx_json_offsets(rx_json *json, rx_units *units, rx_span bytes) {
    rx_json_int(json, "from", rx_position_at(units, bytes.start).offset);
    rx_json_int(json, "to", rx_position_at(units, bytes.end).offset);
}

void rx_json_stretch(rx_json *json, const char *key, rx_units *units, rx_span bytes) {
    rx_json_open(json, key, '{');
    rx_json_offsets(json, units, bytes);
    rx_json_close(json, '}');
}

static rx_span source_span(const rx_json *json, rx_span span) {
    return rx_paste_source_span(json->source->paste, span);
}

void rx_json_span_fields(rx_json *json, rx_span span) {
    rx_json_offsets(json, &json->source->units, source_span(json, span));
}

void rx_json_span(rx_json *json, const char *key, rx_span span) {
    rx_json_stretch(json, key, &json->source->units, source_span(json, span));
}

void rx_json_offset(rx_json *json, const char *key, uint32_t offset) {
    /* Asked as the end of a span, so that it stays before a margin that follows it. */
    uint32_t byte = source_span(json, (rx_span){offset ? offset - 1 : 0, offset}).end;
    rx_json_int(json, key, rx_position_at(&json->source->units, byte).offset);
}

static void write_position(rx_json *json, const char *key, uint32_t byte) {
    rx_position position = rx_position_at(&json->source->units, byte);
    rx_json_open(json, key, '{');
    rx_json_int(json, "line", position.line);
    rx_json_int(json, "column", position.column);
    rx_json_int(json, "offset", position.offset);
    rx_json_close(json, '}');
}

void rx_json_range(rx_json *json, const char *key, rx_span span) {
    span = source_span(json, span);
    rx_json_open(json, key, '{');
    write_position(json, "start", span.start);
    write_position(json, "end", span.end);
    rx_json_close(json, '}');
}

void rx_json_edit(rx_json *json, rx_span span, const char *text) {
    rx_json_open(json, NULL, '{');
    rx_json_span_fields(json, span);
    rx_json_string(json, "insert",
                   rx_paste_source_text(json->out.arena, json->source->paste, span, text));
    rx_json_close(json, '}');
}

void rx_json_fix(rx_json *json, const char *key, const char *title, const rx_note *edits) {
    rx_json_open(json, key, '{');
    rx_json_string(json, "title", title);
    rx_json_open(json, "edits", '[');
    for (; edits; edits = edits->next) rx_json_edit(json, edits->span, edits->text);
    rx_json_close(json, ']');
    rx_json_close(json, '}');
}

static void write_diagnostic(rx_json *json, const rx_diag *diag) {
    rx_json_open(json, NULL, '{');
    rx_json_string(json, "severity", rx_severity_name(rx_code_severity(diag->code)));
    rx_json_string(json, "code", rx_code_name(diag->code));
    rx_json_string(json, "message", diag->message);
    rx_json_range(json, "range", diag->span);
    if (diag->basis == RX_BEYOND_TVM) rx_json_bool(json, "beyondTvm", true);
    if (diag->basis == RX_SEEN_IN_RUN) rx_json_bool(json, "fromRun", true);
    if (diag->help) rx_json_string(json, "help", diag->help);
    if (diag->related) {
        rx_json_open(json, "related", '[');
        for (const rx_note *note = diag->related; note; note = note->next) {
            rx_json_open(json, NULL, '{');
            rx_json_string(json, "message", note->text);
            rx_json_range(json, "range", note->span);
            rx_json_close(json, '}');
        }
        rx_json_close(json, ']');
    }
    if (diag->fix_title) rx_json_fix(json, "fix", diag->fix_title, diag->edits);
    rx_json_close(json, '}');
}

void rx_json_diagnostics(rx_json *json, const char *key, rx_diag *const *diags, uint32_t count) {
    /* Growing by doubling would leave as much again behind in the arena. */
    enum { USUAL_BYTES = 256 };
    rx_buffer_reserve(&json->out, (size_t)count * USUAL_BYTES);
    rx_json_open(json, key, '[');
    for (uint32_t i = 0; i < count; i++) write_diagnostic(json, diags[i]);
    rx_json_close(json, ']');
}
