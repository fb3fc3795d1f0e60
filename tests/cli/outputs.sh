#!/bin/bash
# Where times and checks are read from, and what surrounds a command.
# shellcheck disable=SC2016 # the programs' own variables
# shellcheck source=tests/cli/programs.sh
source "$SOURCE/tests/cli/programs.sh"

samples=out/x/samples.csv
summary=out/x/summary.csv

statuses() {
    cells $summary status | paste -sd' '
}

test_a_time_from_anywhere() {
    script report <<'SH'
printf 'Total: 1\nSummary\nother 2\nTotal: 30\nTotal: 4\n' | tee "$1" >&2
echo 'Total: 5 s'
SH
    measure 1 "time: {regex: 'Total: (\\S+)', after: ^Summ, unit: ms, from: stderr}" 'implementations:' \
        '  serial: {run: [./report, /dev/null]}' \
        "  serial/file: {run: [./report, '{scratch}/t'], time: {regex: ': (.*)', from: '{scratch}/t', unit: min, take: last}}" \
        "  serial/plain: {run: [./report, /dev/null], time: 'Total: (.*)'}" \
        "  serial/unit: {run: [./report, /dev/null], time: {regex: 'Total: (.*)', unit: us}}" \
        "  serial/unmarked: {run: [sh, -c, 'echo Total: 1 >&2']}" \
        "  serial/early: {run: [sh, -c, '(echo Total: 1; echo Summary) >&2']}"
    same "$(cells $summary mean_seconds | paste -sd,)" '0.03,240,5,5,,'
    says "no line of standard error matches 'after'" 'after the line that'
}

test_a_parameter_in_a_regex_is_plain_text() {
    measure 0 "params: {k: ['a.c', 'c++', '(x)']}" "time: '^{k} ([0-9]{1,2})\\{?'" \
        "implementations: {serial: {run: [printf, 'a.c 1\\nc++ 2\\n(x) 3\\nabc 4\\ncc 5\\nx 6\\n']}}"
    same "$(cells $summary mean_seconds | paste -sd' ')" '1 2 3'
}

test_equals_verifies_a_case_on_its_own() {
    measure 1 "params: {word: [SUCCESSFUL, UNSUCCESSFUL, SUCCESSFULLY]}" 'tolerance: 1e-3' \
        "check: {regex: '= (\\w+)', equals: SUCCESSFUL}" 'implementations: {serial: {run: [echo, "= {word}"]}}'
    same "$(distinct $summary status,checked_against)" 'ok,equals mismatch,'
    says "its check is 'UNSUCCESSFUL', where 'SUCCESSFUL' is expected"
    same "$(distinct $samples flags status=ok)" wall-time
    measure 1 'params: {n: [3], x: [9.0, 9.004, 9.02, nan]}' 'derived: {square: n * n}' 'warmups: 0' \
        "check: {regex: '(.*)', equals: '{square}', absolute: 0.01}" 'implementations: {serial: {run: [echo, "{x}"]}}'
    same "$(statuses)" 'ok ok mismatch mismatch'
}

test_each_check_has_its_own_tolerance() {
    measure 1 "check: [{regex: 'a (\\S+)', tolerance: 0.1}, {regex: 'b (\\S+)', absolute: 1e-9}, 'c (.*)']" \
        'implementations:' '  serial: {run: [echo, a 10 b 0 c x]}' '  serial/near: {run: [echo, a 10.9 b 1e-10 c x]}' \
        '  serial/a: {run: [echo, a 11.1 b 0 c x]}' '  serial/b: {run: [echo, a 10 b 1e-8 c x]}' \
        '  serial/c: {run: [echo, a 10 b 0 c y]}' '  serial/none: {run: [echo], check: []}'
    same "$(statuses)" 'ok ok mismatch mismatch mismatch ok'
    same "$(cells $summary check,check_2,check_3 implementation=serial/near)" 10.9,1e-10,x
    same "$(distinct $samples flags implementation=serial/none)" 'unverified wall-time'
    says 'by 0.11, where 0.1 is allowed' 'by an absolute 1e-08, where 1e-09 is allowed'
}

test_whole_files_are_compared_number_by_number() {
    local name lines=()
    printf 'T = 1.0, 200\n0\n' >first
    printf 'T=1.0000001D0,2e2 1e-13\r\n' >near
    printf 'T = 1.0, 201\n0\n' >far
    printf 'T = 1.0, 200\n' >short
    printf 'U = 1.0, 200\n0\n' >words
    printf 'T = 1.0, nan\n0\n' >nan
    for name in first near far short words nan; do
        lines+=("  serial/$name: {run: [cp, $name, '{scratch}/f']}")
    done
    measure 1 "check: {from: '{scratch}/f', tolerance: 1e-6, absolute: 1e-12}" 'implementations:' "${lines[@]}" \
        '  serial/stream: {run: [cat, near], check: {from: stdout, tolerance: 1e-6, absolute: 1e-12}}' \
        '  serial/absent: {run: [echo]}'
    same "$(statuses)" 'ok ok mismatch mismatch mismatch mismatch ok error'
    says 'number 2 of its check is 201 instead of 200' 'has 2 numbers instead of 3' 'other text' 'did not write'
}

test_whole_files_that_prove_nothing_or_are_not_text() {
    measure 1 'check: {from: stdout}' "params: {a: ['1 nan', '1 ****', '\\0 1', 9007199254740992, '']}" \
        'implementations:' '  serial: {run: [printf, "{a}"]}' '  serial/same: {run: [printf, "{a}"]}' \
        "  serial/other: {run: [sh, -c, 'printf \"\$0\" | tr 2 3; echo', '{a}']}"
    same "$(cells $summary flags implementation=serial/same | sed 's/.*unverified.*/no/; s/.*wall.*/yes/' | paste -sd' ')" \
        'no no yes yes no'
    same "$(cells $summary status implementation=serial/other | paste -sd' ')" 'ok ok mismatch mismatch ok'
}

test_a_large_file_takes_little_memory() {
    script field <<'SH'
grep VmHWM /proc/$PPID/status | tr -dc '0-9\n' >>peaks
seq "$2" >"$1" && echo "$3" >>"$1"
SH
    measure 1 "check: {from: '{scratch}/f', tolerance: 1e-3}" 'warmups: 0' 'implementations:' \
        "  serial: {run: [./field, '{scratch}/f', 2000000, 1]}" "  serial/off: {run: [./field, '{scratch}/f', 2000000, 2]}"
    says 'number 2000001 of its check is 2 instead of 1'
    (($(tail -n 1 peaks) - $(head -n 1 peaks) < 8000)) || fail "16 MB of numbers took $(paste -sd' ' peaks) kB"
}

test_an_old_file_is_never_read_and_never_lost() {
    echo 'took 99' >log
    script append <<'SH'
echo >>runs
[ "$(wc -l <runs)" -gt 3 ] || printf 'start\ntook %s\n' "$(wc -l <runs)" >>log
SH
    local config=("time: {regex: 'took (.*)', from: log, after: start}" 'implementations: {serial: {run: [./append]}}')
    measure 0 "${config[@]}"
    same "$(distinct $samples seconds)" '2 3'
    same "$(cat log.~1~)" 'took 99'
    says 'log was there before the run, and is kept as'
    measure 1 "${config[@]}"
    says 'the program did not write'
    same "$(echo log*) $(tail -n 1 log)" 'log log.~1~ took 3'
    rm log
    ln -s runs log
    measure 1 "${config[@]}"
    says 'not a regular file'
}

test_before_scratch_and_stdin() {
    mkdir temporary
    script prepare <<'SH'
[ -z "$(ls -A "$1")" ] && mkdir "$1/deep" && echo "got $2" >"$1/deep/in" && echo "$1" >>folders && echo got noise
SH
    echo 'got file' >input
    TMPDIR=$PWD/temporary measure 1 'params: {n: 7}' "before: [./prepare, '{scratch}', '{n}']" \
        "stdin: '{scratch}/deep/in'" "metrics: {got: 'got ([0-9]+)'}" 'implementations:' '  serial: {run: [cat]}' \
        "  serial/own: {run: [sed, s/file/8/], before: [], stdin: input}" \
        "  serial/failed: {run: [cat], before: ['false']}" '  serial/absent: {run: [cat], before: []}'
    same "$(cells $summary status,got | paste -sd' ')" 'ok,7 ok,8 error, error,'
    says 'before: exited with status 1' 'for stdin: No such file'
    same "$(sort -u folders | wc -l) $(ls -A temporary)" '3 '
}

test_names_that_users_had_first() {
    measure 0 'params: {scratch: mine, before: 1, cpu_seconds: 2, check_2: 3}' "check: ['(.*)', '(.)']" \
        "implementations: {serial: {run: [echo, '{scratch} \${scratch} {before}']}}"
    same "$(distinct $samples check,speedup.check_2,cpu_seconds)" 'mine ${scratch} 1,m,2'
    expect 0 speedup run x.yaml --out again --set params.before=5
    same "$(distinct again/x/samples.csv before)" 5
}

test_exit_statuses() {
    measure 1 'params: {code: [0, 1, 2, 77]}' 'exit: {ok: [0, 1], skip: 77}' 'implementations:' \
        "  serial: {run: [sh, -c, 'exit {code}']}" "  serial/own: {run: [sh, -c, 'exit {code}'], exit: {ok: 2}}"
    same "$(statuses)" 'ok error ok error error ok skipped error'
}

test_compare_sees_every_digit() {
    local number
    for number in 9007199254740992 9007199254740993 9007199254740993.0; do
        measure 0 "check: '(.*)'" 'tolerance: 0' "implementations: {serial: {run: [echo, '$number']}}"
        mv out $number
    done
    expect 0 speedup compare 9007199254740993 9007199254740993.0 --out same --strict
    expect 1 speedup compare 9007199254740992 9007199254740993 --out other --strict
    says 'check_exact is 9007199254740992 in'
}

test_bad_settings() {
    local line cause
    while IFS='|' read -r line cause; do
        measure 2 "$line" 'implementations: {serial: {run: [echo]}}'
        says 'x.yaml:4: ' "$cause"
    done <<'TABLE'
time: {from: stderr}|needs a 'regex'
time: {regex: '(.)', unit: apples}|must be s, ms
time: {regex: '(.)', form: x}|did you mean 'from'
time: {regex: '(.)', after: '('}|after is not a POSIX
time: '{sead} (.)'|did you mean 'seed'
time: ['(.)']|time
time: {regex: '(.)', take: all}|take must be first, last, sum, mean, min or max
check: {from: stdout, take: last}|'take' needs a 'regex'
check: {regex: '(.)', equals: yes, take: sum}|must be a number
check: {tolerance: 0.1}|or 'from'
check: {from: x, equals: 1}|'equals' needs a 'regex'
check: {regex: '(.)', equals: yes, absolute: 1}|must be a number
check: {regex: '(.)', absolute: -1}|absolute
check: [(.), (.), (.), (.), (.), (.), (.), (.), (.)]|limit of 8
metrics: ['(.)']|metrics must be
metrics: {status: '(.)'}|that is a column
metrics: {../a: '(.)'}|a metric's name
metrics: {a: {regex: '(.)', better: more}}|higher or lower
before: make clean|list of arguments
stdin: '{input}'|not a parameter
exit: {ok: 256}|255
exit: {skip: 0}|both ok and skip
TABLE
    measure 2 "check: '(.)'" "implementations: {serial: {run: [echo]}, openmp: {run: [echo], check: [(.), (.)]}}"
    says 'pair off in order'
    measure 2 "check: '(.)'" "implementations: {serial: {run: [echo]}, openmp: {run: [echo], check: {from: stdout}}}"
    says 'both must be'
}

# cramped STATUS CONFIG_LINE...: as `measure`, with a TMPDIR of 2 MB.
cramped() {
    mkdir -p small
    unshare --mount --map-root-user mount -t tmpfs small small 2>/dev/null || skip "cannot mount a file system"
    printf '%s\n' 'workload: command' 'repeats: 1' 'warmups: 0' 'figures: []' "${@:2}" >x.yaml
    rm -rf out
    TMPDIR=$PWD/small expect "$1" unshare --mount --map-root-user \
        sh -c 'mount -t tmpfs -o size=2m small small && exec "$0" run x.yaml --out out' "$SPEEDUP"
}

test_output_that_could_not_be_kept_whole_verifies_nothing() {
    script talk <<'SH'
yes word | head -c "$1"
echo "sum $2"
exit 0
SH
    local pair=('implementations:' '  serial: {run: [./talk, "{bytes}", a]}' '  serial/b: {run: [./talk, "{bytes}", b]}')
    cramped 1 'params: {bytes: [3000000, 20000000]}' 'check: {from: stdout}' "${pair[@]}"
    same "$(statuses)" 'ok mismatch error error'
    says 'TMPDIR: No space left'
    cramped 1 'params: {bytes: 20000000}' "check: 'sum (.)'" "${pair[@]}"
    same "$(statuses)" 'error error'
    cramped 0 'params: {bytes: 20000000}' "${pair[@]}"
    cramped 1 'check: {from: "{scratch}/f"}' 'implementations:' \
        '  serial: {run: [sh, -c, "./talk 3000000 a >{scratch}/f"]}' '  serial/b: {run: [sh, -c, "./talk 3000000 b >{scratch}/f"]}'
    same "$(statuses)" 'error error'
    says 'may be cut short: No space left' TMPDIR
}

test_a_file_at_the_size_limit_verifies_nothing() {
    ulimit -f 2000
    measure 1 'check: {from: f}' 'implementations: {serial: {run: [sh, -c, "yes >f; true"]}}'
    says 'cut short at the limit of ulimit -f'
}

test_a_stream_that_is_opened_again_is_still_whole() {
    measure 1 'check: {from: stdout}' 'implementations:' '  serial: {run: [sh, -c, "echo 1; echo end >/dev/stdout"]}' \
        '  serial/b: {run: [sh, -c, "echo 2; echo end >/dev/stdout"]}'
    same "$(statuses)" 'ok mismatch'
}

# stalling FILE: starts a run whose program, for as long as `stall` exists, waits before it writes FILE.
stalling() {
    script write <<'SH'
[ "$2" != 1 ] || { echo $$ >stalled && while [ -e stall ]; do sleep 0.05; done; }
[ -e mute ] || { mkdir -p "$(dirname "$1")" && echo "took $2 ms" >"$1"; }
SH
    printf '%s\n' 'workload: command' 'repeats: 2' 'figures: []' 'params: {n: [1, 2]}' \
        "time: {regex: 'took (.*)', from: $1}" "implementations: {serial: {run: [./write, $1, '{n}']}}" >x.yaml
    rm -rf 0 1 stalled
    touch stall
    "$SPEEDUP" run x.yaml --out 0 --shard 0/2 >first 2>&1 &
    driver=$!
    await test -s stalled
}

test_runs_at_once_cannot_share_a_file() {
    local file
    for file in log new/log "$PWD/absolute"; do
        stalling "$file"
        expect 2 speedup run x.yaml --out 1 --shard 1/2
        says 'another run is using' '{scratch}'
        rm stall
        wait "$driver"
        expect 0 speedup run x.yaml --out 1 --shard 1/2 --resume
        same "$(distinct 0/x/samples.csv seconds) $(distinct 1/x/samples.csv seconds)" '0.001 0.002'
    done
    same "$(find . -name '.speedup-*')" ''
}

test_a_file_that_a_killed_run_set_aside_is_put_back() {
    local leftover
    for leftover in '' half; do
        echo mine >log
        stalling log
        kill -KILL "$driver"
        await is_gone "$(cat stalled)"
        [[ -z $leftover ]] || echo $leftover >log
        rm stall
        touch mute
        expect 1 speedup run x.yaml --out 1
        says 'log had been set aside by a run that was killed, and is put back'
        same "$(cat log* | paste -sd' ')" "mine${leftover:+ $leftover}"
        same "$(find . -name '.speedup-*')" ''
    done
}

test_output_that_comes_through_a_filter_is_awaited() {
    script logged <<'SH'
echo is PASSED
echo is FAILED | { sleep 0.05 && cat; } &
SH
    measure 1 "check: {regex: 'is (.*)', equals: PASSED}" 'warmups: 0' 'implementations: {serial: {run: [./logged]}}'
    same "$(statuses)" mismatch
}

test_the_log_of_a_long_stream_has_its_end() {
    measure 0 'check: {from: stdout}' 'implementations: {serial: {run: [seq, 3000000]}}'
    same "$(grep -c -x -e 1 -e 3000000 out/x/logs/*.log)" 2
    same "$(grep -o '[0-9]* bytes left out' out/x/logs/*.log)" "$(($(seq 3000000 | wc -c) - 131072)) bytes left out"
}

run_tests
