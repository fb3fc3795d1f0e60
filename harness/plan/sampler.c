#include "plan/sampler.h"

#include "base/hash.h"

enum {
    MOST_REPAIRS = 50,          /* of a draw, before it starts afresh */
    MOST_REPAIRS_NEARBY = 12,   /* of a variation, which would not stay near */
    TRIES_IN_ORDER = 20000,     /* for an opening, in a space that is not listed */
    TRIES_FOR_OPENING = 1000000 /* at random, after those */
};

struct sampler sampler_start(struct space *space, uint64_t stream)
{
    const uint64_t key[] = {space->design->config.seed, space->problem_combination,
                            space->implementation->index, stream};
    return (struct sampler){space, {hash_bytes(key, sizeof key)}, 0};
}

static void redraw(struct sampler *sampler, parameter_set axes, struct pick *pick)
{
    for (; axes; axes &= axes - 1) {
        const int p = __builtin_ctz(axes);
        pick->levels[p] =
            (uint32_t)random_below(&sampler->random, sampler->space->design->lists[p].count);
    }
}

static int choose_axis(struct sampler *sampler, parameter_set axes)
{
    for (size_t i = random_below(&sampler->random, (size_t)__builtin_popcount(axes)); i > 0; i--)
        axes &= axes - 1;
    return __builtin_ctz(axes);
}

/* Only the values that a false condition rests on are drawn again, as in Moser and Tardos's
 * algorithm. Conditions on different parameters then cost the sum of their odds, not the product.
 */
static bool draw_among(struct sampler *sampler, parameter_set free_axes, struct pick *pick,
                       bool *is_found, struct speedup_error *error)
{
    const struct formula *rejection = NULL;
    *is_found = false;
    for (int tries = 0; !*is_found && sampler->tries_left > 0; tries++, sampler->tries_left--) {
        redraw(sampler, tries % MOST_REPAIRS == 0 ? free_axes : rejection->needs & free_axes, pick);
        if (!space_try(sampler->space, pick, &rejection, error))
            return false;
        *is_found = !rejection;
    }
    return true;
}

bool sampler_draw(struct sampler *sampler, struct pick *pick, bool *is_found,
                  struct speedup_error *error)
{
    *pick = (struct pick){.implementation = sampler->space->implementation};
    return draw_among(sampler, sampler->space->axes, pick, is_found, error);
}

/* As often to a value close by in the list as to any. */
static void move_along(struct sampler *sampler, int axis, struct pick *pick)
{
    const size_t count = sampler->space->design->lists[axis].count;
    const size_t level = pick->levels[axis];
    if (random_below(&sampler->random, 2) == 0) {
        pick->levels[axis] =
            (uint32_t)((level + 1 + random_below(&sampler->random, count - 1)) % count);
        return;
    }
    const size_t stride = 1 + random_below(&sampler->random, 1 + count / 16);
    const bool goes_down =
        level + stride >= count || (level >= stride && random_below(&sampler->random, 2) == 0);
    pick->levels[axis] = (uint32_t)(goes_down ? level - stride : level + stride);
}

bool sampler_vary(struct sampler *sampler, struct pick *pick, bool *is_found,
                  struct speedup_error *error)
{
    const parameter_set axes = sampler->space->axes;
    const int first = choose_axis(sampler, axes);
    move_along(sampler, first, pick);
    while (random_below(&sampler->random, 3) == 0)
        move_along(sampler, choose_axis(sampler, axes), pick);

    const struct pick varied = *pick;
    *is_found = false;
    for (int tries = 0; tries < MOST_REPAIRS_NEARBY && sampler->tries_left > 0; tries++) {
        const struct formula *rejection = NULL;
        sampler->tries_left--;
        if (!space_try(sampler->space, pick, &rejection, error))
            return false;
        *is_found = !rejection;
        const parameter_set others =
            rejection ? rejection->needs & axes & ~parameter_bit((size_t)first) : 0;
        if (!others)
            break;
        if (tries % 3 == 0)
            *pick = varied;
        move_along(sampler, choose_axis(sampler, others), pick);
    }
    return true;
}

/* Keeps the pick's values but for `free_axes`, which start at their first. */
static bool find_first(struct space *space, parameter_set free_axes, struct pick *pick,
                       bool *is_found, struct speedup_error *error)
{
    const bool is_listed =
        design_combinations(space->design, free_axes) <= MOST_COMBINATIONS_LISTED;
    for (long tries = 0; is_listed || tries < TRIES_IN_ORDER; tries++) {
        const struct formula *rejection = NULL;
        if (!space_try(space, pick, &rejection, error))
            return false;
        *is_found = !rejection;
        if (!rejection || !(rejection->needs & free_axes) || !space_advance(space, free_axes, pick))
            return true;
    }
    struct sampler sampler = sampler_start(space, 0);
    sampler.tries_left = TRIES_FOR_OPENING;
    return draw_among(&sampler, free_axes, pick, is_found, error);
}

bool sampler_opening(struct space *space, struct pick *pick, bool *is_found,
                     struct speedup_error *error)
{
    const struct design *design = space->design;
    parameter_set free_axes = space->axes;
    *pick = (struct pick){.implementation = space->implementation};
    for (size_t p = 0; p < design->parameter_count; p++) {
        if (space->implementation == design->baseline && design->baseline_values[p]) {
            pick->levels[p] = (uint32_t)(design->baseline_values[p] - design->lists[p].values);
            free_axes &= ~parameter_bit(p);
        }
    }
    if (!find_first(space, free_axes, pick, is_found, error))
        return false;
    if (*is_found || free_axes == space->axes)
        return true;
    *pick = (struct pick){.implementation = space->implementation};
    return find_first(space, space->axes, pick, is_found, error);
}
