name: paired
workload: command
repeats: 4
max_repeats: 12
oversubscribe: true
params:
  threads: [1, 2]
implementations:
  openmp:
    run: [sh, -c, 'echo 1.5 2.5 >{scratch}/field; echo "took $((400 / {threads})).$$ us at $((90000 / 400)).$$ MB/s"']
time: 'took ([0-9.]+)'
metrics:
  rate:
    regex: 'at (\S+)'
    unit: MB/s
check:
  from: '{scratch}/field'
  tolerance: 1e-9
precision: 2.5
seed: 1
baseline: openmp
folder: /srv/experiments
