#include "runner/build/build.h"

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/name.h"
#include "runner/signals.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A build while its steps run. */
struct build_job {
    struct runner *runner;
    struct arena *arena;
    struct build *build;
    struct watchdog watchdog;
    struct compilers compilers;
    double seconds;
};

const char *build_command_line(const struct node *steps, struct placeholders *placeholders,
                               struct arena *arena, struct speedup_error *error)
{
    struct buffer line = {0};
    for (size_t i = 0; i < steps->count; i++) {
        const char **words = placeholders_arguments(placeholders, &steps->items[i], arena, error);
        if (!words) {
            buffer_free(&line);
            return NULL;
        }
        buffer_add(&line, i > 0 ? " && " : "");
        words_quote(words, name_count(words), &line);
    }
    return arena_take(arena, &line, error);
}

static bool note_failure(struct build_job *job, const char *prefix, const char *message,
                         struct speedup_error *error)
{
    buffer_format(&job->build->output, "--- %s\n", message);
    job->build->cause = arena_format(job->arena, error, "%s%s", prefix, message);
    return job->build->cause != NULL;
}

/* A step runs on all CPUs, and for as long as it takes. */
static bool run_step(struct build_job *job, const char *const *arguments,
                     struct transcript *transcript, struct speedup_error *error)
{
    /* The start of 1980, for __DATE__ and __TIME__: the same sources then give the same program. */
    static const char *const fixed_date[] = {"SOURCE_DATE_EPOCH=315532800", NULL};
    const struct process_options options = {
        .arguments = arguments,
        .environment = getenv("SOURCE_DATE_EPOCH") ? NULL : fixed_date,
        .folder = job->runner->config->folder,
    };
    struct child_outcome outcome;
    if (!child_supervise(&job->watchdog, options, 0, transcript, &outcome, error))
        return false;
    if (signals_interrupted())
        return SPEEDUP_FAIL(error, "interrupted");
    job->seconds += outcome.seconds;

    buffer_add(&job->build->output, "$ ");
    words_quote(arguments, name_count(arguments), &job->build->output);
    buffer_add_char(&job->build->output, '\n');
    transcript_format(transcript, &job->build->output);
    struct speedup_error cause = outcome.start_failure;
    const bool has_succeeded =
        outcome.has_started && (process_succeeded(&outcome.process, &cause) ||
                                FAIL_WITHIN(&cause, "%.100s ", arguments[0]));
    return (has_succeeded || note_failure(job, "the build failed: ", cause.message, error)) &&
           compilers_find_in_step(&job->compilers, arguments, buffer_text(&transcript->output.kept),
                                  options.folder, error);
}

static bool run_steps(struct build_job *job, struct speedup_error *error)
{
    struct runner *runner = job->runner;
    const struct node *steps = job->build->steps;
    struct speedup_error refusal;
    if (!flag_lists_refuse(steps, &runner->placeholders, &refusal))
        return note_failure(job, "", refusal.message, error);
    bool ok = true;
    for (size_t i = 0; ok && !job->build->cause && i < steps->count; i++) {
        struct transcript transcript = {0};
        const char **arguments = placeholders_arguments(&runner->placeholders, &steps->items[i],
                                                        &runner->scratch, error);
        ok = arguments && run_step(job, arguments, &transcript, error);
        transcript_free(&transcript);
    }
    return ok && (!signals_interrupted() || SPEEDUP_FAIL(error, "interrupted"));
}

/* Fills in the build's row of builds.csv. */
static bool describe(struct build_job *job, struct speedup_error *error)
{
    struct build *build = job->build;
    uint64_t code = 0;
    uint64_t program = 0;
    if (!build->cause &&
        !products_checksum(job->runner, build, &job->compilers, &code, &program, error))
        return false;
    const char *compiler = compilers_describe(job->arena, &job->compilers, error);
    if (!compiler)
        return false;
    /* With `sources`, those files and the compiler say whether two builds are the same. */
    if (job->runner->config->sources)
        code = hash_bytes(compiler, strlen(compiler));
    const char **cells = build->record.cells;
    cells[BUILD_COMPILER] = compiler;
    cells[BUILD_STATUS] = status_names[build->cause ? STATUS_ERROR : STATUS_OK];
    cells[BUILD_SECONDS] = arena_format(job->arena, error, "%.3f", job->seconds);
    cells[BUILD_CHECKSUM] =
        build->cause ? "" : arena_format(job->arena, error, "0x%016" PRIx64, code);
    cells[BUILD_PROGRAM] =
        build->cause ? "" : arena_format(job->arena, error, "0x%016" PRIx64, program);
    return cells[BUILD_SECONDS] && cells[BUILD_CHECKSUM] && cells[BUILD_PROGRAM];
}

bool build_make(struct runner *runner, struct arena *arena, struct build *build,
                struct speedup_error *error)
{
    struct build_job job = {.runner = runner, .arena = arena, .build = build};
    buffer_truncate(&build->output, 0);
    const bool ok = folder_create(build->folder, error) && run_steps(&job, error) &&
                    describe(&job, error) && buffer_check(&build->output, error);
    watchdog_stop(&job.watchdog);
    compilers_free(&job.compilers);
    return ok;
}
