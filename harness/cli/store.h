/* What `merge` and `import` share: they fill a new result folder in one go, and then report. */
#ifndef CLI_STORE_H
#define CLI_STORE_H

#include "cli/subcommand.h"

struct store_request {
    const char *out;
    const char *const *experiments;
    const char *const *suites; /* one for each experiment, NULL for none; or NULL */
    size_t count;
    bool reports;

    /* Writes machine.csv and the experiments, over what an earlier try left of them. */
    bool (*write)(void *context, const char *out, struct speedup_error *error);
    void *context;
};

/* If this is cut short, the same request can be made again. Until all samples are there, no other
 * command takes the folder for results. */
enum exit_status store_results(struct arena *arena, const struct store_request *request,
                               struct speedup_error *error);

/* Only the checks, for a folder that is filled later. */
bool store_check(struct arena *arena, const struct store_request *request,
                 struct speedup_error *error);

#endif
