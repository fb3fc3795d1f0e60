/* For a library that stands in for another and changes a few of its functions. It must be opened
 * with dlopen, and REAL_LIBRARY must be the other's path. */
#ifndef TESTS_CLI_FORWARD_H
#define TESTS_CLI_FORWARD_H

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef void any_function(void);

static inline any_function *real_function(const char *name)
{
    void *library = dlopen(getenv("REAL_LIBRARY"), RTLD_NOW | RTLD_LOCAL);
    void *symbol = library ? dlsym(library, name) : NULL;
    if (!symbol)
        abort();
    any_function *function = NULL;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

#define REAL(name) ((__typeof__(name) *)real_function(#name))

/* Exports the other library's function as it is. */
#define FORWARD(name)                                                \
    __attribute__((used)) static __typeof__(name) *find_##name(void) \
    {                                                                \
        return REAL(name);                                           \
    }                                                                \
    __typeof__(name)(name) __attribute__((ifunc("find_" #name)));

#endif
