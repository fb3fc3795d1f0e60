/* The state of a run: a scheduler has experiments, which have problems, which have cases. Each
 * points back at what it belongs to, so most functions in this folder take just one of them. */
#ifndef SCHEDULE_SCHEDULER_H
#define SCHEDULE_SCHEDULER_H

#include "results/journal.h"
#include "schedule/disturbance.h"
#include "schedule/forecast.h"
#include "schedule/schedule.h"
#include "verify/verify.h"

enum { MOST_SIDES = 2 };

struct scheduler {
    const struct run_clock *clock;
    struct forecast forecasts[MOST_SIDES]; /* that of a missing side is zeroed */
    struct progress *progress;
    struct answer_store answers;
    struct disturbance disturbance;
    struct hash_table texts; /* one copy of each reason */
    struct arena arena;

    /* The run's own time, which stands still while the run is suspended or builds something. */
    double seconds, build_seconds;
    int64_t last_reading;
    unsigned resumptions;

    /* After an interrupt or an error in the driver nothing more runs, as if every case had failed.
     * So inner functions need not pass the error up; those that write rows look here. */
    bool is_stopped;
    struct speedup_error *error;
};

struct measured_experiment {
    struct scheduler *scheduler;
    struct run_side *side;
    struct forecast *forecast; /* the side's */
    size_t index;              /* in the side's plan */
    const struct design *design;
    struct measured_problem *problems;
    size_t problem_count;

    /* For recording.h. An estimate has no folder. */
    const char *folder;
    struct journal journal;
    bool is_open;
    bool is_finished; /* by an earlier run, and nothing has been added since */
    int64_t last_sync;
};

/* Its cases point at it, so it must not be moved. */
struct measured_problem {
    struct scheduler *scheduler;
    struct measured_experiment *experiment;
    const struct design *design;
    struct runner *runner;
    enum phase phase;
    int64_t round; /* how many have been completed */

    struct planned_problem planned; /* its arena holds the rest */
    struct measured_case *cases;    /* one for each planned case */
    struct verifier verifier;
};

/* False for a case that is there only to check the answers of others. */
static inline bool measured_is_listed(const struct measured_case *measured)
{
    return measured < measured->problem->cases + measured->problem->planned.measured_count;
}

/* Call scheduler_close whatever the result. */
bool scheduler_open(struct scheduler *scheduler, const struct run_side *sides, size_t count,
                    const struct run_clock *clock, struct speedup_error *error);
void scheduler_close(struct scheduler *scheduler);

struct measured_experiment scheduler_experiment(struct scheduler *scheduler, struct run_side *sides,
                                                size_t side, size_t index);

/* Reads the run's own time. scheduler_end_build takes what has passed since then off it again. */
double scheduler_seconds(struct scheduler *scheduler);
void scheduler_end_build(struct scheduler *scheduler);

/* Stops the run unless a step went `ok`. Returns whether the run goes on. */
bool scheduler_check(struct scheduler *scheduler, bool ok);

/* A copy that lasts for the run; "" if the run has stopped for lack of memory. */
const char *scheduler_keep(struct scheduler *scheduler, const char *text);

#endif
