/* The tables that every experiment gets. Each builder fills and names a zeroed table, and leaves it
 * without rows where the experiment has nothing of the kind. */
#ifndef REPORT_STANDARD_STANDARD_H
#define REPORT_STANDARD_STANDARD_H

#include "report/table/table.h"
#include "results/published.h"

typedef bool table_builder(const struct experiment *experiment, struct table *table,
                           struct speedup_error *error);

table_builder speedup_table;    /* implementations by problems */
table_builder efficiency_table; /* the same */
table_builder weak_table;       /* sizes, times and efficiency in weak scaling */
table_builder transfers_table;  /* the GPU's speedup with and without them */
table_builder metrics_table;    /* a row per case, with intervals */
table_builder energy_table;
table_builder devices_table; /* what each OpenCL implementation ran on */
table_builder amdahl_table;
table_builder launch_table;    /* the best launch shape, and its equals */
table_builder crossover_table; /* the size from which parallel beats serial */
table_builder caveats_table;   /* what was skipped, failed or flagged, and why */

/* Those that follow an experiment's figures, in order. */
#define DETAIL_TABLES                                                                            \
    metrics_table, efficiency_table, weak_table, transfers_table, launch_table, crossover_table, \
        amdahl_table, caveats_table

/* A row per case. */
void summary_table(const struct experiment *experiment, struct table *table);

/* Checks the measures that published rows name. */
bool published_check(const struct published *published, const char *path,
                     const struct schema *schema, struct speedup_error *error);

bool published_table(const struct experiment *experiment, const struct published *published,
                     struct table *table, struct speedup_error *error);

/* Adds an experiment's best results to a table that starts zeroed and outlives the experiment. */
bool headline_add(const struct experiment *experiment, struct table *table,
                  struct speedup_error *error);

#endif
