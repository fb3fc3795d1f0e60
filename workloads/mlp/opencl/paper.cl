/* Backpropagation as published, as in cuda/paper.cu: a kernel per layer and phase, a block per row
 * and a thread per neuron. A layer's weights begin at `first` among those of the network. */

#define FOR_EACH_ROW(row) for (size_t row = get_group_id(0); row < rows; row += get_num_groups(0))
#define FOR_EACH_NEURON(neuron) \
    for (int neuron = get_local_id(0); neuron < neurons; neuron += get_local_size(0))

/* Where a config asks for a block's size. AMD's driver launches over 256 threads only of a kernel
 * that was compiled for them. */
#if LAYER_THREADS
#define LAYER_KERNEL kernel __attribute__((reqd_work_group_size(LAYER_THREADS, 1, 1)))
#else
#define LAYER_KERNEL kernel
#endif

LAYER_KERNEL void propagate_forward(ulong rows, int input_count, int neurons,
                                    global const float *inputs, global const float *weights,
                                    ulong first, global float *outputs)
{
    FOR_EACH_ROW (row) {
        FOR_EACH_NEURON (neuron) {
            global const float *own = weights + first + (size_t)neuron * (input_count + 1);
            float sum = own[0];
            for (int input = 0; input < input_count; input++)
                sum += own[input + 1] * inputs[row * input_count + input];
            outputs[row * neurons + neuron] = 1 / (1 + exp(-sum));
        }
    }
}

LAYER_KERNEL void find_output_deltas(ulong rows, int neurons, global const float *outputs,
                                     global const float *targets, global float *deltas)
{
    FOR_EACH_ROW (row) {
        FOR_EACH_NEURON (neuron) {
            const size_t index = row * neurons + neuron;
            const float output = outputs[index];
            deltas[index] = (output - targets[index]) * output * (1 - output);
        }
    }
}

/* The readers are the neurons of the next layer, whose weights these are. */
LAYER_KERNEL void find_hidden_deltas(ulong rows, int neurons, int readers,
                                     global const float *outputs, global const float *weights,
                                     ulong first, global const float *next_deltas,
                                     global float *deltas)
{
    FOR_EACH_ROW (row) {
        FOR_EACH_NEURON (neuron) {
            float sum = 0;
            for (int reader = 0; reader < readers; reader++)
                sum += weights[first + (size_t)reader * (neurons + 1) + neuron + 1] *
                       next_deltas[row * readers + reader];
            const size_t index = row * neurons + neuron;
            const float output = outputs[index];
            deltas[index] = sum * output * (1 - output);
        }
    }
}

/* A block per weight sums its gradient over the rows. The shape of this launch is not tunable, so
 * the weights have the same bits whatever the shape of the other launches. */
KERNEL_OF_THREADS void update_weights(ulong rows, int input_count, int neurons,
                                      global const float *inputs, global const float *deltas,
                                      global float *weights, global float *steps, ulong first,
                                      float2 rule)
{
    local float sums[THREADS];
    const uint weight = get_group_id(0);
    const int neuron = weight / (input_count + 1), input = (int)(weight % (input_count + 1)) - 1;
    struct long_sum sum = {0, 0};
    for (size_t row = get_local_id(0); row < rows; row += THREADS) {
        const float value = input < 0 ? 1 : inputs[row * input_count + input];
        add_term(&sum, value * deltas[row * neurons + neuron]);
    }
    const float gradient = sum_over_block(sum.total, 1, sums);
    if (get_local_id(0) == 0)
        descend(weights + first + weight, steps + first + weight, rule, gradient);
}
