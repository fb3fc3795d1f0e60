#include "instrument/mpi/operations.h"

#include "instrument/mpi/library.h"
#include "instrument/mpi/sample.h"
#include "instrument/mpi/table.h"

#include <stddef.h>

enum {
    CHANNELS = 1 << 17,
    REQUESTS = 1 << 15,
    TAG_CLASSES = 61, /* tags share channels, since some programs use each tag once */
    ALWAYS_KEPT = 32, /* the first collectives of all ranks, by which hosts' clocks are compared */
};

/* An operation, and what tells its channel. */
struct request {
    struct mpi_group group;
    enum role role;
    int peer, tag;
    bool is_active;
    int64_t computed; /* when it was posted */
    struct mpi_operation operation;
};

static uint64_t channel_keys[CHANNELS], request_keys[REQUESTS];
static struct channel {
    uint64_t count;
    int64_t last_posted;
} channels[CHANNELS];
static struct request requests[REQUESTS + 1];
static int64_t began;
static int world_size;
static bool were_lost;

void operations_begin(int64_t time, int ranks)
{
    world_size = ranks;
    began = time;
}

bool operations_were_lost(void)
{
    return were_lost;
}

/* ---- One operation --------------------------------------------------------------------------- */

static bool is_message(enum role role)
{
    return role >= ROLE_SEND && role <= ROLE_PROBE;
}

static bool has_wildcard(const struct request *request)
{
    return is_message(request->role) &&
           (request->peer == library_abi.any_source || request->tag == ANY_TAG);
}

static uint64_t name_channel(const struct request *request, int peer, int tag)
{
    const struct mpi_group *group = &request->group;
    if (!is_message(request->role))
        return hash_pair(group->local + group->remote, request->role);
    const uint64_t self = group->local + (uint64_t)group->rank;
    const uint64_t other = group->remote + (uint64_t)peer;
    return hash_pair(request->role == ROLE_SEND ? hash_pair(self, other) : hash_pair(other, self),
                     (uint64_t)(tag % TAG_CLASSES));
}

/* A peer below 0 is MPI_PROC_NULL. A probe leaves the number to the receive that follows. */
static void give_number(struct request *request, int peer, int tag)
{
    struct mpi_operation *operation = &request->operation;
    if (peer < 0 || request->group.size < 2)
        return;
    operation->channel = name_channel(request, peer, tag);
    const unsigned slot =
        table_slot(channel_keys, CHANNELS, operation->channel + (request->role == ROLE_SEND));
    were_lost |= slot == CHANNELS;
    if (slot == CHANNELS)
        return;
    struct channel *channel = &channels[slot];
    operation->ranks = is_message(request->role) ? 2 : request->group.size;
    operation->number = channel->count;
    const int64_t previous = channel->count > 0 ? channel->last_posted : began;
    operation->since = previous < operation->since ? previous : operation->since;
    if (!is_message(request->role) && operation->ranks == world_size &&
        channel->count < ALWAYS_KEPT)
        operation->since = 0;
    if (request->role != ROLE_PROBE)
        *channel = (struct channel){channel->count + 1, operation->posted};
}

static void post(struct request *request, const struct mpi_call *call)
{
    request->is_active = true;
    request->computed = call->computed;
    request->operation = (struct mpi_operation){
        .held_by = call->held_by,
        .since = call->began - call->detained,
        .arrival = call->arrival,
        .posted = call->began,
        .resumed = call->began,
        .began = call->began,
        .ended = call->ended,
    };
    if (!has_wildcard(request))
        give_number(request, request->peer, request->tag);
}

/* Also for one whose completion was not seen, since its partner needs to know when it was posted.
 */
static void retire(struct request *request)
{
    if (request->is_active && request->operation.ranks > 0)
        sample_offer(&request->operation);
    request->is_active = false;
}

/* `index` is that of its status among the call's. */
static void complete(struct request *request, const struct mpi_call *call, int index)
{
    struct mpi_operation *operation = &request->operation;
    const int *status = call->arguments[call->function->status];
    if (request->is_active && has_wildcard(request) && call->function->status &&
        (uintptr_t)status != library_abi.status_ignore) {
        const int *source = status + index * library_abi.status_ints + library_abi.source_in_status;
        give_number(request, source[0], source[1]);
    }
    /* Another thread may have posted it, whose time outside MPI does not compare. */
    const int64_t resumed = operation->posted + call->computed - request->computed;
    operation->resumed = resumed < call->began ? resumed : call->began;
    operation->site = call->site;
    operation->began = call->began;
    operation->ended = call->ended;
    retire(request);
}

/* ---- One call -------------------------------------------------------------------------------- */

/* MPI uses its handles again and again, so the table need never forget one. */
static struct request *find_request(uint64_t handle)
{
    const unsigned slot = table_slot(request_keys, REQUESTS, hash_pair(0, handle));
    were_lost |= slot == REQUESTS;
    return &requests[slot];
}

/* `peer` is the number of that argument, which the tag follows. */
static void create(const struct mpi_call *call, enum role role, int peer)
{
    const struct mpi_function *function = call->function;
    word *arguments = call->arguments;
    struct request blocking;
    struct request *request = &blocking;
    if (function->request) {
        request = find_request(library_request(arguments[function->request], 0));
        retire(request); /* it was freed, or has the handle that all finished sends share */
    }
    request->role = role;
    request->group = library_group(role, arguments[function->handle]);
    request->peer = is_message(role) ? word_to_int(arguments[peer]) : 0;
    request->tag = is_message(role) ? word_to_int(arguments[peer + 1]) : 0;
    if (request == &blocking || !function->is_persistent)
        post(request, call);
    if (request == &blocking)
        complete(request, call, 0);
}

static int count_requests(const struct mpi_call *call)
{
    return call->function->handle == 0 ? 1 : word_to_int(call->arguments[0]);
}

static void start(const struct mpi_call *call)
{
    word handles = call->arguments[call->function->handle];
    for (int i = 0; i < count_requests(call); i++) {
        struct request *request = find_request(library_request(handles, i));
        retire(request);
        post(request, call);
    }
}

/* `which` are indices of the call's requests; NULL for the first `count`. */
static void complete_requests(const struct mpi_call *call, int count, const int *which)
{
    for (int i = 0; i < count && i < call->request_count; i++) {
        const int index = which ? which[i] : i;
        if (index >= 0 && index < call->request_count)
            complete(find_request(call->requests[index]), call, i);
    }
}

void operations_prepare(struct mpi_call *call)
{
    const struct mpi_function *function = call->function;
    word handles = call->arguments[function->handle];
    const int count = function->role >= ROLE_WAIT && handles ? count_requests(call) : 0;
    const bool fits = count <= MOST_REQUESTS;
    word *status = &call->arguments[function->status];
    const bool is_ignored = function->status && (uintptr_t)*status == library_abi.status_ignore;
    if (is_ignored && (fits || function->role == ROLE_WAIT_ANY))
        *status = call->statuses;
    call->request_count = fits ? count : MOST_REQUESTS;
    for (int i = 0; i < call->request_count; i++)
        call->requests[i] = library_request(handles, i);
}

void operations_follow(const struct mpi_call *call)
{
    const struct mpi_function *function = call->function;
    if (function->changes_handles)
        library_forget_groups();
    switch (function->role) {
    case ROLE_NONE:
    case ROLE_INIT:
    case ROLE_FINALIZE:
        break;
    case ROLE_EXCHANGE:
        create(call, ROLE_SEND, 3);
        create(call, ROLE_RECEIVE, function->handle - 2);
        break;
    case ROLE_START:
        start(call);
        break;
    case ROLE_WAIT:
        complete_requests(call, call->request_count, NULL);
        break;
    case ROLE_WAIT_ANY:
        complete_requests(call, 1, call->arguments[2]);
        break;
    case ROLE_WAIT_SOME:
        complete_requests(call, *(const int *)call->arguments[2], call->arguments[3]);
        break;
    default:
        create(call, function->role, function->handle - 2);
    }
}
