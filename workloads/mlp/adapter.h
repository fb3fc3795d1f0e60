/* Presents any mlp_trainer to the harness as a speedup_implementation.
 * The data of the harness's problem is a struct mlp_setup. */
#ifndef MLP_ADAPTER_H
#define MLP_ADAPTER_H

#include "mlp/trainer.h"

bool mlp_adapter_plan(const struct mlp_trainer *trainer, const struct speedup_case *request,
                      struct speedup_memory *memory, struct speedup_error *error);
bool mlp_adapter_open(const struct mlp_trainer *trainer, const struct speedup_case *request,
                      void **state, struct speedup_error *error);
bool mlp_adapter_load(void *state, struct speedup_error *error);
bool mlp_adapter_run(void *state, int64_t epochs, struct speedup_error *error);
bool mlp_adapter_fetch(void *state, struct speedup_error *error);
bool mlp_adapter_output(void *state, struct speedup_output *output, struct speedup_error *error);
void mlp_adapter_close(void *state);

#endif
