/* Starts and ends the collectors, and writes their records. */
#include "instrument/instrument.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const struct collector *const collectors[] = {&openmp_collector, &mpi_collector,
                                                     &cuda_collector, NULL};

atomic_bool instrument_is_profiling;

static struct {
    char folder[PATH_MAX - 16]; /* a copy, since a program may clear its environment */
    char program[PATH_MAX];
    int64_t began, process_cpu, thread_cpu;
    FILE *file;
} profile;

/* ---- Finding code ---------------------------------------------------------------------------- */

/* A module that was opened with RTLD_LOCAL, as Python's are, has libraries that only it sees. */
static void *find_for_module(const char *name, const void *caller)
{
    Dl_info module;
    Dl_info own;
    void *handle = caller && dladdr(caller, &module)
                       ? dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                       : NULL;
    void *found = handle ? dlsym(handle, name) : NULL;
    const bool is_ours = found && dladdr(found, &module) && dladdr(&profile, &own) &&
                         module.dli_fbase == own.dli_fbase;
    return is_ours ? NULL : found;
}

any_function *instrument_next(const char *name, const void *caller)
{
    const int saved = errno;
    void *found = dlsym(RTLD_NEXT, name);
    if (!found)
        found = find_for_module(name, caller);
    any_function *function = NULL;
    memcpy(&function, &found, sizeof function);
    errno = saved;
    return function;
}

/* ---- Writing --------------------------------------------------------------------------------- */

static void write_text(const char *text)
{
    (void)putc('\t', profile.file);
    for (; text && *text; text++)
        (void)putc((unsigned char)*text < ' ' ? '?' : *text, profile.file);
}

/* A failed write loses the last record too, by which the harness knows. */
void instrument_write(enum record_kind kind, const char *name, const void *code,
                      struct record_numbers numbers)
{
    static const char *const kind_names[RECORD_KIND_COUNT] = {RECORD_KIND_NAMES};
    if (!profile.file || ferror(profile.file))
        return;
    Dl_info symbol;
    struct link_map *module = NULL;
    if (code && !dladdr1(code, &symbol, (void **)&module, RTLD_DL_LINKMAP))
        module = NULL;
    char path[PATH_MAX];
    (void)fputs(kind_names[kind], profile.file);
    write_text(name);
    write_text(!module ? NULL : *module->l_name ? realpath(module->l_name, path) : profile.program);
    (void)fprintf(profile.file, "\t%" PRIuPTR, module ? (uintptr_t)code - module->l_addr : 0);
    int count = MOST_RECORD_NUMBERS;
    while (count > 0 && numbers.at[count - 1] == 0)
        count--;
    for (int i = 0; i < count; i++)
        (void)fprintf(profile.file, "\t%.17g", numbers.at[i]);
    (void)putc('\n', profile.file);
}

static FILE *create_file(void)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/XXXXXX", profile.folder);
    const int descriptor = mkstemp(path);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (descriptor >= 0 && !file)
        (void)close(descriptor);
    return file;
}

static struct record_numbers measure_process(void)
{
    struct rusage usage = {0};
    (void)getrusage(RUSAGE_SELF, &usage);
    /* The process's clock lags for running threads until theirs are read. */
    const double team_cpu = openmp_cpu_seconds();
    const int64_t own_cpu = instrument_read(CLOCK_THREAD_CPUTIME_ID) - profile.thread_cpu;
    return (struct record_numbers){{
        [PROCESS_BEGAN] = 1e-9 * (double)profile.began,
        [PROCESS_ENDED] = 1e-9 * (double)instrument_nanoseconds(),
        [PROCESS_CPU_SECONDS] =
            1e-9 * (double)(instrument_read(CLOCK_PROCESS_CPUTIME_ID) - profile.process_cpu),
        [PROCESS_OPENMP_CPU_SECONDS] = 1e-9 * (double)own_cpu + team_cpu,
        [PROCESS_PEAK_BYTES] = 1024 * (double)usage.ru_maxrss,
    }};
}

static void write_records(void)
{
    const struct record_numbers process = measure_process();
    char host[HOST_NAME_MAX + 1] = "";
    (void)gethostname(host, sizeof host - 1);
    profile.file = create_file();
    for (const struct collector *const *each = collectors; *each; each++)
        (*each)->end();
    instrument_write(RECORD_PROCESS, host, NULL, process);
    if (profile.file)
        (void)fclose(profile.file);
    profile.file = NULL;
}

/* ---- The window ------------------------------------------------------------------------------ */

EXPORTED void speedup_profile_begin(void);
EXPORTED void speedup_profile_end(void);

void speedup_profile_begin(void)
{
    if (!*profile.folder)
        return;
    for (const struct collector *const *each = collectors; *each; each++)
        (*each)->begin();
    profile.process_cpu = instrument_read(CLOCK_PROCESS_CPUTIME_ID);
    profile.thread_cpu = instrument_read(CLOCK_THREAD_CPUTIME_ID);
    profile.began = instrument_nanoseconds();
    atomic_store(&instrument_is_profiling, true);
}

/* The program's locale may have a decimal comma. */
__attribute__((destructor)) void speedup_profile_end(void)
{
    if (!atomic_exchange(&instrument_is_profiling, false))
        return;
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return;
    const locale_t own = uselocale(plain);
    write_records();
    (void)uselocale(own);
    freelocale(plain);
}

/* What was gathered so far is the parent's to write. */
static void stop_in_child(void)
{
    atomic_store(&instrument_is_profiling, false);
}

static void keep_to_cpu(const char *number)
{
    const size_t cpu = strtoul(number, NULL, 10);
    cpu_set_t *set = CPU_ALLOC(cpu + 1);
    if (!set)
        return;
    CPU_ZERO_S(CPU_ALLOC_SIZE(cpu + 1), set);
    CPU_SET_S(cpu, CPU_ALLOC_SIZE(cpu + 1), set);
    (void)sched_setaffinity(0, CPU_ALLOC_SIZE(cpu + 1), set);
    CPU_FREE(set);
}

__attribute__((constructor)) static void start(void)
{
    const int saved = errno;
    const char *folder = getenv(INSTRUMENT_FOLDER);
    const char *cpu = getenv(INSTRUMENT_CPU);
    if (cpu)
        keep_to_cpu(cpu);
    if (folder && strlen(folder) < sizeof profile.folder &&
        pthread_atfork(NULL, NULL, stop_in_child) == 0) {
        memcpy(profile.folder, folder, strlen(folder) + 1);
        if (!realpath("/proc/self/exe", profile.program))
            *profile.program = '\0';
        speedup_profile_begin();
        profile.process_cpu = profile.thread_cpu = 0; /* loading the program is part of its run */
    }
    errno = saved;
}
