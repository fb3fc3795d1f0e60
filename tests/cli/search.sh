#!/bin/bash
# `search`. The programs report made-up times.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

samples=out/x/samples.csv best=out/x/best.csv

# config SEARCH [SHELL_LINE] [CONFIG_LINE]...: 2,000 cases, of which a=13 b=4 is quickest and c has
# no effect. The shell line may change $time and $sum.
config() {
    printf '%s\n' 'workload: command' "search: {$1}" 'repeats: 3' 'warmups: 0' 'figures: []' \
        'params: {a: 1..20, b: 1..20, c: 1..5}' 'tuning: [a, b, c]' "time: 'took (.*)'" \
        "check: 'sum (.*)'" 'implementations: {serial: {run: [./kernel, "{a}", "{b}", "{c}"]}}' \
        "${@:3}" >x.yaml
    script kernel <<SH
a=\$1 b=\$2 c=\$3
time=\$((100 + 3 * (a - 13) * (a - 13) + (b - 4) * (b - 4))) sum=42
${2:-}
echo "\$a,\$b,\$c" >>calls
echo "took \$time.000e-12"
echo "sum \$sum"
echo "rate \$((a * b))"
SH
    rm -rf out calls
}

tried() {
    cells "${1:-$samples}" a,b,c phase=search
}

test_it_finds_the_best_and_says_how_to_run_it() {
    config 'evaluations: 80'
    expect 0 speedup run x.yaml --out out
    same "$(tried | wc -l) $(tried | sort -u | wc -l)" '80 80'
    same "$(cells $best a,b,samples,speedup,checked_against)" 13,4,3,5.41,serial
    same "$(cells out/x/tables/influence.csv parameter | paste -sd' ')" 'a b c'
    written out/x/figures/search.gp
    local words
    read -ra words < <(tail -n 1 output)
    expect 0 speedup run x.yaml --out winner "${words[@]}" --no-report
    same "$(sorted winner/x/samples.csv a,b,c)" "$(cells $best a,b,c)"
}

test_the_seed_fixes_the_choices_within_where() {
    local method
    for method in model random; do
        config "evaluations: 25, method: $method" '' 'where: (a + b) % 3 == 0'
        expect 0 speedup run x.yaml --out out --no-report
        expect 0 speedup run x.yaml --out again-$method --no-report
        expect 0 speedup run x.yaml --out other-$method --no-report --set seed=2
        same "$(tried again-$method/x/samples.csv)" "$(tried)"
        [[ $(tried other-$method/x/samples.csv) != "$(tried)" ]] || fail "the seed has no effect"
        same "$(awk -F, '{ print ($1 + $2) % 3 }' calls | sort -u)" 0
    done
}

test_a_wrong_answer_never_wins_and_failures_count() {
    # shellcheck disable=SC2016
    config 'evaluations: 40' '[ $c != 2 ] || time=1 sum=41; [ $c != 3 ] || exit 1' 'where: a + b < 6'
    expect 0 speedup run x.yaml --out out
    same "$(tried | wc -l)" 40
    same "$(sorted $samples status c=2) $(sorted $samples status c=3)" 'mismatch error'
    same "$(sorted $samples status phase=measure) $(cells $best status,check)" 'ok ok,42'
}

test_a_lucky_sample_does_not_win() {
    # shellcheck disable=SC2016
    config 'evaluations: 20' '[ $a != 2 ] || grep -q ^2, calls || time=1' 'where: b == 4 and c == 1'
    expect 0 speedup run x.yaml --out out
    same "$(sorted $samples phase,seconds a=2)" 'measure,4.63e-10 search,1e-12'
    same "$(cells $best a,mean_seconds)" 13,1e-10
}

test_a_parameter_that_follows_another_is_not_called_fixed() {
    config 'evaluations: 4' '' 'where: a == b and a < 5 and c == 1'
    sed -i '/^figures/d' x.yaml
    expect 0 speedup run x.yaml --out out
    grep -qE '^[|] *Implementation *[|] *a *[|] *b ' out/x/tables/speedup.md || fail "b is not shown"
    sed -i '/^search/d' x.yaml
    expect 0 speedup run x.yaml --out swept
    grep -qF 'Workload command: c 1.' swept/x/figures/time.gp || fail "$(grep Workload swept/x/figures/time.gp)"
}

test_equals_are_named_as_such() {
    config 'evaluations: 10, finalists: 3' '' 'where: (a == 13 or a == 1) and b == 4 and c < 3'
    expect 0 speedup run x.yaml --out out
    same "$(tried | wc -l)" 4
    same "$(cells out/x/tables/winners.csv tied)" "c=$((3 - $(cells $best c)))"
}

test_a_far_slower_case_is_stopped() {
    # shellcheck disable=SC2016
    config 'evaluations: 3' '[ $a != 2 ] || sleep 500' 'where: a < 4 and b == 1 and c == 1'
    expect 0 speedup run x.yaml --out out
    says '1 stopped early'
    [[ $(cells $samples status,reason a=2) == timeout,*'far slower than the best'* ]] || fail "no reason"
}

test_it_resumes_without_repeating_a_case() {
    # shellcheck disable=SC2016
    config 'evaluations: 30' 'if [ -e stall ] && [ $(wc -l <calls) = 17 ]; then echo >stalled; sleep 500; fi'
    expect 0 speedup run x.yaml --out whole --no-report
    : >calls
    touch stall
    "$SPEEDUP" run x.yaml --out out --set 'search={evaluations: 30}' >output 2>&1 &
    await test -e stalled
    kill -TERM $!
    wait $! || true
    rm stall
    expect 0 speedup run x.yaml --out out --resume
    same "$(tried)" "$(tried whole/x/samples.csv)"
    # One earlier case runs again, for an answer to hold the later ones to.
    same "$(wc -l <calls)" $(($(wc -l <$samples) - 1 + 1))
    cp $samples before
    expect 0 speedup run x.yaml --out out --resume
    cmp before $samples
}

test_a_metric_is_an_objective_in_its_own_direction() {
    local metric="metrics: {rate: {regex: 'rate (.*)', unit: GB/s}}" few='where: a < 4 and b < 4 and c == 1'
    config 'objective: rate' '' "$metric" "$few"
    expect 0 speedup run x.yaml --out out
    same "$(cells $best a,b,rate)" 3,3,9
    config 'objective: rate, better: lower' '' "$metric" "$few"
    expect 0 speedup run x.yaml --out out
    same "$(cells $best a,b,rate)" 1,1,1
}

test_each_candidate_is_built_and_a_failed_build_counts() {
    config 'evaluations: 24' '' 'where: b == 4 and c == 1' \
        "build: [sh, -c, '[ {a} != 13 ] && cp kernel {build}/']"
    sed -i 's|\[./kernel|["{build}/kernel"|' x.yaml
    expect 0 speedup run x.yaml --out out
    same "$(tried | wc -l) $(sorted $samples status a=13) $(cells $best mean_seconds)" '20 error 1.03e-10'
    expect 0 speedup run x.yaml --out out --resume
}

test_a_built_in_workload_by_problem_and_in_shards() {
    needs_two_cpus
    echo '{workload: life, implementations: [serial/tuned, openmp/tuned], search: {}, repeats: 2,
        figures: [], params: {size: [64, 96], generations: 8, threads: [1, 2]}}' >x.yaml
    expect 0 speedup run x.yaml --out s0 --shard 0/2 --no-report
    expect 0 speedup run x.yaml --out s1 --shard 1/2 --no-report
    expect 0 speedup merge s0 s1 --out out
    same "$(distinct $best size,implementation,status)" \
        '64,serial/tuned,ok 64,openmp/tuned,ok 96,serial/tuned,ok 96,openmp/tuned,ok'
    same "$(cells $samples size phase=search | wc -l)" 6
}

test_a_billion_combinations() {
    config 'evaluations: 30' '' 'where: (a + 7 * b + 13 * c) % 1000 == 7'
    sed -i 's/^params.*/params: {a: 1..1000, b: 1..1000, c: 1..1000}/' x.yaml
    expect 0 speedup run x.yaml --out out
    same "$(tried | sort -u | awk -F, '($1 + 7 * $2 + 13 * $3) % 1000 == 7' | wc -l)" 30
    expect 2 speedup run x.yaml --out none --set 'where=a + b + c < 0'
    says where
    [[ ! -e none ]] || fail "it wrote results"
}

test_no_working_case_fails_the_run() {
    config 'evaluations: 5' 'exit 3'
    expect 1 speedup run x.yaml --out out
    says 'the search found no working case among 5'
    same "$(cells $best status,a)" error,
}

test_mistakes() {
    local pair
    for pair in 'evaluation: 3|evaluations' 'evaluations: 0|evaluations' 'method: modle|model' \
        'objective: second|seconds' 'objective: joules|joules' 'cutoff: 0.5|above 1' 'better: up|higher'; do
        config "${pair%|*}"
        expect 2 speedup plan x.yaml
        says x.yaml:2 "${pair#*|}"
    done
}

test_a_timed_space_is_replayed() {
    awk 'BEGIN { print "x,y,seconds"
        for (x = 1; x <= 6; x++) for (y = 1; y <= x; y++) print x "," y "," (x == 3 ? "" : 9 - y) }' >space.csv
    echo 'y <= x' >where
    expect 0 "$SOURCE/scripts/replay.sh" space.csv --where where --evaluations '1 21' --seeds 2
    says 1,2,0.3750,0.0000,0.375 21,2,1.0000,0.0000,1.000
    echo 1,1,soon >>space.csv
    expect 2 "$SOURCE/scripts/replay.sh" space.csv
    says 'space.csv:23: seconds'
}

test_an_objective_without_a_direction_is_refused() {
    cp "$TEST_CASES/faults/search-direction/c.yaml" .
    expect 2 speedup run c.yaml --out out
    says 'c.yaml:6: the search cannot tell whether more or less perf is better'
    sed -i 's/objective: perf/&, better: higher/' c.yaml
    expect 0 speedup run c.yaml --out out
    same "$(cells out/e/best.csv a,perf)" 4,4.5
}

# shellcheck disable=SC2016 # for the kernel
test_no_case_wins_that_most_others_contradict() {
    local few='where: a < 7 and b == 1 and c == 1'
    config 'evaluations: 6' '[ $a != 1 ] || sum=41' "$few"
    expect 1 speedup run x.yaml --out out
    says '5 of 6 cases gave another answer than the first' 'baseline:'
    same "$(cells out/x/summary.csv status)" mismatch
    lacks -F 'To run the winner' output || fail "there is a winner"
    sed -i '$d' $samples
    expect 1 speedup run x.yaml --out out --resume
    same "$(cells out/x/summary.csv status)" mismatch

    config 'evaluations: 6' '[ $a != 1 ] || sum=41' "$few" 'baseline: {b: 1}'
    expect 1 speedup run x.yaml --out out
    config 'evaluations: 60' 'time=$((100 + a + b)); [ $a -gt 3 ] || sum=41'
    expect 1 speedup run x.yaml --out out
    says 'of 10 cases gave another answer'

    config 'evaluations: 6' '[ $a != 1 ] || sum=41' "$few" 'baseline: {a: 2}'
    expect 0 speedup run x.yaml --out out
    same "$(cells $best a,check)" 6,42
    config 'evaluations: 6' '[ $a -lt 3 ] || sum=41' "$few" 'baseline: {a: 1}'
    expect 0 speedup run x.yaml --out out
    same "$(cells $best a,check)" 2,42
    config 'evaluations: 6' '[ $a -lt 3 ] || sum=nan' "$few"
    expect 0 speedup run x.yaml --out out
    same "$(cells $best a,check)" 2,42
}

run_tests
