#include "search/search.h"

#include <math.h>

enum {

    /* These bound the time and memory of a choice, whatever the size of the space. */
    MOST_LISTED = 32768,
    FIRST_SAMPLE = 4096,
    MOST_GROWTH = 64,
    TRIES_FOR_FIRST_SAMPLE = 200000,
    TRIES_FOR_GROWTH = 3000,
};

static bool is_modelled(const struct search *search)
{
    return search->space.design->config.search.method == SEARCH_MODEL;
}

static bool add_candidate(struct search *search, const struct pick *pick,
                          struct speedup_error *error)
{
    uint32_t key[SPEEDUP_MAX_PARAMETERS];
    size_t count = 0;
    size_t number = 0;
    for (parameter_set left = search->space.axes; left; left &= left - 1)
        key[count++] = pick->levels[__builtin_ctz(left)];
    return hash_table_add(&search->pool, key, count * sizeof *key, &number, error);
}

static struct pick pick_of(const struct search *search, size_t candidate)
{
    const uint32_t *key = hash_table_key(&search->pool, candidate);
    struct pick pick = {.implementation = search->space.implementation};
    for (parameter_set left = search->space.axes; left; left &= left - 1)
        pick.levels[__builtin_ctz(left)] = *key++;
    return pick;
}

/* Stops when the pool has more than MOST_LISTED. */
static bool list_all(struct search *search, struct speedup_error *error)
{
    struct pick pick = {.implementation = search->space.implementation};
    do {
        const struct formula *rejection = NULL;
        if (!space_try(&search->space, &pick, &rejection, error) ||
            (!rejection && !add_candidate(search, &pick, error)))
            return false;
    } while (search->pool.count <= MOST_LISTED &&
             space_advance(&search->space, search->space.axes, &pick));
    return true;
}

/* Adds up to `count` candidates, from anywhere or from near the leaders. */
static bool sample(struct search *search, size_t count, long tries, bool is_near,
                   struct speedup_error *error)
{
    struct sampler *sampler = &search->sampler;
    const size_t end = search->pool.count + count;
    sampler->tries_left = tries;
    while (sampler->tries_left > 0 && search->pool.count < end &&
           search->pool.count < search->capacity) {
        struct pick pick;
        bool is_found = false;
        if (is_near) {
            /* The better a leader, the more often it is varied. */
            const size_t among = 1 + random_below(&sampler->random, search->leader_count);
            pick =
                pick_of(search, search->leaders[random_below(&sampler->random, among)].candidate);
        }
        if (!(is_near ? sampler_vary : sampler_draw)(sampler, &pick, &is_found, error) ||
            (is_found && !add_candidate(search, &pick, error)))
            return false;
    }
    return true;
}

static bool fill_pool(struct search *search, const struct pick *opening,
                      struct speedup_error *error)
{
    const size_t evaluations = (size_t)search->space.design->config.search.evaluations;
    if (search->space.implementation->combinations <= MOST_COMBINATIONS_LISTED) {
        if (!add_candidate(search, opening, error) || !list_all(search, error))
            return false;
        search->capacity = search->pool.count;
        if (search->pool.count <= MOST_LISTED)
            return true;
        hash_table_free(&search->pool);
    }
    search->growth =
        MOST_LISTED / evaluations < MOST_GROWTH ? MOST_LISTED / evaluations : MOST_GROWTH;
    search->capacity = 1 + FIRST_SAMPLE + search->growth * evaluations;
    return add_candidate(search, opening, error) &&
           sample(search, FIRST_SAMPLE, TRIES_FOR_FIRST_SAMPLE, false, error);
}

bool search_open(struct search *search, const struct design *design, const struct machine *machine,
                 size_t problem, const struct pick *opening, struct speedup_error *error)
{
    *search = (struct search){.taken_count = 1};
    space_open(&search->space, design, machine, problem, opening->implementation);
    search->sampler = sampler_start(&search->space, 1);
    if (!fill_pool(search, opening, error))
        return false;
    search->is_taken = arena_array(&search->arena, search->capacity, sizeof(bool), error);
    search->ratings = arena_array(&search->arena, search->capacity, sizeof(float), error);
    if (!search->is_taken || !search->ratings)
        return false;
    search->is_taken[0] = true;
    return !is_modelled(search) ||
           surrogate_open(&search->surrogate, (size_t)__builtin_popcount(search->space.axes),
                          search->capacity, (size_t)design->config.search.evaluations, error);
}

/* A value's position is its place in the config's list. */
static void show_pool_to_model(struct search *search)
{
    while (search->surrogate.count < search->pool.count) {
        const struct pick pick = pick_of(search, search->surrogate.count);
        float position[SPEEDUP_MAX_PARAMETERS];
        size_t count = 0;
        for (parameter_set left = search->space.axes; left; left &= left - 1) {
            const int p = __builtin_ctz(left);
            position[count++] =
                (float)pick.levels[p] / (float)(search->space.design->lists[p].count - 1);
        }
        surrogate_add(&search->surrogate, position);
    }
}

static void enrol_leader(struct search *search, double cost)
{
    size_t place = search->leader_count;
    search->leader_count += search->leader_count < SEARCH_LEADERS;
    for (; place > 0 && search->leaders[place - 1].cost > cost; place--)
        if (place < SEARCH_LEADERS)
            search->leaders[place] = search->leaders[place - 1];
    if (place < SEARCH_LEADERS)
        search->leaders[place] = (struct leader){search->latest, cost};
}

bool search_tell(struct search *search, double cost, struct speedup_error *error)
{
    search->told_count++;
    search->is_rated = false;
    if (!is_modelled(search))
        return true;
    if (isfinite(cost))
        enrol_leader(search, cost);
    show_pool_to_model(search);
    return surrogate_observe(&search->surrogate, search->latest, cost, error);
}

static size_t choose_at_random(struct search *search)
{
    size_t candidate = 0;
    do
        candidate = random_below(&search->sampler.random, search->pool.count);
    while (search->is_taken[candidate]);
    return candidate;
}

static size_t choose_by_model(struct search *search)
{
    if (!search->is_rated || search->surrogate.count < search->pool.count) {
        show_pool_to_model(search);
        surrogate_rate(&search->surrogate, search->ratings);
        search->is_rated = true;
    }
    size_t best = 0; /* the opening, which is always taken */
    for (size_t i = 1; i < search->pool.count; i++)
        if (!search->is_taken[i] && (best == 0 || search->ratings[i] > search->ratings[best]))
            best = i;
    return best;
}

static bool grow_pool(struct search *search, bool asks_model, struct speedup_error *error)
{
    const size_t near = asks_model ? search->growth * 3 / 4 : 0;
    if (!search->is_rated &&
        (!sample(search, near, TRIES_FOR_GROWTH, true, error) ||
         !sample(search, search->growth - near, TRIES_FOR_GROWTH, false, error)))
        return false;
    return search->taken_count < search->pool.count ||
           sample(search, search->growth, TRIES_FOR_FIRST_SAMPLE, false, error);
}

bool search_choose(struct search *search, struct pick *pick, bool *is_found,
                   struct speedup_error *error)
{
    const bool asks_model = search->told_count >= RANDOM_OPENINGS && search->leader_count > 0;
    if (search->growth > 0 && !grow_pool(search, asks_model, error))
        return false;
    *is_found = search->taken_count < search->pool.count;
    if (!*is_found)
        return true;
    search->latest = asks_model ? choose_by_model(search) : choose_at_random(search);
    search->is_taken[search->latest] = true;
    search->taken_count++;
    *pick = pick_of(search, search->latest);
    return true;
}

void search_free(struct search *search)
{
    surrogate_free(&search->surrogate);
    hash_table_free(&search->pool);
    arena_free(&search->arena);
}
