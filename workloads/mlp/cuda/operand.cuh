/* A factor of a matrix product, in the format that the GPU multiplies fastest.
 *
 * The tensor cores take float16, which has 11 bits. Split into a high half and a low one, a number
 * keeps 23. Either way its range is small, so each operand is counted in a unit of its own. */
#ifndef MLP_CUDA_OPERAND_CUH
#define MLP_CUDA_OPERAND_CUH

#include "mlp/cuda/matrix.cuh"
#include "mlp/cuda/sums.cuh"

#include <cuda_fp16.h>

enum number_format { FLOATS, HALVES, SPLIT_HALVES };

/* A line of halves is in groups: so many high halves, and then, if split, their low ones. */
constexpr int GROUP = 16;

static constexpr __host__ __device__ int words_per_group(number_format format)
{
    return format == HALVES ? GROUP / 2 : GROUP;
}

/* Of a line of `count` numbers, with its padding. */
static constexpr __host__ __device__ int words_for(int count, number_format format)
{
    return format == FLOATS ? (count + QUAD - 1) / QUAD * QUAD
                            : (count + GROUP - 1) / GROUP * words_per_group(format);
}

struct value_range {
    float largest; /* magnitude so far, where that is measured */
    float unit;    /* what a half of 1 stands for */

    /* Magnitudes sort as their bits do, and a maximum is the same in any order. */
    __device__ void include(float magnitude)
    {
        atomicMax(reinterpret_cast<unsigned *>(&largest), __float_as_uint(magnitude));
    }

    /* The whole warp must call this. */
    __device__ void include_lanes(float magnitude)
    {
#pragma unroll
        for (int distance = 16; distance > 0; distance /= 2)
            magnitude = fmaxf(magnitude, __shfl_xor_sync(WHOLE_WARP, magnitude, distance));
        if (threadIdx.x % 32 == 0)
            include(magnitude);
    }
};

/* The power of two that puts `bound` just under half of float16's largest number. No error then
 * exceeds the last of a number's bits, or else 2^-39 of the bound. */
static __device__ __forceinline__ float unit_for(float bound)
{
    constexpr unsigned EXPONENT_BITS = 0x7f800000;
    return __uint_as_float(__float_as_uint(fmaxf(bound, 0x1p-100f)) & EXPONENT_BITS) * 0x1p-14f;
}

struct alignas(8) half_quad {
    __half2 first, second;

    static __device__ half_quad nearest(float4 quad)
    {
        return {__floats2half2_rn(quad.x, quad.y), __floats2half2_rn(quad.z, quad.w)};
    }
    __device__ float4 widened() const
    {
        return {__low2float(first), __high2float(first), __low2float(second), __high2float(second)};
    }
};

struct operand : matrix {
    number_format format;
    value_range *range;

    __host__ __device__ operand from_line(size_t line) const
    {
        return {{values + line * pitch, pitch}, format, range};
    }

    /* With a format that the compiler knows, it drops the code for the others. */
    __device__ operand known_as(number_format known) const
    {
        return {{values, pitch}, known, range};
    }

    __device__ half_quad &halves(int line, unsigned column, bool are_low) const
    {
        const int group = column / GROUP * words_per_group(format);
        return *reinterpret_cast<half_quad *>(
            at(line, group + (are_low * GROUP + column % GROUP) / 2));
    }
};

struct operand_reader {
    operand from;
    float unit = from.format == FLOATS ? 1 : from.range->unit;

    __device__ float4 get(int line, int column) const
    {
        if (from.format == FLOATS)
            return from.quad(line, column);
        const auto load = [&](bool are_low) {
            return half_quad(from.halves(line, column, are_low)).widened();
        };
        return (from.format == HALVES ? load(false) : load(false) + load(true)) * unit;
    }
};

/* Every thread that writes to an operand must give the same bound. */
struct operand_writer {
    operand to;
    float per_unit = 1, largest = 0;

    template <class Bound>
    __device__ operand_writer(const operand &target, Bound bound) : to(target)
    {
        if (to.format == FLOATS)
            return;
        const float unit = unit_for(bound());
        per_unit = __uint_as_float(2 * __float_as_uint(1.0f) - __float_as_uint(unit));
        if (blockIdx.x == 0 && threadIdx.x == 0)
            to.range->unit = unit;
    }

    explicit __device__ operand_writer(const matrix &floats) : to{floats, FLOATS, nullptr}
    {
    }

    __device__ void put(int line, int column, float4 quad)
    {
        if (to.format == FLOATS) {
            to.quad(line, column) = quad;
            return;
        }
        largest = fmaxf(largest, fmaxf(fmaxf(fabsf(quad.x), fabsf(quad.y)),
                                       fmaxf(fabsf(quad.z), fabsf(quad.w))));
        const half_quad high = half_quad::nearest(quad * per_unit);
        to.halves(line, column, false) = high;
        if (to.format == SPLIT_HALVES)
            to.halves(line, column, true) =
                half_quad::nearest(quad * per_unit + high.widened() * -1);
    }

    /* For an operand from which the next one's bound follows. The whole warp must call this. */
    __device__ void measure() const
    {
        if (to.format != FLOATS)
            to.range->include_lanes(largest);
    }
};

#endif
