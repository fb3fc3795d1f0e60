#!/bin/bash
# `speedup init`: each example reaches a report in two commands.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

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

    local cuda=
    ! command -v nvcc >/dev/null || cuda=skipped
    [[ -z $cuda || -z $(machine_value gpu) ]] || cuda=ok
    same "$(distinct "out/$2/samples.csv" status implementation=cuda)" "$cuda"

    expect 2 speedup init "$1" 'my example'
    says 'exists already'
}

test_command() {
    example command pi intervals=100000
}

test_plugin() {
    example plugin heat size=64
}

run_tests
