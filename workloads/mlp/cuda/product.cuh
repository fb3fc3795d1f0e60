/* A tiled matrix product, result(m, n) = sum over k of left(m, k) * right(k, n), in float32 or on
 * the tensor cores in TF32.
 *
 * A Phase says where the operands are and what becomes of the results, a quad of n at a time:
 *     matrix left, right;   LEFT_RUNS_ALONG_K: whether k is the contiguous index of `left`
 *     float4 finish(m, n, sums), which only reads;   void store(m, n, slice, finished)
 *     SUMS_RIGHT: whether it wants the sums over k of `right`, by store_sum(n, slice, sum) */
#ifndef MLP_CUDA_PRODUCT_CUH
#define MLP_CUDA_PRODUCT_CUH

#include "mlp/cuda/product_stage.cuh"

#include <type_traits>

/* A block has a grid of warps. */
template <int WARPS_DOWN_, int WARPS_ACROSS_, int M_EACH_, int N_EACH_, int BLOCKS_>
struct tile_shape {
    static constexpr int WARPS_DOWN = WARPS_DOWN_, WARPS_ACROSS = WARPS_ACROSS_;
    static constexpr int M_EACH = M_EACH_, N_EACH = N_EACH_;
    static constexpr int BLOCKS = BLOCKS_; /* that should fit a multiprocessor's registers */
    static constexpr int THREADS = 32 * WARPS_DOWN * WARPS_ACROSS;
    static constexpr int M = WARPS_DOWN * WARP_POSITIONS * M_EACH;
    static constexpr int N = WARPS_ACROSS * WARP_POSITIONS * N_EACH;
};

template <class Phase, class Shape, bool IS_TF32> struct product_tile {
    static constexpr int M_EACH = Shape::M_EACH, N_EACH = Shape::N_EACH;
    static constexpr int STAGES = IS_TF32 ? 4 : 3;
    /* In float32 a lane's loads are best of one term, which leaves registers to load the next. */
    static constexpr bool TURNS_LEFT = Phase::LEFT_RUNS_ALONG_K && !IS_TF32;
    using left_operand = staged_operand<Shape::M, Phase::LEFT_RUNS_ALONG_K && !TURNS_LEFT, IS_TF32>;
    using left_filler =
        std::conditional_t<TURNS_LEFT,
                           typename left_operand::template turning_filler<Shape::THREADS>,
                           typename left_operand::template filler<Shape::THREADS>>;
    using right_operand = staged_operand<Shape::N, false, IS_TF32>;

    struct stage {
        left_operand left;
        right_operand right;
    };

    const int first_m, first_n, slice;
    const int warp_m = threadIdx.x / 32 / Shape::WARPS_ACROSS * WARP_POSITIONS * M_EACH;
    const int warp_n = threadIdx.x / 32 % Shape::WARPS_ACROSS * WARP_POSITIONS * N_EACH;
    warp_product<typename left_operand::view, typename right_operand::view, M_EACH, N_EACH, IS_TF32>
        product = {};
    float right_sum = 0;

    __device__ bool sums_right() const
    {
        return Phase::SUMS_RIGHT && first_m == 0 && threadIdx.x < Shape::N;
    }

    /* The next stages are on their way from global memory while one is multiplied. */
    __device__ void multiply(const Phase &phase, const product_size &size, stage *stages)
    {
        const int first = slice * size.slice_terms, end = min(first + size.slice_terms, size.k);
        left_filler left(phase.left, {first_m, size.m}, {first, end});
        typename right_operand::template filler<Shape::THREADS> right(
            phase.right, {first_n, size.n}, {first, end});
        const auto fill = [&](stage &staged) {
            left.fill_next(staged.left);
            right.fill_next(staged.right);
            end_copy_group();
        };
#pragma unroll
        for (int index = 0; index < STAGES - 1; index++)
            fill(stages[index]);
#pragma unroll 1
        for (int term = first, ready = 0, used = STAGES - 1; term < end; term += STAGE_TERMS) {
            await_copy_groups<STAGES - 2>();
            product.add_stage(stages[ready].left.from(warp_m), stages[ready].right.from(warp_n));
            fill(stages[used]);
            if (sums_right())
                for (const auto &line : stages[ready].right.values)
                    right_sum += line[threadIdx.x];
            used = ready;
            ready = ready + 1 < STAGES ? ready + 1 : 0;
        }
    }

    /* Calls visit(m, n, whether they exist, quad), and keeps what it returns. */
    template <class Visit> __device__ void for_each_quad(const product_size &size, Visit visit)
    {
        product.for_each_quad(first_m + warp_m, first_n + warp_n, [&](int m, int n, float4 quad) {
            return visit(m, n, m < size.m && n < size.n, quad);
        });
    }

    /* All loads come first, or each would wait for the store before it. */
    __device__ void store(const Phase &phase, const product_size &size)
    {
        for_each_quad(size, [&](int m, int n, bool exists, float4 quad) {
            return phase.finish(exists ? m : 0, exists ? n : 0, quad);
        });
        for_each_quad(size, [&](int m, int n, bool exists, float4 quad) {
            if (exists)
                phase.store(m, n, slice, quad);
            return quad;
        });
        if constexpr (Phase::SUMS_RIGHT)
            if (sums_right() && first_n + int(threadIdx.x) < size.n)
                phase.store_sum(first_n + threadIdx.x, slice, right_sum);
    }
};

/* A block per tile and slice; fewer blocks stride. */
template <class Phase, class Shape, bool IS_TF32>
__global__ void __launch_bounds__(Shape::THREADS, Shape::BLOCKS)
    multiply(Phase phase, product_size size)
{
    using tile = product_tile<Phase, Shape, IS_TF32>;
    extern __shared__ float4 shared_memory[];
    const unsigned across = pieces_of(size.n, Shape::N), down = pieces_of(size.m, Shape::M);
    for (unsigned index = blockIdx.x; index < across * down * size.slices; index += gridDim.x) {
        tile mine = {int(index / across % down * Shape::M), int(index % across * Shape::N),
                     int(index / across / down)};
        mine.multiply(phase, size, reinterpret_cast<typename tile::stage *>(shared_memory));
        mine.store(phase, size);
        await_copy_groups<0>();
    }
}

#endif
