/* Copying parts of a kernel, with variables and buffers replaced. Whatever a copied part defines (a
 * loop's variable, an axis, an allocation) is made anew, so one body may be copied twice into a
 * kernel. Expressions are folded again, and one in which nothing changed is shared. */
#ifndef RX_KERNEL_COPY_H
#define RX_KERNEL_COPY_H
#include "kernel/build.h"

/* Set `cx`, and leave the rest zero. The maps live in the scratch arena. */
typedef struct {
    rx_context *cx;
    rx_map vars, buffers, sizes;
} rx_kcopier;

void rx_k_replace_var(rx_kcopier *copier, const rx_symbol *var, const rx_kexpr *value);
/* The two have the same rank. */
void rx_k_replace_buffer(rx_kcopier *copier, const rx_kbuffer *buffer, const rx_kbuffer *other);

const rx_kexpr *rx_k_copy_expr(rx_kcopier *copier, const rx_kexpr *expr);
/* The same for an expression whose variables will not be replaced again, such as the extent of a
 * parameter. Wherever it stands from now on, this copy is used. */
const rx_kexpr *rx_k_copy_size(rx_kcopier *copier, const rx_kexpr *size);
rx_kbody rx_k_copy_body(rx_kcopier *copier, rx_kbody body);
/* A new buffer like this one, which replaces it from now on. It may be renamed before it is used.
 */
rx_kbuffer *rx_k_copy_buffer(rx_kcopier *copier, const rx_kbuffer *buffer);
/* A scalar parameter that was replaced by anything but a variable is left out. */
rx_kernel *rx_k_copy_kernel(rx_kcopier *copier, const rx_kernel *kernel);

#endif
