/* A plug-in that the config builds. Its `build` may name parameters that the plug-in itself does
 * not have, such as a compiler. */
#ifndef RUNNER_PLUGIN_BUILT_H
#define RUNNER_PLUGIN_BUILT_H

#include "runner/operations.h"

/* Its path, where `placeholders` has {build}; or NULL. */
const char *built_path(struct arena *arena, const struct config *config,
                       struct placeholders placeholders, struct speedup_error *error);

/* Gives the runner a provisional workload, with the parameters that the config tells. */
bool built_open(struct runner *runner, struct speedup_workload *workload,
                struct speedup_error *error);

/* Adds those parameters to the driver's copy of the tables, as tuning ones. Every implementation
 * then uses all that the build names. */
bool built_extend_tables(struct runner *runner, struct speedup_workload *workload,
                         struct speedup_error *error);

#endif
