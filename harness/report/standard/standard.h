/* What the report says of every experiment. Each builder fills and names a zeroed table, and leaves
 * it without rows where the experiment has nothing of the kind. */
#ifndef REPORT_STANDARD_STANDARD_H
#define REPORT_STANDARD_STANDARD_H

#include "report/document.h"
#include "results/published.h"

/* What an experiment comes to, in a sentence or two. */
void experiment_conclusion(struct document *document, const struct experiment *experiment);

typedef void table_builder(const struct experiment *experiment, struct table *table);

table_builder summary_table;    /* a row per case */
table_builder metrics_table;    /* a row per case: what was measured besides time */
table_builder energy_table;     /* a row per case */
table_builder speedup_table;    /* implementations by problems */
table_builder time_table;       /* the same, where that one has no room for the times */
table_builder efficiency_table; /* implementations by problems */
table_builder weak_table;       /* sizes, times and efficiency in weak scaling */
table_builder transfers_table;  /* the GPU's speedup with and without them */
table_builder devices_table;    /* what each OpenCL implementation ran on */
table_builder resources_table;  /* what each CUDA kernel takes of a multiprocessor */
table_builder amdahl_table;     /* the serial fraction of each sweep */
table_builder launch_table;     /* the best launch shape, and its equals */
table_builder crossover_table;  /* the size from which parallel beats serial */
table_builder caveats_table;    /* what was skipped, failed or flagged, and why */
table_builder headline_add;     /* adds an experiment's best results to the table of all */

/* Those cases: each implementation's with the highest speedup, or else a failed one. */
bool headline_select(const struct experiment *experiment, struct arena *arena,
                     struct selection *highest, struct speedup_error *error);

/* Checks the measures that published rows name. Then published_table may show them. */
bool published_check(const struct published *published, const char *path,
                     const struct schema *schema, struct speedup_error *error);
void published_table(const struct experiment *experiment, const struct published *published,
                     struct table *table);

/* Adds the builds in an experiment's folder to a table that starts zeroed. `label` names the run in
 * a comparison, and is NULL elsewhere. */
bool builds_table_add(const char *folder, const char *label, struct table *table,
                      struct speedup_error *error);

/* machine.csv. The harness's own compilers and flags are shown only if they built measured code. */
void machine_table(const struct provenance *machine, bool has_built_in, struct table *table);

/* The keys on which machines differ, a column for each machine. */
void machine_differences(const struct provenance *machines, const char *const *labels, size_t count,
                         struct table *table);

/* For builders: groups that last as long as the table, which remembers a failure. */
struct groups table_group(struct table *table, const struct experiment *experiment,
                          struct selection cases, struct dimensions by);

/* For builders: a case's measures. A case that is not ok shows its status once, and then dashes. */
void table_add_measures(struct table *table, const struct experiment *experiment,
                        const struct summary *summary, const int *measures, size_t count);

#endif
