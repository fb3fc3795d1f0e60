/* Presents any life_engine to the harness as a speedup_implementation.
 * The data of the harness's problem is a struct life_setup. */
#ifndef LIFE_ADAPTER_H
#define LIFE_ADAPTER_H

#include "life/engine.h"
#include "life/render/feed.h"

bool life_adapter_plan(const struct life_engine *engine, const struct speedup_case *request,
                       struct speedup_memory *memory, struct speedup_error *error);
bool life_adapter_open(const struct life_engine *engine, const struct speedup_case *request,
                       void **state, struct speedup_error *error);
bool life_adapter_load(void *state, struct speedup_error *error);
bool life_adapter_run(void *state, int64_t steps, struct speedup_error *error);
bool life_adapter_fetch(void *state, struct speedup_error *error);
bool life_adapter_output(void *state, struct speedup_output *output, struct speedup_error *error);
void life_adapter_close(void *state);

/* For the viewer: the open engine, and the grid that `fetch` fills. */
struct feed_source life_adapter_source(const void *state);
const struct life_grid *life_adapter_grid(const void *state);

/* Defines the implementation `id` on top of the engine life_`id`. */
#define LIFE_IMPLEMENTATION(id, full_name, tuning_parameters)                                \
    static bool plan_##id(const struct speedup_case *request, struct speedup_memory *memory, \
                          struct speedup_error *error)                                       \
    {                                                                                        \
        return life_adapter_plan(&life_##id, request, memory, error);                        \
    }                                                                                        \
    static bool open_##id(const struct speedup_case *request, void **state,                  \
                          struct speedup_error *error)                                       \
    {                                                                                        \
        return life_adapter_open(&life_##id, request, state, error);                         \
    }                                                                                        \
    static const struct speedup_implementation id = {                                        \
        .name = (full_name),                                                                 \
        .tuning = (tuning_parameters),                                                       \
        .plan = plan_##id,                                                                   \
        .open = open_##id,                                                                   \
        .load = life_adapter_load,                                                           \
        .run = life_adapter_run,                                                             \
        .fetch = life_adapter_fetch,                                                         \
        .output = life_adapter_output,                                                       \
        .close = life_adapter_close,                                                         \
    }

#endif
