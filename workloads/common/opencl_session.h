/* What an OpenCL implementation works with: a queue on one device, and the buffers and kernels that
 * it made there. Threads are OpenCL's work-items, and blocks its work-groups. */
#ifndef COMMON_OPENCL_SESSION_H
#define COMMON_OPENCL_SESSION_H

#include "base/buffer.h"
#include "base/opencl.h"

/* The first member of an engine or trainer, zeroed. */
struct opencl_session {
    const struct opencl_device *device;
    cl_context context;
    cl_command_queue queue;
    struct buffer buffers, kernels; /* to release */
    double allocated_bytes;
    unsigned launches;
};

/* A .cl file as built in by meson.build: its lines, then NULL. */
typedef const char *const *opencl_source;

extern const char *const opencl_prelude_source[], *const opencl_random_source[];

struct opencl_argument {
    size_t size;
    const void *value; /* NULL for local memory */
};

/* The arguments of opencl_bind after the kernel, from a list of OPENCL_VALUE(variable). */
#define OPENCL_VALUE(variable)                    \
    {                                             \
        sizeof(__typeof__(variable)), &(variable) \
    }
#define OPENCL_ARGUMENTS(...)                      \
    (const struct opencl_argument[]){__VA_ARGS__}, \
        SPEEDUP_COUNT(((const struct opencl_argument[]){__VA_ARGS__}))

/* `wanted` is as for opencl_choose_device. Call opencl_close whatever the result. */
bool opencl_open(struct opencl_session *session, const char *wanted, struct speedup_error *error);
void opencl_close(struct opencl_session *session);

/* An entry of life_engine and mlp_trainer. */
const struct opencl_device *opencl_device_of(const void *session);

/* Compiles the prelude and `sources`, which end in NULL, or finds them compiled by this process.
 * The program lasts as long as the process. On failure the compiler's log goes to stderr, and its
 * start into `error`. */
bool opencl_build(struct opencl_session *session, const opencl_source *sources, const char *options,
                  cl_program *program, struct speedup_error *error);

/* Each lasts until opencl_close. `allocate` skips the case if the device has no room. */
bool opencl_kernel(struct opencl_session *session, cl_program program, const char *name,
                   cl_kernel *kernel, struct speedup_error *error);
bool opencl_allocate(struct opencl_session *session, size_t bytes, cl_mem *buffer,
                     struct speedup_error *error);

/* `requested` if it is not 0, which skips the case if the device allows fewer; else as many of
 * `preferred`, a power of two, as it allows, and still a power of two. A kernel that is to
 * run with a requested count must be compiled for it. */
bool opencl_choose_threads(const struct opencl_session *session, int requested, int preferred,
                           int *threads, struct speedup_error *error);

/* Lowers *threads to what the kernel's registers allow in a block. */
bool opencl_fit_threads(const struct opencl_session *session, cl_kernel kernel, int *threads,
                        struct speedup_error *error);

bool opencl_bind(cl_kernel kernel, const struct opencl_argument *arguments, size_t count,
                 struct speedup_error *error);

/* A driver may finish compiling at the first launch of a shape, so make one before any is timed. */
bool opencl_launch(struct opencl_session *session, cl_kernel kernel, size_t blocks, int threads,
                   struct speedup_error *error);

/* `bytes` is a multiple of 4. */
bool opencl_fill(struct opencl_session *session, cl_mem buffer, cl_uint word, size_t bytes,
                 struct speedup_error *error);

/* Each waits for all that was queued. */
bool opencl_write(struct opencl_session *session, cl_mem buffer, const void *from, size_t bytes,
                  struct speedup_error *error);
bool opencl_read(struct opencl_session *session, cl_mem buffer, void *to, size_t bytes,
                 struct speedup_error *error);
bool opencl_finish(struct opencl_session *session, struct speedup_error *error);

#endif
