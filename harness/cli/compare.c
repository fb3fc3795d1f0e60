#include "report/compare/compare.h"
#include "base/number.h"
#include "cli/subcommand.h"

enum { OUT, FAIL_IF_SLOWER };

static enum exit_status run(struct arguments *arguments, struct speedup_error *error)
{
    const char *limit = option_value(arguments, FAIL_IF_SLOWER);
    struct compare_request request = {
        .folders = arguments->operands.items,
        .folder_count = arguments->operands.count,
        .out = option_value(arguments, OUT),
        .has_limit = limit != NULL,
    };
    if (limit && (!number_parse_real(limit, &request.limit_percent) || request.limit_percent < 0)) {
        speedup_set_error(error, NULL, false,
                          "--fail-if-slower takes a percentage such as 5 or 2.5, not '%s'", limit);
        return EXIT_BAD_INPUT;
    }

    struct report_outcome outcome = {0};
    const struct report_options options = {stdout, stderr, &outcome};
    if (!compare_folders(&request, &options, error))
        return outcome.is_bad_input ? EXIT_BAD_INPUT : EXIT_FAILED;
    if (!outcome.is_slower)
        return EXIT_OK;
    speedup_set_error(error, NULL, false, "a case is more than %g%% slower", request.limit_percent);
    return EXIT_FAILED;
}

const struct subcommand compare_subcommand = {
    .name = "compare",
    .usage = "DIR DIR... --out DIR [--fail-if-slower PERCENT]",
    .summary = "Compare result folders, case by case, with the first",
    .details = "Each DIR is the --out of a run. A ratio above 1 means faster than the first.",
    .options =
        {
            [OUT] = {"--out", "DIR", .help = "where the comparison goes", .is_required = true},
            [FAIL_IF_SLOWER] = {"--fail-if-slower", "PERCENT",
                                .help = "exit with 1 if a case is significantly slower than that"},
        },
    .fewest_operands = 2,
    .most_operands = SIZE_MAX,
    .run = run,
};
