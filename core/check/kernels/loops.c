/* The headers of loops. */
#include "check/kernels/reader.h"
#include "kernel/analysis/same.h"

static const rx_kexpr *read_bound(rx_kreader *r, const rx_kexpr *value) {
    return rx_kr_integer(r, value, RX_E_SCALAR_DTYPE, "the bound of a loop");
}

/* The wider of its bounds'. It is not known unless both are. */
static rx_dtype loop_dtype(rx_krange range) {
    rx_dtype min = range.min->dtype, extent = range.extent->dtype;
    if (!min || !extent) return RX_VOID;
    return rx_dtype_bits(extent) > rx_dtype_bits(min) ? extent : min;
}

static const rx_kexpr *widen(rx_kreader *r, const rx_kexpr *value, rx_dtype dtype) {
    return dtype && value->dtype ? rx_k_cast(RX_KB(r, value->span), dtype, value) : value;
}

/* Gives the loop its variable, unless it has one. */
static void open_loop(rx_kreader *r, const rx_kheader *header, rx_kloop draft, rx_kname name) {
    rx_dtype dtype = draft.var ? draft.var->dtype : loop_dtype(draft.range);
    bool is_launch = draft.kind == RX_LOOP_LAUNCH_THREAD;
    if (!is_launch)
        draft.range =
            (rx_krange){widen(r, draft.range.min, dtype), widen(r, draft.range.extent, dtype)};
    draft.step = draft.step && !rx_k_is_int(draft.step, 1) ? widen(r, draft.step, dtype) : NULL;
    if (!draft.var)
        draft.var = rx_kr_bind_new_var(r, name, is_launch ? RX_KB_VAR : RX_KB_LOOP, dtype);
    const rx_kloop *loop = RX_COPY(&r->cx->arena, &draft, 1);
    if (!is_launch) rx_map_put(&r->cx->scratch, &r->k.loops, loop->var, loop);
    rx_kr_open(r, (rx_kstmt){RX_KS_LOOP, header->span, header->span, .loop = loop});
}

static rx_koutcome reject_target(rx_kreader *r, const rx_kheader *header, uint32_t count) {
    const rx_node *target = header->target;
    if (target->kind != RX_N_TUPLE && target->kind != RX_N_LIST) return RX_KR_UNKNOWN;
    for (const rx_node *part = target->first; part; part = part->next) {
        if (part->kind != RX_N_NAME) return RX_KR_UNKNOWN;
    }
    uint32_t names = rx_sibling_count(target->first);
    rx_diag *diag = rx_report(r->cx, RX_E_LOOP_COUNT, rx_span_join(target->span, header->call.span),
                              "`%s` makes %u loop%s here, but %u variable%s named",
                              header->call.word->name->text, count, count == 1 ? "" : "s", names,
                              names == 1 ? " is" : "s are");
    bool is_packed = count == 1 && rx_kr_is_sequence(header->call.written.items[0]);
    rx_diag_help(r->cx, diag, "`T.grid` takes one extent for each variable%s",
                 is_packed ? ", with no brackets around them" : "");
    return RX_KR_FAULT;
}

rx_koutcome rx_kr_loop(rx_kreader *r, const rx_kheader *header) {
    const rx_kcall *call = &header->call;
    rx_kloop loop = {.kind = call->word->variant};
    const rx_kexpr *start = call->args[0], *stop = call->args[1],
                   *thread = rx_kr_argument(call, "thread");
    if (loop.kind == RX_LOOP_THREAD_BINDING && !thread) {
        if (!stop || stop->dtype) {
            rx_report(r->cx, RX_E_ARGUMENT_COUNT, call->span,
                      "`T.thread_binding` needs its argument `thread`, such as \"threadIdx.x\"");
            return RX_KR_FAULT;
        }
        thread = stop;
        stop = NULL;
    }
    rx_koutcome outcome = rx_kr_string(r, thread, &loop.thread);
    outcome =
        rx_kr_worse(outcome, rx_kr_add_attrs(r, rx_kr_argument(call, "annotations"), &loop.attrs));
    const rx_kexpr *unroll = rx_kr_argument(call, "unroll"), *step = rx_kr_argument(call, "step");
    if (unroll && unroll->kind != RX_K_INT) outcome = rx_kr_worse(outcome, RX_KR_UNKNOWN);
    if (outcome) return outcome;
    rx_kbuilder *kb = RX_KB(r, call->span);
    if (unroll) {
        loop.attrs =
            rx_k_with_attr(kb, loop.attrs, unroll->integer ? "pragma_unroll" : "disable_unroll",
                           rx_k_bare_bool(kb, true));
    }
    rx_kname name;
    if (!rx_kr_target_names(r, header->target, 1, &name)) return reject_target(r, header, 1);
    start = read_bound(r, start);
    loop.range = stop ? rx_kr_range(r, call->span, start, read_bound(r, stop))
                      : rx_kr_range(r, call->span, rx_k_range(kb, start).min, start);
    loop.step = step ? read_bound(r, step) : NULL;
    open_loop(r, header, loop, name);
    return RX_KR_DONE;
}

rx_koutcome rx_kr_grid(rx_kreader *r, const rx_kheader *header) {
    rx_kexprs extents = header->call.written;
    rx_kname *names = RX_NEW_ARRAY(&r->cx->scratch, rx_kname, extents.count);
    if (!rx_kr_target_names(r, header->target, extents.count, names))
        return reject_target(r, header, extents.count);
    for (uint32_t i = 0; i < extents.count; i++) {
        const rx_kexpr *extent = extents.items[i];
        rx_kloop loop = {.kind = RX_LOOP_SERIAL};
        if (extent->kind == RX_K_TUPLE && extent->operands.count == 2)
            loop.range = (rx_krange){read_bound(r, rx_k_operand(extent, 0)),
                                     read_bound(r, rx_k_operand(extent, 1))};
        else
            loop.range = rx_k_range(RX_KB(r, extent->span), read_bound(r, extent));
        open_loop(r, header, loop, names[i]);
    }
    rx_kr_bind_group(r, header->target, extents.count);
    return RX_KR_DONE;
}

rx_koutcome rx_kr_env_thread(rx_kreader *r, const rx_kheader *header) {
    const rx_name *thread = NULL;
    rx_dtype dtype = RX_INT32;
    rx_koutcome outcome = rx_kr_string(r, header->call.args[0], &thread);
    outcome = rx_kr_worse(outcome, rx_kr_dtype(r, header->call.args[1], &dtype));
    if (outcome || !header->target) return outcome;
    rx_symbol *var = rx_kr_bind_new_var(r, rx_kr_name_of(header->target), RX_KB_THREAD, dtype);
    rx_map_put(&r->cx->scratch, &r->k.threads, var, thread);
    return RX_KR_DONE;
}

rx_koutcome rx_kr_launch_thread(rx_kreader *r, const rx_kheader *header) {
    const rx_kexpr *thread = header->call.args[0];
    rx_kloop loop = {.kind = RX_LOOP_LAUNCH_THREAD};
    if (thread->kind == RX_K_VAR && thread->dtype) {
        loop.var = thread->var;
        loop.thread = rx_map_get(&r->k.threads, thread->var);
        if (!loop.thread) {
            rx_kr_reject(r, thread, "a thread's name, or the result of `T.env_thread`");
            return RX_KR_FAULT;
        }
    } else {
        rx_koutcome outcome = rx_kr_string(r, thread, &loop.thread);
        if (outcome) return outcome;
    }
    loop.range = rx_k_range(RX_KB(r, header->call.span), read_bound(r, header->call.args[1]));
    rx_kname name = header->target
                        ? rx_kr_name_of(header->target)
                        : (rx_kname){rx_intern(r->cx, "v"), rx_span_at(header->span.start)};
    if (loop.var && header->target) rx_kr_bind(r, name, RX_KB_ALIAS, thread);
    if (!loop.var && !header->target)
        loop.var = rx_k_new_var(RX_KB(r, name.span), name.name, loop_dtype(loop.range));
    open_loop(r, header, loop, name);
    return RX_KR_DONE;
}
