/* Writes the floats directly: as a table of doubles, the largest set would take 470 MB more. */
#include "mlp/clouds.h"

#include "common/random.h"

enum { SEED = 0, NOISE_STREAM = 0, FIRST_CENTRE_STREAM = 1, BLOCK_VALUES = 16 };

/* A byte of the block, from -1 to 1. */
static float value_of(const struct random_draws *block, unsigned index)
{
    return (float)(block->draws[index / 4] >> index % 4 * 8 & 0xff) / 127.5F - 1;
}

bool mlp_clouds_generate(const struct mlp_named_set *set, struct mlp_dataset *dataset,
                         struct speedup_error *error)
{
    *dataset = (struct mlp_dataset){.inputs = (int)set->inputs};
    mlp_dataset_set_classes(dataset, set->classes);
    if (!mlp_dataset_allocate(dataset, set->rows, error))
        return false;

    const size_t blocks = (set->inputs + BLOCK_VALUES - 1) / BLOCK_VALUES;
    for (size_t row = 0; row < set->rows; row++) {
        const size_t class = row % set->classes;
        float *inputs = dataset->storage + row * set->inputs;
        for (size_t block = 0; block < blocks; block++) {
            const struct random_draws centre =
                random_block(SEED, FIRST_CENTRE_STREAM + class, block);
            const struct random_draws noise =
                random_block(SEED, NOISE_STREAM, row * blocks + block);
            const size_t first = block * BLOCK_VALUES;
            for (unsigned i = 0; i < BLOCK_VALUES && first + i < set->inputs; i++)
                inputs[first + i] = (value_of(&centre, i) + 3 * value_of(&noise, i)) / 4;
        }
        mlp_dataset_set_class(dataset, row, class);
    }
    return true;
}
