/* A target is where kernels of one language run: the host, CUDA or OpenCL. It can compile, move
 * bytes and launch. Filling, resetting and checking are written once, on top of that. */
#ifndef RUNNER_KERNEL_TARGET_H
#define RUNNER_KERNEL_TARGET_H

#include "runner/build/build.h"
#include "runner/kernel/call.h"

/* A kernel's source with one candidate's macros, ready for a compiler. */
struct kernel_unit {
    const struct program_config *program;
    const char *text;
    const char *function, *compiler, *device; /* the last two may be NULL */
    const char *source_folder;                /* as the config spells it */
    struct words flags;
    bool is_cxx;
    double seconds; /* that compiling may take */
};

/* The files that a build leaves in its folder. */
#define BUILT_PROGRAM "program"
#define BUILT_ENTRY "entry" /* the function's name in it */

/* No more than this is viewed at once. */
enum { LONGEST_VIEW = 32 << 20 };

/* An allocation in the target's memory. */
typedef struct target_memory *target_memory;

struct target {
    const char *backend;   /* NULL for the host, which takes all others */
    const char *extension; /* of sources that only this target can compile */
    const char *compiler;  /* what builds.csv calls it */
    size_t largest_block;  /* on any of its devices */

    /* ---- In the driver ---- */

    /* Skips, with the reason, unless it can compile for this device. May be NULL. */
    bool (*prepare)(const struct machine *machine, const char *device, struct speedup_error *error);

    /* In a fork, as the runner's operation. A failure that is the kernel's goes into the outcome.
     */
    bool (*compile)(struct build_job *job, const struct kernel_unit *unit,
                    struct speedup_error *error);

    /* ---- In a worker ---- */

    /* A program's first run counts only if it takes this long, which dwarfs its cold start. */
    double long_seconds;

    /* Before each call. It starts the device the first time, or if the call names another; memory
     * and programs have then been released. */
    bool (*open)(const struct kernel_call *call, struct speedup_error *error);
    size_t (*cache_bytes)(void); /* of the last level */

    bool (*allocate)(size_t bytes, target_memory *memory, struct speedup_error *error);
    void (*release)(target_memory memory, size_t bytes);

    /* These three take the first `bytes`, a multiple of GUARD_BYTES. The last two may return before
     * they are done. To touch memory is to read it into the caches. */
    bool (*write)(target_memory to, const void *from, size_t bytes, struct speedup_error *error);
    bool (*copy)(target_memory to, target_memory from, size_t bytes, struct speedup_error *error);
    bool (*touch)(target_memory memory, size_t bytes, struct speedup_error *error);
    bool (*finish)(struct speedup_error *error);

    /* Compares two allocations where they are. May be NULL, if viewing them is as quick. */
    bool (*compare)(target_memory a, target_memory b, size_t bytes, bool *are_equal,
                    struct speedup_error *error);

    /* The bytes, until the next view; or NULL. */
    const void *(*view)(target_memory memory, size_t offset, size_t bytes,
                        struct speedup_error *error);

    /* It holds one program at a time, and `unload` does nothing without one. */
    bool (*load)(const struct kernel_call *call, struct speedup_error *error);
    void (*unload)(void);

    /* Gives all threads the program's modes for a launch, or else the worker's own back: those of
     * floating point and of OpenMP. May be NULL. */
    bool (*set_modes)(bool are_programs, struct speedup_error *error);

    /* Fills in the facts of a launch, and fails if the device cannot take it. May be NULL. */
    bool (*describe)(const struct kernel_call *call, struct speedup_value *facts,
                     struct speedup_error *error);

    /* Calls the program and waits. Unless `seconds` is NULL, it gets the device's own time: 0
     * without one, or NaN if that came out wrong and another try would do better. */
    bool (*launch)(const struct kernel_call *call, target_memory image, double *seconds,
                   struct speedup_error *error);
};

extern const struct target host_target, cuda_target, opencl_target;

/* target.c */
const struct target *target_of(const struct backend *backend);
const struct target *target_of_source(const char *path); /* NULL unless its extension tells */

static inline bool target_is_device(const struct target *target)
{
    return target->backend != NULL;
}

/* Sets *memory to NULL, which it may be already. */
void target_release(const struct target *target, target_memory *memory, size_t bytes);

/* For a compiler that is a library: from here on this fork ends at Ctrl-C or after the unit's
 * `seconds`, and relative paths start at the config's folder. */
bool compile_in_process(const struct build_job *job, const struct kernel_unit *unit,
                        struct speedup_error *error);

/* Writes both files of a build. */
bool built_write(const struct build_job *job, const void *program, size_t size, const char *entry,
                 struct speedup_error *error);
bool built_read(const struct kernel_call *call, struct buffer *program, struct buffer *entry,
                struct speedup_error *error);

/* nvrtc.c: CUDA's `prepare` and `compile`. */
bool nvrtc_prepare(const struct machine *machine, const char *device, struct speedup_error *error);
bool nvrtc_compile(struct build_job *job, const struct kernel_unit *unit,
                   struct speedup_error *error);

#endif
