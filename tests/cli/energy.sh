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

test_a_back_end_of_ones_own_has_the_energy_of_a_gpu_only_if_that_worked() {
    echo '{workload: command, energy: true, repeats: 1, figures: [], implementations: {
        mpi: {run: [sleep, 0.05]}, triton: {run: [sh, -c, "touch gpu0; sleep 0.05"]}}}' >x.yaml
    FAKE_WATTS=100 expect 0 speedup run x.yaml --out out
    same "$(cells $samples status,joules implementation=mpi)" ok,
    [[ $(cells $samples energy_reason implementation=mpi) == 'no CPU energy'* ]] || fail 'no reason'
    same "$(cells $samples joules implementation=triton)" "$(cells $samples gpu_joules implementation=triton)"
    between 50 150 "$(cells $samples gpu_watts implementation=triton)"
}

test_opencl_on_the_cpu_does_not_get_the_gpus_energy() {
    use_pocl
    echo '{workload: life, energy: true, repeats: 1, figures: [], implementations: [opencl/paper],
        params: {size: 64, generations: 200}}' >x.yaml
    FAKE_WATTS=100 expect 0 speedup run x.yaml --out out
    same "$(cells $samples status,device_type,joules)" ok,cpu,
    says 'no CPU energy'
}

test_opencl_gets_the_energy_of_the_gpu_that_it_names() {
    use_pocl
    write_plug_in_config opencl
    export FAKE_GPUS=2 FAKE_WATTS=1000 FAKE_DEVICE_TYPE=gpu
    FAKE_DEVICE_NAME='Future GPU 1' expect 0 speedup run x.yaml --out out
    between 5000 20000 "$(cells $samples gpu_idle_watts)"
    between 0 1e9 "$(cells $samples joules)"
    FAKE_DEVICE_NAME=Radeon expect 0 speedup run x.yaml --out other
    same "$(cells other/x/samples.csv status,joules,gpu_joules)" ok,,
    says 'Radeon'
}

test_another_vendors_gpu_is_not_replaced_by_the_devices_that_have_counters() {
    count_packages package-0
    write_command_config hip 'sleep 0.05'
    FAKE_WATTS=100 expect 0 speedup run x.yaml --out out
    same "$(cells $samples status,joules,gpu_joules)" ok,,
    between 50 150 "$(cells $samples cpu_watts)"
    says "only NVIDIA's GPUs have a counter"
}

test_a_command_has_the_gpu_that_its_environment_gives_it() {
    echo '{workload: command, energy: true, repeats: 1, figures: [], params: {gpu: [1, 7]},
        implementations: {cuda: {run: [sleep, 0.05], env: {CUDA_VISIBLE_DEVICES: "{gpu}"}}}}' >x.yaml
    CUDA_VISIBLE_DEVICES=0 FAKE_GPUS=2 FAKE_WATTS=10 expect 0 speedup run x.yaml --out out
    between 50 150 "$(cells $samples gpu_watts gpu=1)"
    between 50 150 "$(cells $samples gpu_idle_watts gpu=1)"
    same "$(cells $samples status,joules,gpu_joules gpu=7)" ok,,
}

# The GPUs draw 10, 100 and 1000 W.
test_a_command_has_the_gpus_that_it_keeps_busy() {
    write_command_config cuda 'touch gpu1 gpu2; sleep 0.05'
    FAKE_GPUS=3 FAKE_WATTS=10 expect 0 speedup run x.yaml --out out
    between 700 1500 "$(cells $samples gpu_watts)"
    write_command_config cuda 'touch gpu1; sleep 0.05'
    touch -d tomorrow gpu2 # somebody else's
    FAKE_GPUS=3 FAKE_WATTS=10 expect 0 speedup run x.yaml --out shared
    between 50 150 "$(cells shared/x/samples.csv gpu_watts)"
}

test_one_node_is_not_the_energy_of_several() {
    echo '{workload: command, energy: true, repeats: 1, figures: [],
        implementations: {cuda: {run: [sleep, 0.05], processors: 2, nodes: 2}}}' >x.yaml
    SLURM_JOB_NUM_NODES=2 FAKE_WATTS=100 expect 0 speedup run x.yaml --out out
    same "$(cells $samples status,joules,gpu_joules)" ok,,
    says 'several nodes'
}

test_a_mig_slice_does_not_get_the_boards_energy() {
    write_command_config cuda 'sleep 0.05'
    FAKE_MIG=1 FAKE_WATTS=100 expect 0 speedup run x.yaml --out out
    same "$(cells $samples status,joules,gpu_joules)" ok,,
    says 'MIG slice'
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

# Zone N wraps every 3 + N seconds.
keep_counting() {
    local zone
    while sleep 0.02; do
        for ((zone = 0; zone < $1; zone++)); do
            echo $((${EPOCHREALTIME/./} * 100 % ((3 + zone) * 100000000))) >count
            mv count "powercap/intel-rapl:$zone/energy_uj"
        done
    done
}

# count_packages NAME...: zones of 100 W each.
count_packages() {
    local zone=0 name
    for name; do
        mkdir -p powercap/intel-rapl:$zone
        echo "$name" >powercap/intel-rapl:$zone/name
        echo $(((3 + zone) * 100000000)) >powercap/intel-rapl:$zone/max_energy_range_uj
        zone=$((zone + 1))
    done
    keep_counting $# &
    counter=$!
    trap 'kill $counter' EXIT
    await test -e powercap/intel-rapl:$(($# - 1))/energy_uj
}

test_a_package_that_is_shown_for_each_die_counts_once() {
    count_packages package-0-die-0
    local die
    for die in {1..7}; do
        mkdir "powercap/intel-rapl:$die"
        echo "package-0-die-$die" >"powercap/intel-rapl:$die/name"
        ln -s ../intel-rapl:0/{energy_uj,max_energy_range_uj} "powercap/intel-rapl:$die"
    done
    write_command_config serial 'sleep 0.05'
    expect 0 speedup run x.yaml --out out
    between 50 190 "$(cells $samples cpu_watts)"
}

test_packages_that_wrap_are_added_to_the_gpu() {
    count_packages package-0 package-1
    echo '{workload: life, energy: true, repeats: 1, figures: [], implementations: [serial/paper],
        params: {size: 64, generations: 200}}' >x.yaml
    FAKE_WATTS=50 expect 0 speedup run x.yaml --out out
    says 'of the GPU and the CPU' 'Cell updates/J'
    between 140 260 "$(cells $samples cpu_watts)"
    between 0.999 1.001 "$(cells $samples joules,gpu_joules,cpu_joules |
        awk -F, '{ print ($2 + $3) / $1 }')"
}

test_the_columns_come_with_the_key_and_give_way_to_parameters() {
    echo '{workload: command, repeats: 1, figures: [], params: {joules: 3, energy: 4},
        implementations: {serial: {run: [echo, "{joules}", "{energy}"]}}}' >x.yaml
    expect 2 speedup run x.yaml --out off --set energy=5
    says 'keys.energy or params.energy'
    expect 0 speedup run x.yaml --out off --set params.energy=5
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
