/* Comparing expressions, bodies and functions. */
#include "equal/parameters.h"
#include "ir/visit.h"
#include "ops/ops.h"
#include "sinfo/relate.h"

static const char *in_words(rx_comparer *c, rx_compared side, const rx_expr *expr) {
    if (!expr) return "nothing";
    if (expr->kind == RX_X_IF) return "an if";
    if (expr->kind == RX_X_FUNCTION) return "a local function";
    return rx_value_in_words(c, side, &(rx_attr){.kind = RX_A_EXPR, .expr = (rx_expr *)expr});
}

static bool differ(rx_comparer *c, const rx_step *at, const rx_expr *a, const rx_expr *b) {
    return rx_differ(c, at, in_words(c, c->a, a), in_words(c, c->b, b));
}

static bool same_use(rx_comparer *c, const rx_step *at, const rx_var *a, const rx_var *b) {
    const rx_var *partner = rx_map_get(&c->back, b);
    if (partner == a) return true;
    const char *b_text = rx_name_with_partner(c, b->name, partner ? partner->name : NULL);
    if (strcmp(a->name->text, b_text) == 0) b_text = rx_format(c->arena, "another %s", b_text);
    return rx_differ(c, at, a->name->text, b_text);
}

/* Globals pair by name, but for lone functions, which pair with each other. */
static bool same_global(rx_comparer *c, const rx_global *a, const rx_global *b) {
    bool is_a_lone = !c->a_module->name && a == c->a_module->globals.items[0];
    bool is_b_lone = !c->b_module->name && b == c->b_module->globals.items[0];
    return is_a_lone || is_b_lone ? is_a_lone == is_b_lone : !rx_name_compare(a->name, b->name);
}

static bool same_leaves(rx_comparer *c, const rx_step *at, const char *noun, uint32_t first_number,
                        rx_expr *const *a, rx_expr *const *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        rx_step leaf = rx_step_named(at, noun, first_number + i);
        if (!rx_same_expr(c, &leaf, a[i], b[i])) return false;
    }
    return true;
}

static bool same_call(rx_comparer *c, const rx_step *at, const rx_call *a, const rx_call *b) {
    rx_step part = rx_step_named(at, "callee", RX_UNNUMBERED);
    if ((a->callee && !rx_same_expr(c, &part, a->callee, b->callee)) ||
        !rx_same_count(c, at, a->operand_count, b->operand_count, "argument") ||
        !same_leaves(c, at, "argument", 1, a->operands, b->operands, a->operand_count) ||
        !rx_same_count(c, at, a->attr_count, b->attr_count, "attribute"))
        return false;
    for (uint32_t i = 0; i < a->attr_count; i++) {
        part = rx_step_named(at, a->attrs[i].name, RX_UNNUMBERED);
        if (!rx_same_attribute(c, &part, &a->attrs[i].value, &b->attrs[i].value)) return false;
    }
    if (!rx_same_count(c, at, a->sinfo_arg_count, b->sinfo_arg_count, "declared result"))
        return false;
    for (uint32_t i = 0; i < a->sinfo_arg_count; i++) {
        part = rx_step_named(at, "declared result",
                             a->sinfo_arg_count > 1 ? (int64_t)i + 1 : RX_UNNUMBERED);
        if (!rx_same_sinfo(c, &part, a->sinfo_args[i], b->sinfo_args[i])) return false;
    }
    return true;
}

/* Whether the variable has the inferred StructInfo, perhaps written at more length: TVM leaves
 * `T.min(n, n + m)` where we infer `n`. */
static bool is_as_inferred(rx_context *cx, const rx_binding *binding) {
    const rx_sinfo *own = binding->var->sinfo, *inferred = binding->value->sinfo;
    return own == inferred ||
           (own->size > inferred->size && rx_sinfo_match(cx, own, inferred).fit == RX_FIT_ALWAYS &&
            rx_sinfo_match(cx, inferred, own).fit == RX_FIT_ALWAYS);
}

/* TVM compares the StructInfo of every variable but a dataflow one. */
static bool same_annotation(rx_comparer *c, const rx_step *at, const rx_binding *a,
                            const rx_binding *b) {
    if (rx_same_sinfo(c, at, a->var->sinfo, b->var->sinfo)) return true;
    if (a->is_match_cast) return false;
    bool one_is_inferred = rx_span_is_empty(a->annotation) || rx_span_is_empty(b->annotation);
    bool says_the_same = one_is_inferred && is_as_inferred(c->a.cx, a) &&
                         is_as_inferred(c->b.cx, b) && a->var->sinfo->size != b->var->sinfo->size &&
                         a->value->kind != RX_X_FUNCTION;
    if (!says_the_same && (!a->var->is_dataflow || !b->var->is_dataflow)) return false;
    c->result.first = NULL;
    c->result.reannotated += !says_the_same;
    return true;
}

static bool same_binding(rx_comparer *c, const rx_step *at, const rx_binding *a,
                         const rx_binding *b) {
    rx_step sinfo = rx_step_into(at, a->is_match_cast ? "pattern" : "StructInfo", RX_UNNUMBERED,
                                 a->annotation, b->annotation);
    rx_pair(c, a->var, b->var);
    if (a->is_match_cast) rx_pair_definitions(c, a->var->sinfo, b->var->sinfo);
    return rx_same_flag(c, at, a->block->is_dataflow, b->block->is_dataflow, "in a dataflow block",
                        "outside any dataflow block") &&
           rx_same_flag(c, at, a->is_match_cast, b->is_match_cast, "a match_cast",
                        "a plain binding") &&
           rx_same_expr(c, at, a->value, b->value) && same_annotation(c, &sinfo, a, b);
}

/* Which variables are outputs follows from how they are used, so any other difference says more. */
static bool same_outputs(rx_comparer *c, const rx_step *at, const rx_body *a, const rx_body *b) {
    int64_t number = 1;
    for (const rx_binding *x = rx_first_binding(a), *y = rx_first_binding(b); x;
         x = rx_next_binding(x), y = rx_next_binding(y)) {
        rx_step step = rx_step_into(at, "binding", number++, x->statement, y->statement);
        if (!rx_same_flag(c, &step, x->var->is_dataflow, y->var->is_dataflow, "local to its block",
                          "an output of its block"))
            return false;
    }
    return true;
}

static bool same_body(rx_comparer *c, const rx_step *at, const rx_body *a, const rx_body *b) {
    uint32_t scope = c->trail.count;
    const rx_binding *x = rx_first_binding(a), *y = rx_first_binding(b);
    for (int64_t number = 1; x || y; x = rx_next_binding(x), y = rx_next_binding(y), number++) {
        rx_step step = rx_step_into(at, "binding", number, x ? x->statement : a->result_statement,
                                    y ? y->statement : b->result_statement);
        if (!x || !y) return differ(c, &step, x ? x->value : NULL, y ? y->value : NULL);
        if (!same_binding(c, &step, x, y)) return false;
    }
    rx_step result =
        rx_step_into(at, "result", RX_UNNUMBERED, a->result_statement, b->result_statement);
    bool same = rx_same_expr(c, &result, a->result, b->result) && same_outputs(c, at, a, b);
    rx_unwind(c, scope);
    return same;
}

static bool same_if(rx_comparer *c, const rx_step *at, const rx_expr *a, const rx_expr *b) {
    rx_step condition = rx_step_named(at, "condition", RX_UNNUMBERED);
    rx_step then = rx_step_named(at, "then", RX_UNNUMBERED);
    rx_step otherwise = rx_step_named(at, "else", RX_UNNUMBERED);
    return rx_same_expr(c, &condition, a->branch.condition, b->branch.condition) &&
           same_body(c, &then, a->branch.then, b->branch.then) &&
           same_body(c, &otherwise, a->branch.otherwise, b->branch.otherwise);
}

bool rx_same_expr(rx_comparer *c, const rx_step *at, const rx_expr *a, const rx_expr *b) {
    rx_step here = rx_step_into(at, NULL, RX_UNNUMBERED, a->span, b->span);
    at = &here;
    if (a->kind != b->kind) return differ(c, at, a, b);
    switch (a->kind) {
    case RX_X_POISON: break;
    case RX_X_VAR: return same_use(c, at, a->var, b->var);
    case RX_X_GLOBAL: return same_global(c, a->global, b->global) || differ(c, at, a, b);
    case RX_X_CONSTANT: return rx_same_constant(c, at, a, b);
    case RX_X_SHAPE: return rx_same_sinfo(c, at, a->sinfo, b->sinfo);
    case RX_X_PRIM: return rx_same_dim(c, at, a->sinfo->value, b->sinfo->value);
    case RX_X_STRING:
    case RX_X_EXTERN: return rx_name_compare(a->string, b->string) == 0 || differ(c, at, a, b);
    case RX_X_DTYPE: return a->dtype == b->dtype || differ(c, at, a, b);
    case RX_X_TUPLE:
        return rx_same_count(c, at, a->tuple.count, b->tuple.count, "field") &&
               same_leaves(c, at, "field", 0, a->tuple.fields, b->tuple.fields, a->tuple.count);
    case RX_X_FIELD:
        if (a->field.index != b->field.index) break;
        return rx_same_expr(c, at, a->field.tuple, b->field.tuple);
    case RX_X_CALL:
        if (a->call.op != b->call.op) break;
        return same_call(c, at, &a->call, &b->call);
    case RX_X_IF: return same_if(c, at, a, b);
    case RX_X_FUNCTION: return rx_same_function(c, at, a->function, b->function);
    }
    return differ(c, at, a, b);
}

/* The name that the function is known by outside its module, or NULL. */
static const rx_name *global_symbol(const rx_function *function) {
    const rx_attr *symbol = rx_dict_get(&function->attrs, "global_symbol");
    if (symbol && symbol->kind == RX_A_STRING) return symbol->string;
    return function->is_private || function->is_local ? NULL : function->name;
}

/* The difference names the first parameter that the shorter list lacks. */
static bool same_parameter_count(rx_comparer *c, const rx_step *at, const rx_function *a,
                                 const rx_function *b) {
    if (a->param_count == b->param_count) return true;
    rx_parameter_pairs pairs = rx_pair_parameters(c, a, b);
    bool in_a = a->param_count > b->param_count;
    uint32_t index = 0;
    while ((in_a ? pairs.of_a : pairs.of_b)[index]) index++;
    const rx_var *extra = (in_a ? a : b)->params[index];
    rx_step step = rx_step_into(at, "parameter", index + 1, in_a ? extra->span : a->name_span,
                                in_a ? b->name_span : extra->span);
    const char *name = extra->name->text;
    return rx_differ(c, &step, in_a ? name : "nothing", in_a ? "nothing" : name);
}

static bool same_signature(rx_comparer *c, const rx_step *at, const rx_function *a,
                           const rx_function *b) {
    const rx_name *a_symbol = global_symbol(a), *b_symbol = global_symbol(b);
    rx_step part = rx_step_into(at, "global_symbol", RX_UNNUMBERED, a->name_span, b->name_span);
    if (!rx_same_flag(c, at, a_symbol, b_symbol, "public", "private") ||
        !rx_same_name(c, &part, a_symbol, b_symbol) ||
        !rx_same_flag(c, at, a->is_pure, b->is_pure, "pure", "impure") ||
        !same_parameter_count(c, at, a, b))
        return false;
    for (uint32_t i = 0; i < a->param_count; i++) {
        rx_pair(c, a->params[i], b->params[i]);
        rx_pair_definitions(c, a->params[i]->sinfo, b->params[i]->sinfo);
    }
    for (uint32_t i = 0; i < a->param_count; i++) {
        part = rx_step_into(at, "parameter", i + 1, a->params[i]->span, b->params[i]->span);
        if (!rx_same_sinfo(c, &part, a->params[i]->sinfo, b->params[i]->sinfo)) return false;
    }
    return rx_same_entries(c, at, &a->attrs, &b->attrs, "global_symbol");
}

bool rx_same_function(rx_comparer *c, const rx_step *at, const rx_function *a,
                      const rx_function *b) {
    uint32_t scope = c->trail.count;
    rx_step header = rx_step_into(at, NULL, RX_UNNUMBERED, a->header, b->header);
    rx_step result = rx_step_named(&header, "result StructInfo", RX_UNNUMBERED);
    bool same = same_signature(c, &header, a, b) && same_body(c, &header, &a->body, &b->body) &&
                rx_same_sinfo(c, &result, a->result, b->result);
    rx_unwind(c, scope);
    return same;
}
