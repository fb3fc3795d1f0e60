#include "execute/executor.h"

#include "execute/program.h"
#include "execute/signals.h"
#include "execute/worker_pool.h"

#include <math.h>

enum { LOG_BYTES_PER_END = 64 << 10 };

bool executor_run(struct executor *executor, const struct job *job, struct measurement *measurement,
                  struct speedup_error *error)
{
    const struct design *design = executor->design;
    enum child_event event = CHILD_ENDED;
    /* A job that spans Ctrl-Z or a suspended batch job would time the pause. */
    do {
        (void)signals_take_resumed();
        transcript_clear(&executor->transcript);
        arena_free(&executor->scratch);
        *measurement = (struct measurement){.setup_seconds = NAN};
        if (!(design->is_command ? program_run : worker_pool_run)(executor, job, measurement,
                                                                  &event, error))
            return false;
        if (signals_interrupted())
            return SPEEDUP_FAIL(error, "interrupted");
    } while (signals_take_resumed());

    if (event == CHILD_TIMED_OUT) {
        measurement->status = STATUS_TIMEOUT;
        speedup_set_error(&measurement->cause, NULL, false, "killed at the timeout of %g s",
                          design->config.timeout);
    }
    return true;
}

void executor_distrust(struct executor *executor, const struct planned_case *planned)
{
    worker_pool_retire(executor, planned);
}

static void add_stream(const char *title, const struct capture *capture, struct buffer *log)
{
    if (capture->kept.length == 0)
        return;
    buffer_format(log, "--- %s\n", title);
    capture_excerpt(capture, LOG_BYTES_PER_END, log);
    if (log->length > 0 && log->data[log->length - 1] != '\n')
        buffer_add_char(log, '\n');
}

void executor_format_log(const struct executor *executor, struct buffer *log)
{
    add_stream("standard output", &executor->transcript.output, log);
    add_stream("standard error", &executor->transcript.errors, log);
}

void executor_close(struct executor *executor)
{
    worker_pool_close(executor);
    guardian_dismiss(&executor->guardian);
    transcript_free(&executor->transcript);
    arena_free(&executor->scratch);
}
