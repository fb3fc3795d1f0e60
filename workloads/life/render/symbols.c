#include "life/render/symbols.h"

#include "base/library.h"

#include <string.h>

static void *entry(void *table, size_t index)
{
    return (char *)table + index * sizeof(symbol_function *);
}

bool symbols_from_library(const char *file, const char *const *names, void *table,
                          struct speedup_error *error)
{
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return SPEEDUP_SKIP(error, "cannot load %s", dlerror());
    for (size_t i = 0; names[i]; i++)
        if (!library_find(library, names[i], entry(table, i)))
            return SPEEDUP_SKIP(error, "%s lacks %s", file, names[i]);
    return true;
}

bool symbols_from_driver(symbol_finder *find, const char *const *names, void *table,
                         struct speedup_error *error)
{
    for (size_t i = 0; names[i]; i++) {
        symbol_function *function = find(names[i]);
        if (!function)
            return SPEEDUP_SKIP(error, "the graphics driver lacks %s", names[i]);
        memcpy(entry(table, i), &function, sizeof function);
    }
    return true;
}

#ifdef __SANITIZE_ADDRESS__
/* Mesa unloads its driver with the display, and what the driver's globals held would be reported
 * as leaks, from an unknown module. */
__attribute__((visibility("default"))) int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
#endif
