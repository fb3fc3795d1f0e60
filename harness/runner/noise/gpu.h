/* Evidence that a GPU holds a sample back: other users' kernels, and a clock lowered from outside.
 */
#ifndef RUNNER_NOISE_GPU_H
#define RUNNER_NOISE_GPU_H

#include "machine/machine.h"
#include "model/disturbance.h"

/* Of the one device with sensors that cases are given. A zeroed one sees nothing. */
struct gpu_monitor {
    const struct device *device;
    struct device_monitor sensors;
    struct device_processes workers; /* ours */
    struct device_processes earlier; /* all, when a worker was about to start */
};

void gpu_monitor_open(struct gpu_monitor *monitor, const struct machine *machine);

/* Around a run that may start a worker. A process that comes to the device in between is taken for
 * that worker, since in a container the driver's process ids are not the ones that we see. */
void gpu_monitor_expect_worker(struct gpu_monitor *monitor);
void gpu_monitor_note_worker(struct gpu_monitor *monitor);

/* Once all workers have ended. */
void gpu_monitor_forget_workers(struct gpu_monitor *monitor);

/* Over the last `seconds`, or as little more as the sensors can tell. */
struct disturbance gpu_monitor_read(const struct gpu_monitor *monitor, double seconds);

#endif
