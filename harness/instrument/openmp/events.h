/* What the two front ends, wrappers.c and ompt.c, report of the calling thread. */
#ifndef INSTRUMENT_OPENMP_EVENTS_H
#define INSTRUMENT_OPENMP_EVENTS_H

#include "instrument/openmp/timeline.h"

struct openmp_thread {
    struct timeline *timeline; /* NULL unless it is in the team that is being measured */
    int depth;                 /* of parallel regions */
    bool has_forked_team;
    const void *outlined; /* the place of its next region, if a wrapper knows it */
};

extern _Thread_local struct openmp_thread openmp_thread;

/* Whether the new region is the one to be measured. There is only one at a time. */
bool openmp_fork(const void *place);
void openmp_join(void);

/* The thread starts on its part of a region. */
void openmp_enter(int number, int team_size);

void openmp_arrive(void);
void openmp_depart(void);

/* Returns the state that the thread was in. */
static inline enum thread_state openmp_switch(enum thread_state state, uintptr_t site)
{
    struct timeline *timeline = openmp_thread.timeline;
    if (!timeline)
        return STATE_WORK;
    const enum thread_state before = timeline->state;
    timeline_switch(timeline, state, site);
    return before;
}

/* Says, in place of this window's regions, why they could not be measured. */
void openmp_give_up(const char *reason);

#endif
