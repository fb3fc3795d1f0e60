/* The runner of `workload: kernel`: bare functions in C, C++, CUDA or OpenCL, whose arguments the
 * config describes. This header joins the driver's parts of the folder. session.h has the worker's,
 * and target.h what differs between the languages. */
#ifndef RUNNER_KERNEL_KERNEL_H
#define RUNNER_KERNEL_KERNEL_H

#include "base/cache.h"
#include "config/expression.h"
#include "runner/kernel/target.h"
#include "runner/workload_table.h"

extern const struct runner_operations kernel_operations;

/* session.c: a worker's side, which is a hidden subcommand. */
#define KERNEL_WORKER_COMMAND "internal-kernel-worker"
bool kernel_serve(struct speedup_error *error);

/* One implementation. */
struct kernel {
    const struct program_config *config;
    const struct target *target;
    const char *text;     /* of its source */
    uint64_t digest;      /* of that and of the files that it includes */
    parameter_set macros; /* the tuning parameters that those name */
    struct expression grid[SHAPE_DIMENSIONS], block[SHAPE_DIMENSIONS], shared_bytes;
};

/* The outputs that all cases on one input must give. */
struct expectation {
    uint64_t start;            /* in the file */
    const char *source;        /* the case that gave them; NULL until one has */
    struct answer_part *parts; /* one for each output */
    size_t part_count;
    double slowest_seconds[SPEEDUP_MAX_IMPLEMENTATIONS]; /* of the runs so far */
};

/* A runner's `state`. */
struct kernels {
    struct workload_table table;
    struct kernel items[SPEEDUP_MAX_IMPLEMENTATIONS];

    struct placeholders names;
    struct evaluator evaluator;
    struct argument_expressions {
        struct expression count, value, below; /* `value` is also the number of a fill */
    } arguments[MAX_ARGUMENTS];
    struct expression flops, bytes;
    parameter_set tuning; /* without those that are derived from the problem alone */
    parameter_set used;   /* by anything */

    struct speedup_column columns[FACT_COUNT];
    enum speedup_better better[FACT_COUNT];
    enum fact facts[FACT_COUNT]; /* in each of those columns */

    struct file_list files;        /* sources and inputs */
    struct hash_table file_paths;  /* of the inputs among those */
    struct kernel_call *call;      /* the latest that was planned or run */
    double flop_count, byte_count; /* of that call; NaN if the config does not say */

    struct cache expected; /* the file */
    uint64_t expected_length;
    struct hash_table inputs; /* numbered as `expectations` */
    struct expectation **expectations;
    struct hash_table memories; /* numbered as `bandwidths` */
    double *bandwidths;         /* in bytes per second; NaN where measuring failed */
};

/* read.c: makes the workload's table from the config and the sources. */
bool kernels_read(struct runner *runner, struct speedup_error *error);

/* source.c: reads a kernel's source, and sets its `text`, `digest` and `macros`. */
bool source_read(struct runner *runner, struct kernel *kernel, struct speedup_error *error);

/* Adds those of the `names` that are words of C text, outside its comments, to *named. Adds what it
 * includes to `includes`, without the quotes or brackets. */
bool source_scan(const char *text, const char *const *names, size_t count, parameter_set *named,
                 struct arena *arena, struct words *includes, struct speedup_error *error);

/* columns.c: gives the table the columns that its kernels can fill. */
bool kernels_add_columns(struct runner *runner, struct speedup_error *error);

/* Turns a worker's facts into those columns, with the rates. */
void kernels_fill_columns(const struct kernels *kernels, double bandwidth,
                          struct measurement *measurement);

/* evaluate.c: sets the `call` from a case's values. An error that other tuning would avoid is a
 * skip where the case is one of many: for a shape always, and otherwise in a search. */
bool call_evaluate(struct runner *runner, const struct kernel *kernel,
                   const struct speedup_value *values, int threads, struct speedup_error *error);

/* expectation.c: finds or adds that of a repetition's input, and completes the `call` by it. */
struct expectation *expectation_apply(struct runner *runner, const struct repetition *repetition,
                                      struct speedup_error *error);

/* Once the call has written its outputs to the file: makes them the expected ones. */
bool expectation_define(struct runner *runner, const struct repetition *repetition,
                        struct expectation *expectation, struct speedup_error *error);

/* unit.c: the operation `compile`. */
bool kernel_compile(struct build_job *job, struct speedup_error *error);

/* Refuses a value that would not stay the text of one macro. */
bool unit_check_value(const char *name, const char *value, struct speedup_error *error);

/* signature.c: text that makes a C or C++ compiler check the arguments, before and after the
 * user's. For the host, it defines this function, which takes a pointer for each argument. */
#define HOST_ENTRY "speedup_call"
/* And this zeroed room, which lasts as long as what the program's constructors did. */
#define HOST_ROOM "speedup_room"
enum { HOST_ROOM_BYTES = 64 };
void signature_add_prelude(const struct kernel_unit *unit, struct buffer *text);
void signature_add_check(const struct config *config, const struct kernel_unit *unit, bool is_host,
                         struct buffer *text);

/* Each fails the build as a misfit. `why` says what the function has there. */
void signature_refuse_function(struct build_job *job, const struct kernel_unit *unit,
                               const char *why);
void signature_refuse_count(struct build_job *job, const struct kernel_unit *unit, const char *why);
void signature_refuse_argument(struct build_job *job, const struct kernel_unit *unit, size_t index,
                               const char *why);

/* Fails the build with the first error that the compiler printed, if there is one. */
void signature_blame(struct build_job *job, const struct kernel_unit *unit);

#endif
