/* The executor's workers. There is one for each implementation, so that none can damage another's
 * memory, and for each thread count, since OpenMP reads its settings once, at load. A worker serves
 * many cases, and is replaced after any failure, because one CUDA fault poisons its context. */
#ifndef EXECUTE_WORKER_POOL_H
#define EXECUTE_WORKER_POOL_H

#include "execute/executor.h"

bool worker_pool_run(struct executor *executor, const struct job *job,
                     struct measurement *measurement, enum child_event *event,
                     struct speedup_error *error);

/* Ends the worker of this case, if it has one. */
void worker_pool_retire(struct executor *executor, const struct planned_case *planned);

void worker_pool_close(struct executor *executor);

#endif
