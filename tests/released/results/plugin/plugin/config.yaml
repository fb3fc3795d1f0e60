workload: ./libreleased.so
repeats: 2
oversubscribe: true
params:
  where: [north, void]
  phase: [1, 2]
  threads: 2
figures: []
name: plugin
seed: 1
implementations: [serial, openmp, cuda]
baseline: serial
folder: /srv/experiments
