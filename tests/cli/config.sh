#!/bin/bash
# Configs: what is refused, how, and what reads the same.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# refused LINE TEXT CONFIG_LINE...: with file, line and cause, and nothing written.
refused() {
    printf '%s\n' "${@:3}" >bad.yaml
    expect 2 speedup run bad.yaml --out out
    says "bad.yaml:$1: " "$2"
    [[ ! -e out ]] || fail "a refused config left a folder"
}

test_keys() {
    refused 2 "did you mean 'repeats'" 'workload: life' 'repaets: 5'
    refused 3 "'seed' is repeated" 'workload: life' 'seed: 1' 'seed: 2'
    refused 4 "'size' is repeated" 'workload: life' 'params:' '  size: 8' '  size: 9'
    refused 3 "did you mean 'radius'" 'workload: life' 'params:' '  raduis: 2'
    refused 1 "did you mean 'life'" 'workload: lief'
    refused 1 "'workload' is missing" 'repeats: 3'
    refused 2 "only for workload: command" 'workload: life' 'tolerance: 0.1'
    refused 1 'the config is empty' '# nothing'
}

test_implementations() {
    refused 4 "did you mean 'serial/tuned'" 'workload: life' 'implementations:' \
        '  - serial/paper' '  - serial/tunde'
    refused 2 'listed twice' 'workload: life' 'implementations: [serial/paper, serial/paper]'
    refused 2 'is empty' 'workload: life' 'implementations: []'
    refused 3 'not among' 'workload: life' 'implementations: [serial/paper]' 'baseline: serial/tuned'
}

test_values() {
    refused 2 "size must be" 'workload: life' 'params: {size: 0}'
    refused 2 "from 1 to 16, not '99'" 'workload: life' 'params: {radius: 99}'
    refused 2 "repeats must be" 'workload: life' 'repeats: -1'
    refused 2 "seed must be" 'workload: life' 'seed: -1'
    refused 3 "full stop" 'workload: life' 'params:' '  density: 0,5'
    refused 2 "did you mean 'torus'" 'workload: life' 'params: {boundary: tours}'
    refused 2 "has the value 64 twice" 'workload: life' 'params: {size: [64, 32..128 x2]}'
    refused 2 "twice" 'workload: life' 'params: {size: 8, radius: [1, auto]}'
    refused 2 "twice" 'workload: command' 'params: {text: ["a b", "a\nb"]}' \
        'implementations: {serial: {run: [echo]}}'
    refused 2 "cannot be a folder" 'workload: life' 'name: ../x'
    refused 4 "13 is unlucky" "workload: $FIXTURES/libscripted.so" 'params:' '  fault: none' \
        '  length: [12, 13]'
}

test_ranges() {
    local range
    for range in '32..64 x1' '32..64 +0' '0..64 x2' '64..32' '32..64 x0.5' '32..64 -1'; do
        refused 2 'never ends' 'workload: life' "params: {size: $range}"
    done
    refused 2 'is not a range' 'workload: life' 'params: {size: 32..}'
    refused 2 'more than the limit' 'workload: life' 'params: {generations: 1..1e15}'
    refused 4 'more than the limit of 1000000' 'workload: life' 'params:' '  size: 8..1000' \
        '  generations: 1..2000'
}

test_rounding_does_not_lose_the_end_of_a_range() {
    echo '{workload: command, params: {v: 10000.1..10000.3 +0.1, n: 1..1000 x10},
        implementations: {serial: {run: [echo]}}}' >x.yaml
    expect 0 speedup plan x.yaml
    says 'v=10000.3 n=1000 ' '12 cases'
}

test_a_file_named_in_an_override_is_recorded_as_typed() {
    mkdir configs
    echo $'x = 3, y = 1\n3o!' | tee here.rle >configs/beside.rle
    cp "$SOURCE/results/published/life-grid.csv" configs/theirs.csv
    echo '{workload: life, repeats: 1, published: theirs.csv, params: {size: 16}}' >configs/x.yaml
    expect 0 speedup run configs/x.yaml --out out --no-report --set pattern=here.rle
    same "$(distinct out/x/samples.csv pattern)" here.rle
    expect 0 speedup run out/x/config.yaml --out again --no-report
    cmp out/x/config.yaml again/x/config.yaml || fail "the stored config does not repeat the run"

    expect 0 speedup plan configs/x.yaml --set 'pattern=[here.rle, beside.rle]'
    says '/here.rle' 'pattern=beside.rle'
}

test_an_empty_file_name() {
    refused 2 'pattern is empty' 'workload: life' 'params: {pattern: ""}'
    expect 2 speedup plan life-grid --set 'pattern=""'
    says 'pattern is empty'
}

test_memory() {
    refused 3 'no listed implementation can hold size=16000000' 'workload: life' 'params:' \
        '  size: [64, 16000000]'
}

test_syntax_and_limits() {
    refused 3 'not tabs' 'workload: life' 'params:' $'\tsize: 8'
    refused 3 'bad YAML' 'workload: life' 'params: {size: [8' 'seed: 1: 2'
    refused 3 'each experiment needs its own' 'workload: life' '---' 'workload: life'
    refused 2 'nested deeper' 'workload: life' "title: $(printf '[%.0s' {1..5000})"
    local laughs=('a0: &a0 [x, x, x, x, x, x, x, x]') level
    for level in {1..9}; do
        laughs+=("a$level: &a$level [$(printf "*a$((level - 1)), %.0s" {1..8})]")
    done
    refused 6 'more values than the limit' "${laughs[@]}"
    expect 2 speedup plan /dev/zero
    says 'larger than the limit of 1 MiB'
}

test_a_bad_second_config_stops_the_first() {
    echo '{workload: life, params: {size: 16}}' >good.yaml
    echo '{workload: life, repeats: 0}' >bad.yaml
    expect 2 speedup run good.yaml bad.yaml --out out
    [[ ! -e out ]] || fail "the good config ran"
    expect 2 speedup run good.yaml good.yaml --out out
    says "each experiment needs its own"
}

test_a_file_may_hold_several_experiments() {
    printf '%s\n' '---' '{name: a, workload: life}' '---' '{name: b, workload: life}' '---' >two.yaml
    expect 0 speedup plan two.yaml
    says 'a: 6 cases' 'b: 6 cases'
}

test_every_shipped_config_plans() {
    expect 0 speedup plan "$SOURCE"/configs/*.yaml
}

test_saved_another_way() {
    printf 'name: x\ntitle: "Größe"\nworkload: life\nparams:\n  size: 16..64 x2\n' >clean.yaml
    { printf '\xef\xbb\xbf'; sed 's/$/\r/' clean.yaml; } >windows.yaml
    iconv -f UTF-8 -t UTF-16 clean.yaml >wide.yaml
    iconv -f UTF-8 -t WINDOWS-1252 clean.yaml >legacy.yaml
    local file
    speedup plan clean.yaml >wanted
    written wanted
    same "$(speedup plan windows.yaml)" "$(cat wanted)"
    for file in wide.yaml:1 legacy.yaml:2; do
        expect 2 speedup plan "${file%:*}"
        says "$file: this is not text in UTF-8"
    done
}

test_plan_sweeps_only_the_tuning_that_is_used() {
    cat >sweep.yaml <<YAML
workload: life
implementations: [serial/paper, openmp/tuned, cuda/paper]
params: {size: 32..128 x2, density: 0.1..0.3 +0.1, threads: [1, 8192], blocks: [1, 2, auto]}
YAML
    expect 0 speedup plan sweep.yaml
    says '54 cases' 'size=128 density=0.3  serial/paper' 'cuda/paper blocks=auto' \
        'threads=8192  skipped: more threads than'
    same "$(grep -c '  serial/paper$' output)" 9
    expect 0 speedup plan sweep.yaml --set 'size=[8,9]' --set params.density=1 --set oversubscribe=true
    says '12 cases' 'threads=8192  oversubscribed'
    expect 2 speedup plan sweep.yaml --set sise=8
    says "--set sise=8: unknown parameter 'sise'; did you mean 'size'"
    expect 2 speedup plan sweep.yaml --set tolerance=0.1
    says "--set tolerance=0.1: 'tolerance' is only for workload: command"
    expect 2 speedup plan sweep.yaml --set 'params={repeats: 1}'
    says "unknown parameter 'repeats'"
}

test_usage() {
    expect 2 speedup
    expect 2 speedup rnu
    says "did you mean 'run'"
    expect 2 speedup run life-gird
    says "did you mean 'life-grid'"
    expect 2 speedup run life-grid --otu x
    says "did you mean '--out'"
    expect 2 speedup run life-grid --out
    expect 2 speedup run life-grid --resume
    expect 2 speedup run life-grid --shard 2/2
    expect 0 speedup run --help
    says '--resume'
    expect 0 speedup list life
    says 'cuda/tuned' 'radius' 'from 1 to 16'
}

test_a_prefix_says_whether_a_key_or_a_parameter_is_meant() {
    echo '{workload: command, params: {name: a}, implementations: {serial: {run: [echo, "{name}"]}}}' >x.yaml
    expect 0 speedup plan x.yaml --set keys.name=key --set params.name=parameter
    says 'key: workload command' 'name=parameter'
    expect 2 speedup plan x.yaml --set keys.repeat=2
    says "--set keys.repeat=2: unknown key 'repeat'; did you mean 'repeats'?"
}

# ambiguous NAME=VALUE: refused for x.yaml, with both ways to say it.
ambiguous() {
    expect 2 speedup plan x.yaml --set "$1"
    says "--set $1: " "keys.${1%%=*}" "params.${1%%=*}"
}

# shellcheck disable=SC2016 # ${repeats} is text
test_a_name_that_is_both_a_key_and_a_parameter_is_refused() {
    echo '{workload: command, params: {name: a, precision: single, time: 1},
        implementations: {serial: {run: [echo, "{name} {precision} {time} {seed}"]}}}' >x.yaml
    ambiguous name=b
    ambiguous precision=double
    ambiguous precision=2
    ambiguous time=null
    expect 0 speedup plan x.yaml --set seed=2 --set repeats=3
    says '3 repetitions'

    # A placeholder makes a parameter, even before anything gives it a value.
    echo '{workload: command, implementations: {serial: {run: [echo, "{timeout}", "${repeats}"]}}}' >x.yaml
    ambiguous timeout=5
    expect 0 speedup plan x.yaml --set params.timeout=5 --set repeats=3
    says 'timeout=5' '3 repetitions'
}

test_a_plug_ins_parameters_count_although_the_config_leaves_them_out() {
    echo "workload: $FIXTURES/../released/libreleased.so" >x.yaml
    ambiguous duration=600
    ambiguous duration=long
    ambiguous where=south
    ambiguous build=true
    expect 0 speedup plan x.yaml --set params.duration=600 --set keys.duration=1 --set warmups=0
    says 'duration=600'
}

test_a_commands_key_is_a_parameter_of_any_other_workload() {
    needs cc
    cc -shared -fPIC -fopenmp -I"$SOURCE/tests/released/include" -o lib.so -x c - -lm \
        < <(sed 's/"phase"/"tolerance"/' "$SOURCE/tests/released/plugin.c")
    echo 'workload: ./lib.so' >x.yaml
    expect 0 speedup plan x.yaml --set tolerance=7
    says 'tolerance=7'
}

run_tests
