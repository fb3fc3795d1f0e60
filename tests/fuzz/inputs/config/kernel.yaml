# speedup run experiment.yaml
name: transpose
workload: kernel
params:
  n: 2048
  tile: 8..32 x2
  threads: 1..16 x2 # counts beyond this machine's CPUs are skipped
tuning: [tile] # each value reaches the sources as a macro
arguments: # the function's, in order
  matrix: {type: float, count: n * n, fill: random}
  turned: {type: float, count: n * n, output: true} # every number must be the first implementation's
  n: {type: int, value: n}
implementations: # one that this machine cannot run is skipped
  serial: {source: transpose.c, function: transpose}
  serial/tiled: {source: tiled.c, function: transpose}
  openmp/tiled: {source: tiled.c, function: transpose}
  cuda/tiled:
    source: tiled.cu
    function: transpose
    grid: [(n + tile - 1) // tile, (n + tile - 1) // tile]
    block: [tile, 8]
  opencl/tiled:
    source: tiled.cl
    function: transpose
    grid: [(n + tile - 1) // tile, (n + tile - 1) // tile]
    block: [tile, 8]
tolerance: 0 # nothing is rounded here
bytes: 2 * 4 * n * n # read and written, for the share of the memory's bandwidth
