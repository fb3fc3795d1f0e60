#!/bin/bash
# What is measured besides time.
# shellcheck source=tests/cli/programs.sh
source "$SOURCE/tests/cli/programs.sh"

summary=out/x/summary.csv

# config NAME BASE: its samples are BASE + 1, 2 and 3.
config() {
    script count <<'SH'
echo >>"runs-$1"
value=$(($1 + ($(wc -l <"runs-$1") - 1) % 3 + 1))
echo "rate $value cost $value plain $value signed -$value steady 5"
SH
    cat >"$1.yaml" <<YAML
name: x
workload: command
repeats: 3
max_repeats: 3
warmups: 0
implementations: {serial: {run: [./count, $2]}}
metrics:
  rate: {regex: 'rate (\\S+)', unit: MB/s}
  cost: {regex: 'cost (\\S+)', better: lower}
  plain: 'plain (\\S+)'
  signed: {regex: 'signed (\\S+)', better: higher}
  steady: 'steady (\\S+)'
YAML
}

test_a_metric_has_an_interval_a_table_and_a_figure() {
    config a 100
    expect 0 speedup run a.yaml --out out
    says 'Rate (MB/s)'
    # Student's t for two degrees of freedom is 4.302652730.
    same "$(cells $summary rate,rate_low,rate_high)" 102,99.51586229,104.4841377
    same "$(cells out/x/tables/metrics.csv rate,rate_low)" 102,99.51586229
    same "$(cells out/x/columns.csv name,better role=fact | paste -sd' ')" \
        'rate,higher cost,lower plain, signed,higher steady,'
    written out/x/figures/metric-{rate,signed}.gp
}

test_metrics_get_verdicts() {
    local verdicts=rate_verdict,cost_verdict,plain_verdict,signed_verdict,steady_verdict
    config a 100
    config b 202
    expect 0 speedup run a.yaml --out a --no-report
    expect 0 speedup run b.yaml --out b --no-report
    expect 0 speedup compare a b --out apart
    same "$(cells apart/compare.csv rate_mean,rate_ratio,signed_ratio,$verdicts | paste -sd' ')" \
        '102,,,,,,, 204,2,,better,worse,higher,worse,inconclusive'
    written apart/x/tables/metrics.md apart/x/figures/metric-rate.gp
    sed -i 's,MB/s,GB/s,' b/x/columns.csv
    expect 0 speedup compare a b --out units
    same "$(cells units/compare.csv rate_mean,rate_ratio,cost_verdict | tail -n 1)" 204000,2000,worse

    # Only pairs can tell a step of 1 from samples that differ by 2.
    config b 101
    expect 0 speedup ab a.yaml b.yaml --out paired
    same "$(cells paired/compare.csv $verdicts | tail -n 1)" better,worse,higher,worse,inconclusive
}

test_a_metric_that_is_no_number_is_an_error() {
    measure 1 "params: {text: [nan, '1,5', 1e200, '7 MB', '']}" "metrics: {rate: 'rate (\\S+)'}" \
        'implementations: {serial: {run: [echo, "rate {text}"]}}'
    same "$(cells $summary status,rate | paste -sd' ')" 'error, error, error, ok,7 error,'
}

# The flood makes the driver large before the small program runs again.
test_memory_and_cpu_time_are_the_programs_own() {
    measure 0 'implementations:' '  serial: {run: ["true"]}' \
        '  serial/flood: {run: [sh, -c, "head -c 20000000 /dev/zero; head -c 20000000 /dev/zero >&2"]}' \
        '  serial/large: {run: [sh, -c, "dd if=/dev/zero of=/dev/null bs=100M count=1; true"]}'
    local small large
    small=$(cells out/x/samples.csv peak_bytes implementation=serial repetition=2)
    large=$(cells out/x/samples.csv peak_bytes implementation=serial/large repetition=2)
    # The process that starts it counts too, and a sanitizer makes that ten times as large.
    local most=8000000
    [[ $(ldd "$SPEEDUP") != *libasan* ]] || most=24000000
    ((small > 100000 && small < most)) || fail "true took $small bytes"
    ((large > 100 << 20 && large < 120 << 20)) || fail "dd took $large bytes"
    awk "BEGIN { exit !($(cells $summary cpu_seconds implementation=serial/large) > 0) }" || fail "no CPU time"
}

test_memory_and_cpu_time_are_never_a_launchers() {
    mkdir bin
    script bin/mpiexec.hydra <<<'exit 0'
    script bin/srun <<<'exit 0'
    script wrapper <<<'cd . && srun -n 2 true'
    script plain <<<'true # not under srun'
    PATH=$PWD/bin:$PATH measure 0 'before: ["true"]' 'implementations:' '  serial: {run: [./plain]}' \
        '  direct: {run: [bin/mpiexec.hydra, "true"]}' '  line: {run: [sh, -c, "cd .;srun true"]}' \
        '  script: {run: [./wrapper]}' '  operand: {run: [sh, wrapper]}' '  mpi/hidden: {run: ["true"]}'
    same "$(cells $summary implementation cpu_seconds= peak_bytes= status=ok | sort | paste -sd' ')" \
        'direct line mpi/hidden operand script'
}

test_a_printed_unit_is_kept_for_merge_and_compare() {
    printf '%s\n' 'workload: command' 'name: x' 'repeats: 2' 'figures: []' 'params: {n: [1, 2]}' \
        "metrics: {wait: {regex: 'wait ([0-9.]+)', better: lower}}" \
        "implementations: {serial: {run: [cat, 'log-{n}']}}" >x.yaml
    local shard
    echo 'wait 900 ms' >log-1
    echo 'wait 1.5 s' >log-2
    for shard in 0 1; do
        expect 0 speedup run x.yaml --out s$shard --shard $shard/2 --no-report
    done
    expect 0 speedup merge s0 s1 --out old
    same "$(distinct old/x/summary.csv wait)" '900 1500'

    echo 'wait 1.5 s' >log-1
    expect 0 speedup run x.yaml --out new --no-report
    expect 1 speedup compare old new --out change --fail-if-slower 50
    same "$(distinct change/compare.csv wait_mean,wait_verdict n=1)" '900, 1500,worse'
}

test_a_parameter_or_a_metric_may_be_called_check() {
    local common=('workload: command' 'repeats: 2' 'figures: []' "check: {regex: 'sum (.+)', tolerance: 0}")
    printf '%s\n' "${common[@]}" 'params: {check: 3}' \
        'implementations: {serial: {run: [echo, "sum 1{check}"]}}' >parameter.yaml
    printf '%s\n' "${common[@]}" "metrics: {check: 'rate (.+)'}" \
        "implementations: {serial: {run: [printf, 'sum 13\\nrate 3\\n']}}" >metric.yaml
    local name
    for name in parameter metric; do
        expect 0 speedup run $name.yaml --out $name
        same "$(distinct $name/$name/samples.csv check)" 3
        same "$(distinct $name/$name/samples.csv speedup.check)" 13
        same "$(distinct $name/$name/samples.csv speedup.check_exact)" 13
        expect 0 speedup report $name
    done
}

run_tests
