/* A problem and its cases during a run: what the scheduler, verification and a search share. */
#ifndef PLAN_MEASURED_H
#define PLAN_MEASURED_H

#include "plan/problem.h"

/* After an interrupt or an error in the driver nothing more runs, as if every case had failed. So
 * inner functions need not pass the error up; those that write rows look here. */
struct run_status {
    bool is_stopped;
    struct speedup_error *error;
};

/* Stops the run unless a step went `ok`. Returns whether the run goes on. */
static inline bool run_check(struct run_status *status, bool ok)
{
    status->is_stopped |= !ok;
    return !status->is_stopped;
}

/* Its cases point at it, so it must not be moved. */
struct measured_problem {
    const struct design *design;
    struct runner *runner;
    struct run_status *status;
    struct planned_problem planned; /* its arena holds the rest */
    struct measured_case *cases;    /* one for each planned case */

    /* Kept by verify/. */
    const struct verify_operations *operations;
    struct answer_store *store;
    struct checkers *checkers; /* for each input and implementation */

    /* Kept by schedule/. */
    struct scheduler *scheduler;
    struct measured_experiment *experiment;
    enum phase phase;
    int64_t round;             /* how many have been completed */
    double explaining_seconds; /* as forecast */
};

struct measured_case {
    const struct planned_case *planned;
    struct measured_problem *problem;
    struct measured_case *partner; /* the same case on the other side of `ab`, or NULL */
    enum status status;
    bool is_listed;   /* false if it is there only to check the answers of others */
    bool is_finished; /* it needs no more rows */
    const char *reason;
    const char *log; /* relative to the experiment's folder; NULL until one is written */

    /* What a run of it costs. An overhead is the time outside the timed region. */
    int64_t steps;           /* of each sample; -1 until the budget has been applied */
    int64_t fewest_steps;    /* whose time the budget found to scale; 0 if it did not ask */
    double seconds_per_step; /* of its latest run of the full-size problem; 0 before that */
    double first_overhead;   /* of its first run, which starts a worker or builds the input */
    double least_overhead;   /* of any of its runs */
    double cutoff_seconds;   /* a search stops its runs after this long; 0 for never */

    /* Kept by verify/. A checker is another case that gave the same answer. */
    const struct known_answer *answers;        /* the newest first */
    const struct measured_case *checker;       /* at the most steps, or NULL */
    int64_t checked_steps;                     /* those steps */
    const struct measured_case *timed_checker; /* at the steps that are timed, or NULL */
    bool cannot_check;       /* it gives no answer, or failed when it ran beyond its own steps */
    bool is_compared;        /* with its partner */
    bool has_changed_answer; /* from its partner's; `reason` says how */

    /* Kept by schedule/. */
    enum { REUSE_UNTESTED, REUSE_RULED_OUT, REUSE_FOUND } reuse; /* of an earlier run's work */
    unsigned workers_lost; /* the runner's count at its latest run; a new worker is cold */
    unsigned calibration;  /* of the probes at its latest sample, from 1; 0 before the first */
    int64_t repetitions;   /* recorded so far in this sitting */
    int64_t earlier_rows;  /* its samples from the sittings before, those as a companion included */
    int64_t own_rounds;    /* of this sitting, in which its samples are its own */
    int64_t rounds;        /* in which it takes part: after those, as a companion */
    bool has_failed_companion; /* so it is none again without --retry */
    double disturbance_sum;    /* of its samples, as far as waiting could have avoided it */
    double first_started, last_started;
    const struct instruments *instruments; /* while it is explained */
    struct sample_row *held_row; /* a sample that waits for a check before it is written */
};

static inline const char *measured_name(const struct measured_case *measured)
{
    return measured->planned->implementation->entry->name;
}

/* Memory that lasts as long as the problem; NULL, and the run stops, if there is none. */
static inline void *measured_array(struct measured_problem *problem, size_t count, size_t size)
{
    void *array = arena_array(&problem->planned.arena, count, size, problem->status->error);
    (void)run_check(problem->status, array != NULL);
    return array;
}

/* The same for a text, whose buffer it frees; "" in place of NULL. */
static inline const char *measured_text(struct measured_problem *problem, struct buffer *text)
{
    const char *kept = arena_take(&problem->planned.arena, text, problem->status->error);
    (void)run_check(problem->status, kept != NULL);
    return kept ? kept : "";
}

/* For a case that goes on for as long as the stop rule says. */
#define ALL_ROUNDS INT64_MAX

/* Whether it works and still gets samples. It may be NULL. */
static inline bool measured_is_active(const struct measured_case *measured)
{
    return measured && measured->status == STATUS_OK && !measured->is_finished &&
           measured->repetitions < measured->rounds;
}

#endif
