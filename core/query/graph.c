/* The dataflow graph of one function, or the part of it around the cursor. */
#include "query/explain.h"
#include "query/label.h"
#include "query/member.h"
#include "query/operators.h"
#include "query/walk.h"
#include "query/words.h"
#include "support/bounds.h"

/* A node's id is its index. Parameters come first, then the bindings in the order of evaluation,
 * then the result, so the ends of their spans never decrease. */
typedef struct {
    const rx_var *var;    /* NULL for the result */
    const rx_expr *value; /* NULL for a parameter */
    rx_span span;
    uint32_t block;       /* from 1; 0 outside dataflow blocks */
    uint32_t last_reader; /* so that an edge is listed once */
    uint32_t first_reader;
    bool is_shown, has_error;
} node;

typedef struct {
    const rx_query *q;
    RX_VEC(node) nodes;
    const rx_function *function;
    rx_map by_var; /* a node's id plus 1 */
    uint32_t blocks, room, reader;
    void (*on_input)(void *graph, uint32_t id);
} graph;

static void add_node(graph *g, node added) {
    RX_PUSH(g->q->scratch, g->nodes, added);
    if (added.var) rx_map_place(g->q->scratch, &g->by_var, added.var)->number = g->nodes.count;
}

/* A local function is one node. */
static bool has_nodes_inside(void *state, const rx_binding *binding) {
    (void)state;
    return binding->value->kind == RX_X_IF;
}

static void add_binding(void *state, const rx_binding *binding) {
    graph *g = state;
    g->blocks += binding->block->is_dataflow && binding == binding->block->first;
    add_node(g, (node){.var = binding->var,
                       .value = binding->value,
                       .span = rx_binding_span(binding),
                       .block = binding->block->is_dataflow ? g->blocks : 0});
}

static void visit_leaf(void *state, const rx_expr *leaf) {
    graph *g = state;
    uint32_t found = leaf->kind == RX_X_VAR ? rx_map_number(&g->by_var, leaf->var) : 0;
    if (found && found - 1 != g->reader) g->on_input(g, found - 1);
}

/* The bindings of a branch are nodes of their own, so an If reads only their results. */
static bool belongs_to_reader(void *state, const rx_binding *binding) {
    return !rx_map_number(&((graph *)state)->by_var, binding->var);
}

static void visit_inputs(graph *g, uint32_t id, void (*on_input)(void *graph, uint32_t id)) {
    const rx_expr *value = g->nodes.items[id].value;
    if (!value) return;
    g->reader = id;
    g->on_input = on_input;
    rx_visit_expr(&(rx_visitor){g, .enter_binding = belongs_to_reader, .leaf = visit_leaf}, value);
}

/* The first node that does not end before `offset`, or else the last. */
static uint32_t node_reaching(const graph *g, uint32_t offset) {
    uint32_t low = 0, high = g->nodes.count - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (g->nodes.items[middle].span.end < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void mark_errors(graph *g) {
    const rx_function *function = g->function;
    for (uint32_t i = 0; i < g->q->diag_count; i++) {
        const rx_diag *diag = g->q->cx->diags.items[i];
        if (rx_code_severity(diag->code) != RX_ERROR || !rx_span_holds(function->span, diag->span))
            continue;
        uint32_t first = node_reaching(g, diag->span.end);
        for (uint32_t id = first; id < g->nodes.count && id - first < RX_MAX_NESTING; id++) {
            if (!rx_span_holds(g->nodes.items[id].span, diag->span)) continue;
            g->nodes.items[id].has_error = true;
            break;
        }
    }
}

static void show(graph *g, uint32_t id) {
    if (!g->room || g->nodes.items[id].is_shown) return;
    g->nodes.items[id].is_shown = true;
    g->room--;
}

static void show_if_parameter(void *state, uint32_t id) {
    graph *g = state;
    if (!g->nodes.items[id].value) show(g, id);
}

static void note_reader(void *state, uint32_t id) {
    graph *g = state;
    if (!g->nodes.items[id].first_reader) g->nodes.items[id].first_reader = g->reader;
}

/* A parameter is shown where it is first read. */
static uint32_t first_reader_of(graph *g, uint32_t parameter) {
    uint32_t first = g->function->param_count;
    for (uint32_t id = first; id < g->nodes.count; id++) {
        visit_inputs(g, id, note_reader);
        if (g->nodes.items[parameter].first_reader) return id;
    }
    return first;
}

/* Outwards from the cursor; a binding brings the parameters that it reads. Other parameters get
 * what room is left. */
static void choose_nodes(graph *g, uint32_t centre) {
    uint32_t param_count = g->function->param_count;
    show(g, centre);
    if (centre < param_count) centre = first_reader_of(g, centre);
    for (uint32_t step = 0; g->room && step < 2 * g->nodes.count; step++) {
        int64_t id = (int64_t)centre + (step % 2 ? -(int64_t)(step / 2 + 1) : step / 2);
        if (id < param_count || id >= g->nodes.count) continue;
        show(g, (uint32_t)id);
        /* A result may list every parameter, and would crowd out the bindings. */
        if (g->nodes.items[id].var) visit_inputs(g, (uint32_t)id, show_if_parameter);
    }
    for (uint32_t id = 0; id < param_count; id++) show(g, id);
}

/* A call with an error keeps no operator, so it is read from the text. */
static const char *attempted(const rx_query *q, rx_span call) {
    const rx_op *op =
        rx_op_written(q, (rx_span){call.start, rx_path_end(q->program->text, call.start)});
    return op ? rx_op_name(op) : "?";
}

/* Not from the text, where a call that a pass made has no spelling. */
static const char *callee_name(const rx_query *q, const rx_expr *callee) {
    const char *target = rx_target_name(callee);
    if (target) return target;
    return callee->kind == RX_X_VAR && !callee->var->is_generated ? callee->var->name->text
                                                                  : rx_written(q, callee->span);
}

static const char *operation_of(const rx_query *q, const node *n) {
    const rx_expr *value = n->value;
    if (!value) return "";
    if (!n->var) return "return";
    if (n->var->binding->is_match_cast) return "match_cast";
    switch (value->kind) {
    case RX_X_POISON: return attempted(q, value->span);
    case RX_X_VAR: return "=";
    case RX_X_CONSTANT: return "const";
    case RX_X_TUPLE: return "tuple";
    case RX_X_FIELD: return rx_format(q->scratch, "[%u]", value->field.index);
    case RX_X_IF: return "if";
    case RX_X_FUNCTION: return "def";
    case RX_X_CALL: break;
    case RX_X_SHAPE: return "shape";
    case RX_X_PRIM: return "prim_value";
    case RX_X_GLOBAL:
    case RX_X_EXTERN: return callee_name(q, value);
    default: return rx_written(q, value->span);
    }
    if (!value->call.op) return callee_name(q, value->call.callee);
    const char *name = rx_op_name(value->call.op),
               *target = rx_target_name(rx_operand_at(value, 0));
    return target ? rx_format(q->scratch, "%s %s", name, target) : name;
}

static void write_input(void *state, uint32_t id) {
    graph *g = state;
    if (g->nodes.items[id].last_reader != g->reader) rx_json_int(g->q->json, NULL, id);
    g->nodes.items[id].last_reader = g->reader;
}

/* The member of the module that a node calls, directly or through `call_tir` and its kin. */
static const rx_global *callee_of(const node *n) {
    if (!n->var || !n->value || n->value->kind != RX_X_CALL) return NULL;
    const rx_expr *callee = n->value->call.op ? rx_operand_at(n->value, 0) : n->value->call.callee;
    bool is_member = callee && callee->kind == RX_X_GLOBAL && callee->global->kind != RX_G_ABSENT;
    return is_member ? callee->global : NULL;
}

static const rx_global *group_of(const node *n) {
    const rx_global *callee = callee_of(n);
    return callee && !n->value->call.op && rx_is_group(callee) ? callee : NULL;
}

static void write_id(void *state, uint32_t id) { rx_json_int(((graph *)state)->q->json, NULL, id); }

static void write_arguments(graph *g, const rx_call *call) {
    g->on_input = write_id;
    rx_json_open(g->q->json, "arguments", '[');
    for (uint32_t i = 0; i < call->operand_count; i++) {
        rx_json_open(g->q->json, NULL, '[');
        rx_visit_expr(&(rx_visitor){g, .leaf = visit_leaf}, call->operands[i]);
        rx_json_close(g->q->json, ']');
    }
    rx_json_close(g->q->json, ']');
}

static void write_node(graph *g, uint32_t id) {
    rx_json *json = g->q->json;
    const node *n = &g->nodes.items[id];
    rx_json_open(json, NULL, '{');
    rx_json_span_fields(json, n->span);
    rx_json_int(json, "id", id);
    rx_json_string(json, "kind", !n->value ? "parameter" : n->var ? "binding" : "result");
    rx_json_string(json, "name", n->var ? n->var->name->text : "result");
    rx_json_string(json, "operation", operation_of(g->q, n));
    rx_json_label(g->q, n->var ? n->var->sinfo : n->value->sinfo);
    rx_json_open(json, "inputs", '[');
    visit_inputs(g, id, write_input);
    rx_json_close(json, ']');
    const rx_global *callee = callee_of(n);
    if (callee) {
        rx_json_open(json, "callee", '{');
        rx_json_member_fields(json, callee);
        rx_json_close(json, '}');
    }
    if (group_of(n)) write_arguments(g, &n->value->call);
    if (n->block) rx_json_int(json, "block", n->block);
    if (n->var && n->var->is_generated) rx_json_bool(json, "generated", true);
    if (n->has_error) rx_json_bool(json, "error", true);
    rx_json_close(json, '}');
}

/* It is private, or a pass took it out of `chosen`, within which it still has its place. */
static bool is_helper_of(const rx_function *chosen, const rx_global *global) {
    return (global->function->is_private && !chosen->is_private) ||
           rx_span_holds(chosen->span, global->span);
}

/* The function at the cursor. Outside any, it is the last public function of the module that the
 * cursor is in or follows, or else of the nearest module that has a function. */
static rx_place place_to_draw(const rx_program *program, uint32_t offset) {
    rx_place place = rx_place_at(program, offset), last = {0};
    if (place.function) return place;
    for (uint32_t m = 0; m < program->modules.count; m++) {
        const rx_module *module = program->modules.items[m];
        if (last.function && module->span.start > offset) break;
        for (uint32_t i = 0; i < module->globals.count; i++) {
            const rx_function *function = module->globals.items[i]->function;
            if (!function ||
                (last.module == module && is_helper_of(last.function, module->globals.items[i])))
                continue;
            last = (rx_place){.module = module, .function = function};
        }
    }
    return last;
}

static graph graph_of(const rx_query *q, const rx_function *function, uint32_t room) {
    graph g = {.q = q, .function = function, .room = room};
    for (uint32_t i = 0; i < function->param_count; i++)
        add_node(&g, (node){.var = function->params[i],
                            .span = rx_parameter_span(q->program->text, function, i)});
    rx_visit_function(&(rx_visitor){&g, .enter_binding = has_nodes_inside, .binding = add_binding},
                      function);
    rx_span result = function->body.result_statement;
    add_node(&g,
             (node){.value = function->body.result,
                    .span = rx_span_is_empty(result) ? rx_span_at(function->span.end) : result});
    mark_errors(&g);
    return g;
}

static void write_graph_fields(graph *g) {
    rx_json *json = g->q->json;
    rx_json_string(json, "function", g->function->name->text);
    rx_json_int(json, "total", g->nodes.count);
    rx_json_int(json, "parameters", g->function->param_count);
    rx_json_open(json, "nodes", '[');
    for (uint32_t id = 0; id < g->nodes.count; id++) {
        if (g->nodes.items[id].is_shown) write_node(g, id);
    }
    rx_json_close(json, ']');
}

/* Each group that a node on show calls, whole and once. */
static void write_groups(const graph *caller) {
    const rx_query *q = caller->q;
    rx_map written = {0};
    rx_json_open(q->json, "groups", '[');
    for (uint32_t id = 0; id < caller->nodes.count; id++) {
        const node *n = &caller->nodes.items[id];
        const rx_global *group = n->is_shown ? group_of(n) : NULL;
        if (!group || rx_map_get(&written, group)) continue;
        rx_map_put(q->scratch, &written, group, group);
        graph g = graph_of(q, group->function, UINT32_MAX);
        choose_nodes(&g, 0);
        rx_json_open(q->json, NULL, '{');
        write_graph_fields(&g);
        rx_json_close(q->json, '}');
    }
    rx_json_close(q->json, ']');
}

void rx_query_graph(const rx_query *q, uint32_t offset, uint32_t limit) {
    rx_place place = place_to_draw(q->program, offset);
    if (!place.function) {
        rx_json_null(q->json, NULL);
        return;
    }
    graph g = graph_of(q, place.function, limit);
    uint32_t at_cursor = place.var ? rx_map_number(&g.by_var, place.var) : 0;
    choose_nodes(&g, at_cursor ? at_cursor - 1 : node_reaching(&g, offset));
    rx_json_open(q->json, NULL, '{');
    write_graph_fields(&g);
    write_groups(&g);
    rx_json_close(q->json, '}');
}
