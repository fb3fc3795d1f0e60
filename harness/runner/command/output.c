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
#include <string.h>

/* The words after the first value of each metric that has no `unit`, by experiment and name. It is
 * for all runners, since the two sides of `ab` are compared too. */
static struct {
    struct hash_table names;
    const char **units;
} first_printed;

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

static const struct match_tally *tally_at(const struct reader *reader, size_t index)
{
    return &reader->findings.scans[index].tally;
}

/* Fails, with the cause set, unless the reading found what its regex is meant for. */
static bool require_match(const struct reader *reader, size_t index, struct match *match)
{
    const struct reading *reading = reading_at(reader, index);
    struct speedup_error *error = &reader->measurement->cause;
    if (!findings_require(&reader->findings, index, match, error))
        return false;
    /* NaN is an answer, and a wrong one. */
    const enum numeral_fault fault = numeral_fault_of(match);
    return !match->is_stand_in || (reading->kind == READING_CHECK && fault == NUMERAL_NOT_FINITE) ||
           SPEEDUP_FAIL(error, "a line that gives the %s has '%.*s' in its place, which %s",
                        reading->key, (int)match->length, match->text,
                        fault == NUMERAL_OVERFLOWED ? "overflowed its field"
                        : fault == NUMERAL_NOT_FINITE
                            ? "is not a finite number"
                            : "has a sign or an exponent that the regex does not take");
}

static bool has_total(const struct match_tally *tally)
{
    return reading_is_total(tally->reading) && !tally->is_spoilt;
}

static void warn_of_excess(const struct reader *reader, size_t index,
                           const struct duration *duration)
{
    const struct measurement *measurement = reader->measurement;
    warning_add(reader->runner, reader->repetition, WARNING_EXCEEDS_WALL_TIME,
                "it reports %s, but its process lived %s, so it is flagged exceeds-wall-time; %s",
                number_duration(duration->seconds).text,
                number_duration(measurement->metrics[COLUMN_WALL_SECONDS]).text,
                own_time_likely_cause(measurement, duration, reader->repetition->threads,
                                      tally_at(reader, index)->count > 1));
}

static bool read_time(const struct reader *reader, size_t index)
{
    const struct match_tally *tally = tally_at(reader, index);
    struct measurement *measurement = reader->measurement;
    struct match match;
    struct duration duration;
    if (!require_match(reader, index, &match) ||
        !duration_read(&match, "time", tally->unit, &duration, &measurement->cause))
        return false;
    duration = has_total(tally) ? tally->total : duration;
    if (!own_time_record(&duration, measurement))
        return false;
    if (measurement->flags & FLAG_EXCEEDS_WALL_TIME)
        warn_of_excess(reader, index, &duration);
    return true;
}

static bool hold_to_first_unit(const struct reader *reader, const char *key, const char *unit)
{
    struct speedup_error *error = &reader->measurement->cause;
    struct hash_table *names = &first_printed.names;
    const char *name =
        arena_format(&reader->runner->scratch, error, "%s/%s", reader->runner->config->name, key);
    size_t number = 0;
    if (!name)
        return false;
    if (hash_table_find(names, name, strlen(name), &number))
        return quantity_require_like(key, unit, first_printed.units[number], error);
    const char **units =
        arena_grow(&names->arena, first_printed.units, names->count, sizeof *units, error);
    if (!units)
        return false;
    first_printed.units = units;
    units[names->count] = arena_copy(&names->arena, unit, error);
    return units[names->count] && hash_table_add(names, name, strlen(name), &number, error);
}

static bool read_metric(const struct reader *reader, size_t index)
{
    const struct reading *metric = reading_at(reader, index);
    const struct match_tally *tally = tally_at(reader, index);
    struct match match;
    struct printed_quantity quantity;
    if (!require_match(reader, index, &match) ||
        !quantity_read(&match, metric->key, tally->unit, &quantity, &reader->measurement->cause))
        return false;
    reader->measurement->outputs[metric->column] =
        speedup_real(has_total(tally) ? tally->total.seconds : quantity.value);
    if (metric->companion >= 0 && quantity.has_unit) {
        const char *unit =
            arena_copy(&reader->runner->scratch, quantity.unit, &reader->measurement->cause);
        if (!unit)
            return false;
        reader->measurement->outputs[metric->companion] = speedup_text(unit);
    }
    return quantity.is_converted || hold_to_first_unit(reader, metric->key, quantity.unit);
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
                           const char *expected, const struct check *check)
{
    struct measurement *measurement = reader->measurement;
    bool is_equal = false;
    if (!check_equals(check, expected, reading->tolerance, reading->absolute,
                      &reader->runner->scratch, &is_equal, &measurement->cause))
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

/* Reads the match that counts, or else the total as if it had been printed. */
static bool find_check(const struct reader *reader, size_t index, struct check *check)
{
    const struct reading *reading = reading_at(reader, index);
    const struct match_tally *tally = tally_at(reader, index);
    struct measurement *measurement = reader->measurement;
    const struct number_text total = number_exact(tally->total.seconds);
    struct match match;
    if (!require_match(reader, index, &match))
        return false;
    if (has_total(tally))
        match = (struct match){total.text, total.text, .length = strlen(total.text)};
    if (!(reading->is_numeric ? check_read_number : check_read_text)(
            &match, reading->key, &reader->runner->scratch, check, &measurement->cause))
        return false;
    if (!check->cell.is_set) {
        measurement->status = STATUS_MISMATCH;
        return SPEEDUP_FAIL(&measurement->cause, "its answer is NaN or infinite");
    }
    const char *doubt = reading->drops_group ? "leaves out the regex's second group" : check->doubt;
    if (doubt) {
        measurement->flags |= FLAG_UNVERIFIED;
        warning_add(reader->runner, reader->repetition, WARNING_DOUBTFUL_CHECK,
                    "the %s '%.40s' of the line '%.80s' %s, so it is flagged unverified",
                    reading->key, check->cell.text, match.line, doubt);
    }
    return true;
}

static bool read_check(const struct reader *reader, size_t index)
{
    const struct reading *reading = reading_at(reader, index);
    struct measurement *measurement = reader->measurement;
    struct check check;
    if (!find_check(reader, index, &check))
        return false;
    measurement->outputs[reading->column] = check.cell;
    if (reading->companion >= 0)
        measurement->outputs[reading->companion] = speedup_text(check.exact);
    if (reading->equals)
        return hold_to_equals(reader, reading, tally_at(reader, index)->expected, &check);
    add_part(reader, reading, check.part);
    return true;
}

/* Of `take: all`, the list of its matches is the file. */
static bool scan_whole(const struct reader *reader, size_t index, struct whole *whole)
{
    struct speedup_error *error = &reader->measurement->cause;
    int source = tally_at(reader, index)->list;
    struct check check;
    return (source ? find_check(reader, index, &check)
                   : workspace_source(reader->workspace, index, &source, error)) &&
           (*reader->spool || file_open_temporary(reader->spool, error)) &&
           whole_read(source, *reader->spool, whole, error);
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
                    "%s %s, so it is flagged unverified",
                    reading->regex ? reading->key : reading->file, whole.doubt);
    }
    add_part(reader, reading, whole.part);

    const uint64_t digests[] = {whole.part.shape, whole.part.digits, whole.part.values};
    const char *digest = arena_format(arena, &measurement->cause, "0x%016" PRIx64,
                                      hash_bytes(digests, sizeof digests));
    struct speedup_value *cell = &measurement->outputs[reading->column];
    *cell = speedup_real(whole.root_mean_square);
    cell->text = digest;
    if (digest && reading->companion >= 0) {
        measurement->outputs[reading->companion] = speedup_text(digest);
        cell->text =
            arena_format(arena, &measurement->cause, "of %" PRIu64 " numbers", whole.part.count);
    }
    return cell->text != NULL;
}

/* Says which of several matches was at fault. */
static void locate_failure(const struct match_tally *tally, struct speedup_error *error)
{
    if (!tally->is_spoilt || tally->has_failed || tally->count < 2)
        return;
    error_append(error, " (match %" PRIu64 " of %" PRIu64 "%s)", tally->chosen.number, tally->count,
                 tally->reading->has_take ? "" : "; without 'take', all count");
}

static bool read_one(const struct reader *reader, size_t index)
{
    const struct reading *reading = reading_at(reader, index);
    if (reading->kind == READING_CHECK)
        return (reading_is_whole(reading) ? read_whole : read_check)(reader, index);
    return (reading->kind == READING_TIME ? read_time : read_metric)(reader, index);
}

static bool read_all(struct reader *reader)
{
    const struct readings *readings = &reader->workspace->program->readings;
    struct measurement *measurement = reader->measurement;
    if (readings->count == 0 || readings->items[0].kind != READING_TIME) {
        measurement->metrics[COLUMN_SECONDS] = measurement->metrics[COLUMN_WALL_SECONDS];
        measurement->flags |= FLAG_WALL_TIME;
    }
    reader->parts = arena_array(&reader->runner->scratch, MOST_CHECKS, sizeof *reader->parts,
                                &measurement->cause);
    bool ok = reader->parts && findings_search(&reader->findings, measurement);
    for (size_t i = 0; ok && i < readings->count; i++) {
        ok = read_one(reader, i);
        if (!ok)
            locate_failure(tally_at(reader, i), &measurement->cause);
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
