/* An imported experiment as the files of its folder. */
#ifndef RESULTS_IMPORT_CONVERSION_H
#define RESULTS_IMPORT_CONVERSION_H

#include "results/import/imported.h"
#include "results/snapshot.h"

/* A zeroed one is empty. */
struct conversion {
    struct snapshot snapshot;
    struct buffer samples;
    struct schema schema; /* as they are written */
    struct arena arena;
};

/* Call conversion_free whatever the result. */
bool conversion_make(const struct imported_experiment *experiment, struct conversion *conversion,
                     struct speedup_error *error);

void conversion_free(struct conversion *conversion);

#endif
