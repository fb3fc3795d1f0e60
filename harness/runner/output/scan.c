#include "runner/output/scan.h"

#include "base/error.h"
#include "runner/output/lines.h"

static bool compile(struct pattern *pattern, pattern_compiler *compiler, const struct node *regex,
                    const char *key, struct placeholders *placeholders, const char *unset,
                    struct arena *arena, struct speedup_error *error)
{
    if (!regex)
        return true;
    const char *text = placeholders_expand_regex(placeholders, regex->text, unset, arena, error);
    return (text && compiler(pattern, key, text, error)) || NODE_BLAME(regex, error);
}

bool scan_open(struct scan *scan, const struct extractor *extractor,
               struct placeholders *placeholders, const char *unset, struct arena *arena,
               struct speedup_error *error)
{
    *scan = (struct scan){.reduction.extractor = extractor};
    if (!compile(&scan->pattern, pattern_compile, extractor->regex, extractor->name, placeholders,
                 unset, arena, error) ||
        !compile(&scan->after, pattern_compile_marker, extractor->after, "after", placeholders,
                 unset, arena, error))
        return false;
    if (extractor->equals)
        scan->reduction.expected =
            placeholders_expand(placeholders, extractor->equals, arena, error);
    return !extractor->equals || scan->reduction.expected;
}

void scan_close(struct scan *scan)
{
    pattern_free(&scan->pattern);
    pattern_free(&scan->after);
    descriptor_close(&scan->reduction.list);
}

/* One reading of the first scan's source, for all the scans that have that source. */
struct pass {
    struct scan *first, *end;
};

static void add_matches(struct scan *scan, const struct line *line)
{
    /* A regex such as ([0-9.]+) would take every number of its line. */
    const bool takes_one = scan->pattern.is_bare && !scan->reduction.extractor->has_take;
    struct pattern_search search = pattern_search_of(&scan->pattern, line->text, line->length);
    for (struct match match; !scan->is_done && pattern_next(&search, takes_one, &match);) {
        const size_t start = (size_t)(match.text - line->text);
        if (start >= line->own_start && start < line->own_end)
            scan->is_done = !reduction_add(&scan->reduction, &match);
        if (takes_one)
            return;
    }
}

static bool has_match(const struct scan *scan, const struct line *line)
{
    struct pattern_search search = pattern_search_of(&scan->pattern, line->text, line->length);
    struct match match;
    return pattern_next(&search, true, &match);
}

/* Of a progress line, only the last state with a match counts. */
static void add_final_matches(struct scan *scan, const struct line *line)
{
    struct buffer *redrawn = &scan->redrawn;
    if ((line->is_redrawn || redrawn->length > 0) && has_match(scan, line)) {
        buffer_truncate(redrawn, 0);
        if (line->is_redrawn)
            buffer_add_bytes(redrawn, line->text + line->own_start, line->length - line->own_start);
    }
    if (line->is_redrawn)
        return;
    if (redrawn->length > 0)
        add_matches(scan,
                    &(struct line){redrawn->data, redrawn->length, .own_end = redrawn->length});
    else
        add_matches(scan, line);
    buffer_truncate(redrawn, 0);
}

static void scan_line(struct scan *scan, const struct line *line)
{
    const struct extractor *extractor = scan->reduction.extractor;
    if (scan->after.text && !scan->has_marker)
        scan->has_marker = line->length > 0 && pattern_matches(&scan->after, line->text);
    else if (extractor->has_take || extractor->equals)
        add_matches(scan, line); /* a failure counts even if it is drawn over */
    else
        add_final_matches(scan, line);
}

static bool is_in(const struct pass *pass, const struct scan *scan)
{
    return scan->pattern.text && scan->source == pass->first->source;
}

static bool visit_line(void *context, const struct line *line)
{
    const struct pass *pass = context;
    bool needs_more = false;
    for (struct scan *scan = pass->first; scan < pass->end; scan++) {
        if (is_in(pass, scan) && !scan->is_done) {
            scan_line(scan, line);
            needs_more |= !scan->is_done;
        }
    }
    return needs_more;
}

static void run_pass(struct pass pass)
{
    struct speedup_error error;
    const bool is_read = lines_read(pass.first->source, visit_line, &pass, &error);
    for (struct scan *scan = pass.first; scan < pass.end; scan++) {
        if (!is_in(&pass, scan))
            continue;
        reduction_finish(&scan->reduction);
        if (!is_read || !buffer_check(&scan->redrawn, &error)) {
            scan->reduction.has_failed = true;
            scan->reduction.failure = error;
        }
        buffer_free(&scan->redrawn);
        scan->is_done = true;
    }
}

void scans_run(struct scan *scans, size_t count)
{
    for (struct scan *scan = scans; scan < scans + count; scan++)
        if (scan->pattern.text && !scan->is_done)
            run_pass((struct pass){scan, scans + count});
}

static void run_in_child(void *data, size_t size)
{
    scans_run(data, size / sizeof(struct scan));
}

bool scans_run_within(struct scan *scans, size_t count, double seconds, enum child_event *event,
                      struct speedup_error *error)
{
    return fork_call(run_in_child, scans, count * sizeof *scans, seconds, event, error) ||
           FAIL_WITHIN(error, "cannot search the output: ");
}
