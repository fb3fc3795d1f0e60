#include "drive.h"

#include "support/repetition.h"

struct speedup_problem named_problem(const char *dataset)
{
    struct speedup_problem problem = {.seed = 1, .steps = 1};
    problem.values[MLP_DATASET] = speedup_text(dataset);
    problem.values[MLP_LEARNING_RATE] = speedup_real(2);
    problem.values[MLP_MOMENTUM] = speedup_real(0.9);
    return problem;
}

bool run_repetition(const char *name, const struct speedup_problem *problem, int threads,
                    struct speedup_output *output, struct speedup_error *error)
{
    const struct speedup_implementation *implementation = find_implementation(&mlp_workload, name);
    struct speedup_case request = {.problem = problem, .threads = threads};
    memcpy(request.values, problem->values, sizeof request.values);
    void *state = NULL;
    const bool ok = run_to_output(implementation, &request, problem->steps, &state, output, error);
    if (state)
        implementation->close(state);
    output->answer = NULL;
    return ok;
}
