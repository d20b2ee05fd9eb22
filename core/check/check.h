/* Syntax to IR: resolves names, normalizes, infers StructInfo and checks well-formedness. */
#ifndef RX_CHECK_CHECK_H
#define RX_CHECK_CHECK_H
#include "ir/module.h"
#include "paste/paste.h"

/* A value for every symbolic dimension of that name. */
typedef struct {
    const rx_name *name;
    int64_t value;
} rx_size;

typedef struct {
    const rx_size *sizes;
    uint32_t size_count;
    rx_releases release; /* the one to read every module as; none, to go by each one's text */
} rx_check_options;

/* Always gives a whole program: poison stands wherever a fault was reported. */
const rx_program *rx_check(rx_context *cx, const rx_paste *paste, const rx_check_options *options);

#endif
