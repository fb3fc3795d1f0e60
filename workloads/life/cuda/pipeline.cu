/* Radius 1 on a large grid. A warp walks down its strip and feeds the rows through a pipeline in
 * registers, whose every stage is one generation. Memory is read and written once for all stages,
 * and within a round no warp waits for another. */
#include "life/cuda/kernels.cuh"

namespace
{

/* A stage's output lags a row behind its input, so it remembers this much of the last two. */
template <int WORDS> struct stage {
    row_triples<WORDS> older_sums, newer_sums;
    column_row<WORDS> newer;
};

/* Rows per iteration. With three, a stage's memory ends up in the registers where it began. */
constexpr int ROWS = 3;

/* For B3/S23 the top and bottom borders are mirrors too (see side_mirrors), so the rows repeat only
 * after going down and up again. */
template <bool IS_CONWAY> __device__ int rows_in_a_lap(const life_plan &plan)
{
    return IS_CONWAY && plan.border ? 2 * (plan.height - 1) : plan.height;
}

/* `MASKED_WORDS` has a bit for each word of a column that may hold a cell of a side border which no
 * mirror keeps dead. */
template <int WORDS, int DEPTH, bool IS_CONWAY, int MASKED_WORDS> struct pipeline {
    const life_job &job;
    const lane_share<WORDS> &share;
    uint8_t *from, *to; /* at the lane's column */
    int generations;
    int first_steady, first_at_bottom; /* values of `row` */
    int y;                             /* of the next row to load, within its lap */
    int row; /* the next to leave the last stage, counted from the top of the band */

    typename lane_share<WORDS>::loaded_row ahead[ROWS];
    stage<WORDS> stages[DEPTH];

    __device__ void load_ahead(int index)
    {
        const life_plan &plan = job.plan;
        const int stored_y = IS_CONWAY ? min(y, 2 * (plan.height - plan.border) - y) : y;
        ahead[index] =
            share.load_below(plan, from, from + int(share.second_offset - share.offset), stored_y);
        y = next_row(rows_in_a_lap<IS_CONWAY>(plan), y);
    }

    __device__ void pass_stage(stage<WORDS> &kept, column_row<WORDS> &cells, bool is_dead) const
    {
        const auto mirrors = IS_CONWAY ? share.mirrors(job.plan) : side_mirrors{};
        const stage<WORDS> next = {kept.newer_sums, add_across(cells, mirrors), cells};
#pragma unroll
        for (int word = 0; word < WORDS; word++) {
            const uint32_t inside =
                MASKED_WORDS >> word & 1 ? share.inside.words[word] : UINT32_MAX;
            cells.words[word] =
                next_word<IS_CONWAY>(job, kept.older_sums.words[word], kept.newer_sums.words[word],
                                     next.newer_sums.words[word], kept.newer.words[word]) &
                (is_dead ? 0 : inside);
        }
        kept = next;
    }

    /* In the steady state every stage has input, and none must mask a row. */
    __device__ bool is_steady() const
    {
        if (IS_CONWAY)
            return row >= first_steady;
        return __all_sync(ALL_LANES, row >= first_steady &&
                                         unsigned(row - first_at_bottom) >= ROWS + DEPTH - 1);
    }

    template <bool IS_STEADY> __device__ void pass_stages(column_row<WORDS> (&rows)[ROWS])
    {
#pragma unroll
        for (int depth = 0; depth < DEPTH; depth++) {
            /* Each stage gets its first input two rows after the one before. */
            const int stages_left = generations - depth;
            if (!IS_STEADY && (stages_left <= 0 || row + ROWS <= -2 * stages_left))
                break;
#pragma unroll
            for (int index = 0; index < ROWS; index++) {
                const int y_leaving = share.first_row + row + index + stages_left - 1;
                pass_stage(stages[depth], rows[index],
                           !IS_STEADY && !IS_CONWAY && job.plan.border &&
                               !life_is_inside(y_leaving, job.plan.height, 1));
            }
        }
    }

    /* The branch also keeps the compiler from putting off the loads until they are needed. */
    __device__ void feed()
    {
        column_row<WORDS> rows[ROWS];
#pragma unroll
        for (int index = 0; index < ROWS; index++) {
            rows[index] = share.align(ahead[index]);
            load_ahead(index);
        }
        if (is_steady())
            pass_stages<true>(rows);
        else
            pass_stages<false>(rows);
#pragma unroll
        for (int index = 0; index < ROWS; index++)
            share.store_below(job.plan, to, row++, rows[index]);
    }
};

template <int WORDS, int DEPTH, bool IS_CONWAY, int MASKED_WORDS>
__device__ void walk_strip(const life_job &job, const lane_share<WORDS> &share, uint8_t *from,
                           uint8_t *to, int generations)
{
    const life_plan &plan = job.plan;
    const int first_full = generations == DEPTH ? -ROWS - 1 : plan.band_rows;
    const bool masks_rows = !IS_CONWAY && plan.border;
    const int first_steady = masks_rows ? max(first_full, 1 - share.first_row) : first_full;
    const int first_at_bottom =
        masks_rows ? plan.height - share.first_row - (ROWS + DEPTH - 1) : plan.band_rows;
    /* The last iteration ends with the band: spare rows cost least where few stages run. */
    const int iterations = (plan.band_rows + 2 * generations + ROWS - 1) / ROWS;
    const int top = plan.band_rows - iterations * ROWS;
    pipeline<WORDS, DEPTH, IS_CONWAY, MASKED_WORDS> rows = {
        job,
        share,
        opaque(from + share.offset),
        opaque(in_row<uint8_t>(plan, to + share.offset, share.first_row)),
        generations,
        IS_CONWAY ? first_steady : opaque(first_steady),
        opaque(first_at_bottom),
        wrap_row(rows_in_a_lap<IS_CONWAY>(plan), share.first_row + top + generations),
        top,
        {},
        {}};
#pragma unroll
    for (int index = 0; index < ROWS; index++)
        rows.load_ahead(index);
#pragma unroll 1
    while (rows.row < job.plan.band_rows)
        rows.feed();
}

template <int WORDS, int DEPTH, int THREADS, bool IS_CONWAY, int MASKED_WORDS>
__global__ __launch_bounds__(THREADS, 1) void evolve_pipeline(const life_job job)
{
    run_rounds(job, [&](uint8_t *from, uint8_t *to, int generations) {
        for_each_strip<WORDS>(job.plan, [&](const lane_share<WORDS> &share) {
            walk_strip<WORDS, DEPTH, IS_CONWAY, MASKED_WORDS>(job, share, from, to, generations);
        });
    });
}

} // namespace

life_kernel_function life_pipeline_kernel(const life_plan &plan)
{
    constexpr int NONE = 0, OUTER = 0b1001, INNER = 0b0110, ALL = 0b1111;
    if (plan.column_words == 1) /* always a torus */
        return plan.is_conway ? evolve_pipeline<LIFE_PIPELINE_CONWAY_PLAIN, true, NONE>
                              : evolve_pipeline<LIFE_PIPELINE_GENERAL_PLAIN, false, NONE>;
    if (!plan.is_conway)
        return evolve_pipeline<LIFE_PIPELINE_GENERAL_INTERLEAVED, false, ALL>;
    if (!plan.border || plan.width % (32 * LIFE_INTERLEAVED_WORDS) == 0)
        return evolve_pipeline<LIFE_PIPELINE_CONWAY_INTERLEAVED, true, NONE>;
    const bool ends_in_outer_word = OUTER >> (plan.width - 1) % LIFE_INTERLEAVED_WORDS & 1;
    return ends_in_outer_word ? evolve_pipeline<LIFE_PIPELINE_CONWAY_INTERLEAVED, true, OUTER>
                              : evolve_pipeline<LIFE_PIPELINE_CONWAY_INTERLEAVED, true, INNER>;
}
