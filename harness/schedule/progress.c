#include "schedule/progress.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/number.h"
#include "base/terminal.h"
#include "plan/problem.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double seconds_between_forecasts = 0.25;
static const double seconds_between_lines = 10; /* where there is no status line */

static const struct planned_experiment *experiment_at(const struct progress *progress,
                                                      const struct whereabouts *at)
{
    return progress->forecasts[at->side].plan->experiments[at->experiment];
}

bool progress_add_side(struct progress *progress, const struct plan *plan, const char *name,
                       struct speedup_error *error)
{
    const char *terminal = getenv("TERM");
    progress->is_terminal = isatty(STDOUT_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    progress->side_names[progress->side_count] = name;
    struct forecast *forecast = &progress->forecasts[progress->side_count++];
    forecast->plan = plan;
    size_t most_cases = 1;
    for (size_t e = 0; e < plan->count; e++) {
        const struct design *design = &plan->experiments[e]->design;
        if (design->cases_per_problem > most_cases)
            most_cases = design->cases_per_problem;
        for (size_t p = plan->shard.index; p < design->problem_count; p += plan->shard.count)
            forecast->total_cases += plan->experiments[e]->sizes[p].runnable_cases;
    }
    forecast->paces = calloc(most_cases, sizeof *forecast->paces);
    return forecast->paces || FAIL_NO_MEMORY(error);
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
    terminal_say(stream, "%s", buffer_text(line));
    (void)fflush(stream);
    progress->last_line = clock_nanoseconds();
    buffer_free(line);
}

static void say_once(struct progress *progress, FILE *stream, struct buffer *line)
{
    size_t number = 0;
    struct speedup_error ignored; /* at worst the line is said again */
    if (hash_table_find(&progress->said, buffer_text(line), line->length, &number)) {
        buffer_free(line);
        return;
    }
    (void)hash_table_add(&progress->said, buffer_text(line), line->length, &number, &ignored);
    say(progress, stream, line);
}

void progress_close(struct progress *progress)
{
    clear_line(progress);
    for (size_t side = 0; side < progress->side_count; side++)
        free(progress->forecasts[side].paces);
    hash_table_free(&progress->said);
    *progress = (struct progress){0};
}

void progress_start_problem(struct progress *progress, const struct whereabouts *at)
{
    const struct planned_problem *problem = at->problem;
    struct forecast *forecast = &progress->forecasts[at->side];
    if (forecast->experiment != at->experiment)
        memset(forecast->paces, 0,
               experiment_at(progress, at)->design.cases_per_problem * sizeof *forecast->paces);
    forecast->experiment = at->experiment;
    forecast->problem = problem->index;
    progress->is_learning = true;
    for (size_t i = 0; i < problem->measured_count; i++)
        if (problem->cases[i].skip_reason)
            forecast->paces[i].is_known = false;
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

static void add_problem(const struct progress *progress, const struct whereabouts *at,
                        struct buffer *line)
{
    const struct design *design = &experiment_at(progress, at)->design;
    if (progress->side_names[at->side])
        buffer_format(line, "%s: ", progress->side_names[at->side]);
    buffer_format(line, "%s %zu/%zu ", design->config.name, at->problem->index + 1,
                  design->problem_count);
    problem_name(design, at->problem, line);
}

void progress_finish_problem(struct progress *progress, const struct whereabouts *at,
                             const char *outcome)
{
    struct forecast *forecast = &progress->forecasts[at->side];
    const double seconds = clock_seconds_since(progress->problem_start);
    forecast->seconds_done += forecast_problem(forecast);
    forecast->cases_done += experiment_at(progress, at)->sizes[at->problem->index].runnable_cases;
    progress->is_learning = false;
    if (!outcome)
        return;
    struct buffer line = {0};
    add_problem(progress, at, &line);
    buffer_format(&line, ": %s (%s)", outcome, number_duration(seconds).text);
    say(progress, stdout, &line);
}

/* Negative until there is a basis. */
static double foretell(const struct progress *progress)
{
    double seconds = progress->seconds_owed;
    for (size_t side = 0; progress->is_learning && side < progress->side_count; side++) {
        const double left = forecast_seconds_left(&progress->forecasts[side],
                                                  clock_seconds_since(progress->problem_start) /
                                                      (double)progress->side_count);
        if (left < 0)
            return left;
        seconds += left;
    }
    return fmax(seconds, progress->seconds_to_span);
}

static void add_time_left(struct progress *progress, struct buffer *line)
{
    if (progress->last_forecast == 0 ||
        clock_seconds_since(progress->last_forecast) > seconds_between_forecasts) {
        progress->seconds_left = foretell(progress);
        progress->last_forecast = clock_nanoseconds();
    }
    if (progress->round > 0)
        buffer_format(line, "round %" PRId64, progress->round);
    if (progress->is_learning)
        buffer_format(line, "%s%zu/%zu cases", progress->round > 0 ? ", " : "",
                      progress->forecasts[0].cases_done + progress->forecasts[1].cases_done,
                      progress->forecasts[0].total_cases + progress->forecasts[1].total_cases);
    if (progress->hides_time_left || progress->seconds_left < 0)
        return;
    if (progress->is_open_ended && progress->seconds_left < 1)
        buffer_add(line, ", until precise");
    else
        buffer_format(line, ", %s %s left", progress->is_open_ended ? "at least" : "about",
                      number_duration(fmax(1, round(progress->seconds_left))).text);
}

bool progress_is_overdue(const struct progress *progress)
{
    return !progress->is_terminal && progress->last_line != 0 &&
           clock_seconds_since(progress->last_line) >= seconds_between_lines;
}

void progress_search(struct progress *progress, const struct whereabouts *at, const char *news)
{
    struct buffer line = {0};
    add_problem(progress, at, &line);
    buffer_format(&line, ": %s", news);
    say(progress, stdout, &line);
}

void progress_start_round(struct progress *progress, int64_t round, double seconds_to_span,
                          bool is_open_ended)
{
    progress->round = round;
    progress->seconds_to_span = seconds_to_span;
    progress->is_open_ended = is_open_ended;
    if (round == 1 || !progress_is_overdue(progress))
        return;
    struct buffer line = {0};
    add_time_left(progress, &line);
    say(progress, stdout, &line);
}

void progress_activity(struct progress *progress, const struct whereabouts *at,
                       const struct planned_case *planned, const char *activity)
{
    if (!progress->is_terminal)
        return;
    struct buffer line = {0};
    buffer_add_char(&line, '[');
    if (*progress->search)
        buffer_add(&line, progress->search);
    else
        add_time_left(progress, &line);
    buffer_add(&line, "] ");
    add_problem(progress, at, &line);
    buffer_add(&line, ": ");
    case_name(&experiment_at(progress, at)->design, planned, &line);
    buffer_format(&line, ", %s", activity);
    terminal_overwrite(stdout, buffer_text(&line));
    (void)fflush(stdout);
    progress->is_line_shown = true;
    buffer_free(&line);
}

static bool is_measured(const struct whereabouts *at, const struct planned_case *planned)
{
    return planned < at->problem->cases + at->problem->measured_count;
}

void progress_learn(struct progress *progress, const struct whereabouts *at,
                    const struct planned_case *planned, double seconds_per_step,
                    double overhead_seconds)
{
    if (!progress->is_learning || !is_measured(at, planned))
        return;
    struct pace *pace = &progress->forecasts[at->side].paces[planned - at->problem->cases];
    const int64_t fewest_steps = pace->fewest_steps;
    *pace = forecast_pace(&experiment_at(progress, at)->sizes[at->problem->index], seconds_per_step,
                          overhead_seconds);
    pace->fewest_steps = fewest_steps;
}

void progress_learn_fewest_steps(struct progress *progress, const struct whereabouts *at,
                                 const struct planned_case *planned, int64_t steps)
{
    if (progress->is_learning && is_measured(at, planned))
        progress->forecasts[at->side].paces[planned - at->problem->cases].fewest_steps = steps;
}

void progress_skip(struct progress *progress, const struct planned_case *planned,
                   const char *reason)
{
    struct buffer line = {0};
    buffer_format(&line, "warning: skipped %.*s cases: %s",
                  (int)strcspn(planned->implementation->entry->name, "/"),
                  planned->implementation->entry->name, reason);
    say_once(progress, stderr, &line);
}

void progress_warnings(struct progress *progress, const struct whereabouts *at,
                       const struct planned_case *planned, const char *lines)
{
    for (const char *end = NULL; (end = strchr(lines, '\n')); lines = end + 1) {
        struct buffer line = {0};
        buffer_add(&line, "warning: ");
        case_name(&experiment_at(progress, at)->design, planned, &line);
        buffer_add(&line, " in ");
        add_problem(progress, at, &line);
        buffer_format(&line, ": %.*s", (int)(end - lines), lines);
        say(progress, stderr, &line);
    }
}

void progress_failure(struct progress *progress, const struct whereabouts *at,
                      const struct planned_case *planned, enum status status, const char *reason,
                      const char *folder, const char *log)
{
    struct buffer line = {0};
    buffer_add(&line, is_measured(at, planned) ? "failed: " : "warning: cannot check with ");
    case_name(&experiment_at(progress, at)->design, planned, &line);
    buffer_add(&line, " in ");
    add_problem(progress, at, &line);
    buffer_format(&line, ": %s: %s", status_names[status], reason);
    if (log)
        buffer_format(&line, "; see %s/%s", folder, log);
    say(progress, stderr, &line);
}
