/* A table of checksums is refused by name, or each of its rows has a file and a kind. */
#include "results/checksums.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char name[] = "fuzzed.csv";
    struct buffer bytes = {0};
    buffer_add_bytes(&bytes, data, size);
    struct speedup_error error;
    struct arena arena = {0};
    struct checksums rows = {0};
    PROMISE(checksums_parse(&bytes, name, &arena, &rows, &error) || strstr(error.message, name));
    for (size_t i = 0; i < rows.count; i++)
        PROMISE(*rows.items[i].file && rows.items[i].kind < FILE_KIND_COUNT);
    arena_free(&arena);
    buffer_free(&bytes);
    return 0;
}
