#include "base/number.h"
#include "cli/common.h"

enum { OUT, FAIL_IF_SLOWER, STRICT };

bool compare_read_limit(const char *limit, struct compare_request *request,
                        struct speedup_error *error)
{
    request->has_limit = limit != NULL;
    return !limit ||
           (number_parse_real(limit, &request->limit_percent) && request->limit_percent >= 0) ||
           SPEEDUP_FAIL(error, "--fail-if-slower takes a percentage such as 5 or 2.5, not '%s'",
                        limit);
}

enum exit_status write_comparison(const struct compare_request *request,
                                  struct speedup_error *error)
{
    struct report_outcome outcome = {0};
    const struct report_options options = {stdout, stderr, &outcome};
    if (!compare_folders(request, &options, error))
        return outcome.is_bad_input ? EXIT_BAD_INPUT : EXIT_FAILED;
    return outcome.fails_gate ? EXIT_FAILED : EXIT_OK;
}

static enum exit_status run(struct arguments *arguments, struct speedup_error *error)
{
    struct compare_request request = {
        .folders = arguments->operands.items,
        .folder_count = arguments->operands.count,
        .out = option_value(arguments, OUT),
        .is_strict = option_value(arguments, STRICT) != NULL,
    };
    return compare_read_limit(option_value(arguments, FAIL_IF_SLOWER), &request, error)
               ? write_comparison(&request, error)
               : EXIT_BAD_INPUT;
}

const struct subcommand compare_subcommand = {
    .name = "compare",
    .usage = "DIR DIR... --out DIR [--fail-if-slower PERCENT] [--strict]",
    .summary = "Compare result folders, case by case, with the first",
    .details = "Each DIR is the --out of a run. A ratio above 1 means faster than the first.",
    .options =
        {
            [OUT] = {"--out", "DIR", .help = "where the comparison goes", .is_required = true},
            [FAIL_IF_SLOWER] = {FAIL_IF_SLOWER_OPTION},
            [STRICT] = {"--strict", NULL,
                        .help = "also if one now fails, is gone, is wrong or cannot be tested"},
        },
    .fewest_operands = 2,
    .most_operands = SIZE_MAX,
    .run = run,
};
