#include "mlp/adapter.h"

#include "base/error.h"
#include "base/opencl.h"
#include "common/implementation.h"
#include "mlp/parameters.h"
#include "mlp/score.h"
#include "mlp/setup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct training {
    const struct mlp_trainer *trainer;
    void *state;
    const struct mlp_setup *setup;
    struct mlp_tuning tuning;
    float weights[];
};

static struct mlp_tuning tuning_of(const struct speedup_case *request)
{
    const char *matmul = text_or_null(request, MLP_MATMUL);
    return (struct mlp_tuning){
        .threads = request->threads,
        .threads_per_block = tuning_or_zero(request, MLP_THREADS_PER_BLOCK),
        .blocks = tuning_or_zero(request, MLP_BLOCKS),
        .device = text_or_null(request, MLP_DEVICE),
        .allows_tf32 = matmul && strcmp(matmul, "tf32") == 0,
    };
}

/* Skips launch shapes that only add idle blocks or threads, so one sweep serves all data sets. */
static bool check_paper_launch(const struct speedup_case *request, struct speedup_error *error)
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
    return true;
}

bool mlp_adapter_plan(const struct mlp_trainer *trainer, const struct speedup_case *request,
                      struct speedup_memory *memory, struct speedup_error *error)
{
    const bool is_paper_on_device =
        (HAVE_CUDA && trainer == &mlp_cuda_paper) || trainer == &mlp_opencl_paper;
    if (is_paper_on_device && !check_paper_launch(request, error))
        return false;
    const struct mlp_setup *setup = request->problem->data;
    const struct mlp_dataset *dataset = &setup->dataset;
    const struct mlp_tuning tuning = tuning_of(request);
    const size_t values = (dataset->training.count + dataset->test.count) *
                          (size_t)(dataset->inputs + dataset->outputs);
    *memory = trainer->memory(&setup->problem, &tuning);
    memory->host_bytes += (double)((values + setup->problem.network.weight_count) * sizeof(float));
    return true;
}

bool mlp_adapter_open(const struct mlp_trainer *trainer, const struct speedup_case *request,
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

bool mlp_adapter_load(void *state, struct speedup_error *error)
{
    struct training *training = state;
    for (size_t i = 0; i < training->setup->problem.network.weight_count; i++)
        training->weights[i] = NAN;
    return training->trainer->load(training->state, error);
}

bool mlp_adapter_run(void *state, int64_t epochs, struct speedup_error *error)
{
    struct training *training = state;
    return training->trainer->train(training->state, epochs, error);
}

bool mlp_adapter_fetch(void *state, struct speedup_error *error)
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

bool mlp_adapter_output(void *state, struct speedup_output *output, struct speedup_error *error)
{
    const struct training *training = state;
    const struct mlp_dataset *dataset = &training->setup->dataset;
    output->answer_type = SPEEDUP_FLOATS;
    output->answer = training->weights;
    output->answer_count = training->setup->problem.network.weight_count;
    output->fewest_steps = 1; /* no trainer blocks epochs, or leaves work to the first */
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
    if (training->trainer->device) {
        const struct opencl_device *device = training->trainer->device(training->state);
        columns[MLP_DEVICE_NAME] = speedup_text(device->name);
        columns[MLP_DEVICE_TYPE] = speedup_text(device->type);
    }
    return output->diverged || add_results(training, columns, error);
}

void mlp_adapter_close(void *state)
{
    struct training *training = state;
    if (training->state)
        training->trainer->close(training->state);
    free(training);
}
