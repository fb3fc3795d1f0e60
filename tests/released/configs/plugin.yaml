workload: ./libreleased.so
repeats: 2
oversubscribe: true
params: {where: [north, void], phase: [1, 2], threads: 2}
figures: []
