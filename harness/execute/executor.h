/* Runs one repetition of a case, in a worker or as the user's program, and survives its faults. */
#ifndef EXECUTE_EXECUTOR_H
#define EXECUTE_EXECUTOR_H

#include "execute/child.h"
#include "execute/guardian.h"
#include "plan/problem.h"
#include "worker/measurement.h"

struct job {
    const struct planned_problem *problem;
    const struct planned_case *planned;
    int64_t steps;
    bool is_reduced;
};

/* Serves one experiment. Set the first two fields and zero the rest. */
struct executor {
    const struct design *design;
    const struct machine *machine;

    struct transcript transcript; /* of the latest job */
    struct arena scratch;         /* the same */
    struct guardian guardian;
    struct pooled_worker *workers;
    unsigned workers_lost; /* when this changes, a case's warm-up may have been lost too */
};

/* A case that fails is a measurement with that status. This is false only when the driver cannot go
 * on, or was interrupted. */
bool executor_run(struct executor *executor, const struct job *job, struct measurement *measurement,
                  struct speedup_error *error);

/* After a wrong answer: whatever ran the case runs no other. */
void executor_distrust(struct executor *executor, const struct planned_case *planned);

/* Adds what the latest job printed; nothing if it printed nothing. */
void executor_format_log(const struct executor *executor, struct buffer *log);

void executor_close(struct executor *executor);

#endif
