/* A subcommand is declared once, in a table that drives parsing and --help. */
#ifndef CLI_SUBCOMMAND_H
#define CLI_SUBCOMMAND_H

#include "base/words.h"

enum exit_status {
    EXIT_OK = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_INTERRUPTED = 130,
};

enum { MAX_OPTIONS = 8 };

struct option {
    const char *name;  /* with its dashes */
    const char *value; /* what it takes, such as "DIR"; NULL for a switch */
    const char *help;
    bool repeats, is_required;
    bool takes_device; /* its value is the name of a kind of device */
};

struct arguments {
    struct arena arena;
    struct words all; /* the whole command line */
    struct words operands;
    struct words options[MAX_OPTIONS]; /* the values of each; a switch's is its name */
    struct words passed;               /* after `--`, for a subcommand that passes them on */
};

struct subcommand {
    const char *name;
    const char *usage; /* what follows the name */
    const char *summary;
    const char *details; /* more for --help; may be NULL */
    struct option options[MAX_OPTIONS];
    size_t fewest_operands, most_operands;
    bool passes_tail; /* what follows `--` is for another program */
    bool passes_all;  /* so is everything, --help included */

    /* Sets `error` for any status but EXIT_OK, unless it has told the user itself. */
    enum exit_status (*run)(struct arguments *arguments, struct speedup_error *error);
};

extern const struct subcommand run_subcommand, plan_subcommand, report_subcommand,
    compare_subcommand, ab_subcommand, merge_subcommand, import_subcommand, submit_subcommand,
    list_subcommand, info_subcommand, init_subcommand, view_subcommand;

/* `arguments` starts with `all` alone, whose second word names the subcommand. */
bool subcommand_parse(const struct subcommand *subcommand, struct arguments *arguments,
                      bool *wants_help, struct speedup_error *error);

void subcommand_print_help(const struct subcommand *subcommand);

/* The value of an option that does not repeat, or NULL. */
static inline const char *option_value(const struct arguments *arguments, size_t option)
{
    return arguments->options[option].count ? arguments->options[option].items[0] : NULL;
}

#endif
