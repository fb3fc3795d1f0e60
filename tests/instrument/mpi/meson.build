# The mpi collector.
