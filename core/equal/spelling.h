/* What a kernel's syntax means, where several spellings mean the same. */
#ifndef RX_EQUAL_SPELLING_H
#define RX_EQUAL_SPELLING_H
#include "syntax/tree.h"

/* An argument of a call or an entry of a dict. */
typedef struct {
    const char *key; /* NULL if only its position tells it */
    const rx_node *value;
} rx_keyed;

typedef RX_VEC(const rx_keyed *) rx_keyed_list;

/* The last name of a callee, as "Buffer" in `T.Buffer(...)`; "" for anything else. */
const char *rx_called_name(const rx_node *node);

/* The items of a CALL or a DICT: positional ones in order, then the others by key. What is only a
 * default or a label is left out. `function` names the kernel, or is NULL. */
rx_keyed_list rx_keyed_items(rx_arena *arena, const rx_node *node, const rx_name *function);

/* Without a wrapper that says nothing: `True` for `T.bool(True)`. */
const rx_node *rx_plain_node(const rx_node *node);

/* Whether it is `n = T.int64()` or `n, m = T.int64(), T.int32()`. */
bool rx_is_declaration(const rx_node *statement);

/* Whether the decorators say `private=True`. */
bool rx_is_private_def(const rx_node *def);

#endif
