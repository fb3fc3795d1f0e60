title: 'Game of Life: grid size'
workload: life
repeats: 5
implementations: [serial/paper, openmp/paper, cuda/paper, serial/tuned, openmp/tuned, cuda/tuned]
params:
  size: 32..4096 x2
  generations: 1000
  threads: [2, 4, 8, 12, 16]
published: published.csv
figures:
- name: fig3-time
  title: Time per generation by grid size
  x: size
  x_label: Grid side (cells)
  y: seconds_per_step
  series: [implementation, threads]
  panels: variant
  log: xy
- name: fig4-speedup
  title: Speedup by grid size
  x: size
  x_label: Grid side (cells)
  y: speedup
  series: [implementation, threads]
  panels: variant
  errors: deviation
  log: xy
- name: efficiency
  title: Efficiency by grid size
  x: size
  x_label: Grid side (cells)
  y: efficiency
  series: [implementation, threads]
  panels: implementation
  errors: deviation
  log: x
- name: scaling
  title: Scaling with threads
  x: threads
  y: speedup_vs_own_serial
  panels: size
  where:
    size: [256, 1024, 4096]
  log: none
max_seconds: 0.1
timeout: 60
name: life-grid
seed: 1
baseline: serial/paper
