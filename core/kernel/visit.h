/* Walking a kernel, in the order of its canonical text. */
#ifndef RX_KERNEL_VISIT_H
#define RX_KERNEL_VISIT_H
#include "kernel/kernel.h"

/* Put it first in a struct that holds the walk's state. Any callback may be NULL. One that gives
 * false keeps the walk out of that node's parts, and may walk them itself. */
typedef struct rx_kvisitor rx_kvisitor;
struct rx_kvisitor {
    bool (*statement)(rx_kvisitor *visitor, const rx_kstmt *statement);
    void (*leave)(rx_kvisitor *visitor, const rx_kstmt *statement); /* after its parts */
    bool (*expr)(rx_kvisitor *visitor, const rx_kexpr *expr);
    /* In place of `expr` for the target of a store, whose indices are then walked as usual. */
    void (*target)(rx_kvisitor *visitor, const rx_kexpr *target);
    /* Where a parameter, loop, axis, let or lambda binds a variable. */
    void (*define_var)(rx_kvisitor *visitor, rx_symbol *var);
    /* Where a buffer is defined, before its shape, strides and offset are walked. */
    void (*define_buffer)(rx_kvisitor *visitor, const rx_kbuffer *buffer);
    /* Given reads and writes, and the sources of matches. */
    bool (*region)(rx_kvisitor *visitor, const rx_kregion *region);
};

void rx_k_visit_kernel(rx_kvisitor *visitor, const rx_kernel *kernel);
void rx_k_visit_body(rx_kvisitor *visitor, rx_kbody body);
void rx_k_visit_statement(rx_kvisitor *visitor, const rx_kstmt *statement);
void rx_k_visit_expr(rx_kvisitor *visitor, const rx_kexpr *expr);

#endif
