/* Keeps every allowed CPU busy for a share of the time, all at once, in bursts of 0.1 to 0.9 s.
 * Its argument is the share in per cent. Its processes end when it does. */
#define _GNU_SOURCE /* NOLINT: the C library asks for this name */
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Each process has the same seed and start, and so the same bursts. */
static _Noreturn void compete(double share, double start)
{
    unsigned short seed[3] = {(unsigned short)getppid()};
    for (double end = start;;) {
        end += 0.1 + 0.8 * erand48(seed);
        while (now() < end)
            continue;
        end += (0.1 + 0.8 * erand48(seed)) * (1 - share) / share;
        const time_t seconds = (time_t)end;
        const struct timespec until = {seconds, (long)((end - (double)seconds) * 1e9)};
        (void)clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    }
}

int main(int count, char **words)
{
    const double share = count > 1 ? strtod(words[1], NULL) / 100 : 0;
    const double start = now();
    const pid_t parent = getpid();
    cpu_set_t allowed;
    if (!(share > 0 && share <= 1) || sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        (void)fputs("usage: rival PERCENT\n", stderr);
        return 2;
    }
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        const pid_t child = CPU_ISSET(cpu, &allowed) ? fork() : parent;
        if (child > 0)
            continue;
        cpu_set_t own;
        CPU_ZERO(&own);
        CPU_SET(cpu, &own);
        if (child < 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent ||
            sched_setaffinity(0, sizeof own, &own) != 0) {
            perror("rival");
            return 1;
        }
        compete(share, start);
    }
    return pause();
}
