/* What the user sees during a run: a line per problem in the first round, and the time left. On a
 * terminal that is a status line, redrawn only between runs so that it takes no time from one. */
#ifndef SCHEDULE_PROGRESS_H
#define SCHEDULE_PROGRESS_H

#include "schedule/scheduler.h"

/* Sets the scheduler's `progress`. Call progress_close whatever the result. */
bool progress_open(struct scheduler *scheduler, bool shows_time_left);
void progress_close(struct scheduler *scheduler);

/* Before each round of each problem, whose samples must yet spread over `seconds_to_span`. It
 * `is_open_ended` if `precision` may ask for more rounds than the forecast counts. */
void progress_start_round(struct scheduler *scheduler, int64_t round, double seconds_to_span,
                          bool is_open_ended);

/* Of the run's own time; negative until there is a basis. */
double progress_seconds_left(const struct scheduler *scheduler);

/* Around a problem's first round. `outcome` ends its line. */
void progress_start_problem(const struct measured_problem *problem);
void progress_finish_problem(const struct measured_problem *problem, const char *outcome);

/* As `report` in search/search.h. */
void progress_search(struct measured_problem *problem, const char *status, const char *line,
                     bool is_news);

void progress_activity(const struct measured_case *measured, const char *activity);

/* Each of the `lines` ends in a line break. */
void progress_warnings(const struct measured_case *measured, const char *lines);

/* Says why a case was skipped or has failed. `log` is in the experiment's folder, or NULL. */
void progress_status(const struct measured_case *measured, const char *log);

#endif
