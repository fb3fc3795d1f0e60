#!/bin/bash
# The reference run, as it was stored in format 1: it must open whole, with the same figures.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

stored=$SOURCE/results/h100-xeon16
experiments=(life-grid life-launch life-radius life-render mlp-datasets mlp-launch)

# Copies only what the run itself wrote, so that nothing derived can pass for a new report.
report_again() {
    mkdir run
    (cd "$stored" &&
        cp --parents machine.csv ./*/{config.yaml,columns.csv,samples.csv,published.csv} "$OLDPWD/run")
    expect 0 speedup report run
}

test_every_stored_summary_comes_out_again() {
    local name columns
    report_again
    for name in "${experiments[@]}"; do
        # By name, as a later release may add columns.
        columns=$(head -n 1 "$stored/$name/summary.csv")
        cells "$stored/$name/summary.csv" "$columns" >before
        cells "run/$name/summary.csv" "$columns" >after
        [[ -s before ]] || fail "$name has no stored summary"
        expect 0 diff before after
        expect 0 cmp "$stored/$name/samples.csv" "run/$name/samples.csv"
    done
}

test_every_stored_figure_and_table_comes_out_again() {
    local file count=0
    needs gnuplot
    report_again
    lacks -E 'warning|not drawn' output || fail "the report is incomplete"
    for file in "$stored"/*/figures/*.svg "$stored"/*/tables/*.csv; do
        [[ -s run/${file#"$stored"/} ]] || fail "${file#"$stored"/} is not written"
        [[ $file != *.svg ]] || ((++count))
    done
    same "$count" 18
}

test_the_run_is_complete_and_verified() {
    local name
    same "$(cells "$stored/machine.csv" value key=format)" 1
    report_again
    for name in "${experiments[@]}"; do
        cells "run/$name/summary.csv" status,flags
    done >cases
    same "$(grep -c '^ok,' cases) $(grep -c '^skipped,' cases) $(wc -l <cases)" '643 25 668'
    lacks -F 'no column' cases || fail "a summary has no flags"
    lacks -E 'unverified|empty' cases || fail "a case proves nothing"
    same "$(distinct run/mlp-datasets/summary.csv dataset)" \
        'cancer car spam sin1k sin10k sin100k sin1m'
}

run_tests
