#include "life/view/simulation.h"

#include "base/error.h"
#include "base/number.h"
#include "life/adapter.h"
#include "life/grid.h"
#include "life/setup.h"
#include "life/workload.h"
#include "machine/machine.h"
#include "model/backend.h"

#include <string.h>

static bool check_room(double needed, double present, const char *kind, struct speedup_error *error)
{
    return needed <= present ||
           SPEEDUP_FAIL(error, "the grid needs %s of %s, and this machine has %s",
                        number_bytes(needed).text, kind, number_bytes(present).text);
}

static bool plan_case(struct simulation *simulation, const struct view_options *options,
                      struct speedup_error *error)
{
    const struct speedup_implementation *implementation = simulation->implementation;
    if (implementation->unavailable)
        return SPEEDUP_SKIP(error, "%s", implementation->unavailable);
    struct machine machine = {0};
    const struct backend *backend = NULL;
    if (!implementation_backend(implementation->name, &backend, error))
        return false;
    const struct device_kind *kind = backend->device;
    const struct device *device = machine_device_for(&machine, backend);
    if (!machine_read_host("", &machine, error) ||
        (device && !device_probe(kind, NULL, &machine.devices[device_kind_index(kind)], error)))
        return false;
    if (device && machine_why_no_device(&machine, kind))
        return SPEEDUP_SKIP(error, "%s", machine_why_no_device(&machine, kind));

    struct speedup_case *request = &simulation->request;
    *request = (struct speedup_case){
        .problem = &simulation->problem, .threads = 1, .cuda_cores = machine_cuda_cores(&machine)};
    memcpy(request->values, simulation->problem.values, sizeof request->values);
    if (backend->has_team)
        request->threads =
            options->threads.is_set ? (int)options->threads.integer : machine.usable_cpus;

    struct speedup_memory memory;
    return implementation->plan(request, &memory, error) &&
           check_room(memory.host_bytes, machine.memory_bytes, "memory", error) &&
           (!device || check_room(memory.device_bytes, device->memory_bytes, kind->memory, error));
}

bool simulation_plan(struct simulation *simulation, const struct view_options *options,
                     struct speedup_error *error)
{
    *simulation = (struct simulation){.implementation = options->implementation,
                                      .problem.seed = options->config.seed};
    memcpy(simulation->problem.values, options->values, sizeof options->values);
    if (!life_workload.open_problem(&simulation->problem, error))
        return false;
    const struct life_setup *setup = simulation->problem.data;
    simulation->life = &setup->problem;
    return plan_case(simulation, options, error) ||
           FAIL_WITHIN(error, "%s: ", simulation->implementation->name);
}

bool simulation_start(struct simulation *simulation, struct speedup_error *error)
{
    const struct speedup_implementation *implementation = simulation->implementation;
    simulation->generation = 0;
    return (simulation->state ||
            implementation->open(&simulation->request, &simulation->state, error)) &&
           implementation->load(simulation->state, error);
}

bool simulation_advance(struct simulation *simulation, int64_t generations,
                        struct speedup_error *error)
{
    simulation->generation += generations;
    return simulation->implementation->run(simulation->state, generations, error);
}

const struct life_grid *simulation_grid(struct simulation *simulation, struct speedup_error *error)
{
    const bool ok = simulation->implementation->fetch(simulation->state, error);
    return ok ? life_adapter_grid(simulation->state) : NULL;
}

bool simulation_population(struct simulation *simulation, uint64_t *population,
                           struct speedup_error *error)
{
    const struct feed_source source = life_adapter_source(simulation->state);
    if (source.engine->count)
        return source.engine->count(source.state, population, error);
    const struct life_grid *grid = simulation_grid(simulation, error);
    *population = grid ? life_grid_population(grid) : 0;
    return grid != NULL;
}

void simulation_close(struct simulation *simulation)
{
    if (simulation->state)
        simulation->implementation->close(simulation->state);
    if (simulation->problem.data)
        life_workload.close_problem(&simulation->problem);
}
