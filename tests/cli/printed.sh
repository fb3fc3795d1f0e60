#!/bin/bash
# Times and checks, as they are read from what a program prints.
# shellcheck source=tests/cli/programs.sh
source "$SOURCE/tests/cli/programs.sh"

samples=out/x/samples.csv
summary=out/x/summary.csv

# times_are REGEX [TEXT SECONDS]...: SECONDS may be `error`, and TEXT may hold \n.
times_are() {
    reads mean_seconds "time: '$1'" "${@:2}"
}

# checks_are REGEX TOLERANCE [BASELINE OTHER OUTCOME]...: the other's status, or `unverified`.
checks_are() {
    local regex=$1 tolerance=$2 count=0 wanted=() status=0
    for ((count = 1; $# > 4; count++)); do
        printf '%b\n' "$3" >"first-$count"
        printf '%b\n' "$4" >"other-$count"
        wanted+=("$5")
        [[ $5 == ok || $5 == unverified ]] || status=1
        shift 3
    done
    measure $status "params: {n: 1..$((count - 1))}" "check: '$regex'" "tolerance: $tolerance" \
        'implementations:' '  serial: {run: [cat, "first-{n}"]}' \
        '  serial/other: {run: [cat, "other-{n}"]}'
    same "$(cells $summary status,flags implementation=serial/other |
        sed 's/^ok,.*unverified.*/unverified/; s/,.*//' | paste -sd' ')" "${wanted[*]}"
}

# reads COLUMN SETTING [TEXT OUTCOME]...: that column of the summary, or the status if it is not ok.
reads() {
    local column=$1 setting=$2 count=0 wanted=() status=0
    for ((count = 1; $# > 3; count++)); do
        printf '%b\n' "$3" >"text-$count"
        wanted+=("$4")
        [[ $4 != error && $4 != mismatch ]] || status=1
        shift 2
    done
    measure $status "params: {n: 1..$((count - 1))}" "$setting" 'warmups: 0' \
        'implementations: {serial: {run: [cat, "text-{n}"]}}'
    same "$(cells $summary "status,$column" | sed 's/^ok,//; s/,$//' | paste -sd' ')" "${wanted[*]}"
}

# fault STATUS NAME [OPTION]...
fault() {
    rm -rf out
    expect "$1" speedup run "$TEST_CASES/faults/$2/c.yaml" --out out "${@:3}"
}

test_a_unit_after_the_time_counts() {
    times_are 'elapsed ([0-9.]+)' 'elapsed 20.0 ms' 0.02 'elapsed 20ms' 0.02 \
        'elapsed 20 msec.' 0.02 'elapsed 20 Milliseconds' 0.02 'elapsed 20 (ms)' 0.02 \
        'elapsed 20 [ms]' 0.02 'elapsed 20 milli-seconds' 0.02 'elapsed 20 ± 1 ms' 0.02 \
        'elapsed 20 us' 2e-05 'elapsed 20 µs' 2e-05 'elapsed 20μs' 2e-05 'elapsed 20 usecs' 2e-05 \
        'elapsed 20 ns/op' 2e-08 'elapsed 20 s' 20 'elapsed 20 seconds' 20 'elapsed 2min' 120 \
        'elapsed 2m' 120 'elapsed 1.5 minutes' 90 'elapsed 2h' 7200 'elapsed 2 hours' 7200
    times_are 'elapsed ([0-9.]+) ms' 'elapsed 20.0 ms' 0.02
    times_are 'elapsed (.*)' 'elapsed 20.0 ms' 0.02 'elapsed  1m2.5s ' 62.5 'elapsed 2 apples' error
}

test_a_time_in_several_units_is_their_sum() {
    times_are 'elapsed ([0-9.]+)' 'elapsed 1m2.500s' 62.5 'elapsed 0m0.250s' 0.25 \
        'elapsed 1h2m3s' 3723 'elapsed 1m 2.5s' 62.5 'elapsed 1 minute, 2 seconds' 62 \
        'elapsed 1s 500ms' 1.5 'elapsed 1m30' error 'elapsed 1m2,5s' error \
        'elapsed 1 min 2.5 s' error 'elapsed 1:02.5' error
    times_are '([0-9.]+) ?s' 'real 1m2.500s' 62.5 'real 1 min 2.5 s' error
}

test_part_of_a_number_is_no_time() {
    times_are 'elapsed ([0-9.]+)' 'elapsed 2.5e-3' error 'elapsed 2.5D-03' error \
        'elapsed 2.5 x 10^-3' error "elapsed 1'234.5" error 'elapsed 0.25-100' error
    times_are 'elapsed ([0-9.]+).*' 'elapsed 2.5e-3 s' error 'elapsed 2,5 s' error
    times_are 'elapsed ([0-9]+)\.' 'elapsed 2.5' error 'elapsed 2.' 2
    times_are 'elapsed ([0-9]\.[0-9])' 'elapsed 2.56' error
    times_are '([0-9.]+) s' 'took 1e5 s' error 'took 1e+5 s' error
    times_are 'took.*[^0-9.]([0-9.]+)' 'took 1.5e-03' error 'took -1.5' error
    says 'only part of the number'
}

test_a_later_line_without_a_usable_number_is_an_error() {
    local text arguments=()
    for text in nan -nan NaN inf -Infinity '-nan(ind)' -0.5 +0.5 '*******' '  nan' nanms 1e999; do
        arguments+=("elapsed 0.001\\nelapsed $text" error)
    done
    times_are 'elapsed ([0-9.]+)' "${arguments[@]}"
    says "has 'nan' in its place" 'overflowed its field'
    times_are 'took ([0-9.]+) s' 'took 0.5 s\ntook 1e-05 s' error 'took nan s\ntook 0.5 s' error
}

test_what_was_read_rightly_still_is() {
    times_are 'avg ([0-9.]+)' 'avg 0.25 min 0.21 max 0.30' 0.25 'avg 0.25,100' 0.25 \
        'avg 0.25\navg over 10 runs' 0.25 'avg 2 100 iterations' 2 'avg 2 m 100 h 3' 2 \
        'avg 0.25 min 0.21 s' 0.25 'avg 0.25\navg info follows' 0.25 'avg 0.25 ns=100' 0.25 \
        'avg 0.25\n*** avg ***' 0.25 'avg 0.25 steps 3' 0.25 'avg 0.25user' 0.25
    times_are 'avg ([0-9]+),' 'avg 2,100' 2
    times_are '^[0-9]+,([0-9]+)' '100,2' 2
    times_are '([0-9.]+)' '0.25\n********' 0.25
    times_are 'min ([0-9.]+) s' 'avg 2 min 1 s' 1
    times_are '([0-9.]+) us' 'step 1 300 us' 0.0003
    times_are 'avg ([0-9]+)\s' 'avg 2 100' 2
}

test_a_time_beyond_the_life_of_the_process_is_flagged() {
    measure 0 "time: {regex: 'elapsed ([0-9.]+)', take: last}" 'implementations:' \
        "  serial: {run: [printf, 'elapsed 0.00001\\nelapsed 5635\\n']}" \
        '  serial/unit: {run: [echo, elapsed 5635]}' '  serial/true: {run: [echo, elapsed 0.00001]}'
    same "$(cells $samples implementation,status,flags repetition=1 | grep -v ',ok,.*exceeds-wall-time')" \
        serial/true,ok,unverified
    says 'warning: serial in x 1/1 defaults: it reports 1 h 34 min' 'several lines match' \
        'in another unit than seconds'
    same "$(grep -c 'flagged exceeds-wall-time' output)" 2
    expect 0 grep -F 'exceeds the wall time' out/x/tables/caveats.csv
}

test_a_time_is_no_surer_than_its_clock() {
    local low high
    measure 0 "time: 'elapsed ([0-9.]+)'" 'implementations:' '  serial: {run: [echo, elapsed 0.02]}' \
        '  serial/padded: {run: [sh, -c, "sleep 0.02; echo elapsed 0.020000"]}' \
        '  serial/fine: {run: [echo, elapsed 0.020001]}' \
        'tables: [{name: t, values: seconds, errors: interval}]'
    speedup run x.yaml --out long --set repeats=30 --no-report >output 2>&1
    expect 0 speedup report long
    same "$(cells long/x/samples.csv resolution_seconds repetition=1 | sort | paste -sd' ')" \
        '0.01 0.01 1e-06'
    same "$(cells long/x/summary.csv flags | sed 's/.*too-short.*/short/; s/.* .*/-/' | paste -sd' ')" \
        'short short -'
    same "$(distinct long/x/summary.csv sd_seconds)" 0
    expect 0 grep -F '20.0 ± 5.0 ms' long/x/summary.md

    # Each side may be anything from 0.015 to 0.025.
    IFS=, read -r low high < <(cells long/x/summary.csv speedup_low,speedup_high implementation=serial/padded)
    awk "BEGIN { exit !($low < 0.015 / 0.025 && $high > 0.025 / 0.015 && $high < 2) }" ||
        fail "the speedup lies from $low to $high"
    IFS=, read -r low high < <(cells long/x/tables/t.csv seconds_low,seconds_high implementation=serial)
    awk "BEGIN { exit !($low < 0.015 && $high > 0.025 && $high < 0.03) }" ||
        fail "the time lies from $low to $high"
}

test_one_tick_is_no_slowdown_but_two_are() {
    local ticks
    for ticks in 2 3 4; do
        echo "{name: x, workload: command, time: 'elapsed (.*)', figures: [], max_repeats: 10,
            duration: 0.01, implementations: {serial: {run: [echo, elapsed 0.0$ticks]}}}" >$ticks.yaml
    done
    expect 0 speedup ab 2.yaml 3.yaml --out out --fail-if-slower 5
    same "$(cells out/compare.csv verdict | tail -n 1)" inconclusive
    expect 1 speedup ab 2.yaml 4.yaml --out twice --fail-if-slower 5
}

test_a_check_takes_sign_and_exponent_or_proves_nothing() {
    checks_are 'sum ([0-9.]+)' null 'sum 1.5e+03' 'sum 1.5e+09' mismatch \
        'sum 1.5e+03' 'sum 1.5e+03' ok 'sum 1.5D+03' 'sum 1.5D-03' mismatch \
        'sum 3,14' 'sum 3,99' unverified 'sum 0x1f' 'sum 0x2f' unverified \
        'sum 42,0.53' 'sum 42,0.21' ok 'sum 3,14' 'sum 4,14' mismatch
    says "the check '3' of the line 'sum 3,14' is only part of a number"
    checks_are 'sum ([0-9]+)' null 'sum 3.14' 'sum 3.99' unverified 'sum 3.000' 'sum 3' ok
    checks_are '([0-9.]+)$' null 'sum 1.5' 'sum -1.5' mismatch 'sum 1e+03' 'sum 9e+03' unverified
    checks_are '(sum [0-9.]+)' null 'sum 1.5e+03' 'sum 1.5e+09' mismatch
    checks_are 'sum ([0-9.]+)' 0.1 'sum 1.5e+03' 'sum 1.5e+09' error 'sum 3,14' 'sum 3,99' error
}

test_a_check_may_drop_decimals_or_the_end_of_a_digest() {
    local tolerance digest=12345678e5ab90cdef1234567890abcd
    for tolerance in null 0; do
        checks_are 'pi ([0-9]\.[0-9]{5})' $tolerance 'pi 3.14159265' 'pi 3.14159111' ok \
            'pi 3.14159265' 'pi 3.14158265' mismatch
    done
    checks_are 'pi ([0-9]\.[0-9]{5})' null 'pi 3.14159265e+00' 'pi 3.14159111e+00' ok \
        'pi 3.14159265e+00' 'pi 3.14159265e+01' mismatch
    checks_are 'md5 ([0-9a-f]{8})' null "md5 $digest" "md5 $digest" ok
}

test_long_numbers_are_compared_in_every_digit() {
    checks_are 'sum (.*)' 0 'sum 9007199254740992' 'sum 9007199254740993' mismatch \
        'sum 9007199254740993' 'sum 9007199254740993.0' ok 'sum 1e20' 'sum 100000000000000000000' ok \
        'sum 3.14159265358979323846' 'sum 3.14159265358979323847' mismatch 'sum 1.50' 'sum 1.5' ok
    says '(check 9007199254740993) differs from that of serial (check 9007199254740992)'
    checks_are 'sum (.*)' 1e-9 'sum 9007199254740992' 'sum 9007199254740993' ok
}

test_an_answer_that_is_no_number_verifies_nothing() {
    local tolerance
    for tolerance in null 1e-6; do
        checks_are 'sum ([0-9.]+)' $tolerance 'sum 1' 'sum 1\nsum nan' mismatch \
            'sum 1' 'sum 1\nsum -1' error 'sum 1' 'sum 1\nsum *****' error
        checks_are 'sum (.*)' $tolerance 'sum ******' 'sum ******' error \
            'sum   NaN' 'sum   NaN' mismatch 'sum -nan(ind)' 'sum -nan(ind)' mismatch \
            'sum 1.0e999' 'sum 1.0e999' mismatch
    done
    checks_are 'sum (.*)' null 'sum 1.5 nan' 'sum 1.5 nan' unverified \
        'sum 1.5******' 'sum 1.5******' unverified 'sum *** PASSED ***' 'sum *** PASSED ***' ok \
        'sum 2**10' 'sum 2**10' ok 'sum 12e4567' 'sum 12e4567' ok
    checks_are 'result ([A-Z]+)' null 'result PASS' 'result PASS\nresult -1' ok
}

test_a_second_group_is_warned_about() {
    local program='implementations: {serial: {run: [echo, "sum 1.5 2"]}, serial/b: {run: [echo, "sum 1.5 3"]}}'
    measure 0 "$program" "check: 'sum ([0-9.]+) ([0-9]+)'"
    says 'warning: x.yaml:5: check takes only its first group, so the second, ([0-9]+), is ignored'
    same "$(distinct $samples flags)" 'unverified wall-time'
    measure 0 "$program" "check: 'sum ([0-9]+(\\.[0-9]+)?) [(]?\\(?'"
    lacks -F 'warning: x.yaml' output || fail "a false alarm"
}

test_a_time_on_standard_error_gets_a_hint() {
    measure 1 "time: 'elapsed (.*)'" "implementations: {serial: {run: [sh, -c, 'echo elapsed 1 >&2']}}"
    says 'one on standard error (stderr) does' 'from: stderr'
    measure 1 "time: 'elapsed (.*)'" "implementations: {serial: {run: [sh, -c, 'echo other 1 >&2']}}"
    lacks -F 'standard error' output || fail "a false hint"
}

# Searched from each character in turn, any of these lines would take many minutes.
test_a_long_line_of_progress_dots() {
    local dots
    dots=$(head -c 300000 /dev/zero | tr '\0' .)
    times_are '([0-9.]+) seconds' "0.5 seconds\\n$dots" 0.5 "$dots done in 0.5 seconds" 0.5 \
        "0.5 seconds $dots" 0.5 "${dots}0.5 seconds" error
}

start_endless_search() {
    head -c 100000 /dev/zero | tr '\0' a >text
    printf '%s\n' 'workload: command' 'figures: []' "check: '(a*)(a*)(a*)\\3\\2\\1cb'" "$@" \
        "implementations: {serial: {run: [sh, -c, 'cat text; echo c b; echo >printed']}}" >x.yaml
    "$SPEEDUP" run x.yaml --out out >output 2>&1 &
    driver=$!
}

is_searching() {
    pgrep -P "$driver" -f 'run x.yaml' >searcher
}

test_a_search_obeys_the_timeout() {
    start_endless_search 'timeout: 1'
    ! wait "$driver" || fail "the run succeeded"
    same "$(distinct $samples status)" timeout
    says 'searching its output reached the timeout of 1 s'
}

test_a_search_obeys_an_interrupt() {
    needs pgrep
    start_endless_search
    await test -s printed
    await is_searching
    kill -INT "$driver"
    expect 130 wait "$driver"
    await is_gone "$(cat searcher)"
}

test_one_failed_line_of_several_is_a_mismatch() {
    fault 1 failed-line
    same "$(distinct out/e/samples.csv status)" mismatch
    says "its check is 'FAILED', where 'PASSED' is expected (match 1 of 2"
    reads check "check: {regex: 'rank [0-9]: (\\w+)', equals: PASSED}" 'rank 0: PASSED\nrank 1: PASSED' PASSED \
        'rank 0: PASSED\nrank 1: FAILED\nrank 2: PASSED' mismatch 'rank 0: PASSED rank 1: FAILED' mismatch \
        'rank 0: FAILED\rrank 1: PASSED' mismatch 'rank 0: \e[31mFAILED\e[0m\nrank 1: PASSED' mismatch
    reads check "check: {regex: '(PASSED|FAILED)', equals: PASSED}" 'PASSEDFAILED' mismatch
    reads check "check: {regex: 'r=([0-9.]+)', equals: 0, absolute: 0.1}" 'r=0.01\nr=0.02' 0.01 \
        'r=0.5\nr=0.01' mismatch 'r=nan\nr=0.01' mismatch 'r=nan r=0.01' mismatch 'r=1e9\nr=0.01' error
    reads check "check: {regex: 'is (\\w+)', equals: done, take: last}" 'is busy\nis done' 'done'
}

test_matches_that_differ_need_take() {
    fault 1 many-times
    says "3 matches that differ: '300 us', '200 us', '100 us'" "'take'"
    times_are 'took (\S+)' 'took 1 ms\ntook 1000 us' 0.001 'took 1 ms\ntook 1 us' error \
        'took 1 ms, took 2 ms' error 'took long\ntook 1 ms' error
    says "(match 1 of 2; without 'take', all count)"
    reads m "metrics: {m: 'm (\\S+)'}" 'm 1\nm 1.0' 1 'm 1\nm 2' error
    reads check "check: 'sum (\\S+)'" 'sum a\nsum a' a 'sum a\nsum b' error 'sum nan\nsum 1' mismatch
}

test_take_says_which_match_counts() {
    local take seconds number text='took 9 s\nstart\ntook 300 us\ntook 0 us, took 0.5 ms\ntook 200 us'
    while read -r take seconds number; do
        reads mean_seconds "time: {regex: 'took (\\S+)', after: start, take: $take}" "$text" "$seconds"
        reads m "metrics: {m: {regex: 'took (\\S+)', after: start, unit: us, take: $take}}" "$text" "$number"
        reads check "check: {regex: 'n=(\\S+)', take: $take}" 'n=300\nn=0 n=500\nn=200' "$number"
    done <<'TABLE'
first 0.0003 300
last 0.0002 200
sum 0.001 1000
mean 0.00025 250
min error 0
max 0.0005 500
TABLE
    reads mean_seconds "time: {regex: 'took ([0-9.]+)', take: sum}" 'took 300 us\ntook 200 us\ntook 100 us' 0.0006 \
        'took 1\ntook nan\ntook 1' error 'took 1\ntook 2,5' error
    same "$(distinct $samples seconds,resolution_seconds status=ok | cut -d, -f1)" 0.0006
    reads check "check: {regex: 'n=(\\S+)', take: sum, equals: 0.3}" 'n=0.1 n=0.2' 0.3 'n=0.1 n=0.3' mismatch \
        'n=0.3 n=nan' mismatch 'n=9007199254740993 n=1' error
}

test_take_all_compares_every_match_in_order() {
    local name lines=()
    printf 'e 1.0 at noon\ne 2.0\ne 3.0\n' >first
    printf 'e 1.0001\nother\ne 2.0 e 3.0\n' >near
    printf 'e 1.0\ne 2.1\ne 3.0\n' >far
    printf 'e 2.0\ne 1.0\ne 3.0\n' >swapped
    printf 'e 1.0\ne 3.0\n' >short
    printf 'e 1.0\ne nan\ne 3.0\n' >nan
    for name in first near far swapped short nan; do
        lines+=("  serial/$name: {run: [cat, $name]}")
    done
    measure 1 "check: {regex: '\\<e (\\S+)', take: all, tolerance: 1e-3}" 'implementations:' "${lines[@]}" \
        '  serial/same: {run: [cat, first]}'
    same "$(cells $summary status | paste -sd' ')" 'ok ok mismatch mismatch mismatch mismatch ok'
    says 'number 2 of its check is 2.1 instead of 2'
    measure 1 "check: {regex: 'e (\\S+)', take: all}" 'implementations:' '  serial: {run: [echo, e a e b]}' \
        '  serial/same: {run: [echo, e a; e b]}' '  serial/b: {run: [printf, e a\ne b]}'
    same "$(cells $summary status implementation=serial/same) $(cells $summary status implementation=serial/b)" 'mismatch ok'
}

test_all_of_a_long_output_is_searched() {
    script flood <<'SH'
echo "took 1 ms: PASSED"
yes 'a line of no interest' | head -c 9000000
echo "took 2 ms: $1"
head -c 4194290 /dev/zero | tr '\0' .
echo "took 4 ms: PASSED, and on the same line took 8 ms"
yes 'a line of no interest' | head -c 9000000
SH
    local from
    for from in stdout '"{scratch}/log"'; do
        measure 1 'params: {word: [PASSED, FAILED]}' 'warmups: 0' "time: {regex: 'took (\\S+)', take: sum, from: $from}" \
            "check: {regex: 'ms: (\\w+)', equals: PASSED, from: $from}" \
            'implementations: {serial: {run: [sh, -c, "./flood {word} | tee {scratch}/log"]}}'
        same "$(distinct $summary status,mean_seconds)" 'ok,0.015 mismatch,'
    done
}

test_terminal_escapes_are_not_text() {
    fault 0 colour-codes
    same "$(distinct out/e/samples.csv seconds)" 0.00025
    times_are 'elapsed ([0-9.]+)' 'elapsed \e[38;5;208m0.25\e[m\e[K \e[2mms' 0.00025 'elapsed 1\e[1m.\e(B\e[m5 ms' 0.0015 \
        '\e]0;elapsed 9\aelapsed 2\e]8;;file:x\e\\ ms' 0.002 'elapsed\e[20G3\e[1Cms' 0.003 'elapsed 4\017 ms\a' 0.004 \
        'elapsed 1\e[3C2' 1 'elapsed 9.9\b\b\b0.5' 0.5 '\e]0;no end\nelapsed 6' 6
    reads m "metrics: {m: {regex: '^rate (\\S+)', unit: MB/s}}" '\e[?25lrate \e[1m1.2\e[0m GB/s' 1200
    measure 0 'check: {from: stdout, tolerance: 1e-3}' 'implementations:' \
        "  serial: {run: [printf, '\\033[1m0.25\\033[0m']}" "  serial/near: {run: [printf, '\\033[1m0.2501\\033[0m']}"
}

test_a_progress_line_counts_as_it_ends() {
    times_are 'elapsed ([0-9.]+)' 'elapsed 1 ms\relapsed 2 ms\relapsed 3 ms' 0.003 'elapsed 1 ms\relapsed 2 ms\r\e[Kdone' 0.002 \
        'elapsed 1 ms\e[2K\e[1Gelapsed 2 ms' 0.002 'elapsed 1 ms\r\nelapsed 2 ms\r' error 'elapsed nan\relapsed 2 ms' 0.002
    reads mean_seconds "time: {regex: 'took (\\S+)', after: start}" 'start\rtook 1 ms\rtook 2 ms\ntook 3 ms' 0.002
    reads mean_seconds "time: {regex: 'took (\\S+)', take: sum}" 'took 1 ms\rtook 2 ms' 0.003
}

test_a_clock_is_read() {
    fault 0 clock-time
    same "$(distinct out/e/samples.csv seconds)" 3725
    times_are 'took (.*)' 'took 1:02.50' 62.5 'took 1-02:03:04' 93784 'took 1d 2h 3m' 93780 'took 1d2h3m4s' 93784 \
        'took 0:00:01.250000' 1.25 'took 1 day, 2:03:04' 93784 'took 1.02:03:04' 93784 'took 02:05' 125 \
        'took 1:30 h' 5400 'took 1:30 min' 90 'took 00:01:30 s' 90 'took 1-02:03' 93780 'took 100:00:00' 360000 \
        'took 1:75' error 'took 1:02:03:04' error 'took 1:30 ms' error 'took 1.5d2' 150
    times_are 'took ([0-9:.]+)' 'took 0:01.23elapsed' 1.23 'took 1-02:03:04' error 'took 1 day, 2:03:04' 93784 \
        'took 1d 2h' 93600 'took 1 day, 2:03' error
    times_are '([0-9:]+)$' 'took 1-02:03:04' error 'took 2 days, 0:00:01' 172801
    reads m "metrics: {m: {regex: 'took (\\S+)', unit: min}}" 'took 1:02:30' 62.5
}

test_a_printed_unit_is_never_ignored() {
    times_are 'took ([0-9.]+)' 'took 2.5 min' 150 'took 2 h in all' 7200 'took 2 (min)' 120 \
        'took 2.5 min (3 steps)' error 'took 1 h 30 min' error 'took 0.25 min, 0.3 max' 0.25
    reads mean_seconds "time: {regex: 'took ([0-9.]+)', unit: ms}" 'took 800' 0.8 'took 1.2 s' 1.2 'took 1m2s' 62
    reads mean_seconds "time: {regex: 'took ([0-9.]+)', unit: min}" 'took 2.5 min (3 steps)' 150
}

test_grouped_digits_are_never_read_in_part() {
    local number times=() checks=()
    for number in 1_234.5 "1'234.5" '1\xe2\x80\x99234.5' 1,234.5 1,23,456.7 '1\xc2\xa0234.5' '1\xe2\x80\xaf234.5' \
        '1\xe2\x80\x89234.5' 1.234,5 '1 034.5' '1 234 067'; do
        times+=("took $number s" error)
        checks+=("sum $number" "sum $number" unverified)
    done
    times_are 'took ([0-9.]+)' "${times[@]}" 'took 1 234.5 s' error 'took 1 234 ms' error 'took 0.123_456' error
    says 'only part of the number'
    times_are '([0-9.]+) s' "${times[@]}"
    times_are 'took (\S+)' "${times[@]}"
    reads m "metrics: {m: 'took ([0-9]+(\\.[0-9]+)?)'}" "${times[@]}" 'took 1.234.567' error
    checks_are 'sum ([0-9.]+)' null "${checks[@]}"
    checks_are 'sum ([0-9.]+)' 0.1 "${checks[@]/#unverified/error}"
}

test_a_metric_is_converted_to_its_unit() {
    fault 0 metric-unit
    same "$(distinct out/e/summary.csv bw)" '800 1200'
    unit() {
        reads m "metrics: {m: {regex: 'is ([0-9.]+)', unit: $1}}" "${@:2}"
    }
    unit MB/s 'is 1.2GB/sec' 1200 'is 500 kB/s' 0.5 'is 1 GiB/s' 1073.741824 'is 8 Gbit/s' 1000 'is 80 Mbps' 10 \
        'is 2 GBytes per second' 2000 'is 6 GB/min' 100 'is 1 (GB/s)' 1000 'is 1 ± 0.1 GB/s' 1000 'is 7 mb/s' 7 \
        'is 800' 800 'is 800 on average' 800 'is 800 min 700' 800 'is 800 GB=2' 800 \
        'is 5 ms' error 'is 5 GB' error 'is 5 items/s' error 'is 1.2G' error 'is 5 kb/s' error
    says 'is in ms, which cannot be converted to its unit, MB/s'
    unit GFLOP/s 'is 500 MFLOPS' 0.5 'is 1.5 TFlop/s' 1500 'is 2 Gflops' 2 'is 500 mflops' 0.5
    unit cells/s 'is 1.2 Mcells/s' 1200000 'is 1.2k cell/sec' 1200 'is 1.2M' 1200000 'is 2 million cells per second' 2000000 \
        'is 2 s/cell' error 'is 2 Gcells' error
    unit ms 'is 1.5 s' 1500 'is 250 µs' 0.25 'is 1m2s' 62000 'is 40 ns/op' 4e-05 'is 7' 7 'is 1m30' error 'is 5 MB' error
    unit J 'is 500 mJ' 0.5 'is 2 MJ' 2000000 'is 1 Wh' 3600
    reads m "metrics: {m: {regex: 'is (.*)', unit: MiB}}" 'is 2 GiB' 2048 'is 2 apples' error
}

test_a_metric_without_a_unit_must_keep_to_one() {
    reads m "metrics: {m: 'is ([0-9.]+)'}" 'is 800 MB/s' 800 'is 900 MB/sec' 900 'is 1.2 GB/s' error
    says "give it a 'unit'"
    reads m "metrics: {m: 'is ([0-9.]+)'}" 'is 800 in all' 800 'is 5' 5 'is 1.2k' error 'is 1m2s' error
    reads m "metrics: {m: {regex: 'is ([0-9.]+)', take: max}}" 'is 800 MB/s\nis 1.2 GB/s' error
}

test_a_unit_that_is_not_known_may_not_change() {
    reads m "metrics: {m: {regex: 'is ([0-9.]+)', unit: GFLOP/s}}" 'is 900 GF' 900 'is 1.2 TF' error
    reads m "metrics: {m: {regex: 'is ([0-9.]+)', unit: GF}}" 'is 900 GF' 900 'is 1.2 TF' 1200
    reads m "metrics: {m: {regex: 'is ([0-9.]+)', unit: tokens/s}}" 'is 500 T/s' error 'is 2 M/s' 2000000
}

test_a_unit_is_found_beyond_brackets_and_never_taken_for_a_label() {
    times_are 'took [(]?([0-9.]+)' 'took 0.25 (± 0.01) ms' 0.00025 'took (0.25 ± 0.01) ms' 0.00025 \
        'took 2.5 min 300 steps' error 'took 2.5 h 1 step' error 'took 2.5 m: 300' 2.5
}

test_the_end_of_a_word_is_not_the_word() {
    reads check "check: {regex: 'Verification.*(SUCCESSFUL)', equals: SUCCESSFUL}" \
        'Verification = SUCCESSFUL' SUCCESSFUL 'Verification = UNSUCCESSFUL' mismatch
    reads check "check: {regex: 'is(OK)', equals: OK}" isOK OK
}

run_tests
