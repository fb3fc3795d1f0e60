#include "runner/worker/worker.h"

#include <omp.h>
#include <pthread.h>

int team_start(void)
{
    int present = 0;
#pragma omp parallel reduction(+ : present)
    present++;
    return present;
}

/* omp_pause_resource_all is from OpenMP 5.0, and in GCC from version 9. */
static bool end_threads(void)
{
#if HAVE_OMP_PAUSE
    return omp_pause_resource_all(omp_pause_soft) == 0;
#else
    return false;
#endif
}

/* A thread that waits for a mutex sleeps, whatever OpenMP's wait policy is. */
static bool hold_threads_during(team_wait *wait, void *context, struct speedup_error *error)
{
    static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    bool has_waited = false;
    int failures = pthread_mutex_lock(&gate) != 0;
#pragma omp parallel reduction(+ : failures)
    {
#pragma omp barrier
        if (omp_get_thread_num() == 0)
            has_waited = wait(context, error);
        else
            failures += pthread_mutex_lock(&gate) != 0;
        failures += pthread_mutex_unlock(&gate) != 0;
    }
    return failures == 0 ? has_waited : SPEEDUP_FAIL(error, "cannot put OpenMP's threads to sleep");
}

bool team_rest_during(team_wait *wait, void *context, struct speedup_error *error)
{
    return end_threads() ? wait(context, error) : hold_threads_during(wait, context, error);
}
