workload: mlp
repeats: 3
implementations: [serial/paper, serial/tuned]
params: {dataset: sin1k, hidden: [4, 4x3], epochs: 20}
figures: []
