#!/bin/bash
# speedup compare: matching, ratios, warnings and the regression gate.
# shellcheck source=tests/report/folders.sh
source "$SOURCE/tests/report/folders.sh"

# Figures have tests of their own, and are slow.
compare() {
    env PATH=/nonexistent "$SPEEDUP" compare "$@"
}

two_runs() {
    new_run old
    rows serial/paper 10 11 9 10 10
    threads=2 steady openmp/paper 5
    threads=4 steady openmp/paper 3
    size=20 steady serial/paper 20
    new_run new
    steps=2 flags=cut answer=0.9 rows serial/paper 1 1 1 1 1
    threads=2 steady openmp/paper 6
    threads=4 answer=0.5001 steady openmp/paper 3.01
    cores=100 steady cuda/paper 1
}

test_ratios_and_verdicts() {
    two_runs
    expect 0 compare old new --out out
    near "$(cells out/compare.csv seconds_per_step,ratio,ratio_low,ratio_high label=new threads=)" \
        0.5,2,1.831890,2.183537
    same "$(cells out/compare.csv threads,verdict label=new | paste -sd' ')" \
        '2,slower 4,inconclusive ,faster'
    same "$(distinct out/compare.csv ratio,verdict label=old)" 1,
    same "$(cells out/e/tables/unmatched.csv implementation,size,old,new | paste -sd' ')" \
        'cuda/paper,10,absent,ok serial/paper,20,ok,absent'
    same "$(cells out/machines.csv key,old,new)" 'cpu,CPU of old,CPU of new'
    holds out/index.html 'CPU of new' inconclusive
    absent out/e/tables/answers.csv
}

test_the_gate() {
    two_runs
    expect 1 compare old new --out out --fail-if-slower 10
    says 'openmp/paper, 2 threads is 20.0% slower in new'
    expect 0 compare old new --out out --fail-if-slower 19.5
    expect 0 compare old old --out out --fail-if-slower 0
}

test_different_answers_are_a_warning() {
    two_runs
    size=20 threads=2 answer=0.6 steady openmp/paper 1
    expect 0 compare old new --out out
    says 'the same problem at the same step count gave different answers'
    same "$(cells out/e/tables/answers.csv size,steps,result,value,other_value)" 20,10,answer,0.5,0.6
}

test_three_folders_with_one_label_and_other_names() {
    local run
    for run in a b c; do
        new_run "$run" "'=laptop"
        steady serial/paper "$(printf %d "'$run")"
    done
    mv c/e c/renamed
    expect 0 compare a b c --out out
    same "$(cells out/compare.csv label | paste -sd' ')" "'=laptop (a) '=laptop (b) '=laptop (c)"
    near "$(cells out/compare.csv ratio | paste -sd,)" 1,0.989796,0.979798
    says 'renamed in =laptop (c) has no namesake, and is compared with e'
}

test_experiments_that_share_only_a_name_get_a_folder_each() {
    two_runs
    cp -r new/e new/renamed
    sed -i s/,toy,/,other,/ new/e/samples.csv
    expect 0 compare old new --out out
    holds out/e/tables/times.csv slower
    holds out/e-2/tables/unmatched.csv absent
}

test_bad_input_writes_nothing() {
    two_runs
    expect 2 compare old new --out old
    new_run other
    size=30 steady serial/paper 1
    expect 2 compare old other --out out
    says 'no case in common'
    absent out old/index.html
}

test_a_file_is_not_called_missing() {
    echo '{}' | tee a.json >b.json
    expect 2 compare a.json b.json --out out
    says 'a.json is a file, not a folder of results'
}

test_figures() {
    needs gnuplot
    sweep_run old
    sweep_run new
    expect 0 speedup compare old new --out out
    holds out/e/figures/time.svg '>old<' '>new<'
    holds out/e/figures/ratio.svg 'no change'
}

# strict_fails TEXT: on the folders old and new, where a plain comparison passes.
strict_fails() {
    expect 0 compare old new --out out --fail-if-slower 5
    expect 1 compare old new --out out --strict
    says "$1"
    holds out/overview.md "$1"
}

test_a_strict_gate() {
    new_run old
    steady serial/paper 1
    threads=2 steady openmp/paper 1
    again() { rm -rf new; new_run new; steady serial/paper 1; }

    again
    threads=2 steady openmp/paper 1
    threads=4 steady openmp/paper 1
    expect 0 compare old new --out out --strict --fail-if-slower 5
    again
    strict_fails 'is gone from new'
    again
    threads=2 state=crashed rows openmp/paper ''
    strict_fails 'its status is crashed'
    again
    threads=2 state=skipped rows openmp/paper ''
    strict_fails 'its status is skipped'
    again
    threads=2 answer=999 steady openmp/paper 1
    strict_fails 'answer is 0.5 in old and 999 in new'
    again
    threads=2 rows openmp/paper 3
    strict_fails 'that takes two samples'
    again
    threads=2 flags=wall-time steady openmp/paper 11
    strict_fails 'the clocks are unlike'

    again
    threads=2 steady openmp/paper 1
    cp -r old/e old/other
    strict_fails 'other: serial/paper is gone'
    rm -r new
    new_run new
    size=20 steady serial/paper 1
    expect 2 compare old new --out out
    expect 1 compare old new --out out --strict
}

test_unlike_clocks_get_no_verdict() {
    new_run old
    steady serial/paper 1
    new_run new
    flags=wall-time steady serial/paper 11.37
    expect 1 compare old new --out out --fail-if-slower 5
    says 'one folder timed the whole process' 'no case was tested'
    same "$(cells out/compare.csv ratio,verdict label=new)" ,
}

test_a_limit_stops_a_case_that_now_times_out() {
    new_run old
    steady serial/paper 1
    threads=2 steady openmp/paper 1
    new_run new
    steady serial/paper 1
    threads=2 state=timeout rows openmp/paper ''
    expect 1 compare old new --out out --fail-if-slower 5
    says 'ran into its timeout'
}

test_a_name_of_any_experiment_displaces_ours() {
    local run
    for run in old new; do
        new_run $run
        steady serial/paper 10
        cp -r $run/e $run/f
        sed -i 's/sweeps/ratio/' $run/f/{columns,samples}.csv
    done
    expect 0 compare old new --out out
    same "$(head -n 1 out/compare.csv | tr , '\n' | grep ratio | paste -sd' ')" \
        'ratio speedup.ratio speedup.ratio_low speedup.ratio_high'
    same "$(cells out/compare.csv experiment,sweeps,ratio,speedup.ratio label=new | paste -sd' ')" \
        'e,10,,1 f,,10,1'
}

# The config lists the cases in another order than the report does.
test_ab_goes_on_measuring_the_imprecise_case() {
    cat >program <<'END'
#!/bin/bash
echo "t 0.000$(($1 == 2 ? RANDOM % 800 + 100 : 700))001"
END
    chmod +x program
    cat >x.yaml <<'END'
workload: command
params: {n: [2, 1]}
implementations: {serial: {run: [./program, "{n}"]}}
time: 't (\S+)'
max_repeats: 20
figures: []
END
    expect 0 speedup ab x.yaml x.yaml --out out
    same "$(cells out/after/x/summary.csv n,samples | paste -sd' ')" '1,10 2,20'
}

# A time of 0 gives no ratio.
test_without_a_ratio_precision_applies_to_the_time_itself() {
    local run
    for run in old new; do
        new_run "$run"
        echo paired_run,7 >>"$run/machine.csv"
        echo 'precision: 2' >>"$run/e/config.yaml"
        [[ $run == new ]] || { rows serial/paper 0 0 0 0 0 && size=20 rows serial/paper 0 0 0 0 0; }
    done
    rows serial/paper 10 10.5 9.5 10 10
    size=20 steady serial/paper 10
    expect 0 compare old new --out out
    same "$(cells out/compare.csv size,flags label=new | paste -sd' ')" '10,imprecise 20,'
}

run_tests
