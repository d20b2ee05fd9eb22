/* Comparing kernels and other Python trees, up to the renaming of what they bind. */
#include "equal/spelling.h"
#include "equal/state.h"
#include "print/print.h"
#include "print/respell.h"

typedef struct {
    /* Of each symbol that the kernel declares, its dtype. Declarations come in any order, so these
     * pair at their first use. */
    rx_map declared;
    rx_map homes; /* of each name, the block that bound it last */
} side;

typedef struct {
    rx_comparer *c;
    const rx_name *kernel; /* its name; NULL for other syntax */
    bool keeps_names;      /* in Python proper, whose scopes we do not follow */
    const rx_node *block;  /* the innermost of `a` */
    side a, b;
} walk;

static bool same_node(walk *w, const rx_step *at, const rx_node *a, const rx_node *b);

static const char *in_words(walk *w, rx_compared from, const rx_node *node) {
    if (!node || node->kind == RX_N_ABSENT) return "nothing";
    if (node->kind < RX_N_BLOCK && node->kind != RX_N_CLAUSE && node->kind != RX_N_PAIR)
        return rx_python_text(from.cx, w->c->arena, from.program, node);
    if (rx_span_is_empty(node->span)) return "a statement";
    const char *start = from.program->text + node->span.start;
    uint32_t length = 0, limit = node->span.end - node->span.start;
    while (length < limit && start[length] != '\n' &&
           (length < 80 || (start[length] & 0xC0) == 0x80))
        length++;
    return rx_format(w->c->arena, "%.*s%s", (int)length, start, length < limit ? " ..." : "");
}

static bool differ(walk *w, const rx_step *at, const rx_node *a, const rx_node *b) {
    if (w->c->result.first) return false;
    rx_step here = rx_step_into(at, NULL, RX_UNNUMBERED, a ? a->span : at->a, b ? b->span : at->b);
    return rx_differ(w->c, &here, in_words(w, w->c->a, a), in_words(w, w->c->b, b));
}

static void note_pair(walk *w, const rx_name *a, const rx_name *b) {
    rx_map *names = w->c->kernel_names;
    if (names && !rx_map_get(names, b)) rx_map_put(w->c->arena, names, b, a);
}

static bool same_use(walk *w, const rx_step *at, const rx_name *a, const rx_name *b) {
    rx_comparer *c = w->c;
    const rx_name *forth = rx_map_get(&c->forth, a), *back = rx_map_get(&c->back, b);
    const rx_name *a_dtype = rx_map_get(&w->a.declared, a),
                  *b_dtype = rx_map_get(&w->b.declared, b);
    if (forth == b && back == a) return true;
    if (!forth && !back && a_dtype && b_dtype) {
        rx_map_put(c->arena, &c->forth, a, b);
        rx_map_put(c->arena, &c->back, b, a);
        note_pair(w, a, b);
        return rx_same_name(c, at, a_dtype, b_dtype);
    }
    bool are_free = !forth && !back && !a_dtype && !b_dtype;
    if (are_free) return rx_same_name(c, at, a, b);
    return rx_differ(c, at, a->text, rx_name_with_partner(c, b, back));
}

static bool bind(walk *w, const rx_step *at, const rx_name *a, const rx_name *b) {
    if (w->keeps_names || !a || !b) return rx_same_name(w->c, at, a, b);
    rx_pair(w->c, a, b);
    rx_remember(w->c, &w->a.homes, a, w->block);
    rx_remember(w->c, &w->b.homes, b, w->block);
    note_pair(w, a, b);
    return true;
}

static bool is_outer(const walk *w, const side *s, const rx_name *name) {
    const rx_node *home = rx_map_get(&s->homes, name);
    return home && home != w->block;
}

/* With `may_store`, a name of an outer block is a mutable scalar that is given a new value. */
static bool same_target(walk *w, const rx_step *at, const rx_node *a, const rx_node *b,
                        bool may_store) {
    if (a->kind == RX_N_NAME && b->kind == RX_N_NAME &&
        !(may_store && (is_outer(w, &w->a, a->name) || is_outer(w, &w->b, b->name))))
        return bind(w, at, a->name, b->name);
    bool are_groups = (a->kind == RX_N_TUPLE || a->kind == RX_N_LIST) &&
                      (b->kind == RX_N_TUPLE || b->kind == RX_N_LIST);
    if (!are_groups) return same_node(w, at, a, b);
    const rx_node *x = a->first, *y = b->first;
    for (; x && y; x = x->next, y = y->next) {
        if (!same_target(w, at, x, y, may_store)) return false;
    }
    return x == y || differ(w, at, a, b);
}

static bool same_siblings(walk *w, const rx_step *at, const rx_node *a, const rx_node *b) {
    for (; a && b; a = a->next, b = b->next) {
        if (!same_node(w, at, a, b)) return false;
    }
    return a == b || differ(w, at, a, b);
}

static bool same_keyed(walk *w, const rx_step *at, const rx_node *a, const rx_node *b) {
    rx_keyed_list x = rx_keyed_items(w->c->arena, a, w->kernel);
    rx_keyed_list y = rx_keyed_items(w->c->arena, b, w->kernel);
    if (x.count != y.count) return differ(w, at, a, b);
    for (uint32_t i = 0; i < x.count; i++) {
        const char *a_key = x.items[i]->key, *b_key = y.items[i]->key;
        if (a_key && b_key ? strcmp(a_key, b_key) != 0 : a_key != b_key) return differ(w, at, a, b);
        rx_step item = rx_step_named(at, a_key, RX_UNNUMBERED);
        if (!same_node(w, &item, x.items[i]->value, y.items[i]->value)) return false;
    }
    return true;
}

/* The number in `T.float32(0)` or `T.float32(0.0)`. */
static bool read_float(const rx_node *call, double *value) {
    const rx_node *number = strstr(rx_called_name(call), "float") ? call->first->next : NULL;
    if (!number || number->next || (number->kind != RX_N_INT && number->kind != RX_N_FLOAT) ||
        (number->flags & RX_F_HUGE))
        return false;
    *value = number->kind == RX_N_INT ? (double)number->integer : number->real;
    return true;
}

static bool is_either(const char *name, const char *one, const char *other) {
    return strcmp(name, one) == 0 || strcmp(name, other) == 0;
}

static bool same_call(walk *w, const rx_step *at, const rx_node *a, const rx_node *b) {
    const char *a_name = rx_called_name(a), *b_name = rx_called_name(b);
    bool are_synonyms =
        (is_either(a_name, "range", "serial") && is_either(b_name, "range", "serial")) ||
        (!strcmp(a_name, "Range") && !strcmp(b_name, "Range"));
    if (!are_synonyms && !same_node(w, at, a->first, b->first)) return false;
    double x, y;
    return read_float(a, &x) && read_float(b, &y) ? rx_same_float(w->c, at, x, y)
                                                  : same_keyed(w, at, a, b);
}

static const rx_node *next_statement(const walk *w, const rx_node *node, bool is_outermost) {
    while (node && (node->kind == RX_N_STRING ||
                    (is_outermost && !w->keeps_names && rx_is_declaration(node))))
        node = node->next;
    return node;
}

static bool same_block(walk *w, const rx_step *at, const rx_node *a, const rx_node *b,
                       bool is_outermost) {
    const rx_node *outer = w->block;
    uint32_t scope = w->c->trail.count;
    bool same = true;
    w->block = a;
    const rx_node *x = next_statement(w, a->first, is_outermost),
                  *y = next_statement(w, b->first, is_outermost);
    for (int64_t number = 1; (x || y) && (same || w->c->kernel_names); number++) {
        rx_step step =
            rx_step_into(at, "statement", number, x ? x->span : at->a, y ? y->span : at->b);
        same &= x && y ? same_node(w, &step, x, y) : differ(w, &step, x, y);
        if (!x || !y) break;
        x = next_statement(w, x->next, is_outermost);
        y = next_statement(w, y->next, is_outermost);
    }
    w->block = outer;
    rx_unwind(w->c, scope);
    return same;
}

static const rx_node *last_child(const rx_node *node) {
    const rx_node *child = node->first;
    while (child->next) child = child->next;
    return child;
}

/* Whether the value makes a new axis or buffer, whatever name it is given. */
static bool is_fresh(const rx_node *value) {
    if (strstr(rx_called_name(value), "buffer")) return true;
    const rx_node *owner = value->kind == RX_N_CALL && value->first->kind == RX_N_ATTRIBUTE
                               ? value->first->first
                               : NULL;
    return owner && owner->kind == RX_N_ATTRIBUTE && rx_name_is(owner->name, "axis");
}

static bool same_assignment(walk *w, const rx_step *at, const rx_node *a, const rx_node *b) {
    if (rx_sibling_count(a->first) != rx_sibling_count(b->first)) return differ(w, at, a, b);
    const rx_node *value = last_child(a);
    bool same = same_node(w, at, value, last_child(b));
    for (a = a->first, b = b->first; a->next; a = a->next, b = b->next)
        same &= same_target(w, at, a, b, !is_fresh(value));
    return same;
}

/* Each part is compared even after a difference, so that aligning learns the names in all. */
static bool same_binder(walk *w, const rx_step *at, const rx_node *a, const rx_node *b) {
    const rx_node *x = a->first, *y = b->first;
    bool same;
    switch (a->kind) {
    case RX_N_PARAM:
        same = same_siblings(w, at, x, y);
        return bind(w, at, a->name, b->name) && same;
    case RX_N_ANNOTATED:
    case RX_N_CLAUSE:
        same = same_siblings(w, at, x->next, y->next);
        return same_target(w, at, x, y, false) && same;
    case RX_N_WITH_ITEM:
        same = same_node(w, at, x, y);
        return same_target(w, at, x->next, y->next, false) && same;
    case RX_N_FOR:
        same = same_node(w, at, x->next, y->next);
        same &= same_target(w, at, x, y, false);
        return same_siblings(w, at, x->next->next, y->next->next) && same;
    default: /* WITH and COMPREHENSION, whose first child sees what the others bind */
        same = same_siblings(w, at, x->next, y->next);
        return same_node(w, at, x, y) && same;
    }
}

static bool same_parts(walk *w, const rx_step *at, const rx_node *a, const rx_node *b) {
    switch (a->kind) {
    case RX_N_NAME: return same_use(w, at, a->name, b->name);
    case RX_N_INT:
        if ((a->flags | b->flags) & RX_F_HUGE && (a->flags ^ b->flags) & RX_F_HUGE)
            return differ(w, at, a, b);
        return a->integer == b->integer || differ(w, at, a, b);
    case RX_N_FLOAT: return rx_same_float(w->c, at, a->real, b->real);
    case RX_N_CALL: return same_call(w, at, a, b);
    case RX_N_DICT: return same_keyed(w, at, a, b);
    case RX_N_BLOCK: return same_block(w, at, a, b, false);
    case RX_N_ASSIGN: return same_assignment(w, at, a, b);
    case RX_N_PARAM:
    case RX_N_ANNOTATED:
    case RX_N_CLAUSE:
    case RX_N_WITH_ITEM:
    case RX_N_FOR:
    case RX_N_WITH:
    case RX_N_COMPREHENSION: return same_binder(w, at, a, b);
    default: break;
    }
    bool is_named_alike =
        a->name && b->name ? !rx_name_compare(a->name, b->name) : a->name == b->name;
    if (!is_named_alike || rx_sibling_count(a->first) != rx_sibling_count(b->first))
        return differ(w, at, a, b);
    return same_siblings(w, at, a->first, b->first);
}

static bool same_node(walk *w, const rx_step *at, const rx_node *a, const rx_node *b) {
    a = rx_plain_node(a);
    b = rx_plain_node(b);
    uint8_t a_kind = a->kind == RX_N_LIST ? RX_N_TUPLE : a->kind,
            b_kind = b->kind == RX_N_LIST ? RX_N_TUPLE : b->kind;
    if (a_kind != b_kind || a->op != b->op || (a->flags ^ b->flags) & RX_F_CHAINED)
        return differ(w, at, a, b);
    rx_step here = rx_step_into(at, NULL, RX_UNNUMBERED, a->span, b->span);
    uint32_t scope = w->c->trail.count;
    bool same = same_parts(w, &here, a, b);
    if (a_kind == RX_N_LAMBDA || a_kind == RX_N_COMPREHENSION || a_kind == RX_N_FOR ||
        a_kind == RX_N_WITH || a_kind == RX_N_DEF)
        rx_unwind(w->c, scope);
    return same;
}

bool rx_same_syntax(rx_comparer *c, const rx_step *at, const rx_node *a, const rx_node *b) {
    return same_node(&(walk){.c = c}, at, a, b);
}

static void declare(walk *w, side *s, rx_map *pairs, const rx_node *body) {
    for (const rx_node *statement = body->first; statement; statement = statement->next) {
        if (!rx_is_declaration(statement)) continue;
        const rx_node *target = statement->first, *value = target->next;
        bool is_group = target->kind == RX_N_TUPLE;
        for (target = is_group ? target->first : target, value = is_group ? value->first : value;
             target; target = is_group ? target->next : NULL, value = value->next) {
            rx_map_put(w->c->arena, &s->declared, target->name, value->first->name);
            rx_remember(w->c, pairs, target->name, NULL);
        }
    }
}

static const rx_node *in_one_dialect(rx_comparer *c, rx_compared from, const rx_module *module,
                                     const rx_global *member) {
    rx_respelling job = {.cx = from.cx,
                         .arena = c->arena,
                         .text = from.program->text,
                         .from = module->dialect,
                         .to = RX_TVM_0_25};
    return member->kind == RX_G_KERNEL ? rx_respell_kernel(&job, member->syntax) : member->syntax;
}

static const rx_node *result_of(const rx_node *def) {
    const rx_node *result = rx_optional_child(def, RX_DEF_RESULT);
    return result && result->kind != RX_N_NONE ? result : NULL;
}

bool rx_same_kernel(rx_comparer *c, const rx_step *at, const rx_global *first,
                    const rx_global *second) {
    const rx_node *a = in_one_dialect(c, c->a, c->a_module, first),
                  *b = in_one_dialect(c, c->b, c->b_module, second);
    walk w = {.c = c, .kernel = first->name, .keeps_names = first->kind != RX_G_KERNEL, .block = a};
    if (w.keeps_names) return same_node(&w, at, a, b);
    uint32_t scope = c->trail.count;
    const rx_node *a_body = rx_child(a, RX_DEF_BODY), *b_body = rx_child(b, RX_DEF_BODY);
    declare(&w, &w.a, &c->forth, a_body);
    declare(&w, &w.b, &c->back, b_body);

    const rx_node *x = rx_child(a, RX_DEF_PARAMS)->first, *y = rx_child(b, RX_DEF_PARAMS)->first;
    bool is_private = rx_is_private_def(a);
    rx_step part = rx_step_named(at, "global_symbol", RX_UNNUMBERED);
    bool same = rx_same_flag(c, at, is_private, rx_is_private_def(b), "private", "public") &&
                (is_private || rx_same_name(c, &part, first->name, second->name)) &&
                rx_same_count(c, at, rx_sibling_count(x), rx_sibling_count(y), "parameter");
    for (int64_t number = 1; x && y; x = x->next, y = y->next) {
        part = rx_step_named(at, "parameter", number++);
        same &= same_node(&w, &part, x, y);
    }
    x = result_of(a);
    y = result_of(b);
    part = rx_step_named(at, "result", RX_UNNUMBERED);
    same &= x && y ? same_node(&w, &part, x, y) : x == y || differ(&w, &part, x, y);
    same &= same_block(&w, at, a_body, b_body, true);
    rx_unwind(c, scope);
    return same;
}
