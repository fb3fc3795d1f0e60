#include "runner/meters/energy_case.h"

#include "model/backend.h"

#include <string.h>

static bool has_only_cpus(const struct opencl_devices *devices)
{
    for (size_t i = 0; i < devices->count; i++)
        if (!devices->items[i].is_cpu)
            return false;
    return devices->count > 0;
}

static enum compute_target find_target(const struct machine *machine, const char *implementation,
                                       const struct backend *backend)
{
    if (backend->is_serial || backend->has_team)
        return TARGET_CPU;
    if (backend->uses_gpu)
        return TARGET_CUDA;
    if (backend->uses_opencl)
        return has_only_cpus(&machine->opencl.devices) ? TARGET_CPU : TARGET_ANY_GPU;
    return implementation_offloads(implementation) ? TARGET_ANY_GPU : TARGET_UNKNOWN;
}

/* Only the driver can say what a program's own settings make of the GPUs and their order. */
static bool find_gpus(struct runner *runner, const struct repetition *repetition, struct gpu *gpu,
                      struct speedup_error *error)
{
    static const char *const names[] = {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"};
    const char *settings[SPEEDUP_COUNT(names) + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; runner->operations->find_setting && i < SPEEDUP_COUNT(names); i++) {
        if (!runner->operations->find_setting(runner, repetition, names[i], &settings[count],
                                              error))
            return false;
        count += settings[count] != NULL;
    }
    *gpu = runner->machine->gpu;
    return count == 0 || gpu_probe(settings, gpu, error);
}

bool energy_case_describe(struct runner *runner, const struct repetition *repetition,
                          struct energy_case *described, struct speedup_error *error)
{
    const char *name = runner->workload->implementations[repetition->implementation]->name;
    const struct backend *backend = NULL;
    if (!implementation_backend(name, &backend, error))
        return false;
    *described = (struct energy_case){.target = find_target(runner->machine, name, backend)};
    if (!find_gpus(runner, repetition, &described->gpu, error))
        return false;
    const bool is_built_in =
        !runner->operations->runs_programs && !workload_is_plugin(runner->config->workload);
    if (is_built_in && !backend->uses_opencl && described->gpu.board_count > 1)
        described->gpu.board_count = 1;
    return true;
}

static const char *find_fact(const struct speedup_workload *workload,
                             const struct measurement *measurement, const char *name)
{
    for (size_t i = 0; i < workload->column_count; i++)
        if (strcmp(workload->columns[i].name, name) == 0 && measurement->outputs[i].is_set)
            return measurement->outputs[i].text;
    return NULL;
}

void energy_case_note_device(const struct runner *runner, const struct measurement *measurement,
                             struct energy_case *described)
{
    const char *type = find_fact(runner->workload, measurement, "device_type");
    if (!type || described->target == TARGET_CUDA)
        return;
    described->target = strcmp(type, "cpu") == 0 ? TARGET_CPU : TARGET_ANY_GPU;
    described->device_name = find_fact(runner->workload, measurement, "device_name");
}
