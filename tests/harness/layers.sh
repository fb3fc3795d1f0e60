#!/bin/bash
# The architecture's rules about who may know whom.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# A folder of the harness includes only itself and those before it.
layers=(base model config results analysis report instrument machine runner plan verify search schedule artifact cli)

# A part of a workload, which is a folder or the files of one name, includes only itself and the
# parts of earlier ranks. Commas join the parts of one rank.
life_ranks='problem,usual_rules engine,grid,parameters,rule bitsliced
    cuda,opencl,paper,pattern,tuned render,soup cached setup adapter workload view'
mlp_ranks='pages,problem network,trainer cuda,opencl,paper,table,tuned dataset,named_sets,score
    clouds,parameters,remarks cached setup adapter workload'

# The folders that the sources under some paths include from.
included_folders() {
    grep -rhoE --include='*.[ch]' --include='*.cu' --include='*.cuh' '^#include "[a-z_]+/' "$@" |
        cut -d'"' -f2 | tr -d / | sort -u
}

test_includes_run_one_way() {
    local layer allowed=' ' folder
    for layer in "${layers[@]}"; do
        allowed+="$layer "
        written "$SOURCE/harness/$layer"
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

# included_parts FOLDER PART: also gives relative includes, which would get round the ranks.
included_parts() {
    find "$1" -maxdepth 1 \( -name "$2" -o -name "$2.*" \) \
        -exec grep -rhoE "^#include \"(${1##*/}/\w+|[^/\"]+\"|\.\.)" {} + | cut -d'"' -f2 | sort -u
}

# check_ranks FOLDER RANKS: prints what breaks the order in a workload's folder.
check_ranks() {
    local earlier=' ' rank part included path
    for rank in $2; do
        for part in ${rank//,/ }; do
            for included in $(included_parts "$1" "$part"); do
                [[ "$earlier$part " == *" ${included#*/} "* ]] || echo "$part includes $included"
            done
        done
        earlier+="${rank//,/ } "
    done
    for path in "$1"/*; do
        part=${path##*/}
        [[ "${earlier}meson " == *" ${part%%.*} "* ]] || echo "$part has no rank"
    done
}

test_includes_run_one_way_within_a_workload() {
    same "$(check_ranks "$SOURCE/workloads/life" "$life_ranks")" ''
    same "$(check_ranks "$SOURCE/workloads/mlp" "$mlp_ranks")" ''
}

test_a_planted_violation_is_found() {
    cp -r "$SOURCE/workloads/life" .
    echo '#include "life/setup.h"' >>life/grid.h
    echo '#include "life/cuda/plan.h"' >>life/tuned/simd/level.c
    echo '#include "adapter.h"' >>life/soup.c
    touch life/extra.c
    same "$(check_ranks life "$life_ranks" | paste -sd,)" \
        'grid includes life/setup,tuned includes life/cuda,soup includes adapter.h,extra.c has no rank'
}

# find_cycles FOLDER...: a module is a header with its source file.
find_cycles() {
    local folder
    for folder; do
        (cd "$folder" && grep -rE --include='*.[ch]' --include='*.cu' --include='*.cuh' '^#include "' .)
    done | sed -E 's|^\./([^.]+)\.[a-z]+:#include "([^.]+)\..*|\1 \2|' >edges
    written edges
    tsort edges 2>&1 >/dev/null | sed -n 's/^tsort: \([a-z_/]*\)$/\1/p' | sort -u | paste -sd' '
}

test_no_modules_include_each_other() {
    same "$(find_cycles "$SOURCE/harness" "$SOURCE/workloads")" ''
    cp -r "$SOURCE/harness" .
    echo '#include "base/arena.h"' >>harness/base/buffer.c
    same "$(find_cycles harness)" 'base/arena base/buffer'
}

test_a_structure_in_a_header_has_its_name_to_itself() {
    grep -rhoE --include='*.h' '^struct \w+ \{' "$SOURCE/harness" >shared
    grep -rhoE --include='*.c' '^struct \w+ \{' "$SOURCE/harness" | sort -u >private
    written shared private
    same "$(sort shared private | uniq -d)" ''
}

test_the_harness_names_no_workload() {
    lacks -rniwE 'life|mlp' "$SOURCE/harness"
}

# find_names FOLDER: where a built-in workload's variant or parameter is a string of its own.
find_names() {
    speedup list >listed
    sed -nE 's|^    [a-z]+/(\w+).*|\1|p; s/^    (\w+) +(integer|real|boolean|text|path)\b.*/\1/p' listed |
        sort -u | sed 's/.*/"&"/' >names
    same "$(grep -cxE '"(tuned|radius)"' names)" 2
    (cd "$1" && grep -rFof "$OLDPWD/names" --include='*.[ch]' .) | sort -u | paste -sd' '
}

# The manual gives these three the same meaning in every workload. `size` is a key of Google
# Benchmark's.
test_the_harness_names_no_variant_or_parameter() {
    local own='./model/schema.c:"blocks" ./model/schema.c:"threads" ./model/schema.c:"threads_per_block"'
    local key='./results/import/benchmark_context.c:"size"'
    same "$(find_names "$SOURCE/harness")" "$own $key"
    cp -r "$SOURCE/harness" .
    echo 'strcmp(variant, "paper") || strcmp(name, "epochs")' >>harness/report/report.c
    same "$(find_names harness)" "$own"' ./report/report.c:"epochs" ./report/report.c:"paper" '"$key"
}

run_tests
