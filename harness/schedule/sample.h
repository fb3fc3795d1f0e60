/* Taking a sample of a case. Whatever runs a case does it through sample_take: the rounds, `ab`, a
 * search, verification, the budget and the estimate. */
#ifndef SCHEDULE_SAMPLE_H
#define SCHEDULE_SAMPLE_H

#include "schedule/scheduler.h"

enum sample_purpose {
    /* A single run, of the steps that are asked for. */
    SAMPLE_WARM_UP,
    SAMPLE_CHECK,
    SAMPLE_CHECK_REDUCED, /* on the small problem that a workload may offer for checking */
    /* The others are of the case's own steps, and are taken again if they were disturbed. This
     * one is a single run too, but like a measurement if energy is the objective of the search. */
    SAMPLE_SEARCH,
    SAMPLE_MEASURE, /* of a warm case, with its energy, and the mean of several runs if brief */
    /* Like that, without energy, and in no file. If it fails under the case's `instruments` other
     * than by a wrong answer, the case stays ok. */
    SAMPLE_PROFILE,
};

struct taken_sample {
    struct measurement measurement; /* its texts last until the next sample */
    double started;                 /* by the run's own time */
    const char *energy_reason;      /* why a column of energy is empty; may be NULL */
};

/* Runs the case with its problem's runner, on its scheduler's clock, and has the answer verified
 * against the case's earlier ones. False if there is no sample: the case has failed, now or
 * earlier, or the run has stopped. `sample` may be NULL. */
bool sample_take(struct measured_case *measured, enum sample_purpose purpose, int64_t steps,
                 struct taken_sample *sample);

/* For about 2 ms, or one step. */
void case_warm_up(struct measured_case *measured);

/* ---- Single runs (executor.c), of which sample_take makes a sample --------------------------- */

struct repetition case_repetition(const struct measured_case *measured, int64_t steps,
                                  bool is_reduced);

/* As sample_take, for one repetition. `activity` is for the status line. */
bool case_run(struct measured_case *measured, const struct repetition *repetition,
              const char *activity, struct taken_sample *sample);

/* Makes the build that a case needs. False if the case has failed, now or earlier. case_run does
 * this too, but only a build that one `keeps` is sure to stay. */
bool case_build(struct measured_case *measured, bool keeps);

/* Has the next case_build make this case's build too, if builds may run side by side. */
void case_request_build(struct measured_case *measured, bool keeps);

/* The process that ran the case runs nothing more. */
void case_retire(const struct measured_case *measured);

/* Gives the case a status other than ok, tells the user, and frees the reason. */
void case_fail(struct measured_case *measured, enum status status, struct buffer *reason);

/* ---- Taking a disturbed sample again (retake.c) ---------------------------------------------- */

/* One try at a sample, with the same result as sample_take. */
struct attempt {
    /* Gets the case ready on the CPUs of the repetition; may be NULL. */
    void (*prepare)(struct measured_case *measured);
    bool (*take)(struct measured_case *measured, const struct repetition *repetition,
                 const struct attempt *attempt, struct taken_sample *sample);
    void *context;
    const char *activity;
    bool is_looped;
    bool is_aside;    /* it is no sample of the case's time, so a discarded one is not recorded */
    bool is_in_forks; /* which tell nothing of what their workers saw */
};

/* Tries until a sample is undisturbed, or the run may wait no longer. The others are recorded as
 * discarded, and the run's own time stands still for them. */
bool retake_until_quiet(struct measured_case *measured, const struct attempt *attempt,
                        struct taken_sample *sample);

/* ---- A problem's cases (problem.c) ----------------------------------------------------------- */

/* Plans an experiment's problem. Call problem_free on `planned` whatever the result. */
bool measured_problem_open(struct measured_problem *problem, struct measured_experiment *experiment,
                           size_t index, enum phase phase, struct case_source source);

/* Sets up the case in a place that was empty until it was planned just now. */
void measured_problem_add_case(struct measured_problem *problem, size_t place);

/* Before its first round, in which the forecast learns the pace of its cases. */
void measured_problem_start(const struct measured_problem *problem);

/* Sets the case's steps, up to `total`, by trying it; `seconds` is 0 for no limit. Its last run has
 * that many steps, and so is its warm-up. */
void case_fit_budget(struct measured_case *measured, double seconds, int64_t total);

#endif
