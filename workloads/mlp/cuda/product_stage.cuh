/* One operand's way into a matrix product: from global memory into a stage of shared memory. */
#ifndef MLP_CUDA_PRODUCT_STAGE_CUH
#define MLP_CUDA_PRODUCT_STAGE_CUH

#include "mlp/cuda/async_copy.cuh"
#include "mlp/cuda/warp_product.cuh"

struct span {
    int first, end;
};

/* STAGE_TERMS terms for each of WIDTH indices. */
template <int WIDTH, bool RUNS_ALONG_K, bool IS_TF32> struct alignas(16) staged_operand {
    static constexpr int LINES = RUNS_ALONG_K ? WIDTH : STAGE_TERMS;
    static constexpr int COLUMNS = RUNS_ALONG_K ? STAGE_TERMS : WIDTH;

    static constexpr int PITCH = COLUMNS + (RUNS_ALONG_K ? 0 : QUAD);
    using view = factor<PITCH, RUNS_ALONG_K, IS_TF32>;

    float values[LINES][PITCH];

    __device__ view from(int index) const
    {
        return view{values[0]}.from(0, index);
    }

    /* A thread's part in filling one stage after another: the same quad of every so many lines. */
    template <int THREADS> struct filler {
        static constexpr int LINES_AT_ONCE = THREADS * QUAD / COLUMNS;
        const int top = threadIdx.x * QUAD / COLUMNS, column = threadIdx.x * QUAD % COLUMNS;
        const float *source;
        int pitch, lines_left, columns_left;

        __device__ filler(const matrix &from, span indices, span terms) : pitch(from.pitch)
        {
            const span lines = RUNS_ALONG_K ? indices : terms,
                       columns = RUNS_ALONG_K ? terms : indices;
            source = from.at(lines.first + top, columns.first + column);
            lines_left = lines.end - lines.first - top;
            columns_left = columns.end - columns.first - column;
        }

        __device__ void fill_next(staged_operand &stage)
        {
#pragma unroll
            for (int below = 0; below < LINES; below += LINES_AT_ONCE) {
                const unsigned line = top + below;
                if (LINES_AT_ONCE <= LINES || line < LINES)
                    start_copy(&stage.values[RUNS_ALONG_K ? line : view::line_of(line)][column],
                               source + below * pitch, below < lines_left && columns_left > 0);
            }
            source += RUNS_ALONG_K ? STAGE_TERMS : STAGE_TERMS * pitch;
            (RUNS_ALONG_K ? columns_left : lines_left) -= STAGE_TERMS;
        }
    };

    /* The same from a matrix that runs along the terms, and so must be turned on its way. A warp
     * takes eight terms of four indices, which are whole sectors there and different banks here. */
    template <int THREADS> struct turning_filler {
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

        __device__ void fill_next(staged_operand &stage)
        {
#pragma unroll
            for (int below = 0; below < WIDTH; below += INDICES_AT_ONCE)
#pragma unroll
                for (int later = 0; later < STAGE_TERMS; later += TERMS_AT_ONCE)
                    start_copy(stage.values[view::line_of(term + later)][top + below],
                               source + below * pitch + later,
                               below < indices_left && later < terms_left);
            source += STAGE_TERMS;
            terms_left -= STAGE_TERMS;
        }
    };
};

#endif
