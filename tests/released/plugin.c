/* A plug-in as it was written for commit d442514, built against that commit's header. It sets every
 * field, and its parameters and columns bear names that the harness has taken up since. */
#include <speedup/workload.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH, DURATION, WHERE, BUILD, PHASE };
enum { TOTAL, WALL_SECONDS, FULL_STEPS, STARTED };

struct state {
    const struct speedup_case *request;
    double total, fetched;
};

static bool open_problem(struct speedup_problem *problem, struct speedup_error *error)
{
    double *start = problem->data = malloc(sizeof *start);
    if (!start)
        return SPEEDUP_FAIL(error, "out of memory");
    *start = (double)problem->seed + (problem->reduced ? 0.5 : 0);
    problem->steps = problem->values[LENGTH].integer;
    problem->work_per_step = 100;
    (void)snprintf(problem->note, sizeof problem->note, "counting in the %s",
                   problem->values[WHERE].text);
    (void)snprintf(problem->warning, sizeof problem->warning, "its times are made up");
    return true;
}

static void close_problem(struct speedup_problem *problem)
{
    free(problem->data);
}

static bool plan(const struct speedup_case *request, struct speedup_memory *memory,
                 struct speedup_error *error)
{
    memory->host_bytes = sizeof(struct state);
    return strcmp(request->values[WHERE].text, "void") != 0 || SPEEDUP_SKIP(error, "nowhere");
}

static bool open_state(const struct speedup_case *request, void **opened,
                       struct speedup_error *error)
{
    struct state *state = *opened = calloc(1, sizeof *state);
    if (state)
        state->request = request;
    return state || SPEEDUP_FAIL(error, "out of memory");
}

static bool load(void *opened, struct speedup_error *error)
{
    (void)error;
    struct state *state = opened;
    state->total = *(const double *)state->request->problem->data;
    return true;
}

static bool run(void *opened, int64_t steps, struct speedup_error *error)
{
    (void)error;
    struct state *state = opened;
    state->total += (double)steps * state->request->values[DURATION].real;
    return true;
}

static bool fetch(void *opened, struct speedup_error *error)
{
    (void)error;
    struct state *state = opened;
    state->fetched = state->total;
    return true;
}

static bool describe(void *opened, struct speedup_output *output, struct speedup_error *error)
{
    (void)error;
    const struct state *state = opened;
    output->answer_type = SPEEDUP_DOUBLES;
    output->answer = &state->fetched;
    output->answer_count = 1;
    output->seconds = 0.5 / state->request->threads;
    output->columns[TOTAL] = speedup_real(state->fetched);
    output->columns[WALL_SECONDS] = speedup_real(77);
    output->columns[FULL_STEPS] = speedup_integer(-3);
    output->columns[STARTED] = speedup_text("yesterday");
    return true;
}

#define FUNCTIONS                                                               \
    .plan = plan, .open = open_state, .load = load, .run = run, .fetch = fetch, \
    .output = describe, .close = free

static const struct speedup_implementation *const implementations[] = {
    &(const struct speedup_implementation){"serial", FUNCTIONS},
    &(const struct speedup_implementation){"openmp", (const char *const[]){"phase", NULL},
                                           FUNCTIONS},
    &(const struct speedup_implementation){"cuda", .unavailable = "not written"},
};

static const struct speedup_parameter parameters[] = {
    [LENGTH] = {"length", SPEEDUP_INTEGER, SPEEDUP_PROBLEM, "50", 0, 1000, .help = "ticks"},
    [DURATION] = {"duration", SPEEDUP_REAL, SPEEDUP_PROBLEM, .default_value = "2"},
    [WHERE] = {"where", SPEEDUP_TEXT, SPEEDUP_PROBLEM, "north",
               .choices = (const char *const[]){"north", "south", "void", NULL}},
    [BUILD] = {"build", SPEEDUP_BOOLEAN, SPEEDUP_PROBLEM, .default_value = "false"},
    [PHASE] = {"phase", SPEEDUP_INTEGER, SPEEDUP_TUNING, .default_value = "1"},
};

static const struct speedup_column columns[] = {
    [TOTAL] = {"total", SPEEDUP_REAL, SPEEDUP_RESULT, "apples", 1e-9},
    [WALL_SECONDS] = {"wall_seconds", SPEEDUP_REAL, SPEEDUP_FACT, .unit = "s"},
    [FULL_STEPS] = {"full_steps", SPEEDUP_INTEGER, .role = SPEEDUP_FACT},
    [STARTED] = {"started", SPEEDUP_TEXT, .role = SPEEDUP_FACT},
};

const struct speedup_workload speedup_plugin = {
    .abi = SPEEDUP_ABI,
    .size = sizeof(struct speedup_workload),
    .name = "counter",
    .summary = "Counts",
    .step_name = "tick",
    .work_unit = "apples",
    .parameters = parameters,
    .parameter_count = SPEEDUP_COUNT(parameters),
    .columns = columns,
    .column_count = SPEEDUP_COUNT(columns),
    .implementations = implementations,
    .implementation_count = SPEEDUP_COUNT(implementations),
    .tolerance = 1e-9,
    .can_reduce = true,
    .open_problem = open_problem,
    .close_problem = close_problem,
};
