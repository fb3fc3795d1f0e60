subdir('cuda')
subdir('mpi')
subdir('openmp')
