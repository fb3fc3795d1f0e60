/* A subcommand is declared once, in a table that drives parsing and --help. */
#ifndef CLI_SUBCOMMAND_H
#define CLI_SUBCOMMAND_H

#include "base/words.h"

enum exit_status {
    EXIT_OK = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_NO_VERDICT = 3,
    EXIT_INTERRUPTED = 130,
};

/* Sets the error's message, and gives the status. */
#define EXIT_WITH(status, error, ...) (speedup_set_error(error, NULL, false, __VA_ARGS__), (status))

/* The options of all subcommands. Each has a row in subcommand.c. */
enum option {
    OPTION_NONE,
    OPTION_OUT,
    OPTION_SET,
    OPTION_RESUME,
    OPTION_EXTEND,
    OPTION_RETRY,
    OPTION_REQUIRE,
    OPTION_LABEL,
    OPTION_SHARD,
    OPTION_SHARDS,
    OPTION_NO_REPORT,
    OPTION_ESTIMATE,
    OPTION_FAIL_IF_SLOWER,
    OPTION_STRICT,
    OPTION_SINCE,
    OPTION_WITHIN,
    OPTION_TUNING,
    OPTION_TOGETHER,
    OPTION_BENCHMARK_VERSION,
    OPTION_THREADS,
    OPTION_PARAM,
    OPTION_TIME,
    OPTION_CHECK,
    OPTION_TIME_COLUMN,
    OPTION_UNIT,
    OPTION_IMPLEMENTATION,
    OPTION_PROCESSORS,
    OPTION_PARAMS,
    OPTION_METRICS,
    OPTION_NOTES,
    OPTION_COUNT
};

/* An option as one subcommand takes it. */
struct option_use {
    enum option option;
    const char *help; /* NULL: that of the option's row */
    bool is_required;
};

struct arguments {
    struct arena arena;
    struct words all; /* the whole command line */
    struct words operands;
    struct words options[OPTION_COUNT]; /* the values of each; a switch's is its name */
    struct words passed;                /* after `--`, for a subcommand that passes them on */
    const char *config_text;            /* made from the options, in place of a file; or NULL */
    struct words other_experiments;     /* that a claim may name, even if they do not run */
};

struct subcommand {
    const char *name;
    const char *usage; /* what follows "speedup" */
    const char *summary;
    const char *details;                     /* more for --help; may be NULL */
    struct option_use options[OPTION_COUNT]; /* in the order of --help */
    size_t fewest_operands, most_operands;
    bool passes_tail; /* what follows `--` is for another program */
    bool passes_all;  /* so is everything, --help included */

    /* May give a better message for a command line that could not be parsed. May be NULL. */
    void (*explain_error)(struct arguments *arguments, struct speedup_error *error);

    /* Sets `error` for any status but EXIT_OK, unless it has told the user itself. */
    enum exit_status (*run)(struct arguments *arguments, struct speedup_error *error);
};

extern const struct subcommand run_subcommand, plan_subcommand, report_subcommand,
    compare_subcommand, ab_subcommand, pack_subcommand, reproduce_subcommand, merge_subcommand,
    import_subcommand, submit_subcommand, list_subcommand, info_subcommand, init_subcommand,
    view_subcommand;

/* Sorts the words of arguments->all, after the subcommand's name, into the other fields. */
bool subcommand_parse(const struct subcommand *subcommand, struct arguments *arguments,
                      bool *wants_help, struct speedup_error *error);

void subcommand_print_help(const struct subcommand *subcommand);

const char *option_name(enum option option);

/* The value of an option that does not repeat, or NULL. */
static inline const char *option_value(const struct arguments *arguments, enum option option)
{
    return arguments->options[option].count ? arguments->options[option].items[0] : NULL;
}

/* Whether the command is to begin another sitting in --out. */
static inline bool arguments_add_to_folder(const struct arguments *arguments)
{
    return option_value(arguments, OPTION_EXTEND) || option_value(arguments, OPTION_RETRY);
}

#endif
