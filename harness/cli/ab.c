/* Old against new: two runs measured in adjacent pairs, then compared strictly. */
#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/terminal.h"
#include "cli/common.h"
#include "cli/revision.h"
#include "report/report.h"
#include "results/folder.h"
#include "results/lock.h"
#include "results/ownership.h"

#include <inttypes.h>

enum { OUT, FAIL_IF_SLOWER, SET, RESUME, SINCE };
enum { BEFORE, AFTER, SIDES };

#define USUAL_PRECISION 2.5
#define TEXT_OF(number) #number
#define SPELT(number) TEXT_OF(number)

struct ab {
    const char *configs[SIDES];
    struct revision revision; /* of --since */
    struct plan plans[SIDES];
    struct admission admissions[SIDES];
    struct destination destinations[SIDES];
    struct folder_lock locks[SIDES];
};

static const char *const side_names[SIDES] = {"before", "after"};

static void ask_for_precision(struct plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->experiments[i]->design.config.precision == 0)
            plan->experiments[i]->design.config.precision = USUAL_PRECISION;
}

static bool refuse_searches(const struct plan *plan, struct speedup_error *error)
{
    for (size_t i = 0; i < plan->count; i++) {
        const struct node *search = plan->experiments[i]->design.config.search.node;
        if (search)
            return NODE_FAIL(
                search, error,
                "two searches need not find the same cases, so ab cannot pair them; add "
                "--set keys.search= and the --set words of the winner");
    }
    return true;
}

/* The comparison would refuse these too, but only after all has been measured. */
static bool check_subfolders(const struct plan *plan, const char *out, struct speedup_error *error)
{
    for (size_t i = 0; i < plan->count; i++)
        if (!ownership_check_compared(out, plan->experiments[i]->design.config.name, error))
            return false;
    return true;
}

static bool plan_side(struct arguments *arguments, struct ab *ab, size_t side,
                      struct speedup_error *error)
{
    struct words config = {&ab->configs[side], 1};
    ab->plans[side].is_to_be_run = true;
    return configs_plan(&arguments->arena, &config, &arguments->options[SET], NULL,
                        &ab->plans[side], error);
}

static bool prepare_side(struct arguments *arguments, struct ab *ab, size_t side,
                         struct speedup_error *error)
{
    const char *out = option_value(arguments, OUT);
    struct destination *destination = &ab->destinations[side];
    *destination = (struct destination){
        .folder = path_join(&arguments->arena, out, side_names[side], error),
        .label = side_names[side],
        .command_line = measuring_command_line(arguments, error),
        .resumes = option_value(arguments, RESUME) != NULL,
    };
    ask_for_precision(&ab->plans[side]);
    return destination->folder && destination->command_line &&
           refuse_searches(&ab->plans[side], error) &&
           admission_prepare(&ab->admissions[side], &ab->plans[side], destination, error) &&
           check_subfolders(&ab->plans[side], out, error);
}

static bool require_own_code(const struct plan *plan, struct speedup_error *error)
{
    for (size_t i = 0; i < plan->count; i++) {
        const struct config *config = &plan->experiments[i]->design.config;
        if (config_is_built_in(config))
            return NODE_FAIL(config_node(config, &config->workload), error,
                             "--since is for commands and plug-ins; %s is part of this program, so "
                             "both sides would run the same code",
                             config->workload);
    }
    return true;
}

static bool require_old_code(const struct plan *plan, const struct working_tree *tree,
                             struct speedup_error *error)
{
    for (size_t i = 0; i < plan->count; i++) {
        const struct config *config = &plan->experiments[i]->design.config;
        const bool has_left = !path_is_within(config->folder, tree->checkout);
        if (has_left || config->workload[0] == '/')
            return NODE_FAIL(config_node(config, has_left ? &config->folder : &config->workload),
                             error,
                             "--since needs a relative path in place of %s, or both sides would "
                             "run the same code",
                             has_left ? config->folder : config->workload);
    }
    return require_own_code(plan, error);
}

/* An old side that cannot even be planned is no mistake of the user's, but it fails a gate. */
static enum exit_status fail_old_side(const struct compare_request *request,
                                      struct speedup_error *error)
{
    if (!request->has_limit)
        return EXIT_BAD_INPUT;
    struct speedup_error cause = *error;
    if (compare_write_obstacle(request->out, cause.message, error))
        *error = cause;
    return EXIT_FAILED;
}

/* Planning builds and loads a plug-in, and reads each program that the config names. */
static enum exit_status prepare_old_side(struct arguments *arguments, struct ab *ab,
                                         const struct compare_request *request,
                                         struct speedup_error *error)
{
    const struct revision *revision = &ab->revision;
    struct tree_watch watch;
    ab->configs[BEFORE] = revision->config;
    if (!tree_watch_start(&watch, &revision->tree, error))
        return EXIT_FAILED;
    const bool is_planned = plan_side(arguments, ab, BEFORE, error);
    const bool is_prepared = is_planned &&
                             require_old_code(&ab->plans[BEFORE], &revision->tree, error) &&
                             prepare_side(arguments, ab, BEFORE, error) &&
                             provenance_set(&ab->admissions[BEFORE].provenance, error,
                                            PROVENANCE_REVISION, "%s", revision->commit);
    const bool is_apart = tree_watch_end(&watch, error);
    if (is_prepared && is_apart)
        return EXIT_OK;
    error_prefix(error, "in the revision %.100s: ", revision->name);
    return is_planned || !is_apart ? EXIT_BAD_INPUT : fail_old_side(request, error);
}

/* Today's side comes first, so that its mistakes are told before anything is written. */
static enum exit_status prepare_since(struct arguments *arguments, struct ab *ab,
                                      const struct compare_request *request,
                                      struct speedup_error *error)
{
    const char *name = option_value(arguments, SINCE);
    struct revision *revision = &ab->revision;
    ab->configs[AFTER] = arguments->operands.items[0];
    if (!plan_side(arguments, ab, AFTER, error) || !prepare_side(arguments, ab, AFTER, error) ||
        !require_own_code(&ab->plans[AFTER], error) ||
        !revision_find(revision, ab->configs[AFTER], name, error) ||
        !revision_check_out(revision, request->out, error))
        return EXIT_BAD_INPUT;
    if (revision->has_todays_config)
        terminal_say(stdout, "%.100s has no %s, so today's serves both sides", name,
                     revision->within);
    return prepare_old_side(arguments, ab, request, error);
}

static enum exit_status prepare(struct arguments *arguments, struct ab *ab,
                                const struct compare_request *request, struct speedup_error *error)
{
    const bool has_since = option_value(arguments, SINCE) != NULL;
    if (arguments->operands.count != (has_since ? 1 : SIDES)) {
        speedup_set_error(error, NULL, false, "too %s arguments; usage: speedup ab %s",
                          has_since ? "many" : "few", ab_subcommand.usage);
        return EXIT_BAD_INPUT;
    }
    if (has_since)
        return prepare_since(arguments, ab, request, error);
    for (size_t side = 0; side < SIDES; side++) {
        ab->configs[side] = arguments->operands.items[side];
        if (!plan_side(arguments, ab, side, error) || !prepare_side(arguments, ab, side, error))
            return EXIT_BAD_INPUT;
    }
    return EXIT_OK;
}

/* A resumed run keeps the mark that it has. */
static bool mark_as_paired(struct ab *ab, struct speedup_error *error)
{
    struct provenance *before = &ab->admissions[BEFORE].provenance;
    return (*provenance_get(before, PROVENANCE_PAIRING) ||
            provenance_set(before, error, PROVENANCE_PAIRING, "%s-%" PRIx64,
                           provenance_get(before, "date"), (uint64_t)clock_nanoseconds())) &&
           provenance_set(&ab->admissions[AFTER].provenance, error, PROVENANCE_PAIRING, "%s",
                          provenance_get(before, PROVENANCE_PAIRING));
}

static enum exit_status admit(struct arena *arena, struct ab *ab, struct speedup_error *error)
{
    for (size_t side = 0; side < SIDES; side++) {
        const struct destination *destination = &ab->destinations[side];
        if (!folder_lock(destination->folder, &ab->locks[side], error))
            return ab->locks[side].is_taken ? EXIT_BAD_INPUT : EXIT_FAILED;
        if (!admission_check(&ab->admissions[side], &ab->plans[side], destination, error) ||
            (!destination->resumes && !results_require_none(arena, destination->folder, error)))
            return EXIT_BAD_INPUT;
    }
    return mark_as_paired(ab, error) ? EXIT_OK : EXIT_FAILED;
}

static enum exit_status measure_and_compare(const struct arguments *arguments, struct ab *ab,
                                            struct compare_request request,
                                            struct speedup_error *error)
{
    struct run_side sides[SIDES];
    const char *folders[SIDES];
    for (size_t side = 0; side < SIDES; side++) {
        folders[side] = ab->destinations[side].folder;
        sides[side] = (struct run_side){side_names[side], &ab->plans[side], &ab->admissions[side],
                                        .folder = folders[side]};
    }
    sides[BEFORE].forbidden = ab->revision.tree.checkout ? &ab->revision.tree : NULL;
    enum exit_status status =
        measuring_run(arguments, sides, SIDES, NULL, ab->destinations->resumes, error);
    revision_remove(&ab->revision);
    struct report_outcome outcome;
    for (size_t side = 0; status == EXIT_OK && side < SIDES; side++)
        if (!report_folder(folders[side], &(struct report_options){.outcome = &outcome}, error))
            status = EXIT_FAILED;
    request.folders = folders;
    if (status == EXIT_OK)
        status = write_comparison(&request, error);
    return status == EXIT_OK ? status_of_failures(sides[AFTER].totals.failed, error) : status;
}

static enum exit_status run(struct arguments *arguments, struct speedup_error *error)
{
    struct compare_request request = {
        .folder_count = SIDES, .out = option_value(arguments, OUT), .is_strict = true};
    struct ab *ab = arena_array(&arguments->arena, 1, sizeof *ab, error);
    if (!ab)
        return EXIT_FAILED;
    ab->locks[BEFORE].descriptor = ab->locks[AFTER].descriptor = -1;

    enum exit_status status = EXIT_BAD_INPUT;
    if (compare_read_limit(option_value(arguments, FAIL_IF_SLOWER), &request, error) &&
        ownership_check_comparison(request.out, error))
        status = prepare(arguments, ab, &request, error);
    if (status == EXIT_OK)
        status = admit(&arguments->arena, ab, error);
    if (status == EXIT_OK)
        status = measure_and_compare(arguments, ab, request, error);

    for (size_t side = 0; side < SIDES; side++) {
        folder_unlock(&ab->locks[side]);
        admission_free(&ab->admissions[side]);
        plan_free(&ab->plans[side]);
    }
    revision_free(&ab->revision);
    return status;
}

const struct subcommand ab_subcommand = {
    .name = "ab",
    .usage = "{BEFORE AFTER | CONFIG --since REVISION} --out DIR [OPTION]...",
    .summary = "Measure two configs in adjacent pairs, and say what changed",
    .details = "It exits with 1 if a case that was ok now fails, is gone, gives another answer or\n"
               "cannot be tested. It stops at `precision: " SPELT(
                   USUAL_PRECISION) "` unless told otherwise.",
    .options =
        {
            [OUT] = {"--out", "DIR", .help = "where the comparison goes, with before/ and after/",
                     .is_required = true},
            [FAIL_IF_SLOWER] = {FAIL_IF_SLOWER_OPTION},
            [SET] = {SET_OPTION},
            [RESUME] = {"--resume", NULL, .help = "carry on with the run in --out"},
            [SINCE] = {"--since", "REVISION",
                       .help = "BEFORE is CONFIG in this git revision, built there"},
        },
    .fewest_operands = 1,
    .most_operands = SIDES,
    .run = run,
};
