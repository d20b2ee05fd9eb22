/* Texts that are printed with their links, and kept for the next question. */
#ifndef RX_API_RECORDED_H
#define RX_API_RECORDED_H
#include "api/handle.h"
#include "print/print.h"

rx_print_options rx_print_options_of(const relax_style *style);

/* For a text that is read line by line against that of `other`. */
rx_print_options rx_print_options_against(rx_print_options options, const rx_program *other);

/* A printed text with its links, and the means to count places in it in the caller's units. */
typedef struct {
    rx_printed printed;
    rx_units units;
} rx_recorded;

rx_recorded rx_record(const relax_analysis *analysis, rx_arena *arena, const rx_program *program,
                      rx_print_options options);

/* The text of the analysis's own program. It lasts until another is asked for. */
rx_recorded *rx_record_own(relax_analysis *analysis, const relax_style *style, bool needs_groups);

static inline const rx_program *rx_program_before(const relax_analysis *step) {
    return step->before ? step->before : step->program;
}

/* The texts before and after a step. They are kept, as its diff and its remarks both need them. */
rx_recorded *rx_record_step(relax_analysis *step, const relax_style *style);

#endif
