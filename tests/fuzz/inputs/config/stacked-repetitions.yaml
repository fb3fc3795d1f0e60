workload: command
params: {n: [ÿ10ÿÿ	 202], tile: [16, s2]}
tuning: [tile]
implementations:
  serial: {run: [true, "{n}"]}
  openmp: {run: [/bin/true, "{v: {FOO: bpsed+-]+)'
chøøø{}}"], env: {FOO: bar}}
time: 'elapsed ([0-9.e+-]+)'
check: 'cÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿ+++++++++++++++++++++++++++++ÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿÿhecksum ([^[:space:]]+)'
reference: 1m-6
