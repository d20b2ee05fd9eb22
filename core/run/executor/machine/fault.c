/* Puts a fault into words. Each gives false, for its caller to pass on. */
#include "run/executor/machine/machine.h"
#include "support/buffer.h"

/* Gives the counters of a strip's loop the values that they have `ahead` steps into the strip. */
static void move_counters(const rx_code_loop *loop, uint32_t ahead) {
    if (!loop) return;
    loop->counter->uniform += ahead;
    int64_t number = (int64_t)(loop->counter->uniform[0] - loop->start->uniform[0]);
    for (uint32_t i = loop->merged.count; i--; number /= loop->merged.items[i].count) {
        const rx_code_axis *axis = &loop->merged.items[i];
        rx_set_register_index(axis->counter, axis->start + number % axis->count);
    }
}

static void write_scope(rx_buffer *text, const rx_code_scope *scope) {
    if (scope->outer) {
        write_scope(text, scope->outer);
        rx_write(text, ", ");
    }
    rx_write_format(text, "%s = %lld", scope->name, (long long)rx_first_lane_of(&scope->value));
}

RX_PRINTF(4)
static bool fail(rx_machine *machine, rx_kernel_status status, rx_span span, const char *format,
                 ...) {
    va_list arguments;
    va_start(arguments, format);
    machine->outcome.message = rx_vformat(machine->messages, format, arguments);
    va_end(arguments);
    machine->outcome.status = status;
    machine->outcome.span = span;
    return false;
}

static void locate(rx_machine *machine, const rx_code_site *site, uint32_t lane) {
    machine->outcome.argument = site->argument;
    if (!site->scope) return;
    move_counters(machine->row_loop, lane / machine->columns);
    move_counters(machine->column_loop, lane % machine->columns);
    rx_buffer text = {.arena = machine->messages};
    write_scope(&text, site->scope);
    machine->outcome.loops = rx_buffer_text(&text);
}

bool rx_fault_index(rx_machine *machine, const rx_code_site *site, uint32_t lane, int64_t index,
                    int64_t extent) {
    locate(machine, site, lane);
    machine->outcome.axis = site->axis < 0 ? 0 : (uint32_t)site->axis;
    machine->outcome.index = index;
    machine->outcome.extent = extent;
    if (site->axis < 0)
        return fail(machine, RX_KERNEL_INDEX_OUT_OF_RANGE, site->span,
                    "`%s` reaches element %lld of the memory behind it, which has %lld",
                    site->buffer, (long long)index, (long long)extent);
    return fail(machine, RX_KERNEL_INDEX_OUT_OF_RANGE, site->span,
                "index %lld is out of range for axis %d of `%s`, whose extent is %lld",
                (long long)index, site->axis, site->buffer, (long long)extent);
}

bool rx_fault_zero(rx_machine *machine, const rx_code_site *site, uint32_t lane) {
    locate(machine, site, lane);
    if (!site->assertion)
        return fail(machine, RX_KERNEL_ZERO_DIVISOR, site->span, "an integer is divided by zero");
    rx_kexprs parts = site->assertion->assertion.message;
    rx_buffer text = {.arena = machine->messages};
    for (uint32_t i = 0; i < parts.count; i++)
        if (parts.items[i]->kind == RX_K_STRING) rx_write(&text, parts.items[i]->name->text);
    const char *separator = text.length ? ": " : "";
    return fail(machine, RX_KERNEL_FAILED_ASSERTION, site->span, "the assertion fails%s%s",
                separator, rx_buffer_text(&text));
}

/* As `B[3, 0]`. */
static const char *element_text(rx_machine *machine, const rx_plan_memory *memory, size_t place) {
    uint64_t rest = (place - memory->offset) % memory->copy_size;
    if (memory->element_bytes) rest /= memory->element_bytes;
    rx_buffer text = {.arena = machine->messages};
    rx_write_format(&text, "%s[", memory->name);
    for (uint32_t i = 0; i < memory->rank; i++) {
        uint64_t stride = memory->strides[i] ? (uint64_t)memory->strides[i] : UINT64_MAX;
        rx_write_format(&text, "%s%llu", i ? ", " : "", (unsigned long long)(rest / stride));
        rest %= stride;
    }
    rx_write(&text, memory->rank ? "]" : "()]");
    return rx_buffer_text(&text);
}

bool rx_fault_unwritten_read(rx_machine *machine, const rx_code_site *site, uint32_t lane,
                             const rx_plan_memory *memory, size_t place) {
    locate(machine, site, lane);
    return fail(machine, RX_KERNEL_UNWRITTEN_READ, site->span,
                "`%s` is read, but nothing has written it", element_text(machine, memory, place));
}

bool rx_fault_unwritten_output(rx_machine *machine, const rx_plan_memory *memory, size_t place) {
    machine->outcome.argument = memory->argument;
    return fail(machine, RX_KERNEL_UNWRITTEN_OUTPUT, memory->span,
                "the kernel leaves `%s` of its output unwritten",
                element_text(machine, memory, place));
}

bool rx_fault_memory(rx_machine *machine, const rx_plan_memory *memory) {
    machine->outcome.argument = memory->argument;
    if (memory->is_temporary || memory->argument >= 0)
        return fail(machine, RX_KERNEL_OUT_OF_MEMORY, memory->span,
                    "the kernel needs more memory than is left");
    return fail(machine, RX_KERNEL_OUT_OF_MEMORY, memory->span,
                "`%s` needs %s%llu bytes, which is more memory than is left", memory->name,
                memory->size == INT64_MAX ? "over " : "", (unsigned long long)memory->size);
}

bool rx_fault_work(rx_machine *machine, const rx_code_site *site) {
    rx_span span = site ? site->span : (rx_span){0};
    if (machine->budget->is_cancelled)
        return fail(machine, RX_KERNEL_CANCELLED, span, "the run was cancelled");
    return fail(machine, RX_KERNEL_OUT_OF_WORK, span, "%s needs more work than is left",
                site ? "this loop" : "the kernel");
}
