/* The little that we need of OpenMP 5's tool interface, since GCC has no omp-tools.h. */
#ifndef INSTRUMENT_OPENMP_OMPT_H
#define INSTRUMENT_OPENMP_OMPT_H

#include "instrument/instrument.h"

enum ompt_event {
    OMPT_PARALLEL_BEGIN = 3,
    OMPT_PARALLEL_END = 4,
    OMPT_TASK_SCHEDULE = 6,
    OMPT_IMPLICIT_TASK = 7,
    OMPT_SYNC_REGION_WAIT = 16,
    OMPT_EVENT_LIMIT = 64,
};

enum { OMPT_SCOPE_BEGIN = 1 };
enum { OMPT_SET_ALWAYS = 5 };
enum { OMPT_TASK_INITIAL = 1 };
enum { OMPT_PARALLEL_LEAGUE = 0x40000000 };
enum { OMPT_TASK_YIELD = 2, OMPT_TASK_SWITCH = 7 };
enum { OMPT_SYNC_TASKWAIT = 5, OMPT_SYNC_TASKGROUP = 6, OMPT_SYNC_REDUCTION = 7 };

typedef any_function *ompt_lookup(const char *name);
typedef int ompt_set_callback(enum ompt_event event, any_function *callback);

struct ompt_tool {
    int (*initialize)(ompt_lookup *lookup, int device, void *data);
    void (*finalize)(void *data);
    uint64_t data;
};

typedef struct ompt_tool *ompt_starter(unsigned version, const char *runtime);

EXPORTED ompt_starter ompt_start_tool;

/* The functions of the runtime that we serve. */
extern const struct binding *ompt_runtime;

/* Why a runtime that has OMPT told us nothing, or NULL. */
const char *ompt_obstacle(void);

/* ---- Sharing the runtime with the program's own tool ----------------------------------------- */

/* Its callbacks. For an event that we take too, ours has to call it. */
extern _Atomic(any_function *) ompt_guest_callbacks[OMPT_EVENT_LIMIT];

/* Ours, or NULL for an event that we leave alone. */
extern any_function *const ompt_own_callbacks[OMPT_EVENT_LIMIT];

#endif
