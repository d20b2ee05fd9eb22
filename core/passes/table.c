#include "passes/table.h"

#include <ctype.h>

#include "support/suggest.h"

const rx_pass_row rx_pass_table[] = {
#define RX_PASS(entry, group) {&(entry), RX_PASSES_##group},
#include "passes/table.def"
#undef RX_PASS
};

const uint32_t rx_pass_count = RX_COUNT(rx_pass_table);

const rx_named_pipeline rx_named_pipelines[RX_PIPELINE_COUNT] = {
    {"zero", "Turns operators into kernels, folds constants and fuses.", RX_PASSES_ZERO},
    {"cpu", "Does the same, and then makes memory explicit and plans it.", RX_PASSES_CPU},
};

/* The rest of `relax.transform` in TVM 0.25, and what its pipelines take from elsewhere. */
static const char *const LACKED[] = {
    "AdjustMatmulOrder",
    "AllocateWorkspace",
    "AlterOpImpl",
    "ApplyDefaultSchedule",
    "AttachAttrLayoutFreeBuffers",
    "AttachExternModules",
    "AttachGlobalSymbol",
    "BindParams",
    "BindTarget",
    "BundleModelParams",
    "CombineParallelMatmul",
    "ComputePrimValue",
    "ConvertLayout",
    "DataflowUseInplaceCalls",
    "DecomposeOpsForTraining",
    "DefaultGPUSchedule",
    "DispatchSampling",
    "DispatchSortScan",
    "ExpandMatmulOfSum",
    "ExpandTupleArguments",
    "FastMathTransform",
    "FoldBatchnormToConv2D",
    "ForceNarrowIndexToInt32",
    "FuseOpsByPattern",
    "FuseTransposeMatmul",
    "Gradient",
    "IPCAllReduceRewrite",
    "LazyGetInput",
    "LazySetOutput",
    "LazyTransformParams",
    "LiftTransformParams",
    "LowerGPUIPCAllocStorage",
    "LowerRuntimeBuiltin",
    "MergeCompositeFunctions",
    "MetaScheduleApplyDatabase",
    "MetaScheduleTuneIRMod",
    "MetaScheduleTuneTIR",
    "Normalize",
    "NormalizeGlobalVar",
    "OptimizeLayoutTransform",
    "RealizeVDevice",
    "RemoveRedundantReshape",
    "RemoveUnusedOutputs",
    "RemoveUnusedParameters",
    "ReorderPermuteDimsAfterConcat",
    "ReorderTakeAfterMatmul",
    "RewriteCUDAGraph",
    "RunCodegen",
    "SpecializePrimFuncBasedOnCallSite",
    "SplitCallTIRByPattern",
    "SplitLayoutRewritePreproc",
    "ToMixedPrecision",
    "TopologicalSort",
    "UpdateParamStructInfo",
    "UpdateVDevice",
    "VMBuiltinLower",
    "VMShapeLower",
};

const rx_pass *rx_find_pass(const char *name) {
    for (uint32_t i = 0; i < rx_pass_count; i++) {
        if (strcmp(rx_pass_table[i].pass->name, name) == 0) return rx_pass_table[i].pass;
    }
    return NULL;
}

const rx_named_pipeline *rx_find_pipeline(const char *name) {
    for (uint32_t i = 0; i < RX_PIPELINE_COUNT; i++) {
        if (strcmp(rx_named_pipelines[i].name, name) == 0) return &rx_named_pipelines[i];
    }
    return NULL;
}

static const char *known_name(uint32_t index) {
    return index < rx_pass_count ? rx_pass_table[index].pass->name
                                 : rx_named_pipelines[index - rx_pass_count].name;
}

/* In lower case and without underscores, so that `fuse_ops` meets `FuseOps`. */
static const char *folded(rx_arena *arena, const char *name) {
    rx_buffer text = {.arena = arena};
    for (; *name; name++) {
        if (*name != '_') rx_write_char(&text, (char)tolower((unsigned char)*name));
    }
    return rx_buffer_text(&text);
}

/* The name that is spelt most alike; failing that, the first that holds it or that it holds. */
static const char *nearest_name(rx_arena *arena, const char *name) {
    enum { SHORTEST_PART = 4 };
    rx_suggestion near = {.word = folded(arena, name)};
    const char *nearest = NULL, *overlapping = NULL;
    for (uint32_t i = 0; i < rx_pass_count + RX_PIPELINE_COUNT; i++) {
        const char *candidate = folded(arena, known_name(i));
        if (strcmp(candidate, near.word) == 0) return known_name(i);
        rx_suggest(&near, candidate);
        if (near.best == candidate) nearest = known_name(i);
        bool is_part = strlen(near.word) >= SHORTEST_PART && strstr(candidate, near.word);
        if (!overlapping && (is_part || strstr(near.word, candidate))) overlapping = known_name(i);
    }
    return nearest ? nearest : overlapping;
}

void rx_report_unknown_pass(rx_context *cx, const char *name) {
    for (size_t i = 0; i < RX_COUNT(LACKED); i++) {
        if (strcmp(LACKED[i], name) != 0) continue;
        rx_diag *diag =
            rx_report(cx, RX_E_UNSUPPORTED_PASS, rx_span_at(0),
                      "`%s` is a pass of TVM's that Relax Playground does not have", name);
        rx_diag_help(cx, diag, "Run it in TVM, and paste the module that it gives.");
        return;
    }
    const char *nearest = nearest_name(&cx->scratch, name);
    rx_diag *diag =
        nearest ? rx_report(cx, RX_E_UNKNOWN_PASS, rx_span_at(0),
                            "there is no pass `%.80s`; did you mean `%s`?", name, nearest)
                : rx_report(cx, RX_E_UNKNOWN_PASS, rx_span_at(0), "there is no pass `%.80s`", name);
    if (nearest) return;
    rx_buffer names = {.arena = &cx->scratch};
    for (uint32_t i = 0; i < rx_pass_count; i++)
        rx_write_format(&names, "%s`%s`", i ? ", " : "", known_name(i));
    rx_diag_help(cx, diag, "The pipelines are `zero` and `cpu`, and the passes are %s.",
                 rx_buffer_text(&names));
}
