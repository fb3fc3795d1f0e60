#!/bin/bash
# OpenCL implementations, with and without a device.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

samples=out/x/samples.csv

write_life() {
    echo '{workload: life, repeats: 2, figures: [], params: {size: 40, generations: 9},
        implementations: [serial/paper, opencl/paper, opencl/tuned]}' >x.yaml
}

write_plug_in() {
    echo "{workload: $FIXTURES/libmore_devices.so, repeats: 1, figures: [],
        implementations: [serial/plain, opencl]}" >y.yaml
}

test_without_a_device_cases_are_skipped_unless_required() {
    write_life
    write_plug_in
    expect 0 speedup run x.yaml y.yaml --out out
    [[ $(cells $samples status,reason implementation=opencl/tuned) == 'skipped,no OpenCL'* ]] || fail "no reason"
    same "$(cells out/y/samples.csv status implementation=opencl)" skipped
    [[ $(cells out/machine.csv value key=opencl_unavailable) == 'no OpenCL'* ]] || fail "not recorded"
    expect 1 speedup run x.yaml --out required --require opencl
    says '--require opencl: no OpenCL'
    [[ ! -e required ]] || fail "it ran anyway"
    expect 2 speedup run x.yaml --require metal
    says "'cuda' or 'opencl'"
}

test_a_loader_that_does_not_load_is_the_reason() {
    write_life
    : >libOpenCL.so.1
    LD_LIBRARY_PATH=$PWD expect 0 speedup run x.yaml --out out
    says 'libOpenCL.so.1'
}

test_only_listed_implementations_run_and_the_device_is_among_the_parameters() {
    echo '{workload: life, repeats: 1, figures: [], params: {size: 16}}' >x.yaml
    echo '{workload: mlp, repeats: 1, figures: [], params: {dataset: sin1k, epochs: 1}}' >y.yaml
    expect 0 speedup run x.yaml y.yaml --out out
    expect 0 speedup compare out out --out compared
    local file
    same "$(sorted $samples implementation)" "$(echo {cuda,openmp,serial}/{paper,tuned})"
    same "$(sorted out/y/samples.csv implementation)" "$(sorted $samples implementation)"
    for file in out/x/{samples,summary}.csv; do
        same "$(grep -o ',blocks,.*,seed,' "$file")" ,blocks,device,threads,seed,
    done
    for file in out/y/{samples,summary}.csv; do
        same "$(grep -o ',blocks,.*,seed,' "$file")" ,blocks,device,matmul,threads,seed,
    done
    same "$(grep -oE ',device,|,matmul,seed,' compared/compare.csv | paste -sd' ')" ',device, ,matmul,seed,'
}

test_results_name_the_device_that_ran() {
    use_pocl
    write_life
    write_plug_in
    expect 0 speedup run x.yaml y.yaml --out out --require opencl
    same "$(sorted $samples status,device_type implementation=opencl/tuned)" ok,cpu
    same "$(cells out/y/samples.csv status implementation=opencl)" ok
    local listed
    listed=$(cells out/machine.csv value key=opencl_device_0)
    [[ $listed == "$(distinct $samples device_name implementation=opencl/paper) (cpu, "* ]] || fail "$listed"
    same "$(machine_value opencl_device_0)" "$listed"
    same "$(cells out/x/summary.csv efficiency implementation=opencl/tuned)" ''
    grep -q 'on the CPU' out/index.html || fail "the report does not say that the device is a CPU"
}

test_a_device_is_chosen_by_number_or_name() {
    use_pocl
    write_life
    expect 1 speedup run x.yaml --out out --require opencl --set 'implementations=[opencl/paper]' \
        --set 'device=[0, portable, 1, abacus]'
    same "$(sorted $samples device,status)" '0,ok 1,skipped abacus,skipped portable,ok'
    says "no OpenCL device matches 'abacus'; there is 0: " '2 cases could not use their device'
}

test_a_run_with_opencl_cases_resumes_only_on_the_same_devices() {
    use_pocl
    write_plug_in
    expect 0 speedup run y.yaml --out out
    OCL_ICD_VENDORS=/nonexistent expect 2 speedup run y.yaml --out out --resume
    says 'opencl_device_0 is'
    expect 0 speedup run y.yaml --out plain --set implementations=serial/plain
    OCL_ICD_VENDORS=/nonexistent expect 0 speedup run y.yaml --out plain --set implementations=serial/plain --resume
}

test_blocks_beyond_amds_preferred_size_run() {
    use_pocl
    stand_in fake_amd libOpenCL.so.1
    write_life
    echo '{workload: mlp, repeats: 1, figures: [], params: {dataset: cancer-standin, hidden: 512, epochs: 2,
        learning_rate: 0.01},
        implementations: [serial/paper, opencl/paper, opencl/tuned]}' >y.yaml
    expect 0 speedup run x.yaml y.yaml --out out --set threads_per_block=512 --no-report
    local file name
    for file in out/{x,y}/samples.csv; do
        for name in opencl/{paper,tuned}; do
            same "$(distinct "$file" status,threads_used implementation="$name")" ok,512
        done
    done
}

test_rendering_is_skipped() {
    use_pocl
    write_life
    expect 0 speedup plan x.yaml --set render=true
    says 'OpenCL implementations do not render'
}

run_tests
