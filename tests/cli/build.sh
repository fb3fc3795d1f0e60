#!/bin/bash
# `build`. The programs report made-up times, so no test here depends on a speed.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# project LINE...: `compile OUT LEVEL` makes a program from `source` that takes LEVEL nanoseconds.
project() {
    mkdir -p tmp
    export TMPDIR=$PWD/tmp
    # shellcheck disable=SC2016 # for the script
    echo 'echo "took $level.000e-9"' >source
    script compile <<'SH'
echo "$2" >>builds
echo "compiling level $2"
[ "$2" != 13 ] || { echo 'source:1: unlucky' >&2 && exit 3; }
{ echo '#!/bin/sh' && echo "level=$2 self='$1'" && cat source; } >"$1"
chmod +x "$1"
SH
    printf '%s\n' 'workload: command' 'figures: []' 'repeats: 2' "time: 'took (.*)'" "$@" >e.yaml
}

usual() {
    project 'params: {n: [1, 2], level: [2, 4]}' 'tuning: [level]' \
        'build: [./compile, "{build}/solver", "{level}"]' \
        'implementations: {serial: {run: ["{build}/solver", "{n}"]}}' "$@"
}

leaves_no_folder() {
    same "$(find . -name '.build' -o -name 'speedup-??????')" ''
}

test_builds_run_side_by_side() {
    usual 'build_jobs: 3'
    # Each waits until all three have begun.
    # shellcheck disable=SC2016 # for the script
    sed -i '2a for i in $(seq 600); do [ $(wc -l <builds) -ge 3 ] && break; sleep 0.05; done; [ $i -lt 600 ] || exit 9' compile
    expect 1 speedup run e.yaml --out out --set 'level=[2, 13, 4, 5]'
    same "$(sorted out/e/samples.csv level,status,seconds)" '13,error, 2,ok,2e-09 4,ok,4e-09 5,ok,5e-09'
    same "$(wc -l <builds)" 4
    grep -q 'source:1: unlucky' out/e/logs/build-* || fail "a job's log is lost"
    leaves_no_folder
}

test_a_search_builds_a_batch_at_a_time_and_each_candidate_once() {
    usual 'build_jobs: 4' 'search: {evaluations: 30, finalists: 1, batch: 25, method: random}'
    expect 0 speedup run e.yaml --out out --set n=1 --set level=20..99
    same "$(cells out/e/samples.csv status phase=search | grep -c ok)" 30
    same "$(head -n 30 builds | sort -u | wc -l)" 30
}

test_builds_that_share_a_file_cannot_run_side_by_side() {
    project 'params: {level: [2, 4]}' 'build: [./compile, solver, "{level}"]' \
        'implementations: {serial: {run: [./solver, "{level}"]}}' 'build_jobs: auto'
    expect 2 speedup run e.yaml --out out
    says 'e.yaml:6: with build_jobs, several values of level could be built into the same file'
    expect 2 speedup run e.yaml --out out --set build_jobs=0
    says 'auto takes one for each CPU'
}

test_each_combination_is_built_once() {
    usual
    expect 0 speedup plan e.yaml
    [[ ! -e builds ]] || fail "plan built something"
    expect 0 speedup run e.yaml --out out
    lacks -F 'names {level}' output
    same "$(sort builds | paste -sd' ')" '2 4'
    same "$(sorted out/e/samples.csv level,seconds)" '2,2e-09 4,4e-09'
    same "$(cells out/e/builds.csv command,status | head -n 1)" "./compile '{build}/solver' 2,ok"
    grep -q 'compiling level 4' "out/e/logs/$(cells out/e/builds.csv build | tail -n 1).log"
    leaves_no_folder
    expect 0 speedup run out/e/config.yaml --out 'needs quotes' --set level=6
    same "$(sorted 'needs quotes/e/samples.csv' seconds)" 6e-09
    leaves_no_folder
}

test_steps_derived_values_and_own_builds() {
    # shellcheck disable=SC2016 # for the config
    project 'params: {k: [1, 2, 3]}' 'tuning: [k]' 'derived: {level: 10 + k // 2}' \
        'build: [[mkdir, "{build}/bin"], [./compile, "{build}/bin/x", "{level}"]]' 'implementations:' \
        '  serial: {run: ["{build}/bin/x"]}' \
        '  serial/own: {build: [./compile, "{build}/y", 7], run: [sh, -c, "build=; {build}/y${build}"]}' \
        '  serial/none: {build: [], run: [echo, took 5.000e-9]}'
    expect 0 speedup run e.yaml --out out
    same "$(sort -n builds | paste -sd' ')" '7 10 11'
    same "$(sorted out/e/samples.csv implementation,k,seconds)" \
        'serial,1,1e-08 serial,2,1.1e-08 serial,3,1.1e-08 serial/none,,5e-09 serial/own,,7e-09'
}

test_a_parameter_called_build_wins() {
    project 'params: {build: [3]}' 'build: [./compile, x, "{build}"]' 'implementations: {serial: {run: [./x]}}'
    expect 0 speedup run e.yaml --out out --set params.build=5
    same "$(sorted out/e/samples.csv build,seconds)" 5,5e-09
    expect 0 speedup run e.yaml --out out --set params.build=5 --resume
}

test_bad_configs_are_refused() {
    project 'implementations: {serial: {run: ["{build}/x"]}}'
    expect 2 speedup plan e.yaml
    says 'e.yaml:5: {build} is not a parameter'
    expect 2 speedup plan e.yaml --set keys.build=make
    says 'build takes a list of arguments'
    expect 2 speedup plan e.yaml --set 'keys.build=[[make], []]'
    says 'build takes a list of arguments'
    expect 2 speedup plan e.yaml --set 'keys.build=[make, "{scratch}"]'
    says '{scratch} lasts for one repetition'
    echo 'build: [make, "{lvel}"]' >>e.yaml
    expect 2 speedup plan e.yaml
    says 'e.yaml:6: {lvel} is not a parameter'
    usual 'sources: ["*.f90"]'
    expect 2 speedup plan e.yaml
    says 'e.yaml:9: sources: no file'
    echo '{workload: life, build: [make]}' >e.yaml
    expect 2 speedup plan e.yaml
    says "e.yaml:1: 'build' is only for commands and plug-ins"
}

test_a_failed_build_fails_its_cases_alone() {
    usual
    expect 1 speedup run e.yaml --out out --set 'level=[2, 13]'
    says 'the build failed: ./compile exited with status 3'
    same "$(sorted out/e/samples.csv n,level,status)" '1,13,error 1,2,ok 2,13,error 2,2,ok'
    same "$(grep -c 13 builds)" 1
    grep -q unlucky "out/e/$(cells out/e/samples.csv reason level=13 n=2 | sed 's/.*see //')"
}

test_builds_that_overwrite_each_other_are_caught() {
    usual
    sed -i 's/{build}/./' e.yaml
    expect 1 speedup run e.yaml --out out
    says 'e.yaml:7: every value of level would be built into the same file' 'its program has changed'
    same "$(sorted out/e/samples.csv level,seconds status=ok)" 4,4e-09
}

test_the_report_names_the_users_compiler_and_not_ours() {
    needs cc
    needs make
    project 'build: [make, -s, "OUT={build}/x"]' 'implementations: {serial: {run: ["{build}/x"]}}'
    printf '#include <stdio.h>\nint main(void) { puts(__TIME__ " took 1.000e-9"); }\n' >x.c
    # shellcheck disable=SC2016 # for make
    printf 'all:\n\t$(CC) -g -o $(OUT) x.c\n' >Makefile
    expect 0 speedup run e.yaml --out out
    cells out/e/builds.csv compiler | grep -qE 'GCC: |clang version' || fail "$(cat out/e/builds.csv)"
    expect 0 speedup run e.yaml --out out --resume

    script mine <<'SH'
[ "$1" != --version ] || exec echo 'Mine <C> 9.87'
exec cc "$@"
SH
    expect 0 speedup run e.yaml --out other --label other --set 'build=[make, CC=./mine, "OUT={build}/x"]'
    grep -qF 'Mine &lt;C&gt; 9.87' other/index.html
    grep -qF 'make CC=./mine' other/index.html
    grep -q ^c_flags other/machine.csv
    lacks -E 'c_flags|c_compiler|ffp-contract' other/index.html
    sed -i 's/^c_compiler,.*/c_compiler,another/' other/machine.csv
    expect 0 speedup compare out other --out change
    grep -qF 'not those of a command or a plug-in' change/machines.md
    same "$(cells change/e/tables/builds.csv compiler label=other)" 'Mine <C> 9.87'
}

test_a_changed_source_is_not_resumed() {
    usual
    expect 0 speedup run e.yaml --out out
    head -n 3 out/e/samples.csv >shorter
    cp shorter out/e/samples.csv
    cp source original
    echo 'echo faster' >>source
    expect 2 speedup run e.yaml --out out --resume
    says 'cannot resume out/e: what the build' 'has changed'
    cmp shorter out/e/samples.csv
    cp compile works
    echo 'exit 1' >>compile
    expect 2 speedup run e.yaml --out out --resume
    says 'worked before'
    cp works compile
    cp original source
    expect 0 speedup run e.yaml --out out --resume
    same "$(cells out/e/samples.csv status | grep -c ok)" 8
    leaves_no_folder
}

test_sources_stand_for_a_build_that_never_repeats() {
    usual 'sources: [sou*]'
    # shellcheck disable=SC2016 # for the script
    echo 'echo "# $$" >>"$1"' >>compile
    expect 0 speedup run e.yaml --out out
    expect 0 speedup run e.yaml --out out --resume
    echo >>source
    expect 2 speedup run e.yaml --out out --resume
    says 'the file source has changed'
}

test_shards_merge_only_if_their_builds_agree() {
    usual
    expect 0 speedup run e.yaml --out 0 --shard 0/2
    expect 0 speedup run e.yaml --out 1 --shard 1/2
    expect 0 speedup merge 0 1 --out all
    same "$(cells all/e/tables/builds.csv status | paste -sd' ')" 'ok ok'
    written "all/e/$(cells all/e/tables/builds.csv log | head -n 1)"
    echo 'echo faster' >>source
    expect 0 speedup run e.yaml --out later --shard 1/2
    expect 2 speedup merge 0 later --out mixed
    says 'is from another run' 'has changed'
}

test_the_runs_clock_stands_still_during_a_build() {
    usual
    sed -i '/^tuning/d' e.yaml
    echo 'sleep 1' >>compile
    local start=$EPOCHREALTIME
    expect 0 speedup run e.yaml --out out --no-report
    cells out/e/samples.csv started |
        awk -v start="$start" -v end="$EPOCHREALTIME" '$1 > end - start - 2 { exit 1 }' ||
        fail "the two builds count towards the samples' span"
}

test_an_interrupt_ends_the_build_and_its_children() {
    usual
    cp compile works
    printf '%s\n' 'trap "echo >tidied; exit 1" TERM' 'sleep 600 & echo $! >child' wait >>compile
    "$SPEEDUP" run e.yaml --out out >output 2>&1 &
    local driver=$! status=0
    await test -s child
    kill -INT "$driver"
    wait "$driver" || status=$?
    same "$status" 130
    written tidied
    await is_gone "$(cat child)"
    leaves_no_folder
    cp works compile
    expect 0 speedup run e.yaml --out out --resume
}

test_a_build_may_tidy_up_after_the_run_is_killed() {
    usual
    printf '%s\n' 'trap "echo >tidied; exit 1" TERM' 'sleep 600 & echo $! >child' wait >>compile
    "$SPEEDUP" run e.yaml --out out >output 2>&1 &
    await test -s child
    kill -KILL $!
    await is_gone "$(cat child)"
    await test -s tidied
}

# An estimate tries each case in turn, as a search does.
test_builds_that_no_round_needs_do_not_pile_up() {
    usual
    # shellcheck disable=SC2016 # for the script
    echo 'ls "${1%/*}/.." | wc -l >>counts' >>compile
    expect 0 speedup plan e.yaml --estimate --set level=20..59 --set n=1
    same "$(wc -l <builds) $(sort -n counts | tail -n 1)" '40 16'
    leaves_no_folder
    rm builds
    expect 0 speedup run e.yaml --out out --set level=20..59 --no-report
    same "$(wc -l <builds)" 40
}

plug_in() {
    needs cc
    mkdir -p tmp
    export TMPDIR=$PWD/tmp
    script compile <<'SH'
echo "$2" >>builds
exec cc -shared -fPIC -fopenmp -D_GNU_SOURCE -I"$SOURCE/harness/include" "$2" -o "$1" "$SOURCE/tests/cli/scripted.c" -lm
SH
    printf '%s\n' 'workload: "{build}/lib.so"' 'implementations: [serial/quick]' 'figures: []' \
        'repeats: 2' 'build: [./compile, "{build}/lib.so", "{flag}"]' "$@" >e.yaml
}

test_a_plug_in_is_built_for_each_value() {
    plug_in 'params: {level: [0, 1, 2], length: [2, 3]}' "derived: {flag: '\"-O\" .. level'}" 'where: level > 0'
    expect 0 speedup plan e.yaml
    says 'building the plug-in' 'serial/quick level=2 flag=-O2'
    same "$(cat builds)" -O1
    rm builds
    expect 0 speedup run e.yaml --out out
    same "$(paste -sd' ' builds)" '-O1 -O2'
    same "$(sorted out/e/samples.csv flag,status,checked_against | tr -d "'")" '-O1,ok,serial/plain -O2,ok,serial/plain'
    same "$(find out/e/logs -name 'build-*' | wc -l)" 2
    expect 0 speedup run e.yaml --out out --resume
    leaves_no_folder
}

test_a_plug_in_is_first_built_without_the_expressions_that_need_its_defaults() {
    plug_in 'params: {flag: [--nonsense, -O0]}' "where: [length > 1, 'flag != \"--nonsense\"']" \
        'derived: {twice: 2 * length}'
    expect 0 speedup plan e.yaml
    says 'flag=-O0 twice=400'
    same "$(cat builds)" -O0
    rm builds
    plug_in 'params: {threads: [2, 3]}' "derived: {flag: '\"-O\" .. threads'}"
    expect 0 speedup plan e.yaml
    same "$(cat builds)" -O2
    plug_in "derived: {flag: '\"-O\" .. length'}"
    expect 2 speedup plan e.yaml
    says "unknown parameter 'length'" "what a plug-in's build rests on must be in params"
    plug_in 'params: {flag: -O0}' "where: 'flag != \"-O0\"'"
    expect 2 speedup plan e.yaml
    says 'where leaves no combination to build'
}

test_a_plug_in_that_fails_to_build_or_has_other_tables() {
    plug_in 'params: {flag: [--nonsense, -O0, -DONLY_TWO]}'
    expect 1 speedup run e.yaml --out out
    same "$(sorted out/e/samples.csv flag,status | tr -d "'")" '--nonsense,error -DONLY_TWO,error -O0,ok'
    says 'has other parameters, columns or implementations'
    expect 2 speedup plan e.yaml --set flag=--nonsense
    says 'e.yaml:5: there is no plug-in to plan with' 'error: '
    leaves_no_folder
}

# same_program FOLDER: the values of `fast` whose cases have that flag.
same_program() {
    cells "$1/e/summary.csv" fast,flags | sed -n 's/,.*same-program.*//p' | paste -sd' '
}

test_stale_objects_are_flagged() {
    needs cc
    needs make
    cp "$TEST_CASES"/faults/stale-objects/* .
    expect 0 speedup run c.yaml --out out --set repeats=1
    same "$(same_program out)" '1 2 4'
    notes_say '3 of 3 cases are flagged same-program'
    expect 0 speedup run c.yaml --out out --set repeats=1 --resume
    expect 0 speedup report out
    same "$(same_program out)" '1 2 4'
    says same-program
    expect 0 speedup run c.yaml --out listed --set 'sources=[p.c]'
    same "$(same_program listed)" '1 2 4'

    sed -i 's/make,/make, -B,/' c.yaml
    expect 0 speedup run c.yaml --out fresh --set 'sources=[p.c]'
    lacks -F same-program output fresh/e/summary.csv
    same "$(cells fresh/e/summary.csv speedup | cut -c1 | paste -sd' ')" '1 1 3'
}

test_the_same_program_is_found_across_shards() {
    project 'params: {fast: [1, 2, 3]}' 'derived: {level: 1 + fast // 2}' \
        'build: [./compile, "{build}/x", "{level}", "{fast}"]' 'implementations: {serial: {run: ["{build}/x"]}}'
    expect 0 speedup run e.yaml --out 0 --shard 0/2
    lacks -F same-program output
    expect 0 speedup run e.yaml --out 1 --shard 1/2
    expect 0 speedup merge 0 1 --out all
    same "$(same_program all)" '2 3'
    says same-program
}

test_a_program_need_not_be_executable_to_differ() {
    project 'params: {fast: [1, 2, 200]}' 'build: [sh, -c, "echo took {fast} us | sed s/200/2/ >{build}/x"]' \
        'implementations: {serial: {run: [sh, -c, "cd {build} && cat x"]}}'
    expect 0 speedup run e.yaml --out out
    same "$(same_program out)" '2 200'
}

optimised() {
    needs cc
    printf '%s\n' '#include <stdio.h>' 'int main(void) {' '#ifdef __OPTIMIZE__' 'puts("took 1.001 us");' '#else' \
        'puts("took 4.004 us");' '#endif' '}' >x.c
    project "params: {cc: [cc], opt: ['', '-DNDEBUG -O3']}" 'tuning: [opt]' "$@" \
        'implementations: {serial: {run: ["{build}/x"]}}'
}

test_a_list_of_flags_is_an_argument_each() {
    optimised 'build: [cc, "{opt...}", -o, "{build}/x", x.c]' "baseline: {opt: ''}"
    expect 0 speedup run e.yaml --out out
    same "$(cells out/e/summary.csv speedup | sort | paste -sd' ')" '1 4'
}

test_a_list_of_flags_in_one_argument_is_refused() {
    local start
    for start in 'cc, "{opt}"' '"{cc}", -g, "{opt}"' 'env, A=1, ccache, /usr/bin/gcc-12, "{opt}"'; do
        optimised "build: [['true'], [$start, -o, '{build}/x', x.c]]"
        expect 2 speedup run e.yaml --out out
        says "e.yaml:7: " "would get '-DNDEBUG -O3' as one argument" '"{opt...}"'
    done
    for start in 'cc, -DNDEBUG -O3' 'cc, "-DN=1 {opt}"'; do
        optimised "build: [$start, -o, '{build}/x', x.c]"
        expect 2 speedup plan e.yaml
        says 'an item of its own'
    done
    for start in './script, cc, "{opt}"' 'nvcc, -Xcompiler, "{opt}"' 'cc, "-DFLAGS={opt}"' 'make, "CFLAGS={opt}"' \
        'cc, "-DN=(3 - 1)"'; do
        optimised "build: [$start, -o, '{build}/x', x.c]"
        expect 0 speedup plan e.yaml
    done

    optimised "derived: {all: '\"-g \" .. opt'}" 'build: [cc, "{all}", -o, "{build}/x", x.c]'
    expect 1 speedup run e.yaml --out out
    same "$(distinct out/e/summary.csv status)" error
    says '"{all...}"'
}

run_tests
