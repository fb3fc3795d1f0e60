workload: mlp
params: {dataset: sin1k, hidden: [12, 4x3], epochs: auto, learning_rate: 0.5..1.5 +0.5, task: regress}
