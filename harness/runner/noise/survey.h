/* The driver's view of how quiet each allowed CPU is, between samples. */
#ifndef RUNNER_NOISE_SURVEY_H
#define RUNNER_NOISE_SURVEY_H

#include "base/arena.h"
#include "machine/cpu_times.h"
#include "machine/machine.h"
#include "model/disturbance.h"

/* What is known of one kind of core. */
struct core_kind {
    double quiet_level;       /* of probe_core; NaN until known */
    double crowding;          /* the share of recent readings that were of a shared core */
    double highest_gigahertz; /* that one thread has been given */
};

/* A zeroed one is off. */
struct cpu_survey {
    const struct topology *topology;
    const char *stat_path; /* NULL if it is off */
    bool sees_machine;     /* else SPEEDUP_PROC_STAT names a file, whose steal is all it knows */

    /* By CPU number. */
    size_t cpu_count;
    struct cpu_seconds *times;  /* the latest reading */
    struct cpu_seconds *lately; /* what the readings have added of late; older ones fade */

    struct core_kind *kinds;
    unsigned corrections; /* how often a quiet level has turned out to be that of a shared core */
    size_t visits;        /* for calibrating */
    int64_t opened, next_calibration, earliest_calibration;
    struct cpu_seconds *spare_times;
    struct buffer text;
    struct arena arena;
};

/* Leaves it off if the file has no times, as with /dev/null. Call survey_close either way. */
bool survey_open(struct cpu_survey *survey, const struct topology *topology,
                 struct speedup_error *error);
void survey_close(struct cpu_survey *survey);

/* Reads the CPUs' times anew. If the file cannot be read now, they stay as they were. */
void survey_read_times(struct cpu_survey *survey);

/* Looks for the quiet levels again if that is due, which takes at most 5% of the time. */
bool survey_calibrate(struct cpu_survey *survey, struct speedup_error *error);

/* After a reading well below a quiet level: makes the next calibration due soon. */
void survey_doubt_levels(struct cpu_survey *survey);

static inline struct core_kind *survey_kind_of(const struct cpu_survey *survey, unsigned cpu)
{
    return &survey->kinds[survey->topology->cpus[cpu].kind];
}

/* The more cores of a package work, the lower its clock. This is how far the clock that the caller
 * gets is below the highest so far. It is 0 unless others are seen to crowd the cores, since the
 * program's own heat or an idle governor may be the cause then. */
double survey_clock_slowdown(struct cpu_survey *survey);

/* The same for a reading in gigahertz. */
double core_kind_note_clock(struct core_kind *kind, double gigahertz);

/* What one CPU shows. Each is a disturbance's size. */
struct cpu_noise {
    double shared_core, processes, steal;
};

/* What to look for, besides steal. */
struct visit {
    bool seeks_processes;
    bool probes_core;
    double probe_seconds;
};

/* Leaves this thread pinned to the CPU if it had to go there, so call affinity_restore after. */
bool survey_visit(struct cpu_survey *survey, unsigned cpu, struct visit visit,
                  struct cpu_noise *noise, struct speedup_error *error);

/* A program that shares its CPUs is seen `busy` on only half as many as it would like. */
static inline double cpus_wanted(double busy)
{
    return 2 * busy;
}

/* For a program that would keep the CPU busy for this share of the time. */
struct disturbance cpu_noise_weigh(struct cpu_noise noise, double busy);

#endif
