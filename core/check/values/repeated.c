/* Repeated annotations are half of a printed model. Within a module, the value of one depends only
 * on its text and on what its names mean, so it is reused while those are the same. One that
 * quotes a dimension is not, since its strings are names too. */
#include "check/names/path.h"
#include "check/names/scope.h"
#include "check/values/evaluate.h"
#include "syntax/parser.h"

/* A name in the annotation: a symbol, with its value, or else a path such as `R`. */
typedef struct {
    rx_node name; /* its span counts from the start of the annotation */
    const rx_symbol *symbol;
    const rx_dim *dim;
    const rx_path *path;
} input;

typedef struct {
    const rx_sinfo *sinfo;
    bool names_symbols;
    RX_VEC(input) inputs;
} memo;

static input input_now(rx_checker *ck, const rx_node *name) {
    const rx_meaning *meaning = rx_look_up(ck, name->name);
    if (meaning->kind != RX_MEANS_SYMBOL) return (input){*name, .path = rx_path_of(ck, name)};
    return (input){*name, meaning->symbol, rx_symbol_value(ck, meaning->symbol), NULL};
}

/* False if a name means anything else. */
static bool gather_inputs(rx_checker *ck, const rx_node *tree, uint32_t start, memo *draft) {
    if (tree->kind == RX_N_REPEATED) tree = rx_repeated_tree(ck->cx, ck->program->text, tree);
    for (const rx_node *child = rx_first(tree); child; child = child->next) {
        if (!gather_inputs(ck, child, start, draft)) return false;
    }
    if (tree->kind != RX_N_NAME) return true;
    input found = input_now(ck, tree);
    found.name.span = (rx_span){tree->span.start - start, tree->span.end - start};
    RX_PUSH(&ck->cx->arena, draft->inputs, found);
    draft->names_symbols |= found.symbol != NULL;
    return found.symbol || found.path;
}

static bool still_holds(rx_checker *ck, const memo *known) {
    for (uint32_t i = 0; i < known->inputs.count; i++) {
        const input *then = &known->inputs.items[i], now = input_now(ck, &then->name);
        if (now.symbol != then->symbol || now.dim != then->dim || now.path != then->path)
            return false;
    }
    return known->sinfo != NULL;
}

static rx_value reuse(rx_checker *ck, const memo *known, rx_span span) {
    for (uint32_t i = 0; i < known->inputs.count; i++) {
        rx_node name = known->inputs.items[i].name;
        name.span = (rx_span){span.start + name.span.start, span.start + name.span.end};
        if (known->inputs.items[i].symbol) rx_evaluate_name(ck, &name);
    }
    return (rx_value){RX_V_SINFO, span, .sinfo = known->sinfo};
}

rx_value rx_evaluate_repeated(rx_checker *ck, const rx_node *node) {
    rx_context *cx = ck->cx;
    memo *known = rx_map_get(&ck->eval->annotations, node->name);
    /* In a signature or a pattern, the name of a symbol may define it. */
    bool may_define = known && known->names_symbols && ck->eval->place != RX_IN_STATEMENT;
    if (known && !may_define && still_holds(ck, known)) return reuse(ck, known, node->span);

    const rx_node *tree = rx_repeated_tree(cx, ck->program->text, node);
    uint32_t symbol_count = cx->symbol_count, unquoted = ck->eval->unquoted;
    rx_value value = rx_evaluate(ck, tree);
    if (value.kind != RX_V_SINFO || cx->symbol_count != symbol_count ||
        ck->eval->unquoted != unquoted)
        return value;
    if (!known)
        rx_map_put(&cx->arena, &ck->eval->annotations, node->name,
                   known = RX_NEW(&cx->arena, memo));
    known->inputs.count = known->names_symbols = 0;
    known->sinfo = gather_inputs(ck, tree, node->span.start, known) ? value.sinfo : NULL;
    return value;
}
