/* Every kind of construct, each in a region that runs three times. It prints the answers, which do
 * not depend on the order of the threads. */
#include <omp.h>
#include <stdio.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

enum { N = 200, SIDE = 12, REPEATS = 3 };

/* The compiler must not know these, or it picks simpler functions of the runtime. */
static volatile long count = N;
static volatile unsigned long long beyond_long = 1ULL << 63;

static long cells[N];

static long drain(void)
{
    unsigned long sum = 0;
    for (int i = 0; i < N; i++) {
        sum = (sum * 31 + (unsigned long)cells[i]) % 1000003;
        cells[i] = 0;
    }
    return (long)sum;
}

#define LOOPS(...)                                            \
    PRAGMA(omp for __VA_ARGS__)                               \
    for (long i = 1; i < n; i += 3)                           \
        cells[i] += i;                                        \
    PRAGMA(omp for __VA_ARGS__)                               \
    for (unsigned long long i = top + n - 1; i > top; i -= 2) \
        cells[i - top] *= 3;

static long schedules(void)
{
    const long n = count;
    const unsigned long long top = beyond_long;
#pragma omp parallel
    {
        LOOPS(schedule(static))
        LOOPS(schedule(static, 7))
        LOOPS(schedule(auto))
        LOOPS(schedule(dynamic))
        LOOPS(schedule(monotonic : dynamic, 5))
        LOOPS(schedule(guided, 2))
        LOOPS(schedule(monotonic : guided))
        LOOPS(schedule(runtime))
        LOOPS(schedule(monotonic : runtime))
        LOOPS(schedule(nonmonotonic : runtime))
    }
    return drain();
}

static long combined_loops(void)
{
#pragma omp parallel for schedule(dynamic, 3)
    for (int i = 2; i < N; i += 2)
        cells[i] += i;
#pragma omp parallel for schedule(monotonic : dynamic, 3)
    for (int i = 3; i < N; i += 3)
        cells[i] += i;
#pragma omp parallel for schedule(guided, 3)
    for (int i = 4; i < N; i += 4)
        cells[i] += i;
#pragma omp parallel for schedule(monotonic : guided, 3)
    for (int i = 5; i < N; i += 5)
        cells[i] += i;
#pragma omp parallel for schedule(runtime)
    for (int i = 6; i < N; i += 6)
        cells[i] += i;
#pragma omp parallel for schedule(monotonic : runtime)
    for (int i = 7; i < N; i += 7)
        cells[i] += i;
#pragma omp parallel for schedule(nonmonotonic : runtime)
    for (int i = 8; i < N; i += 8)
        cells[i] += i;
    return drain();
}

#define ORDERED(type, first, ...)                            \
    PRAGMA(omp for ordered __VA_ARGS__)                      \
    for (type i = (first); i < (first) + n; i++) {           \
        PRAGMA(omp ordered)                                  \
        chain = (chain * 7 + (long)(i - (first))) % 1000003; \
    }

static long ordered(void)
{
    const long n = count / 10;
    const unsigned long long top = beyond_long;
    long chain = 0;
#pragma omp parallel
    {
        ORDERED(long, 0, schedule(static, 2))
        ORDERED(long, 0, schedule(dynamic))
        ORDERED(long, 0, schedule(guided))
        ORDERED(long, 0, schedule(runtime))
        ORDERED(unsigned long long, top, schedule(static, 2))
        ORDERED(unsigned long long, top, schedule(dynamic))
        ORDERED(unsigned long long, top, schedule(guided))
        ORDERED(unsigned long long, top, schedule(runtime))
    }
    return chain;
}

#define WAVEFRONT(...)                                                                            \
    PRAGMA(omp for ordered(2) __VA_ARGS__)                                                        \
    for (int i = 1; i < SIDE; i++)                                                                \
        for (int j = 1; j < SIDE; j++) {                                                          \
            PRAGMA(omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1))                   \
            cells[i * SIDE + j] =                                                                 \
                (cells[(i - 1) * SIDE + j] + cells[i * SIDE + j - 1] + cells[i * SIDE + j] + 1) % \
                1009;                                                                             \
            PRAGMA(omp ordered depend(source))                                                    \
        }

static long doacross(void)
{
#pragma omp parallel
    {
        WAVEFRONT(schedule(static, 1))
        WAVEFRONT(schedule(dynamic))
        WAVEFRONT(schedule(guided))
        WAVEFRONT(schedule(runtime))
    }
    return drain();
}

static long sections(void)
{
#pragma omp parallel sections
    {
        cells[0] = 1;
#pragma omp section
        cells[1] = 2;
    }
#pragma omp parallel
    {
#pragma omp sections
        {
            cells[2] = cells[1] + 1;
#pragma omp section
            cells[3] = cells[0] + 5;
        }
#pragma omp sections nowait
        {
            cells[4] = cells[3] * 2;
#pragma omp section
            cells[5] = cells[2] * 2;
        }
    }
    return drain();
}

static long single(void)
{
#pragma omp parallel
    {
        long own = 0;
#pragma omp single
        cells[N - 1]++;
#pragma omp single copyprivate(own)
        own = cells[N - 1] + 41;
        cells[omp_get_thread_num()] = own;
    }
    return drain();
}

static long exclusion(void)
{
    omp_lock_t lock;
    omp_nest_lock_t nest;
    long double wide = 0;
    omp_init_lock(&lock);
    omp_init_nest_lock(&nest);
#pragma omp parallel for
    for (int i = 0; i < 10 * N; i++) {
#pragma omp critical
        cells[0] += i;
#pragma omp critical(named)
        cells[1] += i;
#pragma omp critical(hinted) hint(omp_sync_hint_contended)
        cells[2] += i;
#pragma omp atomic
        wide += i;
        if (!omp_test_lock(&lock))
            omp_set_lock(&lock);
        cells[3] += i;
        omp_unset_lock(&lock);
        omp_set_nest_lock(&nest);
        cells[4] += omp_test_nest_lock(&nest);
        omp_unset_nest_lock(&nest);
        omp_unset_nest_lock(&nest);
    }
    omp_destroy_lock(&lock);
    omp_destroy_nest_lock(&nest);
    return drain() + (long)wide;
}

static long reductions(void)
{
    long sum = 0;
    long most = 0;
#pragma omp parallel for reduction(+ : sum) reduction(max : most)
    for (int i = 0; i < N; i++) {
        sum += i;
        most = i > most ? i : most;
    }
#pragma omp parallel reduction(task, + : sum)
    {
#pragma omp task in_reduction(+ : sum)
        sum += 1000;
    }
#pragma omp parallel
    {
#pragma omp for reduction(task, + : sum) schedule(dynamic)
        for (int i = 0; i < SIDE; i++) {
#pragma omp task in_reduction(+ : sum)
            sum += i;
        }
    }
    return sum + most;
}

/* With untied tasks here, LLVM 14's runtime hangs now and then. */
static long fibonacci(int n)
{
    if (n < 2)
        return n;
    long first = 0;
    long second = 0;
#pragma omp task shared(first)
    first = fibonacci(n - 1);
#pragma omp task shared(second) if (n > 5) final(n < 4) priority(1)
    second = fibonacci(n - 2);
#pragma omp taskyield
#pragma omp taskwait
    return first + second;
}

static long tasks(void)
{
    long chain = 1;
#pragma omp parallel
    {
#pragma omp single
        cells[0] = fibonacci(10);
#pragma omp single nowait
        {
            for (int i = 0; i < SIDE; i++) {
#pragma omp task depend(inout : chain)
                chain = chain * 3 + i;
            }
#pragma omp taskwait depend(in : chain)
#pragma omp task untied /* it is left for the last barrier */
            cells[1] = chain;
        }
    }
    return drain();
}

static long taskloops(void)
{
    const unsigned long long top = beyond_long;
    long sum = 0;
#pragma omp parallel
#pragma omp single
    {
#pragma omp taskloop grainsize(7) reduction(+ : sum)
        for (long i = 5; i < count; i += 3)
            sum += i;
#pragma omp taskgroup
        {
#pragma omp taskloop num_tasks(5) nogroup
            for (unsigned long long i = top + N - 1; i > top; i -= 4)
                cells[i - top] = (long)(i - top);
        }
        sum += drain();
    }
    return sum;
}

/* LLVM 14's runtime fails on this with one thread. */
static long detached(void)
{
#pragma omp parallel num_threads(2)
#pragma omp single
    {
        omp_event_handle_t event = 0;
#pragma omp task detach(event) depend(out : cells[0])
        cells[0] = 5;
#pragma omp task depend(in : cells[0])
        cells[1] = cells[0] + 1;
        omp_fulfill_event(event);
    }
    return drain();
}

/* It needs OMP_CANCELLATION. */
static long cancelled(void)
{
#pragma omp parallel
    {
#pragma omp for schedule(monotonic : dynamic)
        for (int i = 0; i < N; i++) {
            if (i == SIDE) {
                cells[0] = i;
#ifndef __clang__ /* LLVM 14's runtime hangs on it now and then */
#pragma omp cancel for
#endif
            }
        }
    }
#pragma omp parallel
    {
#pragma omp cancel parallel if (omp_get_thread_num() == 1)
#pragma omp barrier
        cells[1 + omp_get_thread_num()] = 1;
    }
    return drain();
}

static long alone(void)
{
#pragma omp parallel if (count < 0)
    {
#pragma omp barrier
        cells[0] += omp_get_num_threads();
    }
    return drain();
}

#define SHOW(name) (printf(#name " %ld\n", name()) > 0)

int main(void)
{
    for (int i = 0; i < REPEATS; i++)
        if (!(SHOW(schedules) && SHOW(combined_loops) && SHOW(ordered) && SHOW(doacross) &&
              SHOW(sections) && SHOW(single) && SHOW(exclusion) && SHOW(reductions) &&
              SHOW(tasks) && SHOW(taskloops) && SHOW(detached) && SHOW(cancelled) && SHOW(alone)))
            return 1;
    return 0;
}
