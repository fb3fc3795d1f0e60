# Build the plug-in with `make`, then: speedup run experiment.yaml
name: heat
workload: ./libheat.so
repeats: 5
max_seconds: 0.2 # a case that would take longer runs fewer iterations
params:
  size: 128..1024 x2
  iterations: 200
  threads: [1, 2, 4, 8]
