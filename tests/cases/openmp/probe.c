/* Uses OpenMP only if the process has it. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

__attribute__((weak)) void GOMP_parallel(void (*)(void *), void *, unsigned, unsigned);
__attribute__((weak)) void GOMP_barrier(void);
__attribute__((weak)) bool GOMP_single_start(void);
__attribute__((weak)) int omp_test_lock(void *lock);

static void call_if_found(const char *name, void *lock)
{
    void *program = dlopen(NULL, RTLD_NOW);
    void *found = program ? dlsym(program, name) : NULL;
    void (*function)(void *) = NULL;
    memcpy(&function, &found, sizeof function);
    if (function)
        function(lock);
}

static void body(void *sum)
{
    long lock = 0;
    if (!GOMP_single_start || GOMP_single_start())
        *(int *)sum += 40;
    if (GOMP_barrier)
        GOMP_barrier();
    call_if_found("omp_set_lock", &lock);
    call_if_found("omp_unset_lock", &lock);
    if (!omp_test_lock || omp_test_lock(&lock))
        *(int *)sum += 2;
}

int main(void)
{
    int sum = 0;
    if (GOMP_parallel)
        GOMP_parallel(body, &sum, 1, 0);
    else
        body(&sum);
    return printf("answer %d\n", sum) < 0;
}
