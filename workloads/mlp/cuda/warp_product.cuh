/* A warp's part of a matrix product whose factors are in shared memory, in float32 or on the tensor
 * cores in TF32. It has eight by eight positions of some indices each. */
#ifndef MLP_CUDA_WARP_PRODUCT_CUH
#define MLP_CUDA_WARP_PRODUCT_CUH

#include "mlp/cuda/matrix.cuh"

constexpr int STAGE_TERMS = QUAD * QUAD;

/* STAGE_TERMS terms for each of a warp's indices, in lines of PITCH floats. The order of lines and
 * of positions keeps the warp's reads in different banks. */
template <int PITCH, bool RUNS_ALONG_K, bool IS_TF32> struct factor {
    const float *values;

    /* The part from that term and that index on. */
    __device__ factor from(int term, int index) const
    {
        return {values + (RUNS_ALONG_K ? index * PITCH + term : term * PITCH + index)};
    }

    /* The index that a position has as its `each`th. */
    static __device__ int index_of(int position, int each)
    {
        const int place = position / 2 + position % 2 * (WARP_POSITIONS / 2);
        if (RUNS_ALONG_K)
            return each * WARP_POSITIONS + place;
        return (each / QUAD * WARP_POSITIONS + place) * QUAD + each % QUAD;
    }

    /* Where a term lies. For the tensor cores, neighbouring lanes read from different quads. */
    static __device__ unsigned line_of(unsigned term)
    {
        return IS_TF32 ? term % QUAD * QUAD + term / QUAD : term;
    }

    /* One quad of terms for each index of a position. */
    template <int EACH>
    __device__ void read(int position, int quad, float (&terms)[EACH][QUAD]) const
    {
#pragma unroll
        for (int each = 0; each < EACH; each++) {
            const int run = each / QUAD * QUAD, term = each % QUAD;
            const factor start = RUNS_ALONG_K
                                     ? from(quad * QUAD, index_of(position, each))
                                     : from(line_of(quad * QUAD + term), index_of(position, run));
            const float4 loaded = *reinterpret_cast<const float4 *>(start.values);
            const float parts[] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
            for (int part = 0; part < QUAD; part++)
                (RUNS_ALONG_K ? terms[each][part] : terms[run + part][term]) = parts[part];
        }
    }
};

/* The tensor cores drop the last 13 bits, so half of that makes them round to the nearest. */
static __device__ __forceinline__ unsigned for_tf32(float value)
{
    return __float_as_uint(value) + (1 << 12);
}

/* A warp's 16 x 8 results over 8 terms. A lane gives two terms of two m and of one n. */
static __device__ __forceinline__ void add_on_tensor_cores(float (&upper)[2], float (&lower)[2],
                                                           const float *upper_left,
                                                           const float *lower_left,
                                                           const float *right)
{
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32"
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1])
        : "r"(for_tf32(upper_left[0])), "r"(for_tf32(lower_left[0])), "r"(for_tf32(upper_left[1])),
          "r"(for_tf32(lower_left[1])), "r"(for_tf32(right[0])), "r"(for_tf32(right[1])));
#else
    __trap();
#endif
}

/* A lane has the results of one position down and two across, as the tensor cores leave them. */
template <class Left, class Right, int M_EACH, int N_EACH, bool IS_TF32> struct warp_product {
    const int down = threadIdx.x % 32 / 4, across = threadIdx.x % 4;
    float sums[M_EACH][N_EACH][2] = {};

    __device__ void add_in_float32(Left left_factor, Right right_factor)
    {
#pragma unroll
        for (int quad = 0; quad < STAGE_TERMS / QUAD; quad++) {
            float left[M_EACH][QUAD], right[2][N_EACH][QUAD];
            left_factor.read(down, quad, left);
            right_factor.read(2 * across, quad, right[0]);
            right_factor.read(2 * across + 1, quad, right[1]);
#pragma unroll
            for (int term = 0; term < QUAD; term++)
#pragma unroll
                for (int m = 0; m < M_EACH; m++)
#pragma unroll
                    for (int n = 0; n < 2 * N_EACH; n++)
                        sums[m][n % N_EACH][n / N_EACH] +=
                            left[m][term] * right[n / N_EACH][n % N_EACH][term];
        }
    }

    /* The order of the terms is free, so each of four neighbouring lanes gives a quad. */
    __device__ void add_in_tf32(Left left_factor, Right right_factor)
    {
        float left[M_EACH][QUAD], right[N_EACH][QUAD];
        left_factor.read(down, across, left);
        right_factor.read(down, across, right);
#pragma unroll
        for (int term = 0; term < QUAD; term += 2)
#pragma unroll
            for (int m = 0; m < M_EACH; m += 2)
#pragma unroll
                for (int n = 0; n < N_EACH; n++)
                    add_on_tensor_cores(sums[m][n], sums[m + 1][n], &left[m][term],
                                        &left[m + 1][term], &right[n][term]);
    }

    __device__ void add_stage(Left left, Right right)
    {
        if constexpr (IS_TF32)
            add_in_tf32(left, right);
        else
            add_in_float32(left, right);
    }

    /* Calls visit(m, n, quad) for each quad of results, and keeps what it returns. */
    template <class Visit> __device__ void for_each_quad(int first_m, int first_n, Visit visit)
    {
#pragma unroll
        for (int each = 0; each < M_EACH; each++) {
#pragma unroll
            for (int quad = 0; quad < 2 * N_EACH / QUAD; quad++) {
                const int half = quad % 2, run = quad / 2 * QUAD;
                const int m = first_m + Left::index_of(down, each);
                const int n = first_n + Right::index_of(2 * across + half, run);
                float &x = sums[each][run][half], &y = sums[each][run + 1][half];
                float &z = sums[each][run + 2][half], &w = sums[each][run + 3][half];
                const float4 kept = visit(m, n, float4{x, y, z, w});
                x = kept.x, y = kept.y, z = kept.z, w = kept.w;
            }
        }
    }
};

#endif
