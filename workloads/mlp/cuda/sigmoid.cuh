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

static __device__ __forceinline__ float sigmoid_of_power(float power)
{
    return reciprocal(1 + two_to_the(power));
}

static __device__ __forceinline__ float sigmoid(float sum)
{
    return sigmoid_of_power(sum * TO_POWER);
}

/* Turns two powers into sigmoids with three special functions instead of four: 1/a = b/(ab).
 * The cap keeps ab finite, and moves a result by less than 2^-62. */
static __device__ __forceinline__ void sigmoids_of_powers(float &first, float &second)
{
    const float cap = 62;
    const float a = 1 + two_to_the(fminf(first, cap)), b = 1 + two_to_the(fminf(second, cap));
    const float both = reciprocal(a * b);
    first = both * b;
    second = both * a;
}

/* The derivative of the sigmoid, from its value. */
static __device__ __forceinline__ float slope_at(float output)
{
    return fmaf(-output, output, output);
}

#endif
