#!/bin/bash
# The architecture's rules about who may know whom.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# A folder of the harness includes only itself and those before it.
layers=(base config results analysis report machine loader plan worker execute store run cli)

# The folders that the sources under some paths include from.
included_folders() {
    grep -rhoE --include='*.[ch]' --include='*.cu' --include='*.cuh' '^#include "[a-z_]+/' "$@" |
        cut -d'"' -f2 | tr -d / | sort -u
}

test_includes_run_one_way() {
    local layer allowed=' ' folder
    for layer in "${layers[@]}"; do
        allowed+="$layer "
        for folder in $(included_folders "$SOURCE/harness/$layer"); do
            [[ $allowed == *" $folder "* ]] || fail "harness/$layer includes from $folder"
        done
    done
    for folder in "$SOURCE"/harness/*/; do
        [[ "$allowed include " == *" $(basename "$folder") "* ]] || fail "$folder has no layer"
    done
}

# The viewer is a program of its own, and reads --set with the harness's code.
test_workloads_see_only_the_base_library() {
    local workload folder
    for workload in life mlp; do
        for folder in $(included_folders --exclude-dir=view "$SOURCE/workloads/$workload"); do
            [[ " base common $workload " == *" $folder "* ]] ||
                fail "workloads/$workload includes from $folder"
        done
    done
}

test_the_harness_names_no_workload() {
    ! grep -rniwE 'life|mlp' "$SOURCE/harness" || fail "the harness names a workload"
}

run_tests
