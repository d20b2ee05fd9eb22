/* Going through the part of a program that lies in a stretch of its text. */
#ifndef RX_QUERY_WALK_H
#define RX_QUERY_WALK_H
#include "ir/visit.h"

/* Visits the Relax functions of the program that touch `within`. */
void rx_visit_program(const rx_visitor *visitor, const rx_program *program, rx_span within);

#endif
