#!/bin/bash
# A table is parsed once, however many processes need it.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# Every experiment is planned before any runs, so the first can damage the second's table.
write_experiments() {
    seq 50 | awk '{ print $1 "," $1 % 7 "," $1 % 2 }' >table.csv
    cat >x.yaml <<YAML
name: first
workload: command
repeats: 1
implementations: {serial: {run: [sh, -c, '$1']}}
---
name: second
workload: mlp
repeats: 2
implementations: [serial/paper, serial/tuned]
params: {dataset: table.csv, hidden: [2, 3], epochs: 40}
YAML
}

test_workers_do_not_read_the_table_again() {
    write_experiments "echo damaged >$PWD/table.csv"
    expect 0 speedup run x.yaml --out out --no-report
    same "$(cat table.csv)" damaged
    same "$(distinct out/second/samples.csv status,rows)" ok,50

    write_experiments "echo damaged >$PWD/table.csv"
    ! TMPDIR=$PWD/missing "$SPEEDUP" run x.yaml --out uncached --no-report >output 2>&1 ||
        fail "the damage went unnoticed without a cache"
    says table.csv
}

test_a_cache_that_cannot_be_made_changes_no_result() {
    write_experiments true
    sed -i '1,/^---/d' x.yaml
    expect 0 speedup run x.yaml --out out --no-report
    TMPDIR=$PWD/missing expect 0 speedup run x.yaml --out uncached --no-report
    same "$(cells uncached/second/samples.csv status,train_mse | sort)" \
        "$(cells out/second/samples.csv status,train_mse | sort)"
}

test_a_killed_run_leaves_no_cache_behind() {
    write_experiments "touch $PWD/started; sleep 60"
    mkdir temporary
    TMPDIR=$PWD/temporary "$SPEEDUP" run x.yaml --out out >output 2>&1 &
    local driver=$! held
    await test -e started
    held=$(find "/proc/$driver/fd" -lname "$PWD/temporary/*" | wc -l)
    kill -KILL "$driver"
    wait "$driver" 2>/dev/null || true
    ((held > 0)) || fail "the run had no cache"
    same "$(find temporary -type f)" ''
}

run_tests
