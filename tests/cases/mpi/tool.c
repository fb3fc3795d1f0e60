/* A program's own profiling tool. */
#include <mpi.h>
#include <stdio.h>

int MPI_Barrier(MPI_Comm comm)
{
    puts("the tool saw a barrier");
    return PMPI_Barrier(comm);
}
