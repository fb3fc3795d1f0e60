/* How cuda/tuned shares out a grid: which kernel runs, in what shape, and who computes what.
 *
 * A column is the cells of a row that one lane holds: one word, or four. The grid is cut into bands
 * of rows, and the bands' columns are laid end to end; on a torus each band gets a wrapped column
 * at either side. A strip is consecutive columns of that sequence and one of halo at each end,
 * which fill a warp, or an equal part of one. Strips run on from one band into the next, so no
 * width wastes lanes. */
#ifndef LIFE_CUDA_PLAN_H
#define LIFE_CUDA_PLAN_H

#include "life/engine.h"

#ifdef __cplusplus
extern "C" {
#endif

enum life_kernel {
    LIFE_KERNEL_TILES,        /* radius 1, on grids that fit in the GPU's registers */
    LIFE_KERNEL_SHARED_TILES, /* small radii and noise, on grids that fit in its shared memory */
    LIFE_KERNEL_PIPELINE,     /* radius 1 */
    LIFE_KERNEL_SLIDING,      /* larger radii */
};

enum {
    LIFE_WARP = 32,
    LIFE_INTERLEAVED_WORDS = 4,
    LIFE_TILE_MAX_THREADS = 512,
    LIFE_MAX_HALO = 32,          /* the cells of a halo lane */
    LIFE_SHARED_MAX_RADIUS = 7,  /* whose row sums have four bits */
    LIFE_SHARED_WORD_BYTES = 20, /* for those and the cells */
};

/* What the kernels are compiled for. Registers bound the threads of a block. */

/* Rows per thread. */
#define LIFE_TILE_HEIGHTS 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 14, 16, 20, 24

/* Words per column, stages, and the most threads. The general rule has three times the
 * instructions, and gains from a shorter loop. */
#define LIFE_PIPELINE_CONWAY_INTERLEAVED LIFE_INTERLEAVED_WORDS, 8, 256
#define LIFE_PIPELINE_GENERAL_INTERLEAVED LIFE_INTERLEAVED_WORDS, 4, 256
#define LIFE_PIPELINE_CONWAY_PLAIN 1, 12, 512
#define LIFE_PIPELINE_GENERAL_PLAIN 1, 11, 512

#define LIFE_SLIDING_MAX_THREADS(radius) ((radius) <= 3 ? 512 : 256)

struct life_plan {
    enum life_kernel kernel;
    bool is_conway, has_noise;
    struct life_shape shape;
    int depth;                  /* generations between two exchanges among blocks */
    int thread_rows, halo_rows; /* of tiles */
    int shared_bytes;           /* that a launch adds */

    int width, height; /* as stored */
    int border;        /* thickness of the dead one; 0 on a torus */
    unsigned pitch;    /* bytes from one row to the next */
    int column_words, strip_lanes;
    int band_columns, band_rows, bands, strips;

    /* In shared tiles, threads are in groups of a strip's lanes. */
    uint8_t rows_each[LIFE_MAX_HALO]; /* of a group, by how many rows beyond the band still count */
    int noise_piece_bits;             /* 2^this groups share a row's draws */
};

struct life_gpu {
    int multiprocessors;
    int shared_bytes; /* that a block may have */
};

static inline bool life_plan_has_tiles(const struct life_plan *plan)
{
    return plan->kernel == LIFE_KERNEL_TILES || plan->kernel == LIFE_KERNEL_SHARED_TILES;
}

size_t life_plan_pitch(const struct life_problem *problem);

/* Skips the case if no kernel can run in the shape that `tuning` asks for. */
bool life_plan_choose(struct life_plan *plan, const struct life_problem *problem,
                      const struct life_tuning *tuning, struct life_gpu gpu,
                      struct speedup_error *error);

#ifdef __cplusplus
}
#endif

#endif
