workload: life
repeats: 3
max_seconds: 0.002
oversubscribe: true
implementations: [serial/paper, serial/tuned, openmp/tuned]
params: {size: [64, 128], generations: 200, threads: 2}
figures: []
