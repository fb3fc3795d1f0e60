#!/bin/bash
# What a report shows unasked: by which metric, with which curves, and on the console.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

summary=out/s/summary.csv

# stream LINE...: the faster `way` has the lower bandwidth.
stream() {
    script stream <<'EOF'
[ "$1" = fast ] && k=1 || k=$2
echo "took $(($2 * 10)) us, copy $((100 * k)) MB/s, add $((50 * k)) MB/s, lag $((8 / k)) ms"
EOF
    printf '%s\n' 'workload: command' 'repeats: 2' 'params: {way: [fast, wide], cost: [2, 4]}' 'tuning: [way, cost]' \
        'implementations: {serial: {run: [./stream, "{way}", "{cost}"]}}' "time: 'took (\\S+)'" \
        'baseline: {way: fast, cost: 2}' 'metrics:' "  copy: {regex: 'copy (\\S+)', unit: MB/s}" "  add: 'add (\\S+)'" \
        "  lag: {regex: 'lag (\\S+)', unit: ms}" "$@" >s.yaml
}

curves() {
    sed -n 's/^# [0-9]*, //p' "out/s/figures/$1.dat" | paste -sd'|'
}

test_speedups_and_the_best_go_by_the_objective() {
    local metric
    stream 'tables: [{name: top, values: [cost, way], best: [way, cost]}]'
    expect 0 speedup run s.yaml --out time
    same "$(cells time/s/summary.csv speedup way=wide | paste -sd' ')" '1 0.5'
    for metric in copy lag; do
        rm -rf out
        expect 0 speedup run s.yaml --out out --set objective=$metric
        same "$(cells $summary speedup way=wide | paste -sd' ')" '2 4'
        same "$(cells out/s/tables/top.csv cost,way)" 4,wide
        notes_say "Speedup is the gain in $metric over"
    done
    grep -qF 'The lowest Lag (ms) is 2' out/index.html
    echo 'objective: copy' >>time/s/config.yaml
    expect 0 speedup report time
    same "$(cells time/s/summary.csv speedup way=wide | paste -sd' ')" '2 4'
}

test_a_search_goes_by_the_objective() {
    stream 'objective: copy' 'search: {evaluations: 4, finalists: 1}' 'figures: []'
    expect 0 speedup run s.yaml --out out
    same "$(cells out/s/best.csv way,cost)" wide,4
}

test_an_objective_is_a_metric_with_a_direction() {
    stream
    expect 2 speedup run s.yaml --out out --set objective=add
    says 'cannot tell whether more or less add is better'
    expect 2 speedup run s.yaml --out out --set objective=cpy
    says "did you mean 'copy'"
}

test_metrics_of_one_unit_share_a_figure() {
    stream 'figures: [{name: both, x: cost, y: [copy, add], where: {way: wide}}]'
    expect 0 speedup run s.yaml --out out
    same "$(curves both)" 'serial, Copy|serial, Add'
    same "$(grep '^[0-9]' out/s/figures/both.dat | cut -d' ' -f1,2 | paste -sd,)" '2 200,4 400,2 100,4 200'
    stream 'figures: [{name: both, x: cost, y: [copy, lag]}]'
    expect 2 speedup run s.yaml --out other
    says 's.yaml:12: copy and lag have different units'
    stream 'figures: [{name: both, x: cost, y: [add, lag]}]'
    expect 0 speedup run s.yaml --out other
    says 'different units'
}

test_default_figures_show_choices_and_alike_metrics() {
    stream
    expect 0 speedup run s.yaml --out out
    same "$(curves time)" 'serial, way fast|serial, way wide'
    same "$(curves metrics)" 'serial, Copy|serial, Add'
}

test_openmp_beside_mpi_is_two_curves() {
    printf '%s\n' 'workload: command' 'repeats: 1' 'oversubscribe: true' 'params: {threads: [1, 2], np: [1, 2]}' \
        'implementations:' '  openmp: {run: ["true"]}' '  mpi: {run: ["true", "{np}"]}' >s.yaml
    expect 0 speedup plan s.yaml
    says 's.yaml:4: only mpi names np' 'tuning: [np]'
    sed -i 's/"{np}"]/&, processors: np/; $a tuning: [np]' s.yaml
    expect 0 speedup run s.yaml --out out
    lacks -F 'names np' output
    same "$(curves speedup)" 'openmp|mpi'
}

test_a_failed_build_shows_its_first_error_once() {
    printf 'int main(void)\n{\n    return missing + other;\n}\n' >a.c
    printf '%s\n' 'workload: command' 'params: {n: [1, 2, 3]}' 'implementations:' \
        '  serial: {build: [cc, "-DN={n}", a.c, -o, "{build}/a"], run: ["{build}/a"]}' >s.yaml
    expect 1 speedup run s.yaml --out out
    same "$(grep -c 'a.c:3: .*missing' output)" 1
    lacks -F other output
    echo 'int absent(void); int main(void) { return absent(); }' >a.c
    expect 1 speedup run s.yaml --out linked
    says 'the build failed: undefined reference to'
}

test_the_console_has_times_sizes_and_intervals() {
    stream 'figures: []'
    sed -i 's/^tuning.*/tuning: [cost]/; s/way: fast, //; s/cost: .2, 4./cost: 4/; s/{cost: 2}/serial/' s.yaml
    COLUMNS=80 expect 0 speedup run s.yaml --out out
    grep -qE '^  serial .* 40(\.0)? ± [0-9.]+ µs' output
    grep -qE '[0-9] [kM]B +\[' output
    notes_say 'All are flagged in the summary: unverified'
    lacks -F '!' output
    lacks -i step output out/s/summary.md
}

run_tests
