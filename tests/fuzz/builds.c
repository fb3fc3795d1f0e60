/* builds.csv is refused by name, or each of its builds can be found. */
#include "results/builds.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char name[] = "fuzzed.csv";
    struct buffer bytes = {0};
    buffer_add_bytes(&bytes, data, size);
    struct speedup_error error;
    struct stored_builds builds = {0};
    PROMISE(builds_parse(&bytes, name, &builds, &error) || strstr(error.message, name));
    for (size_t i = 0; i < builds.ids.count; i++)
        PROMISE(builds_find(&builds, builds.items[i].cells[BUILD_ID]) == &builds.items[i]);
    builds_free(&builds);
    buffer_free(&bytes);
    return 0;
}
