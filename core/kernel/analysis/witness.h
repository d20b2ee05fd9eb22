/* Finding a round of the loops in which an access runs and its index is past a limit. Such a round
 * is the proof that the fault happens, where a range says only that it may. */
#ifndef RX_KERNEL_ANALYSIS_WITNESS_H
#define RX_KERNEL_ANALYSIS_WITNESS_H
#include "kernel/analysis/facts.h"

typedef struct {
    rx_symbol *var;
    const rx_dim *begin, *end;
    rx_kknown *binding;
    int64_t witness;       /* its value in the round that was found last */
    const rx_dim *general; /* that round for every size, once rx_k_generalize has proved it */
} rx_kround_loop;

/* The rounds in which one access runs, with every size at RX_SAMPLE_SIZE. */
typedef struct {
    rx_kwalk *walk;
    RX_VEC(rx_kround_loop) loops;      /* outermost first */
    RX_VEC(const rx_dim *) conditions; /* that must hold beside the loops' boxes; resolved */
    int64_t *steps;                    /* left to spend */
} rx_krounds;

/* Fills the two lists. False if the facts do not settle which rounds run. */
bool rx_k_list_rounds(rx_krounds *rounds, const rx_kfact *facts);

typedef enum { RX_NO_ROUND, RX_ROUND_FOUND, RX_SEARCH_GAVE_UP } rx_ksearch;

/* Looks for a round in which the resolved condition `goal` holds. */
rx_ksearch rx_k_find_round(rx_krounds *rounds, const rx_dim *goal);

/* The largest value of `index` in any round, or the smallest. If the steps run out, it is a bound.
 */
int64_t rx_k_extreme(rx_krounds *rounds, const rx_dim *index, bool is_largest);

/* Whether the round that was found last stands for one at every size at which the access runs at
 * all. Each variable of `goal` keeps its distance from the nearer end of its loop. */
bool rx_k_generalize(rx_krounds *rounds, const rx_assumptions *assumed, const rx_dim *goal);

/* `dim` in the round that rx_k_generalize proved. */
const rx_dim *rx_k_in_general_round(rx_krounds *rounds, const rx_dim *dim);

#endif
