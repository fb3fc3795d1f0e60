/* The instructions with which four warps of compute capability 9.0 multiply straight from shared
 * memory, while they go on with other work. All four must call each. */
#ifndef MLP_CUDA_WARPGROUP_CUH
#define MLP_CUDA_WARPGROUP_CUH

#include "mlp/cuda/sums.cuh"

#include <stdint.h>

using warpgroup_sums = float[16][4];

/* Of lines of 128 bytes whose quads are permuted by the line's last three bits. If the lines are
 * terms, `block_bytes` lead to the next 64 indices. The shuffle tells the compiler that a warp
 * needs only one register for it. */
static __device__ __forceinline__ unsigned describe(const void *start, unsigned block_bytes)
{
    const unsigned address = __cvta_generic_to_shared(start);
    return __shfl_sync(WHOLE_WARP, address / 16 % (1 << 14) | block_bytes / 16 << 16, 0);
}

/* Keeps the compiler from moving a use of the sums across the instructions below. */
static __device__ __forceinline__ void pin(warpgroup_sums &sums)
{
#pragma unroll
    for (int each = 0; each < 64; each++)
        asm volatile("" : "+f"(sums[each / 4][each % 4])::"memory");
}

static __device__ __forceinline__ void begin_products()
{
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

static __device__ __forceinline__ void end_products()
{
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

static __device__ __forceinline__ void await_products()
{
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
}

#define SIDE(n) "+f"(sums[n][0]), "+f"(sums[n][1]), "+f"(sums[n][2]), "+f"(sums[n][3])
#define FOUR_SIDES(n) SIDE(n), SIDE(n + 1), SIDE(n + 2), SIDE(n + 3)

/* 64 x 128 results over 16 terms, 16 lines for each warp. */
template <bool TURNS_LEFT, bool TURNS_RIGHT>
static __device__ __forceinline__ void start_product(warpgroup_sums &sums, unsigned left,
                                                     unsigned right, bool adds)
{
    constexpr uint64_t EIGHT_LINES = 1024, IS_PERMUTED = uint64_t{1} << 62;
    constexpr uint64_t LAYOUT = EIGHT_LINES / 16 << 32 | IS_PERMUTED;
    asm volatile("{ .reg .pred adds; setp.ne.b32 adds, %66, 0;"
                 " wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"
                 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15,"
                 "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31,"
                 "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47,"
                 "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63},"
                 " %64, %65, adds, 1, 1, %67, %68; }"
                 : FOUR_SIDES(0), FOUR_SIDES(4), FOUR_SIDES(8), FOUR_SIDES(12)
                 : "l"(LAYOUT | left), "l"(LAYOUT | right), "r"(int{adds}), "n"(int{TURNS_LEFT}),
                   "n"(int{TURNS_RIGHT}));
}

#undef FOUR_SIDES
#undef SIDE

#endif
