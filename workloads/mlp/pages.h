/* Memory for a trainer's arrays. Each starts on a page of its own, so that threads share no cache
 * line, even through the processor's prefetching. */
#ifndef MLP_PAGES_H
#define MLP_PAGES_H

#include "base/arena.h"

enum { MLP_PAGE_BYTES = 4096 };

/* Zeroed; NULL, with `error` set, when memory runs out. */
static inline void *mlp_pages(struct arena *arena, size_t count, size_t size,
                              struct speedup_error *error)
{
    char *memory = arena_array(arena, count + MLP_PAGE_BYTES / size + 1, size, error);
    return memory ? memory + -(uintptr_t)memory % MLP_PAGE_BYTES : NULL;
}

#endif
