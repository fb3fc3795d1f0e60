/* Golly as a second opinion on seeded random patterns and rules. It reads what we save and we read
 * what it writes, so the rule's spelling, the boundary and both ends of the format are tested. */
#include "base/buffer.h"
#include "base/process.h"
#include "common/random.h"
#include "fixtures.h"
#include "life/engine.h"
#include "life/grid.h"
#include "life/pattern/rle_read.h"
#include "life/rule.h"
#include "pattern_file.h"
#include "support/dice.h"
#include "support/scratch.h"
#include "support/unit.h"

enum { TRIALS = 60 };

/* No rule gives birth on 0 neighbours: Golly shows such rules inverted. */
static void roll_birth_survival(struct dice *dice, struct buffer *rule)
{
    for (int is_survival = 0; is_survival < 2; is_survival++) {
        buffer_add(rule, is_survival ? "/S" : "B");
        for (int count = !is_survival; count <= 8; count++)
            if (roll(dice, 0, 2) == 0)
                buffer_format(rule, "%d", count);
    }
}

static void roll_larger_than_life(struct dice *dice, struct buffer *rule)
{
    const int radius = roll(dice, 2, 7);
    const int cells = life_cells_read(radius) - 1;
    buffer_format(rule, "R%d,C0,M%d", radius, roll(dice, 0, 1));
    for (const char *letter = "SB"; *letter; letter++) {
        const int low = roll(dice, cells / 8, cells / 3);
        buffer_format(rule, ",%c%d..%d", *letter, low, low + roll(dice, cells / 8, cells / 3));
    }
    buffer_add(rule, ",NM");
}

static struct life_problem roll_problem(struct dice *dice, struct buffer *rule)
{
    (dice->seed % 2 ? roll_larger_than_life : roll_birth_survival)(dice, rule);
    struct life_problem problem = {.rule = rule_of(buffer_text(rule), 0), .seed = dice->seed};
    problem.width = roll(dice, 30, 140);
    problem.height = roll(dice, 30, 70);
    problem.is_torus = roll(dice, 0, 1);
    problem.density_threshold = random_threshold(roll(dice, 20, 50) / 100.0);
    return problem;
}

static void evolve(const struct life_problem *problem, struct life_grid *grid, int generations)
{
    const struct life_engine *engine = &life_serial_paper;
    const struct life_tuning tuning = {.threads = 1};
    struct speedup_error error;
    void *state = NULL;
    ASSERT_OK(engine->open(problem, &tuning, &state, &error) && engine->load(state, grid, &error) &&
                  engine->evolve(state, generations, &error) && engine->fetch(state, grid, &error),
              error);
    engine->close(state);
}

/* From ours.rle to golly.rle, which is cropped to the live cells. */
static void run_golly(const struct life_problem *problem, const char *rule, int generations)
{
    char count[16];
    (void)snprintf(count, sizeof count, "%d", generations);
    const char *algorithm = problem->rule.radius > 1 ? "Larger than Life" : "QuickLife";
    const char *const arguments[] = {"bgolly", "-q", "-q",        "-a",       algorithm, "-m",
                                     count,    "-o", "golly.rle", "ours.rle", NULL};
    struct speedup_error error;
    struct process golly;
    (void)remove("golly.rle");
    ASSERT_OK(process_start(&(struct process_options){.arguments = arguments}, &golly, &error),
              error);
    (void)process_await(&golly, 60);
    process_finish(&golly);
    REQUIRE(process_succeeded(&golly, &error), "bgolly on %s: %s", rule, error.message);
}

static bool equals_cropped(const struct life_grid *whole, const struct life_grid *cropped)
{
    int left = whole->width;
    int top = whole->height;
    for (int y = 0; y < whole->height; y++) {
        for (int x = 0; x < whole->width; x++) {
            left = life_grid_cell(whole, x, y) && x < left ? x : left;
            top = life_grid_cell(whole, x, y) && y < top ? y : top;
        }
    }
    for (int y = 0; y < cropped->height; y++)
        for (int x = 0; x < cropped->width; x++)
            if (life_grid_cell(cropped, x, y) &&
                (left + x >= whole->width || top + y >= whole->height ||
                 !life_grid_cell(whole, left + x, top + y)))
                return false;
    return life_grid_population(whole) == life_grid_population(cropped);
}

static struct life_grid load_gollys_answer(void)
{
    struct speedup_error error;
    struct rle_header header;
    ASSERT_OK(rle_read_header("golly.rle", &header, &error), error);
    const struct life_problem box = {
        .width = header.width + 1, .height = header.height + 1, .is_torus = true};
    return load_pattern("golly.rle", &box);
}

/* Returns whether any cell was left alive. */
static bool compare_with_golly(uint64_t seed, int most_generations)
{
    struct dice dice = {.seed = seed, .stream = 1};
    struct buffer rule = {0};
    const struct life_problem problem = roll_problem(&dice, &rule);
    const int generations = most_generations ? roll(&dice, 1, most_generations) : 0;

    struct life_grid ours = soup_of(&problem);
    save_pattern("ours.rle", &problem, &ours);
    run_golly(&problem, rule.data, generations);
    evolve(&problem, &ours, generations);
    struct life_grid theirs = load_gollys_answer();
    REQUIRE(equals_cropped(&ours, &theirs), "seed %d, %s on %d x %d (%s): differs after %d",
            (int)seed, rule.data, problem.width, problem.height,
            problem.is_torus ? "torus" : "dead", generations);

    const bool is_alive = life_grid_population(&ours) > 0;
    life_grid_free(&ours);
    life_grid_free(&theirs);
    buffer_free(&rule);
    return is_alive;
}

UNIT_TEST(golly_reads_a_saved_grid_back)
{
    for (uint64_t seed = 0; seed < 8; seed++)
        assert_true(compare_with_golly(seed, 0));
}

UNIT_TEST(golly_evolves_random_patterns_alike)
{
    int alive = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++)
        alive += compare_with_golly(seed, 25);
    assert_true(alive > TRIALS / 2);
}

int main(void)
{
    if (!process_can_find("bgolly"))
        return skip_all("bgolly (Debian package golly) is not on the PATH");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(golly_reads_a_saved_grid_back),
        cmocka_unit_test(golly_evolves_random_patterns_alike),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
