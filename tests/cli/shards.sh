#!/bin/bash
# --shard and merge.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

run_shards() {
    cat >x.yaml <<YAML
workload: command
repeats: 2
params: {n: 1..5}
implementations: {serial: {run: [echo, "took {n}"]}, serial/b: {run: [echo, took 2]}}
time: 'took (.*)'
figures: []
YAML
    local shard
    for shard in 0 1 2; do
        expect 0 speedup run x.yaml --shard $shard/3 --out s$shard --no-report
    done
}

test_merged_shards_equal_the_whole_run() {
    run_shards
    same "$(sorted s1/x/samples.csv n,implementation repetition=1)" \
        '2,serial 2,serial/b 5,serial 5,serial/b'
    expect 0 speedup merge s2 s0 s1 --out merged
    expect 0 speedup run x.yaml --out whole
    diff -r merged/x/logs whole/x/logs
    local file unclocked
    for file in samples.csv summary.csv; do
        unclocked=$(head -n 1 whole/x/$file | sed -E 's/,(started|(wall|span|cpu)_seconds|peak_bytes)(_low|_high)?//g')
        same "$(head -n 1 merged/x/$file)" "$(head -n 1 whole/x/$file)"
        same "$(cells merged/x/$file "$unclocked")" "$(cells whole/x/$file "$unclocked")"
    done
    expect 2 speedup merge s0 s1 s2 --out merged
    says 'already holds samples'
}

test_a_merge_keeps_the_discarded_samples() {
    run_shards
    expect 0 speedup merge s0 s1 s2 --out none
    [[ ! -e none/x/discarded.csv ]] || fail "there is a file without rows"
    head -n 3 s0/x/samples.csv >s0/x/discarded.csv
    echo mine >s1/x/discarded.csv
    head -n 2 s2/x/samples.csv >s2/x/discarded.csv
    printf 'x,comm' >>s2/x/discarded.csv
    expect 0 speedup merge s2 s1 s0 --out merged
    same "$(<merged/x/discarded.csv)" "$(cat s0/x/discarded.csv; sed -n 2p s2/x/samples.csv)"
    grep -qF '3 disturbed samples were taken again' merged/index.html || fail "the page omits them"
    sed -i '1s/^/note,/' s2/x/discarded.csv
    expect 1 speedup merge s0 s1 s2 --out unlike
    says s2/x/discarded.csv:1
}

test_a_shard_may_be_empty() {
    run_shards
    expect 0 speedup run x.yaml --set n=1 --shard 0/2 --out a
    expect 0 speedup run x.yaml --set n=1 --shard 1/2 --out b
    expect 0 speedup merge a b --out merged
    same "$(distinct merged/x/summary.csv speedup)" '1 0.5'
}

# Reports the node that it runs on as its time, and kills the run at the call that `fatal` names.
write_wandering_experiment() {
    script solver <<'SH'
echo "$1" >>calls
[ "$1 $(grep -c "$1" calls)" != "$(cat fatal)" ] || { kill -9 "$(cat driver)"; exit 1; }
echo "took $(cat node)"
SH
    echo "{workload: command, repeats: 2, warmups: 0, figures: [], params: {n: 1..3},
        time: 'took (.*)', implementations: {serial: {run: [./solver, '{n}']}}}" >x.yaml
}

# run_on NODE STATUS FATAL_CALL
run_on() {
    echo "$1" >node
    echo "$3" >fatal
    : >calls
    # shellcheck disable=SC2016
    expect "$2" sh -c 'echo $$ >driver; exec "$SPEEDUP" run x.yaml --shard 0/1 --out s --resume --no-report'
    sed -i "s/^host,.*/host,node$1/" s/machine.csv
}

test_a_shard_carries_on_on_a_like_node_without_mixing_a_problem() {
    write_wandering_experiment
    run_on 1 137 '2 2'
    tee discarded <s/x/samples.csv >s/x/discarded.csv
    run_on 2 137 '3 2'
    says 'began on another node'
    run_on 3 0 never
    same "$(sorted s/x/samples.csv n,repetition,seconds)" '1,1,1 1,2,1 2,1,2 2,2,2 3,1,3 3,2,3'
    same "$(sorted s/x/set-aside-1.csv n,seconds) / $(sorted s/x/set-aside-2.csv n,seconds)" '2,1 3,1 / 3,2'

    cp s/x/samples.csv finished
    expect 0 speedup run x.yaml --shard 0/1 --out s --resume --no-report
    cmp finished s/x/samples.csv
    expect 0 speedup merge s --out merged
    same "$(cells merged/machine.csv value key=shard_hosts)" node1+node2+node3
    expect 0 cmp discarded merged/x/discarded.csv
}

test_a_finished_experiment_is_not_marked_unfinished_by_a_resume() {
    write_wandering_experiment
    run_on 1 0 never
    touch -d 2001-01-01 s/x
    sed -i '/^host,/s/node1/'"$(machine_value host)"/ s/machine.csv
    expect 0 speedup run x.yaml --shard 0/1 --out s --resume --no-report
    same "$(date -r s/x +%Y)" 2001
}

test_a_shard_that_is_refused_on_another_node_stays_as_it_was() {
    write_wandering_experiment
    run_on 1 137 '2 2'
    cp -r s before
    expect 2 speedup run x.yaml --shard 0/1 --out s --resume --set seed=2
    diff -r -x .lock before s
    sed -i 's/^cpu,.*/cpu,Z80/' s/machine.csv
    expect 2 speedup run x.yaml --shard 0/1 --out s --resume
    says "'Z80'"
    diff -r before/x s/x
}

refused() {
    expect 2 speedup merge "${@:2}" --out merged
    says "$1"
    [[ ! -e merged ]] || fail "a refused merge wrote something"
}

test_refusals() {
    run_shards
    refused 'shards are missing: 1/3' s0 s2
    refused 'shard 1/3 is repeated' s0 s1 s1 s2
    expect 0 speedup run x.yaml --shard 1/3 --out seeded --no-report --set seed=2
    refused 'seed is 1 there and 2 here' s0 seeded s2
    expect 0 speedup run x.yaml --shard 1/3 --out renamed --no-report --set name=y
    refused 'their experiments differ' s0 renamed s2
    expect 0 speedup run x.yaml --shard 1/2 --out half --no-report
    refused 'one of 2 shards' s0 half s2
    expect 0 speedup run x.yaml --out whole --no-report
    refused 'not a shard' whole
    cp -r s1 unlike
    sed -i 's/^cpu,.*/cpu,Z80/' unlike/machine.csv
    refused "'Z80'" s0 unlike s2
    cp -r s1 cut
    sed -i '/^finished,/d' cut/machine.csv
    refused 'unfinished' s0 cut s2
    touch s1/x/.unfinished
    refused 's1/x is unfinished' s0 s1 s2
}

test_openmp_settings_must_agree_in_any_order() {
    run_shards
    OMP_WAIT_POLICY=active expect 0 speedup run x.yaml --shard 1/3 --out spinning --no-report
    refused 'spinning was run with other OpenMP settings than s0' s0 spinning s2
    expect 0 env OMP_STACKSIZE=8M GOMP_SPINCOUNT=9 "$SPEEDUP" run x.yaml --shard 0/2 --out a
    expect 0 env GOMP_SPINCOUNT=9 OMP_STACKSIZE=8M "$SPEEDUP" run x.yaml --shard 1/2 --out b
    expect 0 speedup merge a b --out merged
}

test_the_users_files_are_not_overwritten() {
    run_shards
    mkdir -p project/x site
    echo mine | tee project/x/config.yaml >site/index.html
    expect 2 speedup merge s0 s1 s2 --out project
    says 'project/x holds files that are not results'
    expect 2 speedup merge s0 s1 s2 --out site
    says "site/index.html is not a run's report"
    same "$(cat project/x/config.yaml site/index.html)" $'mine\nmine'
    PATH=/nonexistent expect 2 speedup submit x.yaml --shards 2 --out project
    says 'project/x holds files that are not results'
}

test_a_failed_merge_can_be_repeated() {
    run_shards
    mkdir s2/x/logs/unreadable
    expect 1 speedup merge s0 s1 s2 --out merged
    rmdir s2/x/logs/unreadable
    expect 0 speedup merge s0 s1 s2 --out merged
    [[ ! -e merged/x/.unfinished ]] || fail "it is still marked unfinished"
}

run_tests
