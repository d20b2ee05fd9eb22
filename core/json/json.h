/* Writes results as JSON, in the shapes of wasm/src/types.ts. Commas come by themselves. `key` is
 * NULL for an item of an array and for the whole result. */
#ifndef RX_JSON_JSON_H
#define RX_JSON_JSON_H
#include "support/diag.h"
#include "json/positions.h"

typedef struct {
    rx_buffer out;
    rx_source *source; /* the text that spans belong to; swap it to write those of another */
    bool needs_comma;
} rx_json;

/* `bracket` is one of `{`, `[` and then `}`, `]`. */
void rx_json_open(rx_json *json, const char *key, char bracket);
void rx_json_close(rx_json *json, char bracket);

void rx_json_null(rx_json *json, const char *key);
void rx_json_bool(rx_json *json, const char *key, bool value);
void rx_json_int(rx_json *json, const char *key, int64_t value);
void rx_json_bytes(rx_json *json, const char *key, const char *bytes, size_t length);
void rx_json_string(rx_json *json, const char *key, const char *text);

/* The fields `from` and `to` of the open object, for bytes of any text. */
void rx_json_offsets(rx_json *json, rx_units *units, rx_span bytes);
/* An object with only those two. */
void rx_json_stretch(rx_json *json, const char *key, rx_units *units, rx_span bytes);

/* These take spans of the clean text and write the user's offsets. */
void rx_json_span_fields(rx_json *json, rx_span span); /* `from` and `to` of the open object */
void rx_json_span(rx_json *json, const char *key, rx_span span);
void rx_json_offset(rx_json *json, const char *key, uint32_t offset);
void rx_json_range(rx_json *json, const char *key, rx_span span);
void rx_json_edit(rx_json *json, rx_span span, const char *text);
void rx_json_fix(rx_json *json, const char *key, const char *title, const rx_note *edits);
void rx_json_diagnostics(rx_json *json, const char *key, rx_diag *const *diags, uint32_t count);

#endif
