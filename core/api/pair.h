/* The frame around a call that reads two analyses. */
#ifndef RX_API_PAIR_H
#define RX_API_PAIR_H
#include "api/handle.h"
#include "equal/equal.h"

static inline rx_compared rx_compared_of(relax_analysis *analysis) {
    return (rx_compared){analysis->cx, analysis->program};
}

typedef void (*rx_pair_answerer)(relax_analysis *a, relax_analysis *b, rx_json *json,
                                 const void *question);

/* As `rx_answer` for `a`, and it also catches a lack of memory in `b`. */
relax_text rx_answer_pair(relax_analysis *a, relax_analysis *b, rx_pair_answerer answer,
                          const void *question);

#endif
