# Cases of 10 us to 0.1 s, on one CPU and on two. The commands are built into the same folder.
name: life
workload: life
repeats: 20
implementations: [serial/paper, openmp/paper, serial/tuned, openmp/tuned]
params: {size: [256, 512], generations: 20, threads: 2}
figures: []
---
name: work
workload: command
repeats: 20
params: {rounds: [5000000, 50000000]}
implementations:
  serial: {run: [./work, "{rounds}"]}
  serial/children: {run: [sh, -c, './work "$0" & ./work "$0" & wait', "{rounds}"]}
figures: []
