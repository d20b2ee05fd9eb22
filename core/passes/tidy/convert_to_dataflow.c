/* Puts each long enough run of pure bindings into a dataflow block, and then canonicalizes. */
#include "ir/visit.h"
#include "ops/ops.h"
#include "passes/table.h"
#include "passes/tidy/tidy.h"

enum { MIN_SIZE };

/* Neighbouring bindings that may all stand in a dataflow block. */
typedef struct {
    const rx_binding *first;
    uint32_t length;
    bool has_block; /* some of them do already */
} streak;

typedef struct {
    rx_pass_run *run;
    rx_map streaks; /* by binding */
} converter;

static bool may_be_dataflow(const rx_expr *value) {
    return value->kind != RX_X_IF && !(value->kind == RX_X_CALL && rx_call_is_impure(&value->call));
}

static void find_streaks(rx_ir_rewriter *rw, const rx_body *input) {
    converter *c = rw->state;
    streak *open = NULL;
    RX_EACH_BINDING(binding, input) {
        if (!may_be_dataflow(binding->value)) {
            open = NULL;
            continue;
        }
        if (!open) open = RX_COPY(rw->work, &(streak){.first = binding}, 1);
        open->length++;
        open->has_block |= binding->block->is_dataflow;
        rx_map_put(rw->work, &c->streaks, binding, open);
    }
}

static void explain(rx_pass_run *run, const rx_binding *input, const streak *own,
                    bool is_dataflow) {
    const rx_var *var = input->var;
    if (!own && input->value->kind == RX_X_IF)
        RX_DECLINED(run, var, "stays outside: a dataflow block holds no `if`");
    else if (!own)
        RX_DECLINED(run, var, "stays outside: {value} has an effect", .value = input->value);
    else if (own->has_block)
        RX_APPLIED(run, var, "joins the dataflow block beside it");
    else if (own->first == input && is_dataflow)
        RX_APPLIED(run, var,
                   own->length > 1 ? "starts a dataflow block of {number} bindings"
                                   : "gets a dataflow block of its own",
                   .number = own->length);
    else if (own->first == input)
        RX_DECLINED(
            run, var,
            own->length > 1
                ? "stays outside: a run of {number} pure bindings is shorter than `min_size`"
                : "stays outside: a lone pure binding is less than `min_size` asks for",
            .number = own->length);
}

static void regroup(rx_ir_rewriter *rw, const rx_binding *binding) {
    const converter *c = rw->state;
    const streak *own = rx_map_get(&c->streaks, rw->input);
    uint64_t min_size = (uint64_t)c->run->arguments[MIN_SIZE].integer;
    bool is_dataflow = own && (own->has_block || own->length >= min_size);
    if (!rw->input->block->is_dataflow) explain(c->run, rw->input, own, is_dataflow);
    rw->builder.at.in_dataflow = is_dataflow;
    rx_keep_binding(rw);
    /* As in TVM, it is an output until canonicalizing finds that it need not be. */
    if (!rw->input->block->is_dataflow) binding->var->is_dataflow = false;
}

static const rx_module *convert(rx_pass_run *run) {
    static const rx_rewrite_hooks hooks = {.enter_body = find_streaks, .visit_binding = regroup};
    rx_ir_rewriter *rw =
        rx_start_rewrite(run->cx, run->work, run->module, &(converter){.run = run});
    for (uint32_t i = 0; i < run->module->globals.count; i++) {
        const rx_global *global = run->module->globals.items[i];
        if (global->function)
            rx_canonicalize_member(rw, rx_rewrite_member(rw, global, &hooks), run);
    }
    return rx_finish_rewrite(rw);
}

const rx_pass rx_convert_to_dataflow = {
    .name = "ConvertToDataflow",
    .summary = "Puts runs of pure bindings into dataflow blocks, and then canonicalizes.",
    .params = {{"min_size", RX_TAKES_INT, "2", "The fewest bindings that make a new block."}},
    .example = "@R.function(pure=False)\n"
               "def main(x: R.Tensor((4,), \"float32\")):\n"
               "    a = R.exp(x)\n"
               "    b = R.add(a, x)\n"
               "    R.print(b)\n"
               "    c = R.abs(b)\n"
               "    return c\n",
    .specializes = true,
    .run = convert,
};
