#include "runner/command/output.h"

#include "base/hash.h"
#include "runner/command/scrape.h"

static bool read_time(const struct command *command, const struct printed *printed,
                      struct measurement *measurement)
{
    struct speedup_error *error = &measurement->cause;
    if (!command->time) {
        measurement->metrics[METRIC_SECONDS] = measurement->metrics[METRIC_WALL_SECONDS];
        measurement->flags |= FLAG_WALL_TIME;
        return true;
    }
    struct match match;
    if (!scrape_find(printed, command->time, "time", &match, error) ||
        !scrape_number(&match, "time", &measurement->metrics[METRIC_SECONDS], error))
        return false;
    return (measurement->metrics[METRIC_SECONDS] >= 1e-15 &&
            measurement->metrics[METRIC_SECONDS] <= 1e15) ||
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

bool output_read(struct runner *runner, const struct command *command,
                 struct measurement *measurement)
{
    struct printed printed = {0};
    const bool ok = scrape_open(&runner->transcript.output, &printed, &measurement->cause) &&
                    read_time(command, &printed, measurement) &&
                    read_check(command, &printed, &runner->scratch, measurement);
    scrape_close(&printed);
    return ok;
}
