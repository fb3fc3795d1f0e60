# Build the programs with `make`, then: speedup run experiment.yaml
name: pi
workload: command
repeats: 5
duration: 20 # seconds to spread the samples over, so that their intervals hold in the next run
params:
  intervals: [5000000, 20000000, 80000000]
  threads: [1, 2, 4, 8]
implementations: # argument lists, run in this folder without a shell
  serial: {run: [./pi_serial, "{intervals}"]}
  openmp: {run: [./pi_openmp, "{intervals}"]}
  #cuda cuda: {run: [./pi_cuda, "{intervals}"]}
time: 'elapsed ([0-9.eE+-]+)' # without it, the wall time of the whole process is recorded
check: 'pi ([^[:space:]]+)'   # must equal the baseline's, which is the first implementation
tolerance: 1e-9               # sums in another order round differently
timeout: 60
# Other numbers that a program prints can be recorded, ranked by, and drawn together:
# metrics: {copy: {regex: 'Copy: +(\S+)', unit: MB/s}, add: {regex: 'Add: +(\S+)', unit: MB/s}}
# objective: copy
# figures: [{name: rates, x: threads, y: [copy, add]}] # in place of the default figures
