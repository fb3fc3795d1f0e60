/* Anything that a program prints, under the usual regexes, as a time, a metric and a check; and as
 * the line of a shell. */
#include "runner/output/scan.h"
#include "runner/output/value.h"
#include "runner/shell_line.h"
#include "target.h"

#include <sys/mman.h>
#include <unistd.h>

static void read_match(const struct match *match)
{
    PROMISE(match->text >= match->line && match_end(match) <= strchr(match->line, '\0'));
    if (match->length > LONGEST_MATCH)
        return;
    struct measurement measurement = measurement_empty(STATUS_OK);
    struct duration duration;
    measurement.metrics[COLUMN_WALL_SECONDS] = 1;
    if (duration_read(match, "time", NULL, &duration, &measurement.cause) &&
        reported_time_record(&duration, &measurement)) {
        PROMISE(isnormal(duration.seconds) && duration.seconds > 0);
        PROMISE(isnormal(measurement.metrics[COLUMN_RESOLUTION_SECONDS]));
    }

    struct arena arena = {0};
    struct speedup_error error;
    struct check check;
    if (check_read_text(match, "check", &arena, &check, &error))
        PROMISE(!check.cell.is_set ||
                memmem(check.cell.text, strlen(check.cell.text), match->text, match->length));
    bool is_equal = false;
    if (check_read_number(match, "check", &arena, &check, &error) && check.cell.is_set)
        PROMISE(isfinite(check.part.value) &&
                check_equals(&check, check.exact, 0, 0, &arena, &is_equal, &error) && is_equal);
    static const char *const units[] = {NULL, "ms", "MB/s", "kcells/s"};
    struct printed_quantity quantity;
    for (size_t i = 0; i < SPEEDUP_COUNT(units); i++)
        if (quantity_read(match, "metric", units[i], &quantity, &error))
            PROMISE(isfinite(quantity.value));
    arena_free(&arena);
}

static void read_as_shell(const char *text)
{
    struct buffer word = {0};
    struct shell_line line = {.next = text};
    for (const char *from = text; shell_line_next(&line, &word) != SHELL_END; from = line.next)
        PROMISE(line.next > from && word.length <= (size_t)(line.next - from));
    buffer_free(&word);
}

static void read_as_output(const struct pattern *pattern, const uint8_t *data, size_t size)
{
    static const struct extractor extractors[] = {
        {EXTRACT_TIME, .name = "time", .take = TAKE_SAME},
        {EXTRACT_METRIC, .name = "metric", .take = TAKE_MEAN, .has_take = true},
        {EXTRACT_CHECK, .name = "check", .take = TAKE_MAX, .has_take = true, .is_numeric = true},
    };
    static struct scan scans[SPEEDUP_COUNT(extractors)];
    const int source = memfd_create("output", 0);
    PROMISE(source >= 0 && write(source, data, size) == (ssize_t)size);
    for (size_t i = 0; i < SPEEDUP_COUNT(scans); i++)
        scans[i] = (struct scan){*pattern, .source = source, .reduction.extractor = &extractors[i]};
    scans_run(scans, SPEEDUP_COUNT(scans));
    for (size_t i = 0; i < SPEEDUP_COUNT(scans); i++) {
        const struct reduction *reduction = &scans[i].reduction;
        const struct match match = excerpt_match(&reduction->chosen);
        PROMISE(reduction->count <= size &&
                (reduction->count > 0) == (reduction->chosen.number > 0));
        PROMISE(!strpbrk(match.line, "\033\r\n\b"));
        if (reduction->count > 0 && match.length <= LONGEST_MATCH)
            read_match(&match);
    }
    PROMISE(close(source) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const regexes[] = {"([0-9.]+)", "([0-9]+)$", "([0-9.]+) ?s",
                                          "t ([^ ]+)", "t (.*)",    ".([0-9.eE]{1,3})."};
    static struct pattern patterns[SPEEDUP_COUNT(regexes)];
    char *line = strndup((const char *)data, size);
    PROMISE(line);
    for (size_t i = 0; i < SPEEDUP_COUNT(regexes); i++) {
        struct speedup_error error;
        struct match match;
        PROMISE(patterns[i].text || pattern_compile(&patterns[i], "time", regexes[i], &error));
        struct pattern_search search = pattern_search_of(&patterns[i], line, strlen(line));
        for (int count = 0; count < 4 && pattern_next(&search, false, &match); count++)
            read_match(&match);
    }
    read_as_output(&patterns[size % SPEEDUP_COUNT(patterns)], data, size);
    read_as_shell(line);
    free(line);
    return 0;
}
