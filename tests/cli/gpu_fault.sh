#!/bin/bash
# A kernel that faults poisons its CUDA context; the cases after it must still be measured.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

test_the_case_after_a_faulting_kernel_is_measured() {
    needs nvcc
    expect 0 speedup info # or its failure would pass for a machine without a GPU
    [[ -n $(machine_value gpu) ]] || skip "no GPU"
    expect 0 speedup init plugin heat
    sed -i 's/    if (x < size - 1)/    to += size == 64 ? size_t(1) << 40 : 0;\n&/' heat/heat_cuda.cu
    expect 0 make -C heat
    expect 1 speedup run heat/experiment.yaml --out out --set 'size=[32, 64, 128]' \
        --set duration=0 --no-report
    same "$(sorted out/heat/samples.csv size,status implementation=cuda)" '128,ok 32,ok 64,error'
    says 'illegal memory access'
}

run_tests
