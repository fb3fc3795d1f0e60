/* What an MLP implementation provides: full-batch training in its own layout.
 * The benchmark and the tests drive trainers through this table. */
#ifndef MLP_TRAINER_H
#define MLP_TRAINER_H

#include "mlp/problem.h"

#include <speedup/workload.h>

#ifdef __cplusplus
extern "C" {
#endif

struct opencl_device;

enum mlp_path { MLP_FASTEST_PATH, MLP_RESIDENT, MLP_FUSED, MLP_LAYERED };
enum mlp_tiles { MLP_FASTEST_TILES, MLP_FLOAT_TILES, MLP_WARP_TILES, MLP_WARPGROUP_TILES };

struct mlp_tuning {
    int threads;           /* of the OpenMP team; 1 on other backends */
    int threads_per_block; /* 0: the trainer chooses */
    int blocks;            /* 0: the trainer chooses */
    const char *device;    /* of OpenCL, by number or part of its name; NULL for the default */
    bool allows_tf32;      /* in matrix products */

    /* So that tests reach all of cuda/tuned, with small cases and on one GPU. */
    enum mlp_path path;
    enum mlp_tiles tiles;
};

static inline bool mlp_requests_shape(const struct mlp_tuning *tuning)
{
    return tuning->threads_per_block || tuning->blocks;
}

/* What a trainer chose; 0 where it does not apply. */
struct mlp_shape {
    int threads; /* OpenMP threads, or threads per block */
    int blocks;
};

struct mlp_trainer {
    /* What `open` allocates. Must use neither OpenMP nor CUDA. */
    struct speedup_memory (*memory)(const struct mlp_problem *problem,
                                    const struct mlp_tuning *tuning);

    /* `problem` lives until `close`, which is called whenever *trainer was set. */
    bool (*open)(const struct mlp_problem *problem, const struct mlp_tuning *tuning, void **trainer,
                 struct speedup_error *error);
    /* Packs or uploads the rows, draws the initial weights and clears the momentum. */
    bool (*load)(void *trainer, struct speedup_error *error);
    /* Called once after each `load`; returns when the work is done. */
    bool (*train)(void *trainer, int64_t epochs, struct speedup_error *error);
    /* Writes all the weights, in the order of mlp_network. */
    bool (*fetch)(void *trainer, float *weights, struct speedup_error *error);
    struct mlp_shape (*shape)(const void *trainer);
    void (*close)(void *trainer);
    /* Where an OpenCL trainer runs. NULL in any other. */
    const struct opencl_device *(*device)(const void *trainer);
};

extern const struct mlp_trainer mlp_serial_paper, mlp_openmp_paper, mlp_cuda_paper;
extern const struct mlp_trainer mlp_serial_tuned, mlp_openmp_tuned, mlp_cuda_tuned;
extern const struct mlp_trainer mlp_opencl_paper, mlp_opencl_tuned;

#ifdef __cplusplus
}
#endif

#endif
