/* Holds values against StructInfo, as a cast and a call do, and gives its new symbols values. */
#ifndef RX_RUN_MATCH_H
#define RX_RUN_MATCH_H
#include "run/run.h"

typedef struct {
    const rx_run_value *value; /* NULL to leave it out */
    const rx_sinfo *pattern;
    const rx_name *name; /* that a message calls the value by; else `label` is used */
    const char *label;
    rx_span place; /* of a fault; `run->place` if it is empty */
} rx_value_match;

/* All at once, since one may use a symbol that a later one defines. False after a fault. */
bool rx_match_values(rx_run *run, rx_code code, const rx_value_match *matches, uint32_t count);
/* Its first half: it checks all but the dimensions that are computed from symbols. */
bool rx_define_by_values(rx_run *run, rx_code code, const rx_value_match *matches, uint32_t count);

#endif
