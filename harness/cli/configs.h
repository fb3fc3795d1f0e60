/* From the configs named on a command line to a checked plan. */
#ifndef CLI_CONFIGS_H
#define CLI_CONFIGS_H

#include "cli/subcommand.h"
#include "plan/plan.h"

#define CONFIG_DETAILS                                                                \
    "A CONFIG is a YAML file, such as 'speedup init' writes, or an experiment that\n" \
    "'speedup list' names."

/* The fields of options that several subcommands have. */
#define SET_OPTION \
    "--set", "KEY=VALUE", .help = "override a key or a parameter: 'size=[64,128]'", .repeats = true
#define SHARD_OPTION \
    "--shard", "I/N", .help = "take every Nth problem from the Ith, counting from 0"
#define REQUIRE_OPTION                                                               \
    "--require", "KIND", .help = "fail, instead of skipping, without such a device", \
                         .takes_device = true, .repeats = true
#define LABEL_OPTION \
    "--label", "TEXT", .help = "the machine's name in reports; default: its host name"

/* The names of the experiments that come with the program. One copied on its own has none. */
struct words configs_shipped(struct arena *arena);

/* Whether a word looks like a config: a YAML file, or one of `shipped`. */
bool configs_is_config(const char *word, const struct words *shipped);

/* Replaces each config that names a shipped experiment by its path. `shard` may be NULL.
 * Prints warnings. `plan` starts as for plan_build; call plan_free whatever the result. */
bool configs_plan(struct arena *arena, struct words *configs, const struct words *assignments,
                  const char *shard, struct plan *plan, struct speedup_error *error);

#endif
