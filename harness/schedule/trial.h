/* The measuring of one problem: its cases, and every answer that they have given. */
#ifndef SCHEDULE_TRIAL_H
#define SCHEDULE_TRIAL_H

#include "schedule/disturbance.h"
#include "schedule/progress.h"
#include "schedule/witnesses.h"
#include "schedule/working_tree.h"

/* What all trials of a run share. */
struct session {
    struct progress progress;
    struct answer_store answers;
    struct measurement latest;
    double latest_started;
    struct disturbance disturbance;

    /* The run's clock, which stands still while the run is suspended, or building. */
    double seconds;
    double build_seconds; /* beside those */
    int64_t last_reading;
    unsigned resumptions;

    /* Once stopped, by an interrupt or an error in the driver, nothing more runs. So callers go on
     * as if a case had failed, and only the outermost looks here. */
    bool is_stopped;
    struct speedup_error *error;
};

double session_seconds(struct session *session);
void session_close(struct session *session);

/* Holds pointers into itself, so it must not be moved. */
struct trial {
    struct session *session;
    const struct design *design;
    struct whereabouts at;
    const char *folder;                   /* the experiment's, for logs; NULL to keep none */
    const struct working_tree *forbidden; /* whose code its cases must not use; or NULL */
    enum phase phase;
    int64_t round; /* how many have been completed */

    struct planned_problem problem; /* its arena holds the rest */
    struct measured_case *cases;    /* one per planned case */
    struct witnesses *witnesses;    /* for each input */
};

/* Plans the problem of a trial whose first five fields are set. Call problem_free whatever the
 * result. */
bool trial_open(struct trial *trial, const struct machine *machine, size_t index,
                struct case_source source);

/* Takes in a case that was planned in an empty place. An implementation's come in order. */
struct measured_case *trial_enter(struct trial *trial, size_t place);

/* Makes the build that a case needs, while the run's clock stands still. False if the case has
 * failed, now or earlier. trial_run does this too, but only a build that one `keeps` is sure to
 * stay. */
bool trial_build(struct trial *trial, struct measured_case *measured, bool keeps);

/* Runs a case, and holds it to any answer that it gave before for the same steps. NULL if it
 * failed, now or earlier. `activity` is for the progress line. */
const struct known_answer *trial_run(struct trial *trial, struct measured_case *measured,
                                     int64_t steps, bool is_reduced, const char *activity);

/* The same in a loop for the energy counters, at the case's own steps. */
bool trial_loop(struct trial *trial, struct measured_case *measured);

/* Gives the case the runner's reason for any energy that it could not count. */
void trial_keep_energy_reason(struct trial *trial, struct measured_case *measured);

/* Those that have the same input as this case. */
static inline struct witnesses *trial_witnesses(const struct trial *trial,
                                                const struct measured_case *measured)
{
    return &trial->witnesses[measured->planned->input->number];
}

/* What a case is checked against first, which may be the case itself; or NULL. */
struct measured_case *trial_reference(const struct trial *trial,
                                      const struct measured_case *measured);

/* Whatever process ran the case runs nothing more. */
void trial_retire(const struct trial *trial, const struct planned_case *planned);

/* Whether two answers agree within the workload's tolerance. */
bool trial_agree(struct trial *trial, const struct known_answer *given,
                 const struct known_answer *expected);

/* Says how `given` differs from what `source` gave. */
void trial_describe_difference(struct trial *trial, const struct known_answer *given,
                               const struct known_answer *expected, const char *source,
                               struct buffer *reason);

/* Marks `measured` as a mismatch, for that reason. */
void trial_reject(struct trial *trial, struct measured_case *measured,
                  const struct known_answer *given, const struct known_answer *expected,
                  const char *source);

/* Whether a mismatch's reason is that another case gave another answer. */
bool trial_is_dissent(const char *reason);

#endif
