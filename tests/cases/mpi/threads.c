/* Four threads of each rank call MPI at once, far more often than a sample has room for. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int level = 0;
    int found = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Barrier(MPI_COMM_WORLD);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma omp parallel for num_threads(4) reduction(+ : found) if (level == MPI_THREAD_MULTIPLE)
    for (int i = 0; i < 20000; i++) {
        int got = 0;
        MPI_Sendrecv(&i, 1, MPI_INT, rank, i, &got, 1, MPI_INT, rank, i, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        found += got == i;
    }
    printf("found %d\n", found);
    return MPI_Finalize();
}
