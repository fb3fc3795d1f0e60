name: strong
suite: grids
workload: command
repeats: 3
oversubscribe: true
params:
  cells: [400, 800]
  level: [1, 2]
  ranks: [1, 2, 4]
tuning: [level, ranks]
build: [cc, '-DLEVEL={level}', -o, '{build}/grid', grid.c]
implementations:
  mpi:
    run: ['{build}/grid', '{cells}', '{ranks}']
    processors: ranks
time: 'took ([0-9.]+)'
check:
  regex: 'status (\S+)'
  equals: good
seed: 1
baseline: mpi
folder: /srv/experiments
