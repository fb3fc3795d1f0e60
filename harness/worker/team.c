#include "worker/team.h"

#include <omp.h>

bool team_start(int threads, struct speedup_error *error)
{
    int present = 0;
#pragma omp parallel reduction(+ : present)
    present++;
    return present == threads ||
           SPEEDUP_FAIL(error, "OpenMP started %d threads instead of %d", present, threads);
}

bool team_stop(struct speedup_error *error)
{
    return omp_pause_resource_all(omp_pause_soft) == 0 ||
           SPEEDUP_FAIL(error, "OpenMP cannot pause its threads");
}
