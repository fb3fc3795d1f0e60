/* A library that brings its runtime with it. */
#include <omp.h>

int run(void);
void add_under_lock(int *sum);
void add_in_critical(int *sum);

static omp_lock_t lock;

__attribute__((constructor)) static void create_lock(void)
{
    omp_init_lock(&lock);
}

/* These two end with a tail call, whose return address lies in another module. */
void add_under_lock(int *sum)
{
    omp_set_lock(&lock);
    ++*sum;
    omp_unset_lock(&lock);
}

void add_in_critical(int *sum)
{
#pragma omp critical
    ++*sum;
}

int run(void)
{
    static int sum;
    sum = 0;
#pragma omp parallel
    {
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < 100; i++) {
#pragma omp critical
            sum += omp_get_num_threads();
        }
#pragma omp barrier
#pragma omp critical
        sum += omp_get_thread_num();
    }
    return sum;
}

#ifdef RUNS_WHEN_LOADED
/* Meanwhile this thread holds the loader's lock. */
__attribute__((constructor)) static void run_when_loaded(void)
{
    (void)run();
}
#endif
