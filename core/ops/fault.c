/* The one error of a call, and the words for it. */
#include "ops/rule.h"

rx_span rx_param_span(const rx_infer *in, int param) {
    rx_span span = param == RX_CALLEE ? in->callee : in->locate(in, param);
    return rx_span_is_empty(span) ? in->callee : span;
}

static void report(rx_infer *in, rx_basis basis, int param, rx_code code, const char *format,
                   va_list arguments) {
    in->last = NULL;
    if (in->failed || (basis == RX_BEYOND_TVM && in->diag)) return;
    rx_span span = rx_param_span(in, param);
    if (in->diag) {
        const char *message = rx_vformat(&in->cx->arena, format, arguments);
        *in->diag = (rx_diag){.code = code, .span = span, .message = message};
    } else {
        in->diag = rx_vreport(in->cx, code, span, format, arguments);
    }
    in->diag->basis = basis;
    in->last = in->diag;
    in->failed = basis == RX_TVM_RULE;
}

#define REPORT(basis)                                                                              \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    report(in, basis, param, code, format, arguments);                                             \
    va_end(arguments)

const rx_sinfo *rx_reject(rx_infer *in, int param, rx_code code, const char *format, ...) {
    REPORT(RX_TVM_RULE);
    return NULL;
}

const rx_sinfo *rx_refute(rx_infer *in, int param, rx_code code, const char *format, ...) {
    REPORT(RX_BEYOND_TVM);
    return NULL;
}

const rx_sinfo *rx_fault(rx_infer *in, rx_basis basis, int param, rx_code code, const char *format,
                         ...) {
    REPORT(basis);
    return NULL;
}

void rx_help(rx_infer *in, const char *format, ...) {
    if (!in->last) return;
    va_list arguments;
    va_start(arguments, format);
    in->last->help = rx_vformat(&in->cx->arena, format, arguments);
    va_end(arguments);
}

void rx_blame(rx_infer *in, int param, const rx_dim *dim) {
    if (in->last) rx_relate_dim(in->cx, in->last, rx_operand(in, param), dim);
}

const char *rx_label(rx_infer *in, int param) {
    const char *name = rx_format(&in->cx->scratch, "`%s`", in->op->params[param].name);
    if (!rx_given(in, param)) return name;
    /* A bare name would read as a variable of the program, and `x1` says less than "first". */
    const char *role = rx_format(&in->cx->scratch, "the argument %s", name);
    if (in->op->params[param].flags & RX_BY_POSITION && param < 2)
        role = param ? "the second operand" : "the first operand";
    return rx_expr_label(in->cx, rx_operand(in, param), role);
}

const char *rx_callee_text(rx_infer *in) {
    return rx_format(&in->cx->scratch, "`R.%s`", in->op->name);
}

const char *rx_shape_text(rx_infer *in, int param) {
    const rx_sinfo *sinfo = rx_arg(in, param);
    return rx_dims_text(in->cx, rx_known_dims(sinfo), (uint32_t)sinfo->rank);
}

const char *rx_arg_dtype_text(rx_infer *in, int param) {
    rx_dtype dtype = rx_arg(in, param)->dtype;
    return dtype == RX_VOID ? "of unknown dtype" : rx_dtype_text(&in->cx->scratch, dtype);
}

const char *rx_counted(rx_infer *in, int64_t count, const char *one, const char *many) {
    return rx_format(&in->cx->scratch, "%" PRId64 " %s", count, count == 1 ? one : many);
}
