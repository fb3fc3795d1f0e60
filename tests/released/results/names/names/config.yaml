workload: command
repeats: 2
params:
  where: [here, there]
  build: debug
  duration: 600
  phase: 2
  wall_seconds: 9
  full_steps: 4
implementations:
  serial:
    run: [echo, 'got {where} {build} {duration} {phase} {wall_seconds} {full_steps} ${build} ${scratch}']
check: 'got (.*)'
figures: []
name: names
seed: 1
baseline: serial
folder: /srv/experiments
