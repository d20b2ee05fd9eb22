/* Names in scope, and the symbolic variables that are defined. A look-up is one array access. */
#ifndef RX_CHECK_SCOPE_H
#define RX_CHECK_SCOPE_H
#include "check/checker.h"

void rx_grow_slots(rx_checker *ck, const rx_name *name);

/* Valid until another name is interned and looked up. */
static inline rx_slot *rx_slot_of(rx_checker *ck, const rx_name *name) {
    if (name->id >= ck->slots.count) rx_grow_slots(ck, name);
    return &ck->slots.items[name->id];
}

/* The slot, with what it remembered of an earlier function forgotten. */
rx_slot *rx_history_of(rx_checker *ck, const rx_name *name);

/* Whether the name's meaning was given at or after that count of `shadowed`. */
bool rx_is_bound_since(rx_checker *ck, const rx_name *name, uint32_t position);

void rx_bind(rx_checker *ck, const rx_name *name, rx_meaning meaning);
void rx_bind_var(rx_checker *ck, rx_var *var);
/* Binds each name in an assignment's target, or in an ERROR statement, to poison. */
void rx_bind_poison(rx_checker *ck, const rx_node *target);

/* Ends the names bound since `position`. `block` is the dataflow block that ends, or NULL. */
void rx_end_names(rx_checker *ck, uint32_t position, const rx_dataflow *block);

void rx_add_reference(rx_checker *ck, rx_reference_kind kind, rx_span span, const void *target);

rx_symbol *rx_declare_symbol(rx_checker *ck, const rx_name *name, rx_dtype dtype, rx_span span);
/* Defines the symbols that stand alone in a parameter's StructInfo or a pattern. */
void rx_define_symbols(rx_checker *ck, const rx_sinfo *sinfo);
/* Ends the definitions made since `defined` had that count. */
void rx_end_definitions(rx_checker *ck, uint32_t count);
/* Reports, once each, the symbols of `sinfo` that are not defined. */
void rx_check_symbols(rx_checker *ck, const rx_sinfo *sinfo, rx_span span);

#endif
