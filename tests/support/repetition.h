/* Calls a workload's implementation as a worker does. */
#ifndef SUPPORT_REPETITION_H
#define SUPPORT_REPETITION_H

#include "support/unit.h"

static inline const struct speedup_implementation *
find_implementation(const struct speedup_workload *workload, const char *name)
{
    size_t i = 0;
    while (i < workload->implementation_count &&
           strcmp(workload->implementations[i]->name, name) != 0)
        i++;
    REQUIRE(i < workload->implementation_count, "there is no %s", name);
    return workload->implementations[i];
}

/* From `plan` to `output`. The caller closes *state if it was set. */
static inline bool run_to_output(const struct speedup_implementation *implementation,
                                 const struct speedup_case *request, int64_t steps, void **state,
                                 struct speedup_output *output, struct speedup_error *error)
{
    *output = (struct speedup_output){0};
    if (implementation->unavailable)
        return SPEEDUP_SKIP(error, "%s", implementation->unavailable);
    struct speedup_memory memory;
    return implementation->plan(request, &memory, error) &&
           implementation->open(request, state, error) && implementation->load(*state, error) &&
           implementation->run(*state, steps, error) && implementation->fetch(*state, error) &&
           implementation->output(*state, output, error);
}

#endif
