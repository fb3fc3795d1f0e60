#include "schedule/progress.h"

#include "base/number.h"
#include "base/terminal.h"
#include "plan/problem.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double seconds_between_forecasts = 0.25;
static const double seconds_between_lines = 10; /* where there is no status line */

struct progress {
    const struct scheduler *scheduler;
    bool is_terminal, is_line_shown, shows_time_left, is_open_ended;
    char search[128]; /* how far a search has come; "" outside one */
    int64_t round;
    double seconds_to_span, seconds_left;
    double problem_start, last_forecast; /* by now_measuring; 0 before the first */
    double last_line;                    /* by now; likewise */
    struct hash_table said;              /* notes and warnings, each shown once */
};

static double now(const struct progress *progress)
{
    return (double)progress->scheduler->clock->nanoseconds() / 1e9;
}

static double now_measuring(const struct progress *progress)
{
    return now(progress) - progress->scheduler->build_seconds - progress->scheduler->waited;
}

bool progress_open(struct scheduler *scheduler, bool shows_time_left)
{
    const char *terminal = getenv("TERM");
    const bool is_terminal = isatty(STDOUT_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    scheduler->progress =
        arena_array(&scheduler->arena, 1, sizeof(struct progress), scheduler->status.error);
    if (scheduler->progress)
        *scheduler->progress =
            (struct progress){scheduler, is_terminal, .shows_time_left = shows_time_left};
    return scheduler->progress != NULL;
}

/* A run goes on when nobody reads its output any more, so failed writes are ignored throughout. */
static void clear_line(struct progress *progress)
{
    if (progress->is_line_shown)
        (void)fputs("\r\033[K", stdout);
    progress->is_line_shown = false;
    (void)fflush(stdout);
}

void progress_close(struct scheduler *scheduler)
{
    if (!scheduler->progress)
        return;
    clear_line(scheduler->progress);
    hash_table_free(&scheduler->progress->said);
}

/* Frees the line, as does the next function. */
static void say(struct progress *progress, FILE *stream, struct buffer *line)
{
    clear_line(progress);
    terminal_say(stream, "%s", buffer_text(line));
    (void)fflush(stream);
    progress->last_line = now(progress);
    buffer_free(line);
}

static bool is_new(struct progress *progress, const char *text)
{
    const size_t known = progress->said.count;
    struct speedup_error ignored; /* at worst it is said again */
    return !hash_table_intern(&progress->said, text, &ignored) || progress->said.count > known;
}

static void say_once(struct progress *progress, FILE *stream, struct buffer *line)
{
    if (is_new(progress, buffer_text(line)))
        say(progress, stream, line);
    buffer_free(line);
}

/* Whether it is time for a line that only shows that the run goes on. */
static bool is_overdue(const struct progress *progress)
{
    return !progress->is_terminal && progress->last_line != 0 &&
           now(progress) - progress->last_line >= seconds_between_lines;
}

static void add_problem(const struct measured_problem *problem, struct buffer *line)
{
    const struct design *design = problem->design;
    if (problem->experiment->side->name)
        buffer_format(line, "%s: ", problem->experiment->side->name);
    buffer_format(line, "%s %zu/%zu ", design->config.name, problem->planned.index + 1,
                  design->problem_count);
    problem_name(design, &problem->planned, line);
}

/* The start of a line about a case. */
static struct buffer case_line(const char *prefix, const struct measured_case *measured)
{
    struct buffer line = {0};
    buffer_add(&line, prefix);
    case_name(measured->problem->design, measured->planned, &line);
    buffer_add(&line, " in ");
    add_problem(measured->problem, &line);
    return line;
}

void progress_start_problem(const struct measured_problem *problem)
{
    struct progress *progress = problem->scheduler->progress;
    progress->problem_start = now_measuring(progress);
    struct buffer line = {0};
    if (*problem->planned.note) {
        buffer_add(&line, problem->planned.note);
        say_once(progress, stdout, &line);
    }
    if (*problem->planned.warning) {
        buffer_format(&line, "warning: %s", problem->planned.warning);
        say_once(progress, stderr, &line);
    }
}

void progress_finish_problem(const struct measured_problem *problem, const char *outcome)
{
    struct progress *progress = problem->scheduler->progress;
    struct buffer line = {0};
    add_problem(problem, &line);
    buffer_format(&line, ": %s (%s)", outcome,
                  number_duration(now_measuring(progress) - progress->problem_start).text);
    say(progress, stdout, &line);
}

/* Negative until there is a basis. */
static double seconds_left(const struct progress *progress, bool is_learning)
{
    const struct forecast *forecasts = progress->scheduler->forecasts;
    const size_t sides = progress->scheduler->side_count;
    const double elapsed = (now_measuring(progress) - progress->problem_start) / (double)sides;
    double seconds = fmax(0, progress->scheduler->seconds_owed); /* rounding may leave less */
    for (size_t side = 0; is_learning && side < sides; side++) {
        const double left = forecast_seconds_left(&forecasts[side], elapsed);
        if (left < 0)
            return left;
        seconds += left;
    }
    return fmax(seconds, progress->seconds_to_span);
}

static bool is_learning(const struct scheduler *scheduler)
{
    return scheduler->forecasts[0].is_learning || scheduler->forecasts[1].is_learning;
}

double progress_seconds_left(const struct scheduler *scheduler)
{
    struct progress *progress = scheduler->progress;
    const double age = now_measuring(progress) - progress->last_forecast;
    if (progress->last_forecast != 0 && progress->seconds_left > 0 &&
        age < seconds_between_forecasts)
        return fmax(0, progress->seconds_left - age);
    progress->seconds_left = seconds_left(progress, is_learning(scheduler));
    progress->last_forecast = now_measuring(progress);
    return progress->seconds_left;
}

/* The run is taken to go on waiting as much as it has so far, until `max_wait` is used up. */
static double seconds_to_wait(const struct scheduler *scheduler, double left)
{
    const double done = scheduler->seconds - scheduler->resumed_seconds;
    const double unused = fmax(0, scheduler->most_wait - scheduler->waited);
    return done > 0 ? fmin(left * scheduler->waited / done, unused) : 0;
}

static void add_time_left(struct progress *progress, struct buffer *line)
{
    const struct scheduler *scheduler = progress->scheduler;
    const struct forecast *forecasts = scheduler->forecasts;
    const double left = progress_seconds_left(scheduler);
    if (progress->round > 0)
        buffer_format(line, "round %" PRId64, progress->round);
    if (is_learning(scheduler))
        buffer_format(line, "%s%zu/%zu cases", progress->round > 0 ? ", " : "",
                      forecasts[0].cases_done + forecasts[1].cases_done,
                      forecasts[0].total_cases + forecasts[1].total_cases);
    if (!progress->shows_time_left || left < 0)
        return;
    if (progress->is_open_ended && left < 1)
        buffer_add(line, ", until precise");
    else
        buffer_format(
            line, ", %s %s left", progress->is_open_ended ? "at least" : "about",
            number_duration(fmax(1, round(left + seconds_to_wait(scheduler, left)))).text);
}

void progress_start_round(struct scheduler *scheduler, int64_t round, double seconds_to_span,
                          bool is_open_ended)
{
    struct progress *progress = scheduler->progress;
    progress->round = round;
    progress->seconds_to_span = seconds_to_span;
    progress->is_open_ended = is_open_ended;
    if (round == 1 || !is_overdue(progress))
        return;
    struct buffer line = {0};
    add_time_left(progress, &line);
    say(progress, stdout, &line);
}

void progress_search(struct measured_problem *problem, const char *status, const char *line,
                     bool is_news)
{
    struct progress *progress = problem->scheduler->progress;
    (void)snprintf(progress->search, sizeof progress->search, "%s", status);
    if (!is_news && !is_overdue(progress))
        return;
    struct buffer whole = {0};
    add_problem(problem, &whole);
    buffer_format(&whole, ": %s", line);
    say(progress, stdout, &whole);
}

void progress_activity(const struct measured_case *measured, const char *activity)
{
    struct progress *progress = measured->problem->scheduler->progress;
    if (!progress->is_terminal)
        return;
    struct buffer line = {0};
    buffer_format(&line, "[%s", progress->search);
    if (!*progress->search)
        add_time_left(progress, &line);
    buffer_add(&line, "] ");
    add_problem(measured->problem, &line);
    buffer_add(&line, ": ");
    case_name(measured->problem->design, measured->planned, &line);
    buffer_format(&line, ", %s", activity);
    terminal_overwrite(stdout, buffer_text(&line));
    (void)fflush(stdout);
    progress->is_line_shown = true;
    buffer_free(&line);
}

void progress_warnings(const struct measured_case *measured, const char *lines)
{
    for (const char *end = NULL; (end = strchr(lines, '\n')); lines = end + 1) {
        struct buffer line = case_line("warning: ", measured);
        buffer_format(&line, ": %.*s", (int)(end - lines), lines);
        say(measured->problem->scheduler->progress, stderr, &line);
    }
}

void progress_status(const struct measured_case *measured, const char *log)
{
    struct progress *progress = measured->problem->scheduler->progress;
    struct buffer line = {0};
    if (measured->status == STATUS_SKIPPED) {
        const char *name = measured_name(measured);
        buffer_format(&line, "warning: skipped %.*s cases: %s", (int)strcspn(name, "/"), name,
                      measured->reason);
        say_once(progress, stderr, &line);
        return;
    }
    /* One mistake in a source fails every case that is built from it. */
    if (log && strstr(log, "/build-") && !is_new(progress, measured->reason))
        return;
    line = case_line(measured->is_listed ? "failed: " : "warning: cannot check with ", measured);
    buffer_format(&line, ": %s: %s", status_names[measured->status], measured->reason);
    if (log)
        buffer_format(&line, "; see %s/%s", measured->problem->experiment->folder, log);
    say(progress, stderr, &line);
}
