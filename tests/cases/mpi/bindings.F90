! Compile it with -DHEADER, or with -DMODULE=mpi or mpi_f08.
program bindings
#ifdef MODULE
  use MODULE
#endif
  implicit none
#ifdef HEADER
  include 'mpif.h'
#endif
  integer :: rank, got, total, error

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Sendrecv(rank, 1, MPI_INTEGER, 1 - rank, 0, got, 1, MPI_INTEGER, MPI_ANY_SOURCE, 0, &
                    MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
  call MPI_Allreduce(got + 20, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  call MPI_Barrier(MPI_COMM_WORLD, error)
  print '(a, i0)', 'total ', total
  call MPI_Finalize(error)
end program
