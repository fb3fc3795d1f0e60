#!/bin/bash
# `speedup init`: each example reaches a report in two commands.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# That of an example's CUDA cases here; nothing if it has none.
cuda_status() {
    command -v nvcc >/dev/null || return 0
    if [[ -n $(machine_value gpu) ]]; then echo ok; else echo skipped; fi
}

# example KIND NAME SETTING
example() {
    expect 0 speedup init "$1" 'my example'
    expect 0 make -C 'my example'
    expect 0 speedup run 'my example/experiment.yaml' --out out --set "$3" --set repeats=2 \
        --set duration=0
    grep -q '^duration: 20 ' 'my example/experiment.yaml' || fail "its intervals would not hold"
    same "$(distinct "out/$2/samples.csv" status,checked_against implementation=openmp threads=1)" \
        ok,serial
    [[ -s out/index.html ]] || fail "no report"
    same "$(distinct "out/$2/samples.csv" status implementation=cuda)" "$(cuda_status)"

    expect 2 speedup init "$1" 'my example'
    says 'exists already'
}

test_command() {
    example command pi intervals=100000
    # CUDA 13 would build it without an architecture, and so hide that earlier toolkits cannot.
    expect 0 make -C 'my example' --dry-run --always-make pi_cuda
    says -arch=sm_75
}

test_plugin() {
    example plugin heat size=64
}

test_mpi() {
    needs mpicc
    needs mpirun
    needs_two_cpus
    # As when it lacks its header, or meets the compiler of a conda environment.
    printf '#include <mpi.h>\nint main(void) { return MPI_Finalize(); }\n' >try.c
    mpicc try.c >output 2>&1 || skip "mpicc cannot build a program"
    export OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_pml=ob1
    expect 0 speedup init mpi 'my example'
    lacks -F make output
    expect 0 speedup run 'my example/experiment.yaml' --out out --set repeats=2 --set warmups=0 \
        --set duration=0 --set iterations=3 --set 'ranks=[1, 2]' --set 'threads=[1, 2]'
    same "$(sorted out/strong/samples.csv ranks,threads,status,checked_against processors=2)" \
        '1,2,ok,mpi 2,1,ok,mpi'
    same "$(sorted out/weak/samples.csv rows,status processors=2)" 2048,ok
    written out/weak/tables/weak.csv out/strong/tables/{efficiency,builds}.csv

    local log processors logs=0
    for log in out/{strong,weak}/logs/problem-*.log; do
        processors=$(($(sed -E '1!d; s/.*ranks=([0-9]+).* threads=([0-9]+).*/\1 * \2/' "$log")))
        same "$(grep -c 'is on CPU' "$log") $(grep -o 'is on CPU .*' "$log" | sort -u | wc -l)" \
            "$processors $processors"
        logs=$((logs + 1))
    done
    ((logs >= 6)) || fail "only $logs cases have a log"
}

test_kernel() {
    expect 0 speedup init kernel 'my example'
    expect 0 speedup run 'my example/experiment.yaml' --out out --set n=100 --set repeats=2 --set threads=1
    says 'Bandwidth share'
    same "$(sorted out/transpose/summary.csv tile,status,checked_against implementation=openmp/tiled)" \
        '16,ok,serial 32,ok,serial 8,ok,serial'
    same "$(distinct out/transpose/summary.csv status implementation=cuda/tiled)" "$(cuda_status)"
}

test_tune() {
    expect 0 speedup init tune 'my example'
    expect 0 speedup run 'my example/experiment.yaml' --out out --set n=256 --set repeats=2 \
        --set duration=0 --set 'search={evaluations: 4, finalists: 2}'
    says 'To run the winner'
    same "$(cells out/matmul/samples.csv status implementation=openmp phase=search | paste -sd' ')" 'ok ok ok ok'
    same "$(cells out/matmul/best.csv status,checked_against implementation=openmp)" ok,openmp
    same "$(cells out/matmul/best.csv status implementation=cuda)" "$(cuda_status)"
}

run_tests
