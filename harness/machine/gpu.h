/* The CUDA devices, asked through the NVIDIA driver's own library. That is loaded at run time,
 * so users' CUDA programs can be measured whether or not this one was built with CUDA. */
#ifndef MACHINE_GPU_H
#define MACHINE_GPU_H

#include <speedup/workload.h>

/* The hidden subcommand that calls gpu_report. */
#define GPU_PROBE_COMMAND "internal-gpu-probe"

enum { GPU_MOST_BOARDS = 32 };

struct gpu_board {
    char name[128];
    char bus_id[32];
};

struct gpu {
    bool is_present;
    char why_absent[256];

    struct gpu_board boards[GPU_MOST_BOARDS]; /* all CUDA devices; the rest is of the first */
    size_t board_count;

    char driver[96];
    int major, minor; /* compute capability */
    int multiprocessors, cuda_cores;
    double memory_bytes;
    bool is_exclusive; /* only one process at a time can have a context on it */
};

/* Asks in a child process, which keeps CUDA, and a driver that hangs, out of this one.
 * `environment` is as in process_options. */
bool gpu_probe(const char *const *environment, struct gpu *gpu, struct speedup_error *error);

/* The child's side: writes a struct gpu to its channel. */
bool gpu_report(struct speedup_error *error);

int gpu_cores_per_multiprocessor(int major, int minor);

#endif
