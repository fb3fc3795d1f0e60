/* What the user sees during a run: a line per problem in the first round, and the time left. On a
 * terminal that is a status line, redrawn only between runs so that it takes no time from one. */
#ifndef SCHEDULE_PROGRESS_H
#define SCHEDULE_PROGRESS_H

#include "base/hash_table.h"
#include "schedule/forecast.h"

enum { MOST_SIDES = 2 };

/* A problem's place in the run. */
struct whereabouts {
    size_t side, experiment;
    const struct planned_problem *problem;
};

/* A zeroed one has no sides. */
struct progress {
    struct forecast forecasts[MOST_SIDES];
    const char *side_names[MOST_SIDES];
    size_t side_count;
    bool is_terminal, is_line_shown, hides_time_left;

    char search[128]; /* how far a search has come; "" outside one */
    int64_t round;
    bool is_learning;    /* in a problem's first round */
    bool is_open_ended;  /* `precision` may ask for more than is foretold */
    double seconds_owed; /* to problems that have had their first round */
    double seconds_to_span;

    int64_t problem_start, last_forecast, last_line;
    double seconds_left;
    struct hash_table said; /* notes and warnings, each shown once */
};

/* `name` may be NULL. */
bool progress_add_side(struct progress *progress, const struct plan *plan, const char *name,
                       struct speedup_error *error);
void progress_close(struct progress *progress);

/* Before each round of each problem, whose samples must yet spread over `seconds_to_span`. */
void progress_start_round(struct progress *progress, int64_t round, double seconds_to_span,
                          bool is_open_ended);

/* Around a problem's first round. `outcome` ends its line; NULL prints none. */
void progress_start_problem(struct progress *progress, const struct whereabouts *at);
void progress_finish_problem(struct progress *progress, const struct whereabouts *at,
                             const char *outcome);

void progress_activity(struct progress *progress, const struct whereabouts *at,
                       const struct planned_case *planned, const char *activity);
void progress_learn(struct progress *progress, const struct whereabouts *at,
                    const struct planned_case *planned, double seconds_per_step,
                    double overhead_seconds);
void progress_learn_fewest_steps(struct progress *progress, const struct whereabouts *at,
                                 const struct planned_case *planned, int64_t steps);

/* A line about a problem's search. */
void progress_search(struct progress *progress, const struct whereabouts *at, const char *news);

/* Whether it is time for a line that only shows that the run goes on. */
bool progress_is_overdue(const struct progress *progress);

void progress_skip(struct progress *progress, const struct planned_case *planned,
                   const char *reason);

/* Each of the `lines` ends in a line break. */
void progress_warnings(struct progress *progress, const struct whereabouts *at,
                       const struct planned_case *planned, const char *lines);

/* `log` lies in `folder`, and may be NULL. */
void progress_failure(struct progress *progress, const struct whereabouts *at,
                      const struct planned_case *planned, enum status status, const char *reason,
                      const char *folder, const char *log);

#endif
