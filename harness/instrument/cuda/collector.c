/* Traces kernels and copies through CUPTI's activity API. The CUDA driver calls InitializeInjection
 * when it starts, because CUDA_INJECTION64_PATH names this library. CUPTI then fills buffers with
 * records, and hands them back on a thread of its own or during a flush.
 *
 * It does not subscribe to CUPTI's callbacks, as a process has only one such subscriber. */
#include "instrument/cuda/totals.h"
#include "instrument/instrument.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 20 };

/* A context's record is not used, but it has CUPTI take a buffer early: see `flush`. */
static const uint32_t kinds[] = {
    KIND_CONCURRENT_KERNEL, KIND_MEMCPY, KIND_MEMCPY2, KIND_MEMSET, KIND_CONTEXT, 0};

static const char NO_CUPTI[] = "no CUPTI library was found that works with the driver; CUDA_HOME "
                               "can name a toolkit that has one";
static const char TAKEN[] = "the program uses CUPTI itself";
static const char INCOMPLETE[] = "CUPTI lost some GPU work, or that work had not finished";

static struct cupti cupti;
static pid_t profiled_process; /* 0 if there is none; another in a forked child */
static atomic_bool has_cuda, is_tracing, is_incomplete;
static _Atomic(const char *) failure; /* why there are no totals */
static atomic_size_t buffers_lent, buffers_returned;
static pthread_mutex_t totals_lock = PTHREAD_MUTEX_INITIALIZER;

/* ---- Buffers --------------------------------------------------------------------------------- */

static void lend_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
    *buffer = malloc(BUFFER_BYTES);
    *size = *buffer ? BUFFER_BYTES : 0;
    *most_records = 0; /* as many as fit */
    if (*buffer)
        buffers_lent++;
    else
        is_incomplete = true;
}

static void read_buffer(void *context, uint32_t stream, uint8_t *buffer, size_t size, size_t used)
{
    (void)size;
    size_t lost = 0;
    (void)cupti.count_dropped(context, stream, &lost);
    union cupti_record *record = NULL;
    int result = RESULT_MAX_LIMIT_REACHED;
    (void)pthread_mutex_lock(&totals_lock);
    while (used > 0 && (result = cupti.next_record(buffer, used, &record)) == RESULT_SUCCESS)
        lost += !totals_add(record);
    if (lost > 0 || result != RESULT_MAX_LIMIT_REACHED)
        is_incomplete = true;
    (void)pthread_mutex_unlock(&totals_lock);
    buffers_returned += buffer != NULL;
    free(buffer);
}

/* Takes back all buffers. If none comes, they went to callbacks that the program has registered
 * through dlsym, past the wrappers below. */
static void flush(void)
{
    if (!is_tracing || getpid() != profiled_process)
        return;
    const size_t returned = buffers_returned;
    const bool is_any_due = buffers_lent > returned;
    if (cupti.flush_all(FLUSH_FORCED) != RESULT_SUCCESS ||
        (is_any_due && buffers_returned == returned)) {
        is_tracing = false;
        failure = TAKEN;
    }
}

/* ---- Starting and stopping ------------------------------------------------------------------- */

static void disable_kinds(void)
{
    for (const uint32_t *kind = kinds; *kind; kind++)
        (void)cupti.disable(*kind);
}

static bool start_tracing(void)
{
    if (cupti.register_callbacks(lend_buffer, read_buffer) != RESULT_SUCCESS)
        return false;
    for (const uint32_t *kind = kinds; *kind; kind++) {
        if (cupti.enable(*kind) != RESULT_SUCCESS) {
            disable_kinds();
            return false;
        }
    }
    return true;
}

/* The records are written by a destructor, by when the driver and CUPTI may have shut down. */
static void stop_at_exit(void)
{
    flush();
    is_tracing = false;
}

/* Returns why it could not, or NULL. A CUPTI that is loaded need not be tracing: PyTorch starts it
 * on import. */
static const char *attach(void)
{
    is_tracing =
        cupti_find_loaded(&cupti) ? start_tracing() : cupti_find_installed(&cupti, start_tracing);
    return is_tracing && atexit(stop_at_exit) == 0 ? NULL : NO_CUPTI;
}

EXPORTED int InitializeInjection(void);
EXPORTED void speedup_profile_begin(void);

int InitializeInjection(void)
{
    if (!profiled_process || atomic_exchange(&has_cuda, true))
        return 1;
    const int saved = errno;
    if (getpid() != profiled_process) /* a forked child with a GPU has records of its own */
        speedup_profile_begin();
    if (!failure)
        failure = attach();
    (void)dlerror();
    errno = saved;
    return 1;
}

/* ---- A program that traces itself ------------------------------------------------------------ */

EXPORTED int cuptiActivityRegisterCallbacks(cupti_request *request, cupti_complete *complete);
EXPORTED int cuptiActivityEnable(uint32_t kind);
EXPORTED int cuptiActivityEnableContext(void *context, uint32_t kind);

/* CUPTI has one client, so the program gets it without our buffers and our kinds. */
static bool hand_over(struct cupti *theirs)
{
    flush();
    if (atomic_exchange(&is_tracing, false) && getpid() == profiled_process)
        disable_kinds();
    failure = TAKEN;
    return cupti_find_loaded(theirs);
}

int cuptiActivityRegisterCallbacks(cupti_request *request, cupti_complete *complete)
{
    struct cupti theirs;
    return hand_over(&theirs) ? theirs.register_callbacks(request, complete)
                              : RESULT_NOT_INITIALIZED;
}

int cuptiActivityEnable(uint32_t kind)
{
    struct cupti theirs;
    return hand_over(&theirs) ? theirs.enable(kind) : RESULT_NOT_INITIALIZED;
}

int cuptiActivityEnableContext(void *context, uint32_t kind)
{
    struct cupti theirs;
    return hand_over(&theirs) ? theirs.enable_context(context, kind) : RESULT_NOT_INITIALIZED;
}

/* ---- The window ------------------------------------------------------------------------------ */

/* Work belongs to the window in which it was launched. */
static void begin(void)
{
    flush();
    if (!is_tracing)
        profiled_process = getpid();
    (void)pthread_mutex_lock(&totals_lock);
    totals_clear();
    is_incomplete = false;
    (void)pthread_mutex_unlock(&totals_lock);
}

static void end(void)
{
    if (!has_cuda)
        return;
    flush();
    (void)pthread_mutex_lock(&totals_lock);
    if (!failure)
        totals_write();
    if (failure || is_incomplete)
        instrument_write(RECORD_UNSEEN, failure ? failure : INCOMPLETE, NULL,
                         (struct record_numbers){{0}});
    (void)pthread_mutex_unlock(&totals_lock);
}

const struct collector cuda_collector = {begin, end};
