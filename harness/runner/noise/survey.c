#include "runner/noise/survey.h"

#include "base/clock.h"
#include "base/file.h"
#include "machine/probe.h"

#include <math.h>
#include <stdlib.h>

/* Linux counts steal in hundredths of a second, too coarsely for a brief sample. But it comes in
 * spells, so a sample is judged together with about this much time before it. */
static const double memory_seconds = 0.5;

static bool read_file(struct cpu_survey *survey, struct cpu_seconds *times)
{
    enum { MOST_BYTES = 16 << 20 };
    struct speedup_error ignored;
    return file_read(survey->stat_path, MOST_BYTES, &survey->text, &ignored) &&
           cpu_times_parse(buffer_text(&survey->text), times, survey->cpu_count);
}

bool survey_open(struct cpu_survey *survey, const struct topology *topology,
                 struct speedup_error *error)
{
    const char *described = getenv("SPEEDUP_PROC_STAT");
    *survey = (struct cpu_survey){topology, described ? described : "/proc/stat", !described,
                                  topology->highest_cpu + 1, .opened = clock_nanoseconds()};
    const size_t count = survey->cpu_count;
    survey->times = arena_array(&survey->arena, count, sizeof *survey->times, error);
    survey->spare_times = arena_array(&survey->arena, count, sizeof *survey->times, error);
    survey->lately = arena_array(&survey->arena, count, sizeof *survey->lately, error);
    survey->kinds =
        arena_array(&survey->arena, (size_t)topology->kind_count, sizeof *survey->kinds, error);
    if (!survey->times || !survey->spare_times || !survey->lately || !survey->kinds)
        return false;
    for (int kind = 0; kind < topology->kind_count; kind++)
        survey->kinds[kind] = (struct core_kind){.quiet_level = NAN};
    if (!read_file(survey, survey->times)) {
        survey->stat_path = NULL;
        survey->sees_machine = false;
    }
    return survey_calibrate(survey, error);
}

void survey_close(struct cpu_survey *survey)
{
    buffer_free(&survey->text);
    arena_free(&survey->arena);
}

static void remember(struct cpu_seconds *lately, struct cpu_seconds before, struct cpu_seconds now)
{
    const double worked = fmax(0, now.worked + now.interrupts - before.worked - before.interrupts);
    const double stolen = fmax(0, now.stolen - before.stolen);
    const double idle = fmax(0, now.idle - before.idle);
    const double kept = exp(-(worked + stolen + idle) / memory_seconds);
    *lately = (struct cpu_seconds){.worked = kept * lately->worked + worked,
                                   .idle = kept * lately->idle + idle,
                                   .stolen = kept * lately->stolen + stolen};
}

void survey_read_times(struct cpu_survey *survey)
{
    struct cpu_seconds *now = survey->spare_times;
    if (!read_file(survey, now))
        return;
    for (size_t cpu = 0; cpu < survey->cpu_count; cpu++)
        remember(&survey->lately[cpu], survey->times[cpu], now[cpu]);
    survey->spare_times = survey->times;
    survey->times = now;
}

/* ---- The kinds of core ----------------------------------------------------------------------- */

double core_kind_note_clock(struct core_kind *kind, double gigahertz)
{
    const double least_crowding = 0.2;
    kind->highest_gigahertz = fmax(kind->highest_gigahertz, gigahertz);
    return kind->crowding > least_crowding ? fmax(0, kind->highest_gigahertz / gigahertz - 1) : 0;
}

double survey_clock_slowdown(struct cpu_survey *survey)
{
    const size_t cpu = (size_t)sched_getcpu();
    return survey->sees_machine && cpu < survey->cpu_count
               ? core_kind_note_clock(survey_kind_of(survey, (unsigned)cpu), probe_gigahertz())
               : 0;
}

enum { READINGS = 128, READINGS_PER_VISIT = 8 };

/* Even a busy host leaves some core alone now and then, so this visits the CPUs of the kind in
 * turn. */
static bool take_readings(struct cpu_survey *survey, const struct core_kind *kind,
                          double readings[READINGS], struct speedup_error *error)
{
    const struct topology *topology = survey->topology;
    for (size_t count = 0; count < READINGS;) {
        const unsigned cpu = topology->order[survey->visits++ % (size_t)topology->allowed_count];
        if (survey_kind_of(survey, cpu) != kind)
            continue;
        if (!affinity_pin(cpu, error))
            return false;
        for (int i = 0; i < READINGS_PER_VISIT; i++)
            readings[count++] = probe_core(0);
        (void)survey_clock_slowdown(survey); /* the highest clock may be rare */
    }
    return true;
}

/* The share of the readings that lie above the level by more than a `tolerance`. */
static double share_above(const double readings[READINGS], double level, double tolerance)
{
    int count = 0;
    for (int i = 0; i < READINGS; i++)
        count += readings[i] > level * (1 + tolerance);
    return (double)count / READINGS;
}

/* `is_convincing` if most of the readings confirm the level that was known before. Those of a
 * shared core can agree by chance, but hardly so many, and twice. */
static bool calibrate_once(struct cpu_survey *survey, struct core_kind *kind, bool *is_convincing,
                           struct speedup_error *error)
{
    const double agreement = 0.01;
    const double weight_of_latest = 0.25;
    double readings[READINGS];
    if (!take_readings(survey, kind, readings, error))
        return false;
    const double before = kind->quiet_level;
    const double level = probe_quiet_level(readings, READINGS);
    kind->quiet_level = fmin(before, level);
    *is_convincing =
        share_above(readings, before, -agreement) - share_above(readings, before, agreement) > 0.6;

    const double shared = share_above(readings, kind->quiet_level, DISTURBANCE_LIMIT);
    kind->crowding =
        isnan(before) ? shared : kind->crowding + weight_of_latest * (shared - kind->crowding);
    const bool is_in_use = survey->next_calibration != 0;
    survey->corrections +=
        is_in_use && !isnan(level) && !(before < level * (1 + DISTURBANCE_LIMIT));
    return true;
}

bool survey_calibrate(struct cpu_survey *survey, struct speedup_error *error)
{
    const int kind_count = survey->topology->kind_count;
    if (!survey->sees_machine || clock_nanoseconds() < survey->next_calibration)
        return true;
    /* Before the first sample it may go on for this long, to be convinced. */
    const double patience = survey->next_calibration == 0 ? 0.5 / kind_count : 0;
    int64_t cost = 0;
    for (struct core_kind *kind = survey->kinds; kind < survey->kinds + kind_count; kind++) {
        const int64_t start = clock_nanoseconds();
        int64_t tries = 0;
        for (bool is_done = false; !is_done; tries++) {
            if (!calibrate_once(survey, kind, &is_done, error))
                return false;
            is_done |= clock_seconds_since(start) >= patience;
        }
        cost += (clock_nanoseconds() - start) / tries;
    }
    /* The longer no lower level has turned up, the less likely one is. */
    const int64_t now = clock_nanoseconds();
    survey->earliest_calibration = now + 20 * cost;
    survey->next_calibration = now + 50 * cost + (now - survey->opened) / 8;
    return affinity_restore(error);
}

void survey_doubt_levels(struct cpu_survey *survey)
{
    survey->next_calibration = survey->earliest_calibration;
}

/* ---- One CPU --------------------------------------------------------------------------------- */

/* One tick proves nothing, nor does a little steal on a CPU that has hardly worked. One long stall
 * may have missed the sample, so it counts as half speed at most. */
static double slowdown_by_steal(const struct cpu_seconds *lately)
{
    const double least_worked = 0.1;
    return fmin(fmax(0, lately->stolen - cpu_times_tick()) / fmax(lately->worked, least_worked), 1);
}

bool survey_visit(struct cpu_survey *survey, unsigned cpu, struct visit visit,
                  struct cpu_noise *noise, struct speedup_error *error)
{
    *noise = (struct cpu_noise){.steal = slowdown_by_steal(&survey->lately[cpu])};
    if (!survey->sees_machine || !(visit.seeks_processes || visit.probes_core))
        return true;
    if (!affinity_pin(cpu, error))
        return false;
    if (visit.probes_core) {
        const double slowdown =
            probe_core(visit.probe_seconds) / survey_kind_of(survey, cpu)->quiet_level - 1;
        noise->shared_core = fmax(0, slowdown);
        if (slowdown < -DISTURBANCE_LIMIT)
            survey_doubt_levels(survey);
    }
    /* Two threads on a CPU each run at half speed. */
    if (visit.seeks_processes && probe_is_taken())
        noise->processes = 1;
    return true;
}

/* A program that mostly sleeps or waits hardly minds a slow CPU. */
struct disturbance cpu_noise_weigh(struct cpu_noise noise, double busy)
{
    struct disturbance disturbance = {0};
    disturbance_raise(&disturbance, noise.shared_core * fmin(1, busy), CAUSE_SHARED_CORE);
    disturbance_raise(&disturbance, noise.processes * fmin(1, cpus_wanted(busy)), CAUSE_PROCESSES);
    disturbance_raise(&disturbance, noise.steal, CAUSE_STEAL);
    return disturbance;
}
