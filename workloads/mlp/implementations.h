/* Presents each mlp_trainer to the harness as an implementation. */
#ifndef MLP_IMPLEMENTATIONS_H
#define MLP_IMPLEMENTATIONS_H

#include <speedup/workload.h>

enum { MLP_IMPLEMENTATION_COUNT = 6 };

extern const struct speedup_implementation *const mlp_implementations[MLP_IMPLEMENTATION_COUNT];

#endif
