/* A function of kernel calls as one kernel. Each tensor becomes a buffer, and the bodies follow one
 * another: it is for a schedule to merge their loops. */
#include "ir/visit.h"
#include "kernel/copy.h"
#include "passes/lower/fuse_tir/steps.h"
#include "passes/lower/kernels.h"

/* What a Relax value is in the kernel: a buffer, a tuple of these, or neither. */
typedef struct holder {
    rx_kbuffer *buffer;
    const struct holder **fields;
    uint32_t count;
} holder;

typedef struct {
    rx_context *cx;
    rx_arena *work;
    rx_kbuilder kb;
    rx_merged_kernel result;
    rx_kcopier symbols; /* from the function's to the kernel's */
    rx_map sizes;       /* each dimension, in those */
    rx_map holders;     /* by variable */
    rx_map positions;   /* of buffers among the parameters, from 1 */
    rx_map is_scalar;   /* symbols */
    RX_VEC(rx_kparam) params;
    rx_splice splice;
} merger;

static bool refuse(merger *m, const rx_name *name, const char *clause) {
    m->result.obstacle = rx_format(&m->cx->arena, "`%s` %s", name->text, clause);
    return false;
}

static const rx_kexpr *size_in_kernel(merger *m, const rx_dim *dim) {
    const rx_kexpr *size = rx_map_get(&m->sizes, dim);
    if (!size) {
        size = rx_k_copy_expr(&m->symbols, rx_k_from_dim(&m->kb, dim));
        rx_map_put(m->work, &m->sizes, dim, size);
    }
    return size;
}

static holder *new_tensor(merger *m, const rx_name *name, const rx_sinfo *tensor) {
    const rx_kexpr **shape = RX_NEW_ARRAY(&m->cx->arena, const rx_kexpr *, (size_t)tensor->rank);
    for (int32_t i = 0; i < tensor->rank; i++) shape[i] = size_in_kernel(m, tensor->dims[i]);
    rx_kbuffer *buffer =
        rx_k_new_buffer(&m->kb, name, tensor->dtype, (rx_kexprs){shape, (uint32_t)tensor->rank});
    return RX_COPY(m->work, &(holder){.buffer = buffer}, 1);
}

static holder *new_tuple(merger *m, uint32_t count) {
    holder tuple = {.fields = RX_NEW_ARRAY(m->work, const holder *, count), .count = count};
    return RX_COPY(m->work, &tuple, 1);
}

static void add_param(merger *m, const rx_kbuffer *buffer, const rx_name *handle) {
    RX_PUSH(m->work, m->params, rx_k_buffer_param(&m->kb, buffer, handle));
    rx_map_place(m->work, &m->positions, buffer)->number = m->params.count;
}

/* ---- Parameters */

static void define_symbol(void *state, rx_symbol *symbol, bool is_extent) {
    merger *m = state;
    if (rx_map_get(&m->symbols.vars, symbol)) return;
    rx_symbol *var = rx_k_new_var(&m->kb, symbol->name, symbol->dtype);
    var->is_extent = is_extent;
    rx_k_replace_var(&m->symbols, symbol, rx_k_var(&m->kb, var));
}

static void add_scalar(void *state, rx_symbol *symbol, bool is_extent) {
    merger *m = state;
    (void)is_extent;
    if (!rx_map_place(m->work, &m->is_scalar, symbol)->number++)
        RX_PUSH(m->work, m->result.scalars, symbol);
}

static bool take_param(merger *m, const rx_var *param) {
    const rx_sinfo *sinfo = param->sinfo;
    if (sinfo->kind == RX_S_SHAPE || (sinfo->kind == RX_S_PRIM && sinfo->dtype == RX_INT64)) {
        rx_sinfo_visit_definitions(sinfo, add_scalar, m);
        return true;
    }
    if (sinfo->kind != RX_S_TENSOR) return refuse(m, param->name, "is neither a tensor nor a size");
    if (!sinfo->dims || sinfo->dtype == RX_VOID)
        return refuse(m, param->name, "has an unknown shape or dtype");
    const holder *tensor = new_tensor(m, param->name, sinfo);
    rx_map_put(m->work, &m->holders, param, tensor);
    add_param(m, tensor->buffer, rx_joined_name(m->cx, "p_", param->name->text));
    return true;
}

/* ---- Bindings */

/* NULL if it is no buffer or tuple of the kernel. */
static const holder *holder_of(merger *m, const rx_expr *expr) {
    if (expr->kind == RX_X_VAR) return rx_map_get(&m->holders, expr->var);
    if (expr->kind == RX_X_FIELD) {
        const holder *tuple = holder_of(m, expr->field.tuple);
        return tuple && expr->field.index < tuple->count ? tuple->fields[expr->field.index] : NULL;
    }
    if (expr->kind != RX_X_TUPLE) return NULL;
    holder *tuple = new_tuple(m, expr->tuple.count);
    for (uint32_t i = 0; i < tuple->count; i++)
        tuple->fields[i] = holder_of(m, expr->tuple.fields[i]);
    return tuple;
}

/* Where a buffer lives is said only by the kernels that use it. */
static void adopt_placement(merger *m, rx_kbuffer *buffer, const rx_kbuffer *param) {
    buffer->scope = param->scope;
    for (uint32_t i = 0; i < param->options.count; i++) {
        const rx_kexpr *const *option = &param->options.items[i];
        if (rx_name_is((*option)->name, "axis_separators"))
            buffer->options = rx_k_exprs(&m->kb, option, 1);
    }
}

/* Fills in the arguments of the outputs, from `*next` on. */
static const holder *new_outputs(merger *m, const rx_call *call, const rx_kernel *kernel,
                                 rx_splice_argument *arguments, uint32_t *next) {
    const rx_attr *in_place = rx_call_attr(call, "inplace_indices");
    holder *outputs = new_tuple(m, call->sinfo_arg_count);
    for (uint32_t i = 0; i < outputs->count; i++) {
        int64_t input = in_place ? in_place->items[i].integer : -1;
        if (input >= 0) {
            outputs->fields[i] =
                holder_of(m, call->operands[RX_KERNEL_INPUTS]->tuple.fields[input]);
            continue;
        }
        const rx_kbuffer *param = *next < kernel->param_count ? kernel->params[*next].buffer : NULL;
        if (!param || call->sinfo_args[i]->dtype != param->dtype) return NULL;
        const rx_name *name = rx_joined_name(m->cx, param->name->text, "_intermediate");
        outputs->fields[i] = new_tensor(m, name, call->sinfo_args[i]);
        adopt_placement(m, outputs->fields[i]->buffer, param);
        arguments[(*next)++].buffer = outputs->fields[i]->buffer;
    }
    return outputs->count == 1 ? outputs->fields[0] : outputs;
}

static bool pass_input(merger *m, const rx_expr *input, const rx_kparam *param,
                       rx_splice_argument *argument) {
    const holder *tensor = holder_of(m, input);
    if (tensor && tensor->buffer) {
        if (param->buffer && rx_map_number(&m->positions, tensor->buffer))
            adopt_placement(m, tensor->buffer, param->buffer);
        argument->buffer = tensor->buffer;
    } else if (input->sinfo->value) {
        argument->scalar = size_in_kernel(m, input->sinfo->value);
    }
    return argument->buffer || argument->scalar;
}

static bool merge_call(merger *m, const rx_binding *binding, const rx_global *callee) {
    const rx_call *call = &binding->value->call;
    const rx_kernel *kernel = callee->kernel;
    const rx_expr *inputs = call->operands[RX_KERNEL_INPUTS];
    rx_splice_argument *arguments = RX_NEW_ARRAY(m->work, rx_splice_argument, kernel->param_count);
    uint32_t next = 0;
    for (; next < inputs->tuple.count && next < kernel->param_count; next++) {
        if (!pass_input(m, inputs->tuple.fields[next], &kernel->params[next], &arguments[next]))
            return refuse(m, callee->name,
                          "is given a constant, or another value that is no parameter or result");
    }
    uint32_t first_output = next;
    const holder *outputs = new_outputs(m, call, kernel, arguments, &next);
    uint32_t output_end = next;
    const rx_sinfo *sizes =
        call->operand_count > RX_TIR_VARS ? call->operands[RX_TIR_VARS]->sinfo : NULL;
    for (int32_t i = 0; sizes && sizes->dims && i < sizes->rank && next < kernel->param_count; i++)
        arguments[next++].scalar = size_in_kernel(m, sizes->dims[i]);
    if (!outputs || next != kernel->param_count)
        return refuse(m, callee->name,
                      "has parameters that only a run can match with its arguments");
    const char *obstacle = rx_splice_kernel(&m->splice, kernel, arguments);
    if (obstacle) return refuse(m, callee->name, obstacle);
    for (uint32_t i = first_output; i < output_end; i++)
        RX_PUSH(&m->cx->scratch, m->splice.allocations, arguments[i].buffer);
    rx_map_put(m->work, &m->holders, binding->var, outputs);
    m->result.inner_count += output_end - first_output;
    m->result.merged_count++;
    return true;
}

static bool merge_binding(merger *m, const rx_binding *binding) {
    const rx_global *callee = rx_called_kernel(binding->value);
    const holder *held = holder_of(m, binding->value);
    if (binding->is_match_cast || (!callee && !held))
        return refuse(m, binding->var->name, "is not the result of a kernel of this module");
    if (callee) return merge_call(m, binding, callee);
    rx_map_put(m->work, &m->holders, binding->var, held);
    return true;
}

/* ---- The kernel */

static const char *give_results(merger *m, const holder *result) {
    uint32_t input_count = m->params.count, count = result && result->fields ? result->count : 1;
    rx_map given = {0};
    if (!m->result.merged_count || !count) return "it gives no result of a kernel";
    for (uint32_t i = 0; i < count; i++) {
        const holder *tensor = result && result->fields ? result->fields[i] : result;
        if (!tensor || !tensor->buffer) return "its result is not a tensor or a flat tuple of them";
        if (rx_map_place(m->work, &given, tensor->buffer)->number++)
            return "it gives one tensor twice";
        int64_t input = (int64_t)rx_map_number(&m->positions, tensor->buffer) - 1;
        RX_PUSH(m->work, m->result.overwritten, input);
        m->result.is_in_place |= input >= 0;
        if (input >= 0) continue;
        add_param(m, tensor->buffer,
                  rx_numbered_name(m->cx, "p_output", "", m->params.count - input_count));
        m->result.inner_count--;
    }
    return NULL;
}

static const rx_kernel *finish(merger *m) {
    rx_arena *arena = &m->cx->arena;
    rx_splice *splice = &m->splice;
    for (uint32_t i = 0; i < m->result.scalars.count; i++) {
        const rx_kexpr *var = rx_map_get(&m->symbols.vars, m->result.scalars.items[i]);
        RX_PUSH(m->work, m->params, (rx_kparam){.var = var->var});
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < splice->allocations.count; i++) {
        const rx_kbuffer *buffer = splice->allocations.items[i];
        if (!rx_map_number(&m->positions, buffer)) splice->allocations.items[kept++] = buffer;
    }
    rx_kernel kernel = {
        .params = RX_COPY(arena, m->params.items, m->params.count),
        .param_count = m->params.count,
        .is_private = true,
        .is_s_tir = true,
        .attrs =
            rx_k_with_attr(&m->kb, (rx_kattrs){0}, "tirx.noalias", rx_k_bare_bool(&m->kb, true)),
        .allocations = {RX_COPY(arena, splice->allocations.items, kept), kept},
        .body = rx_k_body(&m->kb, splice->statements.items, splice->statements.count),
        .unchecked = RX_COPY(arena, splice->unchecked.items, splice->unchecked.count),
        .unchecked_count = splice->unchecked.count,
    };
    return RX_COPY(arena, &kernel, 1);
}

static void merge_function(merger *m, const rx_function *function) {
    for (uint32_t i = 0; i < function->param_count; i++)
        rx_sinfo_visit_definitions(function->params[i]->sinfo, define_symbol, m);
    for (uint32_t i = 0; i < function->param_count; i++) {
        if (!take_param(m, function->params[i])) return;
    }
    RX_EACH_BINDING(binding, &function->body) {
        if (!merge_binding(m, binding)) return;
    }
    m->result.obstacle = give_results(m, holder_of(m, function->body.result));
    if (!m->result.obstacle) m->result.kernel = finish(m);
}

rx_merged_kernel rx_merge_kernels(rx_context *cx, rx_arena *work, const rx_function *function) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    merger m = {cx, work, {.cx = cx}, .symbols = {.cx = cx}, .splice = {.cx = cx}};
    merge_function(&m, function);
    rx_arena_restore(&cx->scratch, mark);
    return m.result;
}
