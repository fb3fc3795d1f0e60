# speedup run experiment.yaml
name: matmul
workload: command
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
implementations:
  #cuda cuda:
  #cuda   build: [nvcc, -O3, -arch=native, -o, "{build}/matmul", matmul.cu, "-DTILE_X={tile_x}",
  #cuda           "-DTILE_Y={tile_y}", "-DTILE_K={tile_k}", "-DWORK_X={work_x}", "-DWORK_Y={work_y}"]
  #cuda   run: ["{build}/matmul", "{n}"]
  openmp:
    build: [cc, -O3, -march=native, -fopenmp, -o, "{build}/matmul", matmul.c, "-DTILE_X={tile_x}",
            "-DTILE_Y={tile_y}", "-DTILE_K={tile_k}", "-DWORK_X={work_x}", "-DWORK_Y={work_y}"]
    run: ["{build}/matmul", "{n}"]
baseline: {implementation: openmp, tile_x: 16, tile_y: 16, tile_k: 4, work_x: 1, work_y: 1}
sources: ["matmul.*"] # nvcc never gives the same bytes twice, so resuming compares these
time: 'elapsed ([0-9.eE+-]+)'
check: 'checksum ([0-9]+)' # must equal the baseline's, so a wrong kernel never wins
timeout: 60
