/* opencl/paper: the launches of an epoch. Each has a kernel object of its own, bound once. */
#include "mlp/network.h"
#include "mlp/opencl/device_problem.h"

#include <limits.h>

extern const char *const mlp_paper_source[];

enum { MAX_THREADS = 1024, SUM_THREADS = 256 };

struct layer {
    int input_count, neurons, threads;
    cl_ulong first_weight;
    cl_mem inputs, outputs, deltas; /* by row */
};

struct launch {
    cl_kernel kernel;
    size_t blocks;
    int threads;
};

struct paper_trainer {
    struct mlp_opencl device;
    cl_program program;
    int sum_threads;
    struct layer layers[MLP_MAX_LAYERS];
    struct launch launches[3 * MLP_MAX_LAYERS];
    size_t launch_count;
};

static struct speedup_memory paper_memory(const struct mlp_problem *problem,
                                          const struct mlp_tuning *tuning)
{
    (void)tuning;
    struct speedup_memory memory = mlp_opencl_memory(problem, problem->training.count);
    memory.device_bytes += 2.0 * sizeof(float) * (double)mlp_network_neurons(&problem->network) *
                           (double)problem->training.count;
    return memory;
}

static bool open_layers(struct paper_trainer *trainer, int requested_threads,
                        struct speedup_error *error)
{
    struct mlp_opencl *device = &trainer->device;
    const struct mlp_network *network = &device->problem->network;
    int most = 0;
    if (!opencl_choose_threads(&device->session, requested_threads, MAX_THREADS, &most, error))
        return false;
    cl_ulong first_weight = 0;
    for (int index = 0; index < network->layer_count; index++) {
        const int neurons = network->widths[index + 1];
        struct layer *layer = &trainer->layers[index];
        *layer = (struct layer){network->widths[index], neurons,
                                requested_threads || most < neurons ? most : neurons, first_weight,
                                .inputs = index == 0 ? device->inputs : layer[-1].outputs};
        const size_t bytes = device->problem->training.count * (size_t)neurons * sizeof(float);
        if (!opencl_allocate(&device->session, bytes, &layer->outputs, error) ||
            !opencl_allocate(&device->session, bytes, &layer->deltas, error))
            return false;
        first_weight += mlp_layer_weights(network, index);
    }
    return true;
}

static bool add_launch(struct paper_trainer *trainer, const char *name, size_t blocks, int threads,
                       const struct opencl_argument *arguments, size_t count,
                       struct speedup_error *error)
{
    struct launch *launch = &trainer->launches[trainer->launch_count++];
    *launch = (struct launch){.blocks = blocks, .threads = threads};
    return opencl_kernel(&trainer->device.session, trainer->program, name, &launch->kernel,
                         error) &&
           opencl_bind(launch->kernel, arguments, count, error);
}

static bool list_launches(struct paper_trainer *trainer, struct speedup_error *error)
{
    const struct mlp_opencl *device = &trainer->device;
    const struct mlp_network *network = &device->problem->network;
    const struct layer *first = trainer->layers;
    const struct layer *last = first + network->layer_count - 1;
    const cl_ulong rows = device->problem->training.count;
    const size_t blocks = (size_t)device->shape.blocks;
    bool ok = true;
    for (const struct layer *each = first; ok && each <= last; each++)
        ok = add_launch(trainer, "propagate_forward", blocks, each->threads,
                        OPENCL_ARGUMENTS(OPENCL_VALUE(rows), OPENCL_VALUE(each->input_count),
                                         OPENCL_VALUE(each->neurons), OPENCL_VALUE(each->inputs),
                                         OPENCL_VALUE(device->weights),
                                         OPENCL_VALUE(each->first_weight),
                                         OPENCL_VALUE(each->outputs)),
                        error);
    ok = ok &&
         add_launch(trainer, "find_output_deltas", blocks, last->threads,
                    OPENCL_ARGUMENTS(OPENCL_VALUE(rows), OPENCL_VALUE(last->neurons),
                                     OPENCL_VALUE(last->outputs), OPENCL_VALUE(device->targets),
                                     OPENCL_VALUE(last->deltas)),
                    error);
    for (const struct layer *next = last; ok && next > first; next--)
        ok = add_launch(trainer, "find_hidden_deltas", blocks, next[-1].threads,
                        OPENCL_ARGUMENTS(OPENCL_VALUE(rows), OPENCL_VALUE(next->input_count),
                                         OPENCL_VALUE(next->neurons), OPENCL_VALUE(next->inputs),
                                         OPENCL_VALUE(device->weights),
                                         OPENCL_VALUE(next->first_weight),
                                         OPENCL_VALUE(next->deltas), OPENCL_VALUE(next[-1].deltas)),
                        error);
    for (const struct layer *each = first; ok && each <= last; each++)
        ok = add_launch(trainer, "update_weights", mlp_layer_weights(network, (int)(each - first)),
                        trainer->sum_threads,
                        OPENCL_ARGUMENTS(OPENCL_VALUE(rows), OPENCL_VALUE(each->input_count),
                                         OPENCL_VALUE(each->neurons), OPENCL_VALUE(each->inputs),
                                         OPENCL_VALUE(each->deltas), OPENCL_VALUE(device->weights),
                                         OPENCL_VALUE(device->steps),
                                         OPENCL_VALUE(each->first_weight),
                                         OPENCL_VALUE(device->rule)),
                        error);
    return ok;
}

/* Of the launches with a thread per neuron, which stride with fewer. A requested count stays. */
static bool settle_threads(struct paper_trainer *trainer, bool are_requested,
                           struct speedup_error *error)
{
    struct mlp_opencl *device = &trainer->device;
    for (int i = 0; i < 2 * device->problem->network.layer_count; i++) {
        struct launch *launch = &trainer->launches[i];
        if (!are_requested &&
            !opencl_fit_threads(&device->session, launch->kernel, &launch->threads, error))
            return false;
        if (launch->threads > device->shape.threads)
            device->shape.threads = launch->threads;
    }
    return true;
}

static bool paper_train(void *state, int64_t epochs, struct speedup_error *error)
{
    struct paper_trainer *trainer = state;
    const struct launch *end = trainer->launches + trainer->launch_count;
    for (int64_t epoch = 0; epoch < epochs; epoch++)
        for (const struct launch *each = trainer->launches; each < end; each++)
            if (!opencl_launch(&trainer->device.session, each->kernel, each->blocks, each->threads,
                               error))
                return false;
    return opencl_finish(&trainer->device.session, error);
}

static bool paper_open(const struct mlp_problem *problem, const struct mlp_tuning *tuning,
                       void **state, struct speedup_error *error)
{
    if (!mlp_opencl_open(sizeof(struct paper_trainer), problem, tuning->device, state, error))
        return false;
    struct paper_trainer *trainer = *state;
    struct mlp_opencl *device = &trainer->device;
    const size_t rows = problem->training.count;
    device->shape.blocks = tuning->blocks ? tuning->blocks : rows < INT_MAX ? (int)rows : INT_MAX;
    if (!opencl_choose_threads(&device->session, 0, SUM_THREADS, &trainer->sum_threads, error))
        return false;
    const opencl_source sources[] = {mlp_descent_source, mlp_paper_source, NULL};
    char options[64];
    (void)snprintf(options, sizeof options, "-DTHREADS=%d -DLAYER_THREADS=%d", trainer->sum_threads,
                   tuning->threads_per_block);
    return mlp_opencl_allocate(device, rows, error) &&
           open_layers(trainer, tuning->threads_per_block, error) &&
           opencl_build(&device->session, sources, options, &trainer->program, error) &&
           list_launches(trainer, error) &&
           settle_threads(trainer, tuning->threads_per_block > 0, error) &&
           paper_train(trainer, 1, error); /* the first launches */
}

static bool paper_load(void *state, struct speedup_error *error)
{
    struct mlp_opencl *device = state;
    const struct mlp_network *network = &device->problem->network;
    const struct mlp_rows *rows = &device->problem->training;
    const size_t column_bytes = rows->count * sizeof(float);
    return opencl_write(&device->session, device->inputs, rows->inputs,
                        column_bytes * (size_t)network->widths[0], error) &&
           opencl_write(&device->session, device->targets, rows->targets,
                        column_bytes * (size_t)network->widths[network->layer_count], error) &&
           mlp_opencl_restart(device, error);
}

const struct mlp_trainer mlp_opencl_paper = {
    .memory = paper_memory,
    .open = paper_open,
    .load = paper_load,
    .train = paper_train,
    .fetch = mlp_opencl_fetch,
    .shape = mlp_opencl_shape,
    .close = mlp_opencl_close,
    .device = opencl_device_of,
};
