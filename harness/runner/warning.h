/* What a runner has to say of a repetition that did not fail. Each kind is said once for an
 * implementation. */
#ifndef RUNNER_WARNING_H
#define RUNNER_WARNING_H

#include "runner/operations.h"

enum warning_kind {
    WARNING_EXCEEDS_WALL_TIME,
    WARNING_DOUBTFUL_CHECK,
    WARNING_STRAY_PROCESS,
    WARNING_OLD_FILE,
    WARNING_RECOVERED_FILE,
    WARNING_SCRATCH_LEFT,
    WARNING_LOST_WORK,
};

bool warning_is_due(const struct runner *runner, const struct repetition *repetition,
                    enum warning_kind kind);

/* Adds a line to the runner's `warnings`, if it is due. */
SPEEDUP_PRINTF(4)
void warning_add(struct runner *runner, const struct repetition *repetition, enum warning_kind kind,
                 const char *format, ...);

#endif
