/* A thread's part in a last layer of few neurons. A group of threads takes a few rows at a time.
 * Each keeps a quad of inputs, with their weights to all neurons and the gradient of those, and
 * they meet only to add up the neurons' sums. */
#ifndef MLP_CUDA_NARROW_THREAD_CUH
#define MLP_CUDA_NARROW_THREAD_CUH

#include "mlp/cuda/layer.cuh"
#include "mlp/cuda/sigmoid.cuh"
#include "mlp/cuda/sums.cuh"

#include <type_traits>

constexpr int NARROW_THREADS = 256, NARROW_MOST_NEURONS = 16;

/* At least a thread for each neuron, which fetches its targets. */
static __host__ __device__ inline int group_threads_for(int inputs)
{
    return max((inputs + QUAD * QUAD - 1) / (QUAD * QUAD) * QUAD, NARROW_MOST_NEURONS);
}

template <int NEURONS, int ROWS> struct meeting_place {
    static constexpr int SUMS = ROWS * NEURONS, MOST_GROUPS = NARROW_THREADS / NARROW_MOST_NEURONS;

    alignas(16) float shares[SUMS][NARROW_THREADS + 2 * QUAD]; /* the padding spreads the banks */
    alignas(16) float deltas[MOST_GROUPS][SUMS];
    float targets[MOST_GROUPS][SUMS];
};

template <int NEURONS_, int ROWS_> struct narrow_thread {
    static constexpr int NEURONS = NEURONS_, ROWS = ROWS_;
    using meeting = meeting_place<NEURONS, ROWS>;

    const layer &last;
    meeting &shared;
    const int group_threads = group_threads_for(last.input_count),
              groups = NARROW_THREADS / group_threads;
    const int group = threadIdx.x / group_threads, place = threadIdx.x % group_threads;
    const bool has_inputs = group < groups && place * QUAD < last.input_count;
    const bool has_neuron = group < groups && place < last.neuron_count;
    float weights[QUAD][NEURONS] = {}, gradient[QUAD][NEURONS] = {}, bias_gradient = 0;
    float inputs[ROWS][QUAD] = {};

    __device__ void load_weights()
    {
#pragma unroll
        for (int each = 0; each < QUAD; each++)
#pragma unroll
            for (int neuron = 0; neuron < NEURONS; neuron++)
                if (place * QUAD + each < last.input_count && neuron < last.neuron_count)
                    weights[each][neuron] = *last.by_input.at(place * QUAD + each, neuron);
    }

    /* Rows past the end repeat the last one, and get no delta. */
    __device__ void load_rows(const layer_batch &batch, int first)
    {
        float targets[ROWS];
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            const int line = min(first + row, batch.rows - 1);
            const float4 quad = has_inputs ? batch.inputs.quad(line, place * QUAD) : float4{};
            inputs[row][0] = quad.x, inputs[row][1] = quad.y;
            inputs[row][2] = quad.z, inputs[row][3] = quad.w;
            targets[row] = has_neuron ? *batch.targets.at(line, place) : 0;
        }
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            if (has_neuron)
                shared.targets[group][row * NEURONS + place] = targets[row];
    }

    __device__ void activate(const matrix &input_biases)
    {
#pragma unroll
        for (int each = 0; each < QUAD; each++) {
            const float bias = has_inputs ? *input_biases.at(0, place * QUAD + each) : 0;
#pragma unroll
            for (int row = 0; row < ROWS; row++)
                inputs[row][each] = sigmoid(inputs[row][each] + bias);
        }
    }

    __device__ void share_sums() const
    {
#pragma unroll
        for (int sum = 0; sum < meeting::SUMS; sum++) {
            float share = 0;
#pragma unroll
            for (int each = 0; each < QUAD; each++)
                share += inputs[sum / NEURONS][each] * weights[each][sum % NEURONS];
            shared.shares[sum][threadIdx.x] = share;
        }
    }

    /* `first` is the first group's first row. */
    __device__ void find_deltas(int first, int end) const
    {
        const int count = groups * meeting::SUMS;
        const int lane_bits = min(31 - __clz(max(NARROW_THREADS / count, 1)), 5);
        const auto add_shares = [&](int index, int lane) {
            const auto *shares = reinterpret_cast<const float4 *>(
                &shared.shares[index % meeting::SUMS][index / meeting::SUMS * group_threads]);
            float sum = 0;
#pragma unroll 2
            for (int quad = lane; quad < group_threads / QUAD; quad += 1 << lane_bits)
                sum += (shares[quad].x + shares[quad].y) + (shares[quad].z + shares[quad].w);
            return sum;
        };
        sum_each(0, count, lane_bits, add_shares, [&](int index, float sum) {
            const int neuron = index % NEURONS, owner = index / meeting::SUMS;
            float delta = 0;
            if (neuron < last.neuron_count && first + index / NEURONS < end) {
                const float output = sigmoid(sum + *last.biases().at(0, neuron));
                delta = (output - shared.targets[owner][index % meeting::SUMS]) * slope_at(output);
            }
            shared.deltas[owner][index % meeting::SUMS] = delta;
        });
    }

    __device__ void pass_back(const layer_batch &batch, int first)
    {
        const float *deltas = shared.deltas[min(group, groups - 1)];
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            float errors[QUAD] = {};
#pragma unroll
            for (int each = 0; each < QUAD; each++) {
#pragma unroll
                for (int neuron = 0; neuron < NEURONS; neuron++) {
                    gradient[each][neuron] += inputs[row][each] * deltas[row * NEURONS + neuron];
                    errors[each] += weights[each][neuron] * deltas[row * NEURONS + neuron];
                }
                errors[each] *= slope_at(inputs[row][each]);
            }
            bias_gradient += has_neuron ? deltas[row * NEURONS + place] : 0;
            if (has_inputs && first + row < batch.rows)
                batch.input_deltas.quad(first + row, place * QUAD) = {errors[0], errors[1],
                                                                      errors[2], errors[3]};
        }
    }

    __device__ int rows_at_once() const
    {
        return groups * ROWS;
    }

    /* The whole block must call this. `input_biases` are as for queue_narrow_layer. */
    __device__ void take_rows(const layer_batch &batch, int first, const matrix &input_biases)
    {
        load_rows(batch, first + group * ROWS);
        if (input_biases.values)
            activate(input_biases);
        share_sums();
        __syncthreads();
        find_deltas(first, batch.rows);
        __syncthreads();
        pass_back(batch, first + group * ROWS);
    }

    /* Adds up one line of shares over the groups. */
    __device__ void store_part(int line, int from_place, int input, int neuron, bool adds) const
    {
        float &part = *last.parts.at(blockIdx.x * (last.input_count + 1) + input, neuron);
        float sum = adds ? part : 0;
        for (int other = 0; other < groups; other++)
            sum += shared.shares[line][other * group_threads + from_place];
        part = sum;
    }

    __device__ void store_gradient(bool adds) const
    {
#pragma unroll
        for (int each = 0; each < QUAD; each++) {
#pragma unroll
            for (int neuron = 0; neuron < NEURONS; neuron++)
                shared.shares[neuron][threadIdx.x] = gradient[each][neuron];
            shared.shares[NEURONS][threadIdx.x] = bias_gradient;
            __syncthreads();
#pragma unroll 1
            for (int index = threadIdx.x; index < group_threads * NEURONS;
                 index += NARROW_THREADS) {
                const int neuron = index % NEURONS, input = index / NEURONS * QUAD + each;
                if (neuron < last.neuron_count && input < last.input_count)
                    store_part(neuron, index / NEURONS, input, neuron, adds);
            }
            if (each == 0 && int(threadIdx.x) < last.neuron_count)
                store_part(NEURONS, threadIdx.x, last.input_count, threadIdx.x, adds);
            __syncthreads();
        }
    }
};

/* Calls choose(a null pointer to the kind of thread that suits so many neurons). */
template <class Choose> auto with_narrow_thread(int neurons, Choose choose)
{
    if (neurons <= 1)
        return choose(static_cast<narrow_thread<1, 8> *>(nullptr));
    if (neurons <= 4)
        return choose(static_cast<narrow_thread<4, 4> *>(nullptr));
    if (neurons <= 10)
        return choose(static_cast<narrow_thread<10, 4> *>(nullptr));
    return choose(static_cast<narrow_thread<NARROW_MOST_NEURONS, 2> *>(nullptr));
}

#endif
