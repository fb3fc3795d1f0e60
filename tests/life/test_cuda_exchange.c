/* The tile kernel's blocks, acted out on the CPU. On a GPU they seldom drift apart, so only here
 * can a test hold one back for as long as the others are able to go on. */
#include "life/bitsliced/logic.h"
#include "life/cuda/lane.h"
#include "life/rule.h"
#include "support/dice.h"
#include "support/unit.h"

enum { EXCHANGES = 4, MOST_BLOCKS = 24, MOST_WORDS = 4096, NOBODY = -1 };

struct message {
    int exchange;
    uint32_t cells;
};

struct block {
    int exchange;
    bool is_waiting;
    uint32_t cells[MOST_WORDS]; /* by row, then by lane */
};

static struct life_plan plan;
static struct block blocks[MOST_BLOCKS];
static struct message mailboxes[2][MOST_WORDS];

/* One word of a block's tile. */
struct place {
    struct life_lane lane;
    int row;
    size_t first, second; /* words of the grid */
};

static int tile_words(void)
{
    return plan.shape.threads * plan.thread_rows;
}

static struct place place_of(int block, int word)
{
    struct place place = {
        .lane = life_lane_of(&plan, block, word % plan.strip_lanes, plan.strip_lanes, 1),
        .row = word / plan.strip_lanes - plan.depth};
    const int y = ((place.lane.first_row + place.row) % plan.height + plan.height) % plan.height;
    place.first = ((size_t)y * plan.pitch + place.lane.offset) / sizeof(uint32_t);
    place.second = ((size_t)y * plan.pitch + place.lane.second_offset) / sizeof(uint32_t);
    return place;
}

static uint32_t join(const struct life_lane *lane, uint32_t first, uint32_t second)
{
    return (uint32_t)(((uint64_t)second << 32 | first << lane->cells_after) >> lane->cells_missing);
}

static void evolve(uint32_t *cells)
{
    static struct triple sums[MOST_WORDS];
    const int lanes = plan.strip_lanes, words = tile_words();
    for (int i = 0; i < words; i++)
        sums[i] = add_three(cells[i] << 1 | (i > 0 ? cells[i - 1] >> 31 : 0), cells[i],
                            cells[i] >> 1 | (i + 1 < words ? cells[i + 1] << 31 : 0));
    for (int i = lanes; i < words - lanes; i++)
        cells[i] = next_by_conway(sums[i - lanes], sums[i], sums[i + lanes], cells[i]);
}

static void evolve_and_send(int number)
{
    struct block *block = &blocks[number];
    for (int generation = 0; generation < plan.depth; generation++)
        evolve(block->cells);
    block->exchange++;
    for (int word = 0; word < tile_words(); word++) {
        const struct place place = place_of(number, word);
        if (life_lane_sends(&plan, &place.lane, place.row))
            mailboxes[block->exchange % 2][place.first] =
                (struct message){block->exchange, block->cells[word]};
    }
}

/* Takes nothing unless everything has arrived. */
static bool receive(int number)
{
    static uint32_t cells[MOST_WORDS];
    struct block *block = &blocks[number];
    const struct message *mailbox = mailboxes[block->exchange % 2];
    for (int word = 0; word < tile_words(); word++) {
        const struct place place = place_of(number, word);
        const bool wants_first = life_lane_receives(&plan, &place.lane, place.row);
        const bool wants_second = life_lane_second_rows(
            &place.lane, life_lane_sends(&plan, &place.lane, place.row), wants_first);
        if ((wants_first && mailbox[place.first].exchange < block->exchange) ||
            (wants_second && mailbox[place.second].exchange < block->exchange))
            return false;
        cells[word] = wants_first ? mailbox[place.first].cells : block->cells[word];
        if (wants_second)
            cells[word] = join(&place.lane, cells[word], mailbox[place.second].cells);
    }
    memcpy(block->cells, cells, sizeof cells);
    return true;
}

static bool go_on(int number)
{
    struct block *block = &blocks[number];
    if (block->exchange == EXCHANGES || (block->is_waiting && !receive(number)))
        return false;
    if (!block->is_waiting)
        evolve_and_send(number);
    block->is_waiting = !block->is_waiting;
    return true;
}

static void run(int laggard, uint32_t grid[MOST_WORDS])
{
    memset(mailboxes, 0, sizeof mailboxes);
    for (int number = 0; number < plan.strips; number++) {
        blocks[number].exchange = blocks[number].is_waiting = 0;
        for (int word = 0; word < tile_words(); word++) {
            const struct place place = place_of(number, word);
            blocks[number].cells[word] =
                join(&place.lane, random_draw(1, 0, place.first), random_draw(1, 0, place.second));
        }
    }
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (int number = 0; number < plan.strips; number++)
            has_moved |= number != laggard && go_on(number);
        has_moved = has_moved || (laggard != NOBODY && go_on(laggard));
    }
    memset(grid, 0, MOST_WORDS * sizeof *grid);
    for (int number = 0; number < plan.strips; number++) {
        REQUIRE(blocks[number].exchange == EXCHANGES, "block %d waits for ever", number);
        for (int word = 0; word < tile_words(); word++) {
            const struct place place = place_of(number, word);
            if (place.row >= 0 && place.row < place.lane.owned_rows)
                grid[place.first] = blocks[number].cells[word] << place.lane.cells_after;
        }
    }
}

static void check_torus(int width, int height, int multiprocessors)
{
    static uint32_t in_step[MOST_WORDS];
    static uint32_t held_back[MOST_WORDS];
    struct life_problem problem = {.width = width, .height = height, .is_torus = true};
    struct speedup_error error = {0};
    ASSERT_OK(life_rule_parse("B3/S23", 1, &problem.rule, &error), error);
    const struct life_gpu gpu = {.multiprocessors = multiprocessors};
    ASSERT_OK(life_plan_choose(&plan, &problem, &(struct life_tuning){0}, gpu, &error), error);
    assert_true(plan.kernel == LIFE_KERNEL_TILES && tile_words() <= MOST_WORDS);
    run(NOBODY, in_step);
    for (int laggard = 0; laggard < plan.strips; laggard++) {
        run(laggard, held_back);
        REQUIRE(memcmp(in_step, held_back, sizeof in_step) == 0,
                "%d x %d on %d blocks differs when block %d lags", width, height, plan.strips,
                laggard);
    }
}

UNIT_TEST(a_block_that_lags_changes_no_cell)
{
    check_torus(257, 120, MOST_BLOCKS);
    for (int example = 0; example < 12; example++) {
        struct dice dice = {.seed = 5, .stream = (uint64_t)example};
        const int width = roll(&dice, 3, 400);
        const int height = roll(&dice, 3, 200);
        check_torus(width, height, roll(&dice, 8, MOST_BLOCKS));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_block_that_lags_changes_no_cell)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
