/* A plug-in whose `serial/suspect` goes wrong in the way that the parameter `fault` names. */
#include <fcntl.h>
#include <math.h>
#include <omp.h>
#include <sched.h>
#include <speedup/workload.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#ifndef ABI
#define ABI SPEEDUP_ABI
#endif
#ifndef LAST_FACTOR
#define LAST_FACTOR 1
#endif
#ifndef LARGEST_ERROR
#define LARGEST_ERROR 2e-5
#endif

enum { FAULT, STEPS, PAUSE, BYTES, NUMBERS };
enum { VALUE, CPUS, RUNS };
enum { MOST_NUMBERS = 1 << 16 };

static double input = 1;
static int run_count; /* of this worker */

struct state {
    const struct speedup_case *request;
    double value;
    bool diverged, is_suspect, is_plain;
    int cpus;
};

static bool has_fault(const struct speedup_case *request, const char *name)
{
    return strcmp(request->values[FAULT].text, name) == 0;
}

static bool open_problem(struct speedup_problem *problem, struct speedup_error *error)
{
    problem->steps = problem->values[STEPS].integer;
    return problem->steps != 13 || SPEEDUP_REFUSE(error, "length", "13 is unlucky");
}

static bool plan_large(const struct speedup_case *request, struct speedup_memory *memory,
                       struct speedup_error *error)
{
    (void)error;
    memory->host_bytes = request->values[BYTES].real;
    return true;
}

static bool plan_launch(const struct speedup_case *request, struct speedup_memory *memory,
                        struct speedup_error *error)
{
    (void)memory;
    return !has_fault(request, "shape") || SPEEDUP_SKIP(error, "too many blocks");
}

static bool open_state(const struct speedup_case *request, void **opened,
                       struct speedup_error *error)
{
    struct state *state = *opened = calloc(1, sizeof *state);
    if (state)
        state->request = request;
    return state || SPEEDUP_FAIL(error, "out of memory");
}

static bool run_right(void *opened, int64_t steps, struct speedup_error *error)
{
    (void)error;
    struct state *state = opened;
    state->value = input + (double)steps + (state->request->problem->reduced ? 0.5 : 0);
    run_count++;
    return true;
}

static bool wait_for(double seconds, struct speedup_error *error)
{
    const struct timespec pause = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    return nanosleep(&pause, NULL) == 0 || SPEEDUP_FAIL(error, "woken early");
}

static bool run_slowly(void *opened, int64_t steps, struct speedup_error *error)
{
    const struct speedup_case *request = ((struct state *)opened)->request;
    ((struct state *)opened)->is_plain = true;
    const double seconds =
        request->problem->reduced ? 0 : request->values[PAUSE].real * (double)steps;
    return wait_for(seconds, error) && run_right(opened, steps, error);
}

/* Of the samples so far, with their header: the only state that outlives a round's workers. */
static int count_rows(void)
{
    FILE *samples = fopen("out/x/samples.csv", "re");
    int rows = 0;
    for (int byte = 0; samples && (byte = getc(samples)) != EOF;)
        rows += byte == '\n';
    if (samples)
        (void)fclose(samples);
    return rows;
}

static bool run_suspect(void *opened, int64_t steps, struct speedup_error *error)
{
    struct state *state = opened;
    const struct speedup_case *request = state->request;
    input += has_fault(request, "damage") || has_fault(request, "nan");
    run_right(state, steps, error);
    if ((has_fault(request, "boast") || (has_fault(request, "stale") && run_count == 1)) &&
        !wait_for(0.2, error))
        return false;
    if (has_fault(request, "slower") && !request->problem->reduced && steps > 100 &&
        !wait_for(count_rows() < 4 ? 0.6 : 1.2, error))
        return false;
    state->is_suspect = true;

    if (has_fault(request, "crash")) {
        printf("last words\n");
        abort();
    }
    if (has_fault(request, "exit") || getenv("SCRIPTED_EXIT"))
        _exit(0);
    while (has_fault(request, "hang"))
        pause();
    state->value += has_fault(request, "wrong") || has_fault(request, "mute") ||
                    (has_fault(request, "late") && steps > 100) ||
                    (has_fault(request, "early") && steps > 20 && steps < 40) ||
                    (has_fault(request, "unsteady") && count_rows() >= 7);
    state->value = has_fault(request, "nan") ? NAN : state->value;
    state->diverged = has_fault(request, "diverge") ||
                      (has_fault(request, "diverge_early") && steps > 20 && steps < 40);
    if (has_fault(request, "skip"))
        return SPEEDUP_SKIP(error, "not today");
    return !has_fault(request, "error") || SPEEDUP_FAIL(error, "it broke");
}

/* Counts the CPUs to which one thread each is pinned. */
static bool run_team(void *opened, int64_t steps, struct speedup_error *error)
{
    cpu_set_t used;
    CPU_ZERO(&used);
#pragma omp parallel
    {
        cpu_set_t mine;
        if (sched_getaffinity(0, sizeof mine, &mine) == 0 && CPU_COUNT(&mine) == 1) {
#pragma omp critical
            CPU_OR(&used, &used, &mine);
        }
    }
    struct state *state = opened;
    state->cpus = CPU_COUNT(&used);
    if (has_fault(state->request, "skip"))
        return SPEEDUP_SKIP(error, "not today");
    return run_right(opened, steps, error);
}

/* A lock stands for the context of a GPU in exclusive-process mode. */
static bool run_on_gpu(void *opened, int64_t steps, struct speedup_error *error)
{
    static int context = -1;
    if (context < 0 && has_fault(((struct state *)opened)->request, "exclusive")) {
        context = open("gpu.lock", O_CREAT | O_RDWR | O_CLOEXEC, 0600);
        if (context < 0 || flock(context, LOCK_EX | LOCK_NB) != 0)
            return SPEEDUP_FAIL(error, "the GPU is busy");
    }
    return run_right(opened, steps, error);
}

static bool describe(void *opened, struct speedup_output *output, struct speedup_error *error)
{
    (void)error;
    const struct state *state = opened;
    output->answer_type = SPEEDUP_DOUBLES;
    static double answer[MOST_NUMBERS];
    output->answer = answer;
    output->answer_count = (size_t)state->request->values[NUMBERS].integer;
    for (size_t i = 0; i < output->answer_count; i++)
        answer[i] = state->value;
    const struct speedup_case *request = state->request;
    answer[output->answer_count - 1] *=
        state->is_suspect && has_fault(request, "speck") ? 1.0001 : LAST_FACTOR;
    output->seconds = state->is_suspect && has_fault(request, "boast") ? 1e-3 : 0;
    if (state->is_plain && has_fault(request, "mute"))
        output->answer_type = SPEEDUP_NO_ANSWER;
    output->diverged = state->diverged;
    if (has_fault(state->request, "undeclared"))
        output->seconds = 1 + state->value; /* a fixed cost of two steps */
    else
        output->fewest_steps = has_fault(state->request, "blocks") ? 12 : 1;
    output->columns[VALUE] = speedup_real(state->value);
    output->columns[CPUS] = speedup_integer(state->cpus);
    output->columns[RUNS] = speedup_integer(run_count);
    return true;
}

#define IMPLEMENTATION(...)                                                \
    &(const struct speedup_implementation)                                 \
    {                                                                      \
        __VA_ARGS__, .open = open_state, .output = describe, .close = free \
    }

static const struct speedup_implementation *const implementations[] = {
    IMPLEMENTATION(.name = "serial/plain", .run = run_slowly, .plan = plan_large),
#ifdef ONLY_TWO
    IMPLEMENTATION(.name = "serial/suspect", .run = run_suspect),
#else
    IMPLEMENTATION(.name = "serial/quick", .run = run_right),
    IMPLEMENTATION(.name = "serial/suspect", .run = run_suspect),
    IMPLEMENTATION(.name = "serial/twin", .run = run_suspect),
    IMPLEMENTATION(.name = "openmp", .run = run_team),
    IMPLEMENTATION(.name = "cuda", .run = run_on_gpu, .plan = plan_launch),
#endif
#ifdef MORE_DEVICES
    IMPLEMENTATION(.name = "cuda/twin", .run = run_on_gpu),
    IMPLEMENTATION(.name = "opencl", .run = run_right),
#endif
};

static const struct speedup_parameter parameters[] = {
    [FAULT] = {"fault", SPEEDUP_TEXT, .default_value = "none"},
    [STEPS] = {"length", SPEEDUP_INTEGER, .default_value = "200"},
    [PAUSE] = {"pause", SPEEDUP_REAL, .default_value = "0"},
    [BYTES] = {"bytes", SPEEDUP_REAL, .default_value = "0"},
    [NUMBERS] = {"numbers", SPEEDUP_INTEGER, .default_value = "1", .minimum = 1,
                 .maximum = MOST_NUMBERS},
};

static const struct speedup_column columns[] = {
    [VALUE] = {"value", SPEEDUP_REAL, .role = SPEEDUP_RESULT},
    [CPUS] = {"cpus", SPEEDUP_INTEGER, .role = SPEEDUP_FACT},
    [RUNS] = {"runs", SPEEDUP_INTEGER, .role = SPEEDUP_FACT},
};

const struct speedup_workload speedup_plugin = {
    .abi = ABI,
    .size = sizeof(struct speedup_workload),
    .name = "scripted",
    .step_name = "step",
    .parameters = parameters,
    .parameter_count = SPEEDUP_COUNT(parameters),
    .columns = columns,
    .column_count = SPEEDUP_COUNT(columns),
    .implementations = implementations,
    .implementation_count = SPEEDUP_COUNT(implementations),
    .tolerance = 1e-6,
    .largest_error = LARGEST_ERROR,
    .can_reduce = true,
    .open_problem = open_problem,
};
