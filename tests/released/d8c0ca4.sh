#!/bin/bash
# The configs and results of commit d8c0ca4 keep working. See README.md here.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

released=$SOURCE/tests/released/d8c0ca4
folders=(search ab/before ab/after import built split energy)

# Copies only what was measured, so that nothing derived can pass for a new report.
copy_measurements() {
    cp -r "$released/results/." .
    find . \( -name tables -o -name summary.csv -o -name best.csv -o -name 'suite-*' \
        -o -name compare.csv -o -name overview.csv \) -prune -exec rm -r {} +
}

# That commit took scaling from the baseline, even from another program. These commands have neither
# a serial implementation nor a count of processors, so nothing is left for it to start from.
corrected_file=import/hyperfine/summary.csv corrected_column=speedup_vs_own_serial

# same_as_released FILE...: in every other column that the released file has.
same_as_released() {
    local file columns
    for file; do
        columns=$(head -n 1 "$released/results/$file")
        if [[ $file == "$corrected_file" ]]; then
            columns=${columns/,$corrected_column,/,}
            same "$(cells "$file" "status,$corrected_column" | uniq)" ok,
        fi
        cells "$released/results/$file" "$columns" >expected
        cells "$file" "$columns" >found
        written expected
        expect 0 diff expected found
    done
}

# released_files FOLDER: its CSV files.
released_files() {
    (cd "$released/results" && find "$1" -name '*.csv')
}

test_every_folder_reports_the_same_numbers_and_figures() {
    local folder files figure
    copy_measurements
    for folder in "${folders[@]}"; do
        expect 0 speedup report "$folder"
        lacks -E '^warning: .*(\.csv|\.yaml)' output || fail "$folder did not open whole"
        mapfile -t files < <(released_files "$folder")
        same_as_released "${files[@]}"
    done
    while read -r figure; do
        [[ $figure == ab/paired/* ]] || written "$figure.gp"
    done <"$released/figures.txt"
}

test_the_sides_of_ab_are_still_pairs() {
    expect 0 speedup compare "$released"/results/ab/{before,after} --out ab --fail-if-slower 5
    same_as_released ab/compare.csv ab/overview.csv ab/paired/tables/{times,metrics}.csv
    written ab/paired/figures/{time,ratio,metric-rate}.gp
}

test_the_shards_merge() {
    expect 0 speedup merge "$released"/results/shard-{1,0} --out split
    cmp "$released/results/split/split/samples.csv" split/split/samples.csv
    same_as_released split/split/summary.csv
}

test_the_configs_give_the_same_cases_and_answers() {
    needs cc
    cp "$released"/configs/* .
    expect 0 speedup run built.yaml --out built --label new
    expect 0 speedup compare "$released/results/built" built --out built-compared --strict
    same "$(cells built-compared/compare.csv label label=new | wc -l)" 18
    expect 0 speedup run search.yaml --out search --set 'search={evaluations: 12}'
    same "$(cells search/search/best.csv n,tile,unroll | paste -sd' ')" '1,3,1 2,3,1'
    expect 0 speedup ab before.yaml after.yaml --out ab --fail-if-slower 5
    same "$(distinct ab/compare.csv verdict,rate_verdict label=after)" faster,better
}

run_tests
