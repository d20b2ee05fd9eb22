/* Reads a kernel, and makes tensors to run it on. */
#ifndef TESTS_KERNEL_FIXTURE_H
#define TESTS_KERNEL_FIXTURE_H
#include "api/handle.h"
#include "expect.h"
#include "run/executor/executor.h"
#include "support/element.h"

#define KERNEL_DECORATOR "@T.prim_func(s_tir=True)\n"

enum { MOST_ARGUMENTS = 64 };

static rx_arena work;
static relax_analysis *analysis;
static rx_budget budget;
static rx_executor executor;
static const rx_kernel *kernel;
static const char *kernel_text;

static rx_storage storages[MOST_ARGUMENTS];
static rx_kernel_argument arguments[MOST_ARGUMENTS];
static uint32_t argument_count;

static inline void drop_kernel(void) {
    while (argument_count) rx_storage_free(&budget, &storages[--argument_count]);
    EXPECT(budget.memory == 0);
    rx_executor_free(&executor);
    relax_free(analysis);
    analysis = NULL;
}

/* `text` starts at its `def`. It may have errors that go beyond TVM's, such as an index that is
 * proven to be out of range. False if it has others. */
static inline bool read_kernel(const char *text) {
    drop_kernel();
    kernel_text = text;
    const char *source = rx_format(&work, KERNEL_DECORATOR "%s", text);
    analysis = relax_analyze(source, strlen(source), NULL);
    budget = (rx_budget){.work_limit = 10ULL * RX_WORK_PER_SECOND, .memory_limit = 1 << 28};
    executor = (rx_executor){&work, .budget = &budget};
    for (uint32_t i = 0; i < analysis->cx->diags.count; i++) {
        const rx_diag *diag = analysis->cx->diags.items[i];
        if (rx_code_severity(diag->code) != RX_ERROR || diag->basis == RX_BEYOND_TVM) continue;
        (void)fprintf(stderr, "%s\n%s\n", source, diag->message);
        return EXPECT(false);
    }
    kernel = analysis->program->modules.items[0]->globals.items[0]->kernel;
    return true;
}

/* The next argument, of which nothing is written yet. */
static inline rx_kernel_argument *add_tensor(rx_dtype dtype, uint32_t rank, const int64_t *shape) {
    rx_kernel_argument *tensor = &arguments[argument_count];
    *tensor = (rx_kernel_argument){&storages[argument_count++], .dtype = dtype, rank,
                                   .shape = RX_COPY(&work, shape, rank)};
    EXPECT(rx_storage_allocate(&budget, tensor->storage, rx_argument_bytes(tensor)));
    return tensor;
}

/* An argument for each parameter, which is a buffer of constant shape. */
static inline void add_declared_tensors(void) {
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const rx_kbuffer *buffer = kernel->params[i].buffer;
        int64_t *shape = RX_NEW_ARRAY(&work, int64_t, buffer->shape.count);
        for (uint32_t j = 0; j < buffer->shape.count; j++)
            shape[j] = buffer->shape.items[j]->integer;
        add_tensor(buffer->dtype, buffer->shape.count, shape);
    }
}

static inline size_t element_count(const rx_kernel_argument *tensor) {
    return (size_t)rx_argument_bytes(tensor) / rx_dtype_bytes(tensor->dtype);
}

static inline char *element_of(const rx_kernel_argument *tensor, size_t index) {
    return tensor->storage->bytes + tensor->offset + index * rx_dtype_bytes(tensor->dtype);
}

static inline void set_element(const rx_kernel_argument *tensor, size_t index, double value) {
    size_t start = (size_t)(element_of(tensor, index) - tensor->storage->bytes);
    rx_store_real(tensor->dtype, element_of(tensor, index), value);
    rx_storage_mark(&budget, tensor->storage, start, start + rx_dtype_bytes(tensor->dtype));
}

static inline rx_kernel_outcome execute(void) {
    return rx_execute_kernel(&executor, kernel, arguments, argument_count);
}

static inline int finish(void) {
    drop_kernel();
    rx_arena_free(&work);
    return EXPECT_STATUS;
}

#endif
