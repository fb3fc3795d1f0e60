#include "runner/command/finding.h"

#include "base/error.h"
#include "base/file.h"

#include <unistd.h>

static const struct reading *reading_at(const struct findings *findings, size_t index)
{
    return &findings->workspace->program->readings.items[index];
}

static bool compile_with_values(struct workspace *workspace, const struct node *node,
                                const char *key, pattern_compiler *compile, struct pattern *pattern,
                                struct speedup_error *error)
{
    struct buffer regex = {0};
    const char *text =
        placeholders_expand_regex(&workspace->placeholders, node->text, "", &regex, error)
            ? arena_copy(&workspace->runner->scratch, buffer_text(&regex), error)
            : NULL;
    buffer_free(&regex);
    return text && compile(pattern, key, text, error);
}

/* Of a metric, any implementation may have given it. */
static const char *unit_of(const struct workspace *workspace, const struct reading *reading)
{
    const char *unit = reading->kind == READING_METRIC
                           ? workspace->runner->outputs[reading->column].unit
                           : reading->unit;
    return unit && *unit ? unit : NULL;
}

static bool prepare_scan(struct findings *findings, size_t index, struct speedup_error *error)
{
    struct workspace *workspace = findings->workspace;
    const struct reading *reading = reading_at(findings, index);
    struct scan *scan = &findings->scans[index];
    scan->pattern = &findings->patterns[index];
    scan->after = reading->after ? &findings->markers[index] : NULL;
    scan->tally.reading = reading;
    scan->tally.unit = unit_of(workspace, reading);
    if (reading->equals)
        scan->tally.expected = placeholders_fill(&workspace->placeholders, reading->equals->text,
                                                 &workspace->runner->scratch, error);
    return (!reading->equals || scan->tally.expected) &&
           compile_with_values(workspace, reading->regex, reading->key, pattern_compile,
                               &findings->patterns[index], error) &&
           (!reading->after ||
            compile_with_values(workspace, reading->after, "after", pattern_compile_marker,
                                &findings->markers[index], error)) &&
           workspace_source(workspace, index, &scan->source, error) &&
           (!reading_is_whole(reading) || file_open_temporary(&scan->tally.list, error));
}

bool findings_search(struct findings *findings, struct measurement *measurement)
{
    struct workspace *workspace = findings->workspace;
    struct speedup_error *error = &measurement->cause;
    const size_t reading_count = workspace->program->readings.count;
    findings->scans =
        arena_array(&workspace->runner->scratch, reading_count, sizeof *findings->scans, error);
    if (!findings->scans)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < reading_count; i++) {
        if (!reading_at(findings, i)->regex)
            continue;
        if (!prepare_scan(findings, i, error))
            return false;
        count = i + 1;
    }
    const double timeout = workspace->runner->config->timeout;
    enum child_event event = CHILD_ENDED;
    if (count > 0 && !scrape_within(findings->scans, count, timeout, &event, error))
        return false;
    if (event == CHILD_ENDED)
        return true;
    /* An interrupted repetition is dropped, whatever its status. */
    measurement->status = STATUS_TIMEOUT;
    return SPEEDUP_FAIL(error,
                        "the program ended, but searching its output reached the timeout of %g s; "
                        "use a simpler regex",
                        timeout);
}

/* This search only improves a message, so one that fails has found nothing. */
static bool is_in(const struct findings *findings, size_t index, struct capture *stream)
{
    const struct reading first = {.take = TAKE_FIRST};
    struct scan scan = {findings->scans[index].pattern, findings->scans[index].after,
                        .tally.reading = &first};
    enum child_event event = CHILD_ENDED;
    struct speedup_error ignored;
    return capture_open(stream, &scan.source, &ignored) &&
           scrape_within(&scan, 1, findings->workspace->runner->config->timeout, &event,
                         &ignored) &&
           scan.tally.count > 0;
}

static bool refuse_unmatched(const struct findings *findings, size_t index,
                             struct speedup_error *error)
{
    static const char *const streams[] = {"the output", "standard error"};
    const struct reading *reading = reading_at(findings, index);
    const struct scan *scan = &findings->scans[index];
    speedup_set_error(error, NULL, false, "no line of %s matches %s for %s%s",
                      reading->source == SOURCE_FILE ? reading->file : streams[reading->source],
                      scan->after && !scan->has_marker ? "'after'" : "the regex", reading->key,
                      scan->has_marker ? " after the line that 'after' matches" : "");
    struct transcript *transcript = &findings->workspace->runner->transcript;
    if (reading->source != SOURCE_STDERR && is_in(findings, index, &transcript->errors))
        error_append(error,
                     "; one on standard error (stderr) does: write {regex: ..., from: stderr}");
    else if (reading->source != SOURCE_STDOUT && is_in(findings, index, &transcript->output))
        error_append(error, "; one on standard output does: leave out 'from'");
    return false;
}

bool findings_require(const struct findings *findings, size_t reading, struct match *match,
                      struct speedup_error *error)
{
    const struct match_tally *tally = &findings->scans[reading].tally;
    if (tally->has_failed) {
        *error = tally->failure;
        return false;
    }
    if (tally->count == 0)
        return refuse_unmatched(findings, reading, error);
    *match = excerpt_match(&tally->chosen);
    return match->length <= LONGEST_MATCH ||
           SPEEDUP_FAIL(error, "the %s is longer than the limit of %d bytes", tally->reading->key,
                        LONGEST_MATCH);
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->workspace->program->readings.count; i++) {
        pattern_free(&findings->patterns[i]);
        pattern_free(&findings->markers[i]);
        if (findings->scans && findings->scans[i].tally.list)
            (void)close(findings->scans[i].tally.list);
    }
}
