/* Chooses cuda/tuned's kernel and shape. Every kernel is one wave of blocks, by default one on each
 * multiprocessor, so the bands are made as low as that many blocks allow. */
#include "life/cuda/plan.h"

#include "life/grid.h"
#include "life/rule.h"

#include <math.h>

enum {
    SCHEDULERS = 4,
    MIN_STRIP_LANES = 4,
    MIN_TILE_DEPTH = 4,
    MAX_TILE_DEPTH = 32, /* the cells of a halo lane */
};

static int divide_up(int64_t dividend, int64_t divisor)
{
    return (int)((dividend + divisor - 1) / divisor);
}

static int smaller(int64_t a, int64_t b)
{
    return (int)(a < b ? a : b);
}

/* A narrow torus is stored several times side by side, which evolves the same. Then any 32 cells in
 * a row come from at most two words. */
static int stored_width(const struct life_problem *problem)
{
    return problem->is_torus ? problem->width * divide_up(64, problem->width) : problem->width;
}

size_t life_plan_pitch(const struct life_problem *problem)
{
    const int columns = divide_up(stored_width(problem), 32 * LIFE_INTERLEAVED_WORDS);
    return (size_t)columns * LIFE_INTERLEAVED_WORDS * sizeof(uint32_t);
}

/* Makes as many bands as fit in `strips`, and at least one. */
static void cut_into_bands(struct life_plan *plan, int column_words, int strip_lanes,
                           int64_t strips)
{
    const int strip_columns = strip_lanes - 2;
    plan->column_words = column_words;
    plan->strip_lanes = strip_lanes;
    plan->band_columns = divide_up(plan->width, 32 * column_words) + (plan->border ? 0 : 2);
    const int64_t bands = strips * strip_columns / plan->band_columns;
    plan->band_rows = divide_up(plan->height, bands ? bands : 1);
    plan->bands = divide_up(plan->height, plan->band_rows);
    plan->strips = divide_up((int64_t)plan->bands * plan->band_columns, strip_columns);
}

/* The clock cycles of a generation that depend on the shape, fitted to an H200. */
static double tile_cycles(const struct life_plan *plan)
{
    const double per_row = plan->is_conway ? 22 : 40, per_warp = 20;
    const double per_exchange = 2500, per_row_exchanged = 40;
    const int warps_per_scheduler = divide_up(plan->shape.threads / LIFE_WARP, SCHEDULERS);
    const int rows = warps_per_scheduler * plan->thread_rows;
    const double last_warp_alone = 0.1 * plan->thread_rows;
    return (rows + last_warp_alone) * per_row + warps_per_scheduler * per_warp +
           (per_exchange + rows * per_row_exchanged) / plan->depth;
}

/* A block per strip. Its rows beyond the band's are halo, and set the depth. */
static bool fit_tile(struct life_plan *plan, int strip_lanes, int threads, int thread_rows,
                     int blocks)
{
    cut_into_bands(plan, 1, strip_lanes, blocks);
    const int halo_rows = threads / strip_lanes * thread_rows - plan->band_rows;
    plan->kernel = LIFE_KERNEL_TILES;
    plan->shape = (struct life_shape){.threads = threads, .blocks = plan->strips};
    plan->thread_rows = thread_rows;
    plan->depth = smaller(halo_rows / 2, MAX_TILE_DEPTH);
    return plan->strips <= blocks && plan->depth >= MIN_TILE_DEPTH;
}

static bool plan_tiles(struct life_plan *plan, int requested_threads, int blocks)
{
    static const int heights[] = {LIFE_TILE_HEIGHTS};
    struct life_plan candidate = *plan;
    double best = INFINITY;
    for (int threads = LIFE_WARP; threads <= LIFE_TILE_MAX_THREADS; threads += LIFE_WARP) {
        if (requested_threads ? threads != requested_threads
                              : threads % (SCHEDULERS * LIFE_WARP) != 0)
            continue;
        for (int lanes = LIFE_WARP; lanes >= MIN_STRIP_LANES; lanes /= 2) {
            for (size_t index = 0; index < SPEEDUP_COUNT(heights); index++) {
                if (fit_tile(&candidate, lanes, threads, heights[index], blocks) &&
                    tile_cycles(&candidate) < best) {
                    best = tile_cycles(&candidate);
                    *plan = candidate;
                }
            }
        }
    }
    return isfinite(best);
}

struct walk {
    int column_words, depth, most_threads;
};

static struct walk choose_walk(const struct life_plan *plan, int radius)
{
    static const struct walk pipelines[2][2] = {
        {{LIFE_PIPELINE_GENERAL_PLAIN}, {LIFE_PIPELINE_GENERAL_INTERLEAVED}},
        {{LIFE_PIPELINE_CONWAY_PLAIN}, {LIFE_PIPELINE_CONWAY_INTERLEAVED}},
    };
    if (radius > 1)
        return (struct walk){1, 1, LIFE_SLIDING_MAX_THREADS(radius)};
    /* Wrapping an interleaved row anywhere but between columns would permute its words. */
    const bool can_interleave = plan->border || plan->width % (32 * LIFE_INTERLEAVED_WORDS) == 0;
    return pipelines[plan->is_conway][can_interleave];
}

/* A warp per strip, which it walks from top to bottom. */
static bool plan_walk(struct life_plan *plan, int radius, int requested_threads, int blocks,
                      struct speedup_error *error)
{
    const struct walk walk = choose_walk(plan, radius);
    if (requested_threads % LIFE_WARP || requested_threads > walk.most_threads)
        return SPEEDUP_SKIP(error,
                            "for this problem, threads_per_block must be a multiple of %d up to %d",
                            LIFE_WARP, walk.most_threads);
    plan->kernel = radius == 1 ? LIFE_KERNEL_PIPELINE : LIFE_KERNEL_SLIDING;
    plan->depth = walk.depth;
    plan->shape.threads = requested_threads ? requested_threads : walk.most_threads;
    cut_into_bands(plan, walk.column_words, LIFE_WARP,
                   (int64_t)blocks * (plan->shape.threads / LIFE_WARP));
    plan->shape.blocks = smaller(blocks, plan->strips);
    return true;
}

bool life_plan_choose(struct life_plan *plan, const struct life_problem *problem,
                      const struct life_tuning *tuning, int multiprocessors,
                      struct speedup_error *error)
{
    const int radius = problem->rule.radius, threads = tuning->threads_per_block;
    const int blocks = tuning->blocks ? tuning->blocks : multiprocessors;
    *plan = (struct life_plan){
        .is_conway = radius == 1 && life_rule_is_usual(&problem->rule),
        .width = stored_width(problem),
        .height = problem->height,
        .border = life_border(problem),
        .pitch = (unsigned)life_plan_pitch(problem),
    };
    const bool has_tiles = radius == 1 && plan_tiles(plan, threads, blocks);
    if (!has_tiles && !plan_walk(plan, radius, threads, blocks, error))
        return false;
    if (tuning->blocks)
        plan->shape.blocks = tuning->blocks;
    return true;
}
