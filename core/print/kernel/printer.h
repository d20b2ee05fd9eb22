/* What the parts of the kernel printer share. */
#ifndef RX_PRINT_KERNEL_PRINTER_H
#define RX_PRINT_KERNEL_PRINTER_H
#include "kernel/analysis/same.h"
#include "print/kernel/print.h"
#include "syntax/precedence.h"

/* How a variable or a buffer is written. */
typedef struct {
    const rx_name *name;
    enum {
        RX_KSPELL_PLAIN,
        RX_KSPELL_SCALAR, /* a buffer that is read and written by its bare name */
        /* A variable that `buffer` made itself, and that is reached through it. */
        RX_KSPELL_DATA,
        RX_KSPELL_STRIDE,
        RX_KSPELL_OFFSET,
    } form;
    const rx_kbuffer *buffer;
    uint32_t dimension;   /* of a stride */
    const rx_kloop *loop; /* whose variable it is */
} rx_kspelling;

/* A variable that nothing binds, and so has a line at the top of the body. */
typedef struct {
    const rx_symbol *var;
    const rx_name *name;
    const rx_name *thread; /* of a `T.env_thread` */
} rx_kdeclaration;

/* Its memory is in the scratch arena. */
typedef struct {
    rx_printer *p;
    rx_doc *doc;
    const rx_kernel *kernel; /* NULL for an excerpt, which keeps the source's names */
    rx_map names;            /* an rx_kspelling for each variable and buffer that was met */
    rx_map extents;          /* by dimension: the last one that was printed, with its Doc */
    RX_VEC(rx_kdeclaration) declarations;
    /* From a walk that few kernels need, and so is made on demand. */
    bool is_surveyed;
    rx_map used_handles, shared_threads;
} rx_kprinter;

static inline bool rx_kprint_is_compact(const rx_kprinter *k) {
    return k->p->options.view == RX_VIEW_COMPACT;
}

/* Whether the text is to be read by TVM 0.27, alone or among others. */
static inline bool rx_kprint_reaches_0_27(const rx_kprinter *k) {
    return rx_dialect_of(k->p) >= RX_TVM_0_27 || k->p->speller.is_for_all;
}

/* Links a node to its text, if it has any. Give the result to rx_kprint_unlink. */
static inline bool rx_kprint_link(rx_kprinter *k, rx_span source) {
    bool links = k->p->page.records_marks && !rx_span_is_empty(source);
    if (links) rx_link_open(k->p, RX_LINK_EXPRESSION, source, false);
    return links;
}

static inline void rx_kprint_unlink(rx_kprinter *k, bool was_linked) {
    if (was_linked) rx_link_close(k->p);
}

/* survey.c */
rx_kprinter rx_kprinter_open(rx_printer *p, const rx_kernel *kernel);
bool rx_kis_handle_used(rx_kprinter *k, const rx_symbol *handle);
bool rx_kis_thread_shared(rx_kprinter *k, const rx_symbol *thread);

/* names.c. A definition lasts until the scope of `p->names` closes. */
rx_kspelling *rx_kdefine_var(rx_kprinter *k, const rx_symbol *var);
rx_kspelling *rx_kdefine_buffer(rx_kprinter *k, const rx_kbuffer *buffer);
void rx_kdefine_part(rx_kprinter *k, const rx_symbol *var, rx_kspelling part);
void rx_kdeclare(rx_kprinter *k, const rx_symbol *var, const rx_name *thread_or_null);
void rx_kprint_var(rx_kprinter *k, const rx_symbol *var);
/* Writes its bare name, and gives whether it is a scalar. */
bool rx_kprint_buffer_name(rx_kprinter *k, const rx_kbuffer *buffer);
/* The buffer itself, which for a scalar is `name.buffer`. */
void rx_kprint_whole_buffer(rx_kprinter *k, const rx_kbuffer *buffer);
/* A line of its own for a variable that has no name yet. Any other that turns out to need one gets
 * it from rx_kinsert_declarations. */
void rx_kprint_declaration(rx_kprinter *k, const rx_symbol *var);
void rx_kinsert_declarations(rx_kprinter *k, size_t offset);

/* expr.c. Operators may break, so an expression belongs inside brackets. */
void rx_kprint_at(rx_kprinter *k, const rx_kexpr *expr, rx_precedence least);
static inline void rx_kprint_expr(rx_kprinter *k, const rx_kexpr *expr) {
    rx_kprint_at(k, expr, RX_AT_ANY);
}
/* Outside brackets. */
void rx_kprint_value(rx_kprinter *k, const rx_kexpr *expr);
/* As the next item of `list`. */
void rx_kprint_item(rx_kprinter *k, rx_list *list, const rx_kexpr *expr);
/* The same for the extent of a buffer or a loop, of which a kernel repeats a few. */
void rx_kprint_extent(rx_kprinter *k, rx_list *list, const rx_kexpr *extent);
void rx_kprint_literal(rx_kprinter *k, const rx_kexpr *literal); /* with its dtype */
void rx_kprint_type(rx_kprinter *k, rx_dtype dtype);             /* T.int32 */
void rx_kprint_end(rx_kprinter *k, rx_krange range);             /* min + extent */
void rx_kprint_slice(rx_kprinter *k, rx_krange range);           /* min:end */

/* opaque.c: Python as it was written. There an int32 keeps its dtype, unless it was bare. */
rx_precedence rx_kopaque_level(const rx_kexpr *expr);
void rx_kprint_opaque(rx_kprinter *k, const rx_kexpr *expr);
void rx_kprint_attrs(rx_kprinter *k, rx_kattrs attrs);

/* lines.c. A statement's span places its comments and its link. */
typedef struct {
    rx_span span;
    uint32_t header_end, scope;
    size_t start;
    bool is_linked;
} rx_kline;
rx_kline rx_kline_begin(rx_kprinter *k, rx_span span);
void rx_kline_end(rx_kprinter *k, rx_kline line);
/* A compound statement: begin, write its header, open, write its body, close. */
rx_kline rx_ksuite_begin(rx_kprinter *k, rx_span span, uint32_t header_end);
void rx_ksuite_open(rx_kprinter *k, rx_kline *suite);
void rx_ksuite_close(rx_kprinter *k, rx_kline suite);
/* `callee({...})` on a line, unless the dict is empty. */
void rx_kprint_attrs_line(rx_kprinter *k, const char *callee, rx_kattrs attrs);

/* buffer.c */
bool rx_kis_plain_buffer(const rx_kbuffer *buffer); /* `T.Buffer(shape, dtype)` says all */
void rx_kprint_buffer_type(rx_kprinter *k, const rx_kbuffer *buffer);
void rx_kprint_region(rx_kprinter *k, const rx_kregion *region);
/* Each is a line that defines a buffer. */
void rx_kprint_param_match(rx_kprinter *k, const rx_kparam *param);
void rx_kprint_block_match(rx_kprinter *k, const rx_kmatch *match);
void rx_kprint_block_allocations(rx_kprinter *k, rx_kbuffers allocations);
void rx_kprint_allocation(rx_kprinter *k, const rx_kstmt *statement);

/* statement.c, loop.c, block.c */
void rx_kprint_body(rx_kprinter *k, rx_kbody body);
/* Ends a header and prints its body. A `with` that is all of a body needs no indentation, so TVM
 * writes it flat: as a plain line, which its body follows. */
void rx_kprint_scoped(rx_kprinter *k, rx_kline suite, rx_kbody body, bool is_flat);
void rx_kprint_annotation(rx_kprinter *k, const rx_symbol *var, const rx_kexpr *pointer_type);
void rx_kprint_loop(rx_kprinter *k, const rx_kstmt *statement, bool is_alone);
void rx_kprint_block(rx_kprinter *k, const rx_kstmt *statement);

#endif
