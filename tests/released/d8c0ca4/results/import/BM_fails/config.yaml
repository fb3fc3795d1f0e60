name: 'BM_fails'
title: 'BM_fails'
workload: 'google-benchmark'
repeats: 1
implementations: ['BM_fails']
baseline: 'BM_fails'
params:
  threads: ['1']
figures: []
