/* Makes several builds at once, in forks that each take the next one that is left. */
#include "runner/build/build.h"

#include "base/file.h"
#include "base/size.h"
#include "runner/process/forks.h"
#include "runner/signals.h"

#include <stdatomic.h>

/* In memory that the forks share. */
struct progress {
    atomic_size_t next;
    struct slot {
        enum { SLOT_WAITING, SLOT_TAKEN, SLOT_DONE, SLOT_BROKEN } state;
        bool has_log;
        struct build_outcome outcome; /* of a broken one, `cause` says why the run cannot go on */
    } slots[];
};

struct batch {
    struct runner *runner;
    const struct build_request *requests;
    size_t count;
    struct progress *progress;
};

void build_bind(struct runner *runner, const struct repetition *repetition)
{
    const struct program_config *program = runner_program(runner, repetition->implementation);
    runner->placeholders = placeholders_of(runner->workload, program->build);
    placeholders_bind(&runner->placeholders, repetition->values, repetition->threads,
                      runner->config->seed);
}

static bool make_one(struct runner *runner, const struct build_request *request,
                     struct build_outcome *outcome, struct speedup_error *error)
{
    build_bind(runner, &request->repetition);
    *placeholders_own(&runner->placeholders, OWN_BUILD) = request->build->folder;
    return build_make(runner, request->build, outcome, error);
}

/* Where a fork leaves what the build printed. */
static struct path log_of(const struct build *build)
{
    return path_format("%s.log", build->folder);
}

static void make_in_fork(void *context, size_t index)
{
    (void)index;
    const struct batch *batch = context;
    for (size_t i = 0; !signals_interrupted() && (i = batch->progress->next++) < batch->count;) {
        struct slot *slot = &batch->progress->slots[i];
        const struct build *build = batch->requests[i].build;
        struct speedup_error error;
        slot->state = SLOT_TAKEN;
        bool ok = make_one(batch->runner, &batch->requests[i], &slot->outcome, &error);
        slot->has_log = build->output.length > 0;
        ok = ok && (!slot->has_log || file_write(log_of(build).text, &build->output, &error));
        if (!ok)
            slot->outcome.cause = error;
        slot->state = ok ? SLOT_DONE : SLOT_BROKEN;
    }
}

static bool take_back(struct slot *slot, struct build *build, struct arena *arena,
                      struct speedup_error *error)
{
    if (slot->state == SLOT_BROKEN || slot->state == SLOT_WAITING)
        return SPEEDUP_FAIL(error, "%s",
                            slot->state == SLOT_BROKEN ? slot->outcome.cause.message
                                                       : "cannot start a process for a build");
    if (slot->state == SLOT_TAKEN) {
        slot->outcome = (struct build_outcome){.has_failed = true};
        speedup_set_error(
            &slot->outcome.cause, NULL, false,
            "the build failed: the compiler crashed, or took longer than the timeout");
    } else if (slot->has_log &&
               (!file_read(log_of(build).text, SIZE_MAX / 2, &build->output, error) ||
                !file_remove(log_of(build).text, error))) {
        return false;
    }
    return build_adopt(build, &slot->outcome, arena, error);
}

static bool make_in_forks(struct batch *batch, size_t jobs, struct arena *arena,
                          struct speedup_error *error)
{
    const size_t size = sizeof(struct progress) + batch->count * sizeof(struct slot);
    struct progress *progress = batch->progress = forks_share(size, error);
    if (!progress)
        return false;
    bool ok = true;
    /* A crash costs its build and its fork, so builds are left only if all forks have crashed. */
    for (size_t before = SIZE_MAX;
         ok && progress->next < batch->count && progress->next != before;) {
        before = progress->next;
        ok = forks_run(make_in_fork, batch, smaller(jobs, batch->count - before), FORKS_INDEPENDENT,
                       error);
    }
    for (size_t i = 0; ok && i < batch->count; i++)
        ok = take_back(&progress->slots[i], batch->requests[i].build, arena, error);
    forks_unshare(progress, size);
    return ok;
}

bool batch_make(struct runner *runner, const struct build_request *requests, size_t count,
                size_t jobs, struct arena *arena, struct speedup_error *error)
{
    /* A compiler that is a library must not be able to crash the driver. */
    if (runner->operations->compile || smaller(count, jobs) > 1)
        return make_in_forks(&(struct batch){runner, requests, count, NULL}, jobs, arena, error);
    for (size_t i = 0; i < count; i++) {
        struct build_outcome outcome = {0};
        if (!make_one(runner, &requests[i], &outcome, error) ||
            !build_adopt(requests[i].build, &outcome, arena, error))
            return false;
    }
    return true;
}
