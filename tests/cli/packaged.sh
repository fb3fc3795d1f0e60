#!/bin/bash
# Debian's own programs, each from one short config and with no wrapper script.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

test_hpcc_under_mpi() {
    needs hpcc
    needs mpirun
    needs_two_cpus
    # HPL's input: one problem of order 256 in blocks of 32, on a grid of 1 by 1.
    printf '%s\n' title title HPL.out 8 1 256 1 32 0 1 1 1 16.0 1 2 1 4 1 2 1 1 1 1 1 1 2 64 0 0 1 8 \
        '#####' 0 256 0 32 >hpccinf.txt
    cat >x.yaml <<'YAML'
workload: command
repeats: 2
warmups: 0
timeout: 200
params: {ranks: [1, 2]}
tuning: [ranks]
implementations:
  mpi:
    run: [mpirun, --allow-run-as-root, --oversubscribe, --bind-to, none, --mca, btl, "self,vader",
          --mca, oob_tcp_if_include, lo, -np, "{ranks}", hpcc]
    processors: ranks
baseline: {ranks: 1}
metrics:
  hpl: {regex: '^HPL_Tflops=(\S+)', from: hpccoutf.txt, unit: Tflop/s}
  triad: {regex: '^StarSTREAM_Triad=(\S+)', from: hpccoutf.txt, unit: GB/s}
check:
  - {regex: '^Success=(\S+)', from: hpccoutf.txt, equals: 1}
  - {regex: '^CommWorldProcs=(\S+)', from: hpccoutf.txt, after: Begin of Summary, equals: "{ranks}"}
YAML
    expect 0 speedup run x.yaml --out out
    same "$(distinct out/x/summary.csv status,processors,checked_against,check_2)" 'ok,1,equals,1 ok,2,equals,2'
    same "$(grep -c '^Success=' hpccoutf.txt)" 1
    same "$(cells out/x/samples.csv triad | tail -n 1)" "$(sed -n 's/^StarSTREAM_Triad=//p' hpccoutf.txt)"
    same "$(cells out/x/summary.csv hpl_low,triad_high | grep -c '[0-9],[0-9]')" 2
    written out/x/figures/metric-{hpl,triad}.gp
}

test_zstd_by_thread_count() {
    needs zstd
    needs_two_cpus
    seq 1500000 >input
    cat >x.yaml <<'YAML'
workload: command
repeats: 2
params: {threads: [1, 2]}
stdin: input
implementations:
  pthreads: {run: [zstd, -3, -B1M, "-T{threads}", -c]}
  pthreads/other: {run: [zstd, -1, -B1M, "-T{threads}", -c]}
baseline: {implementation: pthreads, threads: 1}
check: {from: stdout}
YAML
    expect 1 speedup run x.yaml --out out
    same "$(distinct out/x/summary.csv status,threads,checked_against)" \
        'ok,1,pthreads ok,2,pthreads mismatch,1, mismatch,2,'
    same "$(cells out/x/summary.csv efficiency,peak_bytes status=ok | grep -c '[0-9],[0-9]')" 2
}

# Open MPI gives each rank a process group of its own, so only mpirun can end them.
test_mpi_ranks_end_with_a_run_that_is_killed() {
    needs mpirun
    # shellcheck disable=SC2016 # for the script
    script rank <<<'echo $$ >"rank-$OMPI_COMM_WORLD_RANK" && exec sleep 100'
    cat >x.yaml <<'YAML'
workload: command
implementations:
  mpi:
    run: [mpirun, --allow-run-as-root, --oversubscribe, --mca, btl, "self,vader",
          --mca, oob_tcp_if_include, lo, -np, 2, ./rank]
YAML
    "$SPEEDUP" run x.yaml --out out >output 2>&1 &
    await test -s rank-0 -a -s rank-1
    kill -KILL $!
    await is_gone "$(cat rank-0)"
    await is_gone "$(cat rank-1)"
}

run_tests
