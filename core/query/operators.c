#include "query/operators.h"

#include "query/words.h"

static const char *after(const char *text, const char *prefix) {
    return rx_starts_with(text, prefix) ? text + strlen(prefix) : text;
}

/* Whether an import above the first program says `relax as root`. */
static bool is_alias_of_relax(const rx_query *q, const char *root) {
    const rx_program *program = q->program;
    rx_span rest = {0, program->modules.count ? program->modules.items[0]->span.start : 0};
    const char *const wanted[] = {"relax", "as", root};
    size_t matched = 0;
    while (rest.start < rest.end && matched < RX_COUNT(wanted)) {
        rx_span word = rx_next_word(program->text, &rest).span;
        matched = rx_text_is(program->text, word, wanted[matched]) ? matched + 1 : 0;
    }
    return matched == RX_COUNT(wanted);
}

const char *rx_relax_member(const rx_query *q, const char *path) {
    path = after(after(path, "tvm."), "script.");
    const char *dot = strchr(path, '.');
    if (!dot) return NULL;
    const char *root = rx_text_copy(q->scratch, path, (rx_span){0, (uint32_t)(dot - path)});
    if (!rx_is_listed("R relax", root) && !is_alias_of_relax(q, root)) return NULL;
    return after(dot + 1, "op.");
}

const rx_op *rx_op_written(const rx_query *q, rx_span path) {
    const char *text = rx_text_copy(q->scratch, q->program->text, path);
    const char *member = rx_relax_member(q, text);
    return member ? rx_op_find(member) : NULL;
}

const char *rx_op_signature(rx_arena *arena, const rx_op *op) {
    rx_buffer out = {.arena = arena};
    rx_write_format(&out, "R.%s(", rx_op_name(op));
    for (uint32_t i = 0; i < rx_op_param_count(op); i++) {
        rx_param_info param = rx_op_param(op, i);
        if (i) rx_write(&out, ", ");
        if (param.is_variadic) rx_write_char(&out, '*');
        rx_write(&out, param.name);
        if (!param.default_text || param.is_variadic) continue;
        rx_write_char(&out, '=');
        rx_write(&out, param.default_text);
    }
    rx_write_char(&out, ')');
    return rx_buffer_text(&out);
}

static const char *const fusion_names[] = {
    [RX_FUSION_OPAQUE] = "opaque",       [RX_FUSION_ELEMENTWISE] = "elementwise",
    [RX_FUSION_BROADCAST] = "broadcast", [RX_FUSION_INJECTIVE] = "injective",
    [RX_FUSION_REDUCTION] = "reduction", [RX_FUSION_COMPLEX] = "complex",
};

void rx_json_operator(const rx_query *q, const char *key, const rx_op *op) {
    rx_json *json = q->json;
    rx_json_open(json, key, '{');
    rx_json_string(json, "name", rx_format(q->scratch, "R.%s", rx_op_name(op)));
    rx_json_string(json, "family", rx_op_family(op));
    rx_json_string(json, "summary", rx_op_summary(op));
    rx_json_string(json, "signature", rx_op_signature(q->scratch, op));
    rx_json_string(json, "fusion", fusion_names[rx_op_fusion(op)]);
    rx_json_open(json, "parameters", '[');
    for (uint32_t i = 0; i < rx_op_param_count(op); i++) {
        rx_param_info param = rx_op_param(op, i);
        rx_json_open(json, NULL, '{');
        rx_json_string(json, "name", param.name);
        rx_json_string(json, "kind", param.kind);
        if (param.default_text) rx_json_string(json, "default", param.default_text);
        if (param.is_variadic) rx_json_bool(json, "variadic", true);
        rx_json_close(json, '}');
    }
    rx_json_close(json, ']');
    rx_json_close(json, '}');
}

void rx_query_operators(const rx_query *q) {
    rx_json_open(q->json, NULL, '[');
    for (uint32_t i = 0; i < rx_op_count(); i++) rx_json_operator(q, NULL, rx_op_at(i));
    rx_json_close(q->json, ']');
}
