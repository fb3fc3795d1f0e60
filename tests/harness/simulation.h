/* Drives the real scheduler with a made-up runner on a made-up clock: no process starts, and no
 * time passes. A test gives a config and a function that decides how each run goes. It then reads
 * the list of runs, and the samples that were stored. */
#ifndef HARNESS_SIMULATION_H
#define HARNESS_SIMULATION_H

#include "schedule/schedule.h"
#include "support/scratch.h"

#include <math.h>

/* ---- The workload ---------------------------------------------------------------------------- */

enum { PLAIN, FAST, FASTEST };       /* its implementations, which take 4, 2 and 1 units a step */
enum { LENGTH, TILE, UNROLL };       /* its parameters; a problem has `length` steps */
static const double unit = 1.0 / 64; /* seconds; sums of these are exact */

static bool toy_open_problem(struct speedup_problem *problem, struct speedup_error *error)
{
    (void)error;
    problem->steps = problem->values[LENGTH].integer;
    return true;
}

/* A workload must have these, but only the made-up runner below runs its cases. */
static bool toy_open(const struct speedup_case *request, void **state, struct speedup_error *error)
{
    (void)request, (void)state;
    return SPEEDUP_FAIL(error, "a real worker ran");
}

static bool toy_steps(void *state, int64_t steps, struct speedup_error *error)
{
    (void)steps;
    return toy_open(NULL, &state, error);
}

static bool toy_output(void *state, struct speedup_output *output, struct speedup_error *error)
{
    (void)output;
    return toy_open(NULL, &state, error);
}

#define TOY_IMPLEMENTATION(name, tuning)                                                      \
    &(const struct speedup_implementation)                                                    \
    {                                                                                         \
        name, tuning, .open = toy_open, .run = toy_steps, .output = toy_output, .close = free \
    }

static const char *const toy_tuning[] = {"tile", "unroll", NULL};

static const struct speedup_workload toy = {
    .abi = SPEEDUP_ABI,
    .size = sizeof toy,
    .name = "toy",
    .step_name = "step",
    .parameters =
        (const struct speedup_parameter[]){
            {"length", SPEEDUP_INTEGER, SPEEDUP_PROBLEM, .default_value = "1"},
            {"tile", SPEEDUP_INTEGER, SPEEDUP_TUNING, .default_value = "1"},
            {"unroll", SPEEDUP_INTEGER, SPEEDUP_TUNING, .default_value = "1"},
        },
    .parameter_count = 3,
    .implementations =
        (const struct speedup_implementation *const[]){
            TOY_IMPLEMENTATION("serial/plain", NULL),
            TOY_IMPLEMENTATION("serial/fast", toy_tuning),
            TOY_IMPLEMENTATION("serial/fastest", NULL),
        },
    .implementation_count = 3,
    .tolerance = 1e-6,
    .can_reduce = true,
    .open_problem = toy_open_problem,
};

/* ---- The runner and the clock ---------------------------------------------------------------- */

/* One run: what was asked, and then how it goes, which a test may change. */
struct toy_run {
    size_t side, implementation;
    int64_t length, tile, unroll, steps;
    bool is_reduced;
    size_t earlier; /* runs of the same case */
    double started, limit;

    enum status status;
    double seconds;
    double disturbance; /* as a worker would find it; NaN unless a test sets it */
    double answer;
    bool gives_answer, stops_driver;
};

typedef void toy_behaviour(struct toy_run *run);

enum { MOST_RUNS = 20000, ANSWER_LENGTH = 40 /* too long for the store to keep in memory */ };

static struct {
    toy_behaviour *behave;
    struct runner_operations operations;
    double now, overhead;
    struct toy_run runs[MOST_RUNS];
    size_t run_count, retirements;
    size_t stops, runs_at_stop; /* only a stop after a run ends a process */

    struct toy_side {
        struct plan plan;
        struct admission admission;
        const struct runner_operations *real_operations;
        struct samples samples;
    } sides[2];
    struct run_side run_sides[2];
} world;

static inline bool is_same_case(const struct toy_run *a, const struct toy_run *b)
{
    return a->implementation == b->implementation && a->length == b->length && a->tile == b->tile &&
           a->unroll == b->unroll;
}

static inline struct toy_run usual_run(const struct runner *runner, const struct repetition *asked)
{
    struct toy_run run = {
        .side = runner->machine == &world.sides[1].plan.machine,
        .implementation = asked->implementation,
        .length = asked->values[LENGTH].integer,
        .tile = asked->values[TILE].integer,
        .unroll = asked->values[UNROLL].integer,
        .steps = asked->steps,
        .is_reduced = asked->is_reduced,
        .started = world.now,
        .limit = runner_time_limit(runner, asked),
        .seconds =
            asked->is_reduced ? unit : (double)(asked->steps * (4 >> asked->implementation)) * unit,
        .disturbance = NAN,
        .answer = (double)(1 + asked->steps + 1000 * asked->is_reduced),
        .gives_answer = true,
    };
    for (size_t i = 0; i < world.run_count; i++)
        run.earlier += world.runs[i].side == run.side && is_same_case(&world.runs[i], &run);
    return run;
}

static inline bool toy_run_case(struct runner *runner, const struct repetition *repetition,
                                struct measurement *measurement, struct speedup_error *error)
{
    static double numbers[ANSWER_LENGTH];
    struct toy_run run = usual_run(runner, repetition);
    if (world.behave)
        world.behave(&run);
    if (run.stops_driver)
        return SPEEDUP_FAIL(error, "the driver was stopped");

    measurement->status = run.status;
    speedup_set_error(&measurement->cause, NULL, false, "it went wrong");
    if (run.limit > 0 && run.seconds > run.limit) {
        run.seconds = run.limit;
        runner_note_timeout(runner, repetition, measurement);
    }
    measurement->metrics[COLUMN_SECONDS] = measurement->metrics[COLUMN_WALL_SECONDS] = run.seconds;
    measurement_disturb(measurement, (struct disturbance){run.disturbance, CAUSE_PROCESSES});
    measurement->fewest_steps = 1;
    for (size_t i = 0; i < ANSWER_LENGTH; i++)
        numbers[i] = run.answer;
    if (run.gives_answer)
        measurement->answer =
            (struct answer){ANSWER_NUMBERS, .numbers = numbers, .count = ANSWER_LENGTH};

    world.now += world.overhead + run.seconds;
    REQUIRE(world.run_count < MOST_RUNS, "the run does not end");
    world.runs[world.run_count++] = run;
    return true;
}

static inline void toy_retire(struct runner *runner, const struct repetition *repetition)
{
    (void)runner, (void)repetition;
    world.retirements++;
}

static inline void toy_stop(struct runner *runner)
{
    (void)runner;
    world.stops += world.run_count > world.runs_at_stop;
    world.runs_at_stop = world.run_count;
}

static inline int64_t toy_nanoseconds(void)
{
    return llround((1 + world.now) * 1e9);
}

static inline void toy_sleep(double seconds)
{
    world.now += seconds;
}

static const struct run_clock toy_clock = {toy_nanoseconds, toy_sleep};

/* ---- Running --------------------------------------------------------------------------------- */

static const char *const side_folders[] = {"out/before", "out/after"};

static inline void close_sides(void)
{
    for (struct toy_side *side = world.sides; side < world.sides + 2; side++) {
        if (side->real_operations)
            side->plan.designs[0]->runner->operations = side->real_operations;
        samples_free(&side->samples);
        admission_free(&side->admission);
        plan_free(&side->plan);
        *side = (struct toy_side){0};
    }
}

/* The set-up and the tear-down of each test. The runner starts with workers, as a plug-in's has. */
static inline int reset_world(void **state)
{
    (void)state;
    assert_int_equal(setenv("SPEEDUP_PROC_STAT", "/dev/null", 1), 0); /* not the real machine */
    close_sides();
    memset(&world, 0, sizeof world);
    world.operations = (struct runner_operations){.has_workers = true,
                                                  .ranks_implementations = true,
                                                  .cases_share_code = true,
                                                  .run = toy_run_case,
                                                  .retire = toy_retire,
                                                  .stop = toy_stop};
    return access("out", F_OK) == 0 ? nftw("out", remove_entry, 4, FTW_DEPTH | FTW_PHYS) : 0;
}

#define SIMULATION(test) cmocka_unit_test_setup_teardown(test, reset_world, reset_world)

/* `keys` are the config's lines after `workload`. */
static inline struct plan *plan_side(size_t number, const char *keys)
{
    static const struct speedup_workload *const builtins[] = {&toy, NULL};
    const char *path = "toy.yaml";
    struct toy_side *side = &world.sides[number];
    struct speedup_error error;
    char text[1024];
    write_file(path, text, (size_t)snprintf(text, sizeof text, "workload: toy\n%s\n", keys));
    ASSERT_OK(plan_build(&side->plan, &(struct plan_request){PLAN_TO_SUBMIT, .paths = {&path, 1}},
                         builtins, &error),
              error);
    struct runner *runner = side->plan.designs[0]->runner;
    side->real_operations = runner->operations;
    runner->operations = &world.operations;
    return &side->plan;
}

/* Runs one config, or two as `ab` does, and reads the samples back. A second call resumes. */
static inline bool simulate_sides(const char *const *keys, size_t count, toy_behaviour *behave)
{
    struct speedup_error error;
    close_sides();
    world.behave = behave;
    world.run_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct destination destination = {side_folders[i], .command_line = "",
                                                .resumes = true};
        struct admission *admission = &world.sides[i].admission;
        struct plan *plan = plan_side(i, keys[i]);
        ASSERT_OK(folder_create(side_folders[i], &error) &&
                      admission_prepare(admission, plan, &destination, &error) &&
                      admission_check(admission, plan, &destination, &error),
                  error);
        world.run_sides[i] = (struct run_side){count == 1 ? NULL : path_name(side_folders[i]), plan,
                                               admission, .folder = side_folders[i]};
    }
    const bool is_complete = run_rounds(world.run_sides, count, &toy_clock, &error);
    if (!is_complete)
        assert_string_equal(error.message, "the driver was stopped");
    for (size_t i = 0; i < count; i++) {
        char folder[64];
        (void)snprintf(folder, sizeof folder, "%s/toy", side_folders[i]);
        ASSERT_OK(samples_read(folder, NULL, &world.sides[i].samples, &error), error);
    }
    return is_complete;
}

static inline void simulate(const char *keys, toy_behaviour *behave)
{
    assert_true(simulate_sides(&keys, 1, behave));
}

static inline void simulate_ab(const char *before, const char *after, toy_behaviour *behave)
{
    assert_true(simulate_sides((const char *[]){before, after}, 2, behave));
}

/* ---- What came of it ------------------------------------------------------------------------- */

static inline int64_t stored_value(const struct stored_case *stored, size_t parameter)
{
    return strtoll(stored->parameters[parameter], NULL, 10);
}

/* The first stored case of an implementation in which a parameter has a value; 0 stands for any. */
static inline const struct stored_case *
stored_in(const struct samples *samples, size_t implementation, size_t parameter, int64_t value)
{
    for (const struct stored_case *each = samples->cases;
         each < samples->cases + samples->case_count; each++)
        if (strcmp(each->implementation, toy.implementations[implementation]->name) == 0 &&
            (value == 0 || stored_value(each, parameter) == value))
            return each;
    fail_msg("no such case of %s was stored", toy.implementations[implementation]->name);
    abort();
}

static inline const struct stored_case *stored(size_t implementation)
{
    return stored_in(&world.sides[0].samples, implementation, TILE, 0);
}

static inline const struct stored_case *stored_tile(int64_t tile)
{
    return stored_in(&world.sides[0].samples, FAST, TILE, tile);
}

static inline size_t count_runs_of(size_t implementation)
{
    size_t count = 0;
    for (size_t i = 0; i < world.run_count; i++)
        count += world.runs[i].implementation == implementation;
    return count;
}

#define ASSERT_NEAR(given, expected)                                                \
    REQUIRE(fabs((given) - (expected)) < 1e-6, "%.9g is not %.9g", (double)(given), \
            (double)(expected))

#endif
