# With Open MPI installed: speedup run experiment.yaml
name: strong # one grid, on more and more processors
workload: command
duration: 20 # seconds to spread the samples over, so that their intervals hold in the next run
params: {rows: 2048, iterations: 100, ranks: [1, 2, 4], threads: [1, 2, 4]}
tuning: [ranks]
where: ranks * threads <= 8 # cases with more than this machine's CPUs are skipped
build: [mpicc, -O2, -fopenmp, -o, "{build}/jacobi", jacobi.c]
implementations:
  mpi:
    # A case gets `processors` CPUs. Open MPI is told neither to move its ranks nor to count cores.
    run: [mpirun, --bind-to, none, --oversubscribe, -np, "{ranks}", "{build}/jacobi", "{rows}", "{iterations}"]
    processors: ranks * threads
    env: {OMPI_ALLOW_RUN_AS_ROOT: 1, OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: 1} # as in a container
time: 'elapsed ([0-9.eE+-]+)'
check: 'energy ([^[:space:]]+)'
tolerance: 1e-9 # sums in another order round differently
timeout: 60
---
name: weak # the same rows for each processor
workload: command
duration: 20
params: {iterations: 100, ranks: [1, 2, 4], threads: [1, 2, 4]}
tuning: [ranks]
derived: {rows: 1024 * ranks * threads}
scaling: weak
where: ranks * threads <= 8
build: [mpicc, -O2, -fopenmp, -o, "{build}/jacobi", jacobi.c]
implementations:
  mpi:
    run: [mpirun, --bind-to, none, --oversubscribe, -np, "{ranks}", "{build}/jacobi", "{rows}", "{iterations}"]
    processors: ranks * threads
    env: {OMPI_ALLOW_RUN_AS_ROOT: 1, OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: 1}
time: 'elapsed ([0-9.eE+-]+)'
check: 'energy ([^[:space:]]+)' # compared among the cases of one size
tolerance: 1e-9
timeout: 60
