name: 'BM_sum'
title: 'BM_sum'
workload: 'google-benchmark'
repeats: 1
implementations: ['BM_sum']
baseline: 'BM_sum'
params:
  n: ['1024', '65536']
  threads: ['1', '2']
