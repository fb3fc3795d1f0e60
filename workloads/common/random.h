/* The CPU's side of the one random stream: the bits of cuRAND's Philox4x32-10.
 * Draw i of stream (seed, s) is what curand() first gives after curand_init(seed, s, i). */
#ifndef COMMON_RANDOM_H
#define COMMON_RANDOM_H

#include <Random123/philox.h>
#include <stdint.h>

struct random_block {
    uint32_t draws[4];
};

/* Draws 4 * block to 4 * block + 3. */
static inline struct random_block random_block(uint64_t seed, uint64_t stream, uint64_t block)
{
    const philox4x32_key_t key = {{(uint32_t)seed, (uint32_t)(seed >> 32)}};
    const philox4x32_ctr_t counter = {
        {(uint32_t)block, (uint32_t)(block >> 32), (uint32_t)stream, (uint32_t)(stream >> 32)}};
    const philox4x32_ctr_t words = philox4x32(counter, key);
    return (struct random_block){{words.v[0], words.v[1], words.v[2], words.v[3]}};
}

static inline uint32_t random_draw(uint64_t seed, uint64_t stream, uint64_t index)
{
    return random_block(seed, stream, index / 4).draws[index % 4];
}

/* An event of this probability happens when its draw is below the threshold. */
static inline uint64_t random_threshold(double probability)
{
    return (uint64_t)(probability * 4294967296.0);
}

#endif
