#!/bin/bash
# Pinning, and machines with and without a GPU.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

samples=out/x/samples.csv

write_plug_in_config() {
    echo "{workload: $FIXTURES/libscripted.so, repeats: 1, figures: [], params: {threads: [1, 2]}}" >x.yaml
}

write_command_config() {
    script where <<'SH'
echo "$OMP_NUM_THREADS $(sed -n 's/^Cpus_allowed_list:.//p' /proc/self/status) ${OMP_PLACES:-}" >>seen
SH
    echo '{workload: command, repeats: 1, params: {threads: [1, 2]},
        implementations: {serial: {run: [./where]}, openmp: {run: [./where]}}}' >y.yaml
}

test_the_shells_openmp_settings_do_not_shrink_a_team() {
    needs_two_cpus
    write_plug_in_config
    write_command_config
    OMP_PROC_BIND=true OMP_THREAD_LIMIT=1 OMP_NUM_THREADS=1 OMP_DYNAMIC=true \
        expect 0 speedup run x.yaml y.yaml --out out --no-report
    same "$(sorted $samples status,cpus implementation=openmp)" 'ok,1 ok,2'
    grep -qE '^2 [0-9]+[-,][0-9]+ \{[0-9]+\},\{[0-9]+\}$' seen || fail "$(cat seen)"
}

# No thread of any child of this process is running.
workers_are_asleep() {
    local threads
    # Any process may end while grep is on its way to it.
    mapfile -t threads < <(grep -ls "^PPid:.$1\$" /proc/[0-9]*/task/*/status || true)
    ((${#threads[@]} > 0)) || return 1
    ! grep -q '^State:.R' "${threads[@]}" || return 1
}

test_a_team_does_not_spin_on_after_a_skip() {
    needs_two_cpus
    write_plug_in_config
    OMP_WAIT_POLICY=active "$SPEEDUP" run x.yaml --out out --set 'fault=[skip, hang]' \
        --set threads=2 --set 'implementations=[serial/suspect, openmp]' >log 2>&1 &
    driver=$!
    trap 'kill $driver' EXIT
    await grep -q '2 skipped' log
    await workers_are_asleep $driver
}

test_a_run_stays_within_taskset() {
    needs_two_cpus
    local cpu
    cpu=$(machine_value cpu_order | cut -d' ' -f2)
    write_command_config
    expect 0 taskset -c "$cpu" "$SPEEDUP" run y.yaml --out out --no-report
    same "$(cut -d' ' -f2 seen | sort -u)" "$cpu"
    same "$(cells out/y/samples.csv status,reason threads=2)" 'skipped,more threads than the 1 usable CPU'

    expect 0 taskset -c "$cpu" "$SPEEDUP" run y.yaml --out more --no-report --set oversubscribe=true
    same "$(cut -d' ' -f2 seen | sort -u)" "$cpu"
    [[ $(cells more/y/samples.csv flags threads=2) == *oversubscribed* ]] || fail "not flagged"
}

test_an_inherited_topology_changes_nothing_and_is_passed_on() {
    needs_two_cpus
    local cpu setting xml
    cpu=$(machine_value cpu_order | cut -d' ' -f2)
    xml=$(find "$SOURCE/tests" -name hybrid.xml)
    write_command_config
    echo 'env | grep ^HWLOC_ >inherited' >>where
    for setting in "HWLOC_XMLFILE=$xml" 'HWLOC_SYNTHETIC=core:64 pu:1' "HWLOC_FSROOT=$PWD"; do
        rm -rf out seen
        expect 0 taskset -c "$cpu" env "$setting" "$SPEEDUP" run y.yaml --out out --no-report
        same "$(sort -u seen | paste -sd,)" "1 $cpu ,1 $cpu {$cpu}"
        same "$(cells out/machine.csv value key=cores)" "$(machine_value cores)"
        same "$(cat inherited)" "$setting"
    done
}

test_a_gpu_in_exclusive_mode_has_one_worker_at_a_time() {
    echo "{workload: $FIXTURES/libmore_devices.so, repeats: 3, figures: [], params: {fault: exclusive},
        implementations: [serial/plain, cuda, cuda/twin]}" >x.yaml
    export LD_LIBRARY_PATH=$FIXTURES:${LD_LIBRARY_PATH:-}
    expect 1 speedup run x.yaml --out shared
    says 'the GPU is busy'
    FAKE_COMPUTE_MODE=3 expect 0 speedup run x.yaml --out out --require cuda
    same "$(distinct out/x/summary.csv status,samples)" ok,3
    FAKE_COMPUTE_MODE=3 expect 0 speedup ab x.yaml x.yaml --out both --set max_repeats=10
    same "$(distinct both/after/x/summary.csv status)" ok
    FAKE_COMPUTE_MODE=2 expect 0 speedup plan x.yaml
    says 'no GPU: its compute mode prohibits'
}

test_a_case_on_one_cpu_takes_like_cores_in_turn() {
    needs_two_cpus
    local cpus
    cpus=$(machine_value cpu_order | cut -d' ' -f1,2)
    [[ $(machine_value cores) -ge 2 && $(machine_value core_kinds) != *+* &&
        $(machine_value numa_nodes)$(machine_value packages) == 11 ]] || skip "needs two like cores"
    write_command_config
    expect 0 taskset -c "${cpus/ /,}" "$SPEEDUP" run y.yaml --out out --no-report --set repeats=4 \
        --set warmups=0 --set threads=2
    same "$(awk '$1 == 1 { print $2 }' seen | paste -sd' ')" "$cpus $cpus"
}

test_without_a_gpu_cuda_is_skipped_unless_required() {
    write_plug_in_config
    export CUDA_VISIBLE_DEVICES=-1
    expect 0 speedup run x.yaml --out out
    [[ $(cells $samples status,reason implementation=cuda) == 'skipped,no GPU: '* ]] || fail "no reason"
    expect 1 speedup run x.yaml --out required --require cuda
    says 'no GPU'
    [[ ! -e required ]] || fail "it ran anyway"
}

test_a_launch_shape_is_blamed_only_where_there_is_a_gpu() {
    write_plug_in_config
    CUDA_VISIBLE_DEVICES=-1 expect 0 speedup run x.yaml --out out --set fault=shape
    says 'skipped cuda cases: no GPU'
    lacks -F 'too many blocks' output || fail "the shape is blamed"
    LD_LIBRARY_PATH=$FIXTURES:${LD_LIBRARY_PATH:-} expect 0 speedup plan x.yaml --set fault=shape
    says 'skipped: too many blocks'
}

test_an_unknown_gpu_runs_and_throttling_is_flagged() {
    write_plug_in_config
    LD_LIBRARY_PATH=$FIXTURES:${LD_LIBRARY_PATH:-} \
        expect 0 speedup run x.yaml --out out --require cuda --label 'my, "box"'
    same "$(cells $samples status,processors,flags implementation=cuda)" 'ok,1280,throttled'
    same "$(cells out/machine.csv value key=gpu)" 'Future GPU 0'
    same "$(cells out/machine.csv value key=gpu_driver)" '999.1, CUDA 14.2'
    same "$(cells out/machine.csv value key=label)" 'my, "box"'
}

test_no_csv_file_holds_an_absolute_path() {
    mkdir "alice's files"
    echo '{workload: life, repeats: 1, params: {size: 16}}' >"alice's files/x.yaml"
    expect 0 speedup run "$PWD/alice's files/x.yaml" --out="$PWD/out/" --shard 0/1 --no-report
    same "$(cells out/machine.csv value key=command_line)" \
        "speedup run '.../x.yaml' --out=.../out/ --shard 0/1 --no-report"
    lacks -rF "$PWD" out || fail "a path of this machine is recorded"
}

test_the_isa_level_is_recorded() {
    same "$(SPEEDUP_ISA=portable machine_value isa)" portable
    SPEEDUP_ISA=sse9 expect 2 speedup plan life-grid
    says 'portable, avx2 or avx512'
}

run_tests
