#!/bin/bash
# Which cases get the flag `underused`. tests/harness/test_underused.c has its arithmetic.
# shellcheck source=tests/cli/programs.sh
source "$SOURCE/tests/cli/programs.sh"

samples=out/x/samples.csv summary=out/x/summary.csv

# `serial` works on one thread, and reports a time that fits its CPU time even on a busy machine.
build_serial() {
    needs cc
    needs_two_cpus
    cc -xc -o serial - <<'C'
#include <stdio.h>
#include <time.h>
static double seconds(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}
int main(void)
{
    const double began = seconds(CLOCK_MONOTONIC);
    while (seconds(CLOCK_PROCESS_CPUTIME_ID) < 0.15)
        ;
    const double life = seconds(CLOCK_MONOTONIC) - began;
    printf("took %f\n", life < 0.18 ? life : 0.8 * life);
    return life > 0.4 && !fopen("starved", "w");
}
C
}

# measure_threads CONFIG_LINE...
measure_threads() {
    measure 0 'warmups: 0' "time: 'took (.*)'" "$@"
    [[ ! -e starved ]] || skip 'the machine is too busy to give a program one CPU'
}

flagged() {
    cells "$1" implementation,threads,flags | sed -n 's/,[^,]*underused.*//p' | sort -u | paste -sd' '
}

test_only_threads_on_cpus_that_can_be_seen_are_flagged() {
    build_serial
    script mpirun <<<'"$@"'
    script srun <<<'sleep 0.1; echo took 0.1'
    measure_threads 'params: {threads: [1, 2]}' 'implementations:' \
        '  openmp: {run: [./serial]}' \
        '  mpi: {run: [./mpirun, ./serial], processors: threads}' \
        '  mpi/remote: {run: [./srun], processors: threads}' \
        '  sycl: {run: [./serial, "{threads}"]}' \
        '  other: {run: [./serial]}'
    same "$(flagged $summary)" 'mpi,2 openmp,2'
    same "$(sorted $samples cpu_seconds implementation=mpi)" ''
    says '2 of 9 cases in out/x are flagged underused' -fopenmp '--bind-to none'
    grep -qF -- -fopenmp out/index.html
}

test_an_oversubscribed_case_is_not_flagged() {
    build_serial
    measure_threads "params: {threads: [2, $(($(machine_value usable_cpus) + 1))]}" \
        'oversubscribe: true' 'implementations: {openmp: {run: [./serial]}}'
    same "$(flagged $samples)" openmp,2
}

test_a_sample_whose_cpus_were_stolen_is_not_flagged() {
    build_serial
    export SPEEDUP_PROC_STAT=$PWD/stat
    echo 'cpu  0 0 0 0 0 0 0 0 0 0' >stat
    script stolen <<'SH'
echo >>runs
count=$(wc -l <runs)
echo "cpu  $((count * 200)) 0 0 0 0 0 0 $((count * 100)) 0 0" >stat
exec ./serial
SH
    measure_threads 'params: {threads: 2}' 'max_wait: 0' 'implementations: {openmp: {run: [./stolen]}}'
    same "$(sorted $samples disturbed_by);$(flagged $samples)" 'steal;'
}

test_most_samples_decide() {
    local lines wanted
    needs_two_cpus
    measure 0 'params: {threads: 2}' "time: 'took (.*)'" 'implementations: {openmp: {run: [echo, took 1e-4]}}'
    expect 0 speedup run x.yaml --out four --set repeats=4
    cp four/x/samples.csv plain.csv
    while read -r lines wanted; do
        with_column plain.csv flags "NR ~ /[$lines]/ ? \"underused\" : \"\"" >four/x/samples.csv
        expect 0 speedup report four
        same "$(flagged four/x/summary.csv)" "$wanted"
    done <<'END'
2
5
23
234 openmp,2
245 openmp,2
END
}

run_tests
