/* A program's own OMPT tool. It takes an event that the instruments take too, and one that they
 * leave alone. */
#include <omp-tools.h>
#include <stdatomic.h>
#include <stdio.h>

enum { MARK = 7 };

static atomic_int regions, threads;

static void on_begin(ompt_data_t *task, const ompt_frame_t *frame, ompt_data_t *parallel,
                     unsigned requested, int flags, const void *place)
{
    (void)task, (void)frame, (void)requested, (void)flags, (void)place;
    parallel->value = MARK;
}

static void on_end(ompt_data_t *parallel, ompt_data_t *task, int flags, const void *place)
{
    (void)task, (void)flags, (void)place;
    regions += parallel->value == MARK;
}

static void on_thread(ompt_thread_t kind, ompt_data_t *thread)
{
    (void)kind, (void)thread;
    threads++;
}

static int initialize(ompt_function_lookup_t lookup, int device, ompt_data_t *data)
{
    (void)device;
    data->value = MARK;
    const ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
    return set(ompt_callback_parallel_begin, (ompt_callback_t)on_begin) == ompt_set_always &&
           set(ompt_callback_parallel_end, (ompt_callback_t)on_end) == ompt_set_always &&
           set(ompt_callback_thread_begin, (ompt_callback_t)on_thread) == ompt_set_always;
}

static void finalize(ompt_data_t *data)
{
    if (data->value == MARK)
        (void)printf("the tool saw %d regions and %d threads\n", regions, threads);
}

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime)
{
    static ompt_start_tool_result_t tool = {initialize, finalize, {0}};
    (void)version, (void)runtime;
    return &tool;
}
