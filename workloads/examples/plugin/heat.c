/* The workload's tables, and its serial and OpenMP implementations.
 * speedup/workload.h explains every field. */
#include "heat.h"

#include <stdlib.h>
#include <string.h>

struct plates {
    const struct speedup_case *request;
    size_t size;
    float *current, *next;
};

void heat_fill(float *plate, size_t size, uint64_t seed)
{
    for (size_t i = 0; i < size * size; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        plate[i] = (float)(seed >> 40) / (1 << 24);
    }
}

void heat_describe(const float *plate, size_t size, struct speedup_output *output)
{
    double sum = 0;
    for (size_t i = 0; i < size * size; i++)
        sum += plate[i];
    output->columns[HEAT_MEAN_TEMPERATURE] = speedup_real(sum / (double)(size * size));
    output->answer_type = SPEEDUP_FLOATS;
    output->answer = plate;
    output->answer_count = size * size;
}

static bool open_problem(struct speedup_problem *problem, struct speedup_error *error)
{
    (void)error;
    const double inner = (double)problem->values[HEAT_SIZE].integer - 2;
    problem->steps = problem->values[HEAT_ITERATIONS].integer;
    problem->work_per_step = inner * inner;
    return true;
}

static bool open_plates(const struct speedup_case *request, void **state,
                        struct speedup_error *error)
{
    struct plates *plates = *state = calloc(1, sizeof *plates);
    if (!plates)
        return SPEEDUP_FAIL(error, "out of memory");
    plates->request = request;
    plates->size = (size_t)request->values[HEAT_SIZE].integer;
    plates->current = malloc(plates->size * plates->size * sizeof(float));
    plates->next = malloc(plates->size * plates->size * sizeof(float));
    return (plates->current && plates->next) || SPEEDUP_FAIL(error, "out of memory");
}

static bool load(void *state, struct speedup_error *error)
{
    (void)error;
    struct plates *plates = state;
    heat_fill(plates->current, plates->size, plates->request->problem->seed);
    memcpy(plates->next, plates->current, plates->size * plates->size * sizeof(float));
    return true;
}

static void relax_row(const struct plates *plates, size_t y)
{
    const size_t size = plates->size;
    const float *from = plates->current;
    for (size_t i = y * size + 1; i < (y + 1) * size - 1; i++)
        plates->next[i] = 0.25F * (from[i - 1] + from[i + 1] + from[i - size] + from[i + size]);
}

static void swap(struct plates *plates)
{
    float *done = plates->next;
    plates->next = plates->current;
    plates->current = done;
}

static bool run_serial(void *state, int64_t steps, struct speedup_error *error)
{
    (void)error;
    struct plates *plates = state;
    for (int64_t step = 0; step < steps; step++) {
        for (size_t y = 1; y < plates->size - 1; y++)
            relax_row(plates, y);
        swap(plates);
    }
    return true;
}

/* The harness has sized and pinned the team. */
static bool run_openmp(void *state, int64_t steps, struct speedup_error *error)
{
    (void)error;
    struct plates *plates = state;
    for (int64_t step = 0; step < steps; step++) {
#pragma omp parallel for
        for (size_t y = 1; y < plates->size - 1; y++)
            relax_row(plates, y);
        swap(plates);
    }
    return true;
}

static bool describe(void *state, struct speedup_output *output, struct speedup_error *error)
{
    (void)error;
    const struct plates *plates = state;
    heat_describe(plates->current, plates->size, output);
    return true;
}

static void close_plates(void *state)
{
    struct plates *plates = state;
    free(plates->current);
    free(plates->next);
    free(plates);
}

#define ON_THE_CPU .open = open_plates, .load = load, .output = describe, .close = close_plates

static const struct speedup_implementation *const implementations[] = {
    &(const struct speedup_implementation){.name = "serial", .run = run_serial, ON_THE_CPU},
    &(const struct speedup_implementation){.name = "openmp", .run = run_openmp, ON_THE_CPU},
#ifdef HAVE_CUDA
    &heat_cuda,
#endif
};

static const struct speedup_parameter parameters[] = {
    [HEAT_SIZE] = {"size", SPEEDUP_INTEGER, SPEEDUP_PROBLEM, "512", 3, 8192,
                   .help = "points along a side"},
    [HEAT_ITERATIONS] = {"iterations", SPEEDUP_INTEGER, SPEEDUP_PROBLEM, "200", 0, 1e9,
                         .help = "Jacobi iterations"},
    [HEAT_THREADS_PER_BLOCK] = {"threads_per_block", SPEEDUP_INTEGER, SPEEDUP_TUNING, "256", 1,
                                1024, .help = "for cuda"},
};

static const struct speedup_column columns[] = {
    [HEAT_MEAN_TEMPERATURE] = {"mean_temperature", SPEEDUP_REAL, SPEEDUP_RESULT, .tolerance = 1e-5},
};

const struct speedup_workload speedup_plugin = {
    .abi = SPEEDUP_ABI,
    .size = sizeof(struct speedup_workload),
    .name = "heat",
    .summary = "Heat spreading through a square plate",
    .step_name = "iteration",
    .work_unit = "point updates",
    .parameters = parameters,
    .parameter_count = SPEEDUP_COUNT(parameters),
    .columns = columns,
    .column_count = SPEEDUP_COUNT(columns),
    .implementations = implementations,
    .implementation_count = SPEEDUP_COUNT(implementations),
    .tolerance = 1e-5,
    .largest_error = 1e-4,
    .open_problem = open_problem,
};
