#!/bin/bash
# speedup ab. The programs report made-up times, so no test here depends on a speed.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# side NAME PERCENT [SUM]: a program that takes that share of a time which grows with every pair.
side() {
    script solver <<'SH'
echo "$1 $4" >>runs
[ "$3" != crash ] || kill -SEGV $$
count=$(grep -c -x "$1 $4" runs)
echo "took $((count * count * $2)).000e-9"
echo "sum $3"
SH
    cat >"$1.yaml" <<YAML
workload: command
figures: []
params: {n: [1, 2]}
implementations: {serial: {run: [./solver, $1, $2, ${3:-7}, "{n}"]}}
time: 'took (.*)'
check: 'sum (.*)'
YAML
}

# ab STATUS [OPTION]...: without gnuplot, which is slow.
ab() {
    rm -rf out runs
    mkdir -p tools
    ln -sf "$(command -v grep)" tools
    PATH=$PWD/tools expect "$1" "$SPEEDUP" ab before.yaml after.yaml --out out "${@:2}"
}

test_pairs_are_adjacent_and_in_either_order() {
    side before 100
    side after 100
    ab 0 --fail-if-slower 5 --set warmups=0
    same "$(paste -d' ' - - <runs | sort -u | paste -sd,)" \
        'after 1 before 1,after 2 before 2,before 1 after 1,before 2 after 2'
    same "$(distinct out/compare.csv ratio,verdict,samples label=after)" 1,inconclusive,10
    written out/{before,after}/index.html out/{before/before,after/after}/summary.csv out/index.html
    lacks -F 'those seconds' output
}

test_pairs_show_a_slowdown_that_drift_hides_from_separate_runs() {
    side before 100
    side after 115
    ab 1 --fail-if-slower 5
    says 'is 15.0% slower in after'
    grep -qF 'n 1, serial is 15.0% slower in after' out/overview.md || fail "$(cat out/overview.md)"
    expect 1 speedup compare out/before out/after --out again --fail-if-slower 5
    cmp out/compare.csv again/compare.csv
    expect 0 speedup compare out/before out/after --out again --fail-if-slower 16

    sed -i '/^paired_run/d' out/after/machine.csv
    expect 0 speedup compare out/before out/after --out again --fail-if-slower 5
    ab 0
    same "$(distinct out/compare.csv verdict label=after)" slower
}

test_noisy_pairs_go_on_to_max_repeats() {
    side before 100
    side after 100
    # shellcheck disable=SC2016 # for the script
    sed -i '/took/i [ "$1$4" != after2 ] || count=$((count + count % 2 * 9))' solver
    ab 0 --set max_repeats=30
    same "$(distinct out/compare.csv n,samples label=after)" '1,10 2,30'
    same "$(cells out/compare.csv n,flags | grep imprecise | cut -d, -f1)" 2
}

test_another_answer_fails() {
    side before 100 1
    side after 100 999
    ab 1
    says 'gives another answer: check is 1 in before and 999 in after'
}

test_a_crash_fails_and_its_repair_passes() {
    side before 100
    side after 100 crash
    ab 1
    says 'was ok, and in after its status is crashed'
    grep -qF 'its status is crashed' out/overview.md || fail "$(cat out/overview.md)"
    side before 100 crash
    side after 100
    ab 0
}

test_a_case_that_is_gone_fails_and_a_new_one_passes() {
    side before 100
    side after 100
    sed -i 's/n: \[1, 2\]/n: [2, 3, 1]/' after.yaml
    ab 0 --fail-if-slower 5
    same "$(sorted out/compare.csv n,ratio label=after)" '1,1 2,1'
    sed -i 's/n: \[2, 3, 1\]/n: [2]/' after.yaml
    ab 1
    says 'n 1, serial is gone from after'
}

test_one_repeat_is_still_tested() {
    side before 100
    side after 300
    ab 1 --fail-if-slower 5 --set repeats=1
    says 'is 200.0% slower'
}

test_an_interrupted_run_resumes_in_pairs() {
    side before 100
    side after 115
    ab 0
    head -n 8 out/before/before/samples.csv >shorter
    mv shorter out/before/before/samples.csv
    head -n 7 out/after/after/samples.csv >shorter
    mv shorter out/after/after/samples.csv
    expect 2 speedup ab before.yaml after.yaml --out out
    says 'add --resume'
    expect 0 speedup ab before.yaml after.yaml --out out --resume --set keys.name=null
    same "$(sorted out/after/after/samples.csv n,repetition)" "$(sorted out/before/before/samples.csv n,repetition)"
    same "$(grep ^paired_run out/after/machine.csv)" "$(grep ^paired_run out/before/machine.csv || echo none)"
}

test_a_plug_in_is_cut_alike_on_both_sides() {
    local side budget=0.05
    for side in before after; do
        echo "{workload: $FIXTURES/libscripted.so, implementations: [serial/plain], figures: [],
            max_seconds: $budget, max_repeats: 10, params: {pause: 0.002}}" >$side.yaml
        budget=0.005
    done
    ab 0
    same "$(distinct out/compare.csv steps | wc -w)" 1
}

test_bad_use_writes_nothing() {
    side before 100
    echo 'workload: lief' >after.yaml
    ab 2
    says "after.yaml:1: unknown workload 'lief'"
    side after 100
    ab 2 --fail-if-slower some
    [[ ! -e out ]] || fail "it wrote a folder"
}

# fault NAME STATUS: the gate on the two configs of that folder.
fault() {
    cp "$TEST_CASES/faults/$1"/* .
    mv a.yaml before.yaml
    mv b.yaml after.yaml
    expect "$2" speedup ab before.yaml after.yaml --out out --fail-if-slower 5 --set 'figures=[]' \
        --set max_repeats=10
}

# overview_says TEXT: as Markdown shows it.
overview_says() {
    grep -qF -- "$1" <(tr -d '\134' <out/overview.md) || fail "the overview lacks: $1"
}

test_a_gate_that_tested_nothing_fails() {
    side before 100
    side after 100
    echo 'exit 77' >>solver
    ab 1 --fail-if-slower 5 --set 'exit={skip: [77]}'
    overview_says 'no case was tested; one of before has the status skipped'
    grep -qF 'The comparison fails' out/index.html || fail "the page lets it pass"
    expect 1 speedup compare out/before out/after --out again --fail-if-slower 5
    says 'no case was tested'
}

test_an_old_side_that_cannot_run_fails_the_gate() {
    side before 100
    side after 300
    # shellcheck disable=SC2016 # for the script
    sed -i '2i [ "$1$4" != before2 ] || exit 3; [ "$1$4" != after1 ] || set -- "$1" 100 "$3" "$4"' solver
    ab 1 --fail-if-slower 5
    overview_says 'n 2, serial could not be built or run in before: exited with status 3'
    expect 1 speedup compare out/before out/after --out again --fail-if-slower 5
}

# shellcheck disable=SC2016 # for make
test_two_configs_that_build_to_one_path_fail() {
    needs make
    local name target
    printf '%s\n\t%s\n' 'solver always:' 'printf "#!/bin/sh\necho took $(TIME).000e-9\n" >solver; chmod +x solver' >Makefile
    for target in always solver; do
        for name in before:1 after:3; do
            echo "{workload: command, build: [make, $target, TIME=${name#*:}], time: 'took (.*)',
                figures: [], implementations: {serial: {run: [./solver]}}}" >"${name%:*}.yaml"
        done
        rm -rf out solver
        expect 1 speedup ab before.yaml after.yaml --out out --fail-if-slower 5
        overview_says 'build into the same files'
    done
}

test_a_metric_that_collapses_fails_the_gate() {
    fault metric-collapse 1
    overview_says 'has a worse rate in after: 10.5 ops/s instead of 1000'
    expect 1 speedup compare out/before out/after --out again --fail-if-slower 500
    expect 0 speedup compare out/after out/before --out again --fail-if-slower 500
}

# with_metric OLD NEW KEYS: the program prints that rate on each side, as a shell's expression.
with_metric() {
    side before 100
    side after 100
    # shellcheck disable=SC2016 # for the script
    printf 'case $1 in before) echo rate $((%s)) ;; *) echo rate $((%s)) ;; esac\n' "$1" "$2" >>solver
    echo "metrics: {rate: {regex: 'rate (.*)', $3}}" | tee -a before.yaml >>after.yaml
}

test_a_metric_is_gated_in_its_direction_and_by_the_limit() {
    with_metric 1000 960 'better: higher'
    ab 0 --fail-if-slower 5
    says '0 of 2 metrics'
    ab 1 --fail-if-slower 4
    with_metric 1000 0 'better: higher'
    ab 1 --fail-if-slower 5
    with_metric 0 3 'better: lower'
    ab 1 --fail-if-slower 5
    with_metric 1000 10 'unit: ms'
    ab 0 --fail-if-slower 5
    with_metric 1000 10 'unit: widgets'
    ab 0 --fail-if-slower 5
    with_metric 1000 1000 'better: higher'
    sed -i /^metrics/d after.yaml
    ab 1 --fail-if-slower 5
    says 'its rate is gone'
}

test_precision_covers_a_gated_metric() {
    with_metric 1000 '1000 + count % 2 * 900' 'better: higher'
    ab 0 --set max_repeats=15
    same "$(distinct out/compare.csv samples label=after)" 15
    same "$(cells out/compare.csv flags label=after | grep -c imprecise)" 2
}

test_a_dropped_check_fails() {
    local check
    for check in "'sum (.*)'" "{regex: 'sum (.*)', equals: 7}" "['sum (.*)', '(sum) ']"; do
        side before 100
        side after 100
        sed -i "s/^check.*/check: $check/" before.yaml
        [[ $check == \[* ]] || sed -i /^check/d after.yaml
        ab 1 --fail-if-slower 5
        overview_says 'has lost a check in after'
    done
}

test_a_parameter_that_only_one_side_tunes_is_still_paired() {
    local tuned
    for tuned in before after; do
        side before 100
        side after 100
        echo 'tuning: [n]' >>$tuned.yaml
        ab 0 --fail-if-slower 5 --set warmups=0 --set check=null
        same "$(paste -d' ' - - <runs | sort -u | paste -sd,)" \
            'after 1 before 1,after 2 before 2,before 1 after 1,before 2 after 2'
        same "$(distinct out/compare.csv ratio,samples label=after)" 1,10
    done
}

test_a_changed_file_fails() {
    fault changed-file 1
    overview_says 'gives another answer in after'
    same "$(distinct out/compare.csv ratio label=after)" 1
    expect 1 speedup compare out/before out/after --out again --strict
}

# files_differ STATUS OLD NEW [OPTION]...: each side's output is that of a shell line.
files_differ() {
    local name line=$2
    for name in before after; do
        sh -c "$line" >$name.out
        echo "{workload: command, figures: [], max_repeats: 10, implementations: {serial: {run: [cat, $name.out]}},
            check: {from: stdout, tolerance: 1e-3}}" >$name.yaml
        line=$3
    done
    rm -rf out
    expect "$1" speedup ab before.yaml after.yaml --out out "${@:4}"
}

test_whole_files_are_compared_number_by_number() {
    files_differ 1 'seq 100000' 'seq 100000 | sed s/^77$/78/'
    overview_says 'number 77 of its check is 78 instead of 77'
    files_differ 1 'seq 9' 'seq 9 | tac' --set warmups=0
    files_differ 1 'printf "a\0b"' 'printf "a\0c"'
    files_differ 0 'printf "a\0b"' 'printf "a\0b"'
    files_differ 0 'echo 1.5 2.5' 'echo 1.5001 2.5'
    expect 0 speedup compare out/before out/after --out again --strict

    # The old side's tolerance holds.
    echo 1.6 2.4413 >after.out
    sed -i s/1e-3/0.5/ after.yaml
    expect 1 speedup ab before.yaml after.yaml --out looser
}

test_separate_runs_are_equal_only_in_identical_files() {
    files_differ 1 'seq 9' 'seq 9 | tac'
    local name
    for name in before:first before:second after:third; do
        expect 0 speedup run "${name%:*}.yaml" --out "${name#*:}" --set name=e --no-report
    done
    expect 0 speedup compare first second --out same --strict
    [[ ! -e same/e/tables/answers.csv ]] || fail "identical files are in doubt"
    expect 0 speedup compare first third --out other
    says 'the answers may differ'
    written other/e/tables/answers.csv
    expect 1 speedup compare first third --out other --strict
    says 'compares such files number by number'
}

test_a_plug_ins_whole_answer_is_compared() {
    local name
    for name in before:scripted after:other_answer; do
        cp "$FIXTURES/lib${name#*:}.so" "${name%:*}.so"
        echo "{workload: ./${name%:*}.so, implementations: [serial/plain], figures: [], max_repeats: 10,
            params: {numbers: 100}}" >"${name%:*}.yaml"
    done
    ab 1
    says 'gives another answer in after'
}

test_a_metric_in_another_unit_is_converted_or_kept_apart() {
    with_metric 2 2000 'unit: s'
    sed -i 's/unit: s/unit: ms/' after.yaml
    ab 0 --fail-if-slower 5
    same "$(distinct out/compare.csv rate_mean,rate_ratio,rate_verdict label=after)" 2,1,inconclusive
    lacks -E '\b2000\b|2e\+03' out/before-compared/figures/metric-rate.dat || fail "2000 is drawn"
    sed -i 's/unit: s/unit: us/' before.yaml
    ab 1 --fail-if-slower 5
    says 'has a worse rate in after: 2e+06 us instead of 2'

    sed -i 's|unit: ms|unit: MB/s|' after.yaml
    ab 1
    says 'in a unit that cannot be converted'
    same "$(distinct out/compare.csv rate_mean,rate_2_mean label=after)" ,2000
}

test_all_matches_of_a_check_are_compared_like_a_file() {
    files_differ 0 'seq 9' 'seq 9'
    sed -i 's/from: stdout/regex: "(.+)", take: all/' before.yaml after.yaml
    seq 9 | tac >after.out
    expect 1 speedup ab before.yaml after.yaml --out reversed
    says 'number 1 of its check is 9 instead of 1'
    sed -i /^paired_run/d reversed/after/machine.csv
    expect 1 speedup compare reversed/{before,after} --out apart --strict
}

test_a_check_that_expects_another_value_is_lost() {
    side before 100 PASSED
    side after 100 FAILED
    sed -i "s/^check.*/check: {regex: 'sum (.*)', equals: PASSED}/" before.yaml
    sed -i "s/^check.*/check: {regex: 'sum (.*)', equals: FAILED}/" after.yaml
    ab 1
    says 'or expects another value'
}

test_a_library_that_both_sides_build_in_place_fails() {
    local name
    for name in before:1 after:3; do
        echo "{workload: command, time: 'took (.*)', figures: [],
            build: [[./link, -o, libtime.so, ${name#*:}], [cp, main, '{build}']],
            implementations: {serial: {run: ['{build}/main']}}}" >"${name%:*}.yaml"
    done
    # shellcheck disable=SC2016 # for the script
    script link <<<'echo "took $3.000e-9" >"$2"'
    script main <<<'cat libtime.so'
    expect 1 speedup ab before.yaml after.yaml --out out --fail-if-slower 5
    overview_says 'as when another build overwrites it'
}

test_a_further_build_in_place_is_no_clash() {
    local name
    script main <<<'echo took 1.000e-9'
    for name in before:2 'after:[2, 3]'; do
        echo "{workload: command, time: 'took (.*)', figures: [], params: {level: ${name#*:}},
            build: [cp, main, 'main-{level}'], implementations: {serial: {run: ['./main-{level}']}}}" >"${name%:*}.yaml"
    done
    expect 0 speedup ab before.yaml after.yaml --out out --fail-if-slower 5
    says '0 of 1 cases'
}

run_tests
