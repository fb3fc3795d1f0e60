/* What cuda/tuned does that needs no GPU: its bit-sliced arithmetic, and its plans. */
#include "common/random.h"
#include "fixtures.h"
#include "life/bitsliced/rule_forms.h"
#include "life/cuda/plan.h"
#include "life/rule.h"
#include "support/unit.h"

enum { MAX_SPAN = 2 * LIFE_MAX_RADIUS + 1 };

static uint32_t random_word(void)
{
    static uint64_t draws;
    return random_draw(1, 0, draws++);
}

/* The next state changes from one sum to the next about once in `run_length`. */
static struct life_rule random_rule(int radius, uint32_t run_length)
{
    struct life_rule rule = {.radius = radius};
    bool state = random_word() & 1;
    for (int alive = 0; alive <= 1; alive++) {
        for (int sum = alive; sum < life_cells_read(radius) + alive; sum++) {
            if (random_word() % run_length == 0)
                state = !state;
            rule.next[alive][sum] = state;
        }
    }
    return rule;
}

/* All 512 neighbourhoods, 32 at a time. Bit 4 of a neighbourhood is its centre. */
static void check_radius_1(const struct life_rule *rule)
{
    const struct polynomial_rule polynomials = life_rule_polynomials(rule);
    for (unsigned batch = 0; batch < 16; batch++) {
        uint32_t cells[9] = {0}, expected = 0;
        for (unsigned bit = 0; bit < 32; bit++) {
            const unsigned square = (batch * 32 + bit) * 173 % 512;
            for (int cell = 0; cell < 9; cell++)
                cells[cell] |= (square >> cell & 1) << bit;
            expected |= (uint32_t)rule->next[square >> 4 & 1][__builtin_popcount(square)] << bit;
        }
        const struct triple above = add_three(cells[0], cells[1], cells[2]);
        const struct triple middle = add_three(cells[3], cells[4], cells[5]);
        const struct triple below = add_three(cells[6], cells[7], cells[8]);
        assert_int_equal(next_by_polynomials(&polynomials, above, middle, below, cells[4]),
                         expected);
        if (life_rule_is_usual(rule))
            assert_int_equal(next_by_conway(above, middle, below, cells[4]), expected);
    }
}

UNIT_TEST(conways_rule_holds_for_every_neighbourhood)
{
    const struct life_rule rule = rule_of("B3/S23", 1);
    assert_true(life_rule_is_usual(&rule));
    check_radius_1(&rule);
}

/* The tiles rely on this, though a dead cell's own row cannot really sum to three. */
UNIT_TEST(no_cell_is_born_in_a_crowd)
{
    static const uint32_t crowds[][3] = {{1, 1, 0}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};
    for (size_t i = 0; i < 8 * SPEEDUP_COUNT(crowds); i++) {
        const uint32_t *twos = crowds[i / 8];
        const struct triple above = {i & 1, twos[0]};
        const struct triple middle = {i >> 1 & 1, twos[1]};
        const struct triple below = {i >> 2 & 1, twos[2]};
        assert_int_equal(next_by_conway(above, middle, below, 0), 0);
    }
}

static bool is_planned_as_conway(const char *rule, int radius)
{
    const struct life_problem problem = {.width = 64, .height = 64, .rule = rule_of(rule, radius)};
    struct life_plan plan;
    struct speedup_error error;
    ASSERT_OK(life_plan_choose(&plan, &problem, &(struct life_tuning){0}, (struct life_gpu){1, 0},
                               &error),
              error);
    return plan.is_conway;
}

UNIT_TEST(only_conways_rule_gets_its_kernels)
{
    assert_true(is_planned_as_conway("B3/S23", 1));
    assert_false(is_planned_as_conway("B3/S238", 1));
    assert_false(is_planned_as_conway("B3/S23", 2));
    assert_false(is_planned_as_conway(life_rule_for_radius(2), 2));
}

UNIT_TEST(other_rules_hold_for_every_neighbourhood)
{
    for (int trial = 0; trial < 1000; trial++) {
        const struct life_rule rule = random_rule(1, 2);
        check_radius_1(&rule);
    }
}

static int value_at(const uint32_t *number, int bit)
{
    int value = 0;
    for (int place = 0; place < LOGIC_MAX_SUM_BITS; place++)
        value |= (int)(number[place] >> bit & 1) << place;
    return value;
}

/* Bit 0 is always dead and bit 31 always alive, with every density between. */
static void add_random_row(int span, uint32_t *sum, int counts[32])
{
    uint32_t words[MAX_SPAN] = {0};
    for (int i = 0; i < span; i++) {
        for (unsigned bit = 0; bit < 32; bit++) {
            const bool is_alive = random_word() % 31 < bit;
            words[i] |= (uint32_t)is_alive << bit;
            counts[bit] += is_alive;
        }
    }
    add_words(words, span, sum);
}

UNIT_TEST(a_sliding_sum_counts_the_square)
{
    for (int span = 5; span <= MAX_SPAN; span += 2) {
        uint32_t rows[4 * MAX_SPAN][LOGIC_MAX_SUM_BITS] = {{0}}, sum[LOGIC_MAX_SUM_BITS] = {0};
        int counts[4 * MAX_SPAN][32] = {{0}}, expected[32] = {0};
        for (int y = span; y < 4 * span; y++) {
            add_random_row(span, rows[y], counts[y]);
            slide_sum(sum, rows[y], rows[y - span], span);
            for (int bit = 0; bit < 32; bit++) {
                expected[bit] += counts[y][bit] - counts[y - span][bit];
                assert_int_equal(value_at(sum, bit), expected[bit]);
            }
        }
    }
}

UNIT_TEST(planes_add_up_to_the_square)
{
    for (int span = 3; span <= MAX_SPAN; span += 2) {
        uint32_t rows[MAX_SPAN][LOGIC_MAX_SUM_BITS] = {{0}}, sum[LOGIC_MAX_SUM_BITS] = {0};
        int counts[32] = {0};
        for (int y = 0; y < span; y++)
            add_random_row(span, rows[y], counts);
        for (int plane = 0; plane < bits_to_hold(span); plane++) {
            uint32_t words[MAX_SPAN] = {0};
            for (int y = 0; y < span; y++)
                words[y] = rows[y][plane];
            add_plane(sum, words, plane, span);
        }
        for (int bit = 0; bit < 32; bit++)
            assert_int_equal(value_at(sum, bit), counts[bit]);
    }
}

static void check_intervals(const struct life_rule *rule)
{
    static struct sum_interval intervals[LIFE_MAX_INTERVALS];
    const int count = life_rule_intervals(rule, intervals);
    for (int value = 0; value <= life_cells_read(rule->radius); value++) {
        uint32_t sum[LOGIC_MAX_SUM_BITS], next = 0;
        for (int place = 0; place < LOGIC_MAX_SUM_BITS; place++)
            sum[place] = value >> place & 1 ? UINT32_MAX : 0;
        const uint32_t alive = random_word();
        for (int i = 0; i < count; i++)
            next |= is_in_interval(&intervals[i], sum, alive, 2 * rule->radius + 1);
        assert_int_equal(next,
                         (rule->next[1][value] ? alive : 0) | (rule->next[0][value] ? ~alive : 0));
    }
}

UNIT_TEST(intervals_hold_for_every_sum)
{
    for (int radius = 2; radius <= LIFE_MAX_RADIUS; radius++) {
        const uint32_t run_lengths[] = {(uint32_t)life_cells_read(radius) / 2, UINT32_MAX,
                                        radius % 7 == 2 ? 1 : 20};
        for (size_t i = 0; i < SPEEDUP_COUNT(run_lengths); i++) {
            const struct life_rule rule = random_rule(radius, run_lengths[i]);
            check_intervals(&rule);
        }
    }
}

static int random_side(int radius)
{
    const int side = (int)(random_word() % LIFE_MAX_SIDE >> random_word() % 24) + 1;
    return side > 2 * radius ? side : 2 * radius + 1;
}

UNIT_TEST(a_plan_covers_any_grid)
{
    for (int trial = 0; trial < 5000; trial++) {
        const int radius = trial % 3 ? 1 : 2 + trial % 15;
        const struct life_problem problem = {.width = random_side(radius),
                                             .height = random_side(radius),
                                             .is_torus = random_word() & 1,
                                             .rule.radius = radius};
        const struct life_tuning tuning = {.threads_per_block = (int)(random_word() % 9) * 32};
        const struct life_gpu gpu = {1 + (int)(random_word() % 200), 48 << (10 + trial % 3)};
        struct life_plan plan;
        struct speedup_error error;
        ASSERT_OK(life_plan_choose(&plan, &problem, &tuning, gpu, &error), error);

        assert_in_range(plan.shape.blocks, 1, gpu.multiprocessors);
        assert_in_range(plan.shared_bytes, 0, gpu.shared_bytes);
        assert_true(!tuning.threads_per_block || plan.shape.threads == tuning.threads_per_block);
        assert_true(plan.bands * plan.band_rows >= problem.height);
        assert_true(plan.band_columns * plan.column_words * 32 >= problem.width);
        assert_true(plan.strips * (plan.strip_lanes - 2) >= plan.bands * plan.band_columns);
        assert_in_range(plan.depth * radius, 1, 32 * plan.column_words);
        if (life_plan_has_tiles(&plan)) {
            assert_int_equal(plan.shape.blocks, plan.strips);
            assert_true(plan.shape.threads / plan.strip_lanes * plan.thread_rows >=
                        plan.band_rows + 2 * plan.depth * radius);
        }
    }
}

UNIT_TEST(blocks_that_share_a_multiprocessor_take_no_shared_tiles)
{
    const struct life_gpu gpu = {132, 227 << 10};
    struct life_problem problem = {.width = 2048, .height = 2048, .noise_threshold = 1};
    for (problem.rule.radius = 1; problem.rule.radius <= 2; problem.rule.radius++) {
        struct life_tuning tuning = {.threads_per_block = 512, .blocks = 132};
        struct life_plan plan;
        struct speedup_error error;
        ASSERT_OK(life_plan_choose(&plan, &problem, &tuning, gpu, &error), error);
        assert_int_equal(plan.kernel, LIFE_KERNEL_SHARED_TILES);
        tuning.blocks = 264;
        ASSERT_OK(life_plan_choose(&plan, &problem, &tuning, gpu, &error), error);
        assert_int_equal(plan.kernel,
                         problem.rule.radius > 1 ? LIFE_KERNEL_SLIDING : LIFE_KERNEL_TILES);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conways_rule_holds_for_every_neighbourhood),
        cmocka_unit_test(no_cell_is_born_in_a_crowd),
        cmocka_unit_test(only_conways_rule_gets_its_kernels),
        cmocka_unit_test(other_rules_hold_for_every_neighbourhood),
        cmocka_unit_test(a_sliding_sum_counts_the_square),
        cmocka_unit_test(planes_add_up_to_the_square),
        cmocka_unit_test(intervals_hold_for_every_sum),
        cmocka_unit_test(a_plan_covers_any_grid),
        cmocka_unit_test(blocks_that_share_a_multiprocessor_take_no_shared_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
