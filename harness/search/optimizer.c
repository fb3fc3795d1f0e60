#include "search/optimizer.h"

#include <math.h>

/* These bound the time and memory of a choice, whatever the size of the space. */
enum {
    MOST_LISTED = 32768,
    FIRST_SAMPLE = 4096,
    MOST_GROWTH = 64,
    TRIES_FOR_FIRST_SAMPLE = 200000,
    TRIES_FOR_GROWTH = 3000,
};

static bool is_modelled(const struct optimizer *optimizer)
{
    return optimizer->space.design->config.search.method == SEARCH_MODEL;
}

static bool add_candidate(struct optimizer *optimizer, const struct pick *pick,
                          struct speedup_error *error)
{
    uint32_t key[SPEEDUP_MAX_PARAMETERS];
    size_t count = 0;
    size_t number = 0;
    for (parameter_set left = optimizer->space.axes; left; left &= left - 1)
        key[count++] = pick->levels[__builtin_ctz(left)];
    return hash_table_add(&optimizer->pool, key, count * sizeof *key, &number, error);
}

static struct pick pick_of(const struct optimizer *optimizer, size_t candidate)
{
    const uint32_t *key = hash_table_key(&optimizer->pool, candidate);
    struct pick pick = {.implementation = optimizer->space.implementation};
    for (parameter_set left = optimizer->space.axes; left; left &= left - 1)
        pick.levels[__builtin_ctz(left)] = *key++;
    return pick;
}

/* Stops when the pool has more than MOST_LISTED. */
static bool list_all(struct optimizer *optimizer, struct speedup_error *error)
{
    struct pick pick = {.implementation = optimizer->space.implementation};
    do {
        const struct formula *rejection = NULL;
        if (!space_try(&optimizer->space, &pick, &rejection, error) ||
            (!rejection && !add_candidate(optimizer, &pick, error)))
            return false;
    } while (optimizer->pool.count <= MOST_LISTED &&
             space_advance(&optimizer->space, optimizer->space.axes, &pick));
    return true;
}

/* Adds up to `count` candidates, from anywhere or from near the leaders. */
static bool sample(struct optimizer *optimizer, size_t count, long tries, bool is_near,
                   struct speedup_error *error)
{
    struct sampler *sampler = &optimizer->sampler;
    const size_t end = optimizer->pool.count + count;
    sampler->tries_left = tries;
    while (sampler->tries_left > 0 && optimizer->pool.count < end &&
           optimizer->pool.count < optimizer->capacity) {
        struct pick pick;
        bool is_found = false;
        if (is_near) {
            /* The better a leader, the more often it is varied. */
            const size_t among = 1 + random_below(&sampler->random, optimizer->leader_count);
            pick = pick_of(optimizer,
                           optimizer->leaders[random_below(&sampler->random, among)].candidate);
        }
        if (!(is_near ? sampler_vary : sampler_draw)(sampler, &pick, &is_found, error) ||
            (is_found && !add_candidate(optimizer, &pick, error)))
            return false;
    }
    return true;
}

static bool fill_pool(struct optimizer *optimizer, const struct pick *opening,
                      struct speedup_error *error)
{
    const size_t evaluations = (size_t)optimizer->space.design->config.search.evaluations;
    if (optimizer->space.implementation->combinations <= MOST_COMBINATIONS_LISTED) {
        if (!add_candidate(optimizer, opening, error) || !list_all(optimizer, error))
            return false;
        optimizer->capacity = optimizer->pool.count;
        if (optimizer->pool.count <= MOST_LISTED)
            return true;
        hash_table_free(&optimizer->pool);
    }
    optimizer->growth =
        MOST_LISTED / evaluations < MOST_GROWTH ? MOST_LISTED / evaluations : MOST_GROWTH;
    optimizer->capacity = 1 + FIRST_SAMPLE + optimizer->growth * evaluations;
    return add_candidate(optimizer, opening, error) &&
           sample(optimizer, FIRST_SAMPLE, TRIES_FOR_FIRST_SAMPLE, false, error);
}

bool optimizer_open(struct optimizer *optimizer, const struct design *design,
                    const struct machine *machine, size_t problem, const struct pick *opening,
                    struct speedup_error *error)
{
    *optimizer = (struct optimizer){.taken_count = 1};
    space_open(&optimizer->space, design, machine, problem, opening->implementation);
    optimizer->sampler = sampler_start(&optimizer->space, 1);
    if (!fill_pool(optimizer, opening, error))
        return false;
    optimizer->is_taken = arena_array(&optimizer->arena, optimizer->capacity, sizeof(bool), error);
    optimizer->ratings = arena_array(&optimizer->arena, optimizer->capacity, sizeof(float), error);
    if (!optimizer->is_taken || !optimizer->ratings)
        return false;
    optimizer->is_taken[0] = true;
    return !is_modelled(optimizer) ||
           surrogate_open(&optimizer->surrogate, (size_t)__builtin_popcount(optimizer->space.axes),
                          optimizer->capacity, (size_t)design->config.search.evaluations, error);
}

/* A value's position is its place in the config's list. */
static void show_pool_to_model(struct optimizer *optimizer)
{
    while (optimizer->surrogate.count < optimizer->pool.count) {
        const struct pick pick = pick_of(optimizer, optimizer->surrogate.count);
        float position[SPEEDUP_MAX_PARAMETERS];
        size_t count = 0;
        for (parameter_set left = optimizer->space.axes; left; left &= left - 1) {
            const int p = __builtin_ctz(left);
            position[count++] =
                (float)pick.levels[p] / (float)(optimizer->space.design->lists[p].count - 1);
        }
        surrogate_add(&optimizer->surrogate, position);
    }
}

static void add_leader(struct optimizer *optimizer, size_t candidate, double cost)
{
    size_t place = optimizer->leader_count;
    optimizer->leader_count += optimizer->leader_count < MOST_LEADERS;
    for (; place > 0 && optimizer->leaders[place - 1].cost > cost; place--)
        if (place < MOST_LEADERS)
            optimizer->leaders[place] = optimizer->leaders[place - 1];
    if (place < MOST_LEADERS)
        optimizer->leaders[place] = (struct leader){candidate, cost};
}

bool optimizer_accept(struct optimizer *optimizer, struct speedup_error *error)
{
    optimizer->is_rated = false;
    if (!is_modelled(optimizer))
        return true;
    show_pool_to_model(optimizer);
    return surrogate_observe(&optimizer->surrogate, optimizer->latest, error);
}

void optimizer_tell(struct optimizer *optimizer, double cost)
{
    optimizer->told_count++;
    optimizer->is_rated = false;
    if (!is_modelled(optimizer))
        return;
    const size_t candidate = surrogate_learn(&optimizer->surrogate, cost);
    if (isfinite(cost))
        add_leader(optimizer, candidate, cost);
}

static size_t choose_at_random(struct optimizer *optimizer)
{
    size_t candidate = 0;
    do
        candidate = random_below(&optimizer->sampler.random, optimizer->pool.count);
    while (optimizer->is_taken[candidate]);
    return candidate;
}

static size_t choose_by_model(struct optimizer *optimizer)
{
    if (!optimizer->is_rated || optimizer->surrogate.count < optimizer->pool.count) {
        show_pool_to_model(optimizer);
        surrogate_rate(&optimizer->surrogate, optimizer->ratings);
        optimizer->is_rated = true;
    }
    size_t best = 0; /* the opening, which is always taken */
    for (size_t i = 1; i < optimizer->pool.count; i++)
        if (!optimizer->is_taken[i] &&
            (best == 0 || optimizer->ratings[i] > optimizer->ratings[best]))
            best = i;
    return best;
}

static bool grow_pool(struct optimizer *optimizer, bool asks_model, struct speedup_error *error)
{
    const size_t near = asks_model ? optimizer->growth * 3 / 4 : 0;
    if (!optimizer->is_rated &&
        (!sample(optimizer, near, TRIES_FOR_GROWTH, true, error) ||
         !sample(optimizer, optimizer->growth - near, TRIES_FOR_GROWTH, false, error)))
        return false;
    return optimizer->taken_count < optimizer->pool.count ||
           sample(optimizer, optimizer->growth, TRIES_FOR_FIRST_SAMPLE, false, error);
}

bool optimizer_ask(struct optimizer *optimizer, struct pick *pick, bool *is_found,
                   struct speedup_error *error)
{
    const bool asks_model = optimizer->told_count >= RANDOM_CHOICES && optimizer->leader_count > 0;
    if (optimizer->growth > 0 && !grow_pool(optimizer, asks_model, error))
        return false;
    *is_found = optimizer->taken_count < optimizer->pool.count;
    if (!*is_found)
        return true;
    optimizer->latest = asks_model ? choose_by_model(optimizer) : choose_at_random(optimizer);
    optimizer->is_taken[optimizer->latest] = true;
    optimizer->taken_count++;
    *pick = pick_of(optimizer, optimizer->latest);
    return true;
}

void optimizer_free(struct optimizer *optimizer)
{
    surrogate_free(&optimizer->surrogate);
    hash_table_free(&optimizer->pool);
    arena_free(&optimizer->arena);
}
