/* Seeded random choices, so that a test that fails can be repeated. */
#ifndef SUPPORT_DICE_H
#define SUPPORT_DICE_H

#include "common/random.h"

#include <stdbool.h>

struct dice {
    uint64_t seed, stream, rolls;
};

/* From `low` to `high`, inclusive. */
static inline int roll(struct dice *dice, int low, int high)
{
    const uint32_t draw = random_draw(dice->seed, dice->stream, dice->rolls++);
    return low + (int)(draw % (uint32_t)(high - low + 1));
}

static inline bool one_in(struct dice *dice, int count)
{
    return roll(dice, 1, count) == 1;
}

#endif
