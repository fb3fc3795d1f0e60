/* A Tile of product.cuh for compute capability 9.0, whose tensor cores reach their full rate only
 * through a warpgroup. Two blocks share a multiprocessor, so one multiplies while the other adds
 * up or stores. */
#include "mlp/cuda/product.cuh"
#include "mlp/cuda/tensor_sums.cuh"

#ifdef HAVE_WARPGROUPS
#include "mlp/cuda/warpgroup.cuh"

namespace
{

constexpr int WIDTH = 128, BLOCK = 64; /* indices of the tile, and of one instruction's left side */

/* As `describe` has it. Where the lines are terms, each plane and block of indices has its own. */
template <number_format FORMAT_, bool RUNS_ALONG_K_, bool IS_LEFT>
struct alignas(1024) staged_lines {
    static constexpr number_format FORMAT = FORMAT_;
    static constexpr bool RUNS_ALONG_K = RUNS_ALONG_K_;
    static constexpr int GROUP_WORDS = words_per_group(FORMAT), TERMS = BANKS / GROUP_WORDS * GROUP;
    static constexpr int LINES = RUNS_ALONG_K ? WIDTH : TERMS;
    static constexpr int COLUMNS = words_for(RUNS_ALONG_K ? TERMS : WIDTH, FORMAT);

    float lines[WIDTH][BANKS];

    /* A warp gets a group of each block, and those two must be neighbours in the tile. */
    static __device__ unsigned staged_group(unsigned group)
    {
        return IS_LEFT ? group % 2 * (BLOCK / GROUP) + group / 2 : group;
    }

    __device__ float *place(unsigned line, unsigned column)
    {
        const unsigned turn = line % SQUARE * QUAD;
        if (RUNS_ALONG_K)
            return &lines[staged_group(line / GROUP) * GROUP + line % GROUP][column ^ turn];
        const unsigned plane = column % GROUP_WORDS / SQUARE;
        const unsigned word = staged_group(column / GROUP_WORDS) * SQUARE + column % SQUARE;
        return &lines[(2 * plane + word / BANKS) * TERMS + line][word % BANKS ^ turn];
    }

    __device__ unsigned description() const
    {
        return describe(lines, RUNS_ALONG_K ? 16 : TERMS * sizeof lines[0]);
    }

    /* What a part's description has more: so many quads. */
    static __device__ unsigned offset_of(int block, int terms, int plane)
    {
        return (RUNS_ALONG_K ? block * BLOCK * BANKS + terms * GROUP_WORDS + plane * SQUARE
                             : ((2 * plane + block) * TERMS + terms * GROUP) * BANKS) /
               QUAD;
    }
};

using warpgroup_shape = tile_shape<4, 1, 4, 16, 2>;

template <class Phase, number_format FORMAT_> struct warpgroup_tile : tensor_sums<warpgroup_shape> {
    using Shape = warpgroup_shape;
    static constexpr number_format FORMAT = FORMAT_;
    using left_operand = staged_lines<FORMAT, Phase::LEFT_RUNS_ALONG_K, true>;
    using right_operand = staged_lines<FORMAT, Phase::RIGHT_RUNS_ALONG_K, false>;
    using left_filler = stage_filler<left_operand, Shape::THREADS>;
    static constexpr bool IS_WARPGROUP = true;
    static constexpr int STEPS = 2, STEP_TERMS = left_operand::TERMS / STEPS;
    static constexpr int GROUPS = left_operand::TERMS / GROUP, PLANES = planes_of(FORMAT);

    line_sums part = {};

    /* The small products come first, so that only the last ones are rounded at full size. */
    __device__ void start_block(const left_operand &left, const right_operand &right, int block)
    {
        line_sums &target = PLANES > 1 ? part : sums[block];
        const unsigned left_start = left.description(), right_start = right.description();
        const auto start = [&](int left_plane, int right_plane, bool adds) {
#pragma unroll
            for (int terms = 0; terms < GROUPS; terms++)
                start_product<!Phase::LEFT_RUNS_ALONG_K, !Phase::RIGHT_RUNS_ALONG_K>(
                    target, left_start + left.offset_of(block, terms, left_plane),
                    right_start + right.offset_of(0, terms, right_plane), adds || terms > 0);
        };
        pin(target);
        begin_products();
        if (PLANES > 1) {
            start(LOW, HIGH, false);
            start(HIGH, LOW, true);
        }
        start(HIGH, HIGH, true);
        end_products();
    }

    __device__ void finish_block(int block)
    {
        await_products();
        pin(PLANES > 1 ? part : sums[block]);
        if (PLANES > 1)
            add_up(sums[block], part);
    }

    /* Each warp takes 32 indices. */
    __device__ void sum_right(right_operand &right)
    {
        unsigned thread = threadIdx.x;
        asm volatile("" : "+r"(thread)); /* no registers are left to keep the addresses */
        const unsigned lane = thread % 32, first = thread / 32 * 2;
#pragma unroll
        for (int terms = 0; terms < GROUPS; terms++) {
            fragment loaded[PLANES][2];
#pragma unroll
            for (int each = 0; each < PLANES * 2; each++)
                loaded[each / 2][each % 2] = load_fragment<true>(right.place(
                    terms * GROUP + lane % GROUP, (first + each % 2) * right.GROUP_WORDS +
                                                      each / 2 * SQUARE + lane / GROUP * QUAD));
            add_right(loaded, lane);
        }
    }

    /* The next stage is asked for between the steps, while the first products run. */
    __device__ void add_step(const left_operand &left, right_operand &right, int step, bool,
                             bool sums_right)
    {
        if (step == 0) {
            start_block(left, right, 0);
            if (PLANES == 1)
                start_block(left, right, 1);
            return;
        }
        finish_block(0);
        if (PLANES > 1)
            start_block(left, right, 1);
        finish_block(1);
        if (sums_right)
            sum_right(right);
    }

    template <class Visit> __device__ void for_each_right_sum(const product &job, Visit visit) const
    {
        visit_right_sums(job, threadIdx.x / 32 * 32, 32, visit);
    }
};

} // namespace

template <class Phase> tile_kernel warpgroup_kernel(number_format format)
{
    return format == HALVES ? kernel_of<Phase, warpgroup_tile<Phase, HALVES>>()
                            : kernel_of<Phase, warpgroup_tile<Phase, SPLIT_HALVES>>();
}
#else
template <class Phase> tile_kernel warpgroup_kernel(number_format)
{
    return {};
}
#endif

template tile_kernel warpgroup_kernel<forward_phase>(number_format);
template tile_kernel warpgroup_kernel<backward_phase>(number_format);
template tile_kernel warpgroup_kernel<gradient_phase>(number_format);
