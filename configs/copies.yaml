# One thread's share of the two problems whose efficiency docs/performance.md quotes. Run once alone
# and then on every CPU at once, it shows how much the machine itself slows down under load.
name: copies-life
workload: life
implementations: [serial/tuned]
reference: serial/tuned
repeats: 20
params: {width: 4096, height: 256, generations: 16000}
---
name: copies-mlp
workload: mlp
implementations: [serial/tuned]
reference: serial/tuned
repeats: 20
params: {dataset: sin100k, epochs: 200}
