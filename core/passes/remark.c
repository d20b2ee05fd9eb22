#include "passes/remark.h"

#include "ops/ops.h"

static void write_code(rx_buffer *out, const char *prefix, const char *name) {
    rx_write_format(out, "`%s%s`", prefix, name);
}

static void write_value(rx_buffer *out, const rx_expr *value) {
    const rx_call *call = &value->call;
    switch (value->kind) {
    case RX_X_VAR: write_code(out, "", value->var->name->text); break;
    case RX_X_GLOBAL: write_code(out, "", value->global->name->text); break;
    case RX_X_EXTERN: write_code(out, "", value->string->text); break;
    case RX_X_CONSTANT: rx_write(out, "a constant"); break;
    case RX_X_SHAPE: rx_write(out, "a shape"); break;
    case RX_X_TUPLE: rx_write(out, "a tuple"); break;
    case RX_X_FIELD: rx_write(out, "a field of a tuple"); break;
    case RX_X_IF: rx_write(out, "an `if`"); break;
    case RX_X_FUNCTION: rx_write(out, "a local function"); break;
    case RX_X_CALL:
        if (call->op && !rx_op_has(call->op, RX_CALLS | RX_CALLS_KERNEL))
            write_code(out, "R.", rx_op_name(call->op));
        else
            write_value(out, call->op ? call->operands[0] : call->callee);
        break;
    default: rx_write(out, "a literal");
    }
}

/* Whether `*text` starts with `slot`, which it then moves past. */
static bool takes(const char **text, const char *slot) {
    size_t length = strlen(slot);
    if (strncmp(*text, slot, length) != 0) return false;
    *text += length;
    return true;
}

void rx_write_remark(rx_buffer *out, const rx_remark *remark, uint32_t line) {
    for (const char *text = remark->wording; *text;) {
        if (*text != '{') {
            rx_write_char(out, *text++);
        } else if (takes(&text, "{var}")) {
            write_code(out, "", remark->var->name->text);
        } else if (takes(&text, "{name}")) {
            write_code(out, "", remark->name->text);
        } else if (takes(&text, "{value}")) {
            write_value(out, remark->value);
        } else if (takes(&text, "{text}")) {
            rx_write(out, remark->text);
        } else if (takes(&text, "{number}")) {
            rx_write_int(out, remark->number);
        } else if (takes(&text, "{s}")) {
            rx_write(out, remark->number == 1 ? "" : "s");
        } else if (takes(&text, "{place}")) {
            rx_write_format(out, "line %u", line);
        } else {
            rx_write_bytes(out, text++, 1);
        }
    }
}
