/* Names from NumPy and PyTorch, which Relax spells otherwise. */
#ifndef RX_CHECK_HABITS_H
#define RX_CHECK_HABITS_H

typedef struct {
    const char *name;
    const char *same;   /* the operator that computes the same, or else NULL and */
    const char *advice; /* what to write */
} rx_habit;

/* NULL if it is none. */
const rx_habit *rx_find_habit(const char *name);

#endif
