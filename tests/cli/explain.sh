#!/bin/bash
# Which runs `explain` makes, and what it does where it cannot see. No test asserts a share.
# shellcheck disable=SC2016 # the lines in single quotes are for the programs' own shell
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

profiles=out/x/profiles.csv losses=out/x/losses.csv summary=out/x/summary.csv

# build_solver [OPTION]...
build_solver() {
    needs_two_cpus
    needs gcc
    cat >solver.c <<'C'
#include <stdio.h>
static long relax(void)
{
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long i = 0; i < 2000000; i++)
        sum += i % 7;
    return sum;
}
int main(void)
{
    printf("sum %ld\n", relax() + relax() + relax());
}
C
    gcc -g -fopenmp "$@" solver.c -o solver 2>/dev/null || skip "gcc cannot build with $*"
}

# write_config LINE [KEYS]: an experiment whose program is that line of shell.
write_config() {
    script run <<<"$1"
    cat >x.yaml <<YAML
{workload: command, explain: true, repeats: 2, warmups: 0, figures: [], check: 'sum (.*)', ${2:-}
 params: {threads: [1, 2]}, implementations: {openmp: {run: [./run, "{scratch}"]}}}
YAML
}

# explain STATUS LINE [KEYS]
explain() {
    write_config "${@:2}"
    rm -rf out
    expect "$1" speedup run x.yaml --out out
}

why_no_copies() {
    distinct $profiles reason kind=run copies=2
}

test_cases_their_reference_and_its_copies_run_after_the_rounds() {
    build_solver
    explain 0 'mkdir -p "runs/$(date +%s%N)-$OMP_NUM_THREADS${SPEEDUP_PROFILE:+i}"; exec ./solver'
    local order
    order=$(printf '%s\n' runs/* | cut -d- -f2 | paste -sd' ')
    [[ $order =~ ^([12]\ ){4}1i\ 2i(\ 1i){3,}\ 2i(\ 1i){2,}$ ]] || fail "the runs came as $order"
    same "$(distinct $profiles round,threads,copies kind=run)" '1,1,0 1,2,0 1,1,2 2,1,0 2,2,0 2,1,2'
    same "$(sorted $profiles reason) $(cells out/x/samples.csv seconds | wc -l)" ' 4'
    same "$(cells $losses threads,reason)" 2,
    same "$(cells out/x/regions.csv region,calls)" 'relax (solver.c:5),3'
    [[ ! -e out/x/.instruments ]] || fail "the instruments were left behind"
}

test_regions_have_the_names_of_their_source() {
    needs_two_cpus
    needs g++
    needs gfortran
    printf '%s\n' 'namespace { struct Grid { template <int N> static void relax() {' '#pragma omp parallel' \
        '__builtin_puts("sum 1"); } }; } int main() { Grid::relax<3>(); }' >a.cpp
    printf '%s\n' 'module grid; contains; subroutine relax' '!$omp parallel' "print '(a)', 'sum 1'" \
        '!$omp end parallel' 'end subroutine; end module; use grid; call relax; end' >b.f90
    expect 0 g++ -g -fopenmp a.cpp -o a
    expect 0 gfortran -g -fopenmp b.f90 -o b
    explain 0 './a && exec ./b >/dev/null'
    same "$(sorted out/x/regions.csv region)" 'Grid::relax<3> (a.cpp:2) relax (b.f90:2)'
}

test_built_in_workloads_are_profiled_in_their_timed_region() {
    needs_two_cpus
    echo '{workload: life, explain: true, repeats: 2, figures: [], params: {size: 64, generations: 9,
        threads: [2]}, implementations: [serial/paper, openmp/paper]}' >x.yaml
    expect 0 speedup run x.yaml --out out
    same "$(sorted $profiles implementation,copies,reason kind=run)" \
        'openmp/paper,0, serial/paper,0, serial/paper,2,'
    same "$(sorted $profiles calls kind=region)" 1
}

# The other node is this machine, behind an ssh that passes no environment on.
test_ranks_on_another_node_are_profiled() {
    needs_two_cpus
    needs mpicc.openmpi
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1
    export OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
    echo 'int main(void) { return MPI_Init(0, 0) + MPI_Barrier(MPI_COMM_WORLD) + MPI_Finalize(); }' >meet.c
    expect 0 mpicc.openmpi -g -include mpi.h meet.c -o meet
    script agent <<<'shift; exec env -i PATH="$PATH" sh -c "$*"'
    cat >x.yaml <<YAML
{workload: command, explain: true, repeats: 1, warmups: 0, figures: [], implementations: {mpi: {
 processors: 2, run: [mpirun.openmpi, --mca, plm_rsh_agent, $PWD/agent, --host, "127.0.0.2:2", ./meet]}}}
YAML
    expect 0 speedup run x.yaml --out out
    same "$(sorted $profiles reason)$(cells out/x/regions.csv region,calls)" 'MPI_Barrier in main (meet.c:1),1'
}

test_a_program_that_writes_files_has_no_copies() {
    build_solver
    explain 0 './solver | tee kept.txt'
    same "$(why_no_copies)" 'the program writes kept.txt outside {scratch}'
    explain 0 './solver >passing.txt; cat passing.txt; rm passing.txt'
    same "$(why_no_copies)" 'the program writes passing.txt outside {scratch}'
    explain 0 'exec ./solver' "before: [sh, -c, 'echo >input.txt'],"
    same "$(why_no_copies)" 'the program writes input.txt outside {scratch}'
    explain 0 './solver 3<>solver.c 2>/dev/null | tee "$1/own.txt"'
    same "$(why_no_copies)" ''
}

test_a_static_program_gets_what_cpu_time_tells() {
    build_solver -static
    explain 0 'exec ./solver'
    same "$(cells $losses serial,imbalance,overhead)" ,,
    [[ -n $(cells $losses useful) && $(cells $losses reason) == *static* ]] || fail "$(cat $losses)"
}

test_instruments_fail_no_run_but_a_wrong_answer_does() {
    build_solver
    explain 0 '[ -z "$SPEEDUP_PROFILE" ] || exit 3; exec ./solver'
    same "$(sorted $summary status) $(sorted $profiles reason copies=0)" \
        'ok under instruments it failed: exited with status 3'
    explain 0 '[ -z "$SPEEDUP_PROFILE_CPU" ] && exec ./solver; echo sum 1'
    [[ $(why_no_copies) == 'side by side, a copy failed: its answer'* ]] || fail "$(cat $profiles)"
    explain 1 '[ "$OMP_NUM_THREADS${SPEEDUP_PROFILE:+i}" != 2i ] && exec ./solver; echo sum 1'
    same "$(distinct $summary threads,status)" '1,ok 2,mismatch'
}

test_a_program_keeps_its_preloaded_library() {
    build_solver
    echo 'int printf(const char *f, ...) { return puts("sum 42"); }' |
        gcc -w -include stdio.h -U_FORTIFY_SOURCE -shared -fPIC -x c - -o own.so
    write_config 'exec ./solver'
    sed -i "s|\"{scratch}\"\]|&, env: {LD_PRELOAD: $PWD/own.so}|" x.yaml
    expect 0 speedup run x.yaml --out 'my results'
    same "$(sorted 'my results/x/samples.csv' check) $(cells 'my results/x/regions.csv' calls)" '42 3'
}

test_a_finished_run_is_explained_by_resuming_it_and_only_once() {
    build_solver
    write_config 'exec ./solver'
    expect 0 speedup run x.yaml --out out --set explain=false
    [[ ! -e $profiles ]] || fail "it was explained unasked"
    cp out/x/samples.csv samples
    expect 0 speedup run x.yaml --out out --resume
    cp $profiles profiles
    expect 0 speedup run x.yaml --out out --resume
    cmp samples out/x/samples.csv
    cmp profiles $profiles
    written $losses
}

test_an_interrupt_ends_the_copies() {
    build_solver
    write_config '[ -z "$SPEEDUP_PROFILE_CPU" ] && exec ./solver; echo $$ >>copies; exec sleep 600'
    "$SPEEDUP" run x.yaml --out out >output 2>&1 &
    await awk 'END { exit NR < 2 }' copies
    kill -TERM $!
    ! wait $! || fail "the run went on"
    while read -r copy; do await is_gone "$copy"; done <copies
    [[ ! -e $profiles && ! -e out/x/.instruments ]] || fail "$(ls -A out/x)"
}

run_tests
