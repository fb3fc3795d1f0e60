/* cuda/tuned: a bit per cell. This file is the engine around the evolution kernels: the start, the
 * noise and the launches. plan.h says how the work is shared out. */
#include "base/error.h"
#include "life/bitsliced/rule_forms.h"
#include "life/cuda/kernels.cuh"

#include <stdlib.h>

namespace
{

struct tuned_engine {
    life_storage storage;
    const life_problem *problem;
    life_kernel_function kernel;
    life_job job;
};

/* Calls visit(words, x, y) for each column of each row, where x is the column's first cell. */
template <typename Visit>
__device__ void for_each_column(const life_plan &plan, uint8_t *grid, Visit visit)
{
    const size_t column_bytes = plan.column_words * sizeof(uint32_t);
    const size_t columns = plan.pitch / column_bytes, count = columns * plan.height;
    for (size_t index = life_first_item(); index < count; index += life_item_stride())
        visit(reinterpret_cast<uint32_t *>(grid + index * column_bytes),
              int(index % columns) * 32 * plan.column_words, int(index / columns));
}

/* `width` is the problem's, which the plan's may repeat. */
__global__ void arrange_cells(life_plan plan, uint8_t *grid, const uint8_t *staged, int width)
{
    for_each_column(plan, grid, [&](uint32_t *words, int first, int y) {
        for (int word = 0; word < plan.column_words; word++) {
            uint32_t cells = 0;
            for (int bit = 0, x = first + word; bit < 32 && x < plan.width;
                 bit++, x += plan.column_words)
                cells |= uint32_t{life_staged_cell(staged, width, x % width, y)} << bit;
            words[word] = cells;
        }
    });
}

/* Every fourth bit, from the first, moved together. */
__device__ uint32_t every_fourth_bit(uint32_t bits)
{
    bits &= 0x11111111;
    bits = (bits | bits >> 3) & 0x03030303;
    return bits * 0x01041040 >> 24;
}

/* The soup, and the noise of the kernels that do not draw their own. */
template <int WORDS>
__global__ void sprinkle_cells(life_plan plan, uint8_t *grid, life_draws draws, uint64_t stream)
{
    for_each_column(plan, grid, [&](uint32_t *words, int first, int y) {
        if (!life_is_inside(y, plan.height, plan.border))
            return;
        column_row<WORDS> born = {};
#pragma unroll 1
        for (int part = 0, x = first; part < WORDS && x < plan.width; part++, x += 32) {
            const uint32_t cells = draws.cells(stream, x % draws.width, y, 32, !plan.border) &
                                   lane_share<1>::bits_before(plan.width - plan.border - x, 0) &
                                   ~lane_share<1>::bits_before(plan.border - x, 0);
#pragma unroll
            for (int word = 0; word < WORDS; word++)
                born.words[word] |=
                    WORDS == 1 ? cells : every_fourth_bit(cells >> word) << 8 * part;
        }
        for (int word = 0; word < WORDS; word++)
            words[word] |= born.words[word];
    });
}

unsigned helper_blocks(const life_plan &plan)
{
    return life_helper_blocks(plan.pitch / sizeof(uint32_t) / plan.column_words * plan.height);
}

life_draws draws_below(const life_problem *problem, uint64_t threshold)
{
    return {problem->seed, uint32_t(threshold - 1), problem->width};
}

void sprinkle(tuned_engine *engine, uint64_t threshold)
{
    const life_plan &plan = engine->job.plan;
    const auto kernel =
        plan.column_words == 1 ? sprinkle_cells<1> : sprinkle_cells<LIFE_INTERLEAVED_WORDS>;
    if (threshold > 0)
        kernel<<<helper_blocks(plan), LIFE_HELPER_THREADS, 0, engine->storage.stream>>>(
            plan, engine->storage.current, draws_below(engine->problem, threshold),
            engine->job.generations_before);
}

/* Beyond the tiles a generation's draws take so long that their launch hardly counts. */
bool has_separate_noise(const life_plan &plan)
{
    return plan.has_noise && plan.kernel != LIFE_KERNEL_SHARED_TILES;
}

life_kernel_function kernel_for(const life_plan &plan, int radius)
{
    if (plan.kernel == LIFE_KERNEL_TILES)
        return life_tile_kernel(plan.thread_rows, plan.is_conway);
    if (plan.kernel == LIFE_KERNEL_SHARED_TILES)
        return life_shared_tile_kernel(radius);
    if (plan.kernel == LIFE_KERNEL_PIPELINE)
        return life_pipeline_kernel(plan);
    return life_sliding_kernel(radius);
}

/* The blocks wait for each other, so all must be on the GPU at once. */
bool choose_kernel(tuned_engine *engine, const life_tuning *tuning, speedup_error *error)
{
    int device, multiprocessors, shared_bytes, can_cooperate, blocks_each;
    CUDA_TRY(cudaGetDevice(&device), error);
    CUDA_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device),
             error);
    CUDA_TRY(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
             error);
    CUDA_TRY(cudaDeviceGetAttribute(&can_cooperate, cudaDevAttrCooperativeLaunch, device), error);
    if (!can_cooperate)
        return SPEEDUP_SKIP(error, "this GPU or driver has no cooperative launch");

    life_plan &plan = engine->job.plan;
    if (!life_plan_choose(&plan, engine->problem, tuning, {multiprocessors, shared_bytes}, error))
        return false;
    const int radius = engine->problem->rule.radius;
    engine->kernel = kernel_for(plan, radius);
    if (plan.kernel == LIFE_KERNEL_SLIDING)
        plan.shared_bytes = life_sliding_shared_bytes(radius, plan.shape.threads);
    if (plan.kernel == LIFE_KERNEL_SHARED_TILES)
        CUDA_TRY(cudaFuncSetAttribute(engine->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      shared_bytes),
                 error);
    CUDA_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, engine->kernel,
                                                           plan.shape.threads, plan.shared_bytes),
             error);
    if (plan.shape.blocks > blocks_each * multiprocessors)
        return SPEEDUP_SKIP(error,
                            "%d blocks of %d threads must run at once, and this GPU holds %d",
                            plan.shape.blocks, plan.shape.threads, blocks_each * multiprocessors);
    return true;
}

bool prepare_rule(tuned_engine *engine, speedup_error *error)
{
    const life_rule *rule = &engine->problem->rule;
    life_job &job = engine->job;
    job.noise = draws_below(engine->problem, engine->problem->noise_threshold);
    if (rule->radius == 1 && job.plan.kernel != LIFE_KERNEL_SHARED_TILES) {
        job.polynomials = life_rule_polynomials(rule);
        return true;
    }
    sum_interval intervals[LIFE_MAX_INTERVALS];
    job.interval_count = life_rule_intervals(rule, intervals);
    if (!life_storage_set_rule(&engine->storage, intervals, job.interval_count * sizeof *intervals,
                               error))
        return false;
    job.intervals = static_cast<sum_interval *>(engine->storage.rule);
    return true;
}

/* Whole rounds, and few enough that the watchdog of a GPU with a display has no cause to fire. */
int generations_per_launch(const tuned_engine *engine)
{
    constexpr int64_t MOST_CELL_UPDATES = int64_t{1} << 38, MOST_ROUNDS = 1 << 12;
    constexpr int NOISE_COST = 32;
    const life_plan &plan = engine->job.plan;
    if (has_separate_noise(plan))
        return 1;
    const int64_t cost = int64_t{plan.width} * plan.height *
                         (engine->problem->rule.radius + plan.has_noise * NOISE_COST);
    const int64_t rounds = 1 + MOST_CELL_UPDATES / (cost * plan.depth);
    return (rounds < MOST_ROUNDS ? rounds : MOST_ROUNDS) * plan.depth;
}

bool launch(tuned_engine *engine, int generations, speedup_error *error)
{
    life_storage *storage = &engine->storage;
    life_job &job = engine->job;
    job.current = storage->current;
    job.spare = storage->spare;
    job.generations = generations;
    job.meeting = storage->meeting;
    void *arguments[] = {&job};
    CUDA_TRY(cudaLaunchCooperativeKernel((const void *)engine->kernel, job.plan.shape.blocks,
                                         job.plan.shape.threads, arguments, job.plan.shared_bytes,
                                         storage->stream),
             error);
    const int rounds = (generations + job.plan.depth - 1) / job.plan.depth;
    job.exchanges_before += rounds - 1;
    if (rounds % 2 || life_plan_has_tiles(&job.plan))
        life_storage_swap(storage);
    job.generations_before += generations;
    return true;
}

speedup_memory tuned_memory(const life_problem *problem)
{
    constexpr double MOST_TILED_BYTES = 1 << 24; /* more than any GPU's tiles hold */
    const size_t pitch = life_plan_pitch(problem);
    speedup_memory memory = life_storage_memory(problem, pitch);
    if (problem->rule.radius <= LIFE_SHARED_MAX_RADIUS &&
        (double)pitch * problem->height <= MOST_TILED_BYTES)
        memory.device_bytes += life_tile_message_bytes(pitch, problem->height);
    return memory;
}

bool tuned_open(const life_problem *problem, const life_tuning *tuning, void **state,
                speedup_error *error)
{
    auto *engine = static_cast<tuned_engine *>(calloc(1, sizeof(tuned_engine)));
    if (!engine)
        return FAIL_NO_MEMORY(error);
    *state = engine;
    engine->problem = problem;
    if (!choose_kernel(engine, tuning, error))
        return false;
    const life_plan &plan = engine->job.plan;
    const auto layout = plan.column_words == 1 ? LIFE_DEVICE_BITS : LIFE_DEVICE_INTERLEAVED;
    const size_t meeting_bytes = life_plan_has_tiles(&plan)
                                     ? life_tile_message_bytes(plan.pitch, plan.height)
                                     : sizeof(unsigned);
    return life_storage_open(&engine->storage, problem, layout, plan.pitch, error) &&
           life_storage_add_meeting(&engine->storage, meeting_bytes, error) &&
           prepare_rule(engine, error);
}

bool tuned_load(void *state, const life_grid *grid, speedup_error *error)
{
    auto *engine = static_cast<tuned_engine *>(state);
    life_storage *storage = &engine->storage;
    engine->job.generations_before = 0;
    if (!life_storage_stage(storage, grid, error))
        return false;
    arrange_cells<<<helper_blocks(engine->job.plan), LIFE_HELPER_THREADS, 0, storage->stream>>>(
        engine->job.plan, storage->current, storage->spare, grid->width);
    return life_storage_finish_start(storage, error);
}

bool tuned_sow(void *state, speedup_error *error)
{
    auto *engine = static_cast<tuned_engine *>(state);
    engine->job.generations_before = 0;
    if (!life_storage_clear(&engine->storage, error))
        return false;
    sprinkle(engine, engine->problem->density_threshold);
    return life_storage_finish_start(&engine->storage, error);
}

bool tuned_evolve(void *state, int64_t generations, speedup_error *error)
{
    auto *engine = static_cast<tuned_engine *>(state);
    const int batch = generations_per_launch(engine);
    for (int64_t left = generations; left > 0; left -= batch) {
        if (!launch(engine, left < batch ? left : batch, error))
            return false;
        if (has_separate_noise(engine->job.plan))
            sprinkle(engine, engine->problem->noise_threshold);
    }
    return life_storage_wait(&engine->storage, error);
}

life_shape tuned_shape(const void *state)
{
    return static_cast<const tuned_engine *>(state)->job.plan.shape;
}

/* A short last round can take as long as a whole one. */
int tuned_fewest_generations(const void *state)
{
    constexpr int FEWEST_ROUNDS = 16;
    const auto *engine = static_cast<const tuned_engine *>(state);
    return has_separate_noise(engine->job.plan) ? 1 : FEWEST_ROUNDS * engine->job.plan.depth;
}

} // namespace

const life_engine life_cuda_tuned = {
    .memory = tuned_memory,
    .open = tuned_open,
    .load = tuned_load,
    .sow = tuned_sow,
    .evolve = tuned_evolve,
    .fetch = life_storage_fetch,
    .count = life_storage_count,
    .shape = tuned_shape,
    .fewest_generations = tuned_fewest_generations,
    .close = life_storage_close,
    .device = nullptr,
};
