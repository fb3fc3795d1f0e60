#include "results/merge.h"
#include "cli/common.h"

static bool write_merged(void *context, const char *out, struct speedup_error *error)
{
    struct merge *merge = context;
    if (!merge_write(merge, out, error))
        return false;
    (void)printf("%zu shards merged into %s\n", merge->shard_count, out);
    return true;
}

static enum exit_status run(struct arguments *arguments, struct speedup_error *error)
{
    struct merge merge = {0};
    enum exit_status status = EXIT_BAD_INPUT;
    if (merge_check(&merge, arguments->operands.items, arguments->operands.count, error)) {
        const struct store_request request = {
            .experiments = merge.experiments,
            .suites = merge.suites,
            .count = merge.experiment_count,
            .write = write_merged,
            .context = &merge,
        };
        status = store_results(arguments, &request, error);
    }
    if (status == EXIT_OK)
        status = status_of_failures(merge.failed_cases, error);
    merge_free(&merge);
    return status;
}

const struct subcommand merge_subcommand = {
    .name = "merge",
    .usage = "DIR... --out DIR [--no-report]",
    .summary = "Join the shards of one run, and write its report",
    .options = {{OPTION_OUT, "where the joined run goes", .is_required = true},
                {OPTION_NO_REPORT, .help = "only join the samples"}},
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
