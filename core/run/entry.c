#include "run/entry.h"

#include "run/fault.h"
#include "run/inputs/given.h"
#include "run/inputs/made_up.h"
#include "run/interpret.h"
#include "run/match.h"

/* ---- The entry */

/* Without a name, the higher is chosen, and of equals the last, which may call the others. */
static int merit_of(const rx_run_request *request, const rx_global *global) {
    if (!rx_is_runnable(global)) return 0;
    if (request->entry) return rx_name_is(global->name, request->entry);
    if (request->model && rx_name_is(global->name, request->model->chosen->name->text)) return 5;
    if (rx_name_is(global->name, "main")) return 4;
    return global->kernel ? 1 : global->function->is_private ? 2 : 3;
}

static void reject_entry(rx_run *run, const rx_run_request *request) {
    enum { LONGEST_LIST = 200 };
    if (request->module > run->program->modules.count) {
        rx_run_fail(run, RX_E_RUN_ENTRY, "there is no program %u in the text", request->module);
        return;
    }
    if (!request->entry) {
        rx_run_fail(run, RX_E_RUN_ENTRY, "there is no function or kernel to run");
        return;
    }
    rx_run_fail(run, RX_E_RUN_ENTRY, "there is no function or kernel `%.100s` to run",
                request->entry);
    rx_buffer names = {.arena = &run->cx.scratch};
    for (uint32_t i = 0; i < run->program->modules.count; i++) {
        const rx_module *module = run->program->modules.items[i];
        for (uint32_t k = module->globals.count; k-- && names.length < LONGEST_LIST;)
            if (rx_is_runnable(module->globals.items[k]))
                rx_write_format(&names, "%s`%s`", names.length ? ", " : "",
                                module->globals.items[k]->name->text);
    }
    if (names.length) rx_diag_help(&run->cx, rx_run_fault(run), "try %s", rx_buffer_text(&names));
}

static bool choose_entry(rx_run *run, rx_run_request *request) {
    int best = 0;
    for (uint32_t i = 0; i < run->program->modules.count; i++) {
        const rx_module *module = run->program->modules.items[i];
        for (uint32_t k = 0; k < module->globals.count; k++) {
            int merit = merit_of(request, module->globals.items[k]);
            if (!merit || merit < best || (request->module && request->module != i + 1)) continue;
            best = merit;
            run->module = module;
            run->entry = request->chosen = module->globals.items[k];
        }
    }
    if (!best) reject_entry(run, request);
    return best;
}

static void list_params(rx_run *run, rx_run_request *request) {
    rx_context *cx = &run->cx;
    const rx_global *entry = request->chosen;
    const rx_kernel *kernel = entry->kernel;
    request->param_count = kernel ? kernel->param_count : entry->function->param_count;
    request->params = RX_NEW_ARRAY(&cx->arena, rx_entry_param, request->param_count);
    for (uint32_t i = 0; i < request->param_count && !kernel; i++) {
        const rx_var *var = entry->function->params[i];
        request->params[i] = (rx_entry_param){var->name, var->span, var->sinfo, .key = var};
    }
    for (uint32_t i = 0; i < request->param_count && kernel; i++) {
        rx_symbol *var = kernel->params[i].var;
        const rx_kbuffer *buffer = kernel->params[i].buffer;
        rx_entry_param *param = &request->params[i];
        *param = (rx_entry_param){var->name, kernel->params[i].span, .key = var};
        if (!buffer) {
            param->sinfo = rx_sinfo_prim(cx, var->dtype, rx_dim_symbol(var));
            continue;
        }
        const rx_dim **dims = RX_NEW_ARRAY(&cx->scratch, const rx_dim *, buffer->shape.count + 1);
        for (uint32_t k = 0; dims && k < buffer->shape.count; k++)
            if (!(dims[k] = buffer->shape.items[k]->dim)) dims = NULL;
        param->sinfo = rx_sinfo_tensor(cx, buffer->dtype, (int32_t)buffer->shape.count, dims, NULL);
        param->name = buffer->name;
        param->key = buffer->data;
    }
}

/* ---- Its inputs */

static bool reject_count(rx_run *run, const rx_run_request *request, size_t count) {
    return rx_run_fail(run, RX_E_RUN_INPUT, "`%s` takes %u input%s, but it is given %zu",
                       request->chosen->name->text, request->param_count,
                       request->param_count == 1 ? "" : "s", count);
}

static bool assign_inputs(rx_run *run, rx_run_request *request) {
    rx_map by_name = {0};
    for (uint32_t i = 0; i < request->param_count; i++)
        rx_map_put(&run->cx.scratch, &by_name, request->params[i].name, &request->params[i]);
    for (size_t i = 0; i < request->input_count; i++) {
        const relax_value *given = &request->inputs[i];
        if (!given->name && request->input_count != request->param_count)
            return reject_count(run, request, request->input_count);
        rx_entry_param *param = given->name ? rx_map_get(&by_name, rx_intern(&run->cx, given->name))
                                            : &request->params[i];
        if (!param)
            return rx_run_fail(run, RX_E_RUN_INPUT, "`%s` has no parameter `%.100s`",
                               request->chosen->name->text, given->name);
        if (given->kind != RELAX_MADE_UP) param->given = given;
    }
    return true;
}

/* Its symbols get their values from it, so that the other inputs fit. */
static bool accept(rx_run *run, rx_entry_param *param, rx_run_value *value) {
    rx_value_match match = {param->value = value, param->sinfo, .name = param->name};
    if (!value) return false;
    if (rx_define_by_values(run, RX_E_RUN_INPUT, &match, 1)) return true;
    rx_dtype dtype = param->sinfo->dtype;
    if (value->kind == RX_R_TENSOR && dtype && value->dtype != dtype)
        rx_diag_help(&run->cx, rx_run_fault(run), "convert it first, as with `.astype(\"%s\")`",
                     rx_dtype_text(&run->cx.scratch, dtype));
    return false;
}

/* A lone number fills a tensor whose shape the others may settle, so it is read after them. */
static bool is_one_number(const relax_value *given) {
    return given->kind == RELAX_SCALAR ||
           (given->kind == RELAX_LITERAL && !memchr(given->data, '[', given->size));
}

static bool read_given(rx_run *run, rx_run_request *request, bool reads_fillers) {
    for (uint32_t i = 0; i < request->param_count; i++) {
        rx_entry_param *param = &request->params[i];
        if (!param->given ||
            reads_fillers != (param->sinfo->kind == RX_S_TENSOR && is_one_number(param->given)))
            continue;
        run->place = param->span;
        const char *label = rx_format(&run->cx.scratch, "`%s`", param->name->text);
        if (!accept(run, param, rx_read_input(run, param->given, param->sinfo, label)))
            return false;
    }
    return true;
}

/* So that a model that is too large is refused before any of its weights is made. */
static bool has_room_for_the_rest(rx_run *run, const rx_run_request *request) {
    double bytes = 0;
    for (uint32_t i = 0; i < request->param_count && !run->has_stopped; i++) {
        run->place = request->params[i].span;
        if (!request->params[i].value) bytes += rx_least_bytes(run, request->params[i].sinfo);
    }
    if (run->has_stopped) return false;
    if (bytes <= (double)(run->budget.memory_limit - run->budget.memory)) return true;
    run->place = request->chosen->name_span;
    return rx_lack_memory(run, bytes < 0x1p63 ? (uint64_t)bytes : 0);
}

static bool make_up_the_rest(rx_run *run, rx_run_request *request) {
    const rx_function *function = request->chosen->kernel ? NULL : request->chosen->function;
    const rx_attr *stated = function ? rx_dict_get(&function->attrs, "num_input") : NULL;
    int64_t first_weight = !function                            ? request->param_count
                           : stated && stated->kind == RX_A_INT ? stated->integer
                                                                : 1;
    if (!function) rx_find_needs(run, request->chosen);
    bool has_source = false; /* a kernel that only works in place needs numbers to work on */
    for (uint32_t i = 0; i < request->param_count; i++) {
        const rx_entry_param *param = &request->params[i];
        if (!param->value && !run->needs) rx_find_needs(run, request->chosen);
        if (!param->value && param->sinfo->kind != RX_S_PRIM)
            rx_sinfo_visit_symbols(param->sinfo, rx_settle_symbol, run);
        has_source |= param->sinfo->kind == RX_S_TENSOR && !rx_need_of(run, param->key)->is_written;
    }
    if (!has_room_for_the_rest(run, request)) return false;
    for (uint32_t i = 0; i < request->param_count; i++) {
        rx_entry_param *param = &request->params[i];
        if (param->value) continue;
        run->place = param->span;
        const rx_need *need = rx_need_of(run, param->key);
        rx_making making = {need, i, i >= first_weight, need->is_written && has_source};
        if (!accept(run, param, rx_make_up(run, param->sinfo, making))) return false;
    }
    return true;
}

static bool borrow_inputs(rx_run *run, rx_run_request *request) {
    const rx_run_request *model = request->model;
    if (model->param_count != request->param_count)
        return reject_count(run, request, model->param_count);
    for (uint32_t i = 0; i < request->param_count; i++) {
        run->place = request->params[i].span;
        request->params[i].given = model->params[i].given;
        if (!accept(run, &request->params[i], rx_borrow_value(run, model->params[i].value)))
            return false;
    }
    return true;
}

static bool gather_inputs(rx_run *run, rx_run_request *request) {
    run->place = request->chosen->name_span;
    bool is_whole = request->model
                        ? borrow_inputs(run, request)
                        : assign_inputs(run, request) && read_given(run, request, false) &&
                              read_given(run, request, true) && make_up_the_rest(run, request);
    for (uint32_t i = 0; i < run->symbols.definitions.count; i++) {
        const rx_symbol_definition *it = &run->symbols.definitions.items[i];
        if (rx_dtype_is_integer(it->value.dtype))
            RX_PUSH(&run->cx.arena, run->sizes, (rx_size){it->symbol->name, it->value.integer});
    }
    rx_forget_symbols(run, 0);
    return is_whole;
}

void rx_answer_request(rx_run *run, rx_run_request *request) {
    if (!choose_entry(run, request)) return;
    list_params(run, request);
    if (!gather_inputs(run, request)) return;
    rx_run_value **inputs = rx_value_array(run, request->param_count + 1);
    for (uint32_t i = 0; i < request->param_count; i++) {
        rx_entry_param *param = &request->params[i];
        inputs[i] =
            request->keeps_inputs ? rx_borrow_value(run, rx_retain(param->value)) : param->value;
        if (!inputs[i]) return;
        if (inputs[i]->kind == RX_R_TENSOR)
            inputs[i]->tensor.is_fresh = rx_need_of(run, param->key)->is_written;
    }
    request->result =
        rx_run_entry(run, request->chosen, (rx_run_values){inputs, request->param_count});
}
