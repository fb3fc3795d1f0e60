#!/bin/bash
# workload: command
# shellcheck source=tests/cli/programs.sh
source "$SOURCE/tests/cli/programs.sh"

samples=out/x/samples.csv

test_arguments_and_environment_arrive_intact() {
    local long awkward="a; \$(touch ran) \"b\" \`c\` \${HOME} {print \$1} *"
    long=$(printf 'x%.0s' {1..300})
    script record <<'SH'
printf '%s\n' "$@" "$MODE" >>received
SH
    measure 0 "params: {long: $long, awkward: '$awkward', padded: 007}" 'implementations:' \
        '  serial:' '    run: [./record, "{long}", "{awkward}", "", "n={padded}", "{{long}}"]' \
        '    env: {MODE: "seed {seed}"}'
    same "$(head -n 6 received)" "$long"$'\n'"$awkward"$'\n\nn=007\n{long}\nseed 1'
    same "$(wc -l <received)" 18 # one warm-up and two repetitions
    [[ ! -e ran ]] || fail "an argument was run"
    same "$(distinct $samples flags)" 'unverified wall-time'
}

test_tuning_is_swept_only_where_it_is_named() {
    measure 0 'params: {n: [1, 2], threads: [1], tile: [16, 32]}' 'tuning: [tile]' \
        'implementations:' '  serial: {run: [echo, "sum {n}"]}' \
        '  openmp: {run: [echo, "sum {n}"], env: {TILE: "{tile}"}}' "check: 'sum (.*)'"
    same "$(sorted $samples implementation,tile,threads,check n=2 repetition=1)" \
        'openmp,16,1,2 openmp,32,1,2 serial,,,2'
    same "$(distinct $samples checked_against implementation=openmp)" serial
}

test_the_reported_time_is_recorded() {
    measure 0 'implementations:' "  serial: {run: [printf, 'elapsed 9\\relapsed 3\\r\\n']}" \
        '  serial/fast: {run: [echo, elapsed 1.5e0]}' "time: 'elapsed ([0-9.eE+-]+)'"
    same "$(distinct out/x/summary.csv mean_seconds,speedup)" '3,1 1.5,2'
}

test_a_bad_time_is_an_error() {
    local regex
    for regex in 'elapsed ([0-9.eE+-]+)' 'elapsed (.*) s' '([0-9.]+) s'; do
        measure 1 "params: {text: ['0,5', '1,5', '1,234.5', '-1', '0', nan, inf, '', '1:30']}" \
            'implementations: {serial: {run: [echo, "elapsed {text} s"]}}' "time: '$regex'"
        same "$(distinct $samples status,seconds)" 'error,'
    done
    measure 1 'implementations: {serial: {run: [echo, took 2.5e-3]}}' "time: 'took ([0-9.]+)'"
    says 'only part of the number'
    grep -q 'took 2.5e-3' "$(sed -n 's/.*; see //p' output | head -n 1)" || fail "no log"
}

test_checks_compare_as_numbers_with_a_tolerance() {
    local config=('implementations:' '  serial: {run: [echo, sum 39.79125]}'
        '  serial/near: {run: [echo, sum 39.79104]}' '  serial/far: {run: [echo, sum 40.5]}'
        '  serial/nan: {run: [echo, sum NaN]}' '  serial/none: {run: [echo]}'
        "check: 'sum ([^[:space:]]+)'")
    measure 1 "${config[@]}" 'tolerance: 1e-4'
    same "$(cells out/x/summary.csv status | paste -sd' ')" 'ok ok mismatch mismatch error'
    measure 1 "${config[@]}"
    same "$(cells out/x/summary.csv status | paste -sd' ')" 'ok mismatch mismatch mismatch error'
}

test_nothing_stands_in_for_a_failed_baseline() {
    measure 1 'implementations:' '  serial: {run: ["false"]}' '  serial/a: {run: [echo, sum 1]}' \
        '  serial/b: {run: [echo, sum 2]}' "check: 'sum (.*)'"
    same "$(sorted $samples status,flags)" 'error, ok,unverified wall-time'
}

test_nan_is_no_answer_even_as_text() {
    measure 1 'implementations: {serial: {run: [echo, sum -nan]}, openmp: {run: [echo, sum -nan]}}' \
        "check: 'sum (.*)'"
    same "$(distinct $samples status)" mismatch
}

test_a_gigabyte_of_output_is_not_kept() {
    script flood <<'SH'
echo "sum 7"
head -c 1000000000 /dev/zero
head -c 20000000 /dev/zero >&2
grep VmHWM /proc/$PPID/status >peak
echo "elapsed 0.5"
SH
    measure 0 'implementations: {serial: {run: [./flood]}}' "time: 'elapsed (.*)'" "check: 'sum (.*)'"
    same "$(distinct $samples seconds,check)" '0.5,7'
    (($(du -sk out | cut -f1) < 2000)) || fail "the output reached the disk"
    (($(tr -dc 0-9 <peak) < 400000)) || fail "the output was kept in memory: $(cat peak)"
}

test_reading_standard_input_does_not_hang() {
    mkfifo open_for_ever
    measure 0 'implementations: {serial: {run: [cat]}}' 'timeout: 30' <>open_for_ever
}

test_the_sweep_goes_on_after_a_crash() {
    script fragile <<'SH'
case $1 in 2) kill -SEGV $$ ;; 4) echo "no licence" >&2 && exit 3 ;; esac
SH
    measure 1 'params: {n: 1..5}' 'implementations:' '  serial: {run: [./fragile, "{n}"]}' \
        '  serial/absent: {run: [./absent]}'
    same "$(sorted $samples n,status implementation=serial)" '1,ok 2,crashed 3,ok 4,error 5,ok'
    says 'signal 11' 'exited with status 3' 'cannot start ./absent: No such file'
}

# Memory runs out in two ways: an allocation is refused, or the system kills the process.
test_the_sweep_goes_on_when_memory_runs_out() {
    script greedy <<'SH'
case $1 in
refused) ulimit -v 100000 && dd if=/dev/zero of=/dev/null bs=1G count=1 ;;
killed) kill -KILL $$ ;;
esac
SH
    measure 1 'params: {how: [refused, killed, modest]}' \
        'implementations: {serial: {run: [./greedy, "{how}"]}}'
    same "$(distinct $samples status)" 'error crashed ok'
    says 'perhaps for lack of memory'
    grep -q 'memory exhausted' out/x/logs/problem-1-case-1.log || fail "the cause is not in the log"
}

test_a_case_that_fails_late_is_not_clean() {
    script tiring <<'SH'
echo >>runs
[ "$(wc -l <runs)" -lt 3 ]
SH
    measure 1 'implementations: {serial: {run: [./tiring]}}'
    same "$(distinct $samples repetition,status)" '1,ok 2,error'
    same "$(cells out/x/summary.csv status,speedup)" 'error,'
}

test_the_whole_process_group_is_ended() {
    script parent <<'SH'
sleep 600 &
echo $! >>children
[ "$1" = leaves ] || wait
SH
    measure 1 'params: {how: [waits, leaves]}' 'timeout: 2' \
        'implementations: {serial: {run: [./parent, "{how}"]}}'
    same "$(distinct $samples status)" 'timeout ok'
    local child
    while read -r child; do
        await is_gone "$child"
    done <children
}

test_what_leaves_the_process_group_is_ended_too() {
    needs setsid
    script daemon <<'SH'
for child in $(cat children 2>/dev/null); do [ ! -e "/proc/$child" ] || exit 9; done
rm -f ready
setsid sh -c 'sleep 600 & echo $$ $! >>children; echo >ready; wait' &
until [ -s ready ]; do sleep 0.01; done
SH
    measure 0 'implementations: {serial: {run: [./daemon]}}'
    same "$(grep -c "left 'sh' running outside its process group" output)" 1
    same "$(wc -w <children)" 6
    local child
    for child in $(<children); do
        is_gone "$child" || fail "$child outlived the run"
    done
}

test_an_orphan_that_ends_is_gone_at_once() {
    script waiter <<'SH'
(sleep 0.05 & echo $! >orphan)
while kill -0 "$(cat orphan)" 2>/dev/null; do sleep 0.01; done
SH
    measure 0 'implementations: {serial: {run: [./waiter]}}' 'timeout: 30'
    lacks -F 'outside its process group' output || fail "a false alarm"
}

test_the_environment_names_the_folder() {
    mkdir project
    measure 0 'folder: project' "check: '(.*)'" 'implementations: {serial: {run: [printenv, PWD]}}'
    same "$(distinct $samples check)" "$(pwd -P)/project"
}

# shellcheck disable=SC2016 # the programs' own variables
test_a_formula_in_braces_is_warned_about() {
    measure 0 'params: {n: 1}' 'implementations:' \
        '  serial: {run: [echo, "{n*threads}", "{ n }"], env: {A: "{2 * n}", B: "{n:03d}"}}'
    says 'warning: x.yaml:6: {n*threads} reaches the program as text' '{ n }' '{2 * n}' '{n:03d}' \
        'a name in `derived`'
    measure 0 'params: {n: 1}' 'implementations:' \
        '  serial: {run: [echo, "{n}", "{print n}", "{n++}", "${n%.c}", "{n,m}", "{n += $1}", "a{2}"]}'
    lacks -F 'warning: x.yaml' output || fail "a false alarm"
}

test_text_that_multiplies_is_refused() {
    local long program='implementations: {serial: {run: [echo, "{a}"]}}'
    long=$(head -c 500000 /dev/zero | tr '\0' x)
    measure 2 "title: &a $long" "params: {a: [$(printf '*a,%.0s' {1..90000})]}" "$program"
    says 'x.yaml:5: the aliases stand for more text than the limit of 1 MiB'
    measure 2 "params: {a: $long}" "${program/\{a\}/$(printf '{a}%.0s' {1..90000})}"
    says 'longer than the limit of 2 MiB'
}

# versions FOLDER LIST: a run with these values of a parameter, each of which is its own answer.
versions() {
    measure 0 "params: {v: $2}" 'implementations: {serial: {run: [echo, "{v}"]}}' "check: '(.*)'"
    mv out "$1"
}

# shared FOLDER FOLDER: the values that `compare` pairs.
shared() {
    rm -rf both
    expect 0 speedup compare "$1" "$2" --out both
    distinct both/compare.csv v
}

test_a_parameter_is_stored_as_the_program_got_it() {
    versions both-kinds '[3.1, 3.10, 3.9]'
    same "$(distinct both-kinds/x/summary.csv v,check,samples)" '3.1,3.1,2 3.10,3.10,2 3.9,3.9,2'
    same "$(cells both-kinds/x/columns.csv type name=v)" real
    cp both-kinds/x/samples.csv before
    expect 0 speedup run x.yaml --out both-kinds --resume
    cmp before both-kinds/x/samples.csv
    versions codes '[7, 007]'
    same "$(cells codes/x/summary.csv v | sort | paste -sd' ')" '007 7'

    versions ten '[3.9, 3.10]'
    versions one '[3.1, 3.9]'
    same "$(shared ten one)" 3.9
    same "$(shared ten both-kinds)" '3.10 3.9'

    # As the first release stored it.
    cp -r ten old
    sed -i 's/,serial,3\.10,/,serial,3.1,/' old/x/samples.csv
    same "$(shared old ten)" '3.10 3.9'
    same "$(shared old one)" 3.9
}

test_numbers_pair_with_the_same_among_words() {
    versions numbers '[1.0, 2.0, 3.10]'
    versions words '[1.0, 2.0, 3.1, dev]'
    same "$(shared numbers words)" '1 2'
    same "$(shared words numbers)" '1 2'
}

test_a_program_that_is_not_on_the_path() {
    script solver </dev/null
    measure 2 'implementations: {serial: {run: [solver]}, openmp: {run: [./absent]}}'
    says "x.yaml:4: there is no program 'solver' on the PATH" 'write ./solver'
    [[ ! -e out ]] || fail "it ran anyway"

    # The compute nodes may have it.
    expect 0 speedup plan x.yaml
    says "warning: x.yaml:4: there is no program 'solver'"
    mkdir tools
    script tools/sbatch <<<'echo 7'
    PATH=$PWD/tools:$PATH expect 0 speedup submit x.yaml --shards 2 --out cluster
    says "warning: x.yaml:4: there is no program 'solver'"

    # Nothing would be started.
    expect 0 speedup run x.yaml --shard 1/2 --out empty
    CUDA_VISIBLE_DEVICES=-1 measure 0 'implementations: {cuda: {run: [solver]}}'
}

test_a_program_is_found_as_exec_finds_it() {
    mkdir -p project/bin
    script project/solver </dev/null
    script project/bin/tool </dev/null
    measure 0 'implementations: {serial: {run: [tool], env: {PATH: project/bin}}}'
    measure 0 'params: {name: echo}' 'implementations: {serial: {run: ["{name}"]}}'
    measure 0 'implementations: {serial: {run: [/bin/echo]}}'
    measure 0 'implementations: {serial: {run: [echo]}}'
    expect 0 env -u PATH "$SPEEDUP" run x.yaml --out unset --no-report
    PATH=$PATH:bin measure 0 'folder: project' 'implementations: {serial: {run: [tool]}}'
    PATH=$PATH: measure 0 'folder: project' 'implementations: {serial: {run: [solver]}}'
}

test_a_sweep_that_reaches_no_program_is_warned_about() {
    measure 0 'params: {thread: [1, 2], blocks: [1, 2]}' 'implementations: {openmp: {run: [echo]}}'
    says 'warning: x.yaml:4: ' "{thread}, so its values repeat the same cases; did you mean 'threads'?" \
        '{blocks}, so its values are not used'
    same "$(sorted $samples thread)" '1 2'
    measure 0 'params: {threads: [1, 2], n: [1, 2], m: [1, 2], note: a}' \
        'implementations: {serial: {run: [echo, "{n}"]}, openmp: {run: [echo], env: {M: "{m}"}}}'
    lacks -F 'so its values' output || fail "a false alarm"
}

test_perl_escapes_are_warned_about() {
    local program='implementations: {serial: {run: [echo, "took 2 \\d"]}}'
    measure 1 "$program" "time: 'took (\\d+)'" "check: 'took[:\\s]+(.)'"
    says 'warning: x.yaml:5: time ' '\d matches the letter d; write [0-9]' \
        'warning: x.yaml:6: check ' 'write [[:space:]]'
    measure 0 "$program" "time: '[k]\\s([0-9]+)\\.?'" "check: '(\\\\d)'"
    lacks -F 'warning: x.yaml' output || fail "a false alarm"
}

test_bad_configs() {
    measure 2 'implementations: {serial: {run: ./solver 1}}'
    says 'x.yaml:4: ' 'list of arguments'
    measure 2 'params: {size: 1}' 'implementations: {serial: {run: [echo, "{sise}"]}}'
    says 'x.yaml:5: ' "did you mean 'size'"
    measure 2 'implementations: {serial: {run: [./solver]}}'
    says 'x.yaml:4: ' 'has it been built'
    measure 0 'params: {size: 1}' 'implementations: {serial: {run: [echo, "{size}", /dev/zero]}}'
    expect 2 speedup plan x.yaml --set 'sise=[1, 2]'
    says "did you mean 'size'"
    measure 0 'implementations: {opemp: {run: [echo]}}'
    says "did you mean 'openmp'"
    measure 2 'params: {seconds: 1}' 'implementations: {serial: {run: [echo]}}'
    says 'that is a column'
    measure 2 'implementations: {serial: {run: [echo]}}' "time: 'took [0-9]+'"
    says 'x.yaml:5: ' 'needs parentheses'
    measure 2 'implementations: {serial: {run: [echo]}}' "time: '(([0-9]{999}){999})'"
    says 'x.yaml:5: ' 'repeats too much'
}

test_a_back_end_may_have_any_name() {
    script show <<'SH'
echo "$1 $OMP_NUM_THREADS $(nproc --ignore=0) ${OMP_PLACES:-none}" >>seen
SH
    local all
    all=$(machine_value usable_cpus)
    measure 0 'params: {threads: [1]}' 'implementations:' '  numpy: {run: [./show, numpy]}' \
        '  pthreads/v2: {run: [./show, "pthreads{threads}"]}' '  opencl: {run: [echo]}' \
        '  opnemp: {run: [echo]}'
    same "$(sort -u seen | paste -sd,)" "numpy $all $all none,pthreads1 1 1 none"
    same "$(distinct out/x/summary.csv implementation,processors)" 'numpy, pthreads/v2,1 opencl, opnemp,'
    same "$(cells out/x/summary.csv efficiency | grep -c .)" 1
    says "x.yaml:9: opnemp is run as a back end that the harness does not know; did you mean 'openmp'?"
    same "$(grep -c 'did you mean' output)" 1
}

# launcher: like srun behind a wrapper script, it needs a moment after SIGTERM, and prints meanwhile.
wrapped_launcher() {
    script launcher <<'SH'
trap 'trap "" TERM; sleep 0.2; head -c 200000 /dev/zero >&"$1" && echo >tidied; exit' TERM
echo $$ >started
while :; do sleep 0.05; done 2>/dev/null
SH
    printf '%s\n' 'workload: command' 'figures: []' 'repeats: 1' 'warmups: 0' "$@" >x.yaml
}

test_a_program_past_its_timeout_may_tidy_up() {
    wrapped_launcher 'timeout: 2' "implementations: {serial: {run: [sh, -c, './launcher 1; true']}}"
    expect 1 speedup run x.yaml --out out
    same "$(distinct $samples status)" timeout
    written tidied
}

test_an_interrupted_program_may_tidy_up() {
    wrapped_launcher "implementations: {serial: {run: [sh, -c, './launcher 1; true']}}"
    "$SPEEDUP" run x.yaml --out out >output 2>&1 &
    await test -s started
    kill -INT $!
    expect 130 wait $!
    written tidied
}

test_a_program_may_tidy_up_after_the_run_is_killed() {
    wrapped_launcher "implementations: {serial: {run: [sh, -c, 'exec ./launcher 4 4>/dev/null']}}"
    "$SPEEDUP" run x.yaml --out out >output 2>&1 &
    await test -s started
    kill -KILL $!
    await is_gone "$(cat started)"
    written tidied
}

test_what_a_program_leaves_running_may_tidy_up() {
    needs setsid
    local prefix
    for prefix in '' setsid; do
        rm -rf started tidied out
        wrapped_launcher 'implementations:' \
            "  serial: {run: [sh, -c, '$prefix ./launcher 1 & until [ -s started ]; do sleep 0.01; done']}"
        expect 0 speedup run x.yaml --out out
        written tidied
    done
}

test_a_program_that_ignores_sigterm_is_killed() {
    script stubborn <<'SH'
trap 'echo >asked' TERM
echo $$ >started
while :; do sleep 0.05; done
SH
    measure 1 'timeout: 2' 'implementations: {serial: {run: [./stubborn]}}'
    same "$(distinct $samples status)" timeout
    written asked
    is_gone "$(cat started)" || fail "it outlived the run"
}

test_a_list_of_words_is_an_argument_each() {
    script record <<'SH'
printf '[%s]' "$@" >>received && echo >>received
SH
    measure 0 "params: {opt: ['', ' -a  b', '-c'], start: 'sh record'}" 'tuning: [opt]' 'warmups: 0' \
        'before: [./record, before, "{opt...}"]' 'implementations:' \
        '  serial: {run: ["{start...}", x, "{opt...}", "{{opt...}}", "f({args...})"]}'
    same "$(sort -u received | sed 's/\[{opt...}\]\[f({args...})\]$//' | paste -sd' ')" \
        '[before] [before][-a][b] [before][-c] [x][-a][b] [x][-c] [x]'
    lacks -F 'warning: x.yaml' output
    echo >>record
    expect 2 speedup run x.yaml --out out --resume
    says 'record has changed'

    measure 2 'params: {opt: a}' 'implementations: {serial: {run: [echo, "-x{opt...}"]}}'
    says 'x.yaml:5: {opt...} must be a whole argument'
    measure 2 'params: {opt: a}' 'implementations: {serial: {run: [echo], env: {A: "{opt...}"}}}'
    says 'must be a whole argument'
    measure 2 'params: {opts: a}' 'implementations: {serial: {run: [echo, "{opt...}"]}}'
    says "did you mean 'opts'"
    measure 1 "params: {none: ''}" 'implementations: {serial: {run: ["{none...}"]}}'
    says 'cannot start'
}

test_a_thread_count_that_overrides_the_sweep_is_refused() {
    local status threads implementation
    echo 'export OMP_NUM_THREADS=2' >fixed.sh
    # shellcheck disable=SC2016 # for the script
    printf '%s\n' '# OMP_NUM_THREADS=2' '[ -n "$OMP_NUM_THREADS" ] || OMP_NUM_THREADS=2' >default.sh
    while IFS='|' read -r status threads implementation; do
        measure "$status" "params: {threads: $threads, n: 2}" 'derived: {half: threads // 2}' 'oversubscribe: true' \
            "implementations: {$implementation}"
        ((status == 0)) || says 'x.yaml:7: OMP_' "overrides 'threads'"
    done <<'TABLE'
2|[1, 2]|openmp: {run: [echo], env: {OMP_NUM_THREADS: 2}}
2|1|openmp: {run: [echo], env: {OMP_NUM_THREADS: 2}}
2|[1, 2]|openmp: {run: [echo], env: {OMP_NUM_THREADS: "{n}"}}
2|[1, 2]|openmp: {run: [echo], env: {OMP_THREAD_LIMIT: 1}}
2|[1, 2]|openmp: {run: [env, OMP_NUM_THREADS=2, echo]}
2|[1, 2]|openmp: {run: [sh, -c, "export OMP_NUM_THREADS=2; echo"]}
2|[1, 2]|openmp: {run: [sh, -c, "OMP_NUM_THREADS='2' echo"]}
2|[1, 2]|openmp: {run: [sh, fixed.sh]}
0|[1, 2]|openmp: {run: [sh, default.sh]}
2|[1, 2]|mpi: {run: [echo], processors: n * threads, env: {OMP_NUM_THREADS: 1}}
0|2|openmp: {run: [echo], env: {OMP_NUM_THREADS: 2}}
0|[1, 2]|openmp: {run: [echo], env: {OMP_NUM_THREADS: "{threads},1", OMP_THREAD_LIMIT: 8}}
0|[1, 2]|openmp: {run: [echo], env: {OMP_THREAD_LIMIT: 2}}
0|[1, 2]|openmp: {run: [echo, "{threads}"], env: {OMP_NUM_THREADS: 1}}
0|[1, 2]|openmp: {run: [echo, "{half}"], env: {OMP_NUM_THREADS: 1}}
0|[1, 2]|openmp: {run: [echo]}, serial: {run: [echo], env: {OMP_NUM_THREADS: 1}}
TABLE
}

run_tests
