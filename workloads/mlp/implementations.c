#include "mlp/implementations.h"

#include "base/error.h"
#include "mlp/score.h"
#include "mlp/setup.h"
#include "mlp/trainer.h"
#include "mlp/workload.h"

#include <math.h>
#include <stdlib.h>

struct training {
    const struct mlp_trainer *trainer;
    void *state;
    const struct mlp_setup *setup;
    struct mlp_tuning tuning;
    float weights[];
};

static struct mlp_tuning tuning_of(const struct speedup_case *request)
{
    const struct speedup_value *threads_per_block = &request->values[MLP_THREADS_PER_BLOCK];
    const struct speedup_value *blocks = &request->values[MLP_BLOCKS];
    return (struct mlp_tuning){
        .threads = request->threads,
        .threads_per_block = threads_per_block->is_set ? (int)threads_per_block->integer : 0,
        .blocks = blocks->is_set ? (int)blocks->integer : 0,
    };
}

static bool plan_training(const struct mlp_trainer *trainer, const struct speedup_case *request,
                          struct speedup_memory *memory, struct speedup_error *error)
{
    (void)error;
    const struct mlp_setup *setup = request->problem->data;
    const struct mlp_dataset *dataset = &setup->dataset;
    const struct mlp_tuning tuning = tuning_of(request);
    const size_t values = (dataset->training.count + dataset->test.count) *
                          (size_t)(dataset->inputs + dataset->outputs);
    *memory = trainer->memory(&setup->problem, &tuning);
    memory->host_bytes += (double)((values + setup->problem.network.weight_count) * sizeof(float));
    return true;
}

static bool open_training(const struct mlp_trainer *trainer, const struct speedup_case *request,
                          void **state, struct speedup_error *error)
{
    const struct mlp_setup *setup = request->problem->data;
    struct training *training = *state =
        calloc(1, sizeof *training + setup->problem.network.weight_count * sizeof(float));
    if (!training)
        return FAIL_NO_MEMORY(error);
    training->trainer = trainer;
    training->setup = setup;
    training->tuning = tuning_of(request);
    return trainer->open(&setup->problem, &training->tuning, &training->state, error);
}

static bool load_training(void *state, struct speedup_error *error)
{
    struct training *training = state;
    for (size_t i = 0; i < training->setup->problem.network.weight_count; i++)
        training->weights[i] = NAN;
    return training->trainer->load(training->state, error);
}

static bool run_training(void *state, int64_t epochs, struct speedup_error *error)
{
    struct training *training = state;
    return training->trainer->train(training->state, epochs, error);
}

static bool fetch_weights(void *state, struct speedup_error *error)
{
    struct training *training = state;
    return training->trainer->fetch(training->state, training->weights, error);
}

static bool add_results(const struct training *training, struct speedup_value *columns,
                        struct speedup_error *error)
{
    const struct mlp_network *network = &training->setup->problem.network;
    const struct mlp_dataset *dataset = &training->setup->dataset;
    struct mlp_score trained;
    struct mlp_score tested;
    if (!mlp_score(network, training->weights, &dataset->training, &trained, error) ||
        !mlp_score(network, training->weights, &dataset->test, &tested, error))
        return false;
    columns[MLP_TRAIN_MSE] = speedup_real(trained.mean_squared_error);
    columns[MLP_TEST_MSE] = speedup_real(tested.mean_squared_error);
    if (dataset->classes)
        columns[MLP_ACCURACY] = speedup_real(tested.accuracy);
    return true;
}

static bool describe_training(void *state, struct speedup_output *output,
                              struct speedup_error *error)
{
    const struct training *training = state;
    const struct mlp_dataset *dataset = &training->setup->dataset;
    output->answer_type = SPEEDUP_FLOATS;
    output->answer = training->weights;
    output->answer_count = training->setup->problem.network.weight_count;
    for (size_t i = 0; i < output->answer_count; i++)
        output->diverged |= !isfinite(training->weights[i]);

    struct speedup_value *columns = output->columns;
    const struct mlp_shape shape = training->trainer->shape(training->state);
    columns[MLP_ROWS] = speedup_integer((int64_t)(dataset->training.count + dataset->test.count));
    columns[MLP_INPUTS] = speedup_integer(dataset->inputs);
    if (shape.blocks)
        columns[MLP_BLOCKS_USED] = speedup_integer(shape.blocks);
    if (shape.threads)
        columns[MLP_THREADS_USED] = speedup_integer(shape.threads);
    return output->diverged || add_results(training, columns, error);
}

static void close_training(void *state)
{
    struct training *training = state;
    if (training->state)
        training->trainer->close(training->state);
    free(training);
}

/* The harness does not say which implementation it is calling, so each gets its own two entries. */
#define IMPLEMENTATION(variable, title, tuning_names, planner)                                     \
    static bool plan_##variable(const struct speedup_case *request, struct speedup_memory *memory, \
                                struct speedup_error *error)                                       \
    {                                                                                              \
        return planner(&mlp_##variable, request, memory, error);                                   \
    }                                                                                              \
    static bool open_##variable(const struct speedup_case *request, void **state,                  \
                                struct speedup_error *error)                                       \
    {                                                                                              \
        return open_training(&mlp_##variable, request, state, error);                              \
    }                                                                                              \
    static const struct speedup_implementation variable = {                                        \
        .name = (title),                                                                           \
        .tuning = (tuning_names),                                                                  \
        .plan = plan_##variable,                                                                   \
        .open = open_##variable,                                                                   \
        .load = load_training,                                                                     \
        .run = run_training,                                                                       \
        .fetch = fetch_weights,                                                                    \
        .output = describe_training,                                                               \
        .close = close_training,                                                                   \
    }

static const char *const cuda_tuning[] = {"threads_per_block", "blocks", NULL};

IMPLEMENTATION(serial_paper, "serial/paper", NULL, plan_training);
IMPLEMENTATION(openmp_paper, "openmp/paper", NULL, plan_training);
IMPLEMENTATION(serial_tuned, "serial/tuned", NULL, plan_training);
IMPLEMENTATION(openmp_tuned, "openmp/tuned", NULL, plan_training);

#if MLP_HAVE_CUDA
/* Skips launch shapes that only add idle blocks or threads, so one sweep serves all data sets. */
static bool plan_paper_launch(const struct mlp_trainer *trainer, const struct speedup_case *request,
                              struct speedup_memory *memory, struct speedup_error *error)
{
    const struct mlp_setup *setup = request->problem->data;
    const struct mlp_tuning tuning = tuning_of(request);
    const size_t rows = setup->problem.training.count;
    const int widest = mlp_network_widest(&setup->problem.network);
    if (!request->problem->reduced && (size_t)tuning.blocks > rows)
        return SPEEDUP_SKIP(error, "more blocks than the %zu training rows", rows);
    if (tuning.threads_per_block > widest)
        return SPEEDUP_SKIP(error, "more threads per block than the %d neurons of the widest layer",
                            widest);
    return plan_training(trainer, request, memory, error);
}

IMPLEMENTATION(cuda_paper, "cuda/paper", cuda_tuning, plan_paper_launch);
IMPLEMENTATION(cuda_tuned, "cuda/tuned", cuda_tuning, plan_training);
#else
static const struct speedup_implementation cuda_paper = {
    .name = "cuda/paper", .tuning = cuda_tuning, .unavailable = "built without CUDA"};
static const struct speedup_implementation cuda_tuned = {
    .name = "cuda/tuned", .tuning = cuda_tuning, .unavailable = "built without CUDA"};
#endif

const struct speedup_implementation *const mlp_implementations[MLP_IMPLEMENTATION_COUNT] = {
    &serial_paper, &openmp_paper, &cuda_paper, &serial_tuned, &openmp_tuned, &cuda_tuned,
};
