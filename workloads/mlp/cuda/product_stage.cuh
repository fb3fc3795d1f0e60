/* An operand's way into a matrix product: from global memory into a stage of shared memory.
 *
 * A Staged operand has LINES lines of COLUMNS words, found by place(line, column). Its lines are
 * indices if it RUNS_ALONG_K, and else terms. */
#ifndef MLP_CUDA_PRODUCT_STAGE_CUH
#define MLP_CUDA_PRODUCT_STAGE_CUH

#include "mlp/cuda/async_copy.cuh"
#include "mlp/cuda/operand.cuh"

struct span {
    int first, end;
};

/* A block has a grid of warps, each with eight positions down and across of some indices each. */
template <int WARPS_DOWN_, int WARPS_ACROSS_, int M_EACH_, int N_EACH_, int BLOCKS_>
struct tile_shape {
    static constexpr int WARPS_DOWN = WARPS_DOWN_, WARPS_ACROSS = WARPS_ACROSS_;
    static constexpr int M_EACH = M_EACH_, N_EACH = N_EACH_;
    static constexpr int BLOCKS = BLOCKS_; /* that should fit a multiprocessor's registers */
    static constexpr int THREADS = 32 * WARPS_DOWN * WARPS_ACROSS;
    static constexpr int WARP_M = WARP_POSITIONS * M_EACH, M = WARPS_DOWN * WARP_M;
    static constexpr int WARP_N = WARP_POSITIONS * N_EACH, N = WARPS_ACROSS * WARP_N;

    /* Where this thread's warp starts in the tile. */
    static __device__ int warp_m()
    {
        return threadIdx.x / 32 / WARPS_ACROSS * WARP_M;
    }
    static __device__ int warp_n()
    {
        return threadIdx.x / 32 % WARPS_ACROSS * WARP_N;
    }
};

/* A thread's part in filling one stage after another: the same quad of every so many lines. */
template <class Staged, int THREADS> struct stage_filler {
    static constexpr int LINES = Staged::LINES, COLUMNS = Staged::COLUMNS;
    static constexpr int LINES_AT_ONCE = THREADS * QUAD / COLUMNS;
    static constexpr bool RUNS_ALONG_K = Staged::RUNS_ALONG_K;
    const int top = threadIdx.x * QUAD / COLUMNS, column = threadIdx.x * QUAD % COLUMNS;
    const float *source;
    int pitch, lines_left, columns_left;

    __device__ stage_filler(const matrix &from, span indices, span terms) : pitch(from.pitch)
    {
        const span lines = RUNS_ALONG_K ? indices : terms, numbers = RUNS_ALONG_K ? terms : indices;
        const int first_column = words_for(numbers.first, Staged::FORMAT) + column;
        source = from.at(lines.first + top, first_column);
        lines_left = lines.end - lines.first - top;
        columns_left = words_for(numbers.end, Staged::FORMAT) - first_column;
    }

    /* Places repeat their pattern every eight lines, so few of them need a register. */
    __device__ void fill_next(Staged &stage)
    {
        const float *from = source;
#pragma unroll
        for (int below = 0; below < LINES; below += LINES_AT_ONCE, from += LINES_AT_ONCE * pitch) {
            const int repeats = stage.place(below / 8 * 8, 0) - stage.place(0, 0);
            if (LINES_AT_ONCE <= LINES || top < LINES)
                start_copy(stage.place(top + below % 8, column) + repeats, from,
                           below < lines_left && columns_left > 0);
        }
        source += RUNS_ALONG_K ? COLUMNS : LINES * pitch;
        (RUNS_ALONG_K ? columns_left : lines_left) -= RUNS_ALONG_K ? COLUMNS : LINES;
    }
};

#endif
