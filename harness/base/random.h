/* SplitMix64: the same numbers for a seed on every machine. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

#define RANDOM_STRIDE 0x9e3779b97f4a7c15U

/* Draw number `index` from this state, which needs none of the draws before it. */
static inline uint64_t random_at(struct random random, uint64_t index)
{
    uint64_t bits = random.state + (index + 1) * RANDOM_STRIDE;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* From 0 to `count` - 1. */
static inline size_t random_below(struct random *random, size_t count)
{
    const uint64_t bits = random_at(*random, 0);
    random->state += RANDOM_STRIDE;
    return bits % count;
}

#endif
