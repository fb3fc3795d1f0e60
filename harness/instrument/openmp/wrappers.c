/* Wraps the runtime's functions. This is all that we see of GCC's libgomp, which has no OMPT.
 * Where a runtime has it, regions, barriers and tasks are left to ompt.c. */
#include "instrument/openmp/binding.h"
#include "instrument/openmp/events.h"
#include "instrument/openmp/thunks.h"

/* Every argument and result is an integer or a pointer, which travel alike in 64-bit Linux. A
 * function that has none does no harm by passing one on. */
typedef union {
    const void *address;
    outlined_function *outlined;
} word;

struct call {
    const void *site;
    word *first_argument;
    const struct binding *binding, *outer_binding;
    enum thread_state before, during;
};

#define INLINE static inline __attribute__((always_inline))

/* ---- Outlined functions ---------------------------------------------------------------------- */

static void enter_region(const struct binding *binding)
{
    openmp_enter(((int (*)(void))binding->functions[FUNCTION_omp_get_thread_num])(),
                 ((int (*)(void))binding->functions[FUNCTION_omp_get_num_threads])());
}

void run_region(outlined_function *function, void *data)
{
    binding_of_region = binding_find((word){.outlined = function}.address);
    enter_region(binding_of_region);
    function(data);
    openmp_arrive();
}

void run_task(outlined_function *function, void *data)
{
    const enum thread_state before = openmp_switch(STATE_WORK, (uintptr_t)function);
    function(data);
    (void)openmp_switch(before, (uintptr_t)function + 1);
}

/* One region is measured at a time, so this can serve all that got no thunk. */
static outlined_function *without_thunk;

static void run_without_thunk(void *data)
{
    run_region(without_thunk, data);
}

/* ---- What comes before and after each kind of call ------------------------------------------- */

INLINE void bind_caller(struct call *call)
{
    call->binding = binding_find(call->site);
}

INLINE void enter_state(struct call *call, enum thread_state state)
{
    call->during = state;
    call->before = openmp_switch(state, (uintptr_t)call->site);
}

INLINE void before_state(struct call *call, enum thread_state state)
{
    bind_caller(call);
    enter_state(call, state);
}

INLINE void before_call(struct call *call)
{
    before_state(call, STATE_RUNTIME);
}

/* OMPT may have moved the thread on, as when an untied task gives way. */
INLINE void after_call(const struct call *call)
{
    struct timeline *timeline = openmp_thread.timeline;
    if (timeline && timeline->state == call->during)
        timeline_switch(timeline, call->before, (uintptr_t)call->site + 1);
}

/* A function often ends by releasing a lock. The return address of such a tail call may lie in a
 * module with another runtime, so the release goes where the acquisition went. */
enum { HELD_BITS = 4, MOST_HELD = 1 << HELD_BITS };

static _Thread_local struct {
    unsigned depth;
    const struct binding *criticals[MOST_HELD];
    struct held_lock {
        const void *address;
        const struct binding *binding;
    } locks[MOST_HELD];
} held;

INLINE void before_release(struct call *call, const struct binding *acquired_by)
{
    call->binding = acquired_by ? acquired_by : binding_find(call->site);
    enter_state(call, STATE_RUNTIME);
}

INLINE void before_critical(struct call *call)
{
    before_call(call);
    if (held.depth < MOST_HELD)
        held.criticals[held.depth] = call->binding;
    held.depth++;
}

INLINE void before_critical_end(struct call *call)
{
    before_release(call,
                   held.depth > 0 && --held.depth < MOST_HELD ? held.criticals[held.depth] : NULL);
}

INLINE struct held_lock *slot_of_lock(const struct call *call)
{
    return &held.locks[hash_address((uintptr_t)call->first_argument->address, HELD_BITS)];
}

INLINE void before_lock(struct call *call)
{
    before_call(call);
    *slot_of_lock(call) = (struct held_lock){call->first_argument->address, call->binding};
}

INLINE void before_unlock(struct call *call)
{
    const struct held_lock *slot = slot_of_lock(call);
    before_release(call, slot->address == call->first_argument->address ? slot->binding : NULL);
}

#define after_critical after_call
#define after_critical_end after_call
#define after_lock after_call
#define after_unlock after_call

/* LLVM's runtime serves GCC's programs by calling its own functions, which we wrap too. */
INLINE void before_dispatch(struct call *call)
{
    bind_caller(call);
    if (!call->binding->is_runtime)
        call->before = openmp_switch(STATE_RUNTIME, (uintptr_t)call->site);
}

INLINE void after_dispatch(const struct call *call)
{
    if (openmp_thread.timeline && !call->binding->is_runtime)
        timeline_follow(openmp_thread.timeline, call->before);
}

INLINE void before_wait(struct call *call)
{
    before_state(call, STATE_TASKWAIT);
}

INLINE void before_tasks(struct call *call, enum thread_state state)
{
    before_state(call, state);
    if (!openmp_thread.timeline || call->binding->has_ompt)
        return;
    outlined_function *thunk = thunk_for_task(call->first_argument->outlined);
    if (thunk)
        call->first_argument->outlined = thunk;
    else
        openmp_give_up("the program has too many task constructs");
}

#define before_task(call) before_tasks(call, STATE_RUNTIME)
#define before_taskloop(call) before_tasks(call, STATE_TASKWAIT) /* it also waits for them */
#define after_wait after_call
#define after_task after_call
#define after_taskloop after_call

INLINE void before_barrier(struct call *call)
{
    bind_caller(call);
    if (!call->binding->has_ompt)
        openmp_arrive();
}

INLINE void after_barrier(const struct call *call)
{
    if (!call->binding->has_ompt)
        openmp_depart();
}

static void before_parallel(struct call *call)
{
    word *body = call->first_argument;
    call->binding = binding_for_fork(body->address);
    call->outer_binding = binding_of_region;
    if (call->binding->has_ompt) {
        openmp_thread.outlined = body->address; /* OMPT would name the wrapper */
        return;
    }
    const bool is_measured = openmp_fork(body->address);
    outlined_function *thunk = thunk_for_region(body->outlined);
    if (!thunk && is_measured) {
        without_thunk = body->outlined;
        thunk = run_without_thunk;
    }
    if (thunk)
        body->outlined = thunk;
}

static void after_parallel_end(const struct call *call)
{
    if (!call->binding->has_ompt)
        openmp_join();
}

static void after_parallel(const struct call *call)
{
    after_parallel_end(call);
    binding_of_region = call->outer_binding;
}

/* Before GCC 4.9, the primary thread called the outlined function itself, between two calls. */
static void after_parallel_start(const struct call *call)
{
    if (!call->binding->has_ompt)
        enter_region(call->binding);
}

#define before_parallel_start before_parallel
#define before_parallel_end before_barrier

/* ---- The wrappers ---------------------------------------------------------------------------- */

#define LIST_1(type) type a1
#define LIST_2(type) LIST_1(type), type a2
#define LIST_3(type) LIST_2(type), type a3
#define LIST_4(type) LIST_3(type), type a4
#define LIST_5(type) LIST_4(type), type a5
#define LIST_6(type) LIST_5(type), type a6
#define LIST_7(type) LIST_6(type), type a7
#define LIST_8(type) LIST_7(type), type a8
#define LIST_9(type) LIST_8(type), type a9
#define LIST_10(type) LIST_9(type), type a10
#define LIST_11(type) LIST_10(type), type a11
#define LIST_16(type) LIST_11(type), type a12, type a13, type a14, type a15, type a16

#define CALL_REAL(binding, name, count) \
    ((word(*)(LIST_##count(word)))(binding)->functions[FUNCTION_##name])(LIST_##count())

/* A chunk may take only 5 ns, so most calls for one go straight on, without a stack frame. */
INLINE bool goes_straight_on(const void *site)
{
    return binding_at_hand(site) &&
           (!openmp_thread.timeline || timeline_skips(openmp_thread.timeline, (uintptr_t)site));
}

#define DEFINE_WRAPPER(name, count, kind)                                                     \
    __attribute__((noinline)) static word report_##name(LIST_##count(word), const void *site) \
    {                                                                                         \
        struct call call = {.site = site, .first_argument = &a1};                             \
        before_##kind(&call);                                                                 \
        const word result = CALL_REAL(call.binding, name, count);                             \
        after_##kind(&call);                                                                  \
        return result;                                                                        \
    }                                                                                         \
    EXPORTED word name(LIST_##count(word));                                                   \
    word name(LIST_##count(word))                                                             \
    {                                                                                         \
        const void *site = __builtin_return_address(0);                                       \
        if (__builtin_strcmp(#kind, "dispatch") == 0 && goes_straight_on(site))               \
            return CALL_REAL(binding_in_use, name, count);                                    \
        return report_##name(LIST_##count(), site);                                           \
    }
WRAPPED_FUNCTIONS(DEFINE_WRAPPER)
