/* Seeded cases that between them take every path through the resident kernels of cuda/tuned. */
#ifndef TESTS_MLP_CUDA_PATHS_H
#define TESTS_MLP_CUDA_PATHS_H

#include "mlp/cuda/resident_plan.h"

struct planned_case {
    const struct mlp_problem *problem; /* without its rows; the widths end in 0 */
    const struct gpu_limits *gpu;
    struct mlp_tuning tuning;
    struct resident_plan plan;
    bool takes_new_path;
};

/* Plans random cases until all paths are taken, and fails the current test if one never is. */
void visit_resident_paths(const struct gpu_limits *gpu, void (*visit)(const struct planned_case *));

#endif
