/* Ways for an MPI program to lose time. Each rank may have several threads. */
#include "planted.h"

#include <mpi.h>

enum { STEPS = 20, ITEMS = 960 };

static int rank, ranks;

/* One rank's work, divided evenly among its threads. */
static uint64_t compute_items(int first, int end, long rounds)
{
    uint64_t sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum)
    for (int i = first; i < end; i++)
        sum += compute(i, rounds / ITEMS);
    return sum;
}

/* This rank's part of work that is divided evenly among the ranks. */
static uint64_t compute_part(long rounds)
{
    return compute_items(ITEMS * rank / ranks, ITEMS * (rank + 1) / ranks, rounds);
}

static uint64_t total(uint64_t sum)
{
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

/* The last rank has most of the work, and the others wait for it in a collective. */
static uint64_t late(long rounds)
{
    uint64_t sum = 0;
    for (int step = 0; step < STEPS; step++) {
        const uint64_t more = rank == ranks - 1 ? compute_items(0, ITEMS, rounds / STEPS) : 0;
        sum += total(more + compute_part(rounds / STEPS / 4));
    }
    return sum;
}

/* The ranks work by turns, and each waits for a message from the one before. */
static uint64_t relay(long rounds)
{
    uint64_t sum = 0;
    for (int step = 0; step < STEPS; step++) {
        const int worker = step % ranks;
        const int next = (step + 1) % ranks;
        if (rank == worker)
            sum += compute_items(0, ITEMS, rounds / STEPS);
        if (rank == worker && rank != next)
            MPI_Send(NULL, 0, MPI_BYTE, next, 0, MPI_COMM_WORLD);
        if (rank == next && rank != worker)
            MPI_Recv(NULL, 0, MPI_BYTE, worker, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return total(sum);
}

/* After equal work, each rank sends large messages to the next. */
static uint64_t messages(long rounds)
{
    enum { BYTES = 4 << 20, ROUNDS_PER_MESSAGE = 400000 };
    static char sent[BYTES];
    static char received[BYTES];
    uint64_t sum = 0;
    for (long step = 0; step < rounds / ROUNDS_PER_MESSAGE; step++) {
        sum += compute_part(ROUNDS_PER_MESSAGE);
        if (ranks > 1)
            MPI_Sendrecv(sent, BYTES, MPI_BYTE, (rank + 1) % ranks, 0, received, BYTES, MPI_BYTE,
                         (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return total(sum);
}

/* Each rank does its part on one of its threads. */
static uint64_t serial(long rounds)
{
    uint64_t sum = 0;
    for (int i = ITEMS * rank / ranks; i < ITEMS * (rank + 1) / ranks; i++)
        sum += compute(i, rounds / ITEMS);
    return total(sum);
}

int main(int count, char **words)
{
    static const struct cause causes[] = {
        {"late", IMBALANCE, late},
        {"relay", IMBALANCE, relay},
        {"messages", COMMUNICATION, messages},
        {"serial", SERIAL, serial},
        {0},
    };
    int provided;
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    /* More work than in openmp.c, since MPI's start varies by tens of milliseconds. */
    const int status = plant(causes, count > 1 ? words[1] : "", 2L * ROUNDS, rank == 0);
    MPI_Finalize();
    return status;
}
