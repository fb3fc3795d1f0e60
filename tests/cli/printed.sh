#!/bin/bash
# Times and checks, as they are read from what a program prints.
# shellcheck source=tests/cli/programs.sh
source "$SOURCE/tests/cli/programs.sh"

samples=out/x/samples.csv
summary=out/x/summary.csv

# times_are REGEX [TEXT SECONDS]...: SECONDS may be `error`, and TEXT may hold \n.
times_are() {
    local regex=$1 count=0 wanted=() status=0
    for ((count = 1; $# > 2; count++)); do
        printf '%b\n' "$2" >"text-$count"
        wanted+=("$3")
        [[ $3 != error ]] || status=1
        shift 2
    done
    measure $status "params: {n: 1..$((count - 1))}" "time: '$regex'" \
        'implementations: {serial: {run: [cat, "text-{n}"]}}'
    same "$(cells $summary status,mean_seconds | sed 's/^ok,//; s/,$//' | paste -sd' ')" "${wanted[*]}"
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
    times_are 'took ([0-9.]+) s' 'took 0.5 s\ntook 1e-05 s' error 'took nan s\ntook 0.5 s' 0.5
}

test_what_was_read_rightly_still_is() {
    times_are 'avg ([0-9.]+)' 'avg 0.25 min 0.21 max 0.30' 0.25 'avg 0.25,100' 0.25 \
        'avg 0.25\navg over 10 runs' 0.25 'avg 2 100 iterations' 2 'avg 2 m 100 h 3' 2 \
        'avg 0.25 min 0.21 s' 0.25 'avg 0.25\navg info follows' 0.25 'avg 0.25 ns=100' 0.25 \
        'avg 0.25\n*** avg ***' 0.25 'avg 0.25 steps 3' 0.25 'avg 0.25user' 0.25
    lacks -F 'min is a unit only' output || fail "a false alarm"
    times_are 'avg ([0-9]+),' 'avg 2,100' 2
    times_are '^[0-9]+,([0-9]+)' '100,2' 2
    times_are '([0-9.]+)' '0.25\n********' 0.25
    times_are 'min ([0-9.]+) s' 'avg 2 min 1 s' 1
    times_are 'avg ([0-9.]+)' 'avg 2.5 min' 2.5
    says 'min is a unit only when attached'
}

test_a_time_beyond_the_life_of_the_process_is_flagged() {
    measure 0 "time: 'elapsed ([0-9.]+)'" 'implementations:' \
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
    local program='implementations: {serial: {run: [echo, "sum 1.5 2"]}}'
    measure 0 "$program" "check: 'sum ([0-9.]+) ([0-9]+)'"
    says 'warning: x.yaml:5: check takes only its first group, so the second, ([0-9]+), is ignored'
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

run_tests
