/* A path typed after --set means what it does to the shell, if such a file exists. */
#ifndef PLAN_TYPED_PATHS_H
#define PLAN_TYPED_PATHS_H

#include "config/config.h"

/* Makes the current folder the config's, so that results record such paths as they were typed. If
 * the config needs its own folder for other files, the typed paths are made absolute instead. */
bool typed_paths_anchor(struct config *config, const struct speedup_workload *workload,
                        struct speedup_error *error);

#endif
