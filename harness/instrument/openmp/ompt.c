/* Regions, barriers and tasks of LLVM's and Intel's runtimes, through OMPT. Every ompt_data_t
 * belongs to the program's own tool, so here they are only addresses. */
#include "instrument/openmp/ompt.h"

#include "instrument/openmp/binding.h"
#include "instrument/openmp/events.h"

#include <stddef.h>

#define PASS_ON(event, ours, ...)                          \
    do {                                                   \
        any_function *guest = ompt_guest_callbacks[event]; \
        if (guest)                                         \
            ((__typeof__(ours) *)guest)(__VA_ARGS__);      \
    } while (0)

enum { MOST_SUSPENDED = 64 };

/* The tasks that this thread has put aside to run others, and what it was doing in each. */
static _Thread_local struct {
    int count;
    const void *tasks[MOST_SUSPENDED];
    unsigned char states[MOST_SUSPENDED];
} suspended;

static void on_parallel_begin(void *task, const void *frame, void *parallel, unsigned requested,
                              int flags, const char *return_address)
{
    PASS_ON(OMPT_PARALLEL_BEGIN, on_parallel_begin, task, frame, parallel, requested, flags,
            return_address);
    const void *place = openmp_thread.outlined;
    openmp_thread.outlined = NULL;
    if (!place && return_address)
        place = return_address - 1;
    if (flags & OMPT_PARALLEL_LEAGUE)
        openmp_give_up("the program has a teams construct");
    if (place) /* so that the workers find the module bound */
        (void)binding_for_fork(place);
    (void)openmp_fork(place);
}

static void on_parallel_end(void *parallel, void *task, int flags, const void *return_address)
{
    openmp_join();
    PASS_ON(OMPT_PARALLEL_END, on_parallel_end, parallel, task, flags, return_address);
}

static void on_implicit_task(int endpoint, void *parallel, void *task, unsigned team_size,
                             unsigned number, int flags)
{
    PASS_ON(OMPT_IMPLICIT_TASK, on_implicit_task, endpoint, parallel, task, team_size, number,
            flags);
    if (endpoint != OMPT_SCOPE_BEGIN || flags & OMPT_TASK_INITIAL)
        return;
    if (number > 0)
        binding_of_region = ompt_runtime;
    if (number > 0 || openmp_thread.depth == 1)
        suspended.count = 0;
    openmp_enter((int)number, (int)team_size);
}

/* The end of a region's last barrier has no `parallel`. A worker learns of it only when the next
 * region starts. */
static void on_wait(int kind, int endpoint, void *parallel, void *task, const void *return_address)
{
    PASS_ON(OMPT_SYNC_REGION_WAIT, on_wait, kind, endpoint, parallel, task, return_address);
    const bool begins = endpoint == OMPT_SCOPE_BEGIN;
    if (kind == OMPT_SYNC_TASKWAIT || kind == OMPT_SYNC_TASKGROUP)
        (void)openmp_switch(begins ? STATE_TASKWAIT : STATE_WORK,
                            (uintptr_t)return_address + 2 + begins);
    else if (kind != OMPT_SYNC_REDUCTION && begins)
        openmp_arrive();
    else if (kind != OMPT_SYNC_REDUCTION && parallel)
        openmp_depart();
}

/* An untied task also ends a part of itself with a switch, so only `next` tells a return. */
static void on_task_schedule(void *prior, int status, void *next)
{
    PASS_ON(OMPT_TASK_SCHEDULE, on_task_schedule, prior, status, next);
    const uintptr_t site = (uintptr_t)on_task_schedule;
    if (suspended.count > 0 && suspended.tasks[suspended.count - 1] == next) {
        const enum thread_state state = suspended.states[--suspended.count];
        (void)openmp_switch(state, site + 1 + state);
    } else if (status == OMPT_TASK_SWITCH || status == OMPT_TASK_YIELD) {
        const enum thread_state state = openmp_switch(STATE_WORK, site);
        if (suspended.count < MOST_SUSPENDED) {
            suspended.tasks[suspended.count] = prior;
            suspended.states[suspended.count++] = (unsigned char)state;
        }
    }
}

any_function *const ompt_own_callbacks[OMPT_EVENT_LIMIT] = {
    [OMPT_PARALLEL_BEGIN] = (any_function *)on_parallel_begin,
    [OMPT_PARALLEL_END] = (any_function *)on_parallel_end,
    [OMPT_TASK_SCHEDULE] = (any_function *)on_task_schedule,
    [OMPT_IMPLICIT_TASK] = (any_function *)on_implicit_task,
    [OMPT_SYNC_REGION_WAIT] = (any_function *)on_wait,
};
