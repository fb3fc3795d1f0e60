title: 'Game of Life: neighbourhood radius'
workload: life
repeats: 5
implementations: [serial/paper, openmp/paper, cuda/paper, serial/tuned, openmp/tuned, cuda/tuned]
params:
  size: 4096
  radius: 1..5
  generations: 1000
  threads: [2, 4, 8, 12, 16]
tables:
- name: table1-cells-read
  title: Cells read for each update, by radius
  rows: radius
  values: [cells_read, rule]
  where:
    variant: paper
figures:
- name: fig6-time
  title: Time per generation by radius
  x: radius
  y: seconds_per_step
  series: [implementation, threads]
  panels: variant
  log: y
- name: fig7-speedup
  title: Speedup by radius
  x: radius
  y: speedup
  series: [implementation, threads]
  panels: variant
  errors: deviation
  log: y
- name: efficiency
  title: Efficiency by radius
  x: radius
  y: efficiency
  series: [implementation, threads]
  panels: implementation
  errors: deviation
  log: none
max_seconds: 0.1
timeout: 60
name: life-radius
seed: 1
baseline: serial/paper
