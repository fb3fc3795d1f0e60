workload: command
repeats: 2
params:
  n: 1..3
implementations:
  serial:
    run: [echo, '{n}']
  serial/b:
    run: [echo, '{n}']
check: '(.+)'
figures: []
name: split
seed: 1
baseline: serial
folder: /srv/experiments
