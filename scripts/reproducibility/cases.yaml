# Twelve speedups, of cases that each take some milliseconds. OpenMP uses two CPUs, which
# even a busy host leaves quiet now and then.
name: life
workload: life
duration: 30
implementations: [serial/paper, openmp/paper, serial/tuned, openmp/tuned]
params: {size: [256, 512], generations: 20, threads: 2}
figures: []
---
name: mlp
workload: mlp
duration: 30
implementations: [serial/paper, openmp/paper, serial/tuned, openmp/tuned]
params: {dataset: [sin1k, sin10k], epochs: 20, threads: 2}
figures: []
