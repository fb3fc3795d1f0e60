#!/bin/bash
# The user's names and texts beside the harness's own: columns, and the encoding of files.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# with_parameter NAME: a config in which `fast` takes half the time, whatever the parameter is.
with_parameter() {
    cat >x.yaml <<YAML
workload: command
repeats: 2
params: {$1: [7, 8]}
implementations:
  serial: {run: [echo, "took 2 s, got {$1}"]}
  fast: {run: [echo, "took 1 s, got {$1}"]}
time: 'took (\S+ s)'
check: 'got (\S+)'
figures: [{name: f, x: $1, y: speedup.speedup}]
tables: [{name: t, rows: $1, columns: implementation, values: [speedup.speedup]}]
YAML
    rm -rf out
}

no_header_repeats_a_name() {
    local file
    written "$1"
    while read -r file; do
        same "$file: $(head -n 1 "$file" | tr , '\n' | sort | uniq -d)" "$file: "
    done < <(find "$1" -name '*.csv')
}

test_a_parameter_may_have_the_name_of_one_of_our_columns() {
    local name
    for name in flags steps processors reason label variant speedup speedup_low samples started \
        check verdict; do
        with_parameter $name
        expect 0 speedup run x.yaml --out out
        same "$(sorted out/x/samples.csv $name)" '7 8'
        same "$(distinct out/x/summary.csv $name,status,mean_seconds implementation=fast)" \
            '7,ok,1 8,ok,1'
        rm -rf again compared
        cp -r out again
        expect 0 speedup compare out again --out compared
        same "$(sorted compared/compare.csv $name)" '7 8'
        no_header_repeats_a_name out
        no_header_repeats_a_name compared
    done
}

test_our_column_is_then_called_speedup_dot_name() {
    with_parameter speedup
    expect 0 speedup run x.yaml --out out
    same "$(distinct out/x/summary.csv speedup.speedup implementation=fast)" 2
    with_parameter steps
    expect 0 speedup run x.yaml --out out
    same "$(distinct out/x/samples.csv speedup.steps)" 1
    mv out/x/summary.csv described.csv
    rm out/x/columns.csv
    expect 0 speedup report out
    same "$(cells out/x/summary.csv steps,speedup.steps,speedup)" \
        "$(cells described.csv steps,speedup.steps,speedup)"
}

test_a_metric_may_have_the_name_of_one_of_our_columns() {
    with_parameter size
    echo "metrics: {speedup: 'got (\S+)', efficiency: 'got (\S+)', steps: 'got (\S+)'}" >>x.yaml
    expect 0 speedup run x.yaml --out out
    same "$(cells out/x/summary.csv speedup,speedup_low,speedup.speedup,steps,speedup.steps \
        implementation=fast size=8)" 8,8,2,8,1
    no_header_repeats_a_name out
}

test_no_name_is_repeated_even_if_metrics_take_those_of_bounds() {
    with_parameter size
    echo "metrics: {speedup: 'got (.)', speedup_high: 'got (.)', cpu_seconds: 'got (.)',
        cpu_seconds_low: 'got (.)'}" >>x.yaml
    expect 0 speedup run x.yaml --out out
    no_header_repeats_a_name out
}

# printing FOLDER TEXT KEYS: measures a program that prints that.
printing() {
    echo "{name: x, workload: command, repeats: 2, figures: [], time: 'took (.) s', $3,
        implementations: {serial: {run: [echo, 'took 1 s, $2']}}}" >"$1.yaml"
    expect 0 speedup run "$1.yaml" --out "$1"
}

test_answers_are_compared_where_one_side_has_a_metric_called_check() {
    local check="check: 'answer (.)'" metric="metrics: {check: 'size (.)'}"
    printing plain 'answer 9' "$check"
    printing equal 'answer 9, size 5' "$check, $metric"
    printing wrong 'answer 8, size 9' "$check, $metric"
    expect 0 speedup compare plain equal --strict --out a
    expect 1 speedup compare plain wrong --strict --out b
    says 'is 9' 'and 8'
    expect 1 speedup compare wrong plain --strict --out c
}

test_a_printed_unit_counts_beside_a_parameter_called_like_its_column() {
    local keys="params: {rate_unit: 1}, metrics: {rate: {regex: 'rate ([0-9]+)', better: higher}}"
    printing quick 'rate 5 GB/s' "$keys"
    printing slow 'rate 5 MB/s' "$keys"
    same "$(distinct slow/x/samples.csv rate_unit,speedup.rate_unit)" 1,MB/s
    expect 1 speedup compare quick slow --fail-if-slower 90 --out compared
    says 'a worse rate'
}

test_seven_names_are_reserved() {
    local name
    for name in experiment workload implementation seed repetition seconds status; do
        with_parameter $name
        expect 2 speedup plan x.yaml
        says x.yaml:3: "'$name'"
    done
}

test_parameters_stand_together() {
    echo '{workload: life, implementations: [serial/tuned], params: {size: 8}, repeats: 1}' >x.yaml
    expect 0 speedup run x.yaml --out out --set 'figures=[]'
    local parameters file
    parameters=$(grep -E '^\w+,(problem|tuning),' out/x/columns.csv | cut -d, -f1 | paste -sd,)
    [[ $parameters == *,device,* ]] || fail "$parameters"
    for file in samples summary; do
        same "$(head -n 1 out/x/$file.csv | sed 's/,seed,.*//')" \
            "experiment,workload,implementation,$parameters"
    done
}

published_in_windows_1252() {
    printf 'source,hardware,implementation,measure,value\nM\xfcller,VAX,fast,speedup,3\n'
}

test_published_figures_tell_our_column_from_a_parameter() {
    with_parameter value
    printf '%s\n' source,hardware,implementation,measure,speedup.value,value Smith,VAX,fast,speedup,3,8 \
        >theirs.csv
    expect 0 speedup run x.yaml --out out --set published=theirs.csv
    grep -q 'value 8' out/x/tables/published.md
    grep -qE '[|] *3[.0]* *[|]' out/x/tables/published.md
    printf '%s\n' source,hardware,implementation,measure,value Smith,VAX,fast,speedup,8 >theirs.csv
    expect 2 speedup plan x.yaml --set published=theirs.csv
    says "theirs.csv:1: the column 'speedup.value' is missing"
    cp theirs.csv out/x/published.csv
    expect 0 speedup report out
    grep -q 'value 8' out/x/tables/published.md
}

test_a_file_in_another_encoding_is_refused_and_not_guessed_at() {
    with_parameter size
    printf 'title: \xcf\xf0\xe8\xe2\xe5\xf2\n' | cat x.yaml - >cyrillic.yaml
    expect 2 speedup plan cyrillic.yaml
    says 'cyrillic.yaml:11: this is not text in UTF-8'
    published_in_windows_1252 >theirs.csv
    expect 2 speedup plan x.yaml --set published=theirs.csv
    says 'theirs.csv:2: this is not text in UTF-8'
}

test_what_an_earlier_release_stored_in_another_encoding_still_opens() {
    with_parameter size
    published_in_windows_1252 | iconv -f WINDOWS-1252 -t UTF-8 >theirs.csv
    expect 0 speedup run x.yaml --out out --set published=theirs.csv
    published_in_windows_1252 >out/x/published.csv
    LC_ALL=C sed -i 's/^label,.*/label,Z\xfcrich/' out/machine.csv
    expect 0 speedup report out
    grep -q Müller out/x/tables/published.md
    grep -q Zürich out/index.html
    sed -i 's/$/\r/' out/machine.csv
    expect 2 speedup report out
    says machine.csv: 'this is not text in UTF-8'
}

test_bytes_from_the_command_line_leave_the_results_in_utf8() {
    with_parameter size
    expect 0 speedup run x.yaml --out out --label $'Z\xfcrich'
    same "$(cells out/machine.csv value key=label)" 'Z?rich'
    expect 0 iconv -f UTF-8 -t UTF-8 out/machine.csv
}

run_tests
