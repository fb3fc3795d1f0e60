#include "runner/command/finding.h"

#include "base/error.h"

#include <string.h>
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

static bool open_file(struct findings *findings, size_t index, struct speedup_error *error)
{
    const int descriptor = workspace_open_written(findings->workspace, index, error);
    if (descriptor < 0)
        return false;
    struct capture capture = {0};
    const bool ok = capture_file(&capture, descriptor, error) &&
                    scrape_open(&capture, &findings->texts[index], error);
    buffer_free(&capture.kept);
    (void)close(descriptor);
    return ok;
}

static bool open_source(struct findings *findings, size_t index, struct speedup_error *error)
{
    const struct workspace *workspace = findings->workspace;
    const enum source_kind source = reading_at(findings, index)->source;
    for (size_t i = 0; i < index; i++) {
        if (findings->sources[i] && reading_at(findings, i)->source == source &&
            (source != SOURCE_FILE || strcmp(workspace->paths[i], workspace->paths[index]) == 0)) {
            findings->sources[index] = findings->sources[i];
            return true;
        }
    }
    const struct transcript *transcript = &workspace->runner->transcript;
    findings->sources[index] = &findings->texts[index];
    if (source == SOURCE_FILE)
        return open_file(findings, index, error);
    return scrape_open(source == SOURCE_STDOUT ? &transcript->output : &transcript->errors,
                       &findings->texts[index], error);
}

static struct scan search_in(const struct findings *findings, size_t index,
                             const struct printed *printed)
{
    struct scan search = scrape_search_in(printed, &findings->patterns[index]);
    search.after = reading_at(findings, index)->after ? &findings->markers[index] : NULL;
    return search;
}

bool findings_search(struct findings *findings, struct measurement *measurement)
{
    struct workspace *workspace = findings->workspace;
    struct speedup_error *error = &measurement->cause;
    size_t count = 0;
    for (size_t i = 0; i < workspace->program->readings.count; i++) {
        const struct reading *reading = reading_at(findings, i);
        if (!reading->regex)
            continue;
        if (!compile_with_values(workspace, reading->regex, reading->key, pattern_compile,
                                 &findings->patterns[i], error) ||
            (reading->after &&
             !compile_with_values(workspace, reading->after, "after", pattern_compile_marker,
                                  &findings->markers[i], error)) ||
            !open_source(findings, i, error))
            return false;
        findings->searches[i] = search_in(findings, i, findings->sources[i]);
        count = i + 1;
    }
    const double timeout = workspace->runner->config->timeout;
    enum child_event event = CHILD_ENDED;
    if (count > 0 && !scrape_run(findings->searches, count, timeout, &event, error))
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

/* For a search that only improves a message: one that fails has found nothing. */
static bool finds(const struct findings *findings, struct scan search)
{
    enum child_event event = CHILD_ENDED;
    struct speedup_error ignored;
    return scrape_run(&search, 1, findings->workspace->runner->config->timeout, &event, &ignored) &&
           event == CHILD_ENDED && search.is_found;
}

static bool is_in(const struct findings *findings, size_t index, const struct capture *stream)
{
    struct printed printed = {0};
    struct speedup_error ignored;
    const bool is_found = scrape_open(stream, &printed, &ignored) &&
                          finds(findings, search_in(findings, index, &printed));
    scrape_close(&printed);
    return is_found;
}

bool findings_require(const struct findings *findings, size_t reading, struct speedup_error *error)
{
    static const char *const streams[] = {"the output", "standard error"};
    const struct reading *item = reading_at(findings, reading);
    const struct scan *search = &findings->searches[reading];
    if (search->is_found)
        return search->match.length <= LONGEST_MATCH ||
               SPEEDUP_FAIL(error, "the %s is longer than the limit of %d bytes", item->key,
                            LONGEST_MATCH);
    const bool lacks_marker = search->after && !search->has_marker;
    speedup_set_error(error, NULL, false, "no line of %s matches %s for %s%s%s",
                      item->source == SOURCE_FILE ? item->file : streams[item->source],
                      lacks_marker ? "'after'" : "the regex", item->key,
                      search->has_marker ? " after the line that 'after' matches" : "",
                      search->gap ? " (only its first and last 4 MiB are searched)" : "");
    const struct transcript *transcript = &findings->workspace->runner->transcript;
    if (item->source != SOURCE_STDERR && is_in(findings, reading, &transcript->errors))
        error_append(error,
                     "; one on standard error (stderr) does: write {regex: ..., from: stderr}");
    else if (item->source != SOURCE_STDOUT && is_in(findings, reading, &transcript->output))
        error_append(error, "; one on standard output does: leave out 'from'");
    return false;
}

bool findings_have_earlier(const struct findings *findings, size_t reading)
{
    struct scan earlier = findings->searches[reading];
    earlier.end = earlier.match.line;
    return !earlier.after && finds(findings, earlier);
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < MOST_READINGS; i++) {
        pattern_free(&findings->patterns[i]);
        pattern_free(&findings->markers[i]);
        scrape_close(&findings->texts[i]);
    }
}
