/* Follows each message and collective from the call that posts it to the call that completes it.
 *
 * MPI keeps the order of the messages between two ranks that have one tag, and of the collectives
 * of a group. So partners who count the operations on such a channel agree on their numbers,
 * without a word between them. */
#ifndef INSTRUMENT_MPI_OPERATIONS_H
#define INSTRUMENT_MPI_OPERATIONS_H

#include "instrument/mpi/call.h"

/* When MPI_Init has returned. */
void operations_begin(int64_t time, int ranks);

/* Before a call. It may give the call a place for statuses. */
void operations_prepare(struct mpi_call *call);

/* After a call that succeeded and, if it polls, found something. One thread at a time. */
void operations_follow(const struct mpi_call *call);

/* Whether a table was too small. */
bool operations_were_lost(void);

#endif
