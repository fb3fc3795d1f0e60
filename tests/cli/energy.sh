#!/bin/bash
# `energy`, with the GPU of fake_nvidia.c and described RAPL trees. The bounds are wide: they tell
# what was counted, and test_energy.c holds the arithmetic to its digits.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

samples=out/x/samples.csv
summary=out/x/summary.csv
export LD_LIBRARY_PATH=$FIXTURES:${LD_LIBRARY_PATH:-} SPEEDUP_POWERCAP=powercap

between() {
    awk -v low="$1" -v high="$2" -v value="$3" \
        'BEGIN { exit !(value ~ /^[0-9.e+-]+$/ && value + 0 > low && value + 0 < high) }' ||
        fail "'$3' is not between $1 and $2"
}

write_plug_in_config() {
    echo "{workload: $FIXTURES/libhungry.so, energy: true, repeats: 1, implementations: [$1]}" >x.yaml
}

# write_command_config IMPLEMENTATION SHELL_LINE
write_command_config() {
    echo "{workload: command, energy: true, repeats: 1, figures: [],
        implementations: {$1: {run: [sh, -c, '$2']}}}" >x.yaml
}

# A run takes 10 J, and the set-up before it 50 J.
test_set_up_does_not_pass_for_the_runs_energy() {
    write_plug_in_config 'cuda/loaded, cuda/opened'
    FAKE_WATTS=10 expect 0 speedup run x.yaml --out out
    says 'Bites/J'
    grep -q 'Idle, the GPU draws .* no CPU energy: there are no RAPL counters' out/x/tables/energy.md ||
        fail 'no idle power, or no reason'
    local name
    for name in cuda/loaded cuda/opened; do
        between 2 30 "$(cells $samples gpu_joules implementation=$name)"
        same "$(cells $samples joules,cpu_joules implementation=$name)" \
            "$(cells $samples gpu_joules implementation=$name),"
        between 300 5000 "$(cells $summary work_per_joule implementation=$name)"
        between 7 13 "$(cells $summary gpu_idle_watts implementation=$name)"
    done
    written out/x/tables/energy.md out/x/figures/energy.gp out/x/figures/work-per-joule.gp
}

test_a_run_lost_among_its_set_up_has_a_reason() {
    write_plug_in_config cuda/loaded
    FAKE_WATTS=10 expect 0 speedup run x.yaml --out out --set set_up_milliseconds=900
    says 'give each run more steps'
    same "$(cells $samples status,joules,gpu_joules)" 'ok,,'
}

test_a_load_that_does_not_reset_is_found() {
    write_plug_in_config cuda/stale
    FAKE_WATTS=10 expect 1 speedup run x.yaml --out out
    says 'before the energy loop'
}

test_a_command_is_counted_as_a_whole_process() {
    write_command_config cuda 'truncate -s +20000 drawn; sleep 0.05; echo took 0.001'
    FAKE_WATTS=1 expect 0 speedup run x.yaml --out out --set 'time=took (\S+)'
    between 15 25 "$(cells $samples joules)"
    says 'over the whole process' 'their energy is of all of it'
}

test_a_search_by_energy_prefers_the_slower_but_thriftier_case() {
    # shellcheck disable=SC2016 # for the command's shell
    write_command_config cuda 'truncate -s +{draw} drawn; sleep 0.05; echo took $((90000 / {draw})).000e-6'
    FAKE_WATTS=1 expect 0 speedup run x.yaml --out out --set 'time=took (\S+)' \
        --set 'params={draw: [30000, 3000]}' --set 'tuning=[draw]' \
        --set 'search={objective: joules, finalists: 1}'
    same "$(cells out/x/best.csv draw,mean_seconds)" 3000,3e-05
    between 1 9 "$(cells out/x/best.csv joules)"
}

test_an_idle_gpu_is_not_the_energy_of_a_cpu_case() {
    write_command_config serial 'sleep 0.05'
    FAKE_WATTS=100 expect 0 speedup run x.yaml --out out
    between 50 150 "$(cells $samples gpu_watts)"
    same "$(cells $samples joules,cpu_joules)" ,
}

test_a_counter_that_fails_or_stands_is_never_a_zero() {
    write_command_config cuda 'test -e drawn && touch lost; touch drawn; sleep 0.05'
    FAKE_WATTS=100 expect 0 speedup run x.yaml --out out
    says "no GPU energy: NVML's energy counter gave error 15"
    same "$(cells $samples status,joules,gpu_joules)" 'ok,,'
    rm -r out lost
    write_command_config cuda 'sleep 0.05'
    FAKE_WATTS=0 expect 0 speedup run x.yaml --out out
    says 'no GPU energy: its counter stood still'
    same "$(cells $samples status,joules,gpu_joules)" 'ok,,'
}

test_without_counters_nothing_loops_and_the_report_says_why() {
    write_command_config cuda 'echo >>runs'
    expect 0 speedup run x.yaml --out out
    says 'NVML has no energy counter'
    same "$(wc -l <runs)" 2
    same "$(cells $summary status,joules,gpu_joules,cpu_joules,work_per_joule)" 'ok,,,,'
    grep -q 'no RAPL counters' out/index.html || fail "the page gives no reason"
}

# Two packages of 100 W each, which wrap every 3 s and every 4 s.
keep_counting() {
    local package
    while sleep 0.02; do
        for package in 0 1; do
            echo $((${EPOCHREALTIME/./} * 100 % ((3 + package) * 100000000))) >count
            mv count powercap/intel-rapl:$package/energy_uj
        done
    done
}

test_packages_that_wrap_are_added_to_the_gpu() {
    local package
    for package in 0 1; do
        mkdir -p powercap/intel-rapl:$package
        echo package-$package >powercap/intel-rapl:$package/name
        echo $(((3 + package) * 100000000)) >powercap/intel-rapl:$package/max_energy_range_uj
    done
    keep_counting &
    counter=$!
    trap 'kill $counter' EXIT
    await test -e powercap/intel-rapl:1/energy_uj
    echo '{workload: life, energy: true, repeats: 1, figures: [], implementations: [serial/paper],
        params: {size: 64, generations: 200}}' >x.yaml
    FAKE_WATTS=50 expect 0 speedup run x.yaml --out out
    says 'of the GPU and the CPU' 'Cell updates/J'
    between 140 260 "$(cells $samples cpu_watts)"
    between 0.999 1.001 "$(cells $samples joules,gpu_joules,cpu_joules |
        awk -F, '{ print ($2 + $3) / $1 }')"
}

test_the_columns_come_with_the_key_and_yield() {
    echo '{workload: command, repeats: 1, figures: [], params: {joules: 3, energy: 4},
        implementations: {serial: {run: [echo, "{joules}", "{energy}"]}}}' >x.yaml
    expect 0 speedup run x.yaml --out off --set energy=5
    lacks -E 'gpu_joules|energy_reason|per_joule' off/x/samples.csv off/x/summary.csv ||
        fail "columns of energy without the key"
    expect 0 speedup run x.yaml --out out --set keys.energy=true
    same "$(cells $samples joules,energy,speedup.joules,gpu_joules)" '3,4,,'
    same "$(cells $summary joules,speedup.joules)" '3,'
}

# write_results FOLDER JOULES...: samples that were cut to a tenth of their steps.
write_results() {
    local joules
    mkdir -p "$1/x"
    echo 'implementation,steps,seconds,work_per_step,status,flags,full_steps,joules,gpu_joules,energy_reason' \
        >"$1/x/samples.csv"
    for joules in "${@:2}"; do
        echo "cuda,10,1,600,ok,cut,100,$joules,$joules," >>"$1/x/samples.csv"
    done
}

test_energy_is_scaled_to_the_full_run_from_the_samples_that_have_it() {
    write_results out 2 '' 4
    expect 0 speedup report out
    same "$(cells $summary joules,work_per_joule)" 30,2000
}

test_compare_judges_energy_from_like_counters() {
    write_results old 4 4.1 3.9
    write_results new 2 2.05 1.95
    expect 0 speedup compare old new --out out
    same "$(cells out/compare.csv joules_mean,joules_ratio,joules_verdict label=new)" 20,0.5,better
    same "$(cells out/x/tables/metrics.csv ratio,verdict metric=Work/J)" 2,better
    written out/x/figures/energy.gp out/x/figures/work-per-joule.gp

    sed -i 's/gpu_joules/cpu_joules/' new/x/samples.csv
    expect 0 speedup compare old new --out unlike
    same "$(cells unlike/compare.csv joules_mean,joules_verdict label=new)" 20,
}

run_tests
