name: 'hyperfine'
title: 'hyperfine'
workload: 'hyperfine'
repeats: 1
implementations: ['dd if=/dev/zero of=/dev/null bs=1M count={mb}00', 'head -c {mb}0M /dev/zero']
baseline: 'dd if=/dev/zero of=/dev/null bs=1M count={mb}00'
params:
  mb: ['1', '2', '3']
