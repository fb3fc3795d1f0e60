#include "builtin.h"

#include "life/workload.h"
#include "mlp/workload.h"

const struct speedup_workload *const builtin_workloads[] = {&life_workload, &mlp_workload, NULL};
