#include "drive.h"

#include "support/unit.h"

struct speedup_problem named_problem(const char *dataset)
{
    struct speedup_problem problem = {.seed = 1, .steps = 1};
    problem.values[MLP_DATASET] = speedup_text(dataset);
    problem.values[MLP_LEARNING_RATE] = speedup_real(2);
    problem.values[MLP_MOMENTUM] = speedup_real(0.9);
    return problem;
}

const struct speedup_implementation *find_implementation(const char *name)
{
    size_t i = 0;
    while (i < mlp_workload.implementation_count &&
           strcmp(mlp_workload.implementations[i]->name, name) != 0)
        i++;
    REQUIRE(i < mlp_workload.implementation_count, "there is no %s", name);
    return mlp_workload.implementations[i];
}

bool run_repetition(const char *implementation, const struct speedup_problem *problem, int threads,
                    struct speedup_output *output, struct speedup_error *error)
{
    const struct speedup_implementation *steps = find_implementation(implementation);
    *output = (struct speedup_output){0};
    if (steps->unavailable)
        return SPEEDUP_SKIP(error, "%s", steps->unavailable);

    struct speedup_case request = {.problem = problem, .threads = threads};
    memcpy(request.values, problem->values, sizeof request.values);
    struct speedup_memory memory;
    void *state = NULL;
    const bool ok = steps->plan(&request, &memory, error) && steps->open(&request, &state, error) &&
                    steps->load(state, error) && steps->run(state, problem->steps, error) &&
                    steps->fetch(state, error) && steps->output(state, output, error);
    if (state)
        steps->close(state);
    output->answer = NULL;
    return ok;
}
