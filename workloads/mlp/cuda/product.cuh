/* A tiled matrix product.
 *
 * A Phase (layer_phases.cuh) says how the operands lie, and what becomes of the results, a quad of
 * n at a time:
 *     LEFT_RUNS_ALONG_K: whether k is the contiguous index of `left`; for halves, also RIGHT_
 *     float4 finish(m, n, sums), which only reads;   void store(m, n, slice, finished)
 *     SUMS_RIGHT: whether it wants the sums over k of `right`, by store_sum(n, slice, sum)
 *
 * A Tile (float_tile.cuh, half_tile.cuh, warpgroup_tile.cu) does a block's arithmetic, in some
 * steps for each stage of shared memory, and then hands out the results in batches:
 * use(for_each_quad), which calls visit(m, n, quad) and keeps what it returns. */
#ifndef MLP_CUDA_PRODUCT_CUH
#define MLP_CUDA_PRODUCT_CUH

#include "mlp/cuda/layer_phases.cuh"
#include "mlp/cuda/product_stage.cuh"

#include <type_traits>

constexpr int STAGES = 3;

template <class Tile> struct product_stage {
    typename Tile::left_operand left;
    typename Tile::right_operand right;
};

template <class Phase, class Tile> struct product_block {
    using Shape = typename Tile::Shape;
    static_assert(Tile::RESULT_BYTES <= STAGES * sizeof(product_stage<Tile>));
    static constexpr bool IS_BACKWARD = std::is_same_v<Phase, backward_phase>;

    const product &job;
    const int first_m, first_n, slice;
    const int warp_m = first_m + Shape::warp_m(), warp_n = first_n + Shape::warp_n();
    const bool has_results = warp_m < job.size.m && warp_n < job.size.n;
    const bool sums_right = Phase::SUMS_RIGHT && first_m == 0;
    Tile tile = {};

    /* Or all multiprocessors would wait for memory at once, when they finish their tiles. */
    __device__ void prefetch_tile(const matrix &read_later) const
    {
        constexpr int LINE_WORDS = 32,
                      ACROSS = (words_for(Shape::N, Tile::FORMAT) + LINE_WORDS - 1) / LINE_WORDS;
#pragma unroll 1
        for (unsigned index = threadIdx.x; index < Shape::M * ACROSS; index += Shape::THREADS) {
            const int line = first_m + index / ACROSS;
            const int column = words_for(first_n, Tile::FORMAT) + index % ACROSS * LINE_WORDS;
            if (line < job.size.m && column < read_later.pitch)
                prefetch(read_later.at(line, column));
        }
    }

    /* The next stages are on their way from global memory while one is multiplied. */
    __device__ void multiply(const layer_batch &batch, product_stage<Tile> *stages)
    {
        const product_size &size = job.size;
        const int first = slice * size.slice_terms, end = min(first + size.slice_terms, size.k);
        typename Tile::left_filler left(job.left, {first_m, size.m}, {first, end});
        stage_filler<typename Tile::right_operand, Shape::THREADS> right(
            job.right, {first_n, size.n}, {first, end});
        const auto fill = [&](product_stage<Tile> &staged) {
            left.fill_next(staged.left);
            right.fill_next(staged.right);
            end_copy_group();
        };
#pragma unroll
        for (int index = 0; index < STAGES - 1; index++)
            fill(stages[index]);
        if constexpr (IS_BACKWARD)
            prefetch_tile(batch.inputs);
#pragma unroll 1
        for (int term = first, ready = 0, used = STAGES - 1; term < end;) {
            await_copy_groups<STAGES - 2, Tile::IS_WARPGROUP>();
#pragma unroll
            for (int step = 0; step < Tile::STEPS; step++, term += Tile::STEP_TERMS) {
                tile.add_step(stages[ready].left, stages[ready].right, step,
                              has_results && term < end, sums_right);
                if (step == 0)
                    fill(stages[used]);
            }
            used = ready;
            ready = ready + 1 < STAGES ? ready + 1 : 0;
        }
        await_copy_groups<0>();
    }

    /* All loads come first, or each would wait for the store before it. */
    __device__ void store(Phase phase, void *shared)
    {
        const product_size &size = job.size;
        if (has_results)
            tile.hand_out(job, shared, warp_m, warp_n, [&](auto for_each_quad) {
                for_each_quad([&](int m, int n, float4 quad) {
                    return phase.finish(min(m, size.m - 1), n < size.n ? n : 0, quad);
                });
                for_each_quad([&](int m, int n, float4 quad) {
                    if (m < size.m && n < size.n)
                        phase.store(m, n, slice, quad);
                    return quad;
                });
            });
        if constexpr (IS_BACKWARD)
            phase.input_deltas.measure();
        if constexpr (Phase::SUMS_RIGHT)
            tile.for_each_right_sum(job, [&](int n, float sum) {
                if (sums_right && first_n + n < size.n)
                    phase.store_sum(first_n + n, slice, sum);
            });
    }
};

/* A block per tile and slice; fewer blocks stride. */
template <class Phase, class Tile>
__global__ void __launch_bounds__(Tile::Shape::THREADS, Tile::Shape::BLOCKS)
    multiply(const __grid_constant__ product job, const __grid_constant__ layer current,
             const __grid_constant__ layer_batch batch)
{
    using Shape = typename Tile::Shape;
    extern __shared__ __align__(1024) float4 stage_memory[];
    const unsigned across = pieces_of(job.size.n, Shape::N), down = pieces_of(job.size.m, Shape::M);
    const unsigned count = across * down * job.size.slices;
    for (unsigned index = blockIdx.x; index < count; index += gridDim.x) {
        product_block<Phase, Tile> mine = {job, int(index / across % down * Shape::M),
                                           int(index % across * Shape::N),
                                           int(index / across / down)};
        mine.multiply(batch, reinterpret_cast<product_stage<Tile> *>(stage_memory));
        mine.store(Phase::of(current, batch, Tile::FORMAT), stage_memory);
        if (index + gridDim.x < count)
            __syncthreads();
    }
}

struct tile_kernel {
    void (*function)(product, layer, layer_batch);
    int m, n, threads, shared_bytes;
    bool is_warpgroup;
};

template <class Phase, class Tile> tile_kernel kernel_of()
{
    using Shape = typename Tile::Shape;
    return {multiply<Phase, Tile>,
            Shape::M,
            Shape::N,
            Shape::THREADS,
            STAGES * sizeof(product_stage<Tile>),
            Tile::IS_WARPGROUP};
}

/* For halves and split halves. It has no function unless nvcc 12.3 or later built for 9.0. */
template <class Phase> tile_kernel warpgroup_kernel(number_format format);

#endif
