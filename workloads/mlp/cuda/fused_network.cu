/* Products of so few terms spend their time on the way to global memory and back. Here a block
 * takes a tile of rows through every layer and back in shared memory, where the weights also lie,
 * and keeps the gradient in registers for all its tiles. */
#include "mlp/cuda/async_copy.cuh"
#include "mlp/cuda/fused_network.cuh"
#include "mlp/cuda/layer_phases.cuh"
#include "mlp/cuda/narrow_thread.cuh"
#include "mlp/cuda/warp_product.cuh"

namespace
{

constexpr int WIDTH = 64, PITCH = WIDTH + QUAD, TILE_ROWS = 128, THREADS = NARROW_THREADS;
constexpr int EACH = 4, WARP_SIDE = EACH * WARP_POSITIONS, HALF_ROWS = TILE_ROWS / FUSED_HALVES;

struct fused_layers {
    layer first, second, last;
    bool has_second;
};

template <class Meeting> struct alignas(16) fused_memory {
    float first[WIDTH * PITCH], second[WIDTH * PITCH], second_by_neuron[WIDTH * PITCH];
    float tiles[3][TILE_ROWS * PITCH];
    Meeting meeting;
};

/* Starts to copy `lines` lines of a matrix, and fills the rest with zeros. */
template <int LINES, class Place>
__device__ void start_copies(float *to, const matrix &from, int lines, Place line_of)
{
    constexpr int LINES_AT_ONCE = THREADS * QUAD / WIDTH;
    const int top = threadIdx.x * QUAD / WIDTH, column = threadIdx.x * QUAD % WIDTH;
#pragma unroll
    for (int line = top; line - top < LINES; line += LINES_AT_ONCE)
        start_copy(to + line_of(line) * PITCH + column, from.at(line, column),
                   line < lines && column < from.pitch);
    end_copy_group();
}

template <bool IS_TF32> struct fused_products {
    using by_row = factor<PITCH, true, IS_TF32>;
    using by_term = factor<PITCH, false, IS_TF32>;
    using row_product = warp_product<by_row, by_term, EACH, EACH, IS_TF32>;

    /* A warp has a quarter of the weights, over half of a tile's rows. */
    struct gradient {
        const int half = threadIdx.x / (THREADS / FUSED_HALVES);
        const int first_input = threadIdx.x / 64 % 2 * WARP_SIDE,
                  first_neuron = threadIdx.x / 32 % 2 * WARP_SIDE;
        const int bias_neuron = threadIdx.x / 2 % WIDTH;
        warp_product<by_term, by_term, EACH, EACH, IS_TF32> weights;
        float bias = 0;

        __device__ void add(const float *inputs, const float *deltas)
        {
#pragma unroll 1
            for (int row = half * HALF_ROWS; row < (half + 1) * HALF_ROWS; row += STAGE_TERMS) {
                weights.add_stage(by_term{inputs}.from(row, first_input),
                                  by_term{deltas}.from(row, first_neuron));
                const float *const column =
                    deltas + (row + threadIdx.x % 2 * QUAD) * PITCH + bias_neuron;
#pragma unroll
                for (int line = 0; line < QUAD; line++)
                    bias += column[line * PITCH] + column[(line + 2 * QUAD) * PITCH];
            }
        }

        __device__ void store(const layer &current, const layer_batch &batch)
        {
            const gradient_phase phase = gradient_phase::of(current, batch, FLOATS);
            const int slice = blockIdx.x * FUSED_HALVES + half;
            weights.for_each_quad(
                first_input, first_neuron, [&](int input, int neuron, float4 sums) {
                    if (input < current.input_count && neuron < current.neuron_count)
                        phase.store(input, neuron, slice, sums);
                    return sums;
                });
            const float both = bias + __shfl_xor_sync(WHOLE_WARP, bias, 1);
            if (threadIdx.x % 2 == 0 && bias_neuron < current.neuron_count)
                phase.store_sum(bias_neuron, slice, both);
        }
    };

    const int first_row = threadIdx.x / 64 * WARP_SIDE,
              first_column = threadIdx.x / 32 % 2 * WARP_SIDE;

    static __device__ void start_weights(float *to, const matrix &from, int terms)
    {
        start_copies<WIDTH>(to, from, terms, [](unsigned term) {
            return term / STAGE_TERMS * STAGE_TERMS + by_term::line_of(term % STAGE_TERMS);
        });
    }

    __device__ row_product multiply(const float *rows, const float *weights, int terms) const
    {
        row_product product;
#pragma unroll 1
        for (int term = 0; term < terms; term += STAGE_TERMS)
            product.add_stage(by_row{rows}.from(term, first_row),
                              by_term{weights}.from(term, first_column));
        return product;
    }

    /* Rows and quads that do not exist become zero. What pads a quad meets only zero weights. */
    template <class Phase>
    __device__ void store(row_product &product, Phase phase, int rows, int columns) const
    {
        product.for_each_quad(first_row, first_column, [&](int row, int column, float4 sums) {
            const bool lacks_bias = std::is_same_v<Phase, forward_phase> && column >= columns;
            const float4 finished = phase.finish(row, lacks_bias ? 0 : column, sums);
            return row < rows && column < columns ? finished : float4{};
        });
        product.for_each_quad(first_row, first_column, [&](int row, int column, float4 quad) {
            phase.store(row, column, 0, quad);
            return quad;
        });
        __syncthreads();
    }

    __device__ void go_forwards(const layer &current, const float *inputs, const float *weights,
                                float *outputs, int rows) const
    {
        row_product product = multiply(inputs, weights, current.input_count);
        store(product, forward_phase{current.biases(), operand_writer(matrix{outputs, PITCH})},
              rows, current.neuron_count);
    }
};

template <class Last, bool IS_TF32>
__global__ void __launch_bounds__(THREADS, 1)
    train_fused_network(const __grid_constant__ fused_layers layers,
                        const __grid_constant__ layer_batch batch)
{
    extern __shared__ float4 shared_memory[];
    auto &shared = *reinterpret_cast<fused_memory<typename Last::meeting> *>(shared_memory);
    const layer &first = layers.first, &second = layers.second;
    const int begin = blockIdx.x * first.slice_rows,
              end = min(begin + first.slice_rows, batch.rows);
    const auto start_rows = [&](float *to, int top) {
        start_copies<TILE_ROWS>(to, {batch.inputs.at(top, 0), batch.inputs.pitch}, end - top,
                                [](int line) { return line; });
    };
    /* The second layer's tile is free first, so it takes the next inputs. */
    float *inputs = shared.tiles[0], *const hidden = shared.tiles[1], *later = shared.tiles[2];

    const fused_products<IS_TF32> products = {};
    start_rows(inputs, begin);
    products.start_weights(shared.first, first.by_input, first.input_count);
    if (layers.has_second) {
        products.start_weights(shared.second, second.by_input, second.input_count);
        products.start_weights(shared.second_by_neuron, second.by_neuron, second.neuron_count);
    }
    typename fused_products<IS_TF32>::gradient first_gradient, second_gradient;
    Last last = {layers.last, shared.meeting};
    last.load_weights();

#pragma unroll 1
    for (int top = begin; top < end; top += TILE_ROWS) {
        const int rows = min(end - top, TILE_ROWS), ahead = top + TILE_ROWS + threadIdx.x / 2;
        if (ahead < end)
            prefetch(batch.inputs.at(ahead, threadIdx.x % 2 * (batch.inputs.pitch / 2)));
        await_copy_groups<0>();
        products.go_forwards(first, inputs, shared.first, hidden, rows);
        if (layers.has_second)
            products.go_forwards(second, hidden, shared.second, later, rows);

        const matrix last_inputs = {layers.has_second ? later : hidden, PITCH};
        stored_source source = {last_inputs, operand_writer(last_inputs)};
#pragma unroll 1
        for (int row = 0; row < rows; row += last.rows_at_once())
            last.take_rows(source, batch.targets.from_line(top), row, rows);
        __syncthreads();

        if (layers.has_second) {
            second_gradient.add(hidden, later);
            auto errors = products.multiply(later, shared.second_by_neuron, second.neuron_count);
            __syncthreads();
            const operand_writer in_place(matrix{hidden, PITCH});
            products.store(errors, backward_phase{{in_place.to}, in_place}, rows,
                           second.input_count);
        }
        start_rows(later, top + TILE_ROWS);
        first_gradient.add(inputs, hidden);
        float *const used = inputs;
        inputs = later;
        later = used;
    }
    await_copy_groups<0>();
    first_gradient.store(first, batch);
    if (layers.has_second)
        second_gradient.store(second, batch);
    last.store_gradient(batch.adds);
}

struct fused_kernel {
    void (*function)(fused_layers, layer_batch);
    int shared_bytes;
};

fused_kernel kernel_for(int outputs, bool is_tf32)
{
    return with_narrow_thread(outputs, [&](auto *last) {
        using Last = std::remove_pointer_t<decltype(last)>;
        return fused_kernel{is_tf32 ? train_fused_network<Last, true>
                                    : train_fused_network<Last, false>,
                            sizeof(fused_memory<typename Last::meeting>)};
    });
}

} // namespace

bool can_fuse(const mlp_network *network, int shared_words)
{
    const int layers = network->layer_count, outputs = network->widths[layers];
    bool fits = (layers == 2 || layers == 3) && outputs <= NARROW_MOST_NEURONS;
    for (int index = 0; index < layers; index++)
        fits &= network->widths[index] <= WIDTH;
    return fits && kernel_for(outputs, false).shared_bytes <= shared_words * (int)sizeof(float);
}

int fused_slice_rows(int rows)
{
    return pieces_of(rows, TILE_ROWS * MULTIPROCESSORS) * TILE_ROWS;
}

double fused_cycles(const mlp_network *network, int rows, bool is_tf32)
{
    const int products = network->layer_count == 2 ? 2 : 5;
    return 4000 +
           fused_slice_rows(rows) / TILE_ROWS * (4000.0 + products * (is_tf32 ? 2500 : 6400));
}

cudaError_t queue_fused_network(cudaStream_t stream, const layer *layers, int layer_count,
                                const layer_batch &batch, bool is_tf32, mlp_shape *shape)
{
    const fused_layers all = {layers[0], layers[1], layers[layer_count - 1], layer_count > 2};
    const fused_kernel kernel = kernel_for(all.last.neuron_count, is_tf32);
    *shape = {THREADS, all.last.slices};
    const cudaError_t status = cudaFuncSetAttribute(
        kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize, kernel.shared_bytes);
    if (status != cudaSuccess)
        return status;
    kernel.function<<<shape->blocks, THREADS, kernel.shared_bytes, stream>>>(all, batch);
    return cudaGetLastError();
}
