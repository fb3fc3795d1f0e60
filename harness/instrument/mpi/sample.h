/* A sample of a rank's operations, of a fixed size, that agrees with its partners' samples.
 *
 * It is a priority sample (Duffield, Lund and Thorup): an operation's priority is its weight over a
 * random number, and the highest stay. The number is a hash of the operation's place on its
 * channel, which all partners know. The weight is the time since the channel's previous operation,
 * or the rank's latest delay if that is longer. It is large both for a rank that is late and for
 * one that waits, so both keep every long wait. */
#ifndef INSTRUMENT_MPI_SAMPLE_H
#define INSTRUMENT_MPI_SAMPLE_H

#include <stdint.h>

/* When a thread last came from its own code, and its stay in MPI before that. */
struct mpi_arrival {
    int64_t time, stay_began, stay_ended;
};

/* RECORD_MPI_OPERATION explains most fields. */
struct mpi_operation {
    uint64_t channel, number;
    int ranks, site, held_by;
    int64_t since; /* where its weight begins */
    struct mpi_arrival arrival;
    int64_t posted, resumed, began, ended;
    double priority;
};

void sample_clear(void);
void sample_offer(struct mpi_operation *operation);

/* `site_numbers` turns the operations' sites into those of the records. */
void sample_write(const int *site_numbers);

#endif
