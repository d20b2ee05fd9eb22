/* What came of a run, as JSON. A tensor is only named there, and its bytes are fetched apart. */
#include <math.h>

#include "api/run.h"
#include "doc/literal.h"
#include "run/convert.h"
#include "run/layout.h"
#include "run/text.h"
#include "sinfo/describe.h"

void rx_json_real_text(rx_json *json, const char *key, double value) {
    char room[64];
    rx_buffer text = {.arena = json->out.arena, .bytes = room, .capacity = sizeof room};
    if (isfinite(value))
        rx_write_float(&text, value);
    else
        rx_write(&text, isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
    rx_json_string(json, key, rx_buffer_text(&text));
}

static void write_extents(rx_json *json, const char *key, const rx_run_value *value) {
    rx_json_open(json, key, '[');
    for (uint32_t i = 0; i < value->count; i++) rx_json_int(json, NULL, value->dims[i]);
    rx_json_close(json, ']');
}

/* The narrowest type of C and of JavaScript that holds every value of a dtype. */
static rx_dtype machine_dtype(rx_dtype dtype) {
    uint32_t bits = 8;
    if (rx_dtype_is_real(dtype)) return dtype == RX_FLOAT64 ? dtype : RX_FLOAT32;
    while (bits < rx_dtype_bits(dtype)) bits *= 2;
    return RX_DTYPE(rx_dtype_kind_of(dtype), bits, 1);
}

static void write_tensor(rx_json *json, struct rx_held_runs *runs, const rx_run_value *value) {
    rx_arena *arena = &runs->arena;
    rx_tensor elements = rx_elements_of(value), stored = elements;
    stored.dtype = machine_dtype(elements.dtype);
    if (stored.dtype != elements.dtype) {
        stored.data = rx_alloc_array(arena, stored.count, rx_dtype_bytes(stored.dtype));
        rx_convert_elements(&stored, &elements);
    }
    relax_value tensor = {.kind = RELAX_TENSOR,
                          .dtype = rx_dtype_text(arena, elements.dtype),
                          .stored_as = rx_dtype_text(arena, stored.dtype),
                          .count = elements.rank,
                          .dims = elements.shape,
                          .data = stored.data,
                          .size = rx_tensor_bytes(&stored)};
    rx_json_string(json, "dtype", tensor.dtype);
    write_extents(json, "shape", value);
    rx_json_string(json, "storedAs", tensor.stored_as);
    rx_json_int(json, "tensor", runs->tensors.count);
    RX_PUSH(arena, runs->tensors, tensor);
}

static void write_value(rx_json *json, const char *key, struct rx_held_runs *runs,
                        const rx_run_value *value) {
    rx_buffer text = {.arena = &runs->arena};
    if (value->kind == RX_R_NULL) {
        /* TVM does not tell the null object from the empty tuple. */
        rx_json_open(json, key, '[');
        rx_json_close(json, ']');
    } else if (value->kind == RX_R_STRING) {
        rx_json_bytes(json, key, value->string->text, value->string->length);
    } else if (value->kind == RX_R_SCALAR && value->dtype == RX_BOOL) {
        rx_json_bool(json, key, value->scalar.integer);
    } else if (value->kind == RX_R_TUPLE) {
        rx_json_open(json, key, '[');
        for (uint32_t i = 0; i < value->count; i++) write_value(json, NULL, runs, value->fields[i]);
        rx_json_close(json, ']');
    } else {
        rx_json_open(json, key, '{');
        if (value->kind == RX_R_TENSOR) {
            write_tensor(json, runs, value);
        } else if (value->kind == RX_R_SHAPE) {
            write_extents(json, "dims", value);
        } else if (value->kind != RX_R_SCALAR) {
            rx_json_string(json, "object", rx_value_description(&runs->arena, value));
        } else if (rx_dtype_is_real(value->dtype)) {
            rx_json_real_text(json, "real", value->scalar.real);
        } else {
            rx_write_scalar(&text, value->scalar);
            rx_json_string(json, "integer", rx_buffer_text(&text));
        }
        rx_json_close(json, '}');
    }
}

static void write_cost(rx_json *json, rx_cost cost) {
    rx_json_int(json, "operations", (int64_t)cost.operations);
    rx_json_int(json, "traffic", (int64_t)cost.traffic);
}

static void write_binding(rx_json *json, struct rx_held_runs *runs, const rx_function *function,
                          const rx_frame_slot *slot) {
    const rx_var *var = slot->var;
    rx_json_open(json, NULL, '{');
    rx_json_string(json, "name", var->name->text);
    rx_json_string(json, "function", function->name->text);
    rx_json_span_fields(json, var->span);
    if (var->binding) rx_json_span(json, "statement", var->binding->statement);
    rx_json_int(json, "times", (int64_t)slot->times);
    write_cost(json, slot->cost);
    rx_json_int(json, "bytes", (int64_t)slot->bytes);
    const rx_run_value *value = slot->snapshot;
    if (value) write_value(json, "value", runs, value);
    if (value && value->kind == RX_R_TENSOR && rx_first_unwritten(value) < value->tensor.elements)
        rx_json_int(json, "unwrittenFrom", (int64_t)rx_first_unwritten(value));
    rx_json_close(json, '}');
}

static void write_bindings(rx_json *json, struct rx_held_runs *runs, const rx_run *run,
                           bool profiles) {
    rx_json_open(json, "bindings", '[');
    for (uint32_t i = 0; i < run->entered.count; i++) {
        const rx_frame_layout *layout = run->entered.items[i];
        for (uint32_t k = 0; k < layout->slots.count; k++) {
            const rx_frame_slot *slot = layout->slots.items[k];
            if (slot->times && (profiles || slot->is_watched))
                write_binding(json, runs, layout->function, slot);
        }
    }
    rx_json_close(json, ']');
}

static void write_entry(rx_json *json, rx_held_run *held) {
    const rx_run_request *request = &held->request;
    const rx_module *module = held->run.module;
    if (request->chosen) rx_json_string(json, "entry", request->chosen->name->text);
    rx_json_open(json, "entries", '[');
    for (uint32_t i = 0; module && i < module->globals.count; i++)
        if (rx_is_runnable(module->globals.items[i]))
            rx_json_string(json, NULL, module->globals.items[i]->name->text);
    rx_json_close(json, ']');
    rx_json_open(json, "inputs", '[');
    for (uint32_t i = 0; i < request->param_count; i++) {
        const rx_entry_param *param = &request->params[i];
        rx_json_open(json, NULL, '{');
        rx_json_string(json, "name", param->name->text);
        rx_json_string(json, "sinfo", rx_sinfo_text(&held->run.cx, param->sinfo));
        rx_json_bool(json, "madeUp", !param->given);
        rx_json_close(json, '}');
    }
    rx_json_close(json, ']');
    rx_json_open(json, "sizes", '[');
    for (uint32_t i = 0; i < held->run.sizes.count; i++) {
        rx_json_open(json, NULL, '[');
        rx_json_string(json, NULL, held->run.sizes.items[i].name->text);
        rx_json_int(json, NULL, held->run.sizes.items[i].value);
        rx_json_close(json, ']');
    }
    rx_json_close(json, ']');
}

void rx_write_run(rx_json *json, relax_analysis *holder, relax_analysis *analysis,
                  rx_held_run *held, bool profiles) {
    rx_run *run = &held->run;
    json->source = &analysis->source;
    rx_json_bool(json, "ok", held->request.result);
    if (held->request.result && !run->options.is_dry)
        write_value(json, "value", holder->runs, held->request.result);
    rx_json_diagnostics(json, "diagnostics", run->cx.diags.items, run->cx.diags.count);
    write_entry(json, held);
    rx_json_bool(json, "madeUpConstants", run->constants_note);
    rx_json_bytes(json, "printed", run->printed.length ? run->printed.bytes : "",
                  run->printed.length);
    rx_json_open(json, "cost", '{');
    write_cost(json, run->cost);
    rx_json_int(json, "peakBytes", (int64_t)run->budget.peak_memory);
    rx_json_real_text(json, "seconds", rx_run_seconds(run));
    rx_json_close(json, '}');
    write_bindings(json, holder->runs, run, profiles);
}
