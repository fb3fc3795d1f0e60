#include "execute/program.h"

#include "base/clock.h"
#include "base/hash.h"
#include "execute/placement.h"
#include "execute/scrape.h"
#include "plan/command_parameters.h"

#include <inttypes.h>
#include <sys/wait.h>

/* A list of arguments or a map of variables, as the NULL-terminated array that exec takes. */
static const char **expand_all(struct arena *arena, const struct node *entries,
                               struct placeholders *placeholders, struct speedup_error *error)
{
    const size_t count = entries ? entries->count : 0;
    const char **texts = arena_array(arena, count + 1, sizeof *texts, error);
    struct buffer text = {0};
    bool ok = texts != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const struct node *entry = &entries->items[i];
        buffer_truncate(&text, 0);
        if (entry->key)
            buffer_format(&text, "%s=", entry->key);
        if (placeholders_expand(placeholders, entry->text, &text, error))
            texts[i] = arena_copy(arena, buffer_text(&text), error);
        ok = texts[i] != NULL;
    }
    buffer_free(&text);
    return ok ? texts : NULL;
}

static bool prepare(struct executor *executor, const struct planned_case *planned,
                    struct process_options *options, struct speedup_error *error)
{
    const struct design *design = executor->design;
    const struct program *program = &design->command.programs[planned->contender->index];
    struct arena *arena = &executor->scratch;

    struct placeholders placeholders;
    command_placeholders(design->workload, &placeholders);
    size_t count = 0;
    for (; count < design->workload->parameter_count; count++)
        placeholders.values[count] = planned->asked[count].text;
    const char *threads = arena_format(arena, error, "%d", planned->threads);
    const char *seed = arena_format(arena, error, "%" PRIu64, design->config.seed);
    placeholders.values[count++] = threads;
    placeholders.values[count] = seed;

    options->folder = design->config.folder;
    options->arguments = expand_all(arena, program->run, &placeholders, error);
    const char **settings = expand_all(arena, program->environment, &placeholders, error);
    return threads && seed && options->arguments && settings &&
           placement_apply(arena, executor->machine, planned->contender->backend, planned->threads,
                           settings, options, error);
}

static bool read_time(const struct command *command, const struct printed *printed,
                      struct measurement *measurement)
{
    struct speedup_error *error = &measurement->cause;
    if (!command->time) {
        measurement->seconds = measurement->run_seconds;
        measurement->flags |= FLAG_WALL_TIME;
        return true;
    }
    struct match match;
    if (!scrape_find(printed, command->time, "time", &match, error) ||
        !scrape_number(&match, "time", &measurement->seconds, error))
        return false;
    return (measurement->seconds >= 1e-15 && measurement->seconds <= 1e15) ||
           SPEEDUP_FAIL(error, "the time must be a number of seconds above 0, not '%.*s'",
                        (int)match.length, match.text);
}

static bool read_check(const struct command *command, const struct printed *printed,
                       struct arena *arena, struct measurement *measurement)
{
    struct speedup_error *error = &measurement->cause;
    struct speedup_value *cell = &measurement->outputs[0];
    struct match match;
    if (!command->check)
        return true;
    if (!scrape_find(printed, command->check, "check", &match, error))
        return false;
    if (!command->has_tolerance && !scrape_is_not_finite(&match)) {
        *cell = speedup_text(arena_copy_part(arena, match.text, match.length, error));
        measurement->answer =
            (struct answer){ANSWER_DIGEST, hash_bytes(match.text, match.length), NULL, 0};
        return cell->text != NULL;
    }
    double *number = arena_array(arena, 1, sizeof *number, error);
    if (!number || !scrape_number(&match, "check", number, error))
        return false;
    if (command->has_tolerance)
        *cell = speedup_real(*number);
    measurement->answer = (struct answer){ANSWER_NUMBERS, 0, number, 1};
    return true;
}

static bool read_output(struct executor *executor, struct measurement *measurement)
{
    const struct command *command = &executor->design->command;
    struct printed printed = {0};
    const bool ok = scrape_open(&executor->transcript.output, &printed, &measurement->cause) &&
                    read_time(command, &printed, measurement) &&
                    read_check(command, &printed, &executor->scratch, measurement);
    scrape_close(&printed);
    return ok;
}

bool program_run(struct executor *executor, const struct job *job, struct measurement *measurement,
                 enum child_event *event, struct speedup_error *error)
{
    struct process_options options = {0};
    if (!prepare(executor, job->planned, &options, error) ||
        !guardian_assign(&executor->guardian, 0, error))
        return false;

    *event = CHILD_ENDED;
    measurement->status = STATUS_ERROR;
    struct child child;
    const int64_t start = clock_nanoseconds();
    if (!child_start(options, false, &child, &measurement->cause))
        return true;
    const bool ok =
        guardian_assign(&executor->guardian, child.process.id, error) &&
        child_wait(&child, executor->design->config.timeout, &executor->transcript, event, error);
    measurement->run_seconds = clock_seconds_since(start);
    child_finish(&child, &executor->transcript);
    if (!ok || !guardian_assign(&executor->guardian, 0, error))
        return false;
    if (*event != CHILD_ENDED)
        return true;

    if (process_succeeded(&child.process, &measurement->cause) &&
        read_output(executor, measurement))
        measurement->status = STATUS_OK;
    else if (WIFSIGNALED(child.process.end_status))
        measurement->status = STATUS_CRASHED;
    return true;
}
