#include "runner/command/output.h"

#include "base/error.h"
#include "base/number.h"
#include "runner/command/check.h"
#include "runner/command/numeral.h"
#include "runner/command/own_time.h"
#include "runner/command/scrape.h"
#include "runner/warning.h"

enum { SEARCH_TIME, SEARCH_CHECK, SEARCH_COUNT };

struct reader {
    struct runner *runner;
    const struct command *command;
    const struct repetition *repetition;
    struct measurement *measurement;
    struct printed output;
};

/* For a search that only improves a message: one that fails has found nothing. */
static bool finds(const struct reader *reader, struct scan search)
{
    enum child_event event = CHILD_ENDED;
    struct speedup_error ignored;
    return scrape_run(&search, 1, reader->runner->config->timeout, &event, &ignored) &&
           event == CHILD_ENDED && search.is_found;
}

static bool is_on_standard_error(const struct reader *reader, const struct pattern *pattern)
{
    struct printed errors = {0};
    struct speedup_error ignored;
    const bool is_found = scrape_open(&reader->runner->transcript.errors, &errors, &ignored) &&
                          finds(reader, scrape_search_in(&errors, pattern));
    scrape_close(&errors);
    return is_found;
}

static bool require_match(const struct reader *reader, const struct scan *search)
{
    struct speedup_error *error = &reader->measurement->cause;
    const char *key = search->pattern->key;
    if (search->is_found)
        return search->match.length <= LONGEST_MATCH ||
               SPEEDUP_FAIL(error, "the %s is longer than the limit of %d bytes", key,
                            LONGEST_MATCH);
    speedup_set_error(error, NULL, false, "no line of the output matches the regex for %s%s", key,
                      reader->output.has_gap ? " (only its first and last 4 MiB are searched)"
                                             : "");
    if (is_on_standard_error(reader, search->pattern))
        error_append(error, "; one on standard error (stderr) does, but only standard output is "
                            "read: run it as [sh, -c, \"... 2>&1\"]");
    return false;
}

static bool refuse_stand_in(const struct reader *reader, const struct scan *search)
{
    const struct match *match = &search->match;
    return !search->is_stand_in ||
           SPEEDUP_FAIL(&reader->measurement->cause,
                        "the last line that gives the %s has '%.*s' in its place, which %s",
                        search->pattern->key, (int)match->length, match->text,
                        numeral_fault_of(match) == NUMERAL_OVERFLOWED ? "overflowed its field"
                        : numeral_fault_of(match) == NUMERAL_NOT_FINITE
                            ? "is not a finite number"
                            : "has a sign or an exponent that the regex does not take");
}

static void warn_of_excess(const struct reader *reader, const struct scan *search,
                           const struct duration *duration)
{
    const struct measurement *measurement = reader->measurement;
    if (!warning_is_due(reader->runner, reader->repetition, WARNING_EXCEEDS_WALL_TIME))
        return;
    struct scan earlier = *search;
    earlier.end = search->match.line;
    warning_add(reader->runner, reader->repetition, WARNING_EXCEEDS_WALL_TIME,
                "it reports %s, but its process lived %s, so it is flagged exceeds-wall-time; %s",
                number_duration(duration->seconds).text,
                number_duration(measurement->metrics[METRIC_WALL_SECONDS]).text,
                own_time_likely_cause(measurement, duration, reader->repetition->threads,
                                      finds(reader, earlier)));
}

static bool read_time(const struct reader *reader, const struct scan *search)
{
    struct measurement *measurement = reader->measurement;
    if (!search->pattern) {
        measurement->metrics[METRIC_SECONDS] = measurement->metrics[METRIC_WALL_SECONDS];
        measurement->flags |= FLAG_WALL_TIME;
        return true;
    }
    struct duration duration;
    if (!require_match(reader, search) || !refuse_stand_in(reader, search) ||
        !own_time_read(&search->match, &duration, measurement))
        return false;
    if (measurement->flags & FLAG_EXCEEDS_WALL_TIME)
        warn_of_excess(reader, search, &duration);
    if (duration.may_be_minutes)
        warning_add(reader->runner, reader->repetition, WARNING_DETACHED_UNIT,
                    "the time '%.40s' is read as seconds: min is a unit only when attached to its "
                    "number",
                    search->match.text);
    return true;
}

static bool read_check(const struct reader *reader, const struct scan *search)
{
    const struct command *command = reader->command;
    const struct match *match = &search->match;
    struct measurement *measurement = reader->measurement;
    struct arena *arena = &reader->runner->scratch;
    if (!search->pattern)
        return true;
    /* NaN is an answer, and a wrong one. */
    if (!require_match(reader, search) ||
        (numeral_fault_of(match) != NUMERAL_NOT_FINITE && !refuse_stand_in(reader, search)))
        return false;

    const char *key = search->pattern->key;
    struct check check;
    if (command->has_tolerance ? !check_read_number(match, key, command->workload.tolerance, arena,
                                                    &check, &measurement->cause)
                               : !check_read_text(match, key, arena, &check, &measurement->cause))
        return false;
    measurement->answer = check.answer;
    measurement->outputs[0] = check.cell;
    if (check.doubt) {
        measurement->flags |= FLAG_UNVERIFIED;
        warning_add(reader->runner, reader->repetition, WARNING_DOUBTFUL_CHECK,
                    "the %s '%.40s' of the line '%.80s' %s, so it is flagged unverified", key,
                    check.cell.text, match->line, check.doubt);
    }
    return true;
}

static bool search_output(struct reader *reader, struct scan searches[SEARCH_COUNT])
{
    const struct command *command = reader->command;
    struct measurement *measurement = reader->measurement;
    const double timeout = reader->runner->config->timeout;
    if (!command->time && !command->check)
        return true;
    if (!scrape_open(&reader->runner->transcript.output, &reader->output, &measurement->cause))
        return false;
    searches[SEARCH_TIME] = scrape_search_in(&reader->output, command->time);
    searches[SEARCH_CHECK] = scrape_search_in(&reader->output, command->check);
    enum child_event event = CHILD_ENDED;
    if (!scrape_run(searches, SEARCH_COUNT, timeout, &event, &measurement->cause))
        return false;
    if (event == CHILD_ENDED)
        return true;
    /* An interrupted repetition is dropped, whatever its status. */
    measurement->status = STATUS_TIMEOUT;
    return SPEEDUP_FAIL(&measurement->cause,
                        "the program ended, but searching its output reached the timeout of %g s; "
                        "use a simpler regex",
                        timeout);
}

void output_read(struct runner *runner, const struct command *command,
                 const struct repetition *repetition, struct measurement *measurement)
{
    struct reader reader = {runner, command, repetition, measurement, .output = {.has_gap = false}};
    struct scan searches[SEARCH_COUNT] = {0};
    measurement->status = STATUS_ERROR;
    if (search_output(&reader, searches) && read_time(&reader, &searches[SEARCH_TIME]) &&
        read_check(&reader, &searches[SEARCH_CHECK]))
        measurement->status = STATUS_OK;
    scrape_close(&reader.output);
}
