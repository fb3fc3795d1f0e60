/* cuBLAS stores by columns, so it sees every matrix transposed, and the factors change places. */
#include "mlp/cuda/blas_layer.cuh"
#include "mlp/cuda/layer_phases.cuh"

namespace
{

constexpr float ZERO = 0, ONE = 1;

__global__ void fill_with_ones(float *values, int count)
{
    for (size_t index = sweep_first(); index < count; index += sweep_stride())
        values[index] = 1;
}

/* Ends a product as product.cuh would have. */
template <class Phase> __global__ void finish_sums(Phase phase, matrix sums, unsigned quads)
{
    const unsigned row_quads = sums.pitch / QUAD;
    for (unsigned quad = sweep_first(); quad < quads; quad += sweep_stride()) {
        const int row = quad / row_quads, column = quad % row_quads * QUAD;
        phase.store(row, column, 0, phase.finish(row, column, sums.quad(row, column)));
    }
}

template <class Phase>
bool finish(cudaStream_t stream, const Phase &phase, matrix sums, int rows, speedup_error *error)
{
    const unsigned quads = rows * (sums.pitch / QUAD);
    finish_sums<<<sweep_blocks(quads), SWEEP_THREADS, 0, stream>>>(phase, sums, quads);
    return cuda_check(cudaGetLastError(), "launching a layer's sigmoids", error);
}

/* Both factors run along the terms, which suits the tensor cores. */
bool multiply_rows(const blas &library, matrix rows, matrix weights, matrix result, int row_count,
                   int columns, int terms, speedup_error *error)
{
    return blas_check(library.multiply(library.handle, BLAS_TRANSPOSED, BLAS_AS_IS, columns,
                                       row_count, terms, &ONE, weights.values, weights.pitch, 0,
                                       rows.values, rows.pitch, 0, &ZERO, result.values,
                                       result.pitch, 0, 1),
                      "a layer's product", error);
}

} // namespace

bool blas_is_faster(int inputs, int neurons, int rows, bool is_tf32)
{
    return is_tf32 && inputs >= 256 && neurons >= 128 && (double)inputs * neurons * rows >= 2e9;
}

bool blas_queue::prepare(void *workspace, int rows, speedup_error *error) const
{
    fill_with_ones<<<sweep_blocks(rows), SWEEP_THREADS>>>(ones, rows);
    return device_finish(error) &&
           blas_check(library.set_workspace(library.handle, workspace, BLAS_WORKSPACE_BYTES),
                      "taking its workspace", error);
}

bool blas_queue::find_sums(const layer &current, const layer_batch &batch,
                           speedup_error *error) const
{
    return multiply_rows(library, batch.inputs, current.by_neuron, current.outputs, batch.rows,
                         current.neuron_count, current.input_count, error);
}

bool blas_queue::activate(const layer &current, const layer_batch &batch,
                          speedup_error *error) const
{
    return finish(stream, forward_phase::of(current, batch), current.outputs, batch.rows, error);
}

/* The rows that equal slices leave over join the first, which also gets the biases' gradient. */
bool blas_queue::find_gradient(const layer &current, const layer_batch &batch,
                               speedup_error *error) const
{
    const matrix &deltas = current.deltas, &inputs = batch.inputs, &parts = current.parts;
    const auto multiply = [&](int first, long long rows, int slices, bool adds) {
        return blas_check(library.multiply(library.handle, BLAS_AS_IS, BLAS_TRANSPOSED,
                                           current.neuron_count, current.input_count, rows, &ONE,
                                           deltas.at(first, 0), deltas.pitch, rows * deltas.pitch,
                                           inputs.at(first, 0), inputs.pitch, rows * inputs.pitch,
                                           adds ? &ONE : &ZERO, parts.values, parts.pitch,
                                           current.quad_count() * QUAD, slices),
                          "a layer's gradient", error);
    };
    const int left_over = batch.rows % current.slices;
    return multiply(0, batch.rows / current.slices, current.slices, batch.adds) &&
           (!left_over || multiply(batch.rows - left_over, left_over, 1, true)) &&
           blas_check(library.multiply_vector(library.handle, BLAS_AS_IS, current.neuron_count,
                                              batch.rows, &ONE, deltas.values, deltas.pitch, ones,
                                              1, batch.adds ? &ONE : &ZERO,
                                              parts.at(current.input_count, 0), 1),
                      "the biases' gradient", error);
}

bool blas_queue::pass_back(const layer &current, const layer_batch &batch,
                           speedup_error *error) const
{
    return multiply_rows(library, current.deltas, current.by_input, batch.input_deltas, batch.rows,
                         current.input_count, current.neuron_count, error) &&
           finish(stream, backward_phase::of(current, batch), batch.input_deltas, batch.rows,
                  error);
}
