workload: life
params: {size: [32, 64]}
claims:
  - {name: a, says: It wins, of: {backend: cuda}, over: {experiment: b, threads: [1, 2]}, where: size > 32, at_least: 1}
  - {name: b, measure: seconds, at_most: 1e-3}
