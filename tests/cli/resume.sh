#!/bin/bash
# Interrupted runs, and who may write to a folder.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

samples=out/x/samples.csv

# Twelve samples from sixteen runs. The run whose number is in the file `stall` waits for ever.
write_experiment() {
    script solver <<'SH'
echo >>runs
if [ "$(wc -l <runs)" = "$(cat stall 2>/dev/null)" ]; then
    sleep 600 &
    echo $! >stalled
    wait && exit 1
fi
echo "sum $1"
SH
    cat >x.yaml <<YAML
workload: command
repeats: 3
params: {n: [1, 2], note: "two\\nlines"}
implementations: {serial: {run: [./solver, "{n}"]}, serial/b: {run: [./solver, "{n}"]}}
check: 'sum (.*)'
figures: []
YAML
}

start_and_stall_at() {
    echo "$1" >stall
    rm -f runs stalled
    "$SPEEDUP" run x.yaml --out out --no-report >first 2>&1 &
    driver=$!
    await test -s stalled
}

is_complete() {
    same "$(cells $samples n,implementation,repetition status=ok | sort -u | wc -l)" 12
    same "$(wc -l <$samples)" 13
}

test_kill_at_any_run() {
    write_experiment
    local run
    for run in 1 3 4 8 9 12 16; do
        rm -rf out
        start_and_stall_at "$run"
        kill -9 "$driver"
        wait "$driver" 2>/dev/null || true
        await is_gone "$(cat stalled)"
        cp $samples before
        expect 0 speedup run x.yaml --out out --resume --no-report
        is_complete
        cmp -n "$(wc -c <before)" before $samples || fail "earlier samples changed"
    done
}

test_a_file_cut_at_any_point() {
    write_experiment
    expect 0 speedup run x.yaml --out out --no-report
    cp $samples whole
    local length
    for length in 0 20 $(head -n 1 whole | wc -c) 300 $(($(wc -c <whole) - 1)); do
        head -c "$length" whole >$samples
        expect 0 speedup run x.yaml --out out --resume --no-report
        is_complete
    done
}

test_a_damaged_file_is_refused_before_anything_is_written() {
    write_experiment
    expect 0 speedup run x.yaml --out out --no-report
    sed -i '3s/,ok,/,okay,/' $samples
    cp -r out before
    expect 2 speedup run x.yaml --out out --resume
    says "$samples:3: "
    diff -r before out || fail "a refused run changed the folder"
    sed -i '1s/seed,repetition/repetition,seed/' $samples
    expect 2 speedup run x.yaml --out out --resume
    says "$samples:1: the header is not as the run wrote it"
}

test_a_full_disk() {
    write_experiment
    sed -i 's/repeats: 3/repeats: 20/' x.yaml
    expect 1 bash -c "ulimit -f 3 && exec '$SPEEDUP' run x.yaml --out out"
    says "cannot write $samples" '--resume'
    same "$(tail -c 1 $samples | od -An -c | tr -d ' ')" '\n'
    expect 0 speedup run x.yaml --out out --resume
    same "$(distinct out/x/summary.csv samples)" 20
}

test_interrupt_prints_a_command_that_carries_on() {
    write_experiment
    start_and_stall_at 8
    kill -INT "$driver"
    expect 130 wait "$driver"
    await is_gone "$(cat stalled)"
    same "$(wc -l <$samples)" 4
    expect 0 bash -c "$(tail -n 1 first)"
    is_complete
}

test_a_repetition_that_spans_a_suspension_is_taken_again() {
    write_experiment
    start_and_stall_at 3
    kill -STOP "$driver"
    kill "$(cat stalled)"
    kill -CONT "$driver"
    expect 0 wait "$driver"
    is_complete
}

test_two_runs_cannot_share_a_folder() {
    write_experiment
    start_and_stall_at 1
    expect 2 speedup run x.yaml --out out --set name=other
    kill "$driver"
    says 'another run is writing'
    expect 130 wait "$driver"
}

test_changes_are_refused_by_name() {
    write_experiment
    expect 0 speedup run x.yaml --out out --no-report
    cp -r out before
    expect 2 speedup run x.yaml --out out
    says 'already holds samples'
    expect 2 speedup run x.yaml --out out --resume --set 'n=[1,3]'
    says 'params.n is [1, 2] there and [1, 3] here'
    echo '# changed' >>solver
    expect 2 speedup run x.yaml --out out --resume
    says 'the file ./solver has changed'
    diff -r before out || fail "a refused run changed the folder"

    local key
    for key in cpu program_crc32 host; do
        sed "s/^$key,.*/$key,other/" before/machine.csv >out/machine.csv
        expect 2 speedup run x.yaml --out out --set name=another
        says "$key is 'other' there"
    done
}

test_scripts_and_programs_behind_placeholders_are_watched() {
    script solver_a <<<true
    echo true >job.sh
    echo '{workload: command, params: {v: a}, implementations:
        {serial: {run: ["./solver_{v}"]}, serial/b: {run: [sh, -e, job.sh]}}}' >x.yaml
    expect 0 speedup run x.yaml --out out --no-report
    local file
    for file in job.sh ./solver_a; do
        echo true >>$file
        expect 2 speedup run x.yaml --out out --resume
        says "the file $file has changed"
    done
}

test_programs_in_a_shells_line_are_watched() {
    mkdir sub
    local file files=(./solver_a ./sub/inner './two words' ./job.sh ./launched)
    for file in "${files[@]}"; do
        script "$file" <<<true
    done
    chmod -x job.sh
    cat >x.yaml <<'YAML'
workload: command
params: {v: a}
implementations:
  serial: {run: [sh, -c, "A=1 ./solver_{v} 1 >>log 2>&1; echo x | tee -a copy; './two words'"]}
  serial/b: {run: [env, sh, -ec, 'sh job.sh; nice "$PWD/launched"; cd sub && exec ./inner']}
YAML
    expect 0 speedup run x.yaml --out out --no-report
    expect 0 speedup run x.yaml --out out --no-report --resume
    for file in "${files[@]}"; do
        cp "$file" kept
        echo true >>"$file"
        expect 2 speedup run x.yaml --out out --resume
        says "the file $file has changed"
        cat kept >"$file"
    done
}

test_the_users_own_files_are_not_overwritten() {
    mkdir mine
    echo '{name: mine, workload: command, implementations: {serial: {run: [echo]}}}' >mine/config.yaml
    expect 2 speedup run mine/config.yaml --out .
    says 'files that are not results'
    touch index.html
    expect 2 speedup run mine/config.yaml --out . --set name=other
    [[ -e index.html && ! -s index.html && $(ls mine) == config.yaml ]] ||
        fail "something was written"
}

test_step_counts_and_failures_are_kept() {
    cat >x.yaml <<YAML
workload: $FIXTURES/libscripted.so
implementations: [serial/plain, serial/suspect]
repeats: 3
max_seconds: 0.1
params: {pause: 0.06, fault: wrong}
YAML
    expect 1 speedup run x.yaml --out out --no-report
    head -n 3 $samples | sed '2s/,1,1,1,/,1,1,2,/' >edited
    mv edited $samples
    expect 1 speedup run x.yaml --out out --resume --no-report
    same "$(cells $samples steps,status | paste -sd' ')" '2,ok ,mismatch 2,ok 2,ok'
}

test_a_finished_case_that_fails_as_a_witness_is_recorded() {
    cat >x.yaml <<YAML
workload: $FIXTURES/libscripted.so
implementations: [serial/suspect, serial/plain]
repeats: 1
reference: serial/suspect
YAML
    expect 0 speedup run x.yaml --out out --no-report
    sed -i '$d' $samples
    SCRIPTED_EXIT=1 expect 1 speedup run x.yaml --out out --resume --no-report
    same "$(distinct $samples implementation,status)" \
        'serial/suspect,ok serial/suspect,crashed serial/plain,ok'
}

test_a_new_folder_is_made_for_each_run() {
    write_experiment
    expect 0 speedup run x.yaml --no-report
    expect 0 speedup run x.yaml --no-report
    same "$(find results -name samples.csv | wc -l)" 2
}

test_the_script_of_an_interpreter_with_a_path_is_an_input() {
    echo 'echo 1' >work
    echo "{workload: command, figures: [], implementations: {serial: {run: [$(type -P sh), work]}}}" >x.yaml
    expect 0 speedup run x.yaml --out out --no-report
    echo 'echo 2' >work
    expect 2 speedup run x.yaml --out out --resume
    says work
}

run_tests
