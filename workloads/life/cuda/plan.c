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
    MAX_THREAD_ROWS = 32, /* a bit each */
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

static int warps_per_scheduler(int threads)
{
    return divide_up(threads, SCHEDULERS * LIFE_WARP);
}

/* The planner's counts of clock cycles are fitted to an H100 and an H200. */
static double exchange_cycles(const struct life_plan *plan)
{
    return 2500 + 40.0 * warps_per_scheduler(plan->shape.threads) * plan->thread_rows;
}

/* Those of a generation that depend on the shape. */
static double tile_cycles(const struct life_plan *plan)
{
    const double per_row = plan->is_conway ? 22 : 40, per_warp = 20;
    const int warps = warps_per_scheduler(plan->shape.threads);
    const double last_warp_alone = 0.1 * plan->thread_rows;
    return (warps * plan->thread_rows + last_warp_alone) * per_row + warps * per_warp +
           exchange_cycles(plan) / plan->depth;
}

/* A scheduler's, for so many rows that each take `cycles`. A warp that is alone cannot hide its own
 * latencies. */
static double cycles_of_rows(const struct life_plan *plan, int rows, double cycles)
{
    const int at_once = plan->shape.threads / plan->strip_lanes;
    return (warps_per_scheduler(rows * plan->strip_lanes) + divide_up(rows, at_once)) * cycles;
}

static double shared_tile_cycles(const struct life_plan *plan, int radius)
{
    double cycles = exchange_cycles(plan);
    for (int reach = 0; reach < plan->halo_rows; reach += radius) {
        const int rows = plan->band_rows + 2 * reach, each = plan->rows_each[reach];
        cycles +=
            200 + cycles_of_rows(plan, rows + 2 * radius, 25 + 10.0 * radius) +
            cycles_of_rows(plan, divide_up(rows, each), 36 * radius + each * (60.0 + 6 * radius));
        const int bits = plan->noise_piece_bits;
        if (plan->has_noise)
            cycles += cycles_of_rows(plan, rows << bits, 120 + (900 >> bits));
    }
    return cycles / plan->depth;
}

struct tile_search {
    int radius, shared_bytes;
    struct life_plan best;
    double best_cycles;
};

static void consider(struct tile_search *search, const struct life_plan *plan, double cycles)
{
    if (cycles < search->best_cycles) {
        search->best = *plan;
        search->best_cycles = cycles;
    }
}

/* The threads' rows beyond the band's are halo, and set the depth. */
static void offer_tiles(struct tile_search *search, struct life_plan plan)
{
    static const int heights[] = {LIFE_TILE_HEIGHTS};
    plan.kernel = LIFE_KERNEL_TILES;
    for (size_t index = 0; index < SPEEDUP_COUNT(heights); index++) {
        const int rows = plan.shape.threads / plan.strip_lanes * heights[index];
        plan.thread_rows = heights[index];
        plan.depth = plan.halo_rows = smaller((rows - plan.band_rows) / 2, LIFE_MAX_HALO);
        if (plan.depth >= MIN_TILE_DEPTH)
            consider(search, &plan, tile_cycles(&plan));
    }
}

static void offer_shared_tiles(struct tile_search *search, struct life_plan plan)
{
    const int groups = plan.shape.threads / plan.strip_lanes;
    plan.kernel = LIFE_KERNEL_SHARED_TILES;
    /* An odd number keeps a warp's groups in different banks. */
    for (int reach = 0; reach < LIFE_MAX_HALO; reach++)
        plan.rows_each[reach] = (uint8_t)(divide_up(plan.band_rows + 2 * reach, groups) |
                                          (plan.strip_lanes < LIFE_WARP));
    for (plan.depth = 1; plan.depth * search->radius <= LIFE_MAX_HALO; plan.depth++) {
        plan.halo_rows = plan.depth * search->radius;
        const int rows = plan.band_rows + 2 * plan.halo_rows;
        plan.thread_rows = divide_up(rows, groups);
        if (plan.thread_rows > MAX_THREAD_ROWS)
            return;
        const int spare_words = 2; /* of cells, one at either end */
        plan.shared_bytes = rows * plan.strip_lanes * LIFE_SHARED_WORD_BYTES + 4 * spare_words;
        if (plan.shared_bytes > search->shared_bytes)
            return;
        /* Down to a block of four draws for each thread. */
        for (int bits = 0; bits <= (plan.has_noise ? 3 : 0) && groups % (1 << bits) == 0; bits++) {
            plan.noise_piece_bits = bits;
            consider(search, &plan, shared_tile_cycles(&plan, search->radius));
        }
    }
}

/* A block per strip. */
static bool plan_tiles(struct life_plan *plan, int radius, int requested_threads,
                       struct life_gpu gpu, void (*offer)(struct tile_search *, struct life_plan))
{
    struct tile_search search = {radius, gpu.shared_bytes, *plan, INFINITY};
    for (int threads = LIFE_WARP; threads <= LIFE_TILE_MAX_THREADS; threads += LIFE_WARP) {
        if (requested_threads ? threads != requested_threads
                              : threads % (SCHEDULERS * LIFE_WARP) != 0)
            continue;
        for (int lanes = LIFE_WARP; lanes >= MIN_STRIP_LANES; lanes /= 2) {
            struct life_plan strips = *plan;
            cut_into_bands(&strips, 1, lanes, gpu.multiprocessors);
            strips.shape = (struct life_shape){.threads = threads, .blocks = strips.strips};
            if (strips.strips <= gpu.multiprocessors)
                offer(&search, strips);
        }
    }
    *plan = search.best;
    return isfinite(search.best_cycles);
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
                      const struct life_tuning *tuning, struct life_gpu gpu,
                      struct speedup_error *error)
{
    const int radius = problem->rule.radius, threads = tuning->threads_per_block;
    if (tuning->blocks > gpu.multiprocessors) /* a shared tile may need one to itself */
        gpu.shared_bytes = 0;
    if (tuning->blocks)
        gpu.multiprocessors = tuning->blocks;
    *plan = (struct life_plan){
        .is_conway = radius == 1 && life_rule_is_usual(&problem->rule),
        .has_noise = problem->noise_threshold > 0,
        .width = stored_width(problem),
        .height = problem->height,
        .border = life_border(problem),
        .pitch = (unsigned)life_plan_pitch(problem),
    };
    const bool wants_shared = radius > 1 ? radius <= LIFE_SHARED_MAX_RADIUS : plan->has_noise;
    const bool has_tiles =
        (wants_shared && plan_tiles(plan, radius, threads, gpu, offer_shared_tiles)) ||
        (radius == 1 && plan_tiles(plan, radius, threads, gpu, offer_tiles));
    if (!has_tiles && !plan_walk(plan, radius, threads, gpu.multiprocessors, error))
        return false;
    if (tuning->blocks)
        plan->shape.blocks = tuning->blocks;
    return true;
}
