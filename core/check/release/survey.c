#include "check/release/survey.h"

#include "check/members/signature.h"
#include "check/names/path.h"
#include "check/values/builtin.h"
#include "check/values/evaluate.h"
#include "ops/python/releases.h"
#include "syntax/parser.h"

enum { FILTER_SIZE = 2048 };

typedef struct {
    rx_checker *ck;
    rx_arena *arena;
    rx_survey found;
    const rx_name *module_name, *void_text, *force_pure_text;
    rx_map words;   /* a name to its first rx_release_word */
    rx_map members; /* the names of the module's functions */

    bool filter[FILTER_SIZE]; /* by id; false for nearly every name that is in neither map above */
    rx_map plain_annotations; /* the texts of repeated annotations that showed nothing */
    uint32_t place_count;

    const rx_node *def;    /* the member at hand */
    rx_map locals;         /* a word or a member's name, to the last `def` that has bound it */
    rx_map quoted_extents; /* the same, for the names that a kernel's signature quotes */
    bool in_kernel, has_blocks;
    bool kernels_may_tell; /* by a word or a symbol; if not, their expressions are skipped */
} surveyor;

static rx_spelling_uses *record(surveyor *s, const void *key, const rx_spelling *spelling,
                                rx_span span) {
    uint32_t i = 0;
    while (i < s->found.spellings.count && s->found.spellings.items[i].key != key) i++;
    if (i == s->found.spellings.count)
        RX_PUSH(s->arena, s->found.spellings,
                (rx_spelling_uses){.key = key, .spelling = *spelling});
    rx_spelling_uses *uses = &s->found.spellings.items[i];
    RX_PUSH(s->arena, uses->places, rx_first_line(s->ck, span));
    s->found.is_old |= spelling->flags & RX_MARKS_OLD_TEXT;
    s->found.states_purity |= spelling->flags & RX_STATES_PURITY;
    s->place_count++;
    return uses;
}

static rx_spelling_uses *record_construct(surveyor *s, rx_construct which, rx_span span) {
    return record(s, &rx_release_constructs[which], &rx_release_constructs[which], span);
}

static void add_edit(surveyor *s, rx_spelling_uses *uses, rx_span span, const char *text) {
    RX_PUSH(s->arena, uses->edits, (rx_note){.span = span, .text = text});
    /* The count falls behind for good once a place has no edit. */
    if (uses->edited_places + 1 == uses->places.count) uses->edited_places++;
}

static void watch(surveyor *s, rx_map *names, const rx_name *name, const void *value) {
    s->filter[name->id % FILTER_SIZE] = true;
    if (!rx_map_get(names, name)) rx_map_put(s->arena, names, name, value);
}

static bool may_be_watched(const surveyor *s, const rx_name *name) {
    return s->filter[name->id % FILTER_SIZE];
}

static void match_word(surveyor *s, const rx_node *node, rx_word_role role, const rx_node *owner) {
    const rx_release_word *first = rx_map_get(&s->words, node->name);
    if (!first) return;
    const rx_path *path = owner ? rx_path_of(s->ck, owner) : NULL;
    for (const rx_release_word *word = first; word->text && strcmp(word->text, first->text) == 0;
         word++) {
        if (word->role != role || (word->owner && !rx_path_is(path, word->owner)) ||
            (s->in_kernel && !(word->spelling.flags & RX_COUNTS_IN_KERNELS)))
            continue;
        record(s, word, &word->spelling, role == RX_AS_NAME ? node->span : rx_name_span(node))
            ->word = word;
    }
}

static void bind_name(surveyor *s, const rx_name *name) {
    if (may_be_watched(s, name)) rx_map_put(s->arena, &s->locals, name, s->def);
}

static void bind_target(surveyor *s, const rx_node *target) {
    if (target->kind == RX_N_NAME) bind_name(s, target->name);
    for (const rx_node *part = rx_first(target); part; part = part->next) bind_target(s, part);
}

static void visit_name(surveyor *s, const rx_node *node) {
    const rx_meaning *outer = rx_look_up(s->ck, node->name);
    const rx_spelling *declared = outer->kind == RX_MEANS_SYMBOL
                                      ? rx_map_get(&s->ck->eval->symbol_spellings, outer->symbol)
                                      : NULL;
    if (declared) record(s, declared, declared, node->span);
    if (s->in_kernel || outer->kind != RX_MEANS_NOTHING ||
        rx_map_get(&s->locals, node->name) == s->def)
        return;
    if (rx_map_get(&s->members, node->name)) {
        add_edit(s, record_construct(s, RX_BARE_MEMBER, node->span), rx_span_at(node->span.start),
                 rx_format(s->arena, "%s.", s->module_name->text));
    } else {
        match_word(s, node, RX_AS_NAME, NULL);
    }
}

static void visit_by_kind(surveyor *s, const rx_node *node);

/* Half of all nodes are numbers and ordinary names, which show nothing. */
static inline void visit(surveyor *s, const rx_node *node) {
    if (s->in_kernel && !s->kernels_may_tell && node->kind < RX_N_BLOCK) return;
    bool is_plain = node->kind == RX_N_NAME
                        ? !may_be_watched(s, node->name) && !s->ck->eval->symbol_spellings.count
                        : node->kind == RX_N_INT;
    if (!is_plain) visit_by_kind(s, node);
}

static void visit_all(surveyor *s, const rx_node *first) {
    for (; first; first = first->next) visit(s, first);
}

static void visit_attribute(surveyor *s, const rx_node *node) {
    if (may_be_watched(s, node->name)) match_word(s, node, RX_AS_MEMBER, node->first);
    visit(s, node->first);
}

static bool match_scalar_annotation(surveyor *s, const rx_node *node, rx_construct which) {
    const rx_path *path =
        s->in_kernel || node->kind != RX_N_ATTRIBUTE ? NULL : rx_path_of(s->ck, node);
    if (!path || path->kind != RX_PATH_DTYPE) return false;
    add_edit(s, record_construct(s, which, node->span), node->span,
             rx_format(s->arena, "R.Prim(\"%s\")", node->name->text));
    return true;
}

static void visit_annotation(surveyor *s, const rx_node *node) {
    if (!match_scalar_annotation(s, node, RX_SCALAR_ANNOTATION)) visit(s, node);
}

static void visit_repeated(surveyor *s, const rx_node *node) {
    if (rx_map_get(&s->plain_annotations, node->name)) return;
    uint32_t before = s->place_count;
    visit(s, rx_repeated_tree(s->ck->cx, s->ck->program->text, node));
    if (s->place_count == before) rx_map_put(s->arena, &s->plain_annotations, node->name, node);
}

static void visit_subscript(surveyor *s, const rx_node *node) {
    const rx_node *base = node->first, *index = base->next;
    const rx_path *path = s->in_kernel ? NULL : rx_path_of(s->ck, base);
    if (path && path->kind == RX_PATH_BUILTIN && path->builtin->kind == RX_B_STRUCT_INFO) {
        rx_spelling_uses *uses = record_construct(s, RX_SUBSCRIPTED_ANNOTATION, node->span);
        if (s->ck->program->text[base->span.end] == '[') {
            add_edit(s, uses, (rx_span){base->span.end, base->span.end + 1}, "(");
            add_edit(s, uses, (rx_span){node->span.end - 1, node->span.end}, ")");
        }
    }
    if (index->kind == RX_N_STRING && rx_name_is(index->name, "ir.GenericConst"))
        record_construct(s, RX_GENERIC_CONSTANT, index->span);
    visit_all(s, base);
}

/* `R.call_tir("name", ...)` and `R.call_tir(f, args, (2, 3), dtype="float32")` */
static void match_old_kernel_call(surveyor *s, const rx_node *call) {
    const rx_node *head = call->first, *kernel = head->next;
    bool has_dtype = false;
    for (const rx_node *shape = kernel; shape && shape->next; shape = shape->next) {
        const rx_node *dtype = shape->next;
        if (dtype->kind != RX_N_KEYWORD || !rx_name_is(dtype->name, "dtype")) continue;
        rx_spelling_uses *uses = record_construct(s, RX_SHAPE_AND_DTYPE, dtype->span);
        has_dtype = true;
        bool has_one_output = shape->kind == RX_N_TUPLE && dtype->first->kind == RX_N_STRING &&
                              (!shape->first || shape->first->kind != RX_N_TUPLE);
        if (!has_one_output) continue;
        add_edit(s, uses, rx_span_at(shape->span.start), "R.Tensor(");
        add_edit(s, uses, rx_span_at(dtype->span.end), ")");
    }
    if (!kernel || kernel->kind != RX_N_STRING) return;
    rx_spelling_uses *uses = record_construct(s, RX_KERNEL_BY_STRING, head->span);
    /* `R.call_dps_packed` never took a `dtype=`, so that is to be fixed first. */
    if (head->kind == RX_N_ATTRIBUTE && !has_dtype)
        add_edit(s, uses, rx_name_span(head), "call_dps_packed");
}

/* `1`, `-1.5` or `T.float32(1)` */
static bool is_number(surveyor *s, const rx_node *node) {
    if (node->kind == RX_N_UNARY) node = node->first;
    const rx_path *path = node->kind == RX_N_CALL ? rx_path_of(s->ck, node->first) : NULL;
    return node->kind == RX_N_INT || node->kind == RX_N_FLOAT ||
           (path && path->kind == RX_PATH_DTYPE);
}

static void match_operand(surveyor *s, const rx_path *path, uint32_t position,
                          const rx_node *node) {
    const char *keyword = node->kind == RX_N_KEYWORD ? node->name->text : NULL;
    const rx_node *value = keyword ? node->first : node;
    if (is_number(s, value) && rx_is_wrapped_in_0_25(path->op, position, keyword)) {
        rx_spelling_uses *uses = record_construct(s, RX_BARE_NUMBER, value->span);
        add_edit(s, uses, rx_span_at(value->span.start), "R.prim_value(");
        add_edit(s, uses, rx_span_at(value->span.end), ")");
    }
    rx_limited_param param = rx_find_limited_param(path->op, position, keyword);
    if (!param.name) return;
    const char *subject = rx_format(s->arena, "`%s` in `%s`", param.name, path->text);
    record(s, param.name, &(rx_spelling){subject, param.releases, param.releases, 0, NULL},
           node->span);
}

static void match_operator(surveyor *s, const rx_node *call, const rx_path *path) {
    rx_releases releases = rx_op_releases(path->op);
    if (releases != RX_EVERY_TVM)
        record(s, path,
               &(rx_spelling){rx_format(s->arena, "`%s`", path->text), releases, releases, 0, NULL},
               call->first->span);
    if (rx_op_has(path->op, RX_CALLS_KERNEL)) match_old_kernel_call(s, call);
    if (!rx_has_params_by_release(path->op)) return;
    uint32_t position = 0;
    for (const rx_node *node = call->first->next; node; node = node->next)
        match_operand(s, path, position++, node);
}

static void match_uncalled_results(surveyor *s, const rx_node *value) {
    bool is_sequence = value->kind == RX_N_TUPLE || value->kind == RX_N_LIST;
    for (const rx_node *item = is_sequence ? value->first : value; item; item = item->next) {
        const rx_path *path = rx_path_of(s->ck, item);
        if (path && path->kind == RX_PATH_BUILTIN)
            add_edit(s, record_construct(s, RX_UNCALLED_RESULT, item->span),
                     rx_span_at(item->span.end), "()");
    }
}

/* `before` is the argument or the callee that `keyword` follows. */
static void match_keyword(surveyor *s, const rx_node *call, const rx_op *op,
                          const rx_node *before) {
    const rx_node *keyword = before->next;
    if (!may_be_watched(s, keyword->name)) return;
    if (op && rx_repeats_result(op, keyword->name->text)) {
        rx_span extra = {before == call->first ? keyword->span.start : before->span.end,
                         keyword->span.end};
        add_edit(s, record_construct(s, RX_REPEATED_RESULT, rx_name_span(keyword)), extra, "");
    } else {
        match_word(s, keyword, RX_AS_KEYWORD, call->first);
        if (op && rx_needs_called_results(op)) match_uncalled_results(s, keyword->first);
    }
}

static void visit_call(surveyor *s, const rx_node *node) {
    const rx_node *head = node->first;
    const rx_path *path = s->in_kernel ? NULL : rx_path_of(s->ck, head);
    const rx_op *op = path && path->kind == RX_PATH_OPERATOR ? path->op : NULL;
    if (op) match_operator(s, node, path);
    if (head->kind == RX_N_ATTRIBUTE && may_be_watched(s, head->name))
        match_word(s, head, RX_AS_MEMBER, head->first);
    if (head->kind != RX_N_ATTRIBUTE || !path)
        visit(s, head->kind == RX_N_ATTRIBUTE ? head->first : head);
    for (const rx_node *before = head; before->next; before = before->next) {
        bool is_keyword = before->next->kind == RX_N_KEYWORD;
        const rx_node *value = is_keyword ? before->next->first : before->next;
        if (is_keyword) match_keyword(s, node, op, before);
        if (value->kind == RX_N_STRING && value->name == s->void_text &&
            ((op && is_keyword && !rx_op_has(op, RX_CALLS)) || rx_path_is(path, "R.Tensor")))
            add_edit(s, record_construct(s, RX_VOID_DTYPE, value->span), value->span, "None");
        visit(s, value);
    }
}

static void match_redeclared_extent(surveyor *s, const rx_node *target, const rx_node *value) {
    if (target->kind == RX_N_TUPLE && value->kind == RX_N_TUPLE) {
        for (target = target->first, value = value->first; target && value;
             target = target->next, value = value->next)
            match_redeclared_extent(s, target, value);
    } else if (target->kind == RX_N_NAME && value->kind == RX_N_CALL &&
               rx_map_get(&s->quoted_extents, target->name) == s->def &&
               rx_path_is(rx_path_of(s->ck, value->first), "T.int64")) {
        record_construct(s, RX_REDECLARED_BUFFER_EXTENT, target->span);
    }
}

static void visit_assignment(surveyor *s, const rx_node *node) {
    const rx_node *value = node->first;
    while (value->next) value = value->next;
    visit(s, value);
    if (s->in_kernel) {
        match_redeclared_extent(s, node->first, value);
        return;
    }
    const rx_path *callee = node->first->kind == RX_N_TUPLE && value->kind == RX_N_CALL
                                ? rx_path_of(s->ck, value->first)
                                : NULL;
    if (callee && callee->kind == RX_PATH_OPERATOR)
        record_construct(s, RX_UNPACKED_CALL, node->first->span);
    if (node->kind == RX_N_ANNOTATED) visit_annotation(s, node->first->next);
    bind_target(s, node->first);
}

static void visit_with(surveyor *s, const rx_node *node) {
    const rx_node *item = node->first->next;
    const rx_node *head = item && item->kind == RX_N_WITH_ITEM && item->first->kind == RX_N_CALL
                              ? item->first->first
                              : NULL;
    if (head && head->kind == RX_N_ATTRIBUTE && s->in_kernel) {
        s->has_blocks |= rx_name_is(head->name, "sblock") || rx_name_is(head->name, "block");
    } else if (head && head->kind == RX_N_ATTRIBUTE && head->first->kind == RX_N_NAME) {
        s->found.is_old |= rx_name_is(head->first->name, "relax"); /* `relax.dataflow()` */
    }
    visit_all(s, item);
    visit(s, node->first);
}

static void match_buffer_extents(surveyor *s, const rx_node *annotation, const rx_map *params) {
    const rx_node *shape = annotation->kind == RX_N_CALL ? annotation->first->next : NULL;
    if (!shape || (shape->kind != RX_N_TUPLE && shape->kind != RX_N_LIST)) return;
    for (const rx_node *extent = shape->first; extent; extent = extent->next) {
        if (extent->kind == RX_N_STRING) {
            record_construct(s, RX_QUOTED_BUFFER_EXTENT, extent->span);
            rx_map_put(s->arena, &s->quoted_extents, extent->name, s->def);
        }
        if (extent->kind == RX_N_NAME && rx_map_get(params, extent->name))
            record_construct(s, RX_PARAMETER_AS_BUFFER_EXTENT, extent->span);
    }
}

static void visit_def(surveyor *s, const rx_node *def) {
    const rx_node *type_params = rx_optional_child(def, RX_DEF_TYPE_PARAMS),
                  *body = rx_child(def, RX_DEF_BODY);
    bool in_kernel = s->in_kernel;
    s->in_kernel = false; /* a decorator stands outside */
    for (const rx_node *decorator = def->first->first; decorator; decorator = decorator->next) {
        s->found.states_purity |=
            !in_kernel && decorator->kind == RX_N_CALL && decorator->first->next;
        visit(s, decorator);
    }
    s->in_kernel = in_kernel;
    if (type_params) record_construct(s, RX_TYPE_PARAMETERS, type_params->span);
    rx_map scalars = {0};
    for (const rx_node *param = rx_child(def, RX_DEF_PARAMS)->first; param; param = param->next) {
        if (param->kind != RX_N_PARAM || !param->name) continue;
        visit_annotation(s, param->first);
        bind_name(s, param->name);
        if (!s->in_kernel) continue;
        match_buffer_extents(s, param->first, &scalars);
        if (param->first->kind == RX_N_ATTRIBUTE)
            rx_map_put(s->arena, &scalars, param->name, param);
    }
    visit_annotation(s, rx_child(def, RX_DEF_RESULT));
    if (def != s->def) bind_target(s, rx_child(def, RX_DEF_NAME));
    if (!s->in_kernel && body->first && body->first->kind == RX_N_STRING)
        record_construct(s, RX_DOCSTRING, body->first->span);
    visit(s, body);
}

static void visit_by_kind(surveyor *s, const rx_node *node) {
    switch (node->kind) {
    case RX_N_NAME: visit_name(s, node); break;
    case RX_N_ATTRIBUTE:
        if (!match_scalar_annotation(s, node, RX_NESTED_SCALAR_ANNOTATION))
            visit_attribute(s, node);
        break;
    case RX_N_REPEATED: visit_repeated(s, node); break;
    case RX_N_CALL: visit_call(s, node); break;
    case RX_N_SUBSCRIPT: visit_subscript(s, node); break;
    case RX_N_ASSIGN:
    case RX_N_ANNOTATED: visit_assignment(s, node); break;
    case RX_N_WITH: visit_with(s, node); break;
    case RX_N_DEF: visit_def(s, node); break;
    case RX_N_STRING: s->found.states_purity |= node->name == s->force_pure_text; break;
    case RX_N_ERROR: bind_target(s, node); break;
    case RX_N_LAMBDA: break; /* its names are its own */
    default: visit_all(s, rx_first(node));
    }
}

static void match_kernel_decorator(surveyor *s, const rx_node *decorator) {
    bool is_call = decorator->kind == RX_N_CALL;
    const rx_node *head = is_call ? decorator->first : decorator,
                  *first = is_call ? head->next : NULL;
    if (head->kind == RX_N_ATTRIBUTE && rx_path_is(rx_path_of(s->ck, head->first), "Ts")) return;
    for (const rx_node *option = first; option; option = option->next) {
        if (option->kind == RX_N_KEYWORD && rx_name_is(option->name, "s_tir")) return;
    }
    add_edit(s, record_construct(s, RX_BLOCKS_WITHOUT_S_TIR, decorator->span),
             rx_span_at(first ? first->span.start : decorator->span.end - is_call),
             first     ? "s_tir=True, "
             : is_call ? "s_tir=True"
                       : "(s_tir=True)");
}

static void visit_member(surveyor *s, const rx_node *def) {
    const rx_node *decorator;
    rx_def_kind kind = rx_kind_of_def(s->ck, def, &decorator);
    if (kind != RX_DEF_RELAX && kind != RX_DEF_KERNEL) return;
    s->def = def;
    s->in_kernel = kind == RX_DEF_KERNEL;
    s->has_blocks = false;
    visit_def(s, def);
    if (s->has_blocks) match_kernel_decorator(s, decorator);
}

rx_survey rx_survey_module(rx_checker *ck, const rx_node *node) {
    surveyor s = {.ck = ck,
                  .arena = &ck->cx->arena,
                  .void_text = rx_intern(ck->cx, "void"),
                  .force_pure_text = rx_intern(ck->cx, "relax.force_pure")};
    s.kernels_may_tell = ck->eval->symbol_spellings.count;
    uint32_t written_names = ck->cx->names.count;
    for (const rx_release_word *word = rx_release_words; word->text; word++) {
        const rx_name *name = rx_intern(ck->cx, word->text);
        if (name->id >= written_names) continue;
        watch(&s, &s.words, name, word);
        s.kernels_may_tell |= (word->spelling.flags & RX_COUNTS_IN_KERNELS) != 0;
    }
    if (node->kind == RX_N_DEF) {
        visit_member(&s, node);
        return s.found;
    }
    const rx_node *name = rx_child(node, RX_CLASS_NAME),
                  *first = rx_child(node, RX_CLASS_BODY)->first;
    s.module_name = name->kind == RX_N_NAME ? name->name : rx_intern(ck->cx, "Module");
    for (const rx_node *member = first; member; member = member->next) {
        const rx_node *target = member->kind == RX_N_DEF      ? rx_child(member, RX_DEF_NAME)
                                : member->kind == RX_N_ASSIGN ? member->first
                                                              : member;
        if (target->kind == RX_N_NAME && target->name != s.module_name &&
            !rx_path_root(ck, target->name))
            watch(&s, &s.members, target->name, member);
    }
    for (const rx_node *member = first; member; member = member->next) {
        if (member->kind == RX_N_DEF) visit_member(&s, member);
    }
    return s.found;
}
