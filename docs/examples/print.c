/* Prints a Relax program in canonical form, and its diagnostics as JSON on standard error.
 * Usage: example FILE [WIDTH] */
#include <stdio.h>
#include <stdlib.h>

#include "relax.h"

/* The file's bytes and a NUL, or NULL. */
static char *read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes = size < 0 ? NULL : calloc((size_t)size + 1, 1);
    rewind(file);
    if (bytes) *length = fread(bytes, 1, (size_t)size, file);
    (void)fclose(file);
    return bytes;
}

static void write_text(relax_text text, FILE *stream) {
    if (text.bytes)
        (void)fwrite(text.bytes, 1, text.length, stream);
    else
        (void)fputs("out of memory", stream);
}

int main(int argc, char **argv) {
    size_t length = 0;
    char *source = argc > 1 ? read_file(argv[1], &length) : NULL;
    relax_analysis *analysis = source ? relax_analyze(source, length, NULL) : NULL;
    if (!analysis) {
        (void)fputs("usage: example FILE [WIDTH], with a file that can be read\n", stderr);
        free(source);
        return 2;
    }

    uint32_t width = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 100;
    write_text(relax_print(analysis, &(relax_style){.width = width}), stdout);
    write_text(relax_diagnostics(analysis), stderr);
    (void)fputc('\n', stderr);

    int status = relax_is_ok(analysis) ? 0 : 1;
    relax_free(analysis);
    free(source);
    return status;
}
