/* Any text can be searched as a kernel's source, and read as what a compiler printed. */
#include "runner/kernel/kernel.h"
#include "runner/build/diagnostic.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"tile", "x"};
    struct arena arena = {0};
    struct speedup_error error;
    const char *text = arena_copy_part(&arena, (const char *)data, size, &error);
    PROMISE(text);

    parameter_set named = 0;
    struct words includes = {0};
    PROMISE(source_scan(text, names, SPEEDUP_COUNT(names), &named, &arena, &includes, &error));
    for (size_t p = 0; p < SPEEDUP_COUNT(names); p++)
        PROMISE(!parameter_set_has(named, p) || strstr(text, names[p]) || strstr(text, "include"));
    for (size_t i = 0; i < includes.count; i++)
        PROMISE(*includes.items[i] && strstr(text, includes.items[i]));

    struct diagnostic found;
    if (diagnostic_find(text, &found))
        PROMISE(strstr(text, found.message) && strstr(text, found.file) &&
                !strchr(found.message, '\n') && !strchr(found.file, '\n'));
    arena_free(&arena);
    return 0;
}
