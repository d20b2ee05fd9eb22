#include "run/kernel_call.h"

#include "run/fault.h"
#include "run/finite.h"
#include "run/frame.h"
#include "run/text.h"

enum { WORK_PER_CALL = 300 };

typedef struct {
    const rx_kernel *kernel;
    const rx_global *global; /* NULL for the kernel of an operator */
    const rx_op *op;
    rx_run_values arguments;
    uint32_t first_output, output_count;
} kernel_call;

static rx_code code_of(const rx_run *run, rx_kernel_status status) {
    switch (status) {
    case RX_KERNEL_BAD_ARGUMENT: return run->top ? RX_E_RUN_ARGUMENT : RX_E_RUN_INPUT;
    case RX_KERNEL_INDEX_OUT_OF_RANGE: return RX_E_RUN_INDEX;
    case RX_KERNEL_UNWRITTEN_READ:
    case RX_KERNEL_UNWRITTEN_OUTPUT: return RX_E_RUN_UNWRITTEN;
    case RX_KERNEL_ZERO_DIVISOR: return RX_E_RUN_DIVISION;
    case RX_KERNEL_FAILED_ASSERTION: return RX_E_RUN_ASSERTION;
    default: return RX_E_CANNOT_RUN;
    }
}

static void report_in_operator(rx_run *run, const rx_op *op, const rx_kernel_outcome *outcome) {
    rx_code code = code_of(run, outcome->status);
    if (outcome->status == RX_KERNEL_INDEX_OUT_OF_RANGE)
        rx_run_fail(run, code, "`R.%s` uses the index %lld on axis %u, whose extent is %lld",
                    rx_op_name(op), (long long)outcome->index, outcome->axis,
                    (long long)outcome->extent);
    else if (outcome->status == RX_KERNEL_ZERO_DIVISOR)
        rx_run_fail(run, code, "`R.%s` divides an integer by zero", rx_op_name(op));
    else
        rx_run_fail(run, code, "in `R.%s`, %s", rx_op_name(op), outcome->message);
    if (outcome->loops)
        rx_diag_help(&run->cx, rx_run_fault(run), "its loops were at %s", outcome->loops);
}

static void report(rx_run *run, const kernel_call *call, const rx_kernel_outcome *outcome) {
    rx_span site = run->place;
    bool is_inside = call->global && !rx_span_is_empty(outcome->span) &&
                     (outcome->status != RX_KERNEL_BAD_ARGUMENT || !run->top);
    if (is_inside) run->place = outcome->span;
    if (outcome->status == RX_KERNEL_OUT_OF_MEMORY)
        rx_lack_memory(run, 0);
    else if (outcome->status >= RX_KERNEL_OUT_OF_WORK)
        rx_lack_work(run);
    else if (!call->global)
        report_in_operator(run, call->op, outcome);
    else
        rx_run_fail(
            run, code_of(run, outcome->status), "%s%s%s%s",
            is_inside ? "" : rx_format(&run->cx.scratch, "in `%s`, ", call->global->name->text),
            outcome->message, outcome->loops ? ", at " : "", outcome->loops ? outcome->loops : "");
    if (is_inside && run->top)
        rx_diag_related(&run->cx, rx_run_fault(run), site, "in this call of `%s`",
                        call->global->name->text);
}

/* NULL after a fault. */
static rx_kernel_argument *pass_arguments(rx_run *run, const kernel_call *call) {
    rx_kernel_argument *passed =
        RX_NEW_ARRAY(&run->cx.scratch, rx_kernel_argument, call->arguments.count + 1);
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        const rx_run_value *value = call->arguments.items[i];
        if (value->kind == RX_R_SCALAR) {
            passed[i].scalar = value->scalar;
        } else if (value->kind == RX_R_TENSOR) {
            passed[i] =
                (rx_kernel_argument){.storage = rx_storage_of(value),
                                     .offset = value->tensor.offset,
                                     .dtype = value->dtype,
                                     .rank = value->count,
                                     .shape = value->dims,
                                     .is_output = i - call->first_output < call->output_count};
            run->cost.traffic += rx_value_bytes(value);
        } else {
            return rx_run_fail(run, run->top ? RX_E_RUN_ARGUMENT : RX_E_RUN_INPUT,
                               "a kernel takes tensors and scalars, but argument %u is %s", i + 1,
                               rx_value_description(&run->cx.scratch, value));
        }
    }
    return passed;
}

/* A watched tensor that was only allocated is shown as the kernel has filled it. */
static bool watch_again(rx_run *run, const rx_run_value *filled) {
    const rx_expr *expr = run->binding ? run->binding->value : NULL, *operand;
    for (uint32_t i = 0; expr && expr->kind == RX_X_CALL && i < expr->call.operand_count; i++) {
        if ((operand = expr->call.operands[i])->kind != RX_X_VAR) continue;
        rx_frame_slot *slot = rx_frame_slot_of(run->top->frame->layout, operand->var);
        rx_run_value *value = slot ? run->top->frame->values[slot->index] : NULL;
        if (value == filled && slot->snapshot) return rx_watch_slot(run, slot, value);
    }
    return true;
}

static rx_run_value *estimate(rx_run *run, const kernel_call *call,
                              const rx_kernel_argument *passed) {
    const double most = 0x1p62;
    rx_kernel_estimate cost =
        rx_estimate_kernel(&run->executor, call->kernel, passed, call->arguments.count);
    double operations = (double)run->cost.operations + cost.operations;
    run->cost.operations = (uint64_t)(operations < most ? operations : most);
    run->estimated_work += cost.work < most ? cost.work : most;
    return call->kernel->result == RX_VOID || rx_stop_dry_run(run) ? rx_new_void(run) : NULL;
}

static rx_run_value *execute(rx_run *run, const kernel_call *call) {
    rx_kernel_argument *passed = pass_arguments(run, call);
    if (!passed || !rx_run_spend(run, WORK_PER_CALL)) return NULL;
    rx_run_values arguments = call->arguments;
    if (run->options.is_dry) return estimate(run, call, passed);
    rx_kernel_outcome outcome =
        rx_execute_kernel(&run->executor, call->kernel, passed, arguments.count);
    if (outcome.status != RX_KERNEL_FINISHED) {
        report(run, call, &outcome);
        return NULL;
    }
    run->cost.operations += outcome.operations;
    if (!outcome.only_moves && !rx_notice_non_finite(run, arguments)) return NULL;
    for (uint32_t i = 0; i < arguments.count; i++) {
        rx_run_value *value = arguments.items[i];
        if (value->kind != RX_R_TENSOR || !value->tensor.is_fresh) continue;
        value->tensor.is_fresh = false;
        if (!watch_again(run, value)) return NULL;
    }
    return outcome.result.dtype == RX_VOID ? rx_new_void(run) : rx_new_scalar(run, outcome.result);
}

rx_run_value *rx_run_kernel(rx_run *run, const rx_global *kernel, rx_run_values arguments,
                            uint32_t first_output, uint32_t output_count) {
    return execute(
        run, &(kernel_call){kernel->kernel, kernel, NULL, arguments, first_output, output_count});
}

rx_run_value *rx_call_definition(rx_run *run, const rx_op *op, const rx_kernel *kernel,
                                 rx_run_values arguments, uint32_t first_output,
                                 uint32_t output_count) {
    return execute(run, &(kernel_call){kernel, NULL, op, arguments, first_output, output_count});
}
