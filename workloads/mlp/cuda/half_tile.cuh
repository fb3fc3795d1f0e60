/* A Tile of product.cuh on the tensor cores, for halves and split halves. */
#ifndef MLP_CUDA_HALF_TILE_CUH
#define MLP_CUDA_HALF_TILE_CUH

#include "mlp/cuda/tensor_sums.cuh"

/* 128 bytes of terms for each of WIDTH indices. The quads of each line are permuted in their own
 * way, so that the eight lines of a square lie in different banks. */
template <number_format FORMAT_, int WIDTH, bool RUNS_ALONG_K_> struct alignas(16) staged_halves {
    static constexpr number_format FORMAT = FORMAT_;
    static constexpr bool RUNS_ALONG_K = RUNS_ALONG_K_;
    static constexpr int TERMS = BANKS / words_per_group(FORMAT) * GROUP;
    static constexpr int LINES = RUNS_ALONG_K ? WIDTH : TERMS;
    static constexpr int COLUMNS = words_for(RUNS_ALONG_K ? TERMS : WIDTH, FORMAT);

    float words[LINES * COLUMNS];

    static __device__ unsigned offset_of(unsigned line, unsigned column)
    {
        const unsigned turn = COLUMNS < BANKS ? line % SQUARE * COLUMNS / BANKS : line % SQUARE;
        return line * COLUMNS + (column ^ turn * QUAD);
    }
    __device__ float *place(unsigned line, unsigned column)
    {
        return &words[offset_of(line, column)];
    }

    /* The line that this lane gives for its warp's first fragment. The squares of a left one go
     * through the indices first, and those of a right one through the terms. */
    static __device__ unsigned lane_offset(unsigned first_index, bool is_left)
    {
        const unsigned square = threadIdx.x % 32 / SQUARE;
        const unsigned index = first_index + (is_left ? square % 2 : square / 2) * SQUARE;
        const unsigned term = (is_left ? square / 2 : square % 2) * SQUARE;
        const unsigned number = RUNS_ALONG_K ? term : index;
        return offset_of((RUNS_ALONG_K ? index : term) + threadIdx.x % SQUARE,
                         number / GROUP * words_per_group(FORMAT) + number % GROUP / 2);
    }

    /* So many groups of indices and terms further on. Only the bank is not a constant away. */
    __device__ fragment load(unsigned offset, int indices, int terms, bool is_low) const
    {
        const int line = (RUNS_ALONG_K ? indices : terms) * GROUP;
        const int column =
            (RUNS_ALONG_K ? terms : indices) * words_per_group(FORMAT) + is_low * GROUP / 2;
        return load_fragment<!RUNS_ALONG_K>(words + (offset ^ column % BANKS) +
                                            (line * COLUMNS + column / BANKS * BANKS));
    }
};

template <class Phase, class Shape_, number_format FORMAT_> struct half_tile : tensor_sums<Shape_> {
    using Shape = Shape_;
    static constexpr number_format FORMAT = FORMAT_;
    using left_operand = staged_halves<FORMAT, Shape::M, Phase::LEFT_RUNS_ALONG_K>;
    using right_operand = staged_halves<FORMAT, Shape::N, Phase::RIGHT_RUNS_ALONG_K>;
    using left_filler = stage_filler<left_operand, Shape::THREADS>;
    static constexpr bool IS_WARPGROUP = false;
    static constexpr int STEPS = 2, STEP_TERMS = left_operand::TERMS / STEPS;

    static constexpr int PLANES = planes_of(FORMAT);
    static constexpr int DOWN = Shape::WARP_M / GROUP, ACROSS = Shape::WARP_N / GROUP;
    using line_sums = typename tensor_sums<Shape>::line_sums;

    const unsigned left_offset = left_operand::lane_offset(Shape::warp_m(), true);
    const unsigned right_offset = right_operand::lane_offset(Shape::warp_n(), false);

    static __device__ void add_line(line_sums &line, const fragment &left,
                                    const fragment (&right)[ACROSS])
    {
#pragma unroll
        for (int side = 0; side < 2 * ACROSS; side++)
            add_halves(line[side], left, right[side / 2], side % 2);
    }

    static __device__ void add_split_line(line_sums &line, const fragment (&left)[PLANES],
                                          const fragment (&right)[PLANES][ACROSS])
    {
        line_sums group = {};
        add_line(group, left[LOW], right[HIGH]);
        add_line(group, left[HIGH], right[LOW]);
        add_line(group, left[HIGH], right[HIGH]);
        tensor_sums<Shape>::add_up(line, group);
    }

    __device__ void add_group(const left_operand &staged_left, const right_operand &staged_right,
                              int terms, bool sums_right)
    {
        fragment right[PLANES][ACROSS];
#pragma unroll
        for (int each = 0; each < PLANES * ACROSS; each++)
            right[each / ACROSS][each % ACROSS] =
                staged_right.load(right_offset, each % ACROSS, terms, each / ACROSS);
#pragma unroll
        for (int down = 0; down < DOWN; down++) {
            fragment left[PLANES];
#pragma unroll
            for (int plane = 0; plane < PLANES; plane++)
                left[plane] = staged_left.load(left_offset, down, terms, plane);
            if constexpr (FORMAT == SPLIT_HALVES)
                add_split_line(this->sums[down], left, right);
            else
                add_line(this->sums[down], left[HIGH], right[HIGH]);
        }
        if (sums_right && Shape::warp_m() == 0)
            this->add_right(right, threadIdx.x % 32);
    }

    __device__ void add_step(const left_operand &left, const right_operand &right, int step,
                             bool is_needed, bool sums_right)
    {
        constexpr int GROUPS = STEP_TERMS / GROUP;
#pragma unroll
        for (int group = 0; is_needed && group < GROUPS; group++)
            add_group(left, right, step * GROUPS + group, sums_right);
    }

    template <class Visit> __device__ void for_each_right_sum(const product &job, Visit visit) const
    {
        if (Shape::warp_m() == 0)
            this->visit_right_sums(job, Shape::warp_n(), Shape::WARP_N, visit);
    }
};

#endif
