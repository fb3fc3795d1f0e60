name: weak
suite: grids
workload: command
repeats: 3
oversubscribe: true
params: {level: [1, 2], ranks: [1, 2, 4]}
tuning: [level, ranks]
derived: {cells: 400 * ranks}
scaling: weak
build: [cc, "-DLEVEL={level}", -o, "{build}/grid", grid.c]
implementations:
  mpi: {run: ["{build}/grid", "{cells}", "{ranks}"], processors: ranks}
time: 'took ([0-9.]+)'
check: {regex: 'status (\S+)', equals: good}
---
name: strong
suite: grids
workload: command
repeats: 3
oversubscribe: true
params: {cells: [400, 800], level: [1, 2], ranks: [1, 2, 4]}
tuning: [level, ranks]
build: [cc, "-DLEVEL={level}", -o, "{build}/grid", grid.c]
implementations:
  mpi: {run: ["{build}/grid", "{cells}", "{ranks}"], processors: ranks}
time: 'took ([0-9.]+)'
check: {regex: 'status (\S+)', equals: good}
