/* Finds the runtime that a module's calls would have reached without us. A process may hold
 * several: Python's packages bring their own, and a plug-in may come from another compiler. */
#ifndef INSTRUMENT_OPENMP_BINDING_H
#define INSTRUMENT_OPENMP_BINDING_H

#include "instrument/instrument.h"
#include "instrument/openmp/functions.h"

#define AS_NUMBER(name, arguments, kind) FUNCTION_##name,
enum function { RUNTIME_FUNCTIONS(AS_NUMBER) FUNCTION_COUNT };

struct binding {
    uintptr_t start, size; /* of the module's code */
    bool has_ompt;         /* the runtime is LLVM's or Intel's */
    bool is_runtime;       /* the module is the runtime itself */
    any_function *functions[FUNCTION_COUNT];
    const struct binding *next;
};

/* The one that this thread used last. */
extern _Thread_local const struct binding *binding_in_use;

/* That one if it is for `code`, or else NULL. */
static inline const struct binding *binding_at_hand(const void *code)
{
    const struct binding *last = binding_in_use;
    return last && (uintptr_t)code - last->start < last->size ? last : NULL;
}

/* The slow half of binding_find. */
const struct binding *binding_search(const void *code, enum function function, bool may_bind);

/* For a call of `function` from `code`. Without `may_bind`, a module that has not been seen yet is
 * taken to share the runtime that this thread used last. */
static inline const struct binding *binding_find(const void *code, enum function function,
                                                 bool may_bind)
{
    const struct binding *last = binding_at_hand(code);
    return last ? last : binding_search(code, function, may_bind);
}

#endif
