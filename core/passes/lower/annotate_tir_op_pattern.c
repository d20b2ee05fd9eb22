/* Each kernel gains  T.func_attr({"op_pattern": 0}) */
#include "kernel/build.h"
#include "passes/lower/op_pattern.h"
#include "passes/progress.h"
#include "passes/table.h"

static void annotate_kernel(rx_pass_run *run, rx_ir_rewriter *rw, const rx_global *global) {
    rx_context *cx = run->cx;
    int64_t stated = rx_stated_op_pattern(global->kernel);
    /* TVM cannot tell a stated 0 from none. */
    if (stated > 0) {
        RX_DECLINED(run, NULL, "kept: it has `op_pattern` {number} already", .member = global->name,
                    .number = stated);
        return;
    }
    rx_pattern_verdict verdict = rx_find_op_pattern(cx, global->kernel);
    if (stated == verdict.pattern) {
        RX_DECLINED(run, NULL, "kept: it has `op_pattern` 0 already", .member = global->name);
        return;
    }
    RX_APPLIED(run, NULL, verdict.wording, .member = global->name, .number = verdict.pattern,
               .text = rx_op_pattern_name(verdict.pattern), .name = verdict.block);
    rx_kbuilder kb = {.cx = cx};
    rx_kernel *kernel = RX_COPY(&cx->arena, global->kernel, 1);
    kernel->attrs =
        rx_k_with_attr(&kb, kernel->attrs, "op_pattern", rx_k_bare_int(&kb, verdict.pattern));
    rx_global annotated = *global;
    annotated.kernel = kernel;
    rx_replace_member(rw, &annotated);
}

static const rx_module *annotate(rx_pass_run *run) {
    rx_ir_rewriter *rw = rx_start_rewrite(run->cx, run->work, run->module, NULL);
    for (uint32_t i = 0; i < run->module->globals.count; i++) {
        const rx_global *global = run->module->globals.items[i];
        if (global->kernel) annotate_kernel(run, rw, global);
    }
    return rx_finish_rewrite(rw);
}

const rx_pass rx_annotate_tir_op_pattern = {
    .name = "AnnotateTIROpPattern",
    .summary =
        "Marks each kernel with an `op_pattern`, which tells `FuseOps` what it may join: 0 is "
        "elementwise, 1 a broadcast, 2 injective, 3 a reduction, 4 a complex reduction and 8 "
        "opaque.",
    .needs = {{"LegalizeOps", "it marks kernels, and operators have none yet",
               rx_needs_legalizing}},
    .example = "@R.function\n"
               "def main(x: R.Tensor((2, 3), \"float32\")):\n"
               "    y = R.exp(x)\n"
               "    z = R.sum(y, axis=1)\n"
               "    return z\n",
    .example_passes = "LegalizeOps, AnnotateTIROpPattern",
    .run = annotate,
};
