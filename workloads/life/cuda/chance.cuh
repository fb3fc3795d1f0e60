/* The cells that chance brings to life: the soup, and the noise. */
#ifndef LIFE_CUDA_CHANCE_CUH
#define LIFE_CUDA_CHANCE_CUH

#include "common/random.h"

/* For a threshold above 0. */
struct life_draws {
    uint64_t seed;
    uint32_t largest; /* draw that gives life */
    int width;        /* the problem's, which the plan's may repeat */

    /* Up to 32 draws, a bit each. The bits above them are of no use. */
    __device__ uint32_t run(uint64_t stream, uint64_t first, int count) const
    {
        const unsigned skipped = first % 4;
        uint32_t low = 0, high = 0;
#pragma unroll 1
        for (int index = (skipped + count - 1) / 4; index >= 0; index--) {
            const random_draws block = random_block(seed, stream, first / 4 + unsigned(index));
            high = low >> 28;
            low <<= 4;
#pragma unroll
            for (int each = 0; each < 4; each++)
                if (block.draws[each] <= largest)
                    low |= 1 << each;
        }
        return __funnelshift_r(low, high, skipped);
    }

    /* Up to 32 cells of a row from an `x` within the width. On a torus they wrap there. */
    __device__ uint32_t cells(uint64_t stream, int x, unsigned y, int count, bool is_torus) const
    {
        uint32_t born = 0;
        for (int done = 0; done < count; x = 0) {
            const int length = is_torus ? min(count - done, width - x) : count;
            const uint32_t bits = run(stream, uint64_t{y} * unsigned(width) + unsigned(x), length);
            born |= (bits & UINT32_MAX >> (32 - length)) << done;
            done += length;
        }
        return born;
    }
};

#endif
