/* The register method for two narrow hidden layers: a thread takes a row through the whole network,
 * and holds all the weights and their gradient. Padding has zero weights and changes nothing. */
#include "mlp/cuda/epoch_loop.cuh"
#include "mlp/cuda/record.cuh"
#include "mlp/cuda/sigmoid.cuh"

namespace
{

/* Its slots are, for each neuron, the bias and then the inputs. */
template <int INPUTS, int NEURONS> struct layer {
    static constexpr int SLOTS = NEURONS * (1 + INPUTS);

    float weights[SLOTS]; /* times TO_POWER */
    float gradient[SLOTS];

    static __device__ int bias(int neuron)
    {
        return neuron * (1 + INPUTS);
    }

    __device__ void begin(int first_weight)
    {
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++) {
            weights[slot] = shared_at(first_weight + slot) * TO_POWER;
            gradient[slot] = 0;
        }
    }

    __device__ void forward(const float (&inputs)[INPUTS], float (&outputs)[NEURONS]) const
    {
#pragma unroll
        for (int neuron = 0; neuron < NEURONS; neuron++) {
            float power = weights[bias(neuron)];
#pragma unroll
            for (int input = 0; input < INPUTS; input++)
                power += weights[bias(neuron) + 1 + input] * inputs[input];
            outputs[neuron] = reciprocal(1 + two_to_the(power));
        }
    }

    __device__ void add_gradient(const float (&inputs)[INPUTS], const float (&deltas)[NEURONS])
    {
#pragma unroll
        for (int neuron = 0; neuron < NEURONS; neuron++) {
            gradient[bias(neuron)] += deltas[neuron];
#pragma unroll
            for (int input = 0; input < INPUTS; input++)
                gradient[bias(neuron) + 1 + input] += deltas[neuron] * inputs[input];
        }
    }

    /* Also turns the inputs into the deltas of the layer before, times one more TO_POWER. */
    __device__ void backward(float (&inputs)[INPUTS], const float (&deltas)[NEURONS])
    {
        add_gradient(inputs, deltas);
#pragma unroll
        for (int input = 0; input < INPUTS; input++) {
            float error = weights[bias(0) + 1 + input] * deltas[0];
#pragma unroll
            for (int neuron = 1; neuron < NEURONS; neuron++)
                error += weights[bias(neuron) + 1 + input] * deltas[neuron];
            inputs[input] = error * slope_at(inputs[input]);
        }
    }

    __device__ void end(float scale, int first_part, int slot_stride, bool adds)
    {
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++)
            gradient[slot] *= scale;
        leave_parts(gradient, first_part, slot_stride, adds);
    }
};

template <int INPUTS, int UNITS, int OUTPUTS> struct thread_network {
    using row = record<INPUTS, OUTPUTS>;

    layer<INPUTS, UNITS> first;
    layer<UNITS, UNITS> second;
    layer<UNITS, OUTPUTS> last;

    __device__ void begin(int first_weight)
    {
        first.begin(first_weight);
        second.begin(first_weight + first.SLOTS);
        last.begin(first_weight + first.SLOTS + second.SLOTS);
    }

    __device__ void add_row(const row &values)
    {
        float lower[UNITS], upper[UNITS], outputs[OUTPUTS];
        first.forward(values.inputs, lower);
        second.forward(lower, upper);
        last.forward(upper, outputs);
#pragma unroll
        for (int output = 0; output < OUTPUTS; output++)
            outputs[output] =
                (outputs[output] - values.targets[output]) * slope_at(outputs[output]);
        last.backward(upper, outputs);
        second.backward(lower, upper);
        first.add_gradient(values.inputs, lower);
    }

    __device__ void end(int first_part, int stride, bool adds)
    {
        first.end(1 / (TO_POWER * TO_POWER), first_part, stride, adds);
        second.end(1 / TO_POWER, first_part + first.SLOTS * stride, stride, adds);
        last.end(1, first_part + (first.SLOTS + second.SLOTS) * stride, stride, adds);
    }
};

template <int INPUTS, int UNITS, int OUTPUTS>
__global__ void __launch_bounds__(TWO_LAYER_MAX_THREADS, 1)
    train_two_layers(const __grid_constant__ resident_arguments arguments)
{
    using network = thread_network<INPUTS, UNITS, OUTPUTS>;
    const register_plan &plan = arguments.plan.registers;
    const auto *rows = reinterpret_cast<const typename network::row *>(arguments.rows);
    const int last_row = arguments.plan.epoch.row_count - 1;
    const int row_stride = gridDim.x * blockDim.x;

    fill_shared_memory(arguments);
    run_epochs(arguments, [&] {
        int row = blockIdx.x * blockDim.x + threadIdx.x;
        auto next = rows[min(row, last_row)];
        for (int done = 0; done < plan.iterations; done += PASS_ITERATIONS) {
            network mine;
            mine.begin(plan.weights);
#pragma unroll 1
            for (int left = PASS_ITERATIONS; left > 0 && row <= last_row; left--) {
                const auto values = next;
                row += row_stride;
                next = rows[min(row, last_row)];
                mine.add_row(values);
            }
            mine.end(plan.parts + threadIdx.x, plan.part_stride, done > 0);
        }
    });
}

} // namespace

#define LIST_KERNEL(inputs, units, outputs) train_two_layers<inputs, units, outputs>,

resident_kernel choose_two_layer_kernel(const register_plan *plan)
{
    const resident_kernel kernels[] = {TWO_LAYER_KERNELS(LIST_KERNEL)};
    return kernels[plan->kernel];
}
