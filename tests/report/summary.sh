#!/bin/bash
# summary.csv against values worked out by hand, from files however they were saved.
# shellcheck source=tests/report/folders.sh
source "$SOURCE/tests/report/folders.sh"

worked_run() {
    new_run run
    rows serial/paper 10 11 9 10 10
    threads=2 steps=5 flags=cut rows openmp/paper 3 3 3 3 3
    threads=4 rows openmp/paper 4.75 4.75 4.75 4.75 4.75
    rows serial/tuned 1 1 1 1 1
    threads=2 rows openmp/tuned 0.4 0.4 0.4 0.4 0.4
    cores=100 setup=0.4 rows cuda/tuned 0.1 0.1 0.1 0.1 0.1
    cores=100 rows cuda/paper 0.001 0.001
    cores=100 state=mismatch reason='wrong answer' rows cuda/paper ''
}

summary() {
    cells run/e/summary.csv "$1" "implementation=$2" "${@:3}"
}

test_every_column() {
    worked_run
    expect 0 speedup report run
    same "$(summary experiment,workload,size,seed,status,samples,steps,processors serial/paper)" \
        e,toy,10,1,ok,5,10,1
    near "$(summary mean_seconds,sd_seconds,median_seconds,min_seconds,seconds_per_step serial/paper)" \
        10,0.707107,10,9,1
    same "$(summary speedup,speedup_low,speedup_high,efficiency,karp_flatt,flags serial/paper)" 1,1,1,1,,

    # Only the baseline varies, by 0.707107 / 10 / sqrt(5). With t(4) = 2.776445, the interval's
    # factor is exp(0.0877989) = 1.091769.
    near "$(summary seconds_per_step,speedup,speedup_low,speedup_high openmp/paper threads=2)" \
        0.6,1.666667,1.526575,1.819614
    near "$(summary speedup_vs_best_serial,efficiency,karp_flatt openmp/paper threads=2)" \
        0.1666667,0.833333,0.2
    same "$(summary steps,flags openmp/paper threads=2)" 5,cut
    # (0.5^2 * 0.2 + 0.75^2 * 0.3) / (0.5^2 + 0.75^2)
    near "$(summary karp_flatt,amdahl_serial_fraction openmp/paper threads=4)" 0.3,0.269231

    near "$(summary speedup,speedup_vs_own_serial,efficiency,karp_flatt openmp/tuned)" 25,2.5,1.25,-0.2
    same "$(summary flags,amdahl_serial_fraction openmp/tuned)" superlinear,0
    near "$(summary speedup,speedup_vs_best_serial,efficiency cuda/tuned)" 100,10,0.1
    near "$(summary setup_seconds,speedup_with_transfers,throughput,answer cuda/tuned)" 0.4,20,10000,0.5
    same "$(summary throughput_unit,karp_flatt,checked_against,checked_steps cuda/tuned)" \
        cells/s,,serial/paper,3
}

test_a_failed_case_gets_no_speedup() {
    worked_run
    expect 0 speedup report run
    same "$(summary status,reason,mean_seconds,speedup,efficiency cuda/paper)" 'mismatch,wrong answer,,,'
    says mismatch
    holds run/index.html 'wrong answer'
}

test_a_failed_baseline_gives_no_speedups() {
    new_run run
    state=crashed rows serial/paper ''
    threads=2 steady openmp/paper 1
    expect 0 speedup report run
    same "$(summary status,mean_seconds,speedup,efficiency openmp/paper)" ok,1,,
}

test_transfers_are_spread_over_the_full_run_when_every_case_is_cut() {
    new_run run
    steps=1 flags=cut steady serial/paper 10
    steps=2 flags=cut cores=100 setup=1 steady cuda/paper 0.2
    expect 0 speedup report run
    near "$(summary speedup,speedup_with_transfers cuda/paper)" 100,50
}

test_flags() {
    new_run run
    rows serial/paper 1 1 1 1 2
    rows serial/brief 2e-6 2e-6 2e-6 2e-6 2e-6
    rows serial/stopped 1 1
    expect 0 speedup report run
    same "$(summary flags serial/paper) $(summary flags serial/brief) $(summary flags serial/stopped)" \
        'noisy too-short incomplete'
    holds run/e/summary.md noisy 'too short for the clock' 'repetitions missing'
}

test_a_baseline_with_several_cases() {
    new_run run
    threads=2 blocks=1 steady openmp/a 3
    threads=1 blocks=1 steady openmp/a 4
    threads=1 blocks=2 steady openmp/a 8
    blocks=2 steady cuda/b 1
    steady cuda/c 1
    expect 0 speedup report run
    near "$(summary speedup openmp/a threads=2),$(summary speedup cuda/b),$(summary speedup cuda/c)" \
        1.333333,8,4
}

test_no_steps_and_single_samples() {
    new_run run
    steps=0 rows serial/paper 1e-3
    steps=0 threads=2 rows openmp/paper 0
    size=20 rows serial/paper 4
    size=20 threads=2 rows openmp/paper 2
    configure run </dev/null
    expect 0 env PATH=/nonexistent "$SPEEDUP" report run
    same "$(summary speedup,speedup_low,sd_seconds openmp/paper | paste -sd' ')" ',, 2,,'
    lacks -iwE 'nan|inf' run/*.csv run/e/{,tables/}*.{csv,md} run/e/figures/*.dat || fail "NaN shows"
}

test_a_copy_reports_identically() {
    sweep_run run
    cp -r run copy
    expect 0 speedup report run
    expect 0 speedup report copy
    written run/e/summary.csv
    diff -r run copy || fail "the reports differ"
}

test_a_decimal_comma_locale_changes_nothing() {
    localedef -i de_DE -f ISO-8859-1 ./comma 2>/dev/null || skip "the locales package is missing"
    local german=(env LOCPATH="$PWD" LC_ALL=comma)
    same "$("${german[@]}" printf %.1f 1)" 1,0
    sweep_run run
    configure run <<<'figures: [{name: f, x: threads, y: efficiency, panels: size}]'
    cp -r run copy
    expect 0 speedup report run
    expect 0 "${german[@]}" "$SPEEDUP" report copy
    written run/e/summary.csv run/e/figures/f.dat
    diff -r -x '*.pdf' -I '\.pdf,0x' run copy || fail "the reports differ" # a PDF holds its date
}

test_a_spreadsheet_may_save_the_samples_again() {
    worked_run
    cp -r run saved
    {
        printf '\xef\xbb\xbf'
        awk -F, '{ for (i = NF; i > 0; i--) { sub(/\./, ",", $i); printf "%s%s", $i, (i > 1 ? ";" : "\r\n") } }' \
            run/e/samples.csv
    } >saved/e/samples.csv
    expect 0 speedup report run
    expect 0 speedup report saved
    cmp run/e/summary.csv saved/e/summary.csv || fail "the summaries differ"
}

test_headers_may_be_retyped() {
    local folder file
    for folder in built energy; do
        cp -r "$SOURCE/tests/released/d8c0ca4/results/$folder" "$folder"
        cp -r "$folder" "$folder-retyped"
        find "$folder-retyped" -name '*.csv' ! -name 'suite-*' -exec sed -i -E '1{s/_/ /g; s/\b./\u&/g}' {} +
        grep -q ',Checked Against,' "$folder-retyped"/*/samples.csv
        expect 0 speedup report "$folder"
        expect 0 speedup report "$folder-retyped"
        for file in "$folder"/*/summary.csv; do
            cmp "$file" "${file/\//-retyped/}" || fail "$file differs"
        done
    done
}

test_the_order_of_rows_does_not_matter() {
    sweep_run run
    configure run <<<$'implementations: [serial/paper, openmp/paper, cuda/paper]\nfigures: []'
    cp -r run sorted
    { head -n 1 run/e/samples.csv; tail -n +2 run/e/samples.csv | sort -r; } >sorted/e/samples.csv
    expect 0 speedup report run
    expect 0 speedup report sorted
    written run/e/summary.csv
    diff -r -x samples.csv run sorted || fail "the reports differ"
}

test_samples_alone_are_enough() {
    worked_run
    rm run/machine.csv run/e/{columns.csv,config.yaml}
    expect 0 env PATH=/nonexistent "$SPEEDUP" report run
    says 'machine.csv is missing' 'serial/paper is taken as the baseline'
    near "$(summary speedup,efficiency openmp/tuned)" 25,1.25
}

test_a_half_written_row_is_left_out_with_a_warning() {
    worked_run
    printf 'e,toy,serial/paper,10,10,,,1,6,10,9' >>run/e/samples.csv
    expect 0 speedup report run
    says 'samples.csv:35: the last row is half written'
    same "$(summary samples serial/paper)" 5
}

test_a_stored_config_keeps_a_name_that_yaml_takes_for_no_value() {
    echo '{workload: life, implementations: serial/tuned, params: {size: 8}}' >null.yaml
    expect 0 speedup run null.yaml --out run --no-report
    expect 0 speedup plan run/null/config.yaml
    says 'null: 1 case'
}

test_bad_input_is_named() {
    worked_run
    expect 2 speedup report run/e
    says 'name the folder above it'
    sed -i '4s/,9,/,nine,/' run/e/samples.csv
    expect 2 speedup report run
    says "run/e/samples.csv:4: seconds must be a number, not 'nine'"
    sed -i 's/^format,1/format,2/' run/machine.csv
    expect 2 speedup report run
    says 'run/machine.csv:2: these results are in format 2'
    absent run/e/summary.csv run/index.html
}

test_failing_to_write_is_not_bad_input() {
    worked_run
    mkdir run/e/summary.csv
    expect 1 speedup report run
    says 'cannot write run/e/summary.csv'
}

test_old_results_without_the_full_step_count_show_the_time_per_step() {
    new_run run
    sed -i 's/^steps,measure,integer,sweep/steps,measure,integer,pass/' run/e/columns.csv
    configure run <<<'figures: [{name: f, x: implementation, y: seconds}]'
    flags=cut steps=2 steady serial/paper 8
    flags=cut steps=5 threads=2 steady openmp/paper 10
    expect 0 speedup report run
    says 'Time per pass' 'how many steps a full run has'
    near "$(distinct run/e/tables/speedup.csv seconds_per_step,speedup | tr ' ' ,)" 2,2,4,1
    same "$(distinct run/e/summary.csv full_steps,speedup_with_transfers)" ,
    holds run/e/figures/f.gp 'Time per pass'
    holds run/index.html '2.00 s per pass'
    lacks -E 'scaled (from|to)' run/index.html run/e/summary.md run/e/figures/f.gp
}

test_a_real_fact_has_a_spread_as_time_does() {
    new_run run
    sed -i 's/^answer,result/answer,fact/' run/e/columns.csv
    configure run <<<'{figures: [], tables: [{name: t, rows: size, values: answer}]}'
    sed -i '1,2d;s/^{/{workload: toy, /' run/e/config.yaml
    rows serial/paper 1 1 1
    sed -i '2s/0.5$/1/;3s/0.5$/2/;4s/0.5$/3/' "$samples"
    expect 0 speedup report run
    near "$(cells run/e/tables/t.csv answer,answer_sd)" 2,1
}

# Twenty samples, fast and slow by turns in pairs: as if independent, the interval would be ±24%.
test_samples_with_start_times_get_the_interval_of_batch_means() {
    new_run run
    # shellcheck disable=SC2046 # the words are the samples
    rows serial/paper $(printf '2 %.0s' {1..20})
    # shellcheck disable=SC2046
    threads=2 rows openmp/paper $(printf '1 1 3 3 %.0s' {1..5})
    expect 0 speedup report run
    near "$(cells run/e/summary.csv speedup_high threads=2)" 1.271369
    same "$(distinct run/e/summary.csv span_seconds)" ''

    awk -F, '{ print $0 "," (NR == 1 ? "started" : $9 * 2) }' "$samples" >timed
    mv timed "$samples"
    expect 0 speedup report run
    near "$(cells run/e/summary.csv speedup_high,span_seconds threads=2)" 1.457939,38
}

run_tests
