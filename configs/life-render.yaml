# Oliveira (2021), Fig. 5: the evolution's speedup while every generation is drawn. As there, it is
# the published algorithm that is measured, and the time of drawing is not counted.
title: "Game of Life: with rendering"
workload: life
repeats: 5
implementations: [serial/paper, openmp/paper, cuda/paper]
params:
  size: 32..4096 x2
  generations: 1000
  render: true
  threads: [2, 4, 8, 12, 16]
published: ../results/published/life-render.csv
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

# The paper's findings.
claims:
  - name: lowers-gpu
    says: Rendering lowers the GPU's speedup at every size
    of: {implementation: cuda/paper}
    over: {experiment: life-grid, implementation: cuda/paper}
    at_most: 1
  - name: leaves-cpu
    says: Rendering leaves the CPU's speedup within 25% from 1024² up
    of: {implementation: openmp/paper}
    over: {experiment: life-grid, implementation: openmp/paper}
    where: size >= 1024
    at_least: 0.75
    at_most: 1.25
  - name: cpu-wins
    says: With rendering, OpenMP beats the GPU at 32² and 64²
    of: {implementation: openmp/paper}
    over: {implementation: cuda/paper}
    where: size <= 64
    at_least: 1
