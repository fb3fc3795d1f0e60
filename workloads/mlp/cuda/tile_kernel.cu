/* The tile method: any depth and widths, with a tile of rows in shared memory.
 *
 * Each input, neuron and delta has a line with its value for every row of the tile. Forwards and
 * backwards, a thread computes four neurons for ROWS rows: one row when the wait for the result
 * matters, four when the loads do. Then the gradient of all layers is found in one phase, a thread
 * taking a patch of four by four weights over a slice of the rows. */
#include "mlp/cuda/epoch_loop.cuh"
#include "mlp/cuda/sigmoid.cuh"

#include <cuda_pipeline_primitives.h>

namespace
{

/* How many neurons of a quad are computed. */
template <int COUNT> struct width {
};

template <class Item> __device__ Item read_table(int table, int index)
{
    struct alignas(sizeof(Item) < 16 ? sizeof(Item) : 16) aligned {
        Item item;
    };
    const aligned entry = (&shared_at<aligned>(table))[index];
    return entry.item;
}

template <int ROWS> struct tile_thread {
    using rows = floats<ROWS>;

    const resident_arguments &arguments;
    const tile_plan &plan;
    int row;        /* its first in the tile */
    int first_team; /* a team has a thread for every row; threads left over are in none */
    int teams;

    __device__ explicit tile_thread(const resident_arguments &all)
        : arguments(all), plan(all.plan.tiles)
    {
        const int team_threads = plan.tile_rows / ROWS;
        row = threadIdx.x % team_threads * ROWS;
        teams = blockDim.x / team_threads;
        first_team = threadIdx.x / team_threads;
        if (first_team >= teams)
            first_team = SHARED_WORDS;
    }

    __device__ tile_layer layer_at(int index) const
    {
        return read_table<tile_layer>(plan.layers, index);
    }

    __device__ rows &line(int first_line, int index) const
    {
        return shared_at<rows>(first_line + index * plan.line_stride + row);
    }

    static __device__ const quad *weights_of(const tile_layer &layer, unsigned first_neuron)
    {
        return &shared_at<quad>(layer.weights + first_neuron / 4 * layer.weight_stride);
    }

    __device__ void fill_ones() const
    {
        rows ones;
        for (float &one : ones.at)
            one = 1;
#pragma unroll 1
        for (int index = first_team; index < plan.layer_count; index += teams)
            line(layer_at(index).inputs, -1) = ones;
    }

    __device__ void copy_columns(const float *columns, int count, int first_line) const
    {
        const size_t stride = arguments.plan.rows.column_stride;
        for (int column = first_team; column < count; column += teams)
            __pipeline_memcpy_async(&line(first_line, column), columns + column * stride + row,
                                    sizeof(rows));
    }

    __device__ void fetch(int tile) const
    {
        const tile_layer first = layer_at(0), last = layer_at(plan.layer_count - 1);
        const float *inputs = arguments.rows + (size_t)tile * plan.tile_rows;
        const float *targets = inputs + first.input_count * arguments.plan.rows.column_stride;
        copy_columns(inputs, first.input_count, first.inputs);
        copy_columns(targets, last.neuron_count, last.outputs);
        __pipeline_commit();
        __pipeline_wait_prior(0);
    }

    /* Calls visit(first, width) for some quads of `count` neurons. Where the arithmetic matters
     * more than one more branch, a last quad that is half empty or more is narrowed. */
    template <class Visit>
    static __device__ void visit_quads(int count, int first_quad, int quad_step, Visit visit)
    {
#pragma unroll 1
        for (int first = 4 * first_quad; first < count; first += 4 * quad_step) {
            if (ROWS == 1 || count - first > 2)
                visit(first, width<4>());
            else if (count - first == 2)
                visit(first, width<2>());
            else
                visit(first, width<1>());
        }
    }

    template <int INPUTS, int COUNT>
    __device__ void add_inputs(const tile_layer &layer, const quad *weights, int first_input,
                               rows (&sums)[COUNT]) const
    {
#pragma unroll
        for (int input = 0; input < INPUTS; input++) {
            const rows values = line(layer.inputs, first_input + input);
            const quad factors = weights[1 + first_input + input];
            for (int neuron = 0; neuron < COUNT; neuron++)
                for (int each = 0; each < ROWS; each++)
                    sums[neuron].at[each] += factors.at[neuron] * values.at[each];
        }
    }

    /* The loads of a run of inputs wait together, so the last few also come in runs. */
    template <int COUNT>
    __device__ void sum_inputs(const tile_layer &layer, int first, rows (&sums)[COUNT]) const
    {
        constexpr int RUN = ROWS == 1 ? 8 : 4;
        const quad *weights = weights_of(layer, first);
        const quad biases = weights[0];
        for (int neuron = 0; neuron < COUNT; neuron++)
            for (float &sum : sums[neuron].at)
                sum = biases.at[neuron];
        const int count = layer.input_count;
#pragma unroll 1
        for (int input = 0; input + RUN <= count; input += RUN)
            add_inputs<RUN>(layer, weights, input, sums);
        if (RUN > 4 && count & 4)
            add_inputs<4>(layer, weights, count & -8, sums);
        if (count & 2)
            add_inputs<2>(layer, weights, count & -4, sums);
        if (count & 1)
            add_inputs<1>(layer, weights, count & -2, sums);
    }

    template <int COUNT>
    __device__ void find_outputs(const tile_layer &layer, int first, width<COUNT>) const
    {
        rows sums[COUNT];
        sum_inputs(layer, first, sums);
#pragma unroll
        for (int neuron = 0; neuron < COUNT; neuron++) {
            for (float &sum : sums[neuron].at)
                sum = sigmoid(sum);
            if (first + neuron < layer.neuron_count)
                store(line(layer.outputs, first + neuron), sums[neuron]);
        }
    }

    /* Rows past the last one get no delta, and so add nothing to the gradient. */
    template <int COUNT>
    __device__ void find_output_deltas(const tile_layer &layer, int real_rows, int first,
                                       width<COUNT>) const
    {
        rows sums[COUNT], targets[COUNT];
        for (int neuron = 0; neuron < COUNT; neuron++)
            targets[neuron] = line(layer.outputs, min(first + neuron, layer.neuron_count - 1));
        sum_inputs(layer, first, sums);
#pragma unroll
        for (int neuron = 0; neuron < COUNT; neuron++) {
            rows deltas;
            for (int each = 0; each < ROWS; each++) {
                const float value = sigmoid(sums[neuron].at[each]);
                const float delta = (value - targets[neuron].at[each]) * slope_at(value);
                deltas.at[each] = row + each < real_rows ? delta : 0;
            }
            if (first + neuron < layer.neuron_count)
                store(line(layer.deltas, first + neuron), deltas);
        }
    }

    template <int INPUTS, int COUNT>
    __device__ void add_deltas(const tile_layer &layer, int first_input, rows (&sums)[INPUTS],
                               int first, width<COUNT>) const
    {
        const quad *weights = weights_of(layer, first);
        rows deltas[COUNT];
        for (int neuron = 0; neuron < COUNT; neuron++)
            deltas[neuron] = line(layer.deltas, first + neuron);
#pragma unroll
        for (int input = 0; input < INPUTS; input++) {
            const quad factors = weights[1 + first_input + input];
            for (int neuron = 0; neuron < COUNT; neuron++)
                for (int each = 0; each < ROWS; each++)
                    sums[input].at[each] += factors.at[neuron] * deltas[neuron].at[each];
        }
    }

    template <int COUNT>
    __device__ void find_input_deltas(const tile_layer &layer, int first, width<COUNT>) const
    {
        rows sums[COUNT] = {}, values[COUNT];
        for (int input = 0; input < COUNT; input++)
            values[input] = line(layer.inputs, min(first + input, layer.input_count - 1));
        visit_quads(layer.neuron_count, 0, 1,
                    [&](auto... neurons) { add_deltas(layer, first, sums, neurons...); });
#pragma unroll
        for (int input = 0; input < COUNT; input++) {
            for (int each = 0; each < ROWS; each++)
                sums[input].at[each] *= slope_at(values[input].at[each]);
            if (first + input < layer.input_count)
                store(line(layer.input_deltas, first + input), sums[input]);
        }
    }

    /* In a lone team each thread reads only what it wrote. Warps then drift apart, so that the
     * sigmoids of one overlap with the products of another. */
    template <class Visit> __device__ void run_phase(int neuron_count, Visit visit) const
    {
        visit_quads(neuron_count, first_team, teams, visit);
        if (teams > 1)
            __syncthreads();
    }

    __device__ void propagate(int tile) const
    {
        const int real_rows = arguments.plan.epoch.row_count - tile * plan.tile_rows;
        tile_layer layer = layer_at(0);
#pragma unroll 1
        for (int index = 1; index < plan.layer_count; index++) {
            const tile_layer next = layer_at(index);
            run_phase(layer.neuron_count, [&](auto... some) { find_outputs(layer, some...); });
            layer = next;
        }
        run_phase(layer.neuron_count,
                  [&](auto... some) { find_output_deltas(layer, real_rows, some...); });
#pragma unroll 1
        for (int index = plan.layer_count - 2; index >= 0; index--) {
            const tile_layer previous = layer_at(index);
            run_phase(layer.input_count, [&](auto... some) { find_input_deltas(layer, some...); });
            layer = previous;
        }
        if (teams == 1)
            __syncthreads();
    }
};

__device__ void add_four_rows(const tile_patch &patch, int row, float (&sums)[16])
{
    quad inputs[4], deltas[4];
    for (int each = 0; each < 4; each++) {
        inputs[each] = shared_at<quad>(patch.inputs + each * patch.input_step + row);
        deltas[each] = shared_at<quad>(patch.deltas + each * patch.delta_step + row);
    }
#pragma unroll
    for (int each = 0; each < 4; each++)
        for (int weight = 0; weight < 16; weight++)
            sums[weight] += inputs[weight / 4].at[each] * deltas[weight % 4].at[each];
}

__device__ void find_gradient(const tile_plan &plan, bool adds)
{
    const int slices = 1 << plan.slice_bits;
#pragma unroll 1
    for (int item = threadIdx.x; item < plan.patch_count * slices; item += blockDim.x) {
        const tile_patch patch = read_table<tile_patch>(plan.patches, item >> plan.slice_bits);
        float sums[16] = {};
#pragma unroll 1
        for (int row = 4 * (item & (slices - 1)); row < plan.tile_rows; row += 4 * slices)
            add_four_rows(patch, row, sums);
        leave_parts(sums, plan.parts + item, plan.part_stride, adds);
    }
}

template <int ROWS>
__global__ void __launch_bounds__(TILE_MAX_THREADS, 1)
    train_in_tiles(const __grid_constant__ resident_arguments arguments)
{
    const tile_plan &plan = arguments.plan.tiles;
    const tile_thread<ROWS> thread(arguments);
    const int first_tile = blockIdx.x, blocks = gridDim.x;
    const bool keeps_its_tile = plan.tile_count <= blocks;

    fill_shared_memory(arguments);
    thread.fill_ones();
    if (first_tile < plan.tile_count)
        thread.fetch(first_tile);
    __syncthreads();

    run_epochs(arguments, [&] {
        for (int tile = first_tile; tile < plan.tile_count; tile += blocks) {
            thread.propagate(tile);
            find_gradient(plan, tile != first_tile);
            if (keeps_its_tile)
                break;
            __syncthreads();
            thread.fetch(tile + blocks < plan.tile_count ? tile + blocks : first_tile);
            __syncthreads();
        }
    });
}

} // namespace

resident_kernel choose_tile_kernel(const tile_plan *plan)
{
    return plan->rows_per_thread == 1 ? train_in_tiles<1> : train_in_tiles<4>;
}
