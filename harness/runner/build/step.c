#include "runner/build/step.h"

#include "base/error.h"
#include "runner/command/guardian.h"
#include "runner/signals.h"

#include <stdlib.h>

/* The start of 1980, for __DATE__ and __TIME__, so that the same sources give the same program. */
static const char *const fixed_date[] = {"SOURCE_DATE_EPOCH=315532800", NULL};

static bool watch(struct child *child, struct guardian *guardian, struct step_outcome *outcome,
                  struct speedup_error *error)
{
    enum child_event event = CHILD_ENDED;
    const bool ok = guardian_assign(guardian, child->process.id, error) &&
                    child_wait(child, 0, &outcome->transcript, &event, error);
    child_terminate(child, &outcome->transcript);
    return ok;
}

bool step_run(const char *const *arguments, const char *folder, struct step_outcome *outcome,
              struct speedup_error *error)
{
    const struct process_options options = {
        .arguments = arguments,
        .environment = getenv("SOURCE_DATE_EPOCH") ? NULL : fixed_date,
        .folder = folder,
        .may_outlive_us = true, /* the guardian ends it, with a grace period */
    };
    struct guardian guardian = {0};
    struct strays strays = {0};
    struct child child;
    pid_t group = 0;
    bool ok = guardian_assign(&guardian, 0, error) && strays_watch(&strays, error);
    if (ok && child_start(options, false, &child, &outcome->cause)) {
        child.strays = &strays;
        group = child.process.id;
        ok = watch(&child, &guardian, outcome, error);
        outcome->has_succeeded = process_succeeded(&child.process, &outcome->cause) ||
                                 FAIL_WITHIN(&outcome->cause, "%.100s ", arguments[0]);
    }
    ok = strays_end(&strays, group, error) && ok;
    guardian_dismiss(&guardian);
    return ok && (!signals_interrupted() || SPEEDUP_FAIL(error, "interrupted"));
}
