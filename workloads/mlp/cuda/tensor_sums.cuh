/* What the Tiles on the tensor cores share: a warp's sums, and their way out. */
#ifndef MLP_CUDA_TENSOR_SUMS_CUH
#define MLP_CUDA_TENSOR_SUMS_CUH

#include "mlp/cuda/layer_phases.cuh"
#include "mlp/cuda/product_stage.cuh"
#include "mlp/cuda/tensor_core.cuh"

#include <float.h>

constexpr int BANKS = 32, SQUARE = 8;

/* Split halves take three products, as that of the low ones is below float32's last bit. */
enum { HIGH, LOW };

static constexpr __host__ __device__ int planes_of(number_format format)
{
    return format == SPLIT_HALVES ? 2 : 1;
}

template <class Shape> struct tensor_sums {
    static constexpr int DOWN = Shape::WARP_M / GROUP, SIDES = Shape::WARP_N / SQUARE;
    using line_sums = float[SIDES][4]; /* of 16 lines, as add_halves has them */

    line_sums sums[DOWN] = {};
    float right_sums[2] = {};

    /* The tensor cores round their sums towards zero, which would add up over many terms. So for
     * float32's accuracy theirs span only a few, and are added here. */
    static __device__ void add_up(line_sums &line, const line_sums &part)
    {
#pragma unroll
        for (int each = 0; each < SIDES * 4; each++)
            line[each / 4][each % 4] += part[each / 4][each % 4];
    }

    /* Each side is multiplied by a line of ones of its own, so all share two registers. */
    template <int PLANES, int ACROSS>
    __device__ void add_right(const fragment (&right)[PLANES][ACROSS], unsigned lane)
    {
        constexpr unsigned TWO_ONES = 0x3c003c00;
#pragma unroll
        for (int plane = 0; plane < PLANES; plane++) {
            float group[4] = {};
#pragma unroll
            for (int side = 0; side < 2 * ACROSS; side++) {
                const unsigned ones = int(lane / 4) == side ? TWO_ONES : 0;
                add_halves(group, {ones, 0, ones, 0}, right[plane][side / 2], side % 2);
            }
            right_sums[0] += group[0], right_sums[1] += group[1];
        }
    }

    /* Of the `count` indices from `first` that add_right was given. */
    template <class Visit>
    __device__ void visit_right_sums(const product &job, int first, int count, Visit visit) const
    {
        const int n = threadIdx.x % 32 * 2;
        if (n < count) {
            visit(first + n, right_sums[0] * job.right.range->unit);
            visit(first + n + 1, right_sums[1] * job.right.range->unit);
        }
    }

    /* The results pass through shared memory, so that a warp reads and writes whole lines of global
     * memory. The padding spreads the banks. */
    using patch = float[Shape::WARP_M][Shape::WARP_N + SQUARE];
    static constexpr int RESULT_BYTES = Shape::THREADS / 32 * sizeof(patch);

    template <class Use>
    __device__ void hand_out(const product &job, void *shared, int first_m, int first_n, Use use)
    {
        /* A sum of 0 must stay 0 under any bounds. */
        const float unit = fminf(job.left.range->unit * job.right.range->unit, FLT_MAX);
        patch &results = static_cast<patch *>(shared)[threadIdx.x / 32];
        const unsigned lane = threadIdx.x % 32;
#pragma unroll
        for (int down = 0; down < 2 * DOWN; down++)
#pragma unroll
            for (int side = 0; side < SIDES; side++) {
                const float *pair = &sums[down / 2][side][down % 2 * 2];
                reinterpret_cast<float2 *>(
                    results[down * SQUARE + lane / 4])[side * 4 + lane % 4] = {pair[0], pair[1]};
            }
        __syncwarp();

        constexpr int BATCH = 8, LINES_AT_ONCE = 32 * QUAD / Shape::WARP_N;
        const int column = lane * QUAD % Shape::WARP_N;
#pragma unroll 1
        for (int top = 0; top < Shape::WARP_M; top += BATCH * LINES_AT_ONCE) {
            const int line = top + lane * QUAD / Shape::WARP_N;
            float4 quads[BATCH];
#pragma unroll
            for (int each = 0; each < BATCH; each++)
                quads[each] =
                    reinterpret_cast<float4 &>(results[line + each * LINES_AT_ONCE][column]) * unit;
            use([&](auto visit) {
#pragma unroll
                for (int each = 0; each < BATCH; each++)
                    quads[each] =
                        visit(first_m + line + each * LINES_AT_ONCE, first_n + column, quads[each]);
            });
        }
    }
};

#endif
