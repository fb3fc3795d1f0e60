/* Runs one step of a build, on all CPUs and for as long as it takes. */
#ifndef RUNNER_BUILD_STEP_H
#define RUNNER_BUILD_STEP_H

#include "runner/child.h"

struct step_outcome {
    bool has_succeeded;
    struct speedup_error cause; /* if not */
    struct transcript transcript;
};

/* `outcome` starts zeroed; free its transcript whatever the result. False only if the driver cannot
 * go on, or was interrupted. Nothing that the step started is left running. */
bool step_run(const char *const *arguments, const char *folder, struct step_outcome *outcome,
              struct speedup_error *error);

#endif
