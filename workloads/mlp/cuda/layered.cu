/* Trains any network with three matrix products per layer: forwards, backwards and the gradient.
 *
 * Rows go through in batches, which bounds the memory for outputs and deltas, and a batch's
 * gradient is summed in slices of rows, which keeps long sums accurate and the GPU full. An epoch
 * is captured once as a graph, then replayed. */
#include "base/error.h"
#include "mlp/cuda/fused_network.cuh"
#include "mlp/cuda/layered.cuh"
#include "mlp/cuda/narrow_layer.cuh"
#include "mlp/cuda/plan.h"
#include "mlp/cuda/products.cuh"
#include "mlp/network.h"

#include <stdlib.h>

namespace
{

constexpr size_t BATCH_WORDS = 1 << 26;
constexpr size_t MIN_BATCH_ROWS = 128, MAX_BATCH_ROWS = 1 << 17;

/* ---- Sizes ----------------------------------------------------------------------------------- */

int padded(int width)
{
    return pieces_of(width, QUAD) * QUAD;
}

int batch_rows(const mlp_problem *problem)
{
    size_t words_per_row = 0;
    for (int index = 1; index <= problem->network.layer_count; index++)
        words_per_row += padded(problem->network.widths[index]);
    const size_t most = min(max(BATCH_WORDS / words_per_row, MIN_BATCH_ROWS), MAX_BATCH_ROWS);
    const size_t batches = (problem->training.count + most - 1) / most;
    return (int)((problem->training.count + batches - 1) / batches);
}

/* What the layers' methods follow from. */
struct method_choice {
    const mlp_problem *problem;
    bool is_tf32, is_fused;
    blas_use use;

    layer_method of(int index) const
    {
        const int inputs = problem->network.widths[index],
                  neurons = problem->network.widths[index + 1];
        if (is_fused)
            return LAYER_FUSED;
        if (index > 0 && index == problem->network.layer_count - 1 &&
            is_narrow_layer(inputs, neurons))
            return LAYER_NARROW;
        const bool is_faster = blas_is_faster(inputs, neurons, batch_rows(problem), is_tf32);
        return use == BLAS_ALWAYS || (use == BLAS_WHERE_FASTER && is_faster) ? LAYER_BY_BLAS
                                                                             : LAYER_BY_PRODUCTS;
    }

    bool wants_blas() const
    {
        for (int index = 0; index < problem->network.layer_count; index++)
            if (of(index) == LAYER_BY_BLAS)
                return true;
        return false;
    }
};

/* Hands out the scratch space, or without one only counts it. */
struct scratch_space {
    const method_choice &methods;
    float *start;
    const mlp_problem *problem = methods.problem;
    size_t words = 0;

    matrix take(size_t lines, int width)
    {
        constexpr size_t ALIGNMENT = 64; /* cuBLAS wants 256 bytes */
        const matrix taken = {start ? start + words : nullptr, padded(width)};
        words += (lines * taken.pitch + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        return taken;
    }

    int slice_rows(const layer &current, int rows) const
    {
        const int inputs = current.input_count, neurons = current.neuron_count;
        if (current.method == LAYER_FUSED)
            return fused_slice_rows(rows);
        if (current.method == LAYER_NARROW)
            return narrow_slice_rows(inputs, neurons, rows);
        return current.method == LAYER_BY_BLAS
                   ? min(rows, BLAS_SLICE_ROWS)
                   : gradient_slice_rows(inputs, neurons, rows, methods.is_tf32);
    }

    layer take_layer(int index)
    {
        const int rows = batch_rows(problem);
        const bool is_last = index + 1 == problem->network.layer_count;
        layer taken = {};
        taken.method = methods.of(index);
        const int inputs = taken.input_count = problem->network.widths[index];
        const int neurons = taken.neuron_count = problem->network.widths[index + 1];
        taken.slice_rows = slice_rows(taken, rows);
        taken.slices = pieces_of(rows, taken.slice_rows);
        if (taken.method == LAYER_FUSED && !is_last)
            taken.slices *= FUSED_HALVES;
        taken.team_bits = 1;
        while (taken.team_bits < 5 && 16 << taken.team_bits < taken.slices)
            taken.team_bits++;
        /* Deltas replace the outputs, except where cuBLAS would write before the slope is read. */
        if (taken.method == LAYER_BY_PRODUCTS || taken.method == LAYER_BY_BLAS)
            taken.outputs = taken.deltas = take(rows, neurons);
        if (!is_last && methods.of(index + 1) == LAYER_BY_BLAS)
            taken.deltas = take(rows, neurons);
        taken.by_input = take(inputs + 1, neurons);
        if (taken.method == LAYER_BY_BLAS || (taken.method != LAYER_NARROW && index > 0))
            taken.by_neuron = take(neurons, inputs);
        taken.parts = take((size_t)taken.slices * (inputs + 1), neurons);
        return taken;
    }

    /* The rows are copied only if they need padding. */
    matrix take_rows(float *unpadded)
    {
        const int width = problem->network.widths[0];
        return width % QUAD ? take(problem->training.count, width) : matrix{unpadded, width};
    }

    float *take_for_blas(size_t count)
    {
        return methods.wants_blas() ? take(1, count).values : nullptr;
    }
};

size_t scratch_words(const method_choice &methods)
{
    const mlp_problem *problem = methods.problem;
    scratch_space space = {methods, nullptr};
    space.take_rows(nullptr);
    space.take_for_blas(BLAS_WORKSPACE_BYTES / sizeof(float));
    space.take_for_blas(batch_rows(problem));
    for (int index = 0; index < problem->network.layer_count; index++)
        space.take_layer(index);
    return space.words;
}

/* ---- Recording an epoch ---------------------------------------------------------------------- */

struct recorder {
    layered_launch *launch;
    const device_problem *problem;
    product_queue *products;
    layer *layers;
    int layer_count;
    speedup_error *error;

    bool place_layers(const method_choice &methods) const
    {
        scratch_space space = {methods, launch->scratch};
        launch->rows = space.take_rows(problem->inputs);
        float *const workspace = space.take_for_blas(BLAS_WORKSPACE_BYTES / sizeof(float));
        launch->blas.ones = space.take_for_blas(batch_rows(problem->host));
        size_t weights_before = 0, most_threads = 0;
        for (int index = 0; index < layer_count; index++) {
            layer &current = layers[index] = space.take_layer(index);
            current.weights = problem->weights + weights_before;
            current.steps = problem->steps + weights_before;
            weights_before += mlp_layer_weights(&problem->host->network, index);
            most_threads = max(most_threads, current.quad_count() << current.team_bits);
        }
        launch->sweep = dim3(sweep_blocks(most_threads), layer_count);
        CUDA_TRY(cudaMemcpy(launch->layers, layers, layer_count * sizeof *layers,
                            cudaMemcpyHostToDevice),
                 error);
        return !workspace || launch->blas.prepare(workspace, batch_rows(problem->host), error);
    }

    layer_batch batch_of(int index, size_t first_row, int rows) const
    {
        const int outputs = layers[layer_count - 1].neuron_count;
        layer_batch batch = {rows, first_row > 0, launch->rows, {}, {}};
        batch.inputs.values += first_row * batch.inputs.pitch;
        if (index > 0) {
            batch.inputs = layers[index - 1].outputs;
            batch.input_deltas = layers[index - 1].deltas;
        }
        if (index == layer_count - 1)
            batch.targets = {problem->targets + first_row * outputs, outputs};
        return batch;
    }

    /* A narrow layer adds the sigmoids that cuBLAS left out, which saves a pass. */
    bool leaves_sums(int index) const
    {
        return layers[index].method == LAYER_BY_BLAS && index + 1 < layer_count &&
               layers[index + 1].method == LAYER_NARROW;
    }

    bool go_forwards(int index, const layer_batch &batch) const
    {
        const layer &current = layers[index];
        if (current.method == LAYER_NARROW) {
            const matrix biases = leaves_sums(index - 1) ? layers[index - 1].biases() : matrix{};
            return cuda_check(queue_narrow_layer(launch->stream, current, batch, biases),
                              "launching the last layer", error);
        }
        if (current.method == LAYER_BY_BLAS)
            return launch->blas.find_sums(current, batch, error) &&
                   (leaves_sums(index) || launch->blas.activate(current, batch, error));
        queue_product(
            products, launch->stream, forward_phase::of(current, batch),
            {batch.rows, current.neuron_count, current.input_count, current.input_count, 1});
        return true;
    }

    bool go_backwards(int index, const layer_batch &batch) const
    {
        const layer &current = layers[index];
        if (current.method == LAYER_NARROW)
            return true;
        if (batch.targets.values) {
            const unsigned blocks = sweep_blocks((size_t)batch.rows * current.neuron_count);
            find_last_deltas<<<blocks, SWEEP_THREADS, 0, launch->stream>>>(current, batch);
            CUDA_TRY(cudaGetLastError(), error);
        }
        if (current.method == LAYER_BY_BLAS)
            return launch->blas.find_gradient(current, batch, error) &&
                   (index == 0 || launch->blas.pass_back(current, batch, error));
        queue_product(products, launch->stream, gradient_phase::of(current, batch),
                      {current.input_count, current.neuron_count, batch.rows, current.slice_rows,
                       current.slices});
        if (index > 0)
            queue_product(
                products, launch->stream, backward_phase::of(current, batch),
                {batch.rows, current.input_count, current.neuron_count, current.neuron_count, 1});
        return true;
    }

    bool record_fused_batch(size_t first_row, int rows) const
    {
        layer_batch batch = batch_of(0, first_row, rows);
        batch.targets = batch_of(layer_count - 1, first_row, rows).targets;
        return cuda_check(queue_fused_network(launch->stream, layers, layer_count, batch,
                                              products->is_tf32, &products->largest),
                          "launching the network", error);
    }

    bool record_batch(size_t first_row, int rows) const
    {
        if (layers[0].method == LAYER_FUSED)
            return record_fused_batch(first_row, rows);
        bool ok = true;
        for (int index = 0; ok && index < layer_count; index++)
            ok = go_forwards(index, batch_of(index, first_row, rows));
        for (int index = layer_count - 1; ok && index >= 0; index--)
            ok = go_backwards(index, batch_of(index, first_row, rows));
        return ok;
    }

    bool record_epoch() const
    {
        const size_t row_count = problem->host->training.count, rows = batch_rows(problem->host);
        CUDA_TRY(cudaStreamBeginCapture(launch->stream, cudaStreamCaptureModeThreadLocal), error);
        bool ok = true;
        for (size_t first_row = 0; ok && first_row < row_count; first_row += rows)
            ok = record_batch(first_row, (int)min(rows, row_count - first_row));
        update_weights<<<launch->sweep, SWEEP_THREADS, 0, launch->stream>>>(launch->layers,
                                                                            problem->rule);
        const cudaError_t ended = cudaStreamEndCapture(launch->stream, &launch->graph);
        launch->shape = products->largest;
        launch->shape.library = launch->blas.library.handle ? launch->blas.library.name : nullptr;
        return ok && cuda_check(products->status, "launching a matrix product", error) &&
               cuda_check(ended, "recording an epoch", error);
    }
};

/* The use becomes BLAS_NEVER where no layer wants the library, there is none, or a launch shape is
 * requested, which it would ignore. */
bool open_blas(layered_launch *launch, method_choice *methods, bool has_shape, speedup_error *error)
{
    constexpr int CUDA_MAJOR = CUDART_VERSION / 1000;
    launch->blas.stream = launch->stream;
    if (!blas_read_use(&methods->use, error))
        return false;
    if (has_shape && methods->use == BLAS_WHERE_FASTER)
        methods->use = BLAS_NEVER;
    methods->is_fused &= methods->use != BLAS_ALWAYS;
    if (methods->wants_blas() &&
        !blas_open(&launch->blas.library, CUDA_MAJOR, launch->stream, methods->is_tf32, error))
        return false;
    if (launch->blas.library.handle)
        return true;
    if (methods->use == BLAS_ALWAYS)
        return SPEEDUP_SKIP(error, "SPEEDUP_CUBLAS is always, but libcublas.so.%d cannot be loaded",
                            CUDA_MAJOR);
    methods->use = BLAS_NEVER;
    return true;
}

} // namespace

double layered_bytes(const mlp_problem *problem, const mlp_tuning *tuning)
{
    const bool is_tf32 = tuning->allows_tf32, is_fused = can_fuse(&problem->network, SHARED_WORDS);
    blas_use use = BLAS_NEVER;
    speedup_error reported_when_opening;
    (void)blas_read_use(&use, &reported_when_opening);
    return sizeof(float) *
           (double)max(scratch_words({problem, is_tf32, false, use}),
                       max(scratch_words({problem, is_tf32, false, BLAS_NEVER}),
                           scratch_words({problem, is_tf32, is_fused, BLAS_NEVER})));
}

bool layered_open(layered_launch *launch, const device_problem *problem, const mlp_tuning *tuning,
                  bool is_fused, speedup_error *error)
{
    product_queue products;
    if (!product_queue_open(&products, tuning, error))
        return false;
    CUDA_TRY(cudaStreamCreate(&launch->stream), error);
    method_choice methods = {problem->host, products.is_tf32, is_fused, BLAS_NEVER};
    if (!open_blas(launch, &methods, mlp_requests_shape(tuning), error))
        return false;
    const int layer_count = problem->host->network.layer_count;
    const size_t words = scratch_words(methods);
    if (!device_allocate(&launch->scratch, words, error) ||
        !device_allocate(&launch->layers, layer_count, error))
        return false;
    CUDA_TRY(cudaMemset(launch->scratch, 0, words * sizeof *launch->scratch), error);

    auto *layers = (layer *)calloc(layer_count, sizeof(layer));
    if (!layers)
        return FAIL_NO_MEMORY(error);
    const recorder epoch = {launch, problem, &products, layers, layer_count, error};
    const bool recorded = epoch.place_layers(methods) && epoch.record_epoch();
    free(layers);
    if (!recorded)
        return false;
    CUDA_TRY(cudaGraphInstantiateWithFlags(&launch->epoch, launch->graph, 0), error);
    CUDA_TRY(cudaGraphUpload(launch->epoch, launch->stream), error);
    return device_finish(error);
}

bool layered_load(const layered_launch *launch, const device_problem *problem, speedup_error *error)
{
    const size_t row_bytes = problem->host->network.widths[0] * sizeof(float);
    if (launch->rows.values != problem->inputs)
        CUDA_TRY(cudaMemcpy2D(launch->rows.values, launch->rows.pitch * sizeof(float),
                              problem->inputs, row_bytes, row_bytes, problem->host->training.count,
                              cudaMemcpyDeviceToDevice),
                 error);
    spread_weights<<<launch->sweep, SWEEP_THREADS>>>(launch->layers);
    return device_finish(error);
}

bool layered_train(const layered_launch *launch, int64_t epochs, speedup_error *error)
{
    for (int64_t epoch = 0; epoch < epochs; epoch++)
        CUDA_TRY(cudaGraphLaunch(launch->epoch, launch->stream), error);
    return device_finish(error);
}

bool layered_gather(const layered_launch *launch, speedup_error *error)
{
    gather_weights<<<launch->sweep, SWEEP_THREADS>>>(launch->layers);
    return device_finish(error);
}

void layered_close(layered_launch *launch)
{
    if (launch->epoch)
        cudaGraphExecDestroy(launch->epoch);
    if (launch->graph)
        cudaGraphDestroy(launch->graph);
    blas_close(&launch->blas.library);
    if (launch->stream)
        cudaStreamDestroy(launch->stream);
    cudaFree(launch->layers);
    cudaFree(launch->scratch);
}
