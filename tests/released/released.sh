#!/bin/bash
# Plug-ins, configs and results of earlier releases keep working. See README.md here.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

released=$SOURCE/tests/released
experiments=(commands names plugin life mlp split)

# run_new NAME [SETTING]...: measures a released config with this build, into the folder `new`.
run_new() {
    local settings=("${@:2}")
    cp "$released/configs/$1.yaml" "$FIXTURES/../released/libreleased.so" .
    rm -rf new
    expect 0 speedup run "$1.yaml" --out new "${settings[@]/#/--set=}"
}

# Copies only what the run itself wrote, so that nothing derived can pass for a new report.
copy_run() {
    rm -rf old
    cp -r "$released/results/$1" old
    rm -r "old/$1/summary.csv" "old/$1/tables"
}

# same_cells OLD.csv NEW.csv: by name, as a later release may add columns.
same_cells() {
    local columns
    columns=$(head -n 1 "$1")
    cells "$1" "$columns" >before
    cells "$2" "$columns" >after
    [[ -s before ]] || fail "$1 has no rows"
    expect 0 diff before after
}

test_the_frozen_header_is_that_of_the_release() {
    same "$(cksum <"$released/include/speedup/workload.h")" '388405125 10127'
}

test_a_released_plug_in_loads_and_runs() {
    run_new plugin
    says 'counting in the north' 'its times are made up'
    same "$(distinct new/plugin/summary.csv implementation,status,speedup,total where=north)" \
        'serial,ok,1,101 openmp,ok,2,101 cuda,skipped,,'
    same "$(distinct new/plugin/summary.csv reason where=void)" 'nowhere not written'
    same "$(distinct new/plugin/samples.csv checked_against,checked_steps,work_per_step \
        implementation=openmp status=ok)" serial,50,100
}

test_stored_results_report_the_same_numbers() {
    local name table
    for name in "${experiments[@]}"; do
        copy_run "$name"
        expect 0 speedup report old
        same_cells "$released/results/$name/$name/summary.csv" "old/$name/summary.csv"
        for table in "$released/results/$name/$name"/tables/*.csv; do
            [[ $table == */caveats.csv ]] || same_cells "$table" "old/$name/tables/${table##*/}"
        done
        cmp "$released/results/$name/$name/samples.csv" "old/$name/samples.csv"
    done
}

test_stored_shards_merge() {
    expect 0 speedup merge "$released"/results/shard-{1,0} --out merged
    cmp "$released/results/split/split/samples.csv" merged/split/samples.csv
    same_cells "$released/results/split/split/summary.csv" merged/split/summary.csv
}

test_stored_results_share_every_case_with_a_new_run() {
    local name measured
    for name in "${experiments[@]}"; do
        run_new "$name"
        expect 0 speedup compare "$released/results/$name" new --out "compared-$name"
        measured=$(cells "$released/results/$name/$name/summary.csv" status status=ok | wc -l)
        ((measured > 0)) || fail "$name has no stored cases"
        same "$(cells "compared-$name/compare.csv" label | wc -l)" $((2 * measured))
        written "compared-$name/$name/tables"
        [[ ! -e compared-$name/$name/tables/answers.csv ]] || fail "$name gives other answers"
    done
}

test_a_new_run_has_all_the_released_columns() {
    local name file
    for name in "${experiments[@]}"; do
        run_new "$name"
        for file in samples.csv summary.csv; do
            written "new/$name/$file" "$released/results/$name/$name/$file"
            cells "new/$name/$file" "$(head -n 1 "$released/results/$name/$name/$file")" >found
            written found
        done
    done
}

# shellcheck disable=SC2016 # ${build} and ${scratch} are text
test_a_programs_parameters_keep_names_that_the_harness_uses() {
    local columns=where,build,duration,phase,wall_seconds,full_steps file
    run_new names
    same "$(distinct new/names/samples.csv check where=here)" \
        'here debug 600 2 9 4 ${build} ${scratch}'

    run_new names params.where=far 'params.build=[a, b]' params.duration=900 phase=3 \
        wall_seconds=8 full_steps=5
    for file in samples summary; do
        same "$(distinct new/names/$file.csv $columns,check build=b)" \
            'far,b,900,3,8,5,far b 900 3 8 5 ${build} ${scratch}'
    done
    same "$(distinct new/names/summary.csv samples)" 2

    # A parameter that only --set gives.
    sed -i 's/ duration: 600,//' names.yaml
    expect 0 speedup run names.yaml --out given --set params.duration=700
    same "$(distinct given/names/summary.csv duration,samples)" 700,2
}

test_a_plug_ins_parameters_and_columns_keep_names_that_the_harness_uses() {
    local file
    run_new plugin params.duration=600 params.where=south params.build=true phase=7
    for file in samples summary; do
        same "$(distinct new/plugin/$file.csv \
            duration,where,build,phase,total,wall_seconds,full_steps,started \
            implementation=openmp)" 600,south,true,7,30001,77,-3,yesterday
    done
    same "$(distinct new/plugin/summary.csv samples status=ok)" 2
}

run_tests
