name: life-grid
title: "Grid: a \"title\""
workload: life
repeats: 5
seed: 1
max_seconds: 0.2
timeout: 60
oversubscribe: true
implementations: [serial/paper, openmp/tuned, cuda/paper]
baseline: serial/paper
reference: serial/paper
params:
  size: 32..128 x2
  radius: 1..2
  rule: B36/S23
  boundary: [dead, torus]
  density: 0.3
  render: false
  threads: &counts [2, 16]
  blocks: *counts
  threads_per_block: 32..96 +32
figures:
  - {name: speedup, x: size, y: speedup, series: [implementation, threads], log: xy}
