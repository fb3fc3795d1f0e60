#!/bin/bash
# Experiments summed up in geometric means.
# shellcheck source=tests/report/folders.sh
source "$SOURCE/tests/report/folders.sh"

# member NAME [SUITE]: a further experiment in the run `r`, for `rows` to fill.
member() {
    new_run r
    printf 'suite: %s\nimplementations: [serial, openmp, cuda]\n' "${2:-all}" >>r/e/config.yaml
    mv r/e "r/$1"
    samples=r/$1/samples.csv
}

# On 2 threads, a has speedups of 2 and 8, and b one of 1: the mean is 2, and not 2.52 or 3.
two_members() {
    member a
    size=10 steady serial 8
    size=10 threads=2 steady openmp 4
    size=10 threads=4 steady openmp 2
    size=20 steady serial 16
    size=20 threads=2 steady openmp 2
    size=20 threads=4 steady openmp 1
    member b
    steady serial 4
    threads=2 steady openmp 4
}

test_each_experiment_counts_once() {
    two_members
    threads=4 steady openmp 2
    member c other
    steady serial 9
    threads=2 steady openmp 1
    expect 0 speedup report r
    says '== suite all ==' '== suite other ==' 'geometric mean, over 2 experiments'
    same "$(head -n 1 r/suite-all.csv)" \
        implementation,threads,processors,experiments,speedup,speedup_low,speedup_high,speedup_flags,reason
    same "$(distinct r/suite-all.csv implementation,threads,processors,experiments,speedup)" \
        'serial,,1,2,1 openmp,2,2,2,2 openmp,4,4,2,4'
    same "$(distinct r/suite-other.csv experiments,speedup)" '1,1 1,9'
    grep -q 'Mean speedup of suite all' r/index.html
    written r/suite-all.{md,tex,gp,dat}
    same "$(awk '/^[0-9]/ { print $2 }' r/suite-all.dat | paste -sd' ')" '1 2 4'
    needs gnuplot
    written r/suite-all.{svg,pdf,png}
    grep -q '<figcaption>suite-all.svg' r/index.html
}

# Each ratio has a variance of 2e-5 and 8 degrees of freedom. With weights of 1/4, 1/4 and 1/2 the
# mean has 7.5e-6 and 16, where t is 2.119905.
test_the_interval() {
    two_members
    expect 0 speedup report r
    same "$(cells r/suite-all.csv speedup_low,speedup_high threads=2 |
        awk -F, '{ printf "%.5f %.5f", $1, $2 }')" '1.98842 2.01164'
    same "$(cells r/suite-all.csv speedup_low,speedup_high implementation=serial)" 1,1

    member c
    rows serial 4
    threads=2 rows openmp 2
    expect 0 speedup report r
    same "$(cells r/suite-all.csv speedup,speedup_low threads=2)" 2,
}

test_a_missing_case_leaves_the_mean_empty() {
    two_members
    threads=8 steady openmp 1
    size=30 steady serial 4
    size=30 threads=2 state=mismatch reason='wrong sum' rows openmp 1
    size=30 threads=8 steady openmp 1
    steady cuda 1
    samples=r/a/samples.csv
    size=10 steady cuda 1
    expect 0 speedup report r
    same "$(cells r/suite-all.csv implementation,threads,experiments,reason speedup= | sort)" \
        'cuda,,0,a, size 20: no such case
openmp,2,1,b, size 30: mismatch: wrong sum
openmp,4,1,b: no such case
openmp,8,1,a: no such case'
    says 'wrong sum'
    grep -q 'threads 2 (missing)' r/suite-all.gp
}

test_a_failed_baseline_is_the_reason() {
    member a
    state=crashed rows serial 1
    threads=2 steady openmp 1
    expect 0 speedup report r
    same "$(cells r/suite-all.csv speedup,reason threads=2)" ',a: the baseline is not ok: crashed'
    says 'Figure suite-all is not drawn'
}

test_a_parameter_of_one_experiment_counts_at_its_fastest() {
    member a
    steady serial 8
    blocks=1 steady cuda 4
    blocks=2 steady cuda 1
    member b
    steady serial 8
    steady cuda 4
    expect 0 speedup report r
    same "$(cells r/suite-all.csv speedup implementation=cuda)" 4
    ! has_column r/suite-all.csv blocks || fail "blocks is a column of the suite"
    grep -q 'fastest choice of blocks' r/suite-all.md
}

# The geometric mean of 101 / 89 and 101 / 89.
test_the_best_case_is_over_the_best_baseline() {
    expect 0 speedup run "$TEST_CASES/faults/suite-swept/c.yaml" --out r --set oversubscribe=true
    near "$(cells r/suite-s.csv speedup | paste -sd,)" 1,1.134831
    holds r/suite-s.md 'Of several baselines, the fastest counts.'

    # A map, and the fewest threads, leave one baseline to choose from.
    rm -r r
    member a
    echo 'baseline: {implementation: openmp, blocks: 2}' >>r/a/config.yaml
    threads=1 blocks=1 steady openmp 4
    threads=1 blocks=2 steady openmp 8
    threads=2 blocks=2 steady openmp 5
    steady cuda 2
    member b
    echo 'baseline: openmp' >>r/b/config.yaml
    steady openmp 4
    steady cuda 1
    expect 0 speedup report r
    near "$(cells r/suite-all.csv speedup | paste -sd,)" 1.414214,4
}

test_a_row_that_leaves_a_shared_parameter_open_is_over_its_best_baseline() {
    member a
    blocks=1 steady serial 8
    blocks=2 steady serial 4
    blocks=1 steady cuda 1
    threads=2 steady openmp 2
    expect 0 speedup report r
    same "$(distinct r/suite-all.csv implementation,blocks,speedup)" \
        'serial,1,1 serial,2,1 openmp,,2 cuda,1,8'
    holds r/suite-all.md 'Speedup is over serial with the same blocks:'
}

test_weak_scaling_counts_with_its_highest_speedup() {
    member a
    printf 'scaling: weak\nbaseline: openmp\n' >>r/a/config.yaml
    threads=1 steady openmp 4
    threads=4 steady openmp 5
    member b
    echo 'baseline: openmp' >>r/b/config.yaml
    steady openmp 4
    expect 0 speedup report r
    near "$(cells r/suite-all.csv speedup)" 1.788854
}

test_experiments_that_list_another_implementation_first_share_a_baseline() {
    expect 0 speedup run "$TEST_CASES/faults/suite-baselines/c.yaml" --out r
    same "$(distinct r/suite-k.csv implementation,experiments,speedup)" 'serial/old,2,1 serial/new,2,4'
    same "$(distinct r/q/summary.csv implementation,speedup)" 'serial/new,1 serial/old,0.25'
    holds r/index.html 'The highest mean speedup over serial/old is 4.00'
}

test_baseline_maps_that_differ_give_way_to_the_first() {
    local pick
    for pick in a:2 b:1; do
        member "${pick%:*}"
        echo "baseline: {blocks: ${pick#*:}}" >>"r/${pick%:*}/config.yaml"
        blocks=1 steady serial 2
        blocks=2 steady serial 8
    done
    expect 0 speedup report r
    same "$(distinct r/suite-all.csv blocks,speedup)" '1,4 2,1'
    holds r/suite-all.md 'Speedup is over serial, blocks 2:' 'own baselines differ'
}

test_the_baseline_is_one_that_every_experiment_has() {
    member a
    echo 'baseline: openmp' >>r/a/config.yaml
    threads=1 steady openmp 16
    threads=2 steady openmp 8
    threads=4 steady openmp 4
    member b
    echo 'baseline: openmp' >>r/b/config.yaml
    threads=2 steady openmp 8
    threads=4 steady openmp 4
    expect 0 speedup report r
    same "$(distinct r/suite-all.csv threads,speedup,reason)" '1,,b: no such case 2,1, 4,2,'

    # Now neither has the other's.
    threads=4 steady openmp/x 1
    samples=r/a/samples.csv
    threads=4 steady openmp/x 1
    sed -i '/,openmp,10,10,2,/d' r/a/samples.csv
    expect 0 speedup report r
    same "$(distinct r/suite-all.csv implementation,speedup threads=4)" 'openmp,1 openmp/x,4'
}

test_a_baseline_that_is_tuned_in_only_one_experiment_is_still_the_same() {
    member a
    blocks=1 steady serial 8
    blocks=2 steady serial 2
    blocks=1 steady cuda 1
    blocks=2 steady cuda 1
    steady openmp 1
    member b
    steady serial 2
    steady openmp 1
    blocks=1 steady cuda 1
    blocks=2 steady cuda 1
    expect 0 speedup report r
    same "$(distinct r/suite-all.csv implementation,speedup reason=)" 'openmp,2 cuda,4 cuda,2'
}

test_the_figure_keeps_the_highest_rows() {
    member a
    steady serial 60
    local count
    for count in {1..30}; do
        threads=$count steady openmp $((count % 2 ? 60 : 30 - count / 2))
    done
    expect 0 speedup report r
    same "$(cells r/suite-all.csv speedup | wc -l)" 31
    same "$(awk '/^[0-9]/ { all++; high += $2 > 1 } END { print all, high }' r/suite-all.dat)" '24 15'
    grep -q 'highest of 31 rows' r/suite-all.gp
}

test_the_key() {
    local config='{workload: command, repeats: 2, figures: [], implementations: {serial: {run: [true]}}'
    printf '%s\n' "$config, name: a, suite: s}" --- "$config, name: b, suite: s}" >two.yaml
    expect 0 speedup run two.yaml --out r
    same "$(cells r/suite-s.csv implementation,experiments,speedup)" serial,2,1
    echo "$config, suite: ../s}" >bad.yaml
    expect 2 speedup plan bad.yaml
    says "bad.yaml:1: suite '../s' cannot be a file's"
}

run_tests
