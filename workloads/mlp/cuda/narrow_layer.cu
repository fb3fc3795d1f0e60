#include "mlp/cuda/narrow_layer.cuh"

#include "mlp/cuda/async_copy.cuh"
#include "mlp/cuda/narrow_thread.cuh"

namespace
{

constexpr int MOST_SLICES = 2 * MULTIPROCESSORS;

/* A block takes a slice of the rows. */
template <class Thread>
__global__ void __launch_bounds__(NARROW_THREADS, Thread::NEURONS < NARROW_MOST_NEURONS ? 2 : 1)
    train_narrow_layer(const __grid_constant__ layer last, layer_batch batch, matrix input_biases)
{
    __shared__ typename Thread::meeting shared;
    Thread mine = {last, shared};
    mine.load_weights();
    batch.rows = min((blockIdx.x + 1) * last.slice_rows, batch.rows);
#pragma unroll 1
    for (int first = blockIdx.x * last.slice_rows; first < batch.rows;
         first += mine.rows_at_once()) {
        const int ahead = first + mine.rows_at_once() + mine.group * Thread::ROWS;
#pragma unroll
        for (int row = 0; row < Thread::ROWS; row++)
            if (mine.has_inputs && ahead + row < batch.rows)
                prefetch(batch.inputs.at(ahead + row, mine.place * QUAD));
        mine.take_rows(batch, first, input_biases);
    }
    mine.store_gradient(batch.adds);
}

struct narrow_kernel {
    int rows;
    void (*function)(layer, layer_batch, matrix);
};

narrow_kernel kernel_for(int neurons)
{
    return with_narrow_thread(neurons, [](auto *thread) {
        using Thread = std::remove_pointer_t<decltype(thread)>;
        return narrow_kernel{Thread::ROWS, train_narrow_layer<Thread>};
    });
}

} // namespace

bool is_narrow_layer(int inputs, int neurons)
{
    return inputs <= NARROW_THREADS * QUAD && neurons <= NARROW_MOST_NEURONS;
}

int narrow_slice_rows(int inputs, int neurons, int rows)
{
    const int at_once = NARROW_THREADS / group_threads_for(inputs) * kernel_for(neurons).rows;
    return pieces_of(rows, at_once * MOST_SLICES) * at_once;
}

cudaError_t queue_narrow_layer(cudaStream_t stream, const layer &last, const layer_batch &batch,
                               matrix input_biases)
{
    const auto kernel = kernel_for(last.neuron_count).function;
    kernel<<<last.slices, NARROW_THREADS, 0, stream>>>(last, batch, input_biases);
    return cudaGetLastError();
}
