#include "life/workload.h"

#include "base/error.h"
#include "common/implementation.h"
#include "life/adapter.h"
#include "life/parameters.h"
#include "life/setup.h"

#include <stdlib.h>

/* A reduced problem is cheap, so it offers a long check however few generations were asked for. */
enum { REDUCED_GENERATIONS = 1000 };

DEFINE_IMPLEMENTATION(life, serial_paper, "serial/paper", NULL);
DEFINE_IMPLEMENTATION(life, openmp_paper, "openmp/paper", NULL);
DEFINE_IMPLEMENTATION(life, serial_tuned, "serial/tuned", NULL);
DEFINE_IMPLEMENTATION(life, openmp_tuned, "openmp/tuned", NULL);
DEFINE_CUDA_IMPLEMENTATION(life, cuda_paper, "cuda/paper", launch_shape_parameters);
DEFINE_CUDA_IMPLEMENTATION(life, cuda_tuned, "cuda/tuned", launch_shape_parameters);
DEFINE_CUDA_IMPLEMENTATION(life, cuda_texture, "cuda/texture", launch_shape_parameters);
DEFINE_IMPLEMENTATION(life, opencl_paper, "opencl/paper", opencl_parameters);
DEFINE_IMPLEMENTATION(life, opencl_tuned, "opencl/tuned", opencl_parameters);

static const struct speedup_implementation *const implementations[] = {
    &serial_paper, &openmp_paper, &serial_tuned, &openmp_tuned, &cuda_paper,
    &cuda_tuned,   &cuda_texture, &opencl_paper, &opencl_tuned,
};

static bool open_problem(struct speedup_problem *problem, struct speedup_error *error)
{
    struct life_setup *setup = calloc(1, sizeof *setup);
    if (!setup)
        return FAIL_NO_MEMORY(error);
    problem->data = setup;
    if (!life_setup_open(setup, problem->values, problem->seed, problem->cache, error))
        return false;
    (void)snprintf(problem->warning, sizeof problem->warning, "%.*s",
                   (int)sizeof problem->warning - 1, setup->warning.message);
    if (problem->reduced)
        life_setup_reduce(setup);
    problem->steps =
        problem->reduced ? REDUCED_GENERATIONS : problem->values[LIFE_GENERATIONS].integer;
    problem->work_per_step = (double)setup->problem.width * setup->problem.height;
    return true;
}

static void close_problem(struct speedup_problem *problem)
{
    life_setup_close(problem->data);
    free(problem->data);
}

const struct speedup_workload life_workload = {
    .abi = SPEEDUP_ABI,
    .size = sizeof(struct speedup_workload),
    .name = "life",
    .summary = "Conway's Game of Life and other two-state automata, at radius 1 to 16",
    .step_name = "generation",
    .work_unit = "cell updates",
    .parameters = life_parameters,
    .parameter_count = LIFE_PARAMETER_COUNT,
    .columns = life_columns,
    .column_count = LIFE_COLUMN_COUNT,
    .implementations = implementations,
    .implementation_count = SPEEDUP_COUNT(implementations),
    .can_reduce = true,
    .open_problem = open_problem,
    .close_problem = close_problem,
    .optional_implementations = 3,
    .is_lost = life_adapter_is_lost,
};
