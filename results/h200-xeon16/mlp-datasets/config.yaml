title: 'MLP training: data sets'
workload: mlp
repeats: 10
implementations: [serial/paper, openmp/paper, cuda/paper, serial/tuned, openmp/tuned, cuda/tuned]
params:
  dataset: [cancer, car, spam, sin1k, sin10k, sin100k, sin1m]
published: published.csv
tables:
- name: table1-datasets
  title: The data sets and their networks
  rows: dataset
  values: [rows, inputs, hidden, epochs]
- name: table2-times
  title: Training time and speedup of the published algorithm
  rows: dataset
  columns: implementation
  values: [seconds, speedup]
  where:
    variant: paper
- name: table2-times-tuned
  title: Training time and speedup of the tuned kernels
  rows: dataset
  columns: implementation
  values: [seconds, speedup]
  where:
    variant: tuned
figures:
- name: fig8-speedup
  title: Speedup on the sine by number of rows
  x: rows
  y: speedup
  pool: dataset
  where:
    dataset: 'sin*'
  errors: deviation
  log: xy
- name: time
  title: Training time by data set
  x: dataset
  y: seconds
  log: y
- name: speedup
  title: Speedup by data set
  x: dataset
  y: speedup
  log: y
- name: efficiency
  title: Efficiency by data set
  x: dataset
  y: efficiency
  panels: backend
  log: none
max_seconds: 0.1
timeout: 60
duration: 20
name: mlp-datasets
seed: 1
baseline: serial/paper
