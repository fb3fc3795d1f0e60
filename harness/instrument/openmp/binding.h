/* Finds the runtime that a module's calls would have reached without us. A process may hold
 * several: Python's packages bring their own, and a plug-in may come from another compiler. */
#ifndef INSTRUMENT_OPENMP_BINDING_H
#define INSTRUMENT_OPENMP_BINDING_H

#include "instrument/instrument.h"
#include "instrument/openmp/functions.h"

#define AS_NUMBER(name, arguments, kind) FUNCTION_##name,
enum function { RUNTIME_FUNCTIONS(AS_NUMBER) FUNCTION_COUNT };

struct binding {
    const void *start;      /* of the module's code */
    _Atomic uintptr_t size; /* 0 once the binding is out of date */
    bool has_runtime;
    bool has_ompt;   /* the runtime is LLVM's or Intel's */
    bool is_runtime; /* the module is the runtime itself */
    any_function *functions[FUNCTION_COUNT];
    struct binding *next;
};

/* The one that this thread used last. */
extern _Thread_local const struct binding *binding_in_use;

/* That of the innermost region that this thread is in, where a front end knows it. */
extern _Thread_local const struct binding *binding_of_region;

static inline bool binding_covers(const struct binding *binding, const void *code)
{
    return (uintptr_t)code - (uintptr_t)binding->start <
           atomic_load_explicit(&binding->size, memory_order_relaxed);
}

/* The one in use if it is for `code`, or else NULL. */
static inline const struct binding *binding_at_hand(const void *code)
{
    const struct binding *last = binding_in_use;
    return last && binding_covers(last, code) ? last : NULL;
}

/* stand_ins.c: for a function that no library has. Never NULL. */
any_function *stand_in_for(enum function function, const struct binding *binding);

/* The slow half of binding_find. */
const struct binding *binding_search(const void *code);

/* For a call from `code`. */
static inline const struct binding *binding_find(const void *code)
{
    const struct binding *last = binding_at_hand(code);
    return last ? last : binding_search(code);
}

/* The same before a region starts, which is when we look for newly loaded runtimes. */
const struct binding *binding_for_fork(const void *code);

#endif
