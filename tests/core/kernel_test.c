/* The constructors, the visitor and the copier of kernels. */
#include "ir_fixture.h"
#include "kernel/copy.h"
#include "kernel/visit.h"
#include "print/kernel/print.h"

static const char source[] = "@T.prim_func(s_tir=True)\n"
                             "def scale(a: T.handle, B: T.Buffer((8,), \"float16\"), k: T.int32):\n"
                             "    n = T.int32()\n"
                             "    A = T.match_buffer(a, (n,))\n"
                             "    C = T.sblock_alloc_buffer((n,))\n"
                             "    for i in range(n):\n"
                             "        with T.sblock(\"C\"):\n"
                             "            vi = T.axis.spatial(n, i)\n"
                             "            C[vi] = A[vi * k]\n"
                             "    B[0] = C[n - 1]\n";

static const char *text_of(const rx_kexpr *expr) {
    return rx_kexpr_text(cx, &work, analysis->program, expr);
}

static void promotes_and_folds(void) {
    rx_kbuilder *kb = &(rx_kbuilder){.cx = cx};
    const rx_kexpr *i = rx_k_var(kb, rx_k_new_var(kb, rx_intern(cx, "i"), RX_INT32));
    const rx_kexpr *h = rx_k_var(kb, rx_k_new_var(kb, rx_intern(cx, "h"), RX_FLOAT16));
    const rx_kexpr *one = rx_k_int(kb, 1, RX_INT32), *three = rx_k_int(kb, 3, RX_INT64);
    EXPECT(rx_k_binary(kb, RX_DIM_MUL, i, one) == i);
    EXPECT_TEXT(text_of(rx_k_binary(kb, RX_DIM_ADD, one, three)), "T.int64(4)");
    EXPECT_TEXT(text_of(rx_k_binary(kb, RX_DIM_ADD, h, i)), "h + T.Cast(\"float16\", i)");
    EXPECT_TEXT(text_of(rx_k_abs(kb, i)), "T.Select(i >= 0, i, 0 - i)");
    EXPECT(rx_k_highest(kb, RX_FLOAT16)->real == 65504);
    EXPECT(rx_k_lowest(kb, RX_INT32)->integer == INT32_MIN);

    const rx_dim *doubled =
        rx_dim_binary(cx, RX_DIM_MUL, i->dim, rx_dim_typed_int(cx, 2, RX_INT32));
    EXPECT(rx_k_intrinsic(kb, RX_I_SHIFT_LEFT, i, one)->dim == doubled);
    EXPECT(rx_k_from_dim(kb, doubled)->dim == doubled);
    EXPECT(rx_k_cast(kb, RX_INT32, h)->dim == NULL);
}

typedef struct {
    rx_kvisitor visitor;
    rx_buffer log;
} recorder;

static void record(rx_kvisitor *visitor, const char *event, const rx_name *name) {
    rx_write_format(&((recorder *)visitor)->log, "%s%s ", event, name->text);
}

static void record_var(rx_kvisitor *visitor, rx_symbol *var) { record(visitor, "", var->name); }

static void record_buffer(rx_kvisitor *visitor, const rx_kbuffer *buffer) {
    record(visitor, "+", buffer->name);
}

static void record_store(rx_kvisitor *visitor, const rx_kexpr *target) {
    record(visitor, ">", target->buffer->name);
}

static bool record_load(rx_kvisitor *visitor, const rx_kexpr *expr) {
    if (expr->kind == RX_K_LOAD) record(visitor, "<", expr->buffer->name);
    return true;
}

static void visits_in_text_order(const rx_kernel *kernel) {
    recorder walk = {{.expr = record_load,
                      .target = record_store,
                      .define_var = record_var,
                      .define_buffer = record_buffer},
                     {.arena = &work}};
    rx_k_visit_kernel(&walk.visitor, kernel);
    EXPECT_TEXT(rx_buffer_text(&walk.log), "a +A B_handle +B k +C i vi >C <A >B <C ");
}

static void copies_with_substitution(const rx_kernel *kernel) {
    rx_kbuilder *kb = &(rx_kbuilder){.cx = cx};
    rx_kcopier copier = {.cx = cx};
    rx_k_replace_var(&copier, kernel->params[0].buffer->shape.items[0]->var,
                     rx_k_int(kb, 8, RX_INT32));
    rx_k_replace_var(&copier, kernel->params[2].var, rx_k_int(kb, 1, RX_INT32));
    const rx_kernel *copy = rx_k_copy_kernel(&copier, kernel);
    EXPECT(copy->param_count == 2);

    const rx_kstmt *loop = copy->body.items[0], *store = loop->body.items[0]->body.items[0];
    EXPECT(loop->loop->var != kernel->body.items[0]->loop->var);
    EXPECT(store->store.target->buffer == copy->allocations.items[0]);
    EXPECT(copy->allocations.items[0] != kernel->allocations.items[0]);
    EXPECT_TEXT(text_of(loop->loop->range.extent), "8");
    EXPECT_TEXT(text_of(store->store.value), "A[vi]");
    EXPECT_TEXT(text_of(copy->body.items[1]->store.value), "T.Cast(\"float16\", C[7])");
    EXPECT_TEXT(text_of(kernel->body.items[1]->store.value), "T.Cast(\"float16\", C[n - 1])");
}

int main(void) {
    const rx_kernel *kernel = read_module(source)->globals.items[0]->kernel;
    promotes_and_folds();
    visits_in_text_order(kernel);
    copies_with_substitution(kernel);
    return finish();
}
