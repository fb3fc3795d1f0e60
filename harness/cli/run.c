#include "base/error.h"
#include "base/file.h"
#include "base/name.h"
#include "base/terminal.h"
#include "cli/common.h"
#include "report/text/wording.h"
#include "results/lock.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { OUT, SET, RESUME, REQUIRE, LABEL, SHARD, NO_REPORT };

static bool check_options(const struct arguments *arguments, struct speedup_error *error)
{
    return option_value(arguments, OUT) || !option_value(arguments, RESUME) ||
           SPEEDUP_FAIL(error, "--resume needs --out, to name the folder to carry on in");
}

static bool is_required(const struct arguments *arguments, const struct device_kind *kind)
{
    const struct words *required = &arguments->options[REQUIRE];
    return kind && name_find(kind->name, required->items, required->count) >= 0;
}

static bool check_required(const struct arguments *arguments, const struct plan *plan,
                           struct speedup_error *error)
{
    for (const struct device_kind *kind = device_kinds; kind < device_kinds + device_kind_count;
         kind++) {
        const char *why = machine_why_no_device(&plan->machine, kind);
        if (why && is_required(arguments, kind))
            return SPEEDUP_FAIL(error, "--require %s: %s", kind->name, why);
    }
    for (size_t e = 0; e < plan->count; e++) {
        const struct design *design = &plan->experiments[e]->design;
        for (size_t i = 0; i < design->listed_count; i++) {
            const struct speedup_implementation *entry = design->listed[i]->entry;
            const struct device_kind *kind = design->listed[i]->backend->device;
            if (entry->unavailable && is_required(arguments, kind))
                return SPEEDUP_FAIL(error, "--require %s: %s: %s", kind->name, entry->name,
                                    entry->unavailable);
        }
    }
    return true;
}

/* results/HOST-20261225-061500, from the date that the run records. */
static const char *create_new_folder(struct arena *arena, const struct provenance *provenance,
                                     struct speedup_error *error)
{
    const char *host = provenance_get(provenance, "host");
    const char *date = provenance_get(provenance, "date");
    const char *stem = arena_format(arena, error, "results/%.*s-%.4s%.2s%.2s-%.2s%.2s%.2s",
                                    (int)strcspn(host, "./"), host, date, date + 5, date + 8,
                                    date + 11, date + 14, date + 17);
    if (!stem || !folder_create("results", error))
        return NULL;
    const char *folder = stem;
    for (int attempt = 2; folder && mkdir(folder, 0777) != 0; attempt++) {
        if (errno != EEXIST) {
            error_from_errno(error, "cannot create the folder %s", folder);
            return NULL;
        }
        folder = arena_format(arena, error, "%s-%d", stem, attempt);
    }
    return folder;
}

static enum exit_status conclude(const struct arguments *arguments, const char *folder,
                                 const struct run_totals *totals, struct speedup_error *error)
{
    struct buffer span = {0};
    if (option_value(arguments, NO_REPORT) && wording_short_span(&span, totals->shortest_span))
        terminal_say(stderr, "warning: %s", buffer_text(&span));
    buffer_free(&span);
    const bool has_cases = totals->measured + totals->skipped + totals->failed > 0;
    if (has_cases && !option_value(arguments, NO_REPORT) && write_report(folder, error) != EXIT_OK)
        return EXIT_FAILED;
    for (size_t i = 0; i < device_kind_count; i++) {
        if (totals->skipped_on_device[i] == 0 || !is_required(arguments, &device_kinds[i]))
            continue;
        speedup_set_error(error, NULL, false, "--require %s: %zu cases could not use %s",
                          device_kinds[i].name, totals->skipped_on_device[i], device_kinds[i].noun);
        return EXIT_FAILED;
    }
    return status_of_failures(totals->failed, error);
}

static enum exit_status measure(const struct arguments *arguments, const struct plan *plan,
                                struct admission *admission, const char *folder,
                                struct speedup_error *error)
{
    struct run_side side = {.plan = plan, .admission = admission, .folder = folder};
    const enum exit_status status =
        measuring_run(arguments, &side, 1, option_value(arguments, OUT) ? NULL : folder,
                      option_value(arguments, RESUME) != NULL, error);
    return status == EXIT_OK ? conclude(arguments, folder, &side.totals, error) : status;
}

static enum exit_status measure_into_folder(struct arguments *arguments, const struct plan *plan,
                                            struct admission *admission,
                                            struct destination *destination,
                                            struct speedup_error *error)
{
    if (!destination->folder)
        destination->folder = create_new_folder(&arguments->arena, &admission->provenance, error);
    if (!destination->folder)
        return EXIT_FAILED;
    struct folder_lock lock;
    if (!folder_lock(destination->folder, &lock, error))
        return lock.is_taken ? EXIT_BAD_INPUT : EXIT_FAILED;
    const enum exit_status status =
        admission_check(admission, plan, destination, error)
            ? measure(arguments, plan, admission, destination->folder, error)
            : EXIT_BAD_INPUT;
    folder_unlock(&lock);
    return status;
}

static enum exit_status run(struct arguments *arguments, struct speedup_error *error)
{
    struct destination destination = {
        .folder = option_value(arguments, OUT),
        .label = option_value(arguments, LABEL),
        .command_line = measuring_command_line(arguments, error),
        .resumes = option_value(arguments, RESUME) != NULL,
    };
    struct plan plan = {.is_to_be_run = true};
    struct admission admission = {0};

    enum exit_status status = EXIT_BAD_INPUT;
    if (destination.command_line && check_options(arguments, error) &&
        configs_plan(&arguments->arena, &arguments->operands, &arguments->options[SET],
                     option_value(arguments, SHARD), &plan, error) &&
        admission_prepare(&admission, &plan, &destination, error))
        status = !check_required(arguments, &plan, error)
                     ? EXIT_FAILED
                     : measure_into_folder(arguments, &plan, &admission, &destination, error);

    admission_free(&admission);
    plan_free(&plan);

    return status;
}

const struct subcommand run_subcommand = {
    .name = "run",
    .usage = "CONFIG... [OPTION]...",
    .summary = "Measure experiments, given as files or by name, and write their report",
    .details = CONFIG_DETAILS,
    .options =
        {
            [OUT] = {"--out", "DIR",
                     .help = "where results go; default: a new folder under results/"},
            [SET] = {SET_OPTION},
            [RESUME] = {"--resume", NULL, .help = "carry on with the run in --out"},
            [REQUIRE] = {REQUIRE_OPTION},
            [LABEL] = {LABEL_OPTION},
            [SHARD] = {SHARD_OPTION},
            [NO_REPORT] = {"--no-report", NULL, .help = "only store the samples"},
        },
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
