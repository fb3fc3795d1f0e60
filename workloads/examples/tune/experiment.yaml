# speedup run experiment.yaml
name: matmul
workload: kernel
search: {evaluations: 40} # for each implementation, of the thousands of cases below
duration: 20 # seconds to spread the finalists' samples over, so that their intervals hold
params:
  n: 1024
  tile_x: 16..256 x2 # a block of threads, or one CPU thread, computes this much of the product
  tile_y: 16..256 x2
  tile_k: 4..64 x2 # and takes this many terms of its sums at a time
  work_x: 1..16 x2 # the part of a tile whose sums stay in registers
  work_y: 1..16 x2
tuning: [tile_x, tile_y, tile_k, work_x, work_y]
where:
  - work_x * work_y <= 64 # registers
  - (tile_x // work_x) * (tile_y // work_y) >= 32 # a warp
  - (tile_x // work_x) * (tile_y // work_y) <= 1024 # CUDA's largest block
  - 4 * tile_k * (tile_x + tile_y + 1) <= 49152 # and its shared memory
  - n % tile_x == 0 and n % tile_y == 0 and n % tile_k == 0
arguments:
  a: {type: float, count: n * n, fill: random}
  b: {type: float, count: n * n, fill: random}
  product: {type: float, count: n * n, fill: 0, output: true} # checked, so a wrong kernel never wins
  n: {type: int, value: n}
implementations:
  openmp: {source: matmul.c, function: multiply, flags: [-march=native]}
  cuda: # skipped without a GPU
    source: matmul.cu
    function: multiply
    grid: [n // tile_x, n // tile_y]
    block: [(tile_x // work_x) * (tile_y // work_y)]
baseline: {implementation: openmp, tile_x: 16, tile_y: 16, tile_k: 4, work_x: 1, work_y: 1}
flops: 2 * n^3
