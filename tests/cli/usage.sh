#!/bin/bash
# --help, completion, and a newcomer's mistakes on the command line.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

list_commands() {
    speedup --help | awk '/^  [a-z]/ { print $1 }' >commands
    written commands
}

test_both_ways_of_asking_for_help_agree() {
    local command
    list_commands
    for command in $(<commands); do
        expect 0 speedup help "$command"
        says "usage: speedup $command"
        same "$(speedup "$command" --help)" "$(cat output)"
        lacks -E ' $' output || fail "a line ends in a space"
    done
}

test_the_manual_page_has_every_option() {
    local command option
    list_commands
    for command in $(<commands); do
        speedup "$command" --help | awk '/^  --/ { print $1 }'
    done >options
    written options
    sed 's/\\-/-/g' "$SOURCE/docs/speedup.1" >output
    for option in $(<options); do
        says "$option"
    done
}

test_a_near_miss_of_a_config_is_named() {
    expect 0 speedup init command pi
    echo 'workload: life' >mine.yaml
    expect 2 speedup run pi
    says "did you mean 'pi/experiment.yaml'"
    expect 2 speedup run pi/
    says "did you mean 'pi/experiment.yaml'"
    expect 2 speedup plan mine
    says "did you mean 'mine.yaml'"
    expect 2 speedup plan mine.yaml --set size 64
    says "no config file or experiment '64'"
    expect 2 speedup list life-grid
    says 'speedup plan'
    expect 2 speedup list mine.yaml
    says 'speedup plan'

    mkdir life-grid
    expect 0 speedup plan life-grid
}

test_bad_arguments_write_nothing() {
    touch file
    expect 2 speedup init command ''
    says 'empty'
    expect 2 speedup init command file
    says 'is a file'
    mkdir bin
    script bin/sbatch <<<'echo 1'
    expect 2 env PATH="$PWD/bin:$PATH" "$SPEEDUP" submit life-grid --shards 2 --out out --require gpu
    says "--require takes 'cuda'"
    same "$(echo *)" 'bin file output'
}

test_the_plugin_example_builds_under_an_odd_prefix() {
    local prefix="it's #1 \$x"
    mkdir -p "$prefix/bin"
    cp "$SPEEDUP" "$prefix/bin/"
    cp -r "$SOURCE/harness/include" "$prefix/"
    expect 0 "$prefix/bin/speedup" init plugin heat
    expect 0 make -C heat CUDA_OBJECTS=
    says '#1'
}

test_completion_offers_experiments_and_files() {
    # shellcheck source=scripts/completion.bash
    source "$SOURCE/scripts/completion.bash"
    touch life-growth.yaml mine.yaml
    COMP_WORDS=(speedup run life-gr) COMP_CWORD=2
    _speedup "$SPEEDUP" life-gr run
    same "$(printf '%s\n' "${COMPREPLY[@]}" | sort | paste -sd' ')" 'life-grid life-growth.yaml'
    _speedup "$SPEEDUP" mi run
    same "${COMPREPLY[*]}" mine.yaml
}

run_tests
