#include "machine/cpu_times.h"

#include "base/file.h"
#include "machine/machine.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

double cpu_times_tick(void)
{
    return 1 / (double)sysconf(_SC_CLK_TCK);
}

/* Whole numbers, each after any spaces. */
static bool parse_counts(const char *text, double *counts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text += strspn(text, " ");
        if (!isdigit((unsigned char)*text))
            return false;
        char *end = NULL;
        counts[i] = (double)strtoull(text, &end, 10);
        text = end;
    }
    return true;
}

static bool parse_seconds(const char *text, struct cpu_seconds *seconds)
{
    enum { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL, COLUMNS };
    double ticks[COLUMNS];
    if (*text != ' ' || !parse_counts(text, ticks, COLUMNS))
        return false;
    const double tick = cpu_times_tick();
    *seconds = (struct cpu_seconds){
        .worked = (ticks[USER] + ticks[NICE] + ticks[SYSTEM]) * tick,
        .interrupts = (ticks[IRQ] + ticks[SOFTIRQ]) * tick,
        .idle = (ticks[IDLE] + ticks[IOWAIT]) * tick,
        .stolen = ticks[STEAL] * tick,
    };
    return true;
}

bool cpu_times_parse(const char *text, struct cpu_seconds *cpus, size_t count)
{
    static const char label[] = "cpu";
    const size_t length = strlen(label);
    struct cpu_seconds total;
    if (strncmp(text, label, length) != 0 || !parse_seconds(text + length, &total))
        return false;
    for (size_t cpu = 0; cpu < count; cpu++)
        cpus[cpu] = total;
    while ((text = strchr(text, '\n')) && strncmp(++text, label, length) == 0 &&
           isdigit((unsigned char)text[length])) {
        char *end = NULL;
        const unsigned long long cpu = strtoull(text + length, &end, 10);
        if (cpu < count)
            (void)parse_seconds(end, &cpus[cpu]);
    }
    return true;
}

/* The file's fourth word is "RUNNABLE/ALL". */
bool others_are_runnable(void)
{
    char line[SYSFS_LINE_SIZE];
    struct speedup_error ignored;
    char *slash = sysfs_read("/proc/loadavg", line, &ignored) ? strchr(line, '/') : NULL;
    const char *word = slash ? memrchr(line, ' ', (size_t)(slash - line)) : NULL;
    double runnable = 0;
    return !word || !parse_counts(word, &runnable, 1) || runnable > 1;
}

static double seconds_of_clock(clockid_t clock)
{
    struct timespec time = {0};
    (void)clock_gettime(clock, &time); /* it fails only for a process that has just ended */
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

bool thread_times_read(struct thread_times *times)
{
    enum { RAN, QUEUED, TURNS, COLUMNS };
    double counts[COLUMNS];
    char line[SYSFS_LINE_SIZE];
    struct speedup_error ignored;
    if (!sysfs_read("/proc/thread-self/schedstat", line, &ignored) ||
        !parse_counts(line, counts, COLUMNS) || counts[TURNS] == 0)
        return false;
    /* The file's own time on the CPU lags by up to a tick. */
    *times = (struct thread_times){seconds_of_clock(CLOCK_THREAD_CPUTIME_ID), counts[QUEUED] / 1e9,
                                   (uint64_t)counts[TURNS]};
    return true;
}

double process_cpu_seconds(void)
{
    struct rusage children = {0};
    (void)getrusage(RUSAGE_CHILDREN, &children); /* fails only on bad arguments */
    return seconds_of_clock(CLOCK_PROCESS_CPUTIME_ID) +
           (double)(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
           (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) / 1e6;
}

static void add_children(long parent, struct buffer *ids)
{
    char path[64];
    struct buffer children = {0};
    struct speedup_error ignored; /* it may have ended */
    (void)snprintf(path, sizeof path, "/proc/%ld/task/%ld/children", parent, parent);
    if (file_read(path, SYSFS_FILE_BYTES, &children, &ignored))
        buffer_add(ids, buffer_text(&children));
    buffer_free(&children);
}

double process_tree_cpu_seconds(void)
{
    double seconds = process_cpu_seconds();
    struct buffer ids = {0}; /* each is followed by a space */
    add_children(getpid(), &ids);
    for (size_t at = 0; at < ids.length; at += strcspn(ids.data + at, " ") + 1) {
        const long id = strtol(ids.data + at, NULL, 10);
        clockid_t clock = 0;
        if (clock_getcpuclockid((pid_t)id, &clock) == 0)
            seconds += seconds_of_clock(clock);
        add_children(id, &ids);
    }
    buffer_free(&ids);
    return seconds;
}
