workload: command
repeats: 3
oversubscribe: true
params:
  n: [1, 2]
  version: [1.0, 3.10]
  tile: [16, 32]
  threads: [1, 2]
tuning: [tile]
implementations:
  serial:
    run: [sh, -c, 'echo "sum {n} v{version}"; echo elapsed 0.000{n}$$']
  openmp:
    run: [sh, -c, 'echo "sum {n} v{version}"; echo elapsed 0.0000{tile}$$']
time: 'elapsed ([0-9.]+)'
check: 'sum ([0-9]+)'
figures: []
name: commands
seed: 1
baseline: serial
folder: /srv/experiments
