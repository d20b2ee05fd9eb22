/* What may be typed at the cursor. The editor filters the items by the word that is there. */
#include "check/kernels/vocabulary.h"
#include "ops/python/spell.h"
#include "query/cursor.h"
#include "query/kernel.h"
#include "query/label.h"
#include "query/operators.h"
#include "query/scope.h"
#include "query/words.h"

static const char relax_types[] = "Tensor Shape Prim Tuple Callable Object DTensor";
static const char relax_builtins[] = "function dataflow output func_attr match_cast const shape "
                                     "prim_value str dtype tuple ExternFunc device device_mesh";
static const char scalar_builtins[] = "int64 int32 float32 bool min max if_then_else prim_func";
static const char module_builtins[] = "ir_module module_attrs module_global_infos vdevice";
static const char dtypes[] =
    "float32 float16 bfloat16 float64 int64 int32 int16 int8 uint64 uint32 "
    "uint16 uint8 bool float8_e4m3fn float8_e5m2 int4 uint4";

/* In a whole model, only the nearest variables are listed with their StructInfo. */
enum { DETAILED_ITEMS = 500 };

/* The keywords of calls that are not operators. */
static const struct {
    const char *callee, *keywords;
} builtin_keywords[] = {
    {"Tensor", "shape= dtype= ndim= vdevice="},
    {"Shape", "values= ndim="},
    {"Prim", "dtype= value="},
    {"Callable", "params= ret= purity="},
    {"function", "pure= private="},
    {"const", "dtype="},
};

typedef struct {
    const rx_query *q;
    rx_cursor cursor;
    rx_span word;
    uint32_t count;
    rx_map listed; /* names, so that a hidden variable is left out */
} completion;

static void add(completion *c, const char *label, const char *kind, const char *detail,
                const char *summary) {
    rx_json *json = c->q->json;
    if (c->count++ == 0) {
        rx_json_open(json, NULL, '{');
        rx_json_span_fields(json, c->word);
        rx_json_open(json, "items", '[');
    }
    rx_json_open(json, NULL, '{');
    rx_json_string(json, "label", label);
    rx_json_string(json, "kind", kind);
    if (detail) rx_json_string(json, "detail", detail);
    if (summary) rx_json_string(json, "summary", summary);
    rx_json_close(json, '}');
}

static void add_all(completion *c, const char *list, const char *kind) {
    while (*list) add(c, rx_next_listed(c->q->scratch, &list), kind, NULL, NULL);
}

static void add_name(completion *c, const rx_name *name, const char *kind, const rx_sinfo *sinfo) {
    if (rx_map_get(&c->listed, name)) return;
    rx_arena *scratch = c->q->scratch;
    rx_map_put(scratch, &c->listed, name, name);
    rx_arena_mark mark = rx_arena_save(scratch);
    bool is_known = sinfo && !rx_sinfo_is_poison(sinfo) && c->count < DETAILED_ITEMS;
    add(c, name->text, kind, is_known ? rx_sinfo_brief(c->q, sinfo) : NULL, NULL);
    rx_arena_restore(scratch, mark);
}

static rx_dialect dialect_of(const completion *c) {
    return c->cursor.place.module ? c->cursor.place.module->dialect : RX_TVM_0_25;
}

/* `space` is "" or ends in a dot. Operators further down are listed too: `R.conv` finds
 * `nn.conv2d`. */
static void add_relax_members(completion *c, const char *space) {
    rx_arena *scratch = c->q->scratch;
    rx_buffer spaces = {.arena = scratch};
    size_t length = strlen(space);
    for (uint32_t i = 0; i < rx_op_count(); i++) {
        const rx_op *op = rx_op_at(i);
        if (!rx_starts_with(rx_op_name(op), space)) continue;
        const char *label = rx_op_name(op) + length, *dot = strchr(label, '.');
        add(c, label, "operator", rx_op_signature(scratch, op), rx_op_summary(op));
        if (!dot) continue;
        const char *inner = rx_text_copy(scratch, label, (rx_span){0, (uint32_t)(dot - label)});
        if (!rx_is_listed(rx_buffer_text(&spaces), inner)) rx_write_format(&spaces, "%s ", inner);
    }
    add_all(c, rx_buffer_text(&spaces), "namespace");
    if (length) return;
    add_all(c, relax_types, "type");
    if (dialect_of(c) != RX_TVM_0_25) add_all(c, "Any", "type");
    add_all(c, relax_builtins, "function");
}

static const rx_kernel *kernel_of(const completion *c) {
    return c->cursor.place.global ? c->cursor.place.global->kernel : NULL;
}

/* `space` is what stands between `T.` and the word: "" or "axis.". */
static void add_kernel_members(completion *c, const char *space) {
    size_t length = strlen(space);
    for (uint32_t i = 0; i < rx_kterm_count(); i++) {
        rx_kterm term = rx_kterm_at(i);
        if (term.summary && rx_starts_with(term.name, space))
            add(c, term.name + length, "function", NULL, term.summary);
    }
    if (length) return;
    for (size_t i = 0; i < RX_INTRINSIC_COUNT; i++) {
        if (!rx_find_kterm(rx_intrinsics[i].name).name)
            add(c, rx_intrinsics[i].name, "function", NULL, NULL);
    }
    add_all(c, dtypes, "type");
    add_all(c, "handle", "type");
}

/* `owner` is a dotted name with its last dot. */
static void add_members(completion *c, rx_span owner) {
    const char *text = c->q->program->text;
    const char *space = rx_relax_member(c->q, rx_text_copy(c->q->scratch, text, owner));
    const rx_module *module = c->cursor.place.module;
    owner.end--;
    if (space) {
        add_relax_members(c, space);
    } else if (kernel_of(c) && rx_starts_with(text + owner.start, "T.")) {
        add_kernel_members(
            c, rx_text_copy(c->q->scratch, text, (rx_span){owner.start + 2, owner.end + 1}));
    } else if (rx_text_is(text, owner, "T")) {
        add_all(c, scalar_builtins, "function");
    } else if (rx_text_is(text, owner, "I")) {
        add_all(c, module_builtins, "function");
    } else if (module && (rx_text_is(text, owner, "cls") ||
                          (module->name && rx_text_is(text, owner, module->name->text)))) {
        for (uint32_t i = 0; i < module->globals.count; i++) {
            const rx_global *global = module->globals.items[i];
            add_name(c, global->name, "function", global->sinfo);
        }
    }
}

static const char *relax_callee(const completion *c, const rx_open_bracket *call) {
    const rx_query *q = c->q;
    const char *name = rx_relax_member(q, rx_text_copy(q->scratch, q->program->text, call->callee));
    return name ? name : "";
}

/* Offers `keyword`, which ends in `=`, unless the call has it before the cursor. */
static void add_keyword(completion *c, const rx_open_bracket *call, const char *keyword,
                        const char *kind) {
    const char *text = c->q->program->text;
    for (uint32_t at = call->bracket + 1; at < call->argument;
         at = rx_item_end(text, (rx_span){at, call->argument}) + 1) {
        while (rx_is_blank(text[at]) || text[at] == '\n') at++;
        if (rx_starts_with(text + at, keyword)) return;
    }
    add(c, keyword, "keyword", kind, NULL);
}

static void add_keywords(completion *c, const rx_open_bracket *call) {
    rx_arena *scratch = c->q->scratch;
    const char *callee = relax_callee(c, call);
    const rx_op *op = rx_op_find(callee);
    uint32_t by_position = call->follows_keyword ? 0 : call->commas;
    for (uint32_t i = 0; op && i < rx_op_param_count(op); i++) {
        rx_param_info param = rx_op_param(op, i);
        if (param.is_variadic) by_position = 0;
        if (param.is_variadic || !param.default_text || i < by_position) continue;
        const char *name = rx_dialect_keyword(param.name, dialect_of(c));
        add_keyword(c, call, rx_format(scratch, "%s=", name), param.kind);
    }
    for (size_t i = 0; i < RX_COUNT(builtin_keywords); i++) {
        if (strcmp(callee, builtin_keywords[i].callee) != 0) continue;
        for (const char *list = builtin_keywords[i].keywords; *list;)
            add_keyword(c, call, rx_next_listed(scratch, &list), NULL);
    }
}

static void add_kernel_keywords(completion *c, const rx_open_bracket *call) {
    const char *callee = rx_text_copy(c->q->scratch, c->q->program->text, call->callee);
    if (!rx_starts_with(callee, "T.")) return;
    rx_kterm term = rx_find_kterm(callee + strlen("T."));
    uint32_t given = call->commas > term.required ? call->commas : term.required;
    for (uint32_t i = 0; term.name && *term.params; i++) {
        const char *name = rx_next_listed(c->q->scratch, &term.params);
        if (rx_is_word(name[0]) && (i >= given || (call->follows_keyword && i >= term.required)))
            add_keyword(c, call, rx_format(c->q->scratch, "%s=", name), NULL);
    }
}

static void add_kernel_items(completion *c, const rx_open_bracket *call) {
    if (call && c->cursor.starts_argument) add_kernel_keywords(c, call);
    rx_occurrences names = rx_kernel_names_at(c->q, kernel_of(c), c->word.start);
    for (uint32_t i = 0; i < names.count; i++) {
        const rx_name *name = rx_reference_name(names.items[i]);
        if (rx_map_get(&c->listed, name)) continue;
        rx_map_put(c->q->scratch, &c->listed, name, name);
        add(c, name->text, "variable",
            c->count < DETAILED_ITEMS ? rx_kernel_name_type(c->q, names.items[i]) : NULL, NULL);
    }
    add_all(c, "T", "namespace");
    add_all(c,
            c->cursor.starts_statement ? "for with if elif else while assert return"
                                       : "range in and or not True False",
            "keyword");
}

static void add_scope(completion *c, bool with_vars) {
    const rx_global *global = c->cursor.place.global;
    if (!global || !global->function) return;
    rx_visible visible = rx_visible_at(c->q, global->function, c->word.start);
    for (uint32_t i = with_vars ? visible.vars.count : 0; i-- > 0;)
        add_name(c, visible.vars.items[i]->name, "variable", visible.vars.items[i]->sinfo);
    for (uint32_t i = 0; i < visible.symbols.count; i++)
        add_name(c, visible.symbols.items[i]->name, "symbol", NULL);
}

static bool takes_dtype(const completion *c, const rx_open_bracket *call) {
    const char *callee = relax_callee(c, call);
    const rx_op *op = rx_op_find(callee);
    int active = op ? rx_active_parameter(c->q, op, call) : -1;
    if (active >= 0) return rx_op_param(op, (uint32_t)active).takes_dtype;
    const char *text = c->q->program->text;
    if (!rx_span_is_empty(call->keyword)) return rx_text_is(text, call->keyword, "dtype");
    rx_span name = {rx_word_start(text, call->callee.end), call->callee.end};
    const char *last = rx_text_copy(c->q->scratch, text, name);
    if (call->commas == 0)
        return rx_is_listed("Prim dtype astype Cast reinterpret min_value max_value", last);
    if (call->commas == 2) return strcmp(last, "match_buffer") == 0;
    return call->commas == 1 &&
           rx_is_listed(
               "Tensor DTensor Buffer const cast alloc_buffer sblock_alloc_buffer decl_buffer",
               last);
}

static void add_in_string(completion *c, const rx_open_bracket *innermost) {
    const rx_function *function = c->cursor.place.function;
    if (takes_dtype(c, innermost)) {
        add_all(c, dtypes, "type");
    } else if (function && rx_span_is_empty(innermost->callee) &&
               rx_span_touches(function->header, c->word.start)) {
        add_scope(c, false);
    }
}

static void add_items(completion *c) {
    const char *text = c->q->program->text;
    const rx_cursor *cursor = &c->cursor;
    const rx_open_bracket *call = cursor->brackets.count ? &RX_LAST(cursor->brackets) : NULL;
    rx_span owner = {rx_path_start(text, c->word.start), c->word.start};
    if (cursor->in_comment || (rx_is_digit(text[owner.start]) && owner.start < c->word.end)) return;
    if (cursor->in_string) {
        if (call) add_in_string(c, call);
    } else if (!rx_span_is_empty(owner)) {
        add_members(c, owner);
    } else if (kernel_of(c)) {
        add_kernel_items(c, call);
    } else {
        if (call && cursor->starts_argument) add_keywords(c, call);
        add_scope(c, true);
        add_all(c, cursor->place.function ? "R T cls" : "R T I", "namespace");
        add_all(c,
                cursor->starts_statement ? "return with if elif else def class" : "True False None",
                "keyword");
    }
}

void rx_query_complete(const rx_query *q, uint32_t offset) {
    rx_span word = {rx_word_start(q->program->text, offset), offset};
    completion c = {.q = q, .cursor = rx_cursor_at(q, offset), .word = word};
    add_items(&c);
    if (c.count == 0) {
        rx_json_null(q->json, NULL);
        return;
    }
    rx_json_close(q->json, ']');
    rx_json_close(q->json, '}');
}
