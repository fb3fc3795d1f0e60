/* Radius 2 to 16. A warp walks down its strip. It sums each row across once, keeps those sums in
 * registers while the row is within the square, and slides the square's sum from row to row. */
#include "life/cuda/kernels.cuh"

#include <utility>

namespace
{

/* Rows per iteration: their loads overlap, and the history moves once for all of them. The largest
 * squares leave registers for only two. */
template <int RADIUS> constexpr int CHUNK_ROWS = RADIUS <= 12 ? 4 : 2;

/* Only the largest radius has a sixth bit in its row sums, and no registers left for it. That bit
 * waits in shared memory, in a ring for each thread. */
__host__ __device__ constexpr int ring_words(int radius)
{
    return 2 * radius + 1 > 31 ? 2 * radius + 1 : 0;
}

template <int RADIUS> struct sliding_square {
    static constexpr int CHUNK = CHUNK_ROWS<RADIUS>;
    static constexpr int SPAN = 2 * RADIUS + 1;
    static constexpr int MAX_ROW_BITS = 6;

    /* The oldest first, and the chunk's own rows last. */
    uint32_t cells[RADIUS + CHUNK];
    uint32_t row_sums[SPAN + CHUNK][MAX_ROW_BITS];
    /* Of the squares that end at the chunk's rows. */
    uint32_t sums[CHUNK][LOGIC_MAX_SUM_BITS];

    int oldest; /* place in the ring */

    static constexpr bool HAS_RING = ring_words(RADIUS) > 0;

    /* The span is odd, so a warp's words lie in different banks. */
    __device__ static uint32_t &ring(int place)
    {
        extern __shared__ uint32_t rings[];
        return rings[threadIdx.x * SPAN + place];
    }

    __device__ void clear_ring()
    {
        if constexpr (HAS_RING)
            for (int place = 0; place < SPAN; place++)
                ring(place) = 0;
    }

    __device__ static void add_across(uint32_t word, uint32_t *sum)
    {
        const uint32_t west = __shfl_up_sync(ALL_LANES, word, 1);
        const uint32_t east = __shfl_down_sync(ALL_LANES, word, 1);
        add_beside<RADIUS>(west, word, east, sum);
    }

    template <int COUNT> __device__ static void copy(uint32_t (&to)[COUNT], const uint32_t *from)
    {
#pragma unroll
        for (int index = 0; index < COUNT; index++)
            to[index] = from[index];
    }

    __device__ void take(const uint32_t (&chunk)[CHUNK])
    {
#pragma unroll
        for (int row = 0; row < RADIUS; row++)
            cells[row] = cells[row + CHUNK];
#pragma unroll
        for (int row = 0; row < SPAN; row++)
            copy(row_sums[row], row_sums[row + CHUNK]);
#pragma unroll
        for (int row = 0; row < CHUNK; row++) {
            cells[RADIUS + row] = chunk[row];
            add_across(chunk[row], row_sums[SPAN + row]);
            copy(sums[row], sums[(row + CHUNK - 1) % CHUNK]);
            if constexpr (HAS_RING) {
                row_sums[row][MAX_ROW_BITS - 1] = ring(oldest);
                ring(oldest) = row_sums[SPAN + row][MAX_ROW_BITS - 1];
                oldest = oldest + 1 < SPAN ? oldest + 1 : 0;
            }
            slide_sum(sums[row], row_sums[SPAN + row], row_sums[row], SPAN);
        }
    }

    /* Of the rows at the centres of those squares. */
    __device__ void next_rows(const life_job &job, uint32_t (&next)[CHUNK]) const
    {
#pragma unroll 1
        for (int index = 0; index < job.interval_count; index++) {
            const sum_interval interval = job.intervals[index];
#pragma unroll
            for (int row = 0; row < CHUNK; row++)
                next[row] |= is_in_interval(&interval, sums[row], cells[row], SPAN);
        }
    }
};

template <int RADIUS>
__device__ void walk_strip(const life_job &job, const lane_share<1> &share, uint8_t *from,
                           uint8_t *to)
{
    constexpr int CHUNK = CHUNK_ROWS<RADIUS>, PREFETCH_ROWS = 8;
    const life_plan &plan = job.plan;
    int y = wrap_row(plan.height, share.first_row - RADIUS);
    uint8_t *const column = opaque(from + share.offset);
    uint8_t *const second = opaque(from + share.second_offset);
    uint8_t *const band = opaque(in_row<uint8_t>(plan, to + share.offset, share.first_row));
    lane_share<1>::loaded_row ahead[CHUNK];
    const auto load_ahead = [&] {
#pragma unroll
        for (int row = 0; row < CHUNK; row++, y = next_row(plan.height, y))
            ahead[row] = share.load_below(plan, column, second, y);
    };
    load_ahead();

    sliding_square<RADIUS> square = {};
    square.clear_ring();
#pragma unroll 1
    for (int top = -2 * RADIUS; top < plan.band_rows; top += CHUNK) {
        uint32_t chunk[CHUNK], next[CHUNK] = {};
#pragma unroll
        for (int row = 0; row < CHUNK; row++)
            chunk[row] = share.align(ahead[row]).words[0];
        load_ahead();
        /* Memory is slower than a chunk. The lanes that share a sector each ask for another row. */
        share.prefetch_below(plan, column,
                             min(y + PREFETCH_ROWS + int(threadIdx.x % CHUNK), plan.height - 1));
        square.take(chunk);
        if (top + CHUNK <= 0)
            continue;
        square.next_rows(job, next);
#pragma unroll
        for (int row = 0; row < CHUNK; row++) {
            const bool is_inside =
                life_is_inside(share.first_row + top + row, plan.height, plan.border);
            share.store_below(plan, band, top + row,
                              {is_inside ? next[row] & share.inside.words[0] : 0});
        }
    }
}

template <int RADIUS>
__global__ __launch_bounds__(LIFE_SLIDING_MAX_THREADS(RADIUS),
                             1) void evolve_sliding(const life_job job)
{
    run_rounds(job, [&](uint8_t *from, uint8_t *to, int) {
        for_each_strip<1>(job.plan, [&](const lane_share<1> &share) {
            walk_strip<RADIUS>(job, share, from, to);
        });
    });
}

template <int... INDEX>
life_kernel_function kernel_for(int radius, std::integer_sequence<int, INDEX...>)
{
    const life_kernel_function kernels[] = {evolve_sliding<INDEX + 2>...};
    return kernels[radius - 2];
}

} // namespace

life_kernel_function life_sliding_kernel(int radius)
{
    return kernel_for(radius, std::make_integer_sequence<int, LIFE_MAX_RADIUS - 1>());
}

size_t life_sliding_shared_bytes(int radius, int threads)
{
    return sizeof(uint32_t) * ring_words(radius) * threads;
}
