/* What the printer must know of a whole kernel before it names a variable. */
#include "kernel/visit.h"
#include "print/kernel/printer.h"

typedef struct {
    rx_kvisitor visitor;
    rx_kprinter *k;
    rx_map launches; /* of each thread variable: the open one, or `&launches` once it has closed */
} surveyor;

static void reserve(rx_printer *p, const rx_name *name) {
    if (!rx_name_use_of(&p->names, name)->is_open) rx_names_take(&p->names, name, RX_NAME_VARIABLE);
}

static bool survey_expr(rx_kvisitor *visitor, const rx_kexpr *expr) {
    surveyor *s = (surveyor *)visitor;
    rx_kprinter *k = s->k;
    rx_arena *scratch = &k->p->cx->scratch;
    if (expr->kind == RX_K_OUTER) reserve(k->p, expr->name);
    if (expr->kind != RX_K_VAR) return true;
    if (expr->dtype == RX_HANDLE) rx_map_put(scratch, &k->used_handles, expr->var, expr->var);
    if (rx_map_get(&s->launches, expr->var) == &s->launches)
        rx_map_put(scratch, &k->shared_threads, expr->var, expr->var);
    return false;
}

static bool launches_thread(const rx_kstmt *statement) {
    return statement->kind == RX_KS_LOOP && statement->loop->kind == RX_LOOP_LAUNCH_THREAD;
}

static bool survey_statement(rx_kvisitor *visitor, const rx_kstmt *statement) {
    surveyor *s = (surveyor *)visitor;
    if (!launches_thread(statement)) return true;
    rx_arena *scratch = &s->k->p->cx->scratch;
    const rx_symbol *var = statement->loop->var;
    if (rx_map_get(&s->launches, var)) rx_map_put(scratch, &s->k->shared_threads, var, var);
    rx_map_put(scratch, &s->launches, var, statement);
    return true;
}

static void survey_leave(rx_kvisitor *visitor, const rx_kstmt *statement) {
    surveyor *s = (surveyor *)visitor;
    if (launches_thread(statement))
        rx_map_put(&s->k->p->cx->scratch, &s->launches, statement->loop->var, &s->launches);
}

static void survey(rx_kprinter *k) {
    if (k->is_surveyed) return;
    k->is_surveyed = true;
    surveyor s = {{.statement = survey_statement, .leave = survey_leave, .expr = survey_expr},
                  .k = k};
    rx_k_visit_kernel(&s.visitor, k->kernel);
}

bool rx_kis_handle_used(rx_kprinter *k, const rx_symbol *handle) {
    survey(k);
    return rx_map_get(&k->used_handles, handle) != NULL;
}

bool rx_kis_thread_shared(rx_kprinter *k, const rx_symbol *thread) {
    survey(k);
    return rx_map_get(&k->shared_threads, thread) != NULL;
}

rx_kprinter rx_kprinter_open(rx_printer *p, const rx_kernel *kernel) {
    rx_kprinter k = {.p = p, .doc = &p->doc, .kernel = kernel};
    rx_variables_reset(p);
    reserve(p, rx_intern(p->cx, "range"));
    /* No variable may hide a name from outside. */
    if (kernel->unchecked_count) survey(&k);
    return k;
}
