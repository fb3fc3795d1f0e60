# Oliveira (2021) finds that many threads do not pay on small grids. This says where their time goes.
title: "Game of Life: why many threads do not pay on small grids"
workload: life
repeats: 5
explain: true
implementations: [serial/paper, openmp/paper]
params:
  size: [32, 128, 1024]
  generations: 1000
  threads: [2, 4, 8, 16]
