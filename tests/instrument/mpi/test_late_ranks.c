/* Made-up ranks, whose waits are known, pass through the library's sample to the harness. */
#include "instrument/instrument.h"
#include "instrument/mpi/sample.h"
#include "runner/profile/late_ranks.h"
#include "support/dice.h"
#include "support/unit.h"

#include <math.h>

enum { RANKS = 4, MOST_JOBS = 2, MICROSECOND = 1000 };

static struct arena arena;
static struct speedup_error error;
static struct process_records ranks[MOST_JOBS * RANKS], *writing;
static size_t rank_count;

void instrument_write(enum record_kind kind, const char *name, const void *code,
                      struct record_numbers numbers)
{
    (void)code;
    struct record record = {arena_copy(&arena, name, &error), "", 0, {0}};
    memcpy(record.at, numbers.at, sizeof record.at);
    struct record_list *list = &writing->of[kind];
    ASSERT_OK(ARENA_APPEND(&arena, list->items, list->count, record, &error), error);
}

static void begin_rank(int number, const char *host, double began)
{
    writing = &ranks[rank_count++];
    instrument_write(RECORD_PROCESS, host, NULL, (struct record_numbers){{began}});
    instrument_write(RECORD_RANK, "", NULL, (struct record_numbers){{number, RANKS}});
    instrument_write(RECORD_MPI_CALL, "", NULL, (struct record_numbers){{0}});
}

static int forget(void **state)
{
    (void)state;
    arena_free(&arena);
    memset(ranks, 0, sizeof ranks);
    rank_count = 0;
    return 0;
}

static double share_of(size_t rank)
{
    double **waits = NULL;
    ASSERT_OK(late_ranks_find(&arena, ranks, rank_count, &waits, &error), error);
    return waits[rank][0];
}

/* ---- Single operations ----------------------------------------------------------------------- */

static double *add_call(const char *name, int parties, double began, double ended)
{
    instrument_write(
        RECORD_MPI_OPERATION, name, NULL,
        (struct record_numbers){{parties, 1, 1, began, ended, began, began, began, 1}});
    const struct record_list *list = &writing->of[RECORD_MPI_OPERATION];
    return list->items[list->count - 1].at;
}

static double *add_rank(int parties, double began, double ended)
{
    begin_rank((int)rank_count, "host", 0);
    return add_call("a", parties, began, ended);
}

UNIT_TEST(a_broadcast_waits_for_its_root_and_not_for_a_rank_that_comes_later)
{
    add_rank(3, 6, 7);
    add_rank(3, 0, 8);
    add_rank(3, 20, 21);
    assert_float_equal(share_of(0), 0, 1e-6);
    assert_float_equal(share_of(1), 0.75, 1e-6);
    assert_float_equal(share_of(2), 0, 1e-6);
}

UNIT_TEST(a_send_waits_for_a_receiver_that_posted_and_then_computed)
{
    add_rank(2, 10, 20);
    double *receive = add_rank(2, 14, 20);
    receive[OPERATION_POSTED] = receive[OPERATION_ARRIVED] = 1;
    assert_float_equal(share_of(0), 0.4, 1e-6);
}

UNIT_TEST(an_operation_that_lacks_a_rank_is_left_out)
{
    add_rank(3, 0, 100);
    add_call("b", 2, 200, 210);
    add_rank(3, 1, 100);
    add_call("b", 2, 208, 210);
    assert_float_equal(share_of(0), 0.8, 1e-6);
}

/* Rank 1 sends to rank 0 at 8, straight after a call that began at 0. */
UNIT_TEST(a_partner_that_is_held_up_is_as_late_as_it_waited_itself)
{
    add_rank(2, 0, 10);
    double *send = add_rank(2, 8, 8);
    send[OPERATION_ARRIVED] = 0;
    add_call("b", 2, 0, 8);
    begin_rank(2, "host", 0);
    double *source = add_call("b", 2, 0, 8);
    assert_float_equal(share_of(0), 0, 1e-6);
    source[OPERATION_POSTED] = source[OPERATION_RESUMED] = source[OPERATION_ARRIVED] = 4;
    assert_float_equal(share_of(0), 0.4, 1e-6);
}

/* Rank 1 is in a transfer until 6, computes, and sends to rank 0 at 8. */
UNIT_TEST(a_partner_is_not_late_while_it_finishes_an_earlier_transfer)
{
    add_rank(2, 2, 12);
    double *send = add_rank(2, 8, 12);
    assert_float_equal(share_of(0), 0.6, 1e-6);
    send[OPERATION_STAY_ENDED] = 6;
    assert_float_equal(share_of(0), 0.2, 1e-6);
}

/* Rank 0's partner posts at 50, and then waits on for another. Its clock is ahead, and gains. */
UNIT_TEST(barriers_tell_the_offset_and_drift_of_another_host)
{
    static const double barriers[] = {0, 1, 2, 200, 201, 202};
    for (int r = 0; r < RANKS; r++) {
        const double offset = 1000 * r;
        const double rate = 1 + 0.01 * r;
        begin_rank(r, r == 0 ? "here" : "there", 0);
        instrument_write(RECORD_MPI_CALL, "MPI_Barrier", NULL, (struct record_numbers){{0}});
        for (int i = 0; i < 6; i++) {
            const double stall = r == 0 && i % 3 == 2 ? 9 : 0;
            const double ended = offset + rate * barriers[i] + stall;
            add_call((char[]){(char)('b' + i), 0}, RANKS, ended, ended)[OPERATION_SITE] = 2;
        }
        if (r < 2)
            add_call("a", 2, offset + rate * (r ? 50 : 42), offset + rate * (r ? 90 : 52));
    }
    assert_float_equal(share_of(0), 0.8, 0.01);
}

UNIT_TEST(any_numbers_give_shares)
{
    static const double numbers[] = {0, 1, 1, 2, 2, RANKS, -1, 0.5, 1e-320, 1e308, -1e308};
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct dice dice = {.seed = seed};
        for (int r = 0; r < RANKS; r++) {
            begin_rank(r, one_in(&dice, 2) ? "here" : "there", 0);
            instrument_write(RECORD_MPI_CALL, "MPI_Barrier", NULL, (struct record_numbers){{0}});
            for (int i = 0; i < 20; i++) {
                double *at = add_call((char[]){(char)roll(&dice, 'a', 'z'), 0}, 0, 0, 0);
                for (int field = 0; field < MOST_RECORD_NUMBERS; field++)
                    at[field] = numbers[roll(&dice, 0, sizeof numbers / sizeof *numbers - 1)];
            }
        }
        const double share = share_of(seed % RANKS);
        REQUIRE(share >= 0 && share <= 1, "seed %d gives %g", (int)seed, share);
        forget(NULL);
    }
}

/* ---- Whole runs ------------------------------------------------------------------------------ */

/* Each step computes, and then calls a collective, or exchanges halos round a ring. */
struct program {
    bool has_halos, has_hosts;
    int steps;
    int lateness, late_every;  /* in µs, of one rank after another */
    int transfer, large_every; /* the other steps take 1 µs */
};

struct step {
    int64_t previous[RANKS], posted[RANKS], met[RANKS], ended[RANKS];
};

static void take_step(const struct program *program, int number, struct step *step)
{
    struct dice dice = {.seed = (uint64_t)number};
    for (int r = 0; r < RANKS; r++) {
        const bool is_late =
            number % program->late_every == 0 && number / program->late_every % RANKS == r;
        step->previous[r] = step->posted[r];
        step->posted[r] = step->ended[r] + MICROSECOND * (10 + (is_late ? program->lateness : 0));
    }
    const int transfer = number % program->large_every == 0 ? program->transfer : 1;
    const int64_t scattered = roll(&dice, MICROSECOND / 2, 3 * MICROSECOND / 2) * (int64_t)transfer;
    for (int r = 0; r < RANKS; r++) {
        step->met[r] = 0;
        for (int other = 0; other < RANKS; other++)
            if (!(program->has_halos && other == (r + 2) % RANKS) &&
                step->posted[other] > step->met[r])
                step->met[r] = step->posted[other];
        step->ended[r] = step->met[r] + scattered;
    }
}

/* Writes the rank's records, and gives its true share. */
static double run_rank(const struct program *program, int rank, int64_t clock)
{
    struct step step = {0};
    double wait = 0;
    double seconds = 0;
    sample_clear();
    for (int number = 0; number < program->steps; number++) {
        take_step(program, number, &step);
        const int64_t posted = clock + step.posted[rank];
        for (int side = 0; side <= program->has_halos; side++)
            sample_offer(&(struct mpi_operation){
                .channel = program->has_halos ? (uint64_t)(rank + side) % RANKS : 0,
                .number = (uint64_t)number,
                .ranks = program->has_halos ? 2 : RANKS,
                .site = 1,
                .since = clock + step.previous[rank],
                .arrival = {.time = posted},
                .posted = posted,
                .resumed = posted,
                .began = posted,
                .ended = clock + step.ended[rank],
            });
        wait += (double)(step.met[rank] - step.posted[rank]);
        seconds += (double)(step.ended[rank] - step.posted[rank]);
    }
    sample_write((const int[]){0, 1});
    return wait / seconds;
}

/* Adds a job to those that have run, and checks its shares. */
static void check(struct program program)
{
    const size_t first = rank_count;
    double truth[RANKS];
    for (int r = 0; r < RANKS; r++) {
        const int host = program.has_hosts ? r : 0;
        begin_rank(r, (char[]){(char)('a' + host), 0}, (double)first);
        truth[r] = run_rank(&program, r, 1000000007 * (int64_t)(host + (int)first));
    }
    for (size_t r = 0; r < RANKS; r++) {
        const double share = share_of(first + r);
        REQUIRE(fabs(share - truth[r]) < 0.03, "rank %zu has %g for %g", r, share, truth[r]);
    }
}

UNIT_TEST(ranks_that_are_late_by_turns)
{
    check((struct program){false, false, 50000, 40, 1, 20, 1});
}

UNIT_TEST(halos_wait_for_the_later_neighbour)
{
    check((struct program){true, false, 50000, 40, 3, 20, 1});
}

UNIT_TEST(a_few_long_waits_are_not_missed)
{
    check((struct program){false, false, 50000, 100000, 12500, 5, 1});
}

UNIT_TEST(a_few_large_messages_are_not_taken_for_waits)
{
    check((struct program){true, false, 50000, 10, 2, 100000, 16384});
}

UNIT_TEST(hosts_need_no_common_clock)
{
    check((struct program){false, true, 50000, 40, 1, 20, 2});
}

UNIT_TEST(a_second_job_is_kept_apart)
{
    check((struct program){false, false, 100, 40, 1, 1, 1});
    check((struct program){false, false, 100, 10, 1, 50, 1});
}

#define TEST(name) cmocka_unit_test_teardown(name, forget)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_broadcast_waits_for_its_root_and_not_for_a_rank_that_comes_later),
        TEST(a_send_waits_for_a_receiver_that_posted_and_then_computed),
        TEST(an_operation_that_lacks_a_rank_is_left_out),
        TEST(a_partner_that_is_held_up_is_as_late_as_it_waited_itself),
        TEST(a_partner_is_not_late_while_it_finishes_an_earlier_transfer),
        TEST(barriers_tell_the_offset_and_drift_of_another_host),
        TEST(any_numbers_give_shares),
        TEST(ranks_that_are_late_by_turns),
        TEST(halos_wait_for_the_later_neighbour),
        TEST(a_few_long_waits_are_not_missed),
        TEST(a_few_large_messages_are_not_taken_for_waits),
        TEST(hosts_need_no_common_clock),
        TEST(a_second_job_is_kept_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
