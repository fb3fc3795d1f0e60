/* The interface between speedup and a workload, built in or loaded as a plug-in.
 *
 * A workload is three tables (parameters, output columns, implementations) and a few functions.
 * The harness owns the sweep, the processes, the pinning, the clock and the comparison of answers.
 * For each repetition a worker process calls
 *
 *     open_problem                     once for all repetitions of a problem
 *       open                           allocate
 *       load                           reset to the initial state, upload    } setup_seconds
 *       run                            compute, and wait for the device        seconds
 *       fetch                          download, unpack                      } setup_seconds
 *       output                         name the answer, fill the columns
 *       close
 *     close_problem
 *
 * With `energy: true`, other repetitions call `load` and `run` many times between `open` and
 * `close`, and then `load` alone. Without `load`, they close and open in its place.
 *
 * Functions that can fail return false after SPEEDUP_FAIL. They never print or exit.
 * A plug-in is a shared object that defines `const struct speedup_workload speedup_plugin`.
 */
#ifndef SPEEDUP_WORKLOAD_H
#define SPEEDUP_WORKLOAD_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only when a plug-in built against an older header could no longer be loaded. */
#define SPEEDUP_ABI 1

#define SPEEDUP_MAX_PARAMETERS 32
#define SPEEDUP_MAX_COLUMNS 32
#define SPEEDUP_MAX_IMPLEMENTATIONS 64

#define SPEEDUP_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SPEEDUP_PRINTF(format_index) \
    __attribute__((format(printf, format_index, (format_index) + 1)))

/* ---- Errors ---------------------------------------------------------------------------------- */

struct speedup_error {
    char message[1024];    /* one line, lower case, no final full stop */
    const char *parameter; /* the parameter at fault, so that its line in the config is named */
    bool skip;             /* nothing is wrong, but this machine or build cannot run the case */
};

SPEEDUP_PRINTF(4)
static inline void speedup_set_error(struct speedup_error *error, const char *parameter, bool skip,
                                     const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->parameter = parameter;
    error->skip = skip;
}

/* Each takes a printf format and is false: `return SPEEDUP_FAIL(error, "no %s", name);` */
#define SPEEDUP_FAIL(error, ...) (speedup_set_error(error, NULL, false, __VA_ARGS__), false)
#define SPEEDUP_REFUSE(error, parameter, ...) \
    (speedup_set_error(error, parameter, false, __VA_ARGS__), false)
#define SPEEDUP_SKIP(error, ...) (speedup_set_error(error, NULL, true, __VA_ARGS__), false)

/* ---- Parameters and columns ------------------------------------------------------------------ */

enum speedup_type {
    SPEEDUP_INTEGER,
    SPEEDUP_REAL,
    SPEEDUP_BOOLEAN,
    SPEEDUP_TEXT,
    SPEEDUP_PATH, /* a file, or one of the parameter's `choices` */
};

struct speedup_value {
    bool is_set;
    int64_t integer;  /* INTEGER; BOOLEAN as 0 or 1 */
    double real;      /* REAL */
    const char *text; /* TEXT and PATH, as written and as recorded */
    const char *path; /* PATH: where to open it; NULL when `text` is one of the choices */
};

static inline struct speedup_value speedup_integer(int64_t integer)
{
    const struct speedup_value value = {true, integer, 0, NULL, NULL};
    return value;
}

static inline struct speedup_value speedup_real(double real)
{
    const struct speedup_value value = {true, 0, real, NULL, NULL};
    return value;
}

static inline struct speedup_value speedup_text(const char *text)
{
    const struct speedup_value value = {true, 0, 0, text, NULL};
    return value;
}

enum speedup_parameter_role {
    SPEEDUP_PROBLEM, /* changes the answer */
    SPEEDUP_TUNING,  /* changes only the speed */
};

/* The harness adds the tuning parameter `threads` to every workload. */
struct speedup_parameter {
    const char *name;
    enum speedup_type type;
    enum speedup_parameter_role role;
    const char *default_value;  /* as a config would spell it; NULL leaves the value unset */
    double minimum, maximum;    /* of a number, inclusive; both 0 for no limit */
    const char *const *choices; /* NULL-terminated; NULL allows any text */
    const char *help;
};

enum speedup_column_role {
    SPEEDUP_RESULT, /* follows from the problem and the step count, on any machine */
    SPEEDUP_FACT,   /* describes this repetition, such as the launch shape chosen */
};

/* Of a REAL fact, for the verdicts of a comparison. */
enum speedup_better {
    SPEEDUP_BY_UNIT, /* lower for a time, higher for a unit that ends in /s, else neither */
    SPEEDUP_HIGHER,
    SPEEDUP_LOWER,
};

/* A column that the workload adds to samples.csv. */
struct speedup_column {
    const char *name;
    enum speedup_type type;
    enum speedup_column_role role;
    const char *unit; /* may be NULL */
    double tolerance; /* relative difference allowed in a REAL result when runs are compared */
};

/* ---- Problems and cases ---------------------------------------------------------------------- */

struct speedup_problem {
    /* Given by the harness. `values` follows the parameter table, checked against it, with the
     * tuning parameters unset. open_problem may fill in or rename values, and results record what
     * it leaves; their text must live until close_problem. */
    struct speedup_value values[SPEEDUP_MAX_PARAMETERS];
    uint64_t seed;
    bool reduced; /* build a small problem of the same kind: see `can_reduce` */

    /* Set by open_problem. */
    int64_t steps;        /* of the full run; preset to 1 */
    double work_per_step; /* in the workload's `work_unit`; 0 if not counted */
    char note[256];       /* one line for the user, such as what a file held */
    char warning[512];
    void *data; /* the workload's own */

    /* Given by the harness if any value is a file, else NULL. Every new process opens the problem
     * again, so here is a file in which to keep what was costly to parse. It starts empty, is the
     * same for all problems of the experiment, and lasts for the run. One process uses it at a
     * time, but may be killed as it writes. Open it; do not rename or remove it. */
    const char *cache;
};

struct speedup_case {
    const struct speedup_problem *problem;
    /* The problem's values, plus the tuning parameters that this implementation uses. */
    struct speedup_value values[SPEEDUP_MAX_PARAMETERS];
    int threads;    /* the OpenMP team, already sized and pinned; 1 unless it uses `threads` */
    int cuda_cores; /* of the GPU, for the cuda backend */
};

struct speedup_memory {
    double host_bytes; /* the problem's data included */
    double device_bytes;
};

enum speedup_answer_type {
    SPEEDUP_NO_ANSWER, /* the case is flagged as unverified */
    SPEEDUP_BYTES,     /* must be identical */
    SPEEDUP_FLOATS,    /* must agree within the workload's `tolerance` */
    SPEEDUP_DOUBLES,
};

/* Zeroed before `output`. What it points to must live until `close`. */
struct speedup_output {
    enum speedup_answer_type answer_type;
    const void *answer;
    size_t answer_count; /* of bytes, floats or doubles */

    struct speedup_value columns[SPEEDUP_MAX_COLUMNS]; /* follows the column table */

    double seconds; /* if above 0, recorded instead of the wall time of `run` */
    bool diverged;  /* the computation left the finite numbers */
    bool empty;     /* the answer is too trivial to prove anything, such as a dead grid */

    /* The fewest steps whose time scales to any more, within 10%: 1 if all steps cost the same, and
     * several blocks if they are computed in blocks. A budget never cuts the case further. If this
     * is left at 0, the harness finds out by timing short runs, which is slower and less sure. */
    int64_t fewest_steps;
};

struct speedup_implementation {
    const char *name;          /* serial, openmp, cuda, opencl or other; then maybe /variant */
    const char *const *tuning; /* the tuning parameters it uses, NULL-terminated; may be NULL */
    const char *unavailable;   /* if not NULL, why every case is skipped; no function is called */

    /* Optional. Called before anything runs, in the driver, so it must use no OpenMP, CUDA or
     * OpenCL. Says how much memory the case takes; may also skip or refuse it. */
    bool (*plan)(const struct speedup_case *request, struct speedup_memory *memory,
                 struct speedup_error *error);

    /* `request` lives until `close`, which is called whenever `open` set *state, even if it then
     * failed. `load` and `fetch` are optional. `run` takes any count from 0 to the problem's steps.
     * `load` should fill what `run` writes with a value that no right answer holds. */
    bool (*open)(const struct speedup_case *request, void **state, struct speedup_error *error);
    bool (*load)(void *state, struct speedup_error *error);
    bool (*run)(void *state, int64_t steps, struct speedup_error *error);
    bool (*fetch)(void *state, struct speedup_error *error);
    bool (*output)(void *state, struct speedup_output *output, struct speedup_error *error);
    void (*close)(void *state);
};

/* ---- The workload ---------------------------------------------------------------------------- */

struct speedup_workload {
    uint32_t abi;  /* SPEEDUP_ABI */
    uint32_t size; /* sizeof(struct speedup_workload), so that fields can be added at the end */

    const char *name;
    const char *summary;
    const char *step_name; /* "generation"; may be NULL */
    const char *work_unit; /* "cell updates"; may be NULL */

    const struct speedup_parameter *parameters;
    size_t parameter_count;
    const struct speedup_column *columns;
    size_t column_count;
    /* Plainest first: the first that can run is the reference for the others. */
    const struct speedup_implementation *const *implementations;
    size_t implementation_count;

    /* Numeric answers agree when |answer - expected| <= tolerance * |expected| in the 2-norm. */
    double tolerance;
    /* Whether open_problem honours `reduced`. When a budget leaves the reference only a few steps
     * of the real problem, cases are also checked for longer on the reduced one. */
    bool can_reduce;

    /* Optional. Checks the values together and prepares what all implementations share. The driver
     * calls it too, for every problem before anything runs, so it must be quick, use neither OpenMP
     * nor CUDA, and leave large inputs to the first `open`. close_problem is called whenever
     * open_problem set `data`, even if it then failed. */
    bool (*open_problem)(struct speedup_problem *problem, struct speedup_error *error);
    void (*close_problem)(struct speedup_problem *problem);

    /* No single number of an answer may be off by more than this times the largest expected
     * magnitude: in a long answer the 2-norm would not notice a few wrong ones. 0 stands for ten
     * times `tolerance`, and INFINITY for no bound. */
    double largest_error;

    const enum speedup_better *better; /* follows the column table; may be NULL */

    /* A workload can grow without changing what its users' configs and scripts do. */
    size_t optional_implementations; /* so many at the end run only where a config lists them */
    size_t unused;                   /* keeps the members below where built plug-ins have them */

    /* Optional. Asked after a function of an implementation has failed, before `close`: whether the
     * device dropped the work, as in a reset. The repetition is then tried again in a new process,
     * a few times. */
    bool (*is_lost)(void *state);
};

__attribute__((visibility("default"))) extern const struct speedup_workload speedup_plugin;

#ifdef __cplusplus
}
#endif

#endif
