workload: command
energy: true
repeats: 2
implementations:
  serial: {run: [sh, -c, 'sleep 0.08; echo sum 1']}
  cuda: {run: [sh, -c, 'truncate -s +20000 drawn; sleep 0.04; echo sum 1']}
check: 'sum (\S+)'
