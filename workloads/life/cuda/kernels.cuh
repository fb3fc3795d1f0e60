/* The evolution kernels of cuda/tuned, and what they have in common. Each is launched
 * cooperatively and runs many generations, in rounds between which the blocks exchange cells. */
#ifndef LIFE_CUDA_KERNELS_CUH
#define LIFE_CUDA_KERNELS_CUH

#include "life/bitsliced/logic.h"
#include "life/cuda/chance.cuh"
#include "life/cuda/lane.h"
#include "life/cuda/storage.cuh"

struct life_job {
    life_plan plan;
    uint8_t *current, *spare;
    int generations;
    uint8_t *meeting;              /* a barrier's count of arrivals, or the tiles' messages */
    unsigned exchanges_before;     /* in the earlier launches */
    polynomial_rule polynomials;   /* at radius 1 */
    const sum_interval *intervals; /* above it, and in shared tiles */
    int interval_count;
    life_draws noise;
    int64_t generations_before;
};

using life_kernel_function = void (*)(life_job);

life_kernel_function life_tile_kernel(int thread_rows, bool is_conway);
size_t life_tile_message_bytes(size_t pitch, int height);
life_kernel_function life_shared_tile_kernel(int radius);
life_kernel_function life_pipeline_kernel(const life_plan &plan);
life_kernel_function life_sliding_kernel(int radius);
size_t life_sliding_shared_bytes(int radius, int threads);

constexpr unsigned ALL_LANES = 0xffffffff;

/* The shuffle tells the compiler that branches on the result do not diverge. */
__device__ inline int warp_in_block()
{
    return __shfl_sync(ALL_LANES, threadIdx.x / LIFE_WARP, 0);
}

/* A barrier of the whole grid. In that of cooperative groups one thread waits alone, and the
 * compiler then assumes that any code after it may diverge, which rules out uniform registers. */
__device__ inline void wait_for_arrivals(unsigned *arrivals, unsigned expected)
{
    __syncthreads();
    if (warp_in_block() == 0) {
        if (threadIdx.x == 0)
            asm volatile("red.release.gpu.add.u32 [%0], 1;" ::"l"(arrivals) : "memory");
        unsigned seen;
        do
            asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(arrivals) : "memory");
        while (__any_sync(ALL_LANES, int(seen - expected) < 0));
    }
    __syncthreads();
}

/* Calls round(from, to, generations) until the job is done. Rounds alternate between the grids. */
template <typename Round> __device__ void run_rounds(const life_job &job, Round round)
{
    uint8_t *from = job.current, *to = job.spare;
    unsigned expected = job.exchanges_before * gridDim.x;
    for (int left = job.generations;; left -= job.plan.depth) {
        round(from, to, min(left, job.plan.depth));
        if (left <= job.plan.depth)
            return;
        expected += gridDim.x;
        wait_for_arrivals(reinterpret_cast<unsigned *>(job.meeting), expected);
        uint8_t *const written = to;
        to = from;
        from = written;
    }
}

/* Rows may wrap even with a masked border, since nothing passes through that. */
__device__ inline int wrap_row(int period, int y)
{
    const int remainder = y % period;
    return remainder < 0 ? remainder + period : remainder;
}

/* Two instructions: the difference is huge unless the row wraps. */
__device__ inline int next_row(int period, int y)
{
    return min(unsigned(y + 1), unsigned(y + 1 - period));
}

/* The compiler must keep the value in a register, rather than work it out again or beforehand. */
__device__ inline int opaque(int value)
{
    asm volatile("" : "+r"(value));
    return value;
}

/* With such a start, a row's address is one multiply-add, which leaves the logic unit free. */
__device__ inline uint8_t *opaque(uint8_t *address)
{
    asm volatile("" : "+l"(address));
    __builtin_assume(__isGlobal(address));
    return address;
}

/* Or every use would ask again where the block's shared memory starts. */
template <typename Type> __device__ Type *opaque_shared(Type *address)
{
    return static_cast<Type *>(
        __cvta_shared_to_generic(unsigned(opaque(int(__cvta_generic_to_shared(address))))));
}

template <typename Type>
__device__ Type *in_row(const life_plan &plan, uint8_t *in_first_row, unsigned y)
{
    return reinterpret_cast<Type *>(in_first_row + size_t{y} * plan.pitch);
}

/* One row of a column. With several words, cell i is bit i / WORDS of word i % WORDS, so a cell's
 * neighbours are the same bit of the words beside it, and only the outer words need shifts. */
template <int WORDS> struct alignas(4 * WORDS) column_row {
    uint32_t words[WORDS];
};

/* B3/S23 keeps a border dead without a mask, if what lies beyond it mirrors what lies before it:
 * a border cell's live neighbours then come in pairs, and are never three. */
struct side_mirrors {
    bool is_at_west, is_at_east; /* of this lane's column */
    uint32_t one; /* unknown to the compiler, which would turn products into shifts */
};

/* How a lane loads and stores its part. */
template <int WORDS> struct lane_share : life_lane {
    /* A row as it comes from memory. `second` continues it where a torus wraps within a word. */
    struct loaded_row {
        column_row<WORDS> first;
        uint32_t second;
    };

    column_row<WORDS> inside; /* the cells between the dead borders */

    __device__ lane_share(const life_plan &plan, int strip, int lanes = LIFE_WARP)
        : life_lane(life_lane_of(&plan, strip, threadIdx.x % lanes, lanes, WORDS))
    {
#pragma unroll
        for (int word = 0; word < WORDS; word++) {
            const uint32_t between = bits_before(plan.width - plan.border - x, word) &
                                     ~bits_before(plan.border - x, word);
            inside.words[word] = plan.border ? between : UINT32_MAX;
        }
    }

    /* The bits of a word that hold cells before the given one. */
    __device__ static uint32_t bits_before(int cell, int word)
    {
        return __funnelshift_lc(UINT32_MAX, 0, max(cell - word + WORDS - 1, 0) / WORDS);
    }

    /* The eastern one only if the width ends with a column. */
    __device__ side_mirrors mirrors(const life_plan &plan) const
    {
        return {plan.border && x == 0, plan.border && x + 32 * WORDS == plan.width,
                uint32_t(plan.border)};
    }

    /* `column` and `second` are the lane's words in the grid's first row. Loading and aligning are
     * apart, so that work can be done while the load is under way. */
    __device__ loaded_row load_below(const life_plan &plan, uint8_t *column, uint8_t *second,
                                     unsigned y) const
    {
        loaded_row loaded = {*in_row<column_row<WORDS>>(plan, column, y), 0};
        if (WORDS == 1 && cells_missing)
            loaded.second = *in_row<uint32_t>(plan, second, y);
        return loaded;
    }

    __device__ loaded_row load(const life_plan &plan, uint8_t *grid, unsigned y) const
    {
        return load_below(plan, grid + offset, grid + second_offset, y);
    }

    __device__ void prefetch_below(const life_plan &plan, uint8_t *column, unsigned y) const
    {
        asm volatile("prefetch.global.L2 [%0];" ::"l"(in_row<uint8_t>(plan, column, y)));
    }

    __device__ column_row<WORDS> align(const loaded_row &loaded) const
    {
        if (WORDS > 1)
            return loaded.first;
        return {
            __funnelshift_r(loaded.first.words[0] << cells_after, loaded.second, cells_missing)};
    }

    /* `row` counts from the band's `top`. Does nothing if the lane does not own it. */
    __device__ void store_below(const life_plan &plan, uint8_t *top, int row,
                                const column_row<WORDS> &cells) const
    {
        if (unsigned(row) < unsigned(owned_rows))
            *in_row<column_row<WORDS>>(plan, top, row) = cells;
    }
};

/* Calls walk(share) for each strip of this warp. Neighbouring strips go to different blocks, which
 * spreads a small grid over the whole GPU. */
template <int WORDS, typename Walk> __device__ void for_each_strip(const life_plan &plan, Walk walk)
{
    const int warps = gridDim.x * (blockDim.x / LIFE_WARP);
    for (int strip = warp_in_block() * gridDim.x + blockIdx.x; strip < plan.strips; strip += warps)
        walk(lane_share<WORDS>(plan, strip));
}

/* For each cell of a row, the sum of itself and its two neighbours in that row. */
template <int WORDS> struct row_triples {
    triple words[WORDS];
};

/* Only interleaved columns can have mirrors. */
template <int WORDS>
__device__ row_triples<WORDS> add_across(const column_row<WORDS> &row, side_mirrors mirrors = {})
{
    const uint32_t first = row.words[0], last = row.words[WORDS - 1];
    uint32_t before = __shfl_up_sync(ALL_LANES, last, 1);
    uint32_t after = __shfl_down_sync(ALL_LANES, first, 1);
    if constexpr (WORDS > 1) {
        if (mirrors.is_at_west)
            before = row.words[1] * (mirrors.one << 31);
        if (mirrors.is_at_east)
            after = __umulhi(row.words[WORDS - 2], mirrors.one << 1);
    }
    const uint32_t west = __funnelshift_l(before, last, 1), east = __funnelshift_r(first, after, 1);
    row_triples<WORDS> sums;
#pragma unroll
    for (int word = 0; word < WORDS; word++)
        sums.words[word] = add_three(word > 0 ? row.words[word - 1] : west, row.words[word],
                                     word < WORDS - 1 ? row.words[word + 1] : east);
    return sums;
}

/* For each cell of `word`, the sum of the cells within the radius in its row. */
template <int RADIUS>
__device__ void add_beside(uint32_t west, uint32_t word, uint32_t east, uint32_t *sum)
{
    uint32_t shifted[2 * RADIUS + 1] = {word};
#pragma unroll
    for (int distance = 1; distance <= RADIUS; distance++) {
        shifted[2 * distance - 1] = __funnelshift_l(west, word, distance);
        shifted[2 * distance] = __funnelshift_r(word, east, distance);
    }
    add_words(shifted, 2 * RADIUS + 1, sum);
}

template <bool IS_CONWAY>
__device__ uint32_t next_word(const life_job &job, triple above, triple middle, triple below,
                              uint32_t alive)
{
    return IS_CONWAY ? next_by_conway(above, middle, below, alive)
                     : next_by_polynomials(&job.polynomials, above, middle, below, alive);
}

#endif
