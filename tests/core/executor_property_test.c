/* The executor agrees with the plain evaluator on random kernels: in whether there is a fault, and
 * else in each bit of each element and in which are written. The arguments, if any, are the count
 * of kernels and the first seed. */
#include <stdlib.h>

#include "kernel_fixture.h"
#include "plain_kernel.h"
#include "random_kernel.h"

enum { KERNELS = 400 };

/* Most tensors are written whole. Some have a hole, and a few nothing at all. */
static void fill(kernel_maker *dice, const rx_kernel_argument *tensor, plain_buffer *plain) {
    size_t count = element_count(tensor), size = rx_dtype_bytes(tensor->dtype);
    size_t hole = one_in(dice, 12) ? (size_t)below(dice, (int)count) : count;
    bool is_real = rx_dtype_is_real(tensor->dtype), is_large = one_in(dice, 8);
    if (one_in(dice, 16)) return;
    for (size_t i = 0; i < count; i++) {
        double value = (below(dice, 2001) - 1000) * (is_large ? 3e6 : is_real ? 1.7e-3 : 0.01);
        if (i == hole) continue;
        set_element(tensor, i, value);
        memcpy(plain->bytes + i * size, element_of(tensor, i), size);
        plain->is_written[i] = true;
    }
}

static bool agrees(const rx_kernel_argument *tensor, const plain_buffer *plain) {
    size_t size = rx_dtype_bytes(tensor->dtype);
    for (size_t i = 0; i < element_count(tensor); i++) {
        const char *ours = element_of(tensor, i), *theirs = plain->bytes + i * size;
        bool is_written =
            rx_storage_first_unwritten(tensor->storage, i * size, i * size + 1) > i * size;
        if (is_written != plain->is_written[i]) return false;
        if (is_written && memcmp(ours, theirs, size) != 0 &&
            !(isnan(rx_load_real(tensor->dtype, ours)) &&
              isnan(rx_load_real(tensor->dtype, theirs))))
            return false;
    }
    return true;
}

static bool is_fault_of_program(rx_kernel_status status) {
    return status >= RX_KERNEL_INDEX_OUT_OF_RANGE && status <= RX_KERNEL_FAILED_ASSERTION;
}

/* True if the kernel ran to its end. */
static bool check_kernel(uint64_t seed) {
    const char *text = random_kernel(&work, seed);
    if (!read_kernel(text)) return false;
    add_declared_tensors();
    plain_run plain = {.arena = &work};
    plain_buffer *buffers[MOST_ARGUMENTS];
    kernel_maker *dice = RX_NEW(&work, kernel_maker);
    dice->seed = seed;
    for (uint32_t i = 0; i < argument_count; i++) {
        buffers[i] = plain_allocate(&plain, kernel->params[i].buffer);
        fill(dice, &arguments[i], buffers[i]);
    }
    plain_kernel(&plain, kernel);
    rx_kernel_outcome outcome = execute();
    bool finishes = plain.flow != PLAIN_FAULTS;
    bool holds = finishes ? outcome.status == RX_KERNEL_FINISHED
                          : is_fault_of_program(outcome.status) || plain.faults_in_let;
    for (uint32_t i = 0; finishes && holds && i < argument_count; i++)
        holds = agrees(&arguments[i], buffers[i]);
    if (!EXPECT(holds))
        (void)fprintf(stderr, "seed %llu, which plainly %s, and here: %s\n%s\n",
                      (unsigned long long)seed, finishes ? "finishes" : "faults",
                      outcome.message ? outcome.message : "finishes", text);
    return finishes;
}

int main(int count, char **words) {
    long kernels = count > 1 ? strtol(words[1], NULL, 10) : KERNELS;
    long first = count > 2 ? strtol(words[2], NULL, 10) : 0, finished = 0;
    for (long seed = first; seed < first + kernels && expect_failures < 3; seed++) {
        finished += check_kernel((uint64_t)seed);
        drop_kernel();
        rx_arena_restore(&work, (rx_arena_mark){0});
    }
    EXPECT(kernels < KERNELS || (finished > kernels / 2 && finished < kernels * 9 / 10));
    return finish();
}
