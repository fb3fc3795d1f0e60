#include "runner/command/output.h"

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/number.h"
#include "runner/command/check.h"
#include "runner/command/finding.h"
#include "runner/command/numeral.h"
#include "runner/command/own_time.h"
#include "runner/command/whole.h"
#include "runner/warning.h"

#include <inttypes.h>
#include <unistd.h>

/* Beyond this, the squares in its deviation would overflow. */
static const double largest_metric = 1e100;

struct reader {
    struct runner *runner;
    const struct repetition *repetition;
    struct workspace *workspace;
    struct measurement *measurement;
    struct findings findings;
    struct answer_part *parts;
    int *spool;
};

static const struct reading *reading_at(const struct reader *reader, size_t index)
{
    return &reader->workspace->program->readings.items[index];
}

/* NULL, with the cause set, unless the reading found what its regex is meant for. */
static const struct match *require_match(const struct reader *reader, size_t index)
{
    const struct reading *reading = reading_at(reader, index);
    const struct scan *search = &reader->findings.searches[index];
    const struct match *match = &search->match;
    if (!findings_require(&reader->findings, index, &reader->measurement->cause))
        return NULL;
    /* NaN is an answer, and a wrong one. */
    const enum numeral_fault fault = numeral_fault_of(match);
    if (!search->is_stand_in || (reading->kind == READING_CHECK && fault == NUMERAL_NOT_FINITE))
        return match;
    speedup_set_error(
        &reader->measurement->cause, NULL, false,
        "the %s line that gives the %s has '%.*s' in its place, which %s",
        search->after ? "first" : "last", reading->key, (int)match->length, match->text,
        fault == NUMERAL_OVERFLOWED   ? "overflowed its field"
        : fault == NUMERAL_NOT_FINITE ? "is not a finite number"
                                      : "has a sign or an exponent that the regex does not take");
    return NULL;
}

static void warn_of_excess(const struct reader *reader, size_t index,
                           const struct duration *duration)
{
    const struct measurement *measurement = reader->measurement;
    if (!warning_is_due(reader->runner, reader->repetition, WARNING_EXCEEDS_WALL_TIME))
        return;
    warning_add(reader->runner, reader->repetition, WARNING_EXCEEDS_WALL_TIME,
                "it reports %s, but its process lived %s, so it is flagged exceeds-wall-time; %s",
                number_duration(duration->seconds).text,
                number_duration(measurement->metrics[METRIC_WALL_SECONDS]).text,
                own_time_likely_cause(measurement, duration, reader->repetition->threads,
                                      findings_have_earlier(&reader->findings, index)));
}

static bool read_time(const struct reader *reader, size_t index)
{
    struct measurement *measurement = reader->measurement;
    const char *unit = reading_at(reader, index)->unit;
    const struct match *match = require_match(reader, index);
    struct duration duration;
    if (!match || !own_time_read(match, unit, &duration, measurement))
        return false;
    if (measurement->flags & FLAG_EXCEEDS_WALL_TIME)
        warn_of_excess(reader, index, &duration);
    if (duration.may_be_minutes)
        warning_add(reader->runner, reader->repetition, WARNING_DETACHED_UNIT,
                    "the time '%.40s' is read as seconds: min is a unit only when attached to its "
                    "number, or given as 'unit'",
                    match->text);
    if (duration.has_other_unit)
        warning_add(
            reader->runner, reader->repetition, WARNING_DETACHED_UNIT,
            "the time '%.40s' is read in %s, as 'unit' says, although another unit follows it",
            match->text, unit);
    return true;
}

static bool read_metric(const struct reader *reader, size_t index)
{
    const struct reading *metric = reading_at(reader, index);
    struct speedup_error *error = &reader->measurement->cause;
    const struct match *match = require_match(reader, index);
    struct numeral numeral;
    if (!match || !numeral_require_whole(match, metric->key, false, error) ||
        !numeral_require_start(match, metric->key, &numeral, error) ||
        !numeral_require_end(match, metric->key, numeral.end, error))
        return false;
    const double value = numeral_value(&numeral, 0);
    reader->measurement->outputs[metric->column] = speedup_real(value);
    return fabs(value) <= largest_metric ||
           SPEEDUP_FAIL(error, "the %s %g is beyond the limit of %g", metric->key, value,
                        largest_metric);
}

static void add_part(const struct reader *reader, const struct reading *check,
                     struct answer_part part)
{
    struct answer *answer = &reader->measurement->answer;
    part.name = check->key;
    part.tolerance = check->tolerance;
    part.absolute = check->absolute;
    reader->parts[answer->part_count++] = part;
    answer->kind = ANSWER_PARTS;
    answer->parts = reader->parts;
}

static bool hold_to_equals(const struct reader *reader, const struct reading *reading,
                           const struct check *check)
{
    struct measurement *measurement = reader->measurement;
    struct arena *arena = &reader->runner->scratch;
    const char *expected = placeholders_fill(&reader->workspace->placeholders,
                                             reading->equals->text, arena, &measurement->cause);
    bool is_equal = false;
    if (!expected || !check_equals(check, expected, reading->tolerance, reading->absolute, arena,
                                   &is_equal, &measurement->cause))
        return false;
    measurement->is_as_expected = is_equal;
    if (is_equal)
        return true;
    measurement->status = STATUS_MISMATCH;
    speedup_set_error(&measurement->cause, NULL, false,
                      "its %s is '%.200s', where '%.200s' is expected", reading->key,
                      check->cell.text, expected);
    if (reading->is_numeric)
        error_append(&measurement->cause, " within %g relative and %g absolute", reading->tolerance,
                     reading->absolute);
    return false;
}

static bool read_check(const struct reader *reader, size_t index)
{
    const struct reading *reading = reading_at(reader, index);
    struct measurement *measurement = reader->measurement;
    struct arena *arena = &reader->runner->scratch;
    const struct match *match = require_match(reader, index);
    struct check check;
    if (!match || !(reading->is_numeric ? check_read_number : check_read_text)(
                      match, reading->key, arena, &check, &measurement->cause))
        return false;
    if (!check.cell.is_set) {
        measurement->status = STATUS_MISMATCH;
        return SPEEDUP_FAIL(&measurement->cause, "its answer is NaN or infinite");
    }
    measurement->outputs[reading->column] = check.cell;
    if (reading->exact_column >= 0)
        measurement->outputs[reading->exact_column] = speedup_text(check.exact);
    if (check.doubt) {
        measurement->flags |= FLAG_UNVERIFIED;
        warning_add(reader->runner, reader->repetition, WARNING_DOUBTFUL_CHECK,
                    "the %s '%.40s' of the line '%.80s' %s, so it is flagged unverified",
                    reading->key, check.cell.text, match->line, check.doubt);
    }
    if (reading->equals)
        return hold_to_equals(reader, reading, &check);
    add_part(reader, reading, check.part);
    return true;
}

static bool scan_whole(const struct reader *reader, size_t index, struct whole *whole)
{
    struct speedup_error *error = &reader->measurement->cause;
    const enum source_kind source = reading_at(reader, index)->source;
    if (!*reader->spool && !file_open_temporary(reader->spool, error))
        return false;
    if (source != SOURCE_FILE)
        return whole_read(reader->workspace->streams[source], *reader->spool, whole, error);
    const int descriptor = workspace_open_written(reader->workspace, index, error);
    if (descriptor < 0)
        return false;
    const bool ok = whole_read(descriptor, *reader->spool, whole, error);
    (void)close(descriptor);
    return ok;
}

static bool read_whole(const struct reader *reader, size_t index)
{
    const struct reading *reading = reading_at(reader, index);
    struct measurement *measurement = reader->measurement;
    struct arena *arena = &reader->runner->scratch;
    struct whole whole;
    if (!scan_whole(reader, index, &whole))
        return false;
    if (whole.doubt) {
        measurement->flags |= FLAG_UNVERIFIED;
        warning_add(reader->runner, reader->repetition, WARNING_DOUBTFUL_CHECK,
                    "%s %s, so it is flagged unverified", reading->file, whole.doubt);
    }
    add_part(reader, reading, whole.part);

    const uint64_t digests[] = {whole.part.shape, whole.part.digits, whole.part.values};
    const char *digest = arena_format(arena, &measurement->cause, "0x%016" PRIx64,
                                      hash_bytes(digests, sizeof digests));
    struct speedup_value *cell = &measurement->outputs[reading->column];
    *cell = speedup_real(whole.root_mean_square);
    cell->text = digest;
    if (digest && reading->exact_column >= 0) {
        measurement->outputs[reading->exact_column] = speedup_text(digest);
        cell->text =
            arena_format(arena, &measurement->cause, "of %" PRIu64 " numbers", whole.part.count);
    }
    return cell->text != NULL;
}

static bool read_all(struct reader *reader)
{
    const struct readings *readings = &reader->workspace->program->readings;
    struct measurement *measurement = reader->measurement;
    if (readings->count == 0 || readings->items[0].kind != READING_TIME) {
        measurement->metrics[METRIC_SECONDS] = measurement->metrics[METRIC_WALL_SECONDS];
        measurement->flags |= FLAG_WALL_TIME;
    }
    reader->parts = arena_array(&reader->runner->scratch, MOST_CHECKS, sizeof *reader->parts,
                                &measurement->cause);
    bool ok = reader->parts && findings_search(&reader->findings, measurement);
    for (size_t i = 0; ok && i < readings->count; i++) {
        const struct reading *reading = &readings->items[i];
        if (reading->kind == READING_CHECK)
            ok = reading->regex ? read_check(reader, i) : read_whole(reader, i);
        else
            ok = reading->kind == READING_TIME ? read_time(reader, i) : read_metric(reader, i);
    }
    return ok;
}

void output_read(struct workspace *workspace, int *spool, struct measurement *measurement)
{
    struct reader reader = {workspace->runner, workspace->repetition, workspace, measurement,
                            .findings = {.workspace = workspace}};
    reader.spool = spool;
    measurement->status = STATUS_ERROR;
    if (read_all(&reader))
        measurement->status = STATUS_OK;
    findings_free(&reader.findings);
}
