#!/bin/bash
# Rounds: their order, their processes, and when they stop.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

samples=out/x/samples.csv summary=out/x/summary.csv

# A program that logs its arguments. As `quiet` it always takes 1 s; as `loud`, 1 s and 3 s by turns.
write_experiment() {
    script solver <<'SH'
echo "$*" >>runs
count=$(grep -c -x "$*" runs)
[ "$1" = loud ] && [ "$2" = b ] && echo "took $((count % 2 * 2 + 1)).000" || echo "took 1.000"
echo "sum ${SUM:-7}"
SH
    printf '%s\n' 'workload: command' 'figures: []' 'params: {kind: [quiet, loud]}' \
        'implementations:' '  serial: {run: [./solver, "{kind}", a]}' \
        '  serial/b: {run: [./solver, "{kind}", b]}' "time: 'took (.*)'" "check: 'sum (.*)'" >x.yaml
}

test_a_round_spans_every_experiment_in_shuffled_order() {
    write_experiment
    sed 's/quiet, loud/other/' x.yaml >y.yaml
    expect 0 speedup run x.yaml y.yaml --out out --set repeats=20 --set warmups=0
    same "$(cut -d' ' -f1 runs | uniq | paste -sd' ')" "$(printf 'quiet loud other %.0s' {1..20} | xargs)"
    same "$(grep other runs | cut -d' ' -f2 | paste -d' ' - - | sort -u | paste -sd,)" 'a b,b a'
    cells $samples started | sort -gc || fail "started does not rise"
}

test_warm_ups_are_discarded_and_may_be_none() {
    write_experiment
    expect 0 speedup run x.yaml --out three --set warmups=3 --set repeats=2
    same "$(grep -c 'quiet b' runs) $(distinct three/x/summary.csv samples)" '5 2'
    rm runs
    expect 0 speedup run x.yaml --out out --set warmups=0 --set repeats=1
    same "$(wc -l <runs)" 4
    same "$(sorted $samples implementation,checked_against)" 'serial,serial/b serial/b,serial'
}

test_a_wrong_first_sample_is_never_recorded_as_ok() {
    write_experiment
    sed -i 's/b\]}/b], env: {SUM: 8}}/' x.yaml
    expect 1 speedup run x.yaml --out out --set warmups=0
    same "$(sorted $samples implementation,status)" 'serial,ok serial/b,mismatch'
    same "$(grep -c 'quiet b' runs)" 1
}

# The plug-in counts its runs, and its column has the name of ours.
test_a_brief_sample_is_the_mean_of_several_runs() {
    echo "{workload: $FIXTURES/libscripted.so, repeats: 9, figures: [], params: {pause: 1e-5},
        implementations: [serial/plain, serial/quick]}" >x.yaml
    expect 0 speedup run x.yaml --out out --no-report
    same "$(sorted $samples speedup.runs implementation=serial/plain)" 1
    cells $samples speedup.runs,runs,repetition implementation=serial/quick |
        awk -F, '$1 > 1 { several++ } $3 > 1 && $2 != $1 + 1 { exit 1 } END { if (!several) exit 1 }' ||
        fail "$(cells $samples speedup.runs,runs implementation=serial/quick)"
}

test_duration_keeps_every_case_in_the_rounds() {
    write_experiment
    expect 0 speedup run x.yaml --out out --set duration=1 --set repeats=2
    same "$(cells $summary span_seconds | awk '$1 >= 1' | wc -l)" 4
    cp $samples before
    expect 0 speedup run x.yaml --out out --set duration=1 --set repeats=2 --resume
    cmp before $samples
}

test_precision_keeps_only_the_noisy_problem() {
    write_experiment
    local options=(--out out --set precision=2% --set duration=0 --set max_repeats=24)
    expect 0 speedup run x.yaml "${options[@]}"
    same "$(distinct $summary kind,samples)" 'quiet,10 loud,24'
    same "$(cells $summary kind,implementation,flags | grep imprecise | cut -d, -f1,2)" loud,serial/b
    cp $samples before
    expect 0 speedup run x.yaml "${options[@]}" --resume
    cmp before $samples
}

test_precision_is_of_the_time_where_there_is_no_speedup() {
    write_experiment
    sed -i '/^  serial: /d' x.yaml
    expect 0 speedup run x.yaml --out out --set precision=2 --set duration=0 --set max_repeats=12
    same "$(distinct $summary kind,samples)" 'quiet,10 loud,12'
}

test_precision_brings_a_duration_unless_one_is_given() {
    write_experiment
    expect 0 speedup plan x.yaml --estimate --set precision=2 --set warmups=0
    says 'will take about 20 s'
    expect 0 speedup plan x.yaml --estimate --set precision=2 --set duration=3600
    says 'will take about 1 h 00 min'
}

test_a_resumed_run_carries_its_clock_on() {
    write_experiment
    expect 0 speedup run x.yaml --out out --no-report --set repeats=3
    # As if it had been stopped in its second round, an hour in.
    with_column $samples started 3600 | sed -n 1,7p >shorter
    mv shorter $samples
    expect 0 speedup run x.yaml --out out --no-report --set repeats=3 --resume
    same "$(cells $samples started | awk '$1 >= 3600' | wc -l)" 12
    same "$(sorted $samples kind,implementation,repetition | wc -w)" 12
}

test_an_interrupt_after_the_first_round_leaves_every_case() {
    write_experiment
    sed 's/quiet, loud/other/' x.yaml >y.yaml
    "$SPEEDUP" run x.yaml y.yaml --out out --set duration=600 >first 2>&1 &
    local driver=$!
    await grep -q ',other,,1,2,' out/y/samples.csv
    kill -INT "$driver"
    expect 130 wait "$driver"
    expect 0 speedup report out
    same "$(cells $summary speedup | grep -c .) $(cells out/y/summary.csv speedup | grep -c .)" '4 2'
}

test_a_short_span_is_mentioned_once() {
    write_experiment
    cp x.yaml y.yaml
    expect 0 speedup run x.yaml y.yaml --out out
    same "$(grep -c 'intervals cover only those seconds.*duration' output)" 1
    expect 0 speedup compare out out --out compared
    same "$(grep -c 'intervals cover only those seconds.*duration' output)" 1

    with_column $samples started 'NR * 2' >spread
    rm -r out/y
    mv spread $samples
    expect 0 speedup report out
    lacks -F 'those seconds' output out/index.html
}

test_long_answers_are_checked_in_every_round() {
    cat >x.yaml <<YAML
workload: $FIXTURES/libscripted.so
repeats: 3
implementations: [serial/plain, serial/suspect, serial/quick]
params: {fault: unsteady, numbers: 1000}
YAML
    mkdir temporary
    TMPDIR=$PWD/temporary expect 1 speedup run x.yaml --out out --no-report
    same "$(distinct $samples repetition,status implementation=serial/suspect)" '1,ok 2,ok 3,mismatch'
    says 'differs from that of its own earlier run (value 201) at step 200 by 0.00498'
    same "$(ls -A temporary)" ''
}

test_bad_values_are_refused() {
    write_experiment
    local setting
    for setting in duration=-1 precision=0 precision=two% max_repeats=0 warmups=1.5 max_wait=-1 max_wait=long; do
        expect 2 speedup plan x.yaml --set $setting
        says "--set $setting: ${setting%=*} must be"
    done
}

# estimate_exceeds SECONDS [KEY=VALUE]...: a busy machine can only raise an estimate.
estimate_exceeds() {
    local settings=("${@:2}")
    expect 0 speedup plan x.yaml --estimate "${settings[@]/#/--set=}"
    awk -v least="$1" '/will take about/ { is_enough = $7 == "min" || ($7 == "s" && $6 >= least) }
        END { exit !is_enough }' output || fail "the estimate is below $1 s"
}

test_an_estimate_counts_warm_ups_and_builds() {
    echo '{workload: command, implementations: {serial: {run: [sleep, 0.1]}}}' >x.yaml
    estimate_exceeds 3.5 warmups=30
    estimate_exceeds 23 warmups=30 duration=20
    estimate_exceeds 1.1 'keys.build=[sleep, 0.5]'
    estimate_exceeds 14 'keys.build=[sh, -c, "sleep 0.2 # {tile}"]' 'params={tile: 1..99}' \
        'tuning=[tile]' 'search={evaluations: 40}'
}

run_tests
