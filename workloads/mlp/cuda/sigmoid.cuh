/* The logistic function on the special function unit. Its exponential and reciprocal are each
 * within 2 units in the last place, which leaves the result within 3e-7 of the true value. */
#ifndef MLP_CUDA_SIGMOID_CUH
#define MLP_CUDA_SIGMOID_CUH

/* sigmoid(z) = 1 / (1 + 2^power) for power = z * TO_POWER, a factor that weights can absorb. */
constexpr float TO_POWER = -1.44269504088896341f;

static __device__ __forceinline__ float two_to_the(float power)
{
    float result;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(power));
    return result;
}

static __device__ __forceinline__ float reciprocal(float value)
{
    float result;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
    return result;
}

static __device__ __forceinline__ float sigmoid(float sum)
{
    return reciprocal(1 + two_to_the(sum * TO_POWER));
}

/* The cap keeps the product of two denominators finite, and moves a sigmoid by less than 2^-62. */
static __device__ __forceinline__ float sigmoid_denominator(float power)
{
    return 1 + two_to_the(fminf(power, 62));
}

/* One special function serves two denominators: 1/a = b/(ab). */
template <int COUNT>
static __device__ __forceinline__ void invert(const float (&denominators)[COUNT],
                                              float (&sigmoids)[COUNT])
{
#pragma unroll
    for (int second = 1; second < COUNT; second += 2) {
        const float both = reciprocal(denominators[second - 1] * denominators[second]);
        sigmoids[second - 1] = both * denominators[second];
        sigmoids[second] = both * denominators[second - 1];
    }
    if (COUNT % 2)
        sigmoids[COUNT - 1] = reciprocal(denominators[COUNT - 1]);
}

/* The derivative of the sigmoid, from its value. */
static __device__ __forceinline__ float slope_at(float output)
{
    return fmaf(-output, output, output);
}

#endif
