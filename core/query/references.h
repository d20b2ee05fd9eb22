/* The places where names are written. */
#ifndef RX_QUERY_REFERENCES_H
#define RX_QUERY_REFERENCES_H
#include "query/query.h"

typedef RX_VEC(const rx_reference *) rx_occurrences;

/* In text order, each place once. */
rx_occurrences rx_occurrences_of(const rx_query *q, const rx_reference *name);

/* Sorts by place, and keeps one reference for each. */
void rx_sort_occurrences(rx_arena *arena, rx_occurrences *list);

#endif
