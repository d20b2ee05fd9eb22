#include "passes/analysis/symbols.h"

#include "ir/build.h"
#include "ir/visit.h"

void rx_visit_meetings(const rx_sinfo *pattern, const rx_sinfo *value, rx_meeting_visitor visit,
                       void *state) {
    if (!pattern->has_symbols || pattern->kind != value->kind) return;
    if (pattern->value && value->value && pattern->value->kind == RX_DIM_SYMBOL)
        visit(state, pattern->value->symbol, value->value);
    const rx_dim *const *dims =
        pattern->dims && pattern->rank == value->rank ? rx_known_dims(value) : NULL;
    for (int32_t i = 0; dims && i < pattern->rank; i++) {
        if (pattern->dims[i]->kind == RX_DIM_SYMBOL)
            visit(state, pattern->dims[i]->symbol, dims[i]);
    }
    if (pattern->kind != RX_S_TUPLE || pattern->count != value->count) return;
    for (uint32_t i = 0; i < pattern->count; i++)
        rx_visit_meetings(pattern->fields[i], value->fields[i], visit, state);
}

typedef struct {
    rx_symbol_visitor visit;
    void *state;
} client;

static void pass_on(void *state, rx_symbol *symbol, bool is_extent) {
    const client *c = state;
    (void)is_extent;
    c->visit(c->state, symbol);
}

static void visit_definitions(client *c, const rx_var *var) {
    if (!var->binding || var->binding->is_match_cast)
        rx_sinfo_visit_definitions(var->sinfo, pass_on, c);
    if (var->symbol) c->visit(c->state, var->symbol);
}

static void define_params(void *c, const rx_function *function) {
    for (uint32_t i = 0; i < function->param_count; i++) visit_definitions(c, function->params[i]);
}

static void define_binding(void *c, const rx_binding *binding) {
    visit_definitions(c, binding->var);
}

void rx_visit_defined_symbols(const rx_function *function, rx_symbol_visitor visit, void *state) {
    rx_visit_function(&(rx_visitor){&(client){visit, state}, .enter_function = define_params,
                                    .binding = define_binding},
                      function);
}

static void mention_sinfo(const client *c, const rx_sinfo *sinfo) {
    rx_sinfo_visit_symbols(sinfo, c->visit, c->state);
}

static void mention_attr(const client *c, const rx_attr *attr) {
    if (attr->kind == RX_A_DIM) rx_dim_visit_symbols(attr->dim, c->visit, c->state);
    if (attr->kind == RX_A_SINFO) mention_sinfo(c, attr->sinfo);
    for (uint32_t i = 0; attr->kind == RX_A_INDEX_MAP && i < attr->index_map->output_count; i++)
        rx_dim_visit_symbols(attr->index_map->outputs[i], c->visit, c->state);
    if (!rx_attr_is_sequence(attr) && attr->kind != RX_A_DICT) return;
    for (uint32_t i = 0; i < attr->count; i++) mention_attr(c, &attr->items[i]);
}

static void mention_signature(void *c, const rx_function *function) {
    for (uint32_t i = 0; i < function->param_count; i++)
        mention_sinfo(c, function->params[i]->sinfo);
    mention_sinfo(c, function->result);
    mention_attr(c, &function->attrs);
}

static void mention_binding(void *c, const rx_binding *binding) {
    mention_sinfo(c, binding->var->sinfo);
    if (binding->value->kind != RX_X_CALL) return;
    const rx_call *call = &binding->value->call;
    for (uint32_t i = 0; i < call->sinfo_arg_count; i++) mention_sinfo(c, call->sinfo_args[i]);
    for (uint32_t i = 0; i < call->attr_count; i++) mention_attr(c, &call->attrs[i].value);
}

static void mention_leaf(void *c, const rx_expr *leaf) {
    if (leaf->kind != RX_X_GLOBAL && leaf->kind != RX_X_TUPLE) mention_sinfo(c, leaf->sinfo);
}

void rx_visit_mentioned_symbols(const rx_function *function, rx_symbol_visitor visit, void *state) {
    rx_visit_function(&(rx_visitor){&(client){visit, state}, .enter_function = mention_signature,
                                    .binding = mention_binding, .leaf = mention_leaf},
                      function);
}
