#!/bin/bash
# Samples beside the machine's other users. Whatever else runs here can only add disturbances, so
# these tests never expect a real sample to be quiet.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

samples=out/x/samples.csv summary=out/x/summary.csv discarded=out/x/discarded.csv

# During the runs from $1 to $2 the host steals a second, and the program reports 9 for 1.
write_stolen_experiment() {
    export SPEEDUP_PROC_STAT=$PWD/stat
    echo 'cpu  0 0 0 0 0 0 0 0 0 0' >stat
    script solver <<SH
echo >>runs
count=\$(wc -l <runs) stolen=\$(cut -d' ' -f10 stat) took=1
[ \$count -lt $1 ] || [ \$count -gt $2 ] || { stolen=\$((stolen + 100)) && took=9; }
echo "cpu  \$((count * 200)) 0 0 0 0 0 0 \$stolen 0 0" >stat
echo "took \$took.000"
SH
    echo "{workload: command, figures: [], warmups: 0, time: {regex: 'took (.*)', unit: us},
        implementations: {serial: {run: [./solver]}}}" >x.yaml
}

test_disturbed_samples_are_taken_again_and_kept_apart() {
    write_stolen_experiment 3 4
    expect 0 speedup run x.yaml --out out --set max_wait=60
    same "$(sorted $samples seconds,disturbed_by) $(wc -l <runs)" '1e-06, 7'
    same "$(head -n 1 $discarded)" "$(head -n 1 $samples)"
    same "$(distinct $discarded repetition,seconds,disturbed_by)" 3,9e-06,steal
    same "$(cells $discarded reason | grep -c "^held back [45][0-9]% by the virtual machine's host")" 2
    lacks -F 'held back' output $summary || fail "the case is disturbed"
}

test_they_are_flagged_where_the_run_cannot_wait() {
    write_stolen_experiment 3 4
    expect 0 speedup run x.yaml --out out --set max_wait=0
    same "$(distinct $samples seconds,disturbed_by)" '1e-06, 9e-06,steal 1e-06,'
    same "$(sorted $samples flags seconds=9e-06)" 'unverified disturbed'
    [[ $(cells $summary flags) == *disturbed* && ! -e $discarded ]] || fail "$(cat $summary)"
    same "$(grep -c "held back by the virtual machine's host" output)" 1

    write_stolen_experiment 1 999999
    expect 0 speedup run x.yaml --out endless --set duration=0.1
    same "$(sorted endless/x/samples.csv seconds,disturbed_by)" 9e-06,steal
}

test_a_resumed_run_may_wait_differently() {
    write_stolen_experiment 3 4
    expect 0 speedup run x.yaml --out out --set max_wait=60
    expect 0 speedup run x.yaml --out out --set max_wait=0 --resume
    expect 0 speedup run x.yaml --out out --resume
    expect 2 speedup run x.yaml --out out --resume --set timeout=9
}

test_dev_null_turns_it_all_off() {
    write_stolen_experiment 1 999999
    SPEEDUP_PROC_STAT=/dev/null expect 0 speedup run x.yaml --out out
    same "$(sorted $samples disturbance,disturbed_by) $(wc -l <runs)" ', 5'
    SPEEDUP_PROC_STAT=/dev/null expect 0 speedup info
    lacks -w disturbance output || fail "the machine was surveyed"
}

# Sets `cpu` to the first usable one, and keeps that busy until the test ends.
start_rival() {
    needs taskset
    [[ $(cut -d' ' -f3 /proc/self/schedstat) -gt 0 ]] || skip 'the kernel keeps no schedstat'
    cpu=$(machine_value cpu_order | cut -d' ' -f1)
    unset SPEEDUP_PROC_STAT
    taskset -c "$cpu" sh -c "while [ -d '$PWD' ]; do :; done" >/dev/null 2>&1 &
}

write_busy_experiments() {
    script spin <<'SH'
sed -n 's/^Cpus_allowed_list:.//p' /proc/self/status >>cpus
i=0
while [ $i -lt "$1" ]; do i=$((i + 1)); done
SH
    echo '{workload: command, figures: [], repeats: 4, params: {n: [5000, 200000]},
        implementations: {serial: {run: [./spin, "{n}"]}}}' >x.yaml
    echo '{workload: life, figures: [], repeats: 4, params: {size: 64, generations: 50, threads: 1},
        implementations: [serial/paper, openmp/paper]}' >y.yaml
}

test_every_case_beside_another_process_is_flagged() {
    local cpu
    start_rival
    write_busy_experiments
    expect 0 taskset -c "$cpu" "$SPEEDUP" run x.yaml y.yaml --out out --set max_wait=0
    says '4 of 4 cases were held back'
    same "$(cat $summary out/y/summary.csv | grep -cw disturbed)" 4
    same "$({ cells $summary cpu_gigahertz && cells out/y/summary.csv cpu_gigahertz; } | awk '$1 > 0 && $1 < 10' | wc -l)" 4
    expect 0 taskset -c "$cpu" "$SPEEDUP" info
    says 'busy: 1 of 1 CPUs held back'
}

test_idling_outside_the_timed_part_does_not_hide_the_other_process() {
    local cpu
    start_rival
    write_busy_experiments
    expect 0 taskset -c "$cpu" "$SPEEDUP" run x.yaml --out out --set max_wait=0 --set n=2000 \
        --set repeats=1 --set warmups=0 --set 'before=[sleep, 1]'
    cells $samples disturbance | awk '$1 < 0.4 { exit 1 }' || fail "$(cat $samples)"
}

# The first CPU has steal, so every round that would start on it goes to another.
test_a_case_goes_to_a_spare_cpu() {
    needs_two_cpus
    local first second
    read -r first second _ < <(machine_value cpu_order)
    script solver <<SH
sed -n 's/^Cpus_allowed_list:.//p' /proc/self/status >>cpus
ticks=\$((\$(wc -l <cpus) * 200))
printf 'cpu  %s 0 0 0 0 0 0 0\ncpu$first %s 0 0 0 0 0 0 %s\n' \$ticks \$ticks \$ticks >stat
SH
    echo 'cpu  0 0 0 0 0 0 0 0' >stat
    echo '{workload: command, figures: [], max_wait: 60, implementations: {serial: {run: [./solver]}}}' >x.yaml
    SPEEDUP_PROC_STAT=$PWD/stat expect 0 taskset -c "$first,$second" "$SPEEDUP" run x.yaml --out out
    same "$(sorted $samples disturbance) $(tail -n 4 cpus | sort -u)" "0 $second"
}

# run_on_fake_gpu OPTION...
run_on_fake_gpu() {
    echo "{workload: $FIXTURES/libscripted.so, repeats: 2, figures: [], max_wait: 0,
        implementations: [serial/plain, cuda]}" >x.yaml
    rm -rf out
    LD_LIBRARY_PATH=$FIXTURES:${LD_LIBRARY_PATH:-} \
        expect 0 env -u SPEEDUP_PROC_STAT "$SPEEDUP" run x.yaml --out out
    cells $samples disturbed_by,disturbance implementation=cuda >on_gpu
    cells $samples disturbed_by,disturbance implementation=serial/plain >on_cpu
    lacks -F gpu on_cpu || fail "the GPU disturbed a case on the CPU"
}

# is_at_least SIZE: a real disturbance of the CPU may be larger still.
is_at_least() {
    awk -F, -v least="$1" '$2 < least { exit 1 }' on_gpu || fail "$(cat on_gpu)"
}

test_a_gpus_other_users_and_a_clock_lowered_from_outside_count() {
    FAKE_STRANGER=90 run_on_fake_gpu
    is_at_least 1
    FAKE_REASONS=128 run_on_fake_gpu
    is_at_least 3
}

test_an_idle_user_of_a_gpu_and_its_own_heat_do_not() {
    FAKE_STRANGER=0 run_on_fake_gpu
    lacks -F gpu on_gpu || fail "$(cat on_gpu)"
}

run_tests
