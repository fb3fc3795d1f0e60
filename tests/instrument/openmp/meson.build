# The openmp collector.
