/* serial/tuned and openmp/tuned. Each worker keeps a share of the rows in its own cache. An epoch
 * has two phases: every worker sums the gradient of its rows, then adds up all the workers' sums
 * for its share of the weights, in a fixed order, and updates those. */
#include "mlp/trainer.h"

#include "base/error.h"
#include "mlp/network.h"
#include "mlp/pages.h"
#include "mlp/tuned/barrier.h"
#include "mlp/tuned/kernel.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum {
    LINE_FLOATS = 16, /* workers share out the weights in whole cache lines */

    /* An epoch's work is estimated in vector operations. Below the first figure, the two barriers
     * cost more than a team saves; below the second, so does one more worker. */
    SIGMOID_OPERATIONS = 18,
    WEIGHT_OPERATIONS = 3,
    LEAST_TEAM_OPERATIONS = 24000,
    LEAST_WORKER_OPERATIONS = 4000,
};

struct span {
    size_t first, count;
};

struct worker {
    struct span rows, weights;
    float *inputs, *targets, *scratch;
    double *sums;     /* of the gradient over its rows; later, over all rows for its weights */
    float *published; /* the first of those, for the other workers */
    float *weights_copy;
};

struct trainer {
    const struct mlp_problem *problem;
    const struct mlp_kernel *kernel;
    int threads, worker_count;
    struct worker *workers;
    struct arrival *arrivals;
    float *weights, *steps;
    struct arena arena;
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* One of `parts` nearly equal shares of `total`, cut at multiples of `grain`. */
static struct span share_of(size_t total, size_t grain, int part, int parts)
{
    const size_t grains = (total + grain - 1) / grain;
    const size_t first = smaller(grains * (size_t)part / (size_t)parts * grain, total);
    const size_t end = smaller(grains * ((size_t)part + 1) / (size_t)parts * grain, total);
    return (struct span){first, end - first};
}

static int count_workers(const struct mlp_problem *problem, size_t lanes, int threads)
{
    const size_t slices = sliced_floats(problem->training.count, 1, lanes) / lanes;
    const size_t operations =
        slices * (WEIGHT_OPERATIONS * problem->network.weight_count +
                  SIGMOID_OPERATIONS * mlp_network_neurons(&problem->network));
    if (operations < LEAST_TEAM_OPERATIONS)
        return 1;
    const size_t useful = smaller(slices / GROUP_SLICES, operations / LEAST_WORKER_OPERATIONS);
    return (int)smaller(useful, (size_t)threads);
}

static struct speedup_memory tuned_memory(const struct mlp_problem *problem,
                                          const struct mlp_tuning *tuning)
{
    const struct mlp_network *network = &problem->network;
    const size_t rows = problem->training.count;
    const size_t shared = sliced_floats(rows, network->widths[0], MAX_LANES) +
                          sliced_floats(rows, network->widths[network->layer_count], MAX_LANES) +
                          2 * network->weight_count;
    const size_t each = kernel_scratch_floats(network, rows, MAX_LANES) + 4 * network->weight_count;
    return (struct speedup_memory){
        ((double)shared + tuning->threads * (double)each) * sizeof(float), 0};
}

static bool open_worker(struct trainer *trainer, int index, struct speedup_error *error)
{
    const struct mlp_network *network = &trainer->problem->network;
    const size_t lanes = trainer->kernel->lanes;
    struct arena *arena = &trainer->arena;
    struct worker *worker = &trainer->workers[index];
    worker->rows = share_of(trainer->problem->training.count, GROUP_SLICES * lanes, index,
                            trainer->worker_count);
    worker->weights = share_of(network->weight_count, LINE_FLOATS, index, trainer->worker_count);

    const size_t rows = worker->rows.count;
    const size_t inputs = sliced_floats(rows, network->widths[0], lanes);
    const size_t targets = sliced_floats(rows, network->widths[network->layer_count], lanes);
    const size_t scratch = kernel_scratch_floats(network, rows, lanes);
    worker->inputs = mlp_pages(arena, inputs, sizeof(float), error);
    worker->targets = mlp_pages(arena, targets, sizeof(float), error);
    worker->scratch = mlp_pages(arena, scratch, sizeof(float), error);
    worker->sums = mlp_pages(arena, network->weight_count + MAX_LANES, sizeof(double), error);
    worker->published = mlp_pages(arena, network->weight_count, sizeof(float), error);
    worker->weights_copy = mlp_pages(arena, network->weight_count, sizeof(float), error);
    return worker->inputs && worker->targets && worker->scratch && worker->sums &&
           worker->published && worker->weights_copy;
}

static bool tuned_open(const struct mlp_problem *problem, const struct mlp_tuning *tuning,
                       void **state, struct speedup_error *error)
{
    struct trainer *trainer = *state = calloc(1, sizeof *trainer);
    if (!trainer)
        return FAIL_NO_MEMORY(error);
    if (!kernel_select(&trainer->kernel, error))
        return false;
    trainer->problem = problem;
    trainer->threads = tuning->threads;
    trainer->worker_count = count_workers(problem, trainer->kernel->lanes, tuning->threads);

    struct arena *arena = &trainer->arena;
    const size_t workers = (size_t)trainer->worker_count;
    trainer->workers = arena_array(arena, workers, sizeof *trainer->workers, error);
    trainer->arrivals = mlp_pages(arena, workers, sizeof *trainer->arrivals, error);
    trainer->weights = mlp_pages(arena, problem->network.weight_count, sizeof(float), error);
    trainer->steps = mlp_pages(arena, problem->network.weight_count, sizeof(float), error);
    bool ok = trainer->workers && trainer->arrivals && trainer->weights && trainer->steps;
    for (int i = 0; ok && i < trainer->worker_count; i++)
        ok = open_worker(trainer, i, error);
    return ok;
}

typedef void worker_task(const struct trainer *trainer, int index, int64_t epochs);

/* The whole team is started even for fewer workers: a smaller one would lose its pinned threads. */
static bool run_workers(const struct trainer *trainer, worker_task *task, int64_t epochs,
                        struct speedup_error *error)
{
    if (trainer->worker_count == 1) {
        task(trainer, 0, epochs);
        return true;
    }
    int team_size = 0;
#pragma omp parallel num_threads(trainer->threads)
    {
        const int index = omp_get_thread_num();
        if (index == 0)
            team_size = omp_get_num_threads();
        if (omp_get_num_threads() == trainer->threads && index < trainer->worker_count)
            task(trainer, index, epochs);
    }
    return team_size == trainer->threads ||
           SPEEDUP_FAIL(error, "OpenMP gave %d of the %d threads", team_size, trainer->threads);
}

/* A worker packs its own rows, so that their pages are placed in the memory next to it. */
static void pack_rows(const struct trainer *trainer, int index, int64_t epochs)
{
    (void)epochs;
    const struct mlp_problem *problem = trainer->problem;
    const struct worker *worker = &trainer->workers[index];
    const int inputs = problem->network.widths[0];
    const int outputs = problem->network.widths[problem->network.layer_count];
    kernel_pack(problem->training.inputs + worker->rows.first * (size_t)inputs, worker->rows.count,
                inputs, trainer->kernel->lanes, worker->inputs);
    kernel_pack(problem->training.targets + worker->rows.first * (size_t)outputs,
                worker->rows.count, outputs, trainer->kernel->lanes, worker->targets);
}

static bool tuned_load(void *state, struct speedup_error *error)
{
    struct trainer *trainer = state;
    mlp_initial_weights(trainer->problem, trainer->weights);
    memset(trainer->steps, 0, trainer->problem->network.weight_count * sizeof *trainer->steps);
    return run_workers(trainer, pack_rows, 0, error);
}

static void sum_gradient(const struct trainer *trainer, const struct worker *worker,
                         const float *weights)
{
    const struct mlp_network *network = &trainer->problem->network;
    const size_t input_stride = slice_stride(network->widths[0]);
    const size_t target_stride = slice_stride(network->widths[network->layer_count]);
    memset(worker->sums, 0, network->weight_count * sizeof *worker->sums);
    for (size_t row = 0; row < worker->rows.count; row += TILE_ROWS) {
        const struct tile tile = {
            .rows = smaller(TILE_ROWS, worker->rows.count - row),
            .inputs = worker->inputs + row * input_stride,
            .targets = worker->targets + row * target_stride,
            .scratch = worker->scratch,
        };
        trainer->kernel->add_gradient(network, weights, &tile, worker->sums);
    }
}

static void exchange_sums(const struct trainer *trainer, int index)
{
    const struct worker *worker = &trainer->workers[index];
    for (size_t i = 0; i < trainer->problem->network.weight_count; i++)
        worker->published[i] = (float)worker->sums[i];
    barrier_wait(trainer->arrivals, trainer->worker_count, index);

    const struct span mine = worker->weights;
    for (int other = 0; other < trainer->worker_count; other++) {
        const float *published = trainer->workers[other].published;
        for (size_t i = mine.first; other != index && i < mine.first + mine.count; i++)
            worker->sums[i] += published[i];
    }
}

static void update_weights(const struct trainer *trainer, const struct worker *worker)
{
    const float momentum = trainer->problem->momentum;
    const double rate = trainer->problem->learning_rate / (double)trainer->problem->training.count;
    const struct span mine = worker->weights;
    for (size_t i = mine.first; i < mine.first + mine.count; i++) {
        trainer->steps[i] = momentum * trainer->steps[i] - (float)(rate * worker->sums[i]);
        trainer->weights[i] += trainer->steps[i];
    }
}

static void train_in_team(const struct trainer *trainer, int index)
{
    const struct worker *worker = &trainer->workers[index];
    /* One copy fetches the others' cache lines together, where the kernel would wait for each. */
    memcpy(worker->weights_copy, trainer->weights,
           trainer->problem->network.weight_count * sizeof *trainer->weights);
    sum_gradient(trainer, worker, worker->weights_copy);
    exchange_sums(trainer, index);
    update_weights(trainer, worker);
    barrier_wait(trainer->arrivals, trainer->worker_count, index);
}

static void train_epochs(const struct trainer *trainer, int index, int64_t epochs)
{
#ifdef __SSE__
    /* Saturated neurons give deltas below 1e-38. They move no weight, and are very slow on x86. */
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON);
#endif
    for (int64_t epoch = 0; epoch < epochs; epoch++) {
        if (trainer->worker_count > 1) {
            train_in_team(trainer, index);
        } else {
            sum_gradient(trainer, trainer->workers, trainer->weights);
            update_weights(trainer, trainer->workers);
        }
    }
#ifdef __SSE__
    _mm_setcsr(mode);
#endif
}

static bool tuned_train(void *state, int64_t epochs, struct speedup_error *error)
{
    return run_workers(state, train_epochs, epochs, error);
}

static bool tuned_fetch(void *state, float *weights, struct speedup_error *error)
{
    (void)error;
    const struct trainer *trainer = state;
    memcpy(weights, trainer->weights, trainer->problem->network.weight_count * sizeof *weights);
    return true;
}

static struct mlp_shape tuned_shape(const void *state)
{
    const struct trainer *trainer = state;
    return (struct mlp_shape){.threads = trainer->worker_count};
}

static void tuned_close(void *state)
{
    struct trainer *trainer = state;
    arena_free(&trainer->arena);
    free(trainer);
}

/* With one thread, no OpenMP construct is ever reached. */
const struct mlp_trainer mlp_serial_tuned = {
    tuned_memory, tuned_open, tuned_load, tuned_train, tuned_fetch, tuned_shape, tuned_close,
};

const struct mlp_trainer mlp_openmp_tuned = {
    tuned_memory, tuned_open, tuned_load, tuned_train, tuned_fetch, tuned_shape, tuned_close,
};
