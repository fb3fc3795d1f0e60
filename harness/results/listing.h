/* Which experiments a result folder holds. */
#ifndef RESULTS_LISTING_H
#define RESULTS_LISTING_H

#include "base/arena.h"

/* The experiments that have a samples.csv; none if the folder does not exist. */
bool results_list(struct arena *arena, const char *folder, const char ***names, size_t *count,
                  struct speedup_error *error);

#endif
