#include "schedule/progress.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double seconds_between_forecasts = 0.25;

static const struct planned_experiment *current(const struct progress *progress)
{
    return progress->forecast.plan->experiments[progress->forecast.experiment];
}

bool progress_open(struct progress *progress, const struct plan *plan, struct speedup_error *error)
{
    const char *terminal = getenv("TERM");
    *progress = (struct progress){
        .forecast = {.plan = plan},
        .shows_time_left = true,
        .is_terminal = isatty(STDOUT_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0),
    };
    size_t most_cases = 1;
    for (size_t e = 0; e < plan->count; e++) {
        const struct design *design = &plan->experiments[e]->design;
        if (design->cases_per_problem > most_cases)
            most_cases = design->cases_per_problem;
        for (size_t p = plan->shard.index; p < design->problem_count; p += plan->shard.count)
            progress->forecast.total_cases += plan->experiments[e]->sizes[p].runnable_cases;
    }
    progress->forecast.paces = calloc(most_cases, sizeof *progress->forecast.paces);
    return progress->forecast.paces || FAIL_NO_MEMORY(error);
}

/* A run goes on when nobody reads its output any more, so failed writes are ignored throughout. */
static void clear_line(struct progress *progress)
{
    if (progress->is_line_shown)
        (void)fputs("\r\033[K", stdout);
    progress->is_line_shown = false;
    (void)fflush(stdout);
}

static void say(struct progress *progress, FILE *stream, struct buffer *line)
{
    clear_line(progress);
    (void)fprintf(stream, "%s\n", buffer_text(line));
    (void)fflush(stream);
    buffer_free(line);
}

static void say_once(struct progress *progress, FILE *stream, struct buffer *line)
{
    size_t number = 0;
    struct speedup_error ignored; /* at worst the line is said again */
    if (catalogue_find(&progress->said, buffer_text(line), line->length, &number)) {
        buffer_free(line);
        return;
    }
    (void)catalogue_add(&progress->said, buffer_text(line), line->length, &number, &ignored);
    say(progress, stream, line);
}

void progress_close(struct progress *progress)
{
    clear_line(progress);
    free(progress->forecast.paces);
    catalogue_free(&progress->said);
    *progress = (struct progress){0};
}

void progress_start_experiment(struct progress *progress, size_t index)
{
    progress->forecast.experiment = index;
    memset(progress->forecast.paces, 0,
           current(progress)->design.cases_per_problem * sizeof *progress->forecast.paces);
}

void progress_start_problem(struct progress *progress, const struct planned_problem *problem)
{
    progress->problem = problem;
    progress->forecast.problem = problem->index;
    for (size_t i = 0; i < problem->measured_count; i++)
        if (problem->cases[i].skip_reason)
            progress->forecast.paces[i].is_known = false;
    progress->problem_start = clock_nanoseconds();

    struct buffer line = {0};
    if (*problem->note) {
        buffer_add(&line, problem->note);
        say_once(progress, stdout, &line);
    }
    if (*problem->warning) {
        buffer_format(&line, "warning: %s", problem->warning);
        say_once(progress, stderr, &line);
    }
}

static void add_problem(const struct progress *progress, struct buffer *line)
{
    const struct design *design = &current(progress)->design;
    buffer_format(line, "%s %zu/%zu ", design->config.name, progress->problem->index + 1,
                  design->problem_count);
    problem_name(design, progress->problem, line);
}

void progress_finish_problem(struct progress *progress, const char *outcome)
{
    const double seconds = clock_seconds_since(progress->problem_start);
    progress->forecast.seconds_done += seconds;
    progress->forecast.cases_done +=
        current(progress)->sizes[progress->problem->index].runnable_cases;
    if (!outcome)
        return;
    struct buffer line = {0};
    add_problem(progress, &line);
    buffer_format(&line, ": %s (%s)", outcome, number_duration(seconds).text);
    say(progress, stdout, &line);
}

static void add_time_left(struct progress *progress, struct buffer *line)
{
    if (progress->last_forecast == 0 ||
        clock_seconds_since(progress->last_forecast) > seconds_between_forecasts) {
        progress->seconds_left = forecast_seconds_left(
            &progress->forecast, clock_seconds_since(progress->problem_start));
        progress->last_forecast = clock_nanoseconds();
    }
    buffer_format(line, "[%zu/%zu cases", progress->forecast.cases_done,
                  progress->forecast.total_cases);
    if (progress->shows_time_left && progress->seconds_left >= 0)
        buffer_format(line, ", about %s left",
                      number_duration(fmax(1, round(progress->seconds_left))).text);
    buffer_add(line, "] ");
}

void progress_activity(struct progress *progress, const struct planned_case *planned,
                       const char *activity)
{
    if (!progress->is_terminal)
        return;
    struct buffer line = {0};
    add_time_left(progress, &line);
    add_problem(progress, &line);
    buffer_add(&line, ": ");
    case_name(&current(progress)->design, planned, &line);
    buffer_format(&line, ", %s", activity);

    /* A line that wraps could not be erased. */
    struct winsize window = {0};
    const bool has_size = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    (void)printf("\r%.*s\033[K", (has_size ? window.ws_col : 80) - 1, buffer_text(&line));
    (void)fflush(stdout);
    progress->is_line_shown = true;
    buffer_free(&line);
}

static bool is_measured(const struct progress *progress, const struct planned_case *planned)
{
    return planned < progress->problem->cases + progress->problem->measured_count;
}

void progress_learn(struct progress *progress, const struct planned_case *planned,
                    double seconds_per_step, double overhead_seconds)
{
    if (is_measured(progress, planned))
        progress->forecast.paces[planned - progress->problem->cases] =
            forecast_pace(&current(progress)->sizes[progress->problem->index], seconds_per_step,
                          overhead_seconds);
}

void progress_skip(struct progress *progress, const struct planned_case *planned,
                   const char *reason)
{
    struct buffer line = {0};
    buffer_format(&line, "warning: skipped %s cases: %s", planned->implementation->backend->name,
                  reason);
    say_once(progress, stderr, &line);
}

void progress_failure(struct progress *progress, const struct planned_case *planned,
                      enum status status, const char *reason, const char *folder, const char *log)
{
    struct buffer line = {0};
    buffer_add(&line, is_measured(progress, planned) ? "failed: " : "warning: cannot check with ");
    case_name(&current(progress)->design, planned, &line);
    buffer_add(&line, " in ");
    add_problem(progress, &line);
    buffer_format(&line, ": %s: %s", status_names[status], reason);
    if (log)
        buffer_format(&line, "; see %s/%s", folder, log);
    say(progress, stderr, &line);
}
