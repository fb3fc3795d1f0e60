workload: command
params: {n: [1000, 2000], threads: [1, 2], tile: [16, 32]}
tuning: [tile]
implementations:
  serial: {run: [true, "{n}"]}
  openmp: {run: [/bin/true, "{n}", "{{{tile}}}"], env: {FOO: bar}}
time: 'elapsed ([0-9.eE+-]+)'
check: 'checksum ([^[:space:]]+)'
tolerance: 1e-6
