#include "runner/worker/worker.h"

#include "base/clock.h"
#include "base/hash.h"
#include "instrument/records.h"
#include "runner/noise/threads.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>

static bool keep_answer(const struct speedup_output *output, struct arena *arena,
                        struct answer *answer, struct speedup_error *error)
{
    const size_t count = output->answer_count;
    if (output->answer_type == SPEEDUP_NO_ANSWER)
        return true;
    if (!output->answer || count == 0)
        return SPEEDUP_FAIL(error, "the output has an answer_type, but no answer");
    if (output->answer_type == SPEEDUP_BYTES) {
        *answer = (struct answer){ANSWER_DIGEST, .digest = hash_bytes(output->answer, count)};
        return true;
    }
    if (count > MAX_ANSWER_NUMBERS)
        return SPEEDUP_FAIL(error, "an answer of %zu numbers is over the limit of %d", count,
                            MAX_ANSWER_NUMBERS);
    double *numbers = arena_array(arena, count, sizeof *numbers, error);
    if (!numbers)
        return false;
    for (size_t i = 0; i < count; i++)
        numbers[i] = output->answer_type == SPEEDUP_FLOATS ? ((const float *)output->answer)[i]
                                                           : ((const double *)output->answer)[i];
    *answer = (struct answer){ANSWER_NUMBERS, .numbers = numbers, .count = count};
    return true;
}

static bool keep_output(const struct speedup_workload *workload,
                        const struct speedup_output *output, struct arena *arena,
                        struct measurement *measurement)
{
    struct speedup_error *error = &measurement->cause;
    if (!isfinite(output->seconds) || output->seconds < 0)
        return SPEEDUP_FAIL(error, "the output's seconds are %g", output->seconds);
    const double wall_seconds = measurement->metrics[COLUMN_WALL_SECONDS];
    const double seconds = output->seconds > 0 ? output->seconds : wall_seconds;
    measurement->metrics[COLUMN_SECONDS] = seconds;
    if (seconds < wall_seconds / 10)
        measurement->flags |= FLAG_SELF_TIMED;
    /* A device's own clock is rounded, and need not run at quite the rate of ours. */
    if (seconds > 1.01 * wall_seconds + 1e-5)
        measurement->flags |= FLAG_EXCEEDS_WALL_TIME;
    measurement->flags |= output->empty ? FLAG_EMPTY : 0;
    measurement->fewest_steps = output->fewest_steps;
    if (output->diverged) {
        measurement->status = STATUS_DIVERGED;
        speedup_set_error(error, NULL, false, "the computation diverged to NaN or infinity");
    }
    for (size_t i = 0; i < workload->column_count; i++) {
        struct speedup_value *kept = &measurement->outputs[i];
        *kept = output->columns[i];
        kept->path = NULL;
        if (!keep_text(arena, &kept->text, error))
            return false;
    }
    return keep_answer(output, arena, &measurement->answer, error);
}

/* Tells the instrument library where a timed region begins or ends. */
static void mark_for_instruments(const struct repetition *repetition, const char *name)
{
    void *found = repetition->instruments ? dlsym(RTLD_DEFAULT, name) : NULL;
    void (*mark)(void) = NULL;
    memcpy(&mark, &found, sizeof mark);
    if (mark)
        mark();
}

static bool time_phases(const struct timing *timing, void *state, struct arena *arena,
                        struct measurement *measurement)
{
    const struct speedup_implementation *implementation = timing->implementation;
    struct speedup_error *error = &measurement->cause;
    struct thread_monitor threads;
    if (!thread_monitor_open(&threads, timing->repetition, arena, error))
        return false;
    /* A thread that changes its core loses its caches, so this comes before they are loaded. */
    measurement->settled_seconds = thread_monitor_settle(&threads);

    int64_t start = clock_nanoseconds();
    if (implementation->load && !implementation->load(state, error))
        return false;
    measurement->metrics[COLUMN_SETUP_SECONDS] = clock_seconds_since(start);

    thread_monitor_begin(&threads);
    mark_for_instruments(timing->repetition, INSTRUMENT_BEGIN);
    start = clock_nanoseconds();
    if (!implementation->run(state, timing->repetition->steps, error))
        return false;
    measurement->metrics[COLUMN_WALL_SECONDS] = clock_seconds_since(start);
    mark_for_instruments(timing->repetition, INSTRUMENT_END);
    thread_monitor_end(&threads, measurement);

    if (timing->monitor && device_is_throttled(timing->monitor))
        measurement->flags |= FLAG_THROTTLED;

    start = clock_nanoseconds();
    if (implementation->fetch && !implementation->fetch(state, error))
        return false;
    measurement->metrics[COLUMN_SETUP_SECONDS] += clock_seconds_since(start);
    return true;
}

/* What must come before each run. Without `load`, only a new state starts from the beginning. */
static bool reset(const struct timing *timing, void **state, struct speedup_error *error)
{
    const struct speedup_implementation *implementation = timing->implementation;
    if (implementation->load)
        return implementation->load(*state, error);
    if (*state)
        implementation->close(*state);
    *state = NULL;
    return implementation->open(&timing->request, state, error);
}

static bool loop_runs(const struct timing *timing, void **state, struct measurement *measurement)
{
    double *seconds = &measurement->metrics[COLUMN_WALL_SECONDS];
    measurement->loop.runs = laps_begin();
    do {
        if (!reset(timing, state, &measurement->cause))
            return false;
        const int64_t start = clock_nanoseconds();
        if (!timing->implementation->run(*state, timing->repetition->steps, &measurement->cause))
            return false;
        *seconds = clock_seconds_since(start);
    } while (laps_continue(&measurement->loop.runs, *seconds, ENERGY_RUNS_SECONDS));
    return !timing->implementation->fetch ||
           timing->implementation->fetch(*state, &measurement->cause);
}

/* Repeats what lay between the runs by itself, so that its energy can be taken off theirs. */
static bool loop_resets(const struct timing *timing, void **state, struct measurement *measurement)
{
    if (!energy_loop_needs_resets(&measurement->loop))
        return true;
    measurement->loop.resets = laps_begin();
    do {
        if (!reset(timing, state, &measurement->cause))
            return false;
    } while (laps_continue(&measurement->loop.resets, 0, ENERGY_RESETS_SECONDS));
    return true;
}

bool timing_run(const struct timing *timing, struct arena *arena, struct measurement *measurement)
{
    const struct speedup_implementation *implementation = timing->implementation;
    struct speedup_error *error = &measurement->cause;
    const bool is_looped = timing->repetition->is_looped;
    void *state = NULL;
    struct speedup_output output = {0};
    const bool ok = implementation->open(&timing->request, &state, error) &&
                    (is_looped ? loop_runs(timing, &state, measurement)
                               : time_phases(timing, state, arena, measurement)) &&
                    implementation->output(state, &output, error) &&
                    keep_output(timing->workload, &output, arena, measurement) &&
                    (!is_looped || loop_resets(timing, &state, measurement));
    if (state) {
        measurement->is_lost = !ok && timing->workload->is_lost && timing->workload->is_lost(state);
        implementation->close(state);
    }
    return ok;
}
