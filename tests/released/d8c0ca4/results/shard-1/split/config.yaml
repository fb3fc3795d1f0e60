workload: life
repeats: 2
implementations: [serial/paper, serial/tuned, openmp/tuned, opencl/tuned]
params:
  size: [32, 48, 64]
  generations: 20
  threads: [2]
  device: pthread
name: split
seed: 1
baseline: serial/paper
