/* Kernels as text, in the form that TVM prints them. */
#ifndef RX_PRINT_KERNEL_PRINT_H
#define RX_PRINT_KERNEL_PRINT_H
#include "kernel/kernel.h"
#include "print/printer.h"

/* Call it before the members of a module are printed. */
void rx_plan_kernels(rx_printer *p);
void rx_print_kernel(rx_printer *p, const rx_global *global);
/* The lines under the kernel's own, in the Tree view. */
void rx_print_kernel_tree(rx_printer *p, const rx_kernel *kernel);

/* On one line, with the source's names, and cut with "..." if it is long. `arena` is not the
 * scratch arena. */
const char *rx_kexpr_text(rx_context *cx, rx_arena *arena, const rx_program *program,
                          const rx_kexpr *expr);

#endif
