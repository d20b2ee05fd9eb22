/* What the parts of the comparison of kernels share. */
#ifndef RX_EQUAL_KERNEL_COMPARE_H
#define RX_EQUAL_KERNEL_COMPARE_H
#include "equal/state.h"
#include "kernel/kernel.h"

/* Whether to go on after a part that was or was not the same. Aligning goes on past a difference,
 * to learn the names in all the parts. */
static inline bool rx_goes_on(const rx_comparer *c, bool same) { return same || c->kernel_names; }

/* expr.c. Each of the first three pairs what the two sides define. */
bool rx_same_kdefinition(rx_comparer *c, const rx_step *at, const rx_symbol *a, const rx_symbol *b);
bool rx_same_kbuffer(rx_comparer *c, const rx_step *at, const rx_kbuffer *a, const rx_kbuffer *b);
void rx_pair_names(rx_comparer *c, const void *b, const rx_name *a_name);
/* Either may be NULL. A label of NULL adds nothing to the path. */
bool rx_same_kexpr(rx_comparer *c, const rx_step *at, const char *label, const rx_kexpr *a,
                   const rx_kexpr *b);
/* `noun` counts them, and with its number names the one that differs. */
bool rx_same_kexprs(rx_comparer *c, const rx_step *at, const char *noun, rx_kexprs a, rx_kexprs b);
/* Positional items in order, and KEYWORDs by name. */
bool rx_same_karguments(rx_comparer *c, const rx_step *at, rx_kexprs a, rx_kexprs b);
bool rx_same_kattrs(rx_comparer *c, const rx_step *at, rx_kattrs a, rx_kattrs b);
bool rx_same_krange(rx_comparer *c, const rx_step *at, rx_krange a, rx_krange b);
bool rx_same_kregion(rx_comparer *c, const rx_step *at, const rx_kregion *a, const rx_kregion *b);
bool rx_same_kdtype(rx_comparer *c, const rx_step *at, rx_dtype a, rx_dtype b);

/* statement.c */
bool rx_same_kbody(rx_comparer *c, const rx_step *at, rx_kbody a, rx_kbody b);
bool rx_same_kallocations(rx_comparer *c, const rx_step *at, rx_kbuffers a, rx_kbuffers b);

#endif
