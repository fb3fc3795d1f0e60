/* A plug-in that draws energy from the GPU of fake_nvidia.c: 1 J a step, and 50 J to set up. */
#include <fcntl.h>
#include <speedup/workload.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { STEPS = 10, SET_UP_JOULES = 50 };

struct state {
    int64_t set_up_milliseconds;
    double value;
};

static bool draw(int64_t joules, int64_t milliseconds, struct speedup_error *error)
{
    const int file = open("drawn", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    const bool ok = file >= 0 && ftruncate(file, lseek(file, 0, SEEK_END) + 1000 * joules) == 0 &&
                    nanosleep(&(struct timespec){0, milliseconds * 1000000}, NULL) == 0;
    if (file >= 0)
        (void)close(file);
    return ok || SPEEDUP_FAIL(error, "cannot draw energy");
}

static bool open_problem(struct speedup_problem *problem, struct speedup_error *error)
{
    (void)error;
    problem->steps = STEPS;
    problem->work_per_step = 1000;
    return true;
}

static bool open_state(const struct speedup_case *request, void **opened,
                       struct speedup_error *error)
{
    struct state *state = *opened = calloc(1, sizeof *state);
    if (state)
        state->set_up_milliseconds = request->values[0].integer;
    return state || SPEEDUP_FAIL(error, "out of memory");
}

static bool load_partly(void *opened, struct speedup_error *error)
{
    return draw(SET_UP_JOULES, ((struct state *)opened)->set_up_milliseconds, error);
}

static bool load(void *opened, struct speedup_error *error)
{
    ((struct state *)opened)->value = 0;
    return load_partly(opened, error);
}

static bool open_and_load(const struct speedup_case *request, void **opened,
                          struct speedup_error *error)
{
    return open_state(request, opened, error) && load(*opened, error);
}

static bool run(void *opened, int64_t steps, struct speedup_error *error)
{
    ((struct state *)opened)->value += (double)steps;
    return draw(steps, steps, error);
}

static bool describe(void *opened, struct speedup_output *output, struct speedup_error *error)
{
    (void)error;
    output->answer_type = SPEEDUP_DOUBLES;
    output->answer = &((struct state *)opened)->value;
    output->answer_count = 1;
    output->fewest_steps = 1;
    return true;
}

static bool describe_device(void *opened, struct speedup_output *output,
                            struct speedup_error *error)
{
    output->columns[0] = speedup_text(getenv("FAKE_DEVICE_NAME"));
    output->columns[1] = speedup_text(getenv("FAKE_DEVICE_TYPE"));
    return describe(opened, output, error);
}

#define IMPLEMENTATION(...)                                        \
    &(const struct speedup_implementation)                         \
    {                                                              \
        __VA_ARGS__, .run = run, .output = describe, .close = free \
    }

static const struct speedup_implementation *const implementations[] = {
    IMPLEMENTATION(.name = "cuda/loaded", .open = open_state, .load = load),
    IMPLEMENTATION(.name = "cuda/opened", .open = open_and_load),
    IMPLEMENTATION(.name = "cuda/stale", .open = open_state, .load = load_partly),
    &(const struct speedup_implementation){"opencl", .open = open_state, .load = load, .run = run,
                                           .output = describe_device, .close = free},
};

static const struct speedup_column columns[] = {
    {"device_name", SPEEDUP_TEXT, .role = SPEEDUP_FACT},
    {"device_type", SPEEDUP_TEXT, .role = SPEEDUP_FACT},
};

static const struct speedup_parameter parameters[] = {
    {"set_up_milliseconds", SPEEDUP_INTEGER, .default_value = "10", .minimum = 0, .maximum = 999},
};

const struct speedup_workload speedup_plugin = {
    .abi = SPEEDUP_ABI,
    .size = sizeof(struct speedup_workload),
    .name = "hungry",
    .work_unit = "bites",
    .parameters = parameters,
    .parameter_count = SPEEDUP_COUNT(parameters),
    .columns = columns,
    .column_count = SPEEDUP_COUNT(columns),
    .implementations = implementations,
    .implementation_count = SPEEDUP_COUNT(implementations),
    .open_problem = open_problem,
};
