/* How much of the time in MPI calls was a wait for ranks that came late. */
#ifndef RUNNER_PROFILE_LATE_RANKS_H
#define RUNNER_PROFILE_LATE_RANKS_H

#include "runner/profile/records.h"

/* `ranks` are the processes of a run that have a RECORD_RANK. Sets (*waits)[r][i] to the share,
 * from 0 to 1, of the seconds of rank r's i-th RECORD_MPI_CALL. */
bool late_ranks_find(struct arena *arena, const struct process_records *ranks, size_t count,
                     double ***waits, struct speedup_error *error);

#endif
