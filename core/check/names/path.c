#include "check/names/path.h"

#include <math.h>

#include "check/names/habits.h"
#include "check/names/scope.h"
#include "check/recovery.h"
#include "check/values/builtin.h"
#include "check/values/evaluate.h"
#include "paste/scan.h"
#include "support/suggest.h"

enum { LONGEST_PATH = 120 };

typedef struct {
    const char *from, *to;
} rewrite;

static const rewrite synonyms[] = {
    {"tvm.script.relax", "R"},
    {"tvm.script.ir", "I"},
    {"tvm.script.tir", "T"},
    {"tvm.script.tirx", "T"},
    {"tvm.script.s_tir", "Ts"},
    {"tvm.script.parser", "tvm.script"},
    {"tvm.script.ir_builder", "tvm.script"},
    {"tvm.script.ir_module", "I.ir_module"},
    {"tvm.relax", "R"},
    {"tvm.tir", "T"},
    {"tvm.tirx", "T"},
    {"R.op", "R"},
    {"R.script", "R"},
    {"R.dist.device_mesh", "R.device_mesh"},
    {"R.dist.DTensor", "R.DTensor"},
    {"R.nn.dense", "R.linear"},
    {"R.ShapeExpr", "R.shape"},
    {"R.PrimValue", "R.prim_value"},
    {"R.StringImm", "R.str"},
    {"R.DataTypeImm", "R.dtype"},
    {"I.StringType", "R.Object"},
    {"I.dynamic", "T.dynamic"},
    {"Ts.prim_func", "T.prim_func"},
    {"tvm.cpu", "R.cpu"},
    {"tvm.cuda", "R.cuda"},
    {"tvm.device", "R.device"},
    {"T.SizeVar", "T.Var"},
    {"T.Min", "T.min"},
    {"T.Max", "T.max"},
    {"T.FloorDiv", "T.floordiv"},
    {"T.FloorMod", "T.floormod"},
    {"T.Div", "T.truncdiv"},
    {"T.Mod", "T.truncmod"},
    {"tvm.te.var", "T.Var"},
    {"tvm.te.size_var", "T.Var"},
    {"typing_extensions", "typing"},
};

/* Bare names that are known without an import. Those from `Tensor` on are the 2022 course's. */
static const rewrite roots[] = {
    {"R", "R"},
    {"T", "T"},
    {"I", "I"},
    {"Ts", "Ts"},
    {"tvm", "tvm"},
    {"relax", "R"},
    {"tir", "T"},
    {"tirx", "T"},
    {"ir_module", "I.ir_module"},
    {"TypeVar", "typing.TypeVar"},
    {"float", "float"},
    {"int", "int"},
    {"len", "len"},
    {"tuple", "tuple"},
    {"list", "list"},
    {"min", "min"},
    {"max", "max"},
    {"np", "numpy"},
    {"math", "math"},
    {"Tensor", "R.Tensor"},
    {"Object", "R.Object"},
    {"Shape", "R.Shape"},
    {"Tuple", "R.Tuple"},
    {"Callable", "R.Callable"},
};

static const struct {
    const char *name;
    rx_namespace space;
} namespaces[] = {{"R", RX_UNDER_R}, {"T", RX_UNDER_T}, {"Ts", RX_UNDER_T}, {"I", RX_UNDER_I}};

static const char relax_namespaces[] =
    "R.nn R.image R.grad R.vision R.memory R.vm R.builtin R.ccl R.dist R.inspect";

/* They work on the block builder of a running Python. */
static const char builder_functions[] = "R.emit_te R.emit_match_cast R.emit_var_binding "
                                        "R.emit_with_sinfo R.emit_with_ty R.emit_with_type";

static const char *rewritten(const rewrite *table, size_t count, const char *text) {
    for (size_t i = 0; i < count; i++) {
        const char *a = table[i].from, *b = text;
        while (*a && *a == *b) a++, b++;
        if (*a == *b) return table[i].to;
    }
    return NULL;
}

static rx_namespace space_of(const char *dotted) {
    for (size_t i = 0; i < RX_COUNT(namespaces); i++) {
        if (rx_starts_with_word(dotted, namespaces[i].name)) return namespaces[i].space;
    }
    return RX_OUTSIDE_TVMSCRIPT;
}

static rx_path_kind look_up(rx_path *path, const rx_name *name) {
    const char *text = path->text;
    if (path->space && !path->parent->parent) return RX_PATH_NAMESPACE;

    if (path->space == RX_UNDER_R && (path->op = rx_op_find(text + strlen("R."))))
        return RX_PATH_OPERATOR;
    if ((path->builtin = rx_find_builtin(text))) return RX_PATH_BUILTIN;
    if (rx_path_is(path->parent, "T") &&
        rx_dtype_parse(name->text, name->length, &path->dtype) == RX_DTYPE_VALID && path->dtype)
        return RX_PATH_DTYPE;
    if (path->space == RX_UNDER_R && rx_is_listed(relax_namespaces, text)) return RX_PATH_NAMESPACE;
    return path->parent->kind == RX_PATH_FOREIGN ? RX_PATH_FOREIGN : RX_PATH_MISSING;
}

static const char *joined(rx_arena *arena, const rx_path *parent, const rx_name *name) {
    rx_buffer text = {.arena = arena};
    if (parent->parent) {
        rx_write(&text, parent->text);
        rx_write_char(&text, '.');
    }
    rx_write(&text, name->text);
    return rx_buffer_text(&text);
}

rx_path *rx_path_member(rx_checker *ck, rx_path *parent, const rx_name *name) {
    rx_path *path = rx_map_get(&parent->members, name);
    if (path) return path;
    if (parent->kind == RX_PATH_MISSING || (parent->parent && strlen(parent->text) > LONGEST_PATH))
        return parent;
    rx_arena *arena = &ck->cx->arena;
    const char *text = joined(arena, parent, name);
    path = RX_NEW(arena, rx_path);
    *path = (rx_path){.text = text, .parent = parent};
    path->space = parent->parent ? parent->space : space_of(text);
    path->kind = look_up(path, name);
    bool is_unknown = path->kind == RX_PATH_FOREIGN || path->kind == RX_PATH_MISSING;
    const char *usual = is_unknown ? rewritten(synonyms, RX_COUNT(synonyms), text) : NULL;
    if (usual) path = rx_path_named(ck, usual);
    rx_map_put(arena, &parent->members, name, path);
    return path;
}

rx_path *rx_path_named(rx_checker *ck, const char *dotted) {
    rx_path *path = &ck->paths->world;
    for (;; dotted++) {
        size_t length = strcspn(dotted, ".");
        path = rx_path_member(ck, path, rx_intern_bytes(ck->cx, dotted, length));
        if (!*(dotted += length)) return path;
    }
}

rx_path *rx_path_root(rx_checker *ck, const rx_name *name) {
    rx_path *none = &ck->paths->world; /* no name stands for that */
    rx_path *path = rx_slot_of(ck->scopes, name)->root;
    if (!path) {
        const char *usual = rewritten(roots, RX_COUNT(roots), name->text);
        path = usual ? rx_path_named(ck, usual) : none;
        rx_slot_of(ck->scopes, name)->root = path;
    }
    return path == none ? NULL : path;
}

static const char *last_part(const char *dotted) {
    const char *dot = strrchr(dotted, '.');
    return dot ? dot + 1 : dotted;
}

/* `R` and `T` are common names of variables too. With `.function` after one, TVM's is meant. */
static rx_path *hidden_namespace(rx_checker *ck, const rx_node *node) {
    if (node->kind != RX_N_NAME) return NULL;
    const rx_meaning *meaning = rx_look_up(ck, node->name);
    bool is_number = meaning->kind == RX_MEANS_VALUE &&
                     (meaning->value->kind == RX_V_INT || meaning->value->kind == RX_V_FLOAT);
    if (meaning->kind != RX_MEANS_RUNTIME && !is_number) return NULL;
    const char *usual = rewritten(roots, RX_COUNT(roots), node->name->text);
    rx_path *path = usual ? rx_path_named(ck, usual) : NULL;
    return path && (path->kind == RX_PATH_NAMESPACE || rx_path_is(path, "tvm")) ? path : NULL;
}

rx_value rx_path_value(rx_path *path, rx_span span) {
    static const struct {
        const char *name;
        double value;
    } constants[] = {
        {"pi", 3.141592653589793}, {"e", 2.718281828459045}, {"inf", INFINITY}, {"nan", NAN}};
    bool is_mathematics = rx_path_is(path->parent, "math") || rx_path_is(path->parent, "numpy");
    for (size_t i = 0; is_mathematics && i < RX_COUNT(constants); i++) {
        if (strcmp(last_part(path->text), constants[i].name) == 0)
            return (rx_value){RX_V_FLOAT, span, .real = constants[i].value};
    }
    return (rx_value){RX_V_PATH, span, .path = path};
}

rx_path *rx_path_of(rx_checker *ck, const rx_node *node) {
    if (node->kind == RX_N_ATTRIBUTE) {
        rx_path *parent = rx_path_of(ck, node->first);
        if (!parent) parent = hidden_namespace(ck, node->first);
        return parent ? rx_path_member(ck, parent, node->name) : NULL;
    }
    if (node->kind != RX_N_NAME) return NULL;
    const rx_meaning *meaning = rx_look_up(ck, node->name);
    if (meaning->kind == RX_MEANS_VALUE && meaning->value->kind == RX_V_PATH)
        return meaning->value->path;
    return meaning->kind == RX_MEANS_NOTHING ? rx_path_root(ck, node->name) : NULL;
}

typedef struct {
    const char *name; /* or NULL */
    bool is_sure;
} meant;

/* The name that was probably meant: the same one in another namespace, or else a near spelling. */
static meant nearest(rx_checker *ck, const rx_path *path) {
    meant near = {0}, elsewhere = {0};
    rx_suggestion leaf = {.word = last_part(path->text)};
    uint32_t op_count = rx_op_count(), count = op_count + rx_builtin_count();
    for (uint32_t i = 0; i < count; i++) {
        bool is_op = i < op_count;
        const char *name = is_op ? rx_op_name(rx_op_at(i)) : rx_builtin_at(i - op_count)->name;
        if (path->space != (is_op ? RX_UNDER_R : space_of(name))) continue;
        const char *before = leaf.best;
        bool same = strcmp(last_part(name), leaf.word) == 0;
        rx_suggest(&leaf, last_part(name));
        if (!same && leaf.best == before) continue;
        if (is_op) name = rx_format(&ck->cx->arena, "R.%s", name);
        if (same) elsewhere = (meant){name, .is_sure = !elsewhere.name};
        if (!same) near.name = name;
    }
    near.is_sure = rx_is_slip(&leaf);
    return elsewhere.name ? elsewhere : near;
}

static void suggest_member(rx_checker *ck, rx_diag *diag, const rx_path *path) {
    const rx_habit *habit = path->space == RX_UNDER_R ? rx_find_habit(last_part(path->text)) : NULL;
    if (habit && habit->advice) {
        rx_diag_help(ck->cx, diag, "%s", habit->advice);
        return;
    }
    meant near = habit ? (meant){habit->same, .is_sure = true} : nearest(ck, path);
    rx_diag_suggest(ck->cx, diag, diag->span, near.name, near.is_sure);
}

void rx_reject_path(rx_checker *ck, const rx_path *path, rx_span span) {
    rx_context *cx = ck->cx;
    if (path->kind == RX_PATH_FOREIGN || rx_is_listed(builder_functions, path->text)) {
        rx_needs_python(ck, span);
        return;
    }
    rx_diag *diag =
        rx_report(cx, RX_E_UNKNOWN_MEMBER, span, "there is no `%.60s` in %s", path->text,
                  path->space == RX_UNDER_R ? "Relax" : "a Relax function or signature");
    if (ck->eval->place != RX_IN_DEFINITION && rx_may_suggest(ck)) suggest_member(ck, diag, path);
}
