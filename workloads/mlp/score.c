#include "mlp/score.h"

#include "mlp/pages.h"
#include "mlp/tuned/kernel.h"

static size_t class_of(const float *values, size_t count, size_t step)
{
    if (count == 1)
        return values[0] > 0.5F;
    size_t largest = 0;
    for (size_t i = 1; i < count; i++)
        largest = values[i * step] > values[largest * step] ? i : largest;
    return largest;
}

/* The outputs are in slices, and the targets in rows. */
static void add_tile(const float *outputs, const float *targets, size_t rows, int width,
                     size_t lanes, struct mlp_score *totals)
{
    const size_t count = (size_t)width;
    double squared_error = 0;
    size_t correct = 0;
    for (size_t first = 0; first < rows; first += lanes, outputs += slice_stride(width) * lanes) {
        for (size_t lane = 0; lane < lanes && first + lane < rows; lane++, targets += count) {
            for (size_t i = 0; i < count; i++) {
                const double difference = (double)outputs[i * lanes + lane] - targets[i];
                squared_error += difference * difference;
            }
            correct += class_of(outputs + lane, count, lanes) == class_of(targets, count, 1);
        }
    }
    totals->mean_squared_error += squared_error;
    totals->accuracy += (double)correct;
}

bool mlp_score(const struct mlp_network *network, const float *weights, const struct mlp_rows *rows,
               struct mlp_score *score, struct speedup_error *error)
{
    const struct mlp_kernel *kernel = NULL;
    if (!kernel_select(&kernel, error))
        return false;
    const size_t lanes = kernel->lanes;
    const int input_count = network->widths[0];
    const int output_count = network->widths[network->layer_count];
    const size_t input_floats = sliced_floats(TILE_ROWS, input_count, lanes);
    struct arena arena = {0};
    float *inputs =
        mlp_pages(&arena, input_floats + kernel_scratch_floats(network, rows->count, lanes),
                  sizeof *inputs, error);
    if (!inputs)
        return false;

    *score = (struct mlp_score){0};
    for (size_t first = 0; first < rows->count; first += TILE_ROWS) {
        const size_t count = rows->count - first < TILE_ROWS ? rows->count - first : TILE_ROWS;
        const struct tile tile = {
            .rows = count, .inputs = inputs, .scratch = inputs + input_floats};
        kernel_pack(rows->inputs + first * (size_t)input_count, count, input_count, lanes, inputs);
        add_tile(kernel->predict(network, weights, &tile),
                 rows->targets + first * (size_t)output_count, count, output_count, lanes, score);
    }
    score->mean_squared_error /= (double)rows->count * output_count;
    score->accuracy /= (double)rows->count;
    arena_free(&arena);
    return true;
}
