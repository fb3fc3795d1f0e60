# Build the plug-in with `make`, then: speedup run experiment.yaml
name: heat
workload: ./libheat.so
repeats: 5
duration: 20 # seconds to spread the samples over, so that their intervals hold in the next run
max_seconds: 0.2 # a case that would take longer runs fewer iterations
params:
  size: 128..1024 x2
  iterations: 200
  threads: [1, 2, 4, 8]
