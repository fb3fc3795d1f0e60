/* Stands in for libcupti, and for the GPU behind it. It aborts where the real one might crash or
 * hang. A copy of it in a folder named `broken` does not suit the driver. */
#include "instrument/cuda/cupti.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { INVALID_KIND = 21 };

static cupti_request *request;
static cupti_complete *complete;
static uint64_t enabled_kinds;
static uint8_t *buffer;
static size_t size, used, dropped;
static pid_t owner; /* 0 after it has shut down */

static void shut_down(void)
{
    owner = 0;
}

__attribute__((constructor)) static void start(void)
{
    owner = getpid();
    if (atexit(shut_down) != 0)
        abort();
}

int cuptiActivityRegisterCallbacks(cupti_request *on_request, cupti_complete *on_complete)
{
    request = on_request;
    complete = on_complete;
    return RESULT_SUCCESS;
}

int cuptiActivityEnable(uint32_t kind)
{
    Dl_info module;
    if (!dladdr(&owner, &module) || strstr(module.dli_fname, "/broken/"))
        return RESULT_NOT_INITIALIZED;
    enabled_kinds |= 1ULL << kind;
    return RESULT_SUCCESS;
}

int cuptiActivityEnableContext(void *context, uint32_t kind)
{
    enabled_kinds |= 1ULL << kind;
    return context != NULL;
}

int cuptiActivityDisable(uint32_t kind)
{
    enabled_kinds &= ~(1ULL << kind);
    return RESULT_SUCCESS;
}

static void deliver(void)
{
    if (buffer)
        complete(NULL, 0, buffer, size, used);
    buffer = NULL;
    used = 0;
}

int cuptiActivityFlushAll(uint32_t flags)
{
    if (owner != getpid())
        abort();
    if (flags == FLUSH_FORCED)
        deliver();
    return RESULT_SUCCESS;
}

/* A kernel that has no name has not finished. */
int cuptiActivityGetNextRecord(void *records, size_t bytes, union cupti_record **record)
{
    *record = *record ? *record + 1 : records;
    if (*record >= (union cupti_record *)records + bytes / sizeof **record)
        return RESULT_MAX_LIMIT_REACHED;
    const bool is_running = (*record)->kind == KIND_CONCURRENT_KERNEL && !*(*record)->kernel.name;
    return is_running ? INVALID_KIND : RESULT_SUCCESS;
}

int cuptiActivityGetNumDroppedRecords(void *context, uint32_t stream, size_t *count)
{
    *count = dropped;
    dropped = 0;
    return context || stream;
}

/* The GPU has done something. Without a record, CUPTI drops it. */
void fake_submit(const union cupti_record *record)
{
    dropped += !record;
    if (!record || !request || !(enabled_kinds >> record->kind & 1))
        return;
    if (used + sizeof *record > size)
        deliver();
    size_t most_records = 0;
    if (!buffer)
        request(&buffer, &size, &most_records);
    memcpy(buffer + used, record, sizeof *record);
    used += sizeof *record;
}
