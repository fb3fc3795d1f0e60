#!/bin/bash
# Verification, the budget, and faults in a workload.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

samples=out/x/samples.csv summary=out/x/summary.csv

# scripted STATUS [KEY=VALUE]...
scripted() {
    cat >x.yaml <<YAML
workload: $FIXTURES/libscripted.so
repeats: 3
implementations: [serial/plain, serial/suspect, serial/quick]
figures: []
YAML
    local settings=("${@:2}")
    expect "$1" speedup run x.yaml --out out "${settings[@]/#/--set=}"
}

test_right_answers_pass_and_are_interleaved() {
    scripted 0
    same "$(distinct $samples repetition)" '1 2 3'
    same "$(sorted $samples implementation,repetition | sed 's/serial.//g')" \
        "plain,1 plain,2 plain,3 quick,1 quick,2 quick,3 suspect,1 suspect,2 suspect,3"
    same "$(distinct $samples status,flags,checked_against,checked_steps implementation=serial/quick)" \
        'ok,,serial/plain,200'
}

test_each_round_warms_a_case_up_in_a_new_worker() {
    scripted 0 length=1 pause=0.02 repeats=10
    same "$(distinct $samples runs implementation=serial/plain)" 2
}

test_a_wrong_implementation_gets_no_speedup() {
    # Wrong always; only after many steps; only in early ones; as NaN.
    scripted 1 'fault=[wrong, late, early, nan]'
    same "$(distinct $summary status,speedup implementation=serial/suspect)" 'mismatch,'
    same "$(distinct $summary status,speedup implementation=serial/plain)" 'ok,1'
    same "$(distinct $summary status implementation=serial/quick)" ok
    says 'its answer (value 39) differs from that of serial/plain (value 38) at step 37'
}

test_every_repetition_is_verified() {
    scripted 1 fault=unsteady
    same "$(distinct $samples repetition,status implementation=serial/suspect)" '1,ok 2,ok 3,mismatch'
    same "$(cells $summary status,speedup implementation=serial/suspect)" 'mismatch,'
}

test_an_unlisted_reference_still_checks() {
    scripted 1 'fault=[none, wrong]' 'implementations=[serial/suspect]'
    same "$(sorted $samples fault,status,checked_against)" 'none,ok,serial/plain wrong,mismatch,'
}

test_the_next_plainest_replaces_a_reference_that_does_not_fit() {
    scripted 0 bytes=1e18
    same "$(distinct $samples status implementation=serial/plain)" skipped
    same "$(distinct $samples checked_against implementation=serial/suspect)" serial/quick
}

test_the_budget_cuts_only_the_slow_case() {
    scripted 0 pause=0.06 max_seconds=0.1 length=1000
    same "$(distinct $samples steps,flags implementation=serial/plain)" '1,cut'
    same "$(distinct $samples steps,flags,checked_against,checked_steps implementation=serial/quick)" \
        '1000,,serial/suspect,1000'
    says 'Cut by the budget'
}

test_a_smaller_problem_shows_what_the_budget_would_hide() {
    scripted 1 pause=0.06 max_seconds=0.1 length=1000 fault=early
    says 'at step 37 of a smaller problem'
}

test_diverging_on_the_smaller_problem_fails_where_the_reference_does_not() {
    scripted 1 pause=0.06 max_seconds=0.1 length=1000 fault=diverge_early
    same "$(distinct $summary status)" 'ok diverged ok'
    says 'at step 37 of a smaller problem'
}

test_a_smaller_problem_on_which_the_reference_diverges_proves_nothing() {
    scripted 0 pause=0.06 max_seconds=0.1 length=1000 fault=diverge_early \
        reference=serial/suspect 'implementations=[serial/plain, serial/suspect]'
}

test_a_shared_fault_is_found_once_the_reference_has_settled_a_dispute() {
    scripted 1 pause=0.01 max_seconds=0.01 length=101 fault=late \
        'implementations=[serial/suspect, serial/twin, serial/quick]'
    same "$(distinct $summary implementation,status)" \
        'serial/suspect,mismatch serial/twin,mismatch serial/quick,ok'
}

test_damage_to_the_input_stays_with_its_culprit() {
    scripted 1 fault=damage
    same "$(distinct $summary status)" 'ok mismatch ok'
}

test_a_worker_that_answered_nan_is_replaced() {
    scripted 1 'fault=[nan, none]'
    same "$(distinct $summary status implementation=serial/suspect)" 'mismatch ok'
}

test_more_thread_counts_than_workers() {
    scripted 0 'implementations=[openmp]' threads=1..70 oversubscribe=true repeats=1 length=1
    same "$(cells $samples status | grep -c ok)" 70
}

test_a_dispute_that_the_reference_cannot_settle_fails_both_sides() {
    scripted 1 pause=0.06 max_seconds=0.1 length=100000 fault=late
    same "$(distinct $summary implementation,status)" \
        'serial/plain,ok serial/suspect,mismatch serial/quick,mismatch'
}

test_faults_are_recorded_and_the_sweep_goes_on() {
    scripted 1 'fault=[crash, exit, error, diverge, skip, none]'
    same "$(distinct $samples status implementation=serial/suspect)" \
        'crashed error diverged skipped ok'
    same "$(cells $samples status implementation=serial/quick | grep -c ok)" 18
    says 'killed by signal 6' 'called exit' 'it broke' 'not today'
    grep -q 'last words' "$(sed -n 's/.*; see //p' output | head -n 1)" || fail "no log"
}

test_a_hang_is_killed() {
    scripted 1 fault=hang timeout=3
    same "$(distinct $summary status)" 'ok timeout ok'
}

test_the_wait_for_quiet_cores_does_not_lengthen_the_timeout() {
    echo 'cpu  0 0 0 0 0 0 0 0 0 0' >stat
    SPEEDUP_PROC_STAT=$PWD/stat scripted 1 fault=slower timeout=1 max_wait=60 repeats=2
    same "$(distinct $summary status)" 'ok timeout ok'
}

test_plug_ins_that_cannot_be_used() {
    expect 2 speedup list "$FIXTURES/libold_abi.so"
    says 'has plug-in ABI 0, but this program has ABI 1'
    echo "workload: $FIXTURES/libcuda.so.1" >x.yaml
    expect 2 speedup run x.yaml --out out
    says 'x.yaml:1: ' 'lacks the symbol speedup_plugin'
    echo 'workload: ./absent.so' >x.yaml
    expect 2 speedup run x.yaml --out out
    says 'x.yaml:1: there is no plug-in ' 'absent.so; has it been built?'
    echo 'not a library' >absent.so
    expect 2 speedup run x.yaml --out out
    says 'cannot load the plug-in'
}

test_life_gives_a_known_answer_and_flags_an_empty_grid() {
    echo '{workload: life, repeats: 1, figures: [], params: {size: 32, density: [0.5, 0]}}' >x.yaml
    expect 0 speedup run x.yaml --out out
    same "$(distinct $samples population,crc32 status=ok density=0.5)" '41,0xb65d0a13'
    same "$(distinct $samples flags implementation=serial/tuned density=0)" empty
    expect 0 speedup run out/x/config.yaml --out again --no-report
    cmp out/x/config.yaml again/x/config.yaml || fail "the stored config does not repeat the run"
}

# Its step is called "step" and its parameter `length`, so the count cannot be guessed.
test_a_cut_case_is_scaled_to_the_stored_step_count() {
    scripted 0 pause=0.06 max_seconds=0.1 length=1000 'implementations=[serial/plain]' repeats=1
    same "$(cells $samples steps,full_steps,flags)" '1,1000,cut'
    same "$(cells $summary steps,full_steps)" '1,1000'
    same "$(cells out/x/tables/speedup.csv seconds | awk '{ printf "%.6g", $1 }')" \
        "$(cells $samples seconds | awk '{ printf "%.6g", 1000 * $1 }')"
}

# Each case is checked against the reference, a case whose answer is known, or the quickest.
test_many_cases_of_one_problem_are_all_checked() {
    cat >x.yaml <<YAML
workload: command
repeats: 1
params: {blocks: 1..100}
implementations: {serial: {run: [echo, "{blocks}", 7]}, serial/b: {run: [echo, 0, "{blocks}"]}}
check: ' (.*)'
YAML
    expect 1 speedup run x.yaml --out out --no-report
    same "$(cells $samples status implementation=serial | sort | uniq -c | xargs)" '100 ok'
    same "$(cells $samples blocks,checked_against implementation=serial/b status=ok)" 7,serial
}

test_a_made_up_time_is_flagged() {
    scripted 0 fault=boast length=1 repeats=1
    same "$(sorted $samples implementation,flags)" 'serial/plain, serial/quick, serial/suspect,self-timed'
}

test_a_case_that_nothing_could_follow_to_its_last_step_is_flagged() {
    # With only the slow reference to check it, the fault after step 100 cannot be seen.
    scripted 0 pause=0.06 max_seconds=0.1 length=100000 fault=late "workload=$FIXTURES/libtwo.so" \
        'implementations=[serial/plain, serial/suspect]'
    same "$(distinct $samples steps,flags implementation=serial/suspect)" 100000,partly-checked
    says 'partly checked'
}

test_work_that_is_kept_from_run_to_run_is_flagged() {
    scripted 0 'fault=[stale, none]' length=1 repeats=2
    same "$(sorted $samples fault,flags implementation=serial/suspect)" 'none, stale,quicker-again'
    notes_say 'far quicker when run again'
}

test_the_next_implementation_checks_where_one_gives_no_answer() {
    scripted 1 fault=mute
    same "$(distinct $summary implementation,status)" 'serial/plain,ok serial/suspect,mismatch serial/quick,ok'
    rm -r out
    scripted 1 fault=mute 'implementations=[serial/suspect]'
    says 'differs from that of serial/quick'
}

test_one_wrong_number_among_many_is_found() {
    scripted 1 fault=speck numbers=65536
    says 'by 0.0001 in the number at index 65535, where 2e-05 is allowed'
}

test_single_numbers_are_bounded_by_default() {
    scripted 1 fault=speck numbers=65536 workload="$FIXTURES/libno_bound.so"
    says 'by 0.0001 in the number at index 65535, where 1e-05 is allowed'
}

run_tests
