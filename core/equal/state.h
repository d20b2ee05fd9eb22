/* What the parts of a comparison share. Each `rx_same_*` gives false at the first difference, which
 * it has recorded. The two sides are interned apart, so pointers are never compared across them. */
#ifndef RX_EQUAL_STATE_H
#define RX_EQUAL_STATE_H
#include "equal/equal.h"
#include "ir/members.h"
#include "syntax/tree.h"

/* A step of the path to what is being compared, with its place on each side. Steps live on the
 * stack, and are put into words only for a difference. */
typedef struct rx_step {
    const struct rx_step *parent;
    const char *label; /* NULL in a step that only narrows the places */
    int64_t number;    /* follows the label, unless it is negative */
    rx_span a, b;
} rx_step;

enum { RX_UNNUMBERED = -1 };

/* An empty span stands for that of the parent. */
static inline rx_step rx_step_into(const rx_step *parent, const char *label, int64_t number,
                                   rx_span a, rx_span b) {
    return (rx_step){parent, label, number, rx_span_is_empty(a) ? parent->a : a,
                     rx_span_is_empty(b) ? parent->b : b};
}

static inline rx_step rx_step_named(const rx_step *parent, const char *label, int64_t number) {
    return (rx_step){parent, label, number, parent->a, parent->b};
}

typedef struct {
    rx_map *map;
    const void *key, *value;
} rx_undo;

typedef struct {
    rx_arena *arena;
    rx_compared a, b;
    double tolerance;
    bool in_attribute; /* where the tolerance applies */
    rx_comparison result;
    const rx_module *a_module, *b_module;
    /* From each side, what its variables, symbols and buffers are paired with. `forth`
     * also holds the StructInfo that was found equal, which spares shared trees a second walk. */
    rx_map forth, back;
    RX_VEC(rx_undo) trail;
    rx_map equal_bytes; /* of constants */
    /* For aligning: if set, the comparison of kernels goes on past a difference, and lists here the
     * name in `a` of what each variable, buffer and block of `b` met. */
    rx_map *kernel_names;
} rx_comparer;

/* Always false. */
bool rx_differ(rx_comparer *c, const rx_step *at, const char *a, const char *b);
/* Notes why a part cannot be compared, unless an earlier one could not. Always true. */
bool rx_leave_unresolved(rx_comparer *c, const char *why);
void rx_tolerate(rx_comparer *c, const rx_step *at, const char *a, const char *b);
/* Whether they are equal; if not, the difference is "2 fields against 3 fields". */
bool rx_same_count(rx_comparer *c, const rx_step *at, int64_t a, int64_t b, const char *noun);
/* The same for a property, with the words for having and lacking it. */
bool rx_same_flag(rx_comparer *c, const rx_step *at, bool a, bool b, const char *yes,
                  const char *no);
/* Either may be NULL. */
bool rx_same_name(rx_comparer *c, const rx_step *at, const rx_name *a, const rx_name *b);

/* A name of `b`, with that of its partner in `a` if it has another. */
const char *rx_name_with_partner(rx_comparer *c, const rx_name *name, const rx_name *partner);

/* Entries last until the trail is unwound to a count that it had before. */
void rx_remember(rx_comparer *c, rx_map *map, const void *key, const void *value);
void rx_pair(rx_comparer *c, const void *a, const void *b);
void rx_unwind(rx_comparer *c, uint32_t count);

/* Pairs the symbols that two parameters or patterns define, ahead of their uses. */
void rx_pair_definitions(rx_comparer *c, const rx_sinfo *a, const rx_sinfo *b);

bool rx_same_float(rx_comparer *c, const rx_step *at, double a, double b);
bool rx_same_dim(rx_comparer *c, const rx_step *at, const rx_dim *a, const rx_dim *b);
bool rx_same_sinfo(rx_comparer *c, const rx_step *at, const rx_sinfo *a, const rx_sinfo *b);
bool rx_same_vdevice(rx_comparer *c, const rx_step *at, const rx_vdevice *a, const rx_vdevice *b);
bool rx_same_attribute(rx_comparer *c, const rx_step *at, const rx_attr *a, const rx_attr *b);
/* Dicts, but for the key `skipped`. One that was never set counts as empty. */
bool rx_same_entries(rx_comparer *c, const rx_step *at, const rx_attr *a, const rx_attr *b,
                     const char *skipped);
bool rx_same_constant(rx_comparer *c, const rx_step *at, const rx_expr *a, const rx_expr *b);
bool rx_same_expr(rx_comparer *c, const rx_step *at, const rx_expr *a, const rx_expr *b);
bool rx_same_function(rx_comparer *c, const rx_step *at, const rx_function *a,
                      const rx_function *b);
bool rx_same_kernel(rx_comparer *c, const rx_step *at, const rx_global *a, const rx_global *b);
/* Either may be NULL. */
bool rx_same_python(rx_comparer *c, const rx_step *at, const rx_python *a, const rx_python *b);

/* "nothing" for NULL. */
const char *rx_value_in_words(rx_comparer *c, rx_compared side, const rx_attr *value);
bool rx_values_differ(rx_comparer *c, const rx_step *at, const rx_attr *a, const rx_attr *b);

/* The members of a module in the order of their names, without those that are absent. */
rx_members rx_members_of(rx_arena *arena, const rx_module *module);

#endif
