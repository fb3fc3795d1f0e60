#include "model/disturbance.h"

const struct cause_row cause_rows[CAUSE_COUNT] = {
    [CAUSE_NONE] = {"", "the machine's other users"},
    [CAUSE_SHARED_CORE] = {"shared-core", "other work on the same physical cores"},
    [CAUSE_PROCESSES] = {"processes", "other processes on the same CPUs"},
    [CAUSE_STEAL] = {"steal", "the virtual machine's host withholding its CPUs"},
    [CAUSE_CPU_CLOCK] = {"cpu-clock", "a CPU clock that others' load has lowered"},
    [CAUSE_GPU_USERS] = {"gpu-users", "other users of the GPU"},
    [CAUSE_GPU_CLOCK] = {"gpu-clock", "a lowered GPU clock"},
};
