title: 'Game of Life: with rendering'
workload: life
repeats: 5
implementations: [serial/paper, openmp/paper, cuda/paper]
params:
  size: 32..4096 x2
  generations: 1000
  render: true
  threads: [2, 4, 8, 12, 16]
published: published.csv
figures:
- name: fig5-speedup
  title: Speedup of the evolution by grid size, with rendering
  x: size
  x_label: Grid side (cells)
  y: speedup
  series: [implementation, threads]
  errors: deviation
  log: xy
- name: efficiency
  title: Efficiency by grid size, with rendering
  x: size
  x_label: Grid side (cells)
  y: efficiency
  series: [implementation, threads]
  panels: implementation
  errors: deviation
  log: x
tables:
- name: rendering
  title: Evolving, filling the vertex buffer and drawing, over the generations that ran
  rows: [size, implementation]
  values: [mean_seconds, buffer_seconds, draw_seconds]
max_seconds: 0.1
timeout: 60
name: life-render
seed: 1
baseline: serial/paper
