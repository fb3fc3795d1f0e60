/* Passes numbers round a ring in every way that MPI has, and prints their sum. */
#include <mpi.h>
#include <stdio.h>

static MPI_Comm ring;
static int rank, left, right;

static int blocking(void)
{
    int got[3] = {0};
    MPI_Status status;
    MPI_Sendrecv(&rank, 1, MPI_INT, right, 70, &got[0], 1, MPI_INT, MPI_ANY_SOURCE, 70, ring,
                 MPI_STATUS_IGNORE);
    MPI_Send(&rank, 1, MPI_INT, MPI_PROC_NULL, 0, ring);
    if (rank == 0)
        MPI_Ssend(&rank, 1, MPI_INT, right, 1, ring);
    MPI_Probe(left, MPI_ANY_TAG, ring, &status);
    MPI_Recv(&got[1], 1, MPI_INT, status.MPI_SOURCE, status.MPI_TAG, ring, &status);
    if (rank != 0)
        MPI_Send(&rank, 1, MPI_INT, right, 1, ring);
    MPI_Allreduce(&rank, &got[2], 1, MPI_INT, MPI_SUM, ring);
    return got[0] + got[1] + got[2] + status.MPI_TAG;
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows only MPI_Wait and MPI_Waitall
static int nonblocking(int way)
{
    int got[2] = {0};
    int which[4];
    MPI_Status statuses[4];
    MPI_Request requests[4];
    MPI_Irecv(&got[0], 1, MPI_INT, MPI_ANY_SOURCE, 2, ring, &requests[0]);
    MPI_Irecv(&got[1], 1, MPI_INT, MPI_ANY_SOURCE, 3, ring, &requests[1]);
    MPI_Isend(&rank, 1, MPI_INT, right, 2, ring, &requests[2]);
    MPI_Isend(&rank, 1, MPI_INT, left, 3, ring, &requests[3]);
    if (way == 0)
        MPI_Waitall(4, requests, statuses);
    for (int i = 0; way == 1 && i < 4; i++)
        MPI_Waitany(4, requests, which, MPI_STATUS_IGNORE);
    for (int count = 0; way == 2 && count != MPI_UNDEFINED;)
        MPI_Testsome(4, requests, &count, which, statuses);
    return got[0] + got[1];
}

static int persistent(void)
{
    int got = 0;
    MPI_Request requests[3];
    MPI_Recv_init(&got, 1, MPI_INT, left, 4, ring, &requests[0]);
    MPI_Send_init(&rank, 1, MPI_INT, right, 4, ring, &requests[1]);
    for (int i = 0; i < 3; i++) {
        MPI_Startall(2, requests);
        MPI_Ibarrier(ring, &requests[2]);
        for (int j = 0; j < 3; j++)
            MPI_Wait(&requests[j], MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    return got;
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

static int one_sided(void)
{
    int *own = NULL;
    MPI_Win window;
    MPI_Win_allocate(64, sizeof *own, MPI_INFO_NULL, ring, &own, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, right, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    const int got = *own;
    MPI_Win_free(&window);
    return got;
}

/* The library's own collectives in these must not count. */
static void write_file(void)
{
    MPI_File file;
    MPI_File_open(ring, "ranks", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, 4 * (MPI_Offset)rank, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

int main(int argc, char **argv)
{
    int size = 0;
    int total = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    /* The handle of a smaller group comes back as that of the ring, which runs backwards. */
    MPI_Comm_split(MPI_COMM_WORLD, rank == 0, 0, &ring);
    MPI_Barrier(ring);
    MPI_Comm_free(&ring);
    MPI_Comm_split(MPI_COMM_WORLD, 0, size - rank, &ring);
    MPI_Comm_rank(ring, &rank);
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;

    int sum = blocking();
    for (int way = 0; way < 3; way++)
        sum += nonblocking(way);
    sum += persistent();
    sum += one_sided();
    write_file();
    MPI_Reduce(&sum, &total, 1, MPI_INT, MPI_SUM, 0, ring);
    if (rank == 0)
        printf("total %d\n", total);
    return MPI_Finalize();
}
