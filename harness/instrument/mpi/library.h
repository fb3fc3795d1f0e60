/* What differs between MPI libraries, and what they are asked. No question communicates. */
#ifndef INSTRUMENT_MPI_LIBRARY_H
#define INSTRUMENT_MPI_LIBRARY_H

#include "instrument/mpi/call.h"

struct mpi_abi {
    bool has_int_handles; /* otherwise pointers */
    int any_source;
    int status_ints, source_in_status; /* the tag follows the source */
    uintptr_t status_ignore;
};

enum { ANY_TAG = -1 };

/* Set by library_open. */
extern struct mpi_abi library_abi;

/* Of a communicator, a window or a file. Its hashes are the same on all its ranks. */
struct mpi_group {
    uint64_t local, remote; /* which differ in an intercommunicator */
    int rank, size;         /* the size of both; 0 if it is unknown */
};

/* Like instrument_next, but it also copes with a caller that jumped, and so left no address. */
any_function *library_find(const char *name, const void *caller);

/* After MPI_Init. False unless it has the binary interface of Open MPI or of MPICH. */
bool library_open(const void *caller, struct mpi_group *world);

/* One thread at a time. The handle must be valid. */
struct mpi_group library_group(enum role role, word handle);
void library_forget_groups(void);

uint64_t library_request(word requests, int index);

#endif
