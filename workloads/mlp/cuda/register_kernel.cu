/* The register method: one hidden layer, with the weights and their gradient in registers.
 *
 * A group of 1 to 32 lanes takes a row, and each lane holds UNITS hidden neurons with all their
 * weights, in and out. The lanes meet only to add up the outputs, so forward and backward passes
 * are one run of arithmetic with a single load. Padding has zero weights and changes nothing. */
#include "mlp/cuda/epoch_loop.cuh"
#include "mlp/cuda/record.cuh"
#include "mlp/cuda/sigmoid.cuh"

namespace
{

/* One lane's weights, or their gradient, in the slots that register_plan.c assigns. */
template <int INPUTS, int UNITS, int OUTPUTS> struct lane_slots {
    static constexpr int PER_UNIT = 1 + INPUTS + OUTPUTS;
    static constexpr int COUNT = UNITS * PER_UNIT + OUTPUTS;
    float at[COUNT];

    /* Whether the slot is a hidden unit's bias or one of its inputs. */
    static __device__ bool leads_in(int slot)
    {
        return slot < UNITS * PER_UNIT && slot % PER_UNIT <= INPUTS;
    }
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

    /* With one output, its weight is a factor of a unit's whole gradient, and can be applied once.
     * That saves a product per unit and costs one per input. */
    static constexpr bool DEFERS_OUTPUT_WEIGHT = OUTPUTS == 1 && INPUTS <= UNITS;

    slots weights; /* those into the hidden layer times TO_POWER */
    slots gradient;

    /* A row halfway through its sigmoids. */
    struct started {
        row values;
        bool is_real;
        float exponentials[UNITS];
    };

    /* A row between its two passes. */
    struct forwarded {
        row values;
        bool is_real;
        float hidden[UNITS];
        float sums[OUTPUTS];
    };

    __device__ void begin(int first_weight)
    {
        quad loaded;
#pragma unroll
        for (int slot = 0; slot < slots::COUNT; slot++) {
            if (slot % 4 == 0)
                loaded = shared_at<quad>(first_weight + slot);
            weights.at[slot] = loaded.at[slot % 4] * (slots::leads_in(slot) ? TO_POWER : 1);
            gradient.at[slot] = 0;
        }
    }

    __device__ started start(const row &values, bool is_real)
    {
        started result = {values, is_real, {}};
#pragma unroll
        for (int unit = 0; unit < UNITS; unit++) {
            float power = weights.bias(unit);
#pragma unroll
            for (int input = 0; input < INPUTS; input++)
                power += weights.in(unit, input) * values.inputs[input];
            result.exponentials[unit] = capped_exponential(power);
        }
        return result;
    }

    /* Each group of sigmoids has a sum of its own, which need not wait for the other groups. */
    __device__ float weigh(const float (&hidden)[UNITS], int output)
    {
        constexpr int GROUPS = (UNITS + SIGMOID_GROUP - 1) / SIGMOID_GROUP;
        float sums[GROUPS] = {weights.output_bias(output)};
#pragma unroll
        for (int unit = 0; unit < UNITS; unit++) {
            float &sum = sums[unit / SIGMOID_GROUP];
            sum = unit > 0 && unit % SIGMOID_GROUP == 0
                      ? weights.out(unit, output) * hidden[unit]
                      : sum + weights.out(unit, output) * hidden[unit];
        }
#pragma unroll
        for (int group = 1; group < GROUPS; group++)
            sums[0] += sums[group];
        return sums[0];
    }

    __device__ forwarded forward(const started &current, int lane_bits)
    {
        forwarded result = {current.values, current.is_real, {}, {}};
        finish_sigmoids(current.exponentials, result.hidden);
#pragma unroll
        for (int output = 0; output < OUTPUTS; output++)
            result.sums[output] = weigh(result.hidden, output);
        sum_over_lanes(result.sums, lane_bits);
        return result;
    }

    __device__ void add_gradient(const forwarded &done, const float (&deltas)[OUTPUTS], int unit)
    {
        float error = 0;
#pragma unroll
        for (int output = 0; output < OUTPUTS; output++) {
            gradient.out(unit, output) += deltas[output] * done.hidden[unit];
            error += deltas[output] * weights.out(unit, output);
        }
        const float slope = slope_at(done.hidden[unit]);
        gradient.bias(unit) += slope * (DEFERS_OUTPUT_WEIGHT ? deltas[0] : error);
#pragma unroll
        for (int input = 0; input < INPUTS; input++) {
            const float value = done.values.inputs[input];
            if (DEFERS_OUTPUT_WEIGHT)
                gradient.in(unit, input) += slope * (deltas[0] * value);
            else
                gradient.in(unit, input) += (slope * error) * value;
        }
    }

    __device__ void backward(const forwarded &done)
    {
        float deltas[OUTPUTS];
#pragma unroll
        for (int output = 0; output < OUTPUTS; output++) {
            const float value = sigmoid(done.sums[output]);
            const float delta = (value - done.values.targets[output]) * slope_at(value);
            deltas[output] = done.is_real ? delta : 0;
            gradient.output_bias(output) += deltas[output];
        }
#pragma unroll
        for (int unit = 0; unit < UNITS; unit++)
            add_gradient(done, deltas, unit);
    }

    __device__ void end(int first_part, int slot_stride, bool adds)
    {
#pragma unroll
        for (int slot = 0; slot < slots::COUNT; slot++)
            if (DEFERS_OUTPUT_WEIGHT && slots::leads_in(slot))
                gradient.at[slot] *= weights.out(slot / slots::PER_UNIT, 0);
        leave_parts(gradient.at, first_part, slot_stride, adds);
    }
};

/* IS_ALONE: a lane has the whole network, so the loop over rows has no branch in it. */
template <class Network, bool IS_ALONE> __device__ void train(const resident_arguments &arguments)
{
    const register_plan &plan = arguments.plan.registers;
    const auto *rows = reinterpret_cast<const typename Network::row *>(arguments.rows);
    const int last_row = arguments.plan.epoch.row_count - 1;
    const int lane_bits = IS_ALONE ? 0 : plan.lane_bits,
              lane = threadIdx.x & ((1 << lane_bits) - 1);
    const int group = threadIdx.x >> lane_bits, groups = blockDim.x >> lane_bits;
    const int row_stride = gridDim.x * groups;

    run_epochs(arguments, [&] {
        int row = blockIdx.x * groups + group;
        auto next = rows[min(row, last_row)];
        for (int done = 0; done < plan.iterations; done += PASS_ITERATIONS) {
            Network mine;
            const auto start_next = [&] {
                const auto values = next;
                const bool is_real = row <= last_row;
                row += row_stride;
                next = rows[min(row, last_row)];
                return mine.start(values, is_real);
            };
            mine.begin(plan.weights + lane * plan.weight_stride);
            /* One row's arithmetic going backwards fills the next one's waits for its sigmoids. */
            auto pending = mine.forward(start_next(), lane_bits);
#pragma unroll 1
            for (int left = min(plan.iterations - done, PASS_ITERATIONS); left > 1; left--) {
                const auto following = start_next();
                mine.backward(pending);
                pending = mine.forward(following, lane_bits);
            }
            mine.backward(pending);
            mine.end(plan.parts + lane * plan.part_stride + group, plan.part_stride << lane_bits,
                     done > 0);
        }
    });
}

template <int INPUTS, int UNITS, int OUTPUTS>
__global__ void __launch_bounds__(REGISTER_MAX_THREADS, 1)
    train_in_registers(const __grid_constant__ resident_arguments arguments)
{
    using network = lane_network<INPUTS, UNITS, OUTPUTS>;
    fill_shared_memory(arguments);
    if constexpr (UNITS >= 8)
        if (arguments.plan.registers.lane_bits == 0)
            return train<network, true>(arguments);
    train<network, false>(arguments);
}

} // namespace

#define LIST_KERNEL(inputs, units, outputs) train_in_registers<inputs, units, outputs>,

resident_kernel choose_register_kernel(const register_plan *plan)
{
    const resident_kernel kernels[] = {REGISTER_KERNELS(LIST_KERNEL)};
    return kernels[plan->kernel];
}
