/* The names in a kernel that changed between releases. */
#include "print/rewrite.h"
#include "support/buffer.h"

/* `is_ambiguous`: 0.25 has the old name too, for something else, so only old blocks date it. */
static const struct {
    const char *old, *new;
    bool is_ambiguous;
} renames[] = {
    {"block", "sblock", false},
    {"block_attr", "sblock_attr", false},
    {"alloc_buffer", "sblock_alloc_buffer", true},
};

typedef struct {
    rx_respelling *job;
    bool has_blocks, has_old_blocks, has_old_keys;
    bool has_s_tir; /* the decorator has that keyword */
    bool changes;
} survey;

rx_node *rx_node_new(rx_respelling *job, rx_node_kind kind, const char *name, rx_node *first,
                     rx_node *second) {
    rx_node *node = RX_NEW(job->arena, rx_node);
    node->kind = (uint8_t)kind;
    node->name = name ? rx_intern(job->cx, name) : NULL;
    node->first = first;
    if (second) first->next = second;
    return node;
}

rx_node *rx_node_tir(rx_respelling *job, const char *name) {
    return rx_node_new(job, RX_N_ATTRIBUTE, name, rx_node_new(job, RX_N_NAME, "T", NULL, NULL),
                       NULL);
}

rx_node *rx_node_copy(rx_respelling *job, const rx_node *node) {
    rx_node *copy = RX_COPY(job->arena, node, 1);
    copy->next = NULL;
    return copy;
}

static bool is_old_key(const rx_node *node) {
    return node->kind == RX_N_PAIR && node->first->kind == RX_N_STRING &&
           strncmp(node->first->name->text, "tir.", 4) == 0;
}

/* `T.Buffer[(2, 3), "float32"]`, unless it holds a slice, which no call can. */
static bool is_old_buffer(const rx_node *node) {
    const rx_name *name = node->kind == RX_N_SUBSCRIPT ? rx_tir_name(node->first) : NULL;
    if (!name || !rx_name_is(name, "Buffer")) return false;
    const rx_node *index = node->first->next;
    for (const rx_node *item = index->kind == RX_N_TUPLE ? index->first : index; item;
         item = item->next) {
        if (item->kind == RX_N_SLICE) return false;
    }
    return true;
}

/* `T.var("int64")` */
static bool is_old_var(const rx_node *node) {
    const rx_node *dtype = rx_calls_tir(node, "var") ? node->first->next : NULL;
    if (!dtype || dtype->kind != RX_N_STRING || dtype->next) return false;
    rx_dtype parsed;
    return rx_dtype_parse(dtype->name->text, dtype->name->length, &parsed) == RX_DTYPE_VALID &&
           parsed != RX_VOID;
}

static bool is_dropped(const survey *found, const rx_node *node) {
    return node->kind == RX_N_KEYWORD && found->job->to >= RX_TVM_0_26 &&
           rx_name_is(node->name, "is_size_var");
}

static void look_at(survey *found, const rx_node *node) {
    const rx_name *name = rx_tir_name(node);
    if (name) {
        bool is_scheduled = node->first->name->length > 1;
        found->has_old_blocks |= rx_name_is(name, "block");
        found->has_blocks |= is_scheduled || rx_name_is(name, "sblock");
        found->changes |= is_scheduled || rx_name_is(name, "block_attr");
        return;
    }
    if (node->kind == RX_N_KEYWORD) found->has_s_tir |= rx_name_is(node->name, "s_tir");
    found->has_old_keys |= is_old_key(node);
    found->changes |= is_old_buffer(node) || is_old_var(node) || is_dropped(found, node);
    for (const rx_node *child = rx_first(node); child; child = child->next) {
        if (child->kind > RX_N_ELLIPSIS) look_at(found, child);
    }
}

static const char *new_name(const survey *found, const rx_name *name) {
    for (size_t i = 0; i < RX_COUNT(renames); i++) {
        if (rx_name_is(name, renames[i].old) && (found->has_old_blocks || !renames[i].is_ambiguous))
            return renames[i].new;
    }
    return name->text;
}

static rx_node *rewrite(const survey *found, const rx_node *node) {
    rx_respelling *job = found->job;
    rx_node *copy = rx_node_copy(job, node);
    if (rx_tir_name(node)) {
        const rx_node *renamed = rx_node_tir(job, new_name(found, node->name));
        copy->first = renamed->first;
        copy->name = renamed->name;
        return copy;
    }
    if (is_old_var(node)) {
        copy->first = rx_node_tir(job, node->first->next->name->text);
        return copy;
    }
    rx_node **tail = &copy->first;
    for (const rx_node *child = rx_first(node); child; child = child->next) {
        if (is_dropped(found, child)) continue;
        *tail = rewrite(found, child);
        tail = &(*tail)->next;
    }
    if (is_old_buffer(node)) {
        copy->kind = RX_N_CALL;
        const rx_node *index = copy->first->next;
        if (index->kind == RX_N_TUPLE) copy->first->next = index->first;
    } else if (found->has_old_keys && is_old_key(node)) {
        rx_buffer key = {.arena = job->arena};
        rx_write(&key, "tirx");
        rx_write_bytes(&key, node->first->name->text + 3, node->first->name->length - 3);
        copy->first->name = rx_intern_bytes(job->cx, key.bytes, key.length);
    }
    return copy;
}

static void add_s_tir(rx_respelling *job, rx_node *decorators) {
    for (rx_node *decorator = decorators->first; decorator; decorator = decorator->next) {
        const rx_name *name = rx_tir_name(decorator);
        if (name && rx_name_is(name, "prim_func")) {
            decorator->first = rx_node_copy(job, decorator);
            decorator->kind = RX_N_CALL;
        }
        if (!rx_calls_tir(decorator, "prim_func")) continue;
        rx_node *last = decorator->first;
        while (last->next) last = last->next;
        last->next = rx_node_new(job, RX_N_KEYWORD, "s_tir",
                                 rx_node_new(job, RX_N_TRUE, NULL, NULL, NULL), NULL);
    }
}

const rx_node *rx_respell_kernel(rx_respelling *job, const rx_node *def) {
    survey found = {.job = job};
    look_at(&found, def);
    /* In a kernel written for 0.25 or later, such a key is the author's own. */
    found.has_old_keys &= found.has_old_blocks || !found.has_s_tir;
    bool lacks_s_tir = (found.has_blocks || found.has_old_blocks) && !found.has_s_tir;
    if (found.changes || found.has_old_blocks || found.has_old_keys || lacks_s_tir) {
        rx_node *copy = rewrite(&found, def);
        if (lacks_s_tir) add_s_tir(job, copy->first);
        def = copy;
    }
    return rx_respell_signature(job, def);
}
