/* The one random stream, in C and CUDA: the bits of cuRAND's Philox4x32-10 (Salmon et al.,
 * 2011). Draw i of stream (seed, s) is what curand() first gives after curand_init(seed, s, i). */
#ifndef COMMON_RANDOM_H
#define COMMON_RANDOM_H

#include <stdint.h>

#ifdef __CUDACC__
#define RANDOM_FUNCTION static __device__ __forceinline__
#define RANDOM_UNROLL _Pragma("unroll")
#define HIGH_PRODUCT(a, b) __umulhi(a, b) /* the cast below would cost nvcc an addition */
#else
#define RANDOM_FUNCTION static inline
#define RANDOM_UNROLL _Pragma("GCC unroll 10")
#define HIGH_PRODUCT(a, b) ((uint32_t)((uint64_t)(a) * (b) >> 32))
#endif

enum { PHILOX_ROUNDS = 10 };

#define PHILOX_FIRST_FACTOR 0xd2511f53U
#define PHILOX_SECOND_FACTOR 0xcd9e8d57U
#define PHILOX_FIRST_KEY_STEP 0x9e3779b9U
#define PHILOX_SECOND_KEY_STEP 0xbb67ae85U

struct random_draws {
    uint32_t draws[4];
};

/* Draws 4 * block to 4 * block + 3. */
RANDOM_FUNCTION struct random_draws random_block(uint64_t seed, uint64_t stream, uint64_t block)
{
    struct random_draws state = {
        {(uint32_t)block, (uint32_t)(block >> 32), (uint32_t)stream, (uint32_t)(stream >> 32)}};
    RANDOM_UNROLL
    for (uint32_t round = 0; round < PHILOX_ROUNDS; round++) {
        const uint32_t first_key = (uint32_t)seed + round * PHILOX_FIRST_KEY_STEP;
        const uint32_t second_key = (uint32_t)(seed >> 32) + round * PHILOX_SECOND_KEY_STEP;
        const uint32_t first = state.draws[0], second = state.draws[2];
        state = (struct random_draws){
            {HIGH_PRODUCT(second, PHILOX_SECOND_FACTOR) ^ state.draws[1] ^ first_key,
             second * PHILOX_SECOND_FACTOR,
             HIGH_PRODUCT(first, PHILOX_FIRST_FACTOR) ^ state.draws[3] ^ second_key,
             first * PHILOX_FIRST_FACTOR}};
    }
    return state;
}

RANDOM_FUNCTION uint32_t random_draw(uint64_t seed, uint64_t stream, uint64_t index)
{
    return random_block(seed, stream, index / 4).draws[index % 4];
}

/* An event of this probability happens when its draw is below the threshold. */
static inline uint64_t random_threshold(double probability)
{
    return (uint64_t)(probability * 4294967296.0);
}

#endif
