/* A Tile of product.cuh in plain float32, for GPUs without suitable tensor cores. */
#ifndef MLP_CUDA_FLOAT_TILE_CUH
#define MLP_CUDA_FLOAT_TILE_CUH

#include "mlp/cuda/layer_phases.cuh"
#include "mlp/cuda/product_stage.cuh"
#include "mlp/cuda/warp_product.cuh"

#include <type_traits>

/* A lane's loads are best of one term, which leaves registers to load the next. */
template <int WIDTH> struct alignas(16) staged_floats {
    static constexpr number_format FORMAT = FLOATS;
    static constexpr bool RUNS_ALONG_K = false;
    static constexpr int LINES = STAGE_TERMS, COLUMNS = WIDTH, PITCH = COLUMNS + QUAD;
    using view = factor<PITCH, false, false>;

    float values[LINES][PITCH];

    __device__ float *place(unsigned line, unsigned column)
    {
        return &values[line][column];
    }
    __device__ view from(int index) const
    {
        return view{values[0]}.from(0, index);
    }
};

/* A stage_filler for a matrix that runs along the terms, and so must be turned on its way. A warp
 * takes eight terms of four indices, which are whole sectors there and different banks here. */
template <class Staged, int THREADS> struct turning_filler {
    static constexpr int TERMS_AT_ONCE = 8, INDICES_AT_ONCE = THREADS / TERMS_AT_ONCE;
    const int top = threadIdx.x / TERMS_AT_ONCE, term = threadIdx.x % TERMS_AT_ONCE;
    const float *source;
    int pitch, indices_left, terms_left;

    __device__ turning_filler(const matrix &from, span indices, span terms)
        : source(from.at(indices.first + top, terms.first + term)), pitch(from.pitch),
          indices_left(indices.end - indices.first - top),
          terms_left(terms.end - terms.first - term)
    {
    }

    __device__ void fill_next(Staged &stage)
    {
#pragma unroll
        for (int below = 0; below < Staged::COLUMNS; below += INDICES_AT_ONCE)
#pragma unroll
            for (int later = 0; later < STAGE_TERMS; later += TERMS_AT_ONCE)
                start_copy(*stage.place(term + later, top + below), source + below * pitch + later,
                           below < indices_left && later < terms_left);
        source += STAGE_TERMS;
        terms_left -= STAGE_TERMS;
    }
};

template <class Phase, class Shape_> struct float_tile {
    using Shape = Shape_;
    static constexpr number_format FORMAT = FLOATS;
    static constexpr bool IS_WARPGROUP = false;
    static constexpr int STEPS = 1, STEP_TERMS = STAGE_TERMS;
    using left_operand = staged_floats<Shape::M>;
    using right_operand = staged_floats<Shape::N>;
    using left_filler =
        std::conditional_t<Phase::LEFT_RUNS_ALONG_K, turning_filler<left_operand, Shape::THREADS>,
                           stage_filler<left_operand, Shape::THREADS>>;

    warp_product<typename left_operand::view, typename right_operand::view, Shape::M_EACH,
                 Shape::N_EACH, false>
        sums = {};
    float right_sum = 0;

    __device__ void add_step(const left_operand &left, const right_operand &right, int,
                             bool is_needed, bool sums_right)
    {
        if (is_needed)
            sums.add_stage(left.from(Shape::warp_m()), right.from(Shape::warp_n()));
        if (sums_right && threadIdx.x < Shape::N)
            for (const auto &line : right.values)
                right_sum += line[threadIdx.x];
    }

    static constexpr int RESULT_BYTES = 0;

    template <class Use>
    __device__ void hand_out(const product &, void *, int first_m, int first_n, Use use)
    {
        use([&](auto visit) { sums.for_each_quad(first_m, first_n, visit); });
    }

    template <class Visit> __device__ void for_each_right_sum(const product &, Visit visit) const
    {
        if (threadIdx.x < Shape::N)
            visit(threadIdx.x, right_sum);
    }
};

#endif
