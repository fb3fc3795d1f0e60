#include "results/merge.h"
#include "cli/report.h"
#include "results/folder.h"
#include "results/lock.h"

enum { OUT, NO_REPORT };

static enum exit_status merge_into(struct arguments *arguments, struct merge *merge,
                                   const char *out, struct speedup_error *error)
{
    if (!results_require_none(&arguments->arena, out, error))
        return EXIT_BAD_INPUT;
    for (size_t i = 0; i < merge->experiment_count; i++)
        if (!results_refuse_foreign_files(&arguments->arena, out, merge->experiments[i], error))
            return EXIT_BAD_INPUT;
    if (!merge_write(merge, out, error))
        return EXIT_FAILED;
    (void)printf("%zu shards merged into %s\n", merge->shard_count, out);
    if (!option_value(arguments, NO_REPORT) && write_report(out, error) != EXIT_OK)
        return EXIT_FAILED;
    return status_of_failures(merge->failed_cases, error);
}

static enum exit_status run(struct arguments *arguments, struct speedup_error *error)
{
    const char *out = option_value(arguments, OUT);
    struct merge merge = {0};
    struct folder_lock lock;
    enum exit_status status = EXIT_BAD_INPUT;
    if (merge_check(&merge, arguments->operands.items, arguments->operands.count, error)) {
        if (folder_lock(out, &lock, error))
            status = merge_into(arguments, &merge, out, error);
        else if (!lock.is_taken)
            status = EXIT_FAILED;
        folder_unlock(&lock);
    }
    merge_free(&merge);
    return status;
}

const struct subcommand merge_subcommand = {
    .name = "merge",
    .usage = "DIR... --out DIR [--no-report]",
    .summary = "Join the shards of one run, and write its report",
    .options =
        {
            [OUT] = {"--out", "DIR", .help = "where the joined run goes", .is_required = true},
            [NO_REPORT] = {"--no-report", NULL, .help = "only join the samples"},
        },
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
