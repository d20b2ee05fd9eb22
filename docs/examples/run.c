/* Runs a Relax function on a vector, and prints the elements of its result. */
#include <stdio.h>
#include <string.h>

#include "relax.h"

static const char source[] = "@R.function\n"
                             "def main(x: R.Tensor((\"n\",), \"float32\")):\n"
                             "    return R.multiply(x, x)\n";

int main(void) {
    const float elements[] = {1, 2, 3};
    relax_value x = {.kind = RELAX_TENSOR,
                     .dtype = "float32",
                     .count = 1,
                     .dims = (const int64_t[]){3},
                     .data = elements,
                     .size = sizeof elements};
    relax_analysis *analysis = relax_analyze(source, strlen(source), NULL);
    if (!analysis) return 2;

    relax_text report = relax_run(analysis, &(relax_run_options){.inputs = &x, .input_count = 1});
    relax_value result = relax_run_tensor(analysis, 0);
    for (size_t i = 0; i < result.size / sizeof(float); i++)
        printf("%g\n", (double)((const float *)result.data)[i]);
    if (!result.data && report.bytes) (void)fputs(report.bytes, stderr);

    relax_free(analysis);
    return result.data ? 0 : 1;
}
