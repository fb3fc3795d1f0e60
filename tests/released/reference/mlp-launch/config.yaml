title: 'MLP training: launch shape'
workload: mlp
repeats: 10
implementations: [serial/paper, cuda/paper]
params:
  dataset: [cancer, car, sin1k, spam]
  threads_per_block: [1, 2, 3, 4, 6, 12]
  blocks: [1, 8, 64, 512, auto]
figures:
- name: fig4-cancer
  title: Training time by launch shape
  x: threads_per_block
  y: seconds
  series: [implementation, blocks]
  where:
    dataset: 'cancer*'
  note: Blocks auto is a block per row.
  errors: range
  log: y
- name: fig5-car
  title: Training time by launch shape
  x: threads_per_block
  y: seconds
  series: [implementation, blocks]
  where:
    dataset: 'car*'
  note: Blocks auto is a block per row.
  errors: range
  log: y
- name: fig6-sin1k
  title: Training time by launch shape
  x: threads_per_block
  y: seconds
  series: [implementation, blocks]
  where:
    dataset: sin1k
  note: Blocks auto is a block per row.
  errors: range
  log: y
- name: fig7-spam
  title: Training time by launch shape
  x: threads_per_block
  y: seconds
  series: [implementation, blocks]
  where:
    dataset: 'spam*'
  note: Blocks auto is a block per row.
  errors: range
  log: y
max_seconds: 0.1
timeout: 60
name: mlp-launch
seed: 1
baseline: serial/paper
