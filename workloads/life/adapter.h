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
bool life_adapter_is_lost(void *state);
void life_adapter_close(void *state);

/* For the viewer: the open engine, and the grid that `fetch` fills. */
struct feed_source life_adapter_source(const void *state);
const struct life_grid *life_adapter_grid(const void *state);

#endif
