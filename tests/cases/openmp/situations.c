/* Regions in unusual surroundings. The argument chooses one, and the answer is printed. */
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int plain(void)
{
    int sum = 0;
#pragma omp parallel reduction(+ : sum) /* plain */
    sum++;
    return sum;
}

static int nested(int levels)
{
    int sum = 0;
    omp_set_max_active_levels(levels);
#pragma omp parallel reduction(+ : sum) /* outer */
    for (int i = 0; i < 5; i++) {
#pragma omp parallel for schedule(dynamic) reduction(+ : sum)
        for (int j = 0; j < 100; j++)
            sum++;
#pragma omp barrier
    }
    return sum;
}

static pthread_barrier_t meeting;

static void *meet_in_region(void *sum)
{
#pragma omp parallel
    {
#pragma omp master
        (void)pthread_barrier_wait(&meeting);
#pragma omp for schedule(dynamic)
        for (int i = 0; i < 1000; i++) {
#pragma omp critical
            ++*(int *)sum;
        }
    }
    return NULL;
}

static int on_pthread(int at_once)
{
    int sum = 0;
    pthread_t other;
    if (pthread_barrier_init(&meeting, NULL, at_once ? 2 : 1) != 0 ||
        pthread_create(&other, NULL, meet_in_region, &sum) != 0)
        return -1;
    if (at_once)
        (void)meet_in_region(&sum);
    return pthread_join(other, NULL) == 0 ? sum + plain() : -1;
}

/* libgomp's threads do not survive a fork, so the child keeps to one. */
static int forked(void)
{
    const int before = plain();
    const pid_t child = fork();
    if (child == 0) {
        omp_set_num_threads(1);
        exit(plain());
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || !WIFEXITED(status))
        return -1;
    return before + WEXITSTATUS(status) + plain();
}

static int exits(int thread)
{
#pragma omp parallel
    {
#pragma omp barrier
        if (omp_get_thread_num() == thread)
            exit(puts("answer left") < 0);
    }
    return -1;
}

static int teams(int count)
{
    int sum = 0;
#pragma omp teams distribute num_teams(count) thread_limit(2) reduction(+ : sum)
    for (int i = 0; i < 4; i++)
        sum += plain() > 0;
    return sum;
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    const int number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
    const int answer = strcmp(name, "nested") == 0    ? nested(number)
                       : strcmp(name, "pthread") == 0 ? on_pthread(number)
                       : strcmp(name, "fork") == 0    ? forked()
                       : strcmp(name, "exit") == 0    ? exits(number)
                       : strcmp(name, "teams") == 0   ? teams(number)
                                                      : plain();
    return printf("answer %d\n", answer) < 0;
}
