/* Radius 1 on a large grid. A warp walks down its strip and feeds the rows, two at a time, through
 * a pipeline in registers whose every stage is one generation. Memory is read and written once for
 * all stages, and the warps of a round never wait for each other. */
#include "life/cuda/kernels.cuh"

namespace
{

/* A stage's output lags a row behind its input, so it remembers this much of the last two. */
template <int WORDS> struct stage {
    row_triples<WORDS> older_sums, newer_sums;
    column_row<WORDS> newer;
};

template <int WORDS, int DEPTH, bool IS_CONWAY> struct pipeline {
    const life_job &job;
    const lane_share<WORDS> &share;
    uint8_t *from;
    int y; /* of the next row to load */

    typename lane_share<WORDS>::loaded_row ahead[2];
    stage<WORDS> stages[DEPTH];
    /* 1 or 0 for the rows last loaded, the latest first. Multiplying by it spares the logic units.
     */
    uint32_t is_inside[DEPTH + 4];

    __device__ void load_ahead()
    {
#pragma unroll
        for (int age = DEPTH + 3; age >= 2; age--)
            is_inside[age] = is_inside[age - 2];
#pragma unroll
        for (int row = 0; row < 2; row++, y = next_row(job.plan, y)) {
            ahead[row] = share.load(job.plan, from, y);
            is_inside[1 - row] = life_is_inside(y, job.plan.height, job.plan.border);
        }
    }

    __device__ void pass_stage(int index, column_row<WORDS> (&rows)[2])
    {
        stage<WORDS> &kept = stages[index];
#pragma unroll
        for (int row = 0; row < 2; row++) {
            const column_row<WORDS> entering = rows[row];
            const row_triples<WORDS> sums = add_across(entering);
#pragma unroll
            for (int word = 0; word < WORDS; word++)
                rows[row].words[word] = next_word<IS_CONWAY>(
                    job, kept.older_sums.words[word], kept.newer_sums.words[word], sums.words[word],
                    kept.newer.words[word], share.inside.words[word] * is_inside[index + 4 - row]);
            kept = {kept.newer_sums, sums, entering};
        }
    }

    /* Takes the next two rows through the first stages, and stores them as `row` and the next. */
    __device__ void feed(int stage_count, uint8_t *to, int row)
    {
        column_row<WORDS> rows[2] = {share.align(ahead[0]), share.align(ahead[1])};
        load_ahead();
#pragma unroll
        for (int index = 0; index < DEPTH; index++)
            if (index < stage_count)
                pass_stage(index, rows);
        share.store(job.plan, to, row, rows[0]);
        share.store(job.plan, to, row + 1, rows[1]);
    }
};

template <int WORDS, int DEPTH, bool IS_CONWAY>
__device__ void walk_strip(const life_job &job, const lane_share<WORDS> &share, uint8_t *from,
                           uint8_t *to, int generations)
{
    const int top_y = wrap_row(job.plan, share.first_row - generations);
    pipeline<WORDS, DEPTH, IS_CONWAY> rows = {job, share, from, top_y, {}, {}, {}};
    rows.load_ahead();

    /* Each pair of rows brings one more stage its first input. A short round stays in this loop. */
    int row = -2 * generations;
#pragma unroll 1
    for (int filled = 1; filled < DEPTH && row < job.plan.band_rows; row += 2) {
        rows.feed(filled, to, row);
        filled = min(filled + 1, generations);
    }
#pragma unroll 1
    for (; row < job.plan.band_rows; row += 2)
        rows.feed(DEPTH, to, row);
}

template <int WORDS, int DEPTH, int THREADS, bool IS_CONWAY>
__global__ __launch_bounds__(THREADS, 1) void evolve_pipeline(const life_job job)
{
    run_rounds(job, [&](uint8_t *from, uint8_t *to, int generations) {
        for_each_strip<WORDS>(job.plan, [&](const lane_share<WORDS> &share) {
            walk_strip<WORDS, DEPTH, IS_CONWAY>(job, share, from, to, generations);
        });
    });
}

template <bool IS_CONWAY> life_kernel_function kernel_for(int column_words)
{
    if (column_words == 1)
        return evolve_pipeline<1, LIFE_SINGLE_WORD_DEPTH, LIFE_MAX_THREADS, IS_CONWAY>;
    return evolve_pipeline<LIFE_INTERLEAVED_WORDS, LIFE_INTERLEAVED_DEPTH,
                           LIFE_MAX_THREADS_OF_MANY_REGISTERS, IS_CONWAY>;
}

} // namespace

life_kernel_function life_pipeline_kernel(int column_words, bool is_conway)
{
    return is_conway ? kernel_for<true>(column_words) : kernel_for<false>(column_words);
}
