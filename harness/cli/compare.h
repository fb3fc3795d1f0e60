/* The end of both `compare` and `ab`. */
#ifndef CLI_COMPARE_H
#define CLI_COMPARE_H

#include "cli/subcommand.h"
#include "report/compare/compare.h"

#define FAIL_IF_SLOWER_OPTION      \
    "--fail-if-slower", "PERCENT", \
        .help = "exit with 1 if a time or metric is worse by more, or none is tested"

/* `limit` is that option's value, or NULL. */
bool compare_read_limit(const char *limit, struct compare_request *request,
                        struct speedup_error *error);

enum exit_status write_comparison(const struct compare_request *request,
                                  struct speedup_error *error);

#endif
