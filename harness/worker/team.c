#include "worker/team.h"

#include <omp.h>

int team_start(void)
{
    int present = 0;
#pragma omp parallel reduction(+ : present)
    present++;
    return present;
}

bool team_stop(struct speedup_error *error)
{
    return omp_pause_resource_all(omp_pause_soft) == 0 ||
           SPEEDUP_FAIL(error, "OpenMP cannot pause its threads");
}
