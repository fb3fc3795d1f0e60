#include "runner/errand.h"

#include "base/error.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static bool run_shared(errand *function, void *shared, size_t size, double seconds,
                       enum child_event *event, struct speedup_error *error)
{
    const pid_t parent = getpid();
    struct child child = {.process.id = fork(), .streams = {-1, -1, -1}};
    if (child.process.id < 0)
        return FAIL_ERRNO(error, "cannot start a process");
    if (child.process.id == 0) {
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
            _exit(1);
        function(shared, size);
        _exit(0);
    }
    struct transcript silence = {0};
    const bool ok = child_wait(&child, seconds, &silence, event, error);
    process_finish(&child.process);
    return ok && (*event != CHILD_ENDED || process_succeeded(&child.process, error));
}

bool errand_run(errand *function, void *data, size_t size, double seconds, enum child_event *event,
                struct speedup_error *error)
{
    void *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return FAIL_NO_MEMORY(error);
    memcpy(shared, data, size);
    const bool ok = run_shared(function, shared, size, seconds, event, error);
    if (ok && *event == CHILD_ENDED)
        memcpy(data, shared, size);
    (void)munmap(shared, size);
    return ok;
}
