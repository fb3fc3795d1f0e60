/* What compiling OpenCL kernels and running them share. */
#ifndef RUNNER_KERNEL_OPENCL_H
#define RUNNER_KERNEL_OPENCL_H

#include "base/opencl.h"
#include "runner/kernel/target.h"

struct opencl_place {
    struct opencl_device device;
    cl_context context;
};

/* The device that a config's `device` names, which may be NULL or "", with a context that lasts as
 * long as the process. NULL on failure. */
const struct opencl_place *opencl_place(const char *wanted, struct speedup_error *error);

/* `what` is the function that returned the status. */
bool opencl_check(cl_int status, const char *what, struct speedup_error *error);
#define OPENCL_CALL(error, function, ...) \
    opencl_check(opencl.function(__VA_ARGS__), #function, error)

/* opencl_compile.c: the target's `prepare` and `compile`. */
bool opencl_prepare(const struct machine *machine, const char *device, struct speedup_error *error);
bool opencl_compile(struct build_job *job, const struct kernel_unit *unit,
                    struct speedup_error *error);

#endif
