#include "property.h"

#include "base/error.h"
#include "common/random.h"
#include "life/grid.h"
#include "life/rule.h"
#include "life/setup.h"
#include "support/dice.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Favours the smallest sides, and those at or next to a power of two. */
static int roll_side(struct dice *dice, int radius, int largest)
{
    const int smallest = 2 * radius + 1;
    int side = roll(dice, 1, largest);
    if (one_in(dice, 8)) {
        side = smallest + roll(dice, 0, 3);
    } else if (one_in(dice, 3)) {
        const int power = 1 << (int)log2(side);
        side = one_in(dice, 2) ? power : power + roll(dice, -1, 1);
    }
    return side < smallest ? smallest : side;
}

static void roll_range(struct dice *dice, int cells, uint8_t *next)
{
    const int low = one_in(dice, 10) ? 0 : roll(dice, cells / 5, cells / 2);
    const int high = one_in(dice, 10) ? cells : low + roll(dice, cells / 10, cells / 3);
    memset(next + low, 1, (size_t)high - (size_t)low + 1);
}

/* The radius's usual rule, a range each for birth and survival, a B/S rule, or any table at all. */
static bool roll_rule(struct dice *dice, int radius, struct life_rule *rule,
                      struct speedup_error *error)
{
    enum { USUAL, RANGES, DIGITS, TABLE };
    const int kind = roll(dice, USUAL, TABLE);
    if (kind == USUAL && life_rule_for_radius(radius))
        return life_rule_parse(life_rule_for_radius(radius), radius, rule, error);

    const int cells = life_cells_read(radius);
    *rule = (struct life_rule){.radius = radius};
    for (int alive = 0; alive <= 1; alive++) {
        if (kind == USUAL || kind == RANGES)
            roll_range(dice, cells, rule->next[alive]);
        else
            for (int sum = 0; sum <= (kind == DIGITS ? 8 + alive : cells); sum++)
                rule->next[alive][sum] = one_in(dice, 2);
    }
    rule->next[1][0] = rule->next[0][cells] = 0;
    return true;
}

static bool roll_problem(struct dice *dice, const struct property_test *test,
                         struct life_problem *problem, struct speedup_error *error)
{
    const int radius = roll(dice, test->min_radius, test->max_radius);
    *problem = (struct life_problem){0};
    problem->width = roll_side(dice, radius, test->max_width);
    problem->height = roll_side(dice, radius, test->max_height);
    problem->is_torus = one_in(dice, 2);
    problem->seed = (uint64_t)roll(dice, 0, 1 << 30) * 1000003;
    const int percent = one_in(dice, 4) ? 5 * roll(dice, 0, 20) : roll(dice, 30, 55);
    problem->density_threshold = random_threshold(percent / 100.0);
    if (one_in(dice, 4))
        problem->noise_threshold = random_threshold(roll(dice, 1, 100) / 1000.0);
    return roll_rule(dice, radius, &problem->rule, error);
}

static bool compare_grids(const struct life_grid *actual, const struct life_grid *expected,
                          struct speedup_error *error)
{
    for (int y = 0; y < expected->height; y++) {
        for (size_t i = 0; i < expected->words_per_row; i++) {
            const uint64_t wrong = life_grid_row(actual, y)[i] ^ life_grid_row(expected, y)[i];
            if (wrong)
                return SPEEDUP_FAIL(error, "cell (%zu, %d) is wrong",
                                    64 * i + (size_t)__builtin_ctzll(wrong), y);
        }
    }
    return true;
}

struct trial {
    struct life_setup setup;
    struct life_grid expected, actual;
    const struct life_engine *engine;
    void *state;
};

static bool compute_expected(struct trial *trial, int generations, struct speedup_error *error)
{
    const struct life_engine *plain = &life_serial_paper;
    const struct life_tuning tuning = {.threads = 1};
    void *state = NULL;
    const bool ok = plain->open(&trial->setup.problem, &tuning, &state, error) &&
                    life_setup_start(&trial->setup, plain, state, error) &&
                    plain->evolve(state, generations, error) &&
                    plain->fetch(state, &trial->expected, error);
    if (state)
        plain->close(state);
    return ok;
}

static bool check_state(struct trial *trial, struct speedup_error *error)
{
    const struct life_engine *engine = trial->engine;
    memset(trial->actual.words, 0xa5, life_grid_bytes(trial->actual.width, trial->actual.height));
    const uint64_t population = life_grid_population(&trial->expected);
    uint64_t counted = population;
    return engine->fetch(trial->state, &trial->actual, error) &&
           compare_grids(&trial->actual, &trial->expected, error) &&
           (!engine->count || engine->count(trial->state, &counted, error)) &&
           (counted == population ||
            SPEEDUP_FAIL(error, "counted %" PRIu64 " cells, not %" PRIu64, counted, population));
}

static bool check_in_one_call(struct trial *trial, int generations, struct speedup_error *error)
{
    return life_setup_start(&trial->setup, trial->engine, trial->state, error) &&
           trial->engine->evolve(trial->state, generations, error) && check_state(trial, error);
}

static bool check_in_parts(struct trial *trial, int generations, struct speedup_error *error)
{
    const struct life_engine *engine = trial->engine;
    struct dice dice = {.seed = trial->setup.problem.seed};
    bool ok = engine->load(trial->state, &trial->setup.first, error);
    for (int left = generations; ok && left > 0;) {
        const int part = roll(&dice, 0, left);
        ok = engine->evolve(trial->state, part, error) &&
             engine->fetch(trial->state, &trial->actual, error);
        left -= part;
    }
    return (ok && check_state(trial, error)) || FAIL_WITHIN(error, "in parts: ");
}

bool property_check_problem(const struct life_engine *engine, struct life_tuning tuning,
                            const struct life_problem *problem, int generations,
                            struct speedup_error *error)
{
    struct trial trial = {.setup = {.problem = *problem, .is_soup = true}, .engine = engine};
    const bool ok = life_grid_create(&trial.expected, problem->width, problem->height, error) &&
                    life_grid_create(&trial.actual, problem->width, problem->height, error) &&
                    compute_expected(&trial, generations, error) &&
                    engine->open(&trial.setup.problem, &tuning, &trial.state, error) &&
                    check_in_one_call(&trial, generations, error) &&
                    check_in_parts(&trial, generations, error);
    if (trial.state)
        engine->close(trial.state);
    life_grid_free(&trial.expected);
    life_grid_free(&trial.actual);
    life_setup_close(&trial.setup);
    return ok ||
           FAIL_WITHIN(error, "%d x %d, radius %d, %s, %s noise, %d generations: ", problem->width,
                       problem->height, problem->rule.radius,
                       problem->is_torus ? "torus" : "dead border",
                       problem->noise_threshold ? "with" : "no", generations);
}

bool property_check(const struct property_test *test, struct speedup_error *error)
{
    for (int trial = 0; trial < test->trials; trial++) {
        struct dice dice = {.seed = test->seed, .stream = (uint64_t)trial};
        struct life_problem problem;
        if (!roll_problem(&dice, test, &problem, error) ||
            !property_check_problem(test->engine, test->tuning, &problem,
                                    roll(&dice, 0, test->max_generations), error))
            return FAIL_WITHIN(error, "seed %" PRIu64 ", trial %d: ", test->seed, trial);
    }
    return true;
}
