/* A call to MPI, as seen without mpi.h. Every argument is an integer, a handle or a pointer, so it
 * can be passed on as a word whatever the library. */
#ifndef INSTRUMENT_MPI_CALL_H
#define INSTRUMENT_MPI_CALL_H

#include "instrument/instrument.h"
#include "instrument/mpi/sample.h"

typedef void *word;

static inline int word_to_int(word value)
{
    return (int)(intptr_t)value;
}

/* What a function does with its argument number `handle`. */
enum role {
    ROLE_NONE, /* it is only timed */
    ROLE_INIT,
    ROLE_FINALIZE,

    /* A communicator, which follows the peer and the tag. */
    ROLE_SEND,
    ROLE_RECEIVE,
    ROLE_EXCHANGE, /* both; arguments 3 and 4 are the send's peer and tag */
    ROLE_PROBE,

    /* What it is collective over. */
    ROLE_COLLECTIVE,
    ROLE_WINDOW,
    ROLE_FILE,

    /* A request; or, as argument 1, an array that follows its length. */
    ROLE_START,
    ROLE_WAIT,
    ROLE_WAIT_ANY,  /* argument 2 says which */
    ROLE_WAIT_SOME, /* 2 says how many, and 3 which */
};

struct mpi_function {
    const char *name;
    enum role role;
    int handle;
    int status, request, flag; /* which arguments those results are; 0 for none */
    bool is_persistent;
    bool changes_handles; /* so that an old handle may come to mean another group */
};

/* A call deals with so many of its requests. The others count only as posted. */
enum { MOST_REQUESTS = 256, MOST_STATUS_INTS = 6 };

struct mpi_call {
    const struct mpi_function *function;
    word *arguments;
    int site, held_by; /* as in RECORD_MPI_OPERATION, but a site is a slot, plus 1 */
    int64_t began, ended;
    struct mpi_arrival arrival;
    int64_t computed; /* by this thread so far, outside MPI */
    int64_t detained; /* how long it has just been kept, by its own code or by MPI */

    int request_count;
    uint64_t requests[MOST_REQUESTS];               /* a copy, since MPI clears those that finish */
    int statuses[MOST_REQUESTS * MOST_STATUS_INTS]; /* for a caller that ignores them */
};

/* wrappers.c calls these around each outermost call. `caller` is its return address. */
void collector_enter(struct mpi_call *call);
void collector_leave(struct mpi_call *call, const char *caller, bool succeeded);

#endif
