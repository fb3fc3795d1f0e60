#include "mlp/workload.h"

#include "common/implementation.h"
#include "mlp/adapter.h"
#include "mlp/parameters.h"
#include "mlp/setup.h"

static const char *const product_parameters[] = {"threads_per_block", "blocks", "matmul", NULL};

DEFINE_IMPLEMENTATION(mlp, serial_paper, "serial/paper", NULL);
DEFINE_IMPLEMENTATION(mlp, openmp_paper, "openmp/paper", NULL);
DEFINE_IMPLEMENTATION(mlp, serial_tuned, "serial/tuned", NULL);
DEFINE_IMPLEMENTATION(mlp, openmp_tuned, "openmp/tuned", NULL);
DEFINE_CUDA_IMPLEMENTATION(mlp, cuda_paper, "cuda/paper", launch_shape_parameters);
DEFINE_CUDA_IMPLEMENTATION(mlp, cuda_tuned, "cuda/tuned", product_parameters);
DEFINE_IMPLEMENTATION(mlp, opencl_paper, "opencl/paper", opencl_parameters);
DEFINE_IMPLEMENTATION(mlp, opencl_tuned, "opencl/tuned", opencl_parameters);

static const struct speedup_implementation *const implementations[] = {
    &serial_paper, &openmp_paper, &cuda_paper,   &serial_tuned,
    &openmp_tuned, &cuda_tuned,   &opencl_paper, &opencl_tuned,
};

const struct speedup_workload mlp_workload = {
    .abi = SPEEDUP_ABI,
    .size = sizeof(struct speedup_workload),
    .name = "mlp",
    .summary = "full-batch training of a multilayer perceptron",
    .step_name = "epoch",
    .work_unit = "rows",
    .parameters = mlp_parameters,
    .parameter_count = MLP_PARAMETER_COUNT,
    .columns = mlp_columns,
    .column_count = MLP_COLUMN_COUNT,
    .implementations = implementations,
    .implementation_count = SPEEDUP_COUNT(implementations),
    .tolerance = 1e-3,
    .can_reduce = true,
    .open_problem = mlp_open_problem,
    .close_problem = mlp_close_problem,
    .optional_implementations = 2,
};
