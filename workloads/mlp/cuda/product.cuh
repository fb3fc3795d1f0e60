/* A tiled float32 matrix product, result(m, n) = sum over k of left(m, k) * right(n, k).
 *
 * A Phase says where the operands come from and what becomes of a result:
 *     float left(m, k), right(n, k);   void store(m, n, slice, sum);
 *     LEFT_RUNS_ALONG_K, RIGHT_RUNS_ALONG_K: whether k is the operand's contiguous index. */
#ifndef MLP_CUDA_PRODUCT_CUH
#define MLP_CUDA_PRODUCT_CUH

constexpr int PRODUCT_SIDE = 16; /* the threads of a block form a square */
constexpr int PRODUCT_THREADS = PRODUCT_SIDE * PRODUCT_SIDE;
constexpr int PRODUCT_DEPTH = 16; /* terms staged at a time */

/* The terms are cut into slices, each with a result of its own. */
struct product_size {
    int m, n, k;
    int slice_terms, slices;
};

/* One operand's part of a tile, which a thread carries from global to shared memory. */
template <int PER_THREAD, bool RUNS_ALONG_K> struct staged_operand {
    static constexpr int WIDTH = PER_THREAD * PRODUCT_SIDE;
    static constexpr int RUN = PER_THREAD < 4 ? PER_THREAD : 4;
    using stage = float[PRODUCT_DEPTH][WIDTH + 4];

    float carried[PER_THREAD];

    static __device__ int index_of(int each)
    {
        const unsigned item = threadIdx.x + each * PRODUCT_THREADS;
        return RUNS_ALONG_K ? item / PRODUCT_DEPTH : item % WIDTH;
    }

    static __device__ int term_of(int each)
    {
        const unsigned item = threadIdx.x + each * PRODUCT_THREADS;
        return RUNS_ALONG_K ? item % PRODUCT_DEPTH : item / WIDTH;
    }

    /* A thread's results come in runs of four, so that it reads its factors 16 bytes at a time. */
    static __device__ int result_of(int position, int each)
    {
        return (each / RUN * PRODUCT_SIDE + position) * RUN + each % RUN;
    }

    template <class Read>
    __device__ void fetch(Read read, int first, int end, int first_term, int end_term)
    {
#pragma unroll
        for (int each = 0; each < PER_THREAD; each++) {
            const int index = first + index_of(each), term = first_term + term_of(each);
            carried[each] = index < end && term < end_term ? read(index, term) : 0;
        }
    }

    __device__ void put(stage &staged) const
    {
#pragma unroll
        for (int each = 0; each < PER_THREAD; each++)
            staged[term_of(each)][index_of(each)] = carried[each];
    }
};

template <class Phase, int M_PER_THREAD, int N_PER_THREAD> struct product_tile {
    using left_operand = staged_operand<M_PER_THREAD, Phase::LEFT_RUNS_ALONG_K>;
    using right_operand = staged_operand<N_PER_THREAD, Phase::RIGHT_RUNS_ALONG_K>;

    struct alignas(16) stages {
        typename left_operand::stage left;
        typename right_operand::stage right;
    };

    int first_m, first_n, slice;
    float sums[M_PER_THREAD][N_PER_THREAD];

    static __device__ int m_of(int each)
    {
        return left_operand::result_of(threadIdx.x / PRODUCT_SIDE, each);
    }

    static __device__ int n_of(int each)
    {
        return right_operand::result_of(threadIdx.x % PRODUCT_SIDE, each);
    }

    __device__ void add(const stages &staged)
    {
#pragma unroll
        for (int term = 0; term < PRODUCT_DEPTH; term++)
#pragma unroll
            for (int m = 0; m < M_PER_THREAD; m++)
#pragma unroll
                for (int n = 0; n < N_PER_THREAD; n++)
                    sums[m][n] += staged.left[term][m_of(m)] * staged.right[term][n_of(n)];
    }

    /* The next terms are on their way from global memory while those before are multiplied. */
    __device__ void multiply(const Phase &phase, const product_size &size, stages &staged)
    {
        const int first = slice * size.slice_terms, end = min(first + size.slice_terms, size.k);
        left_operand left;
        right_operand right;
        const auto fetch = [&](int term) {
            left.fetch([&](int m, int k) { return phase.left(m, k); }, first_m, size.m, term, end);
            right.fetch([&](int n, int k) { return phase.right(n, k); }, first_n, size.n, term,
                        end);
        };
        fetch(first);
        for (int term = first; term < end; term += PRODUCT_DEPTH) {
            left.put(staged.left);
            right.put(staged.right);
            __syncthreads();
            fetch(term + PRODUCT_DEPTH);
            add(staged);
            __syncthreads();
        }
    }

    __device__ void store(const Phase &phase, const product_size &size) const
    {
#pragma unroll
        for (int m = 0; m < M_PER_THREAD; m++)
#pragma unroll
            for (int n = 0; n < N_PER_THREAD; n++)
                if (first_m + m_of(m) < size.m && first_n + n_of(n) < size.n)
                    phase.store(first_m + m_of(m), first_n + n_of(n), slice, sums[m][n]);
    }
};

static __host__ __device__ inline int tiles_along(int length, int per_thread)
{
    return (length + per_thread * PRODUCT_SIDE - 1) / (per_thread * PRODUCT_SIDE);
}

/* A block per tile and slice; fewer blocks stride. */
template <class Phase, int M_PER_THREAD, int N_PER_THREAD>
__global__ void __launch_bounds__(PRODUCT_THREADS, 2) multiply(Phase phase, product_size size)
{
    using tile = product_tile<Phase, M_PER_THREAD, N_PER_THREAD>;
    __shared__ typename tile::stages staged;
    const unsigned across = tiles_along(size.n, N_PER_THREAD);
    const unsigned down = tiles_along(size.m, M_PER_THREAD);
    for (unsigned index = blockIdx.x; index < across * down * size.slices; index += gridDim.x) {
        tile mine = {};
        mine.first_n = index % across * tile::right_operand::WIDTH;
        mine.first_m = index / across % down * tile::left_operand::WIDTH;
        mine.slice = index / across / down;
        mine.multiply(phase, size, staged);
        mine.store(phase, size);
    }
}

#endif
