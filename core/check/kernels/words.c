#include "check/kernels/words.h"

#include "check/kernels/vocabulary.h"
#include "check/names/scope.h"
#include "paste/scan.h"
#include "support/suggest.h"

typedef struct {
    const char *name;
    rx_kword_role role;
    uint32_t variant, required;
    /* Those after a `*` are taken only by keyword, and `...` is any number without. */
    const char *params;
    const char *summary;
} entry;

static const entry core[] = {
#define RX_WORD(name, role, variant, required, params, summary)                                    \
    {name, RX_KW_##role, variant, required, params, summary},
#include "check/kernels/words.def"
#undef RX_WORD
};

static const entry others[] = {
#define RX_WORDS(role, variant, names) {names, RX_KW_##role, variant, .params = "..."},
#include "check/kernels/opaque_words.def"
#undef RX_WORDS
};

static const entry of_package[] = {
    {"const", RX_KW_IMMEDIATE, 0, 1, "value dtype", NULL},
    {"all", RX_KW_EVERY, RX_DIM_AND, 1, "...", NULL},
    {"any", RX_KW_EVERY, RX_DIM_OR, 1, "...", NULL},
    {"indexdiv", RX_KW_OPERATOR, RX_DIM_FLOORDIV, 2, "a b", NULL},
    {"indexmod", RX_KW_OPERATOR, RX_DIM_FLOORMOD, 2, "a b", NULL},
};

static const struct {
    const char *name, *dtype;
} short_dtypes[] = {
    {"boolean", "bool"}, {"bf16", "bfloat16"}, {"f16", "float16"}, {"f32", "float32"},
    {"f64", "float64"},  {"i8", "int8"},       {"i16", "int16"},   {"i32", "int32"},
    {"i64", "int64"},    {"u8", "uint8"},      {"u16", "uint16"},  {"u32", "uint32"},
    {"u64", "uint64"},
};

/* Known without an import: Python's own, and two that TVM's prints import in a comment. */
static const char python_builtins[] =
    "abs all any bool dict divmod enumerate filter float getattr hasattr int isinstance len list "
    "map max min pow print reversed round set slice sorted str sum tuple type zip";
static const char printed_imports[] = "Tx Axis";

enum { LONGEST_WORD = 120 };

static rx_kword *new_word(rx_context *cx, const char *name, entry of) {
    rx_kword *word = RX_NEW(&cx->arena, rx_kword);
    *word = (rx_kword){of.role, of.variant, rx_intern(cx, name), .required = of.required};
    word->is_variadic = of.params && strcmp(of.params, "...") == 0;
    uint32_t count = 0;
    bool by_keyword = false;
    for (const char *at = of.params; at && *at && !word->is_variadic; at += *at == ' ') {
        size_t length = strcspn(at, " ");
        by_keyword |= *at == '*';
        if (*at != '*') word->params[count++] = rx_intern_bytes(cx, at, length);
        if (!by_keyword) word->param_count = count;
        at += length;
    }
    return word;
}

static const entry *find_in(const entry *table, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(table[i].name, name) == 0) return &table[i];
    }
    return NULL;
}

bool rx_is_exotic_dtype(const char *text) {
    return strstr(text, "xvscalex") || strstr(text, "custom[");
}

static rx_dtype dtype_named(const char *name) {
    for (size_t i = 0; i < RX_COUNT(short_dtypes); i++) {
        if (strcmp(short_dtypes[i].name, name) == 0) name = short_dtypes[i].dtype;
    }
    rx_dtype dtype = RX_VOID;
    bool is_whole = strpbrk(name, "0123456789") || !strcmp(name, "bool") || !strcmp(name, "handle");
    return is_whole && rx_dtype_parse(name, strlen(name), &dtype) == RX_DTYPE_VALID ? dtype
                                                                                    : RX_VOID;
}

/* `name` is what follows `T.`. */
static entry entry_named(const char *name, bool is_of_package) {
    const entry *found = find_in(core, RX_COUNT(core), name);
    if (!found && is_of_package) found = find_in(of_package, RX_COUNT(of_package), name);
    if (found) return *found;
    rx_dtype dtype = dtype_named(name);
    if (dtype) {
        return (entry){name,
                       RX_KW_DTYPE,
                       dtype,
                       0,
                       dtype == RX_HANDLE ? "dtype storage_scope * is_size_var"
                                          : "expr * is_size_var",
                       NULL};
    }
    rx_intrinsic intrinsic = rx_find_intrinsic(name);
    if (intrinsic == RX_I_REINTERPRET)
        return (entry){name, RX_KW_INTRINSIC, intrinsic, 2, "dtype value", NULL};
    if (intrinsic != RX_INTRINSIC_COUNT) {
        uint32_t arity = rx_intrinsics[intrinsic].arity;
        return (entry){name, RX_KW_INTRINSIC, intrinsic, arity, arity == 1 ? "x" : "x y", NULL};
    }
    if (rx_is_exotic_dtype(name)) return (entry){name, RX_KW_OPAQUE, .params = "..."};
    for (size_t i = 0; i < RX_COUNT(others); i++) {
        if (rx_is_listed(others[i].name, name)) return others[i];
    }
    return (entry){name, .role = RX_KW_MISSING};
}

bool rx_is_core_word(const rx_name *name) {
    return rx_starts_with(name->text, "T.") &&
           entry_named(name->text + strlen("T."), false).role >= RX_KW_DTYPE;
}

static rx_kword *namespace_word(rx_context *cx, rx_kwords *words, bool is_package) {
    rx_kword **word = is_package ? &words->package : &words->script;
    if (!*word) {
        *word = new_word(cx, "T", (entry){.role = RX_KW_NAMESPACE});
        (*word)->is_of_package = is_package;
    }
    return *word;
}

static rx_kword *word_of_path(rx_checker *ck, rx_kwords *words, rx_path *path, bool is_package) {
    rx_context *cx = ck->cx;
    const char *text = path->text;
    if (path->space == RX_UNDER_T && path->kind == RX_PATH_NAMESPACE)
        return namespace_word(cx, words, is_package);
    if (path->space == RX_UNDER_T)
        return rx_kword_member(ck, words, namespace_word(cx, words, true),
                               rx_intern(cx, strchr(text, '.') + 1));
    rx_kword *word = rx_map_get(&words->roots, path);
    if (!word) {
        word = new_word(cx, text, (entry){.role = RX_KW_FOREIGN, .params = "..."});
        if (rx_path_is(path, "I.meta_var"))
            word = rx_kword_member(ck, words, namespace_word(cx, words, false),
                                   rx_intern(cx, "meta_var"));
        else if (!rx_is_listed(python_builtins, text))
            word->path = path;
        rx_map_put(&cx->arena, &words->roots, path, word);
    }
    return word;
}

rx_kword *rx_kword_root(rx_checker *ck, rx_kwords *words, const rx_node *name) {
    rx_path *path = rx_path_of(ck, name);
    const char *text = name->name->text;
    if (path) return word_of_path(ck, words, path, rx_is_listed("tir tirx", text));
    if (rx_look_up(ck, name->name)->kind != RX_MEANS_NOTHING) return NULL;
    rx_kword *word = rx_map_get(&words->roots, name->name);
    if (word) return word;
    entry found = {text, RX_KW_FOREIGN, .params = "..."};
    if (rx_name_is(name->name, "range"))
        found = (entry){
            text, RX_KW_RANGE, RX_LOOP_SERIAL, 1, "start stop step * annotations unroll", NULL};
    else if (rx_is_listed(printed_imports, text))
        found.role = RX_KW_OPAQUE;
    else if (!rx_is_listed(python_builtins, text))
        return NULL;
    word = new_word(ck->cx, text, found);
    rx_map_put(&ck->cx->arena, &words->roots, name->name, word);
    return word;
}

rx_kword *rx_kword_member(rx_checker *ck, rx_kwords *words, rx_kword *parent, const rx_name *name) {
    rx_context *cx = ck->cx;
    rx_kword *word = rx_map_get(&parent->members, name);
    if (word) return word;
    if (parent->role == RX_KW_MISSING) return parent;
    if (parent->name->length > LONGEST_WORD) return NULL;
    const char *text = rx_format(&cx->arena, "%s.%s", parent->name->text, name->text);
    if (parent->path) {
        word = word_of_path(ck, words, rx_path_member(ck, parent->path, name), true);
    } else if (parent->role == RX_KW_NAMESPACE) {
        word = new_word(cx, text, entry_named(text + strlen("T."), parent->is_of_package));
        word->is_of_package = parent->is_of_package;
        if (word->role == RX_KW_MISSING && word->is_of_package) word->role = RX_KW_FOREIGN;
    } else if (parent->role == RX_KW_OPAQUE) {
        word = new_word(cx, text, (entry){.role = RX_KW_OPAQUE, .params = "..."});
    } else {
        return NULL;
    }
    rx_map_put(&cx->arena, &parent->members, name, word);
    return word;
}

void rx_kword_suggest(rx_context *cx, rx_diag *diag, const rx_kword *word, rx_span span) {
    static const char *const dtypes[] = {"float16", "float32", "float64", "int8",
                                         "int32",   "int64",   "bool",    "handle"};
    rx_suggestion near = {.word = word->name->text + strlen("T.")};
    const char *in_axis = rx_format(&cx->arena, "axis.%s", near.word);
    for (size_t i = 0; i < RX_COUNT(core); i++) rx_suggest(&near, core[i].name);
    for (size_t i = 0; i < RX_COUNT(dtypes); i++) rx_suggest(&near, dtypes[i]);
    for (size_t i = 0; i < RX_INTRINSIC_COUNT; i++) rx_suggest(&near, rx_intrinsics[i].name);
    bool is_axis = find_in(core, RX_COUNT(core), in_axis);
    if (is_axis) near = (rx_suggestion){.best = in_axis};
    if (!near.best) return;
    rx_diag_suggest(cx, diag, span, rx_format(&cx->arena, "T.%s", near.best),
                    is_axis || rx_is_slip(&near));
}

uint32_t rx_kterm_count(void) { return RX_COUNT(core); }

rx_kterm rx_kterm_at(uint32_t index) {
    return (rx_kterm){core[index].name, core[index].params, core[index].required,
                      core[index].summary};
}

rx_kterm rx_find_kterm(const char *name) {
    const entry *found = find_in(core, RX_COUNT(core), name);
    return found ? rx_kterm_at((uint32_t)(found - core)) : (rx_kterm){0};
}
