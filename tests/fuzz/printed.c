/* Any line that a program prints, under the usual regexes, as a time and as a check; and as the
 * line of a shell. */
#include "runner/command/check.h"
#include "runner/command/own_time.h"
#include "runner/command/pattern.h"
#include "runner/command/shell_line.h"
#include "target.h"

static void read_match(const struct match *match)
{
    PROMISE(match->text >= match->line && match_end(match) <= strchr(match->line, '\0'));
    if (match->length > LONGEST_MATCH)
        return;
    struct measurement measurement = measurement_empty(STATUS_OK);
    struct duration duration;
    measurement.metrics[METRIC_WALL_SECONDS] = 1;
    if (own_time_read(match, NULL, &duration, &measurement)) {
        PROMISE(isnormal(duration.seconds) && duration.seconds > 0);
        PROMISE(isnormal(measurement.metrics[METRIC_RESOLUTION_SECONDS]));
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
    (void)own_time_read(match, "ms", &duration, &measurement);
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
        if (pattern_find(&patterns[i], line, &match))
            read_match(&match);
        if (pattern_find_stand_in(&patterns[i], line, &match))
            read_match(&match);
    }
    read_as_shell(line);
    free(line);
    return 0;
}
