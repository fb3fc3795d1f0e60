workload: command
repeats: 3
search:
  evaluations: 8
  finalists: 2
params:
  n: [1, 2]
  tile: 1..4
  unroll: 1..3
tuning: [tile, unroll]
derived:
  t: 100 * n + 7 * (tile - 3) ^ 2 + 3 * unroll
baseline:
  tile: 1
  unroll: 1
implementations:
  serial:
    run: [sh, -c, 'echo "sum {n}"; echo "took {t}.$$ us"']
time: 'took ([0-9.]+)'
check:
  regex: 'sum (\S+)'
  equals: '{n}'
name: search
seed: 1
folder: /srv/experiments
