/* What the user sees during a run: a plain line per problem, and on a terminal also a status line
 * with the time left. It is redrawn only between runs, so it takes no time from one. */
#ifndef SCHEDULE_PROGRESS_H
#define SCHEDULE_PROGRESS_H

#include "base/catalogue.h"
#include "schedule/forecast.h"

struct progress {
    struct forecast forecast;
    bool is_terminal, is_line_shown, shows_time_left;
    const struct planned_problem *problem;
    int64_t problem_start, last_forecast;
    double seconds_left;
    struct catalogue said; /* notes and warnings, each shown once */
};

bool progress_open(struct progress *progress, const struct plan *plan, struct speedup_error *error);
void progress_close(struct progress *progress);

void progress_start_experiment(struct progress *progress, size_t index);
void progress_start_problem(struct progress *progress, const struct planned_problem *problem);

/* `outcome` ends the problem's line; NULL prints none. */
void progress_finish_problem(struct progress *progress, const char *outcome);

void progress_activity(struct progress *progress, const struct planned_case *planned,
                       const char *activity);
void progress_learn(struct progress *progress, const struct planned_case *planned,
                    double seconds_per_step, double overhead_seconds);

void progress_skip(struct progress *progress, const struct planned_case *planned,
                   const char *reason);

/* `log` lies in `folder`, and may be NULL. */
void progress_failure(struct progress *progress, const struct planned_case *planned,
                      enum status status, const char *reason, const char *folder, const char *log);

#endif
