/* The register method: one hidden layer, with the weights and their gradient in registers.
 *
 * A group of 1 to 32 lanes takes a row, and each lane holds UNITS hidden neurons with all their
 * weights, in and out. The lanes meet only to add up the outputs, so forward and backward passes
 * are one run of arithmetic with a single load. Padding has zero weights and changes nothing. */
#include "mlp/cuda/epoch_loop.cuh"
#include "mlp/cuda/sigmoid.cuh"

namespace
{

template <int INPUTS, int OUTPUTS> struct alignas(INPUTS + OUTPUTS == 2 ? 8 : 16) record {
    float inputs[INPUTS];
    float targets[OUTPUTS];
};

/* One lane's weights, or their gradient, in the slots that register_plan.c assigns. */
template <int INPUTS, int UNITS, int OUTPUTS> struct lane_slots {
    static constexpr int PER_UNIT = 1 + INPUTS + OUTPUTS;
    static constexpr int COUNT = UNITS * PER_UNIT + OUTPUTS;
    float at[COUNT];

    __device__ float &bias(int unit)
    {
        return at[unit * PER_UNIT];
    }
    __device__ float &in(int unit, int input)
    {
        return at[unit * PER_UNIT + 1 + input];
    }
    __device__ float &out(int unit, int output)
    {
        return at[unit * PER_UNIT + 1 + INPUTS + output];
    }
    __device__ float &output_bias(int output)
    {
        return at[UNITS * PER_UNIT + output];
    }
};

template <int INPUTS, int UNITS, int OUTPUTS> struct lane_network {
    using row = record<INPUTS, OUTPUTS>;
    using slots = lane_slots<INPUTS, UNITS, OUTPUTS>;

    /* With one output, its weight is a factor of a unit's whole gradient, and is applied once. */
    static constexpr bool DEFERS_OUTPUT_WEIGHT = OUTPUTS == 1;

    slots weights; /* those into the hidden layer times TO_POWER */
    slots gradient;
    float hidden[UNITS];
    float deltas[OUTPUTS];

    __device__ void begin(int first_weight, int lane_bits)
    {
#pragma unroll
        for (int slot = 0; slot < slots::COUNT; slot++) {
            const bool is_hidden =
                slot < UNITS * slots::PER_UNIT && slot % slots::PER_UNIT <= INPUTS;
            const float weight = shared_at(first_weight + (slot << lane_bits));
            weights.at[slot] = is_hidden ? weight * TO_POWER : weight;
            gradient.at[slot] = 0;
        }
    }

    __device__ void find_hidden(const row &current)
    {
#pragma unroll
        for (int unit = 0; unit < UNITS; unit++) {
            hidden[unit] = weights.bias(unit);
#pragma unroll
            for (int input = 0; input < INPUTS; input++)
                hidden[unit] += weights.in(unit, input) * current.inputs[input];
        }
#pragma unroll
        for (int unit = 0; unit + 1 < UNITS; unit += 2)
            sigmoids_of_powers(hidden[unit], hidden[unit + 1]);
        if (UNITS % 2)
            hidden[UNITS - 1] = sigmoid_of_power(hidden[UNITS - 1]);
    }

    __device__ void find_deltas(const row &current, bool is_real, int lane_bits)
    {
        float sums[OUTPUTS];
#pragma unroll
        for (int output = 0; output < OUTPUTS; output++) {
            sums[output] = weights.output_bias(output);
#pragma unroll
            for (int unit = 0; unit < UNITS; unit++)
                sums[output] += weights.out(unit, output) * hidden[unit];
        }
        sum_over_lanes(sums, lane_bits);
#pragma unroll
        for (int output = 0; output < OUTPUTS; output++) {
            const float value = sigmoid(sums[output]);
            deltas[output] = is_real ? (value - current.targets[output]) * slope_at(value) : 0;
            gradient.output_bias(output) += deltas[output];
        }
    }

    __device__ void add_gradient(const row &current, int unit)
    {
        float error = 0;
#pragma unroll
        for (int output = 0; output < OUTPUTS; output++) {
            gradient.out(unit, output) += deltas[output] * hidden[unit];
            error += deltas[output] * weights.out(unit, output);
        }
        const float slope = slope_at(hidden[unit]);
        gradient.bias(unit) += slope * (DEFERS_OUTPUT_WEIGHT ? deltas[0] : error);
#pragma unroll
        for (int input = 0; input < INPUTS; input++)
            gradient.in(unit, input) += DEFERS_OUTPUT_WEIGHT
                                            ? slope * (deltas[0] * current.inputs[input])
                                            : (slope * error) * current.inputs[input];
    }

    __device__ void learn(const row &current, bool is_real, int lane_bits)
    {
        find_hidden(current);
        find_deltas(current, is_real, lane_bits);
#pragma unroll
        for (int unit = 0; unit < UNITS; unit++)
            add_gradient(current, unit);
    }

    __device__ void end(int first_part, int slot_stride, bool adds)
    {
#pragma unroll
        for (int slot = 0; slot < UNITS * slots::PER_UNIT; slot++)
            if (DEFERS_OUTPUT_WEIGHT && slot % slots::PER_UNIT <= INPUTS)
                gradient.at[slot] *= weights.out(slot / slots::PER_UNIT, 0);
        leave_parts(gradient.at, first_part, slot_stride, adds);
    }
};

template <int INPUTS, int UNITS, int OUTPUTS>
__global__ void __launch_bounds__(REGISTER_MAX_THREADS, 1)
    train_in_registers(const __grid_constant__ resident_arguments arguments)
{
    using network = lane_network<INPUTS, UNITS, OUTPUTS>;
    const register_plan &plan = arguments.plan.registers;
    const auto *rows = reinterpret_cast<const typename network::row *>(arguments.rows);
    const int last_row = arguments.plan.epoch.row_count - 1;
    const int lane = threadIdx.x & ((1 << plan.lane_bits) - 1);
    const int group = threadIdx.x >> plan.lane_bits, groups = blockDim.x >> plan.lane_bits;

    fill_shared_memory(arguments);
    run_epochs(arguments, [&] {
        int row = blockIdx.x * groups + group;
        for (int done = 0; done < plan.iterations; done += PASS_ITERATIONS) {
            network mine;
            auto next = rows[min(row, last_row)];
            mine.begin(plan.weights + lane, plan.lane_bits);
#pragma unroll 1
            for (int left = min(plan.iterations - done, PASS_ITERATIONS); left > 0; left--) {
                const auto current = next;
                const bool is_real = row <= last_row;
                row += gridDim.x * groups;
                next = rows[min(row, last_row)];
                mine.learn(current, is_real, plan.lane_bits);
            }
            mine.end(plan.parts + lane * plan.part_stride + group,
                     plan.part_stride << plan.lane_bits, done > 0);
        }
    });
}

} // namespace

#define LIST_KERNEL(inputs, units, outputs) train_in_registers<inputs, units, outputs>,

resident_kernel choose_register_kernel(const register_plan *plan)
{
    const resident_kernel kernels[] = {REGISTER_KERNELS(LIST_KERNEL)};
    return kernels[plan->kernel];
}
