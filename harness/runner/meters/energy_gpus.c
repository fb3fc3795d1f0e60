#include "runner/meters/energy_gpus.h"

#include "base/clock.h"

#include <string.h>

/* A desktop alone keeps its GPU busy for a few per cent of the time. */
static const double desktop_utilisation = 0.1;

static const double polling_seconds = 0.05;

static bool comes_to_rest(const struct metered_gpu *gpu, double at_rest)
{
    const int64_t start = clock_nanoseconds();
    while (nvml_utilisation(&gpu->nvml) > at_rest) {
        if (clock_seconds_since(start) > 2 * NVML_UTILISATION_SECONDS)
            return false;
        clock_sleep(polling_seconds);
    }
    return true;
}

/* One that is also busy without the case works for somebody else. */
static struct gpu_set busy_for_case(const struct gpu_set *boards, double at_rest)
{
    struct gpu_set busy = {0};
    for (size_t i = 0; i < boards->count; i++) {
        struct metered_gpu *gpu = boards->items[i];
        if (meter_utilisation(gpu) > at_rest && gpu->idle_utilisation <= at_rest &&
            comes_to_rest(gpu, at_rest))
            busy.items[busy.count++] = gpu;
    }
    return busy;
}

static struct gpu_set named(const struct gpu_set *boards, const char *name)
{
    struct gpu_set found = {0};
    for (size_t i = 0; name && i < boards->count; i++)
        if (strcmp(boards->items[i]->board.name, name) == 0)
            found.items[found.count++] = boards->items[i];
    return found;
}

struct gpu_set energy_gpus_at_work(const struct energy_case *described,
                                   const struct gpu_set *boards)
{
    const bool is_cuda = described->target == TARGET_CUDA;
    if (boards->count <= 1 && (is_cuda || described->target == TARGET_CPU))
        return is_cuda ? *boards : (struct gpu_set){0};
    const struct gpu_set namesakes = named(boards, described->device_name);
    if (namesakes.count == 1)
        return namesakes;
    const struct gpu_set busy = busy_for_case(boards, is_cuda ? 0 : desktop_utilisation);
    return is_cuda && busy.count == 0 ? (struct gpu_set){{boards->items[0]}, 1} : busy;
}
