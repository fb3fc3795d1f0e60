/* Each round of a problem profiles its cases on several CPUs or on a GPU, the one-processor cases
 * from which their scaling starts, and copies of those side by side. */
#include "schedule/explain.h"

#include "analysis/stored.h"
#include "base/number.h"
#include "results/profiles.h"
#include "runner/profile/instruments.h"
#include "schedule/progress.h"
#include "schedule/recording.h"

/* What is known of a stored case. */
struct subject {
    struct measured_case *measured;
    const struct stored_case *stored;
    bool is_wanted;
    struct subject *alone; /* the same code on one processor, or NULL */
    const char *failure;   /* why it runs without instruments, or NULL */

    /* On one processor. */
    double peak_bytes;
    const char *no_copies; /* why not, or NULL */
};

struct explanation {
    struct measured_experiment *experiment;
    struct run_status *status;
    struct stored_experiment stored;
    struct stored_profiles earlier;
    struct subject *subjects; /* numbered as the stored cases */
    struct instruments usual, logging, sleeping;
    struct symbols symbols;
    struct arena arena;

    int64_t round;
    struct buffer rows;   /* of the current problem */
    struct arena scratch; /* of the latest profile */
};

/* ---- Which cases ----------------------------------------------------------------------------- */

/* NULL unless the case has samples and still works. */
static struct subject *subject_of(struct explanation *explanation, struct measured_case *measured)
{
    const struct samples *samples = &explanation->stored.samples;
    const struct stored_case *stored =
        measured->status == STATUS_OK ? recording_find(measured, samples) : NULL;
    if (!stored || stored->sample_count == 0)
        return NULL;
    struct subject *subject = &explanation->subjects[stored - samples->cases];
    subject->measured = measured;
    subject->stored = stored;
    return subject;
}

/* Returns whether any of the problem's cases is to be profiled. */
static bool choose_subjects(struct explanation *explanation, struct measured_problem *problem)
{
    const struct summary *summaries = explanation->stored.experiment.summaries;
    bool is_any = false;
    for (size_t i = 0; i < problem->planned.measured_count; i++) {
        struct subject *subject = subject_of(explanation, &problem->cases[i]);
        if (!subject || !case_is_explained(subject->measured->planned) ||
            profiles_of(&explanation->earlier, subject->stored).count > 0)
            continue;
        is_any = subject->is_wanted = true;
        const struct summary *start = summaries[subject - explanation->subjects].own_serial;
        if (case_cpus(subject->measured->planned) > 1 && start && start->stored->processors == 1) {
            subject->alone = &explanation->subjects[start - summaries];
            subject->alone->is_wanted =
                profiles_of(&explanation->earlier, start->stored).count == 0;
        }
    }
    return is_any;
}

/* ---- One profile ----------------------------------------------------------------------------- */

static const char *keep_reason(struct explanation *explanation, const char *start, const char *rest)
{
    const char *reason =
        arena_format(&explanation->arena, explanation->status->error, "%s%s", start, rest);
    (void)run_check(explanation->status, reason != NULL);
    return reason;
}

static void add_rows(struct explanation *explanation, const struct subject *subject, int copies,
                     struct profile profile)
{
    profile.round = explanation->round;
    profile.copies = copies;
    profile.steps = subject->measured->steps;
    profiles_format(&explanation->stored.samples.schema, subject->stored, &profile,
                    &explanation->rows);
    arena_free(&explanation->scratch);
}

/* A case that fails under instruments goes on without them. False if it fails even so. */
static bool take_profile(struct explanation *explanation, struct subject *subject,
                         const struct instruments *instruments, struct profile *profile,
                         struct footprint *footprint)
{
    struct measured_case *measured = subject->measured;
    struct taken_sample sample = {0};
    measured->instruments = instruments = subject->failure ? NULL : instruments;
    bool ok = sample_take(measured, SAMPLE_PROFILE, measured->steps, &sample);
    measured->instruments = NULL;
    if (!ok && instruments && measured->status == STATUS_OK) {
        subject->failure = keep_reason(
            explanation, "under instruments it failed: ", sample.measurement.cause.message);
        instruments = NULL;
        ok = sample_take(measured, SAMPLE_PROFILE, measured->steps, &sample);
    }
    const struct profile_request request = {
        instruments, &sample.measurement, case_cpus(measured->planned),
        measured->problem->runner->operations->has_workers, &explanation->symbols};
    ok = ok && run_check(explanation->status, profiler_read(&explanation->scratch, request, profile,
                                                            footprint, explanation->status->error));
    profile->reason = subject->failure ? subject->failure : profile->reason;
    return ok;
}

static void profile_alone(struct explanation *explanation, struct subject *subject)
{
    struct profile profile = {0};
    struct footprint footprint;
    struct speedup_error cause;
    if (!take_profile(explanation, subject, &explanation->logging, &profile, &footprint))
        return;
    subject->peak_bytes = fmax(footprint.peak_bytes, subject->measured->planned->host_bytes);
    if (!subject->no_copies && !footprint.is_seen)
        subject->no_copies = "it could not be seen which files the program writes";
    if (!subject->no_copies && !instruments_require_no_writes(&explanation->logging, &cause))
        subject->no_copies = keep_reason(explanation, "", cause.message);
    add_rows(explanation, subject, 0, profile);
}

/* Where only CPU time can be had, threads that spin must not pass for working. */
static void profile_case(struct explanation *explanation, struct subject *subject)
{
    struct profile profile = {0};
    struct profile asleep = {0};
    struct footprint unused;
    if (!take_profile(explanation, subject, &explanation->usual, &profile, &unused))
        return;
    if (subject->alone && isnan(profile.spent[ACTIVITY_WORK]) && isfinite(profile.cpu_seconds)) {
        runner_stop(subject->measured->problem->runner);
        if (!take_profile(explanation, subject, &explanation->sleeping, &asleep, &unused))
            return;
        profile.cpu_seconds =
            subject->failure ? NAN : fmin(profile.cpu_seconds, asleep.cpu_seconds);
    }
    add_rows(explanation, subject, 0, profile);
}

/* As many as the case has processors on this node, unless the round has `done` those. */
static void profile_copies(struct explanation *explanation, const struct subject *wide,
                           struct hash_table *done)
{
    const struct planned_case *planned = wide->measured->planned;
    struct subject *alone = wide->alone;
    const int count = (planned->processors + planned->nodes - 1) / planned->nodes;
    const size_t key[] = {(size_t)(alone - explanation->subjects), (size_t)count};
    const size_t known = done->count;
    size_t number = 0;
    if (!run_check(explanation->status,
                   hash_table_add(done, key, sizeof key, &number, explanation->status->error)) ||
        number < known || !alone->is_wanted || alone->measured->status != STATUS_OK)
        return;

    /* The rest is for the system, and for the program's files. */
    const double room = 0.8 * wide->measured->problem->runner->machine->memory_bytes;
    const char *obstacle = alone->no_copies;
    if (!obstacle && count * alone->peak_bytes > room)
        obstacle = keep_reason(explanation, "there is too little memory for copies of ",
                               number_bytes(alone->peak_bytes).text);
    struct profile profile = profile_missing(obstacle);
    if (obstacle || copies_profile(alone->measured, wide->measured, count, explanation->usual.home,
                                   &explanation->symbols, &explanation->scratch, &profile))
        add_rows(explanation, alone, count, profile);
}

/* ---- The rounds ------------------------------------------------------------------------------ */

static void take_round(struct explanation *explanation, struct measured_problem *problem)
{
    struct hash_table copied = {0};
    for (size_t i = 0; i < problem->planned.measured_count; i++) {
        struct subject *subject = subject_of(explanation, &problem->cases[i]);
        if (!subject || !subject->is_wanted)
            continue;
        /* A resumed run has no answer yet to check these runs against. */
        if (!subject->measured->answers)
            (void)sample_take(subject->measured, SAMPLE_CHECK, subject->measured->steps, NULL);
        (case_cpus(subject->measured->planned) == 1 ? profile_alone : profile_case)(explanation,
                                                                                    subject);
    }
    for (size_t i = 0; i < problem->planned.measured_count; i++) {
        const struct subject *subject = subject_of(explanation, &problem->cases[i]);
        if (subject && subject->alone)
            profile_copies(explanation, subject, &copied);
    }
    hash_table_free(&copied);
    runner_stop(problem->runner);
}

static bool install(struct explanation *explanation)
{
    const char *home = instruments_install(&explanation->arena, explanation->experiment->folder,
                                           explanation->status->error);
    explanation->usual = (struct instruments){.home = home};
    explanation->logging = (struct instruments){home, .logs_writes = true};
    explanation->sleeping = (struct instruments){home, .sleeps_when_idle = true};
    return home != NULL;
}

static bool explain_problem(struct explanation *explanation, struct measured_problem *problem)
{
    struct speedup_error *error = explanation->status->error;
    const int64_t rounds = explain_rounds(&problem->design->config);
    if (!choose_subjects(explanation, problem))
        return !explanation->status->is_stopped;
    if (!explanation->usual.home && !install(explanation))
        return false;
    buffer_truncate(&explanation->rows, 0);
    progress_start_problem(problem);
    for (explanation->round = 1; explanation->round <= rounds; explanation->round++) {
        progress_start_round(problem->scheduler, explanation->round, 0, false);
        take_round(explanation, problem);
        problem->scheduler->seconds_owed -= problem->explaining_seconds / (double)rounds;
    }
    if (!recording_flush(problem))
        return false;
    progress_finish_problem(problem, "explained");
    return profiles_append(explanation->experiment->folder, &explanation->stored.samples.schema,
                           &explanation->rows, error);
}

bool explain_experiment(struct measured_experiment *experiment)
{
    const struct run_side *side = experiment->side;
    struct explanation explanation = {experiment, .status = &experiment->scheduler->status};
    struct speedup_error *error = explanation.status->error;
    const struct samples *samples = &explanation.stored.samples;
    bool ok = stored_load(side->folder, experiment->design->config.name,
                          &side->admission->provenance, &explanation.stored, error) &&
              profiles_read(experiment->folder, samples, &explanation.earlier, error) &&
              (explanation.subjects = arena_array(&explanation.arena, samples->case_count,
                                                  sizeof *explanation.subjects, error));
    for (size_t i = 0; ok && i < experiment->problem_count; i++)
        ok = explain_problem(&explanation, &experiment->problems[i]);

    struct speedup_error ignored; /* the results are complete without its going */
    if (explanation.usual.home)
        (void)folder_remove(explanation.usual.home, &ignored);
    arena_free(&explanation.scratch);
    buffer_free(&explanation.rows);
    symbols_free(&explanation.symbols);
    profiles_free(&explanation.earlier);
    stored_free(&explanation.stored);
    arena_free(&explanation.arena);
    return run_check(explanation.status, ok);
}
