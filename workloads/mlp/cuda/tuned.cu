/* cuda/tuned: many epochs in a launch if the network fits in shared memory (resident.cuh), and
 * matrix products if it does not (layered.cuh). */
#include "base/error.h"
#include "mlp/cuda/fused_network.cuh"
#include "mlp/cuda/layered.cuh"
#include "mlp/cuda/resident.cuh"
#include "mlp/cuda/resident_plan.h"

#include <math.h>
#include <stdlib.h>

namespace
{

struct tuned_trainer {
    device_problem problem;
    bool is_resident;
    resident_launch resident;
    layered_launch layered;
};

speedup_memory tuned_memory(const mlp_problem *problem, const mlp_tuning *tuning)
{
    return {(double)sizeof(float) * SHARED_WORDS,
            device_problem_bytes(problem) +
                fmax(resident_bytes(problem), layered_bytes(problem, tuning))};
}

/* Even if the network fits in shared memory, a wide layer over many rows pays for the launches. */
bool suits_products(const mlp_problem *problem, const mlp_tuning *tuning, bool is_fused)
{
    constexpr int WIDE = 48;
    const size_t many_rows = (is_fused ? 1 << 14 : 1 << 16) / (tuning->allows_tf32 ? 2 : 1);
    const int *widths = problem->network.widths;
    bool has_wide_layer = false;
    for (int index = 0; index < problem->network.layer_count; index++)
        has_wide_layer |= widths[index] >= WIDE && widths[index + 1] >= WIDE;
    return has_wide_layer && problem->training.count >= many_rows;
}

bool tuned_open(const mlp_problem *problem, const mlp_tuning *tuning, void **state,
                speedup_error *error)
{
    gpu_limits gpu;
    if (!read_gpu_limits(&gpu, error))
        return false;
    if (tuning->allows_tf32 && !gpu.has_tf32)
        return SPEEDUP_SKIP(error, "TF32 needs a GPU and a build for compute capability 8.0");
    resident_plan plan;
    const mlp_tuning automatic = {};
    const bool is_automatic = !mlp_requests_shape(tuning);
    const bool is_fused = is_automatic && can_fuse(&problem->network, gpu.shared_words);
    const bool wants_products = is_automatic && suits_products(problem, tuning, is_fused);
    const bool is_resident = !wants_products && plan_resident(problem, tuning, &gpu, &plan);
    if (!is_resident && !wants_products && plan_resident(problem, &automatic, &gpu, &plan))
        return SPEEDUP_SKIP(error,
                            "cuda/tuned trains this network with a multiple of %d threads per "
                            "block, up to %d, and at most %d blocks on this GPU",
                            WARP_LANES, TILE_MAX_THREADS, gpu.concurrent_blocks);

    auto *trainer = (tuned_trainer *)calloc(1, sizeof(tuned_trainer));
    if (!trainer)
        return FAIL_NO_MEMORY(error);
    *state = trainer;
    trainer->is_resident = is_resident;
    if (!device_problem_open(&trainer->problem, problem, error))
        return false;
    return is_resident
               ? resident_open(&trainer->resident, &plan, &trainer->problem, error)
               : layered_open(&trainer->layered, &trainer->problem, tuning, is_fused, error);
}

bool tuned_load(void *state, speedup_error *error)
{
    auto *trainer = (tuned_trainer *)state;
    return device_problem_load(&trainer->problem, error) &&
           (trainer->is_resident ? resident_load(&trainer->resident, &trainer->problem, error)
                                 : layered_load(&trainer->layered, &trainer->problem, error));
}

bool tuned_train(void *state, int64_t epochs, speedup_error *error)
{
    auto *trainer = (tuned_trainer *)state;
    return trainer->is_resident ? resident_train(&trainer->resident, epochs, error)
                                : layered_train(&trainer->layered, epochs, error);
}

bool tuned_fetch(void *state, float *weights, speedup_error *error)
{
    auto *trainer = (tuned_trainer *)state;
    return (trainer->is_resident || layered_gather(&trainer->layered, error)) &&
           device_problem_fetch(&trainer->problem, weights, error);
}

mlp_shape tuned_shape(const void *state)
{
    const auto *trainer = (const tuned_trainer *)state;
    const epoch_plan &epoch = trainer->resident.arguments.plan.epoch;
    return trainer->is_resident ? mlp_shape{epoch.threads, epoch.blocks, nullptr}
                                : trainer->layered.shape;
}

void tuned_close(void *state)
{
    auto *trainer = (tuned_trainer *)state;
    resident_close(&trainer->resident);
    layered_close(&trainer->layered);
    device_problem_close(&trainer->problem);
    free(trainer);
}

} // namespace

const mlp_trainer mlp_cuda_tuned = {tuned_memory, tuned_open,  tuned_load,  tuned_train,
                                    tuned_fetch,  tuned_shape, tuned_close, nullptr};
