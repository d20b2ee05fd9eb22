/* What a pass did or declined to do, and why. A remark is put into words only when it is read. */
#ifndef RX_PASSES_REMARK_H
#define RX_PASSES_REMARK_H
#include "ir/module.h"
#include "support/buffer.h"

typedef enum { RX_REMARK_APPLIED, RX_REMARK_DECLINED } rx_remark_outcome;

/* All that it points to must last as long as the context's arena. */
typedef struct {
    rx_remark_outcome outcome;
    const rx_var *at;      /* NULL if it is about a whole member */
    const rx_name *member; /* only then */
    /* A clause in lower case, without a full stop. Each field below has a slot of its name. */
    const char *wording;
    const rx_var *var;    /* {var}: `lv3` */
    const rx_name *name;  /* {name}: `fused_add_exp` */
    const rx_expr *value; /* {value}: what a call calls, `R.print` or `add1`; else its kind */
    const char *text;     /* {text}: as it is */
    int64_t number;       /* {number}; {s} is "s" unless it is 1 */
    rx_span place;        /* {place}: line 9 */
} rx_remark;

typedef RX_VEC(rx_remark) rx_remarks;

/* `line` is that of `remark->place` in the user's text. */
void rx_write_remark(rx_buffer *out, const rx_remark *remark, uint32_t line);

#endif
