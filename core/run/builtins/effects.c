/* Printing and assertions, and the operators that only mark a value. */
#include <stdlib.h>

#include "run/builtins/builtin.h"
#include "run/interpret.h"
#include "run/text.h"

/* Writes the field that starts at `{`, and gives what follows it; NULL after a fault. */
static const char *write_field(rx_run *run, rx_buffer *out, const char *field, rx_run_values values,
                               size_t *next) {
    const char *end = strchr(field, '}');
    size_t index = field[1] >= '0' && field[1] <= '9' ? strtoul(field + 1, NULL, 10) : (*next)++;
    if (!end || index >= values.count)
        return rx_run_fail(run, RX_E_RUN_ARGUMENT,
                           end ? "the format has more fields than there are values"
                               : "a `{` in the format is not closed");
    rx_write_run_value(out, values.items[index]);
    return end + 1;
}

/* As Python's `format` does with `{}` and `{0}`. Without a format, `separator` joins the values.
 * NULL after a fault. */
static const char *format_values(rx_run *run, const rx_invocation *in, uint32_t first,
                                 const char *separator) {
    enum { WORK_PER_BYTE = 50 };
    const rx_run_value *format = rx_builtin_argument(run, in, in->count - 1, RX_R_STRING);
    if (!format) return NULL;
    rx_run_values values = {in->args + first, in->count - first - 1};
    rx_buffer out = {.arena = &run->cx.scratch};
    for (uint32_t i = 0; i < values.count; i++) {
        if (!rx_require_written(run, values.items[i], "a value to show")) return NULL;
        if (format->string->length) continue;
        if (i) rx_write(&out, separator);
        rx_write_run_value(&out, values.items[i]);
    }
    size_t next = 0;
    for (const char *at = format->string->text; *at;) {
        bool is_escape = (*at == '{' || *at == '}') && at[1] == *at;
        if (*at == '{' && !is_escape) {
            if (!(at = write_field(run, &out, at, values, &next))) return NULL;
        } else {
            rx_write_char(&out, *at);
            at += 1 + is_escape;
        }
    }
    return rx_run_spend(run, (uint64_t)out.length * WORK_PER_BYTE) ? rx_buffer_text(&out) : NULL;
}

static rx_run_value *print(rx_run *run, const rx_invocation *in) {
    if (run->options.is_dry || run->printed.length > RX_MAX_PRINTED_BYTES) return rx_new_void(run);
    const char *line = format_values(run, in, 0, " ");
    if (!line) return NULL;
    rx_write_format(&run->printed, "%s\n", line);
    if (run->printed.length > RX_MAX_PRINTED_BYTES)
        rx_write_format(&run->printed, "... (the rest passes the limit of %d MiB)\n",
                        RX_MAX_PRINTED_BYTES >> 20);
    return rx_new_void(run);
}

static rx_run_value *assert_holds(rx_run *run, const rx_invocation *in) {
    bool holds = run->options.is_dry;
    if (!holds && !rx_read_condition(run, in->args[0], &holds)) return NULL;
    if (holds) return rx_new_void(run);
    const char *message = format_values(run, in, 1, ", ");
    if (!message) return NULL;
    return rx_run_fail(run, RX_E_RUN_ASSERTION, "the assertion fails%s%.1000s",
                       *message ? ": " : "", message);
}

static rx_run_value *same(rx_run *run, const rx_invocation *in) {
    (void)run;
    return in->args[0];
}

/* There is one device, so a copy to another is just a copy. */
static rx_run_value *copy(rx_run *run, const rx_invocation *in) {
    bool is_readable = run->options.is_dry || rx_require_written(run, in->args[0], "the tensor");
    return is_readable ? rx_snapshot(run, in->args[0]) : NULL;
}

static rx_run_value *null_value(rx_run *run, const rx_invocation *in) {
    (void)in;
    return rx_new_value(run, RX_R_NULL, 0);
}

const rx_run_builtin rx_effect_builtins[] = {
    RX_RUN_BUILTIN("R.print", print, RX_R_ANY),
    RX_RUN_BUILTIN("R.assert_op", assert_holds, RX_R_ANY, RX_R_ANY),
    RX_RUN_BUILTIN("R.hint_on_device", same, RX_R_ANY),
    RX_RUN_BUILTIN("R.builtin.stop_lift_params", same, RX_R_ANY),
    RX_RUN_BUILTIN("R.to_vdevice", copy, RX_R_TENSOR),
    RX_RUN_BUILTIN("vm.builtin.copy", same, RX_R_ANY),
    RX_RUN_BUILTIN("vm.builtin.to_device", copy, RX_R_TENSOR),
    {.name = "R.null_value", .run = null_value},
    {.name = "vm.builtin.null_value", .run = null_value},
    {0},
};
