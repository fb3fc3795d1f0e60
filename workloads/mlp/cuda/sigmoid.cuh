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

/* So many sigmoids share one reciprocal. */
constexpr int SIGMOID_GROUP = 4;

/* The cap keeps a group's product finite, and moves a sigmoid by less than 2^-31. */
static __device__ __forceinline__ float capped_exponential(float power)
{
    return two_to_the(fminf(power, 124 / SIGMOID_GROUP));
}

/* Each sigmoid is 1 / (1 + its exponential). A group's denominators are multiplied up, and then
 * taken out of the product's reciprocal one by one: 1/b = a/(ab), and 1/a = b/(ab). */
template <int COUNT>
static __device__ __forceinline__ void finish_sigmoids(const float (&exponentials)[COUNT],
                                                       float (&sigmoids)[COUNT])
{
#pragma unroll
    for (int first = 0; first < COUNT; first += SIGMOID_GROUP) {
        const int last = min(first + SIGMOID_GROUP, COUNT) - 1;
        float products[COUNT];
        products[first] = 1 + exponentials[first];
#pragma unroll
        for (int each = first + 1; each <= last; each++)
            products[each] = fmaf(products[each - 1], exponentials[each], products[each - 1]);
        float inverse = reciprocal(products[last]);
#pragma unroll
        for (int each = last; each > first; each--) {
            sigmoids[each] = inverse * products[each - 1];
            inverse = fmaf(inverse, exponentials[each], inverse);
        }
        sigmoids[first] = inverse;
    }
}

constexpr float STEEPEST_SLOPE = 0.25f;

/* The derivative of the sigmoid, from its value. */
static __device__ __forceinline__ float slope_at(float output)
{
    return fmaf(-output, output, output);
}

#endif
