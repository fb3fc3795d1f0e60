/* The parts of kernel.h that are the same for every instruction set. */
#include "mlp/tuned/kernel.h"

#include "base/isa.h"

#include <string.h>

bool kernel_select(const struct mlp_kernel **kernel, struct speedup_error *error)
{
    static const struct mlp_kernel *const kernels[ISA_LEVEL_COUNT] = {
        &mlp_kernel_portable,
#ifdef __x86_64__
        &mlp_kernel_avx2,
        &mlp_kernel_avx512,
#endif
    };
    enum isa_level level = ISA_PORTABLE;
    if (!isa_select(&level, error))
        return false;
    *kernel = kernels[level];
    return true;
}

size_t kernel_scratch_floats(const struct mlp_network *network, size_t rows, size_t lanes)
{
    size_t activations = 0;
    size_t most_inputs = 0;
    for (int layer = 0; layer < network->layer_count; layer++) {
        const size_t inputs = (size_t)network->widths[layer];
        activations +=
            sliced_floats(rows < TILE_ROWS ? rows : TILE_ROWS, network->widths[layer + 1], lanes);
        most_inputs = inputs > most_inputs ? inputs : most_inputs;
    }
    const size_t strip_sums = MAX_STRIP_NEURONS * (most_inputs + 1) + lanes;
    return activations + strip_sums * lanes;
}

void kernel_pack(const float *values, size_t rows, int width, size_t lanes, float *slices)
{
    memset(slices, 0, sliced_floats(rows, width, lanes) * sizeof *slices);
    for (size_t first = 0; first < rows; first += lanes, slices += slice_stride(width) * lanes) {
        for (size_t lane = 0; lane < lanes && first + lane < rows; lane++) {
            for (size_t unit = 0; unit < (size_t)width; unit++)
                slices[unit * lanes + lane] = *values++;
        }
    }
}
