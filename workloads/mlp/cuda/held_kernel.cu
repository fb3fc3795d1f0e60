/* The method for few rows: one hidden layer, with the rows in registers for the whole launch.
 *
 * An epoch is then two short phases, and neither loads a row or adds across more than a few lanes.
 * For that a block holds its rows twice. First a thread has HELD columns of one row, and its group
 * finds the row's terms of the gradient. Then it has HELD rows of one column, which it multiplies
 * with their terms. Columns without an input are ones: the first, for the hidden biases, and after
 * the inputs one for each output, whose terms are that neuron's gradient itself. */
#include "mlp/cuda/epoch_loop.cuh"
#include "mlp/cuda/sigmoid.cuh"

namespace
{

template <int COUNT> __device__ void load_run(float (&values)[COUNT], int first)
{
    quad loaded;
#pragma unroll
    for (int each = 0; each < COUNT; each++) {
        if (each % 4 == 0)
            loaded = shared_at<quad>(first + each);
        values[each] = loaded.at[each % 4];
    }
}

template <int COUNT> __device__ void store_run(const float (&values)[COUNT], int first)
{
    quad stored = {};
#pragma unroll
    for (int each = 0; each < COUNT; each++) {
        stored.at[each % 4] = values[each];
        if (each % 4 == 3 || each == COUNT - 1)
            store(shared_at<quad>(first + each / 4 * 4), stored);
    }
}

template <int UNITS, int OUTPUTS> struct holder {
    static constexpr int TERMS = UNITS + 1, STRIDE = HELD_STRIDE(TERMS);

    const held_plan &plan;
    const int row = threadIdx.x >> plan.lane_bits, lane = threadIdx.x - (row << plan.lane_bits);
    const int column = threadIdx.x / plan.slices, slice = threadIdx.x % plan.slices;
    float along_row[HELD], along_column[HELD], targets[OUTPUTS];
    bool is_real;
    int first_terms; /* of its rows in the second phase */

    __device__ explicit holder(const resident_arguments &arguments) : plan(arguments.plan.held)
    {
        const int first_row = blockIdx.x * HELD * plan.slices;
        const int last_row = arguments.plan.epoch.row_count - 1;
        const auto stored = [&](int row, int place) {
            return arguments
                .rows[min(first_row + row, last_row) * arguments.plan.rows.row_stride + place];
        };
        const auto value = [&](int row, int column) {
            return column > 0 && column <= plan.inputs ? stored(row, column - 1) : 1;
        };
#pragma unroll
        for (int each = 0; each < HELD; each++) {
            along_row[each] = value(row, lane * HELD + each);
            along_column[each] = value(each * plan.slices + slice, column);
        }
#pragma unroll
        for (int output = 0; output < OUTPUTS; output++)
            targets[output] = stored(row, plan.inputs + output);
        is_real = first_row + row <= last_row;
        first_terms = terms_of(min(max(column - plan.inputs, 0), OUTPUTS), slice);
    }

    /* Set 0 is the hidden layer's deltas, and each output has one of its own. */
    __device__ int terms_of(int set, int row) const
    {
        return plan.terms + (set * HELD * plan.slices + row) * STRIDE;
    }

    __device__ void find_hidden(float (&hidden)[UNITS]) const
    {
        float weights[HELD * UNITS];
        load_run(weights, plan.weights + lane * HELD_STRIDE(HELD * UNITS));
#pragma unroll
        for (int slot = 0; slot < HELD * UNITS; slot++)
            hidden[slot % UNITS] += weights[slot] * along_row[slot / UNITS];
        sum_over_lanes(hidden, plan.lane_bits);
#pragma unroll
        for (float &unit : hidden)
            unit = sigmoid(unit);
    }

    __device__ void find_terms() const
    {
        float hidden[UNITS] = {}, errors[UNITS] = {}, weights[OUTPUTS][TERMS];
#pragma unroll
        for (int output = 0; output < OUTPUTS; output++)
            load_run(weights[output], plan.output_weights + output * STRIDE);
        find_hidden(hidden);
#pragma unroll
        for (int output = 0; output < OUTPUTS; output++) {
            float sum = weights[output][UNITS], terms[TERMS];
#pragma unroll
            for (int unit = 0; unit < UNITS; unit++)
                sum += weights[output][unit] * hidden[unit];
            const float value = sigmoid(sum);
            const float delta = is_real ? (value - targets[output]) * slope_at(value) : 0;
            terms[UNITS] = delta;
#pragma unroll
            for (int unit = 0; unit < UNITS; unit++) {
                terms[unit] = delta * hidden[unit];
                errors[unit] += delta * weights[output][unit];
            }
            if (lane == 0)
                store_run(terms, terms_of(1 + output, row));
        }
#pragma unroll
        for (int unit = 0; unit < UNITS; unit++)
            errors[unit] *= slope_at(hidden[unit]);
        if (lane == 0)
            store_run(errors, terms_of(0, row));
    }

    __device__ void add_terms() const
    {
        float sums[TERMS] = {};
#pragma unroll
        for (int each = 0; each < HELD; each++) {
            float terms[TERMS];
            load_run(terms, first_terms + each * plan.slices * STRIDE);
#pragma unroll
            for (int term = 0; term < TERMS; term++)
                sums[term] += along_column[each] * terms[term];
        }
        leave_parts(sums, plan.parts + threadIdx.x, plan.part_stride, false);
    }
};

template <int UNITS, int OUTPUTS>
__global__ void __launch_bounds__(HELD_MAX_THREADS, 1)
    train_held_rows(const __grid_constant__ resident_arguments arguments)
{
    const holder<UNITS, OUTPUTS> mine(arguments);
    fill_shared_memory(arguments);
    run_epochs(arguments, [&] {
        mine.find_terms();
        __syncthreads();
        mine.add_terms();
    });
}

} // namespace

#define LIST_KERNEL(units, outputs) train_held_rows<units, outputs>,

resident_kernel choose_held_kernel(const held_plan *plan)
{
    const resident_kernel kernels[] = {HELD_KERNELS(LIST_KERNEL)};
    return kernels[plan->kernel];
}
